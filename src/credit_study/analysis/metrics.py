"""Discrimination and calibration of a score."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betainc, chdtrc

from credit_study.analysis.bins import compute_quantile_edges
from credit_study.analysis.bootstrap import (
    Bootstrap,
    ClientIds,
    compute_interval,
    compute_rate_interval,
    divide_or_nan,
)
from credit_study.analysis.validation import to_finite, to_flags, to_probabilities

RESAMPLED_BINS = 300
CALIBRATION_TOLERANCE = 0.1  # the largest acceptable calibration error, as a share of the bad rate


def ranking(
    y: ArrayLike, risk: ArrayLike, *, clients: ClientIds = None, seed: int = 0
) -> pd.DataFrame:
    """Measure how well a score ranks bad rows above good ones.

    roc_auc = P(a bad row scores above a good one), with ties as half; gini = 2·roc_auc − 1
    ks = max |recall − false-alarm rate|; average_precision = Σ Δrecall × precision
    brier = mean((risk − y)²), which is meaningful only for probabilities

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    risk : array-like
        Any score that rises with risk.
    clients, seed : optional
        Each row's client id, if clients have several rows, and the bootstrap's seed.

    Returns
    -------
    DataFrame
        Indexed by metric, with its `estimate` and a 95% interval from `low` to `high`.
    """
    bad = to_flags(y, "y")
    scores = to_finite(risk, "risk", len(bad))
    bootstrap = Bootstrap(len(bad), clients, seed)
    draws = resample_metrics(bootstrap, bad, scores)
    draws["gini"] = 2 * draws["roc_auc"] - 1
    draws["brier"] = bootstrap.sum_rows((scores - bad) ** 2) / bootstrap.sum_rows(np.ones(len(bad)))
    intervals = [compute_interval(values) for values in draws.values()]
    return pd.DataFrame(intervals, index=list(draws), columns=["estimate", "low", "high"])


def resample_metrics(
    bootstrap: Bootstrap, bad: np.ndarray, scores: np.ndarray
) -> dict[str, np.ndarray]:
    """Resample the metrics on fine bins of the score, then shift them to the exact estimates."""
    clients = bootstrap.clients if bootstrap.has_repeats else None
    edges = compute_quantile_edges(scores, RESAMPLED_BINS, clients)
    cells = 2 * np.searchsorted(edges, scores, "right") + bad
    counts = bootstrap.sum_by_cell(cells, 2 * len(edges) + 2)
    binned = _compute_binned_metrics(counts[:, 1::2], counts[:, ::2])
    exact = compute_metrics(bad, scores)
    return {name: draws - draws[0] + exact[name] for name, draws in binned.items()}


def compute_metrics(bad: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """Return scikit-learn's values without its input checks, which add seconds to a study."""
    ranks = np.unique(scores, return_inverse=True)[1]
    metrics = _compute_binned_metrics(np.bincount(ranks, bad), np.bincount(ranks, ~bad))
    return {name: float(value) for name, value in metrics.items()}


def compute_auc(bad: np.ndarray, scores: np.ndarray) -> float:
    return compute_metrics(bad, scores)["roc_auc"] if len(bad) else np.nan


def _compute_binned_metrics(
    bad_counts: np.ndarray, good_counts: np.ndarray
) -> dict[str, np.ndarray]:
    """The counts are by bin of the score, in ascending order along the last axis."""
    caught = bad_counts[..., ::-1].cumsum(axis=-1)
    false_alarms = good_counts[..., ::-1].cumsum(axis=-1)
    recall = divide_or_nan(caught, caught[..., -1:])
    false_alarm_rate = divide_or_nan(false_alarms, false_alarms[..., -1:])
    recall_steps = np.diff(recall, prepend=0)
    false_alarm_steps = np.diff(false_alarm_rate, prepend=0)
    flagged = np.maximum(caught + false_alarms, 1)
    return {
        "roc_auc": (false_alarm_steps * (recall - recall_steps / 2)).sum(axis=-1),
        "average_precision": (recall_steps * caught / flagged).sum(axis=-1),
        "ks": np.abs(recall - false_alarm_rate).max(axis=-1),
    }


def compute_univariate_auc(values: pd.Series, bad: np.ndarray) -> float:
    """Return the two-fold cross-validated AUC of one column's bad rates by bin."""
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 20:
        values = np.ceil(values.rank(pct=True) * 20)
    bins = pd.factorize(values, use_na_sentinel=False)[0]
    folds = np.argsort(np.argsort(bad, kind="stable")) % 2  # stratified by outcome
    cell_count = 2 * (bins.max() + 1)
    row_counts = np.bincount(2 * bins + folds, minlength=cell_count).reshape(-1, 2).T
    bad_counts = np.bincount(2 * bins + folds, bad, minlength=cell_count).reshape(-1, 2).T
    bad_rates, aucs = (bad_counts + bad.mean()) / (row_counts + 1), []
    for train, test in ((1, 0), (0, 1)):
        ranks = np.unique(bad_rates[train], return_inverse=True)[1]
        bad_by_rank = np.bincount(ranks, bad_counts[test])
        good_by_rank = np.bincount(ranks, row_counts[test] - bad_counts[test])
        aucs.append(_compute_binned_metrics(bad_by_rank, good_by_rank)["roc_auc"])
    return float(np.mean(aucs))


def reliability(
    y: ArrayLike,
    risk: ArrayLike,
    edges: ArrayLike | None = None,
    *,
    clients: ClientIds = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare the mean predicted risk with the observed bad rate in each bin of the risk.

    p_value is Jeffreys' two-sided test of where the mean risk lies in Beta(bad + ½, good + ½),
    with the counts scaled to the effective sample size.

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    risk : array-like
        Each row's probability of the bad outcome.
    edges : array-like, optional
        The inner edges of the bins, such as [0.1, 0.3]. By default, the deciles.
    clients, seed : optional
        Each row's client id, if clients have several rows, and the bootstrap's seed.

    Returns
    -------
    DataFrame
        A row for each bin (`low`, `high`], with `rows`, `bad`, `mean_score`, `bad_rate` and its
        95% interval, the effective sample size as `evidence`, and `p_value`.
    """
    bad = to_flags(y, "y")
    risk = to_probabilities(risk, "risk", len(bad))
    bootstrap = Bootstrap(len(bad), clients, seed)
    if edges is None:
        edges = _compute_decile_edges(risk, bootstrap.clients if bootstrap.has_repeats else None)
    elif np.ndim(edges) != 1:
        raise ValueError(f"`edges` must be a list of bin edges such as [0.1, 0.3]; got {edges!r}.")
    elif np.size(edges):
        edges = to_probabilities(edges, "edges")
    edges = np.sort(edges)
    bins, bin_count = np.searchsorted(edges, risk), len(edges) + 1
    row_counts = bootstrap.sum_by_cell(bins, bin_count)
    bad_counts = bootstrap.sum_by_cell(bins, bin_count, bad)
    sample_sizes = bootstrap.compute_effective_sample_size(bins, bin_count)
    row_weights = divide_or_nan(sample_sizes, row_counts[0])
    mean_risks = divide_or_nan(np.bincount(bins, risk, bin_count), row_counts[0])
    good_counts = row_counts[0] - bad_counts[0]
    cdf = betainc(row_weights * bad_counts[0] + 0.5, row_weights * good_counts + 0.5, mean_risks)
    rates = map(compute_rate_interval, bad_counts.T, row_counts.T, row_weights, strict=True)
    rate, rate_low, rate_high = np.array(list(rates)).T
    columns = {
        "low": [0, *edges],
        "high": [*edges, 1],
        "rows": row_counts[0].astype(int),
        "bad": bad_counts[0].astype(int),
        "mean_score": mean_risks,
        "bad_rate": rate,
        "bad_rate_low": rate_low,
        "bad_rate_high": rate_high,
        "evidence": sample_sizes,
        "p_value": 2 * np.minimum(cdf, 1 - cdf),
    }
    return pd.DataFrame(columns)


def _compute_decile_edges(risk: np.ndarray, clients: np.ndarray | None) -> np.ndarray:
    """A risk equal to a decile starts the next bin. Ties leave fewer bins, and none empty."""
    edges = np.nextafter(compute_quantile_edges(risk, 10, clients), -np.inf)
    return edges[np.unique(np.searchsorted(edges, risk))[:-1]]


def calibration(y: ArrayLike, risk: ArrayLike, *, clients: ClientIds = None) -> pd.Series:
    """Measure the calibration error over the deciles of the risk, and test it.

    gap = mean |mean risk − bad rate|, weighted by the deciles' rows
    p_value is Hosmer and Lemeshow's Σ n·(risk − rate)² ÷ (risk·(1 − risk)), against χ² with one
    degree of freedom for each decile. n is the effective sample size.

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    risk : array-like
        Each row's probability of the bad outcome.
    clients : array-like, optional
        Each row's client id, if clients have several rows.

    Returns
    -------
    Series
        The calibration error as `gap`, a `tolerance` of a tenth of the bad rate, and `p_value`.
    """
    bins = reliability(y, risk, clients=clients)
    mean_risks = bins["mean_score"]
    errors, variances = mean_risks - bins["bad_rate"], mean_risks * (1 - mean_risks)
    statistic = (bins["evidence"] * errors**2 / variances.clip(1e-9)).sum()
    return pd.Series(
        {
            "gap": np.average(errors.abs(), weights=bins["rows"]),
            "tolerance": CALIBRATION_TOLERANCE * (bins["bad"].sum() / bins["rows"].sum()),
            "p_value": chdtrc(len(bins), statistic),
        }
    )
