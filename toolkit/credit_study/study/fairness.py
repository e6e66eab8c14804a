"""Who bears the false alarms: the gap, the input that carries it, and what narrowing it costs.

No option reads a sensitive column when it scores.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from credit_study import analysis as an
from credit_study.analysis.bins import round_significant
from credit_study.analysis.bootstrap import divide_or_nan
from credit_study.analysis.columns import is_categorical
from credit_study.analysis.fairness import is_discrete
from credit_study.analysis.labels import NONE_CODE, normalize_label
from credit_study.analysis.models import solver
from credit_study.study import groups
from credit_study.study import results as r
from credit_study.study.config import Comparison
from credit_study.study.decision import Policy, Scenario, cheaper_blanket
from credit_study.study.groups import Gap, Grouped, Grouping
from credit_study.study.messages import StudyError, suggestion
from credit_study.study.models.recipe import Input, Recipe
from credit_study.study.privacy import behind
from credit_study.study.rows import Rows
from credit_study.study.sample import Sample
from credit_study.study.threshold import Candidate, Tuner

PROXY_SHARE = 1 / 3  # of the gap, for an input to be named as its proxy
MOST_GROUPS = 8
STRENGTHS: dict[r.Remedy, float] = {"fair1": 0.01, "fair2": 0.03, "fair3": 0.1, "fair4": 0.3}


class Audit:
    """Its groups are learnt once, so that every part and every later month has the same ones."""

    def __init__(self, train: Rows, tuner: Tuner, policy: Policy | None) -> None:
        """`policy` is the one in force, or None where that is each model's own."""
        self.tuner, self.config, self.policy = tuner, tuner.scenario.config, policy
        self.sample = tuner.validation
        if policy:
            pricing = tuner.scenario.pricing(self.sample.rows.frame, policy.exposures)
            self.sample = self.sample.repriced(pricing)
        self.groupings: dict[str, Grouping] = {}
        for name in self.config.with_role("audit"):
            values, edges = train.frame[name], self.config.columns[name].bands
            self.groupings[name] = groups.learn(
                values, train.gate, coded=is_discrete(values), edges=edges, most=MOST_GROUPS
            )
        compare = self.config.compare
        self.gap = _named_gap(compare, self.groupings[compare.column]) if compare else None
        self.options: dict[str, Candidate] = {}

    def _put_in_force(self, candidate: Candidate) -> Candidate:
        """Return `candidate` with the list that `score` would write for it."""
        if not self.policy:
            return candidate
        flags = self.sample.apply_policy(self.policy, candidate.scores)
        return replace(candidate, policy=self.policy, flags=flags)

    def weigh(self, champion: Candidate, train: Rows) -> r.Fairness:
        """Find the gap and its proxy in the model as fitted, then price the ways to narrow it."""
        base = self._put_in_force(champion)
        facts, gap = self._find_gap(base), self.gap
        sample = self.sample.audited(gap)
        if not (gap and facts.compared and all(map(np.any, gap.members(sample.rows.frame)))):
            return facts
        proxy = self._find_proxy(base, gap, train) if facts.compared.clear else None
        recipes = _recipes(base, gap, proxy[0] if proxy else None, self.tuner.scenario)
        audited = Input(gap.column, is_category=gap.grouping.edges is None)
        aware = base.recipe.changed("aware", inputs=(*base.recipe.inputs, audited))
        jobs = [(recipe, train) for recipe in (*recipes.values(), aware)]
        fitted = self.tuner.fit_all(jobs, "Pricing fairness")
        options: dict[r.Remedy, Candidate] = {"base": base}
        options |= {kind: self._put_in_force(fitted[one.id]) for kind, one in recipes.items()}
        self.options = {one.id: fitted[one.id] for one in recipes.values()}
        named = (one for one in options.values() if one.recipe.id == self.config.champion)
        scenario = self.tuner.scenario
        blanket = cheaper_blanket(sample.rows.bad, self.tuner.validation.pricing)
        baseline = scenario.baseline_flags("rule" if self.config.rule else blanket, sample.rows)
        sample.publish(baseline, next(named, base).flags, scenario=scenario)
        found = {
            "proxy": proxy_evidence(sample, base.flags, gap, *proxy) if proxy else None,
            "options": tuple(_option(sample, *one, base, gap) for one in options.items()),
            "with_column": sample.ratio(self._put_in_force(fitted["aware"]).flags),
        }
        return facts.model_copy(update=found)

    def _find_gap(self, base: Candidate) -> r.Fairness:
        """The gap is the one that study.yml names, or else the widest if that is clear."""
        sample = self.sample
        pairs, widest = all_gaps(sample, base.flags, self.groupings), None
        if pairs["clear"].any():
            column, first, second = pairs.loc[0, ["column", "first", "second"]]
            widest = Gap(column, self.groupings[column], (int(first), int(second)))
        if self.gap:
            swapped = replace(self.gap, places=self.gap.places[::-1])
            if swapped == widest or sample.audited(swapped).ratio(base.flags).side(1) == "above":
                self.gap = swapped  # the group that bears more comes first
        self.gap = self.gap or widest

        def described(gap: Gap) -> r.GapFacts:
            first, second = (gap.grouping.groups[place].group for place in gap.places)
            ratio = sample.audited(gap).ratio(base.flags)
            clear = gap == widest or ratio.side(1) == "above"
            return r.GapFacts(column=gap.column, groups=(first, second), ratio=ratio, clear=clear)

        compared = described(self.gap) if self.gap else None
        verdict: r.Audit = "no gap" if len(pairs) else "too small"
        if widest or (compared and compared.clear):
            verdict = "gap"
        return r.Fairness(
            verdict=verdict if self.groupings else "not audited",
            base=base.recipe.id,
            columns=tuple(name for name in self.groupings if name in set(pairs["column"])),
            pairs=len(pairs),
            widest=described(widest) if widest else None,
            compared=compared,
        )

    def _find_proxy(self, base: Candidate, gap: Gap, train: Rows) -> tuple[str, float] | None:
        """The column that accounts for most of the gap, and for what share of it."""
        frame, (first, second) = train.frame, gap.members(train.frame)
        pricing = self.tuner.scenario.pricing(frame, base.policy.exposures)
        flags = base.policy.flags(base.model.predict_risk(frame), pricing, train.tie_ranks)
        columns = set(self.config.sources(base.model.columns))
        if base.policy.kind == "own" and (costs := self.config.costs):  # the prices decide too
            exposures = [one.source for one in base.policy.exposures]
            columns |= set(self.config.behind(costs.miss, costs.false_alarm, *exposures))
        columns -= set(self.config.with_role("date", "audit"))
        if not (columns and flags[first & ~train.bad].mean() > flags[second & ~train.bad].mean()):
            return None
        name, share = an.proxies(train.bad, flags, frame[sorted(columns)], first, second).iloc[0]
        return (name, share) if share >= PROXY_SHARE else None


def all_gaps(sample: Sample, flags: np.ndarray, groupings: Mapping[str, Grouping]) -> pd.DataFrame:
    """The module's table, with each group known by its place. The pooled rest is no group."""
    frame = sample.rows.frame
    places = pd.DataFrame(index=frame.index)
    for column, grouping in groupings.items():
        found = grouping.place(frame[column])
        places[column] = np.where(found == grouping.groups.index(groups.POOLED), np.nan, found)
    pairs = an.gaps(sample.rows.bad, flags, places, **sample.resampling)
    return pairs[pairs["judged"]]


def _named_gap(compare: Comparison, grouping: Grouping) -> Gap:
    """The two groups that study.yml asks to compare."""
    first, second = (
        next((at for at, group in enumerate(grouping.groups) if _means(name, group)), None)
        for name in compare.groups
    )
    if first is None or second is None or first == second:
        known = [group.group for group in grouping.groups[:-2]]
        raise StudyError(
            f"study.yml: compare.groups must be two groups of {compare.column}. "
            f"{suggestion('', known)}"
        )
    return Gap(compare.column, grouping, (first, second))


def _means(name: str, group: r.Group) -> bool:
    """A band is known by its edges, so 18-25 names the band that ends at 25."""
    numbers = [float(text) for text in re.findall(r"\d+(?:\.\d+)?", name.replace(",", ""))]
    if group.kind != "band" or not numbers:
        return normalize_label(name) == normalize_label(group.group)
    starts_here = group.low is None or group.low in (numbers[0], numbers[0] - 1)
    if re.search(r"\+|over", name):
        return group.high is None and starts_here
    return group.high == numbers[-1] and starts_here


def proxy_evidence(
    sample: Sample, flags: np.ndarray, gap: Gap, column: str, explained: float
) -> r.Proxy:
    """The proxy in each group, and the groups' false-alarm rates on either side of one cut."""
    frame, gate = sample.rows.frame, sample.gate
    values, (first, second) = frame[column], gap.members(frame)
    cut, value, amounts = None, None, np.full(len(frame), np.nan)
    if not is_categorical(values) and not is_discrete(values):
        amounts = values.replace(NONE_CODE, np.nan).to_numpy()
    if np.isfinite(amounts[first]).any():
        cut = round_significant(np.nanmedian(amounts[first]))[0]
        marked = amounts <= cut
    else:
        coded = groups.by_value(values, gate, MOST_GROUPS).apply(values, gate)
        shares = [np.bincount(coded.places, one) / one.sum() for one in (first, second)]
        place = (shares[0] - shares[1]).argmax()
        value, marked = coded.groups[place].group, coded.places == place

    grouped = gap.grouping.apply(frame[gap.column], gate)
    sides = Grouped([g for g in grouped.groups for _ in range(2)], 2 * grouped.places + marked)
    cells = dict(zip(np.unique(sides.places), sample.slices(flags, sides), strict=True))
    spread = []  # a group may have nobody on one side
    for place, whole in enumerate(sample.slices(flags, grouped)):
        inside = grouped.places == place
        known, share = inside & np.isfinite(amounts), gate.share(marked, inside)
        quartiles = None
        if known.any():  # each stands for a quarter of the group
            marks = np.quantile(amounts[known], [0.25, 0.5, 0.75])
            clients = gate.count_clients(known, 2)[1]
            quartiles = tuple(behind(clients / 4, mark) for mark in round_significant(marks))
        own = {"whole": whole, "outside": cells.get(2 * place), "inside": cells.get(2 * place + 1)}
        rates = {
            at: one.false_alarm_rate if one and one.judged else r.UNDEFINED
            for at, one in own.items()
        }
        spread.append(r.ProxyInGroup(group=whole.group, share=share, quartiles=quartiles, **rates))
    return r.Proxy(column=column, explained=explained, cut=cut, value=value, spread=tuple(spread))


def _recipes(
    base: Candidate, gap: Gap, proxy: str | None, scenario: Scenario
) -> dict[r.Remedy, Recipe]:
    recipe, found = base.recipe, dict[r.Remedy, Recipe]()
    carriers = [name for name in recipe.columns if proxy in scenario.config.sources([name])]
    if proxy and proxy in carriers and len(recipe.columns) > 1:
        found["drop"] = recipe.without(f"{recipe.id}-drop", [proxy])
    if set(carriers) - {proxy} and len(carriers) < len(recipe.columns):
        found["drop-all"] = recipe.without(f"{recipe.id}-drop-all", carriers)
    if recipe.spec.additive:
        for kind, strength in STRENGTHS.items():
            penalty = partial(_penalty, gap, base.policy, scenario, strength)
            found[kind] = recipe.changed(f"{recipe.id}-{kind}", gap_penalty=penalty)
    return found


def _penalty(
    gap: Gap, policy: Policy, scenario: Scenario, strength: float, frame: pd.DataFrame
) -> solver.FairnessPenalty:
    threshold: Any = policy.threshold
    if policy.kind == "own":
        pricing = scenario.pricing(frame, policy.exposures)
        break_even = divide_or_nan(pricing.false_alarm, pricing.false_alarm + pricing.miss)
        threshold = np.nan_to_num(break_even, nan=1)  # a row with no stake is never flagged
    return solver.FairnessPenalty(np.array(gap.members(frame)), threshold, strength)


def _option(
    sample: Sample, kind: r.Remedy, option: Candidate, base: Candidate, gap: Gap
) -> r.Option:
    """Its cost and gap, with its side effects in the first group: calibration and recall."""
    bad, first = sample.rows.bad, gap.members(sample.rows.frame)[0]
    outcome = sample.outcome(option.flags)
    clients = sample.gate.select_rows(first).fewest(bad[first])
    return r.Option(
        id=option.recipe.id,
        kind=kind,
        cost=outcome.cost,
        profit=outcome.profit,
        recall=outcome.recall,
        ratio=outcome.ratio,
        lead=sample.priced_lead(option.flags, base.flags),
        group_recall=sample.guard(sample.gate.share(option.flags, first & bad), option.flags),
        group_score=behind(clients, option.scores[first].mean()),
        group_bad_rate=sample.gate.share(bad, first),
    )
