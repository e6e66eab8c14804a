"""`export`, `score` and `monitor`. `study` is a study's folder or an exported model."""

import sys
from pathlib import Path
from types import SimpleNamespace

from credit_study.operate import output
from credit_study.operate.approved import Overrides, Scorer
from credit_study.operate.export import find_scorer, for_export, model_json
from credit_study.operate.score import make_list
from credit_study.study.messages import StudyError, notice
from credit_study.study.replacing import replacing
lazy from credit_study.operate.monitor.check import check_month
lazy from credit_study.operate.monitor.page import Page
lazy from credit_study.operate.sql.query import query
lazy from credit_study.report.words import say


def export(study: Path, out: Path, dialect: str | None) -> None:
    scorer = for_export(find_scorer(study))
    output.check_destination(out, (".json", ".sql"), [scorer.config.data.path or study])
    if out.suffix.lower() == ".sql":
        _write(out, query(scorer, dialect))
    elif dialect:
        raise StudyError("--dialect is for a query. Remove it, or end --out in .sql.")
    else:
        _write(out, model_json(scorer))
    print(f"Wrote the model {scorer.approved.fingerprint} to {out}.")
    _repeat_advice(scorer, study)


def score(
    file: Path, out: Path, study: Path, layout: Overrides, *, top: int | None, everybody: bool
) -> None:
    scorer = find_scorer(study)
    output.check_destination(out, output.FORMATS, [file, scorer.config.data.path or study])
    notice(f"Scoring {file.name}")
    actions = make_list(file, scorer, layout, top=top, everybody=everybody)
    output.write_list(actions, out)
    print(f"Scored {actions.attrs['scored']:,} and listed {len(actions):,} in {out}.")
    print(f"Model fingerprint: {actions.attrs['fingerprint']}")
    for kind, column, rows in actions.attrs["surprises"]:
        notice(f"Scored with {kind} in '{column}': {rows:,}")
    _repeat_advice(scorer, study)


def monitor(file: Path, out: Path, study: Path, layout: Overrides, *, as_json: bool) -> None:
    scorer = find_scorer(study)
    output.check_destination(out, (".html",), [file, scorer.config.data.path or study])
    notice(f"Checking {file.name}")
    page = Page(check_month(file, scorer, layout), scorer.config, study if study.is_dir() else None)
    _write(out, page.html())
    if as_json:
        sys.stdout.buffer.write(page.worded().to_json().encode())
    else:
        print(page.terminal(out))


def _repeat_advice(scorer: Scorer, study: Path) -> None:
    if advice := scorer.approved.advice_against:
        subject = SimpleNamespace(config=scorer.config, folder=study if study.is_dir() else None)
        notice(say(subject, "monitor.advice", advice=advice))


def _write(out: Path, text: str) -> None:
    with replacing(out) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
