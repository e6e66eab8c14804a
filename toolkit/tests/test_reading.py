"""A file as people really save it reads as the clean one does, or stops and names the cause."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credit_study.analysis.labels import NONE_CODE
from credit_study.intake import header
from credit_study.intake.cells import Cells
from credit_study.intake.files import Wanted
from credit_study.intake.reading import open_cells
from credit_study.study.config import Layout
from credit_study.study.messages import StudyError

CLEAN = "id,loan amount,home\n007,1200.5,Café\n008,,None\n009,-300,Café\n"
FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "continental": "id;loan amount;home\n007;1.200,5;Café\n008;;None\n009;-300;Café\n",
    "title and empty rows": "Loan book, March\n\n" + CLEAN.replace("008", "\n,,\n008") + " \n",
    "two headers": "X1,X2,X3\n" + CLEAN,
    "case and spaces": " ID ,Loan_Amount, HOME\n007, 1200.5 ,Café\n008,N/A, None\n009,-300,café \n",
    "money": 'id,loan amount,home\n007,"$1,200.50",Café\n008,-,None\n009,($300),Café\n',
    "spaces": 'id "loan amount" home\n007 1200.5 Café\n008  None\n009 -300 Café\n',
    "aligned": " id  loan_amount  home\n007       1200.5  Café \n008   NA  None\n009 -300  Café\n",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "rows of spaces": CLEAN + " , , \n,,\n\x1a",
    "other order": "home,x,loan amount,id\nCafé,1,1200.5,007\nNone,1,,008\nCafé,1,−300,009\n",
}


def read(path, **layout):
    cells = open_cells(path, Wanted(["id", "loan amount", "home"], [], {}), Layout(**layout))
    return (
        list(cells.ids("id")),
        np.nan_to_num(cells.numbers("loan amount"), nan=-1).tolist(),
        list(cells.labels("home")),
    )


EXPECTED = (["007", "008", "009"], [1200.5, -1, -300], ["Café", "None", "Café"])


def column(*values, **layout):
    return Cells(
        pd.DataFrame({"x": values}, index=range(2, len(values) + 2), dtype="str"),
        "f.csv",
        Layout(**layout),
    )


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_text(tmp_path, form):
    (tmp_path / "f.csv").write_bytes(FORMS[form].encode())
    assert read(tmp_path / "f.csv") == EXPECTED


@pytest.mark.parametrize("name", ["f.csv.gz", "f.csv.zip", "f.csv.xz", "f.xlsx", "f.parquet"])
def test_containers(tmp_path, name):
    frame = pd.DataFrame(
        {"id": EXPECTED[0], "loan amount": [1200.5, None, -300], "home": EXPECTED[2]}
    )
    write = {"xlsx": lambda p, **k: frame.to_excel(p, startrow=2, **k), "parquet": frame.to_parquet}
    write.get(name.split(".")[1], frame.to_csv)(tmp_path / name, index=False)
    assert read(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_an_option_that_the_message_names(tmp_path, encoding):
    (tmp_path / "f.csv").write_bytes(CLEAN.encode(encoding))
    with pytest.raises(StudyError, match="--encoding"):
        read(tmp_path / "f.csv")
    assert read(tmp_path / "f.csv", encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,loan amount,home\n", "no rows"),
        (
            CLEAN.replace("loan amount", "loan amout"),
            "no column 'loan amount'. Did you mean 'loan amout'",
        ),
        (CLEAN.partition("\n")[2], "no header"),
        ("1,5,Flat\n2,6,Flat\n" + CLEAN, "no header above its data"),
        (CLEAN + " \n010,lots,Flat\n", "row 6: 'lots'"),
        (CLEAN + "010,1,2,3\n", "row 5: 4 cells"),
        (CLEAN.replace("-300", "lots"), "column 'loan amount', row 4: 'lots'"),
        ("id,home,loan amount,home\n1,2,3,4\n", "two columns named 'home'"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "f.csv").write_text(text, "utf-8")
    with pytest.raises(StudyError, match=message):
        read(tmp_path / "f.csv")


@pytest.mark.parametrize(
    ("text", "name", "columns"),
    [
        ("A list of the bad loans of March\nid,bad\n1,0\n", "bad", ["id", "bad"]),
        ("loan amount\n5\n", "loan amount", ["loan amount"]),
        ("bad,1,2\n0,1,2\n", "bad", ["bad", "1", "2"]),
    ],
)
def test_headers_that_are_easy_to_miss(tmp_path, text, name, columns):
    (tmp_path / "f.csv").write_text(text)
    cells = open_cells(tmp_path / "f.csv", Wanted([name], [], {}, everything=True), Layout())
    assert list(cells.table) == columns


def test_a_row_whose_outcome_is_bad_is_no_header(tmp_path):
    (tmp_path / "f.csv").write_text("1,500,good\n2,600,bad\n3,700,bad\n")
    with pytest.raises(StudyError, match="no header"):
        open_cells(tmp_path / "f.csv", Wanted(["bad"], [], {}, everything=True), Layout())


def test_past_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(header, "MAX_ROWS", 2)
    (tmp_path / "f.csv").write_text(CLEAN, "utf-8")
    with pytest.raises(StudyError, match="past the limit"):
        read(tmp_path / "f.csv")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["36 months", "60 Months", "1 month"], [36, 60, 1]),
        (["13.5%", "7 %"], [13.5, 7]),
        (["$1,200", "$950"], [1200, 950]),
        (["5e+05", "1 200", "3k"], [500_000, 1200, 3000]),
        (["$22k", "$0.07M", "$1.5bn", "$900"], [22_000, 70_000, 1.5e9, 900]),
        (["22 k€", "0,07 M€", "900 EUR"], [22_000, 70_000, 900]),
        (["Rs. 450", "$0", "Rs 20"], [450, 0, 20]),
        (["$(300)", "-$5", "7-"], [-300, -5, -7]),
        (["9%", "0", "0"], [9, 0, 0]),
        (["TRUE", "false", "1"], [1, 0, 1]),
        (["None", "2"], [NONE_CODE, 2]),
    ],
)
def test_written_numbers(cells, expected):
    assert column(*cells).numbers("x").tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["1.200", "950"],
        ["1,200", "950"],
        ["36 months", "12 months", "3 years"],
        ["9%", "8%", "0.07"],
        ["871xx", "100xx"],
        ["22k", "0.07M"],
        ["$5", "€6", "$7"],
        ["$5", "$6", "€7k"],
        ["TRUE", "25"],
    ],
)
def test_doubtful_numbers_stop(cells):
    with pytest.raises(StudyError, match=r"f.csv, column 'x', row \d"):
        column(*cells).numbers("x")


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_amount_survives_any_style(cents, marks):
    written = [f"{value / 100:,.2f}".translate(str.maketrans(",.", marks)) for value in cents]
    assert column(*written).numbers("x").tolist() == [value / 100 for value in cents]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01", "2024-12-25T10:00"],
        ["01/03/2024", "25/12/2024"],
        ["3/1/24", "12/25/24"],
        ["45352", "45651"],
    ],
)
def test_dates(cells):
    assert column(*cells).dates("x").astype(str).tolist() == ["2024-03-01", "2024-12-25"]


def test_a_date_that_is_named_as_a_gap():
    days = column("2024-03-01", "2099-12-31", "N/A", gaps=["2099-12-31"]).dates("x")
    assert np.isnat(days).tolist() == [False, True, True]


def test_a_date_with_two_readings_needs_its_format():
    with pytest.raises(StudyError, match="--date-format"):
        column("01/02/2024", "03/02/2024").dates("x")
    assert str(column("01/02/2024", date_format="%d/%m/%Y").dates("x")[0]) == "2024-02-01"


def notes(path, typed, *, note_first=False, rows=60):
    """A file whose unread column holds these notes, as typed. Returns the ids that are read."""
    lines = [["id", "amount", "term", typed.get(0, "note")]]
    lines += [[f"L{n}", f"{n}00", "36", typed.get(n, "none")] for n in range(1, rows + 1)]
    ordered = [line[::-1] for line in lines] if note_first else lines
    path.write_text("".join(",".join(line) + "\n" for line in ordered))
    return list(open_cells(path, Wanted(["id", "amount"], [], {}), Layout()).ids("id"))


@pytest.mark.parametrize("note_first", [False, True])
@pytest.mark.parametrize(
    "typed",
    [
        {5: '"call back'},
        {5: '"call back', 6: 'Monday"'},
        {5: '"call back', 40: '"gone away'},
        {5: '"', 40: '"'},
        {5: '"call back', 9: '"a, b"'},
    ],
)
def test_stray_quotes_stop_at_their_row(tmp_path, typed, note_first):
    with pytest.raises(StudyError, match="row 6: a quote"):
        notes(tmp_path / "f.csv", typed, note_first=note_first)


def test_a_stray_quote_stops_in_the_header_and_in_a_large_file(tmp_path):
    with pytest.raises(StudyError, match="header: a quote"):
        notes(tmp_path / "f.csv", {0: '"note', 4: 'seen"'})
    long_notes = dict.fromkeys(range(1, 1000), "x" * 10_000)
    with pytest.raises(StudyError, match="row 71: a quote"):
        notes(tmp_path / "f.csv", long_notes | {70: '"call back'}, rows=1000)


@pytest.mark.parametrize("note_first", [False, True])
@pytest.mark.parametrize(
    "note",
    [
        '"called\nno answer"',
        '"called, no answer,\n\nwrote, rang, rang again, said ""later"""',
        '"Ann Lee\nFlat 2, 12 High St, Leeds, LS1 4AB"',
        'a 5" screen',
        '"Bob" rang',
    ],
)
def test_a_note_may_hold_quotes_and_line_breaks(tmp_path, note, note_first):
    ids = notes(tmp_path / "f.csv", {5: note, 60: note}, note_first=note_first)
    assert ids == [f"L{n}" for n in range(1, 61)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.integers(0, 8), st.text('"a ', max_size=3), max_size=4), st.booleans())
def test_whatever_the_quotes_every_row_is_read_or_the_run_stops(tmp_path_factory, typed, first):
    try:
        ids = notes(tmp_path_factory.getbasetemp() / "f.csv", typed, note_first=first, rows=8)
    except StudyError:
        return
    assert ids == [f"L{n}" for n in range(1, 9)]


@pytest.mark.parametrize("note", ["new", '"two\nlines"'])
def test_a_row_is_kept_though_only_its_unread_cells_are_filled(tmp_path, note):
    (tmp_path / "f.csv").write_text(f"x,y,note\n1,2,a\n,,{note}\n,,\n3,4,b\n")
    cells = open_cells(tmp_path / "f.csv", Wanted(["x", "y"], [], {}), Layout())
    assert list(cells.table.index) == [2, 3, 5]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return bytearray(content.getvalue())


def test_an_archive_from_a_mac(tmp_path):
    files = {"May/": "", "May/f.csv": CLEAN, "May/.DS_Store": "x", "__MACOSX/May/._f.csv": "x"}
    (tmp_path / "f.zip").write_bytes(zipped(files))
    assert read(tmp_path / "f.zip") == EXPECTED


def test_archives_that_cannot_be_read(tmp_path):
    whole = zipped({"f.csv": CLEAN})
    locked, garbled = whole.copy(), whole.copy()
    locked[whole.index(b"PK\x01\x02") + 8] |= 1
    garbled[36:46] = bytes(10)
    for name, content, message in [
        ("f.zip", locked, "f.zip is locked with a password"),
        ("f.zip", garbled, "damaged"),
        ("f.zip", whole[:50], "damaged"),
        ("f.zip", zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 2 files"),
        *((f"f.{ending}", whole[:50], "damaged") for ending in ("gz", "xz", "xlsx", "parquet")),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(StudyError, match=message):
            read(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\n \n", "is empty"), ("id,amount\n1,2\n".encode("utf-16-le"), "--encoding")],
)
def test_a_file_with_no_readable_line_stops(tmp_path, content, message):
    (tmp_path / "f.csv").write_bytes(content)
    with pytest.raises(StudyError, match=message):
        open_cells(tmp_path / "f.csv", Wanted(["id"]), Layout())
