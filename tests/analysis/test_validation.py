"""The functions on other containers and dtypes, on missing values, and on invalid arguments."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold

from credit_study import analysis as an

ROWS = 600
rng = np.random.default_rng(0)
RISK = rng.beta(1, 3, ROWS)
BAD = rng.random(ROWS) < RISK
FLAGS = RISK > 0.2
GROUP = rng.choice(["north", "south"], ROWS)
X = pd.DataFrame({"arrears": (RISK * 10).round(), "income": rng.integers(20, 90, ROWS)})
FLAT = an.Pricing(5)
FOLDS = list(KFold(3).split(RISK))

# Each takes the outcome, and one other argument with a value for each row.
SCORE_CALLS = {
    "ranking": an.ranking,
    "reliability": an.reliability,
    "calibration": lambda y, risk: an.calibration(y, risk).to_frame(),
    "cost_curve": lambda y, risk: an.cost_curve(y, risk, FLAT),
    "experiment_log": lambda y, risk: an.experiment_log(y, {"model": risk}, FOLDS, FLAT),
}
DECISION_CALLS = {
    "savings": lambda y, flags: an.savings(y, {"a": flags, "b": RISK > 0.5}, {"flat": FLAT}, "b"),
    "slices": lambda y, flags: an.slices(y, flags, GROUP),
    "gaps": lambda y, flags: an.gaps(y, flags, pd.DataFrame({"region": GROUP})),
    "proxies": lambda y, flags: an.proxies(y, flags, X, GROUP == "north", GROUP == "south"),
}
CALLS = [pytest.param(call, RISK, id=name) for name, call in SCORE_CALLS.items()]
CALLS += [pytest.param(call, FLAGS, id=name) for name, call in DECISION_CALLS.items()]


def with_shuffled_index(values):
    return pd.Series(values, np.random.default_rng(1).permutation(ROWS))


def with_nullable_dtype(values):
    return pd.Series(values, [f"loan {row}" for row in range(ROWS)]).convert_dtypes()


CONTAINERS = [np.ndarray.tolist, with_shuffled_index, with_nullable_dtype, pl.Series, pa.array]


@pytest.mark.parametrize("convert", CONTAINERS)
@pytest.mark.parametrize(("call", "values"), CALLS)
def test_rows_are_matched_by_position_in_any_container(call, values, convert):
    assert_frame_equal(call(convert(BAD.astype(int)), convert(values)), call(BAD, values))


FRAME_CALLS = {
    "odd_codes": lambda X: an.odd_codes(X, {"region": ["north"], "share": [0.1, 0.2]}),
    "short_rule": lambda X: an.short_rule(X, BAD, FLAT),
    "apply_rule": lambda X: pd.DataFrame(an.apply_rule(an.short_rule(X, BAD, FLAT), X)),
    "slices": lambda X: an.slices(BAD, FLAGS, X),
    "gaps": lambda X: an.gaps(BAD, FLAGS, X),
    "proxies": lambda X: an.proxies(BAD, FLAGS, X, RISK > 0.3, RISK < 0.1),
}


@pytest.mark.parametrize("call", FRAME_CALLS.values(), ids=list(FRAME_CALLS))
def test_any_data_frame_gives_the_same_result(call):
    frame = pd.DataFrame({"share": RISK.round(1), "region": GROUP, "flag": RISK > 0.4})
    frame = frame.assign(share=frame.share.mask(frame.index < 30))
    expected = call(frame)
    assert_frame_equal(call(pl.from_pandas(frame)), expected)
    assert_frame_equal(call(pa.Table.from_pandas(frame)), expected)


@pytest.mark.parametrize("row_count", [0, 1, ROWS + 1])
@pytest.mark.parametrize(("call", "values"), CALLS)
def test_a_wrong_length_raises(call, values, row_count):
    with pytest.raises(ValueError, match=f"must have {ROWS} rows to match; got {row_count}"):
        call(BAD, np.resize(values, row_count))


@pytest.mark.parametrize(("call", "values"), CALLS)
def test_a_missing_score_or_decision_raises(call, values):
    with pytest.raises(ValueError, match=r"got (nan|<NA>)"):
        call(BAD, with_nullable_dtype(values).shift())


DUMMY = DummyClassifier().fit(X, BAD + 1)
SHORT = an.Pricing(np.ones(1))
STRAY = X.astype(str).mask(X.index.to_series() == 0, "?", axis=0)
INVALID_CALLS = [
    (lambda: an.ranking(np.where(BAD, "bad", "good"), RISK), "`y` .* got 'good'.*y == 'bad'"),
    (lambda: an.ranking(BAD + 1, RISK), "`y` must hold only 0 and 1.* got 2"),
    (lambda: an.ranking(pd.DataFrame(BAD), RISK), r"`y` .* got shape \(600, 1\)"),
    (lambda: an.ranking([], []), "`y` must have at least one row"),
    (lambda: an.decide([], FLAT), "`risk` must have at least one row"),
    (lambda: an.decide(np.column_stack([RISK, RISK]), FLAT), r"`risk` .* shape \(600, 2\)"),
    (lambda: an.lowest_allowed(700 * RISK, 1), "`risk` must hold probabilities"),
    (lambda: an.decide(RISK, 5), "`pricing` must be a Pricing"),
    (lambda: an.decide(RISK, FLAT, 25), "`capacity` must be a share .* got 25"),
    (lambda: an.decide(RISK, FLAT, -0.1), "`capacity` must be a share"),
    (lambda: an.by_lot(FLAGS, 0.1, [1, 2]), "`priority` must have 600 rows"),
    (lambda: an.Pricing(np.nan), "`miss` must be a finite cost .* got nan"),
    (lambda: an.Pricing(None), "`miss` must be a finite cost .* got None"),
    (lambda: an.Pricing(5, -1), "`false_alarm` must be a finite cost .* got -1"),
    (lambda: an.Pricing(0, 0), "cannot both be 0"),
    (lambda: an.Pricing(X[["income"]]), r"`miss` .* got shape \(600, 1\)"),
    (lambda: an.Pricing(X["income"].shift()), "`miss` must be finite; got nan in row 0"),
    (lambda: an.Pricing([1, 2], [1, 2, 3]), "`false_alarm` must have 2 rows"),
    (lambda: an.decide(RISK, SHORT), "`pricing` must have 600 rows"),
    (lambda: an.cost_curve(BAD, RISK, SHORT), "`pricing` must have 600 rows"),
    (lambda: an.short_rule(X, BAD, SHORT), "`pricing` must have 600 rows"),
    (lambda: an.hedge([an.Pricing(RISK), SHORT]), "`pricings` must have 600 rows"),
    (lambda: SHORT.gain(RISK), "`risk` must have one value for each cost"),
    (lambda: SHORT.cost(BAD, FLAGS), "`pricing` must have 600 rows"),
    (lambda: an.make_cost_scorer(FLAT)(DUMMY, X, BAD + 1), "needs `pos_label`"),
    (lambda: an.hedge(FLAT), "`pricings` must be a non-empty list or dict"),
    (lambda: an.make_cost_scorer(an.Pricing(RISK)), "`pricing` must be flat"),
    (lambda: an.savings(BAD, {"a": FLAGS}, FLAT, "a"), "`pricings` must be a non-empty dict"),
    (lambda: an.savings(BAD, {"a": FLAGS}, {"": FLAT}, "b"), "`baseline` must be one of .* 'b'"),
    (lambda: an.cost_curve(BAD, RISK, FLAT, 100), "`thresholds` must be from 0 to 1; got 100"),
    (lambda: an.reliability(BAD, RISK, 10), "`edges` must be a list .* got 10"),
    (lambda: an.reliability(BAD, RISK, [10, 20]), "`edges` must hold probabilities"),
    (lambda: an.slices(BAD, FLAGS, clients=range(9)), "`clients` must have 600 rows"),
    (lambda: an.slices(BAD, FLAGS, "region"), "`groups` must be one-dimensional"),
    (lambda: an.gaps(BAD, FLAGS, "region"), "`groups` must be a data frame or an array"),
    (lambda: an.proxies(BAD, FLAGS, X, BAD, ~BAD), "must each include good rows; got 0"),
    (lambda: an.short_rule(X[:9], BAD, FLAT), "`X` must have 600 rows"),
    (lambda: an.short_rule(STRAY, BAD, FLAT), "`arrears` holds mostly numbers"),
    (lambda: an.short_rule(X.astype("m8[s]"), BAD, FLAT), "`arrears` .* got timedelta64"),
    (lambda: an.short_rule(X[["income"] * 2], BAD, FLAT), "got 'income' twice"),
    (lambda: an.short_rule(pl.from_pandas(X).lazy(), BAD, FLAT), "got a LazyFrame"),
    (lambda: an.apply_rule(an.short_rule(X, BAD, FLAT), X[[]]), "must have the column"),
    (lambda: an.odd_codes(X, {"wage": [1]}), "`documented` must map columns .*wage"),
    (lambda: an.odd_codes(X, {"income": "12"}), "must be a list; got '12'"),
    (lambda: an.experiment_log(BAD, {"a": RISK}, 5), "`folds` must hold splits.* got 5"),
    (lambda: an.experiment_log(BAD, {"a": [RISK]}, FOLDS), "must have 3 folds; got 1"),
    (lambda: an.fold_difference([1, 2, 3], [1]), "`second` must have 3 rows"),
]


@pytest.mark.parametrize(("call", "message"), INVALID_CALLS)
def test_an_invalid_argument_raises_and_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_slices_takes_a_frame_of_groups():
    table = an.slices(BAD, FLAGS, pd.DataFrame({"region": GROUP, "is_rich": X["income"] > 50}))
    assert table["column"].tolist() == ["region", "region", "is_rich", "is_rich"]
    assert table["recall"][:2].tolist() == an.slices(BAD, FLAGS, GROUP)["recall"].tolist()


def test_points_can_be_ranked_but_not_calibrated():
    by_points, by_risk = an.ranking(BAD, 700 * RISK), an.ranking(BAD, RISK)
    assert_frame_equal(by_points.drop("brier"), by_risk.drop("brier"))
    with pytest.raises(ValueError, match="probabilities"):
        an.reliability(BAD, 700 * RISK)


def test_blank_priorities_come_last_and_still_fill_the_list():
    flags = an.by_lot([True] * 10, 0.5, [np.nan] * 8 + [-3, 1])
    assert flags.sum() == 5 and flags[-2:].all()


def test_hedge_takes_the_pricings_as_savings_does():
    assert an.hedge({"low": an.Pricing(2, 1), "high": an.Pricing(6, 3)}) == an.Pricing(4, 2)


def test_bands_keep_their_order_and_rows_outside_them_are_counted():
    bands = pd.cut(X["income"], [30, 50, 100, 200], labels=["low", "high", "nobody"])
    table = an.slices(BAD, FLAGS, bands, clients=[f"c{row // 2}" for row in range(ROWS)])
    assert table["group"][:2].tolist() == ["low", "high"] and pd.isna(table["group"][2])
    assert table["rows"][2] == (X["income"] <= 30).sum() and table["rows"].sum() == ROWS


def test_a_slice_of_one_class_has_rates_that_are_undefined():
    good, bad = an.slices(BAD, FLAGS, BAD).itertuples()
    assert np.isnan([good.recall, good.recall_low, bad.false_alarm_rate]).all()
    assert bad.recall == FLAGS[BAD].mean()


def test_gaps_takes_one_column_as_slices_does():
    groups = pd.Series(GROUP, name="region")
    result = an.gaps(BAD, FLAGS, groups)
    assert len(result) == 1
    assert_frame_equal(result, an.gaps(BAD, FLAGS, groups.to_frame()))


def test_array_columns_go_by_position():
    rule = an.short_rule(X.to_numpy(), BAD, FLAT)
    expected = an.apply_rule(an.short_rule(X, BAD, FLAT), X)
    assert 0 < expected.mean() < 1 and (an.apply_rule(rule, X.to_numpy()) == expected).all()
    assert an.proxies(BAD, FLAGS, X.to_numpy(), RISK > 0.3, RISK < 0.1)["column"][0] == 0


def test_two_experiments_of_one_log_are_compared_fold_by_fold():
    log = an.experiment_log(BAD, {"model": RISK, "constant": np.full(ROWS, 0.25)}, FOLDS)
    model, constant = (log.loc[log["experiment"] == name, "auc"] for name in ("model", "constant"))
    assert an.fold_difference(model, constant)["estimate"] == pytest.approx(model.mean() - 0.5)


def test_the_cost_of_a_single_threshold():
    cost = 5 * (BAD & ~FLAGS).sum() + (FLAGS & ~BAD).sum()
    assert an.cost_curve(BAD, RISK, FLAT, 0.2)["cost"].tolist() == [cost]


def test_odd_codes_in_a_column_of_numbers_and_text():
    result = an.odd_codes(pd.DataFrame({"grade": [1, "x", 9, None, "x"]}), {"grade": [1]})
    assert result[["code", "rows"]].to_numpy().tolist() == [[9, 1], ["x", 2]]


@pytest.mark.parametrize("dtype", [object, "Int64", "int64[pyarrow]", float])
def test_a_missing_value_of_any_dtype_passes_no_cut(dtype):
    X = pd.DataFrame({"a": pd.Series([1, None, 3], dtype="Int64").astype(dtype)})
    for test, expected in {"above": [False, False, True], "at most": [True, False, False]}.items():
        rule = pd.DataFrame({"clause": [0], "column": "a", "test": test, "value": 2})
        assert an.apply_rule(rule, X).tolist() == expected
    with pytest.raises(ValueError, match="must hold numbers or text"):
        an.apply_rule(rule, pd.DataFrame({"a": pd.to_datetime(["2024-01-01"])}))


def test_a_client_may_be_known_by_a_pair_of_values():
    y, pairs = np.arange(60) % 3 == 0, [(row // 20, f"c{row % 10}") for row in range(60)]
    by_text = an.ranking(y, np.arange(60), clients=list(map(str, pairs)))
    assert_frame_equal(an.ranking(y, np.arange(60), clients=pairs), by_text)


@pytest.mark.parametrize("labels", [[True, False], ["bad", "good"], [1.0, 0.0]])
def test_a_missing_outcome_is_named(labels):
    y = pl.Series([*labels * 50, None])
    with pytest.raises(ValueError, match=r"`y` must have no missing values.*row 100"):
        an.Scorecard().fit(np.arange(101)[:, None], y)


def test_groups_that_differ_in_case_or_spacing_are_one():
    groups, indices = ["F", "f ", "M", None] * 500, np.arange(2000)
    y, flags = indices % 5 == 0, indices % 3 == 0
    assert an.slices(y, flags, groups)["rows"].tolist() == [1000, 500, 500]
    assert len(an.gaps(y, flags, groups)) == 1
