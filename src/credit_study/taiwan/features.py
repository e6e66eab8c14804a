"""Behavioural features. Each reads only its own account's row, so none can leak across a split."""

from itertools import starmap

import numpy as np
import pandas as pd

from credit_study.presentation.formats import format_amount, format_percent
from credit_study.taiwan.data import BILLS, MONTHS, PAYMENTS, PROTECTED, RAW_INPUTS, STATUSES

LABELS = {
    "LIMIT_BAL": "credit limit",
    "EDUCATION": "education",
    "MARRIAGE": "marital status",
    **{column: f"{month} status" for column, month in zip(STATUSES, MONTHS, strict=True)},
    **{column: f"{month} bill" for column, month in zip(BILLS, MONTHS, strict=True)},
    **{column: f"{month} payment" for column, month in zip(PAYMENTS, MONTHS, strict=True)},
    "status_now": "latest status",
    "months_late": "earlier months in arrears",
    "worst_delay": "worst earlier arrears",
    "last_late": "months since arrears",
    "utilisation": "utilisation",
    "headroom": "undrawn limit",
    "mean_bill": "average bill",
    "spending": "September spend",
    "mean_spending": "average spend",
    "months_unbilled": "months with no bill",
    "mean_payment": "average payment",
    "least_payment": "smallest payment",
    "months_unpaid": "months with no payment",
    "bills_skipped": "bills left unpaid",
    "share_paid": "share of bills paid",
    "august_paid": "share of August bill paid",
}
# Correlated inputs are explained and permuted together.
INPUT_GROUPS = {
    "Current arrears": ["PAY_1", "status_now"],
    "Past arrears": [*STATUSES[1:], "months_late", "worst_delay", "last_late"],
    "Limit and utilisation": ["LIMIT_BAL", "utilisation", "headroom"],
    "Payments": [*PAYMENTS, "mean_payment", "least_payment", "months_unpaid", "bills_skipped"],
    "Bills": [*BILLS, "mean_bill"],
    "Card activity": ["spending", "mean_spending", "months_unbilled"],
}


def add_features(accounts: pd.DataFrame) -> pd.DataFrame:
    """Return `accounts` with the undocumented education codes merged, and the features added."""
    earlier_statuses = accounts[STATUSES[1:]].to_numpy()
    was_late = earlier_statuses >= 1
    bills, payments = accounts[BILLS].to_numpy(), accounts[PAYMENTS].to_numpy()
    # A bill is paid in the following month, so these two arrays line up.
    due, paid = bills[:, 1:], payments[:, :-1]
    spending = bills[:, :-1] - due + paid
    return accounts.assign(
        EDUCATION=accounts["EDUCATION"].replace([0, 5, 6], 4),
        balance=accounts["BILL_AMT1"].clip(lower=0),
        is_late=accounts["PAY_1"] >= 1,
        status_now=accounts["PAY_1"].clip(upper=2),  # longer arrears are too rare to estimate
        months_late=was_late.sum(axis=1),
        worst_delay=earlier_statuses.max(axis=1).clip(min=0),
        last_late=1 + (~was_late).cumprod(axis=1).sum(axis=1),  # 6 if never
        utilisation=accounts["BILL_AMT1"] / accounts["LIMIT_BAL"],
        headroom=accounts["LIMIT_BAL"] - accounts["BILL_AMT1"],
        mean_bill=bills.mean(axis=1),
        spending=spending[:, 0],
        mean_spending=spending.mean(axis=1),
        months_unbilled=(bills <= 0).sum(axis=1),
        mean_payment=payments.mean(axis=1),
        least_payment=payments.min(axis=1),
        months_unpaid=(payments == 0).sum(axis=1),
        bills_skipped=((due > 0) & (paid == 0)).sum(axis=1),
        share_paid=_divide(paid.sum(axis=1), due.sum(axis=1), default=1),
        august_paid=_divide(paid[:, 0], due[:, 0], default=0),
    )


def get_label(column: str) -> str:
    """Return the name of `column` inside a sentence, or the column name if `LABELS` has none."""
    return LABELS.get(column, column)


def get_heading(column: str) -> str:
    """Return the label of `column` with its first letter in upper case."""
    label = get_label(column)
    return label[0].upper() + label[1:]


def get_group(column: str) -> str:
    """Return the group of `column` in `INPUT_GROUPS`. An ungrouped column is its own group."""
    groups = (group for group, columns in INPUT_GROUPS.items() if column in columns)
    return next(groups, get_heading(column))


def describe_rule(rule: pd.DataFrame, accounts: pd.DataFrame) -> str:
    """Complete "the rule is to call …" from a result of `analysis.short_rule` on `accounts`."""
    if rule.empty:
        return "nobody"
    if (rule["test"] == "always").all():
        return "everybody"

    def describe_condition(column: str, test: str, value: float) -> str:
        operator = "≤" if test == "at most" else ">"
        if test == "above" and accounts[column].nunique() <= 12:  # a count or a status
            operator, value = "≥", value // 1 + 1
        limit = format_percent(value) if column == "utilisation" else format_amount(value)
        return f"{get_label(column)} {operator} {limit}"

    clauses = [
        " and ".join(starmap(describe_condition, clause[["column", "test", "value"]].to_numpy()))
        for _, clause in rule.groupby("clause")
    ]
    return "if " + "; or if ".join(clauses)


def find_dependents(accounts: pd.DataFrame) -> dict[str, set[str]]:
    """Map each source column to the columns that change when it is shuffled, itself included."""
    original = add_features(accounts.head(2000))
    dependents = {}
    for source in [*RAW_INPUTS, *PROTECTED]:
        shuffled = add_features(original.assign(**{source: np.roll(original[source], 1)}))
        dependents[source] = set(original.columns[original.ne(shuffled).any()])
    return dependents


def _divide(paid: np.ndarray, due: np.ndarray, default: float) -> np.ndarray:
    return np.divide(paid, due, out=np.full(len(due), float(default)), where=due > 0)
