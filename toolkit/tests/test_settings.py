"""study.yml: its expressions, and the one message that each mistake gets."""

import json
import subprocess
import sys

import numpy as np
import pytest
from books import analyse, taiwan_with
from hypothesis import given
from hypothesis import strategies as st

from credit_study.study import expressions
from credit_study.study.config_file import load_config
from credit_study.study.messages import StudyError

VALUES = {
    "a": np.array([1.0, -2, np.nan]),
    "b c": np.array([2.0, 0, 4]),
    "t": np.array(["car", "", "van"]),
    "opened": np.array(["2020-01-31", "2019-11-05", "NaT"], "datetime64[D]"),
    "issued": np.array(["2020-03-01", "2021-01-04", "2020-01-01"], "datetime64[D]"),
}
VALUES["both"] = np.array([VALUES["a"], VALUES["b c"]])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a / `b c`", [0.5, np.nan, np.nan]),
        ("(a > 0) + (`b c` > 0)", [2, 0, 1]),
        ("count(both > 0)", [2, 0, 1]),
        ("first(both > 1)", [2, 3, 2]),
        ("max(both, 1)", [2, 1, np.nan]),
        ("ratio(a, `b c`, 9)", [0.5, 9, np.nan]),
        ("t == 'CAR' or missing(a)", [1, 0, 1]),
        ("not 0 < a <= 1", [0, 1, 1]),
        ("if_missing(a, 7)", [1, -2, 7]),
        ("t in ('Van', 'bus')", [0, 0, 1]),
        ("t in ('car')", [1, 0, 0]),
        ("a not in [1, 3]", [0, 1, 1]),
        ("a in (-2, `b c`)", [0, 1, 0]),
        ("log(`b c`)", [np.log(2), np.nan, np.log(4)]),
        ("months(opened, issued)", [2, 14, np.nan]),
        ("a and `b c`", [1, 0, 0]),
        ("-a / `b c` > 0.5", [0, 0, 0]),
        ("-a / `b c` > 0.5 and -a > 0", [0, 0, 0]),
        ("if_missing(a / `b c`, 5)", [0.5, 5, 5]),
    ],
)
def test_expressions(source, expected):
    np.testing.assert_equal(expressions.evaluate(source, VALUES.get, 3), expected)


@pytest.mark.parametrize(
    "source",
    ["__import__('os')", "a.real", "a[0]", "(lambda: 1)()", "9**9**9", "f'{a}'", "[a]", "5,000"],
)
def test_expressions_cannot_run_code(source):
    with pytest.raises(ValueError, match="not allowed"):
        expressions.parse(source)


@pytest.mark.parametrize("source", ["t + 1", "months(a, a)", "issued - opened", "issued", "both"])
def test_an_expression_that_gives_no_number_stops(source):
    with pytest.raises(StudyError, match="one number per row"):
        expressions.evaluate(source, VALUES.get, 3)


def joined(parts):
    return st.tuples(parts, st.sampled_from("+-*"), parts).map("({0[0]}{0[1]}{0[2]})".format)


@given(st.recursive(st.integers(1, 9).map(str), joined, max_leaves=8))
def test_arithmetic_agrees_with_python(source):
    assert expressions.evaluate(source, VALUES.get, 1)[0] == eval(source)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"capacty": 0.2}, "unknown key 'capacty'. Did you mean 'capacity'"),
        ({"data": {"weight": "w"}}, "'data.weight'. Choose from: encoding, .*target, bad"),
        ({"data": {"source": {"name": "x", "link": "y"}}}, "Choose from: name, credit, url"),
        ({"features": {"label": {"value": "1", "rol": "amount"}}}, "Did you mean 'role'"),
        ({"costs": {"miss": -5}}, "costs.miss: a cost must be a number above zero"),
        ({"capacity": 25}, "capacity is '25'"),
        ({"threshold": 17}, "write auto, search or a number between 0 and 1"),
        ({"rule": "PAY_9 > 0"}, "rule cannot use 'PAY_9'"),
        ({"rule": "default == 1"}, "rule cannot use 'default'"),
        ({"rule": None}, "tries the rule needs `rule`"),
        ({"exposure": None}, "need `exposure`"),
        ({"exposure": "BILL_AMT1"}, "blank or negative in row"),
        ({"costs": {"miss": "LIMIT_BAL"}}, "needs costs that are numbers"),
        ({"benchmark": "AGE"}, "benchmark cannot use 'AGE'"),
        ({"champion": "E09"}, "uses a sensitive column"),
        ({"champion": "E99"}, "no experiment"),
        ({"compare": {"column": "AGE", "groups": ["21-27", "31-40"]}}, "two groups of AGE"),
        ({"reasons": [{"label": "x", "columns": "PAY_1", "say": [{"text": "{AGE}"}]}]}, "'AGE'"),
        ({"data": {"until": "2005-09-30"}}, "need data.date"),
        ({"data": {"test_from": "1/2/2005"}}, "year-month-day"),
        ({"data": {"sha256": "0" * 64}}, "damaged or altered"),
        ({"data": {"path": "absent.csv"}}, "Correct data.path"),
        ({"data": {"target": "defalt"}}, "no column 'defalt'. Did you mean 'default'"),
    ],
)
def test_each_mistake_names_its_cause(tmp_path, settings, message):
    with pytest.raises(StudyError, match=message):
        analyse(taiwan_with(tmp_path, ["E02", "E03", "E06", "E09"], **settings))
    assert not list(tmp_path.glob(".credit-study/*.json"))


def test_an_unknown_key_of_an_experiment_is_answered_with_an_experiment_s_keys(tmp_path):
    with pytest.raises(StudyError, match=r"0\.depth'\. Choose from: id, change, like,"):
        analyse(taiwan_with(tmp_path, experiments=[{"id": "A", "depth": 3}]))


SMALLEST = "data: {path: x, target: y, bad: [no, 010]}\ncolumns: {on: {role: amount}}\n"


def test_values_are_read_as_typed(tmp_path):
    (tmp_path / "study.yml").write_text(SMALLEST + "costs: {miss: 5, false_alarm: }")
    config = load_config(tmp_path)
    assert (config.data.bad, config.costs.false_alarm) == (["no", "010"], "1")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seed: 1\nseed: 2", "'seed' appears twice"),
        ("costs: {miss: 5,000, false_alarm: 100}", "a comma cuts off '000'"),
        ("costs: {false_alarm: 100, miss: 5,500}", "a comma cuts off '500'"),
        ("costs:\n  miss: 5,000", "numbers with no commas"),
        ("costs: {miss: max(on, 1)}", r"a comma cuts off '1\)'"),
        ("costs: {miss: x, assume: {x: 1}, vary: {x: [1,000]}}", "no thousands mark"),
    ],
)
def test_a_comma_or_a_repeated_key_never_changes_a_value(tmp_path, line, message):
    (tmp_path / "study.yml").write_text(SMALLEST + line)
    with pytest.raises(StudyError, match=message):
        load_config(tmp_path)


def test_the_command_prints_json_alone_or_one_message(taiwan_folder, tmp_path):
    def command(*arguments):
        main = [sys.executable, "-c", "from credit_study.cli import main; main()"]
        return subprocess.run([*main, *arguments], capture_output=True, encoding="utf-8")

    printed = json.loads(command("analyse", taiwan_folder, "--json").stdout)
    model = printed["test"]["model"]
    assert printed["data"]["rows"] == 30_000 and len(model["intervals"]["cost"]) == 2
    assert model["cost"] == 5 * model["missed"] + model["false_alarms"]
    assert set(printed["test"]["saving"]) == {"estimate", "low", "high"}
    failed = command("analyse", tmp_path)
    assert failed.returncode == 1 and not failed.stdout
    assert failed.stderr.startswith("Error: There is no study.yml")
