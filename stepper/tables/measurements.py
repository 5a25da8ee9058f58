"""A grid as a table of measurements: objects in rows, variables in columns."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from stepper.core.errors import InputError
from stepper.tables import naming
from stepper.tables.body import body_by_cells, body_by_pandas
from stepper.tables.columns import Columns
from stepper.tables.grid import CellGrid, Choice, fault, is_number
from stepper.tables.numerals import compact
from stepper.tables.options import ReadingOptions
from stepper.tables.totals import named_totals, total_rows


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


def read_measurements(grid: CellGrid, options: ReadingOptions) -> TableReading | None:
    """None if the top of a long file is not enough, and all of its cells are needed."""
    is_line = len(grid.rows) == 1 and is_number(grid.rows[0][-1])
    if is_line and options.header is None and options.labels is None:  # one variable, as a list is
        cells = grid.rows[0]
        grid = replace(grid, rows=[[cell] for cell in cells], lines=[grid.lines[0]] * len(cells))
    columns = Columns(grid, options)
    if not (found := body_by_pandas(columns) if grid.long_text else body_by_cells(columns)):
        return None
    body, decimal = found
    body, incomplete = _without_incomplete(body, columns)
    body, totals, variables = _without_totals(body, columns)
    _check_classes(body, columns)
    index, classes = _index(body, columns), None
    values = {columns.name(j): compact(body[j].to_numpy()) for j in variables}
    if columns.classes is not None:
        known = naming.as_index([cell or "?" for cell in _texts(body, columns.classes)])
        classes = pd.Series(known, index, name=columns.name(columns.classes))
    left_out = {
        "title": grid.lines[: columns.header.top],
        "skipped": grid.skipped,
        "columns": columns.names([j for j in columns.others if j not in variables]),
        "totals": totals.get(columns.label, totals.index).tolist(),
        "incomplete": incomplete.get(columns.label, incomplete.index).tolist(),
    }
    numeric = columns.names([j for j in columns.others if j in variables or j not in columns.texts])
    table = pd.DataFrame(values, index)
    return TableReading(table, "data", grid.separator, decimal, numeric, classes, left_out)


def _texts(body: pd.DataFrame, j: int | None) -> list[str]:
    return [] if j is None or body[j].dtype != object else list(map(str.strip, body[j].to_numpy()))


def _without_incomplete(body: pd.DataFrame, columns: Columns) -> tuple[pd.DataFrame, pd.DataFrame]:
    gaps = body[columns.variables].isna()
    incomplete = gaps.to_numpy().any(axis=1)
    if not incomplete.any():
        return body, body[:0]
    if columns.options.missing == "drop" and not incomplete.all():
        return body[~incomplete], body[incomplete]
    names, fuller = (columns.names(gaps.columns[j]) for j in (gaps.any(), gaps.mean() < 0.5))
    choices: list[Choice] = [{"missing": "drop"}]
    if 0 < len(fuller) < len(columns.variables):
        choices.append({"columns": fuller})
    raise fault("missing", *choices, columns=names, lines=body.line[incomplete].tolist())


def _without_totals(body: pd.DataFrame, columns: Columns) -> tuple[Any, Any, list[int]]:
    """The rows that are objects, those that sum them up, and the variables that are no sums."""
    options, variables = columns.options, columns.variables
    if options.totals is False:
        return body, body[:0], variables
    totals = body.iloc[total_rows(_texts(body, columns.label), body[variables].to_numpy())]
    later = variables[2:] if options.columns is None else []
    sums = [later[at] for at in named_totals(columns.names(later))]
    choices = {"totals": True}, {"totals": False}
    if options.totals is None and len(totals):
        raise fault("total-rows", *choices, lines=totals.line.tolist())
    if options.totals is None and sums:
        raise fault("total-column", *choices, column=columns.name(sums[0]))
    if options.totals and not (len(totals) or sums):
        raise InputError(
            "totals=True, but no row or column of totals was found; use skip=.", "error.no-totals"
        )
    rest = body.drop(totals.index) if len(totals) else body
    return rest, totals, [j for j in variables if j not in sums]


def _check_classes(body: pd.DataFrame, columns: Columns) -> None:
    options, variables = columns.options, columns.variables
    if options.columns is None and options.classes is None and columns.classes is None:
        headings = [columns.headings[j] for j in variables]
        if (at := naming.class_column(headings, body[variables].to_numpy())) is not None:
            name, codes = columns.name(variables[at]), sorted(set(map(int, body[variables[at]])))
            raise fault("classes", {"classes": name}, {"classes": False}, column=name, codes=codes)


def _index(body: pd.DataFrame, columns: Columns) -> pd.Index:
    """Without labels, an object keeps its number when others are left out."""
    if columns.label is None:
        return body.index
    labels, lines = _texts(body, columns.label), body.line.to_numpy()
    if "" in labels:
        raise fault("no-label", line=lines[labels.index("")])
    name = columns.headings[columns.label] or None
    index = naming.as_index(labels, name) if labels else pd.Index(body[columns.label]).rename(name)
    if not index.is_unique:
        first, second = naming.repeated(index)
        kept = [columns.headings[j] or j + 1 for j in columns.variables]
        facts = {"name": repr(str(index[first])), "first": lines[first], "second": lines[second]}
        raise fault("label-twice", {"labels": False, "columns": kept}, **facts)
    return index
