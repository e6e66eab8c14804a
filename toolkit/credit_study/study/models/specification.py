"""An additive model's lookup tables."""

import numpy as np

from credit_study.analysis.labels import format_label
from credit_study.analysis.models.terms import MISSING_ROW, OTHER_ROW, Additive, Term
from credit_study.study.results import CurvePoint, Specification

LINE_AT = [0.0, 1000.0]  # any two amounts fix a line


def specification(model: Additive) -> Specification:
    points = []
    for term in model.terms:
        level = "value" if term.shape == "codes" else "code"
        rows = _amount_rows(term)
        for row, value in enumerate(term.levels, term.first_level):
            rows.append((level, None, format_label(value), term.table[row]))
        rows.append(("blank", None, None, term.table[MISSING_ROW]))
        if term.shape == "codes":
            rows.append(("pooled", None, None, term.table[OTHER_ROW]))
        points += [
            CurvePoint(column=term.column, kind=kind, at=at, value=value, log_odds=log_odds)
            for kind, at, value, log_odds in rows
        ]
    return Specification(base=model.base, points=tuple(points))


def _amount_rows(term: Term) -> list[tuple[str, float | None, str | None, float]]:
    """A curve or a line is given by points on it."""
    if term.shape == "codes":
        return []
    amounts = term.nodes if term.shape == "spline" else LINE_AT
    heights = term.evaluate_curve(np.array(amounts))
    return [(term.shape, at, None, height) for at, height in zip(amounts, heights, strict=True)]
