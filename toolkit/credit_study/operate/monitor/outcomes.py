"""How the model fared on the rows that have an outcome."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.special import ndtr

from credit_study import analysis as an
from credit_study.operate.monitor import results as r
from credit_study.operate.monitor.drift import FACTOR, OUTCOME_LEVEL, POINTS, Month
from credit_study.operate.monitor.results import Finding, Verdict
from credit_study.operate.snapshot import Tally, foretold_auc
from credit_study.study import calibration
from credit_study.study.decision import Scenario
from credit_study.study.messages import StudyError
from credit_study.study.privacy import behind
from credit_study.study.results import UNDEFINED, Estimate, Outcome, Realised
from credit_study.study.sample import Sample

FEWEST_ROWS = 30
AUC_FALL = 0.05
# Past these, a fault in the outcome column is likelier than a change in the clients.
LOWEST_SHARE, HIGHEST_ODDS = 0.5, 4  # of the foretold bad rate, and of its odds


def measure(now: Month, among: np.ndarray, false_alarms: tuple[r.Rate, ...] = ()) -> r.Outcomes:
    """The model and the baseline on some rows that have an outcome."""
    scorer, rows = now.scorer, now.rows.take(np.flatnonzero(among))
    scenario, scores, flags = Scenario(scorer.config), now.scores[among], now.flags[among]
    baseline = scenario.baseline_flags(scorer.approved.baseline, now.rows)[among]
    sample = Sample.of(rows, scenario.pricing(rows.frame), scorer.config.seed)
    sample = sample.repriced(scorer.pricing(rows.frame))
    fewest = min(sample.behind(flags), sample.behind(baseline))  # their costs give counts away

    def outcome(listed: np.ndarray) -> dict[str, Any]:
        found, clients = dict(sample.outcome(listed)), sample.behind(listed)
        return found | {name: behind(clients, found[name]) for name in ("cost", "profit")}

    auc, earned, cash = UNDEFINED, None, None
    if rows.bad.any() and not rows.bad.all():
        ranking = an.ranking(rows.bad, scores, **sample.resampling)
        auc = behind(sample.gate.fewest(rows.bad), Estimate(*ranking.loc["roc_auc"]))
    if set(scorer.config.cash_columns) <= set(rows.frame):
        with suppress(StudyError):  # some of the cash is blank, and the page says so
            earned = scenario.cash(rows.frame)
    if earned:
        clients = min(fewest, sample.gate.fewest(flags != baseline))
        found = sample.realised(flags, baseline, earned)
        cash = Realised(**{name: behind(clients, figure) for name, figure in found})
    study = scorer.approved.snapshot.performance
    before: dict[str, float] = {
        name: behind(study.bad.stored.clients or 0, getattr(study, name))
        for name in ("recall", "false_alarm_rate", "roc_auc")
    }
    return r.Outcomes(
        model=r.ModelOutcome(**outcome(flags), roc_auc=auc, mean_score=scores.mean()),
        baseline=Outcome(**outcome(baseline)),
        saving=behind(fewest, sample.lead(flags, baseline).share),
        cash=cash,
        calibration=calibration.deciles(sample, scores),
        false_alarms=false_alarms,
        study={"bad_rate": study.bad.stored, **before},
    )


def outcome_findings(
    now: Month, sound: r.Outcomes, spoilt: np.ndarray, *, incomplete: bool
) -> Iterator[Finding]:
    """`sound` is measured on the rows that no fault has `spoilt`.

    `incomplete` outcomes, blank or under a new label, change the bad rate and the cost, but hardly
    the AUC. So with them only the AUC can call for a refit.
    """
    study, among = now.scorer.approved.snapshot.performance, now.known & ~spoilt
    gate, scores, auc = now.rows.gate.select_rows(among), now.scores[among], sound.model.roc_auc
    rate = Tally.of(gate.share(now.rows.bad[among]), gate)

    def clear(difference: float, *figures: Estimate) -> bool:
        error = math.hypot(*(one.high - one.low for one in figures)) / 3.92  # from 95% intervals
        return min(rate.counts) >= FEWEST_ROWS and _beyond_noise(difference, error)

    if auc < 0.5 - AUC_FALL and clear(0.5 - auc, auc):
        yield Finding(cause="reversed", now=auc)
        return

    # What the scores foretold, allowing for how far off they already were in the study.
    foretold = min(scores.mean() * study.bad.share / study.mean_score, 1)
    variance = max(rate.share * (1 - rate.share), foretold) / rate.clients
    variance += study.bad.share * (1 - study.bad.share) / study.bad.clients
    departs = _beyond_noise(rate.share - foretold, np.sqrt(variance))
    implausible = _implausible(rate.share, foretold) if departs else None
    gravest: Verdict = "look" if incomplete or implausible else "refit"
    if implausible or not 1 / FACTOR < rate.share / foretold < FACTOR:
        cause, level = implausible or "calibration", gravest if departs else "ok"
        before = behind(rate.clients, foretold)
        yield Finding(cause=cause, level=level, now=rate.share, before=before)

    # A part of the rows may be more alike than the whole, and so harder to rank.
    alike = max(0, study.foretold_auc - foretold_auc(scores)) if spoilt.any() else 0
    expected = study.roc_auc - alike
    fall, least = expected - auc, AUC_FALL
    if implausible:  # then half of the lead on chance must be gone, whichever way round they are
        fall, least = expected - max(auc, 1 - auc), max(AUC_FALL, (expected - 0.5) / 2)
    if fall >= least:
        level = "refit" if clear(fall, auc, study.roc_auc) else "ok"
        before = behind(study.bad.clients, study.roc_auc)
        yield Finding(cause="auc", level=level, now=auc, before=before)

    if not implausible and sound.saving < np.fmin(0, study.saving) - POINTS:
        level = gravest if clear(sound.saving, sound.saving) else "ok"
        yield Finding(cause="cost", level=level, now=-sound.saving)

    if gravest == "refit" and (cash := sound.cash):  # a refit would not mend the costs
        rival = "nobody" if cash.over_nobody.high <= cash.over_baseline.high else "baseline"
        lead = getattr(cash, f"over_{rival}")
        if lead < -POINTS * abs(getattr(cash, rival)):
            level = "look" if clear(lead, lead) else "ok"
            yield Finding(cause="cash", level=level, values=(rival,), now=-lead)


def _implausible(rate: float, foretold: float) -> str | None:
    if rate < LOWEST_SHARE * foretold:
        return "too few bad"
    too_many = rate * (1 - foretold) > HIGHEST_ODDS * foretold * (1 - rate)
    return "too many bad" if too_many else None


def _beyond_noise(difference: float, error: float) -> bool:
    """By the two-sided p-value, given the standard error: 2·Φ(−|difference| ÷ error)."""
    return 2 * ndtr(-abs(difference) / max(error, 1e-12)) < OUTCOME_LEVEL
