"""The assumptions in study.yml."""

from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class SettingsError(ValueError):
    """study.yml is missing or invalid. The message names the key and the value."""


class Costs(BaseModel):
    """The average cost of each error, in cost units."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    miss: Positive
    false_alarm: Positive = 1


class Settings(BaseModel):
    """The contents of study.yml."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    costs: Costs
    unit_cost: Positive
    capacity: Annotated[float, Field(gt=0, le=1)] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


def read_settings(path: Path) -> Settings:
    """Parse and validate the settings file at `path`."""
    try:
        return Settings.model_validate(yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise SettingsError(f"{path.name} is not valid YAML: {error}") from None
    except ValidationError as error:
        lines = [f"{path.name} has invalid settings:"]
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"])) or "the file"
            if problem["type"] == "extra_forbidden":
                lines.append(f"- {key} is not a setting.")
            elif problem["type"] == "missing":
                lines.append(f"- {key} is required.")
            else:
                lines.append(f"- {key}: {problem['msg']}; got {problem['input']!r}.")
        lines.append(
            "The settings are costs.miss, costs.false_alarm, unit_cost, capacity and seed."
        )
        raise SettingsError("\n".join(lines)) from None
