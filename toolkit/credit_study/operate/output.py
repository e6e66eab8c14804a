"""Write the action list whole or not at all, with every cell kept as text or a number."""

import io
import traceback
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
lazy from xlsxwriter import Workbook, exceptions

from credit_study.study.formats import FORMULA
from credit_study.study.messages import StudyError
from credit_study.study.replacing import replacing

FORMATS = (".csv", ".xlsx", ".parquet")
EXCEL_ROWS, EXCEL_CELL_LENGTH = 1_048_575, 32_767
STYLES: dict[str, tuple[int, dict[str, Any]]] = {  # a width and a format
    "id": (24, {"num_format": "@"}),
    "score": (8, {"num_format": "0.000"}),
    "reason": (52, {"text_wrap": True}),
}


def check_destination(out: Path, suffixes: tuple[str, ...], inputs: list[Path]) -> None:
    if out.suffix.lower() not in suffixes:
        raise StudyError(f"--out must end in {' or '.join(suffixes)}, which {out.name} does not.")
    if not out.parent.is_dir():
        raise StudyError(f"There is no folder {out.parent} for --out. Create it first.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise StudyError(f"--out would overwrite {out}, which is an input. Choose another name.")


def write_list(actions: pd.DataFrame, out: Path) -> None:
    suffix = out.suffix.lower()
    if suffix == ".xlsx" and len(actions) > EXCEL_ROWS:
        raise StudyError(
            f"The list has {len(actions):,} rows, and Excel holds {EXCEL_ROWS:,}. "
            "Write a .csv or .parquet file, or use --top."
        )
    with replacing(out) as scratch:
        if suffix == ".parquet":
            actions.to_parquet(scratch, index=False)
        else:
            {".csv": _csv, ".xlsx": _workbook}[suffix](actions, scratch)


def _csv(actions: pd.DataFrame, path: Path) -> None:
    def defused(cells: pd.Series) -> pd.Series:
        # Most cells start with a letter or a digit, which is far quicker to see than the pattern.
        if (cells.str.slice(0, 1).str.isalnum() | cells.isna()).all():
            return cells
        return cells.mask(cells.str.contains(FORMULA, na=False), "'" + cells)

    text = actions.select_dtypes("str")
    safe = actions.assign(**{name: defused(cells) for name, cells in text.items()})
    table = pa.Table.from_pandas(safe, preserve_index=False)
    pyarrow.csv.write_csv(table.rename_columns(defused(pd.Series(actions.columns)).tolist()), path)


def _workbook(actions: pd.DataFrame, path: Path) -> None:
    for name, cells in actions.select_dtypes("str").items():
        if (length := cells.str.len().max()) > EXCEL_CELL_LENGTH:
            raise StudyError(
                f"The list has a cell of {length:,.0f} characters in '{name}', and Excel holds "
                f"{EXCEL_CELL_LENGTH:,}. Correct that value, or write a .csv or .parquet file."
            )
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with TemporaryDirectory() as parts:  # so that a failed write leaves no rows behind
        book = Workbook(file := io.BytesIO(), options | {"tmpdir": parts})
        try:
            with book:
                _fill_sheet(book, actions)
        except exceptions.FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # closes an archive left open
            raise error.args[0] from None
        finally:
            with suppress(OSError):  # after a failed write, it would fail again at exit
                book.worksheets()[0].row_data_fh.close()
    path.write_bytes(file.getvalue())


def _fill_sheet(book: Any, actions: pd.DataFrame) -> None:
    sheet = book.add_worksheet("Action list")
    # Without this, a cell such as {=1+1} would still be written as an array formula.
    sheet.add_write_handler(str, lambda target, *cell: target.write_string(*cell))
    for place, name in enumerate(["id", *actions.columns[1:]]):
        width, style = STYLES.get(name.partition("_")[0], (10, {}))
        sheet.set_column(place, place, width, book.add_format(style | {"valign": "top"}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(actions), actions.shape[1] - 1)
    sheet.write_row(0, 0, actions.columns, book.add_format({"bold": True, "bottom": 1}))
    for place, row in enumerate(actions.to_numpy(object, na_value=None), start=1):
        sheet.write_row(place, 0, row)
