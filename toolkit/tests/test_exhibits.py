"""Tables and figures: labels stay clear, text stays text, and each links to its code."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from books import loans, study_of
from matplotlib.transforms import Bbox
from pages import TEMPLATE, TOOLKIT, page_files, shown_by

from credit_study.report import GENERATED, charts, labels, source, tables
from credit_study.report.charts import Figure
from credit_study.report.exhibit import Exhibit
from credit_study.report.words import phrases, say
from credit_study.study.config import Source
from credit_study.study.results import Estimate

PACKAGE = TOOLKIT / "credit_study"


@pytest.fixture(scope="module")
def small():
    costs = {"miss": "3 * amount", "false_alarm": "amount * term / 36"}
    return study_of(loans(5000), costs=costs, rule="rate > 18")


@pytest.fixture(scope="module")
def exhibits(taiwan, small):
    pages = page_files(TEMPLATE)
    shown = (x for study in (taiwan, small) for page in pages for x in shown_by(study, page))
    return [one for one in shown if isinstance(one, Exhibit)]


def touching(canvas):
    for axes in canvas.axes:
        boxes = {text: text.get_window_extent() for text in axes.texts if text.get_text()}
        for text, box in boxes.items():
            others = [other for one, other in boxes.items() if one is not text]
            lines = [path.intersects_bbox(box, filled=False) for path in labels.strokes(axes)]
            if box.count_overlaps(others) or any(lines) or box.x1 > canvas.bbox.x1:
                yield text.get_text()


@pytest.mark.parametrize("medium", ["wide", "narrow"])
def test_no_label_touches_a_line_or_another_label(exhibits, medium):
    figures = [one for one in exhibits if isinstance(one, Figure)]
    assert len(figures) > 20
    assert [(one.id, text) for one in figures for text in touching(one.canvas(medium))] == []


def astray(canvas):
    """Labels with no leader that lie close to a dot or a line that they do not name."""
    for axes in canvas.axes:
        led = {tuple(text.xy) for text in axes.texts if getattr(text, "arrow_patch", None)}
        named = [text for text in axes.texts if text.get_gid() == labels.NEAR]
        for text in (text for text in named if tuple(text.xy) not in led):
            own = Bbox.from_bounds(*axes.transData.transform(text.xy), 0, 0).padded(1)
            others = [one for one in labels.strokes(axes) if not one.intersects_bbox(own, False)]
            if any(
                one.intersects_bbox(text.get_window_extent().padded(14), False) for one in others
            ):
                yield text.get_text()


@pytest.mark.parametrize("medium", ["wide", "narrow"])
def test_no_label_sits_beside_the_wrong_mark(exhibits, medium):
    figures = [one for one in exhibits if isinstance(one, Figure)]
    assert [(one.id, text) for one in figures for text in astray(one.canvas(medium))] == []


@pytest.mark.parametrize("seed", range(8))
def test_labels_of_crowded_dots_stay_with_their_own_on_a_phone(small, seed):
    places = np.random.default_rng(seed).uniform([0.1, 0.4], [0.9, 0.6], (6, 2))

    def draw(axes):
        axes.set(xlim=(0, 1), ylim=(0, 1))
        charts.dots(axes, [(f"Option {at}", x, y, "k") for at, (x, y) in enumerate(places)])

    canvas = Figure(phrases(small, "threshold.f2"), "", draw, height=3).canvas("narrow")
    assert [*astray(canvas), *touching(canvas)] == []


def test_a_table_s_bars_are_drawn_to_scale_and_not_read_out(small):
    rows = [{"item": "a", "value": value} for value in (0.0038, 0.0019, -1, float("nan"))]
    table = tables.Table(phrases(small, "appendix.provenance"), "", rows, bars="value").html()
    bars = re.findall(r'<i class="bar" aria-hidden="true" style="width: (\d+)%"></i>', table)
    assert bars == ["100", "50", "0", "0"] and "<svg" not in table


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("https://doi.org/10.1/a_b", "https://doi.org/10.1/a_b"),
        ("http://example.org/a(1)*{{<b>}}", "http://example.org/a%281%29%2A%7B%7B%3Cb%3E%7D%7D"),
        ("javascript:void(0)", None),
        ("../book.csv", None),
        ("https://example.org/a) and [more](b", None),
    ],
)
def test_only_a_web_address_becomes_a_link(small, address, target):
    data = small.config.data.model_copy(update={"source": Source(name="Book", url=address)})
    said = say(replace(small, config=small.config.model_copy(update={"data": data})), "data.source")
    assert f"({address})" in said and "{{" not in said.markdown
    assert re.findall(r"\]\((.*?)\)", said.markdown) == ([target] if target else [])


def test_a_label_on_a_line_would_be_found(taiwan):
    def draw(axes):
        axes.plot([0, 1], [0, 0])
        axes.text(0.5, 0, "in the way", va="center")

    figure = Figure(phrases(taiwan, "threshold.f2"), "", draw)
    assert list(touching(figure.canvas("wide"))) == ["in the way"]


def test_each_exhibit_s_link_lands_on_a_function(exhibits, tmp_path):
    source.write_source("Title", tmp_path)
    assert {path.name for path in (tmp_path / "code").iterdir()} == {"analysis", "study"}
    for function in {one.source for one in exhibits} - {""}:
        page, anchor = source.address(function).split("#")
        found = re.findall(f'<span id="{anchor}">(.*)', (tmp_path / page).read_text("utf-8"))
        lines = [re.sub("<.*?>", "", line).split() for line in found]
        assert [line[0] for line in lines] == ["def"], function
        assert lines[0][1].startswith(function.rpartition(".")[2]), function


def test_a_chart_s_file_is_named_for_what_it_shows(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (GENERATED / "figures").mkdir(parents=True)
    words = phrases(small, "threshold.f2")
    figures = [Figure(words, "", lambda axes, top=top: axes.plot([0, top])) for top in (1, 2, 1)]
    first, other, same = names = [figure._saved("wide") for figure in figures]
    assert first == same != other
    for name, figure in zip(names, figures, strict=True):
        assert name.read_text("utf-8") == figure.svg("wide")


def test_the_pdf_takes_the_site_s_drawing_only_if_that_must_be_its_own(
    small, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (GENERATED / "figures").mkdir(parents=True)
    words = phrases(small, "threshold.f2")
    low, high = (Figure(words, "", lambda axes, top=top: axes.plot([0, top])) for top in (1, 2))

    def printed(figure):
        return Path(re.search('image."/(.*?)"', figure.typst())[1]).read_text("utf-8")

    low.html()
    assert printed(Figure(words, "", draw=None)) == low.svg("wide")
    high.html()
    assert (printed(low), printed(high)) == (low.svg("wide"), high.svg("wide"))


def test_a_label_with_brackets_is_text_and_only_an_estimate_has_an_interval(taiwan):
    rows = [
        {"item": "Term (1 to 5 years)", "value": Estimate(0.25, 0.2, 0.3)},
        {"item": "<b>{{< x >}}", "value": 0.5},
    ]
    words = phrases(taiwan, "appendix.provenance")
    table = tables.Table(words, "", rows, {"value": tables.PERCENT_RANGE})
    assert table.cells()[0] == [("Term (1 to 5 years)", ""), ("25%", "20% to 30%")]
    assert re.findall("<small>(.*?)</small>", table.html()) == ["20% to 30%"]
    assert "<b>" not in table.html() and "{{<" not in table.html() + table.typst()


def test_a_template_s_markup_is_kept_and_a_user_s_is_not(taiwan):
    said = say(taiwan, "reasons.example_reasons", sentences=["*a* [b](c) {{< env HOME >}}", "d."])
    assert said == "- *a* [b](c) {{< env HOME >}}\n- d."
    assert said.markdown.startswith("- &#42;a&#42; &#91;b") and "{{" not in said.markdown


def test_the_words_are_not_in_the_code():
    for topic in (PACKAGE / "report" / "topics").glob("*.py"):
        tree = ast.parse(topic.read_text("utf-8"))
        docstrings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
        texts = [
            n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in docstrings
        ]
        assert not [text for text in texts if re.search(r"[a-z]+ [a-z]+ [a-z]+", str(text))], topic
