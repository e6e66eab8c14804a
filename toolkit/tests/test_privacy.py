"""In a private study, nothing published describes fewer than ten clients."""

import json

import numpy as np
import pandas as pd
import pytest
from books import analyse, loans, study_of
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pages import read_report

from credit_study import StudyError
from credit_study.analysis.costs import Pricing
from credit_study.analysis.thresholds import PERCENT_THRESHOLDS
from credit_study.report.downloads import write_downloads
from credit_study.study import groups
from credit_study.study.privacy import Gate, behind, withhold
from credit_study.study.results import Lead, Number
from credit_study.study.rows import Rows
from credit_study.study.sample import Sample

COUNTS = {"rows", "bad", "flagged", "caught", "missed", "false_alarms", "spared", "elsewhere"}
COUNTS |= {"repeated_ids", "repeated_rows", "overlap", "blank", "other"}
SECRETS = ["Zeppelin", "Atlantis", "Deceased", "7395146", "7,395,146", "client-0"]


def counts(value, name=""):
    """Every count in results.json."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from counts(item, "rows" if name in ("gaps", "negatives") else key)
    elif isinstance(value, list):
        for item in value:
            yield from counts(item)
    elif name in COUNTS and type(value) is int:
        yield name, value


def planted(seed, rows_each, lone):
    """A book in which a few clients stand out in every way."""
    book = loans(1500 * min(rows_each, 3), seed)
    client = np.arange(len(book)) // rows_each
    book["client"] = [f"client-{number:04d}" for number in client]
    book["gender"] = np.where(client % 2, "F", "M")
    book.loc[client % 5 < 2, "status"] = "Fully Paid"  # so that some clients are never bad
    odd = client % (client.max() // lone) == 1
    book.loc[odd, ["purpose", "gender", "income", "arrears"]] = ["Zeppelin", "Atlantis", 7395146, 9]
    book.loc[odd, "amount"] = np.nan
    book.loc[0, "status"] = "Deceased"
    return book


def published(study, folder):
    write_downloads(study, folder)
    files = "".join(path.read_text("utf-8") for path in sorted(folder.iterdir()))
    return files + read_report(study)


def study_with_lone_clients(book, public):
    return study_of(
        book,
        public=public,
        data={"client": "client"},
        columns={
            "client": {"role": "id"},
            "purpose": {"role": "category", "codes": {"Car": "car"}},
        },
        rule="arrears > 5",
        exposure="term",
        segments={"odd": {"when": "arrears > 5"}},
        experiments=[{"id": "A", "model": "spline"}, {"id": "B", "model": "scorecard"}],
        champion="A",
    )


@settings(max_examples=6, phases=[Phase.generate])  # each is a whole study, too slow to shrink
@given(seed=st.integers(0, 99), rows_each=st.sampled_from([1, 3, 12]), lone=st.integers(1, 8))
def test_lone_clients_never_reach_the_site(tmp_path_factory, seed, rows_each, lone):
    study = study_with_lone_clients(planted(seed, rows_each, lone), public=False)
    text = published(study, tmp_path_factory.mktemp("site"))
    assert [secret for secret in SECRETS if secret in text] == []
    small = [(name, n) for name, n in counts(json.loads(study.results.to_json())) if 0 < n < 10]
    assert small == []
    for part in (study.results.validation, study.results.test):
        assert not part.baseline.flagged > 0
        assert not any(one.flagged > 0 for one in part.baseline.slices["gender"])
        assert sum(one.rows for one in part.model.slices["gender"]) == part.model.rows


def test_the_same_search_finds_them_in_a_public_study(tmp_path):
    study = study_with_lone_clients(planted(0, 1, 8), public=True)
    text = published(study, tmp_path)
    assert all(secret in text for secret in ("Zeppelin", "Atlantis", "7395146"))
    assert any(0 < n < 10 for _, n in counts(json.loads(study.results.to_json())))


def test_the_gate_counts_clients_and_not_rows():
    gate = Gate(np.arange(240) // 12, 10)
    assert gate.count(np.arange(240) < 108).clients == 9
    assert gate.count(np.arange(240) >= 108).clients == 9  # its complement would give them away
    assert gate.count(np.arange(240) < 120).clients == 10


def test_a_new_measure_cannot_go_round_the_pass(lender):
    class Mine(Lead):
        mine: Number

    lead = dict(analyse(lender).results.test.over_reference)
    with pytest.raises(StudyError, match=r"Mine\.mine does not say how many clients"):
        withhold(Mine(**lead, mine=3), 1)
    assert np.isnan(withhold(Mine(**lead, mine=behind(9, 3)), 10).mine)
    assert withhold(Mine(**lead, mine=behind(10, 3)), 10).mine == 3


@given(st.lists(st.integers(0, 25), min_size=2, max_size=8).filter(lambda sizes: sum(sizes) >= 10))
def test_a_total_never_gives_away_a_small_part(sizes):
    sizes, parts = np.array(sizes), np.repeat(np.arange(len(sizes)), sizes)
    hidden = Gate(np.arange(len(parts)), 10).in_total(parts, sizes) < 10
    assert hidden[(sizes > 0) & (sizes < 10)].all()
    assert not hidden.any() or (hidden.sum() > 1 and sizes[hidden].sum() >= 10)


@pytest.mark.parametrize("alone", [1, 9])
def test_no_cell_of_a_swap_table_gives_away_a_small_one(alone):
    places = np.arange(400)
    rows = Rows(pd.DataFrame(index=places), places % 2 == 0, places, floor=10, tie_ranks=places)
    sample = Sample.of(rows, Pricing(1), seed=0)
    swap = withhold(sample.swap(places < 200, (places >= 100) & (places < 200 + alone)), 10)
    assert np.isnan([[cell.rows, cell.bad, cell.bad_rate] for _, cell in swap]).all()
    assert (
        withhold(sample.swap(places < 200, (places >= 100) & (places < 220)), 10).theirs.bad == 10
    )


@given(st.lists(st.sampled_from([*"aaaabbbcdef", None]), min_size=10, max_size=120))
def test_pooled_groups_hold_every_row_and_none_is_small(values):
    values, gate = pd.Series(pd.Categorical(values)), Gate(np.arange(len(values)), 10)
    sizes = np.bincount(groups.by_value(values, gate, 4).apply(values, gate).places)
    assert sizes.sum() == len(values) and sizes.min() >= 10


@given(st.lists(st.floats(0, 1), min_size=30, max_size=200), st.integers(1, 3))
def test_pooled_bins_are_never_small(values, rows_each):
    gate = Gate(np.arange(len(values)) // rows_each, 10)
    edges = gate.merge_small_bins(np.array(values), PERCENT_THRESHOLDS)
    assert gate.count_clients(np.searchsorted(edges, values), len(edges) + 1).min() >= 10


def test_a_band_with_few_bad_rows_joins_its_neighbour_and_stays_on_the_chart():
    book = loans(3000)
    book.loc[(book["rate"] < 9) & (book.index > 150), "status"] = "Fully Paid"
    results = study_of(book).results
    bands = results.exploration.rates["rate"]
    assert len(bands) == 4
    assert sum(one.rows for one in bands if one.bad_rate >= 0) == results.split.train.rows


@given(st.integers(0, 999), st.integers(2, 6))
def test_the_total_of_a_table_of_slices_gives_away_no_small_count(seed, size):
    random = np.random.default_rng(seed)
    places = random.choice(size, 900, p=random.dirichlet(np.ones(size)) * 0.7 + 0.3 / size)
    bad, flags = random.random((2, 900)) < [[0.15], [0.4]]
    rows = Rows(pd.DataFrame({"g": places.astype(float)}), bad, np.arange(900), 10, np.arange(900))
    sample = Sample.of(rows, Pricing(4), seed=0)
    grouping = groups.by_value(rows.frame["g"], sample.gate, 8)
    found = withhold(sample.audited(None, {"g": grouping}).outcome(flags), 10)

    def counts(one):
        spared = one.rows - one.bad - one.false_alarms
        return np.array([one.bad, one.caught, one.missed, one.false_alarms, spared])

    rest = counts(found) - np.nansum([counts(one) for one in found.slices["g"]], axis=0)
    assert not ((rest > 0) & (rest < 10)).any()


def test_the_first_look_does_not_fill_the_gaps_in_the_card():
    book = loans(6000)
    book["arrears"] = book["arrears"].mask(book.index < 40)
    results = study_of(book, experiments=[{"id": "E01", "model": "scorecard"}]).results
    card = {one.column: one.bands for one in results.scorecard.inputs}
    assert any(band.rows > 0 and np.isnan(band.bad_rate) for band in card["arrears"])
    assert np.isnan([one.bad_rate for one in results.exploration.rates["arrears"]]).all()
    assert not np.isnan([one.bad_rate for one in results.exploration.rates["rate"]]).any()
