"""The Python interface, and when a stored study is refitted, kept or refused."""

import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from books import edit, loans, start, study_of
from pydantic import ValidationError

import credit_study as cs
from credit_study import StudyError
from credit_study.operate import approval, commands
from credit_study.study import store
from credit_study.study.config import Config
from credit_study.study.config_file import load_config

OWN_MODEL = """
from sklearn.linear_model import LogisticRegression

class Mine(LogisticRegression):
    pass

def make():
    return {}()
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    start(folder, loans(1000))
    edit(folder, experiments=[{"id": "A"}])
    cs.load(folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "study")


def forbid_fitting(monkeypatch):
    monkeypatch.setattr(approval, "fit", lambda *_: pytest.fail("it was refitted"))


def test_a_frame_gives_the_study_that_its_file_gives(folder, monkeypatch):
    loaded = cs.load(folder)
    (empty := folder / "empty").mkdir()
    monkeypatch.chdir(empty)
    direct = cs.analyse(loans(1000), loaded.config)
    assert direct.results.to_json() == loaded.results.to_json()
    assert direct.folder is None and not list(empty.iterdir())
    for part in store.PARTS:
        pd.testing.assert_frame_equal(
            *(s.rows(part).reset_index(drop=True) for s in (direct, loaded)),
            check_categorical=False,
        )


def test_settings_may_hold_real_booleans_and_numbers():
    book = loans(600).assign(status=lambda book: book["status"] == "Charged Off")
    study = study_of(book, data={"bad": [True], "good": False}, capacity=0.1, rule=None)
    assert sum(study.rows(part)["bad"].sum() for part in store.PARTS) == book["status"].sum()
    assert study.info.capacity == 0.1 and study.info.costs == {"miss": 4, "false_alarm": 1}


def test_a_study_is_frozen_and_its_rows_are_those_that_it_reports(folder):
    study = cs.load(folder)
    rows, model = study.rows("test"), study.results.test.model
    assert (len(rows), rows["flagged"].sum()) == (model.rows, model.flagged)
    assert (rows["bad"] & rows["flagged"]).sum() == model.caught
    with pytest.raises(dataclasses.FrozenInstanceError):
        study.results = None
    with pytest.raises(ValidationError):
        study.info.seed = 1
    with pytest.raises(StudyError, match="Did you mean 'validation'"):
        study.rows("valid")


def test_the_model_takes_its_own_rows_or_the_file_s_even_with_a_column_named_score():
    book = loans(1500).rename(columns={"income": "score"})
    book["rate"] = book["rate"].map("{}%".format)
    columns = {"score": {"role": "amount"}, "arrears": {"role": "category", "recode": {3: 2, 2: 1}}}
    study = study_of(book, columns=columns, features={"load": {"value": "amount / score"}})
    rows = study.rows("validation")
    raw = book.set_index("loan_id").loc[rows["loan_id"]]
    assert rows["score_in_file"].tolist() == raw["score"].tolist()
    for frame in (rows, raw):
        assert study.model.predict_proba(frame) == pytest.approx(
            np.c_[1 - rows["score"], rows["score"]]
        )
    assert (study.model.predict_proba(rows.assign(rate=25))[:, 1] >= rows["score"]).all()
    assert study.model.classes_.tolist() == [0, 1]


def test_wording_reaches_the_reasons_with_no_refit(folder, monkeypatch):
    forbid_fitting(monkeypatch)
    settings = (folder / "study.yml").read_text("utf-8")
    columns = {name: {"role": one.role} for name, one in load_config(folder).columns.items()}
    columns["rate"]["label"] = "the interest"
    edit(folder, title="Reworded", columns=columns)
    assert (folder / "study.yml").read_text("utf-8") != settings
    assert cs.load(folder).config.title == "Reworded"
    assert cs.action_list(loans(100), folder)["reason_1"].str.startswith("The interest is").any()


def test_an_upgrade_refits_a_study_but_does_not_stop_scoring(folder, monkeypatch):
    before = cs.load(folder).info.fingerprint
    monkeypatch.setattr(store, "_version", lambda _: "99")
    assert cs.action_list(loans(100), folder).attrs["fingerprint"] == before
    assert cs.load(folder).info.fingerprint != before


def test_a_later_release_s_new_key_leaves_the_settings_as_they_were(folder):
    class Later(Config):
        novelty: int = 3

    config = load_config(folder)
    checksums = {store.settings_checksum(one, folder) for one in (config, Later(**dict(config)))}
    assert len(checksums) == 1


@pytest.mark.parametrize(
    ("change", "what"),
    [
        (lambda folder: edit(folder, seed=1), "the settings"),
        (lambda folder: loans(999).to_csv(folder / "book.csv", index=False), "the data"),
    ],
)
def test_changed_data_or_settings_score_nothing(folder, change, what):
    change(folder)
    with pytest.raises(StudyError, match=f"change to {what}.*Nothing was scored"):
        cs.action_list(loans(100), folder)


def test_a_failed_refit_leaves_the_previous_model(folder, monkeypatch):
    def files():
        return {path.name: path.read_bytes() for path in (folder / store.STORE).iterdir()}

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = files()
    edit(folder, seed=1)
    monkeypatch.setattr(pd.DataFrame, "to_parquet", full_disk)
    with pytest.raises(StudyError, match="No space"):
        cs.load(folder)
    assert files() == before
    edit(folder, seed=0)
    assert len(cs.action_list(loans(100), folder))


def test_a_hand_edited_model_is_refused_until_it_is_fitted_again(folder):
    path = folder / store.STORE / "model.json"
    stored = json.loads(path.read_bytes())
    stored["policy"]["threshold"] = 0.01
    path.write_text(json.dumps(stored), "utf-8")
    with pytest.raises(StudyError, match="has been altered"):
        cs.action_list(loans(100), folder)
    cs.load(folder)
    assert cs.action_list(loans(100), folder)["score"].min() >= 0.2


def test_a_study_from_before_checksums_asks_to_be_analysed(folder):
    path = folder / store.STORE / "model_info.json"
    info = json.loads(path.read_bytes())
    del info["settings_sha256"]
    path.write_text(json.dumps(info), "utf-8")
    with pytest.raises(StudyError, match=r"earlier release.*credit-study analyse"):
        cs.action_list(loans(100), folder)


def test_a_champion_that_needs_pickle_is_reported_but_not_put_to_work(folder):
    edit(folder, experiments=[{"id": "A"}, {"id": "B", "model": "mine:make"}], champion="B")
    (folder / "mine.py").write_text(OWN_MODEL.format("Mine"), "utf-8")
    assert cs.load(folder).results.champion == "B"
    with pytest.raises(StudyError, match="without pickle"):
        cs.action_list(loans(100), folder)
    with pytest.raises(StudyError, match="without pickle"):
        commands.export(folder, folder / "model.json", None)

    (folder / "mine.py").write_text(OWN_MODEL.format("LogisticRegression"), "utf-8")
    cs.load(folder)
    assert len(cs.action_list(loans(100), folder))


def test_a_study_s_own_page_reads_no_data_but_another_project_s_does(folder, monkeypatch):
    (folder / "book.csv").unlink()
    monkeypatch.setenv("QUARTO_EXECUTE_INFO", "info.json")
    monkeypatch.setenv("QUARTO_PROJECT_ROOT", str(folder))
    assert cs.load(folder).results.champion == "A"
    monkeypatch.setenv("QUARTO_PROJECT_ROOT", str(folder.parent))
    with pytest.raises(StudyError, match="Cannot open"):
        cs.load(folder)


def test_loading_needs_no_pandas_and_scoring_no_scikit_learn(folder):
    script = """
import sys, credit_study as cs
cs.load()
assert "pandas" not in sys.modules
cs.action_list("book.csv")
assert not {"sklearn", "scipy", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
