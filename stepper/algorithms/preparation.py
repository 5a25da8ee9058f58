"""What comes before clustering: standardising a table, and its first distance matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Floats, Ints, as_data
from stepper.core.errors import InputError, one_of
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity, row_starts
from stepper.measures.noise import origin_of, rebased
from stepper.measures.scaling import SCALES, offset_and_unit, scaled


@dataclass(frozen=True)
class ScaledColumn:
    """A variable's mean and standard deviation, or its minimum and range."""

    number: int
    variable: str
    offset: float
    unit: float


@dataclass(frozen=True)
class ScaledCell:
    """One cell: (value − offset) / unit."""

    number: int
    name: str
    variable: str
    value: float
    offset: float
    unit: float
    result: float


class Standardised(Trace[ScaledColumn | ScaledCell]):
    """The trace of `standardise`: column by column, its offset and unit and then each cell."""

    method = "standardise"

    def __init__(self, given: Data, scale: str, ddof: int) -> None:
        self.given, self.scale, self.ddof = given, scale, ddof
        self.data = scaled(given, scale, ddof)
        offsets, self.units = offset_and_unit(rebased(given.values), scale, ddof)
        self.offsets = offsets + origin_of(given.values)
        self.arguments = {"data": given, "scale": scale, "ddof": ddof}

    @property
    def table(self) -> pd.DataFrame:
        """The standardised table."""
        return self.data.to_frame()

    def as_input(self) -> Data:
        """What stands in for this trace where a table is expected."""
        return self.data

    def place_of(self, step: int) -> tuple[int, int]:
        """The row and column of a step; row −1 is the column's offset and unit."""
        column, place = divmod(step - 1, len(self.data) + 1)
        return place - 1, column

    @property
    def steps(self) -> Lazy[ScaledColumn | ScaledCell]:
        return Lazy((len(self.data) + 1) * len(self.data.columns), self._step)

    def _step(self, i: int) -> ScaledColumn | ScaledCell:
        row, column = self.place_of(i + 1)
        variable = self.data.variables[column]
        offset, unit = float(self.offsets[column]), float(self.units[column])
        if row < 0:
            return ScaledColumn(i + 1, variable, offset, unit)
        value, result = (float(table.values[row, column]) for table in (self.given, self.data))
        return ScaledCell(i + 1, self.data.names[row], variable, value, offset, unit, result)

    def to_frame(self) -> pd.DataFrame:
        each = len(self.data) + 1
        value, result = (
            np.insert(table.values, 0, np.nan, axis=0).ravel("F")
            for table in (self.given, self.data)
        )
        return self._numbered(
            {
                "variable": np.repeat(self.data.variables, each),
                "object": ["", *self.data.names] * len(self.units),
                "value": value,
                "offset": self.offsets.repeat(each),
                "unit": self.units.repeat(each),
                "result": result,
            }
        )

    def decisions(self) -> list[list[Any]]:
        return [self.units.tolist()]


def standardise(data: Any, scale: str = "zscore", *, ddof: int = 1) -> Standardised:
    """Put each variable on a common scale: z-scores, or with `scale="range"` from 0 to 1."""
    return Standardised(as_data(data), one_of("scale", scale, SCALES[1:]), ddof)


@dataclass(frozen=True)
class Distance:
    """One cell of the matrix."""

    number: int
    left: str
    right: str
    result: float


class Distances(Trace[Distance]):
    """The trace of `distances`: the upper triangle in reading order, worked out when asked for."""

    method = "distances"

    def __init__(self, source: Dissimilarity) -> None:
        self.source, self.data, self.arguments = source, source.data, source.arguments

    def as_input(self) -> Data:
        raise InputError("This is a matrix of distances, not of measurements; pass distances=.")

    @cached_property
    def _firsts(self) -> Ints:
        """The number of the first step in each row."""
        return row_starts(len(self.data)) + np.arange(len(self.data)) + 2

    def pair_of(self, step: int) -> tuple[int, int]:
        """The row and column that a step fills."""
        row = int(self._firsts.searchsorted(step, "right")) - 1
        return row, row + 1 + step - int(self._firsts[row])

    def step_of(self, a: Any, b: Any) -> Any:
        """The step that measures between two different rows. Arrays broadcast."""
        return self._firsts[np.minimum(a, b)] + np.abs(a - b) - 1

    @property
    def steps(self) -> Lazy[Distance]:
        return Lazy(len(self.data) * (len(self.data) - 1) // 2, self._step)

    def _step(self, i: int) -> Distance:
        a, b = self.pair_of(i + 1)
        result = self.source.block([a], [b]).item()
        return Distance(i + 1, self.data.names[a], self.data.names[b], result)

    def matrix(self, step: int | None = None) -> pd.DataFrame:
        """The square matrix; after so many steps, the cells still to come are NaN."""
        values: Floats = self.source.block(slice(None), slice(None))
        if step is not None and self._step_number(step) < len(self.steps):
            row, column = self.pair_of(step + 1)
            values[row, column:] = values[column:, row] = values[row + 1 :, row + 1 :] = np.nan
            np.fill_diagonal(values, 0)
        return pd.DataFrame(values, self.data.names, self.data.names, copy=False)

    def to_frame(self) -> pd.DataFrame:
        names = np.array(self.data.names, object)
        left, right = (names[side] for side in np.triu_indices(len(names), 1))
        return self._numbered({"left": left, "right": right, "distance": self.source.condensed()})

    def decisions(self) -> list[list[Any]]:
        return self.source.block([0], slice(1, None)).tolist()  # one row reads all the data


def distances(
    data: Any,
    metric: str = "euclidean",
    *,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> Distances:
    """Measure between every two objects, or with `of="variables"` between the columns."""
    return Distances(
        dissimilarity(
            data, metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates
        )
    )
