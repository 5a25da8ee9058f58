"""The ways in which a grid may be a matrix with its names, judged by shape alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.tables.grid import (
    MISSING,
    SAMPLE,
    Grid,
    Unsettled,
    is_number,
    is_word,
    shown,
    value_of,
)
from stepper.tables.naming import count_up, is_text, rise, whole_numbers
from stepper.tables.packed import Rows

BLANKS = {*MISSING, "NA", "NaN", "x", "X", "×"}  # what people put where a value is not needed


@dataclass(frozen=True)
class Block:
    """The values, with a row of names above them and a column of names beside them or not."""

    rows: Rows  # "" where there is no value
    lines: list[int]
    top: int  # the first line used
    labels: list[str] | None
    heads: list[str] | None
    corner: str

    @cached_property
    def counts(self) -> list[int]:
        return self.rows.counts.tolist()

    @cached_property
    def shape(self) -> str | None:
        rows, counts, widths, n = self.rows, self.counts, self.rows.widths.tolist(), len(self.rows)
        if (n == 1 or set(widths) == {1}) and not self.labels:
            size = sum(widths)
            complete = sum(counts) == size and math.isqrt(8 * size + 1) ** 2 == 8 * size + 1
            return "condensed" if complete and size and len(self.heads or "x") == 1 else None
        if not any(counts):
            return None
        if n > 1 and {*counts, *widths} == {n}:
            return "square"
        if set(counts) == {n - 1} and max(widths) <= n and not any(rows.at(*np.diag_indices(n))):
            return "square"
        if replace(rows, widths=rows.widths - counts).counts.any():
            return None  # a hole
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
        if self.shape == "lower" and heads[0] not in labels and heads[1:] == labels[:-1]:
            return [heads[0], *labels]
        if self.shape == "upper" and labels[0] not in heads and labels[1:] == heads[:-1]:
            return [labels[0], *heads]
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
        filled = sum(map(bool, self.counts))
        return len(self.heads) - filled in ((0,) if self.shape == "square" else (0, 1))

    @property
    def is_plainly_matrix(self) -> bool:
        """Whether it would be wrong to take this for measurements."""
        if not self.fits or self.shape == "condensed":
            return False
        if self.named_alike or sum(map(bool, self.counts)) < 3:
            return self.named_alike
        if self.shape != "square" or self.counts[0] < len(self.rows):
            return not (self.heads and self.labels)
        corner = self._top_left
        mirrored = np.mean((corner == corner.T)[np.triu_indices(len(corner), 1)]) > 0.6
        mirrored = mirrored or self.is_half_zeros
        correlations = np.abs(corner).max() <= 1 and (corner % 1).any()
        on_diagonal = np.mean(np.diagonal(corner) == (1 if correlations and corner[0, 0] else 0))
        return bool(mirrored and on_diagonal > 0.7 and (correlations or corner.min() >= 0))

    @property
    def is_half_zeros(self) -> bool:
        if self.shape != "square" or self.counts[0] < len(self.rows):
            return False
        return is_one_sided(self._top_left)

    @cached_property
    def _top_left(self) -> Floats:
        n = min(len(self.rows), 30)
        cells = self.rows.at(*np.indices((n, n)))
        return np.array([value_of(cell) for cell in cells], float).reshape(n, n)

    def _row(self, i: int) -> str:
        return f"Row {shown(self.labels[i]) if self.labels else i + 1} (line {self.lines[i]})"

    def _cell(self, i: int, j: int) -> str:
        heads = self.heads or (self.labels if self.shape != "upper" else None) or []
        if self.shape == "upper":  # its rows end in the last column, wherever they start
            j += max(len(heads), self.rows.widths.max()) - len(self.rows[i])
        return f"{self._row(i)}, column {shown(heads[j]) if j < len(heads) else j + 1}"

    def refusal(self, position: int, fault: str) -> InputError:
        """The error for one of the cells that hold a value, counted row by row."""
        i = int(np.searchsorted(np.cumsum(self.counts), position, "right"))
        j = [j for j, cell in enumerate(self.rows[i]) if cell][position - sum(self.counts[:i])]
        return InputError(f"{self._cell(i, j)} {fault}.")

    def misfit(self, grid: Grid) -> InputError:
        """Why this is no matrix."""
        for i, row in enumerate(self.rows):
            start = next((j for j, cell in enumerate(row) if cell), len(row))
            start *= self.counts[0] > self.counts[-1]  # only an upper triangle is indented
            holes = [j for j in range(start, len(row)) if not row[j] and j != i]
            if self.counts.count(len(self.rows)) > len(self.rows) / 2 and not grid.spaced:
                holes = [j for j in range(len(self.rows)) if not any(row[j : j + 1])]
            if holes:
                return InputError(f"{self._cell(i, holes[0])} is missing.")
        if self.shape:
            return Unsettled(
                f"Line {self.top} has {len(self.heads or ())} names for {len(self.rows)} rows. "
                "Correct it, unless it is a title.",
                grid.without(self.top),
            )
        counts = ", ".join(map(str, self.counts[:12])) + ", …" * (len(self.counts) > 12)
        return InputError(
            f"The rows from line {self.lines[0]} on hold {counts} values, which make no square, "
            "triangle or condensed vector. Look for a missing or extra cell."
        )


def is_one_sided(square: Floats) -> bool:
    """Whether one of the two triangles is filled with zeros."""
    return not all(any(row[:i].any() for i, row in enumerate(side)) for side in (square, square.T))


def blocks_of(grid: Grid, header: bool | None, labels: bool | None) -> Iterator[Block]:
    """Each reading that the cells allow. Words can only be names; rising numbers may be."""
    rows, start = grid.rows, _first_row(grid.rows)
    worded = header is not False and _has_words_above(grid, start)
    values = replace(rows, pack=rows.pack.emptied(BLANKS))
    tops = [(start, worded)] if worded or not header else []
    numbered = header is not False and _may_name(rows[start][not is_number(rows[start][0]) :])
    if numbered and is_word(rows[start][0]) and not is_text(_first_column(rows, start)):
        tops = []  # a word in the corner
    if start + 1 < len(rows) and (numbered or not tops):
        tops.append((start + 1, True))
    for at, headed in tops or [(start, False)]:
        column = _first_column(rows, at)
        repeats_header = headed and len(column) > 1 and {*column} <= {*rows[at - 1]}
        either = not is_text(column) and (_may_name(column) or repeats_header)
        ways = [False, True] if either else [is_text(column)]
        for labelled in ways if labels is None else [labels]:
            block = _block(grid, values, at, headed, column if labelled else None)
            rivals_words = worded and at > start and not block.named_alike
            if header or not (is_number(block.corner) or rivals_words):
                yield block


def _first_column(rows: Rows, start: int) -> list[str]:
    return list(rows.columns(0)[start:])


def _first_row(rows: Rows) -> int:
    """Where the matrix starts. Without a diagonal, its first row may hold only a name."""
    first = next((i for i in range(len(rows))[:SAMPLE] if _holds_values(rows[i])), None)
    if first is None:
        raise InputError(f"The matrix has no numbers. It starts with {shown(' '.join(rows[0]))}.")
    if not first or {*rows[first - 1][1:]} - BLANKS:
        return first
    name, above = rows[first - 1][0], rows[first - 2] if first > 1 else []
    labelled = is_text(_first_column(rows, first))
    widths = rows.widths[first : first + 2].tolist()
    opens_triangle = widths == [2, 3] and value_of(rows[first][1]) != value_of(rows[first + 1][2])
    return first - (name in BLANKS or (labelled and (name in above or opens_triangle)))


def _has_words_above(grid: Grid, start: int) -> bool:
    """Whether the line above is a header. In spaced text a title has several cells too."""
    above, labels = grid.rows[start - 1] if start else [], _first_column(grid.rows, start)
    if len(above) < 2 or not grid.spaced or {*above} & {*labels}:
        return len(above) > 1
    adjacent = grid.lines[start] == grid.lines[start - 1] + 1
    return not is_text(labels) and (adjacent or not any(map(str.islower, above)))


def _holds_values(row: list[str]) -> bool:
    cells = [cell for cell in row[:SAMPLE] if cell not in BLANKS]
    numbers = sum(map(is_number, cells))
    return numbers > 0 and 2 * numbers >= len(cells)


def _may_name(cells: list[str]) -> bool:
    numbers = whole_numbers(cells)
    return count_up(numbers) or (len(numbers) > 1 and rise(numbers) and numbers[0] >= 1700)


def _block(grid: Grid, values: Rows, at: int, headed: bool, labels: list[str] | None) -> Block:
    beside = bool(labels)
    rows = Rows(values.pack, values.firsts[at:] + beside, values.widths[at:] - beside).trimmed()
    heads, corner = grid.rows[at - 1] if headed else [], ""
    if labels and heads and heads[0] not in labels and len(heads) > rows.widths.max():
        corner = heads.pop(0)
    heads = [name for name in heads if name]
    return Block(rows, grid.lines[at:], grid.lines[at - headed], labels, heads or None, corner)
