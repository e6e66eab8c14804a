"""Compare models by their scores on the same cross-validation folds."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit, xlogy

from credit_study.analysis.costs import UNPRICED, Pricing, check_pricing, decide
from credit_study.analysis.metrics import compute_metrics
from credit_study.analysis.thresholds import cost_curve
from credit_study.analysis.validation import check_mapping, to_flags, to_probabilities, to_series
from credit_study.analysis.verdicts import HELD_OUT


def experiment_log(
    y: ArrayLike,
    scores: Mapping[str, Any],
    folds: Iterable[tuple[Any, np.ndarray]],
    pricing: Pricing = UNPRICED,
    capacity: float | None = None,
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """Evaluate each experiment's out-of-fold scores on each fold.

    log_loss = −mean(y·ln p + (1 − y)·ln(1 − p))

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    scores : dict
        Each experiment's out-of-fold probabilities, by name: one array, as from
        `cross_val_predict`, or a list with an array for each fold. Booleans are a rule's own
        decisions, which have no log loss.
    folds : iterable of (train, test) indices
        As from a scikit-learn splitter's `split`.
    pricing : Pricing, optional
        The costs. Without them, `cost` and `profit` are NaN.
    capacity, seed : optional
        As in `decide`.

    Returns
    -------
    DataFrame
        A row for each `experiment` and `fold`, with `log_loss`, `ap`, `auc`, `f2` at the fold's
        best threshold, and the `cost` and `profit` per 1,000 rows of the decisions of `decide`.
    """
    bad = to_flags(y, "y")
    check_mapping(scores, "scores", "{'model': risk}")
    check_pricing(pricing, len(bad))
    if not isinstance(folds, Iterable) or not (test_indices := [test for _, test in folds]):
        raise ValueError(f"`folds` must hold splits, as list(cv.split(X, y)) does; got {folds!r}.")
    records = []
    for experiment, values in scores.items():
        name = f"scores[{experiment!r}]"
        if not (isinstance(values, list) and values and np.ndim(values[0]) == 1):
            all_rows = to_series(values, name, len(bad))
            values = [all_rows.iloc[test] for test in test_indices]
        if len(values) != len(test_indices):
            raise ValueError(f"`{name}` must have {len(test_indices)} folds; got {len(values)}.")
        for fold, (test, fold_scores) in enumerate(zip(test_indices, values, strict=True)):
            fold_bad, fold_pricing = bad[test], pricing.take(test)
            risk = to_probabilities(fold_scores, name, len(fold_bad))
            is_rule = np.asarray(fold_scores).dtype == bool
            flags = risk == 1 if is_rule else decide(risk, fold_pricing, capacity, seed=seed)
            metrics = compute_metrics(fold_bad, risk)
            record = {
                "experiment": experiment,
                "fold": fold,
                "log_loss": np.nan if is_rule else _compute_log_loss(fold_bad, risk),
                "ap": metrics["average_precision"],
                "auc": metrics["roc_auc"],
                "f2": cost_curve(fold_bad, risk, fold_pricing)["f2"].max(),
                "cost": 1000 * fold_pricing.cost(fold_bad, flags).mean(),
                "profit": -1000 * (fold_pricing.gain(fold_bad) * ~flags).mean(),
            }
            records.append(record)
    return pd.DataFrame(records)


def _compute_log_loss(bad: np.ndarray, risk: np.ndarray) -> float:
    clipped = risk.clip(2.0**-52, 1 - 2.0**-52)
    return -(xlogy(bad, clipped) + xlogy(~bad, 1 - clipped)).mean()


def fold_difference(first: ArrayLike, second: ArrayLike, held_out: float = HELD_OUT) -> pd.Series:
    """Estimate the mean of first − second over k folds.

    error = s·√(1/k + held_out). Folds share training rows, so repeating them never takes the
    error to zero (Nadeau and Bengio, 2003).

    Parameters
    ----------
    first, second : array-like
        Two models' values of one metric, on the same folds.
    held_out : float, default 0.25
        A fold's held-out rows ÷ its training rows.

    Returns
    -------
    Series
        The `estimate`, its standard `error`, and a 95% interval from `low` to `high`.
    """
    if not held_out >= 0:
        raise ValueError(f"`held_out` must be a ratio such as 0.25; got {held_out!r}.")
    first_values = to_series(first, "first").to_numpy(float)
    second_values = to_series(second, "second", len(first_values)).to_numpy(float)
    differences = pd.Series(first_values - second_values)
    mean, fold_count = differences.mean(), differences.count()
    error = differences.std() * np.sqrt(1 / max(fold_count, 1) + held_out)
    margin = stdtrit(fold_count - 1, 0.975) * error
    return pd.Series(
        {"estimate": mean, "error": error, "low": mean - margin, "high": mean + margin}
    )
