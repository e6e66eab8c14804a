"""Tell a column's measured values from its special codes, and find undocumented codes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from credit_study.analysis.bins import Clients
from credit_study.analysis.labels import NONE_CODE, format_label, normalize_label
from credit_study.analysis.validation import FrameLike, check_list, has_labels, to_amounts, to_frame


def is_categorical(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)


def is_measured(numbers: np.ndarray, codes: Sequence[float] = ()) -> np.ndarray:
    """Return a mask of the values that are neither missing nor special codes."""
    is_present = numbers > NONE_CODE  # false for NaN too
    return is_present & ~np.isin(numbers, codes) if len(codes) else is_present


def get_measured_values(values: pd.Series, codes: Sequence[float] = ()) -> np.ndarray:
    if is_categorical(values):
        return np.array([])
    numbers = values.to_numpy()
    return numbers[is_measured(numbers, codes)]


def filter_common_codes(
    numbers: np.ndarray, codes: Sequence[float], clients: Clients
) -> tuple[float, ...]:
    """Drop the codes that fewer than `clients.floor` clients hold: they may be real amounts."""
    return tuple(code for code in codes if not clients.is_below_floor(numbers == code, 2)[1])


def find_levels(values: pd.Series, levels: Sequence[float | str]) -> np.ndarray:
    """Return each value's index in `levels`, or -1."""
    if not levels:
        return np.full(len(values), -1, np.int8)
    if not is_categorical(values):
        return pd.Index(levels, dtype=float).get_indexer(values)
    level_indices = {normalize_label(str(level)): index for index, level in enumerate(levels)}
    labels = values.array.categories.tolist()
    indices = [level_indices.get(normalize_label(label), -1) for label in labels]
    return np.array([*indices, -1]).take(values.array.codes)


def odd_codes(X: FrameLike, documented: Mapping[Any, Collection[float | str]]) -> pd.DataFrame:
    """Find the codes that a column holds and its data dictionary does not list.

    Case and spacing are ignored, and 1, "01" and 1.0 are one code. A missing value is no code.

    Parameters
    ----------
    X : DataFrame
        The data.
    documented : dict
        The documented codes of each column to check, such as `{"education": [1, 2, 3]}`.

    Returns
    -------
    DataFrame
        A row for each undocumented code: its `column`, the `code`, and its count of `rows`.
    """
    frame, records = to_frame(X), []
    if not isinstance(documented, Mapping) or not set(documented) <= set(frame):
        raise ValueError(f"`documented` must map columns of `X` to codes; got {documented!r}.")
    for column, codes in documented.items():
        check_list(codes, f"documented[{column!r}]")
        known = {normalize_label(format_label(code)) for code in codes}
        values = frame[column]
        if not has_labels(values) and values.dtype.kind not in "biu":
            values = pd.Series(to_amounts(values))
        for code, row_count in values.groupby(values).size().items():
            if normalize_label(format_label(code)) not in known:
                records.append((column, code, row_count))
    return pd.DataFrame(records, columns=["column", "code", "rows"])
