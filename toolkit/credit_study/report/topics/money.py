"""Each list, drawn once, under every pricing."""

import numpy as np
import pandas as pd
from matplotlib import ticker

from credit_study import analysis as an
from credit_study.presentation import theme
from credit_study.report import charts, labels, tables
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.report.words.filters import compact
from credit_study.study.decision import Scenario
from credit_study.study.results import PricedBy
from credit_study.study.verdicts import standing

__getattr__ = passages("money")
MOST_DOTS = 2000


def _pricing_names(study: Study) -> dict[str, Text]:
    name = phrases(study, "money.pricings")
    names = {key: name(key) for key in ("count", "exposure")}
    names |= {key: name(key) for key in ("exposure_half_alarm", "exposure_all_alarm")}
    for key, other in study.config.other_exposures.items():
        names[f"other_{key}"] = name("other", stake=other.label or key)
    return names


def both_ways(study: Study) -> Figure | Text:
    """The model's own part of the grid, as a picture."""
    if not study.config.exposure:
        return NOTHING
    test, names = study.results.test, list(_pricing_names(study).values())
    lists = {by.list: list(standing(test, by.list).savings.values()) for by in PricedBy}
    words = phrases(study, "money.both_ways", lists=lists)

    def draw(*panels: Axes) -> None:
        for axes, (name, own) in zip(panels, lists.items(), strict=True):
            rows = [(one.estimate, one.low, one.high) for one in own]
            table = pd.DataFrame(rows, columns=["saving", "low", "high"])
            an.plot_savings(table.assign(list=name, pricing=names), axes)
            axes.tick_params(labelsize=8.5)
            axes.set_title(say(study, f"common.lists.{name}"))
        lefts, rights = zip(*(axes.get_xlim() for axes in panels), strict=True)
        for axes in panels:
            axes.set_xlim(min(lefts), max(rights))
        charts.share_rows(panels)

    height = 0.4 + 0.3 * len(names)
    return Figure(words, "analysis.costs.savings", draw, panels=3, across=3, height=height)


def priced(study: Study) -> Table | Text:
    """The grid."""
    if not study.config.exposure:
        return NOTHING
    words, ways = phrases(study, "money.priced"), list(PricedBy)[::-1]  # a phone shows the first
    order = [*(by.list for by in ways), *(by.short_rule for by in ways), "largest"]
    lists = {name: standing(study.results.test, name) for name in order}
    rows = [
        {"pricing": text} | {name: one.savings[key] for name, one in lists.items()}
        for key, text in _pricing_names(study).items()
    ]
    regrets = {name: 100 * one.regret for name, one in lists.items()}
    formats = dict.fromkeys(range(len(rows)), tables.PERCENT_RANGE)
    last = {"pricing": words("regret")} | regrets
    return Table(words, "analysis.costs.savings", [*rows, last], formats, strong=[len(rows)])


def reach(study: Study) -> Table | Text:
    if not study.config.exposure:
        return NOTHING
    test, order = study.results.test, ["baseline", "largest", *(by.list for by in PricedBy)]
    formats = dict.fromkeys(("flag_rate", "recall", "exposure_share"), tables.PERCENT)
    formats["ratio"] = tables.TWO_RANGE
    if any(test.lists[name].owing_nothing > 0 for name in order):
        formats |= {"owing_nothing": tables.PERCENT, "ratio_owing": tables.TWO_RANGE}
    name = phrases(study, "common.lists")
    rows = [{"list": name(key)} | tables.pick(test.lists[key], formats) for key in order]
    in_force = [order.index(test.priced_by.list)]
    return Table(phrases(study, "money.reach"), "study.lists.Lists.listed", rows, formats, in_force)


def boundaries(study: Study) -> Figure | Text:
    """Score against exposure. A dot is somebody's record, so only a public study has dots."""
    found, config = study.results.test.by_exposure, study.config
    owing = [one for one in found.boundaries if one.exposure > 0] if found else []
    if not found or not config.exposure or len({one.exposure for one in owing}) < 3:
        return NOTHING
    empty, amounts = found.boundaries[0].exposure == 0, [one.exposure for one in owing]
    least, most = amounts[0] / 1.5, amounts[-1] * 1.5
    stripe = least / (most / least) ** np.array([0.12, 0.03])  # a log scale has no zero
    words, source = phrases(study, "money.boundaries", empty=empty), config.exposure

    def draw(axes: Axes) -> None:
        if config.data.public:
            rows = study.rows("test")
            rows = rows.sample(min(len(rows), MOST_DOTS), random_state=0)
            owed = Scenario(config).facts(rows).evaluate(source)
            spread = np.geomspace(stripe[0], stripe[1], len(rows))
            colors = np.where(rows["bad"], theme.ORANGE, theme.PALE)
            at = np.where(owed > 0, owed.clip(least, most), spread)
            axes.scatter(at, rows["score"], 4, colors, alpha=0.7, linewidths=0)
        axes.set(xscale="log", xlim=(stripe[0] if empty else least, most), ylim=(0, 1.02))
        steps = (1,) if most / least > 100 else (1, 2, 5)
        ticks = [at for at in ticker.LogLocator(subs=steps).tick_values(least, most) if at > least]
        names = {at: compact(at) for at in ticks if at < most}
        if empty:
            axes.axvspan(*stripe, color=theme.PALE, alpha=0.3, linewidth=0, zorder=0)
            names[stripe.prod() ** 0.5] = words("nothing")
        for by, along in zip(PricedBy, (0.25, 0.3, 0.1), strict=True):
            scores, color = [one.scores[by.list] for one in owing], charts.LISTS[by]
            axes.plot(amounts, scores, color=color)
            if empty:
                axes.plot(stripe, [found.boundaries[0].scores[by.list]] * 2, color=color)
            place = int(along * len(owing))
            name = say(study, f"common.lists.{by.list}")
            labels.near(axes, name, amounts[place], scores[place], color)
        axes.set_xticks(list(names), names.values())
        axes.minorticks_off()
        charts.frame(axes, words("x"), words("y"), shares="y")

    return Figure(words, "analysis.costs.decide", draw, height=3)
