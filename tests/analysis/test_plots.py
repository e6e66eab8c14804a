"""Each plot draws its table on the given axes, and skips rows that are NaN."""

import matplotlib
import numpy as np
import polars as pl
import pytest
from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from credit_study import analysis as an

matplotlib.use("Agg")
rng = np.random.default_rng(0)
RISK = rng.beta(1, 3, 600)
BAD = rng.random(600) < RISK
POLICIES = {"rule": RISK > 0.5, "model": RISK > 0.2}
PRICINGS = {"low": an.Pricing(3), "middle": an.Pricing(5), "high": an.Pricing(9)}


def get_line_values(ax, axis):
    return ax.lines[-1].get_xydata()[:, axis]


# The plot, its table, the column that it draws, and how to read the drawn values back.
CASES = [
    (
        an.plot_cost_curve,
        an.cost_curve(BAD, RISK, an.Pricing(5)),
        "cost",
        lambda ax: get_line_values(ax, 1),
    ),
    (an.plot_reliability, an.reliability(BAD, RISK), "bad_rate", lambda ax: get_line_values(ax, 1)),
    (
        an.plot_savings,
        an.savings(BAD, POLICIES, PRICINGS, "rule").query("list == 'model'"),
        "saving",
        lambda ax: [bar.get_width() for bar in ax.patches],
    ),
    (
        an.plot_slices,
        an.slices(BAD, RISK > 0.2, np.arange(600) % 3),
        "false_alarm_rate",
        lambda ax: get_line_values(ax, 0),
    ),
]
for_each_plot = pytest.mark.parametrize(
    ("plot", "table", "column", "get_values"), CASES, ids=[case[0].__name__ for case in CASES]
)


@for_each_plot
def test_a_plot_returns_new_axes_with_the_table_drawn(plot, table, column, get_values):
    ax = plot(table)
    plt.close(ax.figure)
    assert list(get_values(ax)) == table[column].tolist()


@for_each_plot
def test_a_plot_draws_on_the_given_axes_and_skips_nan_rows(plot, table, column, get_values):
    ax, table = Figure().subplots(), table.copy()
    table.loc[table.index[1], column] = np.nan
    assert plot(table, ax=ax) is ax and not plt.get_fignums()
    assert list(get_values(ax)) == table[column].dropna().tolist()
    ax.figure.draw_without_rendering()


@for_each_plot
def test_a_plot_of_the_wrong_table_raises(plot, table, column, get_values):
    with pytest.raises(ValueError, match="Expected the data frame"):
        plot(table.drop(columns=column))


def test_the_baseline_has_no_bar():
    ax = an.plot_savings(an.savings(BAD, POLICIES, PRICINGS, "rule"), Figure().subplots())
    assert len(ax.patches) == len(PRICINGS)


@pytest.mark.parametrize(("plot", "table", "column", "get_values"), CASES)
def test_a_polars_table_is_drawn_as_a_pandas_one(plot, table, column, get_values):
    ax = plot(pl.from_pandas(table), Figure().add_subplot())
    assert list(get_values(ax)) == list(get_values(plot(table, Figure().add_subplot())))
    with pytest.raises(ValueError, match="`ax` must be one"):
        plot(table, Figure().subplots(2))


def test_slices_of_several_groupings_are_labelled_with_the_grouping():
    groups = pl.DataFrame({"high": RISK > 0.5, "low": RISK < 0.1})
    ax = an.plot_slices(an.slices(BAD, POLICIES["model"], groups), Figure().add_subplot())
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert labels == ["high: False", "high: True", "low: False", "low: True"]
