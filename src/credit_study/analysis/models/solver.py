"""Ridge logistic regression with sign constraints on some coefficients.

The objective is loss + penalty × Σ coefficient² / 2. The first coefficient is the intercept, which
is not penalised.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import Bounds, minimize, nnls
from scipy.special import expit, logit

from credit_study.analysis.models.matrix import DesignMatrix
from credit_study.analysis.models.training import TrainingSet

MAX_NEWTON_STEPS = 60
# Iteration stops when a step's relative decrease of the objective is below the tolerance.
NEWTON_TOLERANCE, ROUGH_NEWTON_TOLERANCE = 2e-6, 5e-3
LBFGS_TOLERANCE, ROUGH_LBFGS_TOLERANCE = 1e-8, 1e-4
HESSIAN_REFRESH = 1.0  # the Hessian is reused until some row's log-odds have changed this much
THRESHOLD_SOFTNESS = 0.15  # the width, in log-odds, of the fairness penalty's smoothed threshold


@dataclass(frozen=True)
class FairnessPenalty:
    """The penalty rows × strength × ln(ratio of two groups' false-alarm rates)².

    Parameters
    ----------
    members : ndarray of shape (2, rows)
        Whether each row is in the first group, and whether it is in the second.
    threshold : float or ndarray
        The risk at which a row is flagged: one value, or one for each row.
    strength : float
        The weight of the penalty.
    """

    members: np.ndarray
    threshold: float | np.ndarray
    strength: float

    def select_rows(self, rows: np.ndarray) -> FairnessPenalty:
        threshold = np.broadcast_to(self.threshold, self.members.shape[1])[rows]
        return replace(self, members=self.members[:, rows], threshold=threshold)

    def compute_residual(self, log_odds: np.ndarray) -> tuple[float, np.ndarray]:
        """Return r, where the penalty is r² / 2, and its derivative in each row's log-odds."""
        soft_flags = expit((log_odds - logit(self.threshold)) / THRESHOLD_SOFTNESS)
        false_alarms = self.members @ soft_flags + 1
        rates = false_alarms / (self.members.sum(axis=1) + 2)
        shares = self.members[0] / false_alarms[0] - self.members[1] / false_alarms[1]
        scale = np.sqrt(2 * self.strength * len(log_odds))
        derivative = shares * soft_flags * (1 - soft_flags) / THRESHOLD_SOFTNESS
        return scale * np.log(rates[0] / rates[1]), scale * derivative


@dataclass(frozen=True)
class Loss:
    """Weighted log loss, plus an optional fairness penalty."""

    bad: np.ndarray
    weights: np.ndarray
    bad_rate: float
    fairness_penalty: FairnessPenalty | None = None

    @classmethod
    def from_training_set(
        cls,
        rows: TrainingSet,
        balanced: bool = False,
        fairness_penalty: FairnessPenalty | None = None,
    ) -> Loss:
        weights = rows.weights
        if balanced:
            weights = weights * np.where(rows.bad, 0.5 / rows.bad_rate, 0.5 / (1 - rows.bad_rate))
        if fairness_penalty:  # only a good row can be a false alarm
            good_members = fairness_penalty.members * ~rows.bad * rows.weights
            fairness_penalty = replace(fairness_penalty, members=good_members)
        return cls(rows.bad, weights, rows.bad_rate, fairness_penalty)

    def __call__(self, log_odds: np.ndarray) -> float:
        # ln(1 + exp(x)), several times faster than np.logaddexp
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        loss = float((self.weights * (softplus - self.bad * log_odds)).sum())
        if self.fairness_penalty:
            loss += self.fairness_penalty.compute_residual(log_odds)[0] ** 2 / 2
        return loss


@dataclass(frozen=True)
class Quadratic:
    """The objective's local approximation, wᵀ·hessian·w / 2 − linear·w, under sign constraints."""

    hessian: np.ndarray
    linear: np.ndarray
    signs: np.ndarray

    def minimize(self, active: np.ndarray | None = None) -> np.ndarray:
        """Return the minimum, with the coefficients outside the mask `active` fixed at zero."""
        active = np.ones(len(self.linear), bool) if active is None else active
        free = np.flatnonzero(active & (self.signs == 0))
        constrained = np.flatnonzero(active & (self.signs != 0))
        # With the free coefficients first, the factor's lower right block involves only the
        # constrained ones, which makes theirs a non-negative least-squares problem.
        order, n = np.append(free, constrained), len(free)
        factor = cholesky(self.hessian[np.ix_(order, order)])
        target = solve_triangular(factor, self.linear[order], trans="T")
        coefficients = np.zeros(len(self.linear))
        if len(constrained):
            signs = self.signs[constrained]
            magnitudes, _ = nnls(factor[n:, n:] * signs, target[n:], maxiter=30 * len(signs))
            coefficients[constrained] = signs * magnitudes
        remainder = target[:n] - factor[:n, n:] @ coefficients[constrained]
        coefficients[free] = solve_triangular(factor[:n, :n], remainder)
        return coefficients


def fit_coefficients(
    matrix: DesignMatrix,
    loss: Loss,
    penalty: float,
    start: np.ndarray | None = None,
    rough: bool = False,
) -> tuple[np.ndarray, Quadratic]:
    """Minimise by Newton's method. Return the coefficients and the last quadratic approximation."""
    ridge = _make_ridge(matrix, penalty)
    coefficients = np.append(logit(loss.bad_rate), 0 * ridge[1:]) if start is None else start
    log_odds = matrix.multiply(coefficients)
    objective = loss(log_odds) + ridge @ coefficients**2 / 2
    hessian_log_odds = None
    for _ in range(MAX_NEWTON_STEPS):
        risk = expit(log_odds)
        if hessian_log_odds is None or np.abs(log_odds - hessian_log_odds).max() > HESSIAN_REFRESH:
            information = matrix.compute_gram(loss.weights * risk * (1 - risk)) + np.diag(ridge)
            hessian_log_odds = log_odds
        hessian = information
        gradient = matrix.multiply_transposed(loss.weights * (risk - loss.bad))
        gradient += ridge * coefficients
        if loss.fairness_penalty:  # the Gauss–Newton approximation
            residual, derivative = loss.fairness_penalty.compute_residual(log_odds)
            jacobian = matrix.multiply_transposed(derivative)
            gradient += residual * jacobian
            hessian = hessian + np.outer(jacobian, jacobian)
        quadratic = Quadratic(hessian, hessian @ coefficients - gradient, matrix.signs)
        target = quadratic.minimize()
        expected_decrease = gradient @ (coefficients - target)
        log_odds_step = matrix.multiply(target - coefficients)
        for step_size in 0.5 ** np.arange(20):
            candidate = (1 - step_size) * coefficients + step_size * target
            candidate_log_odds = log_odds + step_size * log_odds_step
            candidate_objective = loss(candidate_log_odds) + ridge @ candidate**2 / 2
            if candidate_objective < objective + 1e-9:
                break
        coefficients, log_odds, objective = candidate, candidate_log_odds, candidate_objective
        if expected_decrease < objective * (ROUGH_NEWTON_TOLERANCE if rough else NEWTON_TOLERANCE):
            break
    return coefficients, quadratic


def fit_coefficients_lbfgs(
    matrix: DesignMatrix, loss: Loss, penalty: float, rough: bool = False
) -> np.ndarray:
    """Minimise by L-BFGS-B, whose cost is linear in the number of columns; Newton's is cubic.

    It works on centred columns scaled by the Hessian's diagonal, where it needs far fewer steps.
    """
    ridge, shares = _make_ridge(matrix, penalty), loss.weights / loss.weights.sum()
    means = np.append(0, matrix.multiply_transposed(shares)[1:])
    squares = [block.sum_by_cell(shares) @ block.term.table**2 for block in matrix.blocks]
    variances = (np.concatenate([[1], *squares]) - means**2).clip(0)
    information = loss.weights.sum() * loss.bad_rate * (1 - loss.bad_rate)
    scales = 1 / np.sqrt(information * variances + ridge)

    def unscale(scaled: np.ndarray) -> np.ndarray:
        coefficients = scaled * scales
        coefficients[0] += logit(shares @ loss.bad) - means @ coefficients
        return coefficients

    def evaluate_objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = unscale(scaled)
        log_odds = matrix.multiply(coefficients)
        row_gradients = loss.weights * (expit(log_odds) - loss.bad)
        if loss.fairness_penalty:
            residual, derivative = loss.fairness_penalty.compute_residual(log_odds)
            row_gradients += residual * derivative
        gradient = matrix.multiply_transposed(row_gradients) + ridge * coefficients
        objective = loss(log_odds) + ridge @ coefficients**2 / 2
        return objective, (gradient - gradient[0] * means) * scales

    result = minimize(
        evaluate_objective,
        np.zeros(len(scales)),
        method="L-BFGS-B",
        jac=True,
        bounds=Bounds(
            np.where(matrix.signs > 0, 0, -np.inf), np.where(matrix.signs < 0, 0, np.inf)
        ),
        options={"ftol": ROUGH_LBFGS_TOLERANCE if rough else LBFGS_TOLERANCE},
    )
    return unscale(result.x)


def _make_ridge(matrix: DesignMatrix, penalty: float) -> np.ndarray:
    if not 0 < penalty < np.inf:
        raise ValueError(f"`penalty` must be finite and above zero; got {penalty!r}.")
    return np.append(0, np.full(len(matrix.signs) - 1, penalty))
