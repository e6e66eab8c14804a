"""A page that needs no other file, in the report's look."""

import base64
import re

from credit_study.presentation import ASSETS
from credit_study.report.text import escape


def page(title: str, body: str, *, fonts: bool = True) -> str:
    """A table or a figure goes into the body as `exhibit.alone()`."""

    def font(rule: re.Match[str]) -> str:
        if not fonts or "italic" in rule[0]:
            return ""
        packed = base64.b64encode((ASSETS / rule[1]).read_bytes()).decode()
        return rule[0].replace(rule[1], f"data:font/ttf;base64,{packed}")

    style = "".join((ASSETS / name).read_text("utf-8") for name in ("exhibits.css", "page.css"))
    style = re.sub(r"@font-face.*?url\((.*?)\).*", font, style)
    return (
        '<!doctype html><html lang="en-GB"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{style}</style>'
        f'<body class="alone"><main>{body}</main></body></html>\n'
    )
