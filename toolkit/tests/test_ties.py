"""One tie-break for the study, `score` and `monitor`, which no sort order can steer."""

import numpy as np
import pandas as pd
import pytest
from books import loans, study_of
from hypothesis import given
from hypothesis import strategies as st

from credit_study.operate.monitor.check import check_month
from credit_study.operate.score import make_list
from credit_study.study import ties

MONTHS = pd.date_range("2020-01", periods=20, freq="MS")


def make_dated_book():
    book = loans(4000)[["loan_id", "arrears", "rate", "status"]]
    return book.assign(issued=np.tile(MONTHS, 200))


def analyse_tied_book(book, **data):
    """The only input has four values, so the capacity always cuts through a tie."""
    return study_of(
        book,
        public=True,
        columns={"issued": {"role": "date"}, "rate": {"role": "left_out"}},
        data={"date": "issued"} | data,
        rule="rate > 18 or arrears > 2",
        capacity=0.15,
        costs={"miss": 8},
        experiments=[{"id": "A", "model": "scorecard"}],
    )


def sort_by_outcome(book, ascending):
    return book.sort_values("status", ascending=ascending, kind="stable")


def make_list_of(month, study):
    return make_list(month, study.model.scorer, {}, top=None, everybody=False)


@pytest.fixture(scope="module")
def study():
    return analyse_tied_book(make_dated_book())


@pytest.mark.parametrize("ascending", [True, False])
def test_sorting_a_dated_book_changes_no_list(study, ascending):
    expected = study.results.test
    actual = analyse_tied_book(sort_by_outcome(make_dated_book(), ascending)).results.test
    assert 0 < actual.model.flagged <= 120
    assert {name: one.cost for name, one in actual.lists.items()} == {
        name: one.cost for name, one in expected.lists.items()
    }
    assert actual.everybody.cost == expected.everybody.cost


@pytest.mark.parametrize("id_column", ["loan_id", None])
def test_ids_or_positions_in_outcome_order_gain_nothing(id_column):
    book = sort_by_outcome(make_dated_book(), ascending=True)
    book["loan_id"] = [f"{index:07d}" for index in range(len(book))]
    test = analyse_tied_book(book, id=id_column).results.test
    assert test.everybody.precision == pytest.approx(test.everybody.bad_rate, abs=0.1)


def test_the_study_judges_the_list_that_score_writes(study):
    rows, book = study.rows("test"), make_dated_book()
    actions = make_list_of(book[book["loan_id"].isin(rows["loan_id"])].iloc[::-1], study)
    assert set(actions["loan_id"]) == set(rows.loc[rows["flagged"], "loan_id"])
    assert (rows["bad"] & rows["flagged"]).sum() == study.results.test.model.caught


@pytest.mark.parametrize("ascending", [True, False])
def test_a_month_has_one_list_and_one_verdict_in_any_order(study, ascending):
    month = loans(2000, seed=4)
    ordered, actions = sort_by_outcome(month, ascending), make_list_of(month, study)
    pd.testing.assert_frame_equal(make_list_of(ordered, study), actions)
    expected, actual = (check_month(one, study.model.scorer, {}) for one in (month, ordered))
    listed = month[month["loan_id"].isin(actions["loan_id"])]
    assert actual.outcomes.model.caught == (listed["status"] == "Charged Off").sum()
    assert actual.outcomes.baseline.cost == expected.outcomes.baseline.cost
    assert actual.verdict == expected.verdict


@given(st.integers(0, 2**31 - 1), st.sampled_from(["{}", "L{:07d}", "é-{:x}-" + "z" * 60]))
def test_the_draw_is_unrelated_to_the_order_of_the_ids(seed, pattern):
    ids = pd.Series([pattern.format(index) for index in range(2000)], dtype="str")
    ranks = ties.draw_tie_ranks(ids, len(ids), seed)
    assert abs(np.corrcoef(ranks, np.arange(len(ids)))[0, 1]) < 0.1
    assert (ranks != ties.draw_tie_ranks(ids, len(ids), seed + 1)).mean() > 0.9
