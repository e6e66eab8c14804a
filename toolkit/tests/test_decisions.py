"""Whole studies in which a default once gave a false result, or in which money is at stake."""

import re

import numpy as np
import pandas as pd
import pytest
from books import analyse, edit, loans, study_of, taiwan_with
from pages import BROKEN, TEMPLATE, TOOLKIT, read_page, read_report
from pytest import approx
from sklearn.metrics import roc_auc_score

from credit_study.report.topics import outcome
from credit_study.study import choices

PLAN = [{"id": "A", "inputs": "rate"}, {"id": "B"}, {"id": "C", "like": "B", "model": "spline"}]


def text_of(study, project=TEMPLATE, **options):
    text = read_report(study, project, **options)
    assert not re.search(BROKEN, text), re.search(rf".*({BROKEN}).*", text)[0]
    return text


def with_outcome(book, log_odds):
    bad = np.random.default_rng(1).random(len(book)) < 1 / (1 + np.exp(-log_odds))
    return book.assign(status=np.where(bad, "Charged Off", "Fully Paid"))


def test_the_rule_and_the_costs_see_a_value_that_the_model_takes_for_a_code():
    book = loans(3000)
    book["arrears"] = np.random.default_rng(0).choice([0, 1, 2, 3, 4, 999], len(book))
    book = with_outcome(book, np.where(book["arrears"] > 3, 0.5, -3))
    study = study_of(
        book,
        public=True,
        rule="late > 3",
        features={"late": {"value": "arrears"}},
        costs={"miss": "4 + 0 * arrears"},
    )
    rows, found = study.rows("test"), study.results
    assert [one.code for one in found.exploration.special_codes] == ["999"]
    assert found.test.baseline.flagged == (rows["arrears"] > 3).sum()
    assert found.test.advice == "keep"


@pytest.fixture(scope="module")
def explored():
    return study_of(
        loans(4000), public=True, rule="arrears >= 2", exposure="amount", experiments=PLAN
    )


@pytest.mark.parametrize(("miss", "capacity"), [(1, None), (4, 0.1), (20, None), (50, 0.02)])
def test_the_champion_ignores_costs_and_the_explorer_agrees_with_a_build(explored, miss, capacity):
    settings = {"rule": "arrears >= 2", "exposure": "amount", "experiments": PLAN}
    study = study_of(loans(4000), public=True, costs={"miss": miss}, capacity=capacity, **settings)
    built, part = study.results, study.results.validation
    assert built.champion == explored.results.champion
    for by, grid in explored.results.explorer.items():
        found = next(one for one in grid if (one.ratio, one.capacity) == (miss, capacity or 1))
        case = part.cases[by]
        assert (found.costs[by.list], found.advice) == (approx(case.cost), case.advice)
        assert found.saving == approx(case.over_baseline.share)
        assert by != "count" or found.threshold == built.threshold
    lists = (part.model, part.reference, *part.lists.values())
    assert max(one.flag_rate for one in lists) <= (capacity or 1)
    curve = dict(zip(built.thresholds.curve.threshold, built.thresholds.curve.cost, strict=True))
    for mark in (built.thresholds.half, built.thresholds.search.searched):
        assert curve[mark.threshold] == mark.cost
    text_of(study)


def test_both_pricings_by_hand(explored):
    train, test, found = explored.rows("train"), explored.rows("test"), explored.results.test
    miss = 4 * test["amount"] / train.loc[train["bad"], "amount"].mean()
    by_loss, rule = test["score"] * miss > 1 - test["score"], test["arrears"] >= 2

    def cost(flags):
        return miss[test["bad"] & ~flags].sum() + (flags & ~test["bad"]).sum()

    priced, case = found.by_exposure, found.cases["exposure"]
    assert priced.count_list.cost == approx(cost(test["flagged"]))
    assert (priced.model.cost, priced.baseline.cost) == approx((cost(by_loss), cost(rule)))
    assert case.over_baseline.share == approx(1 - cost(by_loss) / cost(rule))
    owed = test["amount"] * test["bad"]
    assert case.exposure_share == approx(owed[by_loss].sum() / owed.sum())


def test_at_the_tipping_point_the_model_and_the_rule_cost_the_same(explored):
    test = explored.results.test
    ours, theirs = (
        4 * test.tipping_point * one.missed + one.false_alarms
        for one in (test.model, test.baseline)
    )
    assert ours == approx(theirs)


def test_the_short_rule_is_found_and_is_the_rule_that_is_printed():
    book = loans(6000)
    risky = (book["rate"] > 20) | ((book["purpose"] == "Car") & (book["term"] > 36))
    study = study_of(with_outcome(book, np.where(risky, 1, -4)), public=True)
    rows, text = study.rows("test"), text_of(study)
    by_hand = (rows["rate"] > 20) | ((rows["purpose"] == "Car") & (rows["term"] > 36))
    assert study.results.test.short_rule.flagged == by_hand.sum()
    assert "- rate: over 20." in text and "purpose: “Car”" in text


def test_under_a_capacity_the_short_rule_still_picks_and_does_not_draw_lots():
    test = study_of(loans(6000), public=True, costs={"miss": 50}, capacity=0.1).results.test
    assert test.short_rule.precision > 2 * test.short_rule.bad_rate


def test_a_compared_pair_works_in_either_order_and_by_its_edges():
    book = loans(6000)
    book["age"] = (60 - 1.5 * book["rate"]).round()
    columns = {"age": {"role": "audit", "bands": [30, 40]}}
    found = [
        study_of(book, public=True, columns=columns, compare={"column": "age", "groups": groups})
        for groups in (["18-30", "41+"], ["over 40", "up to 30"])
    ]
    assert found[0].results.fairness == found[1].results.fairness
    assert found[0].results.fairness.compared.ratio.low > 1
    assert "No gap" not in text_of(found[1])


def test_a_fairness_option_can_be_champion(tmp_path):
    settings = {"champion": "E17-fair4", "priced_by": "count"}
    study = analyse(taiwan_with(tmp_path, ["E06", "E12", "E13", "E17"], **settings))
    base, *_, listed = study.results.fairness.options
    model = study.results.validation.model
    assert (model.cost, model.ratio) == (listed.cost, listed.ratio)
    assert model.ratio < 1.15 < base.ratio
    assert "AGE" not in study.results.inputs
    assert "which it uses in training" in text_of(study)


def test_the_default_report_has_its_ending(taiwan):
    text = text_of(taiwan)
    for claim in (
        "That list beats today’s rule under all six pricings.",
        "**Recommendation.** Use the hedged list.",
        "The threshold is 1/6 (about 0.167), the break-even point",
        "puts a false alarm at NT$9,700",
        "Under today’s rule that share is higher still, at 24%.",
    ):
        assert claim in text
    sentences = [line for line in text.splitlines() if " | " not in line and "**Type" not in line]
    assert not re.search(r"(?<!Experiment )\bE\d\d\b", " ".join(sentences))


def test_only_splines_and_a_range_over_many_grades():
    book = loans(20_000)
    grade = (book["rate"].rank(pct=True) * 30).apply(np.ceil).astype(int)
    book["purpose"] = "G" + grade.astype(str).str.zfill(2)
    study = study_of(
        book[["loan_id", "purpose", "status"]], experiments=[{"id": "S", "model": "spline"}]
    )
    rates = study.rows("train").groupby("purpose")["bad"].mean()
    assert study.results.reference == "S"
    assert f"ranges from {rates.min():.0%} to {rates.max():.0%} by purpose" in text_of(study)


def test_one_input_that_brings_most_of_the_lead_is_named_with_the_result_without_it():
    book = loans(4000)
    study = study_of(with_outcome(book, -2 + 0.3 * (book["rate"] - 15)))
    without = study.results.test.without_input
    assert without.column == "rate" and without.roc_auc == approx(0.5, abs=0.07)
    assert text_of(study).count("One input, rate, brings most of the model’s lead") >= 2


def test_a_rare_outcome_in_a_private_book_still_renders():
    book = with_outcome(loans(12_000), np.full(12_000, -5.0))
    assert "Keep to" in text_of(study_of(book, costs={"miss": 50}), draw=True)


def test_without_costs_nothing_is_claimed():
    study = study_of(loans().drop(columns="gender"), costs=None)
    text = text_of(study, draw=True)
    assert study.results.threshold is None and study.results.test.saving is None
    assert "Set the costs first." in text and "has no audit column" in text
    assert not re.findall(r"cheaper than|The threshold is \d", text)
    assert not re.findall(r"(?i)taiwan|\bcall(s|ed|ing)?\b", text)


def test_f2_chooses_the_threshold():
    study = study_of(loans(3000), public=True, costs=None, objective="f2")
    found = study.results
    assert found.validation.model.f2 == approx(max(found.thresholds.curve.f2))
    assert "where F2 is highest" in text_of(study)
    assert found.cost_ratios[0].threshold > found.cost_ratios[-1].threshold


def test_a_large_book_is_compared_on_a_sample_and_its_champion_fitted_on_all(monkeypatch):
    whole = study_of(loans(4000), public=True)
    monkeypatch.setattr(choices, "COMPARED_ROWS", 1000)
    sampled = study_of(loans(4000), public=True)
    assert sampled.results.test.model.roc_auc == whole.results.test.model.roc_auc
    assert sampled.results.experiments != whole.results.experiments
    assert "use 1,000 of the train rows" in text_of(sampled)


@pytest.mark.parametrize(
    ("theirs", "order"),
    [
        (lambda rate: 900 - 10 * rate, "lower is worse"),
        (lambda rate: "B" + (rate // 2).astype(int).astype(str), "higher is worse"),
        (lambda rate: pd.cut(rate, 3, labels=["low", "medium", "high"]).astype(str), "by bad rate"),
    ],
)
def test_a_benchmark_is_no_input_and_is_ranked_the_right_way(theirs, order):
    book = loans(6000)
    book["theirs"] = theirs(book["rate"])
    role = "amount" if order == "lower is worse" else "category"
    study = study_of(book, public=True, columns={"theirs": {"role": role}}, benchmark="theirs")
    found, rows = study.results.test.benchmark, study.rows("test")
    risk = rows.groupby("theirs")["rate"].transform("mean")
    assert "theirs" not in study.results.inputs and found.order == order
    assert found.roc_auc == approx(roc_auc_score(rows["bad"], risk))
    assert found.lead == approx(study.results.test.model.roc_auc - found.roc_auc)
    assert found.swap.ours.rows == found.swap.theirs.rows
    assert "the model reads rate, which repeats that score" in text_of(study)


@pytest.mark.parametrize(("loss", "advice"), [(4, "adopt"), (0.1, "cash")])
def test_the_recommendation_follows_the_cash(loss, advice):
    book = loans(8000)
    book["cash"] = np.where(book["status"] == "Charged Off", -loss, 1) * book["amount"]
    costs = {"miss": "k * amount", "false_alarm": "amount", "realised": "cash"}
    costs |= {"assume": {"k": 4}, "vary": {"k": [2, 4]}}
    columns = {"cash": {"role": "left_out"}}
    study = study_of(
        book, columns=columns, costs=costs, rule="purpose in ('Car', 'Café')", capacity=0.5
    )
    rows, found, text = study.rows("test"), study.results, text_of(study, draw=True)
    assert found.test.realised.model == approx(rows.loc[~rows["flagged"], "cash"].sum())
    assert found.test.realised.nobody == approx(rows["cash"].sum())
    assert found.assumptions[1].model == approx(found.validation.model.profit)
    assert found.test.advice == advice
    assert ("Do not adopt the model" in text) == (advice == "cash")
    assert (
        "is to flag the loans for which purpose in ('Car', 'Café') holds" in text
        and "profit runs from" in text
    )
    assert "riskiest, and stop" not in text and "cheaper" not in text


def test_a_summary_with_two_pricings_still_gives_the_cash():
    book = loans(4000)
    book["cash"] = np.where(book["status"] == "Charged Off", 0, book["amount"])
    costs, columns = {"miss": 4, "realised": "cash"}, {"cash": {"role": "left_out"}}
    study = study_of(book, columns=columns, costs=costs, exposure="amount", rule="arrears > 2")
    assert re.search("In real cash, the list by risk earned .* less than", outcome.headline(study))


def test_the_loans_example(tmp_path):
    example = TOOLKIT / "examples" / "loans"
    (tmp_path / "study.yml").write_bytes((example / "study.yml").read_bytes())
    edit(tmp_path, {"path": str(example / "credit_data.csv")})
    study = analyse(tmp_path)
    test = study.results.test
    assert study.results.policy.kind == "own"
    assert (test.nobody.profit, test.model.profit) == approx((-16_000, 77_000), abs=6000)
    text_of(study)
    assert "the best single threshold" in read_page(study, example / "index.qmd")


def test_a_study_in_time_has_periods_that_add_up_and_hides_a_lone_date():
    book, random = loans(3000), np.random.default_rng(0)
    book["customer"] = random.integers(900, size=len(book))
    days = random.integers(900, size=len(book)).astype("m8[D]")
    book["issued"] = np.datetime64("2020-01-01") + days
    book.loc[0, "issued"] = np.datetime64("2003-03-17")
    columns = {"customer": {"role": "id"}, "issued": {"role": "date"}}
    study = study_of(book, columns=columns, data={"date": "issued", "client": "customer"})
    test, text = study.results.test, text_of(study, draw=True)
    assert sum(period.rows for period in test.periods) == test.model.rows
    assert "also appear earlier" in text and "made-up typical" in text
    assert not re.search(r"\b2003\b", text + study.results.to_json())


def test_a_split_in_time_has_its_own_correction_for_shared_rows():
    book = loans(3000).assign(
        issued=np.repeat(pd.date_range("2020-01", periods=30, freq="MS"), 100)
    )
    settings = {"columns": {"issued": {"role": "date"}}, "data": {"date": "issued"}}
    first, second = (
        one.folds for one in study_of(book, experiments=PLAN[:2], **settings).results.experiments
    )
    held_out = np.mean([1, 1 / 2, 1 / 3, 1 / 4, 1 / 5])
    differences = np.subtract(first.log_loss, second.log_loss) / np.mean(first.log_loss)
    half_width = 2.776 * differences.std(ddof=1) * np.sqrt(1 / 5 + held_out)
    gain = second.gain(first, "log_loss")
    assert gain.high - gain == approx(half_width, rel=0.001)
