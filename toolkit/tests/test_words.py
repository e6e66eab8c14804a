"""A study's own words/."""

import shutil

import pytest
import yaml
from typer.testing import CliRunner

from credit_study import load
from credit_study.cli import app
from credit_study.report.topics import outcome, summary
from credit_study.report.words import entries, say
from credit_study.study.messages import StudyError


@pytest.fixture
def study(lender, tmp_path):
    folder = shutil.copytree(lender, tmp_path / "study")
    (folder / "words").mkdir()
    return load(folder)


def reword(study, topic="site", **words):
    (study.folder / "words" / f"{topic}.yml").write_text(yaml.safe_dump(words), "utf-8")


def test_an_entry_replaces_the_shipped_one_and_no_other(study):
    shipped_text = say(study, "site.source")
    reword(study, pdf="On paper")
    assert (say(study, "site.pdf"), say(study, "site.source")) == ("On paper", shipped_text)


def test_analyse_gives_one_notice_for_all_unused_entries(study):
    reword(study, **{f"removed_{index}": "{{ results.removed }}" for index in range(30)})
    result = CliRunner().invoke(app, ["analyse", str(study.folder)])
    assert result.exit_code == 0 and study.info.fingerprint in result.stdout
    (line,) = result.stderr.splitlines()
    assert "30 entries" in line and "site.removed_0" in line and len(line) < 150


@pytest.mark.parametrize(
    "typo",
    [
        "{{ results.tset }}",
        "{{ results.tset | percent }}",
        "{{ 1 | precent }}",
        "{{ say('site.pfd') }}",
        "{{ results test }}",
    ],
)
def test_a_typo_stops_and_is_laid_at_the_right_entry(study, typo):
    reword(study, pdf=typo, source="{{ say('site.pdf') }}")
    with pytest.raises(StudyError, match=r"words/site\.yml: 'site\.pdf' cannot be filled in"):
        say(study, "site.source")


@pytest.mark.parametrize(("topic", "name"), [("site", "not_fuond"), ("sites", "not_found")])
def test_a_mistyped_key_or_file_gets_a_suggestion(study, capsys, topic, name):
    reword(study, topic, **{name: "Lost"})
    entries.report_unused_entries(study.folder)
    (line,) = capsys.readouterr().err.splitlines()
    assert f"'{topic}.{name}'" in line and "Did you mean 'site.not_found'" in line


def test_entries_of_the_owner_s_own_are_free(study, capsys):
    reword(study, "mine", note="Mine", old="{{ results.bygone }}")
    reword(study, on_a_page="Here", helper="There", pdf="{{ say('site.helper') }}")
    (study.folder / "mine.qmd").write_text('`{python} say(study, "site.on_a_page")`')
    (study.folder / "tables.py").write_text('words = phrases(study, "mine.table")')
    entries.report_unused_entries(study.folder)
    assert capsys.readouterr().err == ""
    said = [say(study, key) for key in ("mine.note", "site.on_a_page", "site.pdf")]
    assert said == ["Mine", "Here", "There"]
    with pytest.raises(StudyError, match=r"'mine\.old' cannot be filled in.*bygone"):
        say(study, "mine.old")


def test_a_topic_s_passages_are_the_entries_of_its_words_file(study):
    assert outcome.limits(study) == say(study, "outcome.limits")
    assert summary.terminal(study) == say(study, "summary.terminal")
    with pytest.raises(AttributeError, match=r"Did you mean 'outcome\.limits'"):
        outcome.limmits(study)
