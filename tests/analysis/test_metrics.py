"""The module's statistics against SciPy, scikit-learn and simulation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import ks_2samp
from sklearn import metrics
from sklearn.model_selection import KFold, RepeatedKFold

from credit_study import analysis as an
from credit_study.analysis.metrics import compute_auc, compute_metrics

SCORE = st.integers(0, 20).map(lambda n: n / 20)
SCORED = st.lists(st.tuples(SCORE, st.booleans()), min_size=4, max_size=60)
FLAT = an.Pricing(miss=5)


def split_pairs(pairs):
    score, bad = (np.array(values) for values in zip(*pairs, strict=True))
    assume(0 < bad.sum() < len(bad))
    return score, bad


def make_population(rng, clients, copies=1):
    a, b = rng.normal(size=(2, clients))
    risk = 1 / (1 + np.exp(1.5 - 0.7 * a - b))
    sample = pd.DataFrame({"a": a, "risk": risk, "bad": rng.random(clients) < risk})
    sample["group"] = rng.choice(3, clients, p=[0.15, 0.35, 0.5])
    return sample.loc[sample.index.repeat(copies)].reset_index(names="client")


@given(SCORED)
def test_ranking_equals_the_libraries_with_ties_in_any_order(pairs):
    score, bad = split_pairs(pairs)
    assert compute_metrics(bad, score) == approx(
        {
            "roc_auc": metrics.roc_auc_score(bad, score),
            "average_precision": metrics.average_precision_score(bad, score),
            "ks": ks_2samp(score[bad], score[~bad], method="exact").statistic,
        }
    )


@given(SCORED, st.integers(0, 98))
def test_slices_and_the_cost_curve_equal_scikit_learn(pairs, step):
    score, bad = split_pairs(pairs)
    point = an.cost_curve(bad, score, FLAT).iloc[step]
    flags = score >= point.threshold
    result = an.slices(bad, flags).iloc[0]
    counts = [result.spared, result.false_alarms, result.missed, result.caught]
    assert counts == metrics.confusion_matrix(bad, flags).ravel().tolist()
    assert point.cost == 5 * result.missed + result.false_alarms
    expected = metrics.fbeta_score(bad, flags, beta=2, zero_division=0)
    assert (point.f2, result.f2) == approx((expected, expected))


def test_a_slice_with_one_class_or_no_group_is_its_own_row():
    bad = np.array([True] * 20 + [False, True] * 20)
    result = an.slices(bad, np.ones(60, bool), ["y"] * 20 + [None] * 15 + ["x"] * 25)
    assert result["rows"].tolist() == [25, 20, 15]
    assert result["group"].tolist()[:2] == ["x", "y"] and pd.isna(result["group"][2])
    assert result["false_alarm_rate"].isna().tolist() == [False, True, False]


def test_labels_are_not_guessed():
    with pytest.raises(ValueError, match="only 0 and 1"):
        an.slices([1, 2, 2], [True, False, True])


def test_odd_codes():
    sample = pd.DataFrame(
        {"status": [1, 2, 0, 0, np.nan], "home": ["Own", "own ", "boat", None, "x"]}
    )
    result = an.odd_codes(sample, {"status": ["01", 2], "home": ["OWN", "x"]})
    assert result.to_numpy().tolist() == [["status", 0, 2], ["home", "boat", 1]]


@pytest.mark.parametrize("copies", [1, 3])
def test_intervals_cover_92_to_98_per_cent(copies):
    rng = np.random.default_rng(copies)

    def compute_estimates(sample):
        lists, clients = {"ours": sample.risk > 1 / 6, "rule": sample.a > 1}, sample.client
        saving = an.savings(sample.bad, lists, {"flat": FLAT}, "rule", clients=clients)
        rates = an.slices(sample.bad, lists["ours"], sample.group, clients=clients)
        tables = [saving.loc[:0, ["saving", "low", "high"]]]
        tables += [rates.filter(like=name) for name in ("false_alarm_rate", "recall")]
        return np.vstack(tables)

    truth = compute_estimates(make_population(rng, 500_000))[:, 0]
    runs = np.array([compute_estimates(make_population(rng, 800, copies)) for _ in range(150)])
    covered = (runs[..., 1] <= truth) & (truth <= runs[..., 2])
    assert 0.92 <= covered[:, 0].mean() <= 0.98
    assert 0.92 <= covered[:, 1:].mean() <= 0.98


def test_the_interval_of_an_auc_is_as_wide_as_its_spread_between_samples():
    rng = np.random.default_rng(0)
    samples = [make_population(rng, 1000) for _ in range(300)]
    spread = np.std(
        [compute_auc(sample.bad.to_numpy(), sample.risk.to_numpy()) for sample in samples]
    )
    result = pd.DataFrame(
        an.ranking(sample.bad, sample.risk).loc["roc_auc"] for sample in samples[:10]
    )
    assert (result.high - result.low).mean() == approx(3.92 * spread, rel=0.12)


def test_shuffled_groups_rarely_give_a_finding():
    rng = np.random.default_rng(0)
    sample, result = make_population(rng, 3000), 0
    for _ in range(100):
        groups = pd.DataFrame(rng.integers([5, 3], size=(3000, 2)))
        result += an.gaps(sample.bad, sample.risk > 1 / 6, groups)["clear"].any()
    assert result <= 5


def test_a_planted_disparity_and_its_proxy_are_found():
    rng = np.random.default_rng(0)
    groups = pd.DataFrame(rng.integers(4, size=(5000, 2)), columns=["g", "h"])
    X = pd.DataFrame(rng.normal(size=(5000, 2)), columns=["a", "b"])
    X["b"] += groups["h"] == 2
    bad, flags = rng.random(5000) < 0.2, 2 * X["a"] + X["b"] > 1
    disparity = an.gaps(bad, flags, groups).iloc[0]
    assert (disparity["column"], disparity["first"], disparity["clear"]) == ("h", 2, True)
    proxy = an.proxies(bad, flags, X, groups["h"] == 2, groups["h"] == disparity["second"]).iloc[0]
    assert proxy["column"] == "b" and proxy["explained"] == approx(1, abs=0.35)


@settings(max_examples=6)
@given(st.integers(0, 999), st.integers(60, 700), st.integers(2, 6))
def test_repeating_a_client_does_not_narrow_any_interval(seed, clients, copies):
    def compute_statistics(sample):
        options, flags = {"clients": sample.client}, sample.risk > 0.05
        lists = {"ours": flags, "all": flags | True}
        tables = [
            an.savings(sample.bad, lists, {"": FLAT}, "all", **options)[["saving", "low", "high"]],
            an.slices(sample.bad, flags, sample.group, **options).filter(regex="_low|_high"),
            an.gaps(sample.bad, sample.risk > 0.2, sample[["group"]], **options)[
                ["error", "clear"]
            ],
            an.reliability(sample.bad, sample.risk, **options)[
                ["evidence", "p_value", "bad_rate_high"]
            ],
            an.calibration(sample.bad, sample.risk, **options),
            an.ranking(sample.bad, sample.risk, **options),
        ]
        return np.concatenate([table.to_numpy(float).ravel() for table in tables])

    once, copied = (make_population(np.random.default_rng(seed), clients, n) for n in (1, copies))
    assert compute_statistics(copied) == approx(compute_statistics(once), nan_ok=True)


def test_the_log_equals_scikit_learn_and_takes_a_rule():
    sample = make_population(np.random.default_rng(0), 1000)
    folds = list(KFold(5).split(sample))
    log = an.experiment_log(sample.bad, {"model": sample.risk, "rule": sample.a > 1}, folds, FLAT)
    first, test = log[log["fold"] == 0].set_index("experiment"), sample.iloc[folds[0][1]]
    assert first.loc["model", "log_loss"] == approx(metrics.log_loss(test.bad, test.risk))
    wrong = test[test.bad != (test.a > 1)]
    assert first.loc["rule", "cost"] == approx(1000 * (1 + 4 * wrong.bad).sum() / len(test))
    assert np.isnan(first.loc["rule", "log_loss"])


@pytest.mark.parametrize("repeats", [1, 3, 5])
def test_repeats_do_not_tell_equal_models_apart(repeats):
    """Each model's loss on a row is fixed, so a new shuffle brings nothing new."""
    rng, significant_count = np.random.default_rng(0), 0
    folds = list(RepeatedKFold(n_splits=5, n_repeats=repeats, random_state=0).split(range(500)))
    for losses in rng.normal(size=(300, 2, 500)):
        result = an.fold_difference(
            *([model_losses[test].mean() for _, test in folds] for model_losses in losses)
        )
        significant_count += result.low > 0 or result.high < 0
    assert significant_count / 300 <= 0.07  # 5%, and the noise of 300 trials
    assert an.fold_difference([3, 3.1, 2.9, 3, 3], [2, 2, 2, 2.1, 2]).low > 0


@pytest.mark.parametrize("blank", [None, np.nan, "", "  "])
def test_each_blank_id_is_its_own_client(blank):
    sample = make_population(np.random.default_rng(0), 600)
    ids = [blank if row % 2 else f"c{row}" for row in range(600)]
    expected = an.slices(sample.bad, sample.a > 0)
    pd.testing.assert_frame_equal(an.slices(sample.bad, sample.a > 0, clients=ids), expected)


@pytest.mark.parametrize("label_count", [100, 2000, 10**6])
def test_noise_with_many_labels_explains_no_disparity(label_count):
    rng = np.random.default_rng(0)
    usage, branch = rng.random(3000), rng.integers(label_count, size=3000).astype(str)
    X = pd.DataFrame({"usage": usage, "branch": branch})
    table = an.proxies(rng.random(3000) < 0.2, usage > 0.6, X, usage > 0.7, usage < 0.3)
    assert table.explained.tolist() == approx([1, 0], abs=0.04)


def test_a_small_group_has_a_row_that_is_not_judged():
    group = np.repeat(["small", "large", "medium"], [90, 2000, 500])
    flags = (group == "small") | (np.arange(len(group)) % 10 == 0)
    table = an.gaps(np.zeros(len(group)), flags, group)
    assert table.judged.tolist() == [True, False] and not table.clear.any()
    assert table.loc[1, ["first", "second", "ratio"]].tolist() == ["small", "large", 10]
    assert table.loc[1, ["low", "high", "error"]].isna().all()
