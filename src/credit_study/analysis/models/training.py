"""The training rows, and what is declared about each input."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from credit_study.analysis.bins import Clients
from credit_study.analysis.columns import filter_common_codes, is_categorical, is_measured
from credit_study.analysis.labels import parse_flag
from credit_study.analysis.models.terms import Direction, Term


@dataclass(frozen=True)
class Input:
    name: str
    is_category: bool = False
    codes: tuple[float, ...] = ()  # the special codes of an amount
    direction: Direction = "free"  # as declared
    label_amounts: dict[str, float] | None = None  # set where text is fitted as an amount


@dataclass(frozen=True)
class TrainingSet:
    """Row counts are weighted by `weights`; client counts are not."""

    frame: pd.DataFrame
    bad: np.ndarray
    weights: np.ndarray
    clients: Clients
    is_bad_class_known: bool = True  # if not, `bad` marks an arbitrary one of the two classes

    @cached_property
    def row_count(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def bad_rate(self) -> float:
        return float(self.weights @ self.bad) / self.row_count

    @cached_property
    def is_uniform(self) -> bool:
        """Whether all rows are interchangeable, so that values can be sorted without an argsort."""
        return not np.ptp(self.weights) and not self.clients.has_repeats

    @property
    def min_rows(self) -> int:
        """The number of rows that a value or band needs for a coefficient of its own."""
        return int(np.clip(self.row_count // 100, 10, 50))

    def take(self, rows: np.ndarray) -> TrainingSet:
        return replace(
            self,
            frame=self.frame.iloc[rows],
            bad=self.bad[rows],
            weights=self.weights[rows],
            clients=self.clients.select_rows(rows),
        )


def resolve_inputs(inputs: list[Input], rows: TrainingSet) -> tuple[list[Input], TrainingSet]:
    """Convert text that is not a category to amounts, and drop codes that too few clients hold."""
    resolved, frame = [], rows.frame.copy(deep=False)
    for feature in inputs:
        values = frame[feature.name]
        if not is_categorical(values):
            codes = filter_common_codes(values.to_numpy(), feature.codes, rows.clients)
            feature = replace(feature, codes=codes)
        elif not feature.is_category:
            amounts = _map_labels_to_amounts(values)
            frame[feature.name] = np.append(amounts, np.nan)[values.cat.codes]
            feature = replace(feature, codes=(), label_amounts=amounts.sort_values().to_dict())
        resolved.append(feature)
    return resolved, replace(rows, frame=frame)


def _map_labels_to_amounts(values: pd.Series) -> pd.Series:
    """Return each label's rank if the labels are ordered, and otherwise the number it spells."""
    labels = values.cat.categories
    if values.cat.ordered:
        return pd.Series(range(len(labels)), labels, float)
    amounts = np.array([parse_flag(label) for label in labels], float)
    if np.isnan(amounts).any():
        amounts = pd.to_numeric(labels, errors="coerce")
    if len(words := labels[~np.isfinite(amounts)]):
        raise ValueError(
            f"{values.name} holds text, such as '{words[0]}', so it can have no direction and no "
            "cuts. Recode each of its labels to a number."
        )
    return pd.Series(amounts, labels, float)


def restore_labels(terms: list[Term], inputs: list[Input]) -> list[Term]:
    """Undo `resolve_inputs`, so that text is looked up by label. A new label counts as missing."""
    label_amounts = {feature.name: feature.label_amounts for feature in inputs}
    return [_index_by_label(term, label_amounts[term.column]) for term in terms]


def _index_by_label(term: Term, label_amounts: dict[str, float] | None) -> Term:
    if label_amounts is None:
        return term
    amounts = pd.DataFrame({term.column: [*label_amounts.values(), np.nan, np.nan]})
    rows = term.find_rows(amounts[term.column]).tolist() if term.points else []
    return replace(
        term,
        shape="codes",
        nodes=[],
        levels=list(label_amounts),
        table=term(amounts),
        points=[term.points[row] for row in rows],
        bands=rows[:-2],
    )


class SortedAmounts:
    """The weighted empirical distribution of an input, without missing values and codes."""

    def __init__(self, feature: Input, rows: TrainingSet) -> None:
        values = rows.frame[feature.name].to_numpy()
        self.indices = np.flatnonzero(is_measured(values, feature.codes))
        measured = values[self.indices]
        self.values, self._rows = np.sort(measured), rows
        self._order = self.indices if rows.is_uniform else self.indices[np.argsort(measured)]
        self._cumulative_weights = np.append(0, rows.weights[self._order].cumsum())
        self.row_count = self._cumulative_weights[-1]

    def get_values(self, ranks: np.ndarray | float) -> np.ndarray:
        """Return the values at the weighted ranks `ranks`, which start at 0."""
        if not self.row_count:
            return np.zeros_like(ranks, float)
        indices = np.searchsorted(self._cumulative_weights[1:], ranks, "right")
        return self.values.take(indices, mode="clip")

    def compute_cdf(self, cuts: np.ndarray | float) -> np.ndarray:
        counts = self._cumulative_weights[np.searchsorted(self.values, cuts, "right")]
        return counts / (self.row_count or 1)

    def compute_point_mass(self, values: np.ndarray) -> np.ndarray:
        """Return the share of the rows that equal each of `values`."""
        return self.compute_cdf(values) - self.compute_cdf(np.nextafter(values, -np.inf))

    def merge_small_bins(self, edges: np.ndarray, min_rows: float) -> list[float]:
        clients = self._rows.clients.select_rows(self._order)
        weights = self._rows.weights[self._order]
        return clients.merge_small_bins(self.values, edges, min_rows, weights).tolist()
