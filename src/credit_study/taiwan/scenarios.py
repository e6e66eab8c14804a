"""Six ways to distribute the same average costs over accounts, and their mean."""

import pandas as pd

from credit_study import analysis as an
from credit_study.taiwan.settings import Costs

CREDIT_CONVERSION_FACTOR = 0.2
SCENARIO_NAMES = {
    "flat": "Flat",
    "balance": "Balance",
    "partial_attrition": "Partial attrition",
    "full_attrition": "Full attrition",
    "ead": "EAD with CCF",
    "limit": "Limit",
    "mean": "Mean scenario",
}


def make_scenarios(
    accounts: pd.DataFrame, training: pd.DataFrame, costs: Costs
) -> dict[str, an.Pricing]:
    """Return the error costs of `accounts` under each scenario.

    Exposures are divided by their means in `training`, so that there every scenario has the
    average costs in `costs`, and no evaluation outcome enters a cost.
    """
    exposures, in_training = _get_exposures(accounts), _get_exposures(training)
    miss = costs.miss * exposures / in_training[training["default"]].mean()
    flat_alarm = costs.false_alarm
    alarm = flat_alarm * exposures / in_training[~training["default"]].mean()
    scenarios = {
        "flat": an.Pricing(costs.miss, flat_alarm),
        "balance": an.Pricing(miss["balance"], flat_alarm),
        "partial_attrition": an.Pricing(miss["balance"], (flat_alarm + alarm["balance"]) / 2),
        "full_attrition": an.Pricing(miss["balance"], alarm["balance"]),
        "ead": an.Pricing(miss["ead"], flat_alarm),
        "limit": an.Pricing(miss["limit"], flat_alarm),
    }
    return scenarios | {"mean": an.hedge(scenarios)}


def _get_exposures(accounts: pd.DataFrame) -> pd.DataFrame:
    balance, limit = accounts["balance"], accounts["LIMIT_BAL"]
    ead = balance + CREDIT_CONVERSION_FACTOR * (limit - balance).clip(lower=0)
    return pd.DataFrame({"balance": balance, "ead": ead, "limit": limit})
