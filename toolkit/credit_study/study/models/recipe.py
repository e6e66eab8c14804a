"""All that is needed to fit one experiment."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from credit_study.analysis.models.gam import Curve
from credit_study.analysis.models.solver import FairnessPenalty
from credit_study.analysis.models.training import Input
from credit_study.study.config import Experiment, Scale

PENALTIES = {"logistic": 1.0, "spline": 10.0, "scorecard": 5.0}


@dataclass(frozen=True)
class Recipe:
    """An experiment with its inheritance and its sets resolved."""

    spec: Experiment
    inputs: tuple[Input, ...]
    seed: int = 0
    scale: Scale = field(default_factory=Scale)
    make_classifier: Callable[..., Any] | None = None  # the user's own function
    gap_penalty: Callable[[pd.DataFrame], FairnessPenalty] | None = None  # of the rows fitted

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def columns(self) -> list[str]:
        return [one.name for one in self.inputs]

    @property
    def learns_directions(self) -> bool:
        return self.spec.model == "scorecard" or self.spec.directions == "learnt"

    @property
    def directed(self) -> bool:
        declared = any(one.direction != "free" for one in self.inputs)
        return declared or self.learns_directions

    @property
    def penalty(self) -> float:
        return self.spec.penalty[0] if self.spec.penalty else PENALTIES[self.spec.model]

    @property
    def curve(self) -> Curve:
        if self.spec.model == "spline":
            return "spline"
        return "log" if self.spec.log else "linear"

    def changed(self, id: str, **changes: Any) -> Recipe:
        spec = self.spec.model_copy(update={"id": id, "like": self.id})
        return replace(self, spec=spec, **changes)

    def without(self, id: str, names: list[str]) -> Recipe:
        return self.changed(id, inputs=tuple(one for one in self.inputs if one.name not in names))
