"""What each column of a new file is taken for, and which values are taken for codes."""

import numpy as np
import pandas as pd
import pytest

from credit_study.analysis.labels import NONE_CODE
from credit_study.intake.cells import Cells
from credit_study.intake.codes import special_codes
from credit_study.intake.reading import client_numbers
from credit_study.intake.roles import choose_ids, guess_role
from credit_study.study.config import Layout

ROWS = 1500


def random():
    return np.random.default_rng(0)


def cells(**columns):
    return Cells(pd.DataFrame(columns).astype("str"), "book.csv", Layout())


def role(name, values, **options):
    if len(values) != ROWS:
        values = random().choice(list(values), ROWS)
    return guess_role(cells(**{name: values}), name, **options).role


@pytest.mark.parametrize(
    "name",
    [
        *["gndr", "CUSTSEX", "customergender", "maritalstatus", "family_status", "foreign_worker"],
        *[
            "applicantage",
            "AgeBand",
            "age_at_loan",
            "account_holder_age",
            "DAYS_BIRTH",
            "clientdob",
        ],
        *[
            "sexo",
            "idade",
            "Estado Civil",
            "état_civil",
            "Âge",
            "Geschlecht",
            "Staatsangehörigkeit",
        ],
        *["leeftijd", "płeć", "Возраст", "客户性别", "년령_나이", "जाति", "العمر", "jenis_kelamin"],
        *["disability", "is_pregnant", "zip3", "PLZ", "codigo_postal"],
        *["benefits", "on_welfare", "PublicAssistance", "Sozialhilfe"],
    ],
)
def test_a_personal_fact_is_known_by_its_name(name):
    assert role(name, range(1, 40)) == "audit"


@pytest.mark.parametrize(
    "name",
    [
        *["mortgage", "percentage", "usage", "average_balance", "quantidade", "essex_trips"],
        *["account_age", "vehicleage", "age_of_oldest_trade", "edad_del_vehiculo", "trace_score"],
        *["zip_median_income", "foreign_payments", "days_since_id_issued", "id_checks"],
        *["time_at_address", "nombre_de_retards", "months_with_id"],
    ],
)
def test_a_name_that_only_resembles_one_is_an_amount(name):
    assert role(name, range(60)) == "amount"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["Male", "FEMALE", "Unknown"], "audit"),
        (["M", "F", "U"], "audit"),
        (["weiblich", "männlich"], "audit"),
        (["男", "女"], "audit"),
        (["Mr.", "Mrs.", "Dr", "Prof"], "audit"),
        (["Married", "Single / not married", "Widow"], "audit"),
        (["male : single", "female : divorced"], "audit"),
        (["White", "Black", "Asian", "Hispanic"], "audit"),
        (["871xx", "100xx", "945xx"], "audit"),
        (["SW1A 1AA", "M1 1AE", "B33 8TH"], "audit"),
        (["John Smith", "María López", "Wei Chen", "Ola Berg"], "text"),
        (["Single", "Joint"], "category"),
        (["Single family", "Single unit", "Flat"], "category"),
        (list("ABCDEFG"), "category"),
        (["H", "M", "L"], "category"),
        (["White", "Black", "Red", "Silver"], "category"),
    ],
)
def test_values_give_a_personal_fact_away_under_any_name(values, expected):
    assert role("field_7", values) == expected


@pytest.mark.parametrize("name", ["achternaam", "Nachname", "custsurname", "agent_name", "姓名"])
def test_names_of_people_are_never_inputs(name):
    assert role(name, ["Aaa", "Bbb", "Ccc"], known=True) == "text"


def test_the_name_of_a_product_is_a_category():
    assert role("product_name", ["Aaa", "Bbb", "Ccc"]) == "category"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.minimum(random().geometric(0.5, ROWS) - 1, 9), "amount"),
        (random().poisson(0.1, ROWS), "amount"),
        (random().poisson(3, ROWS), "amount"),
        (1 + random().poisson(1.5, ROWS), "amount"),
        (np.where(np.arange(ROWS) % 9, random().poisson(1, ROWS), 99), "amount"),
        (range(6), "category"),
        ([0, 0, 0, 1], "category"),
        ([1, 1, 1, 1, 1, 2, 3, 3, 3, 4, 5], "category"),
    ],
)
def test_a_count_is_an_amount_and_a_code_is_not(values, expected):
    assert role("field_7", values) == expected


def test_a_name_settles_whether_small_numbers_are_counts():
    assert role("num_cards", range(4)) == "amount"
    assert role("region", random().poisson(1, ROWS)) == "category"


@pytest.mark.parametrize(
    "name", ["customer_type_id", "branch_id", "id_type", "account", "loan_code"]
)
def test_an_id_with_a_few_values_is_a_category(name):
    assert role(name, [1, 2, 3, 4]) == "category"


def test_known_makes_an_input_of_what_can_be_one():
    long_numbers = random().integers(10**6, 9 * 10**6, ROWS)
    assert role("turnover", long_numbers) == "id"
    assert role("turnover", long_numbers, known=True) == "amount"
    assert role("race", ["flat", "hurdles"], known=True) == "category"
    assert role("opened", ["2024-01-31", "2023-05-17"], known=True) == "date"


def test_the_client_is_the_widest_grouping_that_names_people():
    rows = np.arange(ROWS)
    others = {"account_no": rows // 2, "id_cliente": rows // 20, "branch_id": rows // 5}
    assert choose_ids(cells(loan_id=rows, **others)) == ("loan_id", "id_cliente")
    assert choose_ids(cells(loan_id=rows, branch_id=rows // 5)) == ("loan_id", None)
    assert choose_ids(cells(branch_id=rows // 5)) == (None, None)


def test_a_column_that_is_not_named_for_a_person_is_never_the_client():
    rows = np.arange(ROWS)
    assert choose_ids(cells(customer_id=rows, loan_number=rows % 24)) == ("customer_id", None)
    assert choose_ids(cells(loan_number=rows % 24)) == (None, None)
    assert choose_ids(cells(loan_id=rows // 20 * 7, row_id=rows)) == ("row_id", None)


def test_clients_are_numbered_in_file_order_and_a_blank_id_is_its_own():
    assert client_numbers(cells(id=["b", "", "A", "B ", "", "a"]), "id").tolist() == [
        0,
        1,
        2,
        0,
        3,
        2,
    ]


@pytest.mark.parametrize(
    ("values", "extra", "codes"),
    [
        (random().poisson(1, 5000), [96] * 3 + [98] * 40, [96, 98]),
        (random().lognormal(5, 1, 5000).round(), [99_999_999] * 9, [99_999_999]),
        (random().integers(18, 95, 5000), [96] * 40, []),
        (random().lognormal(5, 1, 5000), [1e9], []),
        (random().integers(500, 850, 5000), [0] * 40, [0]),
        (random().integers(80, size=5000), [NONE_CODE], [NONE_CODE]),
        (random().integers(80, size=5000), [-7, -8, -9] * 50, [-9, -8, -7]),
        (random().poisson(2, 5000), [-7, -9] * 50 + [999] * 9, [-9, -7, 999]),
        (random().integers(80, size=5000), [-1] * 40, [-1]),
        (random().integers(80, size=5000), [-1, -2, -3] * 300, [-3, -2, -1]),
        (random().normal(500, 400, 5000).round(), [-50] * 40, []),
        (random().poisson(12, 5000) - 5, [], []),
        (random().integers(-2, 9, 5000), [], []),
        (random().integers(-3, 40, 5000), [], []),
        (random().lognormal(5, 1, 5000), [-12, -250, -31], []),
    ],
)
def test_special_codes(values, extra, codes):
    assert special_codes(np.r_[values, extra].astype(float)) == codes
