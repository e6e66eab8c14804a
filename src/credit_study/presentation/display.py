"""Output that suits wherever it is shown: a web page, the PDF or a notebook."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from credit_study.presentation import ASSETS


def get_quarto_format() -> str | None:
    """Return "html" or "typst" while Quarto executes a page, and None in a notebook."""
    info_path = os.environ.get("QUARTO_EXECUTE_INFO")
    if not info_path:
        return None
    return json.loads(Path(info_path).read_text())["format"]["identifier"]["base-format"]


def style_for_notebook(html: str) -> str:
    """Wrap `html` with the site's style sheet, scoped so that it affects nothing else."""
    style = (ASSETS / "exhibits.css").read_text()
    return f'<div class="credit-study"><style>.credit-study {{ {style} }}</style>{html}</div>'


@dataclass(frozen=True)
class RawOutput:
    """Markup that Quarto passes through unchanged."""

    markup: str
    language: str = "html"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if get_quarto_format() is None:
            return {"text/html": style_for_notebook(self.markup)}
        # For HTML output, Quarto would load jQuery and RequireJS from another host.
        return {"text/markdown": f"```{{={self.language}}}\n{self.markup}\n```"}
