"""The exported query gives the scores and decisions of `score --all`, or none."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import databases
import numpy as np
import pandas as pd
import pytest
import sqlglot
from books import TAIWAN, edit, loans, start, study_of
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import credit_study as cs
from credit_study import StudyError
from credit_study.cli import app
from credit_study.operate.export import model_json
from credit_study.operate.score import make_list
from credit_study.operate.sql.formulas import Formulas
from credit_study.operate.sql.query import query
from credit_study.operate.sql.steps import Steps
from credit_study.study.config import Dictionary
from credit_study.study.features import Scope

HOSTILE = "x\"; DROP TABLE clients; -- */ {0} '"
CARD = [{"id": "A", "model": "scorecard"}]
TOWNS = ["İzmir", "São Paulo", "Lyon", "Straße 1", "Москва", "Izmit"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def dialect_for(database):
    return None if database.dialect in ("sqlite", "duckdb") else database.dialect


def by_sql(database, scorer, table, types=None):
    database.load(table, types)
    found = database.run(query(scorer, dialect_for(database)))
    return found.set_index(found.iloc[:, 0].astype(str)).iloc[:, 1:]


def by_python(scorer, file):
    listed = make_list(file, scorer, {}, top=None, everybody=True)
    return listed.set_index(listed.columns[0]).filter(["score", "points", "decision", "band"])


def assert_same(theirs, ours):
    assert list(theirs) == list(ours) and sorted(theirs.index) == sorted(ours.index)
    theirs = theirs.loc[ours.index]
    assert theirs["score"].to_numpy(float) == pytest.approx(ours["score"].to_numpy(), abs=1e-12)
    for name in ours.columns.drop("score"):
        assert theirs[name].tolist() == ours[name].tolist()


def assert_same_as_python(database, scorer, file, table=None, types=None):
    ours = by_python(scorer, file)
    assert_same(by_sql(database, scorer, file if table is None else table, types), ours)
    assert ours["decision"].nunique() == 2


def towns(rows, seed):
    """Amounts in tenths, which lie on any cut; accents; and three ways to say yes or no."""
    random = np.random.default_rng(seed)
    book = pd.DataFrame(
        {
            "loan_id": [f"{'aB_É'[row % 4]}{row}" for row in range(rows)],
            "income": random.lognormal(10, 0.5, rows).round(2),
            "usage": random.integers(0, 11, rows) / 10,
            "insured": random.integers(0, 2, rows),
            "town": random.choice(TOWNS, rows),
            "owner": random.choice(["yes", "no"], rows),
            "online": random.choice(["True", "False"], rows),
        }
    )
    risk = 3 * book["usage"] - np.log(book["income"]) + 0.5 * book["town"].map(TOWNS.index) + 7
    risk -= book["insured"] + (book["owner"] == "yes") + (book["online"] == "True")
    bad = random.logistic(size=rows) < risk
    return book.assign(status=np.where(bad, "Charged Off", "Fully Paid"))


@pytest.fixture(scope="module")
def card():
    columns = {name: {"role": "category"} for name in ("insured", "town", "owner", "online")}
    columns["usage"] = {"role": "amount"}
    scorer = study_of(towns(4000, 0), columns=columns, experiments=CARD).model.scorer
    assert len(scorer.model.terms) == 6
    return scorer


def cuts_of(scorer, name):
    return next(term.nodes for term in scorer.model.terms if term.column == name)


def with_policy(scorer, **changes):
    policy = replace(scorer.approved.policy, **changes)
    return replace(scorer, approved=scorer.approved.model_copy(update={"policy": policy}))


def test_a_card_s_query_has_the_printed_card_s_bands_and_points():
    study = study_of(loans(3000), experiments=CARD)
    sql = query(study.model.scorer)
    for one in study.results.scorecard.inputs:
        lines = sql.partition(f'END AS "{one.column}_points"')[0].rpartition("CASE")[2]
        points = {int(got) for got in re.findall(r"-?\d+$", lines, re.MULTILINE)}
        assert points == {band.points for band in one.bands}
        if printed := [(band.high, band.points) for band in one.bands if band.kind == "band"]:
            written = re.findall(r"(?:<= (\S+) THEN|ELSE) (-?\d+)", lines)
            assert [(float(cut) if cut else None, int(got)) for cut, got in written] == printed


@pytest.mark.parametrize("kind", ["REAL", "DOUBLE PRECISION", "DECIMAL(12, 2)", "DECIMAL(38, 25)"])
def test_values_on_a_cut_and_beside_it_in_each_type(database, card, kind):
    month = towns(200, 1)
    incomes = [cut + step for cut in cuts_of(card, "income") for step in (-0.01, 0, 0.01)]
    month.loc[: len(incomes) - 1, "income"] = np.round(incomes, 2)
    assert set(cuts_of(card, "usage")) <= set(month["usage"])
    table = month.astype({"usage": str, "income": str})  # which each type reads in its own way
    assert_same_as_python(database, card, month, table, {"usage": kind, "income": kind})


def test_the_last_bit_of_a_double_counts(database, card):
    month = towns(200, 1)
    month["usage"] = np.nextafter(month["usage"].clip(0.1), 2)
    assert_same_as_python(database, card, month)


def test_booleans_are_ones_and_zeros(database, card):
    month = towns(100, 1)
    table = month.assign(insured=month["insured"] == 1, online=month["online"] == "True")
    assert_same_as_python(database, card, month, table)


def test_a_boolean_made_from_yes_and_no_gets_no_score(database, card):
    month = towns(20, 1)
    found = by_sql(database, card, month.assign(owner=month["owner"] == "yes"))
    assert len(found) == 20 and found.isna().all(axis=None)


def test_case_spacing_and_the_form_of_an_accent_do_not_count(database, card):
    forms = [str, str.upper, str.lower, str.title, " {}\t".format, "\xa0{}\r\n".format]
    forms += [lambda town: town.replace(" ", " " * 23)]
    spelt = [form(town) for town in TOWNS for form in forms]
    spelt += [unicodedata.normalize("NFD", town) for town in spelt]
    spelt += ["Izmir", "Sao Paulo", "STRASSE 1", "new (west)", "", " N/A ", None]
    assert_same_as_python(database, card, towns(len(spelt), 1).assign(town=spelt))


def test_an_unlisted_label_with_accents_gets_no_score(database, card):
    unlisted = ["Lyón", "İZMİT", "İZMİR", "Ｌｙｏｎ", "北京", "#REF!"]
    month = towns(len(unlisted) + 1, 1).assign(town=[*unlisted, "Lyon"])
    found = by_sql(database, card, month).loc[month["loan_id"]]
    assert found.iloc[:-1].isna().all(axis=None) and found.iloc[-1].notna().all()


def test_no_spelling_gets_another_score(database, card):
    letters = ["", *"İiIıSsßẞãÃa\u0303\u0307 \t\u2003oOоО1.0"]
    spelt = [
        town[:at] + new + town[at + 1 :] for town in TOWNS for at in range(6) for new in letters
    ]
    month = towns(len(spelt), 1).assign(town=spelt)
    found = by_sql(database, card, month).dropna()
    assert 100 < len(found) < len(month)
    assert_same(found, by_python(card, month).loc[found.index])


@pytest.mark.parametrize("junk", ["--", "10000-20000", "1.200.500", "51%", "1.200", "lots"])
def test_text_among_amounts_gets_no_score(database, card, junk):
    month = towns(2, 1).assign(income=[junk, None])
    found = by_sql(database, card, month).loc[month["loan_id"]]
    assert found.iloc[0].isna().all()
    assert_same(found.iloc[1:], by_python(card, month.iloc[1:]))


def test_sqlite_s_junk_in_a_column_of_numbers_spoils_its_own_row_only(card):
    month = towns(3, 1)
    table = month.assign(income=["10000-20000", *month["income"][1:]])
    with databases.sqlite() as database:
        found = by_sql(database, card, table, {"income": "REAL"}).dropna()
    assert_same(found, by_python(card, month.iloc[1:]))


@pytest.mark.parametrize("start", [databases.duck, databases.postgres])
def test_not_a_number_is_a_blank_and_infinity_gets_no_score(started, start, card):
    database, month = started(start), towns(2, 1).assign(income=[np.inf, np.nan])
    database.load(month)
    database.run("UPDATE clients SET income = 'NaN' WHERE income IS NULL")
    found = database.run(query(card, dialect_for(database))).set_index("loan_id")
    assert_same(found.dropna(how="all"), by_python(card, month.iloc[1:]))


def test_a_missing_column_is_an_error(database, card):
    with pytest.raises(databases.ERRORS, match="town"):
        by_sql(database, card, towns(5, 1).drop(columns="town"))


def test_ties_at_the_capacity_are_drawn_as_in_python(database, card):
    month = towns(120, 1).assign(income=20000.0, usage=0.9, insured=0, owner="no", online="True")
    assert_same_as_python(database, with_policy(card, capacity=0.25), month)
    month["loan_id"] = [f"é 北{'x' * (index % 60)}{index}" for index in range(len(month))]
    assert_same_as_python(database, with_policy(card, capacity=0.25), month)


def test_a_threshold_that_is_some_rows_score_takes_them(database, card):
    month = towns(60, 1)
    for threshold in by_python(card, month)["score"].iloc[10:15]:
        assert_same_as_python(database, with_policy(card, threshold=threshold), month)


def test_a_row_with_no_score_leaves_the_last_place_open(database, card):
    month, scorer = towns(100, 1), with_policy(card, capacity=0.1)
    ours = by_python(scorer, month)
    table = month.assign(town=month["town"].mask(month["loan_id"] == ours.index[0], "Lyón"))
    found = by_sql(database, scorer, table).loc[ours.index, "decision"].fillna("open")
    assert found.tolist() == ["open", *["flag"] * 9, "open", *["no action"] * 89]


def awkward(rows, seed):
    """Units, gaps, special codes, dates, and names and labels that look like SQL."""
    book, random = loans(rows, seed), np.random.default_rng(seed)

    def some(share=0.08):
        return random.random(rows) < share

    book["rate"] = book["rate"].map(" {}%".format)
    book["term"] = book["term"].map("{} months".format)
    book["income"] = book["income"].round().mask(some()).mask(some(), -1).mask(some(0.02), 0)
    book["days"] = np.where(some(0.3), 999, random.integers(0, 60, rows))
    book["since"] = np.where(some(), "None", random.integers(0, 90, rows).astype(str))
    book["opened"] = (
        pd.Series(random.integers(2000, 2020, rows)).map("{}-03-15".format).mask(some())
    )
    book["applied"] = "2021-07-01"
    book["branch"] = random.choice(["01", "02", "10", "A7"], rows)
    book["purpose"] = book["purpose"].mask(some(0.2), HOSTILE + "\n--\u3000\\").mask(some())
    book["status"] = book["status"].mask(some(0.2) & book["purpose"].isin(["Café"]), "Charged Off")
    return book.rename(columns={"amount": HOSTILE})


def typed(book):
    """As a database holds it."""
    return book.assign(
        rate=book["rate"].str.strip(" %").astype(float),
        term=book["term"].str.removesuffix(" months").astype(int),
        since=book["since"].replace("None", "-1e300").astype(float),
    )


PER_ROW = {"miss": "amount * lost", "false_alarm": "amount * term / 300", "assume": {"lost": 0.6}}
OTHERS = {"drawn": {"value": "amount + 0.2 * max(30000 - amount, 0)"}, "term": {"value": "term"}}
HEDGED = {"exposure": "amount", "other_exposures": OTHERS, "priced_by": "hedged"}
STUDIES = {
    "spline, capacity": ("spline", {"capacity": 0.1}),
    "logistic, own costs": ("logistic", {"costs": PER_ROW}),
    "card, own costs, capacity": ("scorecard", {"costs": PER_ROW, "capacity": 0.05}),
    "card, exposure": ("scorecard", {"exposure": "amount", "priced_by": "exposure"}),
    "spline, hedged, capacity": ("spline", HEDGED | {"capacity": 0.2}),
    "card, hedged": ("scorecard", HEDGED),
}


@cache
def awkward_scorer(name):
    model, settings = STUDIES[name]
    columns = {name: {"role": "amount"} for name in ("amount", "days", "since")}
    columns |= {"opened": {"role": "date"}, "applied": {"role": "date"}}
    columns["arrears"] = {"role": "category", "recode": {3: 2}}
    columns["branch"] = {"role": "category", "recode": {"a7": "10"}}
    features = {
        "load": {"value": "amount / income"},
        "Load": {"value": "log(load) + days / 7 + missing(opened) + missing(since)"},
        "age": {"value": "months(opened, applied)"},
        "points": {"value": "purpose in ('CAFÉ', 'Boat')", "role": "category"},
    }
    return study_of(
        awkward(2000, 0),
        columns=columns,
        data={"rename": {HOSTILE: "amount"}, "gaps": ["-1"]},
        features=features,
        experiments=[{"id": "A", "model": model, "add": list(features)}],
        words={"act": "it's --"},
        **settings,
    ).model.scorer


@pytest.mark.parametrize("name", STUDIES)
def test_sql_gives_python_s_scores(database, name):
    month = awkward(300, 1)
    month.loc[:6, "purpose"] = ["Boat", " CAFÉ ", "home  REPAIR", "", "n/a", "car\t", "NONE"]
    month.loc[:6, "branch"] = ["1", "002", "10.0", "99", "007", "-1", "TRUE"]
    month.loc[:2, "arrears"], month.loc[0, HOSTILE] = 7, 1e9
    types = {"opened": "DATE"} if "logistic" in name else {}
    assert_same_as_python(database, awkward_scorer(name), month, typed(month), types)


def test_a_date_or_a_code_in_another_form_gets_no_score(database):
    table = typed(awkward(5, 1))
    table.loc[:2, "applied"], table.loc[3, "branch"] = ["01/07/2021", "2021-31-07", "Jul-21"], "2,0"
    found = by_sql(database, awkward_scorer("logistic, own costs"), table).sort_index()
    assert found["score"].isna().tolist() == [True, True, True, True, False]


@pytest.mark.parametrize("name", ["logistic, own costs", "card, hedged"])
def test_a_blank_or_negative_price_gets_no_decision(database, name):
    table = typed(awkward(3, 1)).assign(**{HOSTILE: [np.nan, -500, 500]})
    found = by_sql(database, awkward_scorer(name), table).sort_index()
    assert found["decision"].isna().tolist() == [True, True, False]


def test_sql_gives_taiwan_s_scores(database, taiwan):
    assert_same_as_python(database, taiwan.model.scorer, pd.read_csv(TAIWAN, nrows=300))


@pytest.fixture(scope="module")
def billed():
    """A book with twelve bills, and a model whose features read them over and over."""
    random = np.random.default_rng(0)
    bills = {f"bill_{month}": random.integers(1, 900, 800) for month in range(12)}
    features = {"top": "max(bills)", "dip": "min(bills / top)", "swing": "std(bills / max(bills))"}
    book = loans(800).assign(**bills)
    return book, study_of(
        book,
        columns={name: {"role": "amount"} for name in bills},
        sets={"bills": list(bills)},
        features={name: {"value": value} for name, value in features.items()},
        experiments=[{"id": "A", "inputs": ["rate", *features]}],
    ).model.scorer


def test_a_derived_input_is_written_once(database, billed):
    book, scorer = billed
    assert len(query(scorer)) < 20_000
    assert_same_as_python(database, scorer, book.head(100))


def _longer(parts):
    forms = [
        f"({{}} {sign} {{}})"
        for sign in ("+", "-", "*", "/", "<", "<=", "==", "!=", ">", ">=", "and", "or")
    ]
    forms += [
        f"{name}(both, {{}}, {{}})" for name in ("sum", "mean", "min", "max", "count", "first")
    ]
    forms += [
        "(-{})",
        "(not {})",
        "abs({})",
        "missing({})",
        "if_missing({}, {})",
        "ratio({}, {}, 7)",
    ]
    forms += ["({} in (1, -2))", "({} not in (0, 3))", "(0 < {} < {})", "count(both > {})"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


@given(
    st.recursive(st.sampled_from(["a", "b", "0", "2", "0.1"]), _longer, max_leaves=5),
    st.sampled_from(["{}", "log({})", "std(both, {})"]),
)
def test_every_expression_means_the_same_in_sql(database, inner, outer):
    source, values = outer.format(inner), [-2, 0, 1, 3, np.nan]
    frame = pd.DataFrame([(a, b) for a in values for b in values], columns=["a", "b"])
    dictionary = Dictionary(
        columns={name: {"role": "amount"} for name in "ab"}, sets={"both": ["a", "b"]}
    )
    steps = Steps(dialect_for(database) or "")
    columns = {name: steps.add("cells", name, f"clients.{name}") for name in ("a", "b", "place")}
    value = Formulas(steps, columns, [], dictionary, {}, {}).write(source, "value")
    database.load(frame.assign(place=frame.index))
    found = database.run(steps.text({"place": columns["place"], "found": value}))
    assert found.sort_values("place")["found"].to_numpy(float, na_value=np.nan) == pytest.approx(
        Scope(frame, dictionary).evaluate(source), nan_ok=True
    )


def test_names_that_look_alike_stay_apart():
    steps, titles = Steps(""), ["a b", "a_b_2", "A-B", "a_b_3", "a.b", "é" * 40, "é" * 41]
    names = {steps.add("cells", title, "1") for title in titles}
    assert len(names) == len(titles) and max(len(name.encode()) for name in names) <= 63


@pytest.fixture(scope="module")
def owned():
    """A card with bands set by hand, and recodes that put labels in order, or form a chain."""
    recodes = {
        "town": {"İZMIR": "Lyon", "lyon": "são paulo", "SÃO PAULO": "Izmit"},
        "owner": {"no": 0, "yes": 5},
        "insured": {"TRUE": 7},
    }
    columns = {name: {"role": "category", "recode": recode} for name, recode in recodes.items()}
    card = {"cuts": {"income": [20000.5, 30000]}, "falling": "owner", "required": ["income"]}
    return study_of(towns(3000, 0), columns=columns, experiments=[CARD[0] | card]).model.scorer


def test_a_modeller_s_own_card(database, owned):
    month = towns(100, 1)
    month.loc[:2, "income"], month.loc[:2, "owner"] = [20000.5, 30000, 30000.01], ["5", "3", None]
    month.loc[3, "town"] = None
    assert_same_as_python(database, owned, month)


def test_a_label_recoded_to_nothing_is_refused():
    study = study_of(loans(800), columns={"purpose": {"role": "category", "recode": {"Car": ""}}})
    with pytest.raises(StudyError, match=r"empty label in purpose\.recode"):
        query(study.model.scorer)


def test_a_date_outside_months_is_refused():
    book = loans(800).assign(opened="2020-03-01", applied=["2020-03-09", "2020-02-01"] * 400)
    study = study_of(
        book,
        columns={"opened": {"role": "date"}, "applied": {"role": "date"}},
        features={"later": {"value": "applied > opened"}},
        experiments=[{"id": "A", "add": "later"}],
    )
    with pytest.raises(StudyError, match="the date 'applied' only in months"):
        query(study.model.scorer)


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "databricks", "trino"])
def test_another_dialect_is_one_select(dialect):
    text = query(awkward_scorer("card, own costs, capacity"), dialect)
    (statement,) = sqlglot.parse(text, dialect)
    assert statement.named_selects == ["loan_id", "score", "points", "decision", "band"]


@pytest.mark.parametrize(
    ("dialect", "message"),
    [("postgre", "Did you mean 'postgres'"), ("oracle", r"\.json"), ("tsql", r"\.json")],
)
def test_a_dialect_that_would_not_work_is_refused(lender, tmp_path, dialect, message):
    with pytest.raises(StudyError, match=message):
        run("export", "--out", tmp_path / "model.sql", "--study", lender, "--dialect", dialect)
    assert not list(tmp_path.iterdir())


def test_the_exported_file_runs_under_each_database_s_own_name(database, card, tmp_path):
    model, sql, listed = (tmp_path / name for name in ("model.json", "model.sql", "list.csv"))
    model.write_text(model_json(card), "utf-8")
    towns(50, 1).to_csv(tmp_path / "month.csv", index=False)
    run("export", "--out", sql, "--study", model, "--dialect", database.dialect)
    run("score", tmp_path / "month.csv", "--out", listed, "--model", model, "--all")
    database.load(towns(50, 1))
    theirs = database.run(sql.read_text("utf-8")).set_index("loan_id")
    assert_same(theirs, pd.read_csv(listed, index_col="loan_id")[list(theirs)])
    assert "points" in theirs


def test_a_workbook_s_percentages_keep_their_unit_in_sql_and_in_words(tmp_path):
    book = loans(1500)
    book["rate"] = (book["rate"] / 100).round(3)
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as writer:
        book.to_excel(writer, index=False)
        for cell in writer.book.active["D"]:
            cell.number_format = "0.0%"
    start(tmp_path, book, path=tmp_path / "book.xlsx")
    edit(tmp_path, experiments=CARD)
    scorer, file = (
        cs.load(tmp_path).model.scorer,
        book.assign(rate=book["rate"].map("{:.1%}".format)),
    )
    assert '"rate": 13.5% is the number 0.135' in query(scorer)
    with databases.sqlite() as database:
        assert_same_as_python(database, scorer, file, book)
    reasons = cs.action_list(book, tmp_path)["reason_1"]
    assert reasons.str.fullmatch(r"Rate is high, at 2\d\.\d%\.").any()


@pytest.fixture(scope="module")
def bare():
    return study_of(loans(800), costs=None).model.scorer


def test_without_costs_there_is_no_decision(database, bare):
    database.load(loans(50))
    found = database.run(query(bare, dialect_for(database)))
    assert list(found) == ["loan_id", "score", "band"] and len(found) == 50


def test_a_study_without_an_id_has_no_query():
    study = study_of(loans(800).drop(columns="loan_id"), data={"id": None})
    with pytest.raises(StudyError, match=r"needs an id.*data\.id"):
        query(study.model.scorer)
