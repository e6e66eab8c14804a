"""Write the made-up loan book and quarter that docs/sign-off.md walks through. No row is real."""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 12_000
random = np.random.default_rng(0)

issued = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(1095, size=ROWS), "D")
history = random.integers(6, 300, ROWS)  # months since the first account
income = random.lognormal(10.7, 0.45, ROWS).round(-2)
amount = (income * random.uniform(0.05, 0.45, ROWS)).round(-2)
arrears = random.geometric(0.7, ROWS) - 1
utilisation = random.beta(2, 2.5, ROWS).round(2)
purpose = random.choice(["car", "home", "debts", "business"], ROWS, p=[0.3, 0.25, 0.35, 0.1])

bureau = 0.5 * arrears + 2 * utilisation - 0.3 * np.log(history)
unseen_by_grade = 7 * amount / income + 1.2 * (purpose == "business")
log_odds = -3.6 + bureau + unseen_by_grade
bad = random.random(ROWS) < 1 / (1 + np.exp(-log_odds))
grade = pd.qcut(bureau + random.normal(0, 0.3, ROWS), 7, labels=False)
rate = 7 + 1.5 * grade
repaid = amount * np.where(bad, random.uniform(0.1, 0.8, ROWS), 1 + 1.5 * rate / 100)
still_open = (issued >= "2023-07-01") & (issued < "2023-10-01") & (random.random(ROWS) < 0.4)

loans = pd.DataFrame(
    {
        "loan_id": [f"L{number:05d}" for number in range(ROWS)],
        "issued": issued,
        "first_account": issued - pd.to_timedelta(history * 30.4, "D").round("D"),
        "amount": amount.astype(int),
        "rate": rate,
        "grade": np.array(list("ABCDEFG"))[grade],
        "income": income.astype(int),
        "arrears": arrears,
        "utilisation": utilisation,
        "purpose": purpose,
        "age": (18 + history / 12 + random.uniform(0, 25, ROWS)).astype(int),
        "repaid": repaid.round(2),
        "status": np.where(still_open, "Current", np.where(bad, "Charged Off", "Fully Paid")),
    }
)
years_in_job = random.exponential(np.where(bad, 5, 7))
spells = ["< 1 year", "1-4 years", "5-9 years", "10+ years"]
loans.insert(4, "term", np.where(random.random(ROWS) < np.where(bad, 0.3, 0.25), 60, 36))
loans.insert(8, "employed", np.array(spells)[np.digitize(years_in_job, [1, 5, 10])])
loans = loans.sort_values("issued")

same_every_time = {"index": False, "compression": {"method": "gzip", "mtime": 0}}
loans.to_csv(Path(__file__).with_name("made_up_loans.csv.gz"), **same_every_time)
quarter = loans[loans["issued"] >= "2023-10-01"]
quarter.to_csv(Path(__file__).with_name("made_up_quarter.csv.gz"), **same_every_time)
