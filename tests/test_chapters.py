"""The pages run under each recommendation. No test here depends on a page's wording."""

import ast
import json
import re

import pytest
from chapter_runner import PAGES, ROOT, read_page, run_cell
from matplotlib import pyplot as plt

from credit_study.presentation import figures
from credit_study.taiwan import load_study

TOOLKIT_PACKAGES = {"study", "intake", "report", "operate", "cli"}


@pytest.mark.filterwarnings("ignore:FigureCanvas.* is non-interactive")
@pytest.mark.parametrize(
    ("changes", "recommendation"),
    [
        ({"costs": {"miss": 0.2}, "capacity": 0.001}, "current_rule"),
        pytest.param({"costs": {"miss": 100}}, "exposure_only", marks=pytest.mark.render),
        pytest.param({"costs": {"miss": 3}, "capacity": 0.25}, "blended", marks=pytest.mark.render),
    ],
)
def test_every_page_runs_and_shows_no_undefined_number(
    copy_study, monkeypatch, changes, recommendation
):
    monkeypatch.chdir(copy_study(**changes))
    monkeypatch.setattr(figures, "_to_svg", lambda figure: b"")  # the site's tests draw them
    assert load_study().out_of_fold.recommendation == recommendation
    for page in PAGES:
        assert not re.findall(r"\b(?:nan|inf)\b|\\x\w\w|\bnp\.\w+\(", read_page(page)), page.name


def test_the_notebook_reproduces_the_reports_savings(study, monkeypatch):
    monkeypatch.chdir(study.directory)
    namespace = {}
    for cell in json.loads((ROOT / "study.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            run_cell("".join(cell["source"]), namespace)
    plt.close("all")
    savings = namespace["savings"].set_index(["list", "pricing"])["saving"]
    expected = study.out_of_fold.savings.loc[savings.index, "saving"]
    assert savings.tolist() == pytest.approx(expected.tolist(), abs=0.001)


def test_the_case_study_does_not_import_the_toolkit():
    for path in (ROOT / "src").glob("credit_study/*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("credit_study."):
                assert node.module.split(".")[1] not in TOOLKIT_PACKAGES, path
