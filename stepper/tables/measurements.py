"""A grid as a table of measurements: objects in rows, variables in columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import is_list
from stepper.core.errors import InputError, one_of, whole_number
from stepper.tables import naming
from stepper.tables.grid import SAMPLE, Grid, Unsettled, check_size, is_number, is_word, shown
from stepper.tables.header import find_header
from stepper.tables.marks import decimal_mark
from stepper.tables.numerals import compact, numbers_in
from stepper.tables.packed import Rows
from stepper.tables.totals import named_totals, total_rows


@dataclass(frozen=True)
class Reading:
    """A table, and how it was understood."""

    table: pd.DataFrame
    kind: str  # "data", "distances" or "correlations"
    separator: str | None = None
    decimal: str | None = None
    title: list[int] = field(default_factory=list)  # the lines above the table
    variables: list[str] = field(default_factory=list)  # all that `columns=` can choose from


class Sheet:
    """The columns below the header, still as text."""

    def __init__(self, grid: Grid, header: bool | None) -> None:
        self.grid = grid
        self.header, self.start = find_header(grid, header)
        self.rows, self.lines = grid.rows.only(slice(self.start, None)), grid.lines[self.start :]
        widths = self.rows.widths
        self.width = len(self.header or ()) or Counter(widths.tolist()).most_common(1)[0][0]
        widest = max(self.width, int(widths.max()))
        check_size(len(self.rows), len(self.rows) * widest)
        top = list(self.rows.at(np.arange(len(self.rows))[:SAMPLE, None], np.arange(widest)))
        self.samples = [top[j::widest] for j in range(widest)]  # how each column starts
        self.label: int | None = None
        self._columns: dict[int, list[str]] = {}

    def column(self, j: int) -> list[str]:
        if j not in self._columns:
            self._columns[j] = list(self.rows.columns(j))
        return self._columns[j]

    def is_distinct(self, j: int) -> bool:
        return len(set(self.column(j))) == len(self.rows)

    def may_be(self, j: int) -> str | None:
        return naming.may_be(self.heading(j), self.samples[j], j == 0, self.header or [])

    def heading(self, j: int) -> str | None:
        return None if self.header is None else "".join(self.header[j : j + 1])

    def name(self, j: int) -> str:
        """A column's heading, or x1, x2, … as in the textbooks."""
        number = j + 1 - (self.label is not None and self.label < j)
        alone = len(self.samples) - (self.label is not None) == 1
        return self.heading(j) or ("x" if alone else f"x{number}")

    def position(self, wanted: Any, argument: str) -> int:
        """The column with this name, or failing that this number."""
        names = [self.name(j) if j != self.label else None for j in range(len(self.samples))]
        if re.fullmatch("[0-9]{1,9}", str(wanted)) and str(wanted) not in names:
            return whole_number(f"A column number in {argument}", int(wanted), 1, len(names)) - 1
        return names.index(one_of(argument, str(wanted), [name for name in names if name]))

    def as_labels(self, j: int) -> dict[str, Any]:
        return {"labels": self.heading(j) or j + 1}

    def only(self, columns: list[int]) -> dict[str, Any]:
        return {"columns": [self.name(j) for j in columns]}

    def row_name(self, i: int) -> str:
        label = "" if self.label is None else self.column(self.label)[i]
        return f"{shown(label) if label else i + 1} (line {self.lines[i]})"

    def refusal(self, j: int, i: int, fault: str) -> InputError:
        """The error for one cell, with the way out if its row or column holds no measurements."""
        row = self.rows[i]
        message = f"Row {self.row_name(i)}, column {shown(self.name(j))} {fault}."
        if self.grid.spaced and j >= len(row) > 1:
            message = f"{message[:-1]}, or an earlier cell of that row is."
        numbers = sum(is_number(cell) for at, cell in enumerate(row) if at != self.label)
        if not numbers:
            above = [self.grid.lines[self.start - 1]] * (
                i == 0 < len(row) - 1 and all(map(is_word, row))
            )
            ways = [self.lines[i], *(above if self.header else [])]
            doubt = f"{message} A line that is not part of the table can be left out."
            headed = [{"header": True}] * (i == 0 < len(row) - 1 and not self.header)
            return Unsettled(doubt, *map(self.grid.without, ways), *headed)
        if j == 0 and self.label is None and len(self.samples) > 1:
            return Unsettled(f"{message} The column may hold labels.", self.as_labels(j))
        return InputError(message)


def read_measurements(
    grid: Grid,
    header: bool | None = None,
    labels: Any = None,
    columns: Any = None,
    totals: bool | None = None,
    decimal: str | None = None,
) -> Reading:
    sheet = Sheet(_upright(grid) if header is None and labels is None else grid, header)
    _check_widths(sheet, labels)
    wanted = None if columns is None else list(columns) if is_list(columns) else [columns]
    if labels is None:
        sheet.label = _find_labels(sheet, [str(name) for name in wanted or []])
    elif labels is not False:
        sheet.label = 0 if labels is True else sheet.position(labels, "labels")
    others = [j for j in range(len(sheet.samples)) if j != sheet.label]
    chosen = others if wanted is None else [sheet.position(name, "columns") for name in wanted]
    if not chosen or sheet.label in chosen:
        raise InputError("The table needs at least one column of numbers besides its labels.")
    if wanted is None:
        _check_variables(sheet, chosen, ask=labels is not False)
    names = [sheet.name(j) for j in chosen]
    if twice := _repeated(names, "column name", "columns", [j + 1 for j in chosen]):
        raise InputError(f"{twice} Each column needs its own.")
    numeric = [j for j in others if not naming.is_text(sheet.samples[j])]
    unused = (sheet.rows.columns(j) for j in sorted({*numeric} - {*chosen}) if not sheet.may_be(j))
    cells, n = sheet.rows.columns(*chosen), len(sheet.rows)
    used = [cells[at : at + n] for at in range(0, len(cells), n)]
    decimal = decimal or decimal_mark(used, grid.separator, unused, sheet.rows[0])
    values = numbers_in(cells, decimal, lambda at, why: sheet.refusal(chosen[at // n], at % n, why))
    table = pd.DataFrame(dict(zip(names, map(compact, values.reshape(-1, n)), strict=True)))
    table = _without_totals(table, sheet, totals, wanted is None)
    title = sheet.grid.lines[: sheet.start - (sheet.header is not None)]
    table.index = _index(sheet, table.index, chosen)
    return Reading(table, "data", grid.separator, decimal, title, list(map(sheet.name, numeric)))


def _upright(grid: Grid) -> Grid:
    """A single line of numbers is one variable, as a flat list is."""
    if len(grid.rows) > 1 or not is_number(grid.rows[0][-1]):
        return grid
    places = grid.rows.firsts[0] + np.arange(grid.rows.widths[0])
    rows = Rows(grid.rows.pack, places, np.ones_like(places))
    return Grid(rows, grid.lines * len(rows), grid.separator)


def _check_widths(sheet: Sheet, labels: Any) -> None:
    written = len(sheet.grid.rows[sheet.start - 1]) if sheet.header else sheet.width
    if written < sheet.width and sheet.grid.separator == "," and labels is None:
        raise Unsettled(
            "The rows have one more cell than the header. Either decimal commas have split a "
            "number (save the table with semicolons), or the first column is labels.",
            {"labels": True},
        )
    longer = np.flatnonzero(sheet.rows.widths > sheet.width).tolist()
    if longer and 2 * len(longer) <= len(sheet.rows):
        line, row = sheet.lines[longer[0]], sheet.rows[longer[0]]
        raise Unsettled(
            f"Line {line} ({shown(' '.join(row))}) has {len(row)} cells, but the table has "
            f"{sheet.width} columns. Correct it, unless it is to be left out.",
            sheet.grid.without(line),
        )
    if longer and sheet.header:
        raise InputError(
            f"Line {sheet.lines[longer[0]]} has {len(sheet.rows[longer[0]])} cells, but the "
            f"header names {sheet.width} columns."
        )


def _find_labels(sheet: Sheet, wanted: list[str]) -> int | None:
    free = [j for j in range(len(sheet.samples)) if sheet.heading(j) not in wanted]
    if len(sheet.samples) == 1:
        return None
    texts = [j for j in free if naming.is_text(sheet.samples[j])]
    keys = (j for j in free if naming.surely_labels(sheet.heading(j), sheet.samples[j], j == 0))
    candidates = [*texts, *keys]
    for j in candidates:
        column, heading = sheet.samples[j], sheet.heading(j) or ""
        if j in texts and naming.has_units(column) and not naming.KEY.fullmatch(heading):
            if j == 0 and not wanted:
                raise Unsettled(
                    f"Column {shown(sheet.name(j))} has cells such as {shown(column[0])}. Take "
                    "the units out if they are measurements; otherwise they are labels.",
                    sheet.as_labels(j),
                )
        elif j == 0 or sheet.is_distinct(j):
            return j
    return None


def _check_variables(sheet: Sheet, chosen: list[int], ask: bool) -> None:
    """Refuse a column of text, and one of numbers that may be years, dates or ids."""
    texts = [j for j in chosen if naming.is_text(sheet.samples[j])]
    if texts and len(texts) < len(chosen):
        j = texts[0]
        i = next(i for i, cell in enumerate(sheet.samples[j]) if not is_number(cell))
        raise Unsettled(
            f"Column {shown(sheet.name(j))} is not numbers: row {sheet.row_name(i)} has "
            f"{shown(sheet.samples[j][i])}. It can be left out.",
            sheet.only([j for j in chosen if j not in texts]),
        )
    if ask and len(sheet.samples) == 1 and naming.KEY.fullmatch(sheet.name(0)):
        doubt = f"The only column, {shown(sheet.name(0))}, may be years or ids, not a variable."
        raise Unsettled(doubt, {"labels": False})
    for j in chosen if ask and len(chosen) > 1 else []:
        if other := sheet.may_be(j):
            start = ", ".join(sheet.samples[j][:3])
            doubt = f"Column {shown(sheet.name(j))} ({start}, …) may be {other}, or a variable."
            if sheet.label is None and sheet.is_distinct(j):
                raise Unsettled(doubt, sheet.as_labels(j), {"labels": False})
            raise Unsettled(doubt, sheet.only([c for c in chosen if c != j]), sheet.only(chosen))


def _repeated(names: list[str], what: str, where: str, places: list[int]) -> str | None:
    """A sentence about the first name that comes twice, if one does."""
    seen: dict[str, int] = {}
    for name, place in zip(names, places, strict=True) if len(set(names)) < len(names) else []:
        if name in seen:
            return f"The {what} {shown(name)} is in {where} {seen[name]} and {place}."
        seen[name] = place
    return None


def _without_totals(
    table: pd.DataFrame, sheet: Sheet, totals: bool | None, every_column: bool
) -> pd.DataFrame:
    if totals is False:
        return table
    labels = () if sheet.label is None else sheet.column(sheet.label)
    rows, names = total_rows(labels, table.to_numpy(float)), list(table.columns[2:])
    columns = [names[j] for j in named_totals(names) if every_column]
    if totals is None and (rows or columns):
        what = f"Row {sheet.row_name(rows[0])}" if rows else f"Column {shown(columns[0])}"
        raise Unsettled(
            f"{what} looks like a total or mean of the others, to be left out.",
            {"totals": True},
            {"totals": False},
        )
    if totals and not (rows or columns):
        raise InputError("totals=True, but no row or column of totals was found; use skip=.")
    return table.drop(index=rows, columns=columns) if totals else table


def _index(sheet: Sheet, rows: pd.Index, chosen: list[int]) -> pd.Index:
    if sheet.label is None:
        return pd.RangeIndex(1, len(rows) + 1)
    labels, lines = sheet.column(sheet.label), sheet.lines
    if len(rows) < len(labels):
        labels, lines = [labels[i] for i in rows], [lines[i] for i in rows]
    if "" in labels:
        raise InputError(f"The label in line {lines[labels.index('')]} is missing.")
    if twice := _repeated(labels, "label", "lines", lines):
        doubt = f"{twice} Give each row its own, or have the rows numbered."
        columns = [sheet.heading(j) or j + 1 for j in chosen]
        raise Unsettled(doubt, {"labels": False, "columns": columns})
    return naming.as_index(labels, sheet.heading(sheet.label) or None)
