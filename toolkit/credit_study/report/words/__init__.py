"""The report's sentences: Jinja templates in the .yml files here, or in a study's own words/.

A template's own text is Markdown. Whatever it fills in is escaped. A sentence that would quote an
undefined or withheld figure is left out, so each sentence starts on a line of its own.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import quote

import jinja2

from credit_study.report.text import Text
from credit_study.report.words.entries import edited, named, shipped
from credit_study.report.words.filters import FILTERS, UNKNOWN, is_known
from credit_study.report.words.formulas import CODE_PREFIX, mark_as_code, to_markdown
from credit_study.study import verdicts
from credit_study.study.config import Config
from credit_study.study.messages import StudyError, suggestion

OPEN, CLOSE = "\x02", "\x03"  # round each value that a template fills in
FILLED = re.compile(f"{OPEN}(.*?){CLOSE}")
MARKUP = re.compile(rf"{OPEN}(.*?){CLOSE}|\[|\]\([^)]*\)|\*")


class Subject(Protocol):
    """A study, or anything else that has settings and perhaps a folder."""

    @property
    def config(self) -> Config: ...
    @property
    def folder(self) -> Path | None: ...


class Marked(str):
    """A template's output, with its values marked."""


def _mark(value: object) -> str:
    if isinstance(value, Marked):
        return value
    return OPEN + re.sub(f"[{OPEN}{CLOSE}]", "", re.sub(r"\s+", " ", str(value))) + CLOSE


def _capital(text: str) -> str:
    capital = re.sub(rf"^{OPEN}?.", lambda start: start[0].upper(), text)
    return Marked(capital) if isinstance(text, Marked) else capital


def _unmarked(text: Marked) -> Marked:
    """Without its bold."""
    return Marked(re.sub(rf"({OPEN}.*?{CLOSE})|\*\*", lambda found: found[1] or "", text))


def _link(address: str) -> str:
    """A user's web address as a link. Anything else stays text."""
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?([/?#]\S*)?", address):
        return address
    return Marked(f"[{_mark(address)}]({quote(address, safe=':/?#&=%+')})")


JINJA = jinja2.Environment(
    undefined=jinja2.StrictUndefined, finalize=_mark, trim_blocks=True, lstrip_blocks=True
)
JINJA.filters |= FILTERS | {"capital": _capital, "unmarked": _unmarked, "link": _link}
JINJA.tests["known"] = is_known
compiled = cache(JINJA.from_string)


@dataclass(frozen=True)
class Phrases:
    """The templates under one key, such as an exhibit's caption and labels, with their values."""

    subject: Subject
    key: str
    values: Mapping[str, Any]

    def __call__(self, name: str = "", **values: Any) -> Text:
        marked = _flowed(replace(self, values={**self.values, **values}).marked(name))
        plain = MARKUP.sub(lambda found: found[1] or "", marked).replace(CODE_PREFIX, "")
        return Text(plain, FILLED.sub(lambda found: to_markdown(found[1]), marked))

    def marked(self, name: str = "") -> Marked:
        key = f"{self.key}.{name}" if name else self.key
        values = _context(self.subject) | dict(self.values)
        own, templates = edited(self.subject.folder), shipped()
        if key not in own and key not in templates:
            raise StudyError(f"There are no words for '{key}'. {suggestion(key, templates | own)}")
        try:
            return Marked(
                compiled(own[key] if key in own else templates[key]).render(values).strip()
            )
        except StudyError:
            raise  # it already names the nested entry that failed
        except Exception as error:  # a template can raise anything that its filters do
            raise StudyError(f"{named(key)} cannot be filled in: {error}.") from error


def _flowed(written: str) -> str:
    """Join each paragraph's or bullet's sentences, without those that quote an unknown figure."""
    blocks = []
    for block in re.split(r"\n\s*\n|\n\s*(?=- )", written):
        sentences = re.split(r"(?<=[.?!])\s*\n|(?<=\.\*\*)\s*\n", block)
        blocks.append(" ".join(" ".join(one for one in sentences if UNKNOWN not in one).split()))
    flowed = "\n\n".join(block for block in blocks if block)
    return re.sub(r"(?m)(^- .*)\n(?=\n- )", r"\1", flowed)


def _context(subject: Subject) -> dict[str, Any]:
    config, results = subject.config, getattr(subject, "results", None)

    def nested(key: str, **values: Any) -> Marked:
        if key not in shipped() and key not in edited(subject.folder):
            raise jinja2.UndefinedError(f"there are no words for '{key}'")
        return Phrases(subject, key, values).marked()

    def the(name: str) -> str:
        """A plain name takes the article, and a column's own name does not."""
        return name if config.label(name) == name else f"the {config.label(name)}"

    context = {"study": subject, "config": config, "w": config.words}
    context |= {"say": nested, "formula": mark_as_code, "the": the}
    context |= {"label": config.label, "heading": config.heading, "meaning": config.meaning}
    if results:
        context |= {"results": results, "test": results.test, "validation": results.validation}
        context |= {"case": results.test.in_force, "verdicts": verdicts}
        context["pricings"] = len({one.pricing for one in results.test.ledger})
    return context


def phrases(subject: Subject, key: str, **values: Any) -> Phrases:
    return Phrases(subject, key, values)


def say(subject: Subject, key: str, **values: Any) -> Text:
    """The passage `topic.name`, from words/topic.yml."""
    return Phrases(subject, key, values)()


def passages(topic: str, **parameters: list[str]) -> Callable[[str], Callable[..., Text]]:
    """A topic's `__getattr__`: in a page, `money.verdict(study)` is `verdict` in words/money.yml.

    Any further arguments fill that passage's `parameters`.
    """

    def find(name: str) -> Callable[..., Text]:
        key, named = f"{topic}.{name}", parameters.get(name, [])
        if key not in shipped():
            raise AttributeError(f"There is nothing named {key}. {suggestion(key, shipped())}")

        def write(subject: Subject, *arguments: object) -> Text:
            given = dict.fromkeys(named) | dict(zip(named, arguments, strict=False))
            return say(subject, key, **given)

        return write

    return find
