"""The manager's questions: which assumptions does the saving rest on?"""

from collections.abc import Sequence
from itertools import product
from typing import Any

from credit_study.analysis.bootstrap import divide_or_nan
from credit_study.study import verdicts
from credit_study.study.choices import Choices
from credit_study.study.config import Costs
from credit_study.study.lists import Lists
from credit_study.study.privacy import behind
from credit_study.study.results import Assumed, Estimate, PricedBy, SegmentErrors, Setting
from credit_study.study.sample import figures

RATIOS = (1, 2, 3, 5, 10, 20)
EXPLORER_RATIOS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50)
EXPLORER_CAPACITIES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 1)
Settings = dict[PricedBy, tuple[Setting, ...]]


def _repriced(own: Lists, prices: dict[str, Any], **settings: Any) -> Choices:
    """The study's own choices, made again at other prices."""
    costs = own.scenario.config.costs
    if not costs:  # the question is what a price would imply, whatever the objective
        costs, settings["objective"] = Costs(miss="1"), "cost"
    return own.choices.under(costs=costs.model_copy(update=prices), **settings)


def cost_ratios(own: Lists) -> tuple[Setting, ...]:
    """What other prices of a miss imply. Costs that differ by row have `costs.vary` instead."""
    if own.sample.in_money:
        return ()
    return _settings(own, RATIOS, [own.scenario.config.capacity or 1])[PricedBy.COUNT]


def explorer(own: Lists) -> Settings:
    if own.sample.in_money or not own.sample.priced:
        return {}
    capacities = sorted({*EXPLORER_CAPACITIES, own.scenario.config.capacity or 1})
    return _settings(own, EXPLORER_RATIOS, capacities)


def _settings(own: Lists, ratios: Sequence[float], capacities: Sequence[float]) -> Settings:
    false_alarm = 1.0
    if own.sample.priced:
        false_alarm = float(own.sample.pricing.false_alarm)
        ratios = sorted({*ratios, float(f"{own.sample.pricing.miss / false_alarm:.10g}")})
    found: Settings = dict.fromkeys(own.at, ())
    for ratio in ratios:
        unlimited = _repriced(own, {"miss": str(ratio * false_alarm)}, capacity=None)
        for capacity in capacities:
            lists = Lists(own.sample, own.risk, unlimited.within(capacity))
            for by in found:
                found[by] += (_setting(lists, by, ratio, own),)
    return found


def _setting(lists: Lists, by: PricedBy, ratio: float, own: Lists) -> Setting:
    sample, flags, rivals = lists.at[by], lists.flags[by.list], lists.rivals(by)
    bad, clients = sample.rows.bad, sample.behind(flags)
    priced = {"baseline": rivals[0], "blanket": rivals[1], "held": own.by_risk}
    priced |= {other.list: lists.flags[other.list] for other in lists.at}
    prices = sample.pricing if own.sample.priced else own.sample.pricing  # no costs, so no claim
    saved = (sample.saved(flags, rival) for rival in rivals)
    costs = {name: prices.cost(bad, one).sum() for name, one in priced.items()}
    # One list's costs at two prices of a miss give its counts, so they are withheld with those.
    client_counts = {name: sample.behind(one) for name, one in priced.items()}

    def compute_saving(name: str) -> Estimate:
        saving = 1 - divide_or_nan(costs[name], costs["baseline"])
        return behind(min(client_counts[name], client_counts["baseline"]), saving)

    rates = {"flagged": flags.sum(), "flag_rate": flags.mean()}
    rates |= {"recall": flags[bad].mean(), "false_alarm_rate": flags[~bad].mean()}
    return Setting(
        ratio=ratio,
        capacity=lists.scenario.config.capacity or 1,
        threshold=lists.choices.policies[by].threshold,
        **figures(rates, clients, *rates),
        gap=sample.guard(sample.ratio(flags), flags),
        saving=compute_saving(by.list),
        saving_held=compute_saving("held"),
        costs={name: behind(client_counts[name], costs[name]) for name in costs if name != "held"},
        advice=verdicts.advice(saved) if own.sample.priced else "unpriced",
    )


def assumptions(own: Lists) -> tuple[Assumed, ...]:
    """Profit under each combination of `costs.vary`, with the study's kind of policy."""
    costs, found = own.scenario.config.costs, []
    if not costs or not costs.vary:
        return ()
    for values in product(*costs.vary.values()):
        assume = dict(zip(costs.vary, values, strict=True))
        varied = costs.model_copy(update={"assume": costs.assume | assume})
        sample, policy = own.choices.tuner.redraw(own.risk, costs=varied)
        flags = sample.apply_policy(policy, own.risk)
        each = {"nobody": flags & False, "baseline": own.baseline, "model": flags}
        profits = {
            name: sample.guard(sample.ledger.resample_profit(one, sample.pricing)[0], one)
            for name, one in each.items()
        }
        flag_rate = behind(sample.behind(flags), flags.mean())
        found.append(Assumed(assume=assume, **profits, flag_rate=flag_rate))
    return tuple(found)


def segments(own: Lists) -> dict[str, SegmentErrors]:
    """The errors of the list in force, in each segment of study.yml."""
    sample, bad, flags, found = own.sample, own.sample.rows.bad, own.in_force, {}
    for name, segment in own.scenario.config.segments.items():
        inside = own.scenario.facts(sample.rows.frame).holds(segment.when)
        counts = {"flagged": flags, "caught": flags & bad}
        counts |= {"missed": bad & ~flags, "false_alarms": flags & ~bad}
        clients = sample.gate.fewest(inside, bad, flags)
        found[name] = SegmentErrors(
            rows=sample.gate.count(inside),
            **{count: behind(clients, (rows & inside).sum()) for count, rows in counts.items()},
        )
    return found
