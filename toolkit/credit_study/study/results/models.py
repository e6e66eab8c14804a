"""Results about the experiments and the champion."""

import statistics
from collections.abc import Mapping
from typing import Literal

from credit_study import analysis as an
from credit_study.study.results.data import Group, Rate
from credit_study.study.results.record import Estimate, Number, Open, Record

Criterion = Literal["log_loss", "f2"]
Decision = Literal["champion", "reference", "baseline", "barred", "challenger", "not chosen"]
Why = Literal[
    "best",
    "simpler",  # and within noise of the best
    "named",
    "sensitive",
    "baseline",
    "not additive",
    "no directions",
    "no simpler",
    "worse",
]


class Folds(Record):
    """One figure for each fold."""

    log_loss: Open[tuple[Number, ...]]
    ap: Open[tuple[Number, ...]]
    auc: Open[tuple[Number, ...]]
    f2: Open[tuple[Number, ...]]
    held_out: Open[Number]  # the rows that a fold holds out over those that it fits, on average

    def gain(self, other: Folds, criterion: Criterion) -> Estimate:
        """How much better than `other`, as a share of its figure."""
        ours, theirs = (getattr(folds, criterion) for folds in (self, other))
        first, second = (ours, theirs) if criterion == "f2" else (theirs, ours)
        difference, base = (
            an.fold_difference(first, second, self.held_out),
            statistics.fmean(theirs),
        )
        return Estimate(*difference[["estimate", "low", "high"]] / base)


class LogEntry(Record):
    id: str
    model: str
    additive: bool
    directed: bool
    class_weight: bool
    columns: tuple[str, ...]
    against: str | None
    cv_log_loss: Open[Number]
    cv_ap: Open[Number]
    cv_std: Open[Number]
    cv_auc: Open[Number]
    cv_f2: Open[Number]
    cv_cost: Open[Number]
    cv_profit: Open[Number]
    folds: Folds
    decision: Decision
    reason: Why


class EffectBin(Group):
    rows: Open[Number]
    effect: Open[Number]


class Effect(Record):
    column: str
    direction: str  # which way risk may run as the amount grows
    bins: tuple[EffectBin, ...]


class CardBand(Rate):
    share: Number
    woe: Number
    points: Open[int]
    values: tuple[str, ...]  # its labels, or its code, after recodes


class CardInput(Record):
    column: str
    information_value: Open[Number]
    psi: Open[Number]  # of its bands, from the train rows to the test rows
    by_hand: tuple[str, ...]  # "bands", "required"
    bands: tuple[CardBand, ...]


class Card(Record):
    """A client's points are the sum of one band for each input, with nothing else to add."""

    id: str
    inputs: tuple[CardInput, ...]
    cut_off: Open[int | None]  # the highest total that is acted on, if one total decides


class CurvePoint(Record):
    """A row of an additive model's specification: an amount, or a value such as a code."""

    column: str
    kind: str  # log, linear or spline for a point on a curve; otherwise a GroupKind
    at: Open[float | None]
    value: str | None
    log_odds: Open[Number]


class Specification(Record):
    base: Open[Number]
    points: tuple[CurvePoint, ...]


class Importance(Record):
    group: str
    loss: Open[Mapping[str, Number]]  # the AUC that each model loses


class ReasonAudit(Record):
    rows: Open[Number]
    with_reason: Number
    mean_reasons: Open[Number]
    first: Mapping[str, Number]  # the share whose first reason is each group


class GivenReason(Record):
    """`wording` is a place in the reason's `say`, or one of `reasons.Default`."""

    group: str
    wording: Open[int]


class Example(Record):
    real: bool
    id: str | None
    bad: bool | None
    score: Open[Number]
    base: Open[Number]
    points: Open[Mapping[str, Number]]
    reasons: tuple[GivenReason, ...]
    values: Open[Mapping[str, float | str | None]]
