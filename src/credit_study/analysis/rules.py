"""Search for the rule of up to three conditions that has the lowest cost."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from credit_study.analysis.bins import Clients, compute_round_edges
from credit_study.analysis.bootstrap import ClientIds, encode_clients
from credit_study.analysis.costs import Pricing, check_pricing, compute_max_flagged
from credit_study.analysis.labels import normalize_label, parse_flag
from credit_study.analysis.validation import (
    FrameLike,
    check_not_misread,
    has_labels,
    to_amounts,
    to_flags,
    to_frame,
)

BIN_COUNT = 20
MAX_LABELS = 12
MIN_SHARE = 0.01  # of the rows, for a label or a missing value to be a condition
RULE_COLUMNS = ["clause", "column", "test", "value"]
TESTS = ("above", "at most", "is", "blank", "always")

Test = tuple[str, Any]  # test, value
Condition = tuple[Any, str, Any]  # column, test, value
Form = tuple[tuple[int, ...], ...]  # a disjunction of conjunctions of condition indices
Rule = tuple[Form, tuple[Condition, ...]]
ALWAYS = (None, "always", None)
SINGLE_CONDITION = ((0,),)
EXTENSIONS: dict[Form, list[Form]] = {
    SINGLE_CONDITION: [((0,), (1,)), ((0, 1),)],
    ((0,), (1,)): [((0,), (1,), (2,)), ((0, 2), (1,)), ((0,), (1, 2)), ((0, 2), (1, 2))],
    ((0, 1),): [((0, 1, 2),), ((0, 1), (2,)), ((0, 1), (0, 2)), ((0, 1), (2, 1))],
}


def short_rule(
    X: FrameLike,
    y: ArrayLike,
    pricing: Pricing,
    capacity: float | None = None,
    *,
    clients: ClientIds = None,
    floor: int = 1,
) -> pd.DataFrame:
    """Search for the rule of up to three conditions with the highest gain.

    gain = Σ miss over the flagged bad rows − Σ false_alarm over the flagged good rows

    Parameters
    ----------
    X : DataFrame
        The columns that the rule may test.
    y : array-like of bool
        True for each bad row.
    pricing : Pricing
        The costs.
    capacity : float, optional
        The largest share of the rows that the rule may flag.
    clients, floor : optional
        Each row's client id, and the minimum number of clients that a condition may describe.

    Returns
    -------
    DataFrame
        A row for each condition: `clause`, `column`, `test` and `value`. The rule flags a row if
        all conditions of one clause hold. A test is "above" or "at most" a number, "is" a label,
        "blank" or "always". A missing value passes only the last two.
    """
    bad = to_flags(y, "y")
    check_pricing(pricing, len(bad))
    row_clients = Clients(encode_clients(len(bad), clients), floor)
    columns = [
        _BinnedColumn(values, row_clients) for _, values in to_frame(X, "X", len(bad)).items()
    ]
    columns = [column for column in columns if column.conditions]
    search = _RuleSearch(columns, pricing.gain(bad), compute_max_flagged(capacity, len(bad)))
    rules: list[Rule] = [((), ()), (SINGLE_CONDITION, (ALWAYS,))]
    if columns:
        # If no single condition gains, the one that best separates the outcomes may with a second.
        centred_gain = search.gain - search.gain.mean()
        separator = search.find_best_condition(centred_gain, search.masks[ALWAYS], len(bad))
        start = (SINGLE_CONDITION, (separator,))
        for rule in dict.fromkeys([search.replace_condition(start, 0), start]):
            rules += search.extend_rule(rule)
    form, conditions = max(rules, key=lambda rule: (search.compute_gain(rule), -len(rule[1])))
    records = [
        (number, *conditions[index]) for number, clause in enumerate(form) for index in clause
    ]
    return pd.DataFrame(records, columns=RULE_COLUMNS, dtype=object)


def apply_rule(rule: pd.DataFrame, X: FrameLike) -> np.ndarray:
    """Apply a rule to some rows.

    Parameters
    ----------
    rule : DataFrame
        The result of `short_rule`.
    X : DataFrame
        The rows, with the columns that the rule tests.

    Returns
    -------
    ndarray of bool
        True for each flagged row.
    """
    if not set(RULE_COLUMNS) <= set(getattr(rule, "columns", ())):
        raise ValueError(f"`rule` must be a frame with the columns {RULE_COLUMNS}; got {rule!r}.")
    frame = to_frame(X)
    flags = np.zeros(len(frame), bool)
    for _, clause in rule.groupby("clause"):
        matches = np.ones(len(frame), bool)
        for column, test, value in clause.loc[clause["test"] != "always", RULE_COLUMNS[1:]].values:
            if test not in TESTS:
                raise ValueError(f"A test in `rule` must be one of {TESTS}; got {test!r}.")
            if column not in frame:
                raise ValueError(f"`X` must have the column {column!r}; got {list(frame)}.")
            matches &= _evaluate_test(frame[column], test, value)
        flags |= matches
    return flags


def _evaluate_test(values: pd.Series, test: str, value: Any) -> np.ndarray:
    if test == "blank":
        return values.isna().to_numpy()
    if test == "is":
        codes, labels = pd.factorize(values)
        keys = _compute_match_keys([*labels, value])
        return np.append(keys[:-1] == keys[-1], False)[codes]
    amounts = to_amounts(values)
    return amounts > value if test == "above" else amounts <= value


def _compute_match_keys(labels: list[Any]) -> np.ndarray:
    """Return keys that are equal for equivalent labels. In a flag, "Y" is equivalent to True."""
    if all(parse_flag(label) is not None for label in labels):
        return np.array([parse_flag(label) for label in labels])
    return np.array([normalize_label(str(label)) for label in labels])


def _is_common(mask: np.ndarray, clients: Clients) -> bool:
    return bool(MIN_SHARE <= mask.mean() < 1 and clients.count_clients(mask, 2)[1] >= clients.floor)


def _bin_labels(values: pd.Series, clients: Clients) -> tuple[list[Test], np.ndarray]:
    """Return a test for each of the commonest labels, and each row's bin."""
    tests: list[Test] = []
    bins = np.full(len(values), -1)
    codes, labels = pd.factorize(values)
    commonest = values.value_counts().index[:MAX_LABELS]
    keys = _compute_match_keys([*labels, *commonest])
    for label, key in zip(commonest, keys[len(labels) :], strict=True):
        mask = np.append(keys[: len(labels)] == key, False)[codes]
        if _is_common(mask, clients):
            bins[mask] = len(tests)
            tests.append(("is", label))
    return tests, bins


def _bin_amounts(amounts: np.ndarray, clients: Clients) -> tuple[list[Test], np.ndarray]:
    """Return two tests for each round cut, and each row's bin."""
    is_present = ~np.isnan(amounts)
    present = amounts[is_present]
    edges = compute_round_edges(present, BIN_COUNT) if len(present) else []
    if not edges and _is_common(amounts == 0, clients):  # a flag that is nearly always 1
        edges = [0.0]
    cuts = clients.select_rows(is_present).merge_small_bins(present, edges).tolist()
    tests = [(test, cut) for cut in cuts for test in ("above", "at most")]
    return tests, np.searchsorted(cuts, amounts)


class _BinnedColumn:
    """Rows that no condition separates share a bin, so all conditions take one pass over them."""

    def __init__(self, values: pd.Series, clients: Clients) -> None:
        if is_text := has_labels(values):
            check_not_misread(values)
        if is_text or pd.api.types.infer_dtype(values) == "boolean":
            tests, bins = _bin_labels(values, clients)
        else:
            tests, bins = _bin_amounts(to_amounts(values), clients)
        is_present = values.notna().to_numpy()
        if _is_common(~is_present, clients):
            tests.insert(0, ("blank", None))
        bins = np.where(is_present, bins, -2).astype(np.int8)
        _, first_rows, bins = np.unique(bins, return_index=True, return_inverse=True)
        self.conditions = [(values.name, *test) for test in tests]
        self.bins = bins.astype(np.uint8)
        # Whether each condition (axis 0) holds in each bin (axis 1).
        self.matches = np.array([_evaluate_test(values.iloc[first_rows], *test) for test in tests])


class _RuleSearch:
    """Coordinate ascent over a rule's conditions. `gain` is that of flagging each row."""

    def __init__(self, columns: list[_BinnedColumn], gain: np.ndarray, max_flagged: int) -> None:
        self.columns, self.gain, self.max_flagged = columns, gain, max_flagged
        self.masks: dict[Condition, np.ndarray] = {ALWAYS: np.ones(len(gain), bool)}

    def evaluate_rule(
        self, rule: Rule, index: int | None = None, fixed: bool = False
    ) -> np.ndarray:
        """Return the flagged rows, with the condition at `index` replaced by `fixed`."""
        form, conditions = rule
        masks = [self.masks[condition] for condition in conditions]
        if index is not None:
            masks[index] = np.full(len(self.gain), fixed)
        clauses = (reduce(np.logical_and, [masks[i] for i in clause]) for clause in form)
        return reduce(np.logical_or, clauses, np.zeros(len(self.gain), bool))

    def compute_gain(self, rule: Rule) -> float:
        """Return −∞ for a rule that exceeds the capacity or has a redundant condition."""
        flags, condition_count = self.evaluate_rule(rule), len(rule[1])
        is_redundant = condition_count > 1 and any(
            (self.evaluate_rule(rule, index, fixed) == flags).all()
            for index in range(condition_count)
            for fixed in (False, True)
        )
        if is_redundant or flags.sum() > self.max_flagged:
            return -np.inf
        return round(float(self.gain @ flags), 6)

    def extend_rule(self, rule: Rule) -> Iterator[Rule]:
        """Yield `rule`, and each extension of it with its conditions optimised in turn."""
        yield rule
        form, conditions = rule
        for extension in EXTENSIONS.get(form, []):
            extended = self.replace_condition((extension, (*conditions, ALWAYS)), len(conditions))
            previous = None
            while extended != previous:
                previous = extended
                for index in range(len(conditions) + 1):
                    candidate = self.replace_condition(extended, index)
                    extended = max(extended, candidate, key=self.compute_gain)
            yield from self.extend_rule(extended)

    def replace_condition(self, rule: Rule, index: int) -> Rule:
        """Return `rule` with the best condition at `index`, given its other conditions."""
        form, conditions = rule
        if_false = self.evaluate_rule(rule, index, False)
        undecided = self.evaluate_rule(rule, index, True) & ~if_false
        best = self.find_best_condition(self.gain, undecided, self.max_flagged - if_false.sum())
        return form, (*conditions[:index], best, *conditions[index + 1 :])

    def find_best_condition(self, gain: np.ndarray, undecided: np.ndarray, limit: int) -> Condition:
        """Return the condition that gains most from at most `limit` of the `undecided` rows."""
        rows, column_gains = np.flatnonzero(undecided), []
        row_gains = gain[rows]
        for column in self.columns:
            bins, bin_count = column.bins[rows], column.matches.shape[1]
            gains = (column.matches @ np.bincount(bins, row_gains, bin_count)).round(6)
            if limit < len(rows):
                counts = column.matches @ np.bincount(bins, None, bin_count)
                gains = np.where(counts > limit, -np.inf, gains)
            column_gains.append(gains)
        best = int(np.argmax([gains.max() for gains in column_gains]))
        column, index = self.columns[best], column_gains[best].argmax()
        self.masks[column.conditions[index]] = column.matches[index][column.bins]
        return column.conditions[index]
