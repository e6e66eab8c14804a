"""The phrases that depend on a result. A claim is made only if its whole 95% interval supports it.

An `estimate` is a row of one of the analysis module's tables, with `low` and `high` fields.
"""

import math

import pandas as pd

from credit_study.analysis.verdicts import compare_interval, judge_calibration
from credit_study.presentation.formats import (
    format_amount,
    format_count,
    format_list,
    format_number,
    format_percent,
)


def select_phrase(
    estimate: pd.Series, above: str, unclear: str, below: str, pivot: float = 0
) -> str:
    """Return the phrase for the side of `pivot` on which the interval of `estimate` lies."""
    phrases = {"above": above, "unclear": unclear, "below": below}
    return phrases[compare_interval(estimate["low"], estimate["high"], pivot)]


def describe_saving(estimate: pd.Series, *, interval: bool = False) -> str:
    """Return "saves 14%", "costs 16% more" or "shows no clear saving"."""
    size = format_percent(abs(estimate["saving"]))
    phrase = select_phrase(estimate, f"saves {size}", "shows no clear saving", f"costs {size} more")
    if not interval:
        return phrase
    low, high = estimate["low"], estimate["high"]
    if high < 0:
        low, high = -high, -low
    return f"{phrase} (95% CI {format_percent(low)} to {format_percent(high)})"


def describe_standing(savings: pd.DataFrame) -> str:
    """Summarise one policy's `savings`, which has a row for each scenario."""
    sides = [compare_interval(row.low, row.high) for row in savings.itertuples()]
    ahead, behind, total = sides.count("above"), sides.count("below"), format_count(len(sides))
    cheaper = "is clearly cheaper than the current rule"
    if ahead == len(sides):
        return f"{cheaper} in all {total} cost scenarios"
    if ahead == behind == 0:
        return f"is not clearly different from the current rule in any of {total} cost scenarios"
    behind_phrase = f"clearly more costly in {format_count(behind)}"
    return f"{cheaper} in {format_count(ahead)} of {total} cost scenarios, and {behind_phrase}"


def describe_ratio(estimate: pd.Series) -> str:
    """Complete "they are called … the others" from a `ratio` of two rates."""
    if not math.isfinite(estimate["ratio"] + estimate["high"]):
        return "too rarely to be compared with"
    times = f"{format_number(estimate['ratio'], 2)} times as often as"
    return select_phrase(
        estimate, times, "not significantly more or less often than", times, pivot=1
    )


def describe_disparities(pairs: pd.DataFrame) -> str:
    """Complete "false-positive rates …" with each attribute's widest significant ratio.

    `pairs` is a result of `analysis.gaps`.
    """
    significant = pairs[pairs["clear"]].fillna({"ratio": math.inf})
    widest = significant.sort_values("ratio", ascending=False).drop_duplicates("column")
    phrases = []
    for pair in widest.itertuples():
        size = f"{format_number(pair.ratio, 2)} times" if math.isfinite(pair.ratio) else "above"
        phrases.append(f"{pair.column} ({pair.first} is {size} {pair.second})".lower())
    if not phrases:
        return "show no significant disparity"
    return f"differ significantly by {format_list(phrases)}"


def describe_loss_change(estimate: pd.Series) -> str:
    """Describe a relative change in log loss, given as the `estimate` field."""
    size = format_percent(abs(estimate["estimate"]), 1)
    unclear = "makes no significant difference"
    return select_phrase(
        estimate, f"raises log loss by {size}", unclear, f"lowers log loss by {size}"
    )


def describe_calibration(calibration: pd.Series) -> str:
    """Complete "the PDs …" from the result of `analysis.calibration`."""
    phrases = {
        "calibrated": "are calibrated to within the tolerance",
        "unclear": "miss the calibration tolerance, though not significantly",
        "off": "are significantly miscalibrated",
    }
    return phrases[judge_calibration(*calibration[["gap", "tolerance", "p_value"]])]


def describe_break_even(misses_avoided: float, false_alarms_added: float) -> str:
    """Say for which true costs a policy beats a baseline, given its two changes in error counts."""
    if misses_avoided >= 0 >= false_alarms_added and misses_avoided != false_alarms_added:
        return "whatever a miss really costs"
    if misses_avoided <= 0 <= false_alarms_added:
        return "at no cost of a miss"
    direction = "more" if misses_avoided > 0 else "less"
    ratio = format_amount(float(f"{false_alarms_added / misses_avoided:.2g}"))
    return f"as long as the average miss really costs {direction} than {ratio} false alarms"
