"""`credit-study pages`, and a study that release 3.0 wrote."""

import json
import re
import sys
import zipfile
from pathlib import Path

import pytest
from books import loans
from pages import BROKEN, read_report
from rendering import pdf_pages, render
from typer.testing import CliRunner

from credit_study import load
from credit_study.cli import app, pages
from credit_study.report.build import KERNEL_SPEC
from credit_study.report.pages import add_pages, page_paths
from credit_study.study.messages import StudyError


def replace_text(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def release_3(tmp_path):
    """A fitted study with the pages of release 3.0 and a full copy of its words, both edited."""
    with zipfile.ZipFile(Path(__file__).with_name("release_3_study.zip")) as archive:
        archive.extractall(tmp_path)
    replace_text(tmp_path / "index.qmd", "# Summary", "# Our own summary")
    replace_text(tmp_path / "words" / "site.yml", "The report as a PDF", "On paper")
    return tmp_path


def test_missing_pages_are_added_and_edits_are_kept(tmp_path):
    with pytest.raises(StudyError, match=r"no study\.yml"):
        pages(tmp_path)
    (tmp_path / "study.yml").touch()
    (tmp_path / "index.qmd").write_text("Edited")
    pages(tmp_path)
    assert all(path.exists() for path in page_paths(tmp_path))
    assert (tmp_path / "index.qmd").read_text() == "Edited"


def test_a_deleted_chapter_is_restored_only_while_the_sidebar_lists_it(tmp_path):
    add_pages(tmp_path)
    for name in ("models", "data"):
        (tmp_path / "chapters" / f"{name}.qmd").unlink()
    replace_text(tmp_path / "_quarto.yml", "      - chapters/models.qmd\n", "")
    assert add_pages(tmp_path) == ["chapters/data.qmd"]


def test_the_pages_and_words_of_release_3_run_unchanged(release_3):
    text = read_report(release_3, release_3, draw=True)
    assert "Our own summary" in text and not re.search(BROKEN, text)


def test_the_monthly_check_runs_on_the_words_of_release_3(release_3, monkeypatch):
    monkeypatch.chdir(release_3)
    month = loans(1000, seed=1)
    month.assign(income=month["income"] / 1000).to_csv("month.csv", index=False)
    result = CliRunner().invoke(app, ["monitor", "month.csv", "--out", "check.html"])
    assert result.exit_code == 0 and result.stdout.startswith("Look. income is about")


def test_load_finds_the_study_from_a_subdirectory(lender, monkeypatch):
    monkeypatch.chdir(lender / "chapters")
    assert load().folder.samefile(lender)


@pytest.mark.render
def test_a_study_of_release_3_renders_with_no_upgrade_step(release_3):
    stale_spec = {"argv": [sys.executable, "removed/kernels.py", "ask"], "language": "python"}
    for directory in (release_3, release_3 / "chapters"):
        (directory / KERNEL_SPEC).parent.mkdir(parents=True)
        (directory / KERNEL_SPEC).write_text(json.dumps(stale_spec | {"display_name": "Python 3"}))
    log = render(release_3)
    assert log.count("not in the report") == 1 and "The site is ready" in log
    page = (release_3 / "_site" / "index.html").read_text("utf-8")
    assert "Our own summary" in page and "On paper" in page and "not in the report" not in page
    assert "Our own summary" in " ".join(pdf_pages(release_3))
