"""The model against the score or grade that a lender uses today."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from credit_study.analysis import metrics
from credit_study.analysis.columns import find_levels, is_categorical
from credit_study.analysis.costs import compute_max_flagged, select_top_k
from credit_study.analysis.labels import NONE_CODE, format_label
from credit_study.study.messages import StudyError
from credit_study.study.results import Benchmark, Order
from credit_study.study.rows import Rows
from credit_study.study.sample import Sample, estimate

CLEARLY_BETTER = 0.005  # in AUC, for grades to be ranked by their bad rates and not their names
REPEATED = 0.8  # of the variance


class ScoreInUse:
    """The train rows say which way it runs, and whether its grades sort by name, as A1 to G5 do."""

    def __init__(self, train: Rows, column: str, codes: Sequence[float], inputs: list[str]) -> None:
        values, gate = train.frame[column], train.gate
        self.order: Order = "higher is worse"
        self.column, self.codes = column, codes  # such as 9999 for "no file"
        self.named_codes = [
            format_label(one) for one in codes if gate.allows((values == one).to_numpy())
        ]
        self.grades = (
            sorted(values.dropna().unique(), key=_natural) if is_categorical(values) else []
        )
        risk = self.risk(train.frame)
        known = ~np.isnan(risk)
        values, bad = values[known], train.bad[known]
        if np.isnan(area := metrics.compute_auc(bad, risk[known])):
            problem = "is blank in all bad or all good train rows"
            raise StudyError(f"The benchmark '{column}' {problem}.")
        self.repeated_by = [name for name in inputs if repeats(train.frame[name][known], values)]
        if (
            self.grades
            and metrics.compute_univariate_auc(values, bad) > max(area, 1 - area) + CLEARLY_BETTER
        ):
            rates = pd.Series(bad).groupby(values.array, observed=True).mean()
            self.order, self.grades = "by bad rate", list(rates.sort_values().index)
        elif area < 0.5:
            self.order, self.grades = "lower is worse", self.grades[::-1]

    def risk(self, frame: pd.DataFrame) -> np.ndarray:
        """Higher is worse. A blank, a code or a grade that the train rows lack, is a gap."""
        values = frame[self.column]
        if is_categorical(values):
            places = find_levels(values, self.grades)
            return np.where(places < 0, np.nan, places)
        numbers = values.mask(values.isin([*self.codes, NONE_CODE])).to_numpy()
        return -numbers if self.order == "lower is worse" else numbers

    def against(self, sample: Sample, ours: np.ndarray, volume: float) -> Benchmark | None:
        """Both rankings on the same resamples, and the swap if each takes `volume` of the rows."""
        theirs = self.risk(sample.rows.frame)
        known = ~np.isnan(theirs)
        rows, ours, theirs = sample.rows.take(np.flatnonzero(known)), ours[known], theirs[known]
        if len(np.unique(rows.bad)) < 2 or not rows.gate.allows(rows.bad):
            return None
        both = Sample.of(rows, sample.pricing.take(known), sample.seed)
        model = metrics.resample_metrics(both.ledger.bootstrap, rows.bad, ours)["roc_auc"]
        other = metrics.resample_metrics(both.ledger.bootstrap, rows.bad, theirs)["roc_auc"]
        everybody, count = np.ones(len(rows), bool), compute_max_flagged(volume, len(rows))
        our_list = select_top_k(ours, everybody, count, rows.tie_ranks)
        return Benchmark(
            rows=sample.gate.count(known),
            order=self.order,
            no_score=tuple(self.named_codes),
            repeated_by=tuple(self.repeated_by),
            roc_auc=other[0],
            gini=estimate(2 * other - 1),
            model_gini=estimate(2 * model - 1),
            lead=estimate(model - other),
            flag_rate=both.outcome(our_list).flag_rate,
            swap=both.swap(our_list, select_top_k(theirs, everybody, count, rows.tie_ranks)),
        )


def _natural(grade: str) -> str:
    """So that A2 sorts before A10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), grade.casefold())


def repeats(values: pd.Series, benchmark: pd.Series) -> bool:
    """Whether a column says what the benchmark says, as a grade's interest rate does.

    It does if the bands of either explain most of the variance of the other's ranks.
    """
    known = (values.notna() & benchmark.notna()).to_numpy()
    first, second = values[known], benchmark[known]
    return max(_explained(first, second), _explained(second, first)) >= REPEATED


def _explained(values: pd.Series, by: pd.Series) -> float:
    """The correlation ratio η², less what so many bands would explain by chance."""
    places = pd.factorize(values.astype(str) if is_categorical(values) else values, sort=True)[0]
    ranks = pd.Series(places).rank()
    bands = pd.factorize(
        by if is_categorical(by) or by.nunique() <= 50 else by.rank(pct=True) // 0.05
    )[0]
    left_over = ((ranks - ranks.groupby(bands).transform("mean")) ** 2).sum()
    freedom = len(ranks) - bands.max(initial=0) - 1
    return 1 - left_over / freedom / ranks.var() if freedom > 0 and ranks.var() > 0 else 0
