"""The whole result. Its names are those of results.json."""

from collections.abc import Mapping
from statistics import fmean
from typing import Literal

from credit_study.study.results import data as file
from credit_study.study.results import decisions, fairness, models
from credit_study.study.results.decisions import Lead, Outcome, Scored
from credit_study.study.results.record import Estimate, Number, Open, Record

# An adverse finding. Each is shown in both the summary and the model card.
Concern = Literal[
    "chance",
    "too good",
    "one input",
    "not calibrated",
    "band understated",
    "benchmark wins",
    "short rule wins",
    "challenger wins",
]


class WithoutInput(Record):
    """The champion refitted without the one input that brings most of its lead."""

    column: str
    roc_auc: Open[Number]
    lead: Lead | None


class Part(Record):
    """Every policy on one held-out part. A lead is None while the study has no costs."""

    model: Scored
    reference: Scored
    baseline: Outcome
    nobody: Outcome
    everybody: Outcome
    short_rule: Outcome | None

    same_volume_lead: Lead | None
    over_reference: Lead | None
    ledger: tuple[decisions.Entry, ...]
    lists: Mapping[str, decisions.Listed]  # those of the ledger, with costs as the study sets them
    cases: Mapping[decisions.PricedBy, decisions.Case]  # none while the study has no costs
    priced_by: decisions.PricedBy
    # These four are the list by risk's, whichever list is in force.
    saving: Open[Estimate | None]
    tipping_point: Open[Number | None]
    realised: decisions.Realised | None
    advice: decisions.Advice
    swap: decisions.Swap
    gains: decisions.Gains
    ratings: tuple[decisions.Rating, ...]
    periods: tuple[decisions.Slice, ...]
    by_exposure: decisions.ByExposure | None
    benchmark: decisions.Benchmark | None
    without_input: WithoutInput | None
    concerns: tuple[Concern, ...] = ()

    @property
    def in_force(self) -> decisions.Case | None:
        """The list that the study recommends or rejects, and that `score` makes."""
        return self.cases.get(self.priced_by)

    @property
    def listed(self) -> Outcome:
        """Whom the list in force takes. A study with no costs has that too."""
        return self.in_force or self.model

    def cost_in_force(self, name: str) -> float:
        """What any list costs at the prices in force. The hedged ones are the mean of all."""
        own = [one for one in self.ledger if one.list == name]
        return fmean(one.cost for one in own if self.priced_by in ("hedged", one.pricing))

    @property
    def price_outweighs_model(self) -> bool:
        """Whether ordering by expected loss surely saves more than a better model does."""
        by_loss = self.cases.get(decisions.PricedBy.EXPOSURE)
        if not by_loss or not self.over_reference:
            return False
        by_risk = self.cases[decisions.PricedBy.COUNT]
        models = (self.over_reference, by_risk.over_short_rule, by_loss.over_short_rule)
        return all(by_loss.over_by_risk.share.low > abs(one.share) for one in models)


class Results(Record):
    data: file.Checks
    split: file.SplitFacts
    leaks: tuple[file.Leak, ...]
    exploration: file.Exploration

    criterion: models.Criterion
    experiments: tuple[models.LogEntry, ...]
    finalists: Mapping[str, decisions.Finalist]
    champion: str
    reference: str
    inputs: tuple[str, ...]  # the file's columns that the champion reads
    used: tuple[str, ...]  # the columns and features that it makes of them
    baseline: decisions.Baseline
    blanket: decisions.Baseline  # the cheaper of nobody and everybody
    threshold: Open[Number | None]
    policy: decisions.PolicyFacts
    short_rules: Mapping[decisions.PricedBy, tuple[decisions.Clause, ...]]

    validation: Part
    test: Part

    thresholds: decisions.Thresholds
    calibration: decisions.Calibration
    cost_ratios: tuple[decisions.Setting, ...]
    explorer: Mapping[decisions.PricedBy, tuple[decisions.Setting, ...]]
    assumptions: tuple[decisions.Assumed, ...]
    segments: Mapping[str, decisions.SegmentErrors]
    effects: tuple[models.Effect, ...]
    scorecard: models.Card | None
    specification: models.Specification | None
    importance: tuple[models.Importance, ...]
    reasons: Mapping[str, models.ReasonAudit]
    example: models.Example
    fairness: fairness.Fairness

    def experiment(self, id: str) -> models.LogEntry:
        return next(entry for entry in self.experiments if entry.id == id)
