"""Rows and columns that were added to a matrix, such as its sums or a column of means."""

from itertools import takewhile

from stepper.tables.blocks import MatrixBlock
from stepper.tables.grid import CellGrid, fault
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
    if n < 3 or not margin or is_misspelt:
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
