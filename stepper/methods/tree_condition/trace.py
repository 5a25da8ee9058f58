"""Trying one triple or quadruple after another, until one fails."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.docstrings import documented
from stepper.core.errors import InputError, one_of
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity

MOST_OBJECTS = 60  # every quadruple is tried
NOISE = 1e-9
SIZES = {"four-point": 4, "three-point": 3}
TERMS = {  # the cells that add up to each of the three values, by places in the group
    "four-point": [[(0, 1), (2, 3)], [(0, 2), (1, 3)], [(0, 3), (1, 2)]],
    "three-point": [[(0, 1)], [(0, 2)], [(1, 2)]],
}


@dataclass(frozen=True)
class GroupCheck:
    """One triple with its three distances, or one quadruple with its three sums."""

    number: int
    objects: tuple[str, ...]
    values: tuple[float, ...]
    passes: bool


class ConditionCheck(Trace[GroupCheck]):
    """The trace of `tree_condition`. Its steps end with the first group that fails.

    Attributes
    ----------
    holds : bool
        Whether every group passes.
    failures : sequence of tuple
        The objects of every group that fails, the last step's first.

    Examples
    --------
    >>> stepper.tree_condition([0, 1, 3], "three-point").steps[0]
    GroupCheck(number=1, objects=('1', '2', '3'), values=(1.0, 3.0, 2.0), passes=False)
    """

    method = "tree_condition"

    def __init__(self, source: Dissimilarity, condition: str) -> None:
        self.source, self.data, self.condition = source, source.data, condition
        self.arguments = source.arguments | {"condition": condition}
        self.distances, size = source.block(slice(None), slice(None)), SIZES[condition]
        self.groups = np.fromiter(combinations(range(len(self.data)), size), (np.int8, size))
        places = np.array(TERMS[condition])
        terms = self.distances[self.groups[:, places[..., 0]], self.groups[:, places[..., 1]]]
        self.values = terms.sum(axis=2)
        _, middle, largest = np.sort(self.values).T
        self.passes = largest - middle <= NOISE * largest
        self.holds = bool(self.passes.all())

    def _names(self, group: int) -> tuple[str, ...]:
        return tuple(self.data.names[row] for row in self.groups[group])

    @property
    def failures(self) -> Lazy[tuple[str, ...]]:
        failed = np.flatnonzero(~self.passes)
        return Lazy(len(failed), lambda at: self._names(failed[at]))

    @property
    def steps(self) -> Lazy[GroupCheck]:
        return Lazy(len(self.groups) if self.holds else int(self.passes.argmin()) + 1, self._step)

    def _step(self, i: int) -> GroupCheck:
        return GroupCheck(i + 1, self._names(i), (*self.values[i].tolist(),), bool(self.passes[i]))

    def to_frame(self) -> pd.DataFrame:
        rows = [(", ".join(step.objects), *step.values, step.passes) for step in self.steps]
        return self._numbered(rows, ["objects", "first", "second", "third", "passes"])

    def figures(self) -> list[float]:
        return list(self.steps[-1].values)


@documented
def tree_condition(
    data: Any = None,
    condition: str = "four-point",
    *,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> ConditionCheck:
    """Test whether distances fit a tree exactly, and name the objects that do not.

    Parameters
    ----------
    {data}
        At most 60 objects.
    condition : {"four-point", "three-point"}, default "four-point"
        For every four objects, the two largest of the sums d(i, j) + d(k, l), d(i, k) + d(j, l)
        and d(i, l) + d(j, k) are equal, so that the distances are additive. Or for every three,
        the two largest distances are equal, so that they are ultrametric.
    {matrices}
    {measuring}

    Returns
    -------
    ConditionCheck
        The trace, with `holds` and `failures`.

    Examples
    --------
    >>> distances = [5, 9, 9, 10, 10, 8]
    >>> stepper.tree_condition(distances=distances).holds
    True
    >>> stepper.tree_condition(distances=distances, condition="three-point").failures
    [('1', '2', '3'), ('1', '2', '4')]
    """
    size = SIZES[one_of("condition", condition, SIZES)]
    source = dissimilarity(
        data, distances, correlations,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
        most=MOST_OBJECTS,
    )  # fmt: skip
    if len(source.data) < size:
        raise InputError(
            f"The {condition} condition needs {size} objects, and there are {len(source.data)}.",
            "error.few-objects",
            found=len(source.data),
            least=size,
        )
    return ConditionCheck(source, condition)
