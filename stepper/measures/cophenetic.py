"""How closely the heights of a tree follow the distances that it was built from."""

from typing import NamedTuple

import numpy as np

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.measures.noise import LEAST


class PairSums(NamedTuple):
    """Over all pairs of objects, with d their distance and c their cophenetic distance."""

    mean_d: float
    mean_c: float
    dd: float  # Σ (d − mean d)²
    cc: float
    dc: float  # Σ (d − mean d)(c − mean c)

    @classmethod
    def of(cls, d: Floats, c: Floats) -> "PairSums":
        """Both arrays are overwritten, as a large tree has fifty million pairs."""
        mean_d, mean_c = float(d.mean()), float(c.mean())
        d -= mean_d
        c -= mean_c
        return cls(mean_d, mean_c, float(d @ d), float(c @ c), float(d @ c))

    @property
    def correlation(self) -> float:
        """Pearson's r."""
        return float(self.dc / np.sqrt(self.dd) / np.sqrt(self.cc))


def require_spread(distances: Floats, heights: Floats) -> None:
    for name, values in [("distances", distances), ("heights", heights)]:
        if np.ptp(values) <= LEAST * values.max():
            raise InputError(
                f"All {name} are equal, so the cophenetic correlation is undefined.",
                "error.no-correlation",
            )
