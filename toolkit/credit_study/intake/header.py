"""Find a table's header among a file's first rows, and the wanted columns in it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from credit_study.analysis.labels import split_column_name
from credit_study.study.formats import listing
from credit_study.study.messages import StudyError, suggestion

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 5_000_000, 1_000, 200_000_000
HEADER_LINES = 50


@dataclass
class Wanted:
    """The columns to read. `aliases` maps other names in the file to the wanted ones."""

    required: Collection[str | None]  # None stands for a setting that is not given
    optional: Collection[str | None] = ()
    aliases: dict[str, str] = field(default_factory=dict)
    everything: bool = False

    def __post_init__(self) -> None:
        self.needed = list(dict.fromkeys(filter(None, self.required)))
        self.asked = dict.fromkeys(filter(None, [*self.required, *self.optional]))

    def name(self, header: list[str]) -> list[str]:
        """The header under the wanted names, whatever the case, spacing and punctuation."""
        known = {name: name for name in self.asked} | self.aliases
        loose = {squash(name): wanted for name, wanted in known.items() if name not in header}
        cells = [cell.strip() or f"column {place}" for place, cell in enumerate(header, start=1)]
        return [known.get(cell) or loose.get(squash(cell), cell) for cell in cells]

    def likeness(self, row: list[str]) -> tuple[bool, int, int]:
        """Ranks rows as headers: by wanted names, unless alone in a title, and then by width."""
        width = sum(bool(cell.strip()) for cell in row)
        names = {name for name in self.name(row[: MAX_COLUMNS + 1]) if name != "column 1"}
        matches = len(names.intersection(self.asked))
        return width > 1 and matches > 0, matches, width

    def choose(
        self, header: list[str], origin: str, head: Sequence[list[str]] = ()
    ) -> dict[int, str]:
        """The position and name of each column to read. `head` holds the file's first rows."""
        check_size(origin, 0, len(header))
        names = self.name(header)
        missing = [name for name in self.needed if name not in names]
        if (missing and _is_data(header)) or _is_among_data(header, head):
            raise StudyError(
                f"{origin} has no header above its data. Start it with a row of column names."
            )
        if missing:
            others = [other for other in names if other not in self.needed]
            hint = suggestion(missing[0], others, "Add it, or correct the name. The file also has")
            raise StudyError(f"{origin} has no column {listing(map(repr, missing), 'or')}. {hint}")
        chosen = {at: one for at, one in enumerate(names) if self.everything or one in self.asked}
        for name in chosen.values():
            if names.count(name) > 1:
                raise StudyError(f"{origin} has two columns named '{name}'. Rename one.")
        return chosen


def check_size(origin: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise StudyError(
            f"{origin} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
            f"{MAX_CELLS:,} cells. Export fewer columns, or a part of the rows."
        )


def count_numbers(cells: list[str]) -> int:
    """How many cells have digits and no letters."""
    return sum(bool(re.fullmatch(r"\W*\d[\d\W]*", cell)) for cell in cells)


def squash(name: str) -> str:
    return "".join(split_column_name(name)) or name


def _is_among_data(header: list[str], head: Sequence[list[str]]) -> bool:
    """Whether there is data above the row, or its names recur below as the outcome `bad` would."""
    if header not in head:
        return False
    place = head.index(header)
    if sum(_is_data(row) and len(row) == len(header) for row in head[:place]) > 1:
        return True
    names = {(at, cell) for at, cell in enumerate(header) if cell.isalpha()}
    return _is_data(header) and any(names & set(enumerate(row)) for row in head[place + 1 :])


def _is_data(row: list[str]) -> bool:
    """Whether a third or more of the cells are numbers, which names seldom are."""
    numbers = count_numbers(row)
    return numbers > 0 and 3 * numbers >= len(row)
