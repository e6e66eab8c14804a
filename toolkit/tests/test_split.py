"""Which rows are used, and in which part."""

import datetime
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from credit_study.intake.book import load_book
from credit_study.intake.target import ripeness
from credit_study.study.config_file import make_config
from credit_study.study.messages import StudyError
from credit_study.study.privacy import Gate, withhold
from credit_study.study.split import split_by_client, split_by_time

START = np.datetime64("2020-01-01")


@given(st.integers(0, 1000))
def test_a_client_stays_on_one_side(seed):
    random = np.random.default_rng(seed)
    clients, bad = pd.factorize(random.integers(400, size=900))[0], random.random(900) < 0.2
    split = split_by_client(bad, clients, seed=seed, repeats=1)
    parts, in_train = [split.train, split.validation, split.test], clients[split.train]
    assert sorted(np.concatenate(parts)) == list(range(900))
    assert sum(len(set(clients[part])) for part in parts) == clients.max() + 1
    assert not any(set(in_train[fit]) & set(in_train[held]) for fit, held in split.folds)


@given(st.integers(0, 1000), st.integers(8, 300))
def test_a_split_in_time_never_looks_ahead(seed, days):
    random = np.random.default_rng(seed)
    dates = START + random.integers(days, size=900).astype("m8[D]")
    split = split_by_time(random.random(900) < 0.3, dates)
    pairs = [(split.train, split.validation), (split.validation, split.test)]
    pairs += [(split.train[fit], split.train[held]) for fit, held in split.folds]
    assert all(dates[earlier].max() < dates[later].min() for earlier, later in pairs)


def split_from(validation, test):
    """1,000 days of one row each, cut at the given days."""
    dates = START + np.arange(1000).astype("m8[D]")
    cuts = [
        day and datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in (validation, test)
    ]
    return split_by_time(np.arange(1000) % 4 == 0, dates, *cuts)


@pytest.mark.parametrize(
    ("validation", "test", "starts"),
    [
        (None, None, (600, 800)),
        (500, 900, (500, 900)),
        (400, None, (400, 700)),
        (None, 880, (660, 880)),
    ],
)
def test_the_user_can_set_where_the_parts_begin(validation, test, starts):
    split = split_from(validation, test)
    assert (split.validation[0], split.test[0]) == starts


@pytest.mark.parametrize(
    ("validation", "test", "message"),
    [
        (900, 500, "must be earlier"),
        (None, 2000, "The test period"),
        (2000, None, "The validation period"),
        (-5, None, "The train period"),
        (None, -5, "The train period"),
        (30, None, "Each fold"),
    ],
)
def test_dates_that_leave_a_part_empty_stop(validation, test, message):
    with pytest.raises(StudyError, match=f"{message}.*data.test_from"):
        split_from(validation, test)


def monthly(months=12, rows=200):
    """A quarter of each month is bad."""
    month = np.repeat(np.arange(months), rows)
    return pd.DataFrame(
        {
            "issued": (START.astype("M8[M]") + month.astype("m8[M]")).astype("M8[D]").astype(str),
            "status": np.where(np.arange(len(month)) % 4 == 0, "bad", "good"),
            "x": np.random.default_rng(0).random(len(month)),
        }
    )


def load(frame, **data):
    data = {"target": "status", "bad": "bad", "good": "good", "date": "issued", **data}
    columns = {"issued": {"role": "date"}, "x": {"role": "amount"}}
    return load_book(make_config({"data": data, "columns": columns}), frame)


def test_unripe_periods_are_left_out_and_every_row_is_accounted_for(capsys):
    frame = monthly()
    frame.loc[2000:2079, "status"] = "current"
    frame.loc[2200:2359, "status"] = None
    frame.loc[:2, "issued"] = None
    book = load(frame).book
    assert [vintage.left_out for vintage in book.vintages] == [False] * 10 + [True] * 2
    november = book.vintages[10]
    assert (november.first, november.rows, november.open_share) == ("2020-11", 200, 0.4)
    assert november.bad_rate == 0.25
    assert [book.left_out[reason] for reason in ("blank", "other", "unripe")] == [160, 80, 160]
    assert book.left_out["undated"] == book.left_out["undated"].clients == 3
    assert "3 rows with a blank date" in capsys.readouterr().err
    assert len(book.table) == 2400 - 160 - 80 - 160 - 3
    assert load(frame, open_limit=0.5).book.left_out["unripe"] == 40


def with_old_policy():
    """The first four months have settled loans with a third label, and the last has open ones."""
    frame = monthly()
    frame.loc[1:799:2, "status"] = "sold"
    frame.loc[2201::2, "status"] = "current"
    return frame


def test_a_third_outcome_that_would_cost_old_periods_is_asked_about():
    with pytest.raises(StudyError, match=r"still open: 'sold' \(400 rows\) and 'current'.*--open"):
        load(with_old_policy())


@pytest.mark.parametrize(("still_open", "unripe"), [("Current", 1), ([], 0), (["sold"], 4)])
def test_only_the_outcomes_named_as_open_make_a_period_unripe(still_open, unripe):
    book = load(with_old_policy(), open=still_open).book
    assert (book.left_out["other"], book.left_out["unripe"]) == (500, 100 * unripe)
    assert len(book.table) == 2400 - 500 - 100 * unripe


def test_a_third_outcome_of_recent_loans_is_named_and_taken_as_open(capsys):
    assert load(with_old_policy()[800:]).book.left_out["unripe"] == 100
    assert "Counted as still open: 'current' (100 rows)" in capsys.readouterr().err


@pytest.mark.parametrize(("label", "message"), [("curent", "no row has"), ("good", "only one of")])
def test_a_mistaken_open_outcome_stops(label, message):
    with pytest.raises(StudyError, match=message):
        load(with_old_policy(), open=label)


def test_rows_after_until_are_left_out():
    book = load(monthly(), until="2020-09-01").book
    assert book.left_out["later"] == 600
    assert (str(book.dates.max()), book.vintages[-1].last) == ("2020-09-01", "2020-09")


def test_an_until_before_every_row_stops():
    with pytest.raises(StudyError, match="every row is later"):
        load(monthly(), until="2010-01-01")


def test_outcomes_that_are_open_alike_in_every_period_are_ripe():
    frame = monthly(24, 100)
    frame.loc[np.random.default_rng(0).random(len(frame)) < 0.4, "status"] = "declined"
    assert load(frame).book.left_out["unripe"] == 0


@pytest.mark.parametrize(("months", "periods"), [(24, 24), (36, 12), (120, 10)])
def test_a_long_book_has_longer_periods(months, periods):
    assert len(load(monthly(months, 40)).book.vintages) == periods


@given(st.integers(0, 1000), st.integers(1, 12))
def test_no_period_describes_under_ten_clients(seed, rows_each):
    random = np.random.default_rng(seed)
    clients = np.arange(900) // rows_each
    dates = START + (700 * random.beta(2, 2, 900))[clients].astype("m8[D]")
    outcome = np.where(random.random(900) < 0.02, np.nan, random.random(900) < 0.2)
    months = dates.astype("M8[M]").astype(str)
    vintages = [withhold(one, 10) for one in ripeness(dates, outcome, Gate(clients, 10), 0.1)[1]]
    assert sum(vintage.rows for vintage in vintages) == 900
    period = np.searchsorted([vintage.last for vintage in vintages[:-1]], months)
    for place, vintage in enumerate(vintages):
        inside = period == place
        assert inside.sum() == vintage.rows
        shown = [inside]
        if not math.isnan(vintage.bad_rate):
            shown += [inside & (outcome == 1), inside & (outcome == 0)]
        if not math.isnan(vintage.open_share):
            shown.append(inside & np.isnan(outcome))
        assert not any(0 < len(set(clients[rows])) < 10 for rows in shown)
