"""Train, validation and test rows, and the folds inside the train rows."""

import datetime

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

from credit_study.study.messages import StudyError
from credit_study.study.rows import Split

FOLDS = 5
FEWEST_OF_A_CLASS, FEWEST_IN_A_PART = 50, 5


def split_by_client(bad: np.ndarray, clients: np.ndarray, *, seed: int, repeats: int) -> Split:
    """60/20/20 at random, with all of a client's rows in one part and in one fold."""
    ever_bad = np.bincount(clients, weights=bad) > 0
    _check_size(ever_bad)
    everyone = np.arange(len(ever_bad))
    rest, test = train_test_split(everyone, test_size=0.2, stratify=ever_bad, random_state=seed)
    train, validation = train_test_split(
        rest, test_size=0.25, stratify=ever_bad[rest], random_state=seed
    )

    def rows_of(chosen: np.ndarray, among: np.ndarray = clients) -> np.ndarray:
        """The chosen clients' rows, in the order in which the clients were drawn."""
        drawn = pd.Index(chosen).get_indexer(among)
        rows = np.flatnonzero(drawn >= 0)
        return rows[np.argsort(drawn[rows], kind="stable")]

    train_rows = rows_of(train)
    folding = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed)
    folds = [
        (rows_of(train[fit], clients[train_rows]), rows_of(train[held], clients[train_rows]))
        for fit, held in folding.split(train, ever_bad[train])
    ]
    return Split(train_rows, rows_of(validation), rows_of(test), folds)


def split_by_time(
    bad: np.ndarray,
    dates: np.ndarray,
    validation_from: datetime.date | None = None,
    test_from: datetime.date | None = None,
) -> Split:
    """60/20/20 in time order. Each fold is fitted on the past and scored on the next period."""
    _check_size(bad)

    def usable(rows: np.ndarray) -> bool:
        return bool(min(bad[rows].sum(), (~bad[rows]).sum()) >= FEWEST_IN_A_PART)

    part = _parts(dates, validation_from, test_from)
    train, validation, test = (np.flatnonzero(part == place) for place in range(3))
    too_few = f"fewer than {FEWEST_IN_A_PART} bad or {FEWEST_IN_A_PART} good rows"
    fix = (
        "A split in time needs at least 4 dates. Leave out loans too recent to have an "
        "outcome (data.until), or do without --date (data.date)."
    )
    if validation_from or test_from:
        fix = "Move data.validation_from or data.test_from."
    for name, rows in {"train": train, "validation": validation, "test": test}.items():
        if not usable(rows):
            raise StudyError(
                f"The {name} period has {too_few}. The rows in use run from {dates.min()} to "
                f"{dates.max()}. {fix}"
            )
    block = periods(dates[train], np.arange(1, FOLDS + 1) / (FOLDS + 1))
    pairs = [(block < held, block == held) for held in range(1, FOLDS + 1)]
    folds = [
        (np.flatnonzero(fit), np.flatnonzero(held))
        for fit, held in pairs
        if usable(train[fit]) and usable(train[held])
    ]
    if not folds:
        raise StudyError(f"Each fold of the train period has {too_few}. {fix}")
    return Split(train, validation, test, folds)


def periods(dates: np.ndarray, shares: list[float] | np.ndarray) -> np.ndarray:
    """Number consecutive periods that end nearest to the shares. No date is cut in two."""
    days, rows = np.unique(dates, return_counts=True)
    before = np.cumsum(rows) / len(dates) - rows / len(dates)
    starts, limit = [], len(days)
    for share in reversed(list(shares)):
        if limit > 1:
            limit = 1 + int(np.abs(before[1:limit] - share).argmin())
            starts.append(days[limit])
    return np.searchsorted(np.array(starts[::-1], dtype=days.dtype), dates, side="right")


def _parts(
    dates: np.ndarray, validation_from: datetime.date | None, test_from: datetime.date | None
) -> np.ndarray:
    """0 for train, 1 for validation and 2 for test. Parts with no set date keep their ratio."""
    if validation_from and test_from:
        if validation_from >= test_from:
            raise StudyError(
                f"study.yml: data.validation_from ({validation_from}) must be earlier than "
                f"data.test_from ({test_from})."
            )
        return np.searchsorted(np.array([validation_from, test_from], dates.dtype), dates, "right")
    if validation_from:
        part, later = np.zeros(len(dates), int), dates >= np.datetime64(validation_from)
        part[later] = 1 + periods(dates[later], [0.5])
        return part
    if test_from:
        part, earlier = np.full(len(dates), 2), dates < np.datetime64(test_from)
        part[earlier] = periods(dates[earlier], [0.75])
        return part
    return periods(dates, [0.6, 0.8])


def _check_size(bad: np.ndarray) -> None:
    if min(bad.sum(), (~bad).sum()) < FEWEST_OF_A_CLASS:
        raise StudyError(
            f"Too little data: {bad.sum():,} bad and {(~bad).sum():,} good. A study needs at least "
            f"{FEWEST_OF_A_CLASS} of each, counting a client once, and is more use with hundreds."
        )
