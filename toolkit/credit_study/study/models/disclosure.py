"""Whether a fitted model holds clients' own values. A kind that is not listed here may."""

import numpy as np

from credit_study.analysis.models.terms import Additive
from credit_study.study.config import PRIVATE_FLOOR
from credit_study.study.models.fitted import Model

# These keep only weights, and moments of all the rows.
LINEAR = {"LogisticRegression", "LogisticRegressionCV", "SGDClassifier", "StandardScaler"}
# The setting that sizes a leaf, and the most that one row counts towards it.
LEAVES = {
    "HistGradientBoostingClassifier": ("min_samples_leaf", 1),
    "RandomForestClassifier": ("min_samples_leaf", 1),
    "LGBMClassifier": ("min_child_samples", 1),
    "XGBClassifier": ("min_child_weight", 0.25),
}


def discloses(model: Model, clients: np.ndarray) -> str:
    """The cause and the fix, or "" for a model that may be exported. `clients` are the train's."""
    if isinstance(model, Additive):
        return ""
    estimator, kind = model.estimator, type(model.estimator).__name__
    parts = [part for _, part in estimator.steps] if kind == "Pipeline" else [estimator]
    if not (others := [type(part).__name__ for part in parts if type(part).__name__ not in LINEAR]):
        return ""
    # A split is at some client's own value, unless the trees were given only bands.
    if kind not in LEAVES or any(term.shape not in ("codes", "steps") for term in model.terms):
        return (
            f"its {others[0]} may hold clients' own values, scores or rows. Choose an additive or "
            "a built-in tree model as the champion, without `calibrate`"
        )
    if any(getattr(kept, "shape", ())[:1] == clients.shape for kept in vars(estimator).values()):
        return f"its {kind} keeps a figure for each train row. Remove `class_weight` or `oob_score`"
    setting, each = LEAVES[kind]
    least = each * (np.sort(np.bincount(clients))[1 - PRIVATE_FLOOR :].sum() + 1)
    if (getattr(estimator, setting) or 0) < least:
        return (
            "a leaf of its trees may describe under ten clients. Give its experiment "
            f"`settings: {{{setting}: {least:g}}}`"
        )
    return ""
