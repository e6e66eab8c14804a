"""A plot for each of four result tables. Colours and fonts come from matplotlib's current style."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
lazy from matplotlib import pyplot as plt

from credit_study.analysis.validation import to_frame, to_pandas
from credit_study.analysis.verdicts import compare_interval
from credit_study.presentation.formats import format_amount, format_percent, format_share

METRIC_LABELS = {
    "bad_rate": "Bad rate",
    "flag_rate": "Share flagged",
    "recall": "Recall",
    "precision": "Precision",
    "false_alarm_rate": "False-positive rate",
    "accuracy": "Accuracy",
    "f2": "F2",
}


def plot_cost_curve(curve: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot total cost against the cut-off.

    Parameters
    ----------
    curve : DataFrame
        The result of `cost_curve`. Rows with a missing cost are skipped.
    ax : Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    Axes
    """
    curve = _drop_missing(curve, "cost_curve", ["threshold", "cost"])
    ax = _get_axes(ax)
    ax.plot(curve["threshold"], curve["cost"], color="C0")
    ax.set(xlabel="Cut-off", ylabel="Cost")
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    ax.yaxis.set_major_formatter(lambda cost, _: format_amount(round(cost, 9)))
    ax.grid(axis="y")
    return ax


def plot_reliability(bins: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot each bin's observed bad rate, with its interval, against its mean predicted risk.

    Parameters
    ----------
    bins : DataFrame
        The result of `reliability`. Empty bins are skipped.
    ax : Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    Axes
    """
    bins = _drop_missing(bins, "reliability", ["mean_score", "bad_rate"])
    ax = _get_axes(ax)
    limit = min(1, 1.15 * bins[["mean_score", "bad_rate", "bad_rate_high"]].max(axis=None))
    ax.plot([0, limit], [0, limit], color="0.8", linewidth=1)
    ax.vlines(bins["mean_score"], bins["bad_rate_low"], bins["bad_rate_high"], "C0", linewidth=1)
    ax.plot(bins["mean_score"], bins["bad_rate"], "o", color="C0", markersize=4)
    ax.set(xlabel="Mean predicted risk", ylabel="Observed bad rate")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(_format_share)
    ax.grid(axis="y")
    return ax


def plot_savings(savings: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot each policy's saving, with its interval, under each cost scenario.

    A bar is pale where its interval includes zero. Several policies get a colour each and a
    legend; a single policy is coloured by the sign of its saving.

    Parameters
    ----------
    savings : DataFrame
        The result of `savings`. Rows with a missing saving are skipped, and so is the baseline.
    ax : Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    Axes
    """
    savings = _drop_missing(savings, "savings", ["list", "pricing", "saving"])
    differs = savings[["saving", "low", "high"]].fillna(0).any(axis="columns")
    if differs.any():
        savings = savings[savings["list"].isin(savings.loc[differs, "list"])]
    scenarios, policies = pd.Index(savings["pricing"].unique()), savings["list"].unique()
    ax = _get_axes(ax)
    bar_height = 0.72 / max(len(policies), 1)
    for index, policy in enumerate(policies):
        offset = (index - (len(policies) - 1) / 2) * bar_height
        for row in savings[savings["list"] == policy].itertuples():
            y = scenarios.get_loc(row.pricing) + offset
            side = compare_interval(row.low, row.high)
            color = "C1" if len(policies) == 1 and row.saving < 0 else f"C{index}"
            alpha = 0.3 if side == "unclear" else 1
            ax.barh(y, row.saving, 0.9 * bar_height, color=color, alpha=alpha)
            ax.plot([row.low, row.high], [y, y], color="0.1", linewidth=0.9)
            bar_end = (np.nanmax([row.saving, row.high, 0]), y)
            ax.annotate(
                format_percent(row.saving), bar_end, (4, 0), textcoords="offset points", va="center"
            )
    if len(policies) > 1:
        handles = [Patch(color=f"C{index}") for index in range(len(policies))]
        ax.legend(handles, map(str, policies), loc="lower left", bbox_to_anchor=(0, 1), ncols=2)

    ends = np.append(savings[["saving", "low", "high"]], 0)
    left, right = np.nanmin(ends), np.nanmax(ends)
    ax.set(xticks=[], xlim=(left, right + 0.3 * (right - left) or 1))  # room for the labels
    ax.axvline(0, color="0.1", linewidth=0.8)
    ax.spines["bottom"].set_visible(False)
    _label_rows(ax, [str(name) for name in scenarios])
    return ax


def plot_slices(
    slices: pd.DataFrame,
    ax: Axes | None = None,
    *,
    metric: str = "false_alarm_rate",
    label: str | None = None,
    color: str = "C0",
    offset: float = 0,
) -> Axes:
    """Plot one rate for each group, with its interval.

    Parameters
    ----------
    slices : DataFrame
        The result of `slices`. A group whose rate is missing keeps its label and gets no mark.
    ax : Axes, optional
        The axes to draw on. By default a new figure is created.
    metric : str, default "false_alarm_rate"
        The rate to plot: any column of `slices` that has an interval.
    label, color, offset
        The legend label, colour and vertical shift in rows, to compare policies on one `ax`.

    Returns
    -------
    Axes
    """
    if metric not in METRIC_LABELS:
        raise ValueError(f"`metric` must be one of {list(METRIC_LABELS)}; got {metric!r}.")
    slices = to_frame(slices, "slices").reset_index(drop=True)
    rates = _drop_missing(slices, "slices", [metric])
    ax = _get_axes(ax)
    y = rates.index + offset
    ax.hlines(y, rates[f"{metric}_low"], rates[f"{metric}_high"], color, linewidth=1.2)
    ax.plot(rates[metric], y, "o", color=color, markersize=4.5, label=label)
    ax.set_xlabel(METRIC_LABELS[metric])
    ax.set_xlim(0, 1.05 * max(ax.dataLim.x1, 0.01))
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(_format_share)
    ax.grid(axis="y")
    names = ["(missing)" if pd.isna(group) else str(group) for group in slices["group"]]
    if "column" in slices:
        names = [f"{column}: {name}" for column, name in zip(slices["column"], names, strict=True)]
    _label_rows(ax, names)
    return ax


def _drop_missing(table: pd.DataFrame, function_name: str, columns: list[str]) -> pd.DataFrame:
    table = to_pandas(table)
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise ValueError(
            f"Expected the data frame that `{function_name}` returns, with the columns {columns}; "
            f"got {list(table.columns) if hasattr(table, 'columns') else type(table).__name__}."
        )
    return table.dropna(subset=columns)


def _format_share(share: float, _: object) -> str:
    return format_share(share)


def _get_axes(ax: Axes | None) -> Axes:
    if ax is None:
        return plt.subplots(layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise ValueError(f"`ax` must be one matplotlib Axes; got {type(ax).__name__}.")
    return ax


def _label_rows(ax: Axes, names: list[str]) -> None:
    """Label the rows from the top down."""
    labels = [textwrap.fill(name, 32, max_lines=2, placeholder="…") for name in names]
    ax.set_yticks(range(len(names)), labels, color=ax.title.get_color())
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.spines["left"].set_visible(False)
