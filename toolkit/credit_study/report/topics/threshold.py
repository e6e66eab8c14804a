"""Where to draw the line, and whether the scores can be read as probabilities."""

import pandas as pd

from credit_study import analysis as an
from credit_study.presentation import theme
from credit_study.report import charts, labels
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text, baselines
from credit_study.report.words import filters, passages, phrases
from credit_study.study.formats import number
from credit_study.study.results import Outcome

__getattr__ = passages("threshold")


def cut(threshold: float) -> Text:
    return Text(filters.cut(threshold))


def as_profit(study: Study, outcome: Outcome, cost: float) -> float:
    """Cost is the profit given up against perfect foresight. Studies in money show the profit."""
    return outcome.profit + outcome.cost - cost if study.in_money else cost


def curve(study: Study) -> Figure | Text:
    results, found, part = study.results, study.results.thresholds, study.results.validation
    if not found.search or len(found.curve.threshold) < 3:
        return NOTHING
    marks = {"chosen": (results.policy.threshold, part.model.cost)}
    if results.policy.kind == "own":
        marks["chosen"] = (found.search.searched.threshold, found.search.searched.cost)
    if found.half.threshold == 0.5 != marks["chosen"][0]:
        marks["half"] = (0.5, found.half.cost)
    marks["baseline"] = (0.85, part.baseline.cost)
    named, points = phrases(study, "threshold.curve"), []
    for name, (at, cost) in marks.items():
        value = as_profit(study, part.baseline, cost)
        if cost >= 0:  # a withheld cost is NaN
            points.append((named(name, at=at, value=value), at, value, theme.INK))

    def draw(axes: Axes) -> None:
        values = [as_profit(study, part.baseline, cost) for cost in found.curve.cost]
        *dots, (text, at, level, _) = points
        an.plot_cost_curve(pd.DataFrame({"threshold": found.curve.threshold, "cost": values}), axes)
        axes.plot([0, 1], [level, level], "--", color=theme.ORANGE, linewidth=1.2)
        axes.margins(x=0.02, y=0.18)
        axes.set(xlabel=named("x"), ylabel=named("y"))
        charts.dots(axes, dots)
        labels.near(axes, text, at, level, theme.ORANGE)

    words = phrases(study, "threshold.curve", marks=[point[0] for point in points])
    return Figure(words, "analysis.thresholds.cost_curve", draw, height=2.5)


def f2_curve(study: Study) -> Figure:
    found, words = study.results.thresholds, phrases(study, "threshold.f2")

    def draw(axes: Axes) -> None:
        axes.plot(found.curve.threshold, found.curve.f2, color=theme.BLUE)
        axes.margins(y=0.2)
        charts.frame(axes, words("x"), words("y"))
        marks = (found.best_f2, found.half)
        charts.dots(axes, [(words("mark", mark=m), m.threshold, m.f2, theme.INK) for m in marks])

    return Figure(words, "analysis.thresholds.cost_curve", draw, height=2)


def table(study: Study) -> Table | Text:
    results, words = study.results, phrases(study, "threshold.thresholds")
    if results.threshold is None:
        return NOTHING
    found: dict[str, Outcome] = {cut(mark.threshold): mark for mark in results.thresholds.table}
    chosen = words("own") if results.policy.kind == "own" else cut(results.threshold)
    found[chosen] = results.validation.model
    names = sorted(found)
    rows = [baselines.policy_row(study, name, found[name]) for name in names]
    strong = [names.index(chosen)]
    return Table(words, "analysis.thresholds.cost_curve", rows, baselines.FORMATS, strong)


def reliability(study: Study) -> Figure | Text:
    found, words = study.results.calibration, phrases(study, "threshold.reliability")
    both = {"fixed": found.fixed, "deciles": found.deciles}
    shown = {name: [one for one in bins if one.bad_rate >= 0] for name, bins in both.items()}
    if len(shown["deciles"]) < 2:
        return NOTHING

    def draw(*panels: Axes) -> None:
        for axes, (name, bins) in zip(panels, shown.items(), strict=True):
            an.plot_reliability(charts.to_frame(bins, "mean_score", "bad_rate"), axes)
            axes.set(xlabel=words("x"), ylabel=words("y"), title=words(name))
        for one in shown["fixed"]:
            labels.near(panels[0], number(one.rows), one.mean_score, one.bad_rate, theme.GREY)

    return Figure(words, "analysis.metrics.reliability", draw, panels=2)
