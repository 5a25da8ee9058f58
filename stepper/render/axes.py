"""A plot's axes: where the data go in the box, and the ticks and names round them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from stepper.core.data import Floats
from stepper.language.maths import plain
from stepper.language.numbers import Numbers
from stepper.language.words import Words
from stepper.render.shapes import Box, Path, Shape, Text, text_at
from stepper.render.type import (
    LINE,
    SMALLEST,
    fitted,
    folded_width,
    in_two_lines,
    shortened,
    width_of,
)
from stepper.scene.panels import Label
from stepper.scene.plots import Axis, Plot

Tick = tuple[float, Label]
PITCH = 1.04  # the least distance between names side by side, in ems
SLACK = 1.3  # how much longer than it was asked to be an axis of equal scales may get
Marks = tuple[list[Any], list[Text]]  # an axis's grid lines, and what is written at them


class NameStyle(NamedTuple):
    """Of what is written along x."""

    upright: bool
    size: float
    height: float


@dataclass(frozen=True)
class Axes:
    box: Box
    x: Axis
    y: Axis
    names: NameStyle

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


def draw_axes(plot: Plot, box: Box, size: float, words: Words) -> tuple[Axes, list[Shape]]:
    outer, axes = box, _fitted_axes(plot, box, size, words)
    if plot.equal and not plot.bare:  # the grid ends near the data, however the box is shaped
        across = axes.box.width * max(1 - SLACK * plot.x.span / axes.x.span, 0)
        up = axes.box.height * max(1 - SLACK * plot.y.span / axes.y.span, 0)
        across, up = min(across, axes.box.width * 0.6), min(up, axes.box.height * 0.6)
        outer = box.inset(across / 2, up / 2, across / 2, up / 2)
        axes = _fitted_axes(plot, outer, size, words)
    (rows, left), (columns, below) = (
        _y_marks(axes, outer, size, words),
        _x_marks(axes, outer, size, words),
    )
    grid = [Path([line], "faint", 0.8) for line in rows + columns]
    return axes, [*grid, *_apart([*left, *below, *_titles(axes, outer, size)])]


def _fitted_axes(plot: Plot, box: Box, size: float, words: Words) -> Axes:
    """The box less its ticks and titles."""
    x, y = plot.x, plot.y
    whole = box.inset(1.4 * size * bool(y.title), 0.45 * size, 0, 1.25 * size * bool(x.title))
    whole = whole.inset(size, 0.3 * size, size, 0.7 * size) if plot.bare else whole
    left = 0.0
    while True:  # the margin depends on the ticks, and they on the room that it leaves
        inner = whole.inset(left)
        names = _name_style(plot.x, inner, size)
        inner = inner.inset(bottom=names.height + 0.45 * size * (not plot.bare))
        if plot.equal:
            unit = max(plot.x.span / inner.width, plot.y.span / inner.height)
            x, y = _spanning(plot.x, unit * inner.width), _spanning(plot.y, unit * inner.height)
        ticks, own = _y_ticks(y, inner.height, size, words)
        needed = min(_widest(ticks, own), 0.35 * box.width) + 0.4 * size * bool(ticks)
        if needed <= left:
            return Axes(inner, x, y, names)
        left = needed


def _y_ticks(y: Axis, length: float, size: float, words: Words) -> tuple[list[Tick], float]:
    """With their type size."""
    own = _name_size(y.names, length, size)
    return _ticks(y, length, PITCH * own if y.names else 1.45 * size, words), own


def _placed(ticks: list[Tick], axes: Axes, side: int) -> list[Tick]:
    """In pixels along x (side 0) or y (side 1)."""
    places = axes.pixels(np.reshape([at for at, _ in ticks], (-1, 1)))[:, side].tolist()
    return [(place, label) for place, (_, label) in zip(places, ticks, strict=True)]


def _y_marks(axes: Axes, box: Box, size: float, words: Words) -> Marks:
    inner, y, lines, texts = axes.box, axes.y, [], []
    ticks, largest = _y_ticks(y, inner.height, size, words)
    room = inner.x - box.x - 0.3 * size - 1.3 * size * bool(y.title)
    for level, (name, colour, bold) in _placed(ticks, axes, 1):
        text, own = fitted(plain(name), largest, room, bold, 1 if y.names else 0.7)
        texts.append(text_at(inner.x - 0.3 * size, level, text, own, colour, bold, 1))
        lines.append([(inner.x, level), (inner.right, level)])
    return [] if y.names else lines, texts


def _x_marks(axes: Axes, box: Box, size: float, words: Words) -> Marks:
    inner, x, lines, texts = axes.box, axes.x, [], []
    (upright, own, height), top = axes.names, inner.bottom + 0.45 * size
    pitch = PITCH * own
    if not x.names:
        pitch = max(3 * size, _widest(_ticks(x, 5, 1, words), size) + 1.5 * size)
    for across, (name, colour, bold) in _placed(_ticks(x, inner.width, pitch, words), axes, 0):
        if upright:
            run = text_at(0, 0, shortened(plain(name), own, height, bold), own, colour, bold)
            left = min(across, box.right - own / 2) + 0.29 * own
            texts.append(run._replace(x=left, y=top + run.width, upright=True))
        else:
            room = inner.width / len(x.names) - 0.3 * own if height > size else math.inf
            for turn, line in enumerate(in_two_lines(plain(name), own, room, bold)):
                run = text_at(
                    across, top + (0.45 + LINE * turn) * own, line, own, colour, bold, 0.5
                )
                texts.append(run._replace(x=min(max(run.x, box.x), box.right - run.width)))
        lines.append([(across, inner.y), (across, inner.bottom)])
    return [] if x.names else lines, texts


def _titles(axes: Axes, box: Box, size: float) -> Iterator[Text]:
    across, up = axes.box.middle
    if axes.x.title:
        text, own = fitted(axes.x.title, size, axes.box.width)
        yield text_at(across, box.bottom - 0.6 * size, text, own, "muted", align=0.5)
    if axes.y.title:
        run = text_at(0, 0, *fitted(axes.y.title, size, axes.box.height), "muted")
        yield run._replace(x=box.x + 0.8 * size, y=up + run.width / 2, upright=True)


def _apart(texts: list[Text]) -> list[Text]:
    """Without any tick that the edge of the box has pushed into its neighbour."""
    kept: list[tuple[Text, Box]] = []
    for text in texts:
        box = text.box
        if not kept or not kept[-1][1].meets(box):
            kept.append((text, box))
    return [text for text, _ in kept]


def _spanning(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return replace(axis, low=middle - span / 2, high=middle + span / 2)


def _widest(ticks: Sequence[Tick], size: float) -> float:
    # Names are measured bold, so that the axes stay put when one is stressed.
    return max((width_of(plain(t.text), size, t.colour != "muted") for _, t in ticks), default=0)


def _name_size(names: Sequence[Label], length: float, size: float) -> float:
    fits = length / max(len(names), 1) / PITCH
    return min(size, int(fits)) if fits >= SMALLEST - 2 else min(size, SMALLEST + 2)


def _name_style(axis: Axis, box: Box, size: float) -> NameStyle:
    if not axis.names:
        return NameStyle(False, size, size * (axis.ticks != "none"))
    sample = axis.names[:: len(axis.names) // 200 + 1]
    texts, pitch = [plain(name.text) for name in sample], box.width / len(axis.names)
    widest = max(width_of(text, 1, True) for text in texts)
    level = min(size, int(pitch / (widest + 0.15)))
    folded = min(size, int(pitch / (max(map(folded_width, texts)) + 0.4)))
    if max(level, folded) >= min(size, max(0.7 * size, SMALLEST + 1)):
        fold = folded > level + 2 or level < SMALLEST
        return (
            NameStyle(False, folded, size + LINE * folded)
            if fold
            else NameStyle(False, level, size)
        )
    # Smaller type comes first, then more of the plot's height, and only then is a name cut.
    modest = max(int(0.5 * box.height / widest), SMALLEST)
    own = min(_name_size(axis.names, box.width, size), modest)
    return NameStyle(True, own, min(widest * own, 0.62 * box.height))


def _ticks(axis: Axis, length: float, pitch: float, words: Words) -> list[Tick]:
    if axis.names:
        stride = math.ceil(len(axis.names) * pitch / length - 1e-9)
        return [(at, axis.names[at]) for at in range(0, len(axis.names), max(stride, 1))]
    if axis.ticks == "none":
        return []
    bins = max(2, min(int(length / pitch), 8))
    low, high = sorted((axis.low, axis.high))
    return _numbered(max(low, axis.least_tick), high, bins, axis.ticks == "whole", words)


@lru_cache(500)
def _numbered(low: float, high: float, bins: int, whole: bool, words: Words) -> list[Tick]:
    locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 2)
    values = locator.tick_values(low, high)
    step = values[1] - values[0]
    numbers = Numbers(Words(words.language), max(0, -math.floor(math.log10(step) + 1e-9)))
    huge = step >= 1e6 and max(-low, high) < 100 * step
    return [
        (at, Label(numbers.scientific(at, 2) if huge and at else numbers.text(at), "muted"))
        for at in (round(value / step) * step for value in values)
        if low - 1e-9 * step <= at <= high + 1e-9 * step
    ]
