"""Nothing is an input until the user names it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
import pandas as pd
import pytest
from books import loans, start
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from credit_study.intake.book import load_book
from credit_study.study.config_file import load_config
from credit_study.study.messages import StudyError
from credit_study.study.plan import allowed_inputs


def inputs_of(folder):
    config = load_config(folder)
    return allowed_inputs(load_book(config).book, config)


def treacherous(seed=0):
    """The screen catches `valuation`. It cannot catch the four columns after it."""
    book, random = loans(1500, seed), np.random.default_rng(seed)
    bad, rows = (book["status"] == "Charged Off").to_numpy(), len(book)
    wiped = bad & (random.random(rows) < 0.45)
    return book.assign(
        valuation=np.where(wiped, np.nan, random.lognormal(12, 0.4, rows)),
        debt_ratio=np.where(wiped | (random.random(rows) < 0.07), np.nan, random.random(rows)),
        old_fit=random.normal(1.3 * bad),
        famges=random.integers(1, 5, rows),
        late_fees=random.poisson(1 + bad),
        grade=np.array(list("ABCDE"))[(book["rate"] // 5 - 1).astype(int)],
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_inputs_are_exactly_those_that_were_named(tmp_path, seed):
    book, random = treacherous(seed), np.random.default_rng(seed)
    offered = list(book.columns.drop(["loan_id", "gender", "status", "valuation"]))
    named = [str(name) for name in random.permutation(offered)[: random.integers(1, 6)]]
    roles = start(tmp_path, book, inputs=[named[0], ",".join(named[1:])], rule="arrears >= 2")
    assert sorted(inputs_of(tmp_path)) == sorted(named)
    assert (roles["loan_id"], roles["gender"], roles["valuation"]) == ("id", "audit", "left_out")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["PAY_*"], ["pay_1", "pay_2"]),
        (["[il]*"], ["income"]),
        (["pay_?, Income"], ["income", "pay_1", "pay_2"]),
        (["debt, net", "sum[1],rate"], ["rate", "debt, net", "sum[1]"]),
    ],
)
def test_names_and_patterns(tmp_path, typed, expected):
    book, random = loans(700), np.random.default_rng(0)
    book[["pay_1", "pay_2", "pay_3", "debt, net", "sum[1]"]] = random.random((700, 5))
    start(tmp_path, book.assign(pay_plan="n"), inputs=typed, leave_out=["pay_3"])
    assert inputs_of(tmp_path) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": ["valuation"]}, "--known valuation.*held back: a likely leak"),
        ({"inputs": ["val*"]}, "--known valuation"),
        ({"inputs": ["gender"]}, "--known gender if it is no personal fact"),
        ({"inputs": ["status"]}, "cannot be an input.*--target"),
        ({"inputs": ["rate"], "benchmark": "rate"}, "cannot be an input.*benchmark"),
        ({"inputs": ["rate"], "leave_out": ["rate"]}, "cannot be an input.*--leave-out"),
        ({"inputs": ["incme"]}, "Did you mean 'income'"),
        ({"inputs": ["incme,rte"]}, "(?s)2 things.*'income'.*'rate'"),
        ({"inputs": ["loan_id"]}, "--known loan_id if it is no id"),
        ({"inputs": ["rate"], "leave_out": ["term,amont"]}, "--leave-out: 'amont' names no column"),
        ({"inputs": ["x_*"]}, "names no input"),
        ({"inputs": ["rate"], "all_inputs": True}, "not both"),
        ({"inputs": ["rate"], "rule": "valuation > 9e4"}, "reads 'valuation', which is a likely"),
        ({}, "(?s)--all-inputs is refused.*\n  valuation: 100% bad"),
        ({"leave_out": ["valuation"]}, "--all-inputs is refused"),
        ({"leave_out": ["valuation,debt_ratio"]}, "--all-inputs is refused"),
        ({"inputs": ["*"], "leave_out": ["valuation,gender"]}, r"--inputs '\*' is refused"),
    ],
)
def test_a_choice_that_stops_writes_nothing(tmp_path, options, message):
    with pytest.raises(StudyError, match=message):
        start(tmp_path, treacherous(), **options)
    assert [path.name for path in tmp_path.iterdir()] == ["book.csv"]


def test_known_frees_a_held_back_column_but_does_not_name_it(tmp_path):
    book = treacherous().rename(columns={"term": "age_oldest_tl"})
    start(tmp_path, book, inputs=["age_oldest_tl,rate"], known=["age_oldest_tl", "valuation"])
    assert inputs_of(tmp_path) == ["rate", "age_oldest_tl"]


def test_the_other_options_take_commas_and_patterns_too(tmp_path):
    options = {"known": ["Valuation, gender"], "sensitive": ["famges,purpose"]}
    roles = start(tmp_path, treacherous(), leave_out=["*_f*,grade", "debt_ratio"], **options)
    assert [name for name in roles if roles[name] == "audit"] == ["purpose", "famges"]
    left_out = [name for name in roles if roles[name] == "left_out"]
    assert left_out == ["debt_ratio", "old_fit", "late_fees", "grade"]
    assert {"valuation", "gender"} < set(inputs_of(tmp_path))


def test_a_misspelt_target_in_a_file_of_spaces_gets_the_nearest_name(tmp_path):
    loans(50).to_csv(tmp_path / "book.asc", sep=" ", index=False)
    with pytest.raises(StudyError, match="Did you mean 'status'"):
        start(tmp_path, loans(50), path=tmp_path / "book.asc", target="statsu")


def test_a_leak_that_is_left_out_still_gives_its_relatives_away(tmp_path):
    book = treacherous().rename(columns={"valuation": "last_value_a", "old_fit": "last_value_b"})
    with pytest.raises(StudyError, match="last_value_b: named like last_value_a"):
        start(tmp_path, book, leave_out=["last_value_a"])


@pytest.mark.parametrize(("column", "cell"), [("income", "refused"), ("purpose", "#REF!")])
def test_an_unreadable_column_stops_only_a_study_that_names_it(tmp_path, column, cell):
    book = loans(700).astype({column: object})
    book.loc[9, column] = cell
    with pytest.raises(StudyError, match=f"row 11: '{cell}'"):
        start(tmp_path, book, inputs=["rate", column])
    assert start(tmp_path, book, inputs=["rate"])[column] == "left_out"


def the_list(folder, book):
    with pytest.raises(StudyError, match="--inputs") as stop:
        start(folder, book, all_inputs=False, benchmark="grade")
    assert "--all-inputs" not in str(stop.value)  # each of these books has a leak
    return dict(line.split(maxsplit=1) for line in str(stop.value).split("\n\n")[1].splitlines())


def test_off_a_terminal_it_stops_with_the_evidence_from_the_train_rows(tmp_path):
    book = treacherous()
    lines = the_list(tmp_path, book)
    assert [path.name for path in tmp_path.iterdir()] == ["book.csv"]
    strengths = [float(line[4:8]) for line in lines.values() if line.startswith("AUC")]
    assert strengths == sorted(strengths, reverse=True) and next(iter(lines)) == "old_fit"
    assert [name for name, line in lines.items() if "repeats grade" in line] == ["rate"]
    assert (
        list(lines)[-3:] == ["loan_id", "gender", "valuation"]
        and "likely leak" in lines["valuation"]
    )

    start(tmp_path, book, inputs=["rate"])
    train = book.iloc[load_book(load_config(tmp_path)).book.split.train]
    blank = train["debt_ratio"].isna()
    bad_rate = (train["status"][blank] == "Charged Off").mean()
    assert f"{blank.mean():.0%} blank ({bad_rate:.0%} bad)" in lines["debt_ratio"]


def test_a_line_names_the_leak_whose_blank_or_filled_rows_it_shares(tmp_path):
    book, random = treacherous(), np.random.default_rng(5)
    is_settled = (book["status"] == "Charged Off") & (book.index % 2 == 0)
    amounts = pd.Series(random.random(len(book)))
    book["agreed"] = amounts.where(is_settled)
    book["fee"] = (1 - amounts).where(is_settled | (book.index % 11 == 0))
    book["sparse"] = amounts.where(book.index % 31 == 0)
    lines = the_list(tmp_path, book)
    assert {name: line.split(", ")[-1] for name, line in lines.items() if "wherever" in line} == {
        "debt_ratio": "blank wherever the likely leak valuation is",
        "fee": "filled wherever the likely leak agreed is",
    }


def test_a_mostly_blank_column_shows_the_bad_rate_of_its_filled_rows(tmp_path):
    book = treacherous()
    is_filled = (book["status"] == "Charged Off") & (book.index % 20 == 0)
    lines = the_list(tmp_path, book.assign(relief=book["rate"].where(is_filled)))
    assert "blank (filled rows: 100% bad)" in lines["relief"]


@pytest.mark.parametrize("period_format", ["%y-%b", "%Y-%b", "%d-%b", "%b-%y", "%Y %b", "%YQ1"])
def test_a_period_is_a_date_and_never_an_input(tmp_path, period_format):
    periods = pd.date_range("2017-01", periods=30, freq="MS").strftime(period_format)
    book = loans(600).assign(review=np.tile(periods, 20))
    assert start(tmp_path, book)["review"] == "date"
    assert "review" not in inputs_of(tmp_path)


def test_on_a_terminal_the_same_list_is_ticked(tmp_path, monkeypatch):
    book = treacherous()
    order = list(the_list(tmp_path, book))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    up, down = "\x1b[A", "\x1b[B"
    nothing, held_back = "\r", f"{up} \r {down}"  # enter is refused both times
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(f"{nothing}{held_back}{down} {down * 2} \r")
        with ThreadPoolExecutor() as pool:  # the browser tests keep an event loop in this thread
            options = {"all_inputs": False, "benchmark": "grade"}
            pool.submit(copy_context().run, start, tmp_path, book, **options).result()
    assert set(inputs_of(tmp_path)) == {order[1], order[3]}


def test_the_rule_may_read_any_column_that_is_not_named(tmp_path):
    book = loans(700).assign(cap=20, note=[f"a note on {row % 300}" for row in range(700)])
    roles = start(tmp_path, book, inputs=["income"], rule="rate > cap or note == 'a note on 7'")
    assert [roles[name] for name in ("rate", "cap", "note")] == ["left_out", "constant", "text"]
    assert inputs_of(tmp_path) == ["income"]
