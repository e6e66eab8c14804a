"""Draw each list once on a held-out part, and judge it. Every choice has been made by now."""

from typing import Any

import numpy as np

from credit_study import analysis as an
from credit_study.analysis.bins import compute_quantile_edges, round_significant
from credit_study.analysis.bootstrap import divide_or_nan
from credit_study.analysis.costs import Pricing, select_top_k
from credit_study.analysis.metrics import compute_auc
from credit_study.study import calibration, verdicts
from credit_study.study import results as r
from credit_study.study.choices import Choices
from credit_study.study.decision import cheaper_blanket
from credit_study.study.groups import Grouped
from credit_study.study.privacy import behind
from credit_study.study.profile import month_span
from credit_study.study.sample import Sample
from credit_study.study.short_rules import flag_rows
from credit_study.study.threshold import Candidate, gains

LARGEST = 0.05  # of the exposures
PREVENTED = np.linspace(0, 1, 11)
BOUNDARY_BANDS = 25


class Lists:
    """Every list on one held-out part, given the champion's scores."""

    def __init__(self, sample: Sample, risk: np.ndarray, choices: Choices) -> None:
        self.risk, self.choices, self.scenario = risk, choices, choices.scenario
        frame, exposure = sample.rows.frame, choices.exposures.get("exposure")
        self.owed = exposure.values(self.scenario.facts(frame)) if exposure else None
        # The rows at the prices that each of the model's lists is drawn for.
        self.at = {
            by: sample.repriced(self.scenario.pricing(frame, policy.exposures))
            for by, policy in choices.policies.items()
        }
        self.sample = self.at[r.PricedBy.COUNT]
        self.flags = {"baseline": self.scenario.baseline_flags(choices.baseline, sample.rows)}
        if exposure:
            self.flags["largest"] = self.without_model(r.PricedBy.EXPOSURE)
        for by, rule in choices.short_rules.items():
            self.flags[by.short_rule] = self.scenario.apply_capacity(
                flag_rows(rule, self.scenario.facts(frame)), sample.rows
            )
        for by, policy in choices.policies.items():
            self.flags[by.list] = self.at[by].apply_policy(policy, risk)
        self.baseline, self.by_risk = self.flags["baseline"], self.flags[r.PricedBy.COUNT.list]
        self.in_force = self.flags[choices.priced_by.list]

    def publish(self) -> None:
        """Register the lists on which the verdict rests."""
        others = [self.flags[by.list] for by in self.at]
        self.sample.publish(self.baseline, self.in_force, *others, scenario=self.scenario)

    def without_model(self, by: r.PricedBy) -> np.ndarray:
        """What the prices alone would pick, with the train rows' bad rate as everybody's score."""
        gain = self.at[by].pricing.gain(np.full(len(self.risk), self.choices.bad_rate))
        return self.scenario.apply_capacity(gain > 0, self.sample.rows, gain)

    def rivals(self, by: r.PricedBy) -> list[np.ndarray]:
        """What a list must beat: the baseline, acting on all or none, and one score for all."""
        rows, pricing, cheaper = self.sample.rows, self.at[by].pricing, self.choices.blanket
        if by is not r.PricedBy.COUNT:
            cheaper = cheaper_blanket(rows.bad, pricing)
        blanket = self.scenario.baseline_flags(cheaper, rows)
        return [self.baseline, blanket, self.without_model(by) if pricing.per_row else blanket]

    def measure(self, dates: np.ndarray | None) -> r.Part:
        sample, risk, choices = self.sample, self.risk, self.choices
        frame, pricing, reference = sample.rows.frame, sample.pricing, choices.reference
        listed = {name: self.listed(name) for name in self.flags}
        cases = {by: self.case(by, listed) for by in choices.policies if sample.priced}
        by_risk, plain_risk = cases.get(r.PricedBy.COUNT), reference.model.predict_risk(frame)
        priority = choices.champion.policy.priority(risk, pricing)
        rows, eligible = sample.rows, np.ones(len(frame), bool)
        same_volume = select_top_k(priority, eligible, self.baseline.sum(), rows.tie_ranks)
        today = self.baseline if self.scenario.config.rule else self.by_risk
        theirs, volume = choices.benchmark, today.mean()
        plain_flags = sample.apply_policy(reference.policy, plain_risk)
        unaudited = sample.audited(None)
        return r.Part(
            model=scored(sample, choices.champion, risk),
            reference=scored(sample, reference, plain_risk),
            baseline=listed["baseline"],
            nobody=unaudited.outcome(self.scenario.baseline_flags("nobody", rows)),
            everybody=unaudited.outcome(self.scenario.baseline_flags("everybody", rows)),
            short_rule=listed.get("short_rule"),
            same_volume_lead=sample.priced_lead(same_volume, self.baseline),
            over_reference=sample.priced_lead(self.by_risk, plain_flags),
            ledger=self.ledger() if sample.priced else (),
            lists=listed,
            cases=cases,
            priced_by=choices.priced_by,
            saving=by_risk.over_baseline.share if by_risk else None,
            tipping_point=by_risk.tipping_point if by_risk else None,
            realised=by_risk.realised if by_risk else None,
            advice=by_risk.advice if by_risk else "unpriced",
            swap=sample.swap(self.by_risk, self.baseline),
            ratings=calibration.ratings(sample, risk, choices.rating_edges),
            periods=() if dates is None else self._periods(dates),
            by_exposure=None if self.owed is None else self._by_exposure(self.owed, listed),
            benchmark=theirs.against(sample, risk, volume) if theirs else None,
            without_input=choices.without_input and self._without_input(*choices.without_input),
            gains=gains(sample, risk),
        )

    def ledger(self) -> tuple[r.Entry, ...]:
        rows, exposures = self.sample.rows, self.choices.exposures.items()
        pricings = {name: self.scenario.pricing(rows.frame, [one]) for name, one in exposures}
        table = an.savings(rows.bad, self.flags, pricings, "baseline", **self.sample.resampling)
        entries = []
        for name, pricing, *figures in table.loc[:, "list":"high"].itertuples(index=False):
            cost = self.sample.guard(figures[0], self.flags[name])
            saving = self.sample.guard(r.Estimate(*figures[1:]), self.flags[name])
            entries.append(r.Entry(list=name, pricing=pricing, cost=cost, saving=saving))
        return tuple(entries)

    def listed(self, name: str) -> r.Listed:
        sample, flags = self.sample, self.flags[name]
        bad, clients = sample.rows.bad, sample.behind(flags)
        owed = np.full(len(bad), np.nan) if self.owed is None else self.owed
        reached, owes = divide_or_nan(owed[bad & flags].sum(), owed[bad].sum()), owed > 0
        return r.Listed(
            **dict(sample.outcome(flags)),
            exposure_share=behind(clients, reached),
            owing_nothing=r.UNDEFINED if self.owed is None else sample.gate.share(~owes, flags),
            ratio_owing=sample.ratio(flags, among=owes),
        )

    def case(self, by: r.PricedBy, listed: dict[str, r.Listed]) -> r.Case:
        sample, ours, short = self.at[by], self.flags[by.list], self.flags[by.short_rule]
        baseline, by_risk = self.baseline, self.by_risk
        cash = self.scenario.cash(sample.rows.frame)
        realised = sample.realised(ours, baseline, cash) if cash else None
        tipping_point, prevented = _prevention(sample, ours, baseline)
        return r.Case(
            **dict(self._repriced(listed, by.list, by)),
            priced_by=by,
            baseline_cost=sample.cost(baseline),
            over_baseline=sample.lead(ours, baseline),
            over_short_rule=sample.lead(ours, short),
            short_rule_lead=sample.lead(short, baseline),
            over_by_risk=sample.lead(ours, by_risk),
            gap_change=sample.ratio(ours, less=by_risk),
            without_largest=self._without_largest(sample, ours),
            tipping_point=tipping_point and sample.guard(tipping_point, ours),
            prevented=prevented,
            realised=realised,
            advice=verdicts.advice([sample.saved(ours, one) for one in self.rivals(by)], realised),
        )

    def _periods(self, dates: np.ndarray) -> tuple[r.Slice, ...]:
        """The list in force, in up to four runs of whole months of similar size."""
        gate, months = self.sample.gate, dates.astype("datetime64[M]").astype(float)
        edges = np.quantile(months, [0.25, 0.5, 0.75], method="lower")
        edges = gate.merge_bins_by_outcome(months, edges, self.sample.rows.bad)
        places = np.searchsorted(edges, months)
        groups = []
        for place in range(places.max() + 1):
            span = month_span(dates[places == place], gate.select_rows(places == place))
            groups.append(r.Group(group=" to ".join(dict.fromkeys(span)), kind="band"))
        return self.sample.slices(self.in_force, Grouped(groups, places), self.risk)

    def _without_input(self, column: str, refitted: Candidate | None) -> r.WithoutInput:
        if not refitted:
            return r.WithoutInput(column=column, roc_auc=0.5, lead=None)
        sample, risk = self.sample, refitted.model.predict_risk(self.sample.rows.frame)
        lead = sample.priced_lead(sample.apply_policy(refitted.policy, risk), self.baseline)
        return r.WithoutInput(column=column, roc_auc=compute_auc(sample.rows.bad, risk), lead=lead)

    def _by_exposure(self, owed: np.ndarray, listed: dict[str, r.Listed]) -> r.ByExposure:
        by, costs = r.PricedBy.EXPOSURE, self.sample.pricing
        return r.ByExposure(
            baseline=self._repriced(listed, "baseline", by),
            short_rule=self._repriced(listed, by.short_rule, by),
            count_list=self._repriced(listed, "by_risk", by),
            model=self._repriced(listed, by.list, by),
            false_alarm_worth=self.choices.exposures[by].mean_bad * costs.false_alarm / costs.miss,
            boundaries=self._boundaries(owed),
        )

    def _repriced(self, listed: dict[str, r.Listed], name: str, by: r.PricedBy) -> r.Listed:
        return listed[name].model_copy(update={"cost": self.at[by].cost(self.flags[name])})

    def _without_largest(self, sample: Sample, ours: np.ndarray) -> r.Lead | None:
        if self.owed is None:
            return None
        kept = self.owed <= np.quantile(self.owed, 1 - LARGEST)
        rest = Pricing(sample.pricing.miss * kept, sample.pricing.false_alarm * kept)
        # The rows set aside are the difference between this lead and the published one.
        set_aside = ~kept & (ours != self.baseline)
        is_safe = sample.gate.allows(kept) and sample.gate.allows(set_aside & sample.rows.bad)
        return sample.repriced(rest).lead(ours, self.baseline) if is_safe else None

    def _boundaries(self, owed: np.ndarray) -> tuple[r.Boundary, ...]:
        """A row is taken from the score at which its gain matches the least on a full list."""
        lines = {}
        for by, policy in self.choices.policies.items():
            pricing, flags = self.at[by].pricing, self.flags[by.list]
            lines[by.list] = np.full(len(owed), policy.threshold)
            if policy.kind == "own":
                gain = pricing.gain(self.risk)
                least = gain[flags].min() if (gain > 0).sum() > flags.sum() > 0 else 0
                stakes = pricing.false_alarm + pricing.miss
                lines[by.list] = divide_or_nan(pricing.false_alarm + least, stakes)
        quantiles = compute_quantile_edges(owed, BOUNDARY_BANDS)
        edges = self.sample.gate.merge_small_bins(owed, [0, *quantiles])
        bands, found = np.searchsorted(edges, owed), []
        for band in np.unique(bands):
            scores = {
                name: round_significant(np.median(at[bands == band]))[0]
                for name, at in lines.items()
            }
            exposure = round_significant(np.median(owed[bands == band]))[0]
            found.append(r.Boundary(exposure=exposure, scores=scores))
        return tuple(found)


def scored(sample: Sample, candidate: Candidate, risk: np.ndarray) -> r.Scored:
    policy = candidate.policy
    ranking = an.ranking(sample.rows.bad, risk, **sample.resampling)
    measures: dict[str, Any] = {name: r.Estimate(*row) for name, row in ranking.iterrows()}
    return r.Scored(
        **dict(sample.outcome(sample.apply_policy(policy, risk), risk)),
        **measures,
        mean_score=risk.mean(),
        threshold=None if policy.kind == "illustration" else policy.threshold,
    )


def _prevention(
    sample: Sample, ours: np.ndarray, theirs: np.ndarray
) -> tuple[float | None, tuple[float, ...]]:
    """The share of a loss that acting must prevent for our list to win, and its saving at each.

    The first is the extra cost of false alarms ÷ the extra loss reached; None if we reach no more.
    """
    bad, pricing, lists = sample.rows.bad, sample.pricing, np.array([ours, theirs])
    reached, alarms = lists @ (pricing.miss * bad), lists @ (pricing.false_alarm * ~bad)
    costs = (pricing.miss * bad).sum() - np.outer(PREVENTED, reached) + alarms
    clients = min(sample.behind(ours), sample.behind(theirs))
    savings = tuple(behind(clients, one) for one in 1 - divide_or_nan(costs[:, 0], costs[:, 1]))
    extra = reached[0] - reached[1]
    return max(0.0, (alarms[0] - alarms[1]) / extra) if extra > 0 else None, savings
