"""Read study.yml and the model files that it names, and say in plain words what is wrong."""

import runpy
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import ValidationError

from credit_study.study.config import INPUT_ROLES, PLACEHOLDER, Config, Section
from credit_study.study.expressions import names
from credit_study.study.messages import StudyError, suggestion


class _Loader(yaml.BaseLoader):
    """Keeps every value as typed (YAML would read `no` as false and `010` as 8)."""

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        marks = {str(name.value): name.start_mark for name, _ in node.value}
        for name in _repeated(str(name.value) for name, _ in node.value):
            raise yaml.YAMLError(f"the key '{name}' appears twice; keep one\n{marks[name]}")
        for name, value in node.value:
            between = name.end_mark.buffer[name.end_mark.pointer : value.start_mark.pointer]
            if value.value == "" and ":" not in between:
                raise yaml.YAMLError(
                    f"a comma cuts off '{name.value}'. Write numbers with no thousands mark, "
                    f"and quote text that holds a comma\n{name.start_mark}"
                )
        mapping = super().construct_mapping(node, deep)
        return {name: value for name, value in mapping.items() if value is not None}


def load_config(folder: Path) -> Config:
    try:
        settings = yaml.load((folder / "study.yml").read_bytes(), _Loader)
    except OSError:
        raise StudyError(
            f"There is no study.yml in {folder}. "
            "Name a study's folder, or start one with `credit-study new`."
        ) from None
    except yaml.YAMLError as error:
        raise StudyError(f"study.yml is not valid YAML in UTF-8: {error}") from None
    config = make_config(settings)
    if not config.data.path:
        raise StudyError("study.yml: the key 'data.path' is missing. Add it.")
    located = config.data.model_copy(update={"path": folder / config.data.path.expanduser()})
    return config.model_copy(update={"data": located})


def make_config(settings: Any) -> Config:
    try:
        config = Config.model_validate(settings)
    except ValidationError as error:
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise StudyError(f"study.yml: {_explain(problems[0])}") from None
    _check_names(config)
    _check_pairs(config)
    return config


def source_files(config: Config, folder: Path) -> dict[str, Path]:
    """The user's own model functions, which study.yml names as `module:function`."""
    models = sorted({trial.model for trial in config.experiments if ":" in trial.model})
    found = {model: folder / f"{model.partition(':')[0]}.py" for model in models}
    for model, path in found.items():
        if not path.is_file():
            raise StudyError(f"study.yml names the model {model}, but there is no file {path}.")
    return found


def load_classifiers(config: Config, folder: Path) -> dict[str, Callable[..., Any]]:
    """Each file is run afresh, so that an edit counts in a notebook too."""
    found = {}
    for model, path in source_files(config, folder).items():
        sys.path.insert(0, str(folder))
        try:
            found[model] = runpy.run_path(str(path), run_name=path.stem)[model.partition(":")[2]]
        except Exception as error:
            raise StudyError(f"Cannot load the model {model} from {path}: {error!r}") from None
        finally:
            sys.path.remove(str(folder))
    return found


def _explain(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"])) or "the file"
    match problem["type"]:
        case "extra_forbidden":
            *path, name = problem["loc"]
            return f"unknown key '{place}'. {suggestion(name, _section_at(path).model_fields)}"
        case "missing":
            return f"the key '{place}' is missing. Add it."
        case "value_error":
            return f"{place}: {problem['ctx']['error']}."
        case "model_type" | "dict_type":
            return f"{place} must hold keys with values, as in {{key: value}}."
        case "date_from_datetime_parsing" | "date_from_datetime_inexact":
            return f"{place} is {problem['input']!r}. Write a date as year-month-day: 2024-03-31."
    return f"{place} is {problem['input']!r}. {problem['msg'].replace('Input', 'It', 1)}."


def _section_at(path: list[Any]) -> type[Section]:
    """The section that a path of keys leads to, through lists and the user's own names."""
    section: type[Section] = Config
    for name in path:
        field = section.model_fields.get(name)
        for kind in (field.annotation, *get_args(field.annotation)) if field else ():
            if isinstance(kind, type) and issubclass(kind, Section):
                section = kind
    return section


def _repeated(items: Iterable[str]) -> list[str]:
    return [item for item, times in Counter(items).items() if times > 1]


def _require(place: str, used: Iterable[str | None], known: Collection[str]) -> None:
    for name in used:
        if name is not None and name not in known:
            raise StudyError(f"study.yml: {place} cannot use '{name}'. {suggestion(name, known)}")


def _check_names(config: Config) -> None:
    """Every name must point at something that may be used in that place."""
    data, costs, dates = config.data, config.costs, config.with_role("date")
    for name in _repeated([data.target, *config.columns, *config.sets, *config.features]):
        raise StudyError(
            f"study.yml: '{name}' is named twice among the target, columns, sets and features."
        )
    _require("data.id or data.client", [data.id, data.client], config.with_role("id"))
    _require("data.date", [data.date], dates)
    _require("benchmark", [config.benchmark], config.with_role(*INPUT_ROLES, "left_out"))
    inputs = config.with_role(*INPUT_ROLES, "audit")
    for name, feature in config.features.items():
        _require(f"features.{name}", config.expand(names(feature.value)), [*inputs, *dates])
        inputs.append(name)
    for name, members in config.sets.items():
        _require(f"sets.{name}", members, inputs)

    readable = [*inputs, *dates, *config.sets, *config.with_role("left_out", "text", "constant")]
    _require("rule", names(config.rule), readable)
    _require("exposure", names(config.exposure), readable)
    for name, other in config.other_exposures.items():
        _require(f"other_exposures.{name}", names(other.value), readable)
    for name, segment in config.segments.items():
        _require(f"segments.{name}", names(segment.when), readable)
    if costs:
        used = names(costs.miss, costs.false_alarm, costs.realised)
        _require("costs", used, [*readable, *costs.assume])
        _require("costs.vary", costs.vary, costs.assume)
    if config.compare:
        _require("compare.column", [config.compare.column], config.with_role("audit"))
    _check_reasons(config, [name for name in inputs if not config.sensitive([name])])
    _check_experiments(config, inputs)


def _check_reasons(config: Config, speakable: list[str]) -> None:
    for reason in config.reasons:
        used = reason.columns + names(*(line.when for line in reason.say))
        quoted = [name for line in reason.say for name in PLACEHOLDER.findall(line.text)]
        _require(f"the reason '{reason.label}'", config.expand(used) + quoted, speakable)
    for name in _repeated(n for reason in config.reasons for n in config.expand(reason.columns)):
        raise StudyError(f"study.yml: '{name}' is in two reasons. Keep it in one.")


def _check_experiments(config: Config, inputs: list[str]) -> None:
    earlier: list[str] = []
    for trial in config.experiments:
        used = (trial.inputs or []) + trial.add + trial.drop + trial.as_amounts
        _require(trial.id, config.expand(used + trial.rising + trial.falling), inputs)
        _require(trial.id, [*trial.cuts, *trial.groups, *config.expand(trial.required)], inputs)
        _require(f"{trial.id}.like", [trial.like], earlier)
        if trial.id in earlier:
            raise StudyError(f"study.yml: two experiments have the id {trial.id}. Rename one.")
        earlier.append(trial.id)


def _check_pairs(config: Config) -> None:
    """A setting that depends on another works or stops. It is never ignored."""
    data, costs = config.data, config.costs
    dated = data.validation_from or data.test_from or data.until or data.open
    by_exposure = config.priced_by != "count" or config.other_exposures
    tries_rule = any(trial.model == "rule" for trial in config.experiments)
    needs = {
        "an experiment that tries the rule needs `rule`": tries_rule and not config.rule,
        "data.validation_from, test_from, until and open need data.date": dated and not data.date,
        "priced_by and other_exposures need `exposure`": by_exposure and not config.exposure,
        "`exposure` needs costs that are numbers": config.exposure and not (costs and costs.flat),
    }
    for need, unmet in needs.items():
        if unmet:
            raise StudyError(f"study.yml: {need}. Set one, or remove the other.")
