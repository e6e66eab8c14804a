"""An additive model: a lookup table for each input. Scoring needs only NumPy and pandas."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from credit_study.analysis.columns import find_levels
from credit_study.analysis.labels import NONE_CODE

Shape = Literal["codes", "steps", "spline", "linear", "log"]
Direction = Literal["free", "rising", "falling", "peak", "valley"]  # of risk, as an amount grows
MISSING_ROW, OTHER_ROW = -2, -1  # the last two rows of every table
SIGNS = {"rising": 1, "falling": -1}


@dataclass(frozen=True)
class Term:
    """`table` has rows for the amounts, then one for each level, for missing and for other values.

    codes        no amounts. The last row is for a value that is not among the levels
    steps        a row for each band: up to and including each node, then above the last
    spline       a row for each node, joined by straight lines and flat past the ends
    linear, log  a line through two nodes, in the amount or in its signed logarithm
    """

    column: str
    shape: Shape
    nodes: list[float]
    levels: list[Any]  # a category's values, or an amount's special codes
    table: np.ndarray  # log-odds once fitted; before that, a column for each coefficient
    direction: Direction = "free"
    points: list[int] = field(default_factory=list)  # on a scorecard, for each row of the table
    bands: list[int] = field(default_factory=list)  # each level's band, unless points decide it
    by_hand: list[str] = field(default_factory=list)  # what the user fixed: "bands", "required"

    @property
    def first_level(self) -> int:
        """The table's row for the first level, which is also its number of rows for amounts."""
        return len(self.table) - len(self.levels) - 2

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        values = frame[self.column]
        if self.shape in ("codes", "steps"):
            return self.table.take(self.find_rows(values), axis=0)
        contributions = self.evaluate_curve(values.to_numpy())
        special_rows = self.find_special_rows(values)
        contributions[special_rows >= 0] = self.table[special_rows[special_rows >= 0]]
        return contributions

    def find_rows(self, values: pd.Series) -> np.ndarray:
        """Return each value's row in a table of codes or steps."""
        special_rows = self.find_special_rows(values)
        if self.shape == "codes":
            return np.where(special_rows >= 0, special_rows, len(self.table) + OTHER_ROW)
        amounts, bands = values.to_numpy(), np.zeros_like(special_rows)
        for node in self.nodes:  # with few nodes, this is several times faster than a binary search
            bands += amounts > node
        return np.where(special_rows >= 0, special_rows, bands)

    def find_special_rows(self, values: pd.Series) -> np.ndarray:
        """Return the table's row for each level or missing value, and -1 for other values."""
        if self.shape == "codes":
            level_rows = find_levels(values, self.levels)
            return np.where(values.array.isna(), len(self.table) + MISSING_ROW, level_rows)
        amounts, rows = values.to_numpy(), np.full(len(values), -1, np.int16)
        rows[np.isnan(amounts) | (amounts == NONE_CODE)] = len(self.table) + MISSING_ROW
        for row, code in enumerate(self.levels, self.first_level):
            rows[amounts == code] = row
        return rows

    def evaluate_curve(self, amounts: np.ndarray) -> np.ndarray:
        """Evaluate a spline or a line at `amounts`."""
        node_values = self.table[: len(self.nodes)]
        if self.shape != "spline":
            return node_values[0] + np.multiply.outer(
                self.compute_positions(amounts), node_values[1] - node_values[0]
            )
        if node_values.ndim == 1:
            return np.interp(amounts, self.nodes, node_values)
        fractions, lower_nodes = np.modf(
            self.compute_positions(np.nan_to_num(amounts))
        )  # one search for all columns
        increments = np.diff(self.table, axis=0).take(lower_nodes.astype(int), axis=0)
        return node_values.take(lower_nodes.astype(int), axis=0) + fractions[:, None] * increments

    def compute_positions(self, amounts: np.ndarray) -> np.ndarray:
        """Return fractional node indices: 1.5 is halfway from node 1 to node 2."""
        if self.shape == "spline":
            return np.interp(amounts, self.nodes, np.arange(len(self.nodes)))
        amounts = signed_log(amounts) if self.shape == "log" else amounts
        return (amounts - self.nodes[0]) / (self.nodes[1] - self.nodes[0])


@dataclass(frozen=True)
class Additive:
    """A base in log-odds, plus a term for each input that averages zero on the training set."""

    terms: list[Term]
    base: float

    @property
    def columns(self) -> list[str]:
        return [term.column for term in self.terms]

    @property
    def is_card(self) -> bool:
        return all(term.points for term in self.terms)

    def predict_risk(self, frame: pd.DataFrame) -> np.ndarray:
        log_odds = np.full(len(frame), self.base)
        for term in self.terms:
            log_odds += term(frame)
        return _compute_sigmoid(log_odds)

    def explain(self, frame: pd.DataFrame) -> tuple[float, pd.DataFrame]:
        """Return the base, and each input's contribution to each row's log-odds."""
        by_input = {term.column: term(frame) for term in self.terms}
        return self.base, pd.DataFrame(by_input, index=frame.index)

    def compute_points(self, frame: pd.DataFrame) -> np.ndarray:
        """Return a scorecard's total for each row."""
        by_input = [np.take(term.points, term.find_rows(frame[term.column])) for term in self.terms]
        return np.sum(by_input, axis=0)

    @property
    def log_odds_per_point(self) -> float:
        """The decrease in log-odds for each point on a scorecard."""
        point_range = sum(np.ptp(term.points) for term in self.terms)
        return sum(np.ptp(term.table) for term in self.terms) / max(point_range, 1)

    def cut_off(self, threshold: float) -> int:
        """Return the highest total on a scorecard whose risk is `threshold` or more.

        A point is worth the same log-odds in every table, with no rounding, so this is exact.
        """
        min_total = sum(min(term.points) for term in self.terms)
        max_log_odds = self.base + sum(term.table.max() for term in self.terms)
        point_range = sum(np.ptp(term.points) for term in self.terms)
        risks = _compute_sigmoid(
            max_log_odds - self.log_odds_per_point * np.arange(point_range + 1)
        )
        return int(min_total - 1 + (risks >= threshold).sum())


def _compute_sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -700, 700)))  # SciPy is slow to import


def signed_log(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))


def build_design_matrix(terms: list[Term], frame: pd.DataFrame) -> np.ndarray:
    matrix = np.empty((len(frame), get_column_slices(terms)[-1].stop))
    for term, columns in zip(terms, get_column_slices(terms), strict=True):
        matrix[:, columns] = term(frame)
    return matrix


def get_column_slices(terms: list[Term]) -> list[slice]:
    """Return the slice of each term's columns in the design matrix."""
    ends = np.cumsum([term.table.shape[1] for term in terms])
    return [slice(end - term.table.shape[1], end) for term, end in zip(terms, ends, strict=True)]
