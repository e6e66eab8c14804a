"""The keys of study.yml. docs/study-yml.md describes each one."""

import datetime
import math
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from credit_study.analysis.labels import normalize_label
from credit_study.study import expressions
from credit_study.study.formats import capital
from credit_study.study.results import Criterion

Role = Literal["amount", "category", "audit", "id", "date", "text", "constant", "left_out"]
INPUT_ROLES = ("amount", "category")
BASELINES = ("constant", "rule")
ADDITIVE = ("scorecard", "logistic", "spline")  # the simplest first
TREES = ("boosting", "forest", "lightgbm", "xgboost")
NAMING = ("rising", "falling", "as_amounts", "required")  # settings that name inputs, or sets
PRIVATE_FLOOR = 10  # clients
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _is_positive(text: str) -> bool:
    return is_number(text) and float(text) > 0


def _expression(source: str) -> str:
    expressions.parse(source)
    return source


def _cost(source: str) -> str:
    if not expressions.names(source) and not _is_positive(source):
        raise ValueError(f"a cost must be a number above zero, not {source}")
    return source


def _threshold(text: str) -> str:
    if text not in ("auto", "search") and not (_is_positive(text) and float(text) < 1):
        raise ValueError(f"write auto, search or a number between 0 and 1, not {text}")
    return text


def _model(name: str) -> str:
    known = (*ADDITIVE, *TREES, *BASELINES)
    if name not in known and not re.fullmatch(r"\w+:\w+", name):
        raise ValueError(f"write {', '.join(known)} or a function such as my_models:make")
    return name


def _whole_number(value: Any) -> Any:
    """In a list, YAML reads 50,000 as the two numbers 50 and 000."""
    if isinstance(value, str) and re.fullmatch(r"0\d\d", value):
        raise ValueError("write numbers with no thousands mark")
    return value


def _typed(value: Any) -> Any:
    """A library's settings need numbers and truth values, and study.yml is read as text."""
    if isinstance(value, dict):
        return {name: _typed(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, str):
        loaded = yaml.safe_load(value)
        return float(value) if isinstance(loaded, str) and _is_positive(value) else loaded
    return value


type OneOrMore[T] = Annotated[list[T], BeforeValidator(lambda v: v if type(v) is list else [v])]
Number = Annotated[float, BeforeValidator(_whole_number)]
Expression = Annotated[str, AfterValidator(_expression)]
Cost = Annotated[Expression, AfterValidator(_cost)]
# Wording is left out of model_dump(), and so out of the fingerprint: editing it refits nothing.
Wording = Annotated[str, Field(exclude=True)]
Style = Annotated[Literal["amount", "percent"], Field(exclude=True)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )


class Words(Section):
    unit: str = "loan"
    units: str = "loans"
    act: str = "flag"
    acts: str = "flags"
    acting: str = "flagging"
    acted: str = "flagged"
    actions: str = "flags"
    bad: str = "bad loans"
    good: str = "good loans"
    rate: str = "bad rate"
    rule: str = "today’s rule"
    nobody: str = ""  # for acting on nobody, where "flagging nobody" would read badly
    cost_unit: str = "units"
    exposure: str = "exposure"
    currency: str = ""


class Source(Section):
    name: str
    credit: str = ""
    url: str = ""
    licence: str = ""


class Layout(Section):
    """What a file cannot say about itself."""

    encoding: str = "utf-8"
    decimal: Literal[".", ","] | None = None
    date_format: str | None = None
    gaps: OneOrMore[str] = []
    sheet: str | None = None


class Data(Layout):
    path: Path | None = Field(default=None, exclude=True)  # a study of a data frame has none
    public: bool = False
    sha256: str | None = None
    target: str
    bad: OneOrMore[str]
    good: OneOrMore[str] = []
    open: OneOrMore[str] | None = None  # until it is given, every third outcome
    id: str | None = None
    client: str | None = None
    date: str | None = None
    validation_from: datetime.date | None = None
    test_from: datetime.date | None = None
    until: datetime.date | None = None
    open_limit: float = Field(default=0.1, ge=0, le=1)
    rename: dict[str, str] = {}
    source: Source | None = Field(default=None, exclude=True)

    @property
    def floor(self) -> int:
        """The fewest clients that a published figure may describe."""
        return 1 if self.public else PRIVATE_FLOOR


class Column(Section):
    role: Role
    label: Wording = ""
    group: Wording = ""
    codes: Annotated[dict[str, str], PlainSerializer(list)] = {}
    recode: dict[str, str] = {}
    bands: list[Number] = []
    style: Style = "amount"
    known_in_time: bool = False


class Feature(Section):
    value: Expression
    role: Literal["amount", "category"] = "amount"
    label: Wording = ""
    style: Style = "amount"
    codes: dict[str, str] = Field(default={}, exclude=True)


class Segment(Section):
    when: Expression
    label: Wording = ""


class Exposure(Section):
    value: Expression
    label: Wording = ""


class Sentence(Section):
    when: Expression = "1"
    text: Wording


class Reason(Section):
    label: Wording
    columns: Annotated[OneOrMore[str], Field(min_length=1)]
    say: list[Sentence] = []


class Costs(Section):
    miss: Cost
    false_alarm: Cost = "1"
    realised: Expression | None = None
    assume: dict[str, Number] = {}
    vary: dict[str, list[Number]] = {}

    @property
    def flat(self) -> bool:
        """Whether every row has the same costs."""
        return _is_positive(self.miss) and _is_positive(self.false_alarm)


class Scale(Section):
    """A scorecard gives `points` at good-to-bad `odds`, and `double` more at twice those odds."""

    points: float = 600
    odds: float = Field(default=50, gt=0)
    double: float = Field(default=20, gt=0)


class Experiment(Section):
    id: str
    change: Wording = ""
    like: str | None = None
    model: Annotated[str, AfterValidator(_model)] = "logistic"
    settings: Annotated[dict[str, Any], BeforeValidator(_typed)] = {}
    inputs: OneOrMore[str] | None = None
    add: OneOrMore[str] = []
    drop: OneOrMore[str] = []
    as_amounts: OneOrMore[str] = []
    log: bool = True
    penalty: OneOrMore[Annotated[Number, Field(gt=0)]] = []
    rising: OneOrMore[str] = []
    falling: OneOrMore[str] = []
    directions: Literal["free", "learnt"] = "free"  # of the amounts that neither list names
    most_inputs: int = Field(default=10, ge=1)
    cuts: dict[str, OneOrMore[Number]] = {}
    groups: dict[str, list[OneOrMore[str]]] = {}
    required: OneOrMore[str] = []
    calibrate: bool = False
    class_weight: bool = False

    @property
    def additive(self) -> bool:
        return self.model in ADDITIVE and not self.calibrate

    @property
    def booster(self) -> bool:
        return self.model in ("lightgbm", "xgboost")


class Comparison(Section):
    column: str
    groups: tuple[str, str]


class Dictionary(Section):
    """What the names mean: the columns, and what is derived from them and said about them."""

    columns: dict[str, Column]
    sets: dict[str, list[str]] = {}
    features: dict[str, Feature] = {}
    reasons: list[Reason] = []

    def with_role(self, *roles: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    def entry(self, name: str) -> Column | Feature:
        return self.columns.get(name) or self.features[name]

    def expand(self, names: list[str]) -> list[str]:
        """The names, with each set replaced by its members."""
        return list(dict.fromkeys(m for name in names for m in self.sets.get(name, [name])))

    def sources(self, names: list[str]) -> list[str]:
        """The file's columns behind the names, followed through sets and derived features."""
        found = set()
        for name in self.expand(names):
            feature = self.features.get(name)
            found.update(self.sources(expressions.names(feature.value)) if feature else [name])
        return [name for name in self.columns if name in found]

    def behind(self, *sources: str | None) -> list[str]:
        """The file's columns that the expressions read."""
        return self.sources(expressions.names(*sources))

    def sensitive(self, names: list[str]) -> list[str]:
        return [name for name in self.sources(names) if self.columns[name].role == "audit"]

    def label(self, name: str) -> str:
        """A column's plain name, as it reads inside a sentence."""
        described = self.columns.get(name) or self.features.get(name)
        return described.label if described and described.label else name

    def heading(self, name: str) -> str:
        """The same with a capital. A name with no label stays as typed."""
        label = self.label(name)
        return name if label == name else capital(label)

    def meanings(self, name: str, value: str) -> list[str]:
        """What the dictionary says that a code means, the words recoded to it, or else the code."""
        entry = self.entry(name)
        if told := [
            text
            for code, text in entry.codes.items()
            if normalize_label(code) == normalize_label(value)
        ]:
            return told[:1]
        recode = entry.recode if isinstance(entry, Column) and is_number(value) else {}
        olds = [
            old for old, new in recode.items() if normalize_label(new) == normalize_label(value)
        ]
        return [value] if all(map(is_number, olds)) else olds

    def meaning(self, name: str, value: str) -> str:
        return " or ".join(self.meanings(name, value))

    def reason_for(self, name: str) -> Reason | None:
        return next((r for r in self.reasons if name in self.expand(r.columns)), None)


class Config(Dictionary):
    title: Wording = "A credit-risk study"
    description: Wording = "What a model would change, what it would cost, and who would bear it."
    author: str | None = Field(default=None, exclude=True)
    repository: str | None = Field(default=None, exclude=True, pattern=r"^https://[\w./-]+$")
    words: Words = Field(default=Words(), exclude=True)

    data: Data
    segments: dict[str, Segment] = {}

    seed: int = Field(default=0, ge=0, lt=2**31)
    costs: Costs | None = None
    exposure: Expression | None = None
    other_exposures: dict[str, Exposure] = {}
    priced_by: Literal["count", "exposure", "hedged"] = "count"
    capacity: float | None = Field(default=None, gt=0, le=1)
    rule: Expression | None = None
    benchmark: str | None = None
    objective: Literal["cost", "f2"] = "cost"
    threshold: Annotated[str, AfterValidator(_threshold)] = "auto"
    champion: str = "auto"
    reference: str | None = None
    repeats: int = Field(default=1, ge=1, le=20)
    experiments: list[Experiment] = []
    scale: Scale = Scale()
    rating_bands: list[Annotated[float, Field(gt=0, lt=1)]] = []
    compare: Comparison | None = None

    @property
    def criterion(self) -> Criterion:
        return "f2" if self.objective == "f2" else "log_loss"

    @property
    def decision_columns(self) -> list[str]:
        """The columns behind the rule and the costs, which must be known at the decision."""
        costs = [self.costs.miss, self.costs.false_alarm] if self.costs else []
        exposures = [self.exposure, *(other.value for other in self.other_exposures.values())]
        return self.behind(self.rule, *costs, *exposures)

    @property
    def cash_columns(self) -> list[str]:
        return self.behind(self.costs.realised if self.costs else None)

    @property
    def read_columns(self) -> list[str]:
        """Every column whose values the study uses."""
        derived = self.behind(*(segment.when for segment in self.segments.values()))
        named = [*self.with_role(*INPUT_ROLES, "audit"), *self.features, self.benchmark or ""]
        return self.sources([*named, *derived, *self.cash_columns, *self.decision_columns])
