"""The expressions of study.yml as SQL. NULL stands for a gap, and a condition gives 0 or 1."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from credit_study.analysis.labels import normalize_label
from credit_study.operate.sql.steps import Steps, among, case, literal
from credit_study.study import expressions
from credit_study.study.config import Dictionary
from credit_study.study.features import Codes
from credit_study.study.messages import StudyError

Line = list[str]  # one value, or one for each member of a set
DOUBLE = "CAST({} AS DOUBLE)"  # whole numbers and decimals would be rounded otherwise
HOLDS = DOUBLE.format("CASE WHEN {} THEN 1 ELSE 0 END")
SIGNS = {ast.Eq: "=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
EACH: Mapping[str | type, str] = {
    **{operator: HOLDS.format(f"{{0}} {sign} {{1}}") for operator, sign in SIGNS.items()},
    ast.Add: "({0} + {1})",
    ast.Sub: "({0} - {1})",
    ast.Mult: "({0} * {1})",
    ast.Div: "({0} / NULLIF({1}, 0))",
    ast.USub: "(-{0})",
    ast.Not: HOLDS.format("COALESCE({0}, 0) = 0"),
    ast.And: HOLDS.format("{0} <> 0 AND {1} <> 0"),
    ast.Or: HOLDS.format("{0} <> 0 OR {1} <> 0"),
    ast.NotEq: f"(1 - {HOLDS.format('{0} = {1}')})",
    ast.In: HOLDS.format("{0} IN ({1})"),
    ast.NotIn: f"(1 - {HOLDS.format('{0} IN ({1})')})",
    "abs": "ABS({0})",
    "log": case([("{0} > 0", "LN({0})")]),
    "missing": HOLDS.format("COALESCE(CAST({0} AS TEXT), '') = ''"),
    "if_missing": "COALESCE({0}, {1})",
    "ratio": case([("{1} <= 0", "{2}")], "{0} / {1}"),
}


@dataclass(frozen=True)
class Formulas:
    """The counterpart of `Scope`. `columns` has each column's name in the query."""

    steps: Steps
    columns: Mapping[str, str]
    dates: list[str]
    dictionary: Dictionary
    codes: Codes
    constants: Mapping[str, float]

    def write(self, source: str, title: str) -> str:
        return self.steps.derive(title, self._line(expressions.parse(source))[0])

    def _lookup(self, name: str) -> Line:
        if name in self.constants:
            return [DOUBLE.format(literal(self.constants[name]))]
        if name in self.dictionary.sets:
            return [self._lookup(member)[0] for member in self.dictionary.sets[name]]
        if name in self.dictionary.features:
            return [self.write(self.dictionary.features[name].value, name)]
        if name in self.dates:
            raise StudyError(f"SQL can use the date '{name}' only in months(). Export as .json.")
        value, codes = self.columns[name], self.codes.get(name)
        uncoded = case([(among(value, codes), "NULL")], value) if codes else value
        return [self.steps.derive(f"{name}_uncoded", uncoded)]

    def _line(self, node: ast.expr) -> Line:
        match node:
            case ast.Constant(value=str(text)):
                return [literal(normalize_label(text))]
            case ast.Constant(value=int(value) | float(value)):
                return [DOUBLE.format(literal(value))]
            case ast.Name(id=name):
                return self._lookup(name)
            case ast.UnaryOp(op=operator, operand=operand):
                return self._each(type(operator), self._line(operand))
            case ast.BinOp(left=left, op=operator, right=right):
                return self._each(type(operator), self._line(left), self._line(right))
            case ast.BoolOp(op=operator, values=parts):
                return reduce(lambda a, b: self._each(type(operator), a, b), map(self._line, parts))
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [ast.List(choices)]):
                listed = ", ".join(self._line(choice)[0] for choice in choices)
                return [EACH[type(operator)].format(value, listed) for value in self._line(left)]
            case ast.Compare(left=left, ops=operators, comparators=others):
                sides = [self._line(side) for side in (left, *others)]
                links = map(self._each, map(type, operators), sides, sides[1:], strict=False)
                return reduce(lambda a, b: self._each(ast.Mult, a, b), links)
            case ast.Call(func=ast.Name(id="months"), args=[ast.Name(id=start), ast.Name(id=end)]):
                return self._each(ast.Sub, [self.columns[end]], [self.columns[start]])
            case ast.Call(func=ast.Name(id="missing"), args=[ast.Name(id=on)]) if on in self.dates:
                return self._each("missing", [self.columns[on]])
            case ast.Call(func=ast.Name(id=name), args=arguments):
                lines = [self._line(argument) for argument in arguments]
                if name in ("log", "ratio", "min", "max", "std"):  # which repeat their arguments
                    lines = [[self.steps.derive("part", value) for value in line] for line in lines]
                return self._each(name, *lines) if name in EACH else [self._across(name, *lines)]
        raise AssertionError("parse() admits nothing else")

    def _each(self, operation: str | type, *lines: Line) -> Line:
        size = max(map(len, lines))
        spread = (x if len(x) == size else [self.steps.derive("part", *x)] * size for x in lines)
        return [EACH[operation].format(*row) for row in zip(*spread, strict=True)]

    def _across(self, function: str, *lines: Line) -> str:
        line = [value for line in lines for value in line]
        total = f"({' + '.join(line)})"
        match function:
            case "sum":
                return total
            case "mean":
                return f"({total} / {len(line)})"
            case "std":
                mean = self.steps.derive("mean", self._across("mean", line))
                return f"SQRT({self._across('mean', [f'POWER({v} - {mean}, 2)' for v in line])})"
            case "count":
                return self._across("sum", self._each(ast.Eq, line, ["1"]))
            case "first":
                places = [(f"{value} <> 0", str(at)) for at, value in enumerate(line, start=1)]
                return DOUBLE.format(case(places, str(len(line) + 1)))
        # SQLite has no LEAST and GREATEST, and elsewhere they may pass over a gap.
        beats = "<=" if function == "min" else ">="
        return case((" AND ".join(f"{one} {beats} {other}" for other in line), one) for one in line)
