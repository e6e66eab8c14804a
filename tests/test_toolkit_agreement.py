"""The chapters and the toolkit are two implementations of one study, and must agree."""

import shutil

import pytest
from chapter_runner import ROOT

import credit_study
from credit_study.taiwan import SCENARIO_NAMES

EXAMPLE = ROOT / "toolkit" / "examples" / "taiwan" / "study.yml"
pytestmark = [pytest.mark.render, pytest.mark.skipif(not EXAMPLE.exists(), reason="no toolkit")]
POLICIES = {
    "baseline": "current_rule",
    "by_risk": "pd_cutoff",
    "by_expected_loss": "expected_loss",
    "hedged": "blended",
}


def test_the_figures_equal_the_toolkits(study, tmp_path):
    directory = tmp_path / EXAMPLE.parent.relative_to(ROOT)
    directory.mkdir(parents=True)
    shutil.copy(EXAMPLE, directory)
    shutil.copytree(ROOT / "data", tmp_path / "data")
    results = credit_study.load(directory).results

    assert results.champion == study.fits.champion
    assert results.threshold == pytest.approx(study.cutoff)
    log = {entry.id: entry.cv_ap for entry in results.experiments}
    assert study.experiment_log.loc[list(log), "cv_ap"].to_dict() == pytest.approx(log, abs=0.002)
    for toolkit_name, policy in POLICIES.items():
        entries = [entry for entry in results.test.ledger if entry.list == toolkit_name]
        for entry, scenario in zip(entries, list(SCENARIO_NAMES)[:-1], strict=True):
            expected = [entry.cost, entry.saving, entry.saving.low, entry.saving.high]
            actual = study.test.savings.loc[(policy, scenario), ["cost", "saving", "low", "high"]]
            assert actual.tolist() == pytest.approx(expected, abs=1e-6)
