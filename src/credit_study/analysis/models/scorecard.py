"""A points scorecard: band every input, select inputs and cuts, and round to whole points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from credit_study.analysis.columns import is_measured
from credit_study.analysis.models import encoding
from credit_study.analysis.models.classifier import AdditiveClassifier
from credit_study.analysis.models.directions import learn_marginal_direction, refine_directions
from credit_study.analysis.models.matrix import Block, DesignMatrix
from credit_study.analysis.models.selection import (
    Candidate,
    compute_agreement,
    compute_strictness,
    select_cuts,
    select_inputs,
)
from credit_study.analysis.models.solver import Loss, fit_coefficients
from credit_study.analysis.models.table import assign_bands, build_band_table, list_bands
from credit_study.analysis.models.terms import Additive, Term
from credit_study.analysis.models.training import Input, TrainingSet, resolve_inputs, restore_labels
from credit_study.analysis.validation import FrameLike, check_list

FINE_BANDS = 14
MIN_BAND_SHARE = 0.02  # of the rows in which an amount is measured
MIN_EXPECTED_EVENTS = 10  # a band that is expected to hold fewer of either class is sparse
SHORTLIST_FACTOR = 3  # the joint fit has this many times `most_inputs` inputs
MAX_SELECTION_ROWS = 100_000  # inputs and cuts are selected on a sample; points use all rows
LOG_ODDS_QUANTUM = 2.0**-44  # sums of its multiples are exact, so equal totals have equal risks


@dataclass(repr=False, eq=False, kw_only=True)
class Scorecard(AdditiveClassifier):
    """A scorecard: whole points for the bands of a few inputs. More points mean less risk.

    risk = 1 / (1 + odds × 2^((total − base_points) / double))

    Parameters
    ----------
    rising, falling : list, optional
        The inputs along which risk never falls, and never rises. Other amounts learn a direction.
    categories : list, optional
        The numeric inputs whose values are labels. Text is a label by default.
    codes : dict, optional
        Each input's special codes, which are not amounts, such as `{"late": [98]}`.
    floor : int, default 1
        The minimum number of clients that a band may describe.
    balanced : bool, default False
        Whether the two classes have equal total weight in the loss.
    pos_label : optional
        The bad class. Of two numbers it defaults to the greater; text labels have no default.
    most_inputs : int, default 10
        The maximum number of inputs on the card.
    cuts : dict, optional
        Your own bands for an amount, as their upper ends, such as `{"income": [30000, 60000]}`.
    groups : dict, optional
        Your own bands for a category, such as `{"purpose": [["car", "home"], ["other"]]}`.
    required : list, optional
        The inputs that stay on the card, as those in `cuts` and `groups` do.
    penalty : float, default 5
        The ridge penalty.
    base_points, odds, double : float, default 600, 50 and 20
        A total of `base_points` means good-to-bad `odds`, and `double` more points double them.

    Attributes
    ----------
    classes_ : ndarray
        The two labels, sorted.
    table_ : DataFrame
        A row for each band: `input`, `band`, `kind`, `rows`, `share`, `bad_rate`, `woe`, `points`,
        and the input's total `information_value`.
    model_ : Additive
        The lookup tables. `model_.cut_off(0.2)` is the highest total with a risk of 0.2 or more.
    """

    most_inputs: int = 10
    cuts: Mapping[Any, Sequence[float]] | None = None
    groups: Mapping[Any, Sequence[Sequence[Any]]] | None = None
    required: Sequence[Any] = ()
    penalty: float = 5.0
    base_points: float = 600.0
    odds: float = 50.0
    double: float = 20.0

    @property
    def table_(self) -> pd.DataFrame:
        """The card, with a row for each band."""
        tables = [self._tables[name] for name in self.model_.columns]
        return pd.concat(map(pd.DataFrame, tables), ignore_index=True)

    def points(self, X: FrameLike) -> np.ndarray:
        """Compute each row's total points.

        Parameters
        ----------
        X : DataFrame or array
            The columns that `fit` saw, in the same order.

        Returns
        -------
        ndarray of int
            The totals. A higher total means a lower risk.
        """
        return self.model_.compute_points(self._prepare_inputs(X))

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.most_inputs, "most_inputs", Integral, min_val=1)
        for name, minimum in (("base_points", -np.inf), ("odds", 0), ("double", 0)):
            value = getattr(self, name)
            if not (isinstance(value, Real) and minimum < float(value) < np.inf):
                raise ValueError(f"`{name}` must be a finite number over {minimum}; got {value!r}.")
        check_list(self.required, "required")
        self._check_names(self.required, "required")
        self._check_lists_by_input(self.cuts, "cuts", Real)
        self._check_lists_by_input(self.groups, "groups", object)
        for name, groups in (self.groups or {}).items():
            for index, group in enumerate(groups):
                check_list(group, f"groups[{name!r}][{index}]")
        fixed_count = len({*(self.cuts or ()), *(self.groups or ()), *self.required})
        if fixed_count > self.most_inputs:
            raise ValueError(
                f"`cuts`, `groups` and `required` name {fixed_count} inputs; got `most_inputs`="
                f"{self.most_inputs}. Raise most_inputs."
            )

    def _is_declared_category(self, name: Any) -> bool:
        return name in (self.groups or ()) or super()._is_declared_category(name)

    def _describe_input(self, name: Any) -> Input:
        feature, has_cuts = super()._describe_input(name), name in (self.cuts or ())
        if name in (self.groups or ()) and (has_cuts or feature.direction != "free"):
            raise ValueError(f"{name} has groups, so it can have no cuts and no direction.")
        return replace(feature, is_category=feature.is_category and not has_cuts)

    def _fit_model(self, inputs: list[Input], rows: TrainingSet, loss: Loss) -> Additive:
        inputs, resolved_rows = resolve_inputs(inputs, rows)
        matrix, coefficients = self._select_columns(inputs, resolved_rows)
        while True:  # the full fit, or rounding, can leave an input flat or reversed
            coefficients, _ = fit_coefficients(matrix, loss, self.penalty, coefficients)
            model = self._convert_to_points(matrix.build_model(coefficients, rows), matrix, rows)
            model = replace(model, terms=restore_labels(model.terms, inputs))
            self._tables = {
                term.column: build_band_table(term, rows.frame, rows.bad, rows.weights)
                for term in model.terms
            }
            agreements = [
                _measure_agreement(term, self._tables[term.column]) for term in model.terms
            ]
            if min(agreements) > 1e-12 or len(coefficients) == 1:
                return model
            kept = np.ones(len(coefficients), bool)
            kept[matrix.slices[np.argmin(agreements)]] = False
            matrix, coefficients = matrix.select_columns(kept), coefficients[kept]

    def _select_columns(
        self, inputs: list[Input], rows: TrainingSet
    ) -> tuple[DesignMatrix, np.ndarray]:
        """Return the matrix of the selected inputs and cuts, and starting coefficients for it."""
        sample = rows
        if len(rows.bad) > MAX_SELECTION_ROWS:
            indices = np.random.default_rng(0).permutation(len(rows.bad))
            sample = rows.take(indices[:MAX_SELECTION_ROWS])
        candidates = [self._build_candidate(feature, sample, rows) for feature in inputs]
        strengths = [np.inf if item.block.term.by_hand else item.strength for item in candidates]
        shortlist_size = SHORTLIST_FACTOR * max(self.most_inputs, 10)
        shortlist = np.argsort(np.negative(strengths), kind="stable")[:shortlist_size]
        candidates = [candidates[index] for index in sorted(shortlist)]

        matrix = DesignMatrix([candidate.block for candidate in candidates])
        loss = Loss.from_training_set(sample, self.balanced)
        rough, quadratic = fit_coefficients(matrix, loss, self.penalty, rough=True)
        matrix = refine_directions(matrix, loss, rough)
        quadratic = replace(quadratic, signs=matrix.signs)
        strictness = compute_strictness(sample)
        kept = select_inputs(quadratic, matrix.slices, candidates, self.most_inputs, strictness)
        kept = select_cuts(quadratic, matrix.slices, candidates, kept, strictness)
        matrix = matrix.select_columns(kept)
        if sample is not rows:
            matrix = DesignMatrix([block.encode_rows(rows) for block in matrix.blocks])
        return matrix, quadratic.minimize(kept)[kept]

    def _build_candidate(self, feature: Input, sample: TrainingSet, rows: TrainingSet) -> Candidate:
        if self.groups and feature.name in self.groups:
            term = encoding.encode_groups(feature, rows, self.groups[feature.name])
            term = _accept_user_bands(term, rows)
        elif self.cuts and feature.name in self.cuts:
            term = encoding.encode_cuts(feature, rows, self.cuts[feature.name])
            term = _accept_user_bands(term, rows)
        elif feature.is_category:
            term = encoding.encode_ranked_category(feature, sample)
        else:
            margin = 1 if sample is rows else 1.1  # a band may be smaller outside the sample
            term = encoding.encode_steps(feature, sample, FINE_BANDS, margin * MIN_BAND_SHARE)
            term = _drop_if_rarely_measured(term, sample)
        if feature.name in list(self.required):
            term = replace(term, by_hand=[*term.by_hand, "required"])
        block = Block.from_term(term, sample)
        if feature.is_category and not term.bands:
            block = replace(block, signs=np.ones_like(block.signs))
            return Candidate.from_block(block, sample, ranking_bias=len(term.levels))
        if not feature.is_category and feature.direction == "free":
            block = learn_marginal_direction(block, sample)
        return Candidate.from_block(block, sample)

    def _convert_to_points(
        self, model: Additive, matrix: DesignMatrix, rows: TrainingSet
    ) -> Additive:
        """Apply points = offset − factor × log-odds, where factor = double / ln 2.

        The inputs share the offset. The log-odds are then recomputed from the whole points.
        """
        factor = self.double / np.log(2)
        offset = self.base_points - factor * np.log(self.odds)
        target_mean, mean_total, terms = offset - factor * model.base, 0.0, []
        for index, (term, block) in enumerate(zip(model.terms, matrix.blocks, strict=True)):
            # Sharing out only the remainder compensates for the rounding of earlier inputs.
            term_offset = (target_mean - mean_total) / (len(model.terms) - index)
            row_counts = block.sum_by_cell(rows.weights)
            points = np.round(term_offset - factor * term.table)
            points = _cap_sparse_bands(term, points, row_counts, rows.bad_rate)
            mean = points @ row_counts / rows.row_count
            table = _quantize(mean / factor) - points * _quantize(1 / factor)
            term = replace(term, table=table, points=points.astype(int).tolist())
            terms.append(_merge_equal_bands(term))
            mean_total += mean
        return Additive(terms, _quantize((offset - mean_total) / factor))


def _accept_user_bands(term: Term, rows: TrainingSet) -> Term:
    """Mark `term` as banded by the user. Raise if a band has fewer than `floor` clients."""
    bands, floor = list_bands(term), rows.clients.floor
    client_counts = rows.clients.count_clients(assign_bands(term, rows.frame), len(bands))
    for band, client_count in zip(bands, client_counts, strict=True):
        if band.kind in ("band", "value") and client_count < floor:
            problem = f"under {floor} clients" if client_count else "no rows"
            raise ValueError(
                f"the band {band} of {term.column} has {problem} in a fit. Join it to another."
            )
    return replace(term, by_hand=["bands"])


def _drop_if_rarely_measured(term: Term, rows: TrainingSet) -> Term:
    """Remove all columns if the measured rows are too few, or too few clients, to be a band."""
    if term.nodes:
        return term
    measured = is_measured(rows.frame[term.column].to_numpy(), term.levels)
    is_rare = rows.weights[measured].sum() < rows.min_rows
    if is_rare or rows.clients.is_below_floor(measured, 2)[1]:
        return replace(term, table=term.table[:, :0])
    return term


def _cap_sparse_bands(
    term: Term, points: np.ndarray, row_counts: np.ndarray, bad_rate: float
) -> np.ndarray:
    """Keep bands with too few rows to show that they are safe from getting the best points.

    A sparse range of amounts, or group of levels, gets at most the points of the best other band.
    Sparse codes, missing values and unlisted levels get at most the mean, and less than the best.
    """
    min_rows = MIN_EXPECTED_EVENTS / min(bad_rate, 1 - bad_rate)
    ordinary_count = len(term.levels) if term.shape == "codes" else term.first_level
    is_special = np.arange(len(points)) >= ordinary_count
    # Ordinary cells with equal points form one band.
    same_band_counts = np.equal.outer(points, points) @ (row_counts * ~is_special)
    is_sparse = np.where(is_special, row_counts, same_band_counts) < min_rows
    if is_sparse.all():
        return points
    best = points[~is_sparse].max()
    points = np.minimum(points, best)
    if (mean := np.average(points, weights=row_counts)) < best:
        capped = np.minimum(points, min(round(mean), best - 1))
        points = np.where(is_special & is_sparse, capped, points)
    return points


def _measure_agreement(term: Term, table: dict[str, Any]) -> float:
    """Return a positive number if the input's points agree with its weights of evidence."""
    if term.by_hand:
        return np.inf
    return float(compute_agreement(-table["points"], table["share"], table["woe"]))


def _quantize(log_odds: float) -> float:
    return round(log_odds / LOG_ODDS_QUANTUM) * LOG_ODDS_QUANTUM


def _merge_equal_bands(term: Term) -> Term:
    """Merge adjacent bands with equal points, unless they are the user's own."""
    if term.shape != "steps" or "bands" in term.by_hand:
        return term
    cuts = np.flatnonzero(np.diff(term.points[: term.first_level]))
    rows = np.append(cuts, np.arange(term.first_level - 1, len(term.table)))
    nodes, points = [term.nodes[cut] for cut in cuts], [term.points[row] for row in rows]
    return replace(term, nodes=nodes, table=term.table[rows], points=points)
