"""One theme for every table: great-tables lays it out for the web, and Typst for the PDF."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pandas as pd
lazy from great_tables import GT, html, loc, style

from credit_study.report.exhibit import Exhibit
from credit_study.report.text import attribute, escape, typst_string
from credit_study.study.formats import number, percent
from credit_study.study.results import Estimate

SECTION = "section"  # the key that groups rows under headings
BAR = '<i class="bar" aria-hidden="true" style="width: {:.0%}"></i>'  # its figure is beside it


@dataclass(frozen=True)
class Format:
    digits: int = 0
    percent: bool = False
    interval: bool = False

    def write(self, cell: float | None) -> tuple[str, str]:
        """The figure as a sentence would give it, and its interval."""
        written = partial(percent if self.percent else number, digits=self.digits)
        if self.interval and isinstance(cell, Estimate) and cell.low < cell.high:
            return written(cell), f"{written(cell.low)} to {written(cell.high)}"
        return written(cell), ""


WHOLE, TWO, THREE = Format(), Format(2), Format(3)
PERCENT, TENTHS = Format(0, percent=True), Format(1, percent=True)
WHOLE_RANGE, TWO_RANGE, THREE_RANGE = (Format(digits, interval=True) for digits in (0, 2, 3))
PERCENT_RANGE, TENTHS_RANGE = (Format(digits, percent=True, interval=True) for digits in (0, 1))


def pick(record: object, names: Iterable[str]) -> dict[str, Any]:
    """Some of a record's figures, for a row. The names are usually the keys of the `formats`."""
    return {name: getattr(record, name) for name in names}


@dataclass(frozen=True)
class Table(Exhibit):
    """Cells are text or numbers. A column with nothing to show is left out.

    Its words hold each column's heading under `columns`. `formats` go by the column's name
    or, in a table with one measure to a row, by the row's place.
    """

    rows: Sequence[Mapping[str, Any]]
    formats: Mapping[Any, Format] = field(default_factory=dict)
    strong: Sequence[int] = ()
    bars: str | None = None  # the column to draw as well as write
    halves: bool = False  # set side by side in the PDF
    kind = "tbl"

    @cached_property
    def frame(self) -> pd.DataFrame:
        cells = pd.DataFrame([dict(row) for row in self.rows], dtype=object)
        return cells.loc[:, (cells.notna() & (cells != "")).any()]

    @cached_property
    def columns(self) -> list[str]:
        return [name for name in self.frame if name != SECTION]

    @property
    def headings(self) -> list[str]:
        return [self.words(f"columns.{name}") for name in self.columns]

    def _is_text(self, name: str) -> bool:
        return any(isinstance(cell, str) for cell in self.frame[name])

    def _written(self, name: str) -> list[tuple[str, str]]:
        if self._is_text(name):
            return [(str(cell), "") for cell in self.frame[name].fillna("")]
        usual = self.formats.get(name, WHOLE)
        return [self.formats.get(at, usual).write(cell) for at, cell in self.frame[name].items()]

    def cells(self) -> list[list[tuple[str, str]]]:
        """Each row's written cells, as a value and its interval."""
        return [list(line) for line in zip(*map(self._written, self.columns), strict=True)]

    def _bar_lengths(self) -> pd.Series:
        drawn = self.frame.reindex(columns=[self.bars]).iloc[:, 0].astype(float).clip(lower=0)
        return (drawn / drawn.max()).fillna(0)

    def html(self) -> str:
        cells = pd.DataFrame()
        labels: dict[str, Any] = {}
        for name, heading in zip(self.columns, self.headings, strict=True):
            cells[name] = [
                escape(value) + (ends and f" <small>{ends}</small>")
                for value, ends in self._written(name)
            ]
            labels[name] = html(escape(heading))
            if name == self.bars:
                cells["bar"], labels["bar"] = self._bar_lengths().map(BAR.format), html("")
        if SECTION in self.frame:  # by number, as great-tables would escape the names again
            places, sections = pd.factorize(self.frame[SECTION])
            table = GT(cells.assign(section=places.astype(str)), groupname_col=SECTION)
            table = table.text_transform(loc.row_groups(), lambda at: escape(sections[int(at)]))
        else:
            table = GT(cells)
        numbers = [name for name in self.columns if not self._is_text(name)]
        table = table.with_id(f"gt-{self.id}").fmt(str, list(labels)).cols_label(labels)
        table = table.cols_align("left").cols_align("right", numbers)
        table = table.tab_style(style.text(weight="bold"), loc.body(rows=list(self.strong)))
        # One style sheet themes all tables at once, so each one's own is left out.
        written = table.tab_options(quarto_disable_processing=True).as_raw_html()
        markup = written[written.index("<table") : written.index("</table>")]
        region = f'tabindex="0" role="group" aria-label="{attribute(self.finding or self.note)}"'
        return f'<div class="scroll" {region}>{markup}</table></div>'

    def typst(self) -> str:
        rows = []
        for place, (line, bar) in enumerate(zip(self.cells(), self._bar_lengths(), strict=True)):
            section = typst_string(self.rows[place].get(SECTION, ""))
            cells = _array(_array(map(typst_string, cell)) for cell in line)
            bold = json.dumps(place in self.strong)
            rows.append(f"(section: {section}, bold: {bold}, bar: {bar:.3f}, cells: {cells})")
        headings = _array(map(typst_string, self.headings))
        worded = _array(json.dumps(self._is_text(name)) for name in self.columns)
        bars = self.columns.index(self.bars) if self.bars in self.columns else "none"
        draw = "study-halves" if self.halves else "study-table"
        return f"#{draw}({headings}, {worded}, {bars}, {_array(rows)})"


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"
