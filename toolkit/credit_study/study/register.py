"""Keeps two published lists from differing by so few clients that subtraction reveals them."""

import numpy as np

from credit_study.analysis.costs import Pricing
from credit_study.study.privacy import Gate

MIN_AMOUNTS = 3  # in a sum of two amounts, either client could work out the other's


class ListRegister:
    """The lists of one private held-out part whose figures are published.

    A list is admitted only if it differs from each earlier one by `gate.floor` clients or by none:
    of each outcome, where one list contains the other, as along a curve; and otherwise among the
    rows whose own amounts make up the difference in cost.
    """

    def __init__(self, gate: Gate, bad: np.ndarray, pricing: Pricing, by_exposure: bool) -> None:
        self._gate, self._bad = gate, bad
        miss_varies = by_exposure or np.ptp(pricing.miss) > 0
        alarm_varies = np.ptp(pricing.false_alarm) > 0
        self._amount_mask = (bad & miss_varies) | (~bad & alarm_varies)
        # A difference of this many rows must hold `gate.floor` clients.
        self._safe_row_count = gate.floor * np.bincount(gate.clients).max()
        self._published: dict[bytes, tuple[int, int]] = {}  # packed flags: bad and good flagged
        self._rejected: dict[bytes, float] = {}
        self.add(np.zeros_like(bad), np.ones_like(bad))

    def add(self, *lists: np.ndarray) -> None:
        """Register lists that need not keep `gate.floor` clients apart."""
        for flags in lists:
            key = np.packbits(flags).tobytes()
            self._published[key] = self._count_flagged(flags)
            self._rejected.pop(key, None)

    def reject_near_duplicates(self, *lists: np.ndarray) -> None:
        """Reject each list that differs from an earlier one by under MIN_AMOUNTS amounts."""
        kept: list[np.ndarray] = []
        for flags in lists:
            masks = ((flags != other) & self._amount_mask for other in kept)
            counts = [len(np.unique(self._gate.clients[mask])) for mask in masks]
            if any(0 < count < MIN_AMOUNTS for count in counts):
                self._rejected[np.packbits(flags).tobytes()] = 1
            else:
                kept.append(flags)

    def admit(self, flags: np.ndarray) -> float:
        """Register `flags` and return infinity, or return the client count that is too small."""
        key = np.packbits(flags).tobytes()
        if key in self._rejected or key in self._published:
            return self._rejected.get(key, np.inf)
        caught, alarms = self._count_flagged(flags)
        for other_key, (other_caught, other_alarms) in self._published.items():
            if min(abs(caught - other_caught), abs(alarms - other_alarms)) < self._safe_row_count:
                other = np.unpackbits(np.frombuffer(other_key, np.uint8), count=len(flags))
                client_count = self._count_differing_clients(flags, other.view(bool))
                if client_count < self._gate.floor:
                    self._rejected[key] = client_count
                    return client_count
        self._published[key] = caught, alarms
        return np.inf

    def _count_flagged(self, flags: np.ndarray) -> tuple[int, int]:
        return int(np.sum(flags & self._bad)), int(np.sum(flags & ~self._bad))

    def _count_differing_clients(self, flags: np.ndarray, other: np.ndarray) -> float:
        indices = np.flatnonzero(flags != other)
        is_nested = flags[indices].all() or other[indices].all()
        masks = [self._bad, ~self._bad] if is_nested else [self._amount_mask]
        clients = self._gate.clients[indices]
        return min(len(np.unique(clients[mask[indices]])) or np.inf for mask in masks)
