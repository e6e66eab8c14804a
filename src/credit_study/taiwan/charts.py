"""The headline chart, which the summary and the link preview share."""

from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from credit_study import analysis as an
from credit_study.presentation.theme import GREY, use_theme
from credit_study.presentation.wording import describe_saving
from credit_study.taiwan.policies import MODEL_POLICIES, POLICY_NAMES, Sample
from credit_study.taiwan.scenarios import SCENARIO_NAMES


def draw_savings(sample: Sample) -> Figure:
    """Draw one panel for each model policy, with its saving under each scenario."""
    savings = sample.savings.loc[MODEL_POLICIES].rename(SCENARIO_NAMES).reset_index()
    figure, panels = plt.subplots(1, len(MODEL_POLICIES), figsize=(6.7, 2.3), sharey=True)
    for ax, policy in zip(panels, MODEL_POLICIES, strict=True):
        an.plot_savings(savings[savings["list"] == policy], ax)
        ax.set_title(POLICY_NAMES[policy])
    left_limits, right_limits = zip(*(ax.get_xlim() for ax in panels), strict=True)
    for ax in panels:
        ax.set_xlim(min(left_limits), max(right_limits))
        ax.axhline(len(SCENARIO_NAMES) - 1.5, color="0.85", linewidth=0.6)
    return figure


def draw_link_preview(sample: Sample) -> Figure:
    """Draw the headline chart in the shape that social sites show: 1200 × 630 at 200 dpi."""
    use_theme()
    figure = draw_savings(sample)
    figure.set_size_inches(6, 3.15)
    saving = describe_saving(sample.savings.loc["blended", "mean"])
    figure.suptitle(f"The blended policy {saving} at the mean cost scenario", size=13, weight=600)
    figure.supxlabel("Saving relative to calling whoever is in arrears", size=9.5, color=GREY)
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.12)
    return figure
