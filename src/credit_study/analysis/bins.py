"""Bin edges, the minimum number of clients in a bin, and the population stability index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

PSI_SMOOTHING = 0.5  # added to every bin's count, so that an empty bin gives a finite PSI


def round_significant(values: np.ndarray | float, digits: int = 2) -> np.ndarray:
    """Round to `digits` significant digits, so that a printed figure is no client's own value."""
    return np.array([float(f"{value:.{digits}g}") for value in np.atleast_1d(values)])


def round_up(amounts: np.ndarray) -> np.ndarray:
    """Round up to two significant digits, or more if the range is narrow, as that of years is."""
    magnitudes = np.minimum(np.abs(amounts), np.ptp(amounts) or np.inf)
    units = 10 ** (np.floor(np.log10(np.where(magnitudes > 0, magnitudes, 1))) - 1)
    rounded = np.ceil(np.round(amounts / units, 6)) * units
    return np.array([float(f"{amount:.12g}") + 0.0 for amount in rounded])


def compute_quantile_edges(
    values: np.ndarray, bin_count: int, clients: np.ndarray | None = None
) -> np.ndarray:
    """Return the edges of equal-frequency bins. A value that one client repeats counts once."""
    if clients is not None:
        values = pd.DataFrame({"client": clients, "value": values}).drop_duplicates()["value"]
    return np.unique(np.quantile(values, np.arange(1, bin_count) / bin_count))


def compute_round_edges(values: np.ndarray, bin_count: int) -> list[float]:
    """Return round edges of bins with similar frequencies."""
    quantiles = np.quantile(values, np.arange(1, bin_count) / bin_count, method="lower")
    is_narrow = 2 < np.ptp(quantiles) < 0.1 * np.abs(quantiles).max()  # such as years
    edges = np.unique(np.round(quantiles) if is_narrow else round_significant(quantiles))
    return edges[edges < values.max()].tolist()


def compute_psi(expected_counts: np.ndarray, actual_counts: np.ndarray) -> float:
    """Return Σ (actual − expected) × ln(actual ÷ expected) over the bins' shares of the rows."""
    is_used = (expected_counts + actual_counts) > 0
    expected = expected_counts[is_used] + PSI_SMOOTHING
    actual = actual_counts[is_used] + PSI_SMOOTHING
    expected, actual = expected / expected.sum(), actual / actual.sum()
    return float(((actual - expected) * np.log(actual / expected)).sum())


@dataclass(frozen=True)
class Clients:
    """Each row's client index, and the minimum number of clients that a bin may hold."""

    clients: np.ndarray
    floor: int

    @property
    def is_public(self) -> bool:
        return self.floor <= 1

    def select_rows(self, rows: np.ndarray) -> Self:
        return type(self)(self.clients[rows], self.floor)

    def count_clients(self, cells: np.ndarray, cell_count: int) -> np.ndarray:
        """Return the number of distinct clients in each cell, given each row's cell index."""
        cells = cells.astype(np.int64)
        if self.has_repeats:
            cells = np.unique(self.clients.astype(np.int64) * cell_count + cells) % cell_count
        return np.bincount(cells, minlength=cell_count)

    def is_below_floor(self, cells: np.ndarray, cell_count: int) -> np.ndarray:
        """Return a mask of the non-empty cells with fewer than `floor` clients."""
        if self.is_public:
            return np.zeros(cell_count, bool)
        client_counts = self.count_clients(cells, cell_count)
        return (client_counts > 0) & (client_counts < self.floor)

    def merge_small_bins(
        self,
        values: np.ndarray,
        edges: Sequence[float] | np.ndarray,
        fewest: float = 1,
        weights: np.ndarray | None = None,
    ) -> np.ndarray:
        """Drop edges until each right-closed bin has `floor` clients and `fewest` rows."""
        edges = np.unique(edges)
        order = np.argsort(values, kind="stable")
        ends = np.searchsorted(values[order], edges, side="right")
        clients = self.clients[order]
        sorted_weights = np.ones(len(order)) if weights is None else weights[order]
        cumulative_rows = np.append(0, np.cumsum(sorted_weights))

        def is_large_enough(start: int, end: int) -> bool:
            client_count = end - start
            if self.has_repeats and not self.is_public:
                client_count = len(np.unique(clients[start:end]))
            row_count = cumulative_rows[end] - cumulative_rows[start]
            return client_count >= self.floor and row_count >= fewest

        kept, start = [], 0
        for edge, end in zip(edges, ends, strict=True):
            if is_large_enough(start, end) and is_large_enough(end, len(order)):
                kept.append(edge)
                start = end
        return np.array(kept)

    def merge_bins_by_outcome(
        self, values: np.ndarray, edges: Sequence[float] | np.ndarray, bad: np.ndarray
    ) -> np.ndarray:
        """Drop edges until each bin has `floor` clients of each outcome."""
        if not self.is_public:
            for outcome in (bad, ~bad):
                edges = self.select_rows(outcome).merge_small_bins(values[outcome], edges)
        return self.merge_small_bins(values, edges)

    @cached_property
    def has_repeats(self) -> bool:
        return bool(np.bincount(self.clients).max(initial=0) > 1)
