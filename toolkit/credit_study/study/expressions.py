"""The expression language of study.yml: arithmetic, comparisons and row-wise aggregates.

Expressions are parsed, never executed: only the syntax handled here has any meaning. Arithmetic
that has no answer gives a gap at once. A gap is neither above, below nor equal to anything, and
does not hold as a condition.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from credit_study.analysis.labels import normalize_label
from credit_study.study.messages import StudyError

# A name gives one value per row; a set of columns gives one line of values per column.
Lookup = Callable[[str], Any]


def _finite(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values, np.nan)


def _holds(values: np.ndarray) -> np.ndarray:
    return np.abs(values) > 0


def _is_among(values: np.ndarray, choices: list[Any]) -> np.ndarray:
    return reduce(np.logical_or, (np.equal(values, choice) for choice in choices))


OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: lambda top, bottom: _finite(top / bottom),
    ast.USub: np.negative,
    ast.Not: lambda value: ~_holds(value),
    ast.And: lambda left, right: _holds(left) & _holds(right),
    ast.Or: lambda left, right: _holds(left) | _holds(right),
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.In: _is_among,
    ast.NotIn: lambda values, choices: ~_is_among(values, choices),
}


def _stack(values: tuple[Any, ...]) -> np.ndarray:
    if len(values) == 1:
        return np.atleast_2d(values[0])
    return np.array(np.broadcast_arrays(*(row for v in values for row in np.atleast_2d(v))))


def _across(statistic: str, *values: Any) -> np.ndarray:
    return getattr(_stack(values), statistic)(axis=0)


def _first(*conditions: Any) -> np.ndarray:
    holds = _holds(_stack(conditions))
    return np.where(holds.any(axis=0), holds.argmax(axis=0), len(holds)) + 1


def _months(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Calendar months, whatever the days: from 31 January to 1 March is 2."""
    if start.dtype.kind != "M" or end.dtype.kind != "M":
        raise TypeError
    return (end.astype("datetime64[M]") - start.astype("datetime64[M]")) / np.timedelta64(1, "M")


FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    **{name: partial(_across, name) for name in ("sum", "mean", "std", "min", "max")},
    "count": lambda *conditions: (_stack(conditions) == 1).sum(axis=0),
    "first": _first,
    "abs": lambda value: np.abs(value),
    "log": lambda value: _finite(np.log(value)),
    "months": _months,
    "missing": lambda value: value == "" if value.dtype.kind == "U" else np.isnan(value),
    "if_missing": lambda value, otherwise: np.where(np.isnan(value), otherwise, value),
    "ratio": lambda top, bottom, otherwise: np.where(bottom <= 0, otherwise, top / bottom),
}
SYNTAX = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Name, ast.Load, *OPERATORS)


@cache
def parse(source: str) -> ast.expr:
    """The checked syntax tree. Backticks quote a name that has spaces or punctuation."""
    quoted = {f"_q{place}_": name for place, name in enumerate(re.findall("`([^`]+)`", source))}
    aliases = iter(quoted)
    try:
        tree = ast.parse(re.sub("`[^`]+`", lambda _: next(aliases), source).strip(), mode="eval")
    except SyntaxError, RecursionError, MemoryError:
        raise ValueError(
            f"cannot read '{source}'. Put `backticks` round names with spaces, and compare with =="
        ) from None
    lists = []
    for node in ast.walk(tree.body):
        match node:
            case ast.Name(id=name):
                node.id = quoted.get(name, name)
            case ast.Call(func=ast.Name(id=name), args=[_, *_], keywords=[]) if name in FUNCTIONS:
                pass
            case ast.Constant(value=int() | float() | str()):
                pass
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[choices]):
                listed = choices.elts if isinstance(choices, ast.Tuple | ast.List) else [choices]
                node.comparators = [ast.List(listed)]
                lists += [choices, *node.comparators]
            case ast.List() | ast.Tuple() if node in lists:
                pass
            case _ if not isinstance(node, SYNTAX):
                raise ValueError(
                    f"'{source}' is not allowed. An expression has + - * /, comparisons, in, and, "
                    f"or, not, numbers with no commas, and the functions {', '.join(FUNCTIONS)}"
                )
    return tree.body


def names(*sources: str | None) -> list[str]:
    """The columns, sets and assumptions that the expressions read."""
    nodes = [node for source in sources if source for node in ast.walk(parse(source))]
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]


def evaluate(source: str, lookup: Lookup, rows: int) -> np.ndarray:
    """One number per row. A condition gives 0 or 1."""
    return _per_row(parse(source), source, lookup, rows)


def margin(source: str, lookup: Lookup, rows: int) -> np.ndarray:
    """How far past its cut each row is, where the expression is a single cut on a number."""
    match parse(source):
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as side], [right]):
            with np.errstate(all="ignore"):
                numeric = np.asarray(_value(left, lookup)).dtype.kind in "fi"
            if numeric:
                above = _per_row(ast.BinOp(left, ast.Sub(), right), source, lookup, rows)
                return above if isinstance(side, ast.Gt | ast.GtE) else -above
    return np.zeros(rows)


def _per_row(tree: ast.expr, source: str, lookup: Lookup, rows: int) -> np.ndarray:
    try:
        with np.errstate(all="ignore"):
            values = np.asarray(_value(tree, lookup)).astype(float, casting="same_kind")
            return _finite(np.broadcast_to(values, rows))
    except TypeError, ValueError, AttributeError, OverflowError:
        raise StudyError(
            f"study.yml: '{source}' does not give one number per row. Compare text with text, "
            "give each function its arguments, use dates through months(), and reduce a set with "
            "sum, mean, max or count."
        ) from None


def _value(node: ast.expr, lookup: Lookup) -> Any:
    def apply(operator: ast.AST, *operands: Any) -> Any:
        # Conditions become numbers, so that they add up and do not merge.
        return OPERATORS[type(operator)](*operands).astype(float, casting="same_kind", copy=False)

    match node:
        case ast.Constant(value=str(text)):
            return normalize_label(text)
        case ast.Constant(value=int(value) | float(value)):
            return np.float64(value)
        case ast.Name(id=name):
            return lookup(name)
        case ast.List(elts=choices):
            return [_value(choice, lookup) for choice in choices]
        case ast.UnaryOp(op=operator, operand=operand):
            return apply(operator, _value(operand, lookup))
        case ast.BinOp(left=left, op=operator, right=right):
            return apply(operator, _value(left, lookup), _value(right, lookup))
        case ast.BoolOp(op=operator, values=parts):
            return reduce(partial(apply, operator), (_value(part, lookup) for part in parts))
        case ast.Compare(left=left, ops=operators, comparators=others):
            sides = [_value(side, lookup) for side in (left, *others)]
            return reduce(np.multiply, map(apply, operators, sides, sides[1:], strict=False))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return FUNCTIONS[name](*(_value(argument, lookup) for argument in arguments))
    raise AssertionError("parse() admits nothing else")
