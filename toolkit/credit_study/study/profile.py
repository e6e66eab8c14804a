"""What the file looks like. Counts use every row; anything on the outcome uses the train rows."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from credit_study import analysis as an
from credit_study.analysis.bins import round_significant
from credit_study.analysis.columns import get_measured_values
from credit_study.analysis.fairness import is_discrete
from credit_study.analysis.labels import NONE_CODE, format_label, normalize_label
from credit_study.analysis.metrics import compute_univariate_auc
from credit_study.study import groups
from credit_study.study import results as r
from credit_study.study.config import Column, Config, Dictionary
from credit_study.study.features import Codes
from credit_study.study.privacy import Gate, behind
from credit_study.study.rows import Book, Rows

MOST_ODD_CODES = 20


def checks(book: Book, dictionary: Dictionary, gate: Gate) -> r.Checks:
    table = book.table
    documented = {name: codes for name in table if (codes := dictionary.columns[name].codes)}
    found = an.odd_codes(table, documented)
    odd = {n: table[n].isin(found.loc[found["column"] == n, "code"]).to_numpy() for n in documented}
    negative = {
        name: (table[name] < 0) & ~table[name].isin([*book.codes.get(name, ()), NONE_CODE])
        for name in dictionary.with_role("amount")
    }
    whole_rows = pd.util.hash_pandas_object(table, index=False) + book.bad.astype(np.uint64)
    repeated = None if book.ids is None else (book.ids.duplicated() & book.ids.notna()).to_numpy()
    return r.Checks(
        rows=len(table),
        bad=gate.count(book.bad),
        clients=book.clients.max() + 1,
        left_out=book.left_out,
        repeated_ids=None if repeated is None else gate.count(repeated),
        repeated_rows=gate.count(whole_rows.duplicated().to_numpy()),
        gaps={n: gate.count(table[n].isna().to_numpy()) for n in table if table[n].hasnans},
        negatives={n: gate.count(rows.to_numpy()) for n, rows in negative.items() if rows.any()},
        odd_codes=tuple(
            entry
            for name, rows in odd.items()
            for entry in _odd_codes(table[name], rows, dictionary.columns[name], gate)
        ),
        vintages=book.vintages,
    )


def _odd_codes(
    values: pd.Series, odd: np.ndarray, column: Column, gate: Gate
) -> Iterator[r.OddCode]:
    recode = {normalize_label(old): new for old, new in column.recode.items()}
    name = str(values.name)
    levels = groups.by_value(values[odd], gate.select_rows(odd), MOST_ODD_CODES).levels
    for level in levels:
        rows, written = gate.count((values == level).to_numpy()), format_label(level)
        yield r.OddCode(
            column=name, code=written, rows=rows, recoded_to=recode.get(normalize_label(written))
        )
    if (rare := odd & ~values.isin(levels).to_numpy()).any():
        yield r.OddCode(column=name, code=None, rows=gate.count(rare), recoded_to=None)


def split_facts(book: Book, compared_on: int, gate: Gate) -> r.SplitFacts:
    split, parts = book.split, {}
    for name, rows in split.parts.items():
        months = (
            None if book.dates is None else month_span(book.dates[rows], gate.select_rows(rows))
        )
        parts[name] = r.SplitPart(rows=len(rows), months=months)
    earlier = book.clients[np.concatenate([split.train, split.validation])]
    return r.SplitFacts(
        **parts,
        folds=len(split.folds),
        compared_on=compared_on,
        overlap=gate.select_rows(split.test).count(np.isin(book.clients[split.test], earlier)),
    )


def month_span(dates: np.ndarray, gate: Gate) -> tuple[str, str]:
    """The first and last month, leaving out ends that too few clients reach."""
    by_client = pd.Series(dates).groupby(gate.clients)
    trim = min(gate.floor, (by_client.ngroups + 1) // 2)
    first, last = by_client.min().nsmallest(trim).max(), by_client.max().nlargest(trim).min()
    return f"{first:%Y-%m}", f"{max(first, last):%Y-%m}"


def exploration(
    train: Rows, inputs: Sequence[str], config: Config, codes: Codes, card: r.Card | None
) -> r.Exploration:
    frame, gate, columns = train.frame, train.gate, config.columns
    rates = {name: tuple(_rates(train, name, columns[name], codes)) for name in inputs}
    for one in card.inputs if card else ():
        if one.column in rates:
            rates[one.column] = _beside(rates[one.column], one.bands)
    alone = {name: compute_univariate_auc(frame[name], train.bad) for name in inputs}
    amounts = [name for name in inputs if columns[name].role == "amount"]
    spreads = {name: _spread(frame[name], codes.get(name, ()), gate) for name in amounts}
    special = []
    for name in amounts:
        for value in codes.get(name, ()):
            among = (frame[name] == value).to_numpy()
            rows, bad_rate = gate.count(among), gate.share(train.bad, among)
            written = format_label(value) if gate.allows(among) else None
            special.append(r.SpecialCode(column=name, code=written, rows=rows, bad_rate=bad_rate))
    return r.Exploration(
        bad_rate=train.bad.mean(),
        rates=rates,
        alone=dict(sorted(alone.items(), key=lambda item: -item[1])),
        amounts={name: spread for name, spread in spreads.items() if spread},
        special_codes=tuple(special),
    )


def _rates(train: Rows, name: str, column: Column, codes: Codes) -> Iterator[r.Rate]:
    values, gate = train.frame[name], train.gate
    coded = column.role == "category" or (gate.is_public and is_discrete(values))
    grouping = groups.learn(
        values, gate, coded=coded, edges=column.bands, codes=codes.get(name, ()), bad=train.bad
    )
    grouped = grouping.apply(values, gate)
    rows, bad = np.bincount(grouped.places), np.bincount(grouped.places, train.bad)
    clients = gate.fewest_by(grouped.places, len(rows))
    outcomes = gate.in_total(grouped.places, bad, train.bad)
    for at, group in enumerate(grouped.groups):
        bad_rate = behind(outcomes[at], bad[at] / rows[at])
        yield r.Rate(**dict(group), rows=behind(clients[at], rows[at]), bad_rate=bad_rate)


def _beside(rates: tuple[r.Rate, ...], others: Sequence[r.Rate]) -> tuple[r.Rate, ...]:
    """Two tables of one column can each fill the other's gaps, so one small part bars this one."""
    clients = min(cast(Any, one.bad_rate).clients for one in (*rates, *others))
    return tuple(
        one.model_copy(update={"bad_rate": behind(clients, one.bad_rate)}) for one in rates
    )


def _spread(values: pd.Series, codes: Sequence[float], gate: Gate) -> r.Spread | None:
    """For private data, `top` is the tenth largest client's value, and both are rounded."""
    amounts = get_measured_values(values, codes)
    largest = values.mask(values.isin([*codes, NONE_CODE])).groupby(gate.clients).max().dropna()
    if len(largest) <= 100:
        return None
    marks = np.array([np.quantile(amounts, 0.5), largest.nlargest(gate.floor).min()])
    median, top = marks if gate.is_public else round_significant(marks)
    return r.Spread(median=median, top=top)
