"""An exported model gives the study's scores and decisions, with no study."""

import base64
import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from books import edit, loans, start, study_of
from pages import ROOT, read_report
from typer.testing import CliRunner

import credit_study as cs
from credit_study import StudyError
from credit_study.cli import app
from credit_study.operate import approval
from credit_study.operate.export import for_export, model_json, read_scorer
from credit_study.operate.sql.query import query
from credit_study.report.downloads import write_downloads
from credit_study.study import model_file

FIRST_VERSION = Path(__file__).with_name("model-version-1.json")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_model_file_scores_and_checks_as_its_study_does(lender, tmp_path):
    month, model = tmp_path / "month.csv", tmp_path / "model.json"
    loans(500, seed=4).to_csv(month, index=False)
    run("export", "--out", model, "--study", lender)
    found = []
    for source in (("--study", lender), ("--model", model)):
        run("score", month, "--out", tmp_path / "list.csv", "--all", *source)
        check = run("monitor", month, "--out", tmp_path / "check.html", "--json", *source)
        found.append(((tmp_path / "list.csv").read_bytes(), check))
    assert found[0] == found[1]


def test_the_first_version_is_still_read():
    clients = pd.DataFrame(
        {
            "loan_id": ["a", "b"],
            "amount": [8000, 20000],
            "income": [40000, None],
            "rate": [7.5, 24],
            "arrears": [0, 3],
            "purpose": ["Car", "Boat"],
        }
    )
    actions = cs.action_list(clients, FIRST_VERSION, everybody=True)
    assert actions["score"].tolist() == pytest.approx([0.588776, 0.014693], abs=1e-6)
    assert actions["decision"].tolist() == ["flag", "no action"]
    assert actions["reason_1"][0] == "Arrears is high, at 3."


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model["policy"].update(threshold=0.01), "has been altered"),
        (lambda model: model["settings"].update(capacity=0.5), "has been altered"),
        (lambda model: model.pop("checksum"), "has been altered"),
        (lambda model: model.update(format_version=99), "version 99.*Upgrade"),
        (lambda model: model.clear(), "not a model"),
    ],
)
def test_an_altered_or_later_file_is_refused(tmp_path, change, message):
    model = json.loads(FIRST_VERSION.read_bytes())
    change(model)
    (tmp_path / "model.json").write_text(json.dumps(model), "utf-8")
    with pytest.raises(StudyError, match=message):
        cs.action_list(loans(50), tmp_path / "model.json")


@pytest.fixture(params=["released_study.zip", "release_3_study.zip"], ids=["v1", "v2"])
def released(request, tmp_path):
    """A fitted study of each format version, with the export and list that its release wrote."""
    with zipfile.ZipFile(FIRST_VERSION.with_name(request.param)) as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("source", [("--study", "."), ("--model", "model.json")])
def test_what_the_last_release_stored_scores_as_it_did(released, monkeypatch, source):
    monkeypatch.chdir(released)
    monkeypatch.setattr(approval, "fit", lambda *_: pytest.fail("it was refitted"))
    run("score", "book.csv", "--out", "now.csv", "--all", *source)
    actual, expected = (pd.read_csv(name, index_col="loan_id") for name in ("now.csv", "list.csv"))
    assert actual["score"].tolist() == pytest.approx(expected["score"].tolist())
    # Only tied clients may change rank, since the tie-break is now a seeded draw.
    actual, expected = (rows.drop(columns="rank").sort_index() for rows in (actual, expected))
    pd.testing.assert_frame_equal(actual, expected)
    check = json.loads(run("monitor", "book.csv", "--out", "check.html", "--json", *source))
    assert (
        check["outcomes"]["model"]["flagged"]
        == pd.read_csv("list.csv")["decision"].eq("flag").sum()
    )


@pytest.mark.parametrize("released", ["released_study.zip"], indirect=True)
def test_an_old_fit_is_exported_only_without_its_clients_values(released):
    stored, out = released / ".credit-study" / "model.json", released / "new.json"
    content = model_file.read(stored, "")
    run("export", "--out", out, "--study", released)
    median = str(content["usual"]["income"][0])
    assert median in stored.read_text("utf-8") and median not in out.read_text("utf-8")
    scores = cs.action_list(released / "book.csv", out, everybody=True)["score"]
    assert scores.tolist() == pytest.approx(pd.read_csv(released / "list.csv")["score"].tolist())

    content["codes"]["income"] = [7654321.25]
    stored.write_text(model_file.sealed(content), "utf-8")
    with pytest.raises(StudyError, match=r"earlier release.*credit-study analyse"):
        run("export", "--out", out, "--study", released)


def test_other_line_endings_are_no_alteration(tmp_path):
    (tmp_path / "model.json").write_text(FIRST_VERSION.read_text("utf-8"), "utf-8", newline="\r\n")
    assert len(cs.action_list(loans(50), tmp_path / "model.json"))


def test_a_model_file_names_no_id_rare_label_or_extreme_value(tmp_path):
    book = loans(1500)
    book.loc[::200, ["purpose", "gender"]] = "Zeppelin"
    book.loc[::200, "income"] = 7654321.5 + np.arange(8)
    book["loan_id"] = "L-" + book["loan_id"]
    text = model_json(for_export(study_of(book).model.scorer))
    assert not any(secret in text for secret in ("Zeppelin", "L-0", "7654321"))
    (tmp_path / "model.json").write_text(text, "utf-8")
    surprises = cs.action_list(book, tmp_path / "model.json").attrs["surprises"]
    assert ("rare or unseen codes", "purpose", 8) in surprises


def test_trees_are_checked_on_loading_and_are_no_sql(tmp_path):
    trials = [{"id": "A"}, {"id": "B", "model": "boosting", "settings": {"max_iter": 10}}]
    scorer = study_of(loans(800), experiments=trials, champion="B").model.scorer
    with pytest.raises(StudyError, match="Only an additive model"):
        query(scorer)
    path = tmp_path / "model.json"
    path.write_text(model_json(scorer), "utf-8")
    assert len(cs.action_list(loans(50), path))

    content = model_file.read(path, "")
    assert len(set(content["probes"]["scores"])) > 1
    content["probes"]["scores"][0] += 0.001  # as if a later library read the trees differently
    path.write_text(model_file.sealed(content), "utf-8")
    with pytest.raises(
        StudyError, match=rf"no longer gives the scores.*scikit-learn {sklearn.__version__}"
    ):
        cs.action_list(loans(50), path)


OWN_MODELS = """
from sklearn import linear_model, neighbors, pipeline, preprocessing, tree

def near():
    return neighbors.KNeighborsClassifier(30)

def own_tree():
    return tree.DecisionTreeClassifier(min_samples_leaf=30)

def scaled(scaler):
    first = getattr(preprocessing, scaler)()
    return pipeline.make_pipeline(first, linear_model.LogisticRegression())
"""
CHAMPIONS = {
    "logistic": ({}, None),
    "free curves": ({"model": "spline"}, None),
    "curves": ({"model": "spline", "directions": "learnt"}, None),
    "card": ({"model": "scorecard"}, None),
    "boosting": ({"model": "boosting", "settings": {"max_iter": 10}}, None),
    "forest": ({"model": "forest", "settings": {"n_estimators": 5}}, None),
    "lightgbm": ({"model": "lightgbm", "settings": {"n_estimators": 10}}, None),
    "xgboost": ({"model": "xgboost", "settings": {"n_estimators": 10}}, None),
    "standardised": ({"model": "mine:scaled", "settings": {"scaler": "StandardScaler"}}, None),
    "min and max": ({"model": "mine:scaled", "settings": {"scaler": "MinMaxScaler"}}, "MinMax"),
    "neighbours": ({"model": "mine:near"}, "KNeighborsClassifier may hold"),
    "own tree": ({"model": "mine:own_tree"}, "DecisionTreeClassifier may hold"),
    "calibrated": ({"calibrate": True}, "CalibratedClassifierCV may hold"),
    "small leaves": (
        {"model": "forest", "settings": {"n_estimators": 5, "min_samples_leaf": 1}},
        "min_samples_leaf: 10",
    ),
    "weighted rows": (
        {"model": "forest", "class_weight": True, "settings": {"n_estimators": 5}},
        "a figure for each train row",
    ),
}


def planted():
    """Every income is one client's own, and ends in .37. A few clients stand out further."""
    book = loans(900)[["loan_id", "income", "rate", "purpose", "gender", "status"]]
    book["income"] = book["income"].round() + 0.37
    book.loc[::30, "income"] = 9_999_999
    book.loc[1:3, "income"] = [7_654_321.37, 6_543_217.37, 5_432_176.37]
    book.loc[4:8, ["purpose", "gender"]] = "Zeppelin"
    book.loc[10:18, "rate"] = np.nan
    return book.assign(loan_id="secret" + book["loan_id"])


def unpacked(path):
    """A model file's text, and every number in any estimator that it holds."""
    text, numbers = path.read_text("utf-8"), []
    if packed := json.loads(text)["model"].get("estimator"):
        text, archive = (
            text.replace(packed, ""),
            zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))),
        )
        for name in archive.namelist():
            content = archive.read(name)
            text += content.decode("latin-1") if name.endswith(".json") else ""
            if name.endswith(".npy") and (array := np.load(io.BytesIO(content))).dtype.kind != "U":
                numbers += [array[field] for field in array.dtype.names or ()] or [array]
        estimator = read_scorer(path, "").model.estimator
        text += "".join(estimator.get_booster().get_dump()) if "XGB" in text else ""
    return text + " ".join(str(value) for array in numbers for value in array.ravel().tolist())


def secrets(text, book):
    """Any of the book's incomes, to the precision of a 4-byte number, and its names."""
    incomes = np.sort(book["income"][book["income"] % 1 > 0].to_numpy())
    numbers = np.array(re.findall(r"\d{4,}\.\d+", re.sub(r"(?<=\d),(?=\d{3})", "", text)), float)
    nearest = incomes[np.searchsorted(incomes, numbers - 0.005).clip(max=len(incomes) - 1)]
    words = re.findall(r"(?i)Zeppelin|secret0|(?<![\d.])(?:7,?654,?321|6,?543,?217)", text)
    return [*numbers[abs(numbers - nearest) < 0.005], *words]


def study_with(folder, champion, **data):
    start(folder, planted())
    (folder / "mine.py").write_text(OWN_MODELS, "utf-8")
    edit(folder, data, experiments=[{"id": "A", **CHAMPIONS[champion][0]}], champion="A")
    return cs.load(folder)


@pytest.mark.parametrize("champion", CHAMPIONS)
def test_no_planted_value_leaves_a_private_study(tmp_path, champion):
    study, book = study_with(tmp_path, champion), tmp_path / "book.csv"
    (site := tmp_path / "downloads").mkdir()
    write_downloads(study, site)
    text = read_report(study, ROOT / "toolkit" / "credit_study" / "template")
    text += "".join(path.read_text("utf-8") for path in site.iterdir())
    text += run("monitor", book, "--out", tmp_path / "check.html", "--json", "--study", tmp_path)
    text += re.sub(r"base64,[^\"]*", "", (tmp_path / "check.html").read_text("utf-8"))
    listed, model = cs.action_list(book, tmp_path, everybody=True), tmp_path / "model.json"
    assert len(listed) == 900
    if refusal := CHAMPIONS[champion][1]:
        with pytest.raises(StudyError, match=f"cannot be exported.*{refusal}.*score --study"):
            run("export", "--out", model, "--study", tmp_path)
        assert not model.exists()
    else:
        run("export", "--out", model, "--study", tmp_path)
        pd.testing.assert_frame_equal(cs.action_list(book, model, everybody=True), listed)
        text += unpacked(model)
        if study.config.experiments[0].additive:
            text += query(for_export(study.model.scorer))
    assert secrets(text, planted()) == []


@pytest.mark.parametrize("champion", ["free curves", "boosting", "lightgbm", "xgboost"])
def test_the_same_search_finds_them_in_a_public_study_s_export(tmp_path, champion):
    study_with(tmp_path, champion, public=True)
    run("export", "--out", tmp_path / "model.json", "--study", tmp_path)
    assert any(
        isinstance(one, float) for one in secrets(unpacked(tmp_path / "model.json"), planted())
    )


def test_a_leaf_must_hold_ten_clients_and_not_ten_rows():
    book = loans(900).assign(loan_id=lambda book: book.index // 3)
    trial = {"id": "A", "model": "boosting", "settings": {"max_iter": 5}}
    with pytest.raises(StudyError, match="min_samples_leaf: 28"):
        for_export(study_of(book, experiments=[trial], champion="A").model.scorer)
    trial["settings"]["min_samples_leaf"] = 28
    assert for_export(study_of(book, experiments=[trial], champion="A").model.scorer)


def test_an_export_is_the_same_however_few_clients_have_a_gap_or_however_rich_the_richest():
    book, found = loans(1500), []
    held_out = study_of(book).rows("validation")["loan_id"]
    richest = study_of(book).rows("train").nlargest(1, "income")["loan_id"]
    for few in (2, 7):
        changed = book.assign(
            rate=book["rate"].mask(book["loan_id"].isin(held_out.head(few))),
            income=book["income"].mask(book["loan_id"].isin(richest), few * 1e6),
        )
        model = json.loads(model_json(for_export(study_of(changed).model.scorer)))
        rate = model["snapshot"]["inputs"]["rate"]
        found.append((rate["gaps"], rate["histogram"]["clients"][-2], model["seen"]["income"]))
    assert found[0] == found[1] and found[0][1] == 5
