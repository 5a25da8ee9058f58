"""Fitting a table into its box: smaller type first, then gaps round the cells in focus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from stepper.language.maths import Math
from stepper.render.shapes import Box, Path, Rect, Shape, text_at
from stepper.render.type import LINE, SMALLEST, folded_width, in_two_lines, shortened
from stepper.render.typeset import typeset
from stepper.scene.panels import Cell, Colour, Label, Table, window

PAD, TIGHT, AIRY = 0.7, 1.42, 2.0  # ems: between columns; the least and most height of a row
NARROW = 0.45  # ems between the columns of a table that would not fit otherwise
MOST_COLUMNS = 16
LEGIBLE = 16  # 12 pt on a slide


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


class Attempt(NamedTuple):
    size: float
    columns: int
    squeezed: bool = False  # heads may be cut short
    all_rows: bool = False
    pad: float = PAD


def grid_of(table: Table, box: Box, size: float) -> Grid:
    """The largest type at which all fits; if none does, a window at a readable size."""
    table = replace(table, cell=cache(table.cell))
    return next(filter(None, (_grid(table, box, way) for way in _attempts(table, box, size))))


def _attempts(table: Table, box: Box, size: float) -> Iterator[Attempt]:
    columns, rows = len(table.columns), max(len(table.rows), table.room[0])
    # A table that needs gaps in any case should not be tiny as well.
    readable = int(min(size, 24 if size > 24 else 17))
    least = size if size <= LEGIBLE else SMALLEST  # small type shrinks no further for more rows
    all_rows = box.height / (len(table.rows) + 2) / TIGHT >= least
    whole = box.height / (rows + 1.1) / TIGHT
    largest = int(min(size, whole)) if all_rows and whole >= SMALLEST else readable
    if columns <= MOST_COLUMNS:
        square = columns >= 6 and table.columns[0] in table.rows[:2]
        narrowed = SMALLEST if square else LEGIBLE  # other tables do better with gaps
        ways = [
            Attempt(trial, columns, squeezed, all_rows, NARROW if trial >= narrowed else PAD)
            for squeezed, sizes in [
                (False, range(largest, max(readable - 4, SMALLEST - 1), -1)),
                (True, range(min(largest, readable), SMALLEST - 1, -1)),
            ]
            for trial in sizes
        ]
        # The rows of a matrix spell its heads out, so those are cut before the numbers get small.
        yield from sorted(ways, key=lambda way: square and -min(way.size, LEGIBLE))
    for count in range(min(columns, MOST_COLUMNS), 0, -1):
        yield Attempt(min(largest, readable), count, count < 5)
    yield from (Attempt(trial, 1, True) for trial in range(readable, 0, -1))


def _grid(table: Table, box: Box, attempt: Attempt) -> Grid | None:
    size = attempt.size
    columns = window(len(table.columns), table.focus_columns, attempt.columns)
    heads = [Label("⋯", "muted") if c is None else table.columns[c] for c in columns]
    for lines in (1, 2):
        top = size * (lines * LINE + 0.35)
        most = max(int((box.height - top) / size / TIGHT), 1)
        if attempt.all_rows and most < len(table.rows):
            return None
        rows = window(len(table.rows), table.focus_rows, most)
        names = [Label("⋮", "muted") if r is None else table.rows[r] for r in rows]
        cells = [
            [None if r is None or c is None else table.cell(r, c) for c in columns] for r in rows
        ]
        ems = _widths(table, names, heads, cells, box.width / size, attempt)
        if ems is None:
            return None
        widths = [size * width for width in ems]
        shown = [tuple(head_lines(h.text, size, w)) for h, w in zip(heads, widths[1:], strict=True)]
        if attempt.squeezed and len({*shown}) < len({head.text for head in heads}):
            return None  # cut so short that two columns look alike
        if all(len(head) <= 1 for head in shown):
            break
    height = min((box.height - top) / max(len(rows), min(table.room[0], most), 1), AIRY * size)
    used = Box(box.x, box.y, sum(widths), top + height * len(rows))
    return Grid(
        used, size, rows, columns, names, heads, cells, widths, [top] + [height] * len(rows)
    )


def _widths(
    table: Table,
    names: list[Label],
    heads: list[Label],
    cells: list[list[Cell | None]],
    room: float,
    attempt: Attempt,
) -> list[float] | None:
    """In ems, the row heads first; None if they do not fit."""
    squeezed, pad = attempt.squeezed, attempt.pad
    own = [
        max([typeset(cell.value).width for row in cells if (cell := row[j])], default=0)
        for j in range(len(heads))
    ]
    usual = max(min(median_low([*filter(None, own)] or [0]), 4), typeset(table.widest).width)
    named = max(typeset(text, True).width for text in (table.corner, *(n.text for n in names)))
    first = min(named, room * (0.3 if squeezed else 0.42)) + PAD / 2
    words = [min(_folded(head.text), 2.6 if squeezed else 10) for head in heads]
    widths = [
        pad + (word if head.text == "⋯" else max(width, usual, word))
        for head, width, word in zip(heads, own, words, strict=True)
    ]
    # Columns that other frames have keep their room, so that the type size holds.
    whole = len(heads) == len(table.columns) and table.room[1] <= MOST_COLUMNS
    absent = max(table.room[1] - len(heads), 0) if whole else 0
    left = room - first - sum(widths)
    if left < 0 or (absent and first + table.room[1] * (usual + pad) > room):
        return None
    kept = min(absent * (usual + pad), left)  # long heads may borrow it
    # Spend what is left on the rows' heads, on others that would wrap or be cut, then on air.
    lent = min(named + PAD / 2 - first, left - kept)
    first, left = first + lent, left - lent
    wanted = [
        max(typeset(h.text, True).width + PAD - w, 0) for h, w in zip(heads, widths, strict=True)
    ]
    share = min(left / (sum(wanted) or 1), 1) if squeezed or sum(wanted) <= left else 0
    air = min(max(left - share * sum(wanted) - kept, 0) / max(len(heads) + absent, 1), 1.6 - pad)
    return [first, *(w + share * more + air for w, more in zip(widths, wanted, strict=True))]


def _folded(text: Math) -> float:
    return folded_width(text) if isinstance(text, str) else typeset(text, True).width


def head_lines(text: Math, size: float, width: float) -> Sequence[Math]:
    room = width - PAD * size * 0.6
    return in_two_lines(text, size, room, True) if isinstance(text, str) else [text]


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
        room, bold = first - PAD / 2 * size, y > rule
        text = shortened(text, size, room, bold) if isinstance(text, str) else text
        write(text, box.x + room, y, colour, bold, 1)
    for _, _, cell, place in grid.places():
        shapes += cell_frame(cell, place.padded(-max(1.5, size / 12)), size)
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
