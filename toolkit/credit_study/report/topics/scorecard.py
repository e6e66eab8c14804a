"""The points scorecard, and the master scale of rating bands."""

from collections.abc import Mapping
from math import inf

from credit_study.report import tables
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.config import is_number
from credit_study.study.results import CardBand

__getattr__ = passages("scorecard")


def card(study: Study) -> Table | Text:
    found, words = study.results.scorecard, phrases(study, "scorecard.scorecard")
    if not found or not found.inputs:
        return NOTHING
    rows = [
        {
            "section": words("input", one=one, unseen=[b for b in one.bands if _unseen(b)]),
            "band": band_name(study, one.column, band),
            **tables.pick(band, ("share", "bad_rate", "woe", "points")),
        }
        for one in found.inputs
        for band in one.bands
        if not _unseen(band)
    ]
    formats = {"share": tables.TENTHS, "bad_rate": tables.TENTHS, "woe": tables.TWO}
    return Table(words, "study.models.card.describe_card", rows, formats, halves=True)


def band_name(study: Study, column: str, band: CardBand) -> Text:
    """Labels are quoted, so that none reads as two or as one of our words. No cut is rounded."""
    config, words = study.config, phrases(study, "scorecard.band")
    if band.kind == "value":
        labels = [label for value in band.values for label in config.meanings(column, value)]
        return words("labels", labels=labels)
    if band.kind == "code":
        return words("code", code=band.group, meaning=config.meaning(column, band.group))
    if band.kind != "band":
        return say(study, "common.group", column=column, group=band)
    entry, ends = config.entry(column), (band.low, band.high)
    if entry.style == "percent" and ends != (None, None):
        low, high = (None if end is None else f"{100 * end:.13g}%" for end in ends)
        return words("percent", low=low, high=high)
    labels = _labels_in(band, entry.codes) if entry.role == "category" else []
    return words("amounts", range=band.group, labels=labels)


def _labels_in(band: CardBand, codes: Mapping[str, str]) -> list[str]:
    """Those of a numeric category that a direction has made an amount."""
    low, high = -inf if band.low is None else band.low, inf if band.high is None else band.high
    return [label for code, label in codes.items() if is_number(code) and low < float(code) <= high]


def _unseen(band: CardBand) -> bool:
    """A blank or a new value that no train row has is named in the heading, to save a line."""
    return band.rows == 0 and band.kind in ("blank", "pooled")


def ratings(study: Study) -> Table:
    words = phrases(study, "scorecard.ratings")
    formats = {"share": tables.PERCENT, "mean_score": tables.TENTHS}
    formats |= {"bad_rate": tables.TENTHS_RANGE, "p_value": tables.THREE}
    rows = [
        {"band": str(one.band), "scores": words("scores", one=one)}
        | tables.pick(one, formats)
        | {"fit": words(f"fits.{one.fit}")}
        for one in study.results.test.ratings
    ]
    return Table(words, "analysis.metrics.reliability", rows, formats, bars="share")
