"""The ways in which a grid may be a matrix with its names and its margins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np
from scipy.spatial.distance import is_valid_y

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.tables.grid import MISSING, CellGrid, column_of, fault, is_number, trimmed, value_of
from stepper.tables.naming import TOTALS, count_up, is_numeric, is_text, rise, whole_numbers
from stepper.tables.options import ReadingOptions

BLANKS = {*MISSING, "NA", "NaN", "x", "X", "×"}  # what people put where a value is not needed


@dataclass(frozen=True)
class MatrixBlock:
    """The values, with a row of names above them and a column of names beside them or not."""

    rows: list[list[str]]  # "" where there is no value
    lines: Sequence[int]
    top: int  # the first line used
    labels: list[str] | None
    heads: list[str] | None
    corner: str

    @cached_property
    def counts(self) -> list[int]:
        return [len(row) - row.count("") for row in self.rows]

    @cached_property
    def shape(self) -> str | None:
        rows, counts, widths, n = self.rows, self.counts, list(map(len, self.rows)), len(self.rows)
        if (n == 1 or set(widths) == {1}) and not self.labels:
            complete = sum(counts) == sum(widths) > 0 and is_valid_y(np.empty(sum(counts)))
            return "condensed" if complete and len(self.heads or "x") == 1 else None
        diagonal = (cell for i, row in enumerate(rows) for cell in row[i : i + 1])
        if n > 1 and max(widths) <= n and set(counts) == ({n} if any(diagonal) else {n - 1}):
            return "square"
        has_hole = any(any(r[: len(r) - count]) for r, count in zip(rows, counts, strict=True))
        opens_with_units = not counts[0] and self.labels and self.labels[0] in ("", "-")
        if has_hole or opens_with_units or not any(counts):
            return None
        indents = [width - count for width, count in zip(widths, counts, strict=True) if count]
        steps = {b - a for a, b in pairwise(indents)}
        if counts in ([*range(n)], [*range(1, n + 1)]) and not any(indents):
            return "lower"
        upper = counts[::-1] in ([*range(n)], [*range(1, n + 1)]) and steps in ({0}, {1}, set())
        return "upper" if upper else None

    @property
    def names(self) -> list[str] | None:
        heads, labels = self.heads, self.labels
        if not (heads and labels):
            return heads or labels
        before, after = (labels, heads) if self.shape == "upper" else (heads, labels)
        if self.shape in ("lower", "upper") and before[0] not in after and before[1:] == after[:-1]:
            return [before[0], *after]  # a triangle without its diagonal
        return heads if len(heads) > len(labels) and {*labels} < {*heads} else labels

    @property
    def named_alike(self) -> bool:
        """Whether the rows and the columns have the same names, as only a matrix does."""
        heads, labels = set(self.heads or ()), set(self.labels or ())
        return len(heads & labels) >= max(2, len(heads) - 1, len(labels) - 1)

    @property
    def fits(self) -> bool:
        if not self.heads or self.shape in (None, "condensed"):
            return self.shape is not None
        if not self.labels and len(self.heads) > len({*self.heads}) == 1:  # units, and no names
            return False
        filled = sum(map(bool, self.counts))
        return len(self.heads) - filled in ((0,) if self.shape == "square" else (0, 1))

    @property
    def is_plainly_matrix(self) -> bool:
        """Whether it would be wrong to take this for measurements."""
        is_full = len(self.rows) > 2 and self.shape == "square" and self.counts[0] == len(self.rows)
        if not (self.fits or is_full):
            is_triangle = len(set(self.counts)) > max(3, len(self.rows) / 2)  # with a slip in it
            is_ragged = self.named_alike and len(set(self.counts)) > 1
            return is_ragged or (is_triangle and len(self._misfits) <= len(self.rows) / 3)
        if self.named_alike or self.shape == "condensed" or sum(map(bool, self.counts)) < 3:
            return self.named_alike and self.fits
        if not is_full:
            return not (self.heads and self.labels)
        corner = self._top_left
        mirrored = np.mean((corner == corner.T)[np.triu_indices(len(corner), 1)]) > 0.6
        # Distances are least on the diagonal, and similarities greatest. Yes and no are neither.
        diagonal, is_binary = np.diagonal(corner), np.isin(corner, (0, 1)).all()
        least = np.mean(diagonal == 0) > 0.7 and corner.min() >= 0
        greatest = np.mean(diagonal == corner.max()) > 0.7 and not is_binary
        return bool((mirrored or self.is_half_zeros) and (least or greatest))

    @property
    def is_half_zeros(self) -> bool:
        return set(self.counts) == {len(self.rows)} and is_one_sided(self._top_left)

    @cached_property
    def _top_left(self) -> Floats:
        n = min(len(self.rows), 30)
        return np.array([[value_of(c.strip("%")) for c in row[:n]] for row in self.rows[:n]], float)

    @cached_property
    def _misfits(self) -> list[tuple[int, int]]:
        """The rows that differ from the nearest shape, each with the length that it should have."""
        n = len(self.rows)
        shapes = [range(1, n + 1), range(n), range(n, 0, -1), range(n - 1, -1, -1), [n] * n]
        nearest = min(shapes, key=lambda shape: np.abs(np.subtract(shape, self.counts)).sum())
        return [(i, length) for i, length in enumerate(nearest) if length != self.counts[i]]

    def misfit(self, grid: CellGrid) -> InputError:
        """Why this is no matrix."""
        if self.shape and len({*(self.heads or ())}) == 1 and self.top > grid.lines[0]:
            return fault("units-row", grid.without(self.top), line=self.top, text=self.heads)
        if self.shape:
            count, choice = len(self.heads or ()), grid.without(self.top)
            return fault("matrix-names", choice, line=self.top, count=count, rows=len(self.rows))
        for i in (-1, -len(self.rows)) if self.heads else (-1,):  # a note below, or units above
            row, line = grid.rows[i], self.lines[i]
            if len(self.rows) > 2 and not _holds_values(row) and row[0] not in (self.heads or []):
                return fault("notes", grid.without(line), lines=[line], text=row)
        for row, line in zip(self.rows, self.lines, strict=True):
            if words := [c for c in row[-1:] + row[:1] if c[:1].isalpha() and not is_number(c)]:
                return fault("remark", line=line, cell=words[0])
        if not 0 < len(self._misfits) <= len(self.rows) / 2:
            return fault("no-shape", line=self.lines[0], counts=self.counts)
        i, length = self._misfits[0]
        line, row = self.lines[i], grid.rows[i - len(self.rows)]
        return fault("matrix-row", line=line, text=row, count=self.counts[i], length=length)


def is_one_sided(square: Floats) -> bool:
    """Whether one of the two triangles is filled with zeros."""
    return not all(any(row[:i].any() for i, row in enumerate(side)) for side in (square, square.T))


def blocks_of(grid: CellGrid, options: ReadingOptions) -> Iterator[MatrixBlock]:
    """Each reading that the cells allow. Words can only be names; rising numbers may be."""
    ends = {row[-1] for row in grid.rows[1:] if is_text(row[-1:]) and not is_text(row[:-1])}
    if 0 < len(ends) == len(grid.rows) - 1 and not is_text(column_of(grid.rows[2:], 0)):
        grid = replace(grid, rows=[[row[-1], *row[:-1]] for row in grid.rows])  # names came last
    rows, start, header = grid.rows, _first_row(grid.rows, grid.lines), options.header
    worded = header is not False and _has_words_above(grid, start)
    tops = [(start, worded)] if worded or not header else []
    first = rows[start]
    numbered = header is not False and _may_name(first if is_number(first[0]) else first[1:])
    if numbered and is_text(first[:1]) and not is_text(column_of(rows[start:], 0)):
        tops = []  # a word in the corner
    if start + 1 < len(rows) and (numbered or not tops):
        tops.append((start + 1, True))
    for at, headed in tops or [(start, False)]:
        column = column_of(rows[at:], 0)
        repeats_header = headed and len(column) > 1 and {*column} <= {*rows[at - 1]}
        either = not is_text(column) and (_may_name(column) or repeats_header)
        ways = [False, True] if either else [is_text(column)]
        for labelled in ways if options.labels is None else [options.labels is not False]:
            block = _block(grid, at, headed, column if labelled else None)
            rivals_words = worded and at > start and not block.named_alike
            if header or not (is_number(block.corner) or rivals_words):
                yield block


def _first_row(rows: list[list[str]], lines: Sequence[int]) -> int:
    """Where the matrix starts. Without a diagonal, its first row may hold only a name."""
    first = next((i for i in range(len(rows)) if _holds_values(rows[i])), None)
    if first is None:
        raise fault("no-numbers", line=lines[0], text=rows[0])
    if not first or {*rows[first - 1][1:]} - BLANKS:
        return first
    name, above = rows[first - 1][0], rows[first - 2] if first > 1 else []
    labelled = is_text(column_of(rows[first:], 0))
    widths = list(map(len, rows[first : first + 2]))
    opens_triangle = widths == [2, 3] and value_of(rows[first][1]) != value_of(rows[first + 1][2])
    return first - (name in BLANKS or (labelled and (name in above or opens_triangle)))


def _has_words_above(grid: CellGrid, start: int) -> bool:
    """Whether the line above is a header. In spaced text a title has several cells too."""
    above, labels = grid.rows[start - 1] if start else [], column_of(grid.rows[start:], 0)
    if len(above) < 2 or not grid.spaced or {*above} & {*labels}:
        return len(above) > 1
    adjacent = grid.lines[start] == grid.lines[start - 1] + 1
    return not is_text(labels) and (adjacent or not any(map(str.islower, above)))


def _holds_values(row: list[str]) -> bool:
    cells = [cell for cell in row if cell not in BLANKS]
    return is_numeric(cells) or cells[1:-1] == ["0"]  # A 0 remark


def _may_name(cells: list[str]) -> bool:
    numbers = whole_numbers(cells)
    return count_up(numbers) or (len(numbers) > 1 and rise(numbers) and numbers[0] >= 1700)


def _block(grid: CellGrid, at: int, headed: bool, labels: list[str] | None) -> MatrixBlock:
    rows = [row[1:] if labels else row for row in grid.rows[at:]]
    for i in (i for i, row in enumerate(rows) if not BLANKS.isdisjoint(row)):
        rows[i] = trimmed(["" if cell in BLANKS else cell for cell in rows[i]])
    heads, corner = list(grid.rows[at - 1]) if headed else [], ""
    if labels and heads and heads[0] not in labels and len(heads) > max(map(len, rows)):
        corner = heads.pop(0)
    top = grid.lines[at - 1 if headed else at]
    return MatrixBlock(rows, grid.lines[at:], top, labels, [*filter(None, heads)] or None, corner)


def has_totals(block: MatrixBlock, grid: CellGrid, is_stated: bool) -> bool:
    """Whether totals stand beside a symmetric matrix, to be asked about as those of any table.

    Any other margin is a question here, and so are totals if it `is_stated` to be a matrix.
    """
    heads, labels = block.heads or [], block.labels or []
    pairs = zip(heads, labels, strict=False)
    n = len([*takewhile(lambda pair: pair[0] == pair[1] not in TOTALS, pairs)])
    margin = [*dict.fromkeys(heads[n:] + labels[n:])]
    is_misspelt = {*heads[n:]} - TOTALS and {*labels[n:]} - TOTALS
    corner = [tuple(row[:n]) for row in block.rows[:n] if margin]
    if n < 3 or not any(margin) or is_misspelt or corner != [*zip(*corner, strict=False)]:
        _check_end(block, grid)
        return False
    if TOTALS.issuperset(margin) and not is_stated:
        return True
    without = grid.without(*block.lines[n:]) if labels[n:] else {}
    without |= {"columns": heads[:n]} if heads[n:] else {}
    choices = [without] if is_stated else [without, {"kind": "data"}]
    raise fault("margin", *choices, names=margin)


def _check_end(block: MatrixBlock, grid: CellGrid) -> None:
    """Ask about lines that follow a matrix, such as frequencies, and might pass for its rows."""
    rows, lines, counts = block.rows, block.lines, block.counts
    if len(rows) < 4 or (block.fits and (block.names or rows[-1][-1:] == rows[-2][-1:])):
        return  # its names or its diagonal vouch for the last row
    gaps = (i for i in range(3, len(rows)) if lines[i] - 1 not in (lines[i - 1], *grid.skipped))
    n = max(3, counts.index(max(counts)))  # frequencies would be the longest row, and sum to 1
    before, total = (sum(value_of(cell) or 0 for cell in row) for row in rows[n - 1 : n + 1])
    n = n if counts[n] > 3 and before > 2 and abs(total - 1) < 1e-3 else next(gaps, 0)
    above = replace(block, rows=rows[:n], labels=block.labels and block.labels[:n])
    growing = sum(count == counts[n - 1] + k for k, count in enumerate(counts[n:], 1))
    if n and growing < 2 and above.fits and above.is_plainly_matrix:
        raise fault("after-matrix", grid.without(*lines[n:]), line=lines[n], text=rows[n])
