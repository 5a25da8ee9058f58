"""Linkage rules: how far is cluster C from the union of A and B?"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from stepper.core.errors import InputError, one_of, only_for, real_number
from stepper.measures.metrics import EUCLIDEAN


class Inputs(NamedTuple):
    """All that any rule reads. The fields that depend on C may be arrays."""

    ac: Any  # d(A, C)
    bc: Any  # d(B, C)
    ab: Any  # d(A, B)
    na: Any  # sizes
    nb: Any
    nc: Any
    ha: Any  # the level at which each was formed; 0 for one object
    hb: Any
    hc: Any


def pairs(size: Any) -> Any:
    return size * (size - 1) / 2


def single(x: Inputs) -> Any:
    return np.minimum(x.ac, x.bc)


def complete(x: Inputs) -> Any:
    return np.maximum(x.ac, x.bc)


def average(x: Inputs) -> Any:
    return (x.na * x.ac + x.nb * x.bc) / (x.na + x.nb)


def weighted(x: Inputs) -> Any:
    return (x.ac + x.bc) / 2


def within(x: Inputs) -> Any:
    """The mean over all pairs in A ∪ B ∪ C. The three unions count each cluster's own twice."""
    unions = pairs(x.na + x.nc) * x.ac + pairs(x.nb + x.nc) * x.bc + pairs(x.na + x.nb) * x.ab
    own = pairs(x.na) * x.ha + pairs(x.nb) * x.hb + pairs(x.nc) * x.hc
    return (unions - own) / pairs(x.na + x.nb + x.nc)


def centroid(x: Inputs) -> Any:
    return average(x) - x.na * x.nb * x.ab / (x.na + x.nb) ** 2


def median(x: Inputs) -> Any:
    return weighted(x) - x.ab / 4


def ward(x: Inputs) -> Any:
    return ((x.na + x.nc) * x.ac + (x.nb + x.nc) * x.bc - x.nc * x.ab) / (x.na + x.nb + x.nc)


RULES: dict[str, Callable[[Inputs], Any]] = {
    rule.__name__: rule
    for rule in (single, complete, average, weighted, within, centroid, median, ward)
}
LINKAGES = (*RULES, "flexible")
GEOMETRIC = ("centroid", "median", "ward")  # these hold for squared Euclidean distances
FOR_SIMILARITIES = ("single", "complete", "average", "weighted")  # they only compare and average
WARD_HEIGHTS = ("distance", "squared", "increase", "total", "ward.D")


@dataclass(frozen=True)
class Linkage:
    """A rule, with the scale it works on and the scale its numbers are shown on."""

    name: str
    beta: float | None = None
    height: str | None = None  # one of WARD_HEIGHTS, for the geometric rules

    @property
    def squared(self) -> bool:
        """Whether the rule works on squared distances."""
        return self.height not in (None, "ward.D")

    @property
    def reducible(self) -> bool:
        """Whether a union is never nearer to a cluster than the nearer of its parts was."""
        return self.name in ("single", "complete", "average", "weighted", "ward")

    def mirrored(self) -> "Linkage":
        """The rule that does to similarities what this one does to distances."""
        swapped = {"single": "complete", "complete": "single"}
        return replace(self, name=swapped.get(self.name, self.name))

    def update(self, inputs: Inputs) -> Any:
        if self.beta is not None:
            return (1 - self.beta) * weighted(inputs) + self.beta * inputs.ab
        return RULES[self.name](inputs)

    def shown(self, working: Any) -> Any:
        """A working value as the matrix shows it."""
        if self.height == "distance":
            return np.sqrt(working)
        return working / 2 if self.height in ("increase", "total") else working

    def lance_williams(self, na: int, nb: int, nc: int) -> tuple[float, float, float, float]:
        """α_A, α_B, β and γ, read off the rule itself by feeding it unit distances."""
        if self.name == "within":
            raise InputError("linkage='within' has no Lance-Williams form.")
        gamma = {"single": -0.5, "complete": 0.5}.get(self.name, 0.0)
        a, b, beta = self.update(Inputs._make([*np.eye(3), na, nb, nc, 0, 0, 0])).tolist()
        return a - gamma, b - gamma, beta, gamma


def linkage_for(name: str, metric: str | None, beta: Any, ward_height: Any) -> Linkage:
    """Check the options, and settle the scale: squared input is never squared again."""
    one_of("linkage", name, LINKAGES)
    only_for("beta", beta, name == "flexible", "linkage='flexible'")
    only_for("ward_height", ward_height, name == "ward", "linkage='ward'")
    if name == "flexible":
        return Linkage(name, real_number("beta", -0.25 if beta is None else beta, -1, 0.99))
    if name not in GEOMETRIC:
        return Linkage(name)
    natural = "squared" if metric == "sqeuclidean" else "distance"
    height = natural if ward_height is None else one_of("ward_height", ward_height, WARD_HEIGHTS)
    if height != "ward.D" and metric not in (None, *EUCLIDEAN):
        raise InputError(
            f"linkage={name!r} measures between cluster centres, which needs a Euclidean "
            f"distance, not metric={metric!r}.",
            "error.not-euclidean",
        )
    return Linkage(name, height=height)
