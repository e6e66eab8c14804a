"""Nothing is chosen on the test set, and nothing cached is stale."""

import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from credit_study import analysis as an
from credit_study.taiwan import cache, fitting, load_study
from credit_study.taiwan.cache import DATA_FILE
from credit_study.taiwan.experiments import Experiment, make_experiments


@pytest.fixture
def experiments(monkeypatch):
    """Three experiments, to which a test may add."""
    experiments = {name: make_experiments(0)[name] for name in ("E06", "E17", "E18")}
    monkeypatch.setattr(fitting, "make_experiments", lambda seed: experiments)
    return experiments


@pytest.fixture
def directory(study, tmp_path, experiments):
    """A study of 2,000 accounts."""
    (tmp_path / "data").mkdir()
    pd.read_csv(study.directory / DATA_FILE, nrows=2000).to_csv(tmp_path / DATA_FILE, index=False)
    (tmp_path / "study.yml").write_text("{costs: {miss: 5}, unit_cost: 1}")
    return tmp_path


def flip_outcomes(directory, rows):
    accounts = pd.read_csv(directory / DATA_FILE)
    accounts.loc[rows, "default"] = 1 - accounts.loc[rows, "default"]
    accounts.to_csv(directory / DATA_FILE, index=False)


def test_flipping_the_test_outcomes_changes_no_choice(directory, monkeypatch):
    before = load_study(directory)
    split, policies = before.fits.split, pd.DataFrame(before.test.policies)
    monkeypatch.setattr(fitting, "split_accounts", lambda *_: split)
    flip_outcomes(directory, split["test"])
    after = load_study(directory)
    assert after.test.y.equals(~before.test.y)
    assert (after.fits.champion, after.cutoff) == (before.fits.champion, before.cutoff)
    assert after.fits.predictions.equals(before.fits.predictions)
    assert after.find_simple_rule("mean").equals(before.find_simple_rule("mean"))
    assert pd.DataFrame(after.test.policies).equals(policies)


def test_models_are_refitted_exactly_when_the_seed_data_or_source_change(
    directory, monkeypatch, capsys
):
    def is_refitted(**changes):
        assert load_study(directory).with_settings(**changes).fits.champion
        return "Cross-validating" in capsys.readouterr().err

    assert is_refitted()
    assert not is_refitted(costs={"miss": 3}, capacity=0.25)
    assert is_refitted(seed=1)
    flip_outcomes(directory, [0])
    assert is_refitted()
    monkeypatch.setattr(cache, "SOURCE_CODE", b"edited")
    assert is_refitted()
    assert len(list((directory / cache.CACHE_DIRECTORY).iterdir())) == 1


def test_an_added_model_is_logged_and_a_protected_input_bars_it(directory, experiments):
    experiments["E19"] = Experiment("Naive Bayes", ["months_late", "utilisation"], GaussianNB())
    with_age = [*experiments["E17"].inputs, "AGE"]
    experiments["E20"] = Experiment("With age", with_age, an.MonotoneGAM())
    log = load_study(directory).experiment_log
    assert log.loc["E19", "cv_auc"] > 0.6
    assert log.loc[["E19", "E20"], "role"].tolist() == ["", "Barred"]
