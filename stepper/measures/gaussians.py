"""Normal distributions fitted to clusters, under five assumptions about their covariances."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Floats, Ints
from stepper.core.errors import InputError, one_of
from stepper.measures.noise import origin_of, rebased
from stepper.measures.scaling import is_constant, require_spread

LOG_TWO_PI = math.log(2 * math.pi)
FLOOR = 1e-9  # a standard deviation below this share of the data's own counts as zero
SAFE = 1e4  # a shortcut may cancel numbers this many times the size of its result
MOST_VARIABLES, MOST_COMPONENTS = 200, 100


@dataclass(frozen=True)
class CovarianceModel:
    """What is assumed about the covariance matrices."""

    name: str
    shape: str  # "spherical", "diagonal" or "full"
    pooled: bool  # whether all clusters share one matrix

    def free_parameters(self, k: int, d: int) -> int:
        """How many numbers k means and their covariances take."""
        each = {"spherical": 1, "diagonal": d, "full": d * (d + 1) // 2}[self.shape]
        return k * d + each * (1 if self.pooled else k)

    def fewest_members(self, d: int) -> int:
        """The smallest cluster that can have a spread in every direction."""
        return 1 if self.pooled else d + 1 if self.shape == "full" else 2


MODELS = {
    model.name: model
    for model in (
        CovarianceModel("equal-spherical", "spherical", pooled=True),
        CovarianceModel("spherical", "spherical", pooled=False),
        CovarianceModel("diagonal", "diagonal", pooled=False),
        CovarianceModel("tied", "full", pooled=True),
        CovarianceModel("full", "full", pooled=False),
    )
}


@dataclass(frozen=True, eq=False)
class Gaussians:
    """k normal distributions, each kept as its principal axes: flat ones stay exact that way."""

    means: Floats  # k × d
    axes: Floats  # k × d × d, one axis a row
    spreads: Floats  # k × d: the standard deviation along each axis, in `unit`s
    unit: Floats  # d

    def __len__(self) -> int:
        return len(self.means)

    @cached_property
    def covariances(self) -> Floats:
        roots = self.spreads[:, :, None] * self.axes * self.unit
        return roots.transpose(0, 2, 1) @ roots

    @property
    def collapsed(self) -> Any:
        """Which have no spread left in some direction."""
        return self.spreads.min(axis=1) <= FLOOR

    @property
    def log_determinants(self) -> Floats:
        return 2 * (np.log(self.spreads).sum(axis=1) + np.log(self.unit).sum())

    def whitened(self, j: int, columns: Floats) -> Floats:
        """Points (one a column) in standard deviations from mean j, along its axes."""
        turn = self.axes[j] / self.spreads[j, :, None] / self.unit
        return turn @ (columns - self.means[j, :, None])

    def squared_distances(self, columns: Floats) -> Floats:
        """k × n: the squared Mahalanobis distance from each mean to each point."""
        squares = np.empty((len(self), columns.shape[1]))
        for j, row in enumerate(squares):
            z = self.whitened(j, columns)
            np.einsum("ij,ij->j", z, z, out=row)
        return squares

    def log_densities(self, squares: Floats) -> Floats:
        """Turn squared distances (k × n) into log densities, in place."""
        squares += (self.log_determinants + len(self.unit) * LOG_TWO_PI)[:, None]
        squares *= -0.5
        return squares


class Sample:
    """Objects made ready for fitting one model. Means are measured from `origin`."""

    def __init__(self, data: Data, covariance: str) -> None:
        self.data, self.model = data, MODELS[one_of("covariance", covariance, MODELS)]
        self.n, self.d = data.values.shape
        if self.d > MOST_VARIABLES:
            raise InputError(
                f"data has {self.d} variables; the limit here is {MOST_VARIABLES}.",
                "error.many-variables",
                found=self.d,
                most=MOST_VARIABLES,
            )
        if is_constant(data.values).all():
            raise InputError(
                "All objects in data are alike, so there is no variance to estimate.",
                "error.all-alike",
            )
        if self.model.shape != "spherical":
            require_spread(data, f"covariance={covariance!r} has no variance to estimate for it")
        self.origin = origin_of(data.values)
        self.columns = np.ascontiguousarray(rebased(data.values, self.origin).T)
        variances = self.columns.var(axis=1)
        if self.model.shape == "spherical":
            variances[:] = variances.mean()
        if not variances.all():
            name = data.variables[variances.argmin()]
            raise InputError(
                f"Column {name!r} is too small to square; use larger units.", "error.too-small"
            )
        self.unit = np.sqrt(variances)

    @cached_property
    def whole(self) -> Gaussians:
        """One distribution for all objects."""
        return self.fit(np.ones((1, self.n)))

    @cached_property
    def _powers(self) -> Floats:
        """2d × n: the columns in `unit`s from their means, then the squares of those."""
        standard = self._standard(self.columns.T).T
        return np.vstack([standard, standard**2])

    @cached_property
    def _centre(self) -> Floats:
        return np.asarray(self.columns.mean(axis=1))

    @cached_property
    def _products(self) -> Floats:
        return self._powers[: self.d] @ self._powers[: self.d].T

    def _standard(self, rows: Floats) -> Floats:
        return (rows - self._centre) / self.unit

    def log_densities(self, gaussians: Gaussians) -> Floats:
        """k × n. Where it is safe, (x − μ)² is multiplied out, to serve all clusters at once."""
        means, precisions = self._standard(gaussians.means), gaussians.spreads**-2.0
        remote = (means**2).sum(axis=1) * precisions.max(axis=1) > SAFE * self.d
        if self.model.name == "full" or remote.any():
            return gaussians.log_densities(gaussians.squared_distances(self.columns))
        if self.model.shape == "full":
            turn = gaussians.axes[0] / gaussians.spreads[0, :, None]
            z, means, precisions = turn @ self._powers[: self.d], means @ turn.T, np.ones(1)
            squares = -2 * means @ z + np.einsum("ij,ij->j", z, z)
        else:
            squares = np.hstack([-2 * means * precisions, precisions]) @ self._powers
        squares += (means**2 * precisions).sum(axis=1, keepdims=True)
        return gaussians.log_densities(squares)

    def fit(self, shares: Floats, ddof: int = 0) -> Gaussians:
        """The likeliest distributions when row j of `shares` says how far each object is in j.

        Spreads stop at FLOOR. That is still the exact maximum under the constraint, so EM's
        likelihood keeps rising.
        """
        k, d, sizes = len(shares), self.d, shares.sum(axis=1)
        means = shares @ self.columns.T / sizes[:, None]
        axes = np.broadcast_to(np.eye(d), (k, d, d))
        if self.model.shape == "full":
            axes, squares = self._principal(shares, means)
        else:
            raw = shares @ self._powers[d:].T
            squares = raw - sizes[:, None] * self._standard(means) ** 2
            for j in np.flatnonzero((raw > SAFE * squares).any(axis=1)):
                squares[j] = (self.columns - means[j, :, None]) ** 2 @ shares[j] / self.unit**2
            if self.model.shape == "spherical":
                squares[:] = squares.mean(axis=1, keepdims=True)
            if self.model.pooled:
                squares[:] = squares.sum(axis=0)
        freedom = self.freedom(sizes, ddof)[:, None]
        spreads = np.sqrt(squares / np.where(freedom > 0, freedom, np.inf))
        return Gaussians(means, axes, np.maximum(spreads, FLOOR), self.unit)

    def freedom(self, sizes: Any, ddof: int) -> Floats:
        """What each cluster's sums of squares are divided by."""
        own = np.asarray(sizes - ddof, float)
        return np.full_like(own, own.sum()) if self.model.pooled else own

    def _principal(self, shares: Floats, means: Floats) -> tuple[Floats, Floats]:
        """Each cluster's axes, and the sum of squares along each."""
        k, d = means.shape

        def deviations(j: int) -> Floats:
            centred = self.columns - means[j, :, None]
            centred *= np.sqrt(shares[j])
            return centred

        if self.model.pooled:  # within = total − between
            between = self._standard(means) * np.sqrt(shares.sum(axis=1, keepdims=True))
            scatters = (self._products - between.T @ between)[None]
        else:
            scatters = np.array([z @ z.T for z in map(deviations, range(k))])
            scatters /= np.outer(self.unit, self.unit)
        squares, axes = np.linalg.eigh(scatters)
        largest = self.n if self.model.pooled else squares[:, -1]
        axes = axes.transpose(0, 2, 1)
        # Squaring loses half the digits, so a nearly flat cluster is measured again without it.
        for j in np.flatnonzero(squares[:, 0] * SAFE < largest).tolist():
            parts = range(k) if self.model.pooled else [j]
            roots = [np.linalg.qr(deviations(part).T / self.unit, mode="r") for part in parts]
            _, lengths, axes[j] = np.linalg.svd(np.vstack([*roots, np.zeros((d, d))]), False)
            squares[j] = lengths**2
        return np.broadcast_to(axes, (k, d, d)), np.broadcast_to(squares, (k, d))

    def given(self, means: Floats, covariances: Floats | None) -> Gaussians:
        """A caller's distributions. Without covariances, each is as wide as all the data."""
        k, means = len(means), means - self.origin
        if covariances is None:
            axes, spreads = self.whole.axes.repeat(k, 0), self.whole.spreads.repeat(k, 0)
            return replace(self.whole, means=means, axes=axes, spreads=spreads)
        standard = covariances / np.outer(self.unit, self.unit)
        if self.model.shape == "full":
            squares, axes = np.linalg.eigh(standard)
        else:
            squares, axes = np.diagonal(standard, 0, 1, 2), self.whole.axes.repeat(k, 0)
        spreads = np.sqrt(np.maximum(squares, FLOOR**2))
        return Gaussians(means, axes.transpose(0, 2, 1), spreads, self.unit)

    def means_table(self, gaussians: Gaussians) -> pd.DataFrame:
        index = cluster_index(len(gaussians))
        return pd.DataFrame(gaussians.means + self.origin, index, self.data.columns)


def cluster_index(k: int) -> pd.Index:
    return pd.RangeIndex(1, k + 1, name="cluster")


def shares_of(clusters: Ints) -> Floats:
    """k × n: 1 where an object is in a cluster, else 0."""
    return (clusters == np.arange(clusters.max() + 1)[:, None]).astype(float)
