"""Time every public function of `credit_study.analysis`: python bench/module.py

Times are CPU seconds on one core, and ratios are to one `roc_auc_score` on the same rows. The
script then times `MonotoneGAM.fit` on wide tables, and compares `slices` with Fairlearn.
"""

import time
import timeit

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate, true_positive_rate
from matplotlib.figure import Figure
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from credit_study import analysis as an
from credit_study.analysis.bootstrap import RESAMPLE_COUNT, _draw_blocks

REPEATS_BY_ROW_COUNT = {20_000: 5, 1_000_000: 2}  # the fastest repeat counts
FAIRLEARN_RESAMPLES = 200


def measure_seconds(call, repeats=3):
    """Each repeat draws its resamples again, as a first call does."""
    return min(timeit.repeat(call, _draw_blocks.cache_clear, time.process_time, repeats, number=1))


def make_sample(row_count, column_count=10):
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.normal(size=(row_count, column_count))).add_prefix("x")
    risk = expit(X.x0 + X.x1 / 2 - 1.5)
    columns = {
        "risk": risk,
        "bad": rng.random(row_count) < risk,
        "balance": rng.lognormal(size=row_count),
        "group": rng.choice(list("abcde"), row_count),
    }
    return X, pd.DataFrame(columns)


def make_calls(X, sample):
    y, risk, flags = sample["bad"], sample["risk"], sample["risk"] > 1 / 6
    flat = an.Pricing(5)
    pricings = {"flat": flat, "balance": an.Pricing(3 * sample["balance"])}
    policies = {name: an.decide(risk, pricing) for name, pricing in pricings.items()}
    policies["rule"] = X.x0 > 1
    folds = [(None, test) for test in np.array_split(np.arange(len(X)), 5)]
    rule = an.short_rule(X[:20_000], y[:20_000], flat)
    gam, card = an.MonotoneGAM().fit(X[:20_000], y[:20_000]), an.Scorecard().fit(X, y)
    curve, bins = an.cost_curve(y, risk, flat), an.reliability(y, risk)
    savings, slices = (
        an.savings(y, policies, pricings, "rule"),
        an.slices(y, flags, sample["group"]),
    )
    return {
        "Pricing": lambda: an.Pricing(sample["balance"]),
        "hedge": lambda: an.hedge(pricings),
        "decide": lambda: an.decide(risk, flat, 0.2),
        "by_lot": lambda: an.by_lot(flags, 0.2),
        "lowest_allowed": lambda: an.lowest_allowed(risk, 0.2),
        "cost_curve": lambda: an.cost_curve(y, risk, flat),
        "savings": lambda: an.savings(y, policies, pricings, "rule"),
        "ranking": lambda: an.ranking(y, risk),
        "reliability": lambda: an.reliability(y, risk),
        "calibration": lambda: an.calibration(y, risk),
        "slices": lambda: an.slices(y, flags, sample["group"]),
        "gaps": lambda: an.gaps(y, flags, sample["group"]),
        "proxies": lambda: an.proxies(y, flags, X, X.x0 > 1, X.x0 < 0),
        "short_rule": lambda: an.short_rule(X, y, flat),
        "apply_rule": lambda: an.apply_rule(rule, X),
        "experiment_log": lambda: an.experiment_log(y, {"model": risk}, folds, flat),
        "fold_difference": lambda: an.fold_difference(risk[:5], risk[5:10]),
        "odd_codes": lambda: an.odd_codes(sample, {"group": ["a", "b"]}),
        "MonotoneGAM.fit": lambda: an.MonotoneGAM().fit(X, y),
        "MonotoneGAM.predict_proba": lambda: gam.predict_proba(X),
        "Scorecard.fit": lambda: an.Scorecard().fit(X, y),
        "Scorecard.predict_proba": lambda: card.predict_proba(X),
        "make_cost_scorer": lambda: an.make_cost_scorer(flat)(card, X, y),
        "plot_cost_curve": lambda: an.plot_cost_curve(curve, Figure().subplots()),
        "plot_reliability": lambda: an.plot_reliability(bins, Figure().subplots()),
        "plot_savings": lambda: an.plot_savings(savings, Figure().subplots()),
        "plot_slices": lambda: an.plot_slices(slices, Figure().subplots()),
    }


def time_functions(row_count, repeats):
    X, sample = make_sample(row_count)
    reference = measure_seconds(lambda: roc_auc_score(sample["bad"], sample["risk"]))
    print(f"{row_count:,} rows: roc_auc_score takes {1000 * reference:.1f} ms")
    for name, call in make_calls(X, sample).items():
        seconds = measure_seconds(call, repeats)
        print(f"  {name:<26}{1000 * seconds:9.1f} ms, ratio {seconds / reference:.2f}", flush=True)


def time_wide_fit(column_count):
    X, sample = make_sample(5000, column_count)
    seconds = measure_seconds(lambda: an.MonotoneGAM().fit(X, sample["bad"]))
    print(f"MonotoneGAM.fit, 5,000 rows and {column_count} columns: {seconds:.2f} s")


def compare_with_fairlearn():
    _, sample = make_sample(6000)
    y, flags, groups = sample["bad"], sample["risk"] > 1 / 6, sample["group"]
    start = time.process_time()
    reference = MetricFrame(
        metrics={"false_alarm_rate": false_positive_rate, "recall": true_positive_rate},
        y_true=y,
        y_pred=flags,
        sensitive_features=groups,
        n_boot=FAIRLEARN_RESAMPLES,
        ci_quantiles=[0.025, 0.975],
        random_state=0,
    )
    reference_seconds = (time.process_time() - start) / FAIRLEARN_RESAMPLES
    seconds = measure_seconds(lambda: an.slices(y, flags, groups)) / RESAMPLE_COUNT
    print(f"For each resample, slices is {reference_seconds / seconds:,.0f} times as fast")
    slices = an.slices(y, flags, groups).set_index("group")
    tables = (reference.by_group, *reference.by_group_ci)
    for suffix, table in zip(("", "_low", "_high"), tables, strict=True):
        difference = (table.add_suffix(suffix) - slices).abs().max().max()
        print(f"Largest difference from Fairlearn in rate{suffix}: {difference:.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        for row_count, repeats in REPEATS_BY_ROW_COUNT.items():
            time_functions(row_count, repeats)
        for column_count in (4, 20, 40, 200, 400):
            time_wide_fit(column_count)
        compare_with_fairlearn()
