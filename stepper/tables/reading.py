"""Reading users' tables and matrices from files and pasted text."""

import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from stepper.core.errors import InputError, one_of
from stepper.core.matrices import looks_like_matrix
from stepper.tables.blocks import blocks_of, has_totals
from stepper.tables.bulk import needs_all_cells
from stepper.tables.grid import SAMPLE, CellGrid, Choice, Unsettled, briefly, fault
from stepper.tables.measurements import TableReading, read_measurements
from stepper.tables.options import MATRICES, ReadingOptions, tried
from stepper.tables.sources import TableFile, load
from stepper.tables.triangles import read_large, read_square


def read_table(
    source: Any,
    *,
    labels: str | int | bool | None = None,
    header: bool | None = None,
    columns: Any = None,
    classes: str | int | bool | None = None,
    skip: Any = None,
    totals: bool | None = None,
    missing: str | None = None,
    kind: str | None = None,
    triangle: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read a table of measurements: objects in rows, labels in the index.

    The options are needed only where the input can be read in two ways, and the error then
    names them. What is plainly a matrix comes back as `read_matrix` gives it.

    Parameters
    ----------
    source : path, open file or text
        Text with any usual separator, a workbook, or a file of SPSS, Weka or Orange.
    labels : str, int or bool, optional
        The column of labels: its name, its number from 1, True for the first or False for none.
    header : bool, optional
        Whether the first row names the columns.
    columns : list, optional
        The variables to keep, by name or number.
    classes : str, int or False, optional
        The column of known classes, set aside as the dict `table.attrs["classes"]`; False for none.
    skip : int or list of int, optional
        The lines to leave out, counted from 1.
    totals : bool, optional
        Whether rows and columns that look like totals or means are left out.
    missing : {"refuse", "drop"}, optional
        "drop" leaves out the objects with a missing value. A warning names them.
    kind : {"data", "distances", "similarities", "correlations"}, optional
        What the table holds.
    triangle : {"lower", "upper"}, optional
        The half to use of a matrix that is not symmetric.
    separator : {",", ";", "\t", "|", " ", "  "}, optional
        What parts the cells. Two spaces stand for two or more.
    decimal : {".", ","}, optional
        The decimal mark. The other mark may then separate thousands.
    sheet : str or int, optional
        A workbook's sheet, by name or by its number from 1.
    encoding : str, optional
        That of a text file, if it is not UTF-8.

    Examples
    --------
    >>> stepper.read_table("town;x;y\nBrno;1,5;2\nLinz;3;4").x.to_dict()
    {'Brno': 1.5, 'Linz': 3.0}
    """
    reading = _read_for_python(False, **locals())
    table = reading.table
    is_matrix = kind is None and reading.kind != "data"
    if is_matrix and not looks_like_matrix(table.iloc[:SAMPLE, :SAMPLE]):
        raise fault("matrix-or-data", {"kind": reading.kind})
    if reading.classes is not None:
        table.attrs["classes"] = reading.classes.to_dict()
    if incomplete := reading.left_out.get("incomplete"):
        warnings.warn(f"Left out for missing values: {briefly(incomplete)}", stacklevel=2)
    return table


def read_matrix(
    source: Any,
    *,
    kind: str | None = None,
    labels: bool | None = None,
    header: bool | None = None,
    columns: Any = None,
    skip: Any = None,
    triangle: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read distances, similarities or correlations as a full square.

    Parameters
    ----------
    source : path, open file, text or lists
        A square, a triangle with or without its diagonal, a condensed vector, or PHYLIP's format.
    kind : {"distances", "similarities", "correlations"}, optional
        What the matrix holds, if its diagonal does not tell.
    labels, header : bool, optional
        Whether the objects' names stand beside the matrix, and above it.
    columns, skip, triangle, separator, decimal, sheet, encoding : optional
        As in `read_table`.

    Examples
    --------
    >>> stepper.read_matrix("A 0\nB 2 0\nC 5 9 0").loc["A"].to_dict()
    {'A': 0, 'B': 2, 'C': 5}
    """
    one_of("kind", kind, (None, *MATRICES))
    return _read_for_python(True, **locals()).table


def read(source: Any, is_matrix: bool = False, **options: Any) -> TableReading:
    """Read a table or a matrix and say how it was understood, or ask all that is in doubt."""
    file = source if isinstance(source, TableFile) else load(source)
    try:
        return _read(file, is_matrix, options)
    except Unsettled as question:
        raise tried(question, lambda answer: _read(file, is_matrix, options | answer)) from None


def _read_for_python(is_matrix: bool, source: Any, **options: Any) -> TableReading:
    """Similarities and correlations make the same square, and its user says which it is."""
    try:
        return read(file := load(source), is_matrix, **options)
    except Unsettled as question:
        if question.choices != ({"kind": "similarities"}, {"kind": "correlations"}):
            raise
    return read(file, is_matrix, **options | {"kind": "correlations"})


def _read(file: TableFile, is_matrix: bool, arguments: Choice) -> TableReading:
    options = ReadingOptions(**arguments)
    is_matrix = is_matrix or options.kind in MATRICES or options.triangle is not None
    grid = file.grid(options)
    is_part = options.columns is not None or options.classes or options.totals or options.missing
    is_stated = (is_matrix or grid.kind in MATRICES) and not is_part
    is_open = not (options.kind or grid.kind or options.columns is not None)
    if is_stated or (is_open and _may_be_matrix(grid)):
        if grid.unread and (large := _from_corner(grid, options, is_stated)):
            return large
        grid = file.grid(options, whole=True) if grid.unread else grid
        if _is_bare_matrix(grid, options, is_stated):
            return read_square(grid, options)
    found: Any = read_measurements(grid, options)
    found = found or read_measurements(file.grid(options, whole=True), options)
    table = found.table  # without its remarks or totals, it may turn out to be a matrix
    alike = 2 < len(table) == table.shape[1] and {*map(str, table.index)} == {*table.columns}
    if is_matrix or (alike and options.kind is None):
        matrix = read(table.to_csv(), True, kind=options.kind, triangle=options.triangle)
        return replace(matrix, left_out=found.left_out)
    return found


def _may_be_matrix(grid: CellGrid) -> bool:
    """Whether there are about as many columns as rows, or the rows differ in length."""
    widths, room = set(map(len, grid.rows)), SAMPLE / 2
    excess = len(grid.rows) + grid.unread - max(widths)
    is_ragged = len(widths) > min(room, len(grid.rows) / 2)
    return is_ragged or (abs(excess) if grid.unread else excess) <= room


def _from_corner(grid: CellGrid, options: ReadingOptions, is_stated: bool) -> TableReading | None:
    """The top left corner of a matrix is a small matrix. None if it leaves any doubt."""
    cut = [row[: -grid.unread] if len(row) > len(grid.rows) + 1 else row for row in grid.rows]
    corner = replace(grid, rows=cut)
    with suppress(InputError):
        if not _is_bare_matrix(corner, options, is_stated):  # square only by chance
            found = read_measurements(grid, options)
            return None if not found or needs_all_cells(grid, found.table) else found
    return read_large(grid, corner, options)


def _is_bare_matrix(grid: CellGrid, options: ReadingOptions, is_stated: bool) -> bool:
    """Whether it is a matrix, with no totals to take off first."""
    try:
        blocks = list(blocks_of(grid, options))
    except InputError:
        return is_stated
    if any(has_totals(block, grid, is_stated) for block in blocks):
        return False
    block = None if is_stated else next((own for own in blocks if own.is_plainly_matrix), None)
    if block and block.is_half_zeros and not block.named_alike:
        raise fault("half-zeros", *({"kind": kind} for kind in ("data", *MATRICES)))
    return is_stated or bool(block)
