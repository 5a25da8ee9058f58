"""The rows below the header: cell by cell, or by pandas if the file is long and regular."""

import re
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.tables.bulk import read_rest
from stepper.tables.columns import Columns
from stepper.tables.grid import fault, is_missing
from stepper.tables.numerals import decimal_mark, not_a_number, numbers_in, proven_mark

ROW_NUMBERS = (("1", "2"), ("2", "3"))  # the second and third, counted from 0 or from 1
MISTYPED = re.compile(r"[-−+(<>~]?\s?[\d.,]|=")  # a number with a slip, and no word


class TableBody(NamedTuple):
    values: Floats  # a column for each variable, with NaN where a value is missing
    names: dict[Any, np.ndarray]  # labels and classes by position; under None, 1, 2, …
    lines: Ints
    decimal: str


def body_by_cells(columns: Columns) -> TableBody:
    cells = [columns.cells[j] for j in columns.variables]
    unused = {*columns.others} - {*columns.variables, *columns.texts}
    others = [columns.samples[j] for j in unused if not columns.may_be_names(j)]
    decimal = columns.options.decimal or decimal_mark(cells, columns.grid.separator, others)
    values = np.array([numbers_in(column, decimal) for column in cells]).T
    _check_cells(columns, values, decimal)
    names = {j: np.array(list(map(str, columns.cells[j])), object) for j in columns.aside}
    numbers = np.arange(1, len(values) + 1)
    return TableBody(values, {None: numbers, **names}, np.array(columns.lines), decimal)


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
    try:
        top = body_by_cells(columns)
    except InputError:  # what is wrong with the top, the whole file may tell otherwise
        return None
    mark = columns.options.decimal or proven_mark([columns.samples[j] for j in variables])
    counted = [label] if label is not None and columns.samples[label][1:3] in ROW_NUMBERS else []
    rest = read_rest(columns.grid, first, mark, {*range(columns.width)} - {*variables, *counted})
    if rest.shape[1] < columns.width or rest.iloc[:, columns.width :].notna().any(axis=None):
        return None
    numeric = rest.select_dtypes("number")  # much faster than choosing thousands of columns by name
    places = numeric.columns.get_indexer(variables)
    if places.min() < 0 or any(rest[j].dtype.kind != "i" for j in counted):
        return None
    values, numbers = numeric.to_numpy(float).T[places].T, np.arange(1, len(rest) + 1)
    if np.isinf(values).any() or np.isnan(values[np.isnan(values[:, 0])]).all(axis=1).any():
        return None
    if not np.array_equal(top.values, values[: len(top.values)], equal_nan=True):
        return None
    names = {j: rest[j].to_numpy() for j in columns.aside}
    return TableBody(values, {None: numbers, **names}, numbers + (first - 1), top.decimal)
