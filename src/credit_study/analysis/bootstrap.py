"""95% intervals from a block bootstrap over clients, which reads each row only once."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from scipy.special import betaincinv

from credit_study.analysis.validation import to_series

RESAMPLE_COUNT = 1000
MAX_BLOCKS = 1000
MIN_EVENTS = 10  # with fewer successes or failures, a rate's bootstrap interval is too narrow
ClientIds = ArrayLike | None
Interval = tuple[float, float, float]  # estimate, lower bound, upper bound


class Bootstrap:
    """Clients are assigned to random blocks, and each resample draws blocks with replacement.

    Every statistic here is a function of sums, so a resample is a weighted sum of the blocks' sums.
    One seed gives the same draws, which makes any comparison paired. In every result, index 0 is
    the sample itself and the resamples follow.
    """

    def __init__(self, row_count: int, clients: ClientIds = None, seed: int = 0) -> None:
        self.clients = encode_clients(row_count, clients)
        client_blocks, self.weights = _draw_blocks(int(self.clients.max()) + 1, seed)
        self.row_blocks = client_blocks[self.clients]
        self.block_count = self.weights.shape[1]
        self.has_repeats = len(client_blocks) < row_count

    def sum_by_cell(
        self, cells: np.ndarray, cell_count: int, values: np.ndarray | None = None
    ) -> np.ndarray:
        """Count the rows, or sum their `values`, by resample (axis 0) and cell (axis 1)."""
        indices = self.row_blocks * cell_count + cells
        block_sums = np.bincount(indices, values, self.block_count * cell_count)
        return self.weights @ block_sums.reshape(self.block_count, cell_count)

    def sum_rows(self, values: np.ndarray) -> np.ndarray:
        return self.weights @ np.bincount(self.row_blocks, values, self.block_count)

    def compute_effective_sample_size(self, cells: np.ndarray, cell_count: int) -> np.ndarray:
        """Return Kish's (Σm)² ÷ Σm² for each cell, where m is a client's number of rows in it."""
        row_counts = np.bincount(cells, minlength=cell_count)
        if not self.has_repeats:
            return row_counts
        pairs, pair_counts = np.unique(self.clients * cell_count + cells, return_counts=True)
        return row_counts**2 / np.bincount(pairs % cell_count, pair_counts**2, cell_count).clip(1)


def encode_clients(row_count: int, clients: ClientIds) -> np.ndarray:
    """Return each row's client index, from 0. A row with a blank id is its own client."""
    if clients is None:
        return np.arange(row_count)
    indices, ids = to_series(clients, "clients", row_count).factorize()
    is_blank = indices < 0
    if not pd.api.types.is_numeric_dtype(ids):
        is_blank_id = ids.to_flat_index().astype("str").str.strip() == ""
        is_blank = np.append(is_blank_id, True)[indices]
    if is_blank.any():
        indices = pd.factorize(np.where(is_blank, len(ids) + np.arange(row_count), indices))[0]
    return indices


@lru_cache(maxsize=2)
def _draw_blocks(client_count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each client's block, and how often each resample draws each block."""
    rng, block_count = np.random.default_rng(seed), min(client_count, MAX_BLOCKS)
    client_blocks = rng.permutation(client_count) % block_count
    draws = rng.integers(block_count, size=(RESAMPLE_COUNT, block_count))
    draws += block_count * np.arange(RESAMPLE_COUNT)[:, None]
    counts = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
    return client_blocks, np.vstack([np.ones(block_count), counts])


def divide_or_nan(numerator: Any, denominator: Any) -> Any:
    return numerator / np.where(denominator == 0, np.nan, denominator)


def compute_interval(draws: np.ndarray) -> Interval:
    """Return the sample's value, `draws[0]`, and the 2.5th and 97.5th percentiles of the rest."""
    finite = draws[1:][np.isfinite(draws[1:])]
    if len(finite) <= 0.95 * len(draws):
        return draws[0], np.nan, np.nan
    ranks = np.array([0.025, 0.975]) * (len(finite) - 1)
    low, high = np.interp(ranks, np.arange(len(finite)), np.sort(finite))  # a faster np.quantile
    return draws[0], low, high


def compute_rate_interval(
    successes: np.ndarray, trials: np.ndarray, row_weight: float = 1
) -> Interval:
    """Return the bootstrap interval of successes ÷ trials, or Jeffreys' if events are few.

    Jeffreys' is the central 95% of Beta(successes + ½, failures + ½). In it a row counts as
    `row_weight`, the effective sample size ÷ the row count.
    """
    success_count = row_weight * successes[0]
    failure_count = row_weight * (trials[0] - successes[0])
    if min(success_count, failure_count) > MIN_EVENTS - 1e-9 or trials[0] == 0:
        return compute_interval(divide_or_nan(successes, trials))
    low, high = betaincinv(success_count + 0.5, failure_count + 0.5, [0.025, 0.975])
    return successes[0] / trials[0], low if success_count else 0, high if failure_count else 1


def flatten_intervals(**intervals: Interval) -> dict[str, float]:
    """Return the intervals as columns such as recall, recall_low and recall_high."""
    return {
        name + suffix: value
        for name, interval in intervals.items()
        for suffix, value in zip(("", "_low", "_high"), interval, strict=True)
    }
