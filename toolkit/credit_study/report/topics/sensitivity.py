"""Where the saving comes from, and what would take it away."""

import numpy as np

from credit_study.presentation import theme
from credit_study.report import charts, tables
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text
from credit_study.report.topics.threshold import as_profit
from credit_study.report.words import Phrases, passages, phrases
from credit_study.study.formats import amount
from credit_study.study.results import Swap

__getattr__ = passages("sensitivity")


def volume(study: Study, key: str = "sensitivity.volume") -> Figure | Text:
    results, test, gains = study.results, study.results.test, study.results.test.gains
    if len(gains.recall) < 4:
        return NOTHING
    fifth = float(np.interp(0.2, gains.flag_rate, gains.recall))
    words, name = phrases(study, key, fifth=fifth), phrases(study, "common.lists")
    marks = []
    if results.baseline == "rule":
        marks.append((name("baseline"), test.baseline, theme.ORANGE))
    if results.threshold is not None:
        marks.append((name("by_risk" if test.by_exposure else "model"), test.model, theme.BLUE))

    def draw(caught: Axes, cost: Axes | None = None) -> None:
        caught.plot(gains.flag_rate, gains.recall, color=theme.BLUE)
        charts.frame(caught, words("x"), shares="xy", title=words("recall"))
        points = [(text, one.flag_rate, one.recall, color) for text, one, color in marks]
        charts.dots(caught, points or [(words("fifth"), 0.2, fifth, theme.BLUE)])
        if cost:
            values = [as_profit(study, test.baseline, one) for one in gains.cost]
            cost.plot(gains.flag_rate, values, color=theme.BLUE)
            cost.margins(y=0.2)
            charts.frame(cost, words("x"), shares="x", title=words("cost"))
            for text, one, color in marks:
                charts.dots(cost, [(text, one.flag_rate, as_profit(study, one, one.cost), color)])
        for axes in filter(None, (caught, cost)):
            if study.config.capacity:
                axes.axvspan(study.config.capacity, 1, color=theme.PALE, alpha=0.3, linewidth=0)

    panels = 2 if study.priced else 1
    return Figure(words, "analysis.thresholds.cost_curve", draw, panels, height=2.2)


def prevention(study: Study) -> Figure | Text:
    test = study.results.test
    cases = {by: case for by, case in test.cases.items() if np.isfinite(case.prevented).all()}
    if not study.assumes_prevention or test.priced_by not in cases:
        return NOTHING
    name, mark = phrases(study, "common.lists"), phrases(study, "sensitivity.prevention.mark")
    tips = {by: one.tipping_point for by, one in cases.items() if 0 < (one.tipping_point or 0) < 1}
    marks = [
        mark(list=name(by.list if test.by_exposure else "model"), at=tips.get(by)) for by in cases
    ]
    words = phrases(study, "sensitivity.prevention", marks=marks)

    def draw(axes: Axes) -> None:
        axes.axhline(0, color=theme.GREY, linewidth=0.8)
        for (by, case), text in zip(cases.items(), marks, strict=True):
            shares = np.linspace(0, 1, len(case.prevented))
            axes.plot(shares, case.prevented, color=charts.LISTS[by], label=text)
            axes.plot(tips.get(by) or np.nan, 0, "o", color=charts.LISTS[by])
        axes.legend()
        charts.frame(axes, words("x"), words("y"), shares="xy")

    return Figure(words, "study.lists._prevention", draw, height=2.2)


def swap_table(words: Phrases, found: Swap) -> Table | Text:
    rows = [{"list": words(f"cells.{name}"), **dict(cell)} for name, cell in found]
    if not found.both.rows >= 0:
        return NOTHING
    return Table(words, "study.sample.Sample.swap", rows, {"bad_rate": tables.TENTHS})


def swap(study: Study) -> Table | Text:
    if study.results.baseline != "rule":
        return NOTHING
    return swap_table(phrases(study, "sensitivity.swap"), study.results.test.swap)


def cost_ratios(study: Study, key: str = "sensitivity.cost_ratios") -> Table | Text:
    settings = study.results.cost_ratios
    if not settings:
        return NOTHING
    words = phrases(study, key, first=settings[0], last=settings[-1])
    shares = ("flag_rate", "recall", "false_alarm_rate", "saving", "saving_held")
    formats = {"threshold": tables.THREE} | dict.fromkeys(shares, tables.PERCENT)
    rows = [
        {"ratio": amount(one.ratio)}
        | tables.pick(one, formats)
        | {"advice": words(f"advice.{one.advice}")}
        for one in settings
    ]
    return Table(words, "study.sensitivity.cost_ratios", rows, formats)


def ratios_until_priced(study: Study) -> Table | Text:
    """For a summary that has no saving to show."""
    return cost_ratios(study, "sensitivity.implied") if study.results.threshold is None else NOTHING


def assumptions(study: Study) -> Table | Text:
    if not study.results.assumptions:
        return NOTHING
    rivals = ["nobody"] if study.results.baseline == "nobody" else ["nobody", "baseline"]
    rows = [
        {"assume": ", ".join(map(amount, one.assume.values()))}
        | tables.pick(one, [*rivals, "model", "flag_rate"])
        for one in study.results.assumptions
    ]
    words, formats = phrases(study, "sensitivity.assumptions"), {"flag_rate": tables.PERCENT}
    return Table(words, "study.sensitivity.assumptions", rows, formats, bars="model")
