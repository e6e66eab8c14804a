"""Text on its way into a page. It is escaped here, so that users' words stay words."""

import re

from credit_study.study import formats


def escape(text: str) -> str:
    """Entities mean the same in Markdown and HTML, and hide shortcodes from Quarto."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", re.sub(r"\s+", " ", text))


def attribute(text: str) -> str:
    """Quarto writes attributes back with < unescaped, and takes a % in one for a URL's."""
    return escape(text.replace("%", " per cent").replace("<", "<\u2060"))


def typst_string(text: str) -> str:
    escaped = re.sub(r"[^\w ]", lambda mark: f"\\u{{{ord(mark[0]):x}}}", text)
    return f'"{escaped}"'


def raw(language: str, content: str) -> str:
    return f"```{{={language}}}\n{content}\n```"


class Text(str):
    """Plain text in Python and the terminal, and Markdown in a page: by default, itself escaped."""

    markdown: str

    def __new__(cls, plain: object = "", markdown: str | None = None) -> Text:
        made = super().__new__(cls, plain)
        made.markdown = escape(made) if markdown is None else markdown
        return made

    def _repr_markdown_(self) -> str:
        return self.markdown or "[]{}"


NOTHING = Text(markdown="<!-- does not apply -->")  # in place of an exhibit


def number(value: float | None, digits: int = 0) -> Text:
    return Text(formats.number(value, digits))


def percent(share: float | None, digits: int = 0) -> Text:
    return Text(formats.percent(share, digits))


def amount(value: float | None) -> Text:
    return Text(formats.amount(value))
