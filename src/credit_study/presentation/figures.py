"""Show a matplotlib figure so that it is legible at any width."""

import base64
import html
import io
import math

from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from credit_study.presentation.display import RawOutput, get_quarto_format
from credit_study.presentation.theme import WIDTHS


def show_figure(figure: Figure, alt: str) -> RawOutput:
    """Return `figure` as a cell's output, with the alternative text `alt`.

    A web page gets a second drawing for phones, with the panels stacked.
    """
    plt.close(figure)  # or Jupyter would show it a second time
    wide = _to_svg(figure)
    if get_quarto_format() == "typst":
        image = f'#image(bytes({_quote(wide.decode())}), format: "svg", alt: {_quote(alt)})'
        return RawOutput(image, "typst")
    _stack_panels(figure)
    images = []
    for width, svg in {"wide": wide, "narrow": _to_svg(figure)}.items():
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        images.append(f'<img class="{width}" src="{source}" alt="{html.escape(alt)}">')
    return RawOutput("".join(images))


def _stack_panels(figure: Figure) -> None:
    """Resize `figure` for a phone, with half as many columns of panels."""
    row_count, column_count = figure.axes[0].get_subplotspec().get_geometry()[:2]  # type: ignore[union-attr]
    new_column_count = max(1, column_count // 2)
    new_row_count = math.ceil(len(figure.axes) / new_column_count)
    grid = figure.add_gridspec(new_row_count, new_column_count)
    for index, ax in enumerate(figure.axes):
        ax.set_subplotspec(grid[index])
        ax.tick_params(labelleft=index % new_column_count == 0)
    figure.set_size_inches(WIDTHS["narrow"], figure.get_figheight() * new_row_count / row_count)


def _to_svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=250, metadata={"Date": None, "Creator": None})
    return buffer.getvalue()


def _quote(text: str) -> str:
    """Return `text` as a Typst string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
