"""Turning columns of text into numbers."""

import io
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.tables.grid import is_missing, is_number, shown, value_under
from stepper.tables.packed import END, Cells

# Before 3.1, pandas rounds long numbers correctly only when it is asked to.
OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT = {"float_precision": "round_trip"} if OLD_PANDAS else {}


def numbers_in(cells: Cells, decimal: str, refuse: Callable[[int, str], InputError]) -> Floats:
    """The cells' values. `refuse` words the error for a position and what is wrong there."""
    values = np.concatenate([_plain_numbers(batch, decimal) for batch in cells.joined()])
    rest = np.flatnonzero(~np.isfinite(values))
    for position, cell, stored in zip(rest.tolist(), cells[rest], cells[rest].stored, strict=True):
        if (value := value_under(cell, "." if stored else decimal)) is None:
            raise refuse(position, _fault(cell, decimal))
        values[position] = value
    return values


def _plain_numbers(text: bytes, decimal: str) -> Floats:
    """A batch's values if each cell is only a sign, digits, the mark and an exponent; else NaN."""
    if not text.translate(None, f"0123456789eE+-{decimal}{END}".encode()):
        with suppress(ValueError):
            column = pd.read_csv(
                io.BytesIO(text), sep=";", lineterminator=END, decimal=decimal, header=None,
                dtype=float, na_filter=False, skip_blank_lines=False, **EXACT,
            )  # fmt: skip
            return column.to_numpy()[:, 0]
    return np.full(text.count(END.encode()), np.nan)


def _fault(cell: str, decimal: str) -> str:
    if is_missing(cell):
        return f"is missing ({shown(cell)})" if cell else "is missing"
    if is_number(cell):
        return f"is {shown(cell)}, but the table's decimal mark is {decimal!r}"
    if cell.startswith("="):
        return f"is the formula {shown(cell)}, with no value saved"
    return f"is {shown(cell)}, not a number"


def compact(values: Floats) -> np.ndarray:
    """Whole numbers as integers, so that they show as they were typed."""
    whole = np.abs(values).max() < 2**53 and (values == np.round(values)).all()
    return values.astype(np.int64) if whole else values
