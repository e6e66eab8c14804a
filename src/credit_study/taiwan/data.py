"""The data file: its columns, its documented codes, and the split."""

from pathlib import Path

import numpy as np
import pandas as pd
lazy from sklearn.model_selection import train_test_split

from credit_study.taiwan.cache import DATA_FILE

# Each group of monthly columns runs from September back to April.
MONTHS = ["September", "August", "July", "June", "May", "April"]
STATUSES = [f"PAY_{lag}" for lag in range(1, 7)]
BILLS = [f"BILL_AMT{lag}" for lag in range(1, 7)]
PAYMENTS = [f"PAY_AMT{lag}" for lag in range(1, 7)]
RAW_INPUTS = ["LIMIT_BAL", "EDUCATION", *STATUSES, *BILLS, *PAYMENTS]
PROTECTED = ["SEX", "MARRIAGE", "AGE"]

CODES = {
    "SEX": {1: "Male", 2: "Female"},
    "EDUCATION": {1: "Graduate school", 2: "University", 3: "High school", 4: "Other"},
    "MARRIAGE": {1: "Married", 2: "Single", 3: "Other"},
}
STATUS_CODES = [-1, *range(1, 10)]
AGE_BANDS = {"21–25": 25, "26–30": 30, "31–40": 40, "41–50": 50, "51+": np.inf}


def read_accounts(directory: Path) -> pd.DataFrame:
    """Read the data file under `directory`. The source calls September's status PAY_0."""
    accounts = pd.read_csv(directory / DATA_FILE).rename(columns={"PAY_0": "PAY_1"})
    return accounts.astype({"default": bool})


def split_accounts(accounts: pd.DataFrame, seed: int) -> dict[str, np.ndarray]:
    """Return the row indices of a stratified 60/20/20 training, validation and test split."""
    y = accounts["default"]
    rest, test = train_test_split(y, test_size=0.2, stratify=y, random_state=seed)
    training, validation = train_test_split(rest, test_size=0.25, stratify=rest, random_state=seed)
    parts = {"training": training, "validation": validation, "test": test}
    return {name: part.index.to_numpy() for name, part in parts.items()}


def get_audit_groups(accounts: pd.DataFrame) -> pd.DataFrame:
    """Return each account's sex, marital status and age band. Marital code 0 counts as other."""
    marital_status = accounts["MARRIAGE"].map({1: "Married", 2: "Single"}).fillna("Other status")
    return pd.DataFrame(
        {
            "Sex": accounts["SEX"].map(CODES["SEX"]),
            "Marital status": pd.Categorical(marital_status, ["Married", "Single", "Other status"]),
            "Age": pd.cut(accounts["AGE"], [0, *AGE_BANDS.values()], labels=list(AGE_BANDS)),
        }
    )
