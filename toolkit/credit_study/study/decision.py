"""From scores to actions: the study's pricings, the policy, and the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from credit_study.analysis.costs import UNPRICED, Pricing, compute_max_flagged, hedge, select_top_k
from credit_study.analysis.thresholds import compute_boundary_threshold
from credit_study.study import expressions
from credit_study.study.config import Config
from credit_study.study.features import Scope
from credit_study.study.formats import counted
from credit_study.study.messages import StudyError
from credit_study.study.results import Baseline, PolicyFacts, PolicyKind
from credit_study.study.rows import Rows


@dataclass(frozen=True)
class Exposure:
    """Shares the study's costs out by what each row owes, and keeps their averages."""

    source: str
    mean_bad: float  # among the train rows, as is the next
    mean_good: float
    alarm_share: float = 0  # how much of a false alarm's cost grows with it, as a miss's does

    @classmethod
    def learn(cls, source: str, train: Scope, bad: np.ndarray) -> Exposure:
        values = not_negative(train, "exposure", source)
        if not (values[bad].any() and values[~bad].any()):
            raise StudyError(
                f"exposure ({source}) is zero in all bad or all good rows. Correct it."
            )
        return cls(source, float(values[bad].mean()), float(values[~bad].mean()))

    def values(self, facts: Scope) -> np.ndarray:
        return not_negative(facts, "exposure", self.source)

    def pricing(self, facts: Scope, costs: Pricing) -> Pricing:
        if self == FLAT:
            return costs
        values = self.values(facts)
        growth = 1 - self.alarm_share + self.alarm_share * values / self.mean_good
        return Pricing(costs.miss * values / self.mean_bad, costs.false_alarm * growth)


FLAT = Exposure("1", 1, 1)  # the costs as study.yml gives them


def exposures(config: Config, train: Scope, bad: np.ndarray) -> dict[str, Exposure]:
    """The study's pricings, under their names in the ledger."""
    found = {"count": FLAT}
    if config.exposure:
        found["exposure"] = owed = Exposure.learn(config.exposure, train, bad)
        found["exposure_half_alarm"] = replace(owed, alarm_share=0.5)
        found["exposure_all_alarm"] = replace(owed, alarm_share=1)
    for name, other in config.other_exposures.items():
        found[f"other_{name}"] = Exposure.learn(other.value, train, bad)
    return found


@dataclass(frozen=True)
class Policy:
    """Act where the score reaches the threshold, highest priority first, up to the capacity."""

    kind: PolicyKind
    threshold: float
    capacity: float | None = None
    exposures: tuple[Exposure, ...] = (FLAT,)  # it is drawn for the mean of their prices

    @property
    def facts(self) -> PolicyFacts:
        return PolicyFacts(kind=self.kind, threshold=self.threshold, capacity=self.capacity)

    def priority(self, scores: np.ndarray, pricing: Pricing) -> np.ndarray:
        """The score or, with a break-even for each row, the expected gain."""
        return pricing.gain(scores) if self.kind == "own" else scores

    def wanted(self, priority: np.ndarray) -> np.ndarray:
        return priority > 0 if self.kind == "own" else priority >= self.threshold

    def flags(self, scores: np.ndarray, pricing: Pricing, tie_ranks: np.ndarray) -> np.ndarray:
        priority = self.priority(scores, pricing)
        max_flagged = compute_max_flagged(self.capacity, len(scores))
        return select_top_k(priority, self.wanted(priority), max_flagged, tie_ranks)

    def within(self, capacity: float | None, scores: np.ndarray) -> Policy:
        """The same policy, with its threshold raised until these scores fit the capacity."""
        lowest = compute_boundary_threshold(scores, capacity)
        if self.kind != "own" and lowest > self.threshold:
            return Policy("capacity", lowest, capacity)
        return replace(self, capacity=capacity)


def at_break_even(pricing: Pricing) -> Policy:
    return Policy("own" if pricing.per_row else "break-even", pricing.break_even)


@dataclass(frozen=True)
class Scenario:
    """The lender's side of the decision. It reads the file's own values, never a guessed code."""

    config: Config

    def facts(self, frame: pd.DataFrame) -> Scope:
        costs = self.config.costs
        return Scope(frame, self.config, constants=costs.assume if costs else {})

    def pricing(self, frame: pd.DataFrame, exposures: Sequence[Exposure] = (FLAT,)) -> Pricing:
        """The mean of the exposures' prices. Every price is NaN while a study has no costs."""
        facts, costs = self.facts(frame), self.config.costs
        if not costs:
            return UNPRICED
        if costs.flat:
            given = Pricing(float(costs.miss), float(costs.false_alarm))
        else:
            miss = not_negative(facts, "costs.miss", costs.miss)
            given = Pricing(miss, not_negative(facts, "costs.false_alarm", costs.false_alarm))
        return hedge(exposure.pricing(facts, given) for exposure in exposures)

    def cash(self, frame: pd.DataFrame) -> Pricing | None:
        """What each row really earned, as a pricing."""
        if not (costs := self.config.costs) or not costs.realised:
            return None
        earned = self.facts(frame).evaluate(costs.realised)
        if np.isnan(earned).any():
            raise StudyError(
                f"costs.realised ({costs.realised}) is blank in row "
                f"{frame.index[np.isnan(earned).argmax()]}. Correct that row, or say what a "
                "blank means with if_missing()."
            )
        return Pricing(-earned, earned)

    def baseline_flags(self, baseline: Baseline, rows: Rows) -> np.ndarray:
        """Held to a capacity, the rule takes those furthest past its cut."""
        if baseline != "rule" or not (rule := self.config.rule):
            return self.apply_capacity(np.full(len(rows), baseline == "everybody"), rows)
        facts = self.facts(rows.frame)
        margin = expressions.margin(rule, facts.lookup, len(rows))
        return self.apply_capacity(facts.holds(rule), rows, np.nan_to_num(margin, nan=-np.inf))

    def apply_capacity(
        self, eligible: np.ndarray, rows: Rows, priority: np.ndarray | float = 0
    ) -> np.ndarray:
        max_flagged = compute_max_flagged(self.config.capacity, len(rows))
        priorities = np.broadcast_to(priority, len(rows))
        return select_top_k(priorities, eligible, max_flagged, rows.tie_ranks)


def cheaper_blanket(bad: np.ndarray, pricing: Pricing) -> Baseline:
    return "everybody" if pricing.gain(bad).sum() > 0 else "nobody"


def not_negative(facts: Scope, setting: str, source: str) -> np.ndarray:
    values = facts.evaluate(source)
    if not (usable := values >= 0).all():
        rows = facts.frame.index[~usable]
        others = f" and {counted(len(rows) - 1, 'other')}" if len(rows) > 1 else ""
        raise StudyError(
            f"{setting} ({source}) is blank or negative in row {rows[0]}{others}, and a decision "
            "needs its price. Correct the file, or the expression in study.yml."
        )
    return values
