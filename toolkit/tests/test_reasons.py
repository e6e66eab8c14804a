"""Every reason of every called client is checked against that client's row in the raw file."""

import re

import numpy as np
import pandas as pd
import pytest
from books import TAIWAN, analyse, edit, loans, start
from scipy.special import logit

import credit_study as cs
from credit_study.study.config import Dictionary
from credit_study.study.reasons import Default, Reasons, usual_ranges


def facts(client):
    """For each wording: its reason group, and whether the numbers quoted in it are true."""
    status = [client[f"PAY_{month}"] for month in (0, 2, 3, 4, 5, 6)]
    bills, paid = (
        [client[f"{name}_AMT{month}"] for month in range(1, 7)] for name in ("BILL", "PAY")
    )
    limit, spent = client["LIMIT_BAL"], bills[0] - bills[1] + paid[0]
    skipped = sum(bill > 0 and payment == 0 for bill, payment in zip(bills[1:], paid, strict=False))
    late = sum(month >= 1 for month in status[1:])
    return {
        "was # months behind": ("PAY_1", lambda n: n == status[0] >= 2 and bills[0] > 0),
        "a month behind": ("PAY_1", lambda: status[0] == 1 and bills[0] > 0),
        "behind in # of the # months": ("PAY_2", lambda n, _: n == late > 0 and bills[0] > 0),
        "owe nothing now, but paid late": ("PAY_2", lambda n, _: n == late > 0 >= bills[0]),
        "took up #%": (
            "LIMIT_BAL",
            lambda share, n: n == limit and abs(share - 100 * bills[0] / limit) <= 0.501,
        ),
        "credit limit is": ("LIMIT_BAL", lambda n: n == limit),
        "towards # of your bills": ("PAY_AMT1", lambda n: n == skipped > 0),
        "payments averaged": ("PAY_AMT1", lambda n: abs(n - sum(paid) / 6) <= 0.501),
        "bills averaged": ("BILL_AMT1", lambda n: abs(n - sum(bills) / 6) <= 0.501),
        "no bill in #": ("spending", lambda n, _: n == sum(bill <= 0 for bill in bills) > 0),
        "no net new spending": ("spending", lambda: spent <= 0),
        "of new charges": ("spending", lambda n: 0 < n == spent < 5000),
        "charges came to": ("spending", lambda n: n == spent),
    }


def test_every_reason_is_true_raises_the_risk_and_comes_in_order(taiwan):
    clients, scorer = pd.read_csv(TAIWAN), taiwan.model.scorer
    actions = cs.action_list(clients, taiwan.folder)
    assert actions["reason_1"].notna().mean() >= 0.95
    places = actions["ID"].astype(int) - 1
    rows = pd.concat(map(taiwan.rows, ["train", "validation", "test"])).set_index("ID")
    contributions = scorer.model.explain(rows.loc[actions["ID"]])[1]
    points = scorer.reasons.points(contributions).to_dict("records")
    said = actions.filter(like="reason").to_numpy()
    for client, own, sentences in zip(
        clients.iloc[places].to_dict("records"), points, said, strict=True
    ):
        checks, given = facts(client), []
        for sentence in (sentence for sentence in sentences if isinstance(sentence, str)):
            shape = re.sub(r"\d[\d,]*(\.\d+)?", "#", sentence)
            (group, holds), *_ = (check for words, check in checks.items() if words in shape)
            assert holds(
                *(float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", sentence))
            ), sentence
            given.append(group)
        applies = {
            "PAY_1": client["PAY_0"] >= 1 and client["BILL_AMT1"] > 0,
            "PAY_2": any(client[f"PAY_{month}"] >= 1 for month in range(2, 7)),
        }
        bills = [client[f"BILL_AMT{month}"] for month in range(1, 7)]
        applies |= {"PAY_AMT1": max(bills[1:]) > 0, "BILL_AMT1": sum(bills) >= 6}
        true = [
            group
            for group in sorted(own, key=own.get, reverse=True)
            if own[group] >= 0.05 and applies.get(group, True)
        ]
        assert given == true[:3]


@pytest.mark.parametrize("model", ["spline", "boosting", "forest", "lightgbm", "xgboost"])
def test_a_stored_model_scores_as_tested_and_its_contributions_add_up(tmp_path, model):
    book = loans(700)
    book.loc[::9, "income"] = np.nan
    start(tmp_path, book[["loan_id", "income", "rate", "purpose", "status"]])
    edit(tmp_path, experiments=[{"id": "A"}, {"id": "B", "model": model}], champion="B")
    study = analyse(tmp_path)
    frame, stored = study.rows("test"), study.model.scorer.model
    base, points = stored.explain(frame)
    assert stored.predict_risk(frame).mean() == pytest.approx(study.results.test.model.mean_score)
    assert base + points.sum(axis="columns").to_numpy() == pytest.approx(
        logit(stored.predict_risk(frame)), abs=1e-4
    )


def test_high_and_low_follow_the_model_as_well_as_the_median():
    income = np.arange(100.0)
    train = pd.DataFrame({"income": income, "tenure": income})
    effects = pd.DataFrame({"income": np.where(income < 70, 0.3, -0.7), "tenure": abs(income - 45)})
    dictionary = Dictionary(columns={name: {"role": "amount"} for name in train})
    reasons = Reasons(dictionary, list(train), {}, usual_ranges(train, effects, dictionary, {}))
    said = reasons.wordings(train.iloc[[10, 60]])
    assert said.tolist() == [[Default.LOW, Default.LOW], [Default.VALUE, Default.HIGH]]
