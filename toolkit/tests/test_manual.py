"""The manual's worked examples, run as they are printed."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys

import databases
import matplotlib.pyplot as plt
import pandas as pd
import pytest
import yaml
from books import analyse, edit, taiwan_with
from pages import BROKEN, ROOT, TOOLKIT, read_report
from typer.testing import CliRunner

from credit_study.cli import app
from credit_study.operate import approval
from credit_study.presentation import theme
from credit_study.report.topics import outcome, scorecard, threshold
from credit_study.study.messages import StudyError


def blocks(page, language):
    text = (ROOT / "toolkit" / "docs" / page).read_text("utf-8")
    return re.findall(rf"^(?:```+){language}\n(.*?)^```+$", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def clone(tmp_path, monkeypatch, taiwan_folder):
    """The Taiwan example, already analysed, at its path in a clone. It is the working directory."""
    folder = shutil.copytree(taiwan_folder, tmp_path / "toolkit" / "examples" / "taiwan")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(folder)
    return folder


def test_a_notebook(clone, taiwan):
    (clone / "notebook.py").write_text(blocks("your-own.md", "python")[0])
    names = runpy.run_path("notebook.py")
    assert names["cost"] == taiwan.results.test.model.cost
    assert names["risk"] == pytest.approx(names["rows"]["score"])
    assert names["rows"]["flagged"].sum() == taiwan.results.validation.listed.flagged
    assert "<img" in threshold.curve(names["small"])._repr_mimebundle_()["text/html"]
    assert "<table" in outcome.results(names["small"])._repr_mimebundle_()["text/html"]


@pytest.mark.render
def test_mypy_checks_a_read_of_the_results(tmp_path):
    read = "import credit_study as cs\nresults = cs.load().results\n"
    (tmp_path / "typo.py").write_text(read + "results.test.model.cost.low\nresults.test.modle\n")
    command = [sys.executable, "-m", "mypy", tmp_path / "typo.py"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert 'typo.py:4: error: "Part" has no attribute "modle"' in printed
    assert "typo.py:3" not in printed


def test_any_classifier(tmp_path):
    source = blocks("your-own.md", "python")[1]
    (tmp_path / "my_models.py").write_text(source)
    experiments = [{"id": "E06"}, *yaml.safe_load(blocks("your-own.md", "yaml")[0])]
    plain = dict.fromkeys(["compare", "exposure", "other_exposures", "priced_by"])
    study = analyse(taiwan_with(tmp_path, experiments=experiments, **plain))
    assert study.results.experiment("E19").decision == "challenger"
    assert study.results.finalists["E19"].roc_auc > 0.75
    assert "Extra trees" in read_report(study)
    (tmp_path / "my_models.py").write_text(source + "1 / 0\n")
    with pytest.raises(StudyError, match="Cannot load the model my_models:extra_trees"):
        analyse(tmp_path)


def test_a_chart_takes_the_report_s_look(clone, monkeypatch):
    text = (ROOT / "toolkit" / "docs" / "your-own.md").read_text("utf-8")
    monkeypatch.setattr(plt, "show", lambda: None)
    with plt.rc_context():
        exec(re.search(r"```\{python\}\n(.*?)```", text, re.DOTALL)[1], {"study": analyse(clone)})
        bars = plt.gca().patches
        plt.close()
    assert sum(bar.get_height() for bar in bars) == 6000
    assert plt.matplotlib.colors.to_hex(bars[0].get_facecolor()) == theme.BLUE


def test_rewording_refits_nothing(clone, monkeypatch):
    monkeypatch.setattr(approval, "fit", None)
    before = threshold.curve(analyse(clone))
    note = before.note
    assert CliRunner().invoke(app, ["words"]).exit_code == 0
    assert "Of the thresholds searched" in (clone / "words" / "threshold.yml").read_text("utf-8")
    (clone / "words" / "threshold.yml").write_text(blocks("your-own.md", "yaml")[1])
    figure = threshold.curve(analyse(clone))
    assert figure.finding.startswith("The cheapest line is at 0.1")
    assert (figure.alt, figure.note) == ("A valley, with its floor near 17%.", note)
    (clone / "words" / "threshold.yml").write_text("curve: {alt: '{{ results.tset }}'}")
    with pytest.raises(StudyError, match=r"words/threshold.yml: 'threshold.curve.alt'.*tset"):
        _ = figure.alt


def points_of(card, name, value):
    """From the words of the printed card: the first of an input's lines that takes the value."""
    for line in (line for line in card if str(line["section"]).startswith(f"{name} ")):
        band = str(line["band"]).replace(",", "")
        if isinstance(value, str):
            fits = f"“{value}”" in band
        else:
            is_last = re.fullmatch(r"over \S+|\d+\+", band)
            fits = is_last or value <= float(re.findall(r"[\d.]+", band)[-1])
        if fits:
            return line["points"]


def by_hand(card, loans):
    """The walk-through's arithmetic, and the line of its table, for each loan."""
    inputs = ["income", "amount", "term", "employed", "arrears", "utilisation", "purpose"]
    found = {}
    for loan in loans.to_dict("records"):
        points = {name: points_of(card, name, loan[name]) for name in inputs}
        total = sum(points.values())
        score = 1 / (1 + 50 * 2 ** ((total - 600) / 20))
        declined = score * 0.55 > (1 - score) * 1.5 * loan["rate"] / 100
        decision = "decline" if declined else "no action"
        cells = [loan["loan_id"], *(f"{loan[name]}: {points[name]}" for name in inputs)]
        line = " | ".join(map(str, [*cells, total, f"{score:.1%}", loan["rate"], decision]))
        found[loan["loan_id"]] = total, score, decision, line
    return pd.DataFrame(found.values(), found, ["points", "score", "decision", "line"])


def test_from_a_book_to_sign_off(tmp_path, monkeypatch, started):
    clone = shutil.copytree(ROOT / "data", tmp_path / "data").parent
    monkeypatch.chdir(clone)

    def run(block):
        for line in block.splitlines():
            done = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output

    new, _render, export, use = blocks("sign-off.md", "sh")
    quarter = pd.read_csv("data/made_up_quarter.csv.gz")
    run(new)
    prices, card = map(yaml.safe_load, blocks("sign-off.md", "yaml"))
    columns = yaml.safe_load((clone / "mine" / "study.yml").read_text("utf-8"))["columns"]
    edit(clone / "mine", **prices | card | {"columns": columns | card["columns"]})
    study = analyse(clone / "mine")
    text, results = read_report(study, clone / "mine", draw=True), study.results
    assert not re.search(BROKEN, text)
    assert not {"repaid", "grade", "age"} & set(results.inputs)
    assert [one.first for one in results.data.vintages if one.left_out] == ["2023-07"]
    assert results.test.advice == "adopt" and "The model beats the score in use, grade" in text
    ticked = by_hand(scorecard.card(study).rows, quarter.head(10))
    run(export)
    shutil.rmtree(clone / "mine")
    run(use)

    assert "Carry on" in (clone / "check.html").read_text("utf-8")

    page = (ROOT / "toolkit" / "docs" / "sign-off.md").read_text("utf-8")
    assert re.findall(r"^\| (L\d.*) \|$", page, re.MULTILINE) == ticked["line"].tolist()
    listed = pd.read_csv("decisions.csv", index_col="loan_id")
    database = started(databases.postgres)
    database.load(quarter)
    by_sql = database.run((clone / "model.sql").read_text("utf-8")).set_index("loan_id")
    for theirs, ours in ((listed, ticked), (by_sql, ticked), (by_sql, listed)):
        exact, theirs = ["points", "decision"], theirs.loc[ours.index]
        assert theirs[exact].to_numpy().tolist() == ours[exact].to_numpy().tolist()
        assert theirs["score"].to_numpy() == pytest.approx(ours["score"].to_numpy(), abs=1e-9)


def test_the_manual_s_links_lead_somewhere():
    for page in [TOOLKIT / "README.md", *TOOLKIT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor and target.resolve().is_relative_to(TOOLKIT):
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
                ]
                assert anchor in slugs, (page.name, path, anchor)
