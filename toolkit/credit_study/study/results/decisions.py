"""Results about a list of rows to act on: who is on it, what it costs, and what it beats."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from credit_study.analysis.verdicts import Calibrated
from credit_study.study.results.data import Group
from credit_study.study.results.record import (
    UNDEFINED,
    Estimate,
    Measure,
    Measured,
    Number,
    Open,
    Record,
    Side,
)

Baseline = Literal["rule", "nobody", "everybody"]
# Where a threshold came from. "own" is a break-even for each row, and "illustration" stands in
# while a study has no costs.
PolicyKind = Literal["break-even", "search", "f2", "fixed", "capacity", "own", "illustration"]
# Adopt, or the first thing that the model has not beaten: see verdicts.advice.
Advice = Literal["adopt", "keep", "blanket", "constant", "cash", "unpriced"]
Fit = Literal["holds", "understated", "overstated", "unknown"]  # of a rating band's risk
Order = Literal["higher is worse", "lower is worse", "by bad rate"]  # of a benchmark's values


class PolicyFacts(Record):
    kind: PolicyKind
    threshold: Open[Number]
    capacity: Open[float | None]

    @property
    def one_threshold(self) -> bool:
        """Whether the threshold is the policy. It is not where each row has its own break-even."""
        return self.kind not in ("illustration", "own")


class Counts(Measured):
    rows: Open[Number]
    bad: Number
    flagged: Number
    caught: Number
    false_alarms: Number
    missed: Number
    bad_rate: Measure
    flag_rate: Measure
    recall: Measure
    precision: Measure
    false_alarm_rate: Measure


class Slice(Counts, Group):
    judged: bool  # whether it has enough good rows to be compared
    roc_auc: Number
    mean_score: Number


class Outcome(Counts):
    accuracy: Measure
    f2: Measure
    cost: Open[Measure]
    profit: Open[Measure]
    slices: Mapping[str, tuple[Slice, ...]] = {}
    ratio: Estimate = UNDEFINED  # of the compared groups' false-alarm rates


class Ranking(Measured):
    roc_auc: Open[Measure]
    gini: Open[Measure]
    ks: Open[Measure]
    average_precision: Open[Measure]
    brier: Open[Measure]
    mean_score: Open[Number]


class Scored(Outcome, Ranking):
    threshold: Open[Number | None]


class Lead(Record):
    """How much cheaper one list is than another, on the same rows."""

    share: Open[Estimate]
    amount: Open[Estimate]

    @property
    def side(self) -> Side:
        return self.amount.side()


class Cell(Record):
    rows: Number
    bad: Number
    bad_rate: Number


class Swap(Record):
    """Two lists, row by row."""

    both: Cell
    ours: Cell
    theirs: Cell
    neither: Cell


class Condition(Record):
    """A blank passes no test but "blank" and "always"."""

    column: str | None
    test: Literal["above", "at least", "at most", "is", "blank", "always"]
    value: Open[float | str | None]  # a round cut, or a label
    labels: tuple[
        str, ...
    ] = ()  # for a category of numbers, the codes that pass; `value` lists them


Clause = tuple[Condition, ...]  # one line of a short rule: act if all of its conditions hold


class ScoreBin(Measured):
    low: Open[Number]
    high: Open[Number]
    rows: Number
    bad: Number
    mean_score: Number
    bad_rate: Measure


class Rating(ScoreBin):
    band: Open[int]
    share: Number
    p_value: Number
    fit: Fit


class Calibration(Record):
    verdict: Calibrated
    gap: Open[Number]
    tolerance: Open[Number]
    fixed: tuple[ScoreBin, ...]
    deciles: tuple[ScoreBin, ...]


class Finalist(Scored):
    train_auc: Open[Number]
    calibrated: Calibrated
    lead: Lead | None  # on the champion
    shap: Open[Mapping[str, Number]]


class Gains(Record):
    """Running shares down the ranking, from which the ROC, KS and volume curves are drawn."""

    flag_rate: Open[tuple[Number, ...]]
    recall: Open[tuple[Number, ...]]
    false_alarm_rate: Open[tuple[Number, ...]]
    cost: Open[tuple[Number, ...]]


class Mark(Outcome):
    threshold: Open[Number]


class Curve(Record):
    """Cost and F2 at each threshold that the capacity allows."""

    threshold: Open[tuple[Number, ...]]
    cost: Open[tuple[Number, ...]]
    f2: Open[tuple[Number, ...]]


class Search(Record):
    cheapest: Open[Estimate]
    searched: Mark
    theory: Mark
    lead: Lead  # of the searched threshold on break-even


class Thresholds(Record):
    curve: Curve
    half: Mark
    best_f2: Mark
    search: Search | None
    table: tuple[Mark, ...]


class PricedBy(StrEnum):
    """The prices that a list is drawn for."""

    COUNT = "count"  # the study's own costs
    EXPOSURE = "exposure"
    HEDGED = "hedged"  # the mean of all of the study's pricings

    @property
    def list(self) -> str:
        """The name of the model's list for these prices."""
        return {"count": "by_risk", "exposure": "by_expected_loss", "hedged": "hedged"}[self]

    @property
    def short_rule(self) -> str:
        return "short_rule" if self is PricedBy.COUNT else f"short_rule_{self}"


class Entry(Record):
    """One list under one pricing. Its saving is on the baseline."""

    list: str
    pricing: str
    cost: Open[Number]
    saving: Open[Estimate]


class Setting(Record):
    """What a study with this cost of a miss and this capacity would find."""

    ratio: Open[Number]
    capacity: Open[Number]
    threshold: Open[Number]
    flagged: Number
    flag_rate: Number
    recall: Number
    false_alarm_rate: Number
    gap: Number
    costs: Open[Mapping[str, Number]]  # of the baseline, the blanket and each of the model's lists
    saving: Open[Number]
    saving_held: Open[Number]  # with the study's own list, whatever the cost
    advice: Advice


class Assumed(Record):
    """Profit at one combination of `costs.vary`."""

    assume: Open[Mapping[str, Number]]
    nobody: Open[Number]
    baseline: Open[Number]
    model: Open[Number]
    flag_rate: Number


class SegmentErrors(Record):
    rows: Number
    flagged: Number
    caught: Number
    missed: Number
    false_alarms: Number


class Realised(Measured):
    """The cash earned by the rows that each policy does not act on."""

    model: Open[Measure]
    baseline: Open[Measure]
    nobody: Open[Measure]
    over_baseline: Open[Measure]
    over_nobody: Open[Measure]


class Listed(Outcome):
    """One list, drawn once. The figures about exposure are undefined in a study that has none."""

    exposure_share: Number  # of what the bad rows owe
    owing_nothing: Number  # the share of the list that has no exposure
    ratio_owing: Estimate  # `ratio`, among the rows that have some


class Case(Listed):
    """The case for one of the model's lists. Every cost here is at the prices it was drawn for."""

    priced_by: PricedBy
    baseline_cost: Open[Number]
    over_baseline: Lead
    over_short_rule: Lead  # the short rule for the same prices
    short_rule_lead: Lead  # of that rule, on the baseline
    over_by_risk: Lead
    gap_change: Estimate  # its `ratio`, less that of the list by risk
    without_largest: Lead | None  # on the baseline, with the largest 5% of exposures set aside
    tipping_point: Open[Number | None]
    prevented: tuple[Number, ...]  # its saving if acting prevents 0%, 10% … 100% of a loss
    realised: Realised | None
    advice: Advice


class Boundary(Record):
    """Among rows of about one exposure, the median score from which each list takes them."""

    exposure: Open[Number]
    scores: Open[Mapping[str, Number]]


class ByExposure(Record):
    """Each `cost` is under the second pricing."""

    baseline: Outcome
    short_rule: Outcome
    count_list: Outcome
    model: Outcome
    false_alarm_worth: Open[Number]  # in the exposure's unit, if a miss loses the whole exposure
    boundaries: tuple[Boundary, ...]  # the first is of the rows that owe nothing, if there are any


class Benchmark(Record):
    """On the rows that have the benchmark. `lead` is the champion's AUC less its AUC."""

    rows: Number
    order: Order
    no_score: tuple[str, ...]  # codes that stand for no score, and count as blanks
    repeated_by: tuple[str, ...]  # the champion's inputs that say what it says
    roc_auc: Open[Number]
    gini: Open[Estimate]
    model_gini: Open[Estimate]
    lead: Open[Estimate]
    flag_rate: Number
    swap: Swap
