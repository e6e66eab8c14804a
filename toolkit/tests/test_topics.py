"""A topic's call is checked, and its sentences fit the study."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from books import loans, study_of
from matplotlib.figure import Figure as Canvas
from pages import TEMPLATE, read_report

from credit_study import StudyError
from credit_study.report import preview
from credit_study.report.topics import baselines, data, exploration, models, threshold
from credit_study.report.words.entries import shipped
from credit_study.study.config import Words


@pytest.fixture(scope="module")
def study():
    columns = {"term": {"role": "left_out"}}
    return study_of(loans(4000), columns=columns, rule="arrears >= 2", exposure="amount")


def with_config(study, **settings):
    return replace(study, config=study.config.model_copy(update=settings))


@pytest.mark.parametrize(
    ("passage", "arguments", "suggestion"),
    [
        (exploration.rates, ["rate", "incme"], "income"),
        (exploration.spread_of_rates, ["incme"], "income"),
        (exploration.tail, ["incme"], "income"),
        (models.compared, ["E01", "E1", "This"], "E01"),
        (baselines.short_rule, ["hedge"], "hedged"),
    ],
)
def test_a_mistyped_argument_raises(study, passage, arguments, suggestion):
    with pytest.raises(StudyError, match=f"Did you mean '{suggestion}'"):
        passage(study, *arguments)


@pytest.mark.parametrize(
    ("rule", "markdown"),
    [
        ("arrears * 2 > 1 or missing(income)", "`arrears * 2 > 1 or missing(income)`"),
        ("`my debt` > 1", "`` `my debt` > 1 ``"),
        ("purpose == '{{< env HOME >}}'", "`purpose == '{\u2060{\u2060< env HOME >}}'`"),
    ],
)
def test_a_formula_is_printed_as_code(study, rule, markdown):
    text = baselines.rule(with_config(study, rule=rule))
    assert f" {rule} " in text and f" {markdown} " in text.markdown


def test_assumptions_are_printed_as_code():
    costs = {"miss": "loss * amount", "false_alarm": "years * 99"}
    costs["assume"] = {"loss": 0.04, "years": 4}
    text = threshold.costs(study_of(loans(), costs=costs))
    assert "loses `loss * amount`" in text.markdown
    assert "assumes `loss = 0.04` and `years = 4`." in text.markdown


@pytest.mark.parametrize(("act", "expected"), [("call", True), ("decline", False)])
def test_only_an_action_that_can_fail_gets_advice_on_prevention(study, act, expected):
    assert ("prevent" in read_report(with_config(study, words=Words(act=act)))) == expected


def test_the_leak_verdict_names_the_columns_already_left_out(study):
    assert "already keep term from the models" in data.leak_verdict(study)


def test_the_link_preview_keeps_its_text_inside_the_picture(study, monkeypatch, tmp_path):
    canvases = []
    monkeypatch.setattr(Canvas, "savefig", lambda canvas, _: canvases.append(canvas))
    preview.draw_preview(study, tmp_path / "preview.png")
    (canvas,) = canvases
    canvas.draw_without_rendering()
    for text in canvas.texts:
        assert canvas.bbox.count_contains(text.get_window_extent().corners()) == 4
    assert canvas.texts[-1].get_text().endswith(".")


def test_only_references_to_the_toolkits_exhibits_may_be_dropped():
    exhibits = [key.removesuffix(".finding") for key in shipped() if key.endswith(".finding")]
    expected = {
        ("fig-" if f"{key}.alt" in shipped() else "tbl-") + key.split(".")[1].replace("_", "-")
        for key in exhibits
        if not key.startswith("monitor.")
    }
    source = (TEMPLATE.parent / "report" / "references.lua").read_text()
    assert set(re.search(r"\[\[(.*?)\]\]", source, re.DOTALL)[1].split()) == expected


@pytest.mark.render
def test_a_mistyped_reference_is_reported_and_an_absent_exhibits_is_dropped(tmp_path):
    shutil.copy(TEMPLATE.parent / "report" / "references.lua", tmp_path)
    header = "---\nfilters: [{at: post-ast, path: references.lua}]\n---\n"
    (tmp_path / "page.qmd").write_text(f"{header}\nAbsent (@fig-proxy). Mistyped (@fig-prxy).\n")
    command = ["quarto", "render", "page.qmd", "--to", "html"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Unable to resolve crossref @fig-prxy" in result.stderr
    assert "Absent. Mistyped (" in (tmp_path / "page.html").read_text()
