"""What the analysis starts from: a clean book, and the rows of one part of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from credit_study.study.features import Codes
from credit_study.study.privacy import Gate
from credit_study.study.results import Leak, LeftOut, Vintage


@dataclass(frozen=True)
class Split:
    """Row positions. A fold's positions count within the train rows."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    folds: list[tuple[np.ndarray, np.ndarray]]

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"train": self.train, "validation": self.validation, "test": self.test}


@dataclass(frozen=True)
class Book:
    """The rows that have an outcome, split, with what was learnt about them on the train rows."""

    table: pd.DataFrame  # numbers, categories and dates as the file has them, by its row numbers
    bad: np.ndarray
    clients: np.ndarray  # a number from 0 for each row's client
    ids: pd.Series | None
    dates: np.ndarray | None
    split: Split
    codes: Codes
    leaks: tuple[Leak, ...]
    left_out: Mapping[LeftOut, float]
    vintages: tuple[Vintage, ...]


@dataclass(frozen=True)
class Rows:
    frame: pd.DataFrame  # the columns after recodes, and the features
    bad: np.ndarray
    clients: np.ndarray
    floor: int  # the fewest of them that a published figure may describe
    tie_ranks: np.ndarray  # of rows with equal priority, the lowest is taken first: see ties.py

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.clients, self.floor)

    def __len__(self) -> int:
        return len(self.bad)

    def take(self, places: np.ndarray) -> Rows:
        frame, bad, clients = self.frame.iloc[places], self.bad[places], self.clients[places]
        return Rows(frame, bad, clients, self.floor, self.tie_ranks[places])

    def at_most(self, most: int) -> Rows:
        """All of the rows, or so many drawn at random."""
        if len(self) <= most:
            return self
        return self.take(np.random.default_rng(0).permutation(len(self))[:most])
