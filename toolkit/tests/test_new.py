"""A study on a lender's own file is right, and private, by default."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from books import analyse, edit, loans, start

from credit_study.intake.book import load_book
from credit_study.study.config_file import load_config
from credit_study.study.messages import StudyError

ROOT = Path(__file__).parents[2]
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def new(folder, book, data=None, **answers):
    return start(folder, book, **{"miss": None} | (data or {}) | answers)


def book_of(folder):
    return load_book(load_config(folder)).book


def with_strong_input(book):
    bad = (book["status"] == "Charged Off").to_numpy()
    return book.assign(usage=np.random.default_rng(1).normal(2.1 * bad))


def test_roles(tmp_path):
    book, random = loans(), np.random.default_rng(0)
    rows, numbers = len(book), np.arange(len(book))
    book = book.assign(
        applicantAge=random.integers(18, 90, rows),
        date_of_birth=np.datetime64("1960-01-01")
        + random.integers(9000, size=rows).astype("m8[D]"),
        zip_code=random.integers(10_000, 99_999, rows),
        percentage=random.random(rows),
        account_age=random.integers(200, size=rows),
        first_name=random.choice(["A", "B", "C", "D"], rows),
        contact=[f"a{number}@example.com" for number in numbers],
        opened=random.uniform(30_000, 40_000, rows),
        notes=[f"a note about loan {number}" for number in numbers],
        row=numbers,
        currency="EUR",
        cust_no=random.integers(100_000, 100_600, rows),
        contact_no=random.integers(7_000_000_000, 8_000_000_000, rows),
        applied=20_210_301 + random.integers(28, size=rows),
        is_female=random.integers(2, size=rows),
        time_at_address=random.integers(40, size=rows),
        loan_amount=random.integers(10**7, 9 * 10**7, rows),
    )
    assert new(tmp_path, book, sensitive=["purpose"]) == {
        **dict.fromkeys(["loan_id", "row", "cust_no"], "id"),
        **dict.fromkeys(["amount", "income", "rate", "term", "percentage", "arrears"], "amount"),
        **dict.fromkeys(["account_age", "time_at_address", "loan_amount"], "amount"),
        **dict.fromkeys(["purpose", "gender", "applicantAge", "date_of_birth"], "audit"),
        **dict.fromkeys(["zip_code", "is_female"], "audit"),
        **dict.fromkeys(["first_name", "contact", "contact_no", "notes"], "text"),
        **dict.fromkeys(["opened", "applied"], "date"),
        "currency": "constant",
    }


@pytest.mark.parametrize("values", [["02134", "87101", "10001"], ["021xx", "871xx", "100xx"]])
def test_postcodes_are_labels(tmp_path, values):
    new(tmp_path, loans(600).assign(zip_code=values * 200))
    assert set(book_of(tmp_path).table["zip_code"].cat.categories) == set(values)


def test_new_says_which_columns_are_the_id_and_the_client(tmp_path, capsys):
    book = loans(1500).assign(customer_type_id=[1, 2, 3] * 500, member=np.arange(1500) // 2)
    new(tmp_path / "guessed", book)
    assert "The id is 'loan_id', and the client is 'member'" in capsys.readouterr().err

    book = book.assign(ticket=np.arange(1500) * 7, home=np.arange(1500) // 3)
    new(tmp_path / "told", book, {"id": "ticket", "client": "home"})
    data = load_config(tmp_path / "told").data
    assert (data.id, data.client) == ("ticket", "home")


def test_a_very_strong_column_is_held_back_until_the_user_says_what_it_is(tmp_path):
    book = with_strong_input(loans())
    with pytest.raises(StudyError, match=r"--inputs.*--known:\n  usage: AUC of 0.9"):
        new(tmp_path, book)

    assert new(tmp_path / "known", book, known=["usage"])["usage"] == "amount"
    assert not book_of(tmp_path / "known").leaks
    assert new(tmp_path / "out", book, inputs=["rate"])["usage"] == "left_out"
    new(tmp_path / "benchmark", book, benchmark="usage")
    assert load_config(tmp_path / "benchmark").benchmark == "usage"


@pytest.mark.parametrize("good_count", [400, 410, 470])
def test_a_balanced_book_must_be_confirmed(tmp_path, good_count):
    book = loans(3000)
    is_bad = book["status"] == "Charged Off"
    book = book[
        (is_bad & (is_bad.cumsum() <= 400)) | (~is_bad & ((~is_bad).cumsum() <= good_count))
    ]
    with pytest.raises(StudyError, match=r"about half.*good rows were sampled.*--good"):
        new(tmp_path, book)
    assert new(tmp_path, book, {"good": ["Fully Paid"]})["rate"] == "amount"


def test_a_study_that_never_answered_leaves_the_strong_column_out(tmp_path):
    new(tmp_path, with_strong_input(loans()), known=["usage"])
    path = tmp_path / "study.yml"
    path.write_text(path.read_text("utf-8").replace(", known_in_time: true", ""), "utf-8")
    assert [(leak.column, leak.sign) for leak in book_of(tmp_path).leaks] == [("usage", "alone")]


def test_every_question_is_asked_at_once(tmp_path):
    book = with_strong_input(loans()).astype({"income": object})
    book.loc[:99, "status"] = "Current"
    book.loc[200, "income"] = "refused"
    book["issued"] = [f"{1 + row % 12:02d}/{1 + row % 11:02d}/2020" for row in range(len(book))]
    with pytest.raises(StudyError, match="4 things to settle") as stop:
        new(tmp_path, book, {"date": "issued"})
    assert all(
        option in str(stop.value) for option in ("--good", "--gap", "--date-format", "--known")
    )

    data = {
        "date": "issued",
        "good": ["Fully Paid"],
        "gaps": ["refused"],
        "date_format": "%d/%m/%Y",
    }
    assert new(tmp_path, book, data, known=["usage"])["income"] == "amount"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"known": ["rate"], "leave_out": ["rate"]}, "Keep one"),
        ({"sensitive": ["rate"], "leave_out": ["rate"]}, "Keep one"),
        ({"leave_out": ["status"]}, "--target"),
        ({"known": ["incme"]}, "Did you mean 'income'"),
        ({"rule": "purpose == 'Cra'"}, "holds for some rows and not for others"),
        ({"rule": "rate"}, "holds for some rows and not for others"),
    ],
)
def test_a_mistaken_option_stops(tmp_path, answers, message):
    with pytest.raises(StudyError, match=message):
        new(tmp_path, loans(700), **answers)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda s: s.mask(s.index < 100, "Current"),
            r"say which outcomes count(?s:.*)100  Current",
        ),
        (lambda s: s.mask(s.index < 1, "Old: Charged Off"), "say which outcomes count"),
        (lambda s: s.mask(s.index < 1500, "Charged Off"), "over half"),
        (lambda s: "Charged Off", "every row is bad"),
        (lambda s: "Fully Paid", "no row has the outcome"),
        (lambda s: s.mask(s.index > 100, "Fully Paid"), "at least 50 of each"),
    ],
)
def test_a_doubtful_target_stops(tmp_path, change, message):
    book = loans()
    with pytest.raises(StudyError, match=message):
        new(tmp_path, book.assign(status=change(book["status"])))
    assert [path.name for path in tmp_path.iterdir()] == ["book.csv"]


def test_the_spelling_of_the_target_does_not_matter(tmp_path, capsys):
    book, found = loans(700), []
    book.loc[:14, "status"] = ["Current"] * 13 + [None] * 2
    for bad, good in (("Charged Off", "Fully Paid"), ("0", "1")):
        labels = book["status"].replace({"Charged Off": bad, "Fully Paid": good})
        new(tmp_path / bad, book.assign(status=labels), {"bad": [bad], "good": [good]})
        assert "2 rows with a blank outcome" in capsys.readouterr().err
        loaded = book_of(tmp_path / bad)
        assert loaded.left_out["other"] == 13
        found.append((loaded.bad.tolist(), loaded.split.test.tolist()))
    assert found[0] == found[1]


def test_time_wins_over_client(tmp_path):
    book, random = loans(), np.random.default_rng(0)
    book["customer_id"] = random.integers(900, size=len(book))
    book["issued"] = np.datetime64("2020-01-01") + random.permutation(len(book)).astype("m8[D]")
    book.loc[0, "issued"] = np.datetime64("2003-03-17")
    new(tmp_path, book, {"date": "issued"})
    loaded = book_of(tmp_path)
    assert set(loaded.clients[loaded.split.train]) & set(loaded.clients[loaded.split.test])
    assert loaded.dates[loaded.split.train].max() < loaded.dates[loaded.split.test].min()
    assert "2003" not in str(loaded.vintages)  # one loan's month


def test_gaps_are_inputs_and_the_overlap_of_clients_is_counted(tmp_path):
    book, random = loans(3000), np.random.default_rng(0)
    book["customer_id"] = random.integers(900, size=len(book))
    book["issued"] = np.datetime64("2020-01-01") + random.integers(900, size=3000).astype("m8[D]")
    withheld = (book["status"] == "Charged Off") & (random.random(len(book)) < 0.4)
    book.loc[withheld | (book.index % 20 == 0), "amount"] = None
    new(tmp_path, book, {"date": "issued"}, miss=4)
    edit(tmp_path, experiments=[{"id": "E01"}])
    results = analyse(tmp_path).results
    assert results.split.overlap > 0
    amount = next(effect for effect in results.effects if effect.column == "amount")
    assert next(band for band in amount.bins if band.kind == "blank").effect > 1


def records(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from records(item)


@pytest.mark.parametrize("public", [False, True])
def test_rare_values_are_published_only_if_the_data_is_public(tmp_path, public):
    book, secrets = loans(1500), ["Zeppelin", "Undisclosed", 7_654_321]
    book.loc[100:108, ["purpose", "gender", "income"]] = secrets
    book.loc[8:9, "status"] = "Deceased"
    new(tmp_path, book, {"good": ["Fully Paid"]}, miss=4, rule="arrears >= 2")
    edit(tmp_path, {"public": public})
    stored = analyse(tmp_path).results.to_json()
    assert [str(secret) in stored for secret in secrets] == [public] * 3
    assert any(f'"{loan}"' in stored for loan in book["loan_id"]) == public
    assert (
        any(0 < (record.get("rows") or 0) < 10 for record in records(json.loads(stored))) == public
    )
    assert "Deceased" not in stored


def test_new_never_overwrites(tmp_path):
    new(tmp_path, loans(700))
    (tmp_path / "index.qmd").write_text("mine")
    with pytest.raises(StudyError, match="already exists"):
        new(tmp_path, loans(700))
    assert (tmp_path / "index.qmd").read_text() == "mine"


PRIVATE = [
    *["loans.xlsx", "LOANS.CSV", "Month.Csv.GZ", "book.asc", "book.dat", "extract", "list.parquet"],
    *["check.html", "CHECK.HTML", "model.json", "model.sql", "rows.ipynb", "report.pdf"],
    *["data/loans.csv", "data/March.TXT", "examples/loans/month.csv", "months/march/list.XLSX"],
    *["_site/MODEL_CARD.md", "_generated/figures/a.svg", ".credit-study/model.json"],
]


def staged(folder, files):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    for command in (["init"], ["add", "-A"], ["ls-files"]):
        done = subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return set(done.stdout.decode().splitlines())


@needs_git
def test_git_stages_nothing_private_in_a_study(tmp_path):
    new(tmp_path, loans(700))
    found = staged(tmp_path, [*PRIVATE, "my_models.py", "words/summary.yml"])
    assert not found & {"book.csv", *PRIVATE}
    assert found >= {"study.yml", "index.qmd", "_environment", "my_models.py", "words/summary.yml"}


@needs_git
def test_git_stages_nothing_private_in_the_clone(tmp_path):
    shutil.copyfile(ROOT / ".gitignore", tmp_path / ".gitignore")
    (tmp_path / "toolkit" / "examples").mkdir(parents=True)
    for name in ("mine", "toolkit/mine", "toolkit/examples/Mine"):
        new(tmp_path / name, loans(700))
    own = ["data/made_up_loans.csv.gz", "toolkit/credit_study/template/gitignore"]
    own += ["toolkit/examples/loans/study.yml", "toolkit/examples/loans/credit_data.csv"]
    assert staged(tmp_path, [*PRIVATE, *own]) == {".gitignore", *own}
