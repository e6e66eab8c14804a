"""How often a study is wrong on made-up books: python bench/verdicts.py [BOOKS]

Each book goes through `cs.analyse` as a private study. The truth of each verdict comes from the
fitted model, applied to a large sample of the same population with every row's true risk.
"""

import contextlib
import io
import sys
from itertools import product
from unittest import mock

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import credit_study as cs
from credit_study.study import sensitivity

CLIENTS, POPULATION = 2500, 40_000
KINDS = ("no signal", "the rule is best", "no gap", "a true model", "unequal balances")
COSTS = {
    "per row": {"costs": {"miss": "0.6 * amount", "false_alarm": 1500}},
    "flat": {"costs": {"miss": 4}},
    "hedged": {"costs": {"miss": 4}, "exposure": "amount", "priced_by": "hedged"},
}
# "a" and "b" tell the same story equally well, so neither experiment is better than the other.
EXPERIMENTS = [
    {"id": "A", "inputs": ["late", "usage", "a"], "log": False},
    {"id": "B", "inputs": ["late", "usage", "b"], "log": False},
]


def made_up(random, kind, clients, several):
    """A client's rows share their inputs but for a little noise, and mostly their outcome."""
    client = np.arange(clients).repeat(random.integers(1, 7, clients) if several else 1)

    def own(values):
        return values[client]

    late, rows = own(random.poisson(0.5, clients)), len(client)
    usage, a, b = (own(x) + random.normal(0, 0.1, rows) for x in random.normal(size=(3, clients)))
    group = own(random.integers(3, size=clients))
    log_odds = {
        "no signal": np.full(rows, -1.4),
        "the rule is best": np.where(late >= 1, 0.5, -3.5),
    }.get(kind, -2.2 + 0.8 * late + 0.7 * usage + 0.4 * (a + b))
    if kind == "a true model":  # the one kind in which the groups differ in risk
        log_odds, usage = log_odds + 0.35 * (group == 0), usage + 0.5 * (group == 0)
    risk = 1 / (1 + np.exp(-log_odds))
    luck = np.where(random.random(rows) < 0.8, own(random.random(clients)), random.random(rows))
    columns = {"client": client, "late": late, "usage": usage, "a": a, "b": b, "group": group}
    amount = own(random.lognormal(9, 0.6, clients)).round()
    if kind == "unequal balances":  # the scores are fair, and the hedged list is not
        amount = amount * np.where(group == 0, 3, 1)
    return pd.DataFrame(columns | {"amount": amount, "risk": risk, "bad": (luck < risk) * 1})


def study_of(book, costs):
    roles = dict.fromkeys(["late", "usage", "a", "b"], "amount")
    roles |= {"client": "id", "group": "audit", "amount": "left_out"}
    settings = {
        "data": {"target": "bad", "bad": 1, "good": 0, "client": "client"},
        "columns": {name: {"role": role} for name, role in roles.items()},
        **COSTS[costs],
        "rule": "late >= 1",
        "repeats": 3,
        "experiments": EXPERIMENTS,
    }
    no_explorer = mock.patch.object(sensitivity, "explorer", lambda _: {})  # slow, and no verdict
    with no_explorer, contextlib.redirect_stderr(io.StringIO()):
        return cs.analyse(book.drop(columns="risk"), settings)


def compute_prices(costs, amount, train):
    """Return the miss and the false alarm that the list in force is drawn for."""
    if costs == "flat":
        return 4, 1
    if costs == "per row":
        return 0.6 * amount, 1500
    mean_good, mean_bad = train.groupby("bad")["amount"].mean()
    return 1 + 3 * amount / mean_bad, 0.625 + 0.375 * amount / mean_good


def judged(kind, costs, several, seed):
    """Whether each verdict was given though false, and whether the interval covers the truth."""
    random = np.random.default_rng([seed, KINDS.index(kind), several, list(COSTS).index(costs)])
    study = study_of(made_up(random, kind, CLIENTS, several), costs)
    results, everyone = study.results, made_up(random, kind, POPULATION, False)
    risk, scores = everyone["risk"], study.model.predict_proba(everyone)[:, 1]
    miss, false_alarm = compute_prices(costs, everyone["amount"], study.rows("train"))

    def cost(flags):
        return np.where(flags, (1 - risk) * false_alarm, risk * miss).sum()

    def at_break_even(scores):
        return np.broadcast_to(scores * miss > (1 - scores) * false_alarm, len(risk))

    threshold = study.info.threshold
    ours = cost(at_break_even(scores) if threshold is None else scores >= threshold)
    rule, nobody = cost(everyone["late"] >= 1), np.zeros(len(risk), bool)
    no_model = min(rule, cost(nobody), cost(~nobody), cost(at_break_even(risk.mean())))
    by_decile = (scores - risk).groupby(pd.qcut(scores, 10, labels=False)).mean()
    off = by_decile.abs().mean() > 0.1 * risk.mean()
    first, second = (results.experiment(id).folds for id in "AB")
    case, found_gap = results.test.in_force, results.fairness.verdict == "gap"
    saving, truth = case.over_baseline.share, 1 - ours / rule
    return {
        "kind": kind,
        "costs": costs,
        "rows": "several" if several else "one",
        "adopt": case.advice == "adopt" and ours >= no_model,
        "a gap": found_gap if kind in KINDS[:3] else np.nan,
        "gap missed": not found_gap if kind == "unequal balances" else np.nan,
        "not calibrated": results.calibration.verdict == "off" and not off,
        "better": first.gain(second, "log_loss").side() != "unclear",
        "covered": saving.low - 1e-9 <= truth <= saving.high + 1e-9,
        "rightly adopted": case.advice == "adopt" and ours < no_model,
    }


if __name__ == "__main__":
    books = int(sys.argv[1]) if sys.argv[1:] else 100
    lines = [*product(KINDS[:4], COSTS), ("unequal balances", "hedged")]
    cases = [(*line, *rest) for line in lines for rest in product((False, True), range(books))]
    table = pd.DataFrame(Parallel(-1)(delayed(judged)(*case) for case in cases))
    by_kind = table.groupby(["kind", "costs", "rows"], sort=False).mean().astype(float)
    print((100 * by_kind).round().to_string())
    print((100 * by_kind.mean()).round(1).to_string())
