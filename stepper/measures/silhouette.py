"""Silhouettes: is each object nearer to its own cluster than to the next?"""

from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.measures.dissimilarity import Dissimilarity
from stepper.measures.noise import first_least

MOST_ROWS = 100_000  # of data; time grows with the square, memory does not
BLOCK = 250_000  # distances held at once


def width_of(a: Any, b: Any) -> Floats:
    """(b − a) / max(a, b), from −1 to 1; 0 where both are 0."""
    larger = np.maximum(a, b)
    return np.divide(b - a, larger, out=np.zeros_like(larger, float), where=larger > 0)


class SilhouetteWidths:
    """The widths of the objects in `rows`. Those in cluster −1 play no part."""

    def __init__(self, source: Dissimilarity, clusters: Ints, rows: Ints) -> None:
        self.source, self.clusters, self.rows = source, clusters, rows
        self.sizes = sizes = np.bincount(clusters + 1)[1:]
        if len(sizes) < 2:
            count = "one cluster" if len(sizes) else "only noise"
            raise InputError(
                f"partition has {count}; a silhouette needs at least two clusters.",
                "error.one-cluster",
            )
        self._order = np.argsort(clusters, kind="stable")[len(clusters) - sizes.sum() :]
        self.a, self.b = np.empty((2, len(rows)))
        self.neighbours = np.empty(len(rows), np.intp)
        stride = max(BLOCK // len(clusters), 32)
        for start in range(0, len(rows), stride):
            part = slice(start, start + stride)
            means = self.mean_distances(rows[part])
            own = np.arange(len(means)), clusters[rows[part]]
            self.a[part], means[own] = means[own], np.inf
            self.b[part], self.neighbours[part] = means.min(axis=1), first_least(means)
        self.s = np.where(sizes[clusters[rows]] > 1, width_of(self.a, self.b), 0.0)

    def mean_distances(self, rows: Ints) -> Floats:
        """From each of these objects to the members of each cluster, itself left out."""
        starts = self.sizes.cumsum() - self.sizes
        sums = np.add.reduceat(self.source.block(rows, self._order), starts, axis=1)
        own = np.arange(len(rows)), self.clusters[rows]
        means = sums / self.sizes
        means[own] = sums[own] / np.maximum(self.sizes[own[1]] - 1, 1)
        return means

    @property
    def table(self) -> pd.DataFrame:
        columns = {"cluster": self.clusters[self.rows] + 1, "neighbour": self.neighbours + 1}
        index = self.source.data.index
        index = index if len(self.rows) == len(index) else index[self.rows]
        return pd.DataFrame({**columns, "a": self.a, "b": self.b, "width": self.s}, index)

    @property
    def widths(self) -> pd.Series:
        return self.table["width"]

    @property
    def by_cluster(self) -> pd.Series:
        return self.table.groupby("cluster")["width"].mean()

    @property
    def mean(self) -> float:
        return float(self.s.mean())
