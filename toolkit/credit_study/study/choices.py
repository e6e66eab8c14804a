"""Every choice that a study makes. None of them is given the test rows."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from credit_study.analysis.metrics import compute_auc
from credit_study.study import calibration, decision, experiments, verdicts
from credit_study.study.config import BASELINES
from credit_study.study.decision import Policy, Scenario
from credit_study.study.experiments import Fold
from credit_study.study.fairness import Audit
from credit_study.study.features import Codes
from credit_study.study.lender import ScoreInUse
from credit_study.study.messages import StudyError, suggestion
from credit_study.study.models.recipe import Recipe
from credit_study.study.results import Baseline, PricedBy, Remedy
from credit_study.study.rows import Rows
from credit_study.study.short_rules import find_rule
from credit_study.study.threshold import Candidate, Tuner

COMPARED_ROWS = 100_000  # the most train rows on which experiments are compared
OPTION = re.compile(f"-({'|'.join(get_args(Remedy))})$")  # E13-fair2 is an option built on E13


class Choices:
    """Made on the train rows and their folds, and on the validation rows that the tuner holds."""

    def __init__(
        self,
        tuner: Tuner,
        recipes: Mapping[str, Recipe],
        inputs: Sequence[str],
        codes: Codes,
        train: Rows,
        folds: Sequence[Fold],
    ) -> None:
        self.tuner, config = tuner, tuner.scenario.config
        self.exposures = decision.exposures(config, self.scenario.facts(train.frame), train.bad)
        self.priced_by = PricedBy(config.priced_by)
        self.audit = Audit(train, tuner, self._make_exposure_policies().get(self.priced_by))
        compared, folds = _sampled(train, folds, config.seed)
        self.compared_on, self.bad_rate = len(compared), train.bad.mean()
        self.choose_models(recipes, train, compared, folds)
        self.choose_policies()

        # What the champion is measured against.
        self.benchmark: ScoreInUse | None = None
        if column := config.benchmark:
            read = config.sources(self.champion.model.columns)
            self.benchmark = ScoreInUse(train, column, codes.get(column, ()), read)
        facts = self.scenario.facts(compared.frame)
        values, self.short_rules = facts.table(inputs), {}
        for by, policy in self.policies.items() if config.costs else ():
            pricing = self.scenario.pricing(compared.frame, policy.exposures)
            self.short_rules[by] = find_rule(values, compared, config, pricing)
        self.without_input = _without_main_input(self.champion, compared, tuner)
        self.rating_edges = np.unique(config.rating_bands)
        if not config.rating_bands:
            self.rating_edges = calibration.master_scale(tuner.validation, self.champion.scores)

    @property
    def scenario(self) -> Scenario:
        return self.tuner.scenario

    def choose_models(
        self, recipes: Mapping[str, Recipe], train: Rows, compared: Rows, folds: Sequence[Fold]
    ) -> None:
        tuner, config, criterion = self.tuner, self.scenario.config, self.scenario.config.criterion
        specs = {
            id: recipe.spec
            for id, recipe in recipes.items()
            if recipe.spec.model not in BASELINES and not config.sensitive(recipe.columns)
        }
        named = config.champion if config.champion in recipes else OPTION.sub("", config.champion)
        automatic = config.champion in ("auto", "best")
        _check_named("champion", None if automatic else named, list(specs), recipes)
        _check_named("reference", config.reference, list(specs), recipes)

        # The champion, on the folds.
        trials = experiments.cross_validate(list(recipes.values()), compared, folds, self.scenario)
        field = experiments.entrants([trials[id] for id in specs], config.champion == "best")
        base, why = experiments.choose_champion(field, criterion) if automatic else (named, "named")
        logistic = (id for id, spec in specs.items() if spec.model == "logistic")
        reference = config.reference or next(logistic, base)

        # Each finalist's threshold, and the fairness options, on the validation rows.
        cards = [id for id, spec in specs.items() if spec.model == "scorecard"]
        card = min(cards, key=lambda id: trials[id].loss(criterion), default=None)
        final = [id for id in specs if id in (base, reference, card) or not specs[id].additive]
        jobs = [(trials[id].recipe, train if id == base else compared) for id in final]
        self.finalists = tuner.fit_all(jobs, "Fitting the finalists")
        champion = self.finalists[base]
        self.fairness = self.audit.weigh(champion, compared)
        if not automatic and config.champion != base:
            _check_named("champion", config.champion, [base, *self.audit.options], {})
            champion = self.audit.options[config.champion]
            champion = champion if compared is train else tuner.fit(champion.recipe, train)
            self.finalists[config.champion] = champion
            trials |= experiments.cross_validate([champion.recipe], compared, folds, self.scenario)
        self.champion = champion
        self.reference = _as_reference(self.finalists[reference], champion, tuner)
        entered = {trial.recipe.id for trial in field}
        self.log = experiments.log(trials, entered, champion.recipe.id, why, reference, config)

    def choose_policies(self) -> None:
        config, sample = self.scenario.config, self.tuner.validation
        self.blanket = decision.cheaper_blanket(sample.rows.bad, sample.pricing)
        self.baseline: Baseline = "rule" if config.rule else self.blanket
        self.policies = {PricedBy.COUNT: self.tuner.policy(self.champion.scores)}
        self.policies |= self._make_exposure_policies()

    def _make_exposure_policies(self) -> dict[PricedBy, Policy]:
        """With an exposure, there are also lists at each row's break-even: by it, and hedged."""
        if not (owed := self.exposures.get("exposure")):
            return {}
        frame, capacity = self.tuner.validation.rows.frame, self.scenario.config.capacity
        shares = {PricedBy.EXPOSURE: (owed,), PricedBy.HEDGED: tuple(self.exposures.values())}
        return {
            by: Policy("own", self.scenario.pricing(frame, own).break_even, capacity, own)
            for by, own in shares.items()
        }

    @property
    def policy(self) -> Policy:
        """The one in force."""
        return self.policies[self.priced_by]

    def under(self, **settings: Any) -> Choices:
        """The same champion, with its policies and baseline chosen again under other settings."""
        other = copy(self)
        other.tuner, other.short_rules = self.tuner.under(**settings), {}
        other.choose_policies()
        return other

    def within(self, capacity: float) -> Choices:
        """The same policies, held to a capacity. That needs no new search for a threshold."""
        other, scores = copy(self), self.champion.scores
        other.tuner = self.tuner.under(capacity=capacity)
        other.policies = {by: one.within(capacity, scores) for by, one in self.policies.items()}
        return other


def _check_named(
    key: str, id: str | None, allowed: Sequence[str], recipes: Mapping[str, Recipe]
) -> None:
    if id and id not in allowed:
        why = "is no experiment or fairness option of this study"
        if id in recipes:
            why = "is a baseline or uses a sensitive column"
        raise StudyError(f"study.yml: {key} is {id}, which {why}. {suggestion('', allowed)}")


def _sampled(train: Rows, folds: Sequence[Fold], seed: int) -> tuple[Rows, Sequence[Fold]]:
    """A large book's experiments are compared on a random part of its train rows."""
    if len(train) <= COMPARED_ROWS:
        return train, folds
    kept = np.random.default_rng(seed).permutation(len(train)) < COMPARED_ROWS
    place = kept.cumsum() - 1
    within = [(place[fitted[kept[fitted]]], place[held[kept[held]]]) for fitted, held in folds]
    if any(len(np.unique(train.bad[kept][held])) < 2 for _, held in within):
        return train, folds  # the outcome is too rare to spare any rows
    return train.take(np.flatnonzero(kept)), within


def _as_reference(plain: Candidate, champion: Candidate, tuner: Tuner) -> Candidate:
    """It gets its best threshold or, if the champion has one, a break-even for each row too."""
    if champion.policy.kind != "own":
        return tuner.under(threshold="search").tune(plain.recipe, plain.model)
    flags = tuner.validation.apply_policy(champion.policy, plain.scores)
    return replace(plain, policy=champion.policy, flags=flags)


def _without_main_input(
    champion: Candidate, train: Rows, tuner: Tuner
) -> tuple[str, Candidate | None] | None:
    """A column without which over half of the lead on chance, AUC − ½, is gone even on a refit.

    Some leaks pass every screen, and this is how they look. The model is None if no input is left.
    """
    rows, config = tuner.validation.rows.at_most(20_000), tuner.scenario.config
    points = champion.model.explain(rows.frame)[1]
    total = points.sum(axis="columns").to_numpy()
    fed = {
        column: [name for name in champion.recipe.columns if column in config.sources([name])]
        for column in config.sources(champion.model.columns)
    }
    left = {
        column: compute_auc(rows.bad, (total - points.filter(names).sum(axis="columns")).round(9))
        for column, names in fed.items()
    }
    column, whole = min(left, key=left.__getitem__, default=None), compute_auc(rows.bad, total)
    if column is None or not verdicts.rests_on_one_input(whole, left[column]):
        return None
    recipe = champion.recipe.without("without", fed[column])
    if not recipe.inputs:
        return column, None
    refitted = tuner.fit(recipe, train)
    still = compute_auc(rows.bad, refitted.model.predict_risk(rows.frame))
    return (column, refitted) if verdicts.rests_on_one_input(whole, still) else None
