"""Where EM begins: a partition, given parameters, or a seeded k-means."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stepper.core.data import Data, Floats, Ints, is_list
from stepper.core.errors import InputError, at_most_one, only_for, whole_number
from stepper.core.partitions import as_partition
from stepper.measures.gaussians import FLOOR, MOST_COMPONENTS, Gaussians, Sample, shares_of
from stepper.measures.noise import extent_of, first_least
from stepper.methods.kmeans.starts import read_centres
from stepper.methods.kmeans.trace import kmeans

MOST_CELLS = 20_000_000  # objects times clusters


@dataclass(frozen=True, eq=False)
class Parameters:
    weights: Floats
    gaussians: Gaussians


@dataclass(frozen=True, eq=False)
class MixtureStart:
    parameters: Parameters
    clusters: Ints | None  # the partition they were estimated from, if any
    arguments: dict[str, Any]


def checked_k(sample: Sample, k: Any, found: int | None = None, source: str = "") -> int:
    """The number of clusters, from k= or from the `source` argument, which must agree."""
    if k is None and found is None:
        raise InputError(
            "Give the number of clusters k=, or a start such as partition=.",
            "error.needed",
            name="k",
        )
    most = min(sample.n, MOST_COMPONENTS, MOST_CELLS // sample.n)
    if found is not None and found > most:
        raise InputError(
            f"{source} gives {found} clusters; the limit here is {most}.",
            "error.cluster-count",
            name=source,
            found=found,
            most=most,
        )
    k = whole_number("k", found if k is None else k, 1, most)
    if found not in (None, k):
        raise InputError(f"k={k}, but {source} gives {found} clusters.")
    return int(k)


def seeded_clusters(sample: Sample, k: int, seed: int) -> Ints:
    """The result of k-means from a seeded k-means++ start.

    k-means gives an outlier a cluster of its own, which has no spread. Such a cluster takes the
    nearest objects that widen it, if the others can spare enough.
    """
    labels = kmeans(sample.columns.T, k, start="k-means++", seed=seed, coordinates=True).labels
    found: Ints = labels.to_numpy() - 1
    clusters, free = found.copy(), np.ones(sample.n, bool)
    fewest = sample.model.fewest_members(sample.d)
    for _ in range(k * (sample.d + 1)):
        gaussians = sample.fit(shares_of(clusters))
        if not gaussians.collapsed.any():
            return clusters
        j = int(gaussians.collapsed.argmax())
        widens = np.abs(gaussians.whitened(j, sample.columns)).max(axis=0) > FLOOR**-0.5
        rows = np.flatnonzero(free & widens & (np.bincount(clusters)[clusters] > fewest))
        if not len(rows):
            break
        squares = ((sample.columns.T[rows] - gaussians.means[j]) ** 2).sum(axis=1)
        row = rows[first_least(squares, extent_of(sample.columns.T), squared=True)]
        clusters[row], free[row] = j, False
    return found


def start_for(
    given: Data,
    sample: Sample,
    k: Any,
    partition: Any,
    seed: Any,
    means: Any,
    variances: Any,
    covariances: Any,
    weights: Any,
) -> MixtureStart:
    at_most_one(partition=partition, means=means, seed=seed)
    at_most_one(variances=variances, covariances=covariances)
    extras = {"variances": variances, "covariances": covariances, "weights": weights}
    for name, value in extras.items():
        only_for(name, value, means is not None, "a start from means=")
    if means is not None:
        return _from_parameters(
            sample, k, _means(given, sample, means), variances, covariances, weights
        )
    arguments: dict[str, Any]
    if partition is None:
        arguments = {"seed": whole_number("seed", 0 if seed is None else seed, 0)}
        clusters = seeded_clusters(sample, checked_k(sample, k), arguments["seed"])
    else:
        clusters = as_partition(partition, sample.data)
        checked_k(sample, k, int(clusters.max()) + 1, "partition")
        arguments = {"partition": clusters + 1}
    shares = shares_of(clusters)
    return MixtureStart(Parameters(shares.mean(axis=1), sample.fit(shares)), clusters, arguments)


def _from_parameters(
    sample: Sample, k: Any, means: Floats, variances: Any, covariances: Any, weights: Any
) -> MixtureStart:
    k, d = checked_k(sample, k, len(means), "means"), sample.d
    matrices = None
    if variances is not None:
        variances = _numbers("variances", variances, [(), (k,), (k, d)])
        matrices = np.resize(variances, (k, variances.size // k or 1))[:, :, None] * np.eye(d)
        _check_covariances(sample, "variances", matrices)
    if covariances is not None:
        flat = [(k,)] if d == 1 else []
        covariances = _numbers("covariances", covariances, [(k, d, d), (d, d), *flat])
        matrices = np.resize(covariances, (k, d, d))
        _check_covariances(sample, "covariances", matrices)
    shares = np.full(k, 1 / k)
    if weights is not None:
        weights = _numbers("weights", weights, [(k,)])
        if weights.min() <= 0 or abs(weights.sum() - 1) > 1e-6:
            raise InputError(
                f"weights must be positive and add up to 1, not {weights.tolist()}.",
                "error.weights",
            )
        shares = weights / weights.sum()
    given = {"means": means, "variances": variances, "covariances": covariances, "weights": weights}
    return MixtureStart(Parameters(shares, sample.given(means, matrices)), None, given)


def _means(given: Data, sample: Sample, means: Any) -> Floats:
    values = read_centres(means, given, sample.data, "means")
    remote = np.abs(values - sample.origin).max(axis=1) > 1e50 * sample.unit.min()
    if remote.any():
        raise InputError(
            f"Row {remote.argmax() + 1} of means is too far from all the data.",
            "error.out-of-scale",
            name="means",
        )
    return values


def _numbers(name: str, value: Any, shapes: list[tuple[int, ...]]) -> Floats:
    wanted = " or ".join(" × ".join(map(str, shape)) or "1" for shape in shapes)
    wrong = InputError(
        f"{name} must be {wanted} finite numbers, not {value!r:.60}.",
        "error.one-each",
        name=name,
        k=shapes[-1][0],
    )
    try:
        array = np.array(value if is_list(value) else value + 0, float)
    except (TypeError, ValueError, OverflowError):
        raise wrong from None
    if array.shape not in shapes or not np.isfinite(array).all():
        raise wrong
    return array


def _check_covariances(sample: Sample, name: str, matrices: Floats) -> None:
    """A start outside the model would let the first M step lower the likelihood."""
    model = sample.model
    for number, matrix in enumerate(matrices, 1):
        diagonal = np.diagonal(matrix)
        where = f"In {name}, cluster {number}"
        if diagonal.min() <= 0:
            raise InputError(
                f"{where} has a variance of {diagonal.min():g}; it must be positive.",
                "error.positive",
                name=name,
            )
        if diagonal.max() ** 0.5 > 1e50 * sample.unit.min():
            raise InputError(f"{where} is too wide for the data.", "error.out-of-scale", name=name)
        unit = np.outer(diagonal**0.5, diagonal**0.5)
        if not np.allclose(matrix / unit, matrix.T / unit, 0, 1e-9):
            raise InputError(f"{where} is not symmetric.")
        if np.linalg.eigvalsh(matrix / unit)[0] <= 0:
            raise InputError(f"{where} is not positive definite.")
        sphere = np.eye(len(matrix)) * diagonal[0]
        needs = [
            ("zero covariances", model.shape != "full", np.diag(diagonal)),
            ("one variance for all variables", model.shape == "spherical", sphere),
            ("the same spread in every cluster", model.pooled, matrices[0]),
        ]
        for need, applies, expected in needs:
            if applies and not np.allclose(matrix / unit, expected / unit, 0, 1e-9):
                raise InputError(
                    f"{where} breaks covariance={model.name!r}, which needs {need}.",
                    "error.same-spread",
                    name=name,
                )
