"""The study's verdicts on statistics that are set by hand or simulated."""

import numpy as np
import pandas as pd
import pytest
from books import loans, study_of
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from credit_study.analysis.costs import Pricing
from credit_study.intake.book import load_book
from credit_study.study import calibration, experiments, fairness, groups, verdicts
from credit_study.study.config import Experiment
from credit_study.study.lists import Lists
from credit_study.study.models.recipe import Input, Recipe
from credit_study.study.privacy import Gate
from credit_study.study.results import Estimate, Folds, ScoreBin
from credit_study.study.rows import Rows
from credit_study.study.run import run
from credit_study.study.sample import Sample


def test_a_band_keeps_its_name_when_its_youngest_are_absent():
    ages = pd.Series(np.arange(21.0, 61).repeat(3))
    grouping = groups.learn(ages, Gate(np.arange(len(ages)), 1), edges=[25, 30])
    later = grouping.apply(pd.Series([23.0, 25, 26, 70]), Gate(np.arange(4), 1))
    assert [later.groups[at].group for at in later.places] == ["21–25", "21–25", "26–30", "31+"]


def test_a_record_is_frozen_and_survives_json():
    rate = Estimate(0.3, 0.1, 0.4)
    made = ScoreBin(low=0, high=1, rows=3, bad=np.nan, mean_score=0.2, bad_rate=rate)
    read = ScoreBin.model_validate_json(made.to_json())
    assert read == made and (read.bad_rate.low, read.bad_rate.high) == (0.1, 0.4)
    with pytest.raises(ValueError, match="frozen"):
        read.rows = 4
    with pytest.raises(AttributeError, match="frozen"):
        read.bad_rate.low = 0


@pytest.mark.parametrize(
    ("rows", "factor", "verdict", "fit"),
    [
        (20_000, 1, "calibrated", "holds"),
        (20_000, 0.6, "off", "understated"),
        (20_000, 1.6, "off", "overstated"),
        (200, 1, "unclear", "holds"),
    ],
)
def test_calibration_and_rating_bands(rows, factor, verdict, fit):
    random = np.random.default_rng(1)
    risk = 1 / (1 + np.exp(1.5 - [0.7, 1] @ random.normal(size=(2, rows))))
    held = Rows(
        pd.DataFrame(index=range(rows)),
        random.random(rows) < risk,
        np.arange(rows),
        1,
        np.arange(rows),
    )
    sample, risk = Sample.of(held, Pricing(5), seed=0), (risk * factor).clip(max=0.99)
    assert calibration.calibration(sample, risk).verdict == verdict
    bands = calibration.ratings(sample, risk, calibration.master_scale(sample, risk))
    assert fit in {band.fit for band in bands} <= {fit, "holds"}
    assert sum(band.share for band in bands) == pytest.approx(1)


@settings(max_examples=4, phases=[Phase.generate])  # each is a whole study, too slow to shrink
@given(seed=st.integers(0, 99), copies=st.integers(2, 6), public=st.booleans())
def test_copying_each_held_out_row_changes_no_verdict(seed, copies, public):
    book = loans(2000, seed)
    config = study_of(book.head(500), public=public, rule="arrears >= 2").config
    config = config.model_copy(update={"exposure": "amount"})
    done = run(load_book(config, book).book, config, {})
    choices, rows = done.choices, done.parts["test"]

    def verdicts_on(rows):
        sample = Sample.of(rows, choices.scenario.pricing(rows.frame), config.seed)
        risk = choices.champion.model.predict_risk(rows.frame)
        choices.rating_edges = calibration.master_scale(sample, risk)
        audit = choices.audit
        part = Lists(sample.audited(audit.gap, audit.groupings), risk, choices).measure(None)
        calibrated = calibration.calibration(sample, risk).verdict
        gaps = fairness.all_gaps(sample, risk > 0.2, audit.groupings)
        return [
            [case.advice for case in part.cases.values()],
            [entry.saving.side() for entry in part.ledger],
            [(band.high, band.fit) for band in part.ratings],
            [one.judged for one in part.model.slices["gender"]],
            (calibrated, gaps["clear"].tolist(), verdicts.concerns(part, calibrated, [])),
        ]

    assert verdicts_on(rows.take(np.arange(len(rows)).repeat(copies))) == verdicts_on(rows)


NOISE = np.array([0.002, -0.002, 0.001, -0.001, 0])


def trial(id, loss, inputs=10, **spec):
    loss = tuple(np.array([0.40, 0.45, 0.42, 0.38, 0.44]) + loss)
    folds = Folds(
        **dict.fromkeys(Folds.model_fields, (0,) * 5)
        | {"log_loss": loss, "f2": loss, "held_out": 0.25}
    )
    recipe = Recipe(Experiment(id=id, **spec), (Input("x"),))
    return experiments.Trial(recipe, folds, inputs, {})


def champion(*trials, criterion="log_loss", boosters=False):
    return experiments.choose_champion(experiments.entrants(trials, boosters), criterion)


def test_the_champion_rule():
    big, trees = trial("big", 0, 20), trial("trees", -0.05, model="lightgbm")
    assert champion(big, trial("small", 0.0005 + NOISE, 5), trees) == ("small", "simpler")
    assert champion(big, trial("small", 0.0015 + NOISE, 5), trees) == ("big", "best")
    assert champion(big, trial("small", 0.0005, 5)) == ("big", "best")  # steadily worse
    assert champion(big, trees, boosters=True) == ("trees", "best")
    assert champion(big, trial("directed", 0.02, directions="learnt")) == ("directed", "best")
    assert champion(big, trial("higher", 0.02, 30), criterion="f2") == ("higher", "best")
    curves, card = (
        trial("curves", 0, directions="learnt"),
        trial("card", NOISE + 1e-4, model="scorecard"),
    )
    assert champion(curves, card) == ("card", "simpler")
