"""Run a study's pages without Quarto, to read every sentence and draw every figure quickly."""

import ast
import contextlib
import html
import io
import re
from pathlib import Path
from unittest import mock

import pandas as pd

import credit_study
from credit_study.report.charts import Figure
from credit_study.report.exhibit import Panel
from credit_study.report.tables import Table
from credit_study.report.text import Text

ROOT = Path(__file__).parents[2]
TOOLKIT = ROOT / "toolkit"
TEMPLATE = TOOLKIT / "credit_study" / "template"
CODE = re.compile(r"```\{python\}\n(.*?)\n```|`\{python\} ([^`]+)`", re.DOTALL)
# What must never reach a reader.
BROKEN = r"\bnan\b|\binf\b|– to –|\(–\)| \.(?!\w)|[\x00\x02\x03]|\b1 (misses|rows|inputs|loans)\b"


def page_files(project):
    chapters = sorted(project.glob("chapters/*.qmd"))
    return [project / "index.qmd", *chapters, project / "MODEL_CARD.qmd"]


def as_text(shown, draw=False):
    if isinstance(shown, Figure):
        assert not draw or "<svg" in shown.svg("wide")
        return f"[{shown.finding} {shown.note} {shown.alt}]"
    if isinstance(shown, Table):
        assert not draw or ("<table" in shown.html() and "#study-" in shown.typst())
        cells = [[f"{a} ({b})" if b else a for a, b in line] for line in shown.cells()]
        lines = map(" | ".join, [shown.headings, *cells])
        return "\n".join([f"[{shown.finding} {shown.note}]", *lines])
    if isinstance(shown, Panel):
        return html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", shown.html, flags=re.S))
    if isinstance(shown, pd.DataFrame):
        return shown.to_string()
    assert isinstance(shown, Text), f"{shown!r} would reach the page unescaped"
    return str(shown)


def shown_by(study, page):
    """Each piece of code in a page, with what it shows."""
    names = {}
    for found in CODE.finditer(page.read_text("utf-8")):
        loads = mock.patch.object(credit_study, "load", lambda: study, create=True)
        with loads, contextlib.redirect_stdout(io.StringIO()) as printed:
            shown = run_cell(found[1] or found[2], names)
        yield Text(printed.getvalue()) if shown is None and found[1] else shown


def run_cell(source, names):
    """As in Jupyter, a cell's value is that of the expression that ends it."""
    cell = ast.parse(source)
    last = cell.body.pop() if isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, "<cell>", "exec"), names)
    return eval(ast.unparse(last), names) if last else None


def read_page(study, page, draw=False):
    shown = shown_by(study, page)
    return CODE.sub(lambda _: as_text(next(shown), draw), page.read_text("utf-8"))


def read_report(study, project=TEMPLATE, *, draw=False):
    """The text of the pages in `project`, for a study or a study's folder."""
    study = credit_study.load(study) if isinstance(study, Path) else study
    return "\n".join(read_page(study, page, draw) for page in page_files(project))
