"""Scorecard: the user's own bands, the selection of inputs, and sparse bands."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from synthetic import YEARS, make_applicants, predict_along

from credit_study import analysis as an
from credit_study.analysis.models import scorecard


def get_bands(card, name, kind):
    return card.table_.query("input == @name and kind == @kind")


def test_cuts_are_kept_exactly_and_directions_still_bind():
    X, y = make_applicants()
    cuts = {"income": [12_345.67, 30_000, 60_000]}
    card = an.Scorecard(cuts=cuts).fit(X, y)
    bands = get_bands(card, "income", "band")
    assert list(bands.band)[:2] == ["(-inf, 12345.67]", "(12345.67, 30000]"]
    assert list(bands.rows) == list(
        pd.cut(X.income, [0, *cuts["income"], 1e9]).value_counts(sort=False)
    )
    assert bands.share.min() < 0.02 and bands.points.is_monotonic_increasing
    on, above, below = predict_along(card, X, "income", [30_000, 30_000.01, 29_000])
    assert below == on > above

    tied = get_bands(an.Scorecard(cuts=cuts, rising=["income"]).fit(X, y), "income", "band")
    assert len(tied) == 4 and tied.points.nunique() == 1


def test_groups_are_kept_exactly_even_where_they_tie():
    frame = pd.DataFrame({"use": np.repeat(["a", "b", "c", "d", "e"], 200)})
    bad = np.tile([1, 0, 0, 0], 250) | ((frame.use == "e") & (frame.index % 2 == 1))
    card = an.Scorecard(groups={"use": [["c", "A"], ["b"], ["d"]]}).fit(frame, bad)
    table = card.table_.set_index("band")
    assert list(table.index) == ["c, A", "b", "d", "(pooled)", "(blank)"]
    assert list(table.rows) == [400, 200, 200, 200, 0]
    assert table.points["b"] == table.points["d"] > table.points["(pooled)"]


def test_numbers_can_be_grouped_and_ordered_labels_cut():
    X, y = make_applicants()
    X["years"] = pd.Categorical(X.years, YEARS, ordered=True)
    card = an.Scorecard(groups={"late": [[0], [1, 2]]}, cuts={"years": [1]}).fit(X, y)
    assert list(get_bands(card, "late", "value").band) == ["0", "1, 2"]
    assert list(get_bands(card, "years", "value").band) == ["under 1, 1 to 4", "5 to 9, 10 or more"]


def test_a_required_input_stays_however_weak():
    X, y = make_applicants()
    assert "noise" not in set(an.Scorecard().fit(X, y).table_.input)
    card = an.Scorecard(most_inputs=3, required=["noise", "years"]).fit(X, y)
    assert set(card.table_.input) == {"noise", "years", "income"}
    assert len(get_bands(card, "noise", "band")) > 1
    flat = an.Scorecard(required=["noise"]).fit(X.assign(noise=1), y)
    assert get_bands(flat, "noise", "band").share.tolist() == [1]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"cuts": {"late": [0, 0.5]}}, r"\(0, 0.5\] of late has no rows"),
        ({"cuts": {"late": [3]}, "floor": 10}, r"\(3, inf\] of late has under 10 clients"),
        ({"cuts": {"late": [2, 1]}}, "must be numbers that rise"),
        ({"cuts": {"home": [2]}}, "home holds text"),
        ({"groups": {"home": [["own"], ["boat"]]}}, "boat of home has no rows"),
        ({"groups": {"home": [["own"], ["OWN", "rent"]]}}, "in no other"),
        ({"groups": {"late": [[0], [1]]}, "rising": ["late"]}, "no cuts and no direction"),
        ({"required": ["wage"]}, "'wage' is not among the inputs"),
        ({"required": ["late", "home"], "most_inputs": 1}, "Raise most_inputs"),
        ({"required": "late"}, "`required` must be a list"),
        ({"cuts": [1, 2]}, "`cuts` must be a dict"),
        ({"groups": {"home": ["own", "rent"]}}, "must be a list; got 'own'"),
        ({"most_inputs": 0}, "most_inputs == 0"),
        ({"double": -20}, "`double` must be a finite number over 0; got -20"),
    ],
)
def test_an_invalid_parameter_raises(settings, message):
    with pytest.raises(ValueError, match=message):
        an.Scorecard(**settings).fit(*make_applicants())


def make_collinear_inputs(seed, size=3000):
    """A few causes, each with copies that are exact, rescaled, noisy or graded; and weak extras."""
    rng = np.random.default_rng(seed)
    columns, risk = {}, -1.5
    for cause in range(rng.integers(1, 4)):
        value = rng.normal(size=size).round(1)
        risk += rng.uniform(0.4, 1.2) * value
        copies = [value, -3 * value, np.exp(value), value + rng.normal(0, 0.4, size)]
        copies += [np.round(value * 3).astype(str), value - rng.normal(size=size)]
        for index in rng.integers(len(copies), size=rng.integers(2, 6)):
            columns[f"copy {len(columns)} of {cause}"] = copies[index]
    for extra in range(rng.integers(5, 22)):
        value = rng.normal(size=size)
        risk += 0.1 * value
        columns[f"extra {extra}"] = np.where(rng.random(size) < rng.random() ** 3, np.nan, value)
    return pd.DataFrame(columns), rng.random(size) < expit(risk)


@pytest.mark.parametrize("seed", range(6))
def test_a_card_agrees_with_its_woe_and_is_never_clearly_worse_than_its_best_input(seed):
    X, y = make_collinear_inputs(seed, 6000)
    train, test = slice(2500), slice(2500, None)
    card = an.Scorecard(most_inputs=[2, 5, 10][seed % 3]).fit(X[train], y[train])
    univariate_aucs = [
        roc_auc_score(y[test], X[name][test].astype(float)) for name in X.filter(like="copy")
    ]
    best = 0.5 + np.abs(np.array(univariate_aucs) - 0.5).max()
    assert roc_auc_score(y[test], -card.points(X[test])) > best - 0.025

    for _, table in card.table_.query("rows > 0").groupby("input"):
        assert np.cov(table.points, table.woe, aweights=table.rows)[0, 1] > 0
        band_rows = table.query("kind == 'band'").rows
        assert (band_rows >= 0.02 * band_rows.sum()).all()


def test_points_run_against_their_evidence_only_by_request():
    rng = np.random.default_rng(0)
    limit, use = rng.normal(size=(2, 6000))
    X = pd.DataFrame({"limit": limit, "bill": limit + use})
    y = rng.random(6000) < expit(-1 - 1.3 * limit + use)
    assert set(an.Scorecard(rising=["bill"]).fit(X, y).table_.input) == {"limit"}
    bill = get_bands(an.Scorecard(rising=["bill"], required=["bill"]).fit(X, y), "bill", "band")
    assert np.cov(bill.points, bill.woe, aweights=bill.rows)[0, 1] < 0


@pytest.mark.parametrize(("rows", "floor"), [(20, 1), (200, 10)])
def test_an_amount_with_too_few_measured_rows_or_clients_is_dropped(rows, floor):
    X, y = make_applicants()
    X["judgment"] = np.where(y & (y.cumsum() <= rows), 500.0, np.nan)
    clients = np.where(X.judgment.notna(), -1, X.index)
    card = an.Scorecard(floor=floor).fit(X, y, clients=clients)
    assert "judgment" not in set(card.table_.input)


@pytest.mark.parametrize(("share", "elsewhere"), [(0.03, np.nan), (0.015, 0)])
def test_a_sparse_amount_keeps_its_bands(share, elsewhere):
    rng = np.random.default_rng(1)
    amount = np.where(rng.random(20_000) < share, rng.uniform(0, 4, 20_000), elsewhere)
    X, y = make_applicants(20_000, extra_log_odds=np.nan_to_num(amount))
    points = get_bands(an.Scorecard().fit(X.assign(debt=amount), y), "debt", "band").points
    assert len(points) >= 2 and points.is_monotonic_decreasing and np.ptp(points) > 40


@pytest.mark.parametrize("row_count", [0, 12])
@pytest.mark.parametrize(
    ("column", "value", "kind"),
    [("late", np.nan, "blank"), ("late", 98, "code"), ("years", "retired", "pooled")],
)
def test_a_band_with_little_evidence_never_has_the_best_points(column, value, kind, row_count):
    X, y = make_applicants()
    X[column] = X[column].mask(~y & ((~y).cumsum() <= row_count), value)
    card = an.Scorecard(codes={"late": [98]}).fit(X, y)
    best = card.table_.query("input == @column").points.max()
    assert get_bands(card, column, kind).points.item() < best
    assert card.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.01)


def test_a_small_sample_keeps_its_weak_inputs():
    aucs = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(3360, 10))
        y = rng.random(3360) < expit(X @ [0.8, 0.5, *[0.25] * 8])
        models = [model.fit(X[:360], y[:360]) for model in (an.Scorecard(), an.MonotoneGAM())]
        aucs.append([roc_auc_score(y[360:], m.predict_proba(X[360:])[:, 1]) for m in models])
    card_auc, gam_auc = np.mean(aucs, axis=0)
    assert card_auc > gam_auc - 0.02


def test_the_information_value_is_the_total_over_an_input():
    X, y = make_applicants()
    bands = an.Scorecard().fit(X, y).table_.query("input == 'home' and rows > 0")
    bad, good = bands.rows * bands.bad_rate / y.sum(), bands.rows * (1 - bands.bad_rate) / sum(~y)
    expected = ((good - bad) * np.log(good / bad)).sum()
    assert bands.information_value.tolist() == pytest.approx([expected] * len(bands))


def test_a_large_training_set_selects_on_a_sample_and_fits_on_all(monkeypatch):
    monkeypatch.setattr(scorecard, "MAX_SELECTION_ROWS", 600)
    X, y = make_applicants()
    card = an.Scorecard(cuts={"late": [0, 3]}).fit(X, y)
    assert card.contributions(X).mean().to_numpy() == pytest.approx(0, abs=1e-9)
    assert card.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.005)
    assert set(card.table_.groupby("input").rows.sum()) == {len(y)}


@pytest.mark.parametrize("settings", [{}, {"double": 33.3, "odds": 7}, {"penalty": 1e9}])
def test_the_cut_off_in_points_gives_the_same_list_as_the_threshold(settings):
    X, y = make_applicants()
    card = an.Scorecard(**settings).fit(X, y)
    risk, points = card.predict_proba(X)[:, 1], card.points(X)
    scores = np.unique(risk)
    for threshold in [0, 1, *scores, *np.nextafter(scores, 1)]:
        assert ((points <= card.model_.cut_off(threshold)) == (risk >= threshold)).all()
