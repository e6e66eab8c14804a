"""Learn how risk varies with an amount: rising, falling, or with one significant turn.

The evidence for a shape is the χ² that its isotonic regression explains across the bands.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from credit_study.analysis.columns import is_measured
from credit_study.analysis.models.encoding import encode_steps
from credit_study.analysis.models.matrix import Block, DesignMatrix
from credit_study.analysis.models.solver import Loss
from credit_study.analysis.models.terms import Term
from credit_study.analysis.models.training import Input, TrainingSet

# The χ² that is subtracted from each shape's evidence before the shapes are compared.
SHAPE_PENALTIES = {"rising": 0.0, "falling": 0.0, "valley": 12.0, "peak": 12.0}
COUNT_PENALTIES = SHAPE_PENALTIES | {"falling": 8.0, "peak": np.inf}
MAX_COUNT_MEDIAN = 5  # integers from 0 are a count if their median is at most this


def learn_marginal_direction(block: Block, rows: TrainingSet, may_turn: bool = True) -> Block:
    """Constrain `block` to the shape that best fits its bands' bad rates.

    A count, such as of late payments, rises unless it falls significantly, and never peaks.
    """
    is_count = rows.is_bad_class_known and _is_count(block.term, rows)
    penalties = COUNT_PENALTIES if is_count else SHAPE_PENALTIES
    if not may_turn:
        penalties = penalties | {"valley": np.inf, "peak": np.inf}
    expected_bad = block.sum_by_band(rows.weights) * rows.bad_rate
    residuals = block.sum_by_band(rows.weights * rows.bad) - expected_bad
    evidence = _compute_evidence(expected_bad * (1 - rows.bad_rate), residuals)
    block = _apply_best_shape(block, evidence, penalties)
    return replace(block, evidence=None if is_count else evidence)


def learn_monotone_direction(feature: Input, rows: TrainingSet) -> Input:
    """Learn a direction without a turn, for a linear term or a booster."""
    block = Block.from_term(encode_steps(feature, rows), rows)
    direction = learn_marginal_direction(block, rows, may_turn=False).term.direction
    return replace(feature, direction=direction)


def refine_directions(matrix: DesignMatrix, loss: Loss, coefficients: np.ndarray) -> DesignMatrix:
    """Choose each learnt direction again, except a count's, given a joint fit's `coefficients`.

    An input can be weak alone and strong given the others, as a bill is given its limit. So its
    evidence becomes the mean of its marginal evidence and that of its partial residuals.
    """
    risk = expit(matrix.multiply(coefficients))
    information = loss.weights * risk * (1 - risk)
    residuals = loss.weights * (loss.bad - risk)
    blocks = []
    for block, columns in zip(matrix.blocks, matrix.slices, strict=True):
        if block.evidence is not None:
            band_weights = block.sum_by_band(information)
            effects = (block.term.table @ coefficients[columns])[: len(band_weights)]
            partial_residuals = band_weights * effects + block.sum_by_band(residuals)
            evidence = (_compute_evidence(band_weights, partial_residuals) + block.evidence) / 2
            block = _apply_best_shape(block, evidence, SHAPE_PENALTIES)
        blocks.append(block)
    return DesignMatrix(blocks)


def _is_count(term: Term, rows: TrainingSet) -> bool:
    values = rows.frame[term.column].to_numpy()
    measured = is_measured(values, term.levels)
    if values.min(where=measured, initial=1) != 0:
        return False
    if (values != np.floor(values)).any(where=measured):
        return False
    return bool(np.average(values <= MAX_COUNT_MEDIAN, weights=rows.weights * measured) >= 0.5)


def _compute_evidence(weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Return the χ² of a valley (row 0) and of a peak (row 1) that turn after 0, 1, 2 … bands."""
    weights = weights + 1e-9
    valley = _fit_prefixes(weights, -sums) + _fit_prefixes(weights[::-1], -sums[::-1])[::-1]
    peak = _fit_prefixes(weights, sums) + _fit_prefixes(weights[::-1], sums[::-1])[::-1]
    return np.array([valley, peak])


def _fit_prefixes(weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Return Σ sum² / weight over the pools of a rising isotonic fit to the first 0, 1, 2 … bands.

    Pooling adjacent violators gives all of these in one pass (Stout, 2008).
    """
    pools: list[tuple[float, float]] = []
    chi_squares = [0.0]
    for weight, total in zip(weights.tolist(), sums.tolist(), strict=True):
        chi_square = chi_squares[-1]
        while pools and pools[-1][1] / pools[-1][0] >= total / weight:
            last_weight, last_total = pools.pop()
            chi_square -= last_total**2 / last_weight
            weight, total = weight + last_weight, total + last_total
        pools.append((weight, total))
        chi_squares.append(chi_square + total**2 / weight)
    return np.array(chi_squares)


def _apply_best_shape(block: Block, evidence: np.ndarray, penalties: dict[Any, float]) -> Block:
    valley, peak = evidence.round(6)
    best = {"rising": valley[0], "falling": peak[0], "valley": valley.max(), "peak": peak.max()}
    direction = max(penalties, key=lambda shape: best[shape] - penalties[shape])
    final_sign = 1 if direction in ("rising", "valley") else -1
    signs = block.signs.copy()
    signs[: block.term.first_level - 1] = final_sign
    if direction in ("valley", "peak"):
        by_turn = valley if direction == "valley" else peak
        # The band at the turn fits either side equally well. Count it with the first.
        bands_before_turn = np.flatnonzero(by_turn == by_turn.max())[-1]
        signs[: bands_before_turn - 1] = -final_sign
    return replace(block, term=replace(block.term, direction=direction), signs=signs)
