"""Presentation. It reads the stored result and the wording of study.yml, and fits nothing."""

from pathlib import Path

GENERATED = Path("_generated")  # inside a study's folder
THIS_RENDER = GENERATED / "render"  # what pages pass on. Every render starts with it empty
