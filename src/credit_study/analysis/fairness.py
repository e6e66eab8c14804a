"""Error rates by group, the disparities between groups, and the inputs that are proxies."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from credit_study.analysis.bins import Clients
from credit_study.analysis.bootstrap import (
    Bootstrap,
    ClientIds,
    compute_interval,
    compute_rate_interval,
    divide_or_nan,
    flatten_intervals,
)
from credit_study.analysis.thresholds import compute_f2
from credit_study.analysis.validation import (
    FrameLike,
    has_labels,
    to_amounts,
    to_flags,
    to_frame,
    to_labels,
    to_pandas,
    to_series,
)

FAMILY_ERROR_RATE = 0.05
MIN_GOOD_CLIENTS = 100  # for a group's false-alarm rate to be tested
MAX_DISCRETE_VALUES = 12
PROXY_BINS = 20
MAX_PROXY_BIAS = 0.01
PAIR_COLUMNS = ["column", "first", "second", "ratio", "low", "high", "difference", "error"]


def slices(
    y: ArrayLike,
    flags: ArrayLike,
    groups: FrameLike | None = None,
    *,
    clients: ClientIds = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Compute a policy's confusion matrix and rates in each group.

    recall = caught ÷ bad; precision = caught ÷ flagged; false_alarm_rate = false_alarms ÷ good

    Parameters
    ----------
    y, flags : array-like of bool
        True for each bad row, and for each flagged row.
    groups : array-like or DataFrame, optional
        Each row's group, or a frame with a column for each grouping. By default, one group.
    clients, seed : optional
        Each row's client id, if clients have several rows, and the bootstrap's seed.

    Returns
    -------
    DataFrame
        A row for each `group` in sorted order, with missing values last; for a frame, `column`
        names the grouping. Each rate has a 95% interval, as in `recall_low` and `recall_high`,
        and is NaN if its denominator is zero.
    """
    bad = to_flags(y, "y")
    confusion_cells = 2 * bad.astype(np.int8) + to_flags(flags, "flags", len(bad))
    bootstrap = Bootstrap(len(bad), clients, seed)
    if groups is None:
        return _tabulate_groups(bootstrap, confusion_cells, np.zeros(len(bad), int), ["all"])
    tables, groups = {}, to_pandas(groups)
    is_frame = getattr(groups, "ndim", 1) == 2
    columns = to_frame(groups, "groups", len(bad)) if is_frame else {None: groups}
    for column, values in columns.items():
        labels = _merge_spellings(to_series(values, "groups", len(bad)))
        indices, names = pd.factorize(labels, sort=True, use_na_sentinel=False)
        tables[column] = _tabulate_groups(bootstrap, confusion_cells, indices, names)
    if not is_frame:
        return tables[None]
    return pd.concat(tables, names=["column"]).reset_index("column").reset_index(drop=True)


def _merge_spellings(labels: pd.Series) -> pd.Series:
    """Merge text labels that differ only in case or spacing, as the classifiers do."""
    if pd.api.types.infer_dtype(labels) != "string":
        return labels
    return pd.Series(to_labels(labels)).astype("str")


def _tabulate_groups(
    bootstrap: Bootstrap, confusion_cells: np.ndarray, indices: np.ndarray, names: Any
) -> pd.DataFrame:
    counts = bootstrap.sum_by_cell(4 * indices + confusion_cells, 4 * len(names))
    matrices = counts.T.reshape(len(names), 2, 2, -1)  # by group, outcome, decision and resample
    sample_sizes, records = bootstrap.compute_effective_sample_size(indices, len(names)), []
    for matrix, sample_size in zip(matrices, sample_sizes, strict=True):
        (spared, false_alarms), (missed, caught) = matrix
        rows, bad, flagged = matrix.sum(axis=(0, 1)), missed + caught, false_alarms + caught
        totals = {"rows": rows, "bad": bad, "flagged": flagged, "caught": caught}
        totals |= {"false_alarms": false_alarms, "missed": missed, "spared": spared}
        row_weight = sample_size / rows[0]
        rates = flatten_intervals(
            bad_rate=compute_rate_interval(bad, rows, row_weight),
            flag_rate=compute_rate_interval(flagged, rows, row_weight),
            recall=compute_rate_interval(caught, bad, row_weight),
            precision=compute_rate_interval(caught, flagged, row_weight),
            false_alarm_rate=compute_rate_interval(false_alarms, rows - bad, row_weight),
            accuracy=compute_rate_interval(spared + caught, rows, row_weight),
            f2=compute_interval(compute_f2(caught, flagged, bad)),
        )
        records.append({name: int(draws[0]) for name, draws in totals.items()} | rates)
    table = pd.DataFrame(records)
    table.insert(0, "group", names)
    return table


def resample_false_alarm_rates(
    bootstrap: Bootstrap, bad: np.ndarray, flags: np.ndarray, groups: np.ndarray, group_count: int
) -> np.ndarray:
    """Return the false-alarm rates by group (axis 0) and resample (axis 1)."""
    good_counts = bootstrap.sum_by_cell(2 * groups + flags, 2 * group_count, ~bad)
    good_counts = good_counts.T.reshape(group_count, 2, -1)
    return divide_or_nan(good_counts[:, 1], good_counts.sum(axis=1))


def gaps(
    y: ArrayLike, flags: ArrayLike, groups: FrameLike, *, clients: ClientIds = None, seed: int = 0
) -> pd.DataFrame:
    """Test each pair of groups for a disparity in their false-alarm rates.

    difference = the first group's rate − the second's; ratio = the first's ÷ the second's
    A disparity is `clear` if difference > z·error, with Bonferroni's z at 5% over all tested pairs.

    Parameters
    ----------
    y, flags : array-like of bool
        True for each bad row, and for each flagged row.
    groups : array-like or DataFrame
        Each row's group, or a frame with a column for each grouping. Missing values are left out.
    clients, seed : optional
        Each row's client id, if clients have several rows, and the bootstrap's seed.

    Returns
    -------
    DataFrame
        A row for each pair, the most certain disparity first: `column`, `first`, `second`, `ratio`
        with a 95% interval from `low` to `high`, `difference`, `error`, `clear` and `judged`.
        A group with under 100 good clients is too small to judge. It has one row, against the
        largest group, in which `judged` is False and the interval and error are NaN.
    """
    bad = to_flags(y, "y")
    flags = to_flags(flags, "flags", len(bad))
    bootstrap, records = Bootstrap(len(bad), clients, seed), []
    for column, labels in to_frame(groups, "groups", len(bad)).items():
        records += [(column, *pair) for pair in _compare_groups(bootstrap, bad, flags, labels)]
    table = pd.DataFrame(records, columns=PAIR_COLUMNS)
    is_judged = table["error"].notna()
    z = ndtri(1 - FAMILY_ERROR_RATE / 2 / max(is_judged.sum(), 1))
    lower_bounds = (table["difference"] - z * table["error"]).to_numpy(float)
    table = table.assign(clear=lower_bounds > 0, judged=is_judged)
    return table.iloc[np.argsort(-lower_bounds, kind="stable")].reset_index(drop=True)


def _compare_groups(
    bootstrap: Bootstrap, bad: np.ndarray, flags: np.ndarray, labels: pd.Series
) -> list[tuple[Any, ...]]:
    indices, names = pd.factorize(_merge_spellings(labels), sort=True)
    cells = np.where(bad | (indices < 0), len(names), indices)  # the last cell is ignored
    cell_count = len(names) + 1
    rates = resample_false_alarm_rates(bootstrap, bad, flags, cells, cell_count)
    sample_sizes = bootstrap.compute_effective_sample_size(cells, cell_count)
    client_counts = Clients(bootstrap.clients, floor=1).count_clients(cells, cell_count)[:-1]
    is_large = client_counts >= MIN_GOOD_CLIENTS

    def sort_by_rate(groups: Any) -> list[int]:
        return sorted(groups, key=lambda group: -rates[group, 0])

    records = []
    for first, second in combinations(sort_by_rate(np.flatnonzero(is_large)), 2):
        difference, pair_sizes = rates[first] - rates[second], sample_sizes[[first, second]]
        pooled_rate = np.average(rates[[first, second], 0], weights=pair_sizes)
        binomial_error = np.sqrt(pooled_rate * (1 - pooled_rate) * (1 / pair_sizes).sum())
        error = max(np.nanstd(difference), binomial_error)
        ratio = compute_interval(divide_or_nan(rates[first], rates[second]))
        records.append((names[first], names[second], *ratio, difference[0], error))
    for group in np.flatnonzero(~is_large):
        if group != (largest := client_counts.argmax()):
            first, second = sort_by_rate([group, largest])
            ratio = (divide_or_nan(rates[first, 0], rates[second, 0]), np.nan, np.nan)
            difference = rates[first, 0] - rates[second, 0]
            records.append((names[first], names[second], *ratio, difference, np.nan))
    return records


def proxies(
    y: ArrayLike, flags: ArrayLike, X: FrameLike, first: ArrayLike, second: ArrayLike
) -> pd.DataFrame:
    """Estimate how much of the disparity between two groups each column accounts for.

    explained = the difference in false-alarm rates that follows from how the groups are
    distributed over the column's bins ÷ the observed difference. It shows a path, not a cause.

    Parameters
    ----------
    y, flags : array-like of bool
        True for each bad row, and for each flagged row.
    X : DataFrame
        The candidate proxies.
    first, second : array-like of bool
        True for the rows of each group.

    Returns
    -------
    DataFrame
        A row for each `column`, with the largest `explained` first.
    """
    good = ~to_flags(y, "y")
    false_alarms = to_flags(flags, "flags", len(good))[good].astype(float)
    in_first = to_flags(first, "first", len(good))[good]
    in_second = to_flags(second, "second", len(good))[good]
    if not (in_first.any() and in_second.any()):
        counts = f"{in_first.sum()} and {in_second.sum()}"
        raise ValueError(f"`first` and `second` must each include good rows; got {counts}.")
    observed, records = false_alarms[in_first].mean() - false_alarms[in_second].mean(), []
    for name, values in to_frame(X, "X", len(good))[good].items():
        if not has_labels(values):
            values = pd.Series(to_amounts(values))
        if not is_discrete(values):
            values = np.ceil(values.rank(pct=True) * PROXY_BINS)
        expected = _predict_bin_means(pd.factorize(values, use_na_sentinel=False)[0], false_alarms)
        difference = expected[in_first].mean() - expected[in_second].mean()
        records.append((name, divide_or_nan(difference, observed)))
    table = pd.DataFrame(records, columns=["column", "explained"])
    return table.sort_values("explained", ascending=False, kind="stable", ignore_index=True)


def _predict_bin_means(bins: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the mean of `values` in each row's bin.

    In sample, even random bins explain a share of bins ÷ rows. Unless that is negligible, each
    row is left out of its own mean.
    """
    counts, sums = np.bincount(bins), np.bincount(bins, values)
    if len(counts) <= MAX_PROXY_BIAS * len(values):
        return (sums / counts)[bins]
    other_counts = counts[bins] - 1
    return np.where(other_counts, (sums[bins] - values) / other_counts.clip(1), values.mean())


def is_discrete(values: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(values) or values.nunique() <= MAX_DISCRETE_VALUES
