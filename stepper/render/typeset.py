"""Setting a formula as runs of text and a few strokes."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from stepper.language.maths import (
    OPERATORS,
    SEPARATORS,
    Bar,
    Frac,
    Math,
    Root,
    Sub,
    Sup,
    Var,
    items_of,
    plain,
)
from stepper.render.shapes import Path, Shape, Text
from stepper.render.type import ASCENT, DESCENT, printable, width_of
from stepper.scene.panels import Colour

Stroke = tuple[tuple[float, float], ...]
SCRIPT = 0.75


class Setting(NamedTuple):
    """A formula at type size 1, with its baseline starting at the origin."""

    width: float
    above: float = ASCENT
    below: float = DESCENT
    runs: tuple[Text, ...] = ()
    strokes: tuple[Stroke, ...] = ()

    @property
    def height(self) -> float:
        return self.above + self.below

    def moved(self, x: float, y: float, scale: float = 1) -> "Setting":
        return Setting(
            x + self.width * scale,
            self.above * scale - y,
            self.below * scale + y,
            tuple(
                Text(x + run.x * scale, y + run.y * scale, run.text, run.size * scale, *run[4:])
                for run in self.runs
            ),
            tuple(tuple((x + a * scale, y + b * scale) for a, b in line) for line in self.strokes),
        )

    def __or__(self, other: "Setting") -> "Setting":
        """Both, each where it stands."""
        return Setting(
            max(self.width, other.width),
            max(self.above, other.above),
            max(self.below, other.below),
            self.runs + other.runs,
            self.strokes + other.strokes,
        )

    def at(
        self, x: float, y: float, size: float, colour: Colour = "ink", align: float = 0
    ) -> list[Shape]:
        """The shapes, with the baseline at `y`."""
        x -= align * self.width * size
        anchor = align if len(self.runs) == 1 and not self.strokes else None
        shapes: list[Shape] = [
            Text(x + a * size, y + b * size, text, scale * size, colour, bold, italic, align=anchor)
            for a, b, text, scale, _, bold, italic, *_ in self.runs
        ]
        for line in self.strokes:
            points = tuple((x + a * size, y + b * size) for a, b in line)
            shapes.append(Path([points], colour, size / 17))
        return shapes


@lru_cache(20_000)
def typeset(math: Math, bold: bool = False) -> Setting:
    if isinstance(math, str):
        return _run(math, bold)
    if not isinstance(math, tuple):
        return Setting(0) | _item(math, bold)  # never lower than a line of text
    row = Setting(0)
    for is_text, items in groupby(items_of(math), lambda item: isinstance(item, str)):
        for item in ["".join(map(str, items))] if is_text else items:
            row |= typeset(item, bold).moved(row.width, 0)
    return row


def _run(text: str, bold: bool, italic: bool = False) -> Setting:
    text = printable(text)
    width = width_of(text, 1, bold)
    indent = width - width_of(text.lstrip(), 1, bold)  # SVG drops such spaces
    runs = (Text(indent, 0, text.strip(), 1, "ink", bold, italic),) if text.strip() else ()
    return Setting(width + 0.04 * italic, runs=runs)


def _item(item: Math, bold: bool) -> Setting:
    match item:
        case Var(name):
            return _run(name, bold, italic=True)
        case Sup(body):
            return typeset(body, bold).moved(0.03, -0.38, SCRIPT)
        case Sub(body):
            return typeset(body, bold).moved(0.02, 0.2, SCRIPT)
        case Bar(body):
            inner = typeset(body, bold)
            top = -0.72 if isinstance(body, Var) and body.name.islower() else -inner.above - 0.1
            return inner | Setting(0, -top, strokes=(((0.1, top), (inner.width, top)),))
        case Root(body):
            inner = typeset(body, bold).moved(0.62, 0)
            top, foot, end = -inner.above - 0.14, inner.below - 0.12, inner.width + 0.06
            sign = ((0.04, foot - 0.42), (0.16, foot - 0.48), (0.32, foot), (0.56, top), (end, top))
            return inner | Setting(end + 0.06, -top + 0.03, strokes=(sign,))
        case Frac(above, below):
            upper, lower = typeset(above, bold), typeset(below, bold)
            width, axis = max(upper.width, lower.width) + 0.3, -0.32
            return (
                upper.moved((width - upper.width) / 2, axis - 0.12 - upper.below)
                | lower.moved((width - lower.width) / 2, axis + 0.16 + lower.above)
                | Setting(width, strokes=(((0.06, axis), (width - 0.06, axis)),))
            )
    raise TypeError(item)


def broken(math: Math, room: float, indent: float = 1.0) -> list[Math]:
    """The formula in lines of at most `room` ems."""
    if typeset(math).width <= room:
        return [math]
    pieces: list[Math] = [_opened(math, room - indent - typeset(" = ").width)]
    # At an equals sign if that is enough, then between terms, and only then inside brackets.
    for before, after, deepest in [
        ((" = ", " ≈ "), (), 0),
        (OPERATORS, (), 0),
        (OPERATORS, SEPARATORS, 1),
        (OPERATORS, SEPARATORS, 9),
    ]:
        pieces = [
            part
            for piece in pieces
            for fits in [typeset(piece).width <= room - indent]
            for part in ([piece] if fits else _cut(piece, before, after, deepest))
        ]
    lines = _packed(pieces, room, indent)
    if len(lines) > 2:  # breaking between any terms may spare a line, such as that of a lone name
        terms = [term for piece in pieces for term in _cut(piece, OPERATORS, (), 0)]
        return min(lines, _packed(terms, room, indent), key=len)
    return lines


def _packed(pieces: list[Math], room: float, indent: float) -> list[Math]:
    lines, left = [pieces[0]], room - typeset(pieces[0]).width
    for piece in pieces[1:]:
        if (width := typeset(piece).width) <= left:
            lines[-1], left = (lines[-1], piece), left - width
        else:
            lines, left = [*lines, piece], room - indent - width
    return lines


def _opened(math: Math, room: float) -> Math:
    """With brackets in place of the bar of any root or fraction that no line could hold."""
    if isinstance(math, tuple):
        return tuple(_opened(item, room) for item in math)
    if isinstance(math, Root) and typeset(math).width > room:
        return Root(""), "(", _opened(math.body, room), ")"
    if isinstance(math, Frac) and typeset(math).width > room:
        return _enclosed(_opened(math.above, room)), " / ", _enclosed(math.below)
    return math


def _enclosed(math: Math) -> Math:
    return math if plain(math).isalnum() else ("(", math, ")")


@lru_cache(1_000)  # a formula is tried in several sizes
def _cut(math: Math, before: tuple[str, ...], after: tuple[str, ...], deepest: int) -> list[Math]:
    pieces: list[list[Math]] = [[]]
    depth = bars = 0
    for item in filter(None, items_of(math)):
        if pieces[-1] and depth <= deepest and (item in before or pieces[-1][-1] in after):
            pieces.append([])
        pieces[-1].append(item)
        bars += item == "|"
        depth += (item == "(") - (item == ")") + (item == "|") * (1 if bars % 2 else -1)
    return [tuple(piece) for piece in pieces]
