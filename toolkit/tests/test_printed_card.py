"""The card in a study: set in study.yml, printed, and read back as a validator would."""

import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from books import analyse, edit, loans, start, study_of

import credit_study as cs
from credit_study.report.downloads import write_downloads
from credit_study.report.topics import scorecard

YEARS = {"< 1 year": 0, "1, or 2": 2, "3 to 9 years": 9, "10+ years": 10}
REGIONS = {1: "North, rural", 2: "Other", 3: "blank", 4: "all others"}
COLUMNS = {
    "years": {"role": "category", "recode": YEARS},
    "region": {"role": "category", "codes": REGIONS},
    "usage": {"role": "amount", "style": "percent"},
    "arrears": {"role": "amount"},
}
BY_HAND = {
    "cuts": {"income": [23456.78, 45000], "usage": [0.123456, 0.5]},
    "groups": {"purpose": [["Car", "Café"], ["None"]]},
    "required": ["term", "region", "years"],
    "falling": ["years"],
}


def odd_book(seed):
    """With gaps that predict, a special code, and labels that could be misread."""
    book, random = loans(3000, seed), np.random.default_rng([seed, 1])
    bad = book.status == "Charged Off"

    def leaning(values):
        return np.take(
            values, (random.random(len(book)) ** (1 + bad / 2) * len(values)).astype(int)
        )

    book["years"], book["region"] = leaning(list(YEARS)), leaning(list(REGIONS))
    book["usage"] = (random.random(len(book)) ** (1 - bad / 3)).round(6)
    book.loc[random.random(len(book)) < 0.03 + 0.05 * bad, "arrears"] = 999
    for name in random.choice(["income", "usage", "purpose", "years"], 2, replace=False):
        book[name] = book[name].mask(random.random(len(book)) < 0.04 + 0.04 * bad)
    return book


def card_study(book, settings=None, **options):
    experiments = [{"id": "E01", "model": "scorecard"} | (settings or {})]
    return study_of(book, columns=COLUMNS, experiments=experiments, **options)


def number(text):
    return float(text.replace(",", "").replace("−", "-").replace("%", "e-2"))


def from_the_page(study, client):
    total = 0
    for heading, lines in pd.DataFrame(scorecard.card(study).rows).groupby("section"):
        name, points = heading.split(" · ")[0], dict(zip(lines.band, lines.points, strict=True))
        points |= {
            word: number(n) for word, n in re.findall(r"if (blank|not listed): (\S+)", heading)
        }
        value = REGIONS[client[name]] if name == "region" else client[name]
        if pd.isna(value):
            total += points["blank"]
        elif isinstance(value, str):
            listed = [band for band in points if value in re.findall("“(.*?)”", band)]
            total += (
                points[listed[0]] if listed else points.get("all others", points.get("not listed"))
            )
        elif f"code {value:g}" in points:
            total += points[f"code {value:g}"]
        else:
            total += next(
                points[band]
                for band in points
                if re.match(r"over \S+$|all$|\d+\+", band)
                or value <= number(re.split("[ –]", band)[-1])
            )
    return total


def from_the_download(path, client):
    total = 0
    for name, lines in pd.read_csv(path).groupby("input"):
        value = YEARS.get(client[name], client[name])
        written = value if isinstance(value, str) else f"{value:g}"
        listed = lines["values"].map(json.loads).map(lambda values, own=written: own in values)
        within = (lines.kind == "band") & ~(lines.high < pd.to_numeric(value, errors="coerce"))
        choices = (
            [lines.kind == "blank"] if pd.isna(value) else [listed, within, lines.kind == "pooled"]
        )
        total += next(lines.points[fits].iloc[0] for fits in choices if fits.any())
    return total


@pytest.mark.parametrize("seed, settings", [(0, {}), (1, BY_HAND), (3, {})])
def test_the_printed_card_gives_the_measured_scores_and_list(seed, settings, tmp_path):
    book = odd_book(seed)
    study = card_study(book, settings)
    write_downloads(study, tmp_path)
    cut_off = number(re.search(r"at (\S+) points or fewer", scorecard.scale(study))[1])
    measured = study.rows("test").iloc[:60]
    clients = book.set_index("loan_id").loc[measured["loan_id"]].to_dict("records")
    totals = np.array([from_the_page(study, client) for client in clients])
    assert [from_the_download(tmp_path / "scorecard.csv", one) for one in clients] == list(totals)
    assert 1 / (1 + 50 * 2 ** ((totals - 600) / 20)) == pytest.approx(measured["score"], abs=1e-10)
    assert list(totals <= cut_off) == list(measured["flagged"]) and measured["flagged"].any()


def test_what_is_set_by_hand_is_kept_and_marked(tmp_path):
    study = card_study(odd_book(1), BY_HAND)
    table = pd.DataFrame(scorecard.card(study).rows)
    bands = {s.split(" · IV")[0]: list(b) for s, b in table.groupby("section").band}
    assert bands["income · bands set by hand"][:3] == [
        "up to 23,456.78",
        "over 23,456.78 to 45,000",
        "over 45,000",
    ]
    assert bands["usage · bands set by hand"][:2] == ["up to 12.3456%", "over 12.3456% to 50%"]
    assert bands["purpose · bands set by hand"][:3] == ["“Car”, “Café”", "“None”", "all others"]
    assert re.findall("“(.*?)”", "".join(bands["years · required"])) == list(YEARS)
    assert "term · required" in bands and "code 999" in bands["arrears"]
    assert table.section.str.contains(r"PSI 0\.0").all()
    write_downloads(study, tmp_path)
    with (tmp_path / "scorecard.csv").open(encoding="utf-8") as file:
        assert {line["band"] for line in csv.DictReader(file)} >= set(table.band)


def test_score_reads_recoded_labels_as_the_study_did(tmp_path):
    book = odd_book(2).drop(columns=["region", "usage"])
    start(tmp_path, book)
    columns = yaml.safe_load((tmp_path / "study.yml").read_text("utf-8"))["columns"]
    card = {"id": "E01", "model": "scorecard", "falling": "years", "cuts": {"years": [0, 9]}}
    edit(tmp_path, columns=columns | {"years": COLUMNS["years"]}, experiments=[card])
    study = analyse(tmp_path)
    bands = pd.DataFrame(scorecard.card(study).rows).band
    assert {"“< 1 year”", "“1, or 2”, “3 to 9 years”", "“10+ years”"} <= set(bands)
    scored = cs.action_list(tmp_path / "book.csv", tmp_path, everybody=True).set_index("loan_id")
    measured = study.rows("test").set_index("loan_id")
    assert scored["score"][measured.index].to_numpy() == pytest.approx(measured["score"], abs=1e-6)
    acted = scored["decision"] == "flag"
    assert (acted == (scored["points"] <= study.results.scorecard.cut_off)).all() and acted.any()


def test_a_category_with_a_direction_names_the_labels_in_each_band():
    table = pd.DataFrame(scorecard.card(card_study(odd_book(0), {"falling": "region"})).rows)
    bands = table.band[table.section.str.startswith("region")]
    assert re.findall("“(.*?)”", "".join(bands)) == list(REGIONS.values())


@pytest.mark.parametrize(
    "options, said",
    [
        ({"capacity": 0.1}, "until the capacity is used"),
        ({"costs": None}, None),
        ({"costs": {"miss": "amount / 2", "false_alarm": "amount * rate / 100"}}, None),
        ({"exposure": "amount", "priced_by": "exposure"}, None),
    ],
)
def test_a_total_to_act_at_is_given_only_where_one_decides(options, said):
    study = card_study(odd_book(0), **options)
    assert (study.results.scorecard.cut_off is None) == (study.info.threshold is None) == (not said)
    assert said in scorecard.scale(study) if said else "or fewer" not in scorecard.scale(study)


def test_a_card_that_is_not_the_champion_has_no_total_to_act_at():
    experiments = [{"id": "E01"}, {"id": "E02", "model": "scorecard"}]
    assert (
        study_of(loans(), experiments=experiments, champion="E01").results.scorecard.cut_off is None
    )


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"cuts": {"income": [1, 2]}}, r"in E01, the band \(-inf, 1\] of income has no rows"),
        ({"cuts": {"wage": [1]}}, "E01 cannot use 'wage'"),
        (
            {"groups": {"purpose": [["Carr"], ["None"]]}},
            "has 'Carr', which no row has. Did you mean",
        ),
        ({"rising": "purpose"}, "purpose holds text, such as"),
    ],
)
def test_bands_that_cannot_be_kept_stop(settings, message):
    with pytest.raises(cs.StudyError, match=message):
        card_study(odd_book(0), settings)
