"""Applied by hand, what the report prints gives the list that it measured."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from books import loans, study_of

from credit_study.report.topics import baselines, outcome, threshold
from credit_study.study.config import Dictionary
from credit_study.study.reasons import Default, Reasons


def untidy(seed):
    """Gaps and a code that both tell of the outcome, a share with many digits, and a label."""
    book, random = loans(2500, seed), np.random.default_rng(seed)
    bad = book["status"] == "Charged Off"
    gap, coded, _ = random.permutation(["income", "rate", "arrears"])
    book["rate"] /= 700
    for column in (gap, "purpose"):
        book[column] = book[column].mask(
            random.random(len(book)) < 0.05 + random.random() * bad / 3
        )
    book[coded] = book[coded].mask(random.random(len(book)) < 0.03 + 0.1 * bad, 9_999_999)
    return book


def meets(book, condition):
    column, test = condition.split(": ")
    if test == "blank":
        return book[column].isna()
    if test.startswith("“"):
        return book[column] == test.strip("“”")
    cut, percent = re.search(r"([\d,.]+)(%?)", test).groups()
    cut = float(Fraction(cut.replace(",", "")) / (100 if percent else 1))
    if test.startswith("over"):
        return book[column] > cut
    return book[column] >= cut if test.endswith("or more") else book[column] <= cut


@pytest.mark.parametrize("seed", range(8))
def test_the_short_rule_and_the_threshold(seed):
    book, miss, capacity = untidy(seed), (5, 2, 6.3, 11)[seed % 4], 0.2 if seed >= 6 else None
    columns = {"rate": {"role": "amount", "style": "percent"}} if seed % 2 else {}
    study = study_of(book, public=True, costs={"miss": miss}, capacity=capacity, columns=columns)
    rows, test = study.rows("test"), study.results.test
    raw, bad = book.set_index("loan_id").loc[rows["loan_id"]], rows["bad"].to_numpy()

    printed = baselines.short_rule(study)
    lines = [line.split("; and ") for line in re.findall(r"(?m)^- (.*)\.$", printed)]
    taken = np.any([np.all([meets(raw, one) for one in line], axis=0) for line in lines], axis=0)
    assert "A blank meets" in printed and ("by lot" in printed) == bool(capacity)
    room = int((capacity or 1) * len(rows))
    assert test.short_rule.flagged == min(taken.sum(), room)
    assert taken.sum() > room or test.short_rule.caught == (taken & bad).sum()

    published = re.search(r"The threshold is ([\d./]+\d)", threshold.verdict(study))[1]
    listed = rows[rows["score"] >= float(Fraction(published))].nlargest(room, "score")
    assert sorted(listed.index) == sorted(rows.index[rows["flagged"]])
    assert len(published) < 9
    assert test.advice != "adopt" or f"risk is {published} " in outcome.recommendation(study)


def test_a_default_reason_keeps_its_column_s_case():
    book, dictionary = (
        pd.DataFrame({"DEBTINC": [41.5]}),
        Dictionary(columns={"DEBTINC": {"role": "amount"}}),
    )
    said = Reasons(dictionary, (), {}, {}).write("DEBTINC", Default.HIGH, book, np.array([0]))
    assert said.to_pylist() == ["DEBTINC is high, at 41.5."]
