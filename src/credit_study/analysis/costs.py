"""Misclassification costs, the decisions that they imply, and each policy's saving."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from scipy.special import betaincinv

from credit_study.analysis.bootstrap import (
    RESAMPLE_COUNT,
    Bootstrap,
    ClientIds,
    compute_interval,
    divide_or_nan,
    flatten_intervals,
)
from credit_study.analysis.validation import (
    check_length,
    check_mapping,
    to_amounts,
    to_finite,
    to_flags,
    to_probabilities,
    to_series,
)


@dataclass(frozen=True)
class Pricing:
    """The costs of the two kinds of error: each a flat number, or one value for each row.

    A flat cost cannot be negative. A row's can, so realised cash is `Pricing(-earned, earned)`.

    Parameters
    ----------
    miss : float or array-like
        The cost of a bad row that is not flagged.
    false_alarm : float or array-like, default 1
        The cost of a good row that is flagged.
    """

    miss: Any
    false_alarm: Any = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "miss", _to_cost(self.miss, "miss"))
        object.__setattr__(self, "false_alarm", _to_cost(self.false_alarm, "false_alarm"))
        if not self.per_row and self.miss == self.false_alarm == 0:
            raise ValueError("`miss` and `false_alarm` cannot both be 0.")
        if self.miss.ndim and self.false_alarm.ndim and len(self.miss):
            check_length(self.false_alarm, "false_alarm", len(self.miss))

    @property
    def per_row(self) -> bool:
        """Whether either cost has a value for each row."""
        return bool(self.miss.ndim or self.false_alarm.ndim)

    @property
    def break_even(self) -> float:
        """The risk above which flagging pays: false_alarm ÷ (false_alarm + miss), at mean costs."""
        return float(self.false_alarm.mean() / (self.false_alarm.mean() + self.miss.mean()))

    def take(self, rows: np.ndarray) -> Pricing:
        """Return the costs of `rows`, which holds indices or is a mask."""
        if not self.per_row:
            return self
        return Pricing(
            *(cost[rows] if cost.ndim else cost for cost in (self.miss, self.false_alarm))
        )

    def gain(self, risk: ArrayLike) -> np.ndarray:
        """Return each row's gain from flagging: risk·miss − (1 − risk)·false_alarm.

        Given boolean outcomes as `risk`, this is the realised gain.
        """
        risk = np.asarray(risk)
        if self.per_row and risk.shape != np.broadcast(self.miss, self.false_alarm).shape:
            raise ValueError(f"`risk` must have one value for each cost; got shape {risk.shape}.")
        if risk.dtype == bool:
            return np.where(risk, self.miss, -self.false_alarm)
        return risk * self.miss - (1 - risk) * self.false_alarm

    def cost(self, bad: ArrayLike, flags: ArrayLike) -> np.ndarray:
        """Return each row's cost, given boolean outcomes and decisions."""
        bad = to_flags(bad, "bad")
        flags = to_flags(flags, "flags", len(bad))
        check_pricing(self, len(bad))
        return self.miss * (bad & ~flags) + self.false_alarm * (flags & ~bad)


def _to_cost(value: Any, name: str) -> Any:
    if np.ndim(value):
        return to_finite(value, name) if len(value) else np.empty(0)
    if not isinstance(np.asarray(value)[()], Real) or not 0 <= value < np.inf:
        raise ValueError(f"`{name}` must be a finite cost of 0 or more; got {value!r}.")
    return np.float64(value)


# Stands in where no costs are known, so that every cost is NaN. It bypasses the validation.
UNPRICED = Pricing(1)
vars(UNPRICED).update(miss=np.float64(np.nan), false_alarm=np.float64(np.nan))


def check_pricing(pricing: Pricing, row_count: int | None, name: str = "pricing") -> None:
    if not isinstance(pricing, Pricing):
        raise ValueError(
            f"`{name}` must be a Pricing, such as Pricing(miss=5); got {type(pricing).__name__}."
        )
    for cost in (pricing.miss, pricing.false_alarm):
        if cost.ndim and row_count is not None:
            check_length(cost, name, row_count)


def hedge(pricings: Iterable[Pricing] | Mapping[str, Pricing]) -> Pricing:
    """Average several cost scenarios.

    If the scenarios are equally likely, `decide` at their mean has the lowest expected cost.

    Parameters
    ----------
    pricings : list or dict of Pricing
        The scenarios.

    Returns
    -------
    Pricing
        Each row's mean costs.
    """
    if isinstance(pricings, Mapping):
        pricings = pricings.values()
    if not isinstance(pricings, Iterable) or not (scenarios := list(pricings)):
        raise ValueError(f"`pricings` must be a non-empty list or dict; got {pricings!r}.")
    row_count = None
    for scenario in scenarios:
        check_pricing(scenario, row_count, "pricings")
        if scenario.per_row:
            row_count = np.broadcast(scenario.miss, scenario.false_alarm).size or None
    miss = sum(scenario.miss for scenario in scenarios)
    false_alarm = sum(scenario.false_alarm for scenario in scenarios)
    return Pricing(miss / len(scenarios), false_alarm / len(scenarios))


def decide(
    risk: ArrayLike, pricing: Pricing, capacity: float | None = None, *, seed: int = 0
) -> np.ndarray:
    """Flag the rows where risk·miss > (1 − risk)·false_alarm.

    Parameters
    ----------
    risk : array-like
        Each row's probability of the bad outcome.
    pricing : Pricing
        The costs.
    capacity : float, optional
        The largest share of the rows to flag. The largest expected gains come first.
    seed : int, default 0
        Seeds the draw among rows that tie at the capacity.

    Returns
    -------
    ndarray of bool
        True for each flagged row.
    """
    risk = to_probabilities(risk, "risk")
    check_pricing(pricing, len(risk))
    gain = pricing.gain(risk)
    return select_top_k(gain, gain > 0, compute_max_flagged(capacity, len(gain)), seed=seed)


def by_lot(
    wanted: ArrayLike, capacity: float | None, priority: ArrayLike = 0, seed: int = 0
) -> np.ndarray:
    """Limit a rule's decisions to a capacity, breaking ties at random.

    Parameters
    ----------
    wanted : array-like of bool
        True for each row that the rule flags.
    capacity : float or None
        The largest share of all rows to flag.
    priority : array-like, optional
        Rows with higher values come first, and those with missing values last.
    seed : int, default 0
        Seeds the draw among rows of equal priority.

    Returns
    -------
    ndarray of bool
        True for each flagged row.
    """
    eligible = to_flags(wanted, "wanted").copy()
    if not np.ndim(priority):
        priority = np.full(len(eligible), priority)
    priority = to_amounts(to_series(priority, "priority", len(eligible)).rename("priority"))
    priority = np.where(np.isnan(priority), -np.inf, priority)
    return select_top_k(priority, eligible, compute_max_flagged(capacity, len(eligible)), seed=seed)


def compute_max_flagged(capacity: float | None, row_count: int) -> int:
    if capacity is None:
        return row_count
    if not isinstance(capacity, Real) or not 0 <= capacity <= 1:
        raise ValueError(f"`capacity` must be a share of the rows, such as 0.25; got {capacity!r}.")
    return int(capacity * row_count + 1e-9)


def select_top_k(
    priority: np.ndarray,
    eligible: np.ndarray,
    k: int,
    tie_keys: np.ndarray | None = None,
    seed: int = 0,
) -> np.ndarray:
    """Return a mask of the at most `k` eligible rows with the highest `priority`.

    Of tied rows, those with the lowest `tie_keys` are selected. By default they are drawn at
    random from `seed`, so that the row order carries no information.
    """
    if eligible.sum() <= k:
        return eligible
    boundary = -np.partition(-priority[eligible], k)[k]
    selected = eligible & (priority > boundary)
    if remaining := k - selected.sum():
        is_tied = eligible & (priority == boundary)
        if tie_keys is None:
            order = np.random.default_rng(seed).permutation(len(priority))
        else:
            order = np.argsort(tie_keys, kind="stable")
        selected[order[is_tied[order]][:remaining]] = True
    return selected


class PolicyEvaluator:
    """Evaluates policies on one sample. Each result holds its value, then each resample's."""

    def __init__(self, y: ArrayLike, clients: ClientIds = None, seed: int = 0) -> None:
        self.bad = to_flags(y, "y")
        self.bootstrap = Bootstrap(len(self.bad), clients, seed)

    def resample_cost(self, flags: np.ndarray, pricing: Pricing) -> np.ndarray:
        return self.bootstrap.sum_rows(pricing.cost(self.bad, flags))

    def resample_profit(self, flags: np.ndarray, pricing: Pricing) -> np.ndarray:
        """Return what the unflagged rows earn: `false_alarm` if good, and −`miss` if bad."""
        return self.bootstrap.sum_rows(-pricing.gain(self.bad) * ~flags)

    def resample_saving(
        self, flags: np.ndarray, baseline: np.ndarray, pricing: Pricing
    ) -> np.ndarray:
        """Return the cost of the decisions `baseline` minus that of `flags`."""
        added, removed = flags & ~baseline, baseline & ~flags
        change = added.astype(np.int8) - removed
        saving = self.bootstrap.sum_rows(pricing.gain(self.bad) * change)
        saving += self._resample_unobserved_misses(added, pricing)
        return saving - self._resample_unobserved_misses(removed, pricing)

    def _resample_unobserved_misses(self, rows: np.ndarray, pricing: Pricing) -> np.ndarray | float:
        """Return the cost of misses among `rows` if none of them is bad, and otherwise 0.

        No resample of such rows has a miss, so even a few would seem certain to be safe. Their
        bad rate is drawn from Jeffreys' Beta(½, n + ½) instead.
        """
        if not rows.any() or (self.bad & rows).any():
            return 0.0
        sample_size = self.bootstrap.compute_effective_sample_size(rows, 2)[1]
        quantiles = np.arange(RESAMPLE_COUNT + 1) / (RESAMPLE_COUNT + 1)
        return (pricing.miss.clip(0) * rows).sum() * betaincinv(0.5, sample_size + 0.5, quantiles)


def savings(
    y: ArrayLike,
    lists: Mapping[str, ArrayLike],
    pricings: Mapping[str, Pricing],
    baseline: str,
    *,
    clients: ClientIds = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare every policy with a baseline under every cost scenario, on the same resamples.

    cost = Σ miss over the unflagged bad rows + Σ false_alarm over the flagged good rows
    saving = 1 − cost ÷ the baseline's cost

    Parameters
    ----------
    y : array-like of bool
        True for each bad row.
    lists : dict of array-like of bool
        Each policy's decisions, by name.
    pricings : dict of Pricing
        Each cost scenario, by name.
    baseline : str
        The key in `lists` of the policy to compare with.
    clients, seed : optional
        Each row's client id, if clients have several rows, and the bootstrap's seed.

    Returns
    -------
    DataFrame
        A row for each `list` and `pricing`: its `cost`, its `saving` with a 95% interval from
        `low` to `high`, and the saving as an amount in `saved`, `saved_low` and `saved_high`.
    """
    evaluator = PolicyEvaluator(y, clients, seed)
    row_count = len(evaluator.bad)
    check_mapping(lists, "lists", "{'rule': flags}")
    check_mapping(pricings, "pricings", "{'flat': Pricing(miss=5)}")
    if not isinstance(baseline, Hashable) or baseline not in lists:
        raise ValueError(f"`baseline` must be one of {list(lists)}; got {baseline!r}.")
    policies = {name: to_flags(lists[name], f"lists[{name!r}]", row_count) for name in lists}
    baseline_costs, records = {}, []
    for scenario, pricing in pricings.items():
        check_pricing(pricing, row_count, f"pricings[{scenario!r}]")
        baseline_costs[scenario] = evaluator.resample_cost(policies[baseline], pricing)
    for policy, flags in policies.items():
        for scenario, pricing in pricings.items():
            saved = evaluator.resample_saving(flags, policies[baseline], pricing)
            saving, low, high = compute_interval(divide_or_nan(saved, baseline_costs[scenario]))
            cost = baseline_costs[scenario][0] - saved[0]
            record = {"list": policy, "pricing": scenario, "cost": cost}
            record |= {"saving": saving, "low": low, "high": high}
            records.append(record | flatten_intervals(saved=compute_interval(saved)))
    return pd.DataFrame(records)
