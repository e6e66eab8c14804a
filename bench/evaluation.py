"""What both sides of bench/scorecard.py share, so that they are measured in the same way."""

import time
import timeit

from sklearn.metrics import roc_auc_score

SELECTIONS = {
    "optbinning, ten inputs": {"iv": {"strategy": "highest", "top": 10}},
    "optbinning, every input": None,
}


def evaluate_model(model, train, test, repeats=1, **fit_options):
    """Return the CPU seconds of `fit` and `predict_proba`, and the AUC on `test`."""
    X, X_test = train.drop(columns="bad"), test.drop(columns="bad")

    def measure_seconds(call, count):
        return min(timeit.repeat(call, timer=time.process_time, repeat=count, number=1))

    return {
        "fit": measure_seconds(lambda: model.fit(X, train["bad"], **fit_options), repeats),
        "predict_proba": measure_seconds(lambda: model.predict_proba(X_test), repeats**2),
        "auc": roc_auc_score(test["bad"], model.predict_proba(X_test)[:, 1]),
    }
