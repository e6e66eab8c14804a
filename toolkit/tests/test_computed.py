"""Computed means computed: nothing typed, nothing stale, and nothing chosen on the test rows."""

import ast
import re
from dataclasses import replace

import pandas as pd
import pytest
from books import TAIWAN, taiwan_with
from pages import CODE, TEMPLATE, TOOLKIT, page_files

from credit_study.intake.book import load_book
from credit_study.study.config_file import load_config
from credit_study.study.run import run

PACKAGE = TOOLKIT / "credit_study"
PAGES = [*page_files(TEMPLATE), *TOOLKIT.glob("examples/*/index.qmd")]
NOT_PROSE = r"```.*?```|`[^`]*`|\]\([^)]*\)|\{[^}]*\}"
# Names and facts about the source, which no result can change.
NOT_RESULTS = r"\bF2\b|95% intervals"
NUMBERS = r"\d|\b(two|three|four|five|six|seven|eight|nine|ten|twice|double|half|third|quarter)\b"


def typed_numbers(page):
    prose = re.sub(f"{NOT_PROSE}|{NOT_RESULTS}", "", CODE.sub("", page), flags=re.DOTALL)
    return [found[0] for found in re.finditer(NUMBERS, prose, re.IGNORECASE)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(TOOLKIT)))
def test_no_number_is_typed_into_a_page(page):
    assert typed_numbers(page.read_text("utf-8")) == []


def test_typed_numbers_would_be_found():
    page = "Seven in ten, twice `{python} number(3)` over 4."
    assert typed_numbers(page) == ["Seven", "ten", "twice", "4"]


def test_the_test_rows_decide_nothing_and_runs_repeat(tmp_path):
    clients = pd.read_csv(TAIWAN).head(6000)
    only = ["E06", "E10", "E12", "E13", "E17", "E18"]
    config = load_config(taiwan_with(tmp_path, only, benchmark="EDUCATION"))
    split = load_book(config, clients).book.split
    split = replace(split, folds=split.folds[:2])

    def results():
        return run(load_book(config, clients, split).book, config, {}).results.model_dump()

    before = results()
    clients.loc[split.test, "default"] = 1 - clients.loc[split.test, "default"]
    after = results()
    assert {name for name in before if before[name] != after[name]} == {"data", "test"}
    changed = {name for name in before["data"] if before["data"][name] != after["data"][name]}
    assert changed <= {"bad", "repeated_rows"}


def imports(source):
    found = set()
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", "")
            found |= {f"{module}.{alias.name}".strip(".") for alias in node.names}
    return found


def test_imports_run_one_way():
    order = ["analysis", "presentation", "study", "intake", "report", "operate"]
    for place, part in enumerate(order):
        for source in (PACKAGE / part).rglob("*.py"):
            ours = {n.split(".")[1] for n in imports(source) if n.startswith("credit_study.")}
            is_entry_point = source.name == "build.py"  # Quarto's hook, which loads the study
            assert is_entry_point or ours <= set(order[: place + 1]), source


def test_the_report_fits_nothing():
    barred = r"credit_study\.(intake|study\.(run|choices|models))|sklearn"
    for source in (PACKAGE / "report").rglob("*.py"):
        assert not [name for name in imports(source) if re.match(barred, name)], source


def test_the_package_names_no_data_set():
    sources = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.yml"), *PACKAGE.rglob("*.qmd")]
    named = r"LIMIT_BAL|BILL_AMT|PAY_\d|Taiwan"
    assert not [source for source in sources if re.search(named, source.read_text("utf-8"))]
