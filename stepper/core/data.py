"""A checked, read-only table of numbers with its labels."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stepper.core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# Squares of numbers in this range neither overflow nor vanish.
SMALLEST, LARGEST = 1e-100, 1e100


@dataclass(frozen=True, eq=False)
class Data:
    """Objects in rows, variables in columns."""

    values: Floats
    index: pd.Index  # the caller's own, so that results line up with their table
    columns: pd.Index

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def names(self) -> list[str]:
        """What each object is called."""
        return _names(self.index)

    @cached_property
    def variables(self) -> list[str]:
        """What each variable is called."""
        return [f"x{name}" if is_default(self.columns) else name for name in _names(self.columns)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def rows_of(self, labels: Any, argument: str) -> list[int]:
        """The row of one label, or of each of several. Labels are compared as text."""
        texts = [str(label) for label in (labels if is_list(labels) else [labels])]
        for text in texts:
            if text not in self._positions:
                raise InputError(
                    f"{argument} names {text!r}, which is not among the objects.",
                    "error.no-such-object",
                    name=argument,
                    label=text,
                )
        return [self._positions[text] for text in texts]

    def distinct_rows_of(self, labels: Any, argument: str) -> list[int]:
        rows = self.rows_of(labels, argument)
        if len(set(rows)) < len(rows):
            label = self.names[mode(rows)]
            message = f"{argument} lists {label!r} twice."
            raise InputError(message, "error.twice", name=argument, label=label)
        return rows

    def cell(self, row: int, column: int) -> str:
        """A cell's place, for messages."""
        return f"row {self.names[row]!r}, column {self.variables[column]!r}"

    def place(self, row: int, column: int) -> dict[str, Any]:
        """A cell's place and value, for the sentences of the catalogues."""
        value = self.values[row, column]
        return {"label": self.names[row], "column": self.variables[column], "value": value}

    def with_values(self, values: Floats) -> "Data":
        return replace(self, values=values)

    def transposed(self) -> "Data":
        index = pd.Index(self.variables) if is_default(self.columns) else self.columns
        return Data(np.ascontiguousarray(self.values.T), index, self.index)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, self.index, self.columns, copy=True)

    def numbered(self, clusters: Ints) -> pd.Series:
        """Cluster positions as the Series that users see, counted from 1."""
        return pd.Series(clusters + 1, self.index, name="cluster")


def is_list(value: Any) -> bool:
    """Whether `value` holds several items; text is one item."""
    single = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not single


def is_default(index: pd.Index) -> bool:
    """Whether these are pandas' 0, 1, 2, …, which stand for no labels at all."""
    counted = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
    return counted and index.name is None


def _names(index: pd.Index) -> list[str]:
    if is_default(index):
        return [str(number) for number in range(1, len(index) + 1)]
    if isinstance(index.dtype, pd.StringDtype):
        return list(map(str, index.tolist()))
    return [str(label) for label in index.to_flat_index().astype(str)]


def as_data(table: Any, argument: str = "data", most: int = 1_000_000) -> Data:
    """Check and copy a DataFrame, Series, array, nested list or flat list (one variable)."""
    if hasattr(type(table), "as_input"):  # a trace whose result is a table
        table = table.as_input()
    if isinstance(table, Data):
        table = table.to_frame()
    if not (is_list(table) and isinstance(table, Sized)):
        raise InputError(f"{argument} must be a table or a list of numbers, not {table!r:.60}.")
    if len(table) > most:
        raise InputError(
            f"{argument} has {len(table):,} objects; the limit here is {most:,}.",
            "error.many-objects",
            found=len(table),
            most=most,
        )
    frame = _as_frame(table, argument)
    if frame.empty:
        raise InputError(f"{argument} is empty.", "error.needed", name=argument)
    _check_labels(frame.index, "row", argument)
    _check_labels(frame.columns, "column", argument)
    shell = Data(np.empty(0), frame.index.copy(), frame.columns.copy())
    data = shell.with_values(_numbers(frame, shell, argument))
    _check_range(data, argument)
    return data


def _as_frame(table: Any, argument: str) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame("x" if table.name is None else table.name)
    if isinstance(table, Mapping | set | frozenset):
        raise InputError(f"{argument} is a {type(table).__name__}; pass a DataFrame or a list.")
    if not isinstance(table, np.ndarray):
        table = [list(row) if is_list(row) else [row] for row in table]
        for number, row in enumerate(table, 1):
            if len(row) != len(table[0]):
                raise InputError(
                    f"Row {number} of {argument} has {len(row)} values, "
                    f"but row 1 has {len(table[0])}.",
                    "error.point-size",
                    name=argument,
                )
    elif table.ndim > 2:
        raise InputError(f"{argument} has {table.ndim} dimensions; a table has rows and columns.")
    try:
        frame = pd.DataFrame(table, copy=False)
    except OverflowError:  # pandas 2 with a huge integer, which is named later
        frame = pd.DataFrame(table, dtype=object)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    if frame.shape[1] == 1:
        frame.columns = ["x"]
    return frame


def _check_labels(index: pd.Index, side: str, argument: str) -> None:
    if isinstance(index, pd.RangeIndex):
        return
    missing = index.to_flat_index().isna()
    if missing.any():
        raise InputError(f"The label of {side} {missing.argmax() + 1} of {argument} is missing.")
    is_plain = index.dtype.kind in "iu" or isinstance(index.dtype, pd.StringDtype)
    texts = index if is_plain else pd.Index(_names(index))
    if texts.has_duplicates:
        label = texts[texts.duplicated()][0]
        first, second = np.flatnonzero(texts == label)[:2] + 1
        raise InputError(
            f"The label {str(label)!r} is on {side}s {first} and {second} of {argument}; "
            "each needs its own.",
            "error.label-twice",
            label=label,
        )


def _numbers(frame: pd.DataFrame, labels: Data, argument: str) -> Floats:
    doubtful = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"]
    for column in doubtful:
        for row, value in enumerate(frame.iloc[:, column]):
            if isinstance(value, int) and abs(value) > LARGEST:
                raise InputError(f"In {argument}, {labels.cell(row, column)} is too large.")
            if not (isinstance(value, Real | Decimal | np.bool_) or pd.isna(value) is True):
                raise InputError(
                    f"In {argument}, {labels.cell(row, column)} is {value!r:.60}, not a number."
                )
    if doubtful:
        frame = frame.astype(object).where(frame.notna(), np.nan)
    return np.array(frame.astype(float), order="C")


def _check_range(data: Data, argument: str) -> None:
    largest = max(data.values.max(), -data.values.min())
    if not largest <= LARGEST:
        row, column = np.argwhere(~(np.abs(data.values) <= LARGEST))[0]
        value = data.values[row, column]
        fault = "infinite" if np.isinf(value) else f"too large (the limit is {LARGEST:g})"
        fault = "missing" if np.isnan(value) else fault
        raise InputError(
            f"In {argument}, {data.cell(row, column)} is {fault}.",
            "error.too-large",
            value=value,
            most=LARGEST,
        )
    if 0 < largest < SMALLEST:
        raise InputError(
            f"Every number in {argument} is below {SMALLEST:g}; use larger units.",
            "error.too-small",
        )
