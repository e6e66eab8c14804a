"""From the file's values to the model's inputs, for the study and for every month after it.

There are two views of a row. The rule, the costs and the audit see the *facts*: the file's own
values. The model alone sees the guess that a value such as 999 is a code, not an amount.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from credit_study.analysis.columns import is_categorical
from credit_study.analysis.labels import NONE_CODE, normalize_label
from credit_study.study import expressions
from credit_study.study.config import Dictionary
from credit_study.study.messages import StudyError

Codes = Mapping[str, Sequence[float]]  # the values of each amount that are taken for codes


def recoded(values: pd.Series, recode: Mapping[str, str]) -> pd.Series:
    if not recode:
        return values
    new = {normalize_label(old): value for old, value in recode.items()}
    if is_categorical(values):
        spelt = {normalize_label(label): label for label in values.cat.categories}
        spelt |= {old: spelt.get(normalize_label(value), value) for old, value in new.items()}
        return values.map(lambda label: spelt[normalize_label(label)], na_action="ignore").astype(
            "category"
        )
    try:
        return values.replace({float(old): float(value) for old, value in new.items()})
    except ValueError:
        raise StudyError(f"study.yml: {values.name} holds numbers; recode it to numbers.") from None


@dataclass(frozen=True)
class Scope:
    """Evaluates expressions on a frame.

    Without `codes` it gives the facts. With them it gives the model's view, in which a code is a
    gap and the features are those that `with_features` put into the frame.
    """

    frame: pd.DataFrame
    dictionary: Dictionary
    codes: Codes | None = None
    constants: Mapping[str, float] = field(default_factory=dict)

    def evaluate(self, source: str) -> np.ndarray:
        return expressions.evaluate(source, self.lookup, len(self.frame))

    def holds(self, condition: str) -> np.ndarray:
        return self.evaluate(condition) > 0

    def table(self, names: Iterable[str]) -> pd.DataFrame:
        own = self.frame
        columns = {
            name: own[name] if is_categorical(own[name]) else self.lookup(name) for name in names
        }
        return pd.DataFrame(columns, own.index, copy=False)

    def lookup(self, name: str) -> np.ndarray:
        if name in self.constants:
            return np.array(self.constants[name])
        if name in self.dictionary.sets:
            return np.array([self.lookup(member) for member in self.dictionary.sets[name]])
        if name in self.dictionary.features and self.codes is None:
            return self.evaluate(self.dictionary.features[name].value)
        values = self.frame[name]
        if is_categorical(values):
            return np.array([*map(normalize_label, values.cat.categories), ""])[values.cat.codes]
        numbers = values.to_numpy()
        if numbers.dtype.kind == "M":
            return numbers
        guessed = self.codes.get(name, ()) if self.codes else ()
        special = np.isin(numbers, [*guessed, NONE_CODE])
        return np.where(special, np.nan, numbers) if special.any() else numbers


def with_features(frame: pd.DataFrame, dictionary: Dictionary, codes: Codes) -> pd.DataFrame:
    """The frame, plus each derived feature whose sources it has."""
    scope = Scope(frame.copy(deep=False), dictionary, codes)
    for name, feature in dictionary.features.items():
        if set(dictionary.sources([name])) <= set(frame):
            scope.frame[name] = scope.evaluate(feature.value)
    return scope.frame
