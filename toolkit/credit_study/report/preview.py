"""The picture that goes with a shared link."""

import re
import textwrap
from pathlib import Path

from matplotlib.figure import Figure as Canvas

from credit_study.presentation import theme
from credit_study.report import charts
from credit_study.report.words import say
from credit_study.study.finished import Study

LINE_WIDTH, MAX_LINES = 66, 6  # what fits under the title


def _shorten(text: str) -> str:
    """Return as many whole sentences as fit in MAX_LINES."""
    sentences = re.split(r"(?<=\.) ", text)
    while len(sentences) > 1 and len(textwrap.wrap(" ".join(sentences), LINE_WIDTH)) > MAX_LINES:
        sentences.pop()
    return " ".join(textwrap.wrap(" ".join(sentences), LINE_WIDTH, max_lines=MAX_LINES))


def draw_preview(study: Study, path: Path) -> None:
    title = study.config.title
    if not charts.is_latin(title):
        title = say(study, "common.any_title")
    with charts.themed():
        canvas = Canvas((6, 3.15), dpi=200)
        canvas.text(0.06, 0.88, charts.short(title, 40), size=21, weight=600, va="top")
        headline = textwrap.fill(_shorten(say(study, "outcome.headline")), LINE_WIDTH)
        canvas.text(0.06, 0.68, headline, size=13, va="top", color=theme.BLUE, linespacing=1.4)
        canvas.savefig(path)
