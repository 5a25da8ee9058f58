"""Laying a scene out, once, for every writer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from stepper.render.axes import Axes, draw_axes, settled
from stepper.render.key import draw_key, key_height
from stepper.render.layout import CAPTION, caption_lines, places
from stepper.render.legend import draw_legend
from stepper.render.listing import draw_listing, listing_height
from stepper.render.plots import draw_layers
from stepper.render.shapes import Bitmap, Box, Path, Rect, Shape, Text, text_at
from stepper.render.tables import Grid, draw_table, grid_of
from stepper.render.type import fitted, wrapped
from stepper.render.working import Fitted, draw_groups, draw_working, fit_working
from stepper.scene.listing import Pseudocode
from stepper.scene.panels import Groups, Heat, Key, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.scene import Panel, Scene, smallest

WIDTH, MARGIN = 1280, 36
PROGRESS = 200  # the width of the dots or bar


@dataclass(frozen=True)
class Part:
    """One panel as it was laid out."""

    panel: Panel
    box: Box
    caption: list[Shape]
    shapes: list[Shape]
    fit: Grid | Fitted | Axes | Box | None = None  # of a table, working, plot or heat map


@dataclass(frozen=True)
class Drawing:
    scene: Scene
    box: Box
    heading: list[Shape] = field(default_factory=list)  # the context and the title
    progress: list[Shape] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)

    @property
    def shapes(self) -> list[Shape]:
        own = [shape for part in self.parts.values() for shape in part.caption + part.shapes]
        return self.heading + self.progress + own

    def pickable(self) -> Iterator[Box]:
        """Where a click may explain a number."""
        for part in self.parts.values():
            if isinstance(part.panel, Table | Heat) and part.panel.explain:
                fit = part.fit
                if isinstance(fit, Grid):
                    yield fit.box.inset(fit.widths[0], fit.heights[0])
                elif isinstance(fit, Box):
                    yield fit

    def cell_at(self, x: float, y: float) -> tuple[str, int, int] | None:
        """The panel, row and column under a point."""
        point = Box(x, y, 0, 0)
        for name, part in self.parts.items():
            if isinstance(part.fit, Grid):
                for row, column, _, box in part.fit.places():
                    if row is not None and column is not None and box.holds(point):
                        return name, row, column
            elif (
                isinstance(part.panel, Heat) and isinstance(part.fit, Box) and part.fit.meets(point)
            ):
                (left, top, width, height), (rows, columns) = part.fit, part.panel.shades.shape
                return name, int((y - top) / height * rows), int((x - left) / width * columns)
        return None


def draw(scene: Scene) -> Drawing:
    drawing = Drawing(scene, Box(0, 0, WIDTH, scene.height))
    box = drawing.box.inset(MARGIN, 14, MARGIN, 18)
    steps, at = scene.progress
    if len(steps) > 1:
        corner = Box(box.right - PROGRESS, box.y + 10, PROGRESS, 10)
        drawing.progress.extend(_progress(steps, at, corner))
    if scene.context:
        size = max(scene.size, 20)
        runs = heading_lines(scene.context, box.inset(0, 1, PROGRESS + 20), size, smallest(size))
        drawing.heading.extend(run._replace(colour="muted") for run in runs)
        box = box.inset(top=32 + runs[-1].y - runs[0].y)
    if scene.title:
        runs = heading_lines(scene.title, box.inset(top=2), 32, smallest(scene.size), bold=True)
        drawing.heading.extend(runs)
        box = box.inset(top=50 + runs[-1].y - runs[0].y)
    for note, height in reversed(foot_of(scene, box.width)):
        drawing.parts[note.name] = part_of(note, box.inset(top=box.height - height), scene)
        box = box.inset(bottom=height + 5)
    for panel, place, size in places(scene, box):
        drawing.parts[panel.name] = part_of(panel, place, scene, size)
    return drawing


def foot_of(scene: Scene, width: float) -> list[tuple[Key | Pseudocode, float]]:
    """What stands under the panels, from the top down, each with its height."""
    size, listing = smallest(scene.size), scene.listing
    remark = Key(variables=(("", scene.footnote),), name="footnote") if scene.footnote else None
    foot: list[tuple[Key | Pseudocode, float]]
    foot = [(key, key_height(key, width, size)) for key in (remark, scene.shown_key) if key]
    if scene.shows_listing and listing and listing.lit is not None:
        foot.append((listing, listing_height(listing, width, scene.size)))
    return foot


def heading_lines(text: str, box: Box, size: float, floor: float, bold: bool = False) -> list[Text]:
    """From the top of the box: on one line if type no smaller than `floor` allows it."""
    own = max(fitted(text, size, box.width, bold)[1], min(size, floor))
    return [
        text_at(box.x, box.y + 0.58 * size + CAPTION * own * turn, line, own, bold=bold)
        for turn, line in enumerate(wrapped(text, own, box.width, bold))
    ]


def part_of(panel: Panel, box: Box, scene: Scene, largest: int | None = None) -> Part:
    """`largest` is the type size that its numbers should have, if the box allows."""
    size, largest = scene.size, largest or scene.largest
    if isinstance(panel, Working):
        fit = fit_working(panel, box, largest, max(size, largest - 4), smallest(size))
        return Part(panel, box, [], draw_working(fit, box), fit)
    if isinstance(panel, Groups):
        own = min(largest, max(size, largest - 4))
        return Part(panel, box, [], draw_groups(panel, box, own, smallest(size)))
    if isinstance(panel, Key):
        return Part(panel, box, [], draw_key(panel, box, smallest(size)))
    if isinstance(panel, Pseudocode):
        return Part(panel, box, [], draw_listing(panel, box, size))
    if isinstance(panel, Plot):
        panel = settled(panel, box, size)
    lines, own = caption_lines(panel.caption, box.width, size)
    caption: list[Shape] = [
        text_at(box.x, box.y + (0.55 + CAPTION * turn) * own, line, own, "muted")
        for turn, line in enumerate(lines)
    ]
    inner = box.inset(top=CAPTION * own * len(lines))
    if isinstance(panel, Table):
        grid = grid_of(panel, inner, largest, smallest(size))
        return Part(panel, box, caption, draw_table(panel, grid), grid)
    if isinstance(panel, Heat):
        return Part(panel, box, caption, *_heat(panel, inner))
    legend, inner = draw_legend(panel.legend, inner, size)
    axes, shapes = draw_axes(panel, inner, size, scene.words)
    return Part(panel, box, caption, legend + shapes + draw_layers(panel, axes, inner, size), axes)


def _heat(heat: Heat, box: Box) -> tuple[list[Shape], Box]:
    rows, columns = heat.shades.shape
    if rows == columns:
        box = box._replace(width=min(box[2:]), height=min(box[2:]))
    width, height = box.width / columns, box.height / rows
    shapes: list[Shape] = [Bitmap(box, heat.shades), Rect(box, "faint", stroke=1, radius=0)]
    for row, column, colour in heat.marks:
        cell = Box(box.x + column * width, box.y + row * height, width, height)
        shapes.append(Rect(cell.padded(3), colour, stroke=2.5, radius=2))
    return shapes, box


def _progress(steps: Sequence[int], at: int, box: Box) -> list[Shape]:
    """A dot for each frame, grouped by step; a bar when they are too many."""
    if len(steps) > 14:
        done = box._replace(width=max(box.width * at / (len(steps) - 1), box.height))
        return [Rect(box, "faint", 1, radius=5), Rect(done, 0, 1, radius=5)]
    turns = np.arange(len(steps)) + 0.4 * np.unique(steps, return_inverse=True)[1]
    xs = box.right - 5 - (turns[-1] - turns) * min(18, (box.width - 10) / turns[-1])
    dots = [[(x, box.middle[1])] * 2 for x in xs]
    return [Path(dots, "faint", 10), Path(dots[: at + 1], 0, 10)]
