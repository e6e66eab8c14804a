"""Held-out rows at one pricing. It turns the module's tables into records, with head counts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from credit_study import analysis as an
from credit_study.analysis.bootstrap import compute_interval, divide_or_nan
from credit_study.analysis.costs import PolicyEvaluator, Pricing
from credit_study.analysis.fairness import MIN_GOOD_CLIENTS, resample_false_alarm_rates
from credit_study.analysis.metrics import compute_auc
from credit_study.study import results as r
from credit_study.study.decision import Policy, Scenario
from credit_study.study.groups import Gap, Grouped, Grouping
from credit_study.study.privacy import Gate, behind
from credit_study.study.register import ListRegister
from credit_study.study.rows import Rows


@dataclass(frozen=True)
class Sample:
    rows: Rows
    pricing: Pricing
    in_money: bool  # whether the study's costs are sums of money, so that there is a profit
    ledger: PolicyEvaluator
    seed: int
    grouped: Mapping[str, Grouped] = field(default_factory=dict)  # the audit's
    pair: np.ndarray | None = None  # 1 and 2 for the good rows of the gap's groups, and otherwise 0
    register: ListRegister | None = None  # only a private study's parts have one

    @classmethod
    def of(cls, rows: Rows, pricing: Pricing, seed: int) -> Sample:
        ledger = PolicyEvaluator(rows.bad, rows.clients, seed)
        return cls(rows, pricing, pricing.per_row, ledger, seed)

    @property
    def gate(self) -> Gate:
        return self.rows.gate

    @property
    def priced(self) -> bool:
        return not np.isnan(self.pricing.break_even)

    @property
    def resampling(self) -> dict[str, Any]:
        """The arguments that give any function of the module these same resamples."""
        return {"clients": self.rows.clients, "seed": self.seed}

    def repriced(self, pricing: Pricing) -> Sample:
        return replace(self, pricing=pricing)

    def apply_policy(self, policy: Policy, scores: np.ndarray) -> np.ndarray:
        return policy.flags(scores, self.pricing, self.rows.tie_ranks)

    def audited(self, gap: Gap | None, groupings: Mapping[str, Grouping] = {}) -> Sample:
        """The same, adding the gap and the groups' slices to every outcome."""
        frame = self.rows.frame
        grouped = {name: one.apply(frame[name], self.gate) for name, one in groupings.items()}
        pair = np.select(gap.members(frame), [1, 2]) * ~self.rows.bad if gap else None
        return replace(self, grouped=grouped, pair=pair)

    def publish(self, *lists: np.ndarray, scenario: Scenario) -> None:
        """Register the `lists` on which a verdict rests. Later lists must keep clear of them."""
        if not self.register:
            return
        nobody, all_rows = np.zeros(len(self.rows), bool), np.ones(len(self.rows), bool)
        everybody = scenario.baseline_flags("everybody", self.rows)
        self.register.add(everybody, *lists)
        # All rows come first: with a flat false alarm, their cost can be worked out anyway.
        self.register.reject_near_duplicates(all_rows, *lists, nobody, everybody)

    def admit(self, *lists: np.ndarray) -> float:
        """Return the client count behind any total of these lists: see `ListRegister.admit`."""
        return min(map(self.register.admit, lists)) if self.register else np.inf

    def guard(self, figure: Any, *lists: np.ndarray) -> Any:
        """Return `figure`, marked to be withheld if any of `lists` is not admitted."""
        client_count = self.admit(*lists)
        return behind(client_count, figure) if client_count < self.gate.floor else figure

    def cost(self, flags: np.ndarray) -> r.Estimate:
        return self.guard(estimate(self.ledger.resample_cost(flags, self.pricing)), flags)

    def saved(self, flags: np.ndarray, against: np.ndarray) -> r.Estimate:
        return estimate(self.ledger.resample_saving(flags, against, self.pricing))

    def lead(self, flags: np.ndarray, against: np.ndarray) -> r.Lead:
        """How much cheaper one list is than another."""
        saved = self.ledger.resample_saving(flags, against, self.pricing)
        share = divide_or_nan(saved, self.ledger.resample_cost(against, self.pricing))
        share, amount = (self.guard(estimate(one), flags, against) for one in (share, saved))
        return r.Lead(share=share, amount=amount)

    def priced_lead(self, flags: np.ndarray, against: np.ndarray) -> r.Lead | None:
        return self.lead(flags, against) if self.priced else None

    def realised(self, ours: np.ndarray, baseline: np.ndarray, cash: Pricing) -> r.Realised:
        lists = {"model": ours, "baseline": baseline, "nobody": np.zeros_like(ours)}
        earned = {name: self.ledger.resample_profit(flags, cash) for name, flags in lists.items()}
        earned |= {f"over_{one}": earned["model"] - earned[one] for one in ("baseline", "nobody")}
        figures = {name: estimate(draws) for name, draws in earned.items()}
        for name, flags in lists.items():
            figures[name] = self.guard(figures[name], flags)
            if name != "model":
                figures[f"over_{name}"] = self.guard(figures[f"over_{name}"], ours, flags)
        return r.Realised(**figures)

    def behind(self, flags: np.ndarray) -> float:
        """The head count of a list's figures. Beside its cost, any one count gives all four."""
        return min(self.gate.fewest(self.rows.bad, flags), self.admit(flags))

    def outcome(self, flags: np.ndarray, scores: np.ndarray | None = None) -> r.Outcome:
        found = an.slices(self.rows.bad, flags, **self.resampling).to_dict("records")[0]
        clients, profit = self.behind(flags), self.ledger.resample_profit(flags, self.pricing)
        return r.Outcome(
            **_counts(found, self.gate.fewest(self.rows.bad), good=clients, bad=clients),
            **figures(found, clients, "accuracy", "f2"),
            cost=self.cost(flags),
            profit=self.guard(estimate(profit), flags) if self.in_money else r.UNDEFINED,
            slices={name: self.slices(flags, own, scores) for name, own in self.grouped.items()},
            ratio=self.ratio(flags),
        )

    def ratio(self, flags: np.ndarray, among: Any = True, less: Any = None) -> r.Estimate:
        """The gap's first false-alarm rate over its second; perhaps `less` another list's."""
        if self.pair is None:
            return r.UNDEFINED
        bootstrap, bad, draws, clients = self.ledger.bootstrap, self.rows.bad, [], []
        for one in [flags] if less is None else [flags, less]:
            _, first, second = resample_false_alarm_rates(bootstrap, bad, one, self.pair * among, 3)
            draws.append(divide_or_nan(first, second))
            clients.append(self.gate.fewest_by(self.pair, 3, one, among)[1:].min())
        return behind(min(clients), estimate(draws[0] - sum(draws[1:])))

    def slices(
        self, flags: np.ndarray, grouped: Grouped, scores: np.ndarray | None = None
    ) -> tuple[r.Slice, ...]:
        """A list's rates in each group. What is withheld for all rows is withheld for each."""
        bad, places, size = self.rows.bad, grouped.places, len(grouped.groups)
        table = an.slices(bad, flags, places, **self.resampling).set_index("group")
        outcomes = self.gate.in_total(places, np.bincount(places, bad, size), bad)
        decisions = np.empty((size, 2))
        for outcome, rows in enumerate([~bad, bad]):
            gate, sizes = self.gate.select_rows(rows), np.bincount(places[rows], minlength=size)
            by_group = gate.in_total(places[rows], sizes, flags[rows])
            decisions[:, outcome] = by_group.clip(
                max=min(gate.fewest(flags[rows]), self.admit(flags))
            )
        good_clients = self.gate.select_rows(~bad).count_clients(places[~bad], size)
        judged, found = good_clients >= MIN_GOOD_CLIENTS, []
        for at, row in table.to_dict("index").items():
            inside, ranked = places == at, {"roc_auc": np.nan, "mean_score": np.nan}
            if scores is not None:
                own = scores[inside]
                ranked = {"roc_auc": compute_auc(bad[inside], own), "mean_score": own.mean()}
            fields = _counts(row, outcomes[at], *np.minimum(decisions[at], outcomes[at]))
            fields |= figures(ranked, outcomes[at], *ranked)
            found.append(r.Slice(**dict(grouped.groups[at]), **fields, judged=bool(judged[at])))
        return tuple(found)

    def swap(self, ours: np.ndarray, theirs: np.ndarray) -> r.Swap:
        """Its margins are published, so one small cell withholds the whole column."""
        bad = self.rows.bad
        clients, outcomes = self.gate.fewest(ours, theirs), self.gate.fewest(ours, theirs, bad)

        def cell(among: np.ndarray) -> r.Cell:
            return r.Cell(
                rows=behind(clients, among.sum()),
                bad=behind(outcomes, bad[among].sum()),
                bad_rate=behind(outcomes, divide_or_nan(bad[among].sum(), among.sum())),
            )

        shared = {"both": cell(ours & theirs), "neither": cell(~ours & ~theirs)}
        return r.Swap(ours=cell(ours & ~theirs), theirs=cell(theirs & ~ours), **shared)


def estimate(draws: np.ndarray) -> r.Estimate:
    """From the sample's figure and each resample's."""
    return r.Estimate(*compute_interval(draws))


def figures(row: Mapping[Any, Any], clients: float, *names: str) -> dict[str, Any]:
    """Some columns of one of the module's tables, each with its interval and its head count."""
    return {
        name: r.Estimate(row[name], row.get(f"{name}_low"), row.get(f"{name}_high"), clients)
        for name in names
    }


def _counts(row: Mapping[Any, Any], outcomes: float, good: float, bad: float) -> dict[str, Any]:
    """The fields of `Counts`, given the head counts of the outcomes and of their decisions."""
    return {
        "rows": row["rows"],
        **figures(row, outcomes, "bad", "bad_rate"),
        **figures(row, good, "false_alarms", "false_alarm_rate"),
        **figures(row, bad, "missed", "caught", "recall"),
        **figures(row, min(good, bad), "flagged", "flag_rate", "precision"),
    }
