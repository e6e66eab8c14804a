"""The templates by key, such as `threshold.curve.alt`: those that ship, and a study's own."""

import re
import shutil
from collections import ChainMap
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from credit_study.study.messages import StudyError, notice, suggestion

DEFAULTS = Path(__file__).parent
OWN = "words"  # inside a study's folder


def _load(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except yaml.YAMLError as error:
        raise StudyError(f"{path} is not valid YAML in UTF-8: {error}") from None


def _flat(entry: Any, *key: str) -> dict[str, str]:
    if not isinstance(entry, dict):
        return {".".join(key): str(entry)}
    return dict(ChainMap(*(_flat(inner, *key, name) for name, inner in entry.items())))


def _read(folder: Path) -> dict[str, str]:
    return _flat({path.stem: _load(path) for path in folder.glob("[!.]*.yml")})


@cache
def shipped() -> dict[str, str]:
    return _read(DEFAULTS)


def edited(folder: Path | None) -> dict[str, str]:
    """The entries in a study's words/."""
    if not folder or not (folder / OWN).is_dir():
        return {}
    return _edited(folder.resolve(), *(one.lstat().st_mtime_ns for one in (folder / OWN).iterdir()))


@cache
def _edited(folder: Path, *_changed: int) -> dict[str, str]:
    return _read(folder / OWN)


def report_unused_entries(folder: Path) -> None:
    """Print one notice for the entries in words/ that neither the report nor the study calls."""
    entries = edited(folder)
    paths = [*folder.glob("*.qmd"), *folder.glob("*/*.qmd"), *folder.glob("*.py")]
    callers = "".join([*entries.values(), *(path.read_text("utf-8", "replace") for path in paths)])
    own_topics = set(re.findall(r"""["'](\w+)\.""", callers))
    own_topics -= {key.split(".")[0] for key in shipped()}
    unused_keys = [
        key
        for key in sorted(entries.keys() - shipped().keys())
        if key not in callers and key.split(".")[0] not in own_topics
    ]
    if len(unused_keys) == 1:
        key = unused_keys[0]
        notice(f"{named(key)} is not in the report, and is ignored. {suggestion(key, shipped())}")
    elif unused_keys:
        examples = ", ".join(unused_keys[:3]) + (" …" if len(unused_keys) > 3 else "")
        notice(f"{OWN}/: ignored {len(unused_keys)} entries that are not in the report: {examples}")


def named(key: str) -> str:
    return f"{OWN}/{key.split('.')[0]}.yml: '{key}'"


def copy_words(folder: Path) -> Path:
    """Give a study its own copy of each words file that it lacks."""
    if not (folder / "study.yml").exists():
        raise StudyError(f"There is no study.yml in {folder}. Name a study's folder.")
    (folder / OWN).mkdir(exist_ok=True)
    for default in DEFAULTS.glob("*.yml"):
        if not (folder / OWN / default.name).exists():
            shutil.copyfile(default, folder / OWN / default.name)
    return folder / OWN
