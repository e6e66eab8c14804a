"""Writing a list or a site loses nothing, and exposes nothing."""

import errno
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from credit_study.operate.output import EXCEL_CELL_LENGTH, write_list
from credit_study.report import build
from credit_study.study.messages import StudyError
from credit_study.study.replacing import replacing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")
ACTIONS = pd.DataFrame({"id": ["007"], "rank": [1]})
INTERRUPTED_WRITE = """
import signal, sys, time
from pathlib import Path
from credit_study import cli
from credit_study.study.replacing import replacing

def write_until_killed():
    with replacing(Path("list.csv")) as scratch:
        scratch.write_text("client rows")
        signal.raise_signal(signal.Signals[sys.argv[1]])
        time.sleep(60)

cli.app = write_until_killed
cli.main()
"""


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_list_keeps_its_mode_and_its_symlink(tmp_path, suffix, mode):
    target, link = tmp_path / "march", tmp_path / f"list{suffix}"
    target.touch()
    target.chmod(mode)
    link.symlink_to(target)
    write_list(ACTIONS, link)
    assert link.is_symlink() and target.stat().st_size > 0 and get_mode(target) == mode


@posix_only
def test_a_new_file_is_private_until_it_is_complete(tmp_path):
    with replacing(tmp_path / "list.csv") as scratch:
        scratch.write_text("client rows")
        assert get_mode(scratch) == 0o600
    (tmp_path / "ordinary").touch()
    assert get_mode(tmp_path / "list.csv") == get_mode(tmp_path / "ordinary")


@posix_only
@pytest.mark.parametrize(("signal_name", "leftover_count"), [("SIGTERM", 0), ("SIGKILL", 1)])
def test_a_killed_run_leaves_no_rows_past_the_next_run(tmp_path, signal_name, leftover_count):
    command = [sys.executable, "-c", INTERRUPTED_WRITE, signal_name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode < 0, result.stderr
    assert [get_mode(path) for path in tmp_path.iterdir()] == [0o600] * leftover_count
    write_list(ACTIONS, tmp_path / "list.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["list.csv"]


def test_a_cell_too_long_for_excel_stops_and_keeps_the_old_list(tmp_path):
    path = tmp_path / "list.xlsx"
    write_list(ACTIONS.assign(id="x" * EXCEL_CELL_LENGTH), path)
    with pytest.raises(StudyError, match="32,768 characters in 'id'"):
        write_list(ACTIONS.assign(id="x" * (EXCEL_CELL_LENGTH + 1)), path)
    assert pd.read_excel(path, engine="openpyxl")["rank"].tolist() == [1]


@pytest.fixture
def rendered(tmp_path, monkeypatch):
    """An old site, and a complete draft that awaits the post-render hook."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUARTO_PROJECT_OUTPUT_DIR", str(build.DRAFT))
    monkeypatch.setenv(build.WHOLE_SITE, "1")
    Path("report.qmd").touch()
    build.EXTRAS.mkdir(parents=True)
    for directory, content in ((build.SITE, "old"), (build.DRAFT, "new")):
        directory.mkdir()
        for name in ("index.html", "report.pdf", f"{content}.html"):
            (directory / name).write_text(content)


def read_site():
    return {path.name: path.read_text() for path in build.SITE.iterdir()}


def test_a_complete_draft_replaces_the_site(rendered):
    build.after_render()
    assert read_site() == dict.fromkeys(["index.html", "report.pdf", "new.html"], "new")


def test_a_full_disk_keeps_the_old_site(rendered, monkeypatch):
    before, copy_file = (read_site(), set(Path().iterdir())), shutil.copyfile

    def copy_until_full(source, target, **options):
        if Path(target).suffix == ".pdf":
            raise OSError(errno.ENOSPC, "No space left on device")
        return copy_file(source, target, **options)

    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    with pytest.raises(StudyError, match="_site, which is unchanged"):
        build.after_render()
    assert (read_site(), set(Path().iterdir())) == before


@posix_only
def test_the_site_keeps_its_mode_and_its_symlink(rendered):
    build.SITE.symlink_to(build.SITE.rename("served"))
    build.SITE.chmod(0o700)
    build.after_render()
    assert build.SITE.is_symlink() and get_mode(build.SITE) == 0o700
    assert Path("served/index.html").read_text() == "new"
