"""A value has one meaning in every file format, and the study's own file sets its unit."""

import datetime
import re
import struct
import subprocess
import sys
import uuid
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
import xlwt

from credit_study.analysis.labels import normalize_label
from credit_study.intake.files import Wanted
from credit_study.intake.reading import Reading, check_ids, learn_reading, open_cells, read_column
from credit_study.study.config import Layout
from credit_study.study.messages import StudyError


def opened(source, **layout):
    return open_cells(source, Wanted(["x"], [], {}, everything=True), Layout(**layout))


def typed(*values):
    return opened(pd.DataFrame({"x": values}))


def workbook(path, values, style="General", other=None, hidden=True):
    """A column x in the given number format, after a sheet of `other` values if there are any."""
    old = path.suffix == ".xls"
    book = xlwt.Workbook() if old else xlsxwriter.Workbook(path)
    shown = xlwt.easyxf(num_format_str=style) if old else book.add_format({"num_format": style})
    for name, column in {"Feb": other, "March": values}.items():
        if column is None:
            continue
        sheet = book.add_sheet(name) if old else book.add_worksheet(name)
        for row, value in enumerate(["x", *column]):
            sheet.write(row, 0, row or "n")
            sheet.write(row, 1, value, shown)
        if old:
            sheet.visibility = int(name == "Feb" and hidden)
        elif name == "Feb" and hidden:
            sheet.hide()
        else:
            sheet.activate()
    book.save(path) if old else book.close()
    return path


@pytest.fixture(params=["f.xlsx", "f.xls"])
def path(request, tmp_path):
    return tmp_path / request.param


def as_in(study, month, role="amount"):
    return read_column(month, "x", learn_reading(study, "x", role)).tolist()


def test_a_hidden_sheet_is_read_only_by_name(path):
    workbook(path, [1, 2], other=[7, 8, 9])
    assert opened(path).numbers("x").tolist() == [1, 2]
    assert opened(path, sheet="Feb").numbers("x").tolist() == [7, 8, 9]
    with pytest.raises(StudyError, match="Did you mean 'March'"):
        opened(path, sheet="Mar")


def test_two_visible_tables_need_a_choice(path):
    with pytest.raises(StudyError, match="--sheet"):
        opened(workbook(path, [1, 2], other=[7, 8], hidden=False))


@pytest.mark.parametrize("rows", [1, 3])
def test_the_study_sets_the_unit_of_a_percentage(path, rows):
    points, fractions = [13.5, 7.0, 28.7], [0.135, 0.07, 0.287]
    texts = [f"{value}%" for value in points]
    cells, text = opened(workbook(path, fractions, "0%")), typed(*texts)
    months = opened(workbook(path, fractions[:rows], "0.0%")), typed(*texts[:rows])
    for month in months:
        assert as_in(text, month) == as_in(typed(*points), month) == points[:rows]
        assert as_in(cells, month) == as_in(typed(*fractions), month) == fractions[:rows]
    assert as_in(text, typed(*points[:rows])) == points[:rows]
    assert as_in(cells, typed(*fractions[:rows])) == fractions[:rows]
    for study, bare in [(text, fractions), (cells, points), (cells, [95.0])]:
        with pytest.raises(StudyError, match="with a percent sign"):
            as_in(study, typed(*bare[:rows]))


def test_small_bare_numbers_in_the_study_leave_a_percentage_in_doubt():
    with pytest.raises(StudyError, match="without a percent sign"):
        as_in(typed(0.5, 0.7, 0.9), typed("0.6%"))


def test_percent_cells_beside_text_and_gaps(path):
    cells = opened(workbook(path, [0.135, "7%", "n/a"], "0.0%"))
    np.testing.assert_array_equal(cells.numbers("x"), [0.135, 0.07, np.nan])
    assert opened(workbook(path, [13.5], '0.0"%"')).numbers("x").tolist() == [13.5]


def test_a_workbooks_numbers_need_no_decimal_mark(path):
    cells = opened(workbook(path, [1.234, "1.200,5", "-"]), decimal=",")
    np.testing.assert_array_equal(cells.numbers("x"), [1.234, 1200.5, np.nan])


def test_another_unit_than_the_studys_stops():
    assert as_in(typed("36 months"), typed("60 mths", "1 month")) == [60, 1]
    assert as_in(typed("$5"), typed("7 USD")) == as_in(typed("$5"), typed(7)) == [7]
    with pytest.raises(StudyError, match="is in years, but the study's file has this column in mo"):
        as_in(typed("36 months"), typed("3 years"))


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        ("0000000", ["0000397", "123456789012"]),
        ('"L"000\\-000', ["L000-397", "L123456789-012"]),
        ("#,##0.00", ["397", "123456789012"]),
    ],
)
def test_ids_are_as_their_format_shows_them(path, style, shown):
    cells = opened(workbook(path, [397, 123456789012], style))
    assert check_ids(cells, "x", unique=True).tolist() == shown
    assert cells.numbers("x").tolist() == [397, 123456789012]


def test_dates_and_truth_values_in_a_workbook(path):
    cells = opened(workbook(path, [datetime.datetime(2024, 2, 1)], "dd/mm/yy"))
    assert str(cells.dates("x")[0]) == cells.labels("x")[0] == "2024-02-01"
    assert as_in(typed(0, 1), opened(workbook(path, [True, False])), "category") == [1, 0]


@pytest.mark.parametrize("kind", ["number", "text"])
def test_an_error_cell_stops(tmp_path, kind):
    with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 5])
        sheet.write_formula(2, 0, "=1/0", None, "#DIV/0!")
    with pytest.raises(StudyError, match="row 3: '#DIV/0!'"):
        read_column(opened(tmp_path / "f.xlsx"), "x", Reading(kind=kind))


def test_formulas_are_read_only_if_they_were_calculated(tmp_path):
    book = openpyxl.Workbook()
    for row in (["x"], [5], ["=A2*2"]):
        book.active.append(row)
    book.save(tmp_path / "blank.xlsx")
    for path in (tmp_path / "blank.xlsx", workbook(tmp_path / "zero.xlsx", [5, "=B2*2"])):
        with pytest.raises(StudyError, match="row 3: a formula that was never calculated"):
            opened(path)
    with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 5])
        sheet.write_formula(2, 0, "=A2*2", None, 10)
        sheet.write_formula(3, 0, "=A2-5", None, 0)
    assert opened(tmp_path / "f.xlsx").numbers("x").tolist() == [5, 10, 0]


def test_a_far_cell_is_not_part_of_the_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 5, 6])
        sheet.write(200_000, 16_000, "stray")
    assert opened(tmp_path / "f.xlsx").table.shape == (2, 1)


DIALECTS = {
    "as written": lambda xml: xml,
    "prefixed": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "no references": lambda xml: re.sub(r' r="[A-Z]*\d+"', "", xml),
    "reordered": lambda xml: re.sub(r'<c (r="\w+") ([^>/]*)', r"<c \2 \1", xml),
    "indented": lambda xml: re.sub(r">(?=<[cfv]\b)", ">\n  ", xml).replace('"', "'"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_cell_is_read_with_its_own_format_however_the_xml_is_written(tmp_path, dialect):
    kinds = [
        (0.135, "0.0%", "13.5%"),
        (0.07, "0%", "7%"),
        (397, '"R&D"00000', "R&D00397"),
        (397, "General", "397"),
        ("12 & <v>", "0.0%", "12 & <v>"),
        (True, "0000", "TRUE"),
        (datetime.date(2024, 2, 1), "dd/mm/yy", "2024-02-01"),
        ("=1/4", "0%", "25%"),
    ]
    rare = [kinds[at] for at in np.random.default_rng(0).permutation(24) % len(kinds)]
    cells = [(5, "General", "5")] * 1200 + rare  # far below any sample of the first rows
    with xlsxwriter.Workbook(tmp_path / "plain.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "empty", "last"])
        for row, (value, style, _) in enumerate(cells, start=1):
            shown = book.add_format({"num_format": style})
            sheet.write(row, 0, value, shown, *[0.25] * (value == "=1/4"))
            sheet.write_blank(row, 1, None, shown)
            sheet.write(row, 2, row)
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "f.xlsx", "w") as other,
    ):
        for name in plain.namelist():
            xml = plain.read(name).decode()
            other.writestr(name, DIALECTS[dialect](xml) if "worksheets" in name else xml)
    found = opened(tmp_path / "f.xlsx")
    assert found.ids("x").tolist() == [shown for *_, shown in cells]
    assert found.numbers("last").tolist() == list(range(1, len(cells) + 1))


def test_a_table_keeps_its_row_numbers_beside_margins_charts_and_empty_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "f.xlsx") as book:
        book.add_worksheet("Empty")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=March!$C$5:$C$7"})
        book.add_chartsheet().set_chart(chart)
        book.add_worksheet("March").write_column(3, 2, ["x", 5, None, 6])
    assert opened(tmp_path / "f.xlsx").table["x"].to_dict() == {5: 5, 7: 6}


def test_a_workbook_in_an_archive(path):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(workbook(path, [5, 6]), path.name)
    assert opened(path.with_suffix(".zip")).numbers("x").tolist() == [5, 6]


def write_ods(path, cell, styles=""):
    header = '<table:table-cell office:value-type="string" office:string-value="x"/>'
    rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in (header, cell))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="March">{rows}</table:table>')
        archive.writestr("styles.xml", styles)
    return path


def test_an_open_document_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="2.5"/>'
    assert opened(write_ods(tmp_path / "f.ods", cell)).numbers("x").tolist() == [2.5]


@pytest.mark.parametrize(
    ("kind", "displayed", "digit_count", "stops"),
    [
        ('"float" office:value="397"', "0000397", 1, True),
        ('"float" office:value="397"', "L397", 1, True),
        ('"float" office:value="397"', "397", 7, True),
        ('"float" office:value="397"', "397", 1, False),
        ('"string"', "0000397", 7, False),
    ],
)
def test_an_open_document_id_is_as_displayed_or_stops(
    tmp_path, kind, displayed, digit_count, stops
):
    text = f"<text:p>{displayed}</text:p>"
    cell = f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"
    style = f'<number:number number:min-integer-digits="{digit_count}"/>'
    cells = opened(write_ods(tmp_path / "f.ods", cell, style)).hand_over("x")
    if stops:
        with pytest.raises(StudyError, match=r"row 2.*leading zeros.*\.xlsx"):
            check_ids(cells, "x", unique=True)
    else:
        assert check_ids(cells, "x", unique=True).tolist() == [displayed]


def test_excel_2(tmp_path):
    def record(code, data):
        return struct.pack("<HH", code, len(data)) + data

    start, end = record(9, struct.pack("<HH", 2, 0x10)), record(10, b"")
    label = record(4, struct.pack("<HH3xB", 0, 0, 1) + b"x")
    number = record(3, struct.pack("<HH3xd", 1, 0, 2.5))
    (tmp_path / "f.xls").write_bytes(start + label + number + end)
    assert opened(tmp_path / "f.xls").numbers("x").tolist() == [2.5]


UUID = uuid.UUID(int=2**100 + 7)


@pytest.mark.parametrize(
    ("column", "shown"),
    [
        (pa.array([Decimal(43)], pa.decimal128(38, 10)), "43"),
        (pa.array([Decimal(10**20 + 1)], pa.decimal128(38, 0)), "100000000000000000001"),
        (pa.array([Decimal("1.200")], pa.decimal128(9, 3)), "1.2"),
        (pa.array([UUID.bytes], pa.uuid()), str(UUID)),
        (pa.array(["007"], pa.string_view()), "007"),
        (pa.array(["007"]).dictionary_encode(), "007"),
        (pa.array([b"007"]), "007"),
        (pa.array([b"\xff\x01"]), "ff01"),
        (pa.array([[1, 2]]), "[1, 2]"),
        (pa.array([13.1], pa.float32()), "13.1"),
        (pa.array([4e15 + 1]), "4000000000000001"),
        (pa.array([2**60 + 1]), str(2**60 + 1)),
    ],
)
def test_parquet_types(tmp_path, column, shown):
    table = pa.table({"x": pa.concat_arrays([column, pa.nulls(1, column.type)])})
    pyarrow.parquet.write_table(table, tmp_path / "f.parquet")
    frame = pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(table["x"])})
    for cells in (opened(tmp_path / "f.parquet"), opened(frame)):
        assert cells.ids("x").fillna("gap").tolist() == [shown, "gap"]
        if shown.replace(".", "").isdigit():
            assert cells.numbers("x")[0] == float(shown)


def test_a_data_frame_of_objects():
    assert typed(Decimal("43.000"), UUID, 7.0).ids("x").tolist() == ["43", str(UUID), "7"]
    assert typed(Decimal("1.200"), Decimal(3)).numbers("x").tolist() == [1.2, 3]


def test_one_code_in_any_spelling():
    assert {normalize_label(text) for text in ("1", "01", "1.0", "TRUE", " true")} == {"1"}
    assert {normalize_label(text) for text in ("0", "00", "False")} == {"0"}
    assert len({normalize_label(text) for text in ("1", "10", "0.1", "1.1", "01A", "1A")}) == 6
    assert as_in(typed("01", "02"), typed(2, 1), "category") == [2, 1]
    assert as_in(typed(1, 0), typed("TRUE", "FALSE"), "category") == [1, 0]
    assert learn_reading(typed(True, False), "x", "category").kind == "text"
    assert typed("01", "01", "1", "A").labels("x").tolist() == ["01", "01", "01", "A"]


def test_postcodes_are_labels():
    assert as_in(typed("871xx", "010xx"), typed("010xx"), "audit") == ["010xx"]
    assert as_in(typed("01234"), typed("01234"), "text") == ["01234"]


def test_two_digit_years():
    born = typed("25/03/55", "13/01/01")
    assert as_in(born, born, "audit") == [1955, 2001]
    month = typed("25/03/55")
    assert as_in(typed("25/03/85"), month, "date") == [pd.Timestamp("1955-03-25")]
    assert as_in(typed("25/03/24"), month, "date") == [pd.Timestamp("2055-03-25")]


def test_the_studys_date_format_settles_a_month():
    doubtful = typed("01/02/2024")
    assert as_in(typed("25/12/2023"), doubtful, "date") == [pd.Timestamp("2024-02-01")]
    assert as_in(typed("12/25/2023"), doubtful, "date") == [pd.Timestamp("2024-01-02")]
    with pytest.raises(StudyError, match="two dates"):
        as_in(typed("2023-12-25"), doubtful, "date")


@pytest.mark.parametrize(
    ("last", "message", "always"),
    [
        ("Grand Total", "totals", True),
        ("Total:", "totals", True),
        ("#REF!", "error", True),
        (" ", "blank id", False),
        ("A", "repeats", False),
    ],
)
def test_ids_that_stop(last, message, always):
    cells = typed("A", "SUM-1", last)
    for unique in (True, False):
        if unique or always:
            with pytest.raises(StudyError, match=f"row 3: .*{message}"):
                check_ids(cells, "x", unique=unique)
        else:
            assert len(check_ids(cells, "x", unique=unique)) == 3


def test_a_line_of_totals_with_no_label_stops():
    with pytest.raises(StudyError, match="row 21: '190' is the total"):
        read_column(typed(*range(20), 190), "x", Reading(kind="number"))
    assert read_column(typed(*range(20), 191), "x", Reading(kind="number")).iloc[-1] == 191


def test_the_reader_imports_no_heavy_library():
    heavy = {"sklearn", "openpyxl", "xlrd", "python_calamine"}
    code = f"import sys, credit_study.intake.reading; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
