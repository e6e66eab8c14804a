"""How a month's columns, scores and rates differ from the study's.

A finding must be both beyond noise and large enough to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from credit_study import analysis as an
from credit_study.analysis.bins import compute_psi, round_significant
from credit_study.analysis.fairness import MIN_GOOD_CLIENTS
from credit_study.analysis.labels import format_label
from credit_study.operate import snapshot
from credit_study.operate.approved import Scorer
from credit_study.operate.monitor import results as r
from credit_study.operate.monitor.results import Finding, Rate, Verdict
from credit_study.operate.snapshot import Histogram, Profile, Tally
from credit_study.study.decision import Scenario
from credit_study.study.privacy import Gate, behind
from credit_study.study.rows import Rows
from credit_study.study.sample import figures

ALPHA = 0.01  # for each family of tests, shared among its members
OUTCOME_LEVEL = ALPHA / 4
PSI_LOOK, PSI_REFIT = 0.10, 0.25
PSI_FAULT = 1.0  # a shift of about one standard deviation: a fault is likelier than real change
EVIDENT_UNIT_FACTOR = 50  # needs no PSI, which a column that is mostly zero never reaches
CASH_FAULTS = ("codes", "scale", "far", "stuck")  # the outcomes themselves shift the cash
POINTS = 0.02  # the least change in a share that matters
FACTOR = 1.25  # and the least in a rate
FEW_SPOILT = 0.05  # of the rows: too few to bring the scores' PSI near a refit
FEWEST_FAR = 10  # clients far out of range
UNLIKE = 0.25  # in log-odds, for two codes' clients to differ
MOST_NAMED = 3


@dataclass(frozen=True)
class Month:
    scorer: Scorer
    rows: Rows
    known: np.ndarray  # which rows have an outcome
    scores: np.ndarray
    flags: np.ndarray


def inputs(now: Month) -> tuple[tuple[r.InputCheck, ...], list[Finding], np.ndarray]:
    """Each deciding column's figures and first finding, and the rows that any fault has spoilt."""
    scorer, seen, study = now.scorer, now.scorer.approved.seen, now.scorer.approved.snapshot
    cash_names = _list_cash_only_columns(scorer)
    bins = {name: grouping for name, grouping in study.bins.items() if name not in cash_names}
    profiles = snapshot.profiles(now.rows, scorer.model, scorer.config, seen, bins)
    checks, findings, spoilt = [], [], np.zeros(len(now.rows), bool)
    for name, profile in profiles.items():
        found = list(_column_findings(now, name, profile, ALPHA / len(profiles)))
        findings += [finding for finding, _ in found[:1]]
        for _, rows in found:
            spoilt |= rows
        values, before = now.rows.frame[name], study.inputs[name]
        check = r.InputCheck(
            column=name,
            psi=compute_psi(before.histogram.counts, profile.histogram.counts),
            new_codes=now.rows.gate.count(seen[name].uncommon(values)),
            gaps=now.rows.gate.share(values.isna().to_numpy()),
            gaps_in_study=before.gaps.stored,
        )
        checks.append(check)
    suspects = {finding.column for finding in findings}
    shifted = {one.column: one.psi for one in checks if one.column in suspects}
    for first, second in _find_swapped_columns(now, shifted):
        findings = [finding for finding in findings if finding.column not in (first, second)]
        findings.append(Finding(cause="columns", column=first, values=(second,)))
        spoilt[:] = True
    return tuple(checks), findings, spoilt


def find_cash_faults(now: Month) -> list[Finding]:
    """The first fault in each column that only `costs.realised` reads, on rows with an outcome."""
    scorer, approved = now.scorer, now.scorer.approved
    cash_names = _list_cash_only_columns(scorer)
    bins = {name: one for name, one in approved.snapshot.bins.items() if name in cash_names}
    settled = replace(now, rows=now.rows.take(np.flatnonzero(now.known)))
    profiles = snapshot.profiles(settled.rows, scorer.model, scorer.config, approved.seen, bins)
    faults = []
    for name, profile in profiles.items():
        findings = _column_findings(settled, name, profile, ALPHA / len(profiles))
        faults += [finding for finding, _ in findings if finding.cause in CASH_FAULTS][:1]
    if not faults and _is_cash_reversed(settled):
        return [Finding(cause="cash reversed", column=scorer.config.cash_columns[0])]
    return faults


def _is_cash_reversed(settled: Month) -> bool:
    """Whether bad rows earned money and good rows lost it, on average."""
    config, rows = settled.scorer.config, settled.rows
    if not config.costs or not config.costs.realised or rows.bad.all() or not rows.bad.any():
        return False
    earned = Scenario(config).facts(rows.frame).evaluate(config.costs.realised)
    return bool(earned[rows.bad].mean() > 0 > earned[~rows.bad].mean())


def _list_cash_only_columns(scorer: Scorer) -> set[str]:
    deciding = {*scorer.inputs, *scorer.stake_columns, *scorer.config.behind(scorer.config.rule)}
    return set(scorer.config.cash_columns) - deciding


def _find_swapped_columns(now: Month, psi_by_name: dict[str, float]) -> Iterator[tuple[str, str]]:
    """Pairs of shifted numeric columns, each of which fits the other's histogram in the study."""
    study = now.scorer.approved.snapshot
    names = [name for name, psi in psi_by_name.items() if psi >= PSI_LOOK]
    frame = now.rows.at_most(10_000).frame[names].select_dtypes("number")

    def fits_as(name: str, other_name: str) -> bool:
        expected = study.inputs[other_name].histogram.counts
        counts = np.bincount(study.bins[other_name].place(frame[name]), minlength=len(expected))
        return compute_psi(expected, counts) < psi_by_name[other_name] / 4

    for first, second in combinations(frame.columns, 2):
        if fits_as(first, second) and fits_as(second, first):
            yield first, second


def scores(now: Month, spoilt: np.ndarray) -> tuple[r.ScoreCheck, list[Finding]]:
    study = now.scorer.approved.snapshot
    edges, old = np.array(study.score_edges), np.array(study.score_clients)
    rows = np.bincount(np.searchsorted(edges, now.scores), minlength=len(old))
    new = rows * snapshot.count_clients(now.rows.gate) / rows.sum()
    moved = compute_psi(old, new)

    kept = edges if now.rows.gate.is_public else now.rows.gate.merge_small_bins(now.scores, edges)
    starts, ends = np.append(0, np.searchsorted(edges, kept) + 1), [0, *kept, 1]
    shares, before = (np.add.reduceat(counts, starts) / counts.sum() for counts in (new, old))
    fewest = now.rows.gate.fewest_by(np.searchsorted(kept, now.scores), len(starts))
    bins = [
        r.ScoreShare(low=low, high=high, share=behind(fewest[at], shares[at]), share_in_study=was)
        for at, ((low, high), was) in enumerate(zip(pairwise(ends), before, strict=True))
    ]
    check = r.ScoreCheck(psi=moved, mean=now.scores.mean(), bins=tuple(bins))
    if not _shifted(old, new, ALPHA / 2):
        return check, []
    worn = PSI_REFIT <= moved < PSI_FAULT and spoilt.mean() <= FEW_SPOILT
    level: Verdict = "refit" if worn else "look"
    return check, [Finding(cause="score", level=level, now=behind(new.sum(), moved))]


def rates(now: Month) -> tuple[tuple[Rate, ...], tuple[Rate, ...], list[Finding]]:
    """The share flagged and the false-alarm rate of each group, and which of them have moved."""
    study, flags, seed = now.scorer.approved.snapshot, now.flags, now.scorer.config.seed
    rows = replace(now.rows, bad=now.rows.bad | ~now.known)  # only a good row is a false alarm
    frame, gate = rows.frame, rows.gate

    def rate(share: Any, size: int, before: Tally | None, **group: Any) -> Rate:
        in_study = before.stored if before else np.nan
        return Rate(**group, rows=behind(share.clients, size), rate=share, in_study=in_study)

    whole = an.slices(rows.bad, flags, clients=gate.clients, seed=seed).to_dict("records")[0]
    total = Tally.of(figures(whole, gate.fewest(flags), "flag_rate")["flag_rate"], gate)
    flagged, false_alarms = [rate(total.share, len(flags), study.flagged)], []
    findings, compared = [], []
    lower, higher = sorted([study.flagged, total], key=lambda one: one.share)
    if _grew(lower, higher, ALPHA / 2):
        findings.append(Finding(cause="flagged", now=total.share, before=study.flagged.stored))
    for name in (name for name in study.groupings if name in frame):
        before = {one.group: one for one in study.groups[name] if one.group.kind != "pooled"}
        for own, row in snapshot.group_tallies(rows, name, study.groupings[name], flags, seed):
            was, group = before.get(own.group), {"column": name, "group": own.group.group}
            share, alarms = (was.flagged, was.false_alarms) if was else (None, None)
            goods = row["rows"] - row["bad"]
            flagged.append(rate(own.flagged.share, row["rows"], share, **group))
            false_alarms.append(rate(own.false_alarms.share, goods, alarms, **group))
            if alarms and min(alarms.clients, own.false_alarms.clients) >= MIN_GOOD_CLIENTS:
                compared.append((name, own.group.group, alarms, own.false_alarms))
    findings += [
        Finding(cause="group", column=name, values=(group,), now=own.share, before=was.stored)
        for name, group, was, own in compared
        if _grew(was, own, OUTCOME_LEVEL / len(compared))
    ]
    return tuple(flagged), tuple(false_alarms), findings


def _column_findings(
    month: Month, name: str, now: Profile, level: float
) -> Iterator[tuple[Finding, np.ndarray]]:
    """Each finding with the rows that it spoils, the most specific cause first."""
    approved, values, gate = month.scorer.approved, month.rows.frame[name], month.rows.gate
    seen, study = approved.seen[name], approved.snapshot
    before, bins = study.inputs[name], study.bins[name]

    def found(cause: str, figure: float = np.nan, **more: Any) -> Finding:
        return Finding(cause=cause, column=name, now=figure, **more)

    def spoilt(rows: np.ndarray, was: Tally, tally: Tally) -> np.ndarray:
        """Where the study had nearly as many, most of these rows are as they should be."""
        return rows & was.odds_rose(tally.share, 2)

    old, new = before.histogram.counts, now.histogram.counts
    shifted, everybody = _shifted(old, new, level), now.gaps.clients
    if _rose(before.gaps, now.gaps, level):
        rows = spoilt(values.isna().to_numpy(), before.gaps, now.gaps)
        yield found("gaps", now.gaps.share, before=before.gaps.stored), rows
    if _rose(before.uncommon, now.uncommon, level):
        rows = seen.uncommon(values)
        more = {"values": nameable(values, rows, gate), "before": before.uncommon.stored}
        finding = found("codes", now.uncommon.share, **more)
        yield finding, spoilt(rows, before.uncommon, now.uncommon)
    if bins.edges is None and (pair := _swapped(before.histogram, now.histogram, level)):
        codes = tuple(format_label(bins.levels[place]) for place in pair)
        yield found("swap", values=codes), np.isin(bins.place(values), pair)
    stuck = snapshot.is_stuck(before.commonest, now.commonest.share, everybody)
    factor = None if stuck else seen.unit_factor(values)
    if factor and (shifted or max(factor, 1 / factor) > EVIDENT_UNIT_FACTOR):
        factor = round_significant(factor, 1)[0]
        yield found("scale", behind(everybody, factor)), values.notna().to_numpy()
    if now.far.counts[0] >= FEWEST_FAR and _rose(before.far, now.far, level):
        rows = seen.far(values)
        yield found("far", now.far.share, values=nameable(values, rows, gate)), rows
    if stuck:
        rows = snapshot.at_commonest(values)
        yield found("stuck", now.commonest.share, values=nameable(values, rows, gate)), rows
    # The histogram ends with an amount's special codes, the blanks and the pooled rest.
    markers = [*map(format_label, bins.levels if seen.span else ()), ""]
    indexed_markers = enumerate(markers, start=len(old) - 1 - len(markers))
    if lost := [
        marker for index, marker in indexed_markers if _has_vanished(old, new, index, level)
    ]:
        rows = snapshot.at_commonest(values) | (values == 0).to_numpy()
        yield found("filled", values=tuple(filter(None, lost))), rows
    if shifted:
        psi = compute_psi(old, new)
        cause = "jump" if psi >= PSI_FAULT else "shift"
        yield found(cause, behind(everybody, psi)), np.full(len(values), cause == "jump")


def _has_vanished(before: np.ndarray, now: np.ndarray, index: int, level: float) -> bool:
    """Whether the odds of bin `index` have fallen tenfold, and beyond noise."""
    old, new = (
        Tally(share=counts[index] / counts.sum(), clients=round(counts.sum()), shown=False)
        for counts in (before, now)
    )
    return _rose(new, old, level) and new.odds_rose(old.share, snapshot.STUCK_ODDS)


def nameable(values: pd.Series, rows: np.ndarray, gate: Gate) -> tuple[str, ...]:
    """The commonest values among some rows, of those that enough clients hold."""
    places, distinct = pd.factorize(values[rows])
    sizes = gate.select_rows(rows).count_clients(places, len(distinct))
    commonest = np.argsort(-sizes, kind="stable")[:MOST_NAMED]
    return tuple(format_label(distinct[place]) for place in commonest if sizes[place] >= gate.floor)


def _swapped(before: Histogram, now: Histogram, level: float) -> tuple[int, int] | None:
    """Two codes of which each has taken on the other's share of the rows, and the other's clients.

    Clients are told apart by the log-odds that the remaining inputs give them.
    """
    old, new = before.counts, now.counts
    old_others, new_others = np.nan_to_num(before.others), np.nan_to_num(now.others)

    def misfit(pair: list[int], read_as: list[int]) -> float:
        """A χ² with four degrees of freedom: two shares and two means."""
        was, rows = old[pair], new[read_as]
        pooled = (was + rows) / (old.sum() + new.sum()) * (1 / old.sum() + 1 / new.sum())
        by_share = (was / old.sum() - rows / new.sum()) ** 2 / pooled
        variance = max(before.variance, 1e-9) * (1 / was + 1 / np.maximum(rows, 1e-9))
        return float((by_share + (old_others[pair] - new_others[read_as]) ** 2 / variance).sum())

    gains = {}
    pairs = list(combinations(np.flatnonzero(old[:-2]).tolist(), 2))
    for a, b in pairs:
        as_is, swapped = misfit([a, b], [a, b]), misfit([a, b], [b, a])
        moved = abs(old[a] - old[b]) / old.sum() >= POINTS
        unlike = abs(old_others[a] - old_others[b]) >= UNLIKE
        matters = (old[a] + old[b]) / old.sum() >= POINTS and (moved or unlike)
        if matters and swapped < as_is / 4 and chdtrc(4, as_is - swapped) < level / len(pairs):
            gains[a, b] = as_is - swapped
    return max(gains, key=gains.__getitem__, default=None)


def _g_test(before: np.ndarray, now: np.ndarray) -> float:
    """The p-value that two sets of counts come from one population: 2·Σ O·ln(O ÷ E) against χ²."""
    table = np.array([before, now], float)[:, (before + now) > 0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    statistic = 2 * (table * np.log(np.where(table > 0, table, expected) / expected)).sum()
    return float(chdtrc(table.shape[1] - 1, max(statistic, 0))) if table.shape[1] > 1 else 1.0


def _shifted(before: np.ndarray, now: np.ndarray, level: float) -> bool:
    return compute_psi(before, now) >= PSI_LOOK and _g_test(before, now) < level


def _rose(before: Tally, now: Tally, level: float) -> bool:
    return now.share - before.share >= POINTS and _g_test(before.counts, now.counts) < level


def _grew(before: Tally, now: Tally, level: float) -> bool:
    """Whether a rate has risen by a quarter."""
    return now.share >= FACTOR * before.share and _rose(before, now, level)
