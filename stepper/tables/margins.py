"""Rows and columns that were added to a matrix, such as its sums or a column of means."""

from dataclasses import replace
from itertools import takewhile

from stepper.tables.blocks import MatrixBlock
from stepper.tables.grid import CellGrid, fault, value_of
from stepper.tables.totals import TOTALS


def has_totals(block: MatrixBlock, grid: CellGrid, is_stated: bool) -> bool:
    """Whether totals stand beside a symmetric matrix, to be asked about as those of any table.

    Any other margin is a question here, and so are totals if it `is_stated` to be a matrix.
    """
    heads, labels = block.heads or [], block.labels or []
    pairs = zip(heads, labels, strict=False)
    n = len([*takewhile(lambda pair: pair[0] == pair[1] not in TOTALS, pairs)])
    margin = [*dict.fromkeys(heads[n:] + labels[n:])]
    is_misspelt = {*heads[n:]} - TOTALS and {*labels[n:]} - TOTALS
    if n < 3 or not any(margin) or is_misspelt:
        return False
    corner = [tuple(row[:n]) for row in block.rows[:n]]
    if corner != [*zip(*corner, strict=False)]:
        return False
    if TOTALS.issuperset(margin) and not is_stated:
        return True
    without = grid.without(*block.lines[n:]) if labels[n:] else {}
    without |= {"columns": heads[:n]} if heads[n:] else {}
    choices = [without] if is_stated else [without, {"kind": "data"}]
    raise fault("margin", *choices, names=margin)


def check_end(block: MatrixBlock, grid: CellGrid) -> None:
    """Ask about lines that follow a matrix, such as frequencies, and might pass for its rows."""
    rows, lines, counts = block.rows, block.lines, block.counts
    if len(rows) < 4 or (block.fits and (block.names or rows[-1][-1:] == rows[-2][-1:])):
        return  # its names or its diagonal vouch for the last row
    gaps = (i for i in range(3, len(rows)) if lines[i] - 1 not in (lines[i - 1], *grid.skipped))
    n = max(3, counts.index(max(counts)))
    before, total = (sum(value_of(cell) or 0 for cell in row) for row in rows[n - 1 : n + 1])
    n = n if counts[n] > 3 and before > 2 and abs(total - 1) < 1e-3 else next(gaps, 0)
    above = replace(block, rows=rows[:n], labels=block.labels and block.labels[:n])
    growing = sum(count == counts[n - 1] + k for k, count in enumerate(counts[n:], 1))
    if n and growing < 2 and above.fits and above.is_plainly_matrix:
        raise fault("after-matrix", grid.without(*lines[n:]), line=lines[n], text=rows[n])
