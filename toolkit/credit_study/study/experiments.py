"""The experiment log: every recipe on the same folds, and the rule that picks the champion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, pstdev
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import ThreadpoolController

from credit_study import analysis as an
from credit_study.analysis import verdicts
from credit_study.study.config import ADDITIVE, BASELINES, Config
from credit_study.study.decision import Scenario
from credit_study.study.messages import StudyError, with_progress
from credit_study.study.models.fitting import fit
from credit_study.study.models.recipe import Recipe
from credit_study.study.results import Criterion, Decision, Folds, LogEntry, Why
from credit_study.study.rows import Rows

MOST_WORKERS = 4  # each holds a design matrix
FOLD_FIGURES = ("log_loss", "ap", "auc", "f2")  # a single fold's cost is not published
Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    folds: Folds
    inputs: float  # how many its fits used, on average
    means: dict[str, float]  # of each figure over the folds

    def get_losses(self, criterion: Criterion) -> Sequence[float]:
        return [-f2 for f2 in self.folds.f2] if criterion == "f2" else self.folds.log_loss

    def loss(self, criterion: Criterion) -> float:
        return fmean(self.get_losses(criterion))

    @property
    def complexity(self) -> tuple[bool, float, int]:
        spec = self.recipe.spec
        return not spec.additive, self.inputs, ADDITIVE.index(spec.model) if spec.additive else 0


def in_parallel[T](work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], what: str) -> list[T]:
    """Each job gets one core, so that results do not depend on how many there are."""
    pools = ThreadpoolController()

    def run(job: tuple[Any, ...]) -> T:
        with pools.limit(limits=1, user_api="openmp"):  # OpenMP's limit is per thread
            return work(*job)

    workers = Parallel(min(cpu_count(), MOST_WORKERS), prefer="threads", return_as="generator")
    results = workers(delayed(run)(job) for job in jobs)
    return list(with_progress(results, f"{what}: {len(jobs)} fits", len(jobs)))


def cross_validate(
    recipes: Sequence[Recipe], train: Rows, folds: Sequence[Fold], scenario: Scenario
) -> dict[str, Trial]:
    """A recipe with several penalties keeps the one with the best mean average precision."""
    variants = [variant for recipe in recipes for variant in _each_penalty(recipe)]
    jobs = [(variant, train, fold, scenario) for fold in folds for variant in variants]
    results = in_parallel(_try_fold, jobs, "Cross-validating")
    pricing, capacity, tried = scenario.pricing(train.frame), scenario.config.capacity, []
    held_out = fmean(len(held) / len(fitted) for fitted, held in folds)
    for place, variant in enumerate(variants):
        scores, inputs = zip(*results[place :: len(variants)], strict=True)
        table = an.experiment_log(train.bad, {"": list(scores)}, folds, pricing, capacity)
        table = table if pricing.per_row else table.assign(profit=np.nan)
        measured = Folds(**{name: tuple(table[name]) for name in FOLD_FIGURES}, held_out=held_out)
        means = {name: fmean(table[name]) for name in (*FOLD_FIGURES, "cost", "profit")}
        tried.append(Trial(variant, measured, fmean(inputs), means))
    ranked = sorted(tried, key=lambda trial: -trial.means["ap"])
    return {one.id: next(own for own in ranked if own.recipe.id == one.id) for one in recipes}


def _each_penalty(recipe: Recipe) -> list[Recipe]:
    specs = [recipe.spec.model_copy(update={"penalty": [one]}) for one in recipe.spec.penalty]
    return [replace(recipe, spec=spec) for spec in specs] or [recipe]


def _try_fold(
    recipe: Recipe, train: Rows, fold: Fold, scenario: Scenario
) -> tuple[np.ndarray, int]:
    """The held-out rows' scores, or a rule's decisions, and how many inputs the fit used."""
    fitted, held = fold
    if recipe.spec.model == "rule":
        return scenario.baseline_flags("rule", train.take(held)), 0
    if recipe.spec.model == "constant":
        return np.full(len(held), train.bad[fitted].mean()), 0
    model = fit(recipe, train.take(fitted))
    return model.predict_risk(train.frame.iloc[held]), len(model.columns)


def entrants(usable: Sequence[Trial], with_boosters: bool) -> list[Trial]:
    """The additive models; and of those, only the ones with directions, if there are any."""
    additive = [trial for trial in usable if trial.recipe.spec.additive]
    directed = [trial for trial in additive if trial.recipe.directed]
    boosters = [trial for trial in usable if with_boosters and trial.recipe.spec.booster]
    return [*(directed or additive), *boosters]


def choose_champion(field: Sequence[Trial], criterion: Criterion) -> tuple[str, Why]:
    if not field:
        raise StudyError(
            "study.yml: no experiment can be champion. Add a logistic, spline or scorecard one, "
            "or name one with `champion`."
        )
    best = min(field, key=lambda trial: trial.loss(criterion))
    losses = {trial.recipe.id: trial.get_losses(criterion) for trial in field}
    chosen = verdicts.choose_champion(
        losses, {t.recipe.id: t.complexity for t in field}, best.folds.held_out
    )
    return chosen, "best" if chosen == best.recipe.id else "simpler"


def log(
    trials: dict[str, Trial],
    field: set[str],
    champion: str,
    why: Why,
    reference: str,
    config: Config,
) -> tuple[LogEntry, ...]:
    """Each experiment's figures, and why it is or is not the champion."""

    def judge(trial: Trial) -> tuple[Decision, Why]:
        spec, entered = trial.recipe.spec, trial.recipe.id in field
        if spec.id == champion:
            return "champion", why
        if config.sensitive(trial.recipe.columns):
            return "barred", "sensitive"
        if spec.model in BASELINES:
            return "baseline", "baseline"
        verdict: Decision = "not chosen" if spec.additive else "challenger"
        verdict = "reference" if spec.id == reference else verdict
        if spec.additive and not entered:
            return verdict, "no directions"
        losses = [each.get_losses(config.criterion) for each in (trial, trials[champion])]
        if not verdicts.is_within_one_error(losses[0], losses[1], trial.folds.held_out):
            return verdict, "worse"
        return verdict, "no simpler" if entered else "not additive"

    return tuple(_entry(trial, *judge(trial)) for trial in trials.values())


def _entry(trial: Trial, decision: Decision, reason: Why) -> LogEntry:
    recipe, spec = trial.recipe, trial.recipe.spec
    means: dict[str, Any] = {f"cv_{name}": mean for name, mean in trial.means.items()}
    return LogEntry(
        id=recipe.id,
        model=spec.model,
        additive=spec.additive,
        directed=recipe.directed,
        class_weight=spec.class_weight,
        columns=tuple(recipe.columns),
        against=spec.like,
        **means,
        cv_std=pstdev(trial.folds.ap),
        folds=trial.folds,
        decision=decision,
        reason=reason,
    )
