"""The action list."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from books import analyse, edit, loans, start, study_of
from typer.testing import CliRunner

from credit_study.cli import app
from credit_study.operate import commands, output
from credit_study.operate.score import action_list, make_list
from credit_study.study.messages import StudyError


@pytest.fixture
def month():
    return loans(300, seed=5).drop(columns=["status", "gender"])


def score(folder, file, out, *options):
    arguments = ["score", str(file), "--out", str(out), "--study", str(folder), *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_list_is_the_decision_that_the_report_tested(lender):
    study, book = analyse(lender), loans(10_000)
    test = book[book["loan_id"].isin(study.rows("test")["loan_id"])]
    actions = action_list(test.iloc[:, ::-1], lender)
    assert list(actions) == ["loan_id", "rank", "score", "reason_1", "reason_2", "reason_3"]
    assert (
        len(actions) == study.results.test.model.flagged
        and actions["score"].is_monotonic_decreasing
    )
    assert (
        test["loan_id"].isin(actions["loan_id"]) & (test["status"] == "Charged Off")
    ).sum() == study.results.test.model.caught
    assert actions.attrs["fingerprint"] == study.info.fingerprint


def test_ties_break_the_same_way_in_any_order(lender, month):
    twins = pd.concat([month, month.assign(loan_id=month["loan_id"] + "b")])
    lists = [
        action_list(twins.sample(frac=1, random_state=seed), lender, top=25) for seed in (1, 2)
    ]
    pd.testing.assert_frame_equal(*lists)
    assert lists[0]["rank"].tolist() == list(range(1, 26))


@pytest.mark.parametrize(
    ("column", "code"),
    [("income", -1), ("income", -999), ("income", 99_999_999), ("arrears", 98), ("rate", 888)],
)
@pytest.mark.parametrize("row_count", [1, 8])
def test_a_new_code_in_an_amount_with_no_codes_is_counted_and_not_quoted(
    lender, month, column, code, row_count
):
    month.loc[: row_count - 1, column] = code
    actions = action_list(month, lender, top=len(month))
    assert actions.attrs["surprises"] == [("unseen codes", column, row_count)]
    coded = actions[actions["loan_id"].isin(month["loan_id"][:row_count])]
    reasons = coded.filter(like="reason").stack().dropna()
    own_reasons = reasons[reasons.str.startswith(column.capitalize())]
    assert len(own_reasons) or (column, code) == ("income", 99_999_999)  # that lowers the risk
    assert own_reasons.str.contains("has a special code").all()


def test_a_value_inside_the_training_range_is_no_code():
    book = loans(2000).assign(amount=lambda book: book["amount"] - 8000)
    month = book.head(300).copy()
    month.loc[:2, "amount"] = [-1, 999, -999]
    actions = make_list(month, study_of(book).model.scorer, {}, top=10, everybody=False)
    assert actions.attrs["surprises"] == []


def test_surprises_are_scored_and_counted(lender, month):
    month.loc[:2, "purpose"], month.loc[:1, "income"], month.loc[0, "amount"] = "Boat", np.nan, 1e12
    actions = action_list(month, lender, top=1000)
    assert len(actions) == len(month) and actions["score"].between(0, 1).all()
    expected = {
        ("unseen codes", "purpose", 3),
        ("gaps", "income", 2),
        ("values far outside training", "amount", 1),
    }
    assert set(actions.attrs["surprises"]) == expected


def test_a_change_of_unit_and_a_new_none_are_counted(lender, month):
    changed = month.assign(
        income=month["income"] / 1000,
        rate=month["rate"].astype(object).mask(month.index < 5, "None"),
    )
    expected = {("values far outside training", "income", len(month)), ("unseen codes", "rate", 5)}
    assert set(action_list(changed, lender).attrs["surprises"]) == expected


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda month: month.drop(columns="rate"), "no column 'rate'"),
        (
            lambda month: month.replace({"loan_id": {"0000007": "0000003"}}),
            "column 'loan_id', row 9: '0000003' repeats",
        ),
        (
            lambda month: month.assign(
                rate=month["rate"].astype(object).mask(month.index == 4, "high")
            ),
            "'rate', row 6",
        ),
    ],
)
def test_a_bad_file_leaves_the_old_list(lender, month, tmp_path, spoil, message):
    spoil(month).to_csv(tmp_path / "month.csv", index=False)
    (tmp_path / "list.csv").write_text("old")
    with pytest.raises(StudyError, match=message):
        score(lender, tmp_path / "month.csv", tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text() == "old"


def test_ids_stay_as_typed_and_nothing_becomes_a_formula(lender, month, tmp_path):
    ids = ["007", "12345678901234567890", "-5", "=1+1", "{=2+2}", "@SUM(A1)"]
    month.head(6).assign(loan_id=ids).to_csv(tmp_path / "month.csv", index=False)
    for name in ("list.csv", "list.xlsx", "list.parquet"):
        assert (
            "Scored 6 and listed 6"
            in score(lender, tmp_path / "month.csv", tmp_path / name, "--top", "9").stdout
        )
    assert set(pd.read_csv(tmp_path / "list.csv", dtype=str)["loan_id"]) == {
        *ids[:3],
        "'=1+1",
        "{=2+2}",
        "'@SUM(A1)",
    }
    assert set(pd.read_parquet(tmp_path / "list.parquet")["loan_id"]) == set(ids)
    assert set(
        pd.read_excel(tmp_path / "list.xlsx", engine="openpyxl", dtype=str)["loan_id"]
    ) == set(ids)
    with zipfile.ZipFile(tmp_path / "list.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet and 'state="frozen"' in sheet and "customWidth" in sheet


def test_the_input_excel_s_limit_and_an_interruption(lender, month, tmp_path, monkeypatch):
    month.to_csv(tmp_path / "month.csv", index=False)
    with pytest.raises(StudyError, match="would overwrite"):
        score(lender, tmp_path / "month.csv", tmp_path / "month.csv")
    monkeypatch.setattr(output, "EXCEL_ROWS", 5)
    with pytest.raises(StudyError, match=r"\.csv or \.parquet"):
        score(lender, tmp_path / "month.csv", tmp_path / "list.xlsx")

    def interrupted(_, path):
        path.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(output, "_csv", interrupted)
    (tmp_path / "list.csv").write_text("old")
    assert score(lender, tmp_path / "month.csv", tmp_path / "list.csv").exit_code != 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["list.csv", "month.csv"]
    assert (tmp_path / "list.csv").read_text() == "old"


def test_no_costs_a_capacity_and_each_loan_s_own_break_even(month, tmp_path):
    start(tmp_path, loans(3000), miss=None)
    edit(tmp_path, experiments=[{"id": "E01"}])
    analyse(tmp_path)
    with pytest.raises(StudyError, match="--top"):
        action_list(month, tmp_path)
    edit(tmp_path, costs={"miss": "amount", "false_alarm": "amount * term / 100"}, capacity=0.05)
    analyse(tmp_path)
    everyone = action_list(month, tmp_path, top=300).merge(month, on="loan_id")
    gain = everyone.eval("score * amount - (1 - score) * amount * term / 100")
    assert gain.is_monotonic_decreasing and (gain >= 0).sum() > 15
    assert action_list(month, tmp_path)["loan_id"].tolist() == everyone["loan_id"].head(15).tolist()


def test_everybody_gets_a_decision_and_a_band_and_only_those_acted_on_get_reasons(
    lender, month, tmp_path
):
    month.to_csv(tmp_path / "month.csv", index=False)
    score(lender, tmp_path / "month.csv", tmp_path / "all.xlsx", "--all")
    everybody = pd.read_excel(tmp_path / "all.xlsx", engine="openpyxl", dtype={"loan_id": str})
    acted = everybody["decision"] == "flag"
    assert sorted(everybody["loan_id"]) == sorted(month["loan_id"])
    assert set(everybody["decision"]) == {"flag", "no action"}
    assert everybody["loan_id"][acted].tolist() == action_list(month, lender)["loan_id"].tolist()
    assert everybody["reason_1"][acted].notna().all() and everybody["reason_1"][~acted].isna().all()
    bands = {one.band: one for one in analyse(lender).results.test.ratings}
    for band, own in zip(everybody["band"], everybody["score"], strict=True):
        assert bands[band].low < own <= bands[band].high


def test_top_decides_who_is_acted_on_among_everybody(lender, month):
    decisions = action_list(month, lender, top=7, everybody=True)["decision"]
    assert decisions.tolist() == ["flag"] * 7 + ["no action"] * 293


def test_an_empty_list_keeps_its_columns(lender, month):
    actions = action_list(month.assign(rate=5, arrears=0, income=90_000).head(5), lender)
    assert actions.shape == (0, 6)


def test_priced_by_exposure_lists_by_expected_loss():
    book = loans(3000)
    study = study_of(book, exposure="amount", priced_by="exposure")
    rows, train = study.rows("test"), study.rows("train")
    test = book[book["loan_id"].isin(rows["loan_id"])]
    actions = make_list(test, study.model.scorer, {}, top=None, everybody=False)
    actions = actions.merge(test, on="loan_id")
    miss = 4 * actions["amount"] / train["amount"][train["bad"]].mean()
    gain = actions["score"] * miss - (1 - actions["score"])
    assert gain.is_monotonic_decreasing and (gain > 0).all()
    assert len(actions) == study.results.test.by_exposure.model.flagged == rows["flagged"].sum()
    assert (study.info.priced_by, study.info.policy.kind) == ("exposure", "own")


@pytest.mark.parametrize("capacity", [None, 0.15])
def test_the_hedged_list_is_the_one_in_force_from_a_study_and_from_an_export(tmp_path, capacity):
    start(tmp_path, book := loans(3000))
    pricing = {"exposure": "amount", "other_exposures": {"term": {"value": "term"}}}
    settings = {"priced_by": "hedged", "experiments": [{"id": "A"}], **pricing}
    edit(tmp_path, **settings | ({"capacity": capacity} if capacity else {}))
    study = analyse(tmp_path)
    tested, train = study.results.test.in_force, study.rows("train")
    test = book[book["loan_id"].isin(study.rows("test")["loan_id"])]
    commands.export(tmp_path, tmp_path / "model.json", None)
    for source in (tmp_path, tmp_path / "model.json"):
        rows = action_list(test, source, everybody=True).merge(test, on="loan_id")
        acted, bad = rows["decision"] == "flag", rows["status"] == "Charged Off"
        owed = rows["amount"] / train["amount"][train["bad"]].mean()
        miss = 4 * (1 + 3 * owed + rows["term"] / train["term"][train["bad"]].mean()) / 5
        alarm = 0.7 + 0.3 * rows["amount"] / train["amount"][~train["bad"]].mean()
        gain = rows["score"] * miss - (1 - rows["score"]) * alarm
        assert gain.is_monotonic_decreasing and (capacity or acted.equals(gain > 0))
        assert (acted.sum(), (acted & bad).sum()) == (tested.flagged, tested.caught)
        assert miss[bad & ~acted].sum() + alarm[acted & ~bad].sum() == pytest.approx(tested.cost)


@pytest.mark.parametrize(("codes", "new"), [((-7, -9), [-8, -1, -20]), ((996, 999), [997, 9999])])
def test_a_new_code_among_codes_is_counted_and_never_quoted(month, codes, new):
    book = loans(3000)
    since = pd.Series(np.arange(3000) % 120)
    risky = since < 40 if codes[0] < 0 else since > 80  # the end at which the codes lie
    book.loc[risky & (book.index % 7 < 4), "status"] = "Charged Off"
    book["since"] = since.mask(book.index % 23 == 0, codes[0]).mask(book.index % 29 == 0, codes[1])
    study = study_of(
        book,
        columns={"since": {"role": "amount"}},
        features={"twice": {"value": "2 * since"}},
        experiments=[{"id": "A", "add": ["twice"]}],
    )
    for value in new:
        clients = month.assign(since=np.where(month.index < 100, value, month.index % 120))
        actions = make_list(clients, study.model.scorer, {}, top=300, everybody=False)
        assert ("unseen codes", "since", 100) in actions.attrs["surprises"]
        said = actions[actions["loan_id"].astype(int) < 100].filter(like="reason").stack().dropna()
        about = said[said.str.contains("since|twice", case=False)]
        assert len(about) and not about.str.contains(r"\d").any()


def test_advice_against_the_model_is_repeated_by_every_command(tmp_path, month):
    book = loans(1000).assign(status=loans(1000, seed=1)["status"])
    start(tmp_path, book)
    edit(tmp_path, experiments=[{"id": "A"}])
    advice = analyse(tmp_path).results.test.in_force.advice
    month.to_csv(file := tmp_path / "month.csv", index=False)
    for arguments in (
        ["export", "--out", model := tmp_path / "model.json", "--study", tmp_path],
        ["score", file, "--out", tmp_path / "list.csv", "--model", model],
        ["monitor", file, "--out", tmp_path / "check.html", "--model", model],
    ):
        printed = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output
        assert "advice was to do without this model" in printed
    page = (tmp_path / "check.html").read_text("utf-8")
    assert "leave the list unused" in page and "Carry on" not in page + printed
    assert action_list(month, model).attrs["advice_against"] == advice != "adopt"

    (tmp_path / "words").mkdir(exist_ok=True)
    (tmp_path / "words" / "monitor.yml").write_text("advice: Ask the committee first.", "utf-8")
    for arguments in (["export", "--out", model], ["score", file, "--out", tmp_path / "list.csv"]):
        given = list(map(str, [*arguments, "--study", tmp_path]))
        assert "Ask the committee first." in CliRunner().invoke(app, given).output


def test_a_model_of_two_inputs_needs_only_those_even_if_its_reasons_name_others(month):
    say = [
        {"when": "income < 30000", "text": "Income is {income}."},
        {"text": "The rate is {rate}."},
    ]
    study = study_of(
        loans(),
        experiments=[{"id": "A", "inputs": ["rate", "arrears"]}],
        reasons=[{"label": "Means", "columns": ["rate", "income"], "say": say}],
    )
    actions = make_list(
        month[["loan_id", "rate", "arrears"]], study.model.scorer, {}, top=50, everybody=False
    )
    said = actions.filter(like="reason").stack().dropna()
    assert said.str.startswith("The rate is").any() and not said.str.contains("Income").any()
