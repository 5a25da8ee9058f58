"""A plot's layers as shapes. A point's label is in its marker, or tied to it by a line."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from stepper.core.data import Floats
from stepper.measures.polygons import within
from stepper.render.axes import Axes
from stepper.render.labels import (
    DOT,
    NO_SEGMENTS,
    Labeller,
    Placed,
    Wanted,
    crossed,
    place_names,
)
from stepper.render.markers import cross, disc, hull, marker, ring
from stepper.render.shapes import Box, Path, Rect, Shape, Text
from stepper.render.typeset import typeset
from stepper.scene.panels import Colour, Label, tone
from stepper.scene.plots import Area, Callout, Hull, Lines, Plot, Points, segments_of

MOST_POINTS, MOST_RINGS = 2_000, 200
MOST_AVOIDED = 300  # points, or the corners of a set of lines; among more, a label has a ground
FEW_CORNERS = 20
WIDEST_IN_DISC = 1.5  # ems: two digits, or a Chinese character


class Tag(NamedTuple):
    """The label of one point, in its place."""

    label: Label
    size: float
    placed: Placed
    fill: Colour | None = None  # of the disc that it stands in
    glides: str = ""  # the name of what it moves with


def draw_layers(plot: Plot, axes: Axes, box: Box, size: float) -> list[Shape]:
    return _Painter(plot, axes, box, size).shapes()


class _Painter:
    def __init__(self, plot: Plot, axes: Axes, box: Box, size: float) -> None:
        self.plot, self.axes, self.size = plot, axes, size
        self.room = box if plot.bare else axes.box.inset(top=-0.4 * size)
        self.layers = {
            layer: xy for layer in plot.layers if (xy := axes.pixels(layer.xy)).size
        }  # each in pixels
        self.points = [layer for layer in self.layers if isinstance(layer, Points)]
        count = max((len(layer.xy) for layer in self.points), default=1)
        self.crowded = count > MOST_AVOIDED
        self.radius = min(size / 2.8, max(1.6, 0.075 * math.sqrt(box.width * box.height / count)))
        self.name_size = min(size, 22 if count <= 10 else 18 if count <= 15 else 16)
        self.discs = {layer: self._disc_radius(layer) for layer in self.points}
        self.tags = self._names()

    def shapes(self) -> list[Shape]:
        lines = self._segments()
        tags = [*self.tags.values(), *self._moving_tags(lines)]
        shapes: list[Shape] = []
        for layer, xy in self.layers.items():
            match layer:
                case Points():
                    shapes += self._markers(layer, xy)
                case Lines():
                    for piece in _visible(xy, self.axes.box):
                        shapes += _lines(layer, _inside(piece, self.axes.box))
                case Area():
                    outline = _cropped(xy, self.axes.box)
                    shapes.append(Path(outline, layer.colour, 2 * layer.outline, layer.opacity))
                case Hull():
                    reach = max([1.6 * self.radius, *self.discs.values()]) + 5
                    shapes.append(Path([hull(xy, reach)], layer.colour, 0, 0.14))
        for tag in tags:
            shapes += _gliding(_leader(tag), tag.glides)
        if leaders := [tag.placed.leader for tag in tags if tag.placed.leader is not None]:
            lines = np.concatenate([lines, _short_of_the_end(np.array(leaders))])
        boxes = np.reshape([tag.placed.box for tag in tags], (-1, 4))
        struck = crossed(boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:] / 2, lines).any(axis=1)
        for tag, on_a_line in zip(tags, struck.tolist(), strict=True):
            shapes += _gliding(self._tag(tag, on_a_line), tag.glides)
        for layer in self.points:
            shapes += self._rings(layer)
        return shapes

    def _disc_radius(self, points: Points) -> float:
        """Of the markers that hold the labels; 0 if these are too long for that."""
        widest = max((typeset(text, True).width for text in points.labels.values()), default=0)
        wanted = points.kind == "object" and points.labels_inside and not self.crowded
        if not (wanted and 0 < widest <= WIDEST_IN_DISC):
            return 0
        return self.name_size * max(0.66, math.hypot(widest / 2, 0.36) + 0.05)

    def _radius(self, points: Points) -> float:
        if points.kind == "centre":
            return max(self.radius, 6.5) + 2
        return (
            DOT if self.discs[points] else self.radius * (0.55 if points.kind == "small" else 1.2)
        )

    def _obstacles(self, layers: list[Points]) -> Floats:
        rows = [
            np.column_stack([xy, np.full(len(xy), self._radius(layer))])
            for layer in layers
            if len(xy := self.layers[layer]) <= MOST_AVOIDED
        ]
        return np.vstack([np.empty((0, 3)), *rows])

    def _segments(self) -> Floats:
        """The lines of this frame, piece by piece."""
        found = [NO_SEGMENTS]
        for layer, xy in self.layers.items():
            if xy.size > 2 * MOST_AVOIDED:
                continue
            if isinstance(layer, Lines):
                found.append(segments_of(xy))
            elif isinstance(layer, Area) and layer.outline:
                found.append(segments_of(xy, closed=True))
        return np.concatenate(found)

    def _wanted(self, points: Points, row: int) -> Wanted:
        x, y = self.layers[points][row].tolist()
        # Away from the middle, where the lines between points run.
        (across, down), room = self.room.middle, self.room
        towards = 2 * (x - across) / room.width, 2 * (y - down) / room.height - 0.1
        if points.named_below:
            towards = 0, 4
        if radius := self.discs[points]:
            return Wanted(x, y, 2 * radius, 2 * radius, DOT, "disc", towards)
        setting = typeset(points.labels[row], points.kind == "centre")
        width, height = setting.width * self.name_size, setting.height * self.name_size
        return Wanted(x, y, width + 2, height, self._radius(points), "name", towards)

    def _names(self) -> dict[tuple[Points, int], Tag]:
        """The objects' labels. They heed nothing that comes and goes, so they never jump."""
        fixed = [layer for layer in self.points if layer.kind != "centre"]
        named = [(layer, row) for layer in fixed for row in layer.labels]
        if not named:
            return {}
        places = place_names(
            [self._wanted(layer, row) for layer, row in named],
            [layer.pinned for layer, _ in named],
            self.room,
            self._obstacles([p for p in self.points if p.kind != "centre" or p.pinned]),
            self.axes.pixels(np.reshape(self.plot.keep_clear, (-1, 2, 2))),
        )
        tags = {}
        for (layer, row), placed in zip(named, places, strict=True):
            if placed and self.discs[layer]:
                # A disc that has moved aside is hollow, so that it is not taken for the point.
                fill = _colour(layer, row)
                label = Label(layer.labels[row], "paper" if placed.leader is None else fill, True)
                tags[layer, row] = Tag(label, self.name_size, placed, fill)
            elif placed:
                tags[layer, row] = Tag(Label(layer.labels[row]), self.name_size, placed)
        return tags

    def _moving_tags(self, lines: Floats) -> Iterator[Tag]:
        """The centres' labels and the notes, clear of all that this frame shows."""
        centres = [(p, row) for p in self.points if p.kind == "centre" for row in p.labels]
        notes = [layer for layer in self.layers if isinstance(layer, Callout)]
        if not centres and not notes:
            return
        labeller = Labeller(self.room, self._obstacles(self.points), lines)
        for tag in self.tags.values():
            labeller.keep(tag.placed)
        for layer, row in centres:
            wanted = self._wanted(layer, row)
            wanted = wanted._replace(gap=self._clearance(*wanted[:2], labeller), kind="centre")
            if placed := labeller.best(wanted):
                colour = _colour(layer, row)
                label = Label(layer.labels[row], colour, True)
                yield Tag(label, self.name_size, labeller.keep(placed), glides=f"centre {colour}")
        for note in notes:
            (x, y), setting = self.layers[note].tolist(), typeset(note.text)
            width, height = setting.width * self.size, setting.height * self.size
            gap = 6 + self._clearance(x, y, labeller)
            placed = labeller.best(Wanted(x, y, width, height, gap, "note"))
            if placed and not (note.optional and (placed.cost > 0.5 or placed.leader is not None)):
                yield Tag(Label(note.text, note.colour), self.size, labeller.keep(placed))

    def _clearance(self, x: float, y: float, labeller: Labeller) -> float:
        """The radius of the largest marker on a place."""
        xs, ys, radii = labeller.points.T
        radii = radii[(np.abs(xs - x) < 1) & (np.abs(ys - y) < 1)]
        return max(radii.max(initial=0), self._disc_over(x, y))

    def _disc_over(self, x: float, y: float) -> float:
        """The radius of the disc that hides a place; 0 if none does."""
        boxes = (tag.placed.box for tag in self.tags.values() if tag.fill is not None)
        return next((b.width / 2 for b in boxes if math.dist(b.middle, (x, y)) < b.width / 2), 0)

    def _markers(self, points: Points, xy: Floats) -> Iterator[Shape]:
        stride = len(xy) // MOST_POINTS + 1
        shown = xy[::stride]
        clusters = np.full(len(xy), -1) if points.clusters is None else np.asarray(points.clusters)
        clusters = clusters[::stride]
        for cluster in sorted({*clusters.tolist()}):
            places, colour = shown[clusters == cluster], tone(cluster, "muted")
            if points.kind == "centre":  # under a disc, its arms reach out
                reach = [max(self.radius, 6.5, self._disc_over(x, y) + 1) for x, y in places]
                yield from _gliding(cross(places, colour, np.array(reach)), f"centre {colour}")
            elif self.discs[points] and len(points.labels) == len(xy):
                yield disc(places, colour, DOT)
            else:
                yield marker(places, colour, self.radius * (0.55 if points.kind == "small" else 1))

    def _tag(self, tag: Tag, on_a_line: bool) -> Iterator[Shape]:
        box, setting = tag.placed.box, typeset(tag.label.text, tag.label.strong)
        x, y = box.middle
        if tag.fill is not None:
            yield Path([[(x, y)] * 2], tag.fill, box.width)
            if tag.placed.leader is not None:
                yield Path([[(x, y)] * 2], "paper", box.width - 3)
            yield from setting.at(x, y + 0.36 * tag.size, tag.size, tag.label.colour, 0.5)
            return
        if self.crowded or on_a_line:  # lines pass behind
            yield Rect(box.padded(1), "paper", 0.85 if self.crowded else 1, radius=3)
        yield from setting.at(x, box.y + setting.above * tag.size, tag.size, tag.label.colour, 0.5)

    def _rings(self, points: Points) -> Iterator[Shape]:
        """Round the disc of each point in play, or else round its marker."""
        in_discs, plain = [], []
        for row in points.ringed[:MOST_RINGS]:
            tag = self.tags.get((points, row))
            if tag and tag.fill is not None:
                in_discs.append(tag.placed.box.middle)
            else:
                plain.append(self.layers[points][row])
        if in_discs:
            yield ring(np.array(in_discs), self.discs[points] + 3)
        if plain:
            yield ring(np.array(plain), 1.4 * self.radius + 3.5)


def _colour(points: Points, row: int) -> Colour:
    return "muted" if points.clusters is None else tone(points.clusters[row], "muted")


def _gliding(shapes: Iterable[Shape], name: str) -> Iterator[Shape]:
    for shape in shapes:
        yield shape._replace(glides=name) if name and isinstance(shape, Path | Text) else shape


def _short_of_the_end(leaders: Floats) -> Floats:
    """So that none counts as crossing its own label."""
    return np.stack([leaders[:, 0], 0.01 * leaders[:, 0] + 0.99 * leaders[:, 1]], axis=1)


def _leader(tag: Tag) -> Iterator[Shape]:
    if tag.placed.leader is not None:
        yield Path([tag.placed.leader], "muted", 1.3)  # a line in colour would be a distance


def _visible(xy: Floats, box: Box) -> list[Floats]:
    """A curve breaks off where it leaves the axes, so that it does not run along their edge."""
    if xy.ndim > 2 or len(xy) <= FEW_CORNERS:
        return [xy]
    seen = (np.abs(xy - box.middle) <= np.array(box[2:]) / 2 + 2).all(axis=1)
    steps = np.flatnonzero(seen[:-1] | seen[1:])
    runs = np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1)
    return [xy[run[0] : run[-1] + 2] for run in runs if len(run)]


def _cropped(xy: Floats, box: Box) -> Floats:
    """Polygons within the axes. Moving the corners in would bend one that has few of them."""
    if xy.ndim == 2 and len(xy) <= FEW_CORNERS:
        sides = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])
        inside = within(xy, sides, np.array([-box.x, -box.y, box.right, box.bottom]))
        xy = inside if len(inside) else xy[:1]
    return _inside(xy, box)


def _inside(xy: Floats, box: Box) -> Floats:
    """As lines × points × 2, kept within the axes."""
    xy = np.minimum(np.maximum(xy, (box.x - 2, box.y - 2)), (box.right + 2, box.bottom + 2))
    return xy.reshape(-1, *xy.shape[-2:])


def _lines(lines: Lines, xy: Floats) -> Iterator[Shape]:
    if len(xy) > 200:  # many fall on the same pixels
        rounded = np.ascontiguousarray(xy.round().astype(np.int16).reshape(len(xy), -1))
        xy = xy[np.unique(rounded.view(f"V{rounded[0].nbytes}"), return_index=True)[1]]
    yield Path(xy, lines.colour, lines.width, dashed=lines.dashed, grows=lines.grows)
    if lines.arrow:
        along = xy[:, -1] - xy[:, -2]
        length = np.hypot(*along.T)[:, None]
        along = along / np.maximum(length, 1e-9) * np.minimum(length, 7 + 2 * lines.width)
        base, side = xy[:, -1] - along, along[:, ::-1] * (0.45, -0.45)
        yield Path(np.stack([base + side, xy[:, -1], base - side], axis=1), lines.colour, 1, 1)
