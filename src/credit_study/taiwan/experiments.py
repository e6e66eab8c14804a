"""The candidate models. To add one, add an entry to `make_experiments`."""

from typing import Any, NamedTuple

from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from credit_study.analysis import MonotoneGAM, Scorecard
from credit_study.analysis.models.terms import signed_log
from credit_study.taiwan.data import BILLS, PAYMENTS, PROTECTED, RAW_INPUTS, STATUSES

# fmt: off
HISTORY = [
    "LIMIT_BAL", *STATUSES, "BILL_AMT1", "PAY_AMT1", "PAY_AMT2", "months_late", "worst_delay",
    "last_late", "utilisation", "headroom", "mean_bill", "spending", "months_unbilled",
    "mean_payment", "months_unpaid", "bills_skipped", "share_paid",
]
# The direction in which PD may move as each input grows.
RISING = [
    "months_late", "worst_delay", "utilisation", "mean_bill", "months_unbilled", "months_unpaid",
    "bills_skipped",
]
FALLING = [
    "LIMIT_BAL", "headroom", "last_late", "PAY_AMT1", "PAY_AMT2", "mean_payment", "least_payment",
    "spending", "mean_spending",
]
# fmt: on
MONOTONE = ["status_now", *RISING, *FALLING]
CATEGORIES = ("EDUCATION", *STATUSES)


class Experiment(NamedTuple):
    """A scikit-learn classifier, the columns that it reads, and the experiment that it varies.

    With a parameter `grid`, the log shows the setting that has the best average precision.
    """

    change: str
    inputs: list[str]
    estimator: Any
    against: str | None = None
    grid: dict[str, list[Any]] | None = None


def make_experiments(seed: int) -> dict[str, Experiment]:
    """Return the unfitted experiments by id."""
    with_ratios = [*RAW_INPUTS, "utilisation", "august_paid"]
    without_limit = [column for column in RAW_INPUTS if column != "LIMIT_BAL"]
    with_protected = make_logistic(categories=(*CATEGORIES, "SEX", "MARRIAGE"))
    penalties = {"logisticregression__alpha": [100, 10, 1, 0.1]}
    splines = MonotoneGAM(directions="free", categories=STATUSES, penalty=30)
    history = MonotoneGAM(directions="free", categories=STATUSES, penalty=5)
    signs = dict.fromkeys(["months_late", "worst_delay", "bills_skipped"], 1)
    signs |= dict.fromkeys(
        ["LIMIT_BAL", *PAYMENTS[:2], "mean_payment", "last_late", "headroom"], -1
    )
    boosting = HistGradientBoostingClassifier(random_state=seed)
    monotone_boosting = HistGradientBoostingClassifier(monotonic_cst=signs, random_state=seed)
    forest = RandomForestClassifier(60, min_samples_leaf=10, max_samples=0.3, random_state=seed)
    recalibrated = CalibratedClassifierCV(history, method="isotonic", cv=3, ensemble=False)
    constraints: dict[str, Any] = {
        "rising": RISING,
        "falling": FALLING,
        "categories": ["status_now"],
    }
    return {
        "E01": Experiment("Constant PD", ["is_late"], DummyClassifier()),
        "E02": Experiment("Current rule", ["is_late"], DecisionTreeClassifier(max_depth=1)),
        "E03": Experiment("September status alone", ["PAY_1"], make_logistic()),
        "E04": Experiment("Statuses as amounts", RAW_INPUTS, make_logistic(("EDUCATION",)), "E06"),
        "E05": Experiment("Amounts not logged", RAW_INPUTS, make_logistic(log=False), "E06"),
        "E06": Experiment("Logistic regression", RAW_INPUTS, make_logistic()),
        "E07": Experiment("Add two ratios", with_ratios, make_logistic(), "E06"),
        "E08": Experiment("Tune the penalty", RAW_INPUTS, make_logistic(), "E06", penalties),
        "E09": Experiment("Add sex, marriage, age", RAW_INPUTS + PROTECTED, with_protected, "E06"),
        "E10": Experiment("Gradient boosting", RAW_INPUTS, boosting, "E06"),
        "E11": Experiment("Drop the limit", without_limit, make_logistic(), "E06"),
        "E12": Experiment("Splines", ["LIMIT_BAL", *STATUSES, *BILLS, *PAYMENTS], splines, "E06"),
        "E13": Experiment("Behavioural features", HISTORY, history, "E12"),
        "E14": Experiment("Monotone boosting", HISTORY, monotone_boosting, "E13"),
        "E15": Experiment("Random forest", HISTORY, forest, "E13"),
        "E16": Experiment("Isotonic recalibration", HISTORY, recalibrated, "E13"),
        "E17": Experiment("Monotone GAM", MONOTONE, MonotoneGAM(penalty=5, **constraints), "E13"),
        "E18": Experiment("Points scorecard", MONOTONE, Scorecard(**constraints), "E17"),
    }


def make_logistic(categories: tuple[str, ...] = CATEGORIES, *, log: bool = True) -> Pipeline:
    """Return a logistic regression on one-hot `categories` and standardised amounts."""
    one_hot = OneHotEncoder(min_frequency=50, handle_unknown="infrequent_if_exist")
    scaler = make_pipeline(FunctionTransformer(signed_log if log else None), StandardScaler())
    encoder = make_column_transformer(
        (one_hot, lambda X: [column for column in X if column in categories]), remainder=scaler
    )
    return make_pipeline(encoder, LogisticRegression(max_iter=2000))


def is_monotone(estimator: Any) -> bool:
    """Return whether `estimator` is additive with constrained directions, as a champion must be."""
    if isinstance(estimator, MonotoneGAM):
        return estimator.directions != "free" or bool(estimator.rising or estimator.falling)
    return isinstance(estimator, Scorecard)
