"""Publish the code as pages, so that an exhibit can link to the function behind it."""

import ast
import re
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from credit_study import analysis, study
from credit_study.report import standalone
from credit_study.report.text import escape

PACKAGES = [Path(analysis.__file__).parent, Path(study.__file__).parent]


def address(function: str) -> str:
    """study.sample.Sample.swap is at code/study/sample.html#Sample.swap."""
    module, name = re.split(r"\.(?=[A-Z]|\w+$)", function, maxsplit=1)
    return f"code/{module.replace('.', '/')}.html#{name}"


def write_source(title: str, site: Path) -> None:
    formatter = HtmlFormatter(nowrap=True, style="xcode")
    colours = f"<style>{''.join(formatter.get_token_style_defs('pre'))}</style>"
    paths = {p: p.relative_to(root.parent) for root in PACKAGES for p in root.rglob("*.py")}
    for path, name in paths.items():
        home = f'<nav><a href="{"../" * len(name.parts)}index.html">← {escape(title)}</a></nav>'
        code = _anchored(path.read_text("utf-8"), formatter)
        body = f'{colours}{home}<h1>{name.as_posix()}</h1><pre class="module">{code}</pre>'
        page = site / "code" / name.with_suffix(".html")
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(standalone.page(name.as_posix(), body, fonts=False), "utf-8")


def _anchored(code: str, formatter: HtmlFormatter) -> str:
    lines = highlight(code, PythonLexer(stripnl=False), formatter).split("\n")
    module = ast.parse(code)
    classes = {f"{node.name}.": node for node in module.body if isinstance(node, ast.ClassDef)}
    for prefix, owner in ({"": module} | classes).items():
        for node in owner.body:
            if isinstance(node, ast.FunctionDef):
                at = node.lineno - 1
                lines[at] = f'<span id="{prefix}{node.name}">{lines[at]}</span>'
    return "\n".join(lines)
