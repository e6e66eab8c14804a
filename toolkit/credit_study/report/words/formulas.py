"""An expression of study.yml in a sentence: it is printed as typed, in a code span."""

import re

from credit_study.report.text import escape

CODE_PREFIX = "\x04"  # marks a filled-in value as code


def mark_as_code(source: str) -> str:
    return CODE_PREFIX + source


def to_markdown(value: str) -> str:
    """Return a filled-in value as escaped text or, if it is marked as code, as a code span."""
    if not value.startswith(CODE_PREFIX):
        return escape(value)
    # Quarto expands shortcodes inside code spans too, unless a word joiner splits their braces.
    source = value.removeprefix(CODE_PREFIX).replace("{", "{\u2060")
    fence = "`" + max(re.findall("`+", source), key=len, default="")
    return f"{fence} {source} {fence}" if "`" in source else f"`{source}`"
