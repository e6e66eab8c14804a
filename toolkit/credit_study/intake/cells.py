"""Turn cells, as people type and export them, into numbers, labels, ids and dates."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from credit_study.analysis.labels import BOOLEAN_CODES, NONE_CODE, normalize_label
from credit_study.intake import dates, numbers
from credit_study.intake.numbers import FRACTION, PERCENT, WORDS, Shown, converted
from credit_study.study.config import Layout
from credit_study.study.messages import StudyError

OR_A_GAP = "Correct it or, if it means 'unknown', name it with --gap, or data.gaps in study.yml."
DATE_FIX = "Give its format with --date-format, or data.date_format in study.yml: %d/%m/%Y, say."
MARK_FIX = "Name the decimal mark with --decimal, or data.decimal in study.yml."


@dataclass(frozen=True)
class Cells:
    """A table as it was read. Each method interprets a column, or names the cell that stops it."""

    table: pd.DataFrame
    origin: str
    layout: Layout
    context: pd.DataFrame | None = None  # the whole table's first rows, if this is a part of it

    def refuse(self, name: str, rows: np.ndarray | pd.Series, what: str) -> None:
        """Stop at the first of the marked rows, if there is one."""
        if rows.any():
            row = rows.idxmax() if isinstance(rows, pd.Series) else self.table.index[rows.argmax()]
            cell = "" if pd.isna(self.table.at[row, name]) else self.table.at[row, name]
            raise StudyError(f"{self.origin}, column '{name}', row {row}: '{cell}' {what}")

    def only(self, rows: np.ndarray) -> Cells:
        return self if rows.all() else replace(self, table=self.table[rows])

    def part(self, names: list[str], rows: np.ndarray) -> Cells:
        """Some rows of a few columns. Taking them from all the columns would double the memory."""
        return replace(self, table=self.table[names], context=self._head).only(rows)

    def hand_over(self, name: str) -> Cells:
        """Move one column to Cells of its own, so that its memory goes when they do."""
        moved = replace(self, table=self.table[[name]], context=self._head)
        del self.table[name]
        return moved

    def ids(self, name: str) -> pd.Series:
        """Text as the user sees it, apart from spaces at the ends."""
        column = self.table[name]
        if pd.api.types.is_float_dtype(column):
            codes, values = pd.factorize(column.to_numpy(float, na_value=np.nan))
            texts = pd.array([_as_text(value) for value in values.tolist()], dtype="str")
            return pd.Series(texts.take(codes, allow_fill=True), column.index, name=name)
        if _is_mixed(column):
            column = column.map(_as_text, na_action="ignore")
        text = column.astype("str").str.strip()
        return text.mask(text == "")

    def labels(self, name: str) -> pd.Categorical:
        """Categories, in which the spellings of one code share the commonest."""
        codes, typed = pd.factorize(self.ids(name))
        spellings = pd.DataFrame(
            {"typed": typed, "key": pd.Series(map(normalize_label, typed), dtype="str")}
        )
        spellings["rows"] = np.bincount(codes[codes >= 0], minlength=len(typed))
        kept = spellings[~spellings["key"].isin(self._gaps)]
        chosen = kept.sort_values(["key", "rows", "typed"], ascending=[True, False, True])
        chosen = chosen.drop_duplicates("key")
        places = np.append(pd.Index(chosen["key"]).get_indexer(spellings["key"]), -1)
        return pd.Categorical.from_codes(places[codes], chosen["typed"])

    def numbers(self, name: str) -> np.ndarray:
        return self.numbers_and_unit(name)[0]

    def numbers_and_unit(self, name: str) -> tuple[np.ndarray, str]:
        """The column as numbers, and its unit if it names one. TRUE and FALSE are 1 and 0."""
        values, unit = self.attempt_numbers(name)
        if np.isinf(values).any():
            labels = self.labels(name)
            keys = [normalize_label(label) for label in labels.categories]
            if set(keys) <= set(BOOLEAN_CODES.values()):
                return np.array([*keys, "nan"], float)[labels.codes], ""
            what = f"cannot be read as a number like the others. {OR_A_GAP}"
            self.refuse(name, np.isinf(values), what)
        return values, unit

    def attempt_numbers(self, name: str) -> tuple[np.ndarray, str]:
        """The values, with inf for a cell that cannot be read, and their unit."""
        values, unit = numbers.plain_numbers(self.table[name], self.layout.decimal), ""
        if values is None:
            values, unit = self._written_numbers(name)
        if gaps := [float(gap) for gap in self._gaps if re.fullmatch(r"-?\d+(\.\d+)?", gap)]:
            values = np.where(np.isin(values, gaps), np.nan, values)
        return values, unit

    def dates(self, name: str, usual: str | None = None, past: bool = False) -> np.ndarray:
        """The column as days. Where two formats fit all of it, the `usual` one decides."""
        by_format = self.dates_by_format(name, past)
        best = next(iter(by_format.values()))
        blank = np.isnat(best)
        unreadable = blank & self.labels(name).notna()
        self.refuse(name, unreadable, f"is not a date. Correct it. {DATE_FIX}")
        whole = {form: days for form, days in by_format.items() if (np.isnat(days) == blank).all()}
        if usual in whole:
            return whole[usual]
        for other in whole.values():
            self.refuse(name, ~blank & (other != best), f"can be read as two dates. {DATE_FIX}")
        return best

    def attempt_dates(self, name: str, past: bool = False) -> np.ndarray:
        """The column as days, in the format that fits the most of it."""
        return next(iter(self.dates_by_format(name, past).values()))

    def dates_by_format(self, name: str, past: bool = False) -> dict[str, np.ndarray]:
        codes, typed = pd.factorize(self.ids(name))
        typed = typed.where(~typed.str.lower().isin(self._gaps))
        found = dates.readings(typed, self.layout.date_format, past)
        blank = np.datetime64("NaT", "D")
        by_row = {form: np.append(days, blank)[codes] for form, days in found.items()}
        return dict(sorted(by_row.items(), key=lambda item: np.isnat(item[1]).sum()))

    @cached_property
    def _head(self) -> pd.DataFrame:
        first_rows = range(min(len(self.table), 1000))
        return self.table.take(first_rows) if self.context is None else self.context

    @cached_property
    def _gaps(self) -> list[str]:
        return [*WORDS["gaps"], *map(normalize_label, self.layout.gaps)]

    def _written_numbers(self, name: str) -> tuple[np.ndarray, str]:
        """Each distinct cell is read once. Those that a workbook holds as numbers need no mark."""
        column = self.table[name]
        codes, distinct = pd.factorize(self.ids(name))
        typed = pd.Series(distinct)
        held = pd.Series(np.nan, typed.index)
        if _is_mixed(column):
            is_number = column.map(_is_number).to_numpy(bool) & (codes >= 0)
            held.iloc[codes[is_number]] = column[is_number].to_numpy(float)

        parts = numbers.take_apart(typed)
        parts["digits"] = parts["digits"].where(held.isna())
        percent_cells = held.notna() & (parts["unit"] == PERCENT)
        parts["unit"] = parts["unit"].where(held.isna() | percent_cells, "")
        values = numbers.put_together(parts, self._decimal_mark(name, parts, codes)).fillna(held)

        gap = typed.str.lower().isin([*self._gaps, *WORDS["gaps_among_numbers"]])
        rows = np.bincount(codes[codes >= 0], minlength=len(typed))
        unit = numbers.usual_unit(parts["unit"], rows * (values.notna() & (values != 0) & ~gap))
        # Another unit, or a bare number among percentages, may be on another scale.
        bare = (parts["unit"] == "") & (unit != PERCENT)
        values = values.where((parts["unit"] == unit) | bare | (values == 0)).fillna(np.inf)
        if unit == PERCENT and percent_cells.any():
            unit = FRACTION
            values = values.where(percent_cells, converted(values.to_numpy(), PERCENT, unit))
        values = values.mask(typed.str.lower() == "none", NONE_CODE).mask(gap)
        return np.append(values, np.nan)[codes], unit

    def _decimal_mark(self, name: str, parts: pd.DataFrame, codes: np.ndarray) -> str:
        digits = parts["digits"]
        doubtful = digits.str.contains("[.,]", na=False) & numbers.fits(digits, ".")
        mark = self.layout.decimal or numbers.evident_mark(digits)
        if mark or not doubtful.any():
            return mark or "."
        # Dollars and pounds are written with a point. So, nearly always, is a file split by commas.
        customary = parts["unit"].isin(["$", "£"]).any() or (
            self.table.attrs.get("separator") == "," and not digits.str.contains(r"\.").any()
        )
        if not (self._file_mark or customary):
            rows = np.append(doubtful, False)[codes]
            self.refuse(name, rows, f"may have a decimal or a thousands mark. {MARK_FIX}")
        return self._file_mark or "."

    @cached_property
    def _file_mark(self) -> str | None:
        """The decimal mark that the text in the other columns shows, if it agrees."""
        texts = {cell for cell in self._head.to_numpy(object).ravel() if isinstance(cell, str)}
        digits = numbers.take_apart(pd.Series(list(texts), dtype="str"))["digits"]
        point, comma = numbers.fits(digits, "."), numbers.fits(digits, ",")
        both = (point & ~comma).any() and (comma & ~point).any()
        return None if both else numbers.evident_mark(digits)


def _is_mixed(column: pd.Series) -> bool:
    """Whether the cells are objects of any type, as a workbook's are."""
    return column.dtype == object and not pd.api.types.is_string_dtype(column)


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | Decimal | np.number) and not isinstance(cell, bool)


def _as_text(cell: Any) -> str:
    """A whole number has no decimals and no exponent, whatever type holds it."""
    whole = _is_number(cell) and not isinstance(cell, Shown) and float(cell).is_integer()
    return str(int(cell) if whole else cell)
