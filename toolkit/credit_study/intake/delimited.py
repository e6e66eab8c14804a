"""Read a CSV file or its kin as text, and make sure that no row is lost on the way."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import count, islice
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from credit_study.intake.header import HEADER_LINES, Wanted, check_size, count_numbers
from credit_study.study.messages import StudyError

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Header = tuple[list[str], str, int]  # its cells, their separator, and the lines down to its end


class TextFile:
    """A file whose header has been found."""

    def __init__(self, name: str, opener: Opener, encoding: str, wanted: Wanted) -> None:
        self.name, self.open, self.encoding, self.wanted = name, opener, encoding, wanted
        self.head = [line.lstrip("\ufeff") for line in islice(self._lines(0), HEADER_LINES + 1)]
        if not any(line.strip() for line in self.head):
            raise StudyError(f"{name} is empty. Export it again.")
        if "\0" in self.head[0]:
            raise UnicodeError
        self.header, self.separator, self.above = _find_header(self.head[:HEADER_LINES], wanted)

    def read(self) -> pd.DataFrame:
        if self._is_aligned():
            content = "".join(_squeeze(line.lstrip("\ufeff")) for line in self._lines(0)).encode()
            return TextFile(self.name, lambda: io.BytesIO(content), "utf-8", self.wanted).read()
        if self._holds_rows(self.header):
            raise self._open_quote("in the header")
        chosen = self.wanted.choose(self.header, self.name, list(_split(self.head, self.separator)))
        if len(self.head) == self.above:
            return pd.DataFrame()

        try:
            cells, ragged = self._parse(chosen)
        except pa.ArrowInvalid:
            self._check_quotes()  # in a large file, an open quote outgrows Arrow's buffer
            raise
        rows = pd.RangeIndex(len(cells) + len(ragged)) + self.above + 1
        with self.open() as binary:
            one_line_each = self.above + len(rows) == sum(1 for _ in binary)
        if not one_line_each:
            self._check_quotes()
        for row in ragged:
            if self._has_text(row.text):
                raise StudyError(
                    f"{self.name}, row {row.number}: {row.actual_columns} cells where the header "
                    f"has {row.expected_columns}. Mend or remove that row; quote values that hold "
                    f"'{self.separator}'."
                )
        cells.index = rows.difference([row.number for row in ragged])
        cells.attrs["separator"] = self.separator
        return self._without_empty_rows(cells, one_line_each)

    def _lines(self, skip: int) -> Iterator[str]:
        with self.open() as binary, io.TextIOWrapper(binary, self.encoding) as text:
            yield from islice(text, skip, None)

    def _is_aligned(self) -> bool:
        """Whether runs of spaces pad the columns. Otherwise two spaces enclose an empty cell."""
        if self.separator != " ":
            return False
        rows = _split(self.head[self.above :], " ")
        uneven = "" in self.header[1:] or any(len(row) > len(self.header) for row in rows)
        return uneven and any(_squeeze(line) != line for line in self.head)

    def _parse(self, chosen: dict[int, str]) -> tuple[pd.DataFrame, list[Any]]:
        """The chosen columns, and the rows with too few or too many cells."""
        places, batches, ragged = [str(place) for place in chosen], [], []

        def set_aside(row: Any) -> str:
            ragged.append(row)
            return "skip"

        reading = pyarrow.csv.ReadOptions(
            skip_rows=self.above,
            column_names=[str(place) for place in range(len(self.header))],
            encoding=self.encoding,
            use_threads=False,  # so that a ragged row knows its number
            block_size=1 << 22,
        )
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        as_text = dict.fromkeys(places, pa.string())
        converting = pyarrow.csv.ConvertOptions(
            include_columns=places, column_types=as_text, null_values=[""], strings_can_be_null=True
        )
        with self.open() as binary:
            stream = pyarrow.csv.open_csv(binary, reading, parsing, converting)
            for batch in stream:
                batches.append(batch)
                check_size(self.name, sum(map(len, batches)), len(chosen))
        table = pa.Table.from_batches(batches, stream.schema).rename_columns(list(chosen.values()))
        return table.to_pandas(types_mapper=pd.ArrowDtype), ragged

    def _check_quotes(self) -> None:
        """Stop at a quoted cell that runs over several lines, unless it is a well-formed note."""
        rows = csv.reader(self._lines(self.above), delimiter=self.separator, strict=True)
        for number in count(self.above + 1):
            start = rows.line_num
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error:  # never closed, or closed in the middle of a cell
                cells = []
            several_lines = rows.line_num > start + 1
            if several_lines and (len(cells) != len(self.header) or self._holds_rows(cells)):
                raise self._open_quote(f"row {number}")

    def _holds_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines has a row's separators, between numbers or gaps.

        Two stray quotes in one column make such a cell. A note has words between its commas.
        """
        around = count_numbers([cell for cell in cells if "\n" not in cell])
        for cell in cells:
            if "\n" in cell and cell.count(self.separator) >= len(cells) - 1:
                parts = cell.replace("\n", self.separator).split(self.separator)
                if 2 * (count_numbers(parts) + cell.count(2 * self.separator)) >= around:
                    return True
        return False

    def _open_quote(self, place: str) -> StudyError:
        return StudyError(
            f'{self.name}, {place}: a quote (") opens a cell and takes in the rows below it. '
            "Remove the quote, or close it in the same cell."
        )

    def _without_empty_rows(self, cells: pd.DataFrame, one_line_each: bool) -> pd.DataFrame:
        """An empty row has nothing in it, not even in a column that was not read."""
        blank = cells
        for name in cells:
            blank = blank[blank[name].str.isspace().fillna(True).to_numpy(bool)]
        if blank.empty:
            return cells
        suspects, lines = set(blank.index), self._lines(self.above)
        rows = lines if one_line_each else map("".join, csv.reader(lines, delimiter=self.separator))
        numbered = enumerate(rows, start=self.above + 1)
        empty = [at for at, text in numbered if at in suspects and not self._has_text(text)]
        return cells.drop(empty) if empty else cells

    def _has_text(self, row: str) -> bool:
        return bool(row.strip(self.separator + '" \t\r\n\x1a'))


def _find_header(head: list[str], wanted: Wanted) -> Header:
    def best(separators: str) -> Header:
        candidates = []
        for separator in separators:
            rows = _split(head, separator)
            candidates += [(row, separator, rows.line_num) for row in rows]
        return max(candidates, key=lambda header: wanted.likeness(header[0]))

    usual = best(",;\t|")
    found, names, width = wanted.likeness(usual[0])
    if found:
        return usual
    spaced = best(" ")  # a last resort, since any title has spaces
    better = wanted.likeness(spaced[0])[0] or (width == 1 and not names)
    return spaced if better and not re.search("[,;\t|]", "".join(spaced[0])) else usual


def _split(lines: list[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _squeeze(line: str) -> str:
    return re.sub(r"^ +| +$|(?<= ) +", "", line)
