"""The report's theme, number formats and wording, shared by the chapters and the toolkit."""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
