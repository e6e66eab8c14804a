"""Select a scorecard's inputs and cuts by backward elimination on Wald's χ², from one joint fit."""

from dataclasses import dataclass

import numpy as np

from credit_study.analysis.models.matrix import Block
from credit_study.analysis.models.solver import Quadratic
from credit_study.analysis.models.table import compute_weight_of_evidence
from credit_study.analysis.models.training import TrainingSet

MAX_CUTS = 5
MIN_CUT_CHI_SQUARE = 0.5
MIN_INPUT_CHI_SQUARE = 4  # in excess of the input's degrees of freedom
STRICT_EVENTS = 500  # the rows of the rarer class from which these minimums apply in full


@dataclass(frozen=True)
class Candidate:
    block: Block
    ranking_bias: float  # the χ² that ranking a category's levels by bad rate yields by chance
    strength: float  # the marginal χ², less its degrees of freedom
    agreement: np.ndarray  # `compute_agreement` of each column

    @classmethod
    def from_block(cls, block: Block, rows: TrainingSet, ranking_bias: float = 0) -> Candidate:
        row_counts = block.sum_by_cell(rows.weights)
        bad_counts = block.sum_by_cell(rows.weights * rows.bad)
        squares = ((bad_counts - rows.bad_rate * row_counts) ** 2 / row_counts.clip(1)).sum()
        strength = squares / (rows.bad_rate * (1 - rows.bad_rate)) - np.count_nonzero(row_counts)
        woe = compute_weight_of_evidence(row_counts - bad_counts, bad_counts)
        agreement = compute_agreement(block.term.table, row_counts / rows.row_count, woe)
        return cls(block, ranking_bias, strength, agreement)


def compute_agreement(log_odds: np.ndarray, shares: np.ndarray, woe: np.ndarray) -> np.ndarray:
    """Return the covariance, over the rows, of the bands' `log_odds` with their −`woe`."""
    woe = np.nan_to_num(woe)  # an empty band has none
    return shares * (shares @ woe - woe) @ log_odds


def compute_strictness(rows: TrainingSet) -> float:
    """Return the factor, up to 1, that scales the χ² which an input or a cut must reach.

    A small sample lacks the power to confirm real effects, and there the ridge penalty predicts
    better than elimination does.
    """
    event_count = rows.row_count * min(rows.bad_rate, 1 - rows.bad_rate)
    return min(event_count / STRICT_EVENTS, 1) ** 2


def select_inputs(
    quadratic: Quadratic,
    slices: list[slice],
    candidates: list[Candidate],
    max_inputs: int,
    strictness: float,
) -> np.ndarray:
    """Return a mask of the coefficients that remain after eliminating the weakest inputs.

    An input's χ² is wᵀ·V⁻¹·w, less its value by chance. Inputs go one at a time, because each of
    two duplicates adds little to the other. Any that opposes its weights of evidence goes first.
    """
    kept = np.ones(len(quadratic.signs), bool)
    optional = [index for index, item in enumerate(candidates) if not item.block.term.by_hand]
    max_optional = max_inputs - (len(candidates) - len(optional))
    nonzero, coefficients, covariance = _estimate_nonzero(quadratic, kept)
    positions = [slice(*np.searchsorted(nonzero, [span.start, span.stop])) for span in slices]
    while optional:
        ranks = {}
        for index in optional:
            candidate, span = candidates[index], positions[index]
            estimates = coefficients[span]
            wald = estimates @ np.linalg.solve(covariance[span, span], estimates)
            agrees = candidate.agreement[nonzero[span] - slices[index].start] @ estimates >= 0
            excess = wald - strictness * len(estimates) - candidate.ranking_bias
            ranks[index] = (agrees, round(excess, 9))  # so that rounding error breaks no tie
        weakest = min(ranks, key=ranks.__getitem__)
        agrees, chi_square = ranks[weakest]
        is_significant = chi_square > strictness * MIN_INPUT_CHI_SQUARE or len(optional) == 1
        if len(optional) <= max_optional and agrees and is_significant:
            break
        optional.remove(weakest)
        kept[slices[weakest]] = False
        _condition_on_zero(coefficients, covariance, positions[weakest])
    return kept


def select_cuts(
    quadratic: Quadratic,
    slices: list[slice],
    candidates: list[Candidate],
    kept: np.ndarray,
    strictness: float,
) -> np.ndarray:
    """Narrow the mask `kept` by eliminating weak cuts, and any beyond `MAX_CUTS` for one input.

    The user's own cuts all stay, and so does the last cut of a required input.
    """
    is_optional, min_cuts = quadratic.signs != 0, np.zeros(len(kept))
    for candidate, span in zip(candidates, slices, strict=True):
        is_optional[span] &= "bands" not in candidate.block.term.by_hand
        min_cuts[span] = "required" in candidate.block.term.by_hand
    nonzero, coefficients, covariance = _estimate_nonzero(quadratic, kept)
    signs, is_cut = quadratic.signs[nonzero], is_optional[nonzero]
    input_indices = np.searchsorted([span.start for span in slices], nonzero, side="right")
    while True:
        cut_counts = np.bincount(input_indices, is_cut)[input_indices]
        variances = np.where(is_cut, covariance.diagonal(), 1)
        chi_squares = (signs * coefficients * np.abs(coefficients) / variances).round(9)
        is_weak = (chi_squares < strictness * MIN_CUT_CHI_SQUARE) & (cut_counts > min_cuts[nonzero])
        removable = np.flatnonzero(is_cut & (is_weak | (cut_counts > MAX_CUTS)))
        if not len(removable):
            break
        weakest = removable[chi_squares[removable].argmin()]
        _condition_on_zero(coefficients, covariance, slice(weakest, weakest + 1))
        is_cut[weakest] = False
    kept = kept & ~is_optional
    kept[nonzero[is_cut]] = True
    return kept


def _condition_on_zero(coefficients: np.ndarray, covariance: np.ndarray, removed: slice) -> None:
    """Update the Gaussian estimate in place, given that the coefficients `removed` are zero."""
    regression = np.linalg.solve(covariance[removed, removed], covariance[removed])
    coefficients -= coefficients[removed] @ regression
    covariance -= covariance[:, removed] @ regression


def _estimate_nonzero(
    quadratic: Quadratic, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the indices, values and covariance of the non-zero coefficients."""
    coefficients = quadratic.minimize(kept)
    nonzero = np.flatnonzero(coefficients)
    covariance = np.linalg.inv(quadratic.hessian[np.ix_(nonzero, nonzero)])
    return nonzero, coefficients[nonzero], covariance
