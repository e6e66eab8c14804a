"""Execute the pages without Quarto, to read every sentence and draw every figure quickly."""

import ast
import html
import re
from pathlib import Path

from credit_study.presentation.display import RawOutput

ROOT = Path(__file__).parent.parent
CHAPTERS = "decision data experiments threshold money fairness results scorecard appendix"
PAGE_NAMES = ["index", *(f"chapters/{name}" for name in CHAPTERS.split()), "MODEL_CARD"]
PAGES = [page for name in PAGE_NAMES if (page := ROOT / f"{name}.qmd").exists()]
CODE = re.compile(r"```\{python\}\n(.*?)\n```|`\{python\} ([^`]+)`", re.DOTALL)


def run_cell(source, namespace):
    """As in Jupyter, a cell's value is that of its last expression."""
    cell = ast.parse(source)
    last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, "<cell>", "exec"), namespace)
    return eval(ast.unparse(last), namespace) if last else None


def to_text(output):
    if not isinstance(output, RawOutput):
        return "" if output is None else str(output)
    markup = re.sub(r"(?s)<script.*?</script>|\n", "", output.markup)
    markup = re.sub(r"</t[dh]>", " | ", markup).replace("</tr>", "\n")
    return html.unescape(re.sub(r"<[^>]*>| {2,}", "", markup))


def to_inline_text(value):
    """Quarto prints a value's repr, without a string's quotes, and an empty string as code."""
    assert value != "", "an inline expression must not be empty"
    return repr(value)[1:-1] if isinstance(value, str) else repr(value)


def read_page(page):
    """Return the text of `page`, under the study.yml of the working directory."""
    namespace = {}

    def execute(code):
        if code[1]:
            return to_text(run_cell(code[1], namespace))
        return to_inline_text(eval(code[2], namespace))

    return CODE.sub(execute, page.read_text())
