"""What the user is told: one kind of error, and notices on standard error."""

import difflib
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import track


class StudyError(Exception):
    """A mistake in the data, study.yml or the arguments. It names the cause and the fix."""


class Questions:
    """Gathers what a file cannot settle, so that the user is stopped once and not for each."""

    def __init__(self) -> None:
        self.open: list[str] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keep a StudyError from this block for later, and carry on."""
        try:
            yield
        except StudyError as error:
            self.open.append(str(error))

    def ask(self) -> None:
        questions = list(dict.fromkeys(self.open))
        if len(questions) == 1:
            raise StudyError(questions[0])
        if questions:
            lines = [f"{place}. {text}" for place, text in enumerate(questions, start=1)]
            raise StudyError("\n".join([f"There are {len(lines)} things to settle.", *lines]))


def notice(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def suggestion(name: str, known: Iterable[str], otherwise: str = "Choose from") -> str:
    """Point a misspelt name at the nearest known one, or list what there is."""
    names = {other.casefold(): other for other in known}
    if nearest := difflib.get_close_matches(name.casefold(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "Add it, or correct the name."
    shown = ", ".join(list(names.values())[:20])
    return f"{otherwise}: {shown}{' …' if len(names) > 20 else ''}."


def require_known(name: str, known: Collection[str], description: str) -> None:
    if name not in known:
        raise StudyError(f"The study has no {description} '{name}'. {suggestion(name, known)}")


def with_progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """A bar in a terminal, and one line in a log."""
    if not sys.stderr.isatty():
        notice(what)
        return items
    return track(items, what, total, console=Console(stderr=True))
