"""In a private study, subtracting one published figure from another reveals no client."""

import re
from itertools import combinations

import numpy as np
import pytest
from books import loans, study_of
from hypothesis import given
from hypothesis import strategies as st
from pages import BROKEN, as_text, read_report

from credit_study.analysis.costs import Pricing
from credit_study.report.topics import explorer, threshold
from credit_study.study.privacy import Gate
from credit_study.study.register import ListRegister

FALSE_ALARM = 10_000
EXPERIMENTS = [{"id": "A"}, {"id": "B", "model": "spline"}, {"id": "C", "model": "scorecard"}]


def analyse_priced_book(public, seed=0):
    """A miss costs whole units plus a fraction that identifies its loan."""
    book = loans(4000, seed)
    book["stake"] = 4 * book["amount"] + (np.arange(len(book)) + 1) ** 0.5 % 1
    costs = {"miss": "stake", "false_alarm": FALSE_ALARM}
    settings = {"costs": costs, "experiments": EXPERIMENTS, "champion": "A", "reference": "B"}
    settings["compare"] = {"column": "gender", "groups": ["F", "M"]}
    return study_of(book, public=public, columns={"stake": {"role": "left_out"}}, **settings)


def list_validation_costs(study):
    results, marks = study.results, study.results.thresholds
    records = [*marks.table, marks.half, marks.best_f2, marks.search.searched, marks.search.theory]
    records += [*results.finalists.values(), *results.fairness.options]
    records += [*results.validation.lists.values(), results.validation.nobody]
    costs = [*marks.curve.cost, *results.validation.gains.cost, *(one.cost for one in records)]
    return [cost for cost in costs if cost >= 0]


def count_recovered_stakes(study, costs, part="validation"):
    """A difference with one bad loan in it is that loan's stake, less whole false alarms."""
    rows = study.rows(part)
    stakes = rows.loc[rows["bad"], "stake"].to_numpy() % FALSE_ALARM
    differences = np.unique(np.subtract.outer(costs, costs) % FALSE_ALARM)
    return int((np.abs(np.subtract.outer(stakes, differences)).min(axis=1) < 1e-4).sum())


@pytest.mark.parametrize("seed", range(3))
def test_no_two_costs_differ_by_one_bad_loan(seed):
    study = analyse_priced_book(public=False, seed=seed)
    assert len(study.results.thresholds.curve.cost) >= 5
    assert count_recovered_stakes(study, list_validation_costs(study)) == 0
    assert count_recovered_stakes(study, study.results.test.gains.cost, "test") == 0
    model = study.results.validation.model
    axes = threshold.curve(study).canvas("wide").axes[0]
    profits = np.concatenate([line.get_ydata() for line in axes.lines])
    assert count_recovered_stakes(study, model.profit + model.cost - profits) == 0


def test_the_same_search_recovers_stakes_from_a_public_study():
    study = analyse_priced_book(public=True)
    assert count_recovered_stakes(study, list_validation_costs(study)) > 10


@pytest.mark.parametrize("capacity", [None, 0.3])
def test_no_two_thresholds_differ_by_under_ten_of_an_outcome(capacity):
    study = study_of(loans(6000), rule="arrears >= 2", capacity=capacity)
    results, model = study.results, study.results.validation.model
    bad, good, marks = model.bad, model.rows - model.bad, results.thresholds
    records = [model, *marks.table, marks.half, marks.best_f2, marks.search.searched]
    records += [*results.cost_ratios, *results.explorer["count"]]
    gains = results.validation.gains
    rates = [(one.recall, one.false_alarm_rate) for one in records]
    rates += zip(gains.recall, gains.false_alarm_rate, strict=True)
    counts = [(recall * bad, rate * good) for recall, rate in rates if recall >= 0]
    for cost, f2 in zip(marks.curve.cost, marks.curve.f2, strict=True):
        # cost = 4·(bad − caught) + alarms, and f2 = 5·caught ÷ (4·bad + caught + alarms)
        caught = f2 * cost / (5 - 5 * f2)
        counts.append((caught, cost - 4 * (bad - caught)))
    distinct = np.unique(np.round(counts), axis=0)
    steps = np.abs([first - second for first, second in combinations(distinct, 2)])
    assert len(distinct) > 10 and not ((steps > 0) & (steps < 10)).any()

    withheld = [one for one in results.explorer["count"] if np.isnan(one.recall)]
    assert withheld and all(np.isnan([one.costs["by_risk"], one.saving]).all() for one in withheld)
    panel = explorer.explorer(study)
    assert "NaN" not in panel.html and "are withheld if" in as_text(panel)


@given(st.lists(st.integers(0, 600), max_size=30), st.sampled_from([1, 3]))
def test_admitted_prefixes_differ_by_ten_clients_of_each_outcome_or_none(lengths, rows_per_client):
    indices = np.arange(600)
    clients = indices // rows_per_client
    bad = clients % 4 == 0
    register = ListRegister(Gate(clients, 10), bad, Pricing(4), by_exposure=False)
    admitted = [length for length in lengths if register.admit(indices < length) >= 10]
    for start, end in combinations(sorted({0, 600, *admitted}), 2):
        for outcome in (bad, ~bad):
            assert not 0 < len(set(clients[start:end][outcome[start:end]])) < 10


@pytest.mark.parametrize(("by_exposure", "expected"), [(False, np.inf), (True, 1)])
def test_lists_that_are_not_nested_clash_only_over_amounts(by_exposure, expected):
    indices = np.arange(600)
    register = ListRegister(Gate(indices, 10), indices % 4 == 0, Pricing(4), by_exposure)
    register.add(indices < 300)
    assert register.admit((indices > 0) & (indices < 302) & (indices != 300)) == expected


@pytest.mark.parametrize("lone_list", ["baseline", "model"])
def test_a_policy_that_catches_one_bad_loan_does_not_reveal_its_stake(lone_list):
    book = loans(3000).assign(stake=lambda book: 4 * book["amount"] + 0.123)
    settings = {"columns": {"stake": {"role": "left_out"}}}
    settings["costs"] = {"miss": "stake", "false_alarm": FALSE_ALARM, "realised": "stake"}
    rows = study_of(book, **settings).rows("test")
    lone = rows.loc[rows.loc[rows["bad"], "score"].idxmax()]
    if lone_list == "baseline":
        settings["rule"] = f"income == {lone['income']}"
    else:
        settings["threshold"] = lone["score"] - 1e-9
    study = study_of(book, **settings)
    test = study.results.test
    costs = [test.nobody.cost, test.baseline.cost, test.model.cost, *test.gains.cost]
    assert count_recovered_stakes(study, [cost for cost in costs if cost >= 0], "test") == 0
    assert np.isnan(test.realised.over_nobody) and test.baseline.cost >= 0
    text = read_report(study, draw=True)
    assert ("the model’s profit is withheld" in text) == (lone_list == "model")


@pytest.mark.parametrize("seed", range(3))
def test_no_two_score_bins_differ_by_under_ten_bad_loans(seed):
    results = study_of(loans(6000, seed), rule="arrears >= 2").results
    part, bins = results.validation, results.calibration
    caught = [recall * part.model.bad for recall in part.gains.recall]
    for table in (bins.fixed, bins.deciles, part.ratings):
        caught += np.cumsum([band.bad for band in reversed(table)]).tolist()
    steps = np.diff(np.unique(np.round([count for count in caught if count >= 0])))
    assert len(bins.deciles) >= 4 and steps.min() >= 10


def test_a_list_that_misses_one_bad_loan_does_not_reveal_its_exposure():
    book, settings = loans(3000), {"exposure": "amount", "rule": "arrears >= 2"}
    rows = study_of(book, **settings).rows("test")
    threshold = rows.loc[rows["bad"], "score"].min() + 1e-9
    study = study_of(book, threshold=threshold, **settings)
    costs = {(entry.list, entry.pricing): entry.cost for entry in study.results.test.ledger}
    assert costs["baseline", "exposure"] > 0
    assert np.isnan(costs["by_risk", "exposure"])
    text = read_report(study, draw=True)
    assert "so its savings are withheld" in text and not re.search(BROKEN, text)
    assert "takes the riskiest loans, shows no clear saving" not in text


def test_the_fairness_options_do_not_publish_a_cost_that_is_withheld():
    book = loans(3000).assign(stake=lambda book: 4 * book["amount"] + 0.123)
    settings = {"columns": {"stake": {"role": "left_out"}}}
    settings["costs"] = {"miss": "stake", "false_alarm": FALSE_ALARM}
    settings["compare"] = {"column": "gender", "groups": ["F", "M"]}
    rows = study_of(book, **settings).rows("validation")
    threshold = rows.loc[rows["bad"], "score"].min() + 1e-9
    results = study_of(book, threshold=threshold, **settings).results
    assert np.isnan([results.validation.model.cost, results.fairness.options[0].cost]).all()
