"""The experiments of study.yml, or the default ones, as recipes that are ready to fit."""

from collections.abc import Callable, Mapping
from typing import Any

from credit_study.analysis.labels import format_label, normalize_label
from credit_study.analysis.models.terms import Direction
from credit_study.study.config import INPUT_ROLES, NAMING, Config, Experiment
from credit_study.study.features import recoded
from credit_study.study.messages import StudyError, suggestion
from credit_study.study.models import fitting
from credit_study.study.models.recipe import Input, Recipe
from credit_study.study.rows import Book


def allowed_inputs(book: Book, config: Config) -> list[str]:
    """The columns and features that no leak, benchmark or audit column lies behind."""
    barred = _barred(book, config) | set(config.with_role("audit"))
    names = [*config.with_role(*INPUT_ROLES), *config.features]
    return [name for name in names if not barred & set(config.sources([name]))]


def _barred(book: Book, config: Config) -> set[str | None]:
    return {config.benchmark, *(leak.column for leak in book.leaks)}


def default_experiments(features: list[str], has_rule: bool) -> list[Experiment]:
    plan = [Experiment(id="E01", model="constant")]
    if has_rule:
        plan.append(Experiment(id="E02", model="rule"))
    plan.append(Experiment(id="E03", model="logistic"))
    plan.append(Experiment(id="E04", like="E03", model="spline"))
    plan.append(Experiment(id="E05", like="E03", model="boosting"))
    if features:
        plan.append(Experiment(id="E06", like="E04", add=features))
    plan.append(Experiment(id="E07", like="E06" if features else "E04", directions="learnt"))
    plan.append(Experiment(id="E08", like="E07", model="scorecard"))
    return plan


def make_recipes(
    book: Book, config: Config, classifiers: Mapping[str, Callable[..., Any]]
) -> dict[str, Recipe]:
    allowed, barred = allowed_inputs(book, config), _barred(book, config)
    features = [name for name in allowed if name in config.features]
    recipes: dict[str, Recipe] = {}
    for spec in config.experiments or default_experiments(features, bool(config.rule)):
        columns = recipes[spec.like].columns if spec.like else allowed
        if spec.inputs is not None:
            columns = config.expand(spec.inputs)
        elif not spec.like:
            columns = [name for name in columns if name not in features]
        columns = [
            name
            for name in dict.fromkeys([*columns, *config.expand(spec.add)])
            if name not in config.expand(spec.drop) and not barred & set(config.sources([name]))
        ]
        if not columns:
            raise StudyError(f"study.yml: {spec.id} is left with no input. Give it one.")
        spec = _resolved(spec, recipes[spec.like].spec if spec.like else spec, config)
        inputs = tuple(_input(name, spec, book, config) for name in columns)
        own = classifiers.get(spec.model)
        recipes[spec.id] = Recipe(spec, inputs, config.seed, config.scale, make_classifier=own)
        fitting.check(recipes[spec.id])
        _check_groups(spec, book, config)
    return recipes


def _check_groups(spec: Experiment, book: Book, config: Config) -> None:
    """A mistyped label would otherwise leave the real one among all the others, unsaid."""
    for name in (name for name in spec.groups if name in book.table):
        values = recoded(book.table[name], config.columns[name].recode)
        known = {
            normalize_label(format_label(value)): format_label(value)
            for value in values.dropna().unique()
        }
        for label in (label for group in spec.groups[name] for label in group):
            if normalize_label(label) not in known:
                problem = f"in {spec.id}, a group of {name} has '{label}', which no row has"
                raise StudyError(f"study.yml: {problem}. {suggestion(label, known.values())}")


def _resolved(spec: Experiment, parent: Experiment, config: Config) -> Experiment:
    """The parent's settings with this experiment's own. Only its own count as set."""
    own = {name: getattr(spec, name) for name in spec.model_fields_set}
    inherited: dict[str, Any] = dict(parent) | {"change": ""}
    if own.get("model", parent.model) != parent.model:
        inherited["settings"] = {}  # they were another library's
    settings = inherited | own
    for names in NAMING:
        settings[names] = config.expand(settings[names])
    return Experiment.model_construct(spec.model_fields_set, **settings)


def _input(name: str, spec: Experiment, book: Book, config: Config) -> Input:
    entry = config.entry(name)
    coded = entry.role == "category" or (entry.role == "audit" and bool(entry.codes))
    direction: Direction = "free"
    if name in spec.rising:
        direction = "rising"
    elif name in spec.falling:
        direction = "falling"
    codes = tuple(book.codes.get(name, ()))
    return Input(name, coded and name not in spec.as_amounts, codes, direction)
