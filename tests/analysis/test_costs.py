"""Costs, decisions, thresholds and the short rule, against direct calculation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV

from credit_study import analysis as an
from credit_study.analysis.costs import PolicyEvaluator, select_top_k

SEED = st.integers(0, 999)


def make_sample(seed, rows=200):
    rng = np.random.default_rng(seed)
    risk, balance = rng.integers(1, 20, rows) / 20, rng.lognormal(size=rows)
    pricings = {"flat": an.Pricing(5), "owed": an.Pricing(5 * balance, 0.5 + balance / 2)}
    return rng.random(rows) < risk, risk, pricings


@given(SEED)
def test_savings_equal_direct_sums(seed):
    bad, risk, pricings = make_sample(seed)
    lists = {"rule": risk > 0.5} | {name: an.decide(risk, item) for name, item in pricings.items()}

    def sum_cost(flags, pricing):
        return np.where(bad, pricing.miss, pricing.false_alarm)[flags != bad].sum()

    table = an.savings(bad, lists, pricings, baseline="rule")
    assert len(table) == 6
    for row in table.itertuples():
        cost, baseline_cost = (
            sum_cost(lists[name], pricings[row.pricing]) for name in (row.list, "rule")
        )
        assert (row.cost, row.saving) == approx((cost, 1 - cost / baseline_cost))


@given(SEED)
def test_the_hedged_list_has_the_best_mean_expected_gain(seed):
    _, risk, pricings = make_sample(seed)

    def sum_gain(flags):
        return sum(item.gain(risk)[flags].sum() for item in pricings.values())

    hedged = an.decide(risk, an.hedge(pricings.values()))
    assert all(
        sum_gain(hedged) >= sum_gain(an.decide(risk, item)) - 1e-9 for item in pricings.values()
    )


@given(SEED, st.floats(0, 1))
def test_a_capacity_takes_the_highest_risks_and_is_never_exceeded(seed, capacity):
    _, risk, pricings = make_sample(seed)
    max_flagged = int(capacity * len(risk) + 1e-9)
    expected = sorted(risk[risk > 1 / 6], reverse=True)[:max_flagged]
    for flags in (
        an.decide(risk, pricings["flat"], capacity),
        an.by_lot(risk > 1 / 6, capacity, risk),
    ):
        assert sorted(risk[flags], reverse=True) == expected
    allowed = risk >= an.lowest_allowed(risk, capacity)
    assert allowed.sum() <= max_flagged
    assert allowed.all() or (risk >= risk[~allowed].max()).sum() > max_flagged


def test_no_threshold_fits_a_capacity_below_the_share_of_certain_rows():
    assert an.lowest_allowed([1, 1, 1, 0], 0.5) == np.inf


@given(SEED, st.booleans())
def test_sorting_by_outcome_gains_nothing_under_a_capacity(seed, bad_first):
    bad, risk, pricing = (np.arange(4000) < 2000) == bad_first, np.full(4000, 0.3), an.Pricing(4)
    log = an.experiment_log(bad, {"": risk}, [(None, np.arange(4000))], pricing, 0.25, seed=seed)
    recalls = [
        an.decide(risk, pricing, 0.25, seed=seed)[bad].mean(),
        an.by_lot(risk > 0, 0.25, seed=seed)[bad].mean(),
        an.cost_curve(bad, risk, pricing, 0.2, 0.25, seed=seed).recall.item(),
        (2250 - log.cost.item()) / 2500,  # cost per 1,000 = 2000·(1 − recall) + 250 − 500·recall
    ]
    assert recalls == approx([0.25] * 4, abs=0.03)


def test_tie_keys_decide_among_equal_priorities():
    selected = select_top_k(np.array([1, 1, 1, 2]), np.ones(4, bool), 2, np.array([5, 3, 4, 9]))
    assert selected.tolist() == [False, True, False, True]


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_the_default_thresholds_cover_extreme_risks(is_mirrored):
    rng = np.random.default_rng(0)
    risk = rng.lognormal(-6.3, 1, 100_000).clip(max=1)
    risk, pricing = (1 - risk, an.Pricing(1, 300)) if is_mirrored else (risk, an.Pricing(300))
    bad = rng.random(len(risk)) < risk
    at_break_even = pricing.cost(bad, an.decide(risk, pricing)).sum()
    assert an.cost_curve(bad, risk, pricing).cost.min() < 1.01 * at_break_even


@pytest.mark.parametrize("labels", [(0, 1), ("good", "bad")])
def test_the_cost_scorer_tunes_the_threshold_to_break_even(labels):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(8000, 1))
    bad = rng.random(8000) < expit(2 * X[:, 0] - 1)
    y, pricing = np.where(bad, labels[1], labels[0]), an.Pricing(miss=5)
    scorer = an.make_cost_scorer(pricing, pos_label="bad" if "bad" in labels else None)
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer, cv=2, thresholds=30)
    tuned.fit(X, y)
    assert tuned.best_threshold_ == approx(1 / 6, abs=0.06)
    assert scorer(tuned, X, y) == approx(-pricing.cost(bad, tuned.predict(X) == labels[1]).mean())


def test_real_cash_is_a_pricing():
    bad, risk, _ = make_sample(0)
    earned = np.random.default_rng(0).normal(np.where(bad, -3, 1))
    profit = PolicyEvaluator(bad).resample_profit(risk > 0.5, an.Pricing(-earned, earned))
    assert profit[0] == approx(earned[risk <= 0.5].sum())


@pytest.mark.parametrize(("spared", "is_significant"), [(14, False), (400, True)])
def test_sparing_a_few_good_rows_is_no_significant_saving(spared, is_significant):
    indices, pricings = np.arange(2000), {"": an.Pricing(50)}
    lists = {"ours": indices >= spared, "all": indices >= 0}
    saving = an.savings(indices >= 1500, lists, pricings, "all").iloc[0]
    reverse = an.savings(indices >= 1500, lists, pricings, "ours").iloc[1]
    assert (saving.saved, saving.low > 0) == (spared, is_significant)
    assert reverse.saved_high == approx(-saving.saved_low)


def make_inputs(seed, rows=1500):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(10, size=(rows, 3)).astype(float), columns=["a", "b", "c"])
    return X.assign(kind=rng.choice(["x", "y", "z"], rows), c=X["c"].mask(X["c"] < 2))


@pytest.mark.parametrize(
    "truth",
    [
        "a > 6",
        "a > 7 or b <= 1 or kind == 'x'",
        "a > 3 and b <= 5 and kind == 'y'",
        "a > 7 or (b > 4 and kind == 'z')",
        "a > 4 and (b <= 2 or c > 7)",
        "c != c or a > 8",
        "c <= 4",
    ],
)
def test_a_planted_rule_is_found_with_no_redundant_condition(truth):
    X = make_inputs(0)
    bad = X.eval(truth).to_numpy()
    rule = an.short_rule(X, bad, an.Pricing(1.5))
    assert (an.apply_rule(rule, X) == bad).all()
    assert len(rule.drop(columns="clause").drop_duplicates()) == 1 + sum(
        truth.count(operator) for operator in (" and ", " or ")
    )


@pytest.mark.parametrize(("miss", "is_flagged"), [(1e-6, False), (1e6, True)])
def test_the_best_rule_can_be_nobody_or_everybody(miss, is_flagged):
    X = make_inputs(0)
    rule = an.short_rule(X, np.arange(len(X)) % 2, an.Pricing(miss))
    assert (an.apply_rule(rule, X) == is_flagged).all()


@given(SEED, st.sampled_from([None, 0.1, 0.3]))
def test_a_rule_keeps_its_capacity_and_beats_every_single_cut(seed, capacity):
    X, pricing = make_inputs(seed, 300), an.Pricing(4)
    bad = np.random.default_rng(seed).random(300) < (X["a"] + X["b"]).to_numpy() / 40
    flags, max_share = an.apply_rule(an.short_rule(X, bad, pricing, capacity), X), capacity or 1
    singles = [(X["a"] > cut).to_numpy() for cut in range(9)]
    best = max(
        (pricing.gain(bad) @ item for item in singles if item.mean() <= max_share), default=0
    )
    assert flags.mean() <= max_share and pricing.gain(bad) @ flags >= best


@given(SEED, st.sampled_from([0.03, 0.5, 0.97]))
def test_a_rule_flags_the_same_rows_however_a_flag_is_typed(seed, share):
    flag = np.random.default_rng(seed).permutation(400) < share * 400
    bad = flag if share < 0.9 else ~flag
    frames = [pd.DataFrame({"flag": form}) for form in (flag, 1 * flag, np.where(flag, "Y", "N"))]
    for train in frames:
        rule = an.short_rule(train, bad, an.Pricing(2))
        assert all((an.apply_rule(rule, test) == bad).all() for test in frames)


@given(st.integers(1, 999_999), st.integers(0, 12))
def test_a_float32_value_on_a_cut_is_not_above_it(mantissa, decimals):
    cut = mantissa / 10**decimals
    rule = pd.DataFrame({"clause": [0], "column": "a", "test": "above", "value": cut})
    X = pd.DataFrame({"a": [cut, cut * 1.00001]}, dtype="float32")
    assert an.apply_rule(rule, X).tolist() == [False, True]
