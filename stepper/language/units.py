"""The power of ten in which a film writes its numbers, where they would be long."""

import math
from typing import Literal, NamedTuple

import numpy as np

from stepper.core.data import Floats

LONG, TINY = 1e5, 0.1  # the largest of long numbers, and the median of tiny ones
LEAST = 2  # in its unit, the largest number lies between this and a thousand times as much

Quantity = Literal["values", "distances", "squares"]


class Unit(NamedTuple):
    """`Unit(6, "distances")` is "distances in millions". In "values", the data have it too."""

    power: int = 0
    of: Quantity = "values"

    @classmethod
    def fitting(cls, numbers: Floats, of: Quantity) -> "Unit":
        """No unit for numbers that are short as they stand, such as 12345 or 0.025."""
        sizes = np.abs(numbers[numbers != 0])
        if not sizes.size or not 1e-100 < (largest := sizes.max()) < 1e100:
            return cls()
        is_tiny = largest < LEAST and np.median(sizes) < TINY
        if largest < LONG and (not is_tiny or np.allclose(sizes.round(3), sizes, 1e-9, 0)):
            return cls()
        return cls(3 * math.floor(math.log10(largest / LEAST) / 3), of)

    def suits(self, values: Floats) -> bool:
        """Whether every variable reads well in it. A percentage does not, in millions."""
        sizes = np.abs(values).max(axis=0) / 10.0**self.power
        return bool(((sizes == 0) | ((sizes >= TINY) & (sizes < LONG))).all())

    @property
    def of_values(self) -> int:
        """The power in which measurements are written."""
        return self.power if self.of == "values" else 0


AS_GIVEN = Unit()
