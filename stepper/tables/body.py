"""The rows below the header: cell by cell, or by pandas if the file is long and regular."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.tables.bulk import read_rest
from stepper.tables.columns import Columns
from stepper.tables.grid import column_of, fault, is_missing
from stepper.tables.numerals import decimal_mark, not_a_number, numbers_in, proven_mark

ROW_NUMBERS = (["1", "2"], ["2", "3"])  # the second and third, counted from 0 or from 1
MISTYPED = re.compile(r"[-−+(<>~]?\s?[\d.,]|=")  # a number with a slip, and no word


class TableBody(NamedTuple):
    """The columns by their positions: numbers with NaN where one is missing, or text."""

    columns: dict[Any, np.ndarray]  # under None, the rows' numbers from 1
    lines: Ints
    decimal: str


def body_by_cells(columns: Columns) -> TableBody:
    cells = [column_of(columns.rows, j) for j in columns.variables]
    unused = {*columns.others} - {*columns.variables, *columns.texts}
    others = [columns.samples[j] for j in unused if not columns.may_be_names(j)]
    decimal = columns.options.decimal or decimal_mark(cells, columns.grid.separator, others)
    values = np.array([numbers_in(column, decimal) for column in cells]).T
    _check_cells(columns, values, decimal)
    found: dict[Any, Any] = dict(zip(columns.variables, values.T, strict=True))
    found[None] = np.arange(1, len(values) + 1)
    for j in (j for j in (columns.label, columns.classes) if j is not None):
        found[j] = np.array(list(map(str, column_of(columns.rows, j))), object)
    return TableBody(found, np.array(columns.lines), decimal)


def _check_cells(columns: Columns, values: Floats, decimal: str) -> None:
    """Name the first cell that is no number, or else the lines that are no part of the table."""
    filled, wrong = np.isfinite(values).sum(axis=1) > 0, np.isinf(values)
    last, notes = np.flatnonzero(filled).max(initial=-1), []
    for i in np.flatnonzero(wrong.any(axis=1) | ~filled).tolist():
        row = columns.rows[i]
        is_units = columns.label == 0 and not row[0]
        for j in np.compress(wrong[i], columns.variables):
            if filled[i] or last < 0 or (MISTYPED.match(row[j]) and not is_units):
                raise not_a_number(row[j], decimal, columns.lines[i], columns.name(j))
        is_apart = i > last >= 0 or columns.grid.spaced  # where no cell can be empty
        is_footnote = is_apart and not any(map(is_missing, filter(None, row)))
        if wrong[i].any() or is_footnote:
            notes.append(i)
    if notes:
        grid, first, lines = columns.grid, columns.rows[notes[0]], [columns.lines[i] for i in notes]
        choices = [grid.without(*lines)]
        if notes[0] == 0 and not columns.header.names:
            choices.append({"header": True})
        elif notes[0] == 0 and len([*filter(None, first)]) == columns.width:  # the true header?
            choices.append(grid.without(grid.lines[columns.header.top]))
        raise fault("notes", *choices, lines=lines, text=first)


def body_by_pandas(columns: Columns) -> TableBody | None:
    """None if the rest of the file holds anything that its first rows did not prepare for."""
    first, label, variables = columns.lines[0], columns.label, columns.variables
    mark = columns.options.decimal or proven_mark([columns.samples[j] for j in variables])
    kinds = dict.fromkeys(variables, "if")  # integers or floats
    if label is not None and columns.samples[label][1:3] in ROW_NUMBERS:
        kinds[label] = "i"
    rest = read_rest(columns.grid, first, mark, {*range(columns.width)} - {*kinds})
    found = {j: column.to_numpy() for j, column in rest.items()}
    if len(found) < columns.width or rest.iloc[:, columns.width :].notna().any(axis=None):
        return None
    if any(found[j].dtype.kind not in kinds[j] or np.isinf(found[j]).any() for j in kinds):
        return None
    gaps, numbers = np.flatnonzero(np.isnan(found[variables[0]])), np.arange(1, len(rest) + 1)
    has_empty_row = len(gaps) and np.isnan([found[j][gaps] for j in variables]).all(axis=0).any()
    with suppress(InputError):  # what is wrong with the top, the whole file may tell otherwise
        top = body_by_cells(columns)
        ours, its = ([x[j][: len(top.lines)] for j in variables] for x in (top.columns, found))
        if not has_empty_row and np.array_equal(ours, its, equal_nan=True):
            return TableBody({None: numbers, **found}, numbers + (first - 1), top.decimal)
    return None
