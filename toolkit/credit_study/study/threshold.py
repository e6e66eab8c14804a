"""Give each model its threshold on the validation rows, and show what others would do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from credit_study import analysis as an
from credit_study.analysis.bins import compute_quantile_edges
from credit_study.analysis.thresholds import compute_boundary_threshold
from credit_study.analysis.verdicts import find_better_cutoff
from credit_study.study import results as r
from credit_study.study.decision import Policy, Scenario, at_break_even
from credit_study.study.experiments import in_parallel
from credit_study.study.models.fitted import Model
from credit_study.study.models.fitting import fit
from credit_study.study.models.recipe import Recipe
from credit_study.study.rows import Rows
from credit_study.study.sample import Sample, estimate

TABLE = (0.05, 0.1, 0.2, 0.3, 0.5)


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
    model: Model
    policy: Policy
    scores: np.ndarray  # on the validation rows, as are the flags
    flags: np.ndarray


@dataclass(frozen=True)
class Tuner:
    """Gives every model its threshold in the same way."""

    validation: Sample
    scenario: Scenario

    def under(self, **settings: Any) -> Tuner:
        """As if study.yml had said so."""
        scenario = Scenario(self.scenario.config.model_copy(update=settings))
        pricing = scenario.pricing(self.validation.rows.frame)
        return Tuner(self.validation.repriced(pricing), scenario)

    def policy(self, scores: np.ndarray) -> Policy:
        return self._unlimited(scores).within(self.scenario.config.capacity, scores)

    def redraw(self, scores: np.ndarray, **settings: Any) -> tuple[Sample, Policy]:
        """Return the rows at the prices of `settings`, and the same kind of policy at those."""
        sample, policy = self.under(**settings).validation, self._unlimited(scores)
        if policy.kind in ("break-even", "own"):
            policy = at_break_even(sample.pricing)
        elif policy.kind == "search":
            policy = _best("search", sample, scores)
        return sample, policy.within(self.scenario.config.capacity, scores)

    def _unlimited(self, scores: np.ndarray) -> Policy:
        """Break-even, unless a search beats it beyond noise."""
        sample, config = self.validation, self.scenario.config
        if config.threshold not in ("auto", "search"):
            return Policy("fixed", float(config.threshold))
        if config.objective == "f2":
            return _best("f2", sample, scores)
        if not sample.priced:
            threshold = compute_boundary_threshold(scores, sample.rows.bad.mean())
            return Policy("illustration", threshold)
        if config.threshold == "search":
            return _best("search", sample, scores)
        cutoff = find_better_cutoff(sample.rows.bad, scores, sample.pricing, **sample.resampling)
        return at_break_even(sample.pricing) if cutoff is None else Policy("search", cutoff)

    def tune(self, recipe: Recipe, model: Model) -> Candidate:
        scores = model.predict_risk(self.validation.rows.frame)
        policy = self.policy(scores)
        flags = self.validation.apply_policy(policy, scores)
        return Candidate(recipe, model, policy, scores, flags)

    def fit(self, recipe: Recipe, rows: Rows) -> Candidate:
        return self.tune(recipe, fit(recipe, rows))

    def fit_all(self, jobs: Sequence[tuple[Recipe, Rows]], what: str) -> dict[str, Candidate]:
        return {one.recipe.id: one for one in in_parallel(self.fit, jobs, what)}


def _best(kind: r.PolicyKind, sample: Sample, scores: np.ndarray) -> Policy:
    """The threshold with the highest F2, or else the one with the lowest cost."""
    curve = an.cost_curve(sample.rows.bad, scores, sample.pricing)
    best = curve["f2"].argmax() if kind == "f2" else curve["cost"].argmin()
    return Policy(kind, float(curve["threshold"].iloc[best]))


def thresholds(sample: Sample, scores: np.ndarray, capacity: float | None) -> r.Thresholds:
    """Every threshold here is held to the capacity, so each has one cost.

    The curve is left empty: `trace_curve` fills it in once every other list has been admitted.
    """

    def flag(policy: Policy) -> np.ndarray:
        return sample.apply_policy(policy.within(capacity, scores), scores)

    def mark(policy: Policy) -> r.Mark:
        threshold = policy.within(capacity, scores).threshold
        return r.Mark(**dict(sample.outcome(flag(policy))), threshold=threshold)

    search = None
    if sample.priced:
        searched, theory = _best("search", sample, scores), at_break_even(sample.pricing)
        search = r.Search(
            searched=mark(searched),
            theory=mark(theory),
            cheapest=_cheapest(sample, scores),
            lead=sample.lead(flag(searched), flag(theory)),
        )
    lowest = compute_boundary_threshold(scores, capacity)
    table = [Policy("fixed", cut) for cut in TABLE if lowest < cut <= scores.max()]
    return r.Thresholds(
        search=search,
        half=mark(Policy("fixed", 0.5)),
        best_f2=mark(_best("f2", sample, scores)),
        table=tuple(mark(one) for one in table if sample.behind(flag(one)) >= sample.gate.floor),
        curve=r.Curve(threshold=(), cost=(), f2=()),
    )


def trace_curve(sample: Sample, scores: np.ndarray, capacity: float | None) -> r.Curve:
    lowest = compute_boundary_threshold(scores, capacity)
    grid = np.unique(np.maximum(_list_thresholds(sample, scores), lowest))
    allowed = sample.apply_policy(Policy("capacity", 0, capacity), scores)
    curve = _compute_admitted_curve(sample, scores * allowed, grid)
    return r.Curve(**{name: tuple(curve[name]) for name in r.Curve.model_fields})


def gains(sample: Sample, scores: np.ndarray) -> r.Gains:
    """From acting on nobody to acting on everybody, a hundredth of the rows at a time."""
    cuts = compute_quantile_edges(scores, 100)
    above = [-np.inf, *np.nextafter(cuts[cuts < scores.max()], 1), np.inf]
    curve = _compute_admitted_curve(sample, scores, above)[::-1]
    return r.Gains(**{name: tuple(curve[name]) for name in r.Gains.model_fields})


def _compute_admitted_curve(sample: Sample, scores: np.ndarray, grid: ArrayLike) -> pd.DataFrame:
    """Return the cost curve, without the thresholds whose figures would be withheld."""
    curve = an.cost_curve(sample.rows.bad, scores, sample.pricing, grid)
    return curve[[sample.behind(scores >= cut) >= sample.gate.floor for cut in curve["threshold"]]]


def _list_thresholds(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """Return the thresholds that the module searches for these scores."""
    return an.cost_curve(sample.rows.bad, scores, sample.pricing)["threshold"].to_numpy()


def _cheapest(sample: Sample, scores: np.ndarray) -> r.Estimate:
    """How far the searched threshold moves from one resample to the next."""
    grid = _list_thresholds(sample, scores)
    bins = np.searchsorted(grid, scores, "right")
    gain = sample.pricing.gain(sample.rows.bad)
    sums = sample.ledger.bootstrap.sum_by_cell(bins, len(grid) + 1, gain)
    curves = sums[:, ::-1].cumsum(1)[:, ::-1][:, 1:]
    return estimate(grid[curves.argmax(axis=1)])
