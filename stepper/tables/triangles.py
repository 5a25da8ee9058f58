"""A grid as a matrix: a square, a triangle with or without its diagonal, or a condensed vector."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.core.matrices import as_correlations, as_distances
from stepper.measures.dissimilarity import MOST_OBJECTS
from stepper.tables.blocks import Block, is_one_sided
from stepper.tables.grid import Grid, Unsettled, shown
from stepper.tables.marks import decimal_mark
from stepper.tables.measurements import Reading
from stepper.tables.naming import as_index
from stepper.tables.numerals import compact, numbers_in

DIAGONALS = {"distances": 0, "correlations": 1}


def read_square(grid: Grid, blocks: list[Block], kind: str | None, decimal: str | None) -> Reading:
    block = _only_block(grid, blocks)
    cells = block.rows.filled()
    decimal = decimal or decimal_mark([cells], grid.separator)
    rows = np.split(numbers_in(cells, decimal, block.refusal), np.cumsum(block.counts))
    square, names = _square(block, [row for row in rows if len(row)], kind)
    kind = kind or _kind(square)
    if np.isnan(square[0, 0]):
        np.fill_diagonal(square, DIAGONALS[kind])
    index = pd.RangeIndex(1, len(square) + 1) if names is None else as_index(names)
    own_order = block.shape == "square" and block.heads and len(block.heads) == len(index)
    table = pd.DataFrame(square, index, block.heads if own_order else index, copy=False)
    check = as_distances if kind == "distances" else as_correlations
    square = compact(check(table, MOST_OBJECTS).values)
    table = pd.DataFrame(square, index.rename(block.corner or None), index, copy=True)
    title = [line for line in grid.lines if line < block.top]
    return Reading(table, kind, grid.separator, decimal, title)


def _only_block(grid: Grid, blocks: list[Block]) -> Block:
    fitting = [block for block in blocks if block.fits]
    fitting = [block for block in fitting if block.named_alike] or fitting
    if len(fitting) > 1:
        raise Unsettled(
            "The first numbers may be the objects' names or a part of the matrix.",
            *({"header": bool(block.heads), "labels": bool(block.labels)} for block in fitting),
        )
    if not blocks:
        raise InputError("The corner above the labels holds a number; pass header=True.")
    if not fitting:
        raise max(blocks, key=lambda block: block.named_alike).misfit(grid)
    return fitting[0]


def _square(block: Block, rows: list[Floats], kind: str | None) -> tuple[Floats, list[str] | None]:
    """The full matrix, with NaN on a diagonal that was not written, and the objects' names."""
    names = block.names
    if block.shape == "condensed":
        square = squareform(np.concatenate(rows))
        np.fill_diagonal(square, np.nan)
        return square, None
    if block.shape == "square":
        if len(rows[0]) < len(rows):
            rows = [np.insert(row, i, np.nan) for i, row in enumerate(rows)]
        square = np.array(rows)
        if len(square) > 2 and is_one_sided(square):
            square += (np.tril(square, -1) + np.triu(square, 1)).T
        return square, names
    is_lower = block.shape == "lower"
    n = len(rows) + (not _has_diagonal(block, rows, kind))
    if names and len(names) != n:
        names = _all_names(block, names, n)
    square, gap = np.full((n, n), np.nan), n - len(rows)
    for i, row in enumerate(rows):
        at, span = (i + gap, slice(len(row))) if is_lower else (i, slice(i + gap, n))
        square[at, span] = square[span, at] = row
    return square, names


def _has_diagonal(block: Block, rows: list[Floats], kind: str | None) -> bool:
    if len(rows) < len(block.rows):
        return False
    edge = np.array([row[-1 if block.shape == "lower" else 0] for row in rows])
    bounded = kind != "distances" and max(np.abs(row).max() for row in rows) <= 1
    # A diagonal with a slip in it is still a diagonal, and the slip is then reported.
    ones = bounded and 2 * (edge == 1).sum() > len(edge)
    zeros = 2 * (edge == 0).sum() > len(edge) and (kind != "correlations" or not edge.any())
    named = (
        bool(block.heads) and len(block.names or ()) == len(rows) and block.heads == block.labels
    )
    return len(rows) > 1 and bool(ones or zeros or named)


def _all_names(block: Block, names: list[str], n: int) -> list[str]:
    """Supply the name that a triangle without its diagonal has no row for: 1 before 2, 3, 4."""
    codes = [ord(name) if len(name) == 1 else 0 for name in names]
    numbered = all(name.isdecimal() and len(name) < 9 for name in names)
    codes, name_of = (list(map(int, names)), str) if numbered else (codes, chr)
    if len(names) == n - 1 and all(b == a + 1 for a, b in pairwise(codes)) and codes[0]:
        if (block.shape == "lower") != bool(block.labels):
            return [*names, name_of(codes[-1] + 1)]
        if names[0] not in "1Aa":
            return [name_of(codes[0] - 1), *names]
    raise InputError(
        f"The triangle holds {n} objects, but {len(names)} are named, from {shown(names[0])} to "
        f"{shown(names[-1])}. Give every object a row, by writing the diagonal too."
    )


def _kind(square: Floats) -> str:
    diagonal = np.diagonal(square)
    if not np.isnan(diagonal[0]):
        return "correlations" if np.median(diagonal) == 1 else "distances"
    if np.nanmax(np.abs(square)) > 1:
        return "distances"
    if np.nanmin(square) < 0:
        return "correlations"
    raise Unsettled(
        "With no diagonal and every value from 0 to 1, the matrix may hold either kind.",
        *({"kind": kind} for kind in DIAGONALS),
    )
