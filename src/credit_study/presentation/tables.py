"""Show a great-tables table in the report's theme."""

import itertools
from collections.abc import Callable

from great_tables import GT, loc, style

from credit_study.presentation.display import RawOutput
from credit_study.presentation.formats import format_percent

_table_numbers = itertools.count(1)


def show_table(*tables: GT, bold_rows: list[int] | None = None) -> RawOutput:
    """Return `tables` as a cell's output, side by side if there are several.

    The site's style sheet and the PDF's template theme every table, so each one's own CSS is
    dropped. Styles from `tab_style` are kept.
    """
    parts = []
    for table in tables:
        table = table.with_id(f"gt-{next(_table_numbers)}")
        table = table.tab_style(style.text(weight="bold"), loc.body(rows=bold_rows or []))
        markup = table.tab_options(quarto_disable_processing=True).as_raw_html()
        markup = markup[markup.index("<table") : markup.rindex("</table>")] + "</table>"
        parts.append(
            f'<div class="scroll" tabindex="0" role="group" aria-label="Table">{markup}</div>'
        )
    return RawOutput(f'<div class="tables">{"".join(parts)}</div>')


def format_estimate(
    value: float, low: float, high: float, format_value: Callable[[float], str] = format_percent
) -> str:
    """Return a table cell with `value` above its interval. Pass the column to `GT.fmt(str)`."""
    if not low < high:
        return format_value(value)
    return f"{format_value(value)} <small>{format_value(low)} to {format_value(high)}</small>"
