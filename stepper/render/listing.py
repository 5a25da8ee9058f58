"""Pseudocode at the foot of a frame, in two columns, which take the least room from the panels."""

from stepper.render.shapes import Box, Path, Rect, Shape, text_at
from stepper.render.type import width_of
from stepper.scene.listing import Pseudocode
from stepper.scene.scene import smallest

TWO_COLUMNS = 800  # the least width for them
LINE, INDENT, ABOVE = 1.3, 1.2, 0.3  # ems: a line; a number or a level; below the rule


def _size(of_scene: float) -> int:
    return max(smallest(of_scene), 20)


def _rows(listing: Pseudocode, width: float) -> int:
    return len(listing.lines) if width < TWO_COLUMNS else (len(listing.lines) + 1) // 2


def listing_height(listing: Pseudocode, width: float, size: float) -> float:
    return (ABOVE + LINE * _rows(listing, width)) * _size(size)


def draw_listing(listing: Pseudocode, box: Box, size: float) -> list[Shape]:
    rows = _rows(listing, box.width)
    ems = [(1.8 + depth) * INDENT + width_of(text, 1) for depth, text in listing.lines]
    left, right = max(ems[:rows]), max(ems[rows:], default=0)
    size = min(_size(size), box.width // (left + right))
    spare = box.width - (left + right) * size
    first = min(max(box.width / 2, left * size), left * size + spare)
    shapes: list[Shape] = [Path([[(box.x, box.y), (box.right, box.y)]], "faint", 1.5)]
    for at, (depth, text) in enumerate(listing.lines):
        column, row = divmod(at, rows)
        x, top = box.x + column * first, box.y + (ABOVE + LINE * row) * size
        line = Box(x, top, (ems[at] - 0.2) * size, LINE * size)
        y, is_lit = line.middle[1], at == listing.lit
        if is_lit:
            shapes.append(Rect(line, "read", 0.2, 2))
        shapes += [
            text_at(x + 0.3 * size, y, str(at + 1), size, "muted"),
            text_at(x + (1.2 + depth) * INDENT * size, y, text, size, "ink" if is_lit else "muted"),
        ]
    return shapes
