"""Encode an input as indicators, steps, a line or a spline, using only the training rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.interpolate import BSpline

from credit_study.analysis.bins import round_significant, round_up
from credit_study.analysis.columns import is_categorical
from credit_study.analysis.labels import format_label, normalize_label
from credit_study.analysis.models.terms import MISSING_ROW, OTHER_ROW, Shape, Term, signed_log
from credit_study.analysis.models.training import Input, SortedAmounts, TrainingSet

MAX_LEVELS = 60
CURVE_BANDS = 12
PRIOR_ROWS = 20  # a level's bad rate is shrunk by adding this many rows at the overall rate
DOMINANT_SHARE = 0.95  # beside a value this frequent, the other values may form smaller bands
PERCENTILES = np.linspace(0, 1, 101)
SPLINE_KNOTS = np.arange(-2, 7) / 4  # degree 2, with five knots across the ranks from 0 to 1
TAIL_QUANTILES = np.array([0.01, 0.025, 0.975, 0.99])  # cuts in addition to equal-frequency ones
ROUND_MANTISSAS = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10])


def encode_category(feature: Input, rows: TrainingSet) -> Term:
    """Encode one indicator for each common level. Rare and unseen levels share one."""
    values = rows.frame[feature.name]
    levels = _find_common_levels(values, rows)
    table = np.eye(len(levels) + 2)
    is_missing = values.isna().to_numpy()
    has_few_rows = rows.weights[is_missing].sum() < rows.min_rows
    if has_few_rows or rows.clients.is_below_floor(is_missing, 2)[1]:
        table[MISSING_ROW] = table[OTHER_ROW]
    return Term(feature.name, "codes", [], levels, table[:, table.any(axis=0)])


def encode_ranked_category(feature: Input, rows: TrainingSet) -> Term:
    """Encode steps through the levels in order of bad rate, so that dropping a step merges two."""
    values = rows.frame[feature.name]
    levels = _find_common_levels(values, rows)
    cell_count = len(levels) + 2
    term = Term(feature.name, "codes", [], levels, np.zeros(cell_count))
    cells = term.find_rows(values)
    bad_counts = np.bincount(cells, rows.weights * rows.bad, cell_count)
    row_counts = np.bincount(cells, rows.weights, cell_count)
    rates = (bad_counts + PRIOR_ROWS * rows.bad_rate) / (row_counts + PRIOR_ROWS)
    cuts = rows.clients.merge_small_bins(rates[cells], rates, rows.min_rows, rows.weights)
    return replace(term, table=np.greater.outer(rates, cuts).astype(float))


def encode_groups(feature: Input, rows: TrainingSet, groups: Sequence[Sequence[Any]]) -> Term:
    """Encode an indicator for each group, and for missing and other values if they are common."""
    values = rows.frame[feature.name]
    to_level: Any = format_label if is_categorical(values) else float
    levels = [to_level(label) for group in groups for label in group]
    distinct = {normalize_label(format_label(level)) for level in levels}
    if len(distinct) < len(levels) or not all(map(len, groups)):
        raise ValueError(f"each group of {feature.name} needs labels that are in no other.")
    bands = [band for band, group in enumerate(groups) for _ in group]
    table = np.eye(len(groups) + 2)[[*bands, MISSING_ROW, OTHER_ROW]]
    term = Term(feature.name, "codes", [], levels, table, bands=bands)
    cells = table.argmax(axis=1)[term.find_rows(values)]
    is_kept = np.bincount(cells, rows.weights, table.shape[1]) >= rows.min_rows
    is_kept &= ~rows.clients.is_below_floor(cells, table.shape[1])
    is_kept[:MISSING_ROW] = True
    return replace(term, table=table[:, is_kept])


def encode_amount(feature: Input, rows: TrainingSet, shape: Shape) -> Term:
    """Encode a line or a spline. Missing values and codes take the median and an indicator."""
    values, amounts = rows.frame[feature.name], SortedAmounts(feature, rows)
    middle_values = amounts.get_values(np.array([amounts.row_count - 1, amounts.row_count]) // 2)
    low, high = amounts.get_values(np.array([rows.min_rows - 1, amounts.row_count - rows.min_rows]))
    if low >= high:  # nearly constant: a slope through the few other rows would be unstable
        nodes, basis, median_row = [0.0, 1.0], np.zeros((2, 1)), np.zeros(1)
    elif shape == "spline":
        nodes, basis = _build_rank_spline(amounts, rows.clients.floor)
        median_row = basis[np.searchsorted(nodes, middle_values.mean()).clip(max=len(nodes) - 1)]
    else:
        transform: Any = signed_log if shape == "log" else np.asarray
        transformed = transform(values.to_numpy()[amounts.indices])
        weights = rows.weights[amounts.indices]
        mean = float(np.average(transformed, weights=weights))
        deviation = float(np.sqrt(np.average((transformed - mean) ** 2, weights=weights)))
        deviation = max(deviation, 1e-9 * abs(mean))
        nodes, basis = [mean, mean + deviation], np.array([[0.0], [1.0]])
        median_row = np.array([(transform(middle_values).mean() - mean) / deviation])
    indicators = np.eye(len(feature.codes) + 2)[:, : len(feature.codes) + int(values.hasnans)]
    table = append_indicators(basis, median_row, indicators)
    return Term(feature.name, shape, nodes, list(feature.codes), table, feature.direction)


def encode_steps(
    feature: Input,
    rows: TrainingSet,
    band_count: int = CURVE_BANDS,
    min_share: float = 0,
    ramps: bool = False,
) -> Term:
    """Encode a step at each cut, so that a coefficient's sign is a direction.

    A band holds at least `min_share` of the measured rows, unless one value dominates them, as in
    a rare flag. With `ramps`, each step rises linearly up to the next cut, which makes a curve.
    """
    amounts = SortedAmounts(feature, rows)
    min_rows = max(rows.min_rows, rows.clients.floor)
    if amounts.compute_point_mass(amounts.get_values(amounts.row_count // 2)) < DOMINANT_SHARE:
        min_rows = max(min_rows, np.ceil(min_share * amounts.row_count))
    quantiles = np.append(np.arange(band_count + 1) / band_count, TAIL_QUANTILES)
    edges = compute_round_quantiles(amounts, quantiles, min_rows)
    cuts = _snap_edges(edges, amounts, band_count)
    if not ramps:  # for terms of 36 and 60 months, "up to 36" is a better band than "up to 40"
        is_equivalent = amounts.compute_cdf(cuts) == amounts.compute_cdf(edges)
        cuts = np.where(is_equivalent & (amounts.compute_point_mass(edges) > 0), edges, cuts)
    term = _build_steps(feature, rows, amounts, amounts.merge_small_bins(cuts, min_rows))
    return replace(term, shape="spline", nodes=[*term.nodes, float(edges.max())]) if ramps else term


def encode_cuts(feature: Input, rows: TrainingSet, cuts: Sequence[float]) -> Term:
    if not (np.diff([-np.inf, *cuts, np.inf]) > 0).all():
        raise ValueError(f"the cuts of {feature.name} must be numbers that rise; got {cuts}.")
    return _build_steps(feature, rows, SortedAmounts(feature, rows), [float(cut) for cut in cuts])


def append_indicators(
    basis: np.ndarray, median_row: np.ndarray, indicators: np.ndarray
) -> np.ndarray:
    """Append a row for each code and for missing values: `median_row`, then its `indicators`."""
    zeros = np.zeros((len(basis), indicators.shape[1]))
    return np.block([[basis, zeros], [np.tile(median_row, (len(indicators), 1)), indicators]])


def compute_round_quantiles(
    amounts: SortedAmounts, quantiles: np.ndarray, min_rows: float
) -> np.ndarray:
    """Return rounded quantiles, clipped to leave `min_rows` rows at either end."""
    ranks = np.floor(quantiles * amounts.row_count).clip(min_rows - 1, amounts.row_count - min_rows)
    return round_up(amounts.get_values(ranks))


def _find_common_levels(values: pd.Series, rows: TrainingSet) -> list[Any]:
    """Return the most frequent levels that have `min_rows` rows and `floor` clients."""
    cells, levels = pd.factorize(values.values, sort=True)
    row_counts = np.bincount(cells + 1, rows.weights)[1:]  # a missing value is -1
    is_below_floor = rows.clients.is_below_floor(cells + 1, len(levels) + 1)[1:]
    common = np.flatnonzero((row_counts >= rows.min_rows) & ~is_below_floor)
    most_frequent = common[np.argsort(-row_counts[common], kind="stable")[:MAX_LEVELS]]
    return np.asarray(levels)[np.sort(most_frequent)].tolist()


def _build_rank_spline(amounts: SortedAmounts, floor: int) -> tuple[list[float], np.ndarray]:
    """Return the nodes and basis of a B-spline in the rank, where outliers have no leverage."""
    nodes = amounts.get_values(np.round(PERCENTILES * (amounts.row_count - 1)))
    if floor > 1:  # an exact percentile would disclose one client's value
        edges = compute_round_quantiles(amounts, PERCENTILES, floor)
        merged = np.append(amounts.merge_small_bins(edges, floor), edges.max())
        nodes = merged.take(np.searchsorted(merged, edges), mode="clip")
    ranks = pd.Series(PERCENTILES).groupby(nodes).mean()
    ranks.iloc[[-1, 0]] = 1, 0
    return ranks.index.tolist(), BSpline.design_matrix(ranks, SPLINE_KNOTS, 2).toarray()


def _build_steps(
    feature: Input, rows: TrainingSet, amounts: SortedAmounts, cuts: list[float]
) -> Term:
    steps = np.tri(len(cuts) + 1, len(cuts), -1)
    steps -= steps[np.searchsorted(cuts, amounts.get_values(amounts.row_count // 2))].copy()
    table = append_indicators(steps, np.zeros(len(cuts)), _build_indicators(feature, rows))
    return Term(feature.name, "steps", cuts, list(feature.codes), table, feature.direction)


def _snap_edges(edges: np.ndarray, amounts: SortedAmounts, band_count: int) -> np.ndarray:
    """Move each edge to zero or to a rounder number, where few rows change band as a result."""
    magnitudes, shares = np.abs(edges), amounts.compute_cdf(edges)
    units = 10 ** np.floor(np.log10(np.where(magnitudes > 0, magnitudes, 1)))
    distances = np.abs(np.subtract.outer(magnitudes / units, ROUND_MANTISSAS))
    nearest = round_significant(np.sign(edges) * ROUND_MANTISSAS[distances.argmin(axis=1)] * units)
    max_shift = np.minimum(1 / band_count, np.minimum(shares, 1 - shares)) / 2
    edges = np.where(np.abs(amounts.compute_cdf(nearest) - shares) <= max_shift, nearest, edges)

    quartiles = amounts.get_values(amounts.row_count * np.array([1, 3]) // 4)
    is_near_zero = np.abs(amounts.compute_cdf(0) - shares) < 0.1
    return np.where(is_near_zero & (magnitudes < np.ptp(quartiles) / 100), 0.0, edges)


def _build_indicators(feature: Input, rows: TrainingSet) -> np.ndarray:
    """Give each code, and missing, an indicator. A code under `floor` clients counts as missing."""
    cell_count, floor = len(feature.codes) + 2, rows.clients.floor
    term = Term(feature.name, "steps", [], list(feature.codes), np.zeros(cell_count))
    cells = term.find_special_rows(rows.frame[feature.name])
    clients, cells = rows.clients.select_rows(cells >= 0), cells[cells >= 0]
    is_common = clients.count_clients(cells, cell_count) >= floor
    columns = np.where(is_common, np.arange(cell_count), cell_count + MISSING_ROW)
    is_kept = clients.count_clients(columns[cells], cell_count) >= floor
    return np.eye(cell_count)[columns][:, is_kept]
