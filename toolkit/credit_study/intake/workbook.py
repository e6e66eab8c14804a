"""Read a sheet of a workbook, with what its cell formats say about percentages and ids."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from html import escape
from itertools import islice
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

import pandas as pd
lazy import xlrd
lazy from python_calamine import CalamineWorkbook, SheetVisibleEnum

from credit_study.intake.header import HEADER_LINES, MAX_COLUMNS, Wanted, check_size
from credit_study.intake.numbers import Shown
from credit_study.study.messages import StudyError, suggestion

LITERAL = r'"[^"]*"|\\.'  # in a number format, text that is shown as it stands
UNCALCULATED = "a formula that was never calculated"
MARK = "\ufdd0"  # parts a number from its format. Unicode keeps it out of any text
# A cell in a sheet's XML that shows one of the signs. Any of its named parts may be missing.
CELL = r"""(?sx) <(\w+:|)c\b (?=[^>]*(?:{signs}))
    (?=[^>]*(?P<place>\sr=.(?P<column>[A-Z]+)\d+.)|) (?=[^>]*\ss=.(?P<style>\d+)|)
    (?=[^>]*\st=.(?P<not_a_number>[^n])|) [^>]*(?<!/)>\s*
    (?P<formula><\1f\b[^>]*>(?:[^<]*</\1f>)?)?\s* (?:<\1v>(?P<result>[^<]+))? .*?</\1c>"""
FORMULA, FAR_COLUMN = r">\s*<(?:\w+:)?f\b", r"r=.[B-X][A-Z][A-Z]\d"
# A style with leading zeros, or a number whose displayed text starts with a zero or a letter.
ODS_PADDING = rb"min-integer-digits=.([2-9]|\d\d)|value-type=.float.[^>]*>\s*<text:p>(0\d|[A-Za-z])"


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: Callable[[], Iterator[list[Any]]]  # from row 1, with None for an empty cell

    def head(self) -> list[list[str]]:
        """The first rows as text, all as wide as the last column that any of them fills."""
        rows = [row[: MAX_COLUMNS + 1] for row in islice(self.rows(), HEADER_LINES)]
        texts = [["" if cell is None else str(_cell(cell)) for cell in row] for row in rows]
        width = max((at + 1 for row in texts for at, cell in enumerate(row) if cell), default=0)
        return [row[:width] + [""] * (width - len(row)) for row in texts if width]


def read_workbook(
    file: IO[bytes], suffix: str, origin: str, wanted: Wanted, sheet_name: str | None
) -> pd.DataFrame:
    is_archive = file.read(2) == b"PK"  # exports often have the other Excel format's ending
    if is_archive:
        sheets = _calamine_sheets(file if suffix in (".xlsb", ".ods") else _marked(file))
    else:
        sheets = _xls_sheets(file)
    sheet = _choose_sheet(sheets, sheet_name, wanted, origin)
    head = sheet.head()
    place = head.index(max(head, key=wanted.likeness))
    chosen = wanted.choose(head[place], origin, head)

    width, rows = len(head[place]), {}
    for number, row in enumerate(islice(sheet.rows(), place + 1, None), start=place + 2):
        if any(cell is not None and str(cell).strip() for cell in row[:width]):
            rows[number] = [row[at] if at < len(row) else None for at in chosen]
            check_size(origin, len(rows), len(chosen))
    table = pd.DataFrame(list(rows.values()), list(rows), list(chosen.values()), dtype=object)
    for name, column in table.items():
        if set(map(type, column.to_numpy())) <= {int, float, type(None)}:
            table[name] = column.astype(float)
        else:
            table[name] = pd.Series([*map(_cell, column.to_numpy())], table.index, object)
        if (waiting := table[name] == UNCALCULATED).any():
            raise StudyError(
                f"{origin}, column '{name}', row {waiting.idxmax()}: {UNCALCULATED}. "
                "Open the workbook in a spreadsheet program, recalculate it and save it."
            )
    table.attrs["hides_padding"] = is_archive and _may_hide_padding(file, suffix)
    return table


def _may_hide_padding(file: IO[bytes], suffix: str) -> bool:
    """Whether a number may be displayed as an id, such as 0000397, in a format that is not read."""
    if suffix != ".ods":
        return suffix == ".xlsb"
    with zipfile.ZipFile(file) as book:
        parts = {"content.xml", "styles.xml"}.intersection(book.namelist())
        return any(re.search(ODS_PADDING, book.read(name)) for name in parts)


def _choose_sheet(sheets: list[Sheet], name: str | None, wanted: Wanted, origin: str) -> Sheet:
    """The named sheet, or else the visible one that has the table."""
    offered = [sheet for sheet in sheets if (sheet.name == name if name else sheet.visible)]
    if name and not offered:
        hint = suggestion(name, [sheet.name for sheet in sheets], "Give --sheet one of")
        raise StudyError(f"{origin} has no sheet '{name}'. {hint}")
    headers = {sheet: max(head, key=wanted.likeness) for sheet in offered if (head := sheet.head())}
    if not headers:
        raise StudyError(f"{origin} is empty. Export it again.")
    best = max(headers, key=lambda sheet: wanted.likeness(headers[sheet]))
    ours = set(wanted.name(headers.pop(best)))
    for other, header in headers.items():
        theirs = set(wanted.name(header))
        if theirs >= set(wanted.needed) and len(theirs & ours) > 1:
            raise StudyError(
                f"{origin} has the columns on both the sheets '{best.name}' and '{other.name}'. "
                "Choose one with --sheet, or data.sheet in study.yml."
            )
    return best


def _cell(value: Any) -> Any:
    """A number stays a number, which remembers how it is shown. The rest becomes text."""
    if value is None or type(value) in (int, float):
        return int(value) if value is not None and value.is_integer() else value
    text = str(getattr(value, "value", value))  # an error has its text there
    if not text.startswith(MARK):
        return text.upper() if isinstance(value, bool) else text.removesuffix(" 00:00:00")
    _, digits, number_format = text.split(MARK)
    number, parts = float(digits), _format_parts(number_format)
    if "%" in parts:
        return Shown(number, f"{100 * number:.15g}%")
    whole = number.is_integer() and number >= 0
    return Shown(number, _padded(int(number), parts)) if whole else _cell(number)


@cache
def _format_parts(number_format: str) -> list[str]:
    """The pieces of a percentage, or of an id's format such as "L"000-000; none for the rest."""
    positive = re.sub(r"\[.*?\]", "", number_format).split(";")[0]
    parts = re.findall(f"{LITERAL}|.", positive)
    is_id = "0" in parts and len(parts) > 1 and re.fullmatch(f"({LITERAL}|[-0 /()])+", positive)
    return parts if is_id or "%" in parts else []


def _padded(value: int, parts: list[str]) -> str:
    """Each 0 of the format takes a digit, and the first takes any that are left over."""
    places = parts.count("0")
    digits = str(value).zfill(places)
    first = len(digits) - places + 1
    filling = iter([digits[:first], *digits[first:]])
    return "".join(next(filling) if part == "0" else part.strip('"\\') for part in parts)


def _marked(file: IO[bytes]) -> IO[bytes]:
    """A copy of an .xlsx file with text for what calamine does not give: formats and formulas."""
    with zipfile.ZipFile(file) as book, zipfile.ZipFile(copy := io.BytesIO(), "w") as marked:
        names = {name.lower().rpartition("/")[2]: name for name in book.namelist()}
        formats = _formats(book.read(names["styles.xml"])) if "styles.xml" in names else {}
        stale = re.search(rb"fullCalcOnLoad=.(1|true)", book.read(names["workbook.xml"]))
        for name in book.namelist():
            part = book.read(name)
            if b"sheetData" in part:
                part = _marked_sheet(part.decode(), formats, bool(stale)).encode()
            marked.writestr(name, part)
    return copy


def _formats(styles: bytes) -> dict[str, str]:
    """The number format of each style that shows a percentage or an id."""
    root = ElementTree.fromstring(styles)
    codes = {"9": "0%", "10": "0.00%"}  # built into Excel
    codes |= {f.attrib["numFmtId"]: f.attrib["formatCode"] for f in root.iterfind("{*}numFmts/*")}
    used = [codes.get(style.get("numFmtId", ""), "") for style in root.iterfind("{*}cellXfs/*")]
    return {str(style): code for style, code in enumerate(used) if _format_parts(code)}


def _marked_sheet(xml: str, formats: dict[str, str], stale: bool) -> str:
    """A program that cannot calculate stores 0 all down a column, and calls the book `stale`."""

    def marked(cell: re.Match[str]) -> str:
        result, code = cell["result"], formats.get(cell["style"] or "0")
        if (cell["column"] or "").rjust(3) >= "BAA":
            return ""  # calamine would fill the whole rectangle up to it
        waiting = cell["formula"] and (not result or (stale and cell["column"] not in calculated))
        if cell["not_a_number"] or not (waiting or (result and code)):
            return cell[0]
        text = UNCALCULATED if waiting else f"{MARK}{result}{MARK}{code}"
        return f'<c{cell["place"] or ""} t="str"><v>{escape(text)}</v></c>'

    signs = [FORMULA, FAR_COLUMN, *(">" if s == "0" else rf"s=.{s}\D" for s in formats)]
    signs = [sign for sign in signs if re.search(sign, xml)]
    formulas = re.finditer(CELL.format(signs=FORMULA), xml) if FORMULA in signs else []
    calculated = {cell["column"] for cell in formulas if cell["result"] != "0"}
    return re.sub(CELL.format(signs="|".join(signs)), marked, xml) if signs else xml


def _xls_sheets(file: IO[bytes]) -> list[Sheet]:
    file.seek(0)
    book = xlrd.open_workbook(
        file_contents=file.read(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    formats = [book.format_map[style.format_key].format_str for style in book.xf_list]

    def value(cell: Any) -> Any:
        match cell.ctype:
            case xlrd.XL_CELL_DATE:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_NUMBER if _format_parts(formats[cell.xf_index]):
                return MARK + repr(cell.value) + MARK + formats[cell.xf_index]
        return None if cell.value == "" else cell.value

    def rows(sheet: Any) -> Iterator[list[Any]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    return [Sheet(sheet.name, not sheet.visibility, partial(rows, sheet)) for sheet in book]


def _calamine_sheets(file: IO[bytes]) -> list[Sheet]:
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    load = cache(partial(book.get_sheet_by_name, load_merged_cells=False))

    def rows(name: str) -> Iterator[list[Any]]:
        margin = [None] * (load(name).start or (0, 0))[1]
        filled = load(name).iter_rows(preserve_errors=True, empty_as_none=True)
        return (margin + row for row in filled)

    shown = {one.name: one.visible == SheetVisibleEnum.Visible for one in book.sheets_metadata}
    return [Sheet(name, visible, partial(rows, name)) for name, visible in shown.items()]
