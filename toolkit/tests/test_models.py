"""Fitting: directions, the constrained solver, settings, and storing a model."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

from credit_study.analysis.bins import Clients, round_up
from credit_study.analysis.models import gam
from credit_study.analysis.models.encoding import encode_steps
from credit_study.analysis.models.matrix import Block, DesignMatrix
from credit_study.analysis.models.solver import FairnessPenalty, Loss, fit_coefficients
from credit_study.analysis.models.terms import build_design_matrix
from credit_study.analysis.models.training import TrainingSet
from credit_study.study.config import Experiment
from credit_study.study.messages import StudyError
from credit_study.study.models.fitted import dump_model, load_model
from credit_study.study.models.fitting import check, fit
from credit_study.study.models.recipe import Input, Recipe
from credit_study.study.rows import Rows

RISING, FALLING = "rising", "falling"
LEARNT = [{"model": "spline", "directions": "learnt"}, {"model": "scorecard"}]
INPUTS = (Input("income"), Input("late", codes=(98.0,)), Input("tenure"), Input("home"))


def rows_of(frame, log_odds, seed=0):
    bad = np.random.default_rng([seed, 1]).random(len(frame)) < expit(np.asarray(log_odds))
    return Rows(frame, bad, np.arange(len(frame)), floor=10, tie_ranks=np.arange(len(frame)))


def book(size=4000, seed=0):
    """Risk falls with income, rises with lateness, and is lowest at a middling tenure."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "income": random.lognormal(10, 0.5, size),
            "late": random.poisson(0.5, size).astype(float),
            "tenure": random.uniform(0, 40, size),
            "home": pd.Categorical(random.choice(["own", "rent", "other"], size)),
        }
    )
    risk = -2 - (np.log(frame.income) - 10) + 0.5 * frame.late + 0.6 * (frame.home == "rent")
    risk += ((frame.tenure - 20) / 15) ** 2
    frame.loc[: size // 20, "late"], risk[: size // 20] = 98, -4
    return rows_of(frame, risk, seed)


def recipe(inputs=INPUTS, **spec):
    return Recipe(Experiment(id="E9", **spec), tuple(inputs))


def training(rows):
    return TrainingSet(rows.frame, rows.bad, np.ones(len(rows)), Clients(rows.clients, 10))


def along(model, rows, column, amounts):
    """The scores of one client as one amount changes."""
    return model.predict_risk(rows.frame.iloc[[-1] * len(amounts)].assign(**{column: amounts}))


def directions(model):
    return {term.column: term.direction for term in model.terms}


@pytest.mark.parametrize("spec", LEARNT)
def test_directions_are_learnt(spec):
    found = directions(fit(recipe(**spec), book()))
    assert found == {"income": "falling", "late": "rising", "tenure": "valley", "home": "free"}


@pytest.mark.parametrize("spec", LEARNT)
@pytest.mark.parametrize("sign, direction", [(1, "valley"), (-1, "peak")])
def test_a_turn_is_where_the_rows_have_it(spec, sign, direction):
    frame = pd.DataFrame({"age": np.linspace(0, 100, 8000)})
    rows = rows_of(frame, sign * (np.abs(frame.age - 30) / 15 - 2))
    model = fit(recipe([Input("age")], **spec), rows)
    curve = sign * along(model, rows, "age", np.arange(101.0))
    assert directions(model) == {"age": direction}
    assert curve[30] == pytest.approx(curve.min(), abs=0.03)
    assert (np.diff(curve[: curve.argmin()]) <= 0).all()
    assert (np.diff(curve[curve.argmin() :]) >= 0).all()


@pytest.mark.parametrize("spec", [*LEARNT, {"directions": "learnt"}])
@settings(max_examples=15, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), size=st.integers(100, 500))
def test_more_delinquencies_never_score_as_safer_on_a_small_book(spec, seed, size):
    rows = book(size, seed)
    scores = along(fit(recipe(**spec), rows), rows, "late", np.arange(60.0))
    assert (np.diff(scores) >= 0).all()


@pytest.mark.parametrize("spec", LEARNT)
def test_a_count_may_fall_but_does_not_turn_down(spec):
    frame = pd.DataFrame({"count": np.tile([0.0, 0, 0, 1, 1, 2, 3], 600)})
    for risks, expected in (([-3, -1, 0, -1.5], "rising"), ([0, -1, -2, -3], "falling")):
        rows = rows_of(frame, np.take(risks, frame["count"].astype(int)))
        assert directions(fit(recipe([Input("count")], **spec), rows)) == {"count": expected}


def test_an_amount_that_speaks_only_beside_another_gets_that_direction():
    random = np.random.default_rng(0)
    limit, use = random.normal(size=(2, 6000))
    frame = pd.DataFrame({"limit": limit, "bill": limit + use})
    rows = rows_of(frame, -1 - 1.2 * limit + use)
    assert np.corrcoef(frame.bill, rows.bad)[0, 1] < 0
    model = fit(recipe([Input("limit"), Input("bill")], **LEARNT[0]), rows)
    assert directions(model) == {"limit": "falling", "bill": "rising"}


@pytest.mark.parametrize("model", ["logistic", "spline", "scorecard", "boosting"])
def test_a_declared_direction_holds_against_the_rows(model):
    rows = book()
    inputs = [Input("income", direction=RISING), Input("tenure", direction=FALLING), *INPUTS[1::2]]
    fitted = fit(recipe(inputs, model=model), rows)
    assert (np.diff(along(fitted, rows, "income", np.geomspace(1, 1e7, 80))) >= 0).all()
    assert (np.diff(along(fitted, rows, "tenure", np.linspace(-9, 90, 80))) <= 0).all()


def test_an_input_that_comes_out_flat_is_not_needed():
    model = fit(recipe([Input("income", direction=RISING), Input("home")]), book())
    assert model.columns == ["home"]


def test_a_booster_learns_directions_without_turns():
    model = fit(recipe(model="boosting", directions="learnt"), book())
    assert list(model.estimator.monotonic_cst[:3]) == [-1, 1, 0]


def test_codes_with_a_direction_are_amounts_and_text_has_none():
    rows = book()
    model = fit(recipe([Input("late", True, (98.0,), RISING)], model="spline"), rows)
    assert model.terms[0].shape == "spline"
    with pytest.raises(StudyError, match="in E9, home holds text"):
        fit(recipe([Input("home", direction=RISING)]), rows)


@pytest.mark.parametrize("spec", LEARNT)
def test_a_code_is_free_of_the_direction_and_a_new_gap_is_the_median(spec):
    rows = book()
    model = fit(recipe(**spec), rows)
    code, none, three = along(model, rows, "late", [98.0, 0, 3])
    assert code < none < three
    gap, median = logit(along(model, rows, "income", [np.nan, rows.frame.income.median()]))
    assert gap == pytest.approx(median, abs=0.15)


@pytest.mark.parametrize("spec", LEARNT)
@pytest.mark.parametrize("value", [np.nan, 7.0])
def test_an_input_with_nothing_in_it_gives_the_base_rate(spec, value):
    rows = rows_of(pd.DataFrame({"x": np.full(300, value)}), np.full(300, -1))
    scores = fit(recipe([Input("x")], **spec), rows).predict_risk(
        pd.DataFrame({"x": [value, value]})
    )
    assert scores == pytest.approx(rows.bad.mean(), abs=0.01)


def test_cuts_are_round_and_keep_close_amounts_apart():
    assert round_up(np.array([-1234, 0, 0.3, 53127, 151000])).tolist() == [
        -1200,
        0,
        0.3,
        54000,
        160000,
    ]
    assert round_up(np.array([1994.0, 2003, 2011])).tolist() == [1994, 2003, 2011]


def test_cuts_move_to_zero_or_to_rounder_numbers_only_where_few_rows_move():
    def cuts(amounts):
        rows = rows_of(pd.DataFrame({"x": amounts}), 0)
        return encode_steps(Input("x"), training(rows), 4).nodes

    use = np.append(np.linspace(-0.001, 0, 100), np.linspace(0.001, 0.93, 1900))
    assert cuts(use)[:4] == [0, 0.2, 0.4, 0.7]
    assert cuts(np.repeat([36.0, 60.0], 500)) == [36]
    assert {2005, 2010} <= set(cuts(np.repeat(np.arange(2000.0, 2021), 100)))


def test_the_solver_agrees_with_a_general_optimiser():
    rows = book(1500)
    inputs = [Input("tenure", direction=RISING), Input("late", False, (98.0,), FALLING)]
    terms = [encode_steps(one, training(rows), 5, ramps=True) for one in inputs]
    matrix = DesignMatrix([Block.from_term(term, training(rows)) for term in terms])
    dense = np.column_stack([np.ones(len(rows)), build_design_matrix(terms, rows.frame)])

    def objective(weights):
        log_odds = dense @ weights
        return (np.logaddexp(0, log_odds) - rows.bad * log_odds).sum() + (weights[1:] ** 2).sum()

    bounds = [{1: (0, None), -1: (None, 0), 0: (None, None)}[sign] for sign in matrix.signs]
    expected = minimize(objective, np.zeros(len(bounds)), bounds=bounds, tol=1e-12).x
    assert fit_coefficients(matrix, Loss.from_training_set(training(rows)), 2.0)[
        0
    ] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("spec", [{}, {"model": "spline"}, {"class_weight": True}])
def test_a_large_book_gets_the_same_free_model(monkeypatch, spec):
    rows = book()
    expected = fit(recipe(**spec), rows).predict_risk(rows.frame)
    monkeypatch.setattr(gam, "MAX_DENSE_ROWS", 100)
    assert fit(recipe(**spec), rows).predict_risk(rows.frame) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("spec", [*LEARNT, {"model": "spline"}, {}])
def test_the_gap_penalty_narrows_the_gap_and_keeps_the_directions(spec):
    rows = book()
    noise = np.random.default_rng(2).lognormal(0, 0.9, len(rows))
    young = (rows.frame.income * noise < 18_000).to_numpy()
    plain = recipe(**spec)
    fair = replace(
        plain, gap_penalty=lambda _: FairnessPenalty(np.array([young, ~young]), 0.25, 0.3)
    )

    def ratio(model):
        flags = model.predict_risk(rows.frame) >= 0.25
        return flags[young & ~rows.bad].mean() / flags[~young & ~rows.bad].mean()

    model = fit(fair, rows)
    assert ratio(model) < 1.15 < 1.25 < ratio(fit(plain, rows))
    if plain.directed:
        assert (np.diff(along(model, rows, "income", np.geomspace(1, 1e6, 80))) <= 0).all()


@pytest.mark.parametrize("spec", [*LEARNT, {}, {"model": "spline"}, {"model": "forest"}, None])
@pytest.mark.parametrize("then, now", [(36.6, 60.0), (np.nan, 60.0), (7.0, np.nan), ("old", "new")])
def test_an_input_that_was_constant_has_no_effect(spec, then, now):
    rows = book(500)

    def with_term(value):
        return rows.frame.assign(
            term=pd.Categorical([value] * 500) if type(value) is str else value
        )

    plan = own(KNeighborsClassifier) if spec is None else recipe(**spec)
    plan = replace(plan, inputs=(*INPUTS, Input("term")))
    model = fit(plan, replace(rows, frame=with_term(then)))
    assert (model.predict_risk(with_term(now)) == model.predict_risk(with_term(then))).all()


def test_a_line_is_not_drawn_through_a_few_odd_rows():
    rows = book(2000)
    rows.frame["term"] = 36.0
    rows.frame.loc[np.flatnonzero(rows.bad)[:2], "term"] = 60.0
    model = fit(recipe([*INPUTS, Input("term")]), rows)
    assert np.ptp(along(model, rows, "term", [36.0, 60.0])) == 0


@pytest.mark.parametrize("spec", [*LEARNT, {}, {"model": "spline"}, {"model": "forest"}])
def test_a_private_model_holds_no_clients_own_amount(spec):
    rows = book(1000)
    rows.frame.loc[:11, "income"] = 7_654_321.0
    rows = replace(rows, clients=np.maximum(rows.clients, 11))
    model = fit(recipe([Input("income", codes=(7_654_321.0,)), *INPUTS[1:]], **spec), rows)
    held = [value for term in model.terms for value in (*term.nodes, *term.levels)]
    held += list(getattr(model, "typical", []))
    assert 98 in held and not set(held) & {*rows.frame.income, *rows.frame.tenure}


def test_a_private_spline_is_nearly_the_public_one():
    rows = book()
    rows.frame["owner"] = (rows.frame.home == "rent").astype(float)
    private = recipe([*INPUTS[:3], Input("owner")], model="spline")
    ours, exact = (fit(private, replace(rows, floor=n)).predict_risk(rows.frame) for n in (10, 1))
    assert np.abs(ours - exact).mean() < 0.005


@pytest.mark.parametrize("model", ["logistic", "spline", "scorecard", "boosting"])
def test_labels_that_spell_numbers_take_a_direction(model):
    rows = book()
    years = pd.cut(rows.frame.income, [0, 15e3, 25e3, 40e3, np.inf], labels=["0", "2", "10", "11"])
    rows.frame["years"] = years.astype(str).astype("category")
    fitted = fit(recipe([Input("years", direction=FALLING), Input("home")], model=model), rows)
    scores = along(fitted, rows, "years", pd.Categorical(["0", "2", "10", "11"]))
    assert (np.diff(scores) <= 0).all() and scores[-1] < scores[0]


def test_a_level_needs_enough_clients_as_well_as_rows():
    rows = book()
    one_owner = replace(rows, clients=np.where(rows.frame.home == "own", 0, rows.clients))
    assert fit(recipe(), rows).terms[3].levels == ["other", "own", "rent"]
    assert fit(recipe(), one_owner).terms[3].levels == ["other", "rent"]


@pytest.mark.parametrize("spec", [*LEARNT, {}, {"model": "spline"}, {"model": "forest"}])
def test_contributions_add_up_and_a_stored_model_scores_the_same(spec):
    rows = book(1000)
    model = fit(recipe(**spec), rows)
    base, parts = model.explain(rows.frame)
    assert expit(base + parts.sum(axis=1).to_numpy()) == pytest.approx(
        model.predict_risk(rows.frame)
    )
    if spec.get("model") != "forest":
        assert parts.mean().to_numpy() == pytest.approx(0, abs=1e-6)
    loaded = load_model(json.loads(json.dumps(dump_model(model))))
    assert (loaded.predict_risk(rows.frame) == model.predict_risk(rows.frame)).all()
    assert directions(loaded) == directions(model)


def test_scoring_imports_neither_scipy_nor_scikit_learn():
    script = "import sys, credit_study.study.models.fitted; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "sklearn"} & set(imported)


@pytest.mark.parametrize(
    "spec, message",
    [
        ({"model": "forest", "rising": "late"}, "rising does nothing"),
        ({"model": "mine:make", "falling": "late"}, "falling does nothing"),
        ({"model": "boosting", "penalty": 3}, "penalty does nothing"),
        ({"model": "spline", "most_inputs": 3}, "most_inputs does nothing"),
        ({"model": "spline", "log": False}, "log does nothing"),
        ({"rising": "late", "falling": "late"}, "late is both"),
        ({"model": "spline", "cuts": {"late": [1]}}, "cuts does nothing"),
        ({"model": "scorecard", "required": ["late", "age"]}, "required names age"),
        ({"rising": "age"}, "rising names age, which is not among"),
        ({"model": "scorecard", "directions": "free"}, "a scorecard's directions"),
        ({"model": "scorecard", "calibrate": True}, "calibrate does not work"),
        ({"directions": "learnt", "settings": {"tol": "1"}}, "settings does not work"),
    ],
)
def test_a_setting_that_cannot_work_stops(spec, message):
    with pytest.raises(StudyError, match=f"in E9, {message}"):
        check(recipe(**spec))


def test_settings_inherited_from_another_model_are_let_be():
    spec = Experiment.model_construct(
        {"model"}, id="E9", model="forest", penalty=[5], rising=["late"]
    )
    inherited = Recipe(spec, (Input("late", direction=RISING),))
    check(inherited)
    assert directions(fit(inherited, book(300))) == {"late": "free"}


def test_a_library_takes_its_own_settings():
    rows = book(300)
    assert fit(recipe(model="boosting", settings={"max_iter": "3"}), rows).estimator.n_iter_ == 3
    with pytest.raises(StudyError, match=r"in E9.*Did you mean 'max_depth'"):
        fit(recipe(model="forest", settings={"max_dept": "3"}), rows)
    with pytest.raises(StudyError, match=r"in E9.*max_depth"):
        fit(recipe(model="forest", settings={"max_depth": "deep"}), rows)


def own(make, **settings):
    return replace(recipe(model="mine:make", settings=settings), make_classifier=make, seed=7)


def test_the_users_classifier_gets_its_settings_a_seed_and_clean_inputs():
    rows = book(400)
    rows.frame.loc[300:, "income"] = np.nan

    def make(trees):
        return make_pipeline(StandardScaler(), ExtraTreesClassifier(trees))

    scaler, trees = fit(own(make, trees="4"), rows).estimator
    assert (trees.n_estimators, trees.random_state) == (4, 7)
    assert scaler.n_samples_seen_ == 400 and np.abs(scaler.mean_).max() < 1


@pytest.mark.parametrize("make", [lambda: 1 / 0, LinearSVC, lambda: LogisticRegression(tol=-1)])
def test_a_failing_classifier_is_named(make):
    with pytest.raises(StudyError, match="in E9, mine:make could not be fitted"):
        fit(own(make), book(200))


def test_a_score_that_is_no_probability_stops():
    class Unsure(GaussianNB):
        def predict_proba(self, matrix):
            return np.where(matrix[:, :1] > 20, np.nan, super().predict_proba(matrix))

    rows = book(200)
    with pytest.raises(StudyError, match="Unsure gave the score nan"):
        along(fit(own(Unsure), rows), rows, "income", [1e30])


@pytest.mark.parametrize(
    "make",
    [
        GaussianNB,
        KNeighborsClassifier,
        lambda: make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_ordinary_classifiers_are_stored(make):
    rows = book(200)
    model = fit(own(make), rows)
    assert (
        load_model(dump_model(model)).predict_risk(rows.frame) == model.predict_risk(rows.frame)
    ).all()


def test_a_classifier_that_needs_pickle_is_not_stored():
    def make():
        return make_pipeline(FunctionTransformer(lambda matrix: matrix), LogisticRegression())

    with pytest.raises(StudyError, match="cannot be stored without pickle"):
        dump_model(fit(own(make), book(200)))
