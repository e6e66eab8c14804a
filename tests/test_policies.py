import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from credit_study.taiwan.features import add_features, describe_rule
from credit_study.taiwan.policies import Sample, recommend_policy
from credit_study.taiwan.scenarios import make_scenarios
from credit_study.taiwan.settings import Costs, Settings

CLEAR, UNCLEAR = pd.Series({"low": 0.1, "high": 0.2}), pd.Series({"low": -0.1, "high": 0.2})
costs = st.builds(Costs, miss=st.floats(0.1, 1000), false_alarm=st.floats(0.1, 100))


@pytest.mark.parametrize(
    ("blended_over_rule", "blended_over_exposure", "exposure_over_rule", "expected"),
    [
        (CLEAR, CLEAR, CLEAR, "blended"),
        (CLEAR, UNCLEAR, UNCLEAR, "blended"),
        (CLEAR, UNCLEAR, CLEAR, "exposure_only"),
        (UNCLEAR, UNCLEAR, CLEAR, "exposure_only"),
        (UNCLEAR, CLEAR, UNCLEAR, "current_rule"),
        (UNCLEAR, UNCLEAR, UNCLEAR, "current_rule"),
    ],
)
def test_recommendation(blended_over_rule, blended_over_exposure, exposure_over_rule, expected):
    assert (
        recommend_policy(blended_over_rule, blended_over_exposure, exposure_over_rule) == expected
    )


@given(costs=costs)
def test_every_scenario_has_the_average_costs_on_the_training_set(study, costs):
    training = study.training.head(500)
    for pricing in make_scenarios(training, training, costs).values():
        misses = pricing.miss * np.ones(len(training))
        false_alarms = pricing.false_alarm * np.ones(len(training))
        assert misses[training["default"]].mean() == approx(costs.miss)
        assert false_alarms[~training["default"]].mean() == approx(costs.false_alarm)


@given(costs=costs, capacity=st.floats(0.01, 1), scale=st.sampled_from([0.25, 64]))
def test_policies_obey_the_capacity_and_depend_only_on_the_cost_ratio(
    study, costs, capacity, scale
):
    accounts = study.test.accounts.head(400)

    def make_policies(costs):
        settings = Settings(costs=costs, unit_cost=1, capacity=capacity)
        scenarios = make_scenarios(accounts, accounts, costs)
        return pd.DataFrame(Sample(accounts, scenarios, 0.2, 0.22, settings).policies)

    policies = make_policies(costs)
    assert (policies.mean() <= capacity + 1e-9).all()
    scaled = Costs(miss=costs.miss * scale, false_alarm=costs.false_alarm * scale)
    assert make_policies(scaled).equals(policies)


@given(rows=st.lists(st.integers(0, 29_999), min_size=1, max_size=20, unique=True))
def test_features_depend_only_on_their_own_row(study, rows):
    assert add_features(study.accounts.loc[rows]).equals(study.accounts.loc[rows])


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([], "nobody"),
        ([(0, None, "always", None)], "everybody"),
        (
            [
                (0, "months_late", "above", 0),
                (0, "utilisation", "above", 0.5),
                (1, "spending", "at most", 730),
            ],
            "if earlier months in arrears ≥ 1 and utilisation > 50%; or if September spend ≤ 730",
        ),
    ],
)
def test_describe_rule(study, conditions, expected):
    rule = pd.DataFrame(conditions, columns=["clause", "column", "test", "value"])
    assert describe_rule(rule, study.accounts) == expected
