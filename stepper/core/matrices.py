"""Square matrices of distances or correlations, checked cell by cell."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import issymmetric
from scipy.spatial.distance import is_valid_y, squareform

from stepper.core.data import Data, as_data, is_default, is_list
from stepper.core.errors import InputError, yes_or_no

NOISE = 1e-9  # how far a computed matrix may miss symmetry or its diagonal


def as_square(matrix: Any, argument: str, most: int) -> Data:
    """A square table whose columns are in the order of its rows."""
    data = as_data(matrix, argument, most)
    rows, columns = data.values.shape
    if rows != columns:
        raise InputError(
            f"{argument} must be square, not {rows} rows by {columns} columns. "
            "stepper.read_matrix reads a triangle."
        )
    labelled = isinstance(matrix, pd.DataFrame | Data) and not is_default(data.index)
    index = data.index if labelled or is_default(data.columns) else data.columns
    values = data.values
    if labelled and not is_default(data.columns) and data.variables != data.names:
        if set(data.variables) == set(data.names):
            values = values[:, np.argsort(data.rows_of(data.variables, argument))]
        elif set(data.variables) & set(data.names):
            stray = next(name for name in data.variables if name not in data.names)
            raise InputError(
                f"{argument} has a column {stray!r} but no such row.",
                "error.stray-column",
                label=stray,
            )
    return Data(values, index, pd.Index(Data(values, index, index).names))


def as_distances(matrix: Any, most: int) -> Data:
    """Symmetric, never negative and zero on the diagonal. Triangles are not checked."""
    data = as_square(_uncondensed(matrix, most), "distances", most)
    _check(data, "distances", diagonal=0)
    if data.values.min() < 0:
        _refuse(data, "distances", data.values < -NOISE * data.values.max(), "cannot be negative")
    return data


def as_correlations(matrix: Any, most: int) -> Data:
    """Symmetric, between −1 and 1, and 1 on the diagonal."""
    data = as_square(matrix, "correlations", most)
    _check(data, "correlations", diagonal=1)
    _refuse(data, "correlations", np.abs(data.values) > 1 + NOISE, "lie between -1 and 1")
    return data


def as_similarities(matrix: Any, most: int) -> Data:
    """Symmetric, and on any scale."""
    data = as_square(matrix, "similarities", most)
    _check_symmetry(data, "similarities", NOISE * np.abs(data.values).max())
    return data


def as_objects(table: Any, most: int, coordinates: bool = False) -> Data:
    """A table of measurements. One that looks like a matrix needs `coordinates=True`."""
    data = as_data(table, "data", most)
    values = data.values
    square = len(data) > 2 and len(data) == len(data.columns)
    if yes_or_no("coordinates", coordinates) or not square:
        return data
    diagonal, largest = np.diagonal(values), max(values.max(), -values.min())
    mirrored = issymmetric(values) or issymmetric(values, atol=NOISE * largest)  # exact is quicker
    if largest == 0 or not (mirrored or not np.tril(values).any() or not np.triu(values).any()):
        return data
    if np.abs(diagonal).max() <= NOISE * largest and values.min() >= -NOISE * largest:
        kind = "distances"
    elif np.allclose(diagonal, 1) and largest <= 1 + NOISE and (values % 1).any():
        kind = "correlations"
    else:
        return data
    raise InputError(
        f"data looks like a matrix of {kind}, not like measurements. Build a tree from it with "
        f"{kind}=, or pass coordinates=True if its columns really are variables.",
        "error.is-matrix",
    )


def looks_like_matrix(table: pd.DataFrame) -> bool:
    """Whether the methods would refuse these numbers as measurements."""
    if len(table) != len(table.columns):
        return False
    try:
        as_objects(table, len(table))
    except InputError:
        return True
    return False


def _uncondensed(matrix: Any, most: int) -> Any:
    """SciPy's condensed vector as a square; anything else as it is."""
    flat = isinstance(matrix, list | tuple | np.ndarray) and is_list(matrix) and len(matrix) > 1
    if not flat or is_list(matrix[0]):
        return matrix
    if len(matrix) > most * (most - 1) // 2:
        raise InputError(f"distances is for more than {most:,} objects, which is the limit here.")
    if not is_valid_y(vector := as_data(matrix, "distances", len(matrix)).values[:, 0]):
        raise InputError(f"distances has {len(vector)} values, which fill no triangle of a matrix.")
    return squareform(vector)


def _check(data: Data, argument: str, diagonal: int) -> None:
    misses = np.abs(np.diagonal(data.values) - diagonal)
    if misses.any():
        off = misses > NOISE * max(data.values.max(), diagonal)
        _refuse(data, argument, np.diag(off), f"have {diagonal} on the diagonal")
    _check_symmetry(data, argument, NOISE * diagonal)


def _check_symmetry(data: Data, argument: str, tolerance: float) -> None:
    values = data.values
    if issymmetric(values):
        return
    for row, (across, down) in enumerate(zip(values, values.T, strict=True)):
        differs = ~np.isclose(across, down, rtol=NOISE, atol=tolerance)
        if differs.any():
            column = int(differs.argmax())
            raise InputError(
                f"{argument} is not symmetric: {data.cell(row, column)} is {across[column]:.10g}, "
                f"but {data.cell(column, row)} is {down[column]:.10g}.",
                "error.asymmetric",
                **data.place(row, column),
            )


def _refuse(data: Data, argument: str, wrong: Any, rule: str) -> None:
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        value = data.values[row, column]
        raise InputError(
            f"In {argument}, {data.cell(row, column)} is {value:g}; {argument} {rule}.",
            f"error.no-{argument}",
            **data.place(row, column),
        )
