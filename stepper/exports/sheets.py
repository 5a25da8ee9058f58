"""Filling A4 pages from the top down with lines of text and rows of panels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from stepper.render.drawing import Part, part_of
from stepper.render.figure import Page
from stepper.render.shapes import Box, Path, Rect, Shape, Text, text_at
from stepper.render.tables import Grid
from stepper.render.type import fitted, wrapped
from stepper.render.working import Fitted, draw_working
from stepper.scene.panels import Colour, Groups, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.scene import Panel, Scene

PAPER = Box(0, 0, 1280, 1810)  # a pixel is 0.47 pt
AREA = PAPER.inset(105, 95, 105, 120)
SIZE, GAP = 20, 18  # numbers are two larger: 10 pt
MOST_HEIGHT, PLOT, MOST_ROWS = 1380, 380, 60


class Strip(NamedTuple):
    """Something of a known height, to be drawn from a top edge down."""

    height: float
    at: Callable[[float], list[Shape]]
    leads: bool = False  # a heading, which no page may end with


def lines(text: str, size: float = 22, colour: Colour = "ink", bold: bool = False) -> Strip:
    broken, pitch = wrapped(text, size, AREA.width, bold), 1.3 * size
    return Strip(
        pitch * len(broken),
        lambda top: [
            text_at(AREA.x, top + pitch * (at + 0.5), line, size, colour, bold)
            for at, line in enumerate(broken)
        ],
        bold,
    )


def rule() -> Strip:
    return Strip(10, lambda top: [_line(AREA.x, top + 8, "faint")], True)


def asking(prompt: str) -> Strip:
    """A question, and after it a line to write on."""
    text = lines(prompt)
    last = text.at(0)[-1]
    end = last.box.right + 14 if isinstance(last, Text) else AREA.x
    start, below = (end, 0) if end < AREA.right - 260 else (AREA.x, 50)
    height = text.height + 24 + below
    return Strip(height, lambda top: [*text.at(top + 24), _line(start, top + height, "muted")])


def _line(start: float, y: float, colour: Colour) -> Path:
    return Path([[(start, y), (AREA.right, y)]], colour, 1.2)


def laid(panel: Panel, scene: Scene, box: Box) -> Part:
    """A panel in print: a table is no taller than it needs, and arithmetic has no ground."""
    scene = replace(scene, size=SIZE)
    if isinstance(panel, Table):
        panel = replace(panel, room=(0, 0), follows=False, grows=False)
        box = box._replace(width=AREA.width)  # in only its own width, it would shorten its heads
    part = part_of(panel, box, scene)
    if isinstance(part.fit, Fitted):
        flush = replace(part.fit, box=part.fit.box._replace(x=box.x, y=box.y))
        shapes: list[Shape] = [
            shape for shape in draw_working(flush, box) if not isinstance(shape, Rect)
        ]
        return replace(part, shapes=shapes)
    return part


def _room(panel: Panel) -> float:
    """A table too long for a page shows only the rows round those in play."""
    if isinstance(panel, Working) or (isinstance(panel, Table) and len(panel.rows) <= MOST_ROWS):
        return MOST_HEIGHT
    if isinstance(panel, Plot):
        return min(max(PLOT, 1.3 * SIZE * (len(panel.y.names) + 4)), MOST_HEIGHT)
    return 34 if isinstance(panel, Groups) else PLOT


def extent(panel: Panel, scene: Scene, width: float) -> Part:
    """The panel at the top of the page, in a box as high as it turns out to need."""
    part = laid(panel, scene, Box(AREA.x, 0, width, _room(panel)))
    if isinstance(part.fit, Grid):
        return replace(part, box=Box(AREA.x, 0, width, part.fit.box.bottom))
    if isinstance(part.fit, Fitted):
        lowest = max([0, *(s.box.bottom for s in part.shapes if isinstance(s, Text))])
        return replace(part, box=part.box._replace(height=lowest + 4))
    return part


def row(scene: Scene, *panels: tuple[Panel, float]) -> Strip:
    """Panels side by side, each with its width."""
    parts = [extent(panel, scene, width) for panel, width in panels]

    def at(top: float) -> list[Shape]:
        shapes, x = [], AREA.x
        for part in parts:
            placed = laid(part.panel, scene, Box(x, top, part.box.width, _room(part.panel)))
            shapes += placed.caption + placed.shapes
            x += part.box.width + 2 * GAP
        return shapes

    return Strip(max(part.box.height for part in parts), at)


@dataclass
class Sheets:
    shapes: list[list[Shape]] = field(default_factory=lambda: [[]])
    top: float = AREA.y

    def add(self, blocks: Sequence[Strip], gap: float = 10) -> None:
        """These stay on one page, unless that would leave much of a page empty."""
        whole = sum(block.height + gap for block in blocks)
        for at, block in enumerate(blocks):
            last = next((i for i in range(at, len(blocks)) if not blocks[i].leads), at)
            needed = sum(other.height + gap for other in blocks[at : last + 1])
            needed = whole if at == 0 and whole < AREA.height / 3 else needed
            if self.top + needed - gap > AREA.bottom and self.top > AREA.y:
                self.shapes.append([])
                self.top = AREA.y
            self.shapes[-1] += block.at(self.top)
            self.top += block.height + gap
        self.top += GAP - gap

    def pages(self, footer: str, numbered: Callable[[int, int], str]) -> list[Page]:
        y, (text, size) = AREA.bottom + 50, fitted(footer, 18, AREA.width - 120)
        return [
            Page(
                [
                    *shapes,
                    text_at(AREA.x, y, text, size, "muted"),
                    text_at(AREA.right, y, numbered(at, len(self.shapes)), 18, "muted", align=1),
                ],
                PAPER,
            )
            for at, shapes in enumerate(self.shapes, 1)
        ]
