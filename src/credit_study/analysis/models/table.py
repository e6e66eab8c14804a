"""The bands of a scorecard's input, and their statistics."""

from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from credit_study.analysis.labels import format_label
from credit_study.analysis.models.terms import MISSING_ROW, OTHER_ROW, Term


class Band(NamedTuple):
    """A "band" is the range (`low`, `high`]. A "value" or a "code" lists its `values`."""

    kind: Literal["band", "value", "code", "pooled", "blank"]  # pooled: any label not listed
    rows: list[int]  # of the term's table
    low: float = -np.inf
    high: float = np.inf
    values: tuple[Any, ...] = ()

    def __str__(self) -> str:
        if self.kind == "band":
            return f"({self.low:.15g}, {self.high:.15g}]"
        return ", ".join(map(format_label, self.values)) or f"({self.kind})"


def list_bands(term: Term) -> list[Band]:
    """List the bands. Unless `term.bands` groups them, levels with equal points form one band."""
    if term.shape == "codes":
        level_bands, bands = np.array(term.bands or np.negative(term.points[:MISSING_ROW])), []
        for band in np.unique(level_bands):
            rows = np.flatnonzero(level_bands == band).tolist()
            bands.append(Band("value", rows, values=tuple(term.levels[row] for row in rows)))
        return [*bands, Band("pooled", [OTHER_ROW]), Band("blank", [MISSING_ROW])]
    ranges = enumerate(pairwise([-np.inf, *term.nodes, np.inf]))
    bands = [Band("band", [row], low, high) for row, (low, high) in ranges]
    codes = enumerate(term.levels, term.first_level)
    bands += [Band("code", [row], values=(code,)) for row, code in codes]
    return [*bands, Band("blank", [MISSING_ROW])]


def assign_bands(term: Term, frame: pd.DataFrame) -> np.ndarray:
    """Return each row's index in `list_bands(term)`."""
    band_indices = np.zeros(len(term.table), int)
    for index, band in enumerate(list_bands(term)):
        band_indices[band.rows] = index
    return band_indices.take(term.find_rows(frame[term.column]))


def build_band_table(
    term: Term, frame: pd.DataFrame, bad: np.ndarray, weights: np.ndarray
) -> dict[str, Any]:
    """Return the columns of a table with a row for each band."""
    bands, indices = list_bands(term), assign_bands(term, frame)
    row_counts = np.bincount(indices, weights, len(bands))
    bad_counts = np.bincount(indices, weights * bad, len(bands))
    good_counts = row_counts - bad_counts
    return {
        "input": [term.column] * len(bands),
        "band": [str(band) for band in bands],
        "kind": [band.kind for band in bands],
        "rows": row_counts,
        "share": row_counts / row_counts.sum(),
        "bad_rate": bad_counts / np.where(row_counts, row_counts, np.nan),
        "woe": np.where(row_counts, compute_weight_of_evidence(good_counts, bad_counts), np.nan),
        "points": np.array([term.points[band.rows[0]] for band in bands]),
        "information_value": np.full(
            len(bands), compute_information_value(good_counts, bad_counts)
        ),
    }


def compute_weight_of_evidence(good: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """ln(share of the good rows / share of the bad rows). A count of 0 is taken as ½."""
    return np.log(good.clip(0.5) / good.sum()) - np.log(bad.clip(0.5) / bad.sum())


def compute_information_value(good: np.ndarray, bad: np.ndarray) -> float:
    """Σ (share of the good rows − share of the bad rows) × weight of evidence."""
    return float((good / good.sum() - bad / bad.sum()) @ compute_weight_of_evidence(good, bad))
