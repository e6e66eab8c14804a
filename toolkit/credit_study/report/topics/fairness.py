"""Who bears the false alarms, why, and what it would cost to change that."""

from operator import attrgetter

import numpy as np

from credit_study import analysis as an
from credit_study.presentation import theme
from credit_study.report import charts, labels, tables
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.formats import number, percent

__getattr__ = passages("fairness")
REMOVALS = ("drop", "drop-all")


def slices(study: Study) -> Figure | Text:
    results, test = study.results, study.results.test
    row = phrases(study, "fairness.slices.row")
    lists = {theme.BLUE: test.model.slices, charts.LISTS[test.priced_by]: test.listed.slices}
    if results.baseline == "rule":
        lists[theme.ORANGE] = test.baseline.slices
    every = {
        (column, place): one
        for column, own in test.listed.slices.items()
        for place, one in enumerate(own)
        if len(own) > 1
    }
    drawn = {at: one for at, one in every.items() if one.judged and one.false_alarm_rate >= 0}
    if len(drawn) < 2:
        return NOTHING
    names = [row(column=column, group=one) for (column, _), one in drawn.items()]
    rates = [one.false_alarm_rate for one in drawn.values()]
    listed = [f"{name} {percent(rate)}" for name, rate in zip(names, rates, strict=True)]
    words = phrases(study, "fairness.slices", rates=rates, small=every != drawn, listed=listed)

    def draw(*panels: Axes) -> None:
        for axes, rate in zip(panels, ("false_alarm_rate", "recall"), strict=True):
            for turn, (color, own) in enumerate(lists.items()):
                table = charts.to_frame([own[column][place] for column, place in drawn], rate)
                offset = 0.26 * (turn - (len(lists) - 1) / 2)
                an.plot_slices(
                    table.assign(group=names), axes, metric=rate, color=color, offset=offset
                )
            axes.set(xlabel="", title=words(rate))
        charts.share_rows(panels)

    height = 0.6 + (0.12 + 0.045 * len(lists)) * len(names)
    return Figure(words, "analysis.fairness.slices", draw, panels=2, height=height)


def slice_table(study: Study) -> Table | Text:
    rates = ("bad_rate", "flag_rate", "false_alarm_rate", "recall")
    group = phrases(study, "common.group")
    rows = [
        {
            "section": study.config.heading(column),
            "group": group(column=column, group=one) + ("" if one.judged else " †"),
            **tables.pick(one, ("rows", *rates)),
            "roc_auc": scored.roc_auc,
        }
        for column, own in study.results.test.listed.slices.items()
        for one, scored in zip(own, study.results.test.model.slices[column], strict=True)
        if len(own) > 1
    ]
    formats = dict.fromkeys(rates, tables.PERCENT_RANGE) | {"roc_auc": tables.TWO}
    words = phrases(study, "fairness.slice_table")
    return Table(words, "analysis.fairness.slices", rows, formats) if rows else NOTHING


def proxy(study: Study) -> Figure | Text:
    found, gap = study.results.fairness.proxy, study.results.fairness.compared
    if not found or not gap:
        return NOTHING
    words, config = phrases(study, "fairness.proxy"), study.config
    spread = [one for one in found.spread if one.whole >= 0]
    if len(spread) < 2:
        return NOTHING
    names = [charts.short(config.meaning(gap.column, one.group), 12) for one in spread]
    as_share = found.cut is None or config.entry(found.column).style == "percent"
    places, colors = np.arange(len(spread)), (theme.ORANGE, theme.INK, theme.BLUE)

    def draw(left: Axes, right: Axes) -> None:
        if found.cut is None:
            left.bar(places, [one.share for one in spread], 0.6, color=theme.BLUE)
        else:
            low, middle, high = np.array([one.quartiles or [np.nan] * 3 for one in spread]).T
            left.vlines(places, low, high, color=theme.PALE, linewidth=9)
            left.plot(middle, "o", color=theme.BLUE)
        for side, color in zip(("inside", "whole", "outside"), colors, strict=True):
            rates = [getattr(one, side) for one in spread]
            right.vlines(places, [r.low for r in rates], [r.high for r in rates], color, lw=0.6)
            right.plot(rates, "o-", color=color, markersize=4)
            if known := np.flatnonzero(np.isfinite(rates)).tolist():
                labels.near(right, words(side), known[-1], rates[known[-1]], color)
        for axes in (left, right):
            axes.set_xticks(places, names, rotation=35 if sum(map(len, names)) > 34 else 0)
            axes.margins(0.08, 0.15)
        right.set_xlim(right=1.4 * len(spread) - 0.8)  # room for the lines' names
        shares, heading = "y" if as_share else "", config.heading(gap.column)
        charts.frame(left, heading, shares=shares, title=charts.short(words("spread"), 42))
        charts.frame(right, heading, shares="y", title=charts.short(words("rates"), 42))

    return Figure(words, "analysis.fairness.proxies", draw, panels=2)


def _has_options(study: Study) -> bool:
    found = study.results.fairness
    return bool(found.compared and found.compared.clear and found.fairest and found.options[1:])


def frontier(study: Study) -> Figure | Text:
    if not _has_options(study):
        return NOTHING
    results, name = study.results, phrases(study, "fairness.remedies")
    options = [one for one in results.fairness.options if one.ratio > 0]
    listed = [f"{name(one.kind)} {number(one.ratio, 2)}" for one in options]
    words = phrases(study, "fairness.frontier", listed=listed)

    height = attrgetter(study.measure or "recall")

    def draw(axes: Axes) -> None:
        path = [one for one in options if one.kind not in REMOVALS]
        axes.plot([one.ratio for one in path], list(map(height, path)), color=theme.PALE)
        axes.axvline(1, color=theme.GREY, linewidth=0.8)
        for one in options:
            color = theme.GREY if one.kind in REMOVALS else theme.BLUE
            charts.dots(axes, [(name(one.kind), one.ratio, height(one), color)])
        if results.baseline == "rule":
            rule, text = results.validation.baseline, say(study, "common.lists.baseline")
            case = results.validation.in_force
            level = case.baseline_cost if case and not study.in_money else height(rule)
            charts.dots(axes, [(text, rule.ratio, level, theme.ORANGE)])
        axes.margins(0.14, 0.3)
        charts.frame(axes, words("x"), words("y"), shares="" if study.priced else "y")

    return Figure(words, "study.fairness.Audit.weigh", draw, height=2.6)


def options(study: Study) -> Table | Text:
    if not _has_options(study):
        return NOTHING
    found, name = study.results.fairness.options, phrases(study, "fairness.remedies")
    shown = ("id", study.measure or "recall", "ratio", "group_recall", "group_score")
    rows = [{"option": name(one.kind)} | tables.pick(one, shown) for one in found]
    formats = dict.fromkeys(("recall", "group_recall"), tables.PERCENT)
    formats |= {"ratio": tables.TWO_RANGE, "group_score": tables.TENTHS}
    chosen = [place for place, one in enumerate(found) if one.id == study.results.champion]
    words = phrases(study, "fairness.options")
    return Table(words, "study.fairness.Audit.weigh", rows, formats, chosen)
