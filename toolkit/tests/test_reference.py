"""The reference recipe's known figures: costs to 0.5%, rates to 0.005, and counts exactly."""

import numpy as np
import pytest
from books import analyse, taiwan_with
from pages import read_report
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

AVERAGE_PRECISION = [0.221, 0.367, 0.453, 0.495, 0.536, 0.542, 0.541, 0.542, 0.543, 0.550, 0.540]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    settings = {"champion": "E06", "threshold": "search", "priced_by": "count"}
    return analyse(taiwan_with(tmp_path_factory.mktemp("reference"), ["E06"], **settings))


@pytest.fixture(scope="module")
def reference(study):
    return study.results


def test_the_file(reference):
    data = reference.data
    assert (data.rows, data.bad, data.repeated_ids, data.repeated_rows) == (30_000, 6636, 0, 35)
    odd = {(entry.column, entry.code): entry.rows for entry in data.odd_codes}
    assert [odd["EDUCATION", code] for code in "056"] == [14, 280, 51]
    assert (odd["MARRIAGE", "0"], odd["PAY_1", "-2"], odd["PAY_1", "0"]) == (54, 2759, 14_737)
    assert data.negatives["BILL_AMT1"] == 590
    assert not reference.leaks and not reference.exploration.special_codes


def test_the_split_and_the_baselines(reference):
    split, validation, rule = reference.split, reference.validation, reference.test.baseline
    assert (split.train.rows, split.validation.rows, split.test.rows) == (18_000, 6000, 6000)
    assert (validation.model.bad, rule.bad) == (1327, 1327)
    simple = (validation.nobody, validation.everybody, validation.baseline)
    assert [one.cost for one in simple] == [6635, 4673, 3934]
    assert (rule.caught, rule.false_alarms, rule.cost) == (688, 657, 3852)


def test_the_experiment_log(taiwan):
    log = taiwan.results
    assert [entry.cv_ap for entry in log.experiments[:11]] == approx(AVERAGE_PRECISION, abs=0.002)
    decisions = [log.experiment(id).decision for id in ("E06", "E09", "E10", "E13", "E17")]
    assert decisions == ["reference", "barred", "challenger", "not chosen", "champion"]


def test_the_free_splines_give_their_known_figures(tmp_path):
    found = analyse(taiwan_with(tmp_path, ["E06", "E12", "E13"])).results
    assert (found.champion, found.test.model.cost) == ("E13", approx(3291, rel=0.005))
    tipping_points = (found.validation.tipping_point, found.test.tipping_point)
    assert tipping_points == approx((0.560, 0.593), abs=0.005)


def test_threshold_costs_and_scores(reference, taiwan):
    model = reference.test.model
    assert reference.threshold == 0.17
    assert reference.validation.model.cost == approx(3355, rel=0.005)
    assert model.cost == taiwan.results.test.reference.cost == approx(3346, rel=0.005)
    scores = [model.roc_auc, model.average_precision, model.brier, model.ks]
    assert scores == approx([0.770, 0.549, 0.1349, 0.418], abs=0.005)
    sizes = [one.rows for one in reference.calibration.fixed]
    assert sizes == approx([1335, 2714, 717, 543, 366, 325], abs=15)


def test_the_known_weaknesses(reference):
    saving, owes_nothing = reference.test.saving, reference.segments["owes_nothing"]
    assert (saving, saving.low, saving.high) == approx((0.131, 0.093, 0.170), abs=0.006)
    assert reference.test.baseline.cost - reference.test.same_volume_lead.amount == approx(
        3720, rel=0.005
    )
    assert reference.validation.tipping_point == approx((1450 - 689) / 5 / (946 - 678), abs=0.01)
    assert (owes_nothing.rows, owes_nothing.flagged) == (539, approx(425, abs=5))
    assert reference.segments["never_late"].missed == approx(350, abs=5)


def test_the_age_gap_and_its_proxy(reference):
    slices, found = reference.validation.model.slices, reference.fairness
    assert [group.rows for group in slices["AGE"]] == [822, 1394, 2102, 1220, 462]
    rates = [group.false_alarm_rate for group in slices["AGE"]]
    assert rates == approx([0.428, 0.302, 0.286, 0.279, 0.330], abs=0.005)
    assert (found.widest.column, found.widest.groups[0]) == ("AGE", "21–25")
    assert (found.proxy.column, found.proxy.cut) == ("LIMIT_BAL", 50_000)
    inside = [group.inside for group in found.proxy.spread]
    assert inside == approx([0.573, 0.514, 0.520, 0.485, 0.478], abs=0.01)
    assert [group.rows for group in slices["MARRIAGE"] if not group.judged] == [8, 75]


def test_the_report_shows_them(study, reference):
    text = read_report(study)
    assert "The threshold is 0.17, the cheapest on the validation rows." in text
    assert f"list by risk costs {reference.test.model.cost:,.0f}, against 3,852" in text


def test_scores_equal_a_scikit_learn_pipeline(study):
    train, test, roles = study.rows("train"), study.rows("test"), study.config.with_role
    signed_log = FunctionTransformer(lambda x: np.sign(x) * np.log1p(np.abs(x)))
    coded = OneHotEncoder(min_frequency=50, handle_unknown="infrequent_if_exist")
    encoder = make_column_transformer(
        (coded, roles("category")), (make_pipeline(signed_log, StandardScaler()), roles("amount"))
    )
    theirs = make_pipeline(encoder, LogisticRegression(max_iter=2000)).fit(train, train["bad"])
    assert test["score"].to_numpy() == approx(theirs.predict_proba(test)[:, 1], abs=0.005)
