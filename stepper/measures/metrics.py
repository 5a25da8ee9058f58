"""Distances between objects. Matrices are condensed: the upper triangle, row by row."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist, pdist

from stepper.core.data import Data, Floats
from stepper.core.errors import InputError, one_of, only_for, real_number
from stepper.measures.noise import EPSILON, LEAST, rebased
from stepper.measures.scaling import is_constant, require_spread

# Straight-line distances, perhaps after a change of axes: centroids make sense for these.
EUCLIDEAN = ("euclidean", "sqeuclidean", "seuclidean", "mahalanobis", "rms")
ANGULAR = ("correlation", "cosine", "correlation-angle", "cosine-angle")
BINARY = ("matching", "jaccard")
METRICS = (*EUCLIDEAN, "cityblock", "chebyshev", "minkowski", *ANGULAR, "hamming", *BINARY)


def check_metric(metric: str, p: float | None) -> float | None:
    """Check the name, and return Minkowski's power where it applies."""
    only_for("p", p, one_of("metric", metric, METRICS) == "minkowski", "metric='minkowski'")
    return real_number("p", 2 if p is None else p, 0.1, 100) if metric == "minkowski" else None


def coordinates_for(data: Data, metric: str) -> Floats:
    """The data in axes where the metric takes its plainest form."""
    if metric in ANGULAR:
        return _directions(data, centred=metric.startswith("correlation"))
    if metric in BINARY:
        other = (data.values != 0) & (data.values != 1)
        if other.any():
            cell = np.argwhere(other)[0]
            raise InputError(
                f"metric={metric!r} needs yes/no data, but {data.cell(*cell)} is not 0 or 1.",
                "error.not-binary",
                **data.place(*cell),
            )
        return data.values
    values = rebased(data.values)
    if metric in ("seuclidean", "mahalanobis"):
        require_spread(data, f"metric={metric!r} would divide by zero")
        values = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    if metric == "mahalanobis":
        require_independent(data, "the Mahalanobis distance does not exist")
        whitened = np.linalg.qr(values)[0] * np.sqrt(len(values) - 1)
        # QR rounds each row in its own way, so equal rows all take the result of the first.
        _, first, kind = np.unique(values, axis=0, return_index=True, return_inverse=True)
        return whitened[first[kind.ravel()]]
    return values / np.sqrt(values.shape[1]) if metric == "rms" else values


def pairwise(points: Floats, metric: str, p: float | None) -> Floats:
    """Distances between the rows that `coordinates_for` returned."""
    return _measured(pdist, [points], metric, p)


def crosswise(rows: Floats, columns: Floats, metric: str, p: float | None) -> Floats:
    """Distances from some of those rows to others, as a rectangle."""
    return _measured(cdist, [rows, columns], metric, p)


def _measured(
    measure: Callable[..., Floats], sides: list[Floats], metric: str, p: float | None
) -> Floats:
    if metric == "minkowski" and p is not None:
        return _minkowski(measure, sides, p)
    if metric not in ANGULAR:
        plain = {"matching": "hamming", **dict.fromkeys(EUCLIDEAN[2:], "euclidean")}
        return measure(*sides, plain.get(metric, metric))
    # From the chord between unit vectors, which unlike arccos stays exact near zero.
    chord = measure(*sides)
    chord[chord < LEAST] = 0
    chord[chord > 2 - 8 * EPSILON] = 2
    if metric.endswith("angle"):
        np.arcsin(np.divide(chord, 2, out=chord), out=chord)
        return np.multiply(chord, 2, out=chord)
    return np.divide(np.square(chord, out=chord), 2, out=chord)


def _minkowski(measure: Callable[..., Floats], sides: list[Floats], p: float) -> Floats:
    if p in (1, 2):
        return measure(*sides, "minkowski", p=p)
    # Each pair in a unit of its own, or high powers would overflow or vanish.
    unit = np.maximum(measure(*sides, "chebyshev"), np.finfo(float).tiny)
    total = np.zeros_like(unit)
    for column in range(sides[0].shape[1]):
        gap = measure(*(side[:, [column]] for side in sides), "cityblock")
        total += np.power(np.divide(gap, unit, out=gap), p, out=gap)
    return np.multiply(np.power(total, 1 / p, out=total), unit, out=gap)


def require_independent(data: Data, consequence: str) -> None:
    """Refuse columns whose covariance matrix cannot be inverted."""
    rows, columns = data.values.shape
    if rows <= columns:
        raise InputError(
            f"With {rows} objects and {columns} variables {consequence}.",
            "error.few-objects",
            found=rows,
            least=columns + 1,
        )
    centred = rebased(data.values) - rebased(data.values).mean(axis=0)
    own_part = np.abs(np.diagonal(np.linalg.qr(centred, mode="r")))
    dependent = own_part <= 1e-6 * np.linalg.norm(centred, axis=0)
    if dependent.any():
        name = data.variables[dependent.argmax()]
        raise InputError(
            f"Column {name!r} follows from the columns before it, so {consequence}.",
            "error.dependent",
            column=name,
        )


def _directions(data: Data, centred: bool) -> Floats:
    values = data.values
    flat = is_constant(values, axis=1) if centred else ~values.any(axis=1)
    if flat.any():
        fault = (
            "is constant, so it has no correlation" if centred else "is zero, so it has no angle"
        )
        name = data.names[flat.argmax()]
        raise InputError(
            f"{name!r} {fault} with the others.",
            "error.no-direction",
            label=name,
        )
    if centred:
        values = values - values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    if not lengths.all():
        name = data.names[lengths.argmin()]
        raise InputError(f"{name!r} is too small to square; use larger units.", "error.too-small")
    return values / lengths
