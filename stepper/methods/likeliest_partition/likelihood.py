"""One partition with a normal distribution fitted to each cluster, and the moves open to it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints
from stepper.core.errors import InputError
from stepper.measures.gaussians import Sample, shares_of
from stepper.measures.partition_search import (
    move_gains,
)

TIE = 1e-9  # log-likelihoods this close are equal


class Likelihood:
    """One partition, the normal distribution fitted to each cluster, and how likely that is.

    Attributes
    ----------
    likelihood, log_likelihood : float
        The product of the densities, and its logarithm.
    densities : Series
        Each object's density in its own cluster.
    means, covariances : DataFrame and array
        The fitted distributions.

    Examples
    --------
    >>> stepper.partition_likelihood([0, 2, 8, 10], [1, 1, 2, 2]).densities.round(2).tolist()
    [0.22, 0.22, 0.22, 0.22]
    """

    def __init__(self, sample: Sample, clusters: Ints, ddof: int) -> None:
        self.sample, self.clusters, self.ddof = sample, clusters, ddof
        self.sizes = np.bincount(clusters)
        self.gaussians = sample.fit(shares_of(clusters), ddof)
        self.bounded = not self.gaussians.collapsed.any()

    @cached_property
    def log_densities(self) -> Floats:
        logs = self.sample.log_densities(self.gaussians)
        return logs[self.clusters, np.arange(self.sample.n)]

    @property
    def log_likelihood(self) -> float:
        return float(self.log_densities.sum())

    @property
    def likelihood(self) -> float:
        """With hundreds of objects this leaves the range of a float: compare the logarithms."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_likelihood))

    @property
    def densities(self) -> pd.Series:
        return pd.Series(np.exp(self.log_densities), self.sample.data.index, name="density")

    @property
    def means(self) -> pd.DataFrame:
        return self.sample.means_table(self.gaussians)

    @property
    def covariances(self) -> Floats:
        return self.gaussians.covariances.copy()

    def moved(self, row: int, target: int) -> "Likelihood":
        clusters = self.clusters.copy()
        clusters[row] = target
        return Likelihood(self.sample, clusters, self.ddof)

    def moves(self) -> Iterator[tuple[int, int, "Likelihood"]]:
        """Each row, target and outcome, best first; ties go in reading order."""
        gains = move_gains(self.sample, self.gaussians, self.clusters, self.ddof)
        for place in best_first(gains.ravel()):
            row, target = divmod(place, len(self.sizes))
            if (outcome := self.moved(row, target)).bounded:
                yield row, target, outcome

    def required(self, argument: str) -> "Likelihood":
        """Refuse a cluster with no spread: its density would be infinite."""
        if self.bounded:
            return self
        model, j = self.sample.model, self.gaussians.collapsed.argmax()
        first = self.sample.data.names[(self.clusters == j).argmax()]
        which = "the clusters have" if model.pooled else f"the cluster of {first!r} has"
        fewest = model.fewest_members(self.sample.d)
        advice = (
            f"Each cluster needs at least {fewest} objects"
            if self.sizes[j] < fewest
            else "Choose other clusters"
        )
        simpler = "" if model.name == "equal-spherical" else ", or use a simpler covariance="
        raise InputError(
            f"In {argument}, {which} no spread in some direction, so the likelihood under "
            f"covariance={model.name!r} is unbounded. {advice}{simpler}.",
            "error.no-spread",
        )

    def __repr__(self) -> str:
        return f"L = {self.likelihood:.3g}, ln L = {self.log_likelihood:.6g}"


def best_first(scores: Floats) -> Iterator[int]:
    """The positions of the finite scores, which are used up on the way."""
    while (top := scores.max(initial=-np.inf)) > -np.inf:
        place = int((scores >= top - TIE).argmax())
        scores[place] = -np.inf
        yield place
