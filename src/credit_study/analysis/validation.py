"""Convert and validate the arguments of the public API, so that the code behind it need not."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy import narwhals as nw
lazy from narwhals.typing import IntoDataFrame

from credit_study.analysis.labels import normalize_label, parse_flag

type FrameLike = pd.DataFrame | IntoDataFrame | ArrayLike

LABEL_TYPES = ("categorical", "string", "mixed", "mixed-integer")
NUMERIC_TYPES = ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty")
MAX_NUMERIC_LABELS = 30  # a text column with more distinct numbers is an amount that was misread
MAX_STRAY_SHARE = 0.05  # and so is one in which at most this share of the rows is not a number


def to_pandas(values: Any) -> Any:
    """Convert a frame or series of another library, such as Polars; return anything else as is."""
    if isinstance(values, pd.DataFrame | pd.Series | np.ndarray):
        return values
    wrapped = nw.from_native(values, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise ValueError(f"Expected an eager frame; got a {type(values).__name__}. Collect it.")
    return wrapped.to_pandas() if isinstance(wrapped, nw.DataFrame | nw.Series) else values


def to_frame(X: FrameLike, name: str = "X", row_count: int | None = None) -> pd.DataFrame:
    X = to_pandas(X)
    if not pd.api.types.is_list_like(X):
        raise ValueError(f"`{name}` must be a data frame or an array; got {X!r}.")
    frame = pd.DataFrame(X)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"`{name}` must have unique column names; got {repeated!r} twice.")
    check_length(frame, name, row_count)
    return frame


def to_series(values: Any, name: str, row_count: int | None = None) -> pd.Series:
    values = to_pandas(values)
    if not pd.api.types.is_list_like(values) or getattr(values, "ndim", 1) != 1:
        raise ValueError(f"`{name}` must be one-dimensional; got shape {np.shape(values)}.")
    series = pd.Series(values, copy=False)
    check_length(series, name, row_count)
    return series


def check_length(values: Sized, name: str, row_count: int | None = None) -> None:
    if row_count is not None and len(values) != row_count:
        raise ValueError(f"`{name}` must have {row_count} rows to match; got {len(values)}.")
    if not len(values):
        raise ValueError(f"`{name}` must have at least one row; got none.")


def check_mapping(value: Any, name: str, example: str) -> None:
    if not isinstance(value, Mapping) or not value:
        got = "an empty one" if isinstance(value, Mapping) else f"a {type(value).__name__}"
        raise ValueError(f"`{name}` must be a non-empty dict such as {example}; got {got}.")


def check_list(value: Any, name: str) -> None:
    if not pd.api.types.is_list_like(value) or not isinstance(value, Sized):
        raise ValueError(f"`{name}` must be a list; got {value!r}. Write [{value!r}].")


def to_flags(values: ArrayLike, name: str, row_count: int | None = None) -> np.ndarray:
    """Convert outcomes or decisions to booleans. Of two other labels, none is guessed to be 1."""
    flags = values if _is_vector(values) else to_series(values, name).to_numpy()
    check_length(flags, name, row_count)
    if flags.dtype == bool:
        return flags
    is_missing = pd.isna(flags)
    is_invalid = is_missing if is_missing.any() else (flags != 0) & (flags != 1)
    if is_invalid.any():
        raise ValueError(
            f"`{name}` must hold only 0 and 1, or False and True; got "
            f"{flags[is_invalid].tolist()[0]!r}. Drop missing values, and compare labels as in "
            "y == 'bad'."
        )
    return flags.astype(bool)


def to_finite(values: ArrayLike, name: str, row_count: int | None = None) -> np.ndarray:
    numbers = to_amounts(to_series(values, name, row_count).rename(name))
    if not (is_finite := np.isfinite(numbers)).all():
        row = is_finite.argmin()
        raise ValueError(f"`{name}` must be finite; got {numbers[row]} in row {row}.")
    return numbers


def to_probabilities(values: ArrayLike, name: str, row_count: int | None = None) -> np.ndarray:
    probabilities = to_finite(values, name, row_count)
    low, high = probabilities.min(), probabilities.max()
    if low < 0 or high > 1:
        raise ValueError(
            f"`{name}` must hold probabilities from 0 to 1; got values from {low:g} to {high:g}."
        )
    return probabilities


def has_labels(values: pd.Series) -> bool:
    """Return whether a column holds labels rather than numbers. Raise if it holds neither."""
    if values.dtype.kind in "biuf":
        return False
    is_arrow = isinstance(values.dtype, pd.ArrowDtype)
    inferred = pd.api.types.infer_dtype(values.dropna().to_numpy() if is_arrow else values)
    if inferred not in LABEL_TYPES + NUMERIC_TYPES:
        raise ValueError(
            f"`{values.name}` must hold numbers or text; got {inferred} values. Convert it to a "
            "number, such as a count of days."
        )
    if inferred.startswith("mixed") and not all(map(pd.api.types.is_scalar, values)):
        raise TypeError(
            f"`{values.name}`: each argument must be a string or a number; got a list or dict."
        )
    return inferred in LABEL_TYPES


def to_labels(values: pd.Series, flag_labels: dict[Any, str] | None = None) -> pd.Categorical:
    """Convert a column to a categorical, merging labels that differ only in case or spacing.

    `flag_labels`, such as {0: "N", 1: "Y"}, respells every form of a flag.
    """
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    categorical = values.array if is_categorical else pd.Categorical(values.astype("str"))
    labels, spellings = categorical.categories.tolist(), dict[str, str]()
    merged = [spellings.setdefault(normalize_label(str(label)), str(label)) for label in labels]
    if flag_labels:
        merged = [flag_labels.get(parse_flag(label), label) for label in merged]
    if merged == labels:
        return categorical
    codes, categories = pd.Index(merged).factorize()
    codes = np.append(codes, -1)[categorical.codes]
    return pd.Categorical.from_codes(codes, categories, categorical.ordered)


def to_amounts(values: pd.Series, special_codes: Iterable[float] = ()) -> np.ndarray:
    """Convert a column to float64, with NaN for missing values. Y and N become 1 and 0."""
    if has_labels(values):
        codes, labels = pd.factorize(values)
        return np.array([*(_parse_amount(label, values.name) for label in labels), np.nan])[codes]
    dtype = getattr(values.dtype, "numpy_dtype", values.dtype)
    if dtype == np.float32:
        narrow = values.to_numpy(np.float32, na_value=np.nan)
        amounts = _widen_float32(narrow)
        for code in special_codes:  # 99999999, for one, has more digits than float32 keeps
            amounts[narrow == np.float32(code)] = code
        return amounts
    return values.to_numpy(float, na_value=np.nan)


def check_not_misread(values: pd.Series) -> None:
    """Raise if a text column is really an amount, as when one "?" stopped it from being parsed."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return
    counts = values.value_counts()
    digits = counts.index.astype("str").str.replace(r"[\s,%$€£]", "", regex=True)
    is_number = pd.notna(pd.to_numeric(digits, errors="coerce"))
    strays = counts[~is_number]
    has_strays = 0 < strays.sum() <= MAX_STRAY_SHARE * counts.sum()
    if has_strays or is_number.sum() > max(MAX_NUMERIC_LABELS, len(strays)):
        example = (strays if len(strays) else counts).index[0]
        raise ValueError(
            f"`{values.name}` holds mostly numbers, but has text such as {example!r}. Convert it "
            "with pandas.to_numeric or, if its values are labels, with astype('category')."
        )


def _is_vector(values: Any) -> TypeGuard[np.ndarray]:
    return isinstance(values, np.ndarray) and values.ndim == 1


def _parse_amount(label: Any, name: Any) -> float:
    if (flag := parse_flag(label)) is not None:
        return flag
    try:
        return float(label)
    except TypeError, ValueError:
        raise ValueError(f"`{name}` must hold numbers; got {label!r}.") from None


def _widen_float32(values: np.ndarray) -> np.ndarray:
    """Return the decimals that the values stand for: a plain cast puts 0.1 above a cut at 0.1."""
    widened = values.astype(float)
    rows = np.flatnonzero(np.isfinite(values) & (values != np.floor(values)))
    fractional = widened[rows]
    unit = 10 ** (5 - np.floor(np.log10(np.abs(fractional))))
    for scale in (10 * unit, unit):  # seven significant digits, or six if those are enough
        decimals = np.round(fractional * scale) / scale
        is_exact = decimals.astype(np.float32) == values[rows]
        widened[rows[is_exact]] = decimals[is_exact]
    return widened
