"""The few shapes that every frame is made of. Units are pixels of 1280 across, y downwards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from stepper.core.data import Floats
from stepper.render.type import ASCENT, DESCENT, printable, width_of
from stepper.scene.panels import Colour


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(
            self.x + left, self.y + top, self.width - left - right, self.height - top - bottom
        )

    def padded(self, by: float) -> "Box":
        return self.inset(-by, -by, -by, -by)

    def meets(self, other: "Box") -> bool:
        x, y, width, height = other
        return x < self.right and self.x < x + width and y < self.bottom and self.y < y + height

    def holds(self, other: "Box") -> bool:
        x, y, width, height = other
        return self.x <= x <= self.right - width and self.y <= y <= self.bottom - height


class Text(NamedTuple):
    """One run of type, from the left end of its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: Colour = "ink"
    bold: bool = False
    italic: bool = False
    upright: bool = False  # turned to read from the bottom up
    glides: str = ""  # as for a Path
    align: float | None = None  # the point along it that stays put in another font; None for all

    @property
    def width(self) -> float:
        return width_of(self.text, self.size, self.bold)

    @property
    def box(self) -> Box:
        above, height = ASCENT * self.size, (ASCENT + DESCENT) * self.size
        if self.upright:
            return Box(self.x - above, self.y - self.width, height, self.width)
        return Box(self.x, self.y - above, self.width, height)


class Rect(NamedTuple):
    box: Box
    colour: Colour
    opacity: float = 0  # of the fill
    stroke: float = 0
    dashed: bool = False
    radius: float = 6


class Path(NamedTuple):
    """Lines of equal length; with an opacity they are closed and filled."""

    lines: Any  # lines × points × 2
    colour: Colour
    stroke: float = 2
    opacity: float = 0
    dashed: bool = False
    glides: str = ""  # in a player, shapes of one name slide from where that name last was
    grows: bool = False  # in a player, it is drawn from its two ends when it first appears


class Bitmap(NamedTuple):
    box: Box
    shades: Floats  # the opacity of `colour`, cell by cell
    colour: Colour = 0


Shape = Text | Rect | Path | Bitmap
Shapes = Sequence[Shape]


def text_at(
    x: float,
    y: float,
    text: str,
    size: float,
    colour: Colour = "ink",
    bold: bool = False,
    align: float = 0,
) -> Text:
    """Text centred on the height `y`; `align` is 0 for left, 0.5 for centre and 1 for right."""
    text = printable(text)
    left = x - align * width_of(text, size, bold)
    return Text(left, y + 0.35 * size, text, size, colour, bold, align=align)


class Page(NamedTuple):
    """Shapes, and the part of their canvas that shows."""

    shapes: Shapes
    box: Box
