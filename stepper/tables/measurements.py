"""A grid as a table of measurements: objects in rows, variables in columns."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.tables import naming
from stepper.tables.bulk import read_rest
from stepper.tables.columns import Columns
from stepper.tables.grid import SAMPLE, CellGrid, Choice, fault, is_missing, is_number
from stepper.tables.numerals import compact, not_a_number, numbers_in, proven_mark
from stepper.tables.options import ReadingOptions

ROW_NUMBERS = (("1", "2"), ("2", "3"))  # the second and third, counted from 0 or from 1
MISTYPED = re.compile(r"[-−+(<>~]?\s?[\d.,]|=")  # a number with a slip, and no word


@dataclass(frozen=True)
class TableReading:
    """A table, how it was understood, and what was left out of it."""

    table: pd.DataFrame
    kind: str  # "data", or the kind of matrix
    separator: str | None = None
    decimal: str | None = None
    variables: list[str] = field(default_factory=list)  # all that `columns=` can choose from
    classes: pd.Series | None = None
    # By the reason: the lines of the "title", those "skipped", the unused "columns", the
    # "totals", the "incomplete" objects, or the "triangle" of a matrix.
    left_out: dict[str, Any] = field(default_factory=dict)


class TableBody(NamedTuple):
    values: Floats  # a column for each variable, with NaN where a value is missing
    names: dict[Any, np.ndarray]  # labels and classes by position; under None, 1, 2, …
    lines: Ints


def read_measurements(grid: CellGrid, options: ReadingOptions) -> TableReading | None:
    """None if the top of a long file is not enough, and all of its cells are needed."""
    is_line = len(grid.rows) == 1 and is_number(grid.rows[0][-1])
    if is_line and options.header is None and options.labels is None:  # one variable, as a list is
        cells = grid.rows[0]
        grid = replace(grid, rows=[[cell] for cell in cells], lines=[grid.lines[0]] * len(cells))
    columns = Columns(grid, options)
    if not (body := body_in_bulk(columns) if grid.unread else body_by_cells(columns)):
        return None
    body, incomplete = _without_incomplete(body, columns)
    body, totals, variables = _without_totals(body, columns)
    _check_classes(body, columns, variables)
    index, classes = _index(body, columns), None
    if columns.classes is not None:
        known = naming.as_index([cell or "?" for cell in body.names[columns.classes]])
        classes = pd.Series(known, index, name=columns.name(columns.classes))
    left_out = {
        "title": grid.lines[: columns.header.top],
        "skipped": grid.skipped,
        "columns": columns.names(sorted({*columns.others} - {*variables})),
        "totals": totals,
        "incomplete": incomplete,
    }
    numeric = sorted({*variables} | {*columns.others} - {*columns.texts})
    table, names = _frame(body.values, index, columns.names(variables)), columns.names(numeric)
    return TableReading(table, "data", grid.separator, columns.decimal, names, classes, left_out)


def _without(body: TableBody, rows: Any, columns: Columns) -> tuple[TableBody, list[Any]]:
    """The other rows, and the labels of these."""
    if not len(rows):
        return body, []
    names = {j: np.delete(column, rows) for j, column in body.names.items()}
    others = TableBody(np.delete(body.values, rows, 0), names, np.delete(body.lines, rows))
    return others, body.names[columns.label][rows].tolist()


def _without_incomplete(body: TableBody, columns: Columns) -> tuple[TableBody, list[Any]]:
    gaps, variables = np.isnan(body.values), np.array(columns.variables)
    incomplete = np.flatnonzero(gaps.any(axis=1))
    may_drop = columns.options.missing == "drop" and len(incomplete) < len(body.lines)
    if may_drop or not len(incomplete):
        return _without(body, incomplete, columns)
    choices: list[Choice] = [{"missing": "drop"}]
    if 0 < len(fuller := variables[gaps.mean(axis=0) < 0.5].tolist()) < len(variables):
        choices.append({"columns": columns.names(fuller)})
    names = columns.names(variables[gaps.any(axis=0)].tolist())
    raise fault("missing", *choices, columns=names, lines=body.lines[incomplete].tolist())


def _without_totals(body: TableBody, columns: Columns) -> tuple[TableBody, list[Any], list[int]]:
    """The objects, the labels of the rows that sum them up, and the variables that are no sums."""
    options, variables, labels = columns.options, columns.variables, body.names[columns.label]
    if options.totals is False:
        return body, [], variables
    texts = labels.tolist() if labels.dtype == object else []
    totals = naming.total_rows(texts, body.values)
    later = variables[2:] if options.columns is None else []
    sums = [j for j in later if columns.headings[j] in naming.TOTALS]
    choices = {"totals": True}, {"totals": False}
    if options.totals is None and totals:
        raise fault("total-rows", *choices, lines=body.lines[totals].tolist())
    if options.totals is None and sums:
        raise fault("total-column", *choices, column=columns.name(sums[0]))
    if options.totals and not (totals or sums):
        message = "totals=True, but no row or column of totals was found; use skip=."
        raise InputError(message, "error.no-totals")
    if sums:
        body = body._replace(values=body.values[:, ~np.isin(variables, sums)])
    return *_without(body, totals, columns), [j for j in variables if j not in sums]


def _check_classes(body: TableBody, columns: Columns, variables: list[int]) -> None:
    options = columns.options
    if options.columns is None and options.classes is None and columns.classes is None:
        names = [columns.headings[j] for j in variables]
        if (at := naming.class_column(names, body.values)) is not None:
            name, codes = columns.name(variables[at]), sorted(set(map(int, body.values[:, at])))
            raise fault("classes", {"classes": name}, {"classes": False}, column=name, codes=codes)


def _frame(values: Floats, index: pd.Index, names: list[str]) -> pd.DataFrame:
    is_whole = (values.round() == values).all(axis=0)
    if is_whole.all() or not is_whole.any():
        return pd.DataFrame(compact(values), index, names, copy=False)
    table, is_whole = pd.DataFrame(values, index, names), is_whole & (abs(values).max(0) < 2**53)
    return table.loc[:, is_whole].astype(np.int64).join(table.loc[:, ~is_whole])[names]


def _index(body: TableBody, columns: Columns) -> pd.Index:
    """Without labels, an object keeps its number when others are left out."""
    labels, lines = body.names[columns.label], body.lines
    if columns.label is None:
        return pd.RangeIndex(1, len(labels) + 1) if labels[-1] == len(labels) else pd.Index(labels)
    name = columns.headings[columns.label] or None
    if labels.dtype == object and not all(texts := labels.tolist()):
        raise fault("no-label", line=lines[texts.index("")])
    index = naming.as_index(texts, name) if labels.dtype == object else pd.Index(labels, name=name)
    if not index.is_unique:
        first, second = naming.repeated(index)
        kept = [columns.headings[j] or j + 1 for j in columns.variables]
        facts = {"name": repr(str(index[first])), "first": lines[first], "second": lines[second]}
        raise fault("label-twice", {"labels": False, "columns": kept}, **facts)
    return index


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
    samples = [columns.samples[j] for j in variables]
    mark = columns.options.decimal or proven_mark(samples, columns.grid.separator)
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
