"""optbinning's side of bench/scorecard.py, which runs this script in an environment of its own."""

import json
import sys
from pathlib import Path

import optbinning
import pandas as pd
from evaluation import SELECTIONS, evaluate_model
from sklearn.linear_model import LogisticRegression


def evaluate_optbinning(train, test, codes, selection, repeats):

    names = list(train.columns.drop("bad"))
    binning = optbinning.BinningProcess(
        names,
        categorical_variables=[name for name in names if train[name].dtype == object],
        selection_criteria=selection if len(names) > 10 else None,
        binning_fit_params={name: {"special_codes": codes[name]} for name in codes},
    )
    card = optbinning.Scorecard(binning, LogisticRegression(max_iter=1000))
    # By default it gives missing values and codes no weight of evidence.
    options = {"metric_special": "empirical", "metric_missing": "empirical"}
    return evaluate_model(card, train, test, repeats, **options)


def read_frame(path):
    frame = pd.read_csv(path)
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), object))


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    job = json.loads((directory / "job.json").read_text())
    frame, results = read_frame(directory / "rows.csv"), []
    for train, test in job["splits"]:
        for name in job["models"]:
            arguments = (job["codes"], SELECTIONS[name], job["repeats"])
            result = evaluate_optbinning(frame.iloc[train], frame.iloc[test], *arguments)
            results.append({"model": name} | result)
    (directory / "results.json").write_text(json.dumps(results))
