"""What a check finds. A figure that is undefined or withheld is NaN, and null in JSON."""

import datetime
import math
from typing import Literal

from credit_study.study import results as r
from credit_study.study.results import Estimate, Number, Open, Record

Verdict = Literal["ok", "look", "refit"]


# Each cause, in the order in which findings of one level are listed, with the key of its next step
# in words/monitor.yml. The step "look" is for what may be a fault in the file.
STEPS = {
    **dict.fromkeys(["columns", "gaps", "codes", "swap", "scale", "far", "stuck"], "look"),
    **dict.fromkeys(["filled", "jump", "cash reversed"], "look"),
    "cash": "cash",
    **dict.fromkeys(["shift", "score", "flagged"], "change"),
    **dict.fromkeys(["labels", "reversed", "too few bad", "too many bad", "open"], "outcomes"),
    **dict.fromkeys(["calibration", "auc", "cost"], "look"),
    "group": "group",
}


class Finding(Record):
    cause: str  # a key of STEPS
    level: Verdict = "look"  # "ok" for a change that would matter, but is within noise
    column: str | None = None
    values: tuple[str, ...] = ()  # the codes, outcomes or group that it is about
    now: Number = math.nan
    before: Number = math.nan
    text: str = ""


class Rate(Record):
    """Of one audited group or, with no column, of everybody."""

    column: str | None = None
    group: str | None = None
    rows: Number
    rate: Estimate
    in_study: Number


class InputCheck(Record):
    column: str
    psi: Open[Number]
    new_codes: Number
    gaps: Number
    gaps_in_study: Number


class ScoreShare(Record):
    low: Open[Number]
    high: Open[Number]
    share: Number
    share_in_study: Open[Number]


class ScoreCheck(Record):
    psi: Open[Number]
    mean: Open[Number]
    bins: tuple[ScoreShare, ...]


class ModelOutcome(r.Outcome):
    roc_auc: r.Measure
    mean_score: Open[Number]


class Outcomes(Record):
    model: ModelOutcome
    baseline: r.Outcome
    saving: Estimate
    cash: r.Realised | None
    calibration: tuple[r.ScoreBin, ...]
    false_alarms: tuple[Rate, ...]
    study: dict[str, Number]


class Check(Record):
    verdict: Verdict
    reason: str = ""  # the page puts these two, and each finding's text, into words
    next_step: str = ""
    findings: tuple[Finding, ...]
    within_noise: tuple[Finding, ...]
    advice_against: r.Advice | None  # the study's own, if that was to do without the model
    has_costs: bool
    fingerprint: str
    file: str
    date: datetime.date
    rows: Open[int]
    without_outcome: Number
    flagged: tuple[Rate, ...]
    inputs: tuple[InputCheck, ...]
    score: ScoreCheck
    outcomes: Outcomes | None

    @property
    def step(self) -> str:
        """No step says to use a list that the study advised against, or has no costs for."""
        step = STEPS[self.findings[0].cause] if self.verdict == "look" else self.verdict
        if step not in ("ok", "change", "outcomes"):
            return step
        if self.advice_against:
            return "advice"
        return step if self.has_costs else "costs"

    @property
    def headline(self) -> str:
        return "unchanged" if self.advice_against and not self.findings else self.verdict
