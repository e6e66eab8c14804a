"""`load` and `analyse`: a study from its folder or from a data frame.

The libraries are imported lazily, since reading a stored result needs none of them.
"""

import os
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

lazy import pandas as pd

from credit_study.study import store
from credit_study.study.config import Config
from credit_study.study.config_file import load_config, make_config
from credit_study.study.finished import Study
from credit_study.study.messages import StudyError, notice
lazy from credit_study.operate import approval, approved, export
lazy from credit_study.presentation.theme import use_theme


def load(folder: str | Path | None = None) -> Study:
    """The study in a folder. It is analysed first if it is out of date.

    The default is the working directory, or its nearest parent that has a study.yml.
    """
    folder = _find_study_directory() if folder is None else Path(folder)
    config = load_config(folder)
    if not _is_being_rendered(folder):
        _refresh(folder, config)
    info, results, home = store.read_info(folder), store.read_results(folder), folder.resolve()

    def model() -> Any:
        return approved.Estimator(export.stored_scorer(home, config, info.fingerprint))

    _use_theme()
    rows = partial(store.read_rows, home, info.fingerprint)
    return Study(config, results, info, folder, rows, model)


def analyse(frame: pd.DataFrame, settings: Mapping[str, Any] | Config) -> Study:
    """A study of a data frame, which writes nothing.

    `settings` has the keys of study.yml, or is another study's `config`. Your own model
    functions are looked for in the working directory.
    """
    if isinstance(frame, str | Path):
        raise StudyError(
            f"analyse takes a data frame, not the path {frame}. Read the file with pandas first, "
            "or open a study's folder with load."
        )
    config = settings if isinstance(settings, Config) else make_config(_as_text(settings))
    _use_theme()
    return approval.fit(config, Path(), frame)


def _find_study_directory() -> Path:
    candidates = [Path(), *Path.cwd().parents]
    return next((path for path in candidates if (path / "study.yml").is_file()), Path())


def _refresh(folder: Path, config: Config) -> None:
    identity = store.identify(config, folder, store.data_checksum(config.data))
    if not store.holds(folder, identity.fingerprint):
        notice(f"Reading {Path(config.data.path or '').name}")
        study = approval.fit(config, folder, identity)
        model = export.model_json(study.model.scorer)
        store.write(folder, study.info, study.results, study._rows, model)


def _is_being_rendered(folder: Path) -> bool:
    """Whether this is one of the study's own pages, for which the hook has just refreshed it."""
    root = os.environ.get("QUARTO_PROJECT_ROOT")
    return "QUARTO_EXECUTE_INFO" in os.environ and root is not None and folder.samefile(root)


def _as_text(value: Any) -> Any:
    """The settings as study.yml would give them, where every value is text."""
    if isinstance(value, Mapping):
        return {str(name): _as_text(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    return None if value is None else str(value)


def _use_theme() -> None:
    """Give a page's or a notebook's own charts the report's look. A script pays nothing."""
    if "matplotlib" in sys.modules or "IPython" in sys.modules:
        use_theme()
