"""Fit one experiment's recipe to some rows."""

from dataclasses import replace
from typing import Any

from credit_study.analysis.models.classifier import AdditiveClassifier
from credit_study.analysis.models.gam import MonotoneGAM
from credit_study.analysis.models.scorecard import Scorecard
from credit_study.study.config import ADDITIVE, BASELINES, NAMING, TREES
from credit_study.study.messages import StudyError
from credit_study.study.models.estimators import fit_classifier
from credit_study.study.models.fitted import Model
from credit_study.study.models.recipe import Recipe
from credit_study.study.rows import Rows

BOOSTERS = ("boosting", "lightgbm", "xgboost")
BY_HAND = ("cuts", "groups", "required")
OWN = "the user's own"
# The models that each setting acts on.
HONOURED_BY = {
    "rising": (*ADDITIVE, *BOOSTERS),
    "falling": (*ADDITIVE, *BOOSTERS),
    "directions": (*ADDITIVE, *BOOSTERS),
    "penalty": ADDITIVE,
    **dict.fromkeys(("most_inputs", *BY_HAND), ("scorecard",)),
    "log": ("logistic", OWN),
    "as_amounts": (*ADDITIVE, *TREES, OWN),
    "class_weight": (*ADDITIVE, *TREES),
    "calibrate": (*ADDITIVE, *TREES, OWN),
    "settings": (*ADDITIVE, *TREES, OWN),
}


def check(recipe: Recipe) -> None:
    """A setting works or stops. One that came through `like` from another model is let be."""
    spec = recipe.spec
    model = spec.model if spec.model in (*ADDITIVE, *TREES, *BASELINES) else OWN
    for name, models in HONOURED_BY.items():
        changed = getattr(spec, name) != type(spec).model_fields[name].default
        if name in spec.model_fields_set and changed and model not in models:
            raise _wrong(recipe, f"{name} does nothing for the model {spec.model}. Remove it.")
    for name in sorted({*NAMING, *BY_HAND} & spec.model_fields_set):
        named = getattr(spec, name)
        absent = [one for one in named if one not in recipe.columns]
        # A set with a direction may have members that this experiment leaves out.
        if absent and (name in BY_HAND or len(absent) == len(named)):
            raise _wrong(recipe, f"{name} names {absent[0]}, which is not among its inputs.")
    if both := [name for name in spec.rising if name in spec.falling]:
        raise _wrong(recipe, f"{both[0]} is both rising and falling. Keep it in one list.")
    if model == "scorecard" and "directions" in spec.model_fields_set and spec.directions == "free":
        raise _wrong(recipe, "a scorecard's directions cannot be free. Remove directions.")
    if model in ADDITIVE and recipe.directed and (spec.calibrate or spec.settings):
        name = "calibrate" if spec.calibrate else "settings"
        raise _wrong(recipe, f"{name} does not work on a scorecard or with directions. Remove it.")


def _wrong(recipe: Recipe, problem: str) -> StudyError:
    return StudyError(f"study.yml: in {recipe.id}, {problem}")


def fit(recipe: Recipe, rows: Rows) -> Model:
    spec = recipe.spec
    if spec.model not in HONOURED_BY["rising"]:  # they may have come through `like`
        free = tuple(replace(one, direction="free") for one in recipe.inputs)
        recipe = replace(recipe, inputs=free, spec=spec.model_copy(update={"directions": "free"}))
    try:
        if not spec.additive:
            return fit_classifier(recipe, rows)
        penalty = recipe.gap_penalty(rows.frame) if recipe.gap_penalty else None
        model = _additive(recipe, rows.floor)
        frame = rows.frame[recipe.columns]
        return model.fit(frame, rows.bad, clients=rows.clients, fairness_penalty=penalty).model_
    except ValueError as error:
        raise _wrong(recipe, str(error)) from error


def _additive(recipe: Recipe, floor: int) -> AdditiveClassifier:
    spec, inputs, scale = recipe.spec, recipe.inputs, recipe.scale
    shared: dict[str, Any] = {
        "rising": [one.name for one in inputs if one.direction == "rising"],
        "falling": [one.name for one in inputs if one.direction == "falling"],
        "categories": [one.name for one in inputs if one.is_category],
        "codes": {one.name: one.codes for one in inputs},
        "floor": floor,
        "balanced": spec.class_weight,
        "penalty": recipe.penalty,
    }
    if spec.model == "scorecard":
        shared |= {"base_points": scale.points, "odds": scale.odds, "double": scale.double}
        return Scorecard(
            most_inputs=spec.most_inputs,
            cuts={name: spec.cuts[name] for name in recipe.columns if name in spec.cuts},
            groups={name: spec.groups[name] for name in recipe.columns if name in spec.groups},
            required=[name for name in recipe.columns if name in spec.required],
            **shared,
        )
    settings = {"random_state": recipe.seed} | spec.settings if spec.settings else None
    return MonotoneGAM(directions=spec.directions, curve=recipe.curve, settings=settings, **shared)
