"""The decision rules that turn estimates into choices: a verdict, a champion and a cut-off."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, Literal

lazy import numpy as np
lazy from numpy.typing import ArrayLike

lazy from credit_study.analysis.bootstrap import ClientIds, compute_interval
lazy from credit_study.analysis.costs import PolicyEvaluator, Pricing, decide
lazy from credit_study.analysis.experiments import fold_difference
lazy from credit_study.analysis.thresholds import cost_curve

SIGNIFICANCE_LEVEL = 0.05
HELD_OUT = 1 / 4  # held-out rows ÷ training rows, with five folds
Side = Literal["above", "below", "unclear"]
Calibrated = Literal["calibrated", "off", "unclear"]


def compare_interval(low: float, high: float, pivot: float = 0) -> Side:
    """Return the side of `pivot` on which the whole interval lies, or "unclear"."""
    if low > pivot:
        return "above"
    return "below" if high < pivot else "unclear"


def judge_calibration(error: float, tolerance: float, p_value: float) -> Calibrated:
    """Return "off" only if the calibration error both exceeds `tolerance` and is significant."""
    if error <= tolerance:
        return "calibrated"
    return "off" if p_value < SIGNIFICANCE_LEVEL else "unclear"


def is_within_one_error(
    losses: Sequence[float], best_losses: Sequence[float], held_out: float = HELD_OUT
) -> bool:
    """Return whether per-fold `losses` exceed `best_losses` by at most one standard error."""
    excess = fold_difference(losses, best_losses, held_out)
    return bool(excess["estimate"] <= 0 or excess["estimate"] <= excess["error"])


def choose_champion(
    losses: Mapping[str, Sequence[float]], complexity: Mapping[str, Any], held_out: float = HELD_OUT
) -> str:
    """Return the least complex model whose loss is within one standard error of the lowest.

    `losses` holds each model's per-fold losses. No cost enters, so the champion is the same under
    every cost scenario and capacity.
    """
    best = min(losses, key=lambda name: fmean(losses[name]))
    candidates = [
        name for name in losses if is_within_one_error(losses[name], losses[best], held_out)
    ]
    return min(candidates, key=lambda name: (complexity[name], fmean(losses[name])))


def find_better_cutoff(
    y: ArrayLike, risk: ArrayLike, pricing: Pricing, *, clients: ClientIds = None, seed: int = 0
) -> float | None:
    """Return the cheapest cut-off if it beats break-even significantly, and otherwise None."""
    curve = cost_curve(y, risk, pricing)
    cheapest = float(curve.loc[curve["cost"].idxmin(), "threshold"])
    scores = np.asarray(risk)
    at_break_even = decide(scores, pricing) if pricing.per_row else scores >= pricing.break_even
    _, low, high = compute_interval(
        PolicyEvaluator(y, clients, seed).resample_saving(
            scores >= cheapest, at_break_even, pricing
        )
    )
    return cheapest if compare_interval(low, high) == "above" else None
