"""Synthetic data for the classifiers' tests."""

import numpy as np
import pandas as pd
from scipy.special import expit

YEARS = ["under 1", "1 to 4", "5 to 9", "10 or more"]


def make_applicants(row_count=3000, seed=0, extra_log_odds=0):
    """Risk falls with income and years, and rises with lateness, renting and a missing income."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": rng.lognormal(10.5, 0.5, row_count).round(2),
            "late": rng.poisson(0.5, row_count),
            "home": rng.choice(["own", "rent", "family", None], row_count),
            "years": rng.choice(YEARS, row_count),
            "noise": rng.normal(size=row_count),
        }
    )
    is_missing = rng.random(row_count) < 0.1
    log_odds = -1.5 - (np.log(X.income) - 10.5) + 0.6 * X.late + 0.7 * (X.home == "rent")
    log_odds += is_missing - 0.25 * X.years.map(YEARS.index) + extra_log_odds
    y = (rng.random(row_count) < expit(log_odds)).to_numpy()
    return X.assign(income=X.income.mask(is_missing)), y


def predict_along(model, X, column, values):
    """Return the first row's risk at each of `values` of one input."""
    return model.predict_proba(X.iloc[[0] * len(values)].assign(**{column: values}))[:, 1]
