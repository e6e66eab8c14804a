"""Results of the audit: the gap, its proxy, and the price of narrowing it."""

import math
from typing import Literal

from credit_study.study.results.decisions import Lead
from credit_study.study.results.record import Estimate, Measure, Measured, Number, Open, Record

Audit = Literal["not audited", "too small", "no gap", "gap"]
Remedy = Literal["base", "drop", "drop-all", "fair1", "fair2", "fair3", "fair4"]


class GapFacts(Record):
    """Two groups of one audit column. The first is the one that bears more."""

    column: str
    groups: tuple[str, str]
    ratio: Estimate
    clear: bool


class ProxyInGroup(Record):
    group: str
    share: Number  # of the group that is on the proxy's marked side
    quartiles: tuple[Number, ...] | None
    whole: Estimate  # its false-alarm rate; then the same on each side
    inside: Estimate
    outside: Estimate


class Proxy(Record):
    """The marked side is up to `cut` for an amount, and `value` for a category."""

    column: str
    explained: Open[Number]
    cut: Open[float | None]
    value: str | None
    spread: tuple[ProxyInGroup, ...]


class Option(Measured):
    id: str
    kind: Remedy
    cost: Open[Number]
    profit: Open[Number]
    recall: Number
    ratio: Measure
    lead: Lead | None  # on the base
    group_recall: Number
    group_score: Number
    group_bad_rate: Number


class Fairness(Record):
    """On the validation rows, for the list in force of `base`: the champion before any option."""

    verdict: Audit
    base: str
    columns: tuple[str, ...]  # those with two groups large enough to compare
    pairs: Open[int]
    widest: GapFacts | None = None
    compared: GapFacts | None = None
    proxy: Proxy | None = None
    options: tuple[Option, ...] = ()
    with_column: Estimate | None = None  # the ratio if the model could read the audit column

    @property
    def fairest(self) -> Option | None:
        """The option whose ratio is nearest to 1, if the model as fitted has a ratio."""
        measured = [option for option in self.options if option.ratio > 0]
        if not measured or measured[0].kind != "base":
            return None
        return min(measured, key=lambda option: abs(math.log(option.ratio)))
