"""The rows below the header: cell by cell, or in bulk if the file is long and regular."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.tables.bulk import read_rest
from stepper.tables.columns import Columns
from stepper.tables.grid import SAMPLE, fault, is_missing
from stepper.tables.numerals import not_a_number, numbers_in, proven_mark

ROW_NUMBERS = (("1", "2"), ("2", "3"))  # the second and third, counted from 0 or from 1
MISTYPED = re.compile(r"[-−+(<>~]?\s?[\d.,]|=")  # a number with a slip, and no word


class TableBody(NamedTuple):
    values: Floats  # a column for each variable, with NaN where a value is missing
    names: dict[Any, np.ndarray]  # labels and classes by position; under None, 1, 2, …
    lines: Ints


def body_by_cells(columns: Columns) -> TableBody:
    values = np.array([numbers_in(columns.cells[j], columns.decimal) for j in columns.variables]).T
    _check_cells(columns, values)
    names = {j: np.array(list(map(str, columns.cells[j])), object) for j in columns.aside}
    return TableBody(values, {None: np.arange(1, len(values) + 1)} | names, np.array(columns.lines))


def _check_cells(columns: Columns, values: Floats) -> None:
    """Name the first cell that is no number, or else the lines that are no part of the table."""
    filled, wrong = np.isfinite(values).sum(axis=1) > 0, np.isinf(values)
    last, notes = np.flatnonzero(filled).max(initial=-1), []
    for i in np.flatnonzero(wrong.any(axis=1) | ~filled).tolist():
        row = columns.rows[i]
        is_units = columns.label == 0 and not row[0]
        for j in np.compress(wrong[i], columns.variables):
            if filled[i] or last < 0 or (MISTYPED.match(row[j]) and not is_units):
                raise not_a_number(row[j], columns.decimal, columns.lines[i], columns.name(j))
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


def body_in_bulk(columns: Columns) -> TableBody | None:
    """None if the rest of the file holds anything that its first rows did not prepare for."""
    first, label, variables = columns.lines[0], columns.label, columns.variables
    mark = columns.options.decimal or proven_mark([columns.samples[j] for j in variables])
    is_counted = label is not None and columns.samples[label][1:3] in ROW_NUMBERS
    counted = [label] if is_counted and columns.width < SAMPLE else []  # faster than as text
    rest = read_rest(columns.grid, first, mark, [*{*range(columns.width)} - {*variables, *counted}])
    if rest.shape[1] < columns.width or rest.iloc[:, columns.width :].notna().any(axis=None):
        return None
    names: dict[Any, Any] = {j: rest.pop(j).to_numpy() for j in columns.aside}
    # Even choosing all of its columns is slow in a wide frame.
    values = np.asfortranarray(rest if rest.columns.tolist() == variables else rest[variables])
    if values.dtype.kind not in "if" or any(names[j].dtype.kind != "i" for j in counted):
        return None
    if np.isinf(values).any() or np.isnan(values[np.isnan(values[:, 0])]).all(axis=1).any():
        return None
    numbers = np.arange(1, len(rest) + 1)
    with suppress(InputError):  # a decimal mark that the top leaves open, the rest may settle
        known = numbers_in([columns.cells[j][-1] for j in variables], columns.decimal)
        if np.array_equal(known, values[len(columns.rows) - 1], equal_nan=True):
            return TableBody(values, {None: numbers, **names}, numbers + (first - 1))
    return None
