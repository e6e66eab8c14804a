"""What every result is made of: frozen records, and one type for an estimate with its interval."""

import json
import math
from typing import Annotated, Any, NoReturn, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    computed_field,
    model_validator,
)
from pydantic_core import core_schema

from credit_study.analysis.verdicts import Side, compare_interval


def _number(value: Any) -> float:
    """Rounding noise is cut off, and whole numbers stay whole."""
    if value is None or not math.isfinite(value):
        return math.nan
    short = float(f"{value:.12g}")
    return int(short) if short.is_integer() else short


def _figure(value: Any) -> float:
    """A figure keeps its head count until the privacy pass has read it."""
    return value if getattr(value, "clients", None) is not None else _number(value)


def _or_null(value: float) -> float | None:
    return None if math.isnan(value) else _number(value)


AS_NUMBER = PlainSerializer(_or_null, Any)
# A figure that is undefined, or withheld for privacy, is NaN here and null in JSON.
Number = Annotated[float, PlainValidator(_figure), AS_NUMBER]
T = TypeVar("T")
# Always published: a setting, or what describes a whole part, a pooled group or a round amount.
Open = Annotated[T, "open"]


class Estimate(float):
    """A figure that also knows its 95% interval: `cost`, `cost.low` and `cost.high`."""

    low: float
    high: float
    clients: float | None  # how many stand behind it: see privacy.py. A finished result has None

    def __new__(
        cls,
        estimate: float | None,
        low: float | None = None,
        high: float | None = None,
        clients: float | None = None,
    ) -> Self:
        made = super().__new__(cls, _number(estimate))
        vars(made).update(low=_number(low), high=_number(high), clients=clients)
        return made

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a result is frozen")

    def __neg__(self) -> Estimate:
        return Estimate(-self.estimate, -self.high, -self.low, self.clients)

    @property
    def estimate(self) -> float:
        return float(self)

    def side(self, pivot: float = 0) -> Side:
        return compare_interval(self.low, self.high, pivot)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        def read(value: Any) -> Estimate:
            found = value if isinstance(value, Estimate) else Estimate(**value)
            return UNDEFINED if math.isnan(found) else found

        def write(found: Estimate) -> dict[str, float | None]:
            return {name: _or_null(getattr(found, name)) for name in ("estimate", "low", "high")}

        written = core_schema.plain_serializer_function_ser_schema(write)
        return core_schema.no_info_plain_validator_function(read, serialization=written)


UNDEFINED = Estimate(None)
Measure = Annotated[Estimate, AS_NUMBER]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=1, ensure_ascii=False) + "\n"


class Measured(Record):
    """In JSON, each `Measure` is a plain number, and its interval is under `intervals`."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def intervals(self) -> dict[str, tuple[Number, Number]]:
        fields = type(self).model_fields
        figures = {name: value for name, value in self if AS_NUMBER in fields[name].metadata}
        return {name: (one.low, one.high) for name, one in figures.items() if type(one) is Estimate}

    @model_validator(mode="before")
    @classmethod
    def _join_intervals(cls, fields: dict[str, Any]) -> dict[str, Any]:
        fields = dict(fields)
        for name, ends in fields.pop("intervals", {}).items():
            fields[name] = Estimate(fields[name], *ends)
        return fields
