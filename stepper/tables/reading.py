"""Reading users' tables and matrices from files and pasted text."""

from contextlib import suppress
from typing import Any

import pandas as pd

from stepper.core.errors import InputError, one_of, only_for, yes_or_no
from stepper.core.matrices import as_objects
from stepper.tables.blocks import Block, blocks_of
from stepper.tables.grid import SAMPLE, Grid, Unsettled
from stepper.tables.measurements import Reading, read_measurements
from stepper.tables.sources import open_grid
from stepper.tables.triangles import read_square

KINDS = ("data", "distances", "correlations")


def read_table(
    source: Any,
    *,
    labels: str | int | bool | None = None,
    header: bool | None = None,
    columns: Any = None,
    skip: Any = None,
    totals: bool | None = None,
    kind: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or SPSS file, or pasted text: objects in rows, labels in the index.

    The arguments are needed only where the input can be read in two ways, and the error then
    names them. What is plainly a matrix comes back as `read_matrix` gives it.
    """
    reading = read(
        source, labels=labels, header=header, columns=columns, skip=skip, totals=totals,
        kind=kind, separator=separator, decimal=decimal, sheet=sheet, encoding=encoding,
    )  # fmt: skip
    table = reading.table  # its corner is enough, unless that is all zeros or ones
    parts = (table.iloc[:size, :size] for size in (30, None))
    if kind is None and reading.kind != "data" and not any(map(looks_like_matrix, parts)):
        doubt = f"This looks like a matrix of {reading.kind}, but might be measurements."
        raise Unsettled(doubt, {"kind": reading.kind}, {"kind": "data"})
    return table


def read_matrix(
    source: Any,
    *,
    kind: str | None = None,
    labels: bool | None = None,
    header: bool | None = None,
    skip: Any = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read distances or correlations as a full square, from a file, pasted text or lists.

    They may be a square, either triangle with or without its diagonal, or a condensed vector.
    """
    one_of("kind", kind, (None, *KINDS[1:]))
    grid = open_grid(
        source, separator=separator, decimal=decimal, skip=skip, sheet=sheet, encoding=encoding
    )
    return _matrix(grid, kind, header, labels, decimal).table


def read(
    source: Any,
    *,
    kind: str | None = None,
    labels: Any = None,
    header: bool | None = None,
    columns: Any = None,
    totals: bool | None = None,
    **opening: Any,
) -> Reading:
    """Read a table or a matrix, and say how it was understood."""
    one_of("kind", kind, (None, *KINDS))
    _check_switches(header=header, totals=totals)
    grid, decimal = open_grid(source, **opening), opening.get("decimal")
    if kind in KINDS[1:]:
        for name, value in [("columns", columns), ("totals", totals)]:
            only_for(name, value, False, "a table of measurements")
        return _matrix(grid, kind, header, labels, decimal)
    blocks = _blocks(grid, header, labels) if kind is None and columns is None else []
    block = next((block for block in blocks if block.is_plainly_matrix), None)
    if block and block.is_half_zeros and not block.named_alike:
        doubt = "This may be a matrix with one triangle filled with zeros, or measurements."
        raise Unsettled(doubt, *({"kind": kind} for kind in KINDS))
    if block:
        try:
            return read_square(grid, blocks, None, decimal)
        except Unsettled:
            raise
        except InputError as error:
            doubt = f"This looks like a matrix. {error} Correct it, unless these are measurements."
            raise Unsettled(doubt, {"kind": "data"}) from error
    return read_measurements(grid, header, labels, columns, totals, decimal)


def looks_like_matrix(table: pd.DataFrame) -> bool:
    """Whether the methods would refuse these numbers as measurements."""
    if len(table) != len(table.columns):
        return False
    try:
        as_objects(table, len(table))
    except InputError:
        return True
    return False


def _check_switches(**switches: Any) -> None:
    for name, value in switches.items():
        if value is not None:
            yes_or_no(name, value)


def _matrix(grid: Grid, kind: str | None, header: Any, labels: Any, decimal: str | None) -> Reading:
    _check_switches(header=header, labels=labels)
    return read_square(grid, list(blocks_of(grid, header, labels)), kind, decimal)


def _blocks(grid: Grid, header: bool | None, labels: Any) -> list[Block]:
    """The ways in which a table that may well be measurements could be a matrix."""
    if len(grid.rows) <= grid.rows.widths.max() + SAMPLE:
        with suppress(InputError):
            return list(blocks_of(grid, header, None if labels is None else labels is not False))
    return []
