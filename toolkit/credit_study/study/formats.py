"""How the toolkit writes values: the shared number formats, and those that only it needs."""

import re

from credit_study.presentation import formats

# The toolkit's names are those of the filters in words/.
number, amount, percent = formats.format_number, formats.format_amount, formats.format_percent
share, listing, DASH = formats.format_share, formats.format_list, formats.DASH
# How a cell starts if a spreadsheet would run it. A plain negative number is not a formula.
FORMULA = r"^\s*(?:[=+@]|-.*[^\d.])"


def signed(value: float | None, digits: int = 0) -> str:
    positive = value is not None and round(value, digits) > 0
    return f"+{number(value, digits)}" if positive else number(value, digits)


def counted(count: float, one: str, many: str | None = None) -> str:
    return f"{number(count)} {one if count == 1 else many or one + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_text_cell(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) else text
