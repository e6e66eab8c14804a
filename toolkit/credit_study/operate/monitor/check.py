"""Compare a month with the study. A refit is never advised on rows that the file has spoilt."""

import datetime

import numpy as np
import pandas as pd

from credit_study.intake import target
from credit_study.intake.cells import Cells
from credit_study.intake.reading import check_ids, client_numbers
from credit_study.operate.approved import Overrides, Scorer, Source
from credit_study.operate.monitor import drift
from credit_study.operate.monitor.outcomes import FEWEST_ROWS, measure, outcome_findings
from credit_study.operate.monitor.results import STEPS, Check, Finding
from credit_study.operate.snapshot import count_clients
from credit_study.study.formats import counted
from credit_study.study.messages import StudyError
from credit_study.study.privacy import Gate, behind, withhold
from credit_study.study.rows import Rows
from credit_study.study.ties import draw_tie_ranks


def check_month(source: Source, scorer: Scorer, layout: Overrides) -> Check:
    config, data, study = scorer.config, scorer.config.data, scorer.approved.snapshot
    priced_by = config.behind(config.rule) + scorer.stake_columns
    optional = [data.target, data.id, data.client, *study.groupings, *priced_by]
    optional += config.cash_columns
    cells = scorer.open(source, layout, scorer.decision_columns, optional)
    gate = Gate(_clients(cells, scorer), data.floor)
    if not _enough(gate):
        raise StudyError(
            f"{cells.origin} has {counted(len(cells.table), 'row')}. "
            f"A check needs at least {FEWEST_ROWS}, from {counted(gate.floor, 'client')} or more."
        )
    outcome, missing = _outcomes(cells, scorer, gate)
    known = ~np.isnan(outcome)
    without_outcome, judged = gate.count(~known), _enough(gate.select_rows(known))
    if judged and (absent := [name for name in priced_by if name not in cells.table]):
        raise StudyError(
            f"{cells.origin} has outcomes but no column '{absent[0]}', which the rule or the costs "
            "need. Add it."
        )

    ids = cells.ids(data.id) if data.id and data.id in cells.table else None
    tie_ranks = draw_tie_ranks(ids, len(outcome), config.seed)
    frame = scorer.with_features(scorer.read(cells))
    scores = scorer.model.predict_risk(frame)
    flags = scorer.flags(frame, scores, tie_ranks)  # on the whole month, as `score` lists it
    rows = Rows(frame, outcome == 1, gate.clients, gate.floor, tie_ranks)
    if judged and not gate.allows(known):
        # The difference between two tables would describe these few, so they are in neither.
        rows, scores, flags = rows.take(np.flatnonzero(known)), scores[known], flags[known]
        gate, known = rows.gate, known[known]
    now = drift.Month(scorer, rows, known & judged, scores, flags)
    inputs, findings, spoilt = drift.inputs(now)
    score, moved = drift.scores(now, spoilt)
    flagged, false_alarms, risen = drift.rates(now)
    findings += missing + moved + risen
    outcomes = measure(now, known, false_alarms) if judged else None
    cash_faults = drift.find_cash_faults(now) if outcomes and outcomes.cash else []
    if outcomes and cash_faults:
        findings += cash_faults
        outcomes = outcomes.model_copy(update={"cash": None})
    if outcomes and _enough(gate.select_rows(known & ~spoilt)):
        sound = measure(now, known & ~spoilt) if spoilt.any() else outcomes
        sound = sound.model_copy(update={"cash": None}) if cash_faults else sound
        findings += outcome_findings(now, sound, spoilt, incomplete=bool(missing))
    findings.sort(key=lambda one: (one.level != "refit", list(STEPS).index(one.cause)))
    clear = [one for one in findings if one.level != "ok"]
    check = Check(
        verdict=clear[0].level if clear else "ok",
        findings=tuple(clear),
        within_noise=tuple(one for one in findings if one.level == "ok"),
        advice_against=scorer.approved.advice_against,
        has_costs=config.costs is not None,
        fingerprint=scorer.approved.fingerprint,
        file=cells.origin,
        date=datetime.date.today(),
        rows=len(rows),
        without_outcome=without_outcome,
        flagged=flagged,
        inputs=inputs,
        score=score,
        outcomes=outcomes,
    )
    return withhold(check, gate.floor)


def _enough(gate: Gate) -> bool:
    return len(gate.clients) >= FEWEST_ROWS and count_clients(gate) >= gate.floor


def _clients(cells: Cells, scorer: Scorer) -> np.ndarray:
    """An id may repeat only if it did so in the study."""
    data = scorer.config.data
    present = [name for name in (data.client, data.id) if name and name in cells.table]
    for name in present:
        check_ids(cells, name, unique=name == data.id and scorer.approved.unique_ids)
    return client_numbers(cells, present[0] if present else None)


def _outcomes(cells: Cells, scorer: Scorer, gate: Gate) -> tuple[np.ndarray, list[Finding]]:
    """A blank or a third value is no outcome. More of either than in the study is a finding."""
    data, study = scorer.config.data, scorer.approved.snapshot
    if data.target not in cells.table:
        return np.full(len(cells.table), np.nan), []
    outcome, blank = target.outcomes(cells, data, list(scorer.approved.good))
    unknown, clients = np.isnan(outcome), count_clients(gate)
    unnamed = unknown & ~blank & ~target.among(cells.labels(data.target), data.open or [])
    cases = [("labels", unnamed, study.other_outcomes)]
    if _enough(gate.select_rows(~unknown)):  # a month with no outcomes yet is nothing to look at
        cases.append(("open", unknown, study.no_outcome))
    for cause, rows, before in cases:
        usual = np.nan_to_num(before)
        if rows.mean() - usual >= drift.POINTS + 3 * np.sqrt(usual / clients):
            labels = drift.nameable(pd.Series(cells.labels(data.target)), rows & unnamed, gate)
            was = behind(study.flagged.clients, before)
            return outcome, [Finding(cause=cause, values=labels, now=gate.share(rows), before=was)]
    return outcome, []
