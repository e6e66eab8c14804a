"""Number formats, the same in prose, tables, charts and the terminal."""

import math
from collections.abc import Iterable

DASH = "–"  # for a value that is undefined or withheld


def format_number(value: float | None, digits: int = 0) -> str:
    """Format `value` with thousands separators, `digits` decimals and a true minus sign."""
    if value is None or not math.isfinite(value):
        return DASH
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def format_amount(value: float | None) -> str:
    """Format `value` as an integer from 100 up, and to three significant digits below that."""
    if value is None or not math.isfinite(value) or abs(value) >= 100 or value == 0:
        return format_number(value)
    digits = 2 - math.floor(math.log10(abs(value)))
    return format_number(value, digits).rstrip("0").rstrip(".")


def format_percent(share: float | None, digits: int = 0) -> str:
    """Format `share` as a percentage, adding digits where it would round to 0% or 100%."""
    if share is None or not math.isfinite(share):
        return DASH
    while digits < 3 and 0 < abs(share) < 1 and round(100 * abs(share), digits) in (0, 100):
        digits += 1
    return format_number(100 * share, digits) + "%"


def format_share(share: float) -> str:
    """Format `share` as a percentage with up to three significant digits: 25% or 16.7%."""
    return format_amount(round(100 * share, 9)) + "%"


def format_money(value: float, significant_digits: int = 2) -> str:
    """Format an amount of NT$, rounded to `significant_digits`."""
    rounded = float(f"{abs(value):.{significant_digits}g}")
    return f"{'−' if value < 0 else ''}NT${format_amount(rounded)}"


def format_count(count: int) -> str:
    """Spell out a count of up to ten."""
    words = ["none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    return words[count] if count < len(words) else format_number(count)


def format_list(items: Iterable[str], conjunction: str = "and") -> str:
    """Join `items` as "a, b and c"."""
    *first, last = list(items) or ["none"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last
