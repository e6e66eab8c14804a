"""What the report judges is the policy in force, and what it prints is what was measured."""

import re

import numpy as np
import pytest
from books import loans, study_of
from pages import read_report

from credit_study.operate.score import make_list
from credit_study.report.topics import baselines, fairness


@pytest.mark.parametrize(
    ("priced_by", "verdict"), [("count", "no gap"), ("exposure", "gap"), ("hedged", "gap")]
)
def test_the_audit_searches_the_list_that_score_writes(priced_by, verdict):
    book = loans(6000)
    book["balance"] = book["amount"] * np.where(book["gender"] == "F", 3, 1)
    columns = {"balance": {"role": "left_out"}, "amount": {"role": "left_out"}}
    study = study_of(book, columns=columns, exposure="balance", priced_by=priced_by)
    found, rows = study.results.fairness, study.rows("validation")
    assert found.verdict == verdict
    if verdict == "no gap":
        return
    listed = make_list(book, study.model.scorer, {}, top=None, everybody=False)["loan_id"]
    good = rows[~rows["bad"]]
    rates = good["loan_id"].isin(listed).groupby(good["gender"]).mean()
    assert found.compared.ratio == pytest.approx(rates["F"] / rates["M"])
    assert found.options[0].cost == study.results.validation.in_force.cost
    assert found.proxy.column == "balance"
    assert f"flagged {study.results.test.in_force.ratio:.2f} times" in fairness.brief(study)
    assert "No gap was found" not in read_report(study)


@pytest.mark.parametrize("threshold", ["auto", "search", 0.25])
def test_every_varied_cost_keeps_the_kind_of_policy(threshold):
    losses = [0.3, 0.6, 1.2, 2.5, 5, 10]
    costs = {"miss": "loss * amount", "false_alarm": "0.15 * amount * term / 36"}
    costs |= {"assume": {"loss": 0.6}, "vary": {"loss": losses}}
    book = loans(6000)

    study = study_of(book, public=True, costs=costs, threshold=threshold)
    rows, assumptions = study.rows("validation"), study.results.assumptions
    assert assumptions[1].model == pytest.approx(study.results.validation.model.profit)
    flag_rates = [one.flag_rate for one in assumptions]
    assert flag_rates == sorted(flag_rates)
    assert (len(set(flag_rates)) == 1) == (threshold == 0.25)
    if threshold == "auto":
        for loss, flag_rate in zip(losses, flag_rates, strict=True):
            flags = rows["score"] * loss > (1 - rows["score"]) * 0.15 * rows["term"] / 36
            assert flag_rate == pytest.approx(flags.mean())


def test_a_private_study_shows_varied_costs_before_the_marked_thresholds():
    # At a loss of 2.4, the break-even is just below the table's threshold of 0.3.
    costs = {"miss": "loss * amount", "false_alarm": "amount", "assume": {"loss": 6}}
    study = study_of(loans(6000), costs=costs | {"vary": {"loss": [2.4, 6]}})
    assert np.isfinite([one.model for one in study.results.assumptions]).all()
    assert 0.3 not in [one.threshold for one in study.results.thresholds.table]


def test_a_varied_cost_at_which_a_search_would_win_keeps_its_break_even():
    costs = {"miss": "loss * amount", "false_alarm": "amount", "assume": {"loss": 0.02}}
    costs["vary"] = {"loss": [0.02, 2]}
    experiments = [{"id": "A", "class_weight": True}]  # its scores are too high
    study = study_of(loans(6000), public=True, costs=costs, experiments=experiments)
    assert study.results.policy.kind == "own"
    expected = (study.rows("validation")["score"] > 1 / 3).mean()
    assert study.results.assumptions[1].flag_rate == pytest.approx(expected)


@pytest.mark.parametrize("public", [True, False])
def test_a_short_rule_names_the_labels_of_a_coded_category(public):
    book, random = loans(6000)[["loan_id", "income"]], np.random.default_rng(0)
    book["school"] = random.choice([1, 2, 3, 4], len(book))
    book.loc[:11, "school"] = 7
    is_bad = random.random(len(book)) < np.where(book["school"] >= 3, 0.6, 0.02)
    book["status"] = np.where(is_bad, "Charged Off", "Fully Paid")
    columns = {"school": {"role": "category", "codes": {3: "high school", 4: "other"}}}
    study = study_of(book, public=public, columns=columns)
    line = re.search("- school: (.*)", baselines.short_rule(study))[1]
    assert line == (
        "3 (high school), 4 (other) or 7." if public else "3 (high school) or 4 (other)."
    )
    codes = [int(code) for code in re.findall(r"\d", line)]
    if public:
        expected = study.rows("test")["school"].isin(codes).sum()
        assert study.results.test.short_rule.flagged == expected
    else:  # the model's list differs from it only by the few clients with code 7
        assert "picks almost the same loans" in baselines.short_rule_share(study)
