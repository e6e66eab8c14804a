"""The champion opened up: what each input does to the score."""

import numpy as np

from credit_study.presentation import theme
from credit_study.report import charts
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Text
from credit_study.report.words import passages, phrases
from credit_study.report.words.filters import compact
from credit_study.study.formats import number, share, signed
from credit_study.study.results import EffectBin

__getattr__ = passages("effects")
MOST_PANELS = 8


def curves(study: Study) -> Figure | Text:
    config, shown = study.config, study.results.effects[:MOST_PANELS]
    if not shown:
        return NOTHING
    words = phrases(study, "effects.effects", shown=shown)

    def tick(column: str, one: EffectBin) -> str:
        if one.kind == "pooled":
            return words("rest")
        if one.kind != "band":
            return charts.short(one.group.strip("()").replace("-", "−"), 9)
        if one.high is None:
            return words("top")
        return share(one.high) if config.entry(column).style == "percent" else compact(one.high)

    def draw(*panels: Axes) -> None:
        for axes, effect in zip(panels, shown, strict=True):
            heights = np.array([one.effect for one in effect.bins])
            banded = np.array([one.kind == "band" for one in effect.bins])
            places, ticks = np.arange(len(heights)), [tick(effect.column, b) for b in effect.bins]
            axes.axhline(0, color=theme.PALE, linewidth=0.8)
            axes.plot(places[banded], heights[banded], ".-", color=theme.BLUE, markersize=4)
            axes.plot(places[~banded], heights[~banded], "o", color=theme.BLUE, markersize=4)
            marked = places
            if banded.sum() > 4:
                some_bands = np.linspace(0, banded.sum() - 2, 3).round().astype(int)
                marked = np.append(places[~banded], some_bands)
            crowded = sum(len(ticks[at]) for at in marked) > 18 or 0 < (~banded).sum() < len(places)
            rotation = 90 if crowded else 0
            axes.set_xticks(marked, [ticks[at] for at in marked], fontsize=7.5, rotation=rotation)
            axes.tick_params(axis="y", labelsize=8)
            axes.yaxis.set_major_formatter(lambda value, _: signed(value, 1))
            reach = max(0.6, 1.15 * np.abs(heights).max())
            axes.set_ylim(-reach, reach)
            axes.margins(x=0.08)
            axes.set_title(charts.short(config.heading(effect.column), 25), fontsize=8.5)

    return Figure(words, "study.explanation.effects", draw, panels=len(shown), across=4, height=1.4)


def shap(study: Study) -> Figure | Text:
    results = study.results
    boosters = [id for id, one in results.finalists.items() if one.shap]
    if not boosters:
        return NOTHING
    id = results.champion if results.champion in boosters else boosters[0]
    top = dict(list(results.finalists[id].shap.items())[:10])
    names = [study.config.heading(name) for name in top]

    def draw(axes: Axes) -> None:
        charts.bars(axes, names, list(top.values()), [number(value, 2) for value in top.values()])

    return Figure(phrases(study, "effects.shap", id=id, names=names), "", draw)
