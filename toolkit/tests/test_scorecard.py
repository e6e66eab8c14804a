"""The points scorecard, as fitted and as printed; and any additive model's specification."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from test_models import INPUTS, book, recipe, rows_of

from credit_study.study.config import Scale
from credit_study.study.models.card import describe_card
from credit_study.study.models.fitting import fit
from credit_study.study.models.recipe import Input
from credit_study.study.models.specification import specification
from credit_study.study.privacy import withhold
from credit_study.study.rows import Rows


def printed(rows, inputs=INPUTS, floor=10, **changes):
    rows = replace(rows, floor=floor)
    model = fit(replace(recipe(inputs, model="scorecard"), **changes), rows)
    card = withhold(describe_card("E9", model, rows, rows, None), floor)
    return model, {one.column: one for one in card.inputs}


def band_of(value, bands):
    """Find a value's band as a reader would."""
    for band in bands:
        if band.kind == "code" and float(band.group) == value:
            return band
    if pd.isna(value):
        return next(band for band in bands if band.kind == "blank")
    if isinstance(value, str):
        named = [band for band in bands if value in band.values]
        return named[0] if named else next(band for band in bands if band.kind == "pooled")
    return next(band for band in bands if band.high is None or value <= band.high)


@pytest.mark.parametrize("scale", [Scale(), Scale(points=200, odds=10, double=40)])
def test_the_printed_points_add_up_to_the_score(scale):
    rows = book()
    model, card = printed(rows, scale=scale)
    odd = {"income": [np.nan, -5, 1e9], "late": [np.nan, 98, 40], "tenure": [20.0, np.nan, 0]}
    odd["home"] = pd.Categorical([None, "boat", "rent"])
    for frame in (rows.frame.iloc[::20], pd.DataFrame(odd)):
        total = sum(
            np.array([band_of(value, card[name].bands).points for value in frame[name]])
            for name in card
        )
        good_odds = scale.odds * 2 ** ((total - scale.points) / scale.double)
        assert (model.compute_points(frame) == total).all()
        assert model.predict_risk(frame) == pytest.approx(1 / (1 + good_odds), abs=1e-10)
    scores = model.predict_risk(rows.frame)
    assert len(set(scores)) == len(set(model.compute_points(rows.frame)))
    assert scores.mean() == pytest.approx(rows.bad.mean(), abs=0.005)


def test_the_best_inputs_are_kept_with_six_bands_at_most():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 35))).add_prefix("x")
    frame["twin"] = frame.x3 + random.normal(0, 0.5, 3000)
    frame["branch"] = pd.Categorical(random.integers(0, 40, 3000).astype(str))
    rows = rows_of(frame, -1 + frame.x3 - 0.6 * frame.x20 + 0.3 * frame.x34)
    model = fit(recipe(map(Input, frame), model="scorecard", most_inputs=3), rows)
    assert model.columns == ["x3", "x20", "x34"]
    assert max(len(term.nodes) for term in model.terms) == 5
    assert all(float(f"{cut:.2g}") == cut for term in model.terms for cut in term.nodes)


def test_a_category_of_many_values_is_grouped():
    frame = pd.DataFrame({"grade": np.tile(np.arange(20.0), 300)})
    _, card = printed(rows_of(frame, -3 + frame.grade % 10 / 3), [Input("grade", is_category=True)])
    bands = [band for band in card["grade"].bands if band.kind == "value"]
    assert len(bands) == 6
    assert {"0", "10"} <= set(bands[0].group.split(", "))


def counted(*groups):
    """Rows from (value, good, bad) triples."""
    values = [value for value, good, bad in groups for _ in range(good + bad)]
    outcomes = [outcome for _, good, bad in groups for outcome in [False] * good + [True] * bad]
    frame = pd.DataFrame({"x": np.array(values, float)})
    return Rows(frame, np.array(outcomes), np.arange(len(values)), 10, np.arange(len(values)))


def test_weight_of_evidence_and_information_value():
    _, card = printed(counted((0, 300, 20), (1, 100, 80)), [Input("x")])
    low, high, blank = card["x"].bands
    assert (low.low, low.high, low.rows, low.share, low.bad_rate) == (None, 0, 320, 0.64, 0.0625)
    assert (low.woe, high.woe) == pytest.approx((np.log(0.75 / 0.2), np.log(0.25 / 0.8)))
    assert card["x"].information_value == pytest.approx(0.55 * np.log(12))
    assert low.points > high.points
    assert blank.rows == 0 and np.isnan(blank.bad_rate)
    assert blank.points == round(low.share * low.points + high.share * high.points)


def test_a_small_bands_count_cannot_be_worked_out():
    rows = counted((0, 300, 20), (1, 100, 80), (98, 20, 30), (np.nan, 1, 1))
    inputs = [Input("x", codes=(98.0,))]
    bands = printed(rows, inputs)[1]["x"].bands
    assert [band.group for band in bands[2:]] == ["98", "(blank)"]
    assert [np.isnan(band.rows) for band in bands] == [False, False, True, True]
    assert printed(rows, inputs, floor=1)[1]["x"].bands[3].rows == 2


def test_psi_measures_the_move_to_the_test_rows_unless_it_would_count_a_few_clients():
    rows = counted((36, 750, 80), (60, 120, 50))
    model = fit(recipe([Input("x")], model="scorecard"), rows)

    def psi(short, long):
        test = counted((36, short, 0), (60, long, 0))
        return describe_card("E9", model, rows, test, None).inputs[0].psi

    expected = 0.21 * (np.log(0.38 / 0.17) - np.log(0.62 / 0.83))
    assert psi(620, 380) == pytest.approx(expected, abs=0.002)
    assert psi(830, 170) == 0 and np.isnan(psi(997, 3))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), size=st.integers(150, 900), loans_each=st.integers(1, 4))
def test_no_figure_or_remainder_describes_under_ten_clients(seed, size, loans_each):
    rows = book(size, seed)
    rows.frame.loc[size - 3 :, "income"] = np.nan
    rows = replace(rows, clients=rows.clients // loans_each)
    for name, one in printed(rows)[1].items():
        places = np.array([one.bands.index(band_of(v, one.bands)) for v in rows.frame[name]])
        for figure, kinds in (("rows", [True]), ("bad_rate", [rows.bad, ~rows.bad])):
            shown = [p for p, band in enumerate(one.bands) if not np.isnan(getattr(band, figure))]
            rest = ~np.isin(places, shown)
            assert len(set(places[rest])) != 1 or rest.all()
            for group in [*(places == place for place in shown), rest] if not rest.all() else ():
                assert not any(0 < len(set(rows.clients[group & kind])) < 10 for kind in kinds)


def from_specification(table, frame):
    total = np.full(len(frame), table.base)
    for name, points in pd.DataFrame([dict(point) for point in table.points]).groupby("column"):
        values, curve = frame[name], points[points["at"].notna()]
        named = points.dropna(subset="value").set_index("value")["log_odds"]
        if name == "home":
            total += values.astype(str).map(named)
            continue
        if (curve["kind"] == "log").all():
            slope = np.diff(curve["log_odds"]) / np.diff(np.log1p(curve["at"]))
            part = curve["log_odds"].iloc[0] + slope * np.log1p(values)
        else:
            part = np.interp(values, curve["at"], curve["log_odds"])
        total += np.where(values == 98, named.get("98", 0), part)
    return expit(total.to_numpy())


@pytest.mark.parametrize(
    "spec", [{}, {"model": "spline"}, {"model": "spline", "directions": "learnt"}]
)
def test_a_specification_gives_the_scores(spec):
    rows = book()
    model = fit(recipe(**spec), rows)
    table = specification(model)
    assert from_specification(table, rows.frame) == pytest.approx(model.predict_risk(rows.frame))
