"""How rows are described, in the same way for the study and for each month compared with it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from credit_study import analysis as an
from credit_study.analysis.columns import find_levels, get_measured_values
from credit_study.analysis.labels import NONE_CODE
from credit_study.study.config import Config
from credit_study.study.groups import Grouping
from credit_study.study.models.fitted import Model
from credit_study.study.privacy import Gate, behind
from credit_study.study.results import Estimate, Group, Number, Record
from credit_study.study.rows import Rows
lazy from credit_study.study.sample import figures  # it needs SciPy, and scoring does not

DESCRIBED_ROWS = 100_000
UNIT_FACTOR = 8  # between typical sizes, for a change of unit to be likely
STUCK_ODDS = 10  # how far the odds of holding the commonest value must rise
# Conventional placeholders: 96 to 99, 996 to 999 and so on; and 777, 888, 7777, 8888 and so on.
SENTINELS = [10**digits - offset for digits in range(2, 16) for offset in range(1, 5)]
SENTINELS += [int(digit * digits) for digits in range(3, 16) for digit in "78"]


class Seen(Record):
    """What one column held in the train rows."""

    common: tuple[float | str, ...]  # a category's values, or an amount's special codes
    rare: tuple[float | str, ...] | None = ()  # None in an export, which leaves them out
    span: tuple[float, float] | None = None  # an amount's range, with room on both sides
    limits: tuple[float, float] | None = None  # the range without that room; not before 4.0
    size: Number = np.nan
    codes_below: Number = np.nan  # a whole number past either of these lies among the codes
    codes_above: Number = np.nan

    def uncommon(self, values: pd.Series) -> np.ndarray:
        if not self.span:
            return (find_levels(values, self.common) < 0) & values.notna().to_numpy()
        amounts = values.to_numpy()
        coded = (amounts < self.codes_below) | (amounts > self.codes_above) | (amounts == NONE_CODE)
        low, high = self.limits or self.span
        outside = np.flatnonzero((amounts < low) | (amounts > high))
        coded[outside] |= np.isin(np.abs(amounts[outside]), SENTINELS)
        if low >= 0:
            coded[outside] |= amounts[outside] < 0
        coded[coded] = (amounts[coded] % 1 == 0) & ~np.isin(amounts[coded], self.common)
        return coded

    def codes(self, values: pd.Series) -> list[Any]:
        """An amount's special codes, with any new ones among these values."""
        return [*self.common, *values[self.uncommon(values)].unique()] if self.span else []

    def far(self, values: pd.Series) -> np.ndarray:
        if not self.span:
            return np.zeros(len(values), bool)
        outside = (values.to_numpy() < self.span[0]) | (values.to_numpy() > self.span[1])
        outside[outside] = ~values[outside].isin(self.codes(values[outside]))
        return outside

    def unit_factor(self, values: pd.Series) -> float | None:
        """How many times larger the amounts are than the study's, if the unit seems to differ."""
        amounts = get_measured_values(_some(values), self.codes(_some(values)))
        if not self.span or np.count_nonzero(amounts) < 30:
            return None
        factor = typical_size(amounts) / self.size
        return factor if factor > UNIT_FACTOR or factor < 1 / UNIT_FACTOR else None

    def surprises(self, values: pd.Series, commonest: Tally) -> dict[str, int]:
        """The rows of each kind. Under another unit each may be in range, but not all together."""
        uncommon = values[self.uncommon(values)]
        far = values.notna() if self.unit_factor(values) else self.far(values)
        found = {"rare or unseen codes": len(uncommon)}
        if self.rare is not None:
            found = {"unseen codes": int((find_levels(uncommon, self.rare) < 0).sum())}
        if is_stuck(commonest, at_commonest(_some(values)).mean(), len(values)):
            found["one repeated value"] = int(at_commonest(values).sum())
        found["values far outside training"] = int(far.sum())
        return found | {"gaps": int(values.isna().sum())}


def _some(values: pd.Series) -> pd.Series:
    return values.iloc[:: 1 + len(values) // 10_000]


def typical_size(amounts: np.ndarray) -> float:
    sizes = np.abs(amounts[amounts != 0])
    return float(np.median(sizes)) if len(sizes) else np.nan


class Tally(Record):
    """A share of some rows. A stored share loses its head count, and `shown` stands for that."""

    share: Number
    clients: int  # the sample size of a test, since one client's rows are not independent
    shown: bool

    @classmethod
    def of(cls, share: Estimate, gate: Gate) -> Self:
        shown = bool((share.clients or 0) >= gate.floor)
        return cls(share=share, clients=count_clients(gate), shown=shown)

    @property
    def stored(self) -> Estimate:
        return behind(np.inf if self.shown else 0, self.share)

    @property
    def counts(self) -> np.ndarray:
        return self.clients * np.array([self.share, 1 - self.share])

    def odds_rose(self, share: float, times: float) -> bool:
        return share * (1 - self.share) >= times * self.share * (1 - share)


def is_stuck(before: Tally, share: float, clients: int) -> bool:
    """Whether the commonest value holds ten clients, 2 points and four standard errors more."""
    error = np.sqrt(before.share * (1 - before.share) * (1 / clients + 1 / before.clients))
    least = max(10 / clients, 0.02, 4 * error)
    return share - before.share >= least and before.odds_rose(share, STUCK_ODDS)


def count_clients(gate: Gate) -> int:
    return int(np.count_nonzero(np.bincount(gate.clients)))


class Histogram(Record):
    """Clients in each group of a `Grouping`, and the mean log-odds that other inputs give them."""

    clients: tuple[Number, ...]
    others: tuple[Number, ...]  # NaN for a group that is too small to describe
    variance: Number  # of those log-odds

    @property
    def counts(self) -> np.ndarray:
        return np.array(self.clients, float)

    @classmethod
    def of(cls, values: pd.Series, grouping: Grouping, others: np.ndarray, gate: Gate) -> Self:
        places, size = grouping.place(values), len(grouping.groups)
        rows = np.bincount(places, minlength=size)
        means = np.bincount(places, others - others.mean(), size) / np.maximum(rows, 1)
        return cls(
            clients=tuple(rows * count_clients(gate) / len(values)),
            others=tuple(np.where(gate.is_below_floor(places, size), np.nan, means)),
            variance=others.var(),
        )


class Profile(Record):
    """One column on some rows."""

    histogram: Histogram
    gaps: Tally
    uncommon: Tally
    far: Tally
    commonest: Tally  # the rows that hold its commonest value


def profiles(
    rows: Rows, model: Model, config: Config, seen: Mapping[str, Seen], bins: Mapping[str, Grouping]
) -> dict[str, Profile]:
    rows = rows.at_most(DESCRIBED_ROWS)
    points, gate = model.explain(rows.frame)[1], rows.gate
    total, found = points.to_numpy().sum(axis=1), {}
    for name in (name for name in bins if name in rows.frame):
        values = rows.frame[name]
        fed = [one for one in model.columns if name in (one, *config.sources([one]))]
        others = total - points[fed].to_numpy().sum(axis=1)
        found[name] = Profile(
            histogram=Histogram.of(values, bins[name], others, gate),
            gaps=Tally.of(gate.share(values.isna().to_numpy()), gate),
            uncommon=Tally.of(gate.share(seen[name].uncommon(values)), gate),
            far=Tally.of(gate.share(seen[name].far(values)), gate),
            commonest=Tally.of(gate.share(at_commonest(values)), gate),
        )
    return found


def at_commonest(values: pd.Series) -> np.ndarray:
    places = pd.factorize(values)[0]
    return places == np.bincount(places[places >= 0], minlength=1).argmax()


class GroupTally(Record):
    group: Group
    flagged: Tally
    false_alarms: Tally


def group_tallies(
    rows: Rows, name: str, grouping: Grouping, flags: np.ndarray, seed: int
) -> list[tuple[GroupTally, dict[Any, Any]]]:
    """Each group's rates, and its row of `slices`.

    The two rates give away a table of outcome by decision, so all four of its cells must pass.
    If that leaves no group, the shares flagged are shown alone.
    """
    good, gate = ~rows.bad, rows.gate
    grouped = grouping.apply(rows.frame[name], gate)
    places, sizes = grouped.places, np.bincount(grouped.places)
    both = gate.in_total(places, sizes, good, flags).clip(max=gate.fewest(good, flags))
    alone = both
    if both.max() < gate.floor:
        alone = gate.in_total(places, sizes, flags).clip(max=gate.fewest(flags))
    table, found = an.slices(rows.bad, flags, places, clients=gate.clients, seed=seed), []
    for at, row in enumerate(table.to_dict("records")):
        rates = figures(row, alone[at], "flag_rate") | figures(row, both[at], "false_alarm_rate")
        tally = GroupTally(
            group=grouped.groups[at],
            flagged=Tally.of(rates["flag_rate"], gate.select_rows(places == at)),
            false_alarms=Tally.of(
                rates["false_alarm_rate"], gate.select_rows((places == at) & good)
            ),
        )
        found.append((tally, row))
    return found


def foretold_auc(scores: np.ndarray) -> float:
    """The AUC if every score came true: Σ pᵢ·(1 − pⱼ) over pᵢ > pⱼ, ÷ (Σ p · Σ (1 − p))."""
    bad = np.sort(scores)
    good = 1 - bad
    return float((bad * (good.cumsum() - good / 2)).sum() / (bad.sum() * good.sum()))


class Performance(Record):
    """The model on the validation rows. A figure that the report withholds is NaN."""

    bad: Tally
    mean_score: Number
    roc_auc: Estimate
    foretold_auc: Number
    saving: Number
    recall: Number
    false_alarm_rate: Number


class Snapshot(Record):
    """From the validation rows, which the model has not seen, as it has not seen a new month."""

    bins: Mapping[str, Grouping]
    inputs: Mapping[str, Profile]
    score_edges: tuple[float, ...]
    score_clients: tuple[Number, ...]
    flagged: Tally
    groupings: Mapping[str, Grouping]
    groups: Mapping[str, Sequence[GroupTally]]
    performance: Performance
    other_outcomes: Number  # the share of the study's file that is neither bad, good nor blank
    no_outcome: Number = 0  # that share with the blanks, or 0 if the study left out open periods
