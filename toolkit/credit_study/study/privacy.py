"""In a private study, no published figure describes under ten clients.

Each figure either says how many clients stand behind it, or has a field that is marked `Open`.
`withhold` is the one pass that blanks those with too few, and it stops at a figure with neither.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from credit_study.analysis.bins import Clients
from credit_study.study.messages import StudyError
from credit_study.study.results import UNDEFINED, Estimate, Record


def behind(clients: float, figure: Any) -> Estimate:
    """A figure, with the fewest clients in any cell that it could give away."""
    return Estimate(figure, getattr(figure, "low", None), getattr(figure, "high", None), clients)


def withhold[R: Record](record: R, floor: int) -> R:
    """The record as it may be published."""
    kind = type(record)
    listed = {name for name, field in kind.model_fields.items() if "open" in field.metadata}

    def passed(name: str, value: Any) -> Any:
        if isinstance(value, Record):
            return withhold(value, floor)
        if isinstance(value, Mapping):
            return {key: passed(name, item) for key, item in value.items()}
        if isinstance(value, tuple | list):
            return tuple(passed(name, item) for item in value)
        if isinstance(value, Estimate) and value.clients is not None:
            return Estimate(value, value.low, value.high) if value.clients >= floor else UNDEFINED
        is_figure = isinstance(value, int | float) and not isinstance(value, bool)
        if is_figure and name not in listed and not math.isnan(value):
            raise StudyError(
                f"{kind.__name__}.{name} does not say how many clients stand behind it. Wrap it in "
                "privacy.behind() or, if it describes a whole part, put its whole type in Open[…]."
            )
        return value

    return kind(**{name: passed(name, value) for name, value in record})


class Gate(Clients):
    """Counts the clients behind a figure. A cell with no client gives nobody away."""

    def fewest(self, *masks: np.ndarray) -> float:
        """The clients in the smallest cell of a table that crosses the masks."""
        return self.fewest_by(np.zeros(len(self.clients), int), 1, *masks)[0]

    def fewest_by(self, group: np.ndarray, groups: int, *masks: np.ndarray) -> np.ndarray:
        """The same inside each group."""
        if self.is_public:
            return np.full(groups, np.inf)
        for mask in masks:
            group = 2 * group + mask
        sizes = self.count_clients(group, groups * 2 ** len(masks)).reshape(groups, -1)
        return np.where(sizes > 0, sizes, np.inf).min(axis=1)

    def in_total(self, part: np.ndarray, counts: np.ndarray, *masks: np.ndarray) -> np.ndarray:
        """The same for the parts of a published total, which could give the small ones away.

        They lend their head count to the next smallest by `counts`, until together they are safe.
        """
        fewest = self.fewest_by(part, len(counts), *masks)
        for place in np.argsort(counts, kind="stable"):
            small = fewest < self.floor
            pooled = [mask[small[part]] for mask in masks]
            if not small.any() or (
                small.sum() > 1 and self.select_rows(small[part]).allows(*pooled)
            ):
                break
            if counts[place]:
                fewest[place] = fewest.min()
        return fewest

    def allows(self, *masks: np.ndarray) -> bool:
        """For what is no figure, such as a label or a verdict."""
        return self.fewest(*masks) >= self.floor

    def count(self, among: np.ndarray) -> Estimate:
        return behind(self.fewest(among), among.sum())

    def share(self, hits: np.ndarray, among: np.ndarray | None = None) -> Estimate:
        """The share of some rows that are hits. It is undefined if there are no such rows."""
        if among is not None:
            return self.select_rows(among).share(hits[among])
        return behind(self.fewest(hits), hits.mean()) if len(hits) else UNDEFINED
