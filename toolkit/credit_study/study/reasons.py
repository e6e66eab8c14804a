"""Reasons: a score's largest contributions, each in a wording that is true of its row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credit_study.analysis.bins import round_up
from credit_study.analysis.columns import is_categorical
from credit_study.analysis.labels import NONE_CODE, format_label
from credit_study.study import expressions
from credit_study.study.config import PLACEHOLDER, Dictionary, Reason
from credit_study.study.features import Codes, Scope
from credit_study.study.formats import amount, capital, share

MATERIAL = 0.05  # in log-odds: about 5% on the odds
MOST_REASONS = 3
UNSAYABLE = -1


class Default(IntEnum):
    """The wordings of an input that study.yml gives none. Its own are numbered from 0."""

    HIGH = -2
    LOW = -3
    VALUE = -4
    UNKNOWN = -5
    CODE = -6


# What follows an input's plain name. The `reasons` of study.yml take the place of these.
DEFAULTS = {
    Default.HIGH: [" is high, at ", "."],
    Default.LOW: [" is low, at ", "."],
    Default.VALUE: [" is ", "."],
    Default.UNKNOWN: [" is not recorded."],
    Default.CODE: [" has a special code in place of an amount."],
}


def usual_ranges(
    train: pd.DataFrame, contributions: pd.DataFrame, dictionary: Dictionary, codes: Codes
) -> dict[str, tuple[float, float]]:
    """For each amount, the range between its median and the values that the model finds safest.

    Only outside it is a value "high" or "low" both among clients and as a cause of risk.
    Its ends are rounded outwards, since a median is some client's own value.
    """
    found = {}
    for name in contributions:
        values = train[name]
        known = values.notna() & ~values.isin([*codes.get(name, ()), NONE_CODE])
        if dictionary.entry(name).role == "amount" and known.any():
            values, effects = values[known], contributions[name][known]
            tenths = np.ceil(10 * values.rank(pct=True))
            safest = values[tenths == effects.groupby(tenths).mean().idxmin()]
            low, high = sorted([values.median(), safest.median()])
            ends = np.array([low, high, values.min(), values.max()])  # the range sets the digits
            found[name] = (0.0 - float(round_up(-ends)[0]), float(round_up(ends)[1]))
    return found


@dataclass(frozen=True)
class Reasons:
    """The reasons of one model, on frames that have its columns and their features."""

    dictionary: Dictionary
    columns: Sequence[str]
    codes: Codes
    usual: Mapping[str, tuple[float, float]]

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The model's columns by reason, each group named after its first column in study.yml."""
        declared = [self.dictionary.expand(reason.columns) for reason in self.dictionary.reasons]
        group_of = {column: members[0] for members in declared for column in members}
        found: dict[str, list[str]] = {}
        for column in self.columns:
            found.setdefault(group_of.get(column, column), []).append(column)
        return found

    def points(self, contributions: pd.DataFrame) -> pd.DataFrame:
        summed = {name: sum(contributions[c] for c in own) for name, own in self.groups.items()}
        return pd.DataFrame(summed, index=contributions.index)

    def wordings(self, frame: pd.DataFrame) -> np.ndarray:
        """For each row and group, the first wording that holds, or UNSAYABLE."""
        scope = Scope(frame, self.dictionary, self.codes)
        found = np.empty((len(frame), len(self.groups)), np.int8)
        for place, group in enumerate(self.groups):
            reason = self.dictionary.reason_for(group)
            found[:, place] = self._own(reason, scope) if reason else self._default(frame[group])
        return found

    def sentences(self, frame: pd.DataFrame, contributions: pd.DataFrame) -> list[pa.Array]:
        """Three columns of text, null where a row has fewer reasons."""
        points, wordings = self.points(contributions), self.wordings(frame)
        chosen = top_reasons(points, wordings).T.ravel()
        rows = np.tile(np.arange(len(points)), MOST_REASONS)
        cases = pd.DataFrame({"group": chosen, "wording": wordings[rows, chosen]})
        texts, places = [pa.nulls(1, pa.string())], np.zeros(len(rows), np.intp)
        for (group, wording), members in cases.groupby(["group", "wording"]).indices.items():
            if group >= 0:
                places[members] = sum(map(len, texts)) + np.arange(len(members))
                texts.append(self.write(points.columns[group], wording, frame, rows[members]))
        written = pa.concat_arrays(texts).cast(pa.large_string())
        return [written.take(part) for part in np.split(places, MOST_REASONS)]

    def write(self, group: str, wording: int, frame: pd.DataFrame, rows: np.ndarray) -> pa.Array:
        """One wording for each of the rows, with that row's own values."""
        if reason := self.dictionary.reason_for(group):
            pieces = PLACEHOLDER.split(reason.say[wording].text)
        else:
            name = self.dictionary.label(group).replace("_", " ")
            before, *after = DEFAULTS[Default(wording)]
            pieces = [capital(name) + before, *([group, *after] if after else [])]
        if len(pieces) == 1:
            return pa.repeat(pieces[0], len(rows))
        pieces[1::2] = [self._spoken(frame[name].iloc[rows], not reason) for name in pieces[1::2]]
        return pc.binary_join_element_wise(*pieces, "")

    def _spoken(self, values: pd.Series, explain_codes: bool) -> pa.Array:
        name = str(values.name)
        entry, unknown = self.dictionary.entry(name), {*self.codes.get(name, ()), NONE_CODE}

        def spoken(value: Any) -> str:
            if pd.isna(value) or value in unknown:
                return "an unknown amount"
            if entry.role == "category":
                return (
                    self.dictionary.meaning(name, format_label(value))
                    if explain_codes
                    else format_label(value)
                )
            return share(value) if entry.style == "percent" else amount(value)

        places, distinct = pd.factorize(values, use_na_sentinel=False)
        return pa.array(map(spoken, distinct.tolist()), pa.string()).take(places)

    def _own(self, reason: Reason, scope: Scope) -> np.ndarray:
        """A wording is passed over if it needs a column that the model does not read."""
        read = set(self.dictionary.sources(list(self.columns)))
        found = np.full(len(scope.frame), UNSAYABLE)
        for place, line in enumerate(reason.say):
            needed = [*expressions.names(line.when), *PLACEHOLDER.findall(line.text)]
            if set(self.dictionary.sources(needed)) <= read:
                found[(found == UNSAYABLE) & scope.holds(line.when)] = place
        return found

    def _default(self, values: pd.Series) -> np.ndarray:
        name, cases = str(values.name), {Default.UNKNOWN: values.isna()}
        if not is_categorical(values) and name in self.usual:
            cases[Default.CODE] = values.isin([*self.codes.get(name, ()), NONE_CODE])
            low, high = self.usual[name]
            cases |= {Default.HIGH: values > high, Default.LOW: values < low}
        return np.select(list(cases.values()), list(cases), Default.VALUE)


def top_reasons(points: pd.DataFrame, wordings: np.ndarray) -> np.ndarray:
    """For each row, the places of up to three material, sayable groups; -1 fills the rest."""
    eligible = np.where((wordings != UNSAYABLE) & (points.to_numpy() >= MATERIAL), points, 0)
    eligible = np.pad(eligible, ((0, 0), (0, MOST_REASONS)))
    order = np.argsort(-eligible, axis=1, kind="stable")[:, :MOST_REASONS]
    return np.where(np.take_along_axis(eligible, order, axis=1) > 0, order, -1)
