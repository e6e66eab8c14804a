"""Every branch of every conclusion."""

import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from credit_study.presentation import wording
from credit_study.presentation.formats import format_money, format_percent
from credit_study.presentation.tables import format_estimate

ABOVE, UNCLEAR, BELOW = (0.14, 0.1, 0.18), (0.02, -0.03, 0.07), (-0.16, -0.21, -0.11)


def make_estimate(name, values):
    return pd.Series(values, [name, "low", "high"])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (ABOVE, "saves 14% (95% CI 10% to 18%)"),
        (UNCLEAR, "shows no clear saving (95% CI −3% to 7%)"),
        (BELOW, "costs 16% more (95% CI 11% to 21%)"),
    ],
)
def test_describe_saving(values, expected):
    assert wording.describe_saving(make_estimate("saving", values), interval=True) == expected


@given(st.lists(st.floats(-2, 1), min_size=3, max_size=3).map(sorted))
def test_a_saving_is_claimed_only_if_its_whole_interval_is_positive(values):
    low, saving, high = values
    phrase = wording.describe_saving(make_estimate("saving", [saving, low, high]))
    assert phrase.startswith("saves") == (low > 0)
    assert phrase.startswith("costs") == (high < 0)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([ABOVE, ABOVE], "in all two cost scenarios"),
        ([ABOVE, UNCLEAR], "in one of two cost scenarios, and clearly more costly in none"),
        ([BELOW, UNCLEAR], "in none of two cost scenarios, and clearly more costly in one"),
        ([UNCLEAR, UNCLEAR], "not clearly different from the current rule in any of two"),
    ],
)
def test_describe_standing(rows, expected):
    assert expected in wording.describe_standing(
        pd.DataFrame(rows, columns=["saving", "low", "high"])
    )


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((1.5, 1.4, 1.6), "1.50 times as often as"),
        ((0.8, 0.7, 0.9), "0.80 times as often as"),
        ((1.1, 0.9, 1.3), "not significantly more or less often than"),
        ((math.nan, math.nan, math.nan), "too rarely to be compared with"),
    ],
)
def test_describe_ratio(values, expected):
    assert wording.describe_ratio(make_estimate("ratio", values)) == expected


@pytest.mark.parametrize(
    ("ratios", "clear", "expected"),
    [
        ([1.2, 1.9], [False, False], "no significant disparity"),
        ([1.2, 1.9], [True, False], "age (a is 1.20 times b)"),
        ([1.2, 1.9], [True, True], "by age (c is 1.90 times d)"),
        ([1.2, math.nan], [True, True], "(c is above d)"),
    ],
)
def test_describe_disparities(ratios, clear, expected):
    pairs = pd.DataFrame({"column": "Age", "first": ["A", "C"], "second": ["B", "D"]})
    assert expected in wording.describe_disparities(pairs.assign(ratio=ratios, clear=clear))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (ABOVE, "raises log loss by 14.0%"),
        (UNCLEAR, "no significant"),
        (BELOW, "lowers log loss by 16.0%"),
    ],
)
def test_describe_loss_change(values, expected):
    assert expected in wording.describe_loss_change(make_estimate("estimate", values))


@pytest.mark.parametrize(
    ("error", "p_value", "expected"),
    [
        (0.01, 0.001, "within the tolerance"),
        (0.03, 0.2, "not significantly"),
        (0.03, 0.001, "miscalibrated"),
    ],
)
def test_describe_calibration(error, p_value, expected):
    calibration = pd.Series({"gap": error, "tolerance": 0.02, "p_value": p_value})
    assert expected in wording.describe_calibration(calibration)


@pytest.mark.parametrize(
    ("misses_avoided", "false_alarms_added", "expected"),
    [
        (10, 28, "more than 2.8 false alarms"),
        (-10, -28, "less than 2.8 false alarms"),
        (10, 0, "whatever a miss really costs"),
        (0, -5, "whatever a miss really costs"),
        (0, 0, "at no cost of a miss"),
        (-1, 5, "at no cost of a miss"),
    ],
)
def test_describe_break_even(misses_avoided, false_alarms_added, expected):
    assert expected in wording.describe_break_even(misses_avoided, false_alarms_added)


def test_number_formats():
    assert [format_money(327_900), format_money(-468)] == ["NT$330,000", "−NT$470"]
    assert [format_percent(share) for share in (0.004, -0.004, 0.997)] == ["0.4%", "−0.4%", "99.7%"]
    assert format_estimate(*ABOVE) == "14% <small>10% to 18%</small>"
    assert format_estimate(0, 0, 0) == "0%"
