"""The wrapping of a model file: its format version, and a checksum of everything else in it."""

import hashlib
import json
from pathlib import Path
from typing import Any

from credit_study.study.messages import StudyError

FORMAT = "credit-study model"
VERSION = 2  # every later release must read every earlier version


def sealed(content: dict[str, Any]) -> str:
    heading = {"format": FORMAT, "format_version": VERSION}
    whole = heading | {"checksum": _checksum(heading | content)} | content
    return json.dumps(whole, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def read(path: Path, remedy: str) -> dict[str, Any]:
    """The content of a file that has not been altered."""
    try:
        whole = json.loads(path.read_bytes())
    except OSError as error:
        raise StudyError(f"Cannot open the model {path}: {error.strerror}. {remedy}") from None
    except ValueError:
        whole = None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise StudyError(f"{path} is damaged, or is not a model that credit-study wrote. {remedy}")
    if (version := whole.get("format_version")) not in range(1, VERSION + 1):
        raise StudyError(
            f"{path} has the format version {version}, and this release reads up to {VERSION}. "
            "Upgrade credit-study."
        )
    if whole.pop("checksum", None) != _checksum(whole):
        raise StudyError(f"The model {path} has been altered: it fails its checksum. {remedy}")
    del whole["format"], whole["format_version"]
    return whole


def _checksum(content: dict[str, Any]) -> str:
    """Of the values, so that another system's line endings do not count as an edit."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
