"""Results about the file."""

from collections.abc import Mapping
from typing import Literal

from credit_study.study.results.record import Number, Open, Record

# A "code" is a special one among amounts. "pooled" is every value that has no group of its own.
GroupKind = Literal["band", "value", "code", "blank", "pooled"]
LeftOut = Literal["blank", "other", "undated", "unripe", "later"]
LeakSign = Literal["alone", "pair", "pure", "later", "part", "word", "sibling"]


class Group(Record):
    """Known by its edges or its value. A band is above `low`, up to and including `high`."""

    group: str
    kind: GroupKind
    low: Open[float | None] = None
    high: Open[float | None] = None


class Rate(Group):
    rows: Number
    bad_rate: Number


class Leak(Record):
    column: str
    sign: LeakSign
    value: Open[float | None] = None  # an AUC or a share
    other: str | None = None  # a column, or a word of its name


class Vintage(Record):
    """The rows of one period. `first` and `last` are months, such as 2024-03."""

    first: str
    last: str
    rows: Open[Number]
    bad_rate: Number
    open_share: Number
    left_out: bool


class OddCode(Record):
    column: str
    code: str | None  # None stands for all of those too rare to name
    rows: Number
    recoded_to: str | None


class Checks(Record):
    rows: Open[Number]
    bad: Number
    clients: Open[Number]
    left_out: Mapping[LeftOut, Number]
    repeated_ids: Number | None
    repeated_rows: Number
    gaps: Mapping[str, Number]
    negatives: Mapping[str, Number]
    odd_codes: tuple[OddCode, ...]
    vintages: tuple[Vintage, ...]


class SplitPart(Record):
    rows: Open[Number]
    months: tuple[str, str] | None = None


class SplitFacts(Record):
    train: SplitPart
    validation: SplitPart
    test: SplitPart
    folds: Open[int]
    compared_on: Open[Number]  # the train rows on which the experiments were compared
    overlap: Number  # test rows whose client also appears earlier


class Spread(Record):
    median: Open[Number]
    top: Open[Number]


class SpecialCode(Record):
    column: str
    code: str | None
    rows: Number
    bad_rate: Number


class Exploration(Record):
    bad_rate: Open[Number]
    rates: Mapping[str, tuple[Rate, ...]]
    alone: Open[Mapping[str, Number]]  # each input's AUC, the strongest first
    amounts: Mapping[str, Spread]
    special_codes: tuple[SpecialCode, ...]
