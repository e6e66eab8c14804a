"""Screen the train rows for columns that are known only after the outcome.

No single sign separates a leak from a strong input, so several are tried. docs/roles.md says
what each one catches and what can slip through.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from credit_study.analysis.columns import is_categorical
from credit_study.analysis.labels import NONE_CODE, split_column_name
from credit_study.analysis.metrics import compute_univariate_auc
from credit_study.intake.codes import special_codes
from credit_study.intake.words import says
from credit_study.study.formats import number, percent
from credit_study.study.results import Leak

TOO_GOOD_AUC, PAIR_GAIN, TOGETHER = 0.90, 0.05, 0.3
SAMPLE_ROWS, MOST_PAIRS, MANY_VALUES = 20_000, 300, 20
# Rows are all bad if they hold under a fortieth of the good rows that the book's rate predicts.
STRAY_GOOD, MOSTLY_BAD, PURE_ROWS = 1 / 40, 0.6, 30
# How many clients should have had the other outcome, before their absence is a sign.
EXPECTED_GOOD, EXPECTED_BAD, EXPECTED_BY_SPIKE = 24, 30, 15
SPIKE_SHARE = 1 / 500  # a rarer ordinary value is lost in its band, so it can leak nothing


def find_leaks(
    frame: pd.DataFrame,
    bad: np.ndarray,
    clients: np.ndarray,
    dates: Mapping[str, np.ndarray],
    decided: str | None,
) -> dict[str, Leak]:
    """The suspect columns of `frame` and `dates`, each with the first sign that gave it away.

    A column keeps the sign ALONE only if nothing but its strength counts against it.
    """
    names = list(frame.columns)
    sample = np.random.default_rng(0).permutation(len(bad))[:SAMPLE_ROWS]
    strength = {
        name: compute_univariate_auc(frame[name].iloc[sample], bad[sample]) for name in names
    }
    amounts = frame.iloc[sample].select_dtypes("number").replace(NONE_CODE, np.nan)
    strong = [name for name in names if strength[name] >= TOO_GOOD_AUC]
    found: dict[str, Leak] = {}

    def add(leaks: Iterable[Leak]) -> None:
        for leak in leaks:
            found.setdefault(leak.column, leak)

    for name in names:
        add(_pure(frame[name], bad, clients, strong=name in strong))
    for name in amounts.columns:
        add(_pure_spikes(frame[name], bad, clients))
    add(_telling_ratios(amounts, bad[sample], strength))
    add(_late_dates(dates, decided))
    add(_parts_of_totals(amounts, [*found, *strong]))
    add(_telling_names(names))
    add(_siblings(names, list(found)))
    add(Leak(column=name, sign="alone", value=strength[name]) for name in strong)
    add(_siblings(names, list(found)))
    return found


def evidence(leak: Leak) -> str:
    """The sign in a few words, for the terminal and for study.yml."""
    return {
        "alone": f"AUC of {number(leak.value, 2)} on its own",
        "pair": f"AUC of {number(leak.value, 2)} when divided by {leak.other}",
        "pure": f"{percent(leak.value)} bad in the rows with certain values",
        "later": f"later than {leak.other} in {percent(leak.value)} of rows",
        "part": f"adds up, with other suspects, to {leak.other}",
        "word": f"its name says “{leak.other}”",
        "sibling": f"named like {leak.other}",
    }[leak.sign]


def _pure(
    values: pd.Series, bad: np.ndarray, clients: np.ndarray, *, strong: bool
) -> Iterator[Leak]:
    """Values that settle the outcome, judged against the book's own bad rate."""
    name, rate = str(values.name), bad.mean()
    all_bad = 1 - STRAY_GOOD * (1 - rate)
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    rows, bads = np.bincount(codes), np.bincount(codes, bad)
    unusual = [values.notna().to_numpy(), values.isna().to_numpy(), codes != rows.argmax()]

    def size(among: np.ndarray) -> int:
        return len(pd.unique(clients[among]))

    # The far end of any good input is nearly all bad, so a value or a range must also hold many of
    # the bad rows, and most if the column is strong. In a mostly bad book even that is no sign.
    fewest = max(50, (0.8 if strong else 0.15) * bad.sum())
    ends = [((rows >= PURE_ROWS) & (bads >= all_bad * rows))[codes]]
    if not is_categorical(values):
        ends.append(((values > values[~bad].max()) | (values < values[~bad].min())).to_numpy())
    ends = [end for end in ends if rate < MOSTLY_BAD and end.sum() >= fewest]
    for among in [*unusual, *ends]:
        share = bad[among].mean() if among.any() else 0
        if share >= all_bad and size(among) * (1 - rate) >= EXPECTED_GOOD:
            yield Leak(column=name, sign="pure", value=round(share, 3))
    for among in unusual:
        if not bad[among].any() and size(among) * rate >= EXPECTED_BAD:
            yield Leak(column=name, sign="pure", value=0)


def _pure_spikes(values: pd.Series, bad: np.ndarray, clients: np.ndarray) -> Iterator[Leak]:
    """One value of an amount, such as 99999999, with one outcome where its neighbours have both."""
    filled = values.notna().to_numpy()
    numbers = values.to_numpy()[filled]
    distinct, places, rows = np.unique(numbers, return_inverse=True, return_counts=True)
    bads = np.bincount(places, bad[filled])
    shares = bads / rows
    coded, unexpected = np.isin(distinct, special_codes(numbers)), np.abs(shares - bad.mean())
    # Among a few values, such as loan terms, an honest one may well stand apart.
    possible = (coded | (len(distinct) > MANY_VALUES)) & np.isin(shares, (0, 1))
    sizeable = (rows >= PURE_ROWS) & (coded | (rows >= SPIKE_SHARE * len(bad)))
    for spike in np.flatnonzero(possible & sizeable & (rows * unexpected >= EXPECTED_BY_SPIKE)):
        others = np.argsort(np.abs(distinct - distinct[spike]), kind="stable")[1:]
        nearest = others[: np.searchsorted(rows[others].cumsum(), rows[spike]) + 1]
        contrast = abs(bads[nearest].sum() / max(rows[nearest].sum(), 1) - shares[spike])
        if not coded[spike] and contrast < unexpected[spike] / 2:
            continue  # the end of a slope
        if contrast * len(pd.unique(clients[filled][places == spike])) >= EXPECTED_BY_SPIKE:
            yield Leak(column=str(values.name), sign="pure", value=shares[spike])


def _telling_ratios(
    amounts: pd.DataFrame, bad: np.ndarray, strength: Mapping[str, float]
) -> Iterator[Leak]:
    """Amounts that move together but whose ratio gives the outcome away, as repaid ÷ lent does."""
    amounts = amounts.loc[:, amounts.nunique() > MANY_VALUES]
    if amounts.shape[1] < 2:
        return
    together = np.triu(np.corrcoef(amounts.rank(pct=True).fillna(0.5), rowvar=False), 1)
    for place in np.argsort(-together, axis=None, kind="stable")[:MOST_PAIRS]:
        if together.flat[place] < TOGETHER:
            break
        pair = amounts.columns[list(divmod(place, len(together)))]
        weaker, stronger = sorted(pair, key=strength.__getitem__)
        auc = compute_univariate_auc(amounts[stronger] / amounts[weaker], bad)
        if auc >= max(TOO_GOOD_AUC, strength[stronger] + PAIR_GAIN):
            yield Leak(column=stronger, sign="pair", value=auc, other=weaker)


def _late_dates(dates: Mapping[str, np.ndarray], decided: str | None) -> Iterator[Leak]:
    decided = decided or next((name for name in dates if says(name, "decision")), None)
    if decided:
        for name, days in dates.items():
            later = (days > dates[decided])[~np.isnat(days)]
            if len(later) and later.mean() > 0.5:
                share = round(later.mean(), 2)
                yield Leak(column=name, sign="later", value=share, other=decided)


def _parts_of_totals(amounts: pd.DataFrame, caught: list[str]) -> Iterator[Leak]:
    """Amounts that add up, to the cent, with other leaks to a total that is itself a leak."""
    complete = amounts.dropna(axis="columns").head(2000)
    for total in complete.columns.intersection(caught):
        others = complete.drop(columns=total)
        if others.empty:
            return
        parts = others.columns[np.abs(nnls(others, complete[total], maxiter=10_000)[0] - 1) < 0.1]
        exact = np.isclose(others[parts].sum(axis="columns"), complete[total], atol=0.05)
        if exact.mean() > 0.9 and len(parts) > 1 and parts.isin(caught).any():
            yield from (Leak(column=name, sign="part", other=total) for name in parts)


def _telling_names(names: list[str]) -> Iterator[Leak]:
    for name in names:
        word = says(name, "after the outcome")
        if word and not says(name, "before the decision"):
            yield Leak(column=name, sign="word", other=word)


def _siblings(names: list[str], caught: list[str]) -> Iterator[Leak]:
    """Names that begin as a caught one does.

    A numbered series of past periods is spared. So is a family whose stem is itself an honest
    column, as `loan_amount` is beside `loan_amount_repaid`.
    """
    honest = {tuple(split_column_name(name)) for name in names if name not in caught}
    stems = {tuple(split_column_name(name)[:2]): name for name in reversed(caught)}
    for name in names:
        words = split_column_name(name)
        stem = tuple(words[:2])
        if len(words) > 1 and not words[-1].isdigit() and stem in stems and stem not in honest:
            yield Leak(column=name, sign="sibling", other=stems[stem])
