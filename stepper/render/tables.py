"""Fitting a table into its box: smaller type first, then gaps round the cells in focus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from stepper.language.maths import Math
from stepper.render.shapes import Box, Path, Rect, Shape, text_at
from stepper.render.type import LINE, folded_width, wrapped
from stepper.render.typeset import typeset
from stepper.scene.panels import Cell, Colour, Label, Table, window

NARROW, PAD, WIDE = 0.45, 0.7, 1.8  # ems between columns: the least, the usual and the most
TIGHTEST, TIGHT, AIRY = 1.24, 1.42, 2.0  # likewise for the height of a row
SPREAD = 1.45  # times the most, in a table that grows
LARGEST_FOLDED = 28  # a larger type is not worth heads on two lines
FEW_CELLS = 13  # ems
MOST_ROWS, MOST_COLUMNS = 27, 16

Places = Sequence[int | None]  # positions in a table; None is a gap


@dataclass(frozen=True)
class Grid:
    """The part of a table that shows. Exporters build their native tables from it."""

    box: Box
    size: float
    rows: list[int | None]  # positions in the table; None is a gap
    columns: list[int | None]
    row_heads: list[Label]
    column_heads: list[Label]
    cells: list[list[Cell | None]]
    widths: list[float]  # the row heads' column first
    heights: list[float]  # the column heads' row first

    def places(self) -> list[tuple[int | None, int | None, Cell, Box]]:
        """Each filled cell with its position in the table and its box."""
        xs = list(accumulate(self.widths, initial=self.box.x))[1:]
        ys = list(accumulate(self.heights, initial=self.box.y))[1:]
        return [
            (row, column, cell, Box(x, y, width, height))
            for row, cells, y, height in zip(
                self.rows, self.cells, ys, self.heights[1:], strict=False
            )
            for column, cell, x, width in zip(
                self.columns, cells, xs, self.widths[1:], strict=False
            )
            if cell
        ]


class Extent(NamedTuple):
    """What some rows and columns of a table need, in ems and without padding."""

    first: float  # the row heads
    level: list[float]  # each column, with its head on one line
    folded: list[float]  # and with its head on two
    rows: int
    absent: list[float]  # columns that only other frames have: they keep their room

    @classmethod
    def of(
        cls, table: Table, rows: Places | None = None, columns: Places | None = None
    ) -> "Extent":
        if rows is None or columns is None:
            rows = window(len(table.rows), table.focus_rows, MOST_ROWS)
            columns = window(len(table.columns), table.focus_columns, MOST_COLUMNS)
        shown = [row for row in rows if row is not None]
        cells = [[] if c is None else [table.cell(r, c) for r in shown] for c in columns]
        own = [max([typeset(c.value).width for c in column if c], default=0) for column in cells]
        usual = max(min(median_low([*filter(None, own)] or [0]), 4), typeset(table.widest).width)
        widths = [0 if c is None else max(w, usual) for c, w in zip(columns, own, strict=True)]
        heads = [head.text for head in _heads(table.columns, columns, "⋯")]
        names = [table.corner, *(head.text for head in _heads(table.rows, rows, "⋮"))]
        whole = None not in columns and table.room[1] <= MOST_COLUMNS
        return cls(
            max(typeset(name, True).width for name in names) + PAD / 2,
            [max(w, typeset(head, True).width) for w, head in zip(widths, heads, strict=True)],
            [max(w, _folded(head)) for w, head in zip(widths, heads, strict=True)],
            max(len(rows), min(table.room[0], MOST_ROWS)),
            [usual] * (table.room[1] - len(columns)) if whole else [],
        )

    def ems(self, columns: Sequence[float], pad: float) -> float:
        return self.first + sum(columns) + pad * len(columns)

    def width(self, size: float, tight: bool) -> float:
        return size * self.ems(self.folded + self.absent, NARROW if tight else PAD) + 1

    def least_width(self, size: float) -> float:
        """For the row heads, and all of a narrow table or a few cells of a wide one."""
        return min(self.width(size, True), size * (self.first + FEW_CELLS))

    def height(self, width: float, size: float, floor: float) -> float:
        size = max(min(size, width // self.ems(self.folded + self.absent, NARROW)), floor)
        lines = (
            1 if self.ems(self.level, NARROW) * size <= width or self.level == self.folded else 2
        )
        return size * (_top(lines) + self.rows * (TIGHT if size > floor else TIGHTEST)) + 1


def grid_of(table: Table, box: Box, largest: int, floor: int) -> Grid:
    """The largest type in which all fits; if none does, a window at the size `floor`."""
    table = replace(table, cell=cache(table.cell))
    extent = cache(lambda rows, columns: Extent.of(table, rows, columns))
    count, floor = min(len(table.columns), MOST_COLUMNS), min(floor, largest)
    # A table that has gaps in any case should not be in the smallest type as well.
    long = floor * (_top(1) + TIGHTEST * len(table.rows)) > box.height + 3 * floor
    largest = min(largest, floor + 2) if long else largest
    wide = WIDE * SPREAD if table.grows else WIDE
    ways = [
        *((size, count, not long) for size in range(largest, floor, -1)),
        *((floor, fewer, False) for fewer in range(count, min(count, 2) - 1, -1)),
        *((size, min(count, 2), False) for size in range(floor - 1, 0, -1)),
    ]
    for size, most, all_rows in ways:
        columns = tuple(window(len(table.columns), table.focus_columns, most))
        for lines in (1, 2) if size <= LARGEST_FOLDED else (1,):
            pitch = TIGHT if size > floor else TIGHTEST
            fit = max(int((box.height / size - _top(lines)) / pitch), 1)
            if all_rows and fit < max(len(table.rows), min(table.room[0], MOST_ROWS)):
                break
            rows = tuple(window(len(table.rows), table.focus_rows, fit))
            widths = _widths(extent(rows, columns), box.width / size, lines, size > floor, wide)
            if widths:
                return _grid(table, box, size, rows, columns, widths, lines)
    raise ValueError(f"No table fits in {box}.")


def _top(lines: int) -> float:
    """The height of the column heads, in ems."""
    return lines * LINE + 0.3


def _heads(labels: Sequence[Label], places: Places, gap: str) -> list[Label]:
    return [Label(gap, "muted") if at is None else labels[at] for at in places]


def _folded(text: Math) -> float:
    return folded_width(text) if isinstance(text, str) else typeset(text, True).width


def _widths(
    extent: Extent, room: float, lines: int, for_all_frames: bool, wide: float
) -> list[float] | None:
    """In ems, the row heads first; None if they do not fit."""
    columns = extent.level if lines == 1 else extent.folded
    kept = extent.folded + extent.absent if for_all_frames else columns
    if max(extent.ems(columns, NARROW), extent.ems(kept, NARROW)) > room:
        return None
    everything = columns + extent.absent
    pad = (room - extent.ems(everything, 0)) / max(len(everything), 1)
    return [extent.first, *(width + min(max(pad, NARROW), wide) for width in columns)]


def _grid(
    table: Table, box: Box, size: int, rows: Places, columns: Places, ems: list[float], lines: int
) -> Grid:
    top, widths = size * _top(lines), [size * width for width in ems]
    shared = (box.height - top) / max(len(rows), table.room[0], 1)
    height = min(max(shared, TIGHTEST * size), AIRY * size * (SPREAD if table.grows else 1))
    return Grid(
        Box(box.x, box.y, sum(widths), top + height * len(rows)),
        size,
        list(rows),
        list(columns),
        _heads(table.rows, rows, "⋮"),
        _heads(table.columns, columns, "⋯"),
        [[None if r is None or c is None else table.cell(r, c) for c in columns] for r in rows],
        widths,
        [top] + [height] * len(rows),
    )


def head_lines(text: Math, size: float, width: float) -> Sequence[Math]:
    return wrapped(text, size, width - NARROW * size, True) if isinstance(text, str) else [text]


def draw_table(table: Table, grid: Grid) -> list[Shape]:
    box, size, (first, *widths), (top, *heights) = grid.box, grid.size, grid.widths, grid.heights
    rule = box.y + top - 1
    shapes: list[Shape] = [Path([[(box.x + first, rule), (box.right, rule)]], "faint", 1.5)]

    def write(math: Math, x: float, y: float, colour: Colour, bold: bool, align: float) -> None:
        shapes.extend(typeset(math, bold).at(x, y + 0.36 * size, size, colour, align))

    for head, x, width in zip(
        grid.column_heads, accumulate(widths, initial=box.x + first), widths, strict=False
    ):
        lines = head_lines(head.text, size, width)
        for turn, line in enumerate(lines, 1):
            y = rule - size * (0.75 + (len(lines) - turn) * LINE)
            write(line, x + width / 2, y, head.colour, True, 0.5)
    names = [Label(table.corner, "muted"), *grid.row_heads]
    middles = [rule - 0.75 * size, *(box.y + top + (i + 0.5) * h for i, h in enumerate(heights))]
    for (text, colour, _), y in zip(names, middles, strict=True):
        write(text, box.x + first - PAD / 2 * size, y, colour, y > rule, 1)
    for _, _, cell, place in grid.places():
        shapes += cell_frame(cell, place.padded(-max(1.5, size / 16)), size)
        write(cell.value, *place.middle, "muted" if cell.role == "spent" else "ink", False, 0.5)
    if table.follows:
        shapes.append(text_at(box.x - 2, rule - 0.75 * size, "→", size, "muted", align=1))
    return shapes


def cell_frame(cell: Cell, box: Box, size: float) -> list[Shape]:
    stroke = size / 9
    match cell.role:
        case "read":
            return [Rect(box, "read", 0.17, stroke * 0.8)]
        case "written":
            return [Rect(box, cell.colour, 0.16, stroke * 1.2)]
        case "new":
            return [Rect(box, cell.colour, 0.11)]
        case "rival":
            return [Rect(box, cell.colour, 0, stroke * 0.8, dashed=True)]
    return []
