"""The monthly check stays quiet on an unchanged month, and names what has changed in another."""

import datetime
import html
import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from books import TAIWAN, analyse, loans, study_of
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from credit_study import StudyError
from credit_study.cli import app
from credit_study.operate.export import find_scorer, model_json
from credit_study.operate.monitor import drift
from credit_study.operate.monitor.check import check_month
from credit_study.operate.monitor.page import Page
from credit_study.operate.monitor.results import STEPS, Finding, Rate
from credit_study.operate.score import make_list

BAD, GOOD = "Charged Off", "Fully Paid"


def checked(study, month):
    return Page(check_month(month, study.model.scorer, {}), study.config, None).worded()


def causes(check):
    return [finding.cause for finding in check.findings]


@pytest.fixture(scope="module")
def study(lender):
    return analyse(lender)


@pytest.fixture
def month():
    return loans(3000, seed=2)


@pytest.fixture(scope="module")
def clients(taiwan):
    everyone = pd.read_csv(TAIWAN)
    return everyone[everyone["ID"].isin(taiwan.rows("test")["ID"].astype(int))]


def with_gaps(month):
    return month.assign(income=month["income"].mask(month.index % 20 == 0))


def shuffled(month):
    return month.assign(status=np.random.default_rng(0).permutation(month["status"]))


def test_at_most_one_unchanged_month_in_twenty_raises_anything(study):
    sizes = [60] * 20 + [500] * 14 + [5000] * 5 + [100_000]
    verdicts = [
        checked(study, loans(rows, seed)).verdict for seed, rows in enumerate(sizes, start=1)
    ]
    assert np.mean(np.array(verdicts) != "ok") <= 0.05


def test_taiwan_s_own_test_rows_are_quiet(taiwan, clients):
    assert checked(taiwan, clients).findings == ()


def test_amounts_in_thousands(taiwan, clients):
    found = checked(taiwan, clients.assign(**clients.filter(like="AMT") / 1000))
    assert found.verdict == "look" and "about 1,000 times smaller" in found.reason


@pytest.mark.parametrize("codes", [(-1, 0), (1, 2), (-2, 2)])
def test_two_swapped_status_codes(taiwan, clients, codes):
    month = clients.replace({"PAY_0": dict([codes, codes[::-1]])})
    for found in (checked(taiwan, month), checked(taiwan, month.drop(columns="default"))):
        assert found.verdict == "look"
        assert found.reason == "September status: the codes {} and {} look swapped.".format(*codes)


def test_a_doubled_default_rate(taiwan, clients):
    extra = np.random.default_rng(0).random(len(clients)) < 0.221 / 0.779
    found = checked(taiwan, clients.assign(default=clients["default"].mask(extra, 1)))
    assert found.verdict == "refit" and found.reason.startswith("The default rate is 4")


def test_a_band_is_known_by_its_edges_when_its_youngest_are_absent(taiwan, clients):
    month = clients[clients["AGE"] > 21].copy()
    month.loc[month["AGE"] <= 25, "PAY_0"] = 2
    risen = [one for one in checked(taiwan, month).findings if one.cause == "group"]
    assert ("AGE", ("21–25",)) in [(one.column, one.values) for one in risen]


@pytest.mark.parametrize(
    ("spoil", "cause", "words"),
    [
        (with_gaps, "gaps", "income has new gaps. That is 5.0% of the rows"),
        (lambda m: m.replace({"purpose": {"Car": "Auto"}}), "codes", "such as “Auto”"),
        (lambda m: m.assign(income=m["income"] / 100), "scale", "100 times smaller"),
        (lambda m: m.assign(rate=m["rate"].mask(m.index < 150, 9999)), "codes", "as “9999”"),
        (lambda m: m.assign(rate=m["rate"].mask(m.index < 150, 5000)), "far", "such as 5000"),
        (lambda m: m.assign(income=m["income"].mask(m.index < 150, -1)), "codes", "as “-1”"),
        (lambda m: m.assign(income=m["income"] / 3), "jump", "further than a real change"),
        (lambda m: m[m["rate"] > 15], "jump", "rate has shifted further"),
        (lambda m: m.assign(income=0), "stuck", "income is 0 in every row"),
        (lambda m: m.assign(income=m["income"].mask(m.index < 1200, 0)), "stuck", "0 in 40.0%"),
        (lambda m: m.assign(arrears=3), "stuck", "arrears is 3 in every row"),
        (lambda m: m.replace({"status": {BAD: "Default"}}), "labels", "such as “Default”"),
        (lambda m: m.replace({"status": {BAD: GOOD, GOOD: BAD}}), "reversed", "swapped"),
        (lambda m: m.assign(status=GOOD), "too few bad", "not yet due"),
        (lambda m: m.assign(status=m["status"].mask(m.index > 800, GOOD)), "too few bad", "status"),
        (lambda m: m.replace({"status": {GOOD: None}}), "too many bad", "good outcomes missing"),
        (lambda m: m.assign(amount=m["amount"] * 1.6), "shift", "amount has shifted"),
    ],
)
def test_a_fault_in_the_file_asks_for_a_look_and_not_a_refit(study, month, spoil, cause, words):
    found = checked(study, spoil(month))
    assert (found.verdict, found.findings[0].cause) == ("look", cause)
    assert words in found.reason


def test_a_dead_model_is_refitted_in_spite_of_a_few_gaps(study, month):
    found = checked(study, with_gaps(shuffled(month)))
    assert found.verdict == "refit" and causes(found)[0] == "auc"
    assert "gaps" in causes(found) and "no fault in the file" in found.reason
    assert found.findings[0].now == pytest.approx(0.5, abs=0.04)


def test_a_dead_model_is_refitted_whatever_the_bad_rate(study, month):
    found = checked(study, month.assign(status=np.where(month.index % 5 < 3, BAD, GOOD)))
    assert (found.verdict, causes(found)) == ("refit", ["auc", "too many bad"])


def test_a_few_more_gaps_in_a_mostly_blank_column_do_not_hide_a_dead_model(month):
    book = loans(6000)
    study = study_of(book.assign(income=book["income"].where(book.index % 8 == 0)))
    found = checked(
        study, shuffled(month).assign(income=month["income"].where(month.index % 14 == 0))
    )
    assert found.verdict == "refit" and "gaps" in causes(found)
    assert found.findings[0].now == pytest.approx(found.outcomes.model.roc_auc)


def test_a_model_that_costs_more_than_the_rule(study, month):
    bad = (month["arrears"] >= 2) & (month.index % 5 > 0)
    found = checked(study, month.assign(status=np.where(bad, BAD, GOOD)))
    assert found.verdict == "refit" and "cost" in causes(found)


def test_gaps_in_just_the_riskiest_rows_are_not_taken_for_a_weaker_model(study):
    month = loans(20_000, seed=2)
    risky = (month["arrears"] > 0) | (month["rate"] > 13)
    found = checked(study, month.assign(income=month["income"].mask(risky)))
    assert found.verdict == "look" and "auc" not in causes(found)


@pytest.mark.parametrize(("strength", "verdict"), [(0.5, "look"), (1, "refit"), (2, "look")])
def test_a_riskier_population_is_a_refit_unless_it_is_too_far_off(study, strength, verdict):
    month = loans(60_000, seed=2).drop(columns="status")
    log_odds = 0.12 * month["rate"] + 0.7 * month["arrears"] - 0.8 * np.log(month["income"])
    keep_probability = np.exp(0.75 * strength * (log_odds - log_odds.quantile(0.99)))
    found = checked(study, month[np.random.default_rng(0).random(len(month)) < keep_probability])
    assert found.verdict == verdict and "score" in causes(found)


@pytest.mark.parametrize("pair", list(combinations(["amount", "income", "rate", "arrears"], 2)))
def test_swapped_columns_are_named_and_never_a_refit(study, month, pair):
    swapped = month.rename(columns=dict([pair, pair[::-1]]))
    for found in (checked(study, swapped), checked(study, swapped.drop(columns="status"))):
        assert (found.verdict, causes(found)[0]) == ("look", "columns")
        assert all(name in found.reason for name in pair) and "before the list" in found.next_step


@pytest.mark.parametrize(("marker", "words"), [(-7, "special code -7"), (np.nan, "its gaps")])
@pytest.mark.parametrize("replacement", [0, 1])
def test_codes_or_gaps_written_as_a_number_are_a_fault(marker, words, replacement):
    def add_markers(book):
        is_marked = (book["arrears"] == 0) & (book.index % 2 == 0)
        return book.assign(arrears=book["arrears"].mask(is_marked, marker))

    study, month = study_of(add_markers(loans(5000))), add_markers(loans(3000, seed=2))
    assert checked(study, month).verdict == "ok"
    found = checked(study, month.replace({"arrears": {marker: replacement}}))
    assert (found.verdict, causes(found)[0]) == ("look", "filled") and words in found.reason


def test_a_month_of_open_loans_is_quiet_from_an_export_too(tmp_path):
    months = pd.date_range("2020-01", periods=20, freq="MS").strftime("%Y-%m-%d")
    book = loans(3000).assign(issued=np.tile(months, 150))
    book.loc[::97, "status"] = "Current"
    data = {"open": ["Current"], "date": "issued"}
    study = study_of(book, data=data, columns={"issued": {"role": "date"}})
    (tmp_path / "model.json").write_text(model_json(study.model.scorer), "utf-8")
    for scorer in (study.model.scorer, find_scorer(tmp_path / "model.json")):
        month = loans(1000, seed=2)
        assert check_month(month.assign(status="current"), scorer, {}).verdict == "ok"
        assert causes(check_month(month.assign(status="Sold"), scorer, {})) == ["labels"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m: pd.concat([m, m]), "repeats an earlier id"),
        (lambda m: pd.concat([m, m.tail(1).assign(loan_id="Total")]), "line of totals"),
        (lambda m: m.head(29), "has 29 rows"),
    ],
)
def test_a_file_that_cannot_be_trusted_stops_the_check(study, month, spoil, message):
    with pytest.raises(StudyError, match=message):
        checked(study, spoil(month))


@pytest.mark.parametrize("cause", STEPS)
@pytest.mark.parametrize("figure", [0.25, np.nan])
def test_every_cause_has_words_even_with_its_figures_withheld(study, cause, figure):
    if cause in ("scale", "shift", "jump", "score"):
        figure = 0.25  # these are no counts, and are never withheld
    finding = Finding(cause=cause, column="gender", values=("F", "M"), now=figure, before=0.1)
    check = check_month(loans(40), study.model.scorer, {})
    update = {"findings": (finding,), "verdict": "look", "advice_against": None}
    found = Page(check.model_copy(update=update), study.config, None).worded()
    assert found.reason.endswith((".", "?")) and not re.search("–|nan", found.reason)
    assert found.next_step.startswith("The next step")


def test_the_page_stands_alone_and_keeps_rare_values_out(lender, tmp_path):
    month = loans(900, seed=3)
    month.loc[:3, ["purpose", "gender"]] = "Zeppelin"
    month.loc[400:500, "purpose"] = "<b>Boat</b>"
    month.loc[100:300, "income"] = None
    month.to_csv(tmp_path / "march.csv", index=False)
    arguments = [
        "monitor",
        tmp_path / "march.csv",
        "--out",
        tmp_path / "check.html",
        "--study",
        lender,
        "--json",
    ]
    printed = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
    page, found = (tmp_path / "check.html").read_text("utf-8"), json.loads(printed)
    assert found["verdict"] == "look" and found["reason"].startswith("income has new gaps")
    assert "<main><h1>Look</h1>" in page and "<b>" not in page and "Zeppelin" not in page + printed
    for words in ("march.csv", f"{datetime.date.today():%B %Y}", "next step", "“<b>Boat</b>”"):
        assert words in html.unescape(page)
    assert set(re.findall(r'(?:src="|href="|url\()(\w+)', page)) == {"data"}


@pytest.fixture(scope="module")
def priced():
    """Besides its inputs, two columns price the decision, one sets the rule and one is cash."""
    study = study_of(
        with_prices(loans(5000)),
        columns={name: {"role": "left_out"} for name in ("amount", "limit", "calls", "earned")},
        costs={"miss": 4, "realised": "earned"},
        exposure="amount",
        other_exposures={"limit": {"value": "limit"}},
        priced_by="hedged",
        rule="calls > 70",
    )
    assert study.results.test.in_force.advice == "adopt"
    return study


def with_prices(book):
    random, bad = np.random.default_rng(len(book)), book["status"] == BAD
    return book.assign(
        limit=random.lognormal(10, 0.4, len(book)).round(),
        calls=random.integers(1, 100, len(book)),
        earned=np.where(bad, -0.6, 0.1) * book["amount"],
    )


def test_the_check_judges_the_list_in_force_at_its_own_prices(priced):
    book, tested = with_prices(loans(5000)), priced.results.test.in_force
    found = checked(priced, book[book["loan_id"].isin(priced.rows("test")["loan_id"])])
    assert (found.verdict, found.advice_against) == ("ok", None)
    assert "use this month’s list" in found.next_step
    assert found.outcomes.model.flagged == tested.flagged
    assert found.outcomes.model.cost == pytest.approx(tested.cost)
    assert found.outcomes.saving == pytest.approx(tested.over_baseline.share)
    assert found.outcomes.cash.model == pytest.approx(tested.realised.model)


SPOILS = {
    "in cents": lambda values: values * 100,
    "in thousands": lambda values: values / 1000,
    "zeros": lambda values: values * 0,
    "a default": lambda values: values.mask(values.index % 10 > 0, 1),
    "a far code": lambda values: values.mask(values.index % 10 == 0, 99_999_999),
    "gaps": lambda values: values.mask(values.index % 10 == 0),
}


@pytest.mark.parametrize("spoil", SPOILS)
@pytest.mark.parametrize("column", ["income", "rate", "amount", "limit", "calls"])
def test_spoil_any_column_that_decides_and_it_is_named(priced, column, spoil):
    month = with_prices(loans(1000, seed=3))
    month[column] = SPOILS[spoil](month[column])

    def listed():
        return make_list(month, priced.model.scorer, {}, top=None, everybody=False)

    if spoil == "gaps" and column in ("amount", "limit"):
        for command in (listed, lambda: checked(priced, month)):
            with pytest.raises(StudyError, match=rf"\({column}\) is blank"):
                command()
        return
    found = checked(priced, month)
    assert (found.verdict, found.findings[0].column) == ("look", column)
    assert column in found.reason and "correct the file" in found.next_step
    named = {name for _, name, _ in listed().attrs["surprises"]}
    assert named == {column} - {"calls"}  # the list does not read the rule


def test_blank_outcomes_leave_the_list_in_use(priced):
    month = with_prices(loans(3000, seed=2))
    month.loc[(month["status"] == GOOD) & (month.index % 2 == 0), "status"] = None
    found = checked(priced, month)
    assert found.verdict == "look" and causes(found)[:2] == ["open", "calibration"]
    assert found.findings[0].now == pytest.approx(month["status"].isna().mean())
    assert "use this month’s list" in found.next_step and "all in" in found.next_step
    assert checked(priced, month.assign(status=None)).verdict == "ok"


def test_as_many_blank_outcomes_as_the_study_had_are_no_finding():
    book, month = (
        one.assign(status=one["status"].mask(one.index % 5 == 0))
        for one in (loans(2000), loans(1000, seed=1))
    )
    assert checked(study_of(book), month).findings == ()


def test_real_cash_is_judged_where_the_month_has_it(priced):
    month = with_prices(loans(3000, seed=2))
    month["earned"] = np.where(month["status"] == BAD, -0.1, 0.3) * month["amount"]
    found = checked(priced, month)
    listed = make_list(month, priced.model.scorer, {}, top=None, everybody=False)["loan_id"]
    lost = month["earned"][month["loan_id"].isin(listed)].sum()
    assert (found.verdict, causes(found)) == ("look", ["cash"])
    assert f"earned {lost:,.0f} less than flagging nobody" in found.reason
    assert "set the study’s costs from the cash" in found.next_step
    for without in (month.drop(columns="earned"), month.assign(earned=month["earned"].shift())):
        page = Page(check_month(without, priced.model.scorer, {}), priced.config, None)
        assert page.check.verdict == "ok" and "Real cash was not checked" in page.html()


@pytest.mark.parametrize("spoil", ["in cents", "in thousands", "zeros", "a default", "a far code"])
def test_a_fault_in_the_cash_is_named_and_the_cash_is_not_judged(priced, spoil):
    month = with_prices(loans(3000, seed=2))
    month["earned"] = SPOILS[spoil](month["earned"])
    page = Page(check_month(month, priced.model.scorer, {}), priced.config, None)
    found = page.worded()
    assert (found.verdict, [one.column for one in found.findings]) == ("look", ["earned"])
    assert "correct the file" in found.next_step and "cash was not judged" in page.html()


def test_cash_with_the_wrong_sign_is_a_fault(priced):
    month = with_prices(loans(300, seed=2))
    found = checked(priced, month.assign(earned=-month["earned"] / 2))
    assert causes(found) == ["cash reversed"] and "correct the file" in found.next_step


def test_the_cash_of_open_loans_is_no_fault(priced):
    month = with_prices(loans(3000, seed=2))
    month.loc[::2, ["status", "earned"]] = None, 0
    assert causes(checked(priced, month)) == ["open"]


def test_a_fall_within_noise_is_said_to_be_so(priced):
    months = (checked(priced, with_prices(loans(200, seed))) for seed in range(1, 30))
    before = priced.results.validation.model.roc_auc
    found = next(one for one in months if one.outcomes.model.roc_auc < before - 0.05)
    assert found.verdict == "ok" and "auc" in [one.cause for one in found.within_noise]
    assert f"fallen to {found.outcomes.model.roc_auc:.2f}" in found.reason
    assert "within noise" in found.reason


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda m: m.assign(amount=m["amount"] * 1.6), "have really changed"),
        (lambda m: m.replace({"status": {BAD: "Default"}}), "does not depend on the outcomes"),
        (shuffled, "have the new model approved"),
    ],
)
def test_the_next_step_fits_the_finding(priced, spoil, words):
    assert words in checked(priced, spoil(with_prices(loans(3000, seed=2)))).next_step


@pytest.mark.parametrize(
    ("advice", "words"),
    [
        ("keep", "better than today’s rule"),
        ("blanket", "a blanket policy"),
        ("constant", "the prices alone"),
        ("cash", "did not bear it out"),
    ],
)
def test_each_advice_against_the_model_has_its_words(priced, advice, words):
    check = check_month(with_prices(loans(40)), priced.model.scorer, {})
    found = Page(check.model_copy(update={"advice_against": advice}), priced.config, None).worded()
    assert words in found.reason and "leave the list unused" in found.next_step


def test_a_new_figure_without_a_head_count_stops_the_check(priced, monkeypatch):
    monkeypatch.setattr(drift, "Rate", lambda **rate: Rate(**rate | {"rows": 3}))
    with pytest.raises(StudyError, match=r"Rate\.rows does not say"):
        checked(priced, with_prices(loans(300)))


def test_a_study_with_no_costs_has_a_page_too():
    study = study_of(loans(1000), costs=None)
    page = Page(check_month(loans(300, seed=1), study.model.scorer, {}), study.config, None).html()
    assert "<h1>Carry on</h1>" in page and ">Cost<" not in page
    assert "set the costs" in page and "use this month" not in page


@pytest.fixture(scope="module")
def panel():
    """A client column and no id, so that a client may have many rows."""
    book = loans(4000)
    book.loc[:40, "amount"] = 300_000
    return study_of(book, data={"id": None, "client": "loan_id"}, rule="amount > 200000")


@settings(max_examples=10)
@given(
    people=st.integers(1, 9),
    status=st.sampled_from([BAD, GOOD, "Zeppelin", None]),
    rate=st.sampled_from([5, 25, 9999]),
    gender=st.sampled_from(["Zeppelin", None, "F"]),
)
def test_a_few_clients_with_many_rows_are_never_described(panel, people, status, rate, gender):
    planted = loans(people).loc[np.repeat(range(people), 37)]
    planted = planted.assign(loan_id="lone" + planted["loan_id"], status=status, gender=gender)
    planted = planted.assign(purpose="Zeppelin", income=np.nan, amount=300_000, rate=rate)
    found = checked(panel, pd.concat([loans(1500, seed=1), planted]))

    assert "Zeppelin" not in found.to_json() and "9999" not in str(
        [f.values for f in found.findings]
    )
    assert {one.group for one in found.flagged} == {None, "F", "M"}
    assert not found.without_outcome > 0 and found.rows == found.outcomes.model.rows
    for one in found.inputs:
        assert not one.new_codes > 0 and not one.gaps > 0
    for one in found.findings:
        assert one.cause not in ("gaps", "codes", "far", "labels") or np.isnan(one.now)
    if status in (BAD, GOOD):  # only they meet the rule
        rule = found.outcomes.baseline
        assert np.isnan(
            [rule.flagged, rule.caught, rule.recall, rule.cost, found.outcomes.saving]
        ).all()


def test_a_withheld_group_is_not_given_away_by_the_total_or_by_the_study(month):
    book = loans(4000)
    book.loc[:149, "gender"] = month.loc[:29, "gender"] = "X"
    found = checked(study_of(book), month)
    withheld = {one.group for one in found.flagged if np.isnan(one.rate)}
    assert "X" in withheld and len(withheld) == 2
    assert np.isnan(next(one.in_study for one in found.outcomes.false_alarms if one.group == "X"))


def test_outcomes_too_few_to_show_leave_each_group_s_share_flagged(study, month):
    month.loc[(month["gender"] == "M") & (month.index > 30), "status"] = "Fully Paid"
    found = checked(study, month)
    assert [one.group for one in found.flagged[1:] if one.rate > 0] == ["F", "M"]
    assert all(np.isnan(one.rate) for one in found.outcomes.false_alarms)
