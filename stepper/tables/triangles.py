"""A grid as a matrix: a square, a triangle with or without its diagonal, or a condensed vector."""

from dataclasses import replace
from itertools import compress, pairwise

import numpy as np
import pandas as pd
from scipy.spatial.distance import num_obs_y

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.core.matrices import NOISE, as_correlations, as_distances, as_similarities, as_square
from stepper.measures.dissimilarity import MOST_OBJECTS
from stepper.tables.blocks import MatrixBlock, blocks_of, is_one_sided
from stepper.tables.bulk import read_rest
from stepper.tables.grid import CellGrid, fault
from stepper.tables.measurements import TableReading
from stepper.tables.naming import as_index
from stepper.tables.numerals import compact, decimal_mark, not_a_number, numbers_in, proven_mark
from stepper.tables.options import MATRICES, ReadingOptions, as_list

CHECKS = dict(zip(MATRICES, (as_distances, as_similarities, as_correlations), strict=True))


def read_square(grid: CellGrid, options: ReadingOptions) -> TableReading:
    return _checked(grid, *_from_cells(grid, options), options)


def read_large(grid: CellGrid, cut: CellGrid, options: ReadingOptions) -> TableReading | None:
    """None unless the file goes on in the layout of the corner that was `cut` from it."""
    try:
        block, corner, decimal = _from_cells(cut, options)
    except InputError:
        return None
    if block.is_half_zeros or not block.is_plainly_matrix:
        return None
    mark, texts = options.decimal or proven_mark(block.rows), [0] if block.labels else []
    n, count, more = len(corner), len(block.rows), grid.unread
    width = block.counts[-1] + more
    is_lower, columns = block.shape == "lower", range(len(texts) + width)
    rest = read_rest(grid, block.lines[0], mark, texts, columns if is_lower else None)
    labels = rest.pop(0).tolist() if texts and len(rest) else None
    square = np.require(rest.to_numpy(), requirements="W")
    if square.shape != (count + more, width) or square.dtype.kind not in "if":
        return None
    is_written = np.tri(len(square), width, block.counts[0] - 1, bool) if is_lower else True
    if not (all(labels or ()) and (np.isfinite(square) == is_written).all()):
        return None
    if is_lower:
        square = np.pad(square, [(n - count, 0), (0, n + more - width)], constant_values=np.nan)
        square = np.fmin(square, square.T)
    if not np.array_equal(square[:n, :n], corner, equal_nan=True):
        return None
    heads = block.heads and block.heads + grid.rows[-count - 1][-more:]
    return _checked(grid, replace(block, heads=heads, labels=labels), square, decimal, options)


def _checked(
    grid: CellGrid, block: MatrixBlock, square: Floats, decimal: str, options: ReadingOptions
) -> TableReading:
    names = None if block.shape == "condensed" else block.names
    if names and block.shape != "square" and len(names) != len(square):
        names = _all_names(block, names, len(square))
    heads = block.heads if block.shape == "square" and block.named_alike else None
    if names and heads and heads != names and len(heads) == len(names):  # in another order
        square = as_square(pd.DataFrame(square, names, heads), "The matrix", MOST_OBJECTS).values
    kind = options.kind or grid.kind or _kind(square)
    if np.isnan(square[0, 0]):  # nothing is more alike than an object and itself
        np.fill_diagonal(square, 0 if kind == "distances" else max(1, np.nanmax(square)))
    index = pd.RangeIndex(1, len(square) + 1) if names is None else as_index(names)
    square = _symmetric(square, index, options.triangle)
    table = pd.DataFrame(compact(square), index.rename(block.corner or None), index, copy=False)
    CHECKS[kind](table, MOST_OBJECTS)
    title = [line for line in grid.lines if line < block.top]
    left_out = {"title": title, "skipped": grid.skipped, "triangle": as_list(options.triangle)}
    return TableReading(table, kind, grid.separator, decimal, left_out=left_out)


def _from_cells(grid: CellGrid, options: ReadingOptions) -> tuple[MatrixBlock, Floats, str]:
    """The one block that fits, its square and its decimal mark."""
    blocks = list(blocks_of(grid, options))
    fitting = [block for block in blocks if block.fits]
    fitting = [block for block in fitting if block.named_alike] or fitting
    if len(fitting) > 1 or not blocks:
        choices = [{"header": bool(way.heads), "labels": bool(way.labels)} for way in fitting]
        raise fault("names-or-values", *choices or [{"header": True}])
    if not fitting:
        raise max(blocks, key=lambda block: block.named_alike).misfit(grid)
    decimal = options.decimal or decimal_mark(fitting[0].rows, grid.separator)
    return fitting[0], _square(fitting[0], decimal, options.kind or grid.kind), decimal


def _square(block: MatrixBlock, decimal: str, kind: str | None) -> Floats:
    """The full matrix, with NaN on a diagonal that was not written."""
    rows = [numbers_in([*filter(None, row)], decimal) for row in block.rows if any(row)]
    values, n = np.concatenate(rows), len(rows)
    if not np.isfinite(values).all():
        places = ((i, j) for i, row in enumerate(block.rows) for j, cell in enumerate(row) if cell)
        i, j = next(compress(places, ~np.isfinite(values)))
        raise not_a_number(block.rows[i][j], decimal, block.lines[i], j + 1)
    if block.shape == "square":
        is_written = ~np.eye(n, dtype=bool) | (len(rows[0]) == n)
    else:  # a condensed vector is an upper triangle on one line
        gap = int(block.shape == "condensed" or not _has_diagonal(block, rows, kind))
        lower = np.tri(num_obs_y(values) - 1 + gap, k=-gap, dtype=bool)
        is_written = lower if block.shape == "lower" else lower.T
    square = np.full(is_written.shape, np.nan)
    square.T[is_written] = square[is_written] = values
    if block.shape == "square" and n > 2 and is_one_sided(square):
        square += (np.tril(square, -1) + np.triu(square, 1)).T
    return square


def _has_diagonal(block: MatrixBlock, rows: list[Floats], kind: str | None) -> bool:
    if len(rows) < len(block.rows) or len(rows) < 2:
        return False
    edge = np.array([row[-1 if block.shape == "lower" else 0] for row in rows])
    greatest = max(np.abs(row).max() for row in rows)
    # A diagonal with a slip in it is still a diagonal, and the slip is then reported.
    zeros = np.mean(edge == 0) > 0.5 and (kind != "correlations" or not edge.any())
    ones = np.mean(edge == 1) > 0.5 and greatest == 1
    constant = (edge == greatest).all() and (len(rows) > 2 or kind == "similarities")
    named = block.heads == block.labels and len(block.heads or ()) == len(rows)
    return bool(zeros or named or ((ones or constant) and kind != "distances"))


def _all_names(block: MatrixBlock, names: list[str], n: int) -> list[str]:
    """Supply the name that a triangle without its diagonal has no row for: 1 before 2, 3, 4."""
    codes = [ord(name) if len(name) == 1 else 0 for name in names]
    numbered = all(name.isdecimal() and len(name) < 9 for name in names)
    codes, name_of = (list(map(int, names)), str) if numbered else (codes, chr)
    if len(names) == n - 1 and all(b == a + 1 for a, b in pairwise(codes)) and codes[0]:
        if (block.shape == "lower") != bool(block.labels):
            return [*names, name_of(codes[-1] + 1)]
        if names[0] not in "1Aa":
            return [name_of(codes[0] - 1), *names]
    raise fault("triangle-names", count=n, names=names)


def _kind(square: Floats) -> str:
    """What the diagonal and the range of the values say that the matrix holds."""
    if not (diagonal := np.diagonal(square)).any():
        return "distances"
    greatest = np.nanmax(np.abs(square))
    if np.nanmin(square) < 0 and greatest <= 1:
        return "correlations"
    if np.isnan(diagonal[0]) and greatest <= 1:
        raise fault("no-diagonal", *({"kind": kind} for kind in MATRICES))
    if np.isnan(diagonal[0]) or np.mean(diagonal == 0) >= 0.5:
        return "distances"
    kinds = MATRICES[1:] if greatest <= 1 else ["similarities"]
    values = [f"{value:g}" for value in diagonal[:4]]
    raise fault("diagonal", *({"kind": kind} for kind in kinds), values=values)


def _symmetric(square: Floats, names: pd.Index, triangle: str | None) -> Floats:
    if triangle:
        half = np.tril(square if triangle == "lower" else square.T)
        return half + np.tril(half, -1).T
    if np.array_equal(square, square.T):
        return square if square.flags.c_contiguous else square.T  # the order that methods use
    differs = np.tril(np.abs(square - square.T) > NOISE * np.abs(square).max())
    if differs.any():
        i, j = np.argwhere(differs)[0]
        pair = {"a": str(names[j]), "b": str(names[i]), "count": int(differs.sum())}
        values = {"lower": f"{square[i, j]:.10g}", "upper": f"{square[j, i]:.10g}"}
        raise fault("asymmetric", {"triangle": "lower"}, {"triangle": "upper"}, **pair, **values)
    return square
