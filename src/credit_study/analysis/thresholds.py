"""Costs and rates as functions of the threshold, and a scorer that tunes a threshold on cost."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from sklearn.metrics import make_scorer

from credit_study.analysis.bootstrap import divide_or_nan
from credit_study.analysis.costs import Pricing, check_pricing, compute_max_flagged, select_top_k
from credit_study.analysis.validation import to_flags, to_probabilities

PERCENT_THRESHOLDS = np.arange(1, 100) / 100
# Every number of two significant digits from 0.000001 to 0.099.
FINE_THRESHOLDS = (np.arange(10, 100) / 10 ** np.arange(7, 2, -1)[:, None]).ravel()


def cost_curve(
    y: ArrayLike,
    risk: ArrayLike,
    pricing: Pricing,
    thresholds: ArrayLike | None = None,
    capacity: float | None = None,
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """Compute the cost and the rates of flagging the rows whose risk reaches each threshold.

    cost = Σ miss over the unflagged bad rows + Σ false_alarm over the flagged good rows

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    risk : array-like
        Each row's probability of the bad outcome.
    pricing : Pricing
        The costs.
    thresholds : float or array-like, optional
        By default 0.01, 0.02, … 0.99, with finer steps where `risk` is close to 0 or 1.
    capacity : float, optional
        The largest share of the rows to flag. The highest risks come first.
    seed : int, default 0
        Seeds the draw among rows that tie at the capacity.

    Returns
    -------
    DataFrame
        A row for each `threshold`, with `cost`, `flag_rate`, `recall`, `false_alarm_rate` and `f2`.
    """
    bad = to_flags(y, "y")
    risk = to_probabilities(risk, "risk", len(bad))
    check_pricing(pricing, len(bad))
    if thresholds is None:
        grid = make_threshold_grid(risk)
    else:
        grid = np.sort(np.asarray(thresholds, float), axis=None)
        if not (np.isinf(grid) | ((grid >= 0) & (grid <= 1))).all():
            raise ValueError(f"`thresholds` must be from 0 to 1; got {thresholds!r}.")
    max_flagged = compute_max_flagged(capacity, len(bad))
    is_allowed = select_top_k(risk, np.ones(len(bad), bool), max_flagged, seed=seed)
    thresholds_reached = np.searchsorted(grid, risk, side="right") * is_allowed

    def sum_flagged(values: np.ndarray | None = None) -> np.ndarray:
        sums = np.bincount(thresholds_reached, values, len(grid) + 1)
        return sums[::-1].cumsum()[::-1][1:]

    flagged, caught = sum_flagged(), sum_flagged(bad)
    columns = {
        "threshold": grid,
        "cost": (pricing.miss * bad).sum() - sum_flagged(pricing.gain(bad)),
        "flag_rate": flagged / len(bad),
        "recall": divide_or_nan(caught, bad.sum()),
        "false_alarm_rate": divide_or_nan(flagged - caught, (~bad).sum()),
        "f2": compute_f2(caught, flagged, bad.sum()),
    }
    return pd.DataFrame(columns)


def make_threshold_grid(risk: np.ndarray) -> np.ndarray:
    """Return whole percentages, and finer thresholds that cover the risks close to 0 and to 1."""
    tails = []
    for distance in (risk, 1 - risk):
        limit = 0.1 if np.count_nonzero(distance < 0.1) > len(risk) / 2 else 0.01
        first = max(np.searchsorted(FINE_THRESHOLDS, distance.min(), "right") - 1, 0)
        tails.append(FINE_THRESHOLDS[first : np.searchsorted(FINE_THRESHOLDS, limit)])
    return np.unique(np.concatenate([tails[0], PERCENT_THRESHOLDS, (1 - tails[1]).round(7)]))


def compute_f2(caught: np.ndarray, flagged: np.ndarray, bad_count: np.ndarray) -> np.ndarray:
    """Return the F-measure with β = 2, which favours recall: 5·caught ÷ (4·bad + flagged)."""
    return 5 * caught / np.where(bad_count == 0, np.nan, 4 * bad_count + flagged)


def lowest_allowed(risk: ArrayLike, capacity: float | None) -> float:
    """Find the lowest threshold that keeps `risk >= threshold` within a capacity.

    A threshold cannot split tied rows, so it excludes a tie that straddles the capacity. `decide`
    and `by_lot` fill the capacity exactly.

    Parameters
    ----------
    risk : array-like
        Each row's probability of the bad outcome.
    capacity : float or None
        The largest share of the rows to flag.

    Returns
    -------
    float
        The threshold, in as few digits as select the same rows. It is infinite if more rows than
        the capacity have a risk of 1.
    """
    risk = to_probabilities(risk, "risk")
    max_flagged = compute_max_flagged(capacity, len(risk))
    if max_flagged >= len(risk):
        return 0.0
    first_excluded = float(-np.partition(-risk, max_flagged)[max_flagged])
    if first_excluded == 1:
        return np.inf
    return _round_between(first_excluded, float(risk[risk > first_excluded].min(initial=1)))


def compute_boundary_threshold(risk: np.ndarray, capacity: float | None) -> float:
    """Like `lowest_allowed`, but include a tie at the capacity, for the caller to break."""
    max_flagged = compute_max_flagged(capacity, len(risk))
    if max_flagged >= len(risk):
        return 0.0
    last_included = float(-np.partition(-np.append(1.0, risk), max_flagged)[max_flagged])
    return _round_between(float(risk[risk < last_included].max(initial=0)), last_included)


def _round_between(low: float, high: float) -> float:
    """Return a number with few decimals that is above `low` and at most `high`."""
    midpoints = (round((low + high) / 2, digits) for digits in range(2, 13))
    return next((midpoint for midpoint in midpoints if low < midpoint <= high), high)


def make_cost_scorer(pricing: Pricing, *, pos_label: Any = None) -> Callable[..., float]:
    """Make a scikit-learn scorer: minus the mean cost of a classifier's decisions.

    Parameters
    ----------
    pricing : Pricing
        Flat costs. A scorer sees only a fold's rows, so it cannot match per-row costs to them.
    pos_label : optional
        The label of the bad outcome, by default 1. Give any other label here even if the
        classifier has it: scikit-learn does not pass a classifier's `pos_label` to a scorer.

    Returns
    -------
    callable
        For the `scoring` argument of `TunedThresholdClassifierCV`, `GridSearchCV` and the like.
    """
    check_pricing(pricing, None)
    if pricing.per_row:
        raise ValueError("`pricing` must be flat; got per-row costs. Use `decide` for those.")
    return make_scorer(
        _compute_mean_cost, greater_is_better=False, pricing=pricing, pos_label=pos_label
    )


def _compute_mean_cost(
    y: ArrayLike, predicted: ArrayLike, pricing: Pricing, pos_label: Any, sample_weight: Any = None
) -> float:
    if pos_label is not None:
        y, predicted = np.asarray(y) == pos_label, np.asarray(predicted) == pos_label
    elif not np.isin(y, [0, 1]).all():
        raise ValueError(f"`make_cost_scorer` needs `pos_label` for the labels {np.unique(y)}.")
    costs = pricing.cost(y, predicted)
    return float(np.average(costs, weights=sample_weight))
