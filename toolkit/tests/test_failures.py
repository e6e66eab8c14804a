"""A full disk, a locked folder or too little memory ends in one message."""

import subprocess
import sys

import pytest

from credit_study import cli


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (PermissionError(13, "Permission denied", "mine/words"), "mine/words.*permissions"),
        (MemoryError(), "not enough memory"),
        (OSError(12, "Cannot allocate memory"), "not enough memory"),
        (RuntimeError("can't start new thread"), "not enough memory"),
        (ImportError("lib.so: failed to map segment from shared object"), "not enough memory"),
    ],
)
def test_a_failure_of_the_machine_is_explained(monkeypatch, error, message):
    def fail():
        raise error

    monkeypatch.setattr(cli, "app", fail)
    with pytest.raises(SystemExit, match=message):
        cli.main()


def test_a_fault_in_the_program_keeps_its_traceback(monkeypatch):
    def fail():
        raise RuntimeError("a fault")

    monkeypatch.setattr(cli, "app", fail)
    with pytest.raises(RuntimeError, match="a fault"):
        cli.main()


WRITE = """
import pathlib, resource, sys, pandas
from credit_study import cli
from credit_study.operate.output import write_list
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
cli.app = lambda: write_list(pandas.DataFrame({"id": range(5000)}), pathlib.Path(sys.argv[1]))
cli.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
@pytest.mark.parametrize("name", ["list.xlsx", "list.csv"])
def test_a_list_that_cannot_be_written_leaves_one_message_and_no_file(tmp_path, name):
    command = [sys.executable, "-B", "-c", WRITE, tmp_path / name]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert len(lines) == 1 and lines[0].startswith("Error: Cannot write")
    assert not list(tmp_path.iterdir())
