"""Find the values of an amount that are codes, such as 999 for "unknown" or -9 for "no record"."""

import numpy as np

from credit_study.analysis.labels import NONE_CODE, format_label

MOST_AT_AN_END, MOST_NEGATIVE = 4, 6
REPEATS = 5  # a value seen less often is an outlier, not a code
MANY_VALUES = 15


def special_codes(values: np.ndarray) -> list[float]:
    """Spikes cut off from either end of an amount, a few negatives below zero, and `None`."""
    distinct, rows = np.unique(values[values > NONE_CODE], return_counts=True)
    last = len(distinct) - _codes_at_start(distinct[::-1], rows[::-1])
    first = _codes_at_start(distinct[:last], rows[:last])
    first += _negative_codes(distinct[first:last], rows[first:last])
    none = [NONE_CODE] if (values == NONE_CODE).any() else []
    return [*none, *distinct[:first].tolist(), *distinct[last:].tolist()]


def _codes_at_start(values: np.ndarray, rows: np.ndarray) -> int:
    """How many of the first values, in rising or falling order, stand apart from the rest."""
    for size in range(MOST_AT_AN_END, 0, -1):
        rest = values[size:]
        if len(rest) < 4 or rows[:size].max() < REPEATS:
            continue
        gap, spread = abs(values[size - 1] - rest[0]), abs(rest[0] - rest[-1])
        if gap > 2 * spread:
            return size
        if size == 1:
            digits = format_label(abs(values[0]))
            nines = len(digits) >= 3 and set(digits) == {"9"} and gap > 5 * abs(rest[0] - rest[1])
            stranded_zero = values[0] == 0 and rest[0] > spread / 2 and len(rest) > MANY_VALUES
            return int(nines or stranded_zero)
    return 0


def _negative_codes(values: np.ndarray, rows: np.ndarray) -> int:
    """How many negatives are codes: all or none.

    Codes are few, whole and repeated. Real negatives are many, or run on from the other values
    at the same step and grow rarer.
    """
    size = int((values < 0).sum())
    negatives, rest = values[:size], values[size:]
    if not 0 < size <= MOST_NEGATIVE or len(rest) < 3:
        return 0
    if (negatives % 1 != 0).any() or rows[:size].mean() < REPEATS:
        return 0
    if np.diff(values[: size + 1]).max() > 2 * np.median(np.diff(rest)):
        return size
    tail_off = size > 1 and (np.diff(rows[: size + 1]) >= -2 * np.sqrt(rows[:size])).all()
    return size if len(rest) > MANY_VALUES and not tail_off else 0
