"""Fitted models. Each gives scores, and splits its log-odds exactly among its inputs."""

import base64
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
lazy from skops import io as skops_io
lazy from xgboost import DMatrix

from credit_study.analysis.models.terms import (
    Additive,
    Term,
    build_design_matrix,
    get_column_slices,
)
from credit_study.study.messages import StudyError

# Beyond scikit-learn's public estimators, a stored model may hold these types and no others.
TRUSTED = [
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.tree._tree.Tree",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
]
CHUNK_ROWS = 50_000  # a classifier's design matrix is built so many rows at a time


@dataclass(frozen=True)
class Classifier:
    """Any other classifier, on the design matrix of its terms."""

    terms: list[Term]
    estimator: Any
    typical: np.ndarray  # a median row of the design matrix

    @property
    def columns(self) -> list[str]:
        return [term.column for term in self.terms]

    def predict_risk(self, frame: pd.DataFrame) -> np.ndarray:
        scores = np.empty(len(frame))
        for start in range(0, len(frame), CHUNK_ROWS):
            chunk = slice(start, start + CHUNK_ROWS)
            scores[chunk] = predict(
                self.estimator, build_design_matrix(self.terms, frame.iloc[chunk])
            )
        return scores

    def explain(self, frame: pd.DataFrame) -> tuple[float, pd.DataFrame]:
        matrix = build_design_matrix(self.terms, frame)
        shap = self._shap(matrix)
        if shap is None:
            base, parts = self._from_typical(matrix)
        else:
            base = shap[0, -1]
            parts = [shap[:, span].sum(axis=1) for span in get_column_slices(self.terms)]
        by_column = dict(zip(self.columns, parts, strict=True))
        return float(base), pd.DataFrame(by_column, index=frame.index)

    def _shap(self, matrix: np.ndarray) -> np.ndarray | None:
        """SHAP values, from the boosters that compute their own."""
        if hasattr(self.estimator, "booster_"):
            return self.estimator.predict(matrix, pred_contrib=True)
        if hasattr(self.estimator, "get_booster"):
            booster = self.estimator.get_booster()
            return booster.predict(DMatrix(matrix), pred_contribs=True).astype(float)
        return None

    def _from_typical(self, matrix: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """Turn a typical row into each real one, input by input. Average the two orders."""
        base = _log_odds(predict(self.estimator, self.typical[None]))[0]
        points = np.zeros((len(self.terms), len(matrix)))
        for step in (1, -1):
            rows, before = np.tile(self.typical, (len(matrix), 1)), base
            for place, span in list(enumerate(get_column_slices(self.terms)))[::step]:
                rows[:, span] = matrix[:, span]
                after = _log_odds(predict(self.estimator, rows))
                points[place] += (after - before) / 2
                before = after
        return base, list(points)


Model = Additive | Classifier


def predict(estimator: Any, matrix: np.ndarray) -> np.ndarray:
    scores = np.asarray(estimator.predict_proba(matrix), float)[:, 1]
    if len(wrong := scores[~((scores >= 0) & (scores <= 1))]):
        raise StudyError(
            f"The classifier {type(estimator).__name__} gave the score {wrong[0]}. Make its "
            "predict_proba give a probability for every row, or remove its experiment."
        )
    return scores


def _log_odds(scores: np.ndarray) -> np.ndarray:
    inside = np.clip(scores, 1e-12, 1 - 1e-12)
    return np.log(inside / (1 - inside))


def dump_model(model: Model) -> dict[str, Any]:
    """As data that JSON can hold. Nothing is pickled, so loading a model runs no code."""
    terms = [asdict(term) | {"table": term.table.tolist()} for term in model.terms]
    if isinstance(model, Additive):
        return {"terms": terms, "base": model.base}
    packed = base64.b64encode(_packed(model.estimator)).decode()
    return {"terms": terms, "estimator": packed, "typical": model.typical.tolist()}


def _packed(estimator: Any) -> bytes:
    problem = f"The champion, {type(estimator).__name__}, cannot be stored without pickle"
    advice = "Build it from scikit-learn's own parts, or choose another champion."
    try:
        packed = skops_io.dumps(estimator)
    except Exception as error:  # it may hold anything that the user's function put in it
        raise StudyError(f"{problem}: {error}. {advice}") from error
    if unknown := sorted(set(skops_io.get_untrusted_types(data=packed)) - set(TRUSTED)):
        raise StudyError(f"{problem}: it holds {', '.join(unknown)}. {advice}")
    return packed


def load_model(stored: dict[str, Any]) -> Model:
    terms = [Term(**term | {"table": np.array(term["table"], float)}) for term in stored["terms"]]
    if "base" in stored:
        return Additive(terms, stored["base"])
    estimator = skops_io.loads(base64.b64decode(stored["estimator"]), trusted=TRUSTED)
    return Classifier(terms, estimator, np.array(stored["typical"], float))
