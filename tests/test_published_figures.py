"""The study's figures under the published settings."""

import pytest
from pytest import approx

from credit_study import analysis as an
from credit_study.taiwan.policies import MODEL_POLICIES

AVERAGE_PRECISION = [0.221, 0.367, 0.453, 0.495, 0.536, 0.542, 0.541, 0.542, 0.543, 0.550, 0.540]
OUT_OF_FOLD_SAVINGS = {
    "pd_cutoff": [0.160, -0.021, 0.028, 0.080, 0.033, 0.102, 0.065],
    "expected_loss": [-0.156, 0.441, 0.160, -0.139, 0.184, -0.149, 0.052],
    "blended": [0.089, 0.296, 0.176, 0.048, 0.243, 0.174, 0.172],
}


def test_data_and_split(study):
    assert study.data_sha256 == "6810ca3897c42f107c0c8225efd0f3db1b3f67fef5baecc3d3a1046ea2be501c"
    parts = [study.accounts.loc[rows, "default"] for rows in study.fits.split.values()]
    assert [(len(y), y.sum()) for y in parts] == [(18_000, 3982), (6000, 1327), (6000, 1327)]
    assert len(set().union(*(y.index for y in parts))) == 30_000


def test_experiment_log(study):
    log = study.experiment_log
    assert log.loc["E01":"E11", "cv_ap"].tolist() == approx(AVERAGE_PRECISION, abs=0.002)
    assert log.loc["E08", "cv_ap"] >= log.loc["E06", "cv_ap"]
    assert log.loc[["E06", "E09", "E17"], "role"].tolist() == ["Reference", "Barred", "Champion"]


def test_reference_model_and_current_rule_on_the_test_set(study):
    validation, test = study.validation, study.test
    curve = an.cost_curve(validation.y, validation.accounts["PD_reference"], study.flat_costs)
    assert curve.set_index("threshold")["cost"].idxmin() == 0.17
    reference = test.compare(test.accounts["PD_reference"] >= 0.17, scenario="flat")
    assert reference["cost"] == approx(3346, rel=0.005)
    assert test.savings.loc[("current_rule", "flat"), "cost"] == 3852


@pytest.mark.parametrize("policy", MODEL_POLICIES)
def test_out_of_fold_savings(study, policy):
    savings = study.out_of_fold.savings.loc[policy, "saving"]
    assert savings.tolist() == approx(OUT_OF_FOLD_SAVINGS[policy], abs=0.005)


def test_headline(study):
    sample = study.out_of_fold
    blended = sample.savings.loc["blended"]
    assert sample.recommendation == "blended"
    assert (blended.drop("mean")["low"] > 0).sum() == 5
    assert sample.to_money(blended.loc["mean", "saved"]) == approx(330_000, rel=0.02)
    assert sample.max_regret.tolist() == approx([0.46, 0.32, 0.15], abs=0.01)
    assert study.test.savings.loc[("blended", "mean"), "saving"] == approx(0.23, abs=0.005)


def test_age_ratios_keep_their_order_on_either_side_of_one(study):
    sample = study.out_of_fold
    for policy, expected in {"current_rule": 1.12, "pd_cutoff": 1.51, "blended": 0.89}.items():
        ratio, low, high = sample.compare_ages(sample.policies[policy])
        assert low < ratio < high
        assert ratio == approx(expected, abs=0.01)
