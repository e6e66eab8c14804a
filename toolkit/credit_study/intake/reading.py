"""The one reader for `new`, the study, `score` and `monitor`.

The study's own file sets each column's kind and unit. Every later file is read to match.
"""

from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from credit_study.analysis.bins import round_significant
from credit_study.analysis.labels import NONE_CODE, normalize_label
from credit_study.intake.cells import OR_A_GAP, Cells
from credit_study.intake.files import FRAME, Wanted, from_frame, read_table
from credit_study.intake.numbers import FRACTION, PERCENT, PERCENTAGES, WORDS, converted
from credit_study.study.config import Layout, Role, Section

TOTAL = "|".join(WORDS["totals"])
TOTALS_LINE = rf"({TOTAL})([ :].*)?|.* ({TOTAL}):?"


class Reading(Section):
    """How the study's own file holds a column."""

    kind: Literal["number", "text", "date", "year"]  # a birth date in the audit is its year
    unit: str = ""  # "%" for 13.5, "fraction" for 0.135, another such as "months", or none
    high: float | None = None  # roughly its 95th percentile, which tells 13.5 from 0.135
    date_format: str | None = None
    past: bool = False  # whether the two-digit year 55 is 1955


def open_cells(source: Path | pd.DataFrame, wanted: Wanted, layout: Layout) -> Cells:
    if isinstance(source, pd.DataFrame):
        return Cells(from_frame(source, wanted), FRAME, layout)
    return Cells(read_table(source, wanted, layout), source.name, layout)


def learn_reading(cells: Cells, name: str, role: Role) -> Reading:
    """Amounts are numbers. Categories and audited columns are numbers if every cell is one."""
    if role in ("text", "id"):
        return Reading(kind="text")
    if role == "date":
        past = bool((cells.dates(name) < np.datetime64("2000")).any())
        return Reading(kind="date", date_format=next(iter(cells.dates_by_format(name))), past=past)
    if role == "amount" or not np.isinf(cells.attempt_numbers(name)[0]).any():
        values, unit = cells.numbers_and_unit(name)
        sizes = _sizes(values)
        # One digit, so that it is nobody's own value.
        high = round_significant(np.quantile(sizes, 0.95), 1)[0] if len(sizes) else None
        return Reading(kind="number", unit=unit, high=high)
    if role == "audit":
        dated = ~np.isnat(cells.attempt_dates(name))
        if dated.sum() > 0.5 * pd.notna(cells.labels(name)).sum():
            return Reading(kind="year", past=True)
    return Reading(kind="text")


def read_column(cells: Cells, name: str, reading: Reading) -> pd.Series:
    """The column as float64, category or datetime64, in the unit of the study's own file."""
    match reading.kind:
        case "number":
            values = _in_study_unit(cells, name, reading)
            _check_last_row(cells, name, values)
        case "date":
            values = cells.dates(name, reading.date_format, reading.past)
        case "year":
            values = pd.DatetimeIndex(cells.attempt_dates(name, reading.past)).year.to_numpy(float)
        case "text":
            values = cells.labels(name)
            errors = [
                label for label in values.categories if normalize_label(label) in WORDS["errors"]
            ]
            cells.refuse(name, values.isin(errors), f"is a spreadsheet's error. {OR_A_GAP}")
    return pd.Series(values, cells.table.index, name=name, copy=False)


def check_ids(cells: Cells, column: str | None, *, unique: bool) -> pd.Series:
    """The ids as the user sees them or, for a study that has none, the file's row numbers."""
    if not column:
        return pd.Series(cells.table.index, cells.table.index, name="row")
    ids = cells.ids(column)
    totals = ids.tail(1000).str.lower().str.fullmatch(TOTALS_LINE, na=False)
    cells.refuse(column, totals, "looks like a line of totals. Remove that row.")
    errors = ids.isin([error.upper() for error in WORDS["errors"]])
    cells.refuse(column, errors, "is a spreadsheet's error. Correct it.")
    if unique and cells.table.attrs.get("hides_padding"):
        is_number = cells.table[column].map(pd.api.types.is_number) & ids.notna()
        fix = "Save the file as .xlsx or CSV, or store the ids as text."
        cells.refuse(column, is_number, f"may be displayed with leading zeros or a prefix. {fix}")
    if unique and ids.nunique() < len(ids):
        cells.refuse(column, ids.isna(), "is a blank id. Every row needs one.")
        cells.refuse(column, ids.duplicated(), "repeats an earlier id. Keep one row for each.")
    return ids


def client_numbers(cells: Cells, column: str | None) -> np.ndarray:
    """Number the clients in file order. A row without an id is a client of its own."""
    if not column:
        return np.arange(len(cells.table))
    # Ranking millions of ids takes a quarter of the memory that hashing them does.
    ranks = cells.ids(column).str.lower().rank(method="dense").to_numpy(float, na_value=np.nan)
    return pd.factorize(np.where(np.isnan(ranks), -1 - np.arange(len(ranks)), ranks))[0]


def _check_last_row(cells: Cells, name: str, values: np.ndarray) -> None:
    """A line of totals need have no label, and a study no ids: then its sums give it away."""
    rest = values[:-1]
    towering = len(rest) > 0 and values[-1] > 2 * np.fmax.reduce(rest)
    if towering and np.count_nonzero(rest > 0) >= 10 and np.isclose(values[-1], np.nansum(rest)):
        last = np.arange(len(values)) == len(rest)
        cells.refuse(name, last, "is the total of the rows above. Remove that row.")


def _in_study_unit(cells: Cells, name: str, reading: Reading) -> np.ndarray:
    values, unit = cells.numbers_and_unit(name)
    if unit == reading.unit or {unit, reading.unit} == PERCENTAGES:
        return converted(values, unit, reading.unit)
    if unit and reading.unit:
        theirs, ours = (PERCENT if u == FRACTION else u for u in (unit, reading.unit))
        what = f"is in {theirs}, but the study's file has this column in {ours}. Convert it."
        cells.refuse(name, np.isfinite(values), what)
    if reading.high is None or not {unit, reading.unit} & PERCENTAGES:
        return values

    # One file has percent signs and the other none, so only their sizes can match them.
    # Bare numbers are taken to be in the study's unit, unless the other unit fits better.
    ours = reading.unit or (PERCENT if reading.high > 1 else FRACTION)
    other = FRACTION if ours == PERCENT else PERCENT
    rival = converted(values, unit, other) if unit else converted(values, other, ours)
    values = converted(values, unit, ours)
    if _misfit(rival, reading.high) < _misfit(values, reading.high):
        fix = "without a percent sign" if unit else "with a percent sign, as in 13.5%"
        what = (
            "may be a percentage or a fraction: the study's file has values up to about "
            f"{reading.high:g}. Write the column as that file does, {fix}."
        )
        cells.refuse(name, np.abs(values) > 0, what)
    return values


def _misfit(values: np.ndarray, high: float) -> float:
    """The orders of magnitude between these values and a usual one, a fifth of the `high`."""
    sizes = _sizes(values)
    return abs(np.log10(np.median(sizes) / (high / 5))) if len(sizes) else 0.0


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.abs(values[np.isfinite(values) & (values != 0) & (values != NONE_CODE)])
