"""A query as steps that each add named columns, and the means to write those in standard SQL."""

import re
from collections.abc import Iterable, Mapping
from itertools import count
from operator import itemgetter

import sqlglot
from sqlglot import exp

# Without these, a database may work a column out again wherever a later step names it.
ONCE = dict.fromkeys(["", "postgres"], "MATERIALIZED ({}\n)")
ONCE["mysql"] = "({}\n  LIMIT 18446744073709551615\n)"


def quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql()


def literal(value: float | str) -> str:
    """A long number has an exponent, so that it is read as a double and not as a decimal."""
    if isinstance(value, str):
        return exp.Literal.string(value).sql()
    written = repr(float(value)).removesuffix(".0")
    return written if len(written) <= 15 or "e" in written else f"{written}e0"


def among(value: str, choices: Iterable[float | str]) -> str:
    return f"{value} IN ({', '.join(map(literal, choices))})"


def case(branches: Iterable[tuple[str, str]], otherwise: str = "NULL") -> str:
    whens = " ".join(f"WHEN {condition} THEN {result}" for condition, result in branches)
    return f"CASE {whens} ELSE {otherwise} END" if whens else otherwise


class Steps:
    def __init__(self, dialect: str) -> None:
        self.dialect = "" if dialect in ("duckdb", "sqlite") else dialect  # one text suits both
        self.steps: dict[str, dict[str, str]] = {"cells": {}, "codes": {}, "values": {}}
        self.depths: dict[str, int] = {}  # how many derived steps lead to each name
        self.derived: dict[str, str] = {}

    def add(self, step: str, title: str, value: str) -> str:
        """Returns the column's name, which is the title as far as every database allows."""
        if value in self.depths:
            return value
        name = re.sub(r"\W", "_", title.lower()).encode()[:50].decode(errors="ignore")
        spare = (quoted(f"{name}_{number}" if number > 1 else name) for number in count(1))
        name = next(one for one in spare if one not in self.depths)
        self.steps.setdefault(step, {})[name], self.depths[name] = value, 0
        return name

    def derive(self, title: str, value: str) -> str:
        """Worked out once, in the first step that has all that it reads."""
        read = [depth for name, depth in self.depths.items() if name in value]
        if read and value not in self.depths and value not in self.derived:
            self.derived[value] = self.add(f"derived_{max(read) + 1}", title, value)
            self.depths[self.derived[value]] = max(read) + 1
        return self.derived.get(value, value)

    def text(self, answers: Mapping[str, str]) -> str:
        written: list[str] = []
        source, once = "clients", ONCE.get(self.dialect, "({}\n)")
        for step, columns in filter(itemgetter(1), self.steps.items()):
            select = self._select("SELECT *," if written else "SELECT", columns, source)
            source = f"step_{step}"
            written.append(f"{source} AS {once.format(select)}")
        return "WITH " + ",\n".join(written) + self._select("SELECT", answers, source) + "\n"

    def _select(self, opening: str, columns: Mapping[str, str], source: str) -> str:
        lines = [f"    {self._lines(value, name)}" for name, value in columns.items()]
        return f"\n  {opening}\n" + ",\n".join(lines) + f"\n  FROM {source}"

    def _lines(self, value: str, name: str) -> str:
        """In the dialect, with a line for each branch of a CASE."""
        tree, ending = sqlglot.parse_one(value), f" AS {sqlglot.parse_one(name).sql(self.dialect)}"
        if not isinstance(tree, exp.Case):
            return tree.sql(self.dialect) + ending
        lines = [
            f"WHEN {branch.this.sql(self.dialect)} THEN {branch.args['true'].sql(self.dialect)}"
            for branch in tree.args["ifs"]
        ]
        lines.append(f"ELSE {tree.args['default'].sql(self.dialect)}")
        return "\n      ".join(["CASE", *lines]) + "\n    END" + ending
