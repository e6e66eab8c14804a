"""Each sign of a leak, and the honest columns that resemble one."""

import numpy as np
import pandas as pd
import pytest

from credit_study.intake.book import load_book
from credit_study.intake.leaks import evidence, find_leaks
from credit_study.study.config_file import make_config
from credit_study.study.messages import StudyError

ROWS = 3000


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def bad():
    return np.random.default_rng(1).random(ROWS) < 0.2


def signs(bad, clients=None, dates=None, **columns):
    frame = pd.DataFrame(columns)
    frame = frame.astype({n: float if frame[n].dtype.kind in "fib" else "category" for n in frame})
    clients = np.arange(len(bad)) if clients is None else clients
    leaks = find_leaks(frame, bad, clients, dates or {}, None)
    assert all(map(evidence, leaks.values()))
    return {name: leak.sign for name, leak in leaks.items()}


def test_leaks_go_under_neutral_names_and_a_strong_input_stays(bad, random):
    lent = random.lognormal(9, 0.6, ROWS).round()
    principal = (lent * np.where(bad, random.uniform(0.2, 0.9, ROWS), 1)).round(2)
    fees = (lent * random.uniform(0.05, 0.2, ROWS)).round(2)
    channel = random.choice(["web", "branch"], ROWS)
    planted = {
        "v1": np.where(bad, random.uniform(1, 99, ROWS), 0),
        "v2": np.where(bad & (random.random(ROWS) < 0.15), "Y", "N"),
        "v3": principal,
        "v4": fees,
        "v5": principal + fees,
        "v6": np.where(bad & (random.random(ROWS) < 0.3), "collections", channel),
        "v7": random.integers(60, size=ROWS) + 90 * (bad & (random.random(ROWS) < 0.4)),
    }
    found = signs(bad, lent=lent, strong=random.normal(1.5 * bad), **planted)
    assert set(found) == set(planted)
    assert (found["v1"], found["v3"], found["v4"]) == ("pure", "pair", "part")


def test_names_and_dates_give_leaks_away_but_spare_a_numbered_series(bad, random):
    issued = np.datetime64("2020-01-01") + random.integers(700, size=ROWS).astype("m8[D]")
    dates = {"issued": issued, "last_seen_on": issued + np.timedelta64(400, "D")}
    names = ["last_seen_balance", "recovery_fee", "CollectionFees", "paid_in_1", "paid_in_2"]
    names += ["prior_write_offs", "chargeoff_within_12_mths", "collections_12_mths"]
    noise = {name: random.random(ROWS) for name in names}
    assert signs(bad, dates=dates, paid_in_oct=~bad, **noise) == {
        "last_seen_on": "later",
        "last_seen_balance": "sibling",
        "recovery_fee": "word",
        "CollectionFees": "word",
        "paid_in_oct": "pure",
    }


@pytest.mark.parametrize("value", [99_999_999, -1, 8000])
def test_one_value_of_an_amount_that_is_never_bad(bad, random, value):
    amounts = random.lognormal(9, 0.6, ROWS).round()
    marked = random.random(ROWS) < 0.1
    found = signs(
        bad, a=np.where(marked & ~bad, value, amounts), b=np.where(marked, value, amounts[::-1])
    )
    assert found == {"a": "pure"}


def test_the_safe_end_of_an_honest_input_is_no_leak(random):
    used = random.normal(0.3, 0.3, ROWS).clip(0)
    bad = (random.random(ROWS) < 0.6 * used) & (used > 0)
    assert signs(bad, used=used) == {}


def test_purity_is_judged_against_the_books_own_rate(random):
    term = random.choice([48, 72, 120, 240], ROWS)
    bad = (random.random(ROWS) < 0.7) | (term == 240)
    fee = np.where(bad & (random.random(ROWS) < 0.3), random.uniform(1, 9, ROWS), 0)
    assert signs(bad, term=term, fee=fee) == {"fee": "pure"}


def test_one_client_with_many_rows_proves_nothing(bad):
    clients = np.arange(ROWS) // 60
    assert signs(bad | (clients == 0), clients, shop=np.where(clients == 0, "Lone", "Big")) == {}


def test_strength_alone_is_told_apart_from_strength_with_another_sign(bad, random):
    columns = ["bureau_score_new", "bureau_score_old", "recovered"]
    found = signs(bad, **{name: random.normal(2.1 * bad) for name in columns})
    assert list(map(found.get, columns)) == ["alone", "alone", "word"]


@pytest.fixture
def cash(bad, random):
    lent = random.integers(10, 200, ROWS) * 100
    repaid = (lent * np.where(bad, random.uniform(0, 0.7, ROWS), 1.15)).round(2)
    late = random.choice([0, 15, 30, 45, 60, 365], ROWS)
    score = random.normal(-2.1 * bad)
    return pd.DataFrame({"lent": lent, "repaid": repaid, "late": late, "score": score, "bad": bad})


def load(frame, repaid=None, **settings):
    columns = {name: {"role": "amount"} for name in frame if name != "bad"}
    columns["repaid"] |= repaid or {}
    data = {"target": "bad", "bad": "True"}
    return load_book(make_config({"data": data, "columns": columns, **settings}), frame).book


@pytest.mark.parametrize("role", ["amount", "left_out"])
@pytest.mark.parametrize(
    "settings",
    [
        {"costs": {"miss": "max(lent - repaid, 1)"}},
        {"costs": {"miss": 5, "false_alarm": "max(repaid - lent, 1)"}},
        {"costs": {"miss": 5}, "exposure": "repaid"},
        {"rule": "repaid < lent"},
    ],
)
def test_a_decision_may_not_read_a_leak(cash, settings, role):
    with pytest.raises(StudyError, match="reads 'repaid', which is a likely leak"):
        load(cash, {"role": role}, **settings)
    trusted = load(cash, {"role": role, "known_in_time": True}, **settings)
    assert [leak.column for leak in trusted.leaks] == ["score"]


def test_a_left_out_column_that_a_decision_reads_is_screened_beside_the_others(cash):
    columns = {"late": {"role": "amount"}, "lent": {"role": "left_out"}}
    columns["repaid"] = {"role": "left_out"}
    settings = {"data": {"target": "bad", "bad": "True"}, "columns": columns}
    noise = np.random.default_rng(0).lognormal(0, 2, ROWS)  # so that only their ratio tells
    cash = cash.assign(lent=cash["lent"] * noise, repaid=cash["repaid"] * noise)
    with pytest.raises(StudyError, match=r"reads 'repaid'.*divided by lent"):
        load_book(make_config(settings | {"rule": "repaid < 900"}), cash)
    book = load_book(make_config(settings | {"rule": "lent > 900"}), cash).book
    assert list(book.table) == ["late", "lent"] and not book.leaks


def test_nor_may_it_through_a_feature(cash):
    with pytest.raises(StudyError, match="reads 'repaid'"):
        load(cash, features={"lost": {"value": "lent - repaid"}}, rule="lost > 0")


def test_realised_cash_and_segments_may_read_a_leak(cash):
    costs = {"miss": "lent", "realised": "repaid - lent"}
    book = load(cash, costs=costs, segments={"short": {"when": "repaid < lent"}})
    assert [leak.column for leak in book.leaks] == ["repaid", "score"]


def test_the_benchmark_is_not_screened(cash):
    book = load(cash, benchmark="score", rule="score < -1")
    assert [leak.column for leak in book.leaks] == ["repaid"]


def test_the_rule_is_checked_on_the_facts(cash):
    assert load(cash, rule="late > 100").codes["late"] == [365]


def test_a_book_with_only_leaks_stops(cash):
    with pytest.raises(StudyError, match=r"no input is left.*repaid and score"):
        load(cash.drop(columns=["lent", "late"]).assign(repaid=cash["bad"] * cash["lent"]))


@pytest.mark.parametrize(("rows", "leaks"), [(120, []), (1200, ["limit"])])
def test_a_sliver_of_a_large_book_with_one_outcome_costs_it_no_input(random, rows, leaks):
    bad, limit = random.random(100_000) < 0.2, 10_000.0 * random.integers(1, 50, 100_000)
    bad[:rows], limit[:rows] = False, 165_000
    assert list(signs(bad, limit=limit)) == leaks
