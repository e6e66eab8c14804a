"""Start a study on a lender's file: settle what each column is, and write study.yml."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from credit_study.intake import checklist, target
from credit_study.intake.book import Intake, make_book
from credit_study.intake.cells import Cells
from credit_study.intake.header import Wanted
from credit_study.intake.leaks import evidence
from credit_study.intake.numbers import FRACTION
from credit_study.intake.reading import open_cells
from credit_study.intake.roles import BENCHMARK, Guess, choose_ids, guess_role
from credit_study.study.config import INPUT_ROLES, Config, Data, Role
from credit_study.study.config_file import make_config
from credit_study.study.messages import Questions, StudyError, notice, with_progress
from credit_study.study.replacing import replacing

MAX_BAD_SHARE = 0.45  # above it, the book was probably balanced by sampling its good rows
STUDY = """\
# Every key is described in docs/study-yml.md of credit-study.
title: {title}
author:      # your name
repository:  # the address of the source, for links

# What a miss costs, counted in false alarms. Without costs the report claims no saving.
costs: {costs}
capacity: null  # the largest share that can be acted on, such as 0.2
rule: {rule}  # today's rule, such as score < 600; or null to compare with nobody or everybody
benchmark: {benchmark}  # the column with the score or grade in use today
seed: 0

data:
  public: false  # while false, no row, id or rare value reaches the site or the PDF
{data}
# Roles: amount and category are inputs; audit, id, date, text, constant and left_out are not.
# The rule and the costs may read a column that is left_out.
columns:
{columns}
"""


@dataclass(frozen=True)
class Answers:
    """The options of `new`."""

    data: Data
    all_inputs: bool
    miss: float | None
    rule: str | None
    benchmark: str | None
    inputs: Sequence[str] = ()
    sensitive: Sequence[str] = ()
    known: Sequence[str] = ()
    leave_out: Sequence[str] = ()

    def config(self, found: Mapping[str, Guess]) -> Config:
        columns = {
            name: {"role": guess.role, "known_in_time": name in self.known}
            for name, guess in found.items()
        }
        settings = {"data": self.data, "rule": self.rule, "benchmark": self.benchmark}
        return make_config(settings | {"columns": columns})


def new_study(folder: Path, answers: Answers) -> dict[str, Guess]:
    """Write study.yml, and return each column's role and the reason for it."""
    data, source, questions = answers.data, Path(answers.data.path or ""), Questions()
    notice(f"Reading {source.name}")
    required = [data.target, data.id, data.client, data.date, answers.benchmark]
    typed = [*answers.sensitive, *answers.known, *answers.leave_out]
    cells = open_cells(source, Wanted(required, typed, everything=True), data)
    answers = replace(
        answers,
        sensitive=checklist.named("--sensitive", answers.sensitive, cells.table.columns),
        known=checklist.named("--known", answers.known, cells.table.columns),
        leave_out=checklist.named("--leave-out", answers.leave_out, cells.table.columns),
    )
    told = _told_roles(answers)

    good = target.not_bad(cells, data)  # until it is settled, so that the rest can be asked too
    with questions.noting():
        good = target.good_values(cells, data, MAX_BAD_SHARE)
    outcome = target.outcomes(cells, data, good)[0]
    if not ((outcome == 0).any() and (outcome == 1).any()):
        questions.ask()
    found = _screening_roles(cells, outcome >= 0, told, answers)
    ids = _settle_ids(cells, outcome >= 0, found, data)
    answers = replace(answers, data=data.model_copy(update={"good": good, **ids}))

    # Every column is screened, named or not, because one leak gives its relatives away.
    with questions.noting():
        intake = make_book(cells, answers.config(found), questions)
        for leak in intake.book.leaks:
            guess = Guess("left_out", f"a likely leak: {evidence(leak)}", held=True)
            is_date = found[leak.column].role == "date"
            found[leak.column] = Guess("date", guess.why) if is_date else guess
        found |= {name: told[name] for name in answers.leave_out}
        inputs = _inputs(found | {data.target: told[data.target]}, intake, answers, questions)
        for name, guess in found.items():
            if guess.free and name not in inputs:
                found[name] = Guess("left_out", f"not named; as an input, its role is {guess.role}")
        questions.open += filter(None, map(intake.unread.get, answers.config(found).read_columns))
    questions.ask()

    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "study.yml") as scratch:
        scratch.write_text(_study_file(folder.resolve(), found, intake, answers), encoding="utf-8")
    return found


def _told_roles(answers: Answers) -> dict[str, Guess]:
    """The roles that the options give. Options that disagree about a column stop the run."""
    claims: list[tuple[str, Role, Sequence[str | None]]] = [
        ("--target", "constant", [answers.data.target]),
        ("--id", "id", [answers.data.id]),
        ("--client", "id", [answers.data.client]),
        ("--date", "date", [answers.data.date]),
        ("--sensitive", "audit", answers.sensitive),
        ("--leave-out", "left_out", answers.leave_out),
    ]
    told: dict[str, Guess] = {}
    for option, role, names in claims:
        for name in filter(None, names):
            if name in told and told[name].role != role:
                raise StudyError(f"'{name}' is {told[name].why} and by {option}. Keep one.")
            if name in answers.known and option in ("--target", "--leave-out"):
                raise StudyError(f"'{name}' is named by {option} and by --known. Keep one.")
            told[name] = Guess(role, f"named by {option}")
    return told


def _screening_roles(
    cells: Cells, settled: np.ndarray, told: Mapping[str, Guess], answers: Answers
) -> dict[str, Guess]:
    """Each column's role for the screen, which also sees those that --leave-out names."""
    found = {}
    names = [name for name in cells.table if name != answers.data.target]
    for name in with_progress(names, "Looking at the columns"):
        column, guess = cells.part([name], settled), Guess("amount", "numbers")
        with suppress(StudyError):  # a cell that is no number stops only a study that reads it
            if name not in told or name in answers.leave_out:
                guess = guess_role(column, name, known=name in (*answers.known, answers.benchmark))
            if name in {*answers.known} - {*told} and guess_role(column, name).role == "audit":
                notice(f"'{name}' looks like a personal fact. To keep it out, use --sensitive.")
        screened = name in answers.leave_out and guess.role in (*INPUT_ROLES, "date")
        found[name] = guess if screened else told.get(name, guess)
    if answers.benchmark in found and found[answers.benchmark].free:
        found[answers.benchmark] = found[answers.benchmark]._replace(why=BENCHMARK)
    return found


def _settle_ids(
    cells: Cells, settled: np.ndarray, found: dict[str, Guess], data: Data
) -> dict[str, str | None]:
    """The columns for `data.id` and `data.client`, which are also noted in `found`."""
    ids = [name for name, guess in found.items() if guess.role == "id"]
    row, client = choose_ids(cells.part(ids, settled))
    row, client = data.id or row or data.client, data.client or client
    if row:
        found[row] = found[row]._replace(why="names the row")
        notice(f"The id is '{row}', and the client is '{client or row}' (see --id and --client).")
    else:
        notice("No column is the id, so each row is a client. Name one with --id or --client.")
    if client:
        found[client] = found[client]._replace(why="names the client, whose rows stay together")
    return {"id": row, "client": None if client == row else client}


def _inputs(
    found: Mapping[str, Guess], intake: Intake, answers: Answers, questions: Questions
) -> list[str]:
    if intake.book.leaks and (answers.all_inputs or "*" in answers.inputs):
        option = "--all-inputs" if answers.all_inputs else "--inputs '*'"
        questions.open.append(
            f"{option} is refused, because a file with one leak nearly always has more. Name the "
            "inputs with --inputs a,b,c, or give neither option to see each column's evidence. "
            "These are likely leaks, and can be inputs only with --known:"
            + "".join(f"\n  {leak.column}: {evidence(leak)}" for leak in intake.book.leaks)
        )
    if answers.all_inputs:
        return [name for name, guess in found.items() if guess.free]
    spared = [name for name, one in found.items() if one.role == "id" or not (one.free or one.held)]
    if inputs := checklist.named("--inputs", answers.inputs, found, spared):
        questions.open += filter(None, (checklist.refusal(name, found[name]) for name in inputs))
        return inputs
    # The evidence means little while the outcome or the dates are in doubt.
    return [] if questions.open else checklist.ask(found, intake, answers.benchmark)


def _study_file(folder: Path, found: Mapping[str, Guess], intake: Intake, answers: Answers) -> str:
    path = Path(answers.data.path or "").resolve()
    if path.is_relative_to(folder.parent):
        path = path.relative_to(folder, walk_up=True)
    data = {"path": path.as_posix()} | answers.data.model_dump(exclude_defaults=True)
    fractions = [name for name, reading in intake.readings.items() if reading.unit == FRACTION]
    columns = []
    for name, (role, why, _) in found.items():
        more = ", style: percent" if name in fractions else ""
        more += ", known_in_time: true" if name in answers.known else ""
        columns.append(f"  {_yaml(name)}: {{role: {role}{more}}}  # {' '.join(why.split())}")
    costs = "null  # such as {miss: 4, false_alarm: 1}"
    if answers.miss is not None:
        costs = f"{{miss: {answers.miss:.15g}, false_alarm: 1}}"
    return STUDY.format(
        title=_yaml(f"Credit study: {folder.name}"),
        costs=costs,
        rule=_yaml(answers.rule),
        benchmark=_yaml(answers.benchmark),
        data="".join(f"  {name}: {_yaml(value)}\n" for name, value in data.items()),
        columns="\n".join(columns),
    )


def _yaml(value: Any) -> str:
    """A value on one line, quoted wherever YAML needs it."""
    style = '"' if "\\n" in repr(value) else None
    in_a_list = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=1 << 20
    )
    return in_a_list.strip().removeprefix("[").removesuffix("]")
