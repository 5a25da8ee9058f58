"""The steps of a silhouette: a, b and s for one object after another."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, at_most_one, whole_number
from stepper.core.partitions import as_partition
from stepper.core.trace import Lazy, Trace
from stepper.measures.agreement import cluster_names, is_noise
from stepper.measures.dissimilarity import MOST_OBJECTS, Dissimilarity, dissimilarity
from stepper.measures.silhouette import MOST_ROWS, SilhouetteWidths


@dataclass(frozen=True)
class SilhouetteStep:
    """One object, with its mean distances to its own cluster and to the nearest other."""

    number: int
    object: str
    cluster: int
    neighbour: int
    a: float
    b: float
    width: float


class Silhouette(Trace[SilhouetteStep], SilhouetteWidths):
    """The trace of `silhouette`. It covers the objects that were asked about.

    Attributes
    ----------
    table : DataFrame
        For each object: its cluster, the nearest other, its mean distances a and b to those two,
        and its width (b − a) / max(a, b), which is 0 for an object that is alone.
    widths, by_cluster : Series
        The width of each object, and the mean width in each cluster.
    mean : float
        The mean of the widths.

    Examples
    --------
    >>> stepper.silhouette([0, 2, 10, 12], [1, 1, 2, 2]).table.loc[1, ["a", "b"]].tolist()
    [2.0, 11.0]
    """

    method = "silhouette"

    def __init__(
        self, source: Dissimilarity, partition: Any, only: Any, cluster: Any, noise: Any
    ) -> None:
        self.data, given = source.data, as_partition(partition, source.data)
        names = [n if isinstance(n, int | float) else str(n) for n in cluster_names(partition)]
        is_kept = ~is_noise(names, noise)
        clusters = np.where(is_kept, is_kept.cumsum() - 1, -1)[given]
        self.cluster_names = [str(name) for name, kept in zip(names, is_kept, strict=True) if kept]
        rows = self._asked(clusters, only, cluster)
        self.arguments = source.arguments | {
            "partition": [names[at] for at in given.tolist()],
            "only": None if only is None else [self.data.names[row] for row in rows],
            "cluster": cluster,
            "noise": noise,
        }
        SilhouetteWidths.__init__(self, source, clusters, rows)

    def _asked(self, clusters: Ints, only: Any, cluster: Any) -> Ints:
        if at_most_one(only=only, cluster=cluster) is None:
            return np.flatnonzero(clusters >= 0)
        if only is None:
            number = whole_number("cluster", cluster, 1, len(self.cluster_names))
            return np.flatnonzero(clusters == number - 1)
        rows = np.unique(self.data.rows_of(only, "only"))
        if not len(rows):
            raise InputError("only names no object.", "error.needed", name="only")
        for row in rows[clusters[rows] < 0][:1]:
            raise InputError(
                f"{self.data.names[row]!r} is noise, so it has no silhouette.",
                "error.is-noise",
                label=self.data.names[row],
            )
        return rows

    @property
    def steps(self) -> Lazy[SilhouetteStep]:
        return Lazy(len(self.rows), self._step)

    def _step(self, i: int) -> SilhouetteStep:
        row, (a, b, s) = self.rows[i], (float(own[i]) for own in (self.a, self.b, self.s))
        own, nearest = int(self.clusters[row]) + 1, int(self.neighbours[i]) + 1
        return SilhouetteStep(i + 1, self.data.names[row], own, nearest, a, b, s)

    def to_frame(self) -> pd.DataFrame:
        objects = [self.data.names[row] for row in self.rows]
        return self._numbered({"object": objects, **self.table.to_dict("list")})

    def figures(self) -> list[float]:
        return self.by_cluster.tolist()


@documented
def silhouette(
    data: Any = None,
    partition: Any = None,
    *,
    only: Any = None,
    cluster: int | None = None,
    noise: int | str | None = None,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> Silhouette:
    """Judge a partition: is each object nearer to its own cluster than to the next?

    Parameters
    ----------
    {data}
        At most 100,000 objects, or 10,000 in a matrix.
    {partition}
        The clusters are numbered from 1, in the sorted order of their names.
    only : label or list of labels, optional
        Work out the widths of these objects alone.
    cluster : int, optional
        Instead of `only`: the widths in the cluster with this number.
    noise : int or str, optional
        Leave out the objects with this label, which is 0 after `dbscan`. By default every label
        is a cluster, so all the noise counts as one more.
    {matrices}
    {measuring}

    Returns
    -------
    Silhouette
        The trace, with each object's width and their means.

    Examples
    --------
    >>> round(stepper.silhouette([0, 2, 10, 12], [1, 1, 2, 2]).mean, 3)
    0.798
    >>> stepper.silhouette([0, 2, 8, 12], [1, 1, 2, 2], only=1).steps[0]
    SilhouetteStep(number=1, object='1', cluster=1, neighbour=2, a=2.0, b=10.0, width=0.8)
    """
    source = dissimilarity(
        data, distances, correlations, most=MOST_OBJECTS if data is None else MOST_ROWS,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
    )  # fmt: skip
    if partition is None:
        raise InputError(
            "A silhouette needs partition=, the clusters to judge.",
            "error.needed",
            name="partition",
        )
    return Silhouette(source, partition, only, cluster, noise)
