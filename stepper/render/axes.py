"""A plot's axes: where the data go in the box, and the ticks and titles round them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.language.words import Words
from stepper.render.shapes import Box, Path, Shape, Text, text_at
from stepper.render.ticks import Ticks, ticks_across, ticks_up
from stepper.render.type import LINE, width_of, wrapped
from stepper.scene.plots import Axis, Plot

LEAST_FILLED = 0.3  # of a side of the plot: equal scales that leave the data less make a strip
GAP = 0.35  # ems between the plot and its ticks


@dataclass(frozen=True)
class Axes:
    box: Box
    x: Axis
    y: Axis

    def pixels(self, xy: Any) -> Floats:
        corner, stretch, origin = self._mapping
        return corner + (np.asarray(xy, float) - origin) * stretch

    def data(self, pixels: Any) -> Floats:
        corner, stretch, origin = self._mapping
        return origin + (np.asarray(pixels, float) - corner) / stretch

    @cached_property
    def _mapping(self) -> Floats:
        box, x, y = self.box, self.x, self.y
        stretch = box.width / x.span, -box.height / y.span
        return np.array([(box.x, box.bottom), stretch, (x.low, y.low)])


def settled(plot: Plot, box: Box, size: float) -> Plot:
    """With unequal scales, and a caption that says so, if equal ones would waste the box."""
    if not plot.stretched:
        return plot
    inner = box.inset(3.5 * size, 1.8 * size, 0, 2.6 * size).padded(-plot.margin * size)
    shape = plot.x.span / plot.y.span * max(inner.height, 1) / max(inner.width, 1)
    if plot.equal and min(shape, 1 / shape) >= LEAST_FILLED:
        return plot
    return replace(plot, equal=False, caption=(plot.caption + plot.stretched).strip(), stretched="")


def draw_axes(plot: Plot, box: Box, size: float, words: Words) -> tuple[Axes, list[Shape]]:
    x, y = (replace(axis, names=tuple(axis.names)) for axis in (plot.x, plot.y))
    axes, shapes = _drawn(Plot("", "", x, y, (), plot.equal, margin=plot.margin), box, size, words)
    return axes, list(shapes)


@lru_cache(200)  # most frames have the axes of the one before
def _drawn(plot: Plot, box: Box, size: float, words: Words) -> tuple[Axes, list[Shape]]:
    inner, titles = _titled(plot, box, size)
    if plot.bare:
        return _mapped(plot, inner.inset(size / 2, 0.3 * size, size / 2, 0.3 * size), size), titles
    inner, left, below = inner.inset(top=0.45 * size), 0.0, size * (plot.x.ticks != "none")
    while True:  # the margins depend on the ticks, and they on the room that the margins leave
        axes = _mapped(plot, inner.inset(left, bottom=below + 0.45 * size), size)
        across = ticks_across(plot.x, axes.box.width / axes.x.span, inner.height, size, words)
        up = ticks_up(plot.y, axes.box.height / abs(axes.y.span), inner.width, size, words)
        beside = up.depth + GAP * size if up.marks else 0
        if beside <= left and across.depth <= below:
            break
        left, below = max(left, beside), max(below, across.depth)
    if titles and plot.x.title:
        titles = [_centred(run, axes.box, box) if run.y > inner.bottom else run for run in titles]
    written = [*_y_marks(up, axes, size), *_apart(_x_marks(across, axes, box))]
    return axes, [*_grid(across, up, axes), *written, *titles]


def _titled(plot: Plot, box: Box, size: float) -> tuple[Box, list[Any]]:
    """The box less the axes' titles. That of y lies on top if it is too long to stand."""
    runs, pitch = [], LINE * size
    if width_of(plot.y.title, size) > box.height:
        for line in wrapped(f"↑ {plot.y.title}", size, box.width):
            runs.append(text_at(box.x, box.y + pitch / 2, line, size, "muted"))
            box = box.inset(top=pitch)
    elif plot.y.title:
        run = text_at(0, 0, plot.y.title, size, "muted")
        foot = max(box.middle[1] - size + run.width / 2, box.y + run.width)
        runs.append(run._replace(x=box.x + 0.8 * size, y=foot, upright=True))
        box = box.inset(1.3 * size)
    for line in reversed(wrapped(plot.x.title, size, box.width)):
        runs.append(text_at(box.middle[0], box.bottom - pitch / 2, line, size, "muted", align=0.5))
        box = box.inset(bottom=pitch)
    return box, runs


def _centred(run: Text, under: Box, within: Box) -> Text:
    if run.upright:
        return run
    return run._replace(x=min(under.middle[0] - run.width / 2, within.right - run.width))


def _mapped(plot: Plot, box: Box, size: float) -> Axes:
    """Axes that fill the box and hold the plot's ranges within its margin."""
    box = box._replace(width=max(box.width, 1), height=max(box.height, 1))
    inner = box.padded(-min(plot.margin * size, box.width / 4, box.height / 4))
    across, up = plot.x.span / inner.width, plot.y.span / inner.height
    if plot.equal:
        across = up = max(across, up)
    elif not plot.margin:
        return Axes(box, plot.x, plot.y)
    return Axes(box, _spanning(plot.x, across * box.width), _spanning(plot.y, up * box.height))


def _spanning(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return replace(axis, low=middle - span / 2, high=middle + span / 2)


def _places(ticks: Ticks, axes: Axes, side: int) -> list[float]:
    """In pixels along x (side 0) or y (side 1)."""
    values = np.reshape([mark.at for mark in ticks.marks], (-1, 1))
    return list(axes.pixels(values)[:, side].tolist())


def _grid(across: Ticks, up: Ticks, axes: Axes) -> Iterator[Shape]:
    box, lines = axes.box, []
    if not axes.y.names:
        lines += [[(box.x, y), (box.right, y)] for y in _places(up, axes, 1)]
    if not axes.x.names:
        lines += [[(x, box.y), (x, box.bottom)] for x in _places(across, axes, 0)]
    if lines:
        yield Path(lines, "faint", 0.8)


def _y_marks(ticks: Ticks, axes: Axes, size: float) -> Iterator[Text]:
    right, pitch = axes.box.x - GAP * size, LINE * ticks.size
    for y, (_, lines, colour, bold) in zip(_places(ticks, axes, 1), ticks.marks, strict=True):
        for turn, line in enumerate(lines):
            level = y + pitch * (turn - (len(lines) - 1) / 2)
            yield text_at(right, level, line, ticks.size, colour, bold, 1)


def _x_marks(ticks: Ticks, axes: Axes, box: Box) -> Iterator[Text]:
    size = ticks.size
    top, pitch = axes.box.bottom + 0.45 * size, LINE * size
    for x, (_, lines, colour, bold) in zip(_places(ticks, axes, 0), ticks.marks, strict=True):
        for turn, line in enumerate(lines):
            run = text_at(x, top + 0.45 * size + pitch * turn, line, size, colour, bold, 0.5)
            if ticks.upright:
                left = min(x, box.right - size / 2) + pitch * (turn - (len(lines) - 1) / 2)
                yield run._replace(x=left + 0.29 * size, y=top + run.width, upright=True, align=1)
            else:
                yield run._replace(x=min(max(run.x, box.x), box.right - run.width))


def _apart(runs: Iterator[Text]) -> Iterator[Text]:
    """Without any tick that the edge of the box has pushed into its neighbour."""
    last = None
    for run in runs:
        box = run.box
        if last is None or not last.meets(box):
            last = box
            yield run
