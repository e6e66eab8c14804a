"""Put rows into groups that are known by their edges or their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from credit_study.analysis.bins import Clients, compute_round_edges, round_significant
from credit_study.analysis.columns import find_levels, get_measured_values, is_measured
from credit_study.analysis.labels import NONE_CODE, format_label
from credit_study.study.formats import amount
from credit_study.study.results import Group, Record

BLANK = Group(group="(blank)", kind="blank")
POOLED = Group(group="(pooled)", kind="pooled")


def band_names(
    edges: Sequence[float], whole: bool, lowest: float | None = None, *, for_card: bool = False
) -> list[str]:
    """Such as 21–25 and 51+ for small whole numbers, and otherwise 0.5–0.8 and over 0.8.

    A card is applied by hand, so there the latter is "over 0.5 to 0.8".
    """
    if not len(edges):
        return ["all"]
    stepped = whole and all(abs(edge) < 2200 and edge % 1 == 0 for edge in edges)

    def write(value: float) -> str:
        if stepped:
            return f"{value + 0.0:.0f}".replace("-", "−")
        in_full = f"{value:,}".removesuffix(".0").replace("-", "−")
        return amount(value) if round_significant(value, 3)[0] == value else in_full

    def between(start: float, end: float) -> str:
        if for_card and not stepped:
            return f"over {write(start)} to {write(end)}"
        joint = " to " if start < 0 else "–"
        return write(end) if start == end else f"{write(start)}{joint}{write(end)}"

    first = f"up to {write(edges[0])}"
    if stepped and lowest is not None:
        first = between(lowest, edges[0])
    middle = [between(low + 1 if stepped else low, high) for low, high in pairwise(edges)]
    last = f"{write(edges[-1] + 1)}+" if stepped else f"over {write(edges[-1])}"
    return [first, *middle, last]


@dataclass(frozen=True)
class Grouped:
    """Some rows' groups. None is empty, or too small to show."""

    groups: list[Group]
    places: np.ndarray


class Grouping(Record):
    """Learnt once, then applied to any rows. Its groups are bands, levels, blank and the rest."""

    edges: tuple[float, ...] | None
    levels: tuple[float | str, ...]
    groups: tuple[Group, ...]

    def place(self, values: pd.Series) -> np.ndarray:
        blank, rest = len(self.groups) - 2, len(self.groups) - 1
        if self.edges is None:
            places = np.full(len(values), rest)
        else:
            places = np.where(values == NONE_CODE, rest, np.searchsorted(self.edges, values))
        level = find_levels(values, self.levels).astype(int)
        places = np.where(level >= 0, blank - len(self.levels) + level, places)
        return np.where(values.isna(), blank, places)

    def apply(self, values: pd.Series, gate: Clients) -> Grouped:
        """Groups too small to show are pooled.

        If even the pool is too small, it is counted with the largest group, which it sways least.
        """
        places, size = self.place(values), len(self.groups)
        places = np.where(gate.is_below_floor(places, size)[places], size - 1, places)
        if gate.is_below_floor(places, size)[-1]:
            places = np.where(places == size - 1, np.bincount(places).argmax(), places)
        used = np.flatnonzero(np.bincount(places))
        return Grouped([self.groups[place] for place in used], np.searchsorted(used, places))


@dataclass(frozen=True)
class Gap:
    """Two groups of one audit column. The first is the one that bears more."""

    column: str
    grouping: Grouping
    places: tuple[int, int]

    def members(self, frame: pd.DataFrame) -> list[np.ndarray]:
        found = self.grouping.place(frame[self.column])
        return [found == place for place in self.places]


def by_value(values: pd.Series, gate: Clients, most: int) -> Grouping:
    """A group for each of the `most` commonest values."""
    places, distinct = pd.factorize(values, sort=True)
    sizes = gate.count_clients(places + 1, len(distinct) + 1)[1:]
    commonest = np.argsort(-sizes, kind="stable")[:most]
    levels = distinct[np.sort(commonest[sizes[commonest] >= gate.floor])].tolist()
    groups = [Group(group=format_label(level), kind="value") for level in levels]
    return Grouping(edges=None, levels=tuple(levels), groups=(*groups, BLANK, POOLED))


def learn(
    values: pd.Series,
    gate: Clients,
    *,
    coded: bool = False,
    edges: Sequence[float] = (),
    codes: Sequence[float] = (),
    bands: int = 5,
    most: int = 60,
    bad: np.ndarray | None = None,
) -> Grouping:
    """By the `edges` given; otherwise by value, or in bands of similar size if there are many.

    Each special code has a group. Given the outcomes, bands merge until their rates may be shown.
    """
    amounts = get_measured_values(values, codes)
    if not len(amounts) or (coded and not edges):
        return by_value(values, gate, most)
    known = is_measured(values.to_numpy(), codes)
    gate, wanted = gate.select_rows(known), edges or compute_round_edges(amounts, bands)
    if bad is None:
        cuts = gate.merge_small_bins(amounts, wanted).tolist()
    else:
        cuts = gate.merge_bins_by_outcome(amounts, wanted, bad[known]).tolist()
    lowest = amounts.min()
    shared = gate.count_clients(amounts == lowest, 2)[1] >= max(gate.floor, 2)
    names = band_names(cuts, bool((amounts % 1 == 0).all()), lowest if shared else None)
    groups = [
        Group(group=name, kind="band", low=low, high=high)
        for name, (low, high) in zip(names, pairwise([None, *cuts, None]), strict=True)
    ]
    groups += [Group(group=format_label(value), kind="code") for value in codes]
    return Grouping(edges=tuple(cuts), levels=tuple(codes), groups=(*groups, BLANK, POOLED))
