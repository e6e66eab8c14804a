"""What tables and figures share: a caption, and a form for each place where they are shown."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from credit_study.presentation.display import get_quarto_format, style_for_notebook
from credit_study.report.source import address
from credit_study.report.text import Text, escape, raw
from credit_study.report.words import Phrases, say


def for_pdf() -> bool:
    return get_quarto_format() == "typst"


@dataclass(frozen=True)
class Panel:
    """Something with no number or caption, such as the key figures."""

    html: str
    typst: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not get_quarto_format():
            return {"text/html": style_for_notebook(self.html)}
        return {"text/markdown": raw("typst", self.typst) if for_pdf() else raw("html", self.html)}


@dataclass(frozen=True)
class Exhibit(ABC):
    """Its `words` hold a `finding` and a `note`. `source` names the function behind its figures."""

    words: Phrases
    source: str
    kind: ClassVar[str]  # how Quarto numbers it

    @property
    def id(self) -> str:
        return self.words.key.partition(".")[2].replace("_", "-")

    @property
    def finding(self) -> Text:
        return self.words("finding")

    @property
    def note(self) -> Text:
        return self.words("note")

    @abstractmethod
    def html(self) -> str: ...
    @abstractmethod
    def typst(self) -> str: ...

    def embedded(self) -> str:
        """HTML that needs no other file."""
        return self.html()

    def alone(self) -> str:
        caption = f"<strong>{escape(self.finding)}</strong> {escape(self.note)}"
        return f"<figure><figcaption>{caption}</figcaption>{self.embedded()}</figure>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Quarto gets Markdown alone, or it would prefer the HTML and lose the number."""
        if not get_quarto_format():
            return {"text/html": style_for_notebook(self.alone())}
        body = raw("typst", self.typst()) if for_pdf() else raw("html", self.html())
        caption = f"**{self.finding.markdown}** " if self.finding else ""
        caption += self.note.markdown
        if self.source:
            link = say(self.words.subject, "common.source").markdown
            caption += f" [{link}](/{address(self.source)}){{.source}}"
        return {"text/markdown": f"::: {{#{self.kind}-{self.id}}}\n\n{body}\n\n{caption}\n\n:::"}
