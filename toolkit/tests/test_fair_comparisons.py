"""Books on which an unfair comparison would give a false verdict."""

import numpy as np
import pytest
from books import loans, study_of
from pytest import approx


def with_outcome(book, log_odds):
    bad = np.random.default_rng(1).random(len(book)) < 1 / (1 + np.exp(-log_odds))
    return book.assign(status=np.where(bad, "Charged Off", "Fully Paid"))


@pytest.mark.parametrize("role", ["amount", "left_out"])
def test_a_bureau_s_code_for_no_file_counts_as_a_blank(role):
    book, random = loans(3000), np.random.default_rng(0)
    score = (750 - 6 * book["rate"] - 30 * book["arrears"]).round()
    thin, found = random.random(len(book)) < 0.15, {}
    for code in (np.nan, 9999, 0):
        coded, columns = book.assign(bureau=score.mask(thin, code)), {"bureau": {"role": role}}
        found[code] = study_of(coded, columns=columns, benchmark="bureau").results.test.benchmark
    blank, nines, zero = found.values()
    assert blank.lead == nines.lead == zero.lead
    assert (blank.no_score, nines.no_score, zero.no_score) == ((), ("9999",), ("0",))


@pytest.mark.parametrize(("noise", "named"), [(1, ("rate",)), (20, ())])
def test_inputs_that_repeat_the_benchmark_are_named(noise, named):
    book = loans(3000)
    level = book["rate"] + np.random.default_rng(1).normal(0, noise, len(book))
    book["grade"] = "G" + (level.rank(pct=True) * 30).astype(int).astype(str)
    study = study_of(book, columns={"grade": {"role": "category"}}, benchmark="grade")
    assert study.results.test.benchmark.repeated_by == named


def test_with_no_signal_prices_alone_do_not_earn_an_adopt():
    book = with_outcome(loans(6000), -1.4)
    costs = {"miss": "0.6 * amount", "false_alarm": 1400}
    case = study_of(book, costs=costs).results.test.in_force
    assert case.over_baseline.side == "above"
    assert case.advice == "constant"


def test_the_reference_gets_the_champion_s_policy():
    plan = [{"id": "plain"}, {"id": "twin"}]
    costs = {"miss": "0.6 * amount", "false_alarm": 1400}
    found = study_of(loans(4000), costs=costs, experiments=plan, champion="twin").results
    assert (found.reference, found.policy.kind) == ("plain", "own")
    assert found.test.over_reference.amount == 0


@pytest.mark.parametrize("seed", range(4))
def test_one_input_is_blamed_only_where_the_quoted_rows_bear_it_out(seed):
    book = loans(900, seed)
    found = study_of(with_outcome(book, -1.5 + 0.15 * (book["rate"] - 15) + 0.4 * book["arrears"]))
    for part in (found.results.validation, found.results.test):
        halved = (
            part.without_input and part.without_input.roc_auc - 0.5 < (part.model.roc_auc - 0.5) / 2
        )
        assert ("one input" in part.concerns) == bool(halved)


@pytest.mark.parametrize("capacity", [None, 0.2])
def test_the_hedged_list_and_the_ledger_by_hand(capacity):
    other = {"income": {"value": "income"}}
    settings = {"exposure": "amount", "other_exposures": other, "priced_by": "hedged"}
    study = study_of(loans(4000), public=True, rule="arrears >= 3", capacity=capacity, **settings)
    train, test, found = study.rows("train"), study.rows("test"), study.results.test
    bad, good = train[train["bad"]], train[~train["bad"]]
    miss = {name: 4 * test[name] / bad[name].mean() for name in ("amount", "income")}
    grown = test["amount"] / good["amount"].mean()
    prices = {
        "count": (4, 1),
        "exposure": (miss["amount"], 1),
        "exposure_half_alarm": (miss["amount"], (1 + grown) / 2),
        "exposure_all_alarm": (miss["amount"], grown),
        "other_income": (miss["income"], 1),
    }
    gain = sum(test["score"] * m - (1 - test["score"]) * c for m, c in prices.values())
    hedged = (gain > 0) & (gain.rank(ascending=False) <= (capacity or 1) * len(test))
    costs = {
        name: np.where(test["bad"], m, c)[hedged != test["bad"]].sum()
        for name, (m, c) in prices.items()
    }
    assert (test["flagged"] == hedged).all()
    assert {one.pricing: one.cost for one in found.ledger if one.list == "hedged"} == approx(costs)
    assert found.in_force.cost == approx(np.mean(list(costs.values())))
    assert found.in_force.prevented[-1] == approx(found.in_force.over_baseline.share)
    assert found.model.cost == found.cases["count"].cost != found.lists["hedged"].cost
    assert study.info.threshold is None
