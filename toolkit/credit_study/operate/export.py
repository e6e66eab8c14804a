"""The model as one file. From a private study, it describes no group of under ten clients."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel
from pydantic_core import to_json

from credit_study.analysis.bins import round_significant
from credit_study.analysis.models.terms import Additive
from credit_study.operate.approved import Approved, Scorer
from credit_study.operate.snapshot import Histogram, Tally
from credit_study.study import model_file, store
from credit_study.study.config import PRIVATE_FLOOR, Config, Layout
from credit_study.study.config_file import load_config
from credit_study.study.messages import StudyError
from credit_study.study.models.fitted import Classifier, Model, dump_model, load_model
from credit_study.study.results import Record

PROBES = 20
# The keys of study.yml that a model file keeps.
USED = ("title", "words", "seed", "sets", "features", "reasons", "rule", "costs", "capacity")
USED_OF_DATA = ("target", "bad", "open", "id", "client", "public", "rename", *Layout.model_fields)
OLD_FIT = "an earlier release fitted it, with clients' own values. Run `credit-study analyse` first"


def find_scorer(study: Path) -> Scorer:
    """From a study's folder, or from a model that was exported."""
    if study.is_file() or (study.suffix.lower() == ".json" and not study.is_dir()):
        return read_scorer(study, "Restore it, or write it again with `credit-study export`.")
    config = load_config(study)
    return stored_scorer(study, config, store.reported(study, config))


def read_scorer(path: Path, remedy: str) -> Scorer:
    content = model_file.read(path, remedy)
    if "refusal" in content:
        raise StudyError(content["refusal"])
    if exposure := content.pop("exposure", None):  # format version 1
        content["policy"]["exposures"] = [exposure]
    config, stored = Config.model_validate(content.pop("settings")), content.pop("model")
    probes = content.pop("probes", None)
    approved = Approved.model_validate(content)
    try:
        model = load_model(stored)
        if probes and abs(_probe(model, probes["clients"]) - probes["scores"]).max() > 1e-5:
            raise ValueError("it no longer gives the scores that it gave")
    except Exception as error:  # a library may fail in any way on what an earlier version stored
        versions = ", ".join(f"{name} {number}" for name, number in approved.versions.items())
        raise StudyError(
            f"The model {path} does not work with the installed libraries: {error}. Install the "
            f"versions that it was fitted with ({versions or 'see its model_info.json'}), or "
            "analyse the study again."
        ) from None
    return Scorer(model, approved, config)


def stored_scorer(folder: Path, config: Config, fingerprint: str) -> Scorer:
    """With the study's own settings, so that an edit to the wording counts at once."""
    scorer = read_scorer(folder / store.STORE / "model.json", store.AGAIN)
    store.require_same(folder, fingerprint, scorer.approved.fingerprint)
    return replace(scorer, config=config)


def model_json(scorer: Scorer) -> str:
    """A model that cannot be stored leaves the reason in its place."""
    try:
        model = dump_model(scorer.model)
    except StudyError as why:
        return model_file.sealed({"fingerprint": scorer.approved.fingerprint, "refusal": str(why)})
    content = dict(scorer.approved) | {"settings": _settings(scorer), "model": model}
    if isinstance(scorer.model, Classifier):
        content["probes"] = _probes(scorer)
    return model_file.sealed(json.loads(to_json(content, inf_nan_mode="null")))


def for_export(scorer: Scorer) -> Scorer:
    if scorer.config.data.public:
        return scorer
    approved = scorer.approved if scorer.approved.discloses is not None else _from_old_fit(scorer)
    if approved.discloses:
        raise StudyError(
            f"This study is private, and its champion cannot be exported: {approved.discloses}. "
            "`score --study` and `monitor --study` work with it as it is."
        )
    seen = {
        name: one.model_copy(update={"rare": None}) if one.rare else one
        for name, one in approved.seen.items()
    }
    return replace(scorer, approved=approved.model_copy(update={"seen": seen}))


def _from_old_fit(scorer: Scorer) -> Approved:
    """Format version 1 kept exact values as medians, codes, a free spline's nodes and splits."""
    model, old = scorer.model, scorer.approved
    free = any(term.shape == "spline" and term.direction == "free" for term in model.terms)
    exact = free or any(old.codes.values()) or not isinstance(model, Additive)
    usual = {name: tuple(round_significant(np.array(ends), 3)) for name, ends in old.usual.items()}
    return blurred(old).model_copy(update={"usual": usual, "discloses": OLD_FIT if exact else ""})


def blurred(value: Any) -> Any:
    """Any record, with each count that is withheld moved to the middle of its ten, as 3 to 5."""
    if isinstance(value, Tally) and value.clients and not value.shown:
        hits, clients = np.array([value.counts[0] + 1e-6, value.clients]) // 10 * 10 + 5
        return Tally(share=hits / clients, clients=clients, shown=False)
    if isinstance(value, Histogram):
        clients = value.counts
        small = (clients > 0) & ((clients < PRIVATE_FLOOR) | np.isnan(value.others))
        clients[clients.argmax()] += (clients[small] - 5).sum()  # or the total would tell
        return value.model_copy(update={"clients": tuple(np.where(small, 5, clients))})
    if isinstance(value, Record):
        return value.model_copy(update=blurred(dict(value)))
    if isinstance(value, Mapping):
        return {name: blurred(item) for name, item in value.items()}
    return [blurred(item) for item in value] if isinstance(value, list) else value


def _settings(scorer: Scorer) -> dict[str, Any]:
    """The part of study.yml that is needed, with its wording."""
    chosen = _chosen(scorer.config)
    data = {name: value for name, value in chosen["data"].items() if name in USED_OF_DATA}
    columns = {
        name: column if name in scorer.approved.readings else {"role": column["role"]}
        for name, column in chosen["columns"].items()
    }
    used = {name: chosen[name] for name in USED if name in chosen}
    return used | {"data": data, "columns": columns}


def _chosen(value: Any) -> Any:
    """Settings as plain values, without the defaults. `model_dump` would leave out the wording."""
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        return {name: _chosen(item) for name, item in value if item != fields[name].default}
    if isinstance(value, dict):
        return {name: _chosen(item) for name, item in value.items()}
    return [_chosen(item) for item in value] if isinstance(value, list) else value


def _probes(scorer: Scorer) -> dict[str, Any]:
    """Made-up clients and their scores, by which a later library's answers are checked."""
    random, clients = np.random.default_rng(0), {}
    for term in scorer.model.terms:
        low, high = scorer.approved.usual.get(term.column, (0, 1))
        values = term.levels if term.shape == "codes" else [low / 2, low, high, 2 * high]
        clients[term.column] = random.choice(values or [0.0], PROBES).tolist()
    return {"clients": clients, "scores": _probe(scorer.model, clients).tolist()}


def _probe(model: Model, clients: dict[str, list[Any]]) -> np.ndarray:
    frame = pd.DataFrame(clients)
    return model.predict_risk(frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category")))
