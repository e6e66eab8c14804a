"""Compare `Scorecard` with optbinning and LightGBM: python bench/scorecard.py [DATA_DIRECTORY]

DATA_DIRECTORY holds the public files that DATASETS names; a missing file is skipped. Each model is
fitted on 60% of the rows, and again on 600 rows, and its AUC is taken on the other rows. Both cards
are then timed on Taiwan's rows, resampled to two sizes. Everything runs on one core.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from evaluation import SELECTIONS, evaluate_model
from lightgbm import LGBMClassifier
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from credit_study import analysis as an

ROOT = Path(__file__).parents[1]
ENVIRONMENT = ROOT / ".optbinning_cache"
OPTBINNING = "optbinning==1.1.0"
OPTBINNING_PYTHON = "python=3.14"  # its solvers have no builds for Python 3.15
SEEDS_BY_TRAIN_SIZE = {0.6: range(101, 104), 600: range(101, 106)}
REPEATS_BY_ROW_COUNT = {20_000: 7, 1_000_000: 1}  # the fastest repeat counts
CARD, REFERENCE = "Scorecard, ten inputs", "optbinning, ten inputs"

# Personal attributes, and columns that are known only after the outcome, are left out.
DATASETS = {
    "Taiwan": {
        "file": "taiwan-kaggle.csv.zip",
        "bad": ("default.payment.next.month", "1"),
        "drop": ["ID", "SEX", "MARRIAGE", "AGE"],
        "categories": ["EDUCATION"],
    },
    "GMSC": {
        "file": "give-me-some-credit.csv.zip",
        "bad": ("SeriousDlqin2yrs", "1"),
        "drop": ["Unnamed: 0", "age"],
        "codes": ("NumberOfTime", [96, 98]),
    },
    "Lending Club": {
        "file": "lending-club-2007-2011.csv.gz",
        "bad": ("loan_status", "Charged Off"),
        "keep": """loan_amnt term int_rate installment grade sub_grade emp_length home_ownership
            annual_inc verification_status purpose addr_state dti delinq_2yrs inq_last_6mths
            mths_since_last_delinq mths_since_last_record open_acc pub_rec revol_bal revol_util
            total_acc pub_rec_bankruptcies""",
    },
    "loans": {
        "file": "credit-scoring-coded.csv",
        "bad": ("Status", "2"),
        "drop": ["Age", "Marital"],
        "categories": ["Home", "Records", "Job"],
        "codes": ("", [99999999]),
    },
    "home equity": {"file": "home-equity.csv.gz", "bad": ("BAD", "1")},
    "HELOC": {
        "file": "heloc.csv.gz",
        "bad": ("RiskPerformance", "Bad"),
        "codes": ("", [-9, -8, -7]),
    },
    "German": {
        "file": "south-german-credit.asc",
        "separator": " ",
        "bad": ("credit_risk", "0"),
        "drop": ["personal_status_sex", "age", "foreign_worker"],
        "categories": ["status", "credit_history", "purpose", "savings", "property", "housing"],
    },
}


def read_dataset(directory, dataset):
    """Return the inputs with the outcome as `bad`, and each input's special codes."""
    path, separator = directory / dataset["file"], dataset.get("separator", ",")
    frame = pd.read_csv(path, sep=separator, low_memory=False)
    target, suffix = dataset["bad"]
    bad = frame.pop(target).astype(str).str.endswith(suffix).astype(int)
    frame = frame[dataset["keep"].split()] if "keep" in dataset else frame
    frame = frame.drop(columns=dataset.get("drop", []))
    prefix, possible_codes = dataset.get("codes", ("", []))
    codes = {}
    for name, values in list(frame.items()):
        if name in dataset.get("categories", []) or not pd.api.types.is_numeric_dtype(values):
            frame[name] = values.map("is {}".format, na_action="ignore").astype("category")
            continue
        frame[name] = values.astype(float)
        present = [code for code in possible_codes if code in values.array]
        if present and name.startswith(prefix):
            codes[name] = present
    return frame.assign(bad=bad), codes


def make_splits(frame, train_size, seeds):
    indices, options = range(len(frame)), {"train_size": train_size, "stratify": frame["bad"]}
    return [train_test_split(indices, random_state=seed, **options) for seed in seeds]


def make_card(codes):
    return an.Scorecard(codes=codes, floor=10)


def make_booster():
    settings = {"learning_rate": 0.04, "max_depth": 5, "colsample_bytree": 0.6, "reg_lambda": 10}
    return LGBMClassifier(n_estimators=200, random_state=0, n_jobs=1, verbose=-1, **settings)


def install_optbinning():
    """Create optbinning's environment if it does not exist, and return its interpreter."""
    python, marker = ENVIRONMENT / "bin" / "python", ENVIRONMENT / OPTBINNING
    if not marker.exists():
        conda = shutil.which("micromamba") or shutil.which("mamba") or "conda"
        packages = ["--channel", "conda-forge", OPTBINNING_PYTHON, "pip"]
        subprocess.run([conda, "create", "-qy", "--prefix", ENVIRONMENT, *packages], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", OPTBINNING], check=True)
        marker.touch()
    return python


def run_optbinning(frame, codes, splits, models, repeats=1):
    with tempfile.TemporaryDirectory() as directory:
        frame.to_csv(Path(directory, "rows.csv"), index=False)
        job = {"codes": codes, "splits": splits, "models": list(models), "repeats": repeats}
        Path(directory, "job.json").write_text(json.dumps(job))
        command = [install_optbinning(), ROOT / "bench" / "optbinning_card.py", directory]
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(command, check=True, env=one_core)
        return json.loads(Path(directory, "results.json").read_text())


def compare_accuracy(directory, train_size, seeds):
    records = []
    for name, dataset in DATASETS.items():
        if not (directory / dataset["file"]).exists():
            print(f"Skipping {name}: {directory} has no {dataset['file']}.")
            continue
        frame, codes = read_dataset(directory, dataset)
        splits = make_splits(frame, train_size, seeds)
        results = run_optbinning(frame, codes, splits, SELECTIONS)
        for train, test in splits:
            for label, model in {CARD: make_card(codes), "LightGBM": make_booster()}.items():
                result = evaluate_model(model, frame.iloc[train], frame.iloc[test])
                results.append({"model": label} | result)
        records += [{"dataset": name} | result for result in results]
    for metric in ("auc", "fit") if records else ():
        table = pd.DataFrame(records).pivot_table(metric, "model", "dataset", sort=False)
        table["mean"] = table.mean(axis=1)
        print(f"\n{metric}, train_size={train_size}\n{table.round(4).to_string()}", flush=True)


def compare_speed(row_count, repeats):
    dataset = DATASETS["Taiwan"] | {"file": "credit_default_taiwan.csv.gz", "bad": ("default", "1")}
    frame, codes = read_dataset(ROOT / "data", dataset)
    rng = np.random.default_rng(0)
    frame = frame.iloc[rng.integers(len(frame), size=row_count)].reset_index(drop=True)
    for name in frame.filter(like="AMT"):  # jitter, so that the rows are not copies
        frame[name] = (frame[name] * rng.uniform(0.9, 1.1, row_count)).round()
    all_rows = list(range(row_count))
    [reference] = run_optbinning(frame, codes, [(all_rows, all_rows)], [REFERENCE], repeats)
    card = evaluate_model(make_card(codes), frame, frame, repeats)
    table = pd.DataFrame({CARD: card, REFERENCE: reference}).loc[["fit", "predict_proba"]]
    table["ratio"] = table[CARD] / table[REFERENCE]
    print(f"\nCPU seconds, {row_count:,} rows\n{table.astype(float).round(4).to_string()}")


if __name__ == "__main__":
    with threadpool_limits(1):
        if len(sys.argv) < 2:
            print("Skipping the comparison of accuracy: no data directory was given.")
        else:
            for train_size, seeds in SEEDS_BY_TRAIN_SIZE.items():
                compare_accuracy(Path(sys.argv[1]), train_size, seeds)
        for row_count, repeats in REPEATS_BY_ROW_COUNT.items():
            compare_speed(row_count, repeats)
