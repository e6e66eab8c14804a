"""A finished study, as pages and notebooks see it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

lazy import pandas as pd

from credit_study.study.config import Config, Words
from credit_study.study.messages import StudyError, suggestion
from credit_study.study.results import Results
from credit_study.study.store import PARTS, Info

REFUSALS = ("decline", "deny", "refuse", "reject", "turn down")  # values of words.act
# A dataclass evaluates its annotations, which would import pandas. An alias stays unevaluated.
type RowReader = Callable[[str], pd.DataFrame]


@dataclass(frozen=True)
class Study:
    """`results` has the names of results.json, and `info` those of model_info.json."""

    config: Config = field(repr=False)
    results: Results = field(repr=False)
    info: Info
    folder: Path | None  # a study of a data frame has none
    # The rows and the model are read only when they are asked for.
    _rows: RowReader = field(repr=False, compare=False)
    _model: Callable[[], Any] = field(repr=False, compare=False)

    @property
    def words(self) -> Words:
        return self.config.words

    @property
    def priced(self) -> bool:
        return self.config.costs is not None

    @property
    def in_money(self) -> bool:
        """Whether each row has its own costs, so that there is a profit to speak of."""
        return self.config.costs is not None and not self.config.costs.flat

    @property
    def assumes_prevention(self) -> bool:
        """Whether the costs assume that acting prevents a whole loss. A refusal always does."""
        refuses = self.words.act.casefold().startswith(REFUSALS)
        return self.priced and not self.in_money and not refuses

    @property
    def measure(self) -> str | None:
        """The figure by which lists are compared, if there are costs."""
        return "profit" if self.in_money else "cost" if self.priced else None

    def rows(self, part: Literal["train", "validation", "test"]) -> pd.DataFrame:
        """The id, the columns after recodes, the features, `bad`, `score` and `flagged`.

        A column of yours that has one of those three names gains the ending `_in_file`.
        """
        if part not in PARTS:
            raise StudyError(f"A study has no part '{part}'. {suggestion(part, PARTS)}")
        return self._rows(part)

    @cached_property
    def model(self) -> Any:
        """The champion, with scikit-learn's `predict_proba`."""
        return self._model()
