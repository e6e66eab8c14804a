"""The user names the inputs: in an option, or on a list that gives the evidence for each column.

Whether a column is known at the decision is a fact about the lender, which no file holds.
"""

import shlex
import sys
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd
lazy import questionary

from credit_study.analysis.metrics import compute_univariate_auc
from credit_study.intake.book import Intake, screened_rows
from credit_study.intake.header import squash
from credit_study.intake.leaks import PURE_ROWS
from credit_study.intake.roles import Guess
from credit_study.study.formats import number, percent
from credit_study.study.lender import repeats
from credit_study.study.messages import Questions, StudyError, suggestion

DOUBTS = {"audit": "no personal fact", "id": "no id", "text": "a category"}
SAME_ROWS_SHARE = 0.95


def named(
    option: str, typed: Sequence[str], columns: Collection[str], spared: Collection[str] = ()
) -> list[str]:
    """The columns that an option names, with commas between them. No pattern takes the `spared`."""
    loose, names, questions = {squash(name): name for name in columns}, [], Questions()
    for text in typed:
        for entry in [text] if text in columns else filter(None, map(str.strip, text.split(","))):
            if entry in columns:
                matches = [entry]
            elif set(entry) & set("*?["):
                matches = [name for name in columns if fnmatchcase(name.lower(), entry.lower())]
                matches = [name for name in matches if name not in spared]
            else:
                matches = [loose[squash(entry)]] if squash(entry) in loose else []
            if not matches:
                what, hint = "input" if spared else "column", suggestion(entry, columns)
                questions.open.append(f"{option}: '{entry}' names no {what}. {hint}")
            names += matches
    questions.ask()
    return names


def refusal(name: str, guess: Guess) -> str | None:
    """Why the column may not be named, if it may not."""
    if guess.held:
        doubt = DOUBTS.get(guess.role, "known when the decision is made")
        return f"Add --known {shlex.quote(name)} if it is {doubt}. It is held back: {guess.why}."
    return None if guess.free else f"'{name}' cannot be an input ({guess.why})."


def ask(found: Mapping[str, Guess], intake: Intake, benchmark: str | None) -> list[str]:
    """Show a checklist with nothing ticked or, with nobody to tick it, stop with the same list."""
    notes = _evidence(found, intake, benchmark)
    width = min(40, max(map(len, notes)))
    lines = {name: f"{name:<{width}}  {note}" for name, note in notes.items()}
    question = "Which columns are known when the decision is made, and may be inputs?"
    rate = percent(intake.book.bad[intake.book.split.train].mean())
    key = f"An AUC of 0.5 is no signal, and 1 is perfect. {rate} of the train rows are bad."
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        or_all = ", or take all that are not held back with --all-inputs"
        fix = f"Name them with --inputs a,b,c{'' if intake.book.leaks else or_all}."
        raise StudyError("\n".join([question, fix, key, "", *lines.values()]))

    def check(ticked: list[str]) -> bool | str:
        problems = (intake.unread.get(name) or refusal(name, found[name]) for name in ticked)
        return next(filter(None, problems), bool(ticked) or "Tick at least one column.")

    choices = [questionary.Choice(line, name) for name, line in lines.items()]
    keys = f"\n  {key}\n  Arrows move, space ticks, and enter ends."
    return questionary.checkbox(question, choices, validate=check, instruction=keys).unsafe_ask()


def _evidence(found: Mapping[str, Guess], intake: Intake, benchmark: str | None) -> dict[str, str]:
    """A line for each column, from the train rows: the strongest first, and the held back last."""
    rows = screened_rows(intake.book.split.train)
    table, bad = intake.book.table.iloc[rows], intake.book.bad[rows]
    strength = {
        name: compute_univariate_auc(table[name], bad) for name in table if found[name].free
    }
    leak_blanks = table[[leak.column for leak in intake.book.leaks if leak.column in table]].isna()
    notes = {}
    for name in sorted(strength, key=lambda name: -strength[name]):
        blank = table[name].isna().to_numpy()
        notes[name] = f"AUC {number(strength[name], 2)}, {_describe_blanks(blank, bad)}"
        notes[name] += _describe_shared_blanks(blank, leak_blanks)
        if benchmark in table and repeats(table[name], table[benchmark]):
            notes[name] += f", repeats {benchmark}"
    notes |= {name: f"unreadable: {problem}" for name, problem in intake.unread.items()}
    rest = {name: guess for name, guess in found.items() if name not in notes}
    for name in sorted(rest, key=lambda name: rest[name].held):
        notes[name] = f"{'held back' if rest[name].held else 'never an input'}: {rest[name].why}"
    return notes


def _describe_blanks(blank: np.ndarray, bad: np.ndarray) -> str:
    """The blank share, and the bad rate of the blank or the filled rows, whichever are fewer."""
    text = f"{percent(blank.mean())} blank"
    if blank.all() or not blank.any():
        return text
    if blank.mean() > 0.5:
        return f"{text} (filled rows: {percent(bad[~blank].mean())} bad)"
    return f"{text} ({percent(bad[blank].mean())} bad)"


def _describe_shared_blanks(blank: np.ndarray, leak_blanks: pd.DataFrame) -> str:
    """Name the first leak whose rarer state, blank or filled, the column follows."""
    for name, leak_blank in leak_blanks.items():
        is_blank_rarer = leak_blank.mean() <= 0.5
        leak_rows, own_rows = (leak_blank == is_blank_rarer).to_numpy(), blank == is_blank_rarer
        follows = leak_rows.sum() >= PURE_ROWS and own_rows[leak_rows].mean() >= SAME_ROWS_SHARE
        if follows and own_rows[~leak_rows].mean() < 0.5:
            return f", {'blank' if is_blank_rarer else 'filled'} wherever the likely leak {name} is"
    return ""
