"""Normalise, parse and format category labels and column names."""

import re
import unicodedata

# Represents the word "None" in a numeric column, where it is a special code and not missing.
NONE_CODE = -1e300
BOOLEAN_CODES = {"true": "1", "false": "0"}
FLAG_VALUES = {"0": 0, "n": 0, "no": 0, "1": 1, "y": 1, "yes": 1}
# An integer with leading or decimal zeros. Exactly three may be a group of thousands, as in 1,000.
PADDED_INTEGER = re.compile(r"([-+]?)0*(0|[1-9]\d*(?![.,]000$))(?:[.,]0+)?")


def normalize_label(text: str) -> str:
    """Return the form in which labels are compared.

    Case and spacing are ignored, and `1`, `01`, `1.0` and `TRUE` are one label.
    """
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if integer := PADDED_INTEGER.fullmatch(folded):
        return integer[1] + integer[2]
    return BOOLEAN_CODES.get(folded, folded)


def parse_flag(label: object) -> int | None:
    """Return 0 or 1 for a label such as False, 1.0, "N" or "yes", and None for any other."""
    return FLAG_VALUES.get(normalize_label(str(label)))


def format_label(value: float | str) -> str:
    """Return a category's value as it is written in the file."""
    if isinstance(value, str):
        return value
    return "None" if value == NONE_CODE else f"{value + 0.0:.15g}"


def split_column_name(name: str) -> list[str]:
    """Split a column name into words: `birthDate_2` gives birth, date, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())
