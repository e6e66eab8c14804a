"""Two classifiers, and one function for each step of a credit study.

Functions take arrays, or pandas, Polars or Arrow data, and return pandas frames. Rows are matched
by position. An outcome `y` is true for a bad row, and `flags` is true for a row that is acted on.
"""

# Imports are lazy, so that scoring does not load scikit-learn or matplotlib.
lazy from credit_study.analysis.columns import odd_codes
lazy from credit_study.analysis.costs import Pricing, by_lot, decide, hedge, savings
lazy from credit_study.analysis.experiments import experiment_log, fold_difference
lazy from credit_study.analysis.fairness import gaps, proxies, slices
lazy from credit_study.analysis.metrics import calibration, ranking, reliability
lazy from credit_study.analysis.models.gam import MonotoneGAM
lazy from credit_study.analysis.models.scorecard import Scorecard
lazy from credit_study.analysis.plots import (
    plot_cost_curve,
    plot_reliability,
    plot_savings,
    plot_slices,
)
lazy from credit_study.analysis.rules import apply_rule, short_rule
lazy from credit_study.analysis.thresholds import cost_curve, lowest_allowed, make_cost_scorer

__all__ = [
    "MonotoneGAM",
    "Pricing",
    "Scorecard",
    "apply_rule",
    "by_lot",
    "calibration",
    "cost_curve",
    "decide",
    "experiment_log",
    "fold_difference",
    "gaps",
    "hedge",
    "lowest_allowed",
    "make_cost_scorer",
    "odd_codes",
    "plot_cost_curve",
    "plot_reliability",
    "plot_savings",
    "plot_slices",
    "proxies",
    "ranking",
    "reliability",
    "savings",
    "short_rule",
    "slices",
]
