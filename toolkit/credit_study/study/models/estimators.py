"""The models that a library fits, and the user's own."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
lazy from lightgbm import LGBMClassifier
lazy from xgboost import XGBClassifier

from credit_study.analysis.bins import round_significant
from credit_study.analysis.columns import is_categorical
from credit_study.analysis.models.directions import learn_monotone_direction
from credit_study.analysis.models.encoding import (
    append_indicators,
    compute_round_quantiles,
    encode_amount,
    encode_category,
)
from credit_study.analysis.models.gam import make_logistic_regression
from credit_study.analysis.models.matrix import Block
from credit_study.analysis.models.terms import SIGNS, Shape, Term, build_design_matrix
from credit_study.analysis.models.training import (
    Input,
    SortedAmounts,
    TrainingSet,
    resolve_inputs,
    restore_labels,
)
from credit_study.study.config import TREES
from credit_study.study.messages import suggestion
from credit_study.study.models.fitted import Classifier, predict
from credit_study.study.models.recipe import Recipe
from credit_study.study.rows import Rows

TREE_ROWS = 20_000  # the most that one tree of a forest draws
TREE_BANDS = 255  # the most in a private study, as in the boosters' own histograms


def fit_classifier(recipe: Recipe, rows: Rows) -> Classifier:
    training = TrainingSet(rows.frame, rows.bad, np.ones(len(rows)), rows.gate)
    inputs = [
        replace(
            one,
            is_category=one.direction == "free"
            and (one.is_category or is_categorical(rows.frame[one.name])),
        )
        for one in recipe.inputs
    ]
    inputs, training = resolve_inputs(inputs, training)
    blocks = (Block.from_term(_term(recipe, one, training), training) for one in inputs)
    terms = restore_labels([block.term for block in blocks], inputs)
    matrix = build_design_matrix(terms, rows.frame)
    sample = np.sort(matrix[:: 1 + len(matrix) // 2000], axis=0)  # gaps sort last
    middle = ((~np.isnan(sample)).sum(axis=0) - 1) // 2
    typical = sample[middle, np.arange(matrix.shape[1])]
    if not rows.gate.is_public:  # a median is some client's own value
        typical = round_significant(typical, 3)
    return Classifier(terms, _fitted(recipe, terms, matrix, rows), typical)


def _term(recipe: Recipe, one: Input, rows: TrainingSet) -> Term:
    """A tree takes numbers as they are, a gap as a gap, and a mark for each special code."""
    tree = recipe.spec.model in TREES
    if is_categorical(rows.frame[one.name]) or (one.is_category and not tree):
        return encode_category(one, rows)
    if not tree:
        return encode_amount(one, rows, recipe.curve)
    if recipe.learns_directions and not one.is_category and one.direction == "free":
        one = learn_monotone_direction(one, rows)
    marks = np.eye(len(one.codes) + 2)[:, : len(one.codes)]
    shape: Shape = "linear"
    nodes, heights = [0.0, 1.0], np.arange(2.0)
    if (
        not rows.clients.is_public
    ):  # a tree splits at clients' own values, so it is given only bands
        amounts, floor = SortedAmounts(one, rows), rows.clients.floor
        nodes = amounts.merge_small_bins(
            compute_round_quantiles(amounts, np.linspace(0, 1, TREE_BANDS), floor), floor
        )
        shape, heights = "steps", np.arange(len(nodes) + 1.0)
    table = append_indicators(heights[:, None], np.array([np.nan]), marks)
    return Term(one.name, shape, nodes, list(one.codes), table, one.direction)


def _fitted(recipe: Recipe, terms: list[Term], matrix: np.ndarray, rows: Rows) -> Any:
    try:
        estimator = _users(recipe) if recipe.make_classifier else _built_in(recipe, terms, rows)
        if recipe.spec.calibrate:
            estimator = CalibratedClassifierCV(estimator, method="isotonic", cv=3, ensemble=False)
        estimator.fit(matrix, rows.bad)
        if recipe.make_classifier:
            predict(estimator, matrix[:100])  # so that a failure comes here, with its name
    except Exception as error:
        if not (recipe.make_classifier or recipe.spec.settings):
            raise
        problem = f"{recipe.spec.model} could not be fitted. {type(error).__name__}: {error}"
        raise ValueError(problem) from error
    return estimator


def _users(recipe: Recipe) -> Any:
    assert recipe.make_classifier
    estimator = recipe.make_classifier(**recipe.spec.settings)
    if not hasattr(estimator, "predict_proba"):
        raise TypeError(f"it gave a {type(estimator).__name__}, which has no predict_proba.")
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    for name, value in settings.items():  # a pipeline's steps have names such as tree__random_state
        if name.split("__")[-1] == "random_state" and value is None:
            estimator.set_params(**{name: recipe.seed})
    return estimator


def _built_in(recipe: Recipe, terms: list[Term], rows: Rows) -> Any:
    estimator = _with_defaults(recipe, terms, rows)
    known = list(estimator.get_params())
    for name in recipe.spec.settings:
        if name not in known:  # LightGBM and XGBoost would let it pass
            raise ValueError(f"it has no setting {name}. {suggestion(name, known)}")
    return estimator.set_params(**recipe.spec.settings)


def _with_defaults(recipe: Recipe, terms: list[Term], rows: Rows) -> Any:
    spec, bad, signs = recipe.spec, rows.bad, []
    for term in terms:  # an amount's own column comes before its marks
        signs += [SIGNS.get(term.direction, 0)] + [0] * (term.table.shape[1] - 1)
    weight = "balanced" if spec.class_weight else None
    common = {"class_weight": weight, "random_state": recipe.seed}
    boosted: dict[str, Any] = {
        "n_estimators": 200,
        "learning_rate": 0.04,
        "max_depth": 5,
        "colsample_bytree": 0.6,
        "reg_lambda": 10,
        "scale_pos_weight": float((~bad).sum() / bad.sum()) if spec.class_weight else 1.0,
        "random_state": recipe.seed,
        "n_jobs": 1,
    }
    match spec.model:
        case "boosting":
            held = signs if any(signs) else None
            return HistGradientBoostingClassifier(monotonic_cst=held, **common)
        case "forest":
            drawn = min(len(bad) * 3 // 10, TREE_ROWS)
            return RandomForestClassifier(60, min_samples_leaf=10, max_samples=drawn, **common)
        case "lightgbm":
            boosted |= {"deterministic": True, "force_col_wise": True, "verbose": -1}
            return LGBMClassifier(monotone_constraints=signs, **boosted)
        case "xgboost":
            boosted["min_child_weight"] = max(1, rows.floor / 4)  # a row weighs at most ¼
            return XGBClassifier(monotone_constraints=tuple(signs), **boosted)
    return make_logistic_regression(recipe.curve, recipe.penalty, len(signs)).set_params(**common)
