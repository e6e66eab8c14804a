"""The short rule as it is measured and printed: a category is tested by its labels, not by size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from credit_study import analysis as an
from credit_study.analysis.costs import Pricing
from credit_study.analysis.labels import format_label
from credit_study.analysis.rules import apply_rule
from credit_study.study.config import Config
from credit_study.study.features import Scope
from credit_study.study.results import Clause, Condition
from credit_study.study.rows import Rows

SMALL_COUNT = 20


def find_rule(values: pd.DataFrame, train: Rows, config: Config, pricing: Pricing) -> pd.DataFrame:
    """Return the module's rule, with a column `labels` for each cut on a category of numbers."""
    rule = an.short_rule(
        values, train.bad, pricing, config.capacity, clients=train.clients, floor=train.floor
    )

    def list_labels(condition: Any) -> tuple[float, ...] | None:
        is_cut = condition.test in ("above", "at most")
        if not is_cut or config.entry(condition.column).role != "category":
            return None
        indices, codes = pd.factorize(values[condition.column], sort=True)
        is_common = train.gate.count_clients(indices + 1, len(codes) + 1)[1:] >= train.floor
        passes = (codes > condition.value) == (condition.test == "above")
        return tuple(codes[is_common & passes])

    labels = pd.Series(map(list_labels, rule.itertuples()), rule.index, object)
    rule = rule.assign(labels=labels)
    # A condition that only rare labels pass cannot be printed, so its clause goes.
    return rule[~rule["clause"].isin(rule.loc[labels.isin([()]), "clause"])]


def flag_rows(rule: pd.DataFrame, facts: Scope) -> np.ndarray:
    values = facts.table(rule["column"].dropna())
    flags = np.zeros(len(values), bool)
    for _, clause in rule.groupby("clause"):
        holds = apply_rule(clause, values)
        for condition in clause.dropna(subset="labels").itertuples():
            holds &= values[condition.column].isin(condition.labels).to_numpy()
        flags |= holds
    return flags


def describe_rule(rule: pd.DataFrame, parts: Sequence[Scope]) -> tuple[Clause, ...]:
    return tuple(_describe_clause(clause, parts) for _, clause in rule.groupby("clause"))


def _describe_clause(clause: pd.DataFrame, parts: Sequence[Scope]) -> Clause:
    """Conditions of one kind on one column are printed as one, since a looser cut says nothing."""
    kinds = clause["test"].mask(clause["labels"].notna(), "labels")
    groups = clause.groupby([clause["column"], kinds], sort=False, dropna=False)
    return tuple(_describe_condition(alike, parts) for _, alike in groups)


def _describe_condition(alike: pd.DataFrame, parts: Sequence[Scope]) -> Condition:
    column, test, labels = alike.iloc[0][["column", "test", "labels"]]
    if labels is not None:
        shared = sorted(set(labels).intersection(*alike["labels"]))
        names = tuple(map(format_label, shared))
        return Condition(column=column, test="is", value=", ".join(names), labels=names)
    value = (min if test == "at most" else max)(alike["value"])
    is_small = test == "above" and abs(value) < SMALL_COUNT
    if is_small and not any((part.lookup(column) % 1 > 0).any() for part in parts):
        test, value = "at least", value // 1 + 1  # "above 0" reads better as "at least 1"
    return Condition(column=column, test=test, value=value)
