"""What a user would run instead: a stock Quarto book, and an analyst's scoring script.

speed.py runs each function here as: python baselines.py FUNCTION ARGUMENT...
"""

import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
lazy from sklearn.compose import ColumnTransformer
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, SplineTransformer

import credit_study as cs
from credit_study.operate.export import find_scorer

CHAPTER = """# Chapter {number}

```{{python}}
import matplotlib.pyplot as plt
import pandas as pd
import sklearn.ensemble
import sklearn.linear_model
from great_tables import GT

frame = pd.DataFrame({{"x": range(5), "y": range(5)}})
GT(frame)
```

```{{python}}
plt.plot(frame["x"], frame["y"])
plt.show()
```
"""


def write_stock_book(folder, pages):
    """A kernel for each chapter in each format, one table, one figure and no analysis."""
    names = ["index.qmd", *(f"chapter{number}.qmd" for number in range(1, int(pages)))]
    folder = Path(folder)
    folder.mkdir()
    for number, name in enumerate(names):
        (folder / name).write_text(CHAPTER.format(number=number))
    (folder / "_quarto.yml").write_text(
        f"project: {{type: book}}\nbook: {{title: Stock, author: Stock, chapters: {names}}}\n"
        "format: {html: default, typst: default}\n"
    )


def fit_pipeline():
    """The champion's recipe as a scikit-learn pipeline. Fitting it is not timed."""
    study = cs.load()
    train, terms = study.rows("train"), study.model.scorer.model.terms
    coded = OneHotEncoder(
        min_frequency=50, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    curved = make_pipeline(QuantileTransformer(n_quantiles=101), SplineTransformer(degree=2))
    steps = [
        (term.column, coded if term.shape == "codes" else curved, [term.column]) for term in terms
    ]
    pipeline = make_pipeline(
        ColumnTransformer(steps), LogisticRegression(alpha=5, solver="newton-cholesky")
    )
    inputs = train[[term.column for term in terms]]
    pipeline.fit(inputs, train["bad"])
    joblib.dump((pipeline, pipeline[0].transform(inputs).mean(axis=0)), "pipeline.joblib")


def by_pipeline(frame, _):
    pipeline, average = joblib.load("pipeline.joblib")
    encoder, regression = pipeline
    matrix, weights = encoder.transform(frame), regression.coef_[0]
    spans = {name: span for name, span in encoder.output_indices_.items() if name != "remainder"}
    points = {
        name: (matrix[:, span] - average[span]) @ weights[span] for name, span in spans.items()
    }
    return regression.predict_proba(matrix)[:, 1], pd.DataFrame(points)


def by_lookup(frame, scorer):
    """The study's own stored model: far quicker than a pipeline, with the scores of `score`."""
    return scorer.model.predict_risk(frame), scorer.model.explain(frame)[1]


def analyst_script(model, file, out):
    """It writes the names of groups, where `score` checks the file and writes sentences."""
    scorer = find_scorer(Path())
    config = scorer.config
    clients = pd.read_csv(file).rename(columns=config.data.rename)
    frame = scorer.with_features(clients.astype(float))
    clients["score"], contributions = globals()[model](frame, scorer)
    points = scorer.reasons.points(contributions)
    names = np.array([config.reason_for(group).label for group in points], dtype=object)
    reasons = ["reason_1", "reason_2", "reason_3"]
    clients[reasons] = names[np.argsort(-points.to_numpy(), axis=1)[:, :3]]
    listed = clients[clients["score"] >= scorer.approved.policy.threshold].sort_values(
        "score", ascending=False
    )
    listed[[config.data.id, "score", *reasons]].to_csv(out, index=False)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
