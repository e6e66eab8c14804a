"""A generalised additive model with a monotone or unimodal curve for each amount."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from sklearn.linear_model import LogisticRegression

from credit_study.analysis.models.classifier import AdditiveClassifier
from credit_study.analysis.models.directions import (
    learn_marginal_direction,
    learn_monotone_direction,
    refine_directions,
)
from credit_study.analysis.models.encoding import encode_amount, encode_category, encode_steps
from credit_study.analysis.models.matrix import Block, DesignMatrix
from credit_study.analysis.models.solver import Loss, fit_coefficients, fit_coefficients_lbfgs
from credit_study.analysis.models.terms import Additive, build_design_matrix
from credit_study.analysis.models.training import Input, TrainingSet, resolve_inputs, restore_labels

Curve = Literal["spline", "log", "linear"]
MAX_DENSE_ROWS = 100_000  # above this, the dense matrix for scikit-learn takes too much memory
MAX_NEWTON_COLUMNS = 600  # above this, L-BFGS is faster than Newton's method


@dataclass(repr=False, eq=False, kw_only=True)
class MonotoneGAM(AdditiveClassifier):
    """A generalised additive model: log-odds = base + Σ f(input), by ridge logistic regression.

    Parameters
    ----------
    rising, falling : list, optional
        The inputs along which risk never falls, and never rises.
    categories : list, optional
        The numeric inputs whose values are labels. Text is a label by default.
    codes : dict, optional
        Each input's special codes, which are not amounts, such as `{"late": [98]}`.
    floor : int, default 1
        The minimum number of clients that a band or level in the model may describe.
    balanced : bool, default False
        Whether the two classes have equal total weight in the loss.
    pos_label : optional
        The bad class. Of two numbers it defaults to the greater; text labels have no default.
    directions : {"learnt", "free"}, default "learnt"
        Whether each other amount learns a direction, or one significant turn, or is unconstrained.
    curve : {"spline", "log", "linear"}, default "spline"
        "log" and "linear" are straight lines, in sign(x)·ln(1 + |x|) and in x.
    penalty : float, default 10
        The ridge penalty.
    settings : dict, optional
        Parameters for `LogisticRegression`, which fits the model if no input has a direction.

    Attributes
    ----------
    classes_ : ndarray
        The two labels, sorted.
    model_ : Additive
        The `base` and the `terms`, which hold a lookup table for each input in use.
    """

    directions: Literal["learnt", "free"] = "learnt"
    curve: Curve = "spline"
    penalty: float = 10.0
    settings: Mapping[str, Any] | None = None

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.directions not in ("learnt", "free"):
            raise ValueError(f"`directions` must be 'learnt' or 'free'; got {self.directions!r}.")
        if self.curve not in get_args(Curve):
            raise ValueError(f"`curve` must be one of {get_args(Curve)}; got {self.curve!r}.")

    def _fit_model(self, inputs: list[Input], rows: TrainingSet, loss: Loss) -> Additive:
        inputs, rows = resolve_inputs(inputs, rows)
        matrix = DesignMatrix([self._encode_input(feature, rows) for feature in inputs])
        is_free = self.directions == "free" and all(
            feature.direction == "free" for feature in inputs
        )
        if is_free and (self.settings or len(rows.bad) <= MAX_DENSE_ROWS):
            coefficients = self._fit_unconstrained(matrix, rows, loss)
        else:
            has_learnt = self.curve == "spline" and any(map(self._is_learnt, inputs))
            matrix, coefficients = self._fit_constrained(matrix, loss, has_learnt)
        model = matrix.build_model(coefficients, rows)
        # An input whose effect opposes its direction comes out flat, and is dropped.
        terms = [term for term in model.terms if term.direction == "free" or term.table.any()]
        return replace(model, terms=restore_labels(terms or model.terms[:1], inputs))

    def _is_learnt(self, feature: Input) -> bool:
        is_free_amount = feature.direction == "free" and not feature.is_category
        return self.directions == "learnt" and is_free_amount

    def _encode_input(self, feature: Input, rows: TrainingSet) -> Block:
        if feature.is_category:
            return Block.from_term(encode_category(feature, rows), rows)
        is_learnt = self._is_learnt(feature)
        if self.curve == "spline" and (is_learnt or feature.direction != "free"):
            block = Block.from_term(encode_steps(feature, rows, ramps=True), rows)
            return learn_marginal_direction(block, rows) if is_learnt else block
        if is_learnt:
            feature = learn_monotone_direction(feature, rows)
        return Block.from_term(encode_amount(feature, rows, self.curve), rows)

    def _fit_unconstrained(self, matrix: DesignMatrix, rows: TrainingSet, loss: Loss) -> np.ndarray:
        dense = build_design_matrix([block.term for block in matrix.blocks], rows.frame)
        regression = make_logistic_regression(self.curve, self.penalty, dense.shape[1])
        regression.set_params(**self.settings or {}).fit(dense, rows.bad, loss.weights)
        coefficients = np.append(regression.intercept_, regression.coef_)
        if loss.fairness_penalty:
            coefficients, _ = fit_coefficients(matrix, loss, self.penalty, coefficients)
        return coefficients

    def _fit_constrained(
        self, matrix: DesignMatrix, loss: Loss, has_learnt: bool
    ) -> tuple[DesignMatrix, np.ndarray]:
        """Refine any learnt directions on a rough fit, and then fit in full."""
        log_loss, start = replace(loss, fairness_penalty=None), None
        if len(matrix.signs) > MAX_NEWTON_COLUMNS:
            if has_learnt:
                rough = fit_coefficients_lbfgs(matrix, log_loss, self.penalty, rough=True)
                matrix = refine_directions(matrix, loss, rough)
            return matrix, fit_coefficients_lbfgs(matrix, loss, self.penalty)
        if has_learnt:
            rough, quadratic = fit_coefficients(matrix, log_loss, self.penalty, rough=True)
            matrix = refine_directions(matrix, loss, rough)
            start = replace(quadratic, signs=matrix.signs).minimize()
        return matrix, fit_coefficients(matrix, loss, self.penalty, start)[0]


def make_logistic_regression(curve: str, penalty: float, column_count: int) -> LogisticRegression:
    use_newton = curve == "spline" and column_count < MAX_NEWTON_COLUMNS
    solver = "newton-cholesky" if use_newton else "lbfgs"
    return LogisticRegression(alpha=penalty, solver=solver, max_iter=2000)
