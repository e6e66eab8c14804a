"""Made-up loan books, and studies on them or on Taiwan."""

import numpy as np
import pandas as pd
import yaml
from pages import ROOT, TOOLKIT

import credit_study as cs
from credit_study import cli
from credit_study.study.config_file import load_config

TAIWAN = ROOT / "data" / "credit_default_taiwan.csv.gz"


def loans(rows=2000, seed=0):
    random = np.random.default_rng(seed)
    book = pd.DataFrame(
        {
            "loan_id": [f"{number:07d}" for number in range(rows)],
            "amount": random.lognormal(9, 0.6, rows).round(),
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "rate": random.uniform(5, 25, rows).round(1),
            "term": random.choice([12, 36, 60], rows),
            "arrears": random.choice([0, 1, 2, 3], rows, p=[0.6, 0.2, 0.1, 0.1]),
            "purpose": random.choice(["Car", "Home repair", "None", "Café"], rows),
            "gender": random.choice(["F", "M"], rows),
        }
    )
    risk = (
        -2.4
        + 0.12 * (book["rate"] - 15)
        + 0.7 * book["arrears"]
        - 0.8 * (np.log(book["income"]) - 10.5)
    )
    book["status"] = np.where(
        random.random(rows) < 1 / (1 + np.exp(-risk)), "Charged Off", "Fully Paid"
    )
    return book


def start(folder, book, *, miss=4, **options):
    """`credit-study new`, with --all-inputs unless some are named. Returns each column's role."""
    folder.mkdir(exist_ok=True)
    book.to_csv(folder / "book.csv", index=False)
    given = {"data": options.pop("path", folder / "book.csv"), "miss": miss}
    given |= {"target": "status", "bad": ["Charged Off"], "all_inputs": "inputs" not in options}
    cli.new(folder, **given | options)
    return {name: column.role for name, column in load_config(folder).columns.items()}


def study_of(book, *, public=False, columns=None, data=None, **settings):
    """A quick study of a book like `loans()`, with no folder."""
    roles = dict.fromkeys(["amount", "income", "rate", "term", "arrears"], "amount")
    roles |= {"loan_id": "id", "purpose": "category", "gender": "audit"}
    described = {name: {"role": role} for name, role in roles.items() if name in book}
    outcome = {"target": "status", "bad": "Charged Off", "good": "Fully Paid", "id": "loan_id"}
    defaults = {"costs": {"miss": 4}, "experiments": [{"id": "E01"}]}
    given = {
        "data": outcome | {"public": public} | (data or {}),
        "columns": described | (columns or {}),
    }
    return cs.analyse(book, defaults | settings | given)


def edit(folder, data=None, **settings):
    path = folder / "study.yml"
    study = yaml.safe_load(path.read_text("utf-8")) | settings
    study["data"] |= data or {}
    path.write_text(yaml.safe_dump(study, sort_keys=False), "utf-8")


def analyse(folder):
    return cs.load(folder)


def taiwan_with(folder, only=None, data=None, **settings):
    """A copy of the Taiwan settings, with some changed and perhaps with `only` some experiments."""
    folder.mkdir(exist_ok=True)
    text = (TOOLKIT / "examples" / "taiwan" / "study.yml").read_text("utf-8")
    (folder / "study.yml").write_text(text, "utf-8")
    if only:
        settings["experiments"] = [
            trial for trial in yaml.safe_load(text)["experiments"] if trial["id"] in only
        ]
    edit(folder, {"path": str(TAIWAN)} | (data or {}), **settings)
    return folder
