"""DBSCAN's steps: count each neighbourhood, grow each cluster from core to core, name the noise."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, real_number, whole_number, yes_or_no
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import MOST_OBJECTS, Dissimilarity, dissimilarity
from stepper.methods.dbscan.fast import clusters_near, counts_and_labels, grown
from stepper.methods.dbscan.plain import NOISE
from stepper.methods.dbscan.search import MOST_TREE_VARIABLES, TreeSearch, search_for

MOST_WITH_TREE = 100_000
Names = tuple[str, ...]


@dataclass(frozen=True)
class Neighbourhood:
    """The other objects within ε of one, and whether they make it a core object."""

    number: int
    name: str
    neighbours: Names
    core: bool


@dataclass(frozen=True)
class Expansion:
    """A core object brings those of its neighbours that are in no cluster yet into its own."""

    number: int
    name: str
    cluster: int
    reached: Names


@dataclass(frozen=True)
class Leftover:
    """The objects that no core object has reached."""

    number: int
    noise: Names


class DensityClusters(Trace[Neighbourhood | Expansion | Leftover]):
    """The trace of `dbscan`.

    Attributes
    ----------
    labels : Series
        Each object's cluster, counted from 1 in the order of their first core objects. 0 is noise.
    kinds : Series
        "core", "border" or "noise" for each object.
    k : int
        The number of clusters.

    Examples
    --------
    >>> fit = stepper.dbscan([0, 1, 2, 9], eps=1, min_points=3)
    >>> fit.steps[1]
    Neighbourhood(number=2, name='2', neighbours=('1', '3'), core=True)
    """

    method = "dbscan"

    def __init__(
        self, source: Dissimilarity, eps: float, min_points: int, counts_itself: bool
    ) -> None:
        self.source, self.data = source, source.data
        self.eps, self.min_points, self.counts_itself = eps, min_points, counts_itself
        own = {"eps": eps, "min_points": min_points, "counts_itself": counts_itself}
        self.arguments = source.arguments | own
        self.search = search_for(source, eps)
        if len(self.data) > MOST_OBJECTS and not isinstance(self.search, TreeSearch):
            raise InputError(
                f"data has {len(self.data):,} objects. Beyond {MOST_OBJECTS:,}, DBSCAN takes only "
                f"a Euclidean, city-block or Chebyshev metric and {MOST_TREE_VARIABLES} variables.",
                "error.many-objects",
                found=len(self.data),
                most=MOST_OBJECTS,
            )
        self.enough = min_points if counts_itself else min_points + 1  # the object included
        sizes, self.numbers = counts_and_labels(self.search, self.enough)
        self.counts = sizes if counts_itself else sizes - 1  # as compared with `min_points`
        self.is_core = self.counts >= min_points

    @property
    def k(self) -> int:
        return int(self.numbers.max())

    @property
    def labels(self) -> pd.Series:
        return self.data.numbered(self.numbers - 1)

    @property
    def kinds(self) -> pd.Series:
        kinds = np.select([self.is_core, self.numbers != NOISE], ["core", "border"], "noise")
        return pd.Series(kinds, self.data.index, name="kind")

    def neighbours(self, name: Any) -> list[str]:
        """The other objects within ε of one.

        Parameters
        ----------
        name : label
            The object.

        Examples
        --------
        >>> stepper.dbscan([0, 1, 2, 9], eps=1, min_points=3).neighbours(2)
        ['1', '3']
        """
        return list(self._names(self.around(self.data.rows_of(name, "name")[0])))

    def k_distances(self) -> pd.Series:
        """For each object, the least ε that makes it a core object. Largest first.

        Examples
        --------
        >>> stepper.dbscan([0, 1, 2, 9], eps=1, min_points=3).k_distances().tolist()
        [8.0, 2.0, 2.0, 1.0]
        """
        if not self.can_have_cores:
            raise InputError(f"With min_points={self.min_points}, no ε makes a core object.")
        radii = pd.Series(self.search.kth_distances(self.enough), self.data.index, name="eps")
        return radii.sort_values(ascending=False, kind="stable")

    @property
    def can_have_cores(self) -> bool:
        return self.enough <= len(self.data)

    def with_eps(self, eps: float) -> "DensityClusters":
        return DensityClusters(self.source, eps, self.min_points, self.counts_itself)

    @property
    def has_shared_border(self) -> bool:
        """Whether some border object may join either of two clusters."""
        borders = np.flatnonzero(~self.is_core & (self.numbers != NOISE)).tolist()
        choices = (clusters_near(self.around(row), self.is_core, self.numbers) for row in borders)
        return any(len(clusters) > 1 for clusters in choices)

    def around(self, row: int) -> Ints:
        """The rows of an object's neighbours, without its own."""
        near = self.search.neighbours(row)
        return near[near != row]

    @cached_property
    def _depths(self) -> Ints:
        return grown(self.search, self.is_core)[1]

    @cached_property
    def expanded(self) -> Ints:
        """The core objects in the order of their steps: by cluster, then outwards from its seed."""
        order = np.lexsort([self._depths, self.numbers])
        return order[self.is_core[order]]

    def members_after(self, expansions: int) -> Ints:
        """Each object's cluster number after so many expansions; 0 where it has none yet."""
        if not expansions:
            return np.full(len(self.data), NOISE)
        done = self.expanded[:expansions]
        cluster = self.numbers[done[-1]]
        own = done[self.numbers[done] == cluster]
        numbers = np.where(self.numbers < cluster, self.numbers, NOISE)
        numbers[self.search.reached(own, np.flatnonzero(self.numbers == cluster))] = cluster
        return numbers

    def reached_by(self, expansion: int) -> Ints:
        """The rows that an expansion adds to its core object's cluster. They count from 1."""
        before, after = self.members_after(expansion - 1), self.members_after(expansion)
        new = np.flatnonzero(before != after)
        return new[new != self.expanded[expansion - 1]]

    def _names(self, rows: Ints) -> Names:
        return tuple(self.data.names[row] for row in rows)

    @property
    def steps(self) -> Lazy[Neighbourhood | Expansion | Leftover]:
        return Lazy(len(self.data) + int(self.is_core.sum()) + 1, self._step)

    def _step(self, i: int) -> Neighbourhood | Expansion | Leftover:
        names, n = self.data.names, len(self.data)
        if i < n:
            neighbours = self._names(self.around(i))
            return Neighbourhood(i + 1, names[i], neighbours, bool(self.is_core[i]))
        if i == len(self.steps) - 1:
            return Leftover(i + 1, self._names(np.flatnonzero(self.numbers == NOISE)))
        row, reached = self.expanded[i - n], self._names(self.reached_by(i - n + 1))
        return Expansion(i + 1, names[row], int(self.numbers[row]), reached)

    def clusters_after(self, step: int) -> Ints | None:
        """Noise, and what no cluster has reached yet, is at −1."""
        expansions = self._step_number(step) - len(self.data)
        if step == len(self.steps):
            return self.numbers - 1
        return self.members_after(expansions) - 1 if expansions > 0 else None

    def to_frame(self) -> pd.DataFrame:
        names, cores = np.array(self.data.names, object), self.expanded
        return self._numbered(
            {
                "action": ["count"] * len(names) + ["expand"] * len(cores) + ["noise"],
                "object": [*names, *names[cores], ""],
                "count": [*self.counts, *self.counts[cores], (self.numbers == NOISE).sum()],
                "cluster": pd.array([None] * len(names) + [*self.numbers[cores], NOISE], "Int64"),
            }
        )

    def decisions(self) -> Any:
        return {"core": np.flatnonzero(self.is_core).tolist(), "clusters": self.numbers.tolist()}

    def following(self, decisions: Any) -> "DensityClusters":
        fit, n = copy(self), len(self.data)
        cores = [whole_number("A core object", row, 0, n - 1) for row in decisions["core"]]
        fit.numbers = np.array([whole_number("A cluster", c, 0, n) for c in decisions["clusters"]])
        fit.is_core = np.isin(np.arange(n), cores)
        if len(fit.numbers) != n or set(fit.numbers[cores]) != set(range(1, fit.k + 1)):
            raise ValueError("The clusters do not match the core objects.")
        nearly = (self.with_eps(self.eps * (1 + noise)) for noise in (-1e-9, 1e-9))
        if all(run.decisions() != decisions for run in nearly):
            fit.misstep = "the clusters do not follow from eps and min_points"
        return fit


@documented
def dbscan(
    data: Any = None,
    *,
    eps: float,
    min_points: int,
    counts_itself: bool = True,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> DensityClusters:
    """Find clusters as chains of objects in crowded places, and call the rest noise.

    An object is a core object if `min_points` objects lie within `eps` of it. Core objects within
    `eps` of each other share a cluster. Any other object within `eps` of a core object is a border
    object, and goes to the first such cluster.

    Parameters
    ----------
    {data}
        At most 10,000 objects; or 100,000 with up to 10 variables and a straight-line,
        city-block or Chebyshev metric.
    eps : float
        The radius ε of a neighbourhood. A distance equal to it is within it.
    min_points : int
        How many objects make a neighbourhood crowded.
    counts_itself : bool, default True
        Whether an object is among those that are counted. Some textbooks leave it out.
    {matrices}
    {measuring}

    Returns
    -------
    DensityClusters
        The trace, with `labels`, `kinds` and `k_distances()`.

    Examples
    --------
    >>> fit = stepper.dbscan([0, 1, 2, 9, 20, 21, 22], eps=1, min_points=3)
    >>> fit.labels.tolist()
    [1, 1, 1, 0, 2, 2, 2]
    >>> fit.kinds.tolist()[:4]
    ['border', 'core', 'border', 'noise']
    """
    eps, min_points = real_number("eps", eps, 0), whole_number("min_points", min_points, 1)
    source = dissimilarity(
        data, distances, correlations,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
        most=MOST_OBJECTS if data is None else MOST_WITH_TREE,
    )  # fmt: skip
    return DensityClusters(source, eps, min_points, yes_or_no("counts_itself", counts_itself))
