"""Place labels once a chart's layout is known, so that each is clear of all but its own mark."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.path import Path
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

NEAR, AT_END = "near", "at-end"
# Right and left; then above and below, centred, flush with the point, or off its corner.
SIDES = np.array([(1, 0), (-1, 0), *itertools.product((0, 0.8, -0.8, 1, -1), (1, -1))])
GAPS = (4.5, 12, 22, 34, 48, 64)  # in points; at any but the first, a label gets a leader line
CLEAR = 6  # points between a label and any mark but its own; twice as many with no leader
DOT = np.array([(-4, 0), (4, 0), (0, 4), (0, -4)])  # a stroke across a dot, in pixels
BACKING = {"facecolor": "white", "linewidth": 0, "pad": 1}  # over the grid, under the data
LEADER = {"arrowstyle": "-", "color": "#68727b", "shrinkA": 0, "shrinkB": 3, "linewidth": 0.6}


def near(axes: Axes, text: str, x: float, y: float, color: str) -> None:
    """Name a point, on whichever side is clear."""
    if math.isfinite(x) and math.isfinite(y):
        _annotate(axes, text, x, y, (0, 0), gid=NEAR, ha="center", color=color)


def at_end(axes: Axes, text: str, x: float, y: float) -> None:
    """Write to the right of a point. The axis grows to make room."""
    _annotate(axes, text, x if math.isfinite(x) else 0, y, (4, 0), gid=AT_END)


def _annotate(
    axes: Axes, text: str, x: float, y: float, shift: tuple[int, int], **style: Any
) -> None:
    label = axes.annotate(text, (x, y), shift, textcoords="offset points", va="center", **style)
    label.set(in_layout=False, zorder=1.5, bbox=BACKING)


def settle(canvas: Canvas) -> None:
    FigureCanvasAgg(canvas)
    if engine := canvas.get_layout_engine():
        engine.execute(canvas)
    canvas.set_layout_engine(None)
    for axes in canvas.axes:
        own = [text for text in axes.texts if isinstance(text, Annotation)]
        for label in own:
            if label.get_gid() == AT_END:
                _make_room(axes, label)
        _place(axes, [label for label in own if label.get_gid() == NEAR])


def _make_room(axes: Axes, label: Annotation) -> None:
    left, right = axes.get_xlim()
    spare = 1 - (label.get_window_extent().width + 8) / axes.bbox.width
    axes.set_xlim(left, max(right, left + (label.xy[0] - left) / max(spare, 0.2)))


def strokes(axes: Axes) -> list[Path]:
    """Every line and dot, in pixels."""
    axes.get_xlim()  # applies any scaling that is pending
    paths = []
    for line in axes.lines:
        path = line.get_transform().transform_path(line.get_path())
        if line.get_linestyle() != "None":
            paths.append(path)
        if line.get_marker() != "None":
            paths += [Path(centre + DOT) for centre in np.asarray(path.vertices)]
    for drawn in axes.collections:
        if isinstance(drawn, LineCollection):
            paths += [drawn.get_transform().transform_path(path) for path in drawn.get_paths()]
    return [path for path in paths if np.isfinite(np.asarray(path.vertices)).any()]


class Spot(NamedTuple):
    """Where a label could go, in pixels, and how badly it fits the chart there."""

    box: Bbox
    leader: Path
    led: bool  # whether the leader is drawn
    misfit: float

    def clashes(self, other: Spot) -> int:
        cut = self.leader.intersects_bbox(other.box) + other.leader.intersects_bbox(self.box)
        crossed = self.leader.intersects_path(other.leader, filled=False)
        return 6 * self.box.overlaps(other.box) + 3 * cut + crossed


def _place(axes: Axes, labels: list[Annotation]) -> None:
    fixed = [text.get_window_extent() for text in axes.texts if text not in labels]
    choices = [(label, list(_spots(axes, label, fixed))) for label in labels]
    chosen, _ = min(_arranged(choices), _arranged(choices[::-1]), key=lambda found: found[1])
    for label, spot in chosen.items():
        shift = spot.box.get_points().mean(axis=0) - axes.transData.transform(label.xy)
        label.xyann = tuple(shift * 72 / axes.figure.dpi)
        if spot.led:
            start = tuple(axes.transData.inverted().transform(spot.leader.vertices)[0])
            axes.annotate("", label.xy, start, arrowprops=LEADER)


def _arranged(choices: list[tuple[Annotation, list[Spot]]]) -> tuple[dict[Annotation, Spot], float]:
    """Each label in turn takes its best spot given the others', twice over; and the faults left."""
    chosen: dict[Annotation, Spot] = {}
    least: dict[Annotation, float] = {}
    for label, spots in choices * 2:
        least[label], rest = math.inf, [spot for one, spot in chosen.items() if one is not label]
        for spot in (spot for spot in spots if spot.misfit < least[label]):
            if (fault := spot.misfit + sum(map(spot.clashes, rest))) < least[label]:
                least[label], chosen[label] = fault, spot
    return chosen, sum(least.values())


def _spots(axes: Axes, label: Annotation, fixed: list[Bbox]) -> Iterator[Spot]:
    lines, point = strokes(axes), axes.figure.dpi / 72
    centred, anchor = label.get_window_extent().padded(3, 1.5), axes.transData.transform(label.xy)
    others = [one for one in lines if not _touches(Bbox([anchor - 1, anchor + 1]), [one])]
    for gap, side in itertools.product(GAPS, SIDES):
        away = np.trunc(side) / np.hypot(*np.trunc(side))
        box = centred.translated(*(side * np.array(centred.size) / 2 + away * gap * point))
        start = np.clip(anchor, box.min, box.max)
        leader = Path([start, anchor + (start - anchor) * 3.5 / gap])  # short of the dot
        outside = not (axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max))
        covered = box.count_overlaps(fixed) + _touches(box, lines)
        beside = _touches(box.padded(point * (CLEAR if gap > GAPS[0] else 2 * CLEAR)), others)
        crossed = sum(leader.intersects_path(one, filled=False) for one in lines)
        misfit = 8 * outside + 6 * covered + 3 * crossed + beside + gap / 80
        yield Spot(box, leader, gap > GAPS[0] or beside, misfit)


def _touches(box: Bbox, lines: list[Path]) -> bool:
    return any(line.intersects_bbox(box, filled=False) for line in lines)
