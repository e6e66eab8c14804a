"""Decide which rows are bad, which are good, and which have no ripe outcome to learn from.

A period in which many loans are still open is unripe: the loans that settle early are not typical.
"""

import datetime
from itertools import groupby

import numpy as np
import pandas as pd

from credit_study.analysis.labels import normalize_label
from credit_study.intake.cells import Cells
from credit_study.study.config import Data
from credit_study.study.formats import listing
from credit_study.study.messages import StudyError, notice
from credit_study.study.privacy import Gate, behind
from credit_study.study.results import LeftOut, Vintage

STRAY_SHARE, MOST_PERIODS, FEWEST_ROWS = 0.01, 24, 30
NOISE = 4  # standard errors
WHY_LEFT_OUT = {
    "later": "dated after data.until",
    "blank": "with a blank outcome",
    "other": "with an outcome that is neither bad nor good",
    "undated": "with a blank date",
    "unripe": "from periods in which many loans are still open (data.open_limit)",
}


def good_values(cells: Cells, data: Data, max_bad_share: float = 0.5) -> list[str]:
    """The values that count as good. One is inferred only where no other choice is plausible."""
    counts = pd.Series(cells.labels(data.target)).value_counts()
    keys = pd.Index([normalize_label(value) for value in counts.index])

    def stop(problem: str) -> StudyError:
        lines = "".join(f"\n  {rows:>9,}  {value}" for value, rows in counts.head(20).items())
        return StudyError(f"{cells.origin}: {problem} The column '{data.target}' holds:{lines}")

    for value in (*data.bad, *data.good, *(data.open or [])):
        if normalize_label(value) not in keys:
            raise stop(f"no row has the outcome '{value}'.")
    bad_keys, good_keys = set(map(normalize_label, data.bad)), set(map(normalize_label, data.good))
    if bad_keys & good_keys or (bad_keys | good_keys) & set(map(normalize_label, data.open or [])):
        raise stop("an outcome can be only one of bad, good and open.")
    if data.good:
        return data.good

    bad, others = counts[keys.isin(bad_keys)].sum(), counts[not_bad(cells, data)]
    if others.empty:
        raise stop("every row is bad, and a model needs good rows too.")
    strays = others.iloc[1:]
    resembles_bad = any(
        label in normalize_label(value) for value in others.index for label in bad_keys
    )
    choose = "--bad and --good, once for each value (data.bad and data.good in study.yml)"
    if len(strays) and (strays.sum() >= STRAY_SHARE * bad or resembles_bad):
        raise stop(f"say which outcomes count with {choose}. The rest will be left out.")
    if (bad_share := bad / (bad + others.iloc[0])) > max_bad_share:
        raise stop(
            f"{'over' if bad_share > 0.55 else 'about'} half of the rows would be bad. If the good "
            "rows were sampled, every score and list would be wrong for a real month, so use the "
            f"whole book. If the share is real, confirm with {choose}."
        )
    return [str(others.index[0])]


def not_bad(cells: Cells, data: Data) -> list[str]:
    """Every outcome that is neither bad nor open, the commonest first."""
    counts = pd.Series(cells.labels(data.target)).value_counts()
    taken = {normalize_label(value) for value in (*data.bad, *(data.open or []))}
    return [value for value in counts.index if normalize_label(value) not in taken]


def outcomes(cells: Cells, data: Data, good: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """1 for bad, 0 for good and NaN for the rest; and which of the rest are blank."""
    labels = cells.labels(data.target)
    outcome = np.select([among(labels, data.bad), among(labels, good)], [1.0, 0.0], np.nan)
    return outcome, labels.isna()


def among(labels: pd.Categorical, values: list[str]) -> np.ndarray:
    return labels.isin(
        [
            label
            for label in labels.categories
            if normalize_label(label) in map(normalize_label, values)
        ]
    )


def rows_left_out(
    outcome: np.ndarray, labels: pd.Categorical, dates: np.ndarray | None, gate: Gate, data: Data
) -> tuple[dict[LeftOut, np.ndarray], tuple[Vintage, ...]]:
    """The rows left out for each reason. A row counts under the first reason that fits it."""
    reasons: dict[LeftOut, np.ndarray] = {"blank": labels.isna(), "other": np.isnan(outcome)}
    vintages: tuple[Vintage, ...] = ()
    if dates is not None:
        later = dates > np.datetime64(data.until or datetime.date.max)
        if later.any() and (later | np.isnat(dates)).all():
            raise StudyError(f"study.yml: every row is later than data.until ({data.until}).")
        dated, unripe = ~np.isnat(dates) & ~later, np.zeros(len(dates), bool)
        third = np.isnan(outcome) & labels.notna()
        if data.open is not None:  # a loan that ended in some other way says nothing of ripeness
            dated &= ~third | among(labels, data.open)
        unripe[dated], vintages = ripeness(
            dates[dated], outcome[dated], gate.select_rows(dated), data.open_limit
        )
        if data.open is None and (third & dated).any():
            old = dates < pd.Series(dates[dated & ~unripe]).median()
            _say_what_is_open(labels[third & dated], doubtful=(third & unripe & old).any())
        reasons = {"later": later, **reasons, "undated": ~dated, "unripe": unripe}
    first = np.select(list(reasons.values()), range(len(reasons)), -1)
    return {reason: first == place for place, reason in enumerate(reasons)}, vintages


def _say_what_is_open(third: pd.Categorical, *, doubtful: bool) -> None:
    """Until the user says otherwise, a third outcome is open. That is `doubtful` of old loans."""
    counts = pd.Series(third.remove_unused_categories()).value_counts()
    found = listing(f"'{label}' ({rows:,} rows)" for label, rows in counts.head(20).items())
    fix = 'the open ones with --open, or none with --open "" (data.open in study.yml, or open: []).'
    if doubtful:
        raise StudyError(
            f"Which of these outcomes mean that a loan is still open: {found}? Old periods "
            f"would be left out for them. Add bad or good ones to --bad or --good. Name {fix}"
        )
    notice(f"Counted as still open: {found}. If that is wrong, name {fix}")


def ripeness(
    dates: np.ndarray, outcome: np.ndarray, gate: Gate, open_limit: float
) -> tuple[np.ndarray, tuple[Vintage, ...]]:
    """Which rows lie in unripe periods, and the table of periods. An open outcome is NaN."""
    if not len(dates):
        return np.zeros(0, bool), ()
    months = _without_lone_ends(dates.astype("datetime64[M]").astype(np.int16), gate)
    edges = gate.merge_small_bins(months, _calendar_edges(months), FEWEST_ROWS)
    period = np.searchsorted(edges, months)
    unripe = _unripe(period, np.isnan(outcome), open_limit)
    vintages = []
    for left_out, run in groupby(range(len(unripe)), key=lambda place: bool(unripe[place])):
        rows = np.isin(period, list(run))
        vintages += _vintages(months[rows], outcome[rows], gate.select_rows(rows), edges, left_out)
    return unripe[period], tuple(vintages)


def _without_lone_ends(months: np.ndarray, gate: Gate) -> np.ndarray:
    """The first and last few clients count in a nearer month, so that theirs is never named."""
    from_start, from_end = (
        gate.merge_small_bins(months, months),
        -gate.merge_small_bins(-months, -months),
    )
    if gate.is_public or not len(from_start):
        return months
    return np.clip(months, *sorted([from_start[0], from_end[0]]))


def _calendar_edges(months: np.ndarray) -> np.ndarray:
    """The last month of each period: of each month, quarter or year, as the book's length needs."""
    present = np.unique(months)
    for length in (1, 3, 12, 60):
        starts = np.unique(present // length) * length
        if len(starts) <= MOST_PERIODS:
            break
    return starts + length - 1


def _unripe(period: np.ndarray, is_open: np.ndarray, open_limit: float) -> np.ndarray:
    """Whether each period's open share is above the ripest sizeable period's by over the limit.

    The gap must also be beyond noise: over four times sqrt(p (1 - p) (1/n + 1/m)), where p is
    the open share of the two periods together and n and m are their rows.
    """
    rows, opened = np.bincount(period), np.bincount(period, is_open)
    share = opened / rows
    sizeable = rows >= np.median(rows) / 2
    ripest = np.where(sizeable, share, np.inf).argmin()
    both = (opened + opened[ripest]) / (rows + rows[ripest])
    error = np.sqrt(both * (1 - both) * (1 / rows + 1 / rows[ripest]))
    return share - share[ripest] > np.maximum(open_limit, NOISE * error)


def _vintages(
    months: np.ndarray, outcome: np.ndarray, gate: Gate, edges: np.ndarray, left_out: bool
) -> list[Vintage]:
    """Neighbouring periods with one verdict, merged until their bad rates may be shown."""
    settled, bad = ~np.isnan(outcome), outcome == 1
    if not gate.is_public:
        edges = gate.select_rows(settled).merge_bins_by_outcome(
            months[settled], edges, bad[settled]
        )
    period = np.searchsorted(edges, months)
    clients = gate.fewest_by(period, len(edges) + 1, settled).min()
    vintages = []
    for place in np.unique(period):
        rows = period == place
        vintages.append(
            Vintage(
                first=str(np.datetime64(int(months[rows].min()), "M")),
                last=str(np.datetime64(int(months[rows].max()), "M")),
                rows=rows.sum(),
                bad_rate=gate.share(bad, rows & settled),
                open_share=behind(clients, (~settled[rows]).mean()),
                left_out=left_out,
            )
        )
    return vintages
