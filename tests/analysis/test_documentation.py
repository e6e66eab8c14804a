"""docs/module.md and the docstrings agree with the code."""

import inspect
import re
from pathlib import Path

import pytest

from credit_study import analysis as an

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "module.md").read_text("utf-8")


def get_code_block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_example_prints_what_the_page_shows(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(get_code_block("python"), {})
    expected = get_code_block("text").split()
    assert capsys.readouterr().out.split()[-len(expected) :] == expected


def test_the_tables_list_the_whole_module_with_its_real_arguments():
    reference = PAGE.partition("## What they expect")[0]
    listed = dict(re.findall(r"(?m)^\|(?:[^|`]*\|)? `(\w+)(?:\((.*?)\))?` \|", reference))
    assert sorted(listed) == sorted(an.__all__)
    for name, arguments in listed.items():
        names = re.findall(r"\w+", arguments)
        assert list(inspect.signature(getattr(an, name)).parameters)[: len(names)] == names


METHODS = ["fit", "predict", "predict_proba", "contributions", "points"]
PUBLIC = {name: getattr(an, name) for name in an.__all__}
PUBLIC |= {name: getattr(an.Scorecard, name) for name in METHODS}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_docstring_describes_each_parameter_and_the_result(name):
    docstring = inspect.getdoc(PUBLIC[name])
    section = re.search(r"Parameters\n-+\n(.*?)(\n\n|$)", docstring, re.DOTALL)[1]
    headings = re.findall(r"(?m)^\w[\w, ]*", section)
    documented = re.findall(r"\w+", " ".join(headings))
    assert set(documented) == set(inspect.signature(PUBLIC[name]).parameters) - {"self"}
    assert inspect.isclass(PUBLIC[name]) or "Returns\n-------" in docstring
