"""One theme for every figure, and the marks that several figures share."""

import base64
import hashlib
import io
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import style, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from credit_study.presentation.theme import BLUE, GREEN, INK, THEME, WIDTHS
from credit_study.report import GENERATED, THIS_RENDER, labels
from credit_study.report.exhibit import Exhibit
from credit_study.report.text import attribute, typst_string
from credit_study.study import formats
from credit_study.study.results import PricedBy, Record

LISTS = {PricedBy.COUNT: BLUE, PricedBy.EXPOSURE: GREEN, PricedBy.HEDGED: INK}


@contextmanager
def themed(*, outlines: bool = True) -> Iterator[None]:
    """The report's look, with no warning of letters that its font lacks."""
    letters = {"svg.fonttype": "path" if outlines else "none"}
    with style.context([THEME, letters]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        yield


def is_latin(text: str) -> bool:
    """Whether the bundled font can be relied on to draw it."""
    return all(letter < "\u0500" or "\u2000" <= letter < "\u2300" for letter in text)


@dataclass(frozen=True)
class Figure(Exhibit):
    """Its words also hold its `alt` text. `draw` gets one Axes for each panel."""

    draw: Callable[..., None]
    panels: int = 1
    across: int = 2
    height: float = 2.4  # of one row of panels
    kind = "fig"

    @property
    def alt(self) -> str:
        return self.words("alt")

    def canvas(self, medium: str) -> Canvas:
        across = min(self.panels, max(1, self.across // 2) if medium == "narrow" else self.across)
        down = (self.panels + across - 1) // across
        with themed():
            canvas = Canvas((WIDTHS[medium], self.height * down), layout="constrained")
            self.draw(*(canvas.add_subplot(down, across, at + 1) for at in range(self.panels)))
            labels.settle(canvas)
        return canvas

    def svg(self, medium: str) -> str:
        canvas, drawn = self.canvas(medium), io.StringIO()
        # Outlines look the same everywhere, but other scripts need the reader's own fonts.
        written = "".join(text.get_text() for text in canvas.findobj(Text))
        with themed(outlines=is_latin(written)):
            canvas.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
        return drawn.getvalue()

    def _saved(self, medium: str) -> Path:
        """Named for its content, so that no browser shows an old chart in its place."""
        drawn = self.svg(medium).encode()
        path = GENERATED / "figures" / f"{self.id}-{hashlib.sha256(drawn).hexdigest()[:10]}.svg"
        path.write_bytes(drawn)
        return path

    def _images(self, *addresses: str) -> str:
        """A drawing for wide screens and one for narrow; the style sheet shows one of them."""
        alt, images = attribute(self.alt), zip(WIDTHS, addresses, strict=True)
        return "".join(f'<img class="{medium}" src="{at}" alt="{alt}">' for medium, at in images)

    @property
    def _on_site(self) -> Path:
        """The folder with this render's drawings of the figure, which the PDF need not repeat."""
        return THIS_RENDER / hashlib.sha256(f"{self.id}{self.note}{self.alt}".encode()).hexdigest()

    def html(self) -> str:
        wide, narrow = map(self._saved, WIDTHS)
        self._on_site.mkdir(parents=True, exist_ok=True)
        shutil.copy(wide, self._on_site)
        return self._images(f"/{wide.as_posix()}", f"/{narrow.as_posix()}")

    def embedded(self) -> str:
        packed = (base64.b64encode(self.svg(medium).encode()).decode() for medium in WIDTHS)
        return self._images(*(f"data:image/svg+xml;base64,{one}" for one in packed))

    def typst(self) -> str:
        drawn = list(self._on_site.glob("*"))  # if pages drew it in two ways, either may be wrong
        path = drawn[0] if len(drawn) == 1 else self._saved("wide")
        return f'#image("/{path.as_posix()}", alt: {typst_string(self.alt)})'


def frame(axes: Axes, x: str = "", y: str = "", *, shares: str = "", title: str = "") -> None:
    """Label the axes. `shares` names those, of x and y, that show percentages."""
    axes.set(xlabel=x, ylabel=y, title=title)
    axes.grid(axis="y")
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if isinstance(axis.get_major_formatter(), ticker.ScalarFormatter):
            axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
            axis.set_major_formatter(_as_share if name in shares else _as_amount)


def _as_amount(value: float, _: float) -> str:
    return formats.amount(round(value, 9))


def _as_share(value: float, place: float) -> str:
    return _as_amount(100 * value, place) + "%"


def short(name: str, most: int = 30) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def rows(axes: Axes, names: Sequence[str], most: int = 30) -> None:
    """Name a line for each, from the top down."""
    axes.set_yticks(range(len(names)), [short(name, most) for name in names], color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)


def bars(
    axes: Axes,
    names: Sequence[str],
    values: Sequence[float],
    texts: Sequence[str],
    colors: Any = BLUE,
) -> None:
    """Horizontal bars, each with its figure at its end."""
    axes.barh(range(len(names)), values, 0.68, color=colors)
    rows(axes, names)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    for place, (value, text) in enumerate(zip(values, texts, strict=True)):
        labels.at_end(axes, text, max(value, 0), place)


def to_frame(records: Sequence[Record], *names: str) -> pd.DataFrame:
    """Return the fields `names` as the module's plots take them, with `_low` and `_high` ends."""
    columns = {}
    for name in names:
        values = columns[name] = [getattr(record, name) for record in records]
        for end in ("low", "high"):
            columns[f"{name}_{end}"] = [getattr(value, end, None) for value in values]
    return pd.DataFrame(columns, dtype=float)


def dots(axes: Axes, points: Sequence[tuple[str, float, float, str]]) -> None:
    """Mark and name (text, x, y, colour) points."""
    for text, x, y, color in points:
        axes.plot(x, y, "o", color=color, markeredgewidth=0, markersize=6, alpha=0.9, zorder=4)
        labels.near(axes, text, x, y, color)


def share_rows(panels: Sequence[Axes]) -> None:
    """Panels that stand side by side need their rows named only once."""
    for axes in panels:
        place = axes.get_subplotspec()
        axes.tick_params(labelleft=bool(place and place.is_first_col()))
