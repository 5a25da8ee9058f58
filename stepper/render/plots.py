"""A plot's layers as shapes, with every label clear of the others."""

import math
from collections.abc import Iterator

import numpy as np

from stepper.core.data import Floats
from stepper.render.axes import Axes
from stepper.render.labels import Labeller
from stepper.render.shapes import Box, Path, Shape
from stepper.scene.panels import Colour, Label, tone
from stepper.scene.plots import Area, Hull, Lines, Note, Plot, Points

MOST_POINTS = 2_000


def _polygon(corners: int, turn: float, radius: float, waist: float = 1) -> Floats:
    angles = 2 * np.pi * (np.arange(corners) + turn) / corners
    radii = radius * np.where(np.arange(corners) % 2, waist, 1)
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None]


CIRCLE = _polygon(16, 0, 1)
OUTWARDS = _polygon(16 * 9, -4, 1)
NEAREST_CORNERS = CIRCLE.repeat(9, axis=0)  # to each of those directions
# Seven markers against eight colours, so that 56 clusters all differ.
MARKERS = (
    _polygon(4, 0.5, 1.3),
    _polygon(3, 0, 1.4),
    _polygon(4, 0, 1.3),
    _polygon(3, 0.5, 1.4),
    _polygon(10, 0, 1.45, 0.5),
    _polygon(5, 0, 1.15),
    _polygon(8, 0, 1.5, 0.45),
)
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])


def marker(xy: Floats, colour: Colour, radius: float) -> Path:
    """A cluster's own marker at each place, or a disc for objects in none."""
    if isinstance(colour, str) or radius < 3:
        return Path(np.repeat(xy[:, None], 2, axis=1), colour, 2 * radius)
    return Path(xy[:, None] + radius * MARKERS[colour % len(MARKERS)], colour, 0, 1)


def draw_layers(plot: Plot, axes: Axes, box: Box, size: float) -> list[Shape]:
    count = max((len(layer.xy) for layer in plot.layers if isinstance(layer, Points)), default=0)
    radius = min(size / 2.8, max(1.6, 0.075 * math.sqrt(box.width * box.height / max(count, 1))))
    labels = Labeller(box if plot.bare else axes.box.inset(top=-0.4 * size))
    shapes: list[Shape] = []
    for layer in plot.layers:
        xy = axes.pixels(layer.xy)
        if not xy.size:
            continue
        match layer:
            case Points():
                shapes += _points(layer, xy, radius)
                labels.avoid(xy, radius * (0.5 if layer.kind == "small" else 1))
            case Lines():
                xy = _inside(xy, axes.box)
                shapes += _lines(layer, xy)
                labels.avoid_lines(xy)
            case Area():
                shapes.append(
                    Path(_inside(xy, axes.box), layer.colour, 2 * layer.outline, layer.opacity)
                )
            case Hull():
                shapes.append(Path([_hull(xy, 1.6 * radius + 5)], layer.colour, 0, 0.14))
    own = size if count <= 8 else min(size, 17 if count <= 20 else 15)
    for layer in plot.layers:
        if isinstance(layer, Points) and layer.labels:
            shapes += _names(layer, axes, labels, radius, own)
    for layer in plot.layers:
        if isinstance(layer, Note):
            label = Label(layer.text, layer.colour)
            shapes += labels.note(label, axes.pixels(layer.xy), size, layer.optional)
    return shapes


def _names(
    points: Points, axes: Axes, labels: Labeller, radius: float, size: float
) -> Iterator[Shape]:
    centre = points.kind == "centre"
    gap = 1.5 * radius + 2 + 3 * centre
    for row, text in points.labels.items():
        colour = tone(points.clusters[row]) if centre and points.clusters is not None else "ink"
        label, place = Label(text, colour, centre), axes.pixels(points.xy[row])
        if points.named_below:
            yield from labels.below(label, place, gap, size)
        else:
            yield from labels.name(label, place, gap, size, moving=centre)


def _points(points: Points, xy: Floats, radius: float) -> Iterator[Shape]:
    stride = len(xy) // MOST_POINTS + 1
    shown = xy[::stride]
    clusters = (
        np.full(len(shown), -1)
        if points.clusters is None
        else np.asarray(points.clusters)[::stride]
    )
    for cluster in np.unique(clusters).tolist():
        places, colour = shown[clusters == cluster], tone(cluster, "muted")
        if points.kind == "centre":
            arms = (places[:, None, None] + max(radius, 6.5) * CROSS).reshape(-1, 2, 2)
            yield from (Path(arms, "paper", 8), Path(arms, colour, 4))
        else:
            yield marker(places, colour, radius * (0.55 if points.kind == "small" else 1))
    if len(points.ringed):
        ring = np.vstack([CIRCLE, CIRCLE[:1]]) * (1.4 * radius + 3.5)
        yield Path(xy[list(points.ringed[:200])][:, None] + ring, "read", 2.5)


def _inside(xy: Floats, box: Box) -> Floats:
    """As lines × points × 2, kept within the axes."""
    xy = np.clip(xy, (box.x - 2, box.y - 2), (box.right + 2, box.bottom + 2))
    return xy.reshape(-1, *xy.shape[-2:])


def _lines(lines: Lines, xy: Floats) -> Iterator[Shape]:
    if len(xy) > 200:  # many fall on the same pixels
        rounded = np.ascontiguousarray(xy.round().astype(np.int16).reshape(len(xy), -1))
        xy = xy[np.unique(rounded.view(f"V{rounded[0].nbytes}"), return_index=True)[1]]
    yield Path(xy, lines.colour, lines.width, dashed=lines.dashed)
    if lines.arrow:
        along = xy[:, -1] - xy[:, -2]
        length = np.hypot(*along.T)[:, None]
        along = along / np.maximum(length, 1e-9) * np.minimum(length, 7 + 2 * lines.width)
        base, side = xy[:, -1] - along, along[:, ::-1] * (0.45, -0.45)
        yield Path(np.stack([base + side, xy[:, -1], base - side], axis=1), lines.colour, 1, 1)


def _hull(xy: Floats, reach: float) -> Floats:
    """Once round the points: the outermost in each direction, moved outwards by `reach`."""
    if len(xy) > 32:
        xy = xy[(OUTWARDS[::4] @ xy.T).argmax(axis=1)]
    around = xy[(OUTWARDS @ xy.T).argmax(axis=1)] + reach * NEAREST_CORNERS
    return around[np.append(True, (around[1:] != around[:-1]).any(axis=1))]
