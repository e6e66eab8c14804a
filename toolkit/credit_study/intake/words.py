"""Match a name or a label against the lists of words in lists/.

Case, accents and punctuation do not count. An entry matches whole words, which may be run together
with each other or with an affix: `marital status` matches `MaritalStatus` and `maritalstatus`, and
`age` matches `custage` but not `mortgage`. An entry that starts with * matches inside any word.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

import yaml

from credit_study.analysis.labels import split_column_name


def plain(text: str) -> str:
    """The words of a text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text)
    return " ".join(
        split_column_name("".join(c for c in letters if unicodedata.category(c)[0] != "M"))
    )


def entries(name: str) -> list[str]:
    return [entry.strip() for entry in _lists()[name].split(",")]


def says(text: str, *lists: str) -> str | None:
    """The words of the text, if any, that are an entry of each list, one straight after another."""
    found = _pattern(lists).search(plain(text))
    return found[0] if found else None


@cache
def _lists() -> dict[str, str]:
    lists: dict[str, str] = {}
    for path in (Path(__file__).parent / "lists").glob("*.yml"):
        lists |= yaml.load(path.read_bytes(), yaml.BaseLoader)
    return lists


@cache
def _pattern(lists: tuple[str, ...]) -> re.Pattern[str]:
    def choice(name: str) -> str:
        options = []
        for entry in entries(name):
            words = plain(entry).replace(" ", " ?")
            options.append(rf"\w*{words}\w*" if entry.startswith("*") else words)
        return f"(?:{'|'.join(options)})"

    affixes = choice("affix") + "{0,2}"
    return re.compile(rf"\b{affixes}{' ?'.join(map(choice, lists))}{affixes}\b")
