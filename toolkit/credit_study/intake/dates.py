"""Dates as people write them. A column is read in every format that fits some of it."""

import datetime

import numpy as np
import pandas as pd

CLOCK = r"[t ]\d{1,2}:\d\d.*$"
FORMATS = (
    *("%Y-%m-%d", "%Y-%m", "%Y%m%d", "%Y%m", "%Y", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"),
    *("%m-%Y", "%b-%Y", "%B-%Y", "%b-%y", "%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%d%b%Y"),
    *("%b-%d-%Y", "%B-%d-%Y"),
)
WIDTHS = {"%Y%m%d": 8, "%Y%m": 6}
SERIAL = "serial"  # a count of days, as Excel holds a date
EXCEL_DAYS = (10_000, 80_000)


def readings(typed: pd.Index, given: str | None, past: bool) -> dict[str, np.ndarray]:
    """The cells as days, by format. A `given` format that fits any of them is the only one."""
    if given and not np.isnat(days := _read(typed, given, past)).all():
        return {given: days}
    numbers = pd.to_numeric(typed, errors="coerce").astype(float)
    serial = numbers.where((numbers > EXCEL_DAYS[0]) & (numbers < EXCEL_DAYS[1]))
    found = {SERIAL: pd.to_datetime(serial, unit="D", origin="1899-12-30").to_numpy("M8[D]")}
    if serial.hasnans:
        dashed = typed.str.lower().str.replace(CLOCK, "", regex=True)
        dashed = dashed.str.replace(r"[/., ]+", "-", regex=True)
        for form in FORMATS:
            text = dashed.where(dashed.str.len() == WIDTHS[form]) if form in WIDTHS else dashed
            if not np.isnat(_read(text[:200], form, past)).all():
                found[form] = _read(text, form, past)
    return found


def _read(text: pd.Index, form: str, past: bool) -> np.ndarray:
    """A two-digit year is from 1969 to 2068, unless the dates are known to be `past`.

    They are if some lie in the 1900s: beside 85, the year 55 is not 2055.
    """
    dates = pd.to_datetime(text, format=form, errors="coerce")
    if "%y" in form and (past or (dates.year < 2000).any()):
        ahead = dates.year > datetime.date.today().year
        dates = dates.where(~ahead, dates - pd.DateOffset(years=100))
    return dates.where((dates.year > 1900) & (dates.year < 2120)).to_numpy("M8[D]")
