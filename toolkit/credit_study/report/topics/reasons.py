"""Why a row is flagged, and who the model gets wrong."""

import numpy as np
import pandas as pd

from credit_study.presentation import theme
from credit_study.report import charts, tables
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.formats import capital, signed
from credit_study.study.reasons import Reasons

__getattr__ = passages("reasons")
MOST_BARS = 8


def example(study: Study) -> Figure | Text:
    points = study.results.example.points
    if not points:
        return NOTHING
    largest = sorted(points, key=lambda group: -abs(points[group]))[:MOST_BARS]
    names = {group: say(study, "common.reason", group=group) for group in largest}
    shown = {names[group]: value for group, value in points.items() if group in largest}
    if rest := [value for group, value in points.items() if group not in largest]:
        shown[say(study, "reasons.example.rest")] = sum(rest)
    values = list(shown.values())

    def draw(axes: Axes) -> None:
        colors = [theme.ORANGE if value > 0 else theme.BLUE for value in values]
        charts.bars(axes, list(shown), values, [signed(value, 2) for value in values], colors)
        axes.axvline(0, color=theme.INK, linewidth=0.8)

    listed = [f"{name} {signed(value, 2)}" for name, value in shown.items()]
    words = phrases(study, "reasons.example", largest=names[largest[0]], listed=listed)
    return Figure(words, "study.explanation.worked_example", draw, height=0.2 + 0.23 * len(shown))


def example_reasons(study: Study) -> Text:
    found = study.results.example
    values, row = pd.DataFrame([dict(found.values)]), np.array([0])
    reasons = Reasons(study.config, columns=(), codes={}, usual={})
    written = (reasons.write(one.group, one.wording, values, row) for one in found.reasons)
    return say(study, "reasons.example_reasons", sentences=[one[0].as_py() for one in written])


def errors(study: Study) -> Table | Text:
    model, counts = study.results.validation.listed, ("rows", "missed", "false_alarms", "caught")
    rows = [
        {"segment": capital(study.config.segments[name].label or name)}
        | {key: getattr(found, key) / (getattr(model, key) or np.nan) for key in counts}
        for name, found in study.results.segments.items()
    ]
    words, formats = phrases(study, "reasons.errors"), dict.fromkeys(counts, tables.PERCENT)
    return Table(words, "study.sensitivity.segments", rows, formats) if rows else NOTHING
