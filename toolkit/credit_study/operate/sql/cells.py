"""A table's cells as the model's values. What a database cannot judge as `score` does is marked:
a label as NULL, and a number or a date, whose NULL is a blank, as UNJUDGED."""

import re
import string
from collections import defaultdict
from collections.abc import Mapping
from unicodedata import normalize

from credit_study.analysis.labels import BOOLEAN_CODES, normalize_label
from credit_study.intake.numbers import WORDS
from credit_study.operate.sql.steps import among, case, literal

UNJUDGED = "1e301"
# Text that is compared and ordered byte by byte, whatever the column's own collation.
TEXT = {"": 'CAST({} AS TEXT) COLLATE "binary"', "postgres": 'CAST({} AS TEXT) COLLATE "C"'}
TEXT["mysql"] = "CAST({} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin"
SPACES = "\t\r\n\N{NO-BREAK SPACE}"
# Any run of spaces becomes one. LOWER alone would turn İ into a plain i, which is another letter.
TIDYING = [(space, " ") for space in SPACES]
TIDYING += [(" ", " \t"), ("\t ", ""), ("\t", ""), ("İ", "İ".lower())]


def text(cell: str, dialect: str) -> str:
    return TEXT.get(dialect, "CAST({} AS TEXT)").format(cell)


def folded(cell: str, dialect: str) -> str:
    tidy = text(cell, dialect)
    for old, new in TIDYING:
        tidy = f"REPLACE({tidy}, {literal(old)}, {literal(new)})"
    return f"COALESCE(LOWER(TRIM({tidy})), '')"


def number(cell: str, dialect: str) -> str:
    """A 4-byte number is read as it prints: widened, its 0.1 would lie above a cut at 0.1."""
    shown = f"CAST({cell} AS TEXT)"
    printed, widened = f"CAST({shown} AS DOUBLE)", f"CAST({cell} AS DOUBLE)"
    found = [(among(f"LOWER(COALESCE({shown}, ''))", ["", "nan"]), "NULL")]
    if not dialect:  # SQLite, whose types are in lower case, or DuckDB
        found.append((among(f"TYPEOF({cell})", ["text", "blob", "VARCHAR"]), UNJUDGED))
        return case([*found, (among(f"TYPEOF({cell})", ["real", "BOOLEAN"]), widened)], printed)
    if dialect == "mysql":  # which prints only six of a 4-byte number's digits
        found.append((f"CHARSET({cell}) <> 'binary'", UNJUDGED))
        short = f"ABS({cell}) < 1e38 AND CAST({shown} AS FLOAT) = {cell}"
        return case([*found, (short, printed)], widened)
    if dialect == "postgres":
        found.append((f"REGEXP_LIKE(CAST(PG_TYPEOF({cell}) AS TEXT), 'text|char')", UNJUDGED))
    found += [(f"{shown} = '{word}'", code) for word, code in BOOLEAN_CODES.items()]
    return case(found, f"COALESCE({printed}, {UNJUDGED})")


def recoded(value: str, recode: Mapping[str, str], gaps: list[str]) -> str:
    blanks = [
        float(gap) for gap in map(normalize_label, gaps) if re.fullmatch(r"-?\d+(\.\d+)?", gap)
    ]
    found = [(among(value, [blank]), "NULL") for blank in blanks]
    found += [
        (among(value, [float(normalize_label(old))]), literal(float(to)))
        for old, to in recode.items()
    ]
    return case(found, value)


def month(value: str, gaps: list[str], dialect: str) -> str:
    """A date as a count of months."""
    year, of_year = f"SUBSTR({value}, 1, 4)", f"SUBSTR({value}, 6, 2)"
    sound = f"{value} LIKE '____-__%' AND {_only(f'{year} || {of_year}', '0-9', dialect)}"
    sound += f" AND {year} BETWEEN '1901' AND '2119' AND {of_year} BETWEEN '01' AND '12'"
    count = f"12 * CAST({year} AS DOUBLE) + CAST({of_year} AS DOUBLE)"
    blank = among(value, [*WORDS["gaps"], *map(normalize_label, gaps)])
    return case([(blank, "NULL"), (sound, count)], UNJUDGED)


def as_code(value: str, dialect: str) -> str:
    """01 and true are the code 1."""
    padded = f"{value} LIKE '0%' AND {_only(value, '0-9', dialect)}"
    found = [(among(value, [word]), literal(code)) for word, code in BOOLEAN_CODES.items()]
    return case([*found, (padded, f"COALESCE(NULLIF(LTRIM({value}, '0'), ''), '0')")], value)


def is_code(label: str) -> bool:
    return normalize_label(label).lstrip("+-").isdecimal()


def label(value: str, meanings: Mapping[str, str], dialect: str) -> str:
    """What each listed label means. Another is unseen only if it cannot be one of them."""
    spellings = defaultdict(set, {"": set(WORDS["gaps"])})
    for typed, meant in meanings.items():
        spellings[normalize_label(meant)] |= _spellings(typed)
    found = [
        (among(value, sorted(own)), literal(meant))
        for meant, own in spellings.items()
        if own != {meant} or not re.fullmatch("[a-z][ -~]*", meant)  # or the last branch will do
    ]
    if any(map(is_code, meanings)):  # 1,00 is 1
        digits = f"{_only(value, '0-9.,+-', dialect)} AND NOT {_only(value, '0-9', dialect)}"
        found.append((digits, "NULL"))
    doubtful = [error for error in WORDS["errors"] if error.isascii()]
    if not any(is_code(typed) for typed, meant in meanings.items() if meant):
        doubtful += [
            *BOOLEAN_CODES,
            *BOOLEAN_CODES.values(),
        ]  # a boolean may have been made from yes and no
    return case([*found, (among(value, doubtful), "NULL"), (_only(value, " -~", dialect), value)])


def _spellings(typed: str) -> set[str]:
    """As `folded` leaves its usual forms, where LOWER knows every letter or only A to Z."""
    typed = re.sub(f"[ {SPACES}]+", " ", typed.strip())
    forms = {
        typed,
        typed.lower(),
        typed.upper(),
        typed.title(),
        typed.capitalize(),
        normalize_label(typed),
    }
    forms = {normalize(way, form) for form in forms for way in ("NFC", "NFD")} | {typed}
    forms = {re.sub("[A-Zİ]", lambda letter: letter[0].lower(), form) for form in forms}
    forms |= {form.lower() for form in forms} | {f"{normalize_label(typed)}.0"}
    return {form for form in forms if normalize_label(form) == normalize_label(typed)}


def _only(value: str, characters: str, dialect: str) -> str:
    """Whether it has no characters but these, which are given as in a regular expression."""
    if dialect == "mysql":
        return f"REGEXP_INSTR({value}, '[^{characters}]') = 0"
    allowed = "".join(re.findall(f"[{characters}]", string.printable))
    return f"LTRIM({value}, {literal(allowed)}) = ''"
