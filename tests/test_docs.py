"""The examples in docs/your-own.md run."""

import re

from chapter_runner import ROOT, read_page, run_cell

MANUAL = (ROOT / "docs" / "your-own.md").read_text()


def test_the_new_chapter(study, tmp_path, monkeypatch):
    monkeypatch.chdir(study.directory)
    page = tmp_path / "limits.qmd"
    page.write_text(re.search(r"(?s)````markdown\n(.*?)````", MANUAL)[1])
    text = read_page(page)
    assert re.search(r"at least \d+%", text) and "Highest" in text


def test_the_module_on_another_data_frame(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    run_cell(re.findall(r"(?s)```python\n(.*?)```", MANUAL)[-1], {})
    assert re.search(r"model +by amount", capsys.readouterr().out)
