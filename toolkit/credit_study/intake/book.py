"""Load a loan book: read it, keep the rows with a ripe outcome, split them, then screen."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from credit_study.analysis.bins import Clients
from credit_study.analysis.columns import filter_common_codes, is_categorical
from credit_study.intake import reading, target
from credit_study.intake.cells import Cells
from credit_study.intake.codes import special_codes
from credit_study.intake.files import Wanted
from credit_study.intake.leaks import evidence, find_leaks
from credit_study.intake.reading import Reading
from credit_study.intake.roles import is_postcode, sample_of
from credit_study.study.config import INPUT_ROLES, Config
from credit_study.study.features import Scope, recoded
from credit_study.study.formats import counted, listing
from credit_study.study.messages import Questions, StudyError, notice
from credit_study.study.privacy import Gate
from credit_study.study.results import Leak
from credit_study.study.rows import Book, Codes, Split
from credit_study.study.split import split_by_client, split_by_time

Days = dict[str, np.ndarray]  # each date column
MOST_SCREENED = 250_000


@dataclass(frozen=True)
class Intake:
    """The book, and what a later month needs in order to be read and judged in the same way."""

    book: Book
    readings: dict[str, Reading]
    good: list[str]
    unread: dict[str, str]  # the columns that could not be read, and why


def load_book(
    config: Config, frame: pd.DataFrame | None = None, split: Split | None = None
) -> Intake:
    """Read the study's file, or a frame in its place. A `split` replaces the usual one."""
    data = config.data
    source = data.path if frame is None else frame
    if source is None:
        raise StudyError("study.yml: the key 'data.path' is missing. Add it.")
    names = [data.target, *config.read_columns, *config.with_role("date"), data.id, data.client]
    wanted = Wanted(names, _witnesses(config), data.rename)
    questions = Questions()
    with questions.noting():
        intake = make_book(reading.open_cells(source, wanted, data), config, questions, split)
        questions.open[:0] = intake.unread.values()
    questions.ask()
    return intake


def make_book(
    cells: Cells, config: Config, questions: Questions, split: Split | None = None
) -> Intake:
    """Get as far as possible, adding to `questions`. The book is sound only if none is open."""
    data = config.data
    good = target.good_values(cells, data)
    outcome, labels = target.outcomes(cells, data, good)[0], cells.labels(data.target)
    days = {name: cells.attempt_dates(name) for name in config.with_role("date")}
    if data.date:
        with questions.noting():  # an unreadable date matters only in a row with an outcome
            settled = ~np.isnan(outcome)
            days[data.date][settled] = cells.part([data.date], settled).dates(data.date)
    clients = reading.client_numbers(cells, data.client or data.id)
    gate = Gate(clients, data.floor)
    dates = days[data.date] if data.date else None
    left_out, vintages = target.rows_left_out(outcome, labels, dates, gate, data)
    keep = ~np.any(list(left_out.values()), axis=0)
    bad, clients = outcome[keep] == 1, pd.factorize(clients[keep])[0]
    days = {name: values[keep] for name, values in days.items()}

    ids = None
    if data.id:
        with questions.noting():
            ids = reading.check_ids(cells.hand_over(data.id).only(keep), data.id, unique=False)
    table, readings, unread = _read_columns(cells, keep, config.read_columns, config)
    for reason, rows in left_out.items():
        if rows.any() and not questions.open:
            notice(f"Left out: {counted(rows.sum(), 'row')} {target.WHY_LEFT_OUT[reason]}.")
    if split is None and data.date:
        split = split_by_time(bad, days[data.date], data.validation_from, data.test_from)
    split = split or split_by_client(bad, clients, seed=config.seed, repeats=config.repeats)

    # From here on, whatever is learnt from the rows is learnt from the train rows.
    recodes = {name: recoded(table[name], config.columns[name].recode) for name in readings}
    facts = pd.DataFrame(recodes, index=table.index, copy=False)
    book = Book(
        table=table,
        bad=bad,
        clients=clients,
        ids=ids,
        dates=days[data.date] if data.date else None,
        split=split,
        codes=_codes(facts, split.train, clients, config),
        leaks=(),
        left_out={reason: gate.count(rows) for reason, rows in left_out.items()},
        vintages=vintages,
    )
    book = replace(book, leaks=_screen(facts, days, book, config))
    suspects = list(book.leaks)
    if witnesses := [name for name in _witnesses(config) if name in cells.table]:
        beside = facts.join(_read_columns(cells, keep, witnesses, config)[0])
        leaks = _screen(beside, days, book, config)
        suspects += [leak for leak in leaks if config.columns[leak.column].role == "left_out"]
    questions.open += _problems_with_leaks(suspects, config)
    if config.rule and set(config.behind(config.rule)) <= set(facts):
        with questions.noting():
            _check_rule(config.rule, Scope(facts, config))
    return Intake(book, readings, good, unread)


def _codes(facts: pd.DataFrame, train: np.ndarray, clients: np.ndarray, config: Config) -> Codes:
    """The special codes of each amount, and of a benchmark that is a score."""
    amounts = config.with_role("amount")
    holders, codes = Clients(clients[train], config.data.floor), {}
    for name, column in facts.items():
        if name in amounts or (name == config.benchmark and not is_categorical(column)):
            values = column.to_numpy()[train]
            codes[name] = list(filter_common_codes(values, special_codes(values), holders))
    return codes


def screened_rows(train: np.ndarray) -> np.ndarray:
    if len(train) <= MOST_SCREENED:
        return train
    return np.sort(np.random.default_rng(0).choice(train, MOST_SCREENED, replace=False))


def _read_columns(
    cells: Cells, keep: np.ndarray, names: list[str], config: Config
) -> tuple[pd.DataFrame, dict[str, Reading], dict[str, str]]:
    """Each column is taken out of `cells` as it is read, so that the file is never held twice."""
    columns, readings, unread = {}, {}, {}
    for name in names:
        column, role = cells.hand_over(name).only(keep), config.columns[name].role
        if role in ("audit", "category") and is_postcode(name, sample_of(column.table[name])):
            role = "text"  # labels, even where they are all digits
        try:
            how = reading.learn_reading(column, name, role)
            columns[name] = reading.read_column(column, name, how).array  # without an index
            readings[name] = how
        except StudyError as error:
            unread[name] = str(error)
    return pd.DataFrame(columns, index=cells.table.index[keep], copy=False), readings, unread


def _witnesses(config: Config) -> list[str]:
    """Where the rule or a cost reads a column that is left out, the others may give it away."""
    left_out = config.with_role("left_out")
    is_read = set(left_out) & set(config.decision_columns) - {config.benchmark}
    return [name for name in left_out if is_read and name not in config.read_columns]


def _screen(facts: pd.DataFrame, days: Days, book: Book, config: Config) -> tuple[Leak, ...]:
    """The leaks among the columns that a model, the rule or a cost could read."""
    trusted = {name for name, column in config.columns.items() if column.known_in_time}
    trusted |= {config.benchmark or ""}
    used = {*config.with_role(*INPUT_ROLES, "date"), *config.decision_columns} - trusted
    # A column that only the realised cash reads can still give its relatives away.
    witnesses = set(config.with_role("left_out")) - trusted
    names = [name for name in facts.columns if name in used | witnesses and name not in days]
    train = screened_rows(book.split.train)
    bad, clients = book.bad[train], book.clients[train]
    days = {name: values[train] for name, values in days.items()}
    leaks = find_leaks(facts[names].iloc[train], bad, clients, days, config.data.date)
    return tuple(leaks[name] for name in config.columns if name in leaks and name in used)


def _problems_with_leaks(leaks: list[Leak], config: Config) -> list[str]:
    problems = [
        f"The rule, a cost or an exposure reads '{leak.column}', which is a likely leak: "
        f"{evidence(leak)}. They may read only what is known at the decision; what a loan in fact "
        "earned belongs in costs.realised. If it is known by then, say so with --known, or with "
        "known_in_time: true in study.yml."
        for leak in leaks
        if leak.column in config.decision_columns
    ]
    leaked = [leak.column for leak in leaks]
    if not set(config.with_role(*INPUT_ROLES)) - {*leaked, config.benchmark}:
        message = "A study needs an amount or a category that is known when the decision is made"
        why = f" These were left out as likely leaks: {listing(leaked)}." if leaked else ""
        problems.append(f"{message}, and no input is left.{why}")
    return problems


def _check_rule(rule: str, facts: Scope) -> None:
    if np.unique(np.nan_to_num(facts.evaluate(rule))).tolist() != [0, 1]:
        raise StudyError(
            f"The rule '{rule}' must be a condition that holds for some rows and not for others. "
            "Check its spelling and its cut."
        )
