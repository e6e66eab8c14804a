"""How templates write figures: `{{ test.saving | percent(1) }}`."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from credit_study.presentation.formats import format_count
from credit_study.study import formats
from credit_study.study.results import Estimate

UNKNOWN = "\x00"  # marks a sentence that cannot be said


def is_known(value: float | None) -> bool:
    return value is not None and not math.isnan(value)


def _if_known(write: Callable[..., str]) -> Callable[..., str]:
    return lambda value, *options: write(value, *options) if is_known(value) else UNKNOWN


def cut(threshold: float) -> str:
    """A threshold in passing: in full if it has an end, and otherwise to three places."""
    return in_full(threshold if round(threshold, 9) == threshold else round(threshold, 3))


def in_full(value: float) -> str:
    return f"{Decimal(f'{value + 0.0:.15g}'):,f}".replace("-", "−")


def exact(threshold: float) -> str:
    """A threshold to act on: 1/6 is not 0.167."""
    fraction = Fraction(threshold).limit_denominator(100_000)
    endless = round(threshold, 9) != threshold and abs(fraction - threshold) < 1e-12
    return f"{fraction} (about {cut(threshold)})" if endless else in_full(threshold)


def compact(value: float) -> str:
    """Such as 59.3m or 50k, where there is little room."""
    for size, suffix in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if abs(value) >= max(size, 2200):  # not years
            return formats.amount(value / size) + suffix
    return formats.amount(value).replace(",", "")


def span(found: Estimate, style: str = "number", digits: int = 0) -> str:
    return f"{FILTERS[style](found.low, digits)} to {FILTERS[style](found.high, digits)}"


def month(text: str) -> str:
    return f"{datetime.date.fromisoformat(f'{text}-01'):%B %Y}"


FILTERS: dict[str, Callable[..., Any]] = {
    "number": _if_known(formats.number),
    "signed": _if_known(formats.signed),
    "percent": _if_known(formats.percent),
    "amount": _if_known(formats.amount),
    "counted": _if_known(formats.counted),
    "cut": _if_known(cut),
    "exact": _if_known(exact),
    "in_full": in_full,
    "spelt": format_count,
    "rough": lambda value: float(f"{value:.2g}"),
    "compact": _if_known(compact),
    "listing": formats.listing,
    "span": span,
    "share": formats.share,
    "labelled": lambda name, dictionary: dictionary.label(name),
    "role": lambda name, dictionary: dictionary.entry(name).role,
    "month": month,
}
