"""MonotoneGAM and Scorecard as scikit-learn classifiers."""

import time
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skops.io
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from synthetic import YEARS, make_applicants, predict_along

from credit_study import analysis as an
from credit_study.analysis.models import gam
from credit_study.analysis.models.solver import FairnessPenalty

for_each_classifier = pytest.mark.parametrize("classifier", [an.MonotoneGAM, an.Scorecard])


@parametrize_with_checks([an.MonotoneGAM(), an.Scorecard()])
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@for_each_classifier
def test_containers_and_dtypes_do_not_change_the_model(classifier):
    X, y = make_applicants()
    model = classifier().fit(X, y)
    risk = model.predict_proba(X)[:, 1]
    contributions = model.contributions(X)
    pd.testing.assert_frame_equal(X, make_applicants()[0])
    assert expit(model.model_.base + contributions.sum(axis=1).to_numpy()) == pytest.approx(risk)
    assert contributions.income[X.income.isna()].mean() > 0.5
    upper_case = X.assign(home=X.home.where(X.index % 2 == 0, X.home.str.upper()))
    for variant in (X.to_numpy(), X.convert_dtypes(), X.astype({"home": "category"}), upper_case):
        assert classifier().fit(variant, y).predict_proba(variant)[:, 1] == pytest.approx(
            risk, abs=1e-4
        )
    assert np.isfinite(predict_along(model, X, "home", ["boat", None])).all()


@for_each_classifier
def test_any_two_labels(classifier):
    X, y = make_applicants(1000)
    risk = classifier().fit(X, y).predict_proba(X)[:, 1]
    assert (classifier().fit(X, y + 1).predict_proba(X)[:, 1] == risk).all()
    text_model = classifier(pos_label="bad").fit(X, np.where(y, "bad", "good"))
    assert (text_model.predict_proba(X)[:, 0] == risk).all()
    assert ((text_model.predict(X) == "bad") == (risk >= 0.5)).all()


@for_each_classifier
def test_a_weight_equals_repeated_rows(classifier):
    X, y = make_applicants(1500)
    weights = np.random.default_rng(1).integers(0, 4, len(y))
    copies = np.repeat(np.arange(len(y)), weights)
    expected = classifier().fit(X.iloc[copies], y[copies]).predict_proba(X)
    assert classifier().fit(X, y, sample_weight=weights).predict_proba(X) == pytest.approx(expected)
    assert classifier().fit(X, y).predict_proba(X) != pytest.approx(expected, abs=0.01)


@for_each_classifier
def test_in_a_pipeline_and_a_grid_search(classifier):
    X, y = make_applicants(1200)
    columns = make_column_transformer(("passthrough", ["late", "home", "income"]))
    steps = make_pipeline(columns, classifier(rising=[0]))
    grid = {f"{classifier.__name__.lower()}__penalty": [1e6, 5]}
    search = GridSearchCV(steps, grid, scoring="roc_auc", cv=3, error_score="raise").fit(X, y)
    assert search.best_index_ == 1 and search.best_score_ > 0.65


@for_each_classifier
def test_the_floor_counts_clients(classifier):
    X, y = make_applicants()
    X.loc[:29, "late"] = 777
    clients = np.where((X.home == "own") | (X.late == 777), "one firm", X.index.astype(str))

    def get_levels(**options):
        model = classifier(floor=10, codes={"late": [777]}).fit(X, y, **options).model_
        return {level for term in model.terms for level in term.levels}

    assert {"own", 777} <= get_levels()
    assert not {"own", 777} & get_levels(clients=clients)


@for_each_classifier
def test_ordered_labels_take_a_direction(classifier):
    X, y = make_applicants()
    ordered = X.assign(years=pd.Categorical(X.years, YEARS, ordered=True))
    risks = predict_along(classifier(falling=["years"]).fit(ordered, y), X, "years", YEARS)
    assert (np.diff(risks) <= 0).all() and risks[-1] < risks[0]
    assert (
        np.diff(predict_along(classifier(rising=["years"]).fit(ordered, y), X, "years", YEARS)) >= 0
    ).all()


@for_each_classifier
@pytest.mark.parametrize(
    "settings, message",
    [
        ({"rising": ["wage"]}, "'wage' is not among the inputs"),
        ({"rising": ["late"], "falling": ["late"]}, "late is both"),
        ({"rising": ["home"]}, "home holds text, such as 'family'"),
        ({"pos_label": "bad"}, "pos_label"),
        ({"rising": "late"}, "`rising` must be a list; got 'late'"),
        ({"codes": [-7]}, r"`codes` must be a dict .* got \[-7\]"),
        ({"codes": {"late": -7}}, "must be a list; got -7"),
        ({"codes": {"late": ["-7"]}}, "must hold numbers"),
        ({"floor": 0}, "floor == 0"),
    ],
)
def test_an_invalid_parameter_raises(classifier, settings, message):
    with pytest.raises(ValueError, match=message):
        classifier(**settings).fit(*make_applicants(200))


@pytest.mark.parametrize(
    "value",
    [np.inf, pd.Timestamp("2020-01-01"), pd.Timedelta(days=3), date(2020, 1, 1), pd.Period("2020")],
)
def test_a_column_of_neither_numbers_nor_text_raises(value):
    X, y = make_applicants(200)
    with pytest.raises(ValueError, match=r"`noise` must hold (finite )?numbers"):
        an.Scorecard().fit(X.assign(noise=value), y)


@pytest.mark.parametrize("settings", [{"curve": "cubic"}, {"directions": "none"}, {"penalty": 0}])
def test_an_invalid_gam_option_raises(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        an.MonotoneGAM(**settings).fit(*make_applicants(200))


@for_each_classifier
def test_text_labels_need_pos_label_for_whatever_depends_on_the_bad_class(classifier):
    X, y = make_applicants(1500)
    labels = np.where(y, "bad", "good")
    model = classifier().fit(X, labels)
    assert model.classes_.tolist() == ["bad", "good"]
    risk = predict_along(model, X, "late", [0, 1, 2])
    assert risk[0] > risk[1] >= risk[2]  # the probability of "good"
    calls = [lambda: model.contributions(X), lambda: model.model_]
    calls += [lambda: classifier(rising=["late"]).fit(X, labels)]
    if classifier is an.Scorecard:
        calls += [lambda: model.points(X), lambda: model.table_]
    for call in calls:
        with pytest.raises(ValueError, match="Set `pos_label`"):
            call()
    assert classifier.__name__ in model._repr_html_()


@for_each_classifier
@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow_behave_as_pandas_does(classifier, convert):
    X, y = make_applicants(800)
    expected = classifier(rising=["late"]).fit(X, y).predict_proba(X)
    model = classifier(rising=["late"]).fit(convert(X), pl.Series(y), pl.Series(np.ones(800)))
    assert (model.predict_proba(convert(X)) == expected).all()
    with pytest.raises(ValueError, match="same order"):
        model.predict_proba(convert(X[X.columns[::-1]]))


def test_reordered_integer_column_names_raise():
    X, y = make_applicants(300)
    X = X[["income", "late"]].set_axis([0, 1], axis="columns")
    with pytest.raises(ValueError, match=r"columns \[0, 1\]; got \[1, 0\]"):
        an.Scorecard().fit(X, y).predict_proba(X[[1, 0]])


@for_each_classifier
@hypothesis_settings(max_examples=6)
@given(st.integers(0, 99), st.integers(1, 6), st.sampled_from(["float32", "Float32"]))
def test_float32_gives_the_same_model_and_scores(classifier, seed, decimals, dtype):
    rng = np.random.default_rng(seed)
    steps = rng.integers(12, size=600)
    X = pd.DataFrame({"usage": np.where(steps == 11, 99999999, steps / 10**decimals)})
    y, narrow = rng.random(600) < steps / 14, X.astype(dtype)
    model = classifier(codes={"usage": [99999999]})
    expected = model.fit(X, y).predict_proba(X)
    assert (model.predict_proba(narrow) == expected).all()
    assert (model.fit(narrow, y).predict_proba(X) == expected).all()


@for_each_classifier
@hypothesis_settings(max_examples=4)
@given(st.integers(0, 99), st.sampled_from([0.015, 0.4, 0.985]), st.sampled_from([-3, 3]))
def test_a_flag_gives_the_same_scores_however_it_is_typed(classifier, seed, share, effect):
    flag = np.random.default_rng([seed, 1]).random(5000) < share
    X, y = make_applicants(5000, seed, effect * (flag - round(share)) + 1)
    forms = [flag, flag.astype(int), np.where(flag, "Y", "N"), np.where(flag, "yes", "no")]
    frames = [X[["late"]].assign(flag=form) for form in forms]
    expected = classifier().fit(frames[0], y).predict_proba(frames[0])
    assert effect * (expected[flag, 1].mean() - expected[~flag, 1].mean()) > 0.5
    for train in frames[1:3]:
        model = classifier().fit(train, y)
        for test in frames:
            np.testing.assert_allclose(model.predict_proba(test), expected)


@for_each_classifier
@pytest.mark.parametrize("column", ["income", "late"])
def test_stray_text_in_an_amount_raises(classifier, column):
    X, y = make_applicants(400)
    for dtype in (object, str):
        stray = X.assign(**{column: X[column].astype(dtype).mask(X.index == 3, "?")})
        with pytest.raises(ValueError, match=rf"`{column}` holds mostly numbers.*'\?'"):
            classifier().fit(stray, y)
    with pytest.raises(ValueError, match=rf"`{column}` must hold numbers; got '\?'"):
        classifier(rising=["late"], falling=["income"]).fit(X, y).predict_proba(stray)
    assert classifier(categories=[column]).fit(stray, y).n_features_in_ == 5


@for_each_classifier
def test_weights_that_sum_to_one_fit_as_unit_weights(classifier):
    X, y = make_applicants(1024)
    expected = classifier().fit(X, y).predict_proba(X)
    assert (classifier().fit(X, y, np.full(1024, 1 / 1024)).predict_proba(X) == expected).all()


@pytest.mark.parametrize("thousand", ["1,000", "1.000"])
def test_one_and_a_thousand_are_two_labels(thousand):
    X = pd.DataFrame({"limit": np.tile(["1", thousand, "none"], 300)})
    y = np.random.default_rng(0).random(900) < np.tile([0.04, 0.6, 0.2], 300)
    one, other = an.MonotoneGAM().fit(X, y).predict_proba(X)[:2, 1]
    assert one < 0.15 and other > 0.5


@for_each_classifier
def test_skops_round_trip(classifier):
    X, y = make_applicants(500)
    model = classifier().fit(X, y)
    data = skops.io.dumps(model)
    loaded = skops.io.loads(data, trusted=skops.io.get_untrusted_types(data=data))
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()


@pytest.mark.parametrize("strength", [0, 0.3])
def test_both_solvers_find_the_same_model(monkeypatch, strength):
    X, y = make_applicants(1500)
    is_poor = (X.income < 30_000).to_numpy()
    penalty = FairnessPenalty(np.array([is_poor, ~is_poor]), np.full(1500, 0.25), strength)
    options = {"sample_weight": np.arange(1500) % 3, "fairness_penalty": penalty}
    model = an.MonotoneGAM(rising=["late", "noise"], falling=["income"])
    expected = model.fit(X, y, **options).predict_proba(X)
    monkeypatch.setattr(gam, "MAX_NEWTON_COLUMNS", 0)
    np.testing.assert_allclose(model.fit(X, y, **options).predict_proba(X), expected, atol=5e-3)


def test_ten_times_the_columns_take_under_thirty_times_as_long():
    rng, seconds = np.random.default_rng(0), []
    for column_count in (20, 200):
        X = rng.normal(size=(3000, column_count))
        y = rng.random(3000) < expit(X[:, :10].sum(axis=1) / 3)
        start = time.process_time()
        an.MonotoneGAM().fit(X, y)
        seconds.append(time.process_time() - start)
    assert seconds[1] < 30 * seconds[0]
