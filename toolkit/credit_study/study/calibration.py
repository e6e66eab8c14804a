"""Whether scores can be read as probabilities: score bins, the verdict, and rating bands."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from credit_study import analysis as an
from credit_study.analysis.bins import Clients, compute_quantile_edges, round_significant
from credit_study.analysis.verdicts import SIGNIFICANCE_LEVEL, judge_calibration
from credit_study.study.results import Calibration, Fit, Rating, ScoreBin
from credit_study.study.sample import Sample, figures

FIXED_EDGES = (0.1, 0.2, 0.3, 0.5, 0.7)
MASTER_SCALE = (0.0025, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7)


def score_bins(
    sample: Sample, scores: np.ndarray, edges: Sequence[float] | np.ndarray
) -> tuple[ScoreBin, ...]:
    """Bins of the score, pooled until each has enough of both outcomes."""
    cuts = sample.gate.merge_bins_by_outcome(scores, edges, sample.rows.bad)
    admitted = [cut for cut in cuts if sample.admit(scores > cut) >= sample.gate.floor]
    bins = _bins(sample, scores, np.array(admitted))
    return tuple(ScoreBin(**{name: one[name] for name in ScoreBin.model_fields}) for one in bins)


def deciles(sample: Sample, scores: np.ndarray) -> tuple[ScoreBin, ...]:
    return score_bins(sample, scores, compute_quantile_edges(scores, 10, sample.rows.clients))


def _bins(sample: Sample, scores: np.ndarray, cuts: np.ndarray) -> Iterator[dict[str, Any]]:
    """The figures of each bin."""
    bad, bins = sample.rows.bad, np.searchsorted(cuts, scores)
    ends = [0, *round_significant(cuts, 3), 1]
    table = an.reliability(bad, scores, cuts, **sample.resampling)
    clients = sample.gate.in_total(bins, table["rows"].to_numpy())
    # The bins above a cut add up to a list, which must keep clear of the other published lists.
    at_cuts = [np.inf, *(sample.admit(scores > cut) for cut in cuts), np.inf]
    clients = np.minimum.reduce([clients, at_cuts[:-1], at_cuts[1:]])
    outcomes = np.minimum(clients, sample.gate.in_total(bins, table["bad"].to_numpy(), bad))
    for at, row in enumerate(table.assign(share=table["rows"] / len(bad)).to_dict("records")):
        found = figures(row, clients[at], "rows", "share", "mean_score")
        found |= figures(row, outcomes[at], "bad", "bad_rate", "p_value")
        yield found | {"low": ends[at], "high": ends[at + 1]}


def calibration(sample: Sample, scores: np.ndarray) -> Calibration:
    found = an.calibration(sample.rows.bad, scores, clients=sample.rows.clients)
    return Calibration(
        verdict=judge_calibration(*found),
        gap=found["gap"],
        tolerance=found["tolerance"],
        deciles=deciles(sample, scores),
        fixed=score_bins(sample, scores, FIXED_EDGES),
    )


def master_scale(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """The upper edges of the rating bands, merged until each has 2% of the rows, and 30 clients."""
    clients = Clients(sample.rows.clients, 30)
    edges = clients.merge_small_bins(scores, MASTER_SCALE, fewest=-(-len(scores) // 50))
    return sample.gate.merge_bins_by_outcome(scores, edges, sample.rows.bad)


def ratings(sample: Sample, scores: np.ndarray, edges: np.ndarray) -> tuple[Rating, ...]:
    """The bands share the level of 5% (Bonferroni)."""
    bins = list(_bins(sample, scores, edges))

    def fit(one: dict[str, Any]) -> Fit:
        if np.isnan(one["p_value"]) or one["p_value"].clients < sample.gate.floor:
            return "unknown"
        if one["p_value"] >= SIGNIFICANCE_LEVEL / len(bins):
            return "holds"
        return "understated" if one["mean_score"] < one["bad_rate"] else "overstated"

    return tuple(Rating(**one, band=band, fit=fit(one)) for band, one in enumerate(bins, start=1))
