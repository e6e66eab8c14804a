"""Numbers as people write them: `$1,200`, `(300)`, `13,5 %`, `22k` or `36 months`."""

import tomllib
from importlib.resources import files
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

WORDS = tomllib.loads(files(__package__).joinpath("cell_words.toml").read_text("utf-8"))
CURRENCIES = {word: unit for unit, words in WORDS["currencies"].items() for word in words}
UNITS = CURRENCIES | {word: unit for unit, words in WORDS["units"].items() for word in words}
# A percentage has two units. Text that says 13.5% is 13.5, and a cell shown so holds 0.135.
PERCENT, FRACTION = "%", "fraction"
PERCENTAGES = {PERCENT, FRACTION}

WORD = r"[^-+()\d\s.,]*"
LETTERS = r"[^-+()\d\s.,$€£]*"  # so that k€ is two words
WRITTEN_NUMBER = (
    rf"^(?P<sign>[-+(]?) ?(?P<before>{WORD})(?:\. )? ?(?P<minus>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ’]*\d)?\.?(?:e[-+]?\d+)?) ?"
    rf"(?P<word>{LETTERS})\.? ?(?P<after>{WORD})(?P<close>[-)]?)$"
)
# For each decimal mark, the digits that make sense with it.
STYLES = {
    ".": r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[-+]?\d+)?",
    ",": r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[-+]?\d+)?",
}


class Shown(float):
    """A workbook's number whose format says more than its value: `13.5%`, or `0000397`."""

    text: str

    def __new__(cls, value: float, text: str) -> Self:
        number = super().__new__(cls, value)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


def plain_numbers(column: pd.Series, decimal: str | None) -> np.ndarray | None:
    """The fast way, for cells that are already numbers or leave no doubt."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    if not pd.api.types.is_string_dtype(column):
        return None
    try:
        pa.array(column.head(1000)).cast(pa.float64())  # a cast that fails visits every cell
        values = pa.array(column).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if np.nanmax(np.abs(values), initial=0) >= 1000 and decimal != ",":
        return values  # then a point cannot be marking thousands
    dotted = column[column.str.contains(".", regex=False, na=False)].head(1000)
    doubtful = len(dotted) and dotted.str.lstrip("-").str.fullmatch(STYLES[","]).all()
    return None if doubtful else values


def take_apart(typed: pd.Series) -> pd.DataFrame:
    """Each cell's `digits`, its `unit`, and the `factor` that its sign and multiplier give.

    A cell that is no number, or has a word that is not known, has no digits.
    """
    text = typed.str.normalize("NFKC").str.strip().str.lower().str.replace("−", "-")
    parts = text.astype(pd.ArrowDtype(pa.string())).str.extract(WRITTEN_NUMBER).astype("str")
    before, word, after = (parts[name].fillna("") for name in ("before", "word", "after"))

    money = before.isin(CURRENCIES) | after.isin(CURRENCIES)
    scale = word.map(WORDS["multipliers"]).astype(float)
    scale = scale.fillna(word.map(WORDS["money_multipliers"]).astype(float).where(money))
    unit_word = before + word.where(scale.isna(), "") + after
    known = (unit_word == "") | unit_word.isin(CURRENCIES)
    known |= unit_word.isin(UNITS) & (before == "")
    negative = (parts["sign"] + parts["minus"] + parts["close"]).str.contains("[-(]", na=False)
    digits = parts["digits"].str.replace(r"[' ’](\d{3})", r"\1", regex=True)
    unit = unit_word.map(UNITS).astype("str").fillna("")
    factor = scale.fillna(1) * np.where(negative, -1, 1)
    return pd.DataFrame({"digits": digits.where(known), "unit": unit, "factor": factor})


def fits(digits: pd.Series, mark: str) -> pd.Series:
    return digits.str.fullmatch(STYLES[mark], na=False)


def evident_mark(digits: pd.Series) -> str | None:
    """The decimal mark that more of the cells make sense with."""
    lead = fits(digits, ".").sum() - fits(digits, ",").sum()
    return "." if lead > 0 else "," if lead < 0 else None


def put_together(parts: pd.DataFrame, mark: str) -> pd.Series:
    thousands = "," if mark == "." else "."
    digits = parts["digits"].where(fits(parts["digits"], mark))
    digits = digits.str.replace(thousands, "", regex=False).str.replace(",", ".", regex=False)
    values = digits.astype(float) * parts["factor"]
    return values.mask(parts["factor"].abs() > 1, values.round(6))  # 0.07 million is 70,000


def usual_unit(units: pd.Series, rows: np.ndarray) -> str:
    """The commonest unit. Bare numbers outvote any but a currency, which is often left off."""
    counts = pd.Series(rows).groupby(units).sum()
    if counts.index.isin(WORDS["currencies"]).any():
        counts = counts.drop("", errors="ignore")
    return str(counts.idxmax()) if len(counts) else ""


def converted(values: np.ndarray, unit: str, to: str) -> np.ndarray:
    """Percentages in the other unit, rounded so that they equal those that were typed in it."""
    if {unit, to} != PERCENTAGES:
        return values
    other, ordinary = values.copy(), np.abs(values) < 1e9  # not a gap or a code
    known = values[ordinary]
    other[ordinary] = (known * 100).round(12) if to == PERCENT else (known / 100).round(14)
    return other
