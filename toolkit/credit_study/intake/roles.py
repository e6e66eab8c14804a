"""Tell each column's kind, and hold back those that look like ids or personal facts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from credit_study.analysis.labels import NONE_CODE
from credit_study.intake.cells import Cells
from credit_study.intake.codes import special_codes
from credit_study.intake.dates import EXCEL_DAYS
from credit_study.intake.words import entries, plain, says
from credit_study.study.config import INPUT_ROLES, Role
from credit_study.study.formats import counted

MOST_CODES, MOST_LABELS, MOST_ANSWERS, SAMPLE_ROWS = 15, 100, 30, 500
BENCHMARK = "the benchmark"
EMAIL = r"[^@\s]+@[^@\s]+\.\w+"
PHONE = r"(\+\d|\(\d|0\d|\d{3}-\d{3}-)[\d ()-]{6,}\d|\d{3}-\d\d-\d{4}"
# Masked or long ZIP codes, and British and Canadian postcodes.
POSTCODE = r"\d{3}[xX]{2}|\d{5}-\d{4}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
# A month or a quarter beside a number, as in 19-Mar and 2019Q1. It may fit no date format.
PERIOD_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|q[1-4])"
PERIOD = rf"(?:\d\d?|\d{{4}})[-/. ]?{PERIOD_NAME}|{PERIOD_NAME}[-/. ](?:\d\d?|\d{{4}})"


class Guess(NamedTuple):
    role: Role
    why: str
    held: bool = False  # it may be an input, once --known names it

    @property
    def free(self) -> bool:
        """Whether the user may name it as an input."""
        return self.role in INPUT_ROLES and self.why != BENCHMARK


def guess_role(cells: Cells, name: str, *, known: bool = False) -> Guess:
    """The column's role, and why. A `known` column is an amount or a category if it can be one."""
    typed = cells.ids(name).dropna()
    sample, distinct = sample_of(typed), typed.nunique()
    if distinct + (len(typed) < len(cells.table)) <= 1:
        return Guess("constant", "the same in every row")
    postcode = is_postcode(name, sample)
    if not known:
        if postcode:
            return Guess("audit", "a postcode", held=True)
        if _names_a_fact(name):
            return Guess("audit", "its name means a personal fact", held=True)
        if _holds_a_fact(sample):
            return Guess("audit", "its values are a personal fact", held=True)
        # An `account` or a `loan_number` with a handful of values is no id.
        varied = distinct > (2 if plain(name).endswith("id") else MOST_CODES)
        if varied and _named_as_id(name, sample, distinct / len(typed)):
            if _names_a_row_or_client(name) or not _few_labels(distinct, len(typed)):
                return Guess("id", "its name means an id", held=True)
            return Guess("category", counted(distinct, "code"))
    if postcode:
        return Guess("category", counted(distinct, "postcode"))
    if _holds_dates(cells, name, sample, len(typed)):
        return Guess("date", "a date")
    if _is_contact(name, sample):
        return Guess("text", "names or contact details")

    values = cells.attempt_numbers(name)[0]
    unreadable = np.isinf(values)
    if unreadable.sum() / len(typed) < (0.02 if distinct <= MOST_LABELS else 0.5):
        numbers = cells.numbers(name) if unreadable.any() else values
        return _numeric_role(name, numbers[numbers > NONE_CODE], known)
    labels = len(cells.labels(name).categories)
    repeated = labels < len(typed) / 50 and not sample.str.contains(" ").all()
    if _few_labels(labels, len(typed)) or repeated or (known and labels < len(typed) / 5):
        return Guess("category", f"{labels:,} different labels")
    if labels > 0.1 * len(typed) and sample.str.fullmatch(r"\S*\d\S*").all():
        return Guess("id", "codes that rarely repeat")
    return Guess("text", f"free text, with {labels:,} different values", labels < len(typed) / 5)


def choose_ids(cells: Cells) -> tuple[str | None, str | None]:
    """Among id columns, the one that names a row, and one named for a person with several rows."""
    rows = len(cells.table)
    distinct, people = {}, []
    for name in cells.table.columns:
        ids = cells.ids(name).dropna()
        count = ids.nunique()
        varied = count > 0.1 * rows and not says(name, "kind")
        record = _names_a_row_or_client(name) and not _few_labels(count, rows)
        if varied or record or count == rows or _names_a_client(name):
            distinct[name] = count
        if count < len(ids) and _names_a_client(name):
            people.append(name)
    row = max(distinct, key=lambda n: (distinct[n], _names_a_row_or_client(n)), default=None)
    # The widest grouping keeps the narrower ones whole, as a customer does their accounts.
    return row, min(people, key=distinct.__getitem__, default=None)


def sample_of(typed: pd.Series) -> pd.Series:
    """Filled cells from all through the file, which may be sorted."""
    filled = typed.dropna()
    size = min(len(filled), SAMPLE_ROWS)
    rows = np.random.default_rng(0).choice(len(filled), size, replace=False)
    return filled.iloc[rows].astype("str")


def is_postcode(name: str, sample: pd.Series) -> bool:
    """By its values or its name. `zip_median_income` is an amount."""
    measure = says(name, "money") or sample.str.fullmatch(r"-?\d*\.\d*[1-9]\d*").mean() > 0.5
    named = says(name, "postcode") and not measure
    return bool(named or sample.str.fullmatch(POSTCODE).mean() > 0.5)


def _names_a_fact(name: str) -> bool:
    orders = [("thing", "age"), ("age", "thing"), ("age", "of", "thing")]
    of_a_thing = any(says(name, *order) for order in orders)
    return bool(says(name, "personal fact") or (says(name, "age") and not of_a_thing))


def _holds_a_fact(sample: pd.Series) -> bool:
    """Whether the values are such as male and female, Mr and Mrs, or married and single."""
    answers = set(map(plain, sample.unique())) - set(entries("no answer"))
    if len(answers) > MOST_ANSWERS:
        return False
    if " ".join(sorted(answers)) in entries("personal set"):
        return True
    # One word proves nothing: an application may be single or joint.
    words = set(filter(None, (says(answer, "personal value") for answer in answers)))
    return len(words) >= max(2, len(answers) / 4)


def _is_contact(name: str, sample: pd.Series) -> bool:
    """Names and contact details. Years at an address and a flag for having a phone are neither."""
    if sample.str.fullmatch(r"-?[\d,]{1,6}(\.\d*)?").mean() > 0.9:
        return False
    if sample.str.fullmatch(f"{EMAIL}|{PHONE}").mean() > 0.5:
        return True
    if sample.nunique() <= 2 or says(name, "kind"):
        return False
    people = [label for label in sample.unique() if says(label, "common name")]
    return bool(says(name, "contact") or (len(people) > 2 and sample.isin(people).mean() > 0.3))


def _few_labels(labels: int, rows: int) -> bool:
    return labels <= min(MOST_LABELS, rows / 5)


def _names_a_client(name: str) -> bool:
    """As `customer_id`, `id_cliente` and `borrower` do, and `customer_type_id` does not."""
    numbered = says(name, "client", "number") or says(name, "id", "client")
    return bool(numbered or says(name, "client") == plain(name)) and not says(name, "kind")


def _names_a_row_or_client(name: str) -> bool:
    numbered = says(name, "record", "number") or says(name, "id", "record")
    bare = plain(name) in (says(name, "id"), says(name, "bare id"))
    return bool(numbered or bare) or _names_a_client(name)


def _named_as_id(name: str, sample: pd.Series, distinct_share: float) -> bool:
    """The word must close the name, or the values be all but unique: `id_checks` is no id."""
    words = plain(name)
    numbered = [says(name, owner, "number") for owner in ("client", "record")]
    numbered += [says(name, "id", owner) for owner in ("client", "record", "kind")]
    if any(found and words.endswith(found) for found in numbered):
        return True
    if words in (says(name, "client"), says(name, "bare id")):
        return True
    found = says(name, "id")
    if not found or sample.str.fullmatch(r"-?\d*\.\d+").any():
        return False
    return distinct_share > 0.9 or (words.endswith(found) and not says(name, "count"))


def _holds_dates(cells: Cells, name: str, sample: pd.Series, filled: int) -> bool:
    """Text is a date if it reads as one or is named so. A number needs both, unless yyyymmdd."""
    numbers = pd.to_numeric(sample, errors="coerce")
    if numbers.isna().mean() > 0.5:
        if says(name, "date") or sample.str.lower().str.fullmatch(PERIOD).mean() > 0.9:
            return True
        likely = sample.str.contains(r"\d.*[-/. ].*\d|[a-zA-Z]{3}[- ]\d\d").mean() > 0.5
    else:
        serial = numbers.between(*EXCEL_DAYS).all()
        compact = sample.str.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d").all()
        likely = compact or says(name, "maybe date") or (says(name, "period") and not serial)
    return bool(likely and (~np.isnat(cells.attempt_dates(name))).sum() > 0.9 * filled)


def _numeric_role(name: str, values: np.ndarray, known: bool) -> Guess:
    distinct = np.unique(values)
    if len(distinct) == 0 or (distinct % 1 != 0).any():
        return Guess("amount", "numbers")
    span = distinct[-1] - distinct[0] + 1
    if not known:
        if len(distinct) > 0.99 * len(values) and (span < 2 * len(values) or name == "column 1"):
            return Guess("id", "a running number", held=True)
        one_length = distinct[0] >= 1e5 and len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
        if one_length and (distinct % 100 == 0).mean() < 0.3 and not says(name, "money"):
            return Guess("id", "long numbers of one length", held=True)
    if len(distinct) > MOST_CODES or says(name, "money") or says(name, "count"):
        return Guess("amount", "numbers")
    if not says(name, "kind") and _is_count(values[~np.isin(values, special_codes(values))]):
        return Guess("amount", "a count")
    if span <= len(distinct) + 2:
        return Guess("category", counted(len(distinct), "whole-number code"))
    return Guess("amount", "numbers")


def _is_count(values: np.ndarray) -> bool:
    """A count starts at 0 or 1 and, within noise, rises to one peak and then tails off."""
    distinct, rows = np.unique(values, return_counts=True)
    from_zero = distinct[0] == 0 and len(distinct) >= 3
    from_one = distinct[0] == 1 and len(distinct) >= 5
    peak = rows.argmax()
    rise = np.diff(rows) / np.sqrt(rows[1:] + rows[:-1])  # in standard errors
    one_peak = (rise[:peak] > -3).all() and (rise[peak:] < 3).all()
    return bool((from_zero or from_one) and one_peak and rows[-1] < rows[peak] / 2)
