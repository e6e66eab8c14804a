"""Find the table in a CSV, Excel or Parquet file, and read its cells without interpreting them."""

import io
import uuid
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from pandas.io.common import get_handle

from credit_study.intake.delimited import TextFile
from credit_study.intake.header import Wanted, check_size
from credit_study.intake.workbook import read_workbook
from credit_study.study.config import Layout
from credit_study.study.messages import StudyError

FRAME = "The data frame"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_table(path: Path, wanted: Wanted, layout: Layout) -> pd.DataFrame:
    """The wanted columns, indexed by the row numbers that a spreadsheet would show.

    Every row below the header is there, unless it is empty.
    """
    try:
        table = _read(path, wanted, layout)
    except StudyError, MemoryError:
        raise
    except FileNotFoundError:
        raise StudyError(f"There is no file {path}. Check the path.") from None
    except Exception as error:  # each library has errors of its own for a damaged file
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise StudyError(
                f"{path.name} is not {layout.encoding} text. Name its encoding with --encoding, or "
                "data.encoding in study.yml: often cp1252 (Windows) or utf-16."
            ) from None
        raise StudyError(
            f"Cannot read {path.name}: it is damaged, locked with a password, or not what its name "
            f"says ({error}). Export it again as a CSV, Excel or Parquet file."
        ) from None
    if len(table) == 0:
        raise StudyError(f"{path.name} has a header but no rows. Export it again with its rows.")
    return table


def from_frame(frame: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """The wanted columns of a data frame, with its rows numbered from 1."""
    chosen = wanted.choose([str(name) for name in frame], FRAME)
    if frame.empty:
        raise StudyError(f"{FRAME} has no rows.")
    table = frame.iloc[:, list(chosen)].set_axis(list(chosen.values()), axis="columns")
    for name, dtype in table.dtypes.items():
        if isinstance(dtype, pd.ArrowDtype) or dtype == "float32":
            table[name] = pd.arrays.ArrowExtensionArray(_plain(pa.chunked_array(table[name])))
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def _read(path: Path, wanted: Wanted, layout: Layout) -> pd.DataFrame:
    if path.stat().st_size == 0:
        raise StudyError(f"{path.name} is empty. Export it again.")
    suffix = (Path(_member(path)) if path.suffix.lower() == ".zip" else path).suffix.lower()
    if suffix not in (*WORKBOOKS, ".parquet"):
        return TextFile(path.name, partial(_opened, path), layout.encoding, wanted).read()
    # The libraries warn of styles and charts that they skip, which hold no data.
    with _opened(path) as file, warnings.catch_warnings(action="ignore"):
        if suffix == ".parquet":
            return _parquet(file, path.name, wanted)
        return read_workbook(io.BytesIO(file.read()), suffix, path.name, wanted, layout.sheet)


def _member(path: Path) -> str:
    """The one file in a zip archive, apart from the hidden ones that a Mac adds."""
    with zipfile.ZipFile(path) as archive:
        members = [item for item in archive.infolist() if not item.is_dir()]
    members = [item for item in members if not Path(item.filename).name.startswith(".")]
    if len(members) != 1:
        raise StudyError(f"{path.name} holds {len(members)} files. Unzip it, and name the table.")
    if members[0].flag_bits & 1:
        raise StudyError(f"{path.name} is locked with a password. Unzip it, and name the table.")
    return members[0].filename


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(_member(path)) as file:
            yield file
    else:
        with get_handle(path, "rb", compression="infer", is_text=False) as handles:
            yield handles.handle


def _parquet(source: IO[bytes], origin: str, wanted: Wanted) -> pd.DataFrame:
    with pyarrow.parquet.ParquetFile(source) as file:
        header = file.schema_arrow.names
        chosen = wanted.choose(header, origin)
        check_size(origin, file.metadata.num_rows, len(chosen))
        table = file.read([header[place] for place in chosen])
    plain = pa.table({name: _plain(table[header[place]]) for place, name in chosen.items()})
    return plain.to_pandas(types_mapper=pd.ArrowDtype).set_axis(pd.RangeIndex(1, len(table) + 1))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column in one of the few types that pandas handles, with the values that a CSV has."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if pa.types.is_decimal(kind):
        with suppress(pa.ArrowInvalid):  # whole numbers may be ids, too long for a float
            return column.cast(pa.decimal256(76, 0)).cast(pa.string())
    if pa.types.is_decimal(kind) or kind == pa.float32():
        return column.cast(pa.string()).cast(pa.float64())  # or 13.1 would become 13.100000381
    if kind in (pa.uuid(), pa.binary(16)):
        return _written(column.cast(pa.binary(16)), lambda cell: str(uuid.UUID(bytes=cell)))
    if kind in (pa.string_view(), pa.binary_view(), pa.binary(), pa.large_binary(), pa.null()):
        try:
            return column.cast(pa.large_string())
        except pa.ArrowInvalid:  # bytes that are no text, such as a hash
            return _written(column, bytes.hex)
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return _written(column, str)
    return column


def _written(column: pa.ChunkedArray, write: Callable[[Any], str]) -> pa.ChunkedArray:
    texts = [None if cell is None else write(cell) for cell in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())
