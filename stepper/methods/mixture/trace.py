"""A mixture of normal distributions, fitted by expectation and maximisation (EM)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, real_number, whole_number
from stepper.core.matrices import as_objects
from stepper.core.trace import Trace
from stepper.measures.gaussians import Sample, cluster_index
from stepper.measures.scaling import scaled
from stepper.methods.mixture.fast import expect, likeliest, maximise
from stepper.methods.mixture.starts import MixtureStart, Parameters, start_for

MOST_ITERATIONS, MOST_KEPT_NUMBERS = 100_000, 100_000_000


@dataclass(frozen=True)
class MixtureStep:
    """`iteration` counts the M steps so far, so it says which parameters are in force."""

    number: int
    iteration: int


@dataclass(frozen=True)
class Expectation(MixtureStep):
    """The objects are shared out among the components."""

    log_likelihood: float


@dataclass(frozen=True)
class Maximisation(MixtureStep):
    """Each component is estimated again from its shares, which add up to its size."""

    sizes: tuple[float, ...]


@dataclass(frozen=True)
class Collapse(MixtureStep):
    """Components have no spread left in some direction. It is held at a floor."""

    components: tuple[int, ...]


@dataclass(frozen=True)
class Emptying(MixtureStep):
    """Components have no share of any object. They keep their place, with weight 0."""

    components: tuple[int, ...]


class Mixture(Trace[MixtureStep]):
    """The trace of `mixture`. It keeps each iteration's parameters and no responsibilities.

    Attributes
    ----------
    labels : Series
        For each object, the component with the largest responsibility.
    weights, means, covariances : Series, DataFrame and array
        The components at the end.
    log_likelihood, bic : float
        How well they fit. A lower BIC is better.
    converged, iterations, collapsed : bool, int and tuple
        How the run ended, and which components have no spread left in some direction.

    Examples
    --------
    >>> fit = stepper.mixture([0, 2, 8, 10], means=[0, 9], variances=4)
    >>> fit.means["x"].round(2).tolist(), fit.converged
    ([1.0, 9.0], True)
    """

    method = "mixture"

    def __init__(self, sample: Sample, start: MixtureStart, max_iter: int, tol: float) -> None:
        self.sample, self.data, self.start, self.tol = sample, sample.data, start, tol
        self.covariance, self.k = sample.model.name, len(start.parameters.weights)
        self.parameters = [start.parameters]  # by iteration
        self.log_likelihoods: list[float] = []  # likewise
        steps: list[MixtureStep] = []
        for iteration in range(max_iter + 1):
            for kind, components in _accidents(*self.parameters[:-3:-1]):
                steps.append(kind(len(steps) + 1, iteration, components))
            shares, logs = expect(sample, self.parameters[-1])
            level = float(logs.sum())
            self.converged = iteration > 0 and level - self.log_likelihoods[-1] <= tol * sample.n
            self.log_likelihoods.append(level)
            steps.append(Expectation(len(steps) + 1, iteration, level))
            if self.converged or iteration == max_iter:
                break
            self.parameters.append(maximise(sample, shares, self.parameters[-1]))
            sizes = self.parameters[-1].weights * sample.n
            steps.append(Maximisation(len(steps) + 1, iteration + 1, tuple(sizes.tolist())))
        self._steps, self.iterations, self.log_likelihood = tuple(steps), iteration, level
        self._clusters = likeliest(shares)

    @property
    def steps(self) -> tuple[MixtureStep, ...]:
        return self._steps

    @property
    def labels(self) -> pd.Series:
        """The component with the largest responsibility for each object."""
        return self.data.numbered(self._clusters)

    @property
    def collapsed(self) -> tuple[int, ...]:
        """The components that end with no spread in some direction."""
        return _numbers(self.parameters[-1].gaussians.collapsed)

    @cached_property
    def free_parameters(self) -> int:
        return self.sample.model.free_parameters(self.k, self.sample.d) + self.k - 1

    @property
    def bic(self) -> float:
        """−2 ln L + m ln n: lower is better, as in scikit-learn; mclust prints its negative.

        A collapse makes the likelihood as high as the floor allows. Such a fit must never win a
        comparison, so its BIC is infinite.
        """
        penalty = self.free_parameters * math.log(self.sample.n)
        return math.inf if self.collapsed else penalty - 2 * self.log_likelihood

    @property
    def weights(self) -> pd.Series:
        return self.weights_after()

    @property
    def means(self) -> pd.DataFrame:
        return self.means_after()

    @property
    def covariances(self) -> Floats:
        """k × d × d, whatever the model."""
        return self.covariances_after()

    def parameters_after(self, step: int | None = None) -> Parameters:
        step = len(self.steps) if step is None else self._step_number(step)
        return self.parameters[self.steps[step - 1].iteration if step else 0]

    def weights_after(self, step: int | None = None) -> pd.Series:
        """Each component's weight after a step.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> stepper.mixture([0, 2, 8, 10], means=[0, 9], variances=4).weights_after(0).tolist()
        [0.5, 0.5]
        """
        weights = self.parameters_after(step).weights
        return pd.Series(weights.copy(), cluster_index(self.k), name="weight")

    def means_after(self, step: int | None = None) -> pd.DataFrame:
        """Each component's mean after a step.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> stepper.mixture([0, 2, 8, 10], means=[0, 9], variances=4).means_after(0)["x"].tolist()
        [0.0, 9.0]
        """
        return self.sample.means_table(self.parameters_after(step).gaussians)

    def covariances_after(self, step: int | None = None) -> Floats:
        """Each component's covariance matrix after a step, as a k × d × d array.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> fit = stepper.mixture([0, 2, 8, 10], means=[0, 9], variances=4)
        >>> fit.covariances_after(0).round(2).tolist()
        [[[4.0]], [[4.0]]]
        """
        return self.parameters_after(step).gaussians.covariances.copy()

    def responsibilities(self, step: int | None = None) -> pd.DataFrame:
        """Each component's share of each object, under the parameters after a step.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> fit = stepper.mixture([0, 2, 8, 10], means=[0, 9], variances=4)
        >>> fit.responsibilities(1).loc[2].round(3).tolist()
        [0.996, 0.004]
        """
        shares, _ = expect(self.sample, self.parameters_after(step))
        return pd.DataFrame(shares.T, self.data.index, cluster_index(self.k))

    def clusters_after(self, step: int) -> Ints | None:
        """As of the latest E step: an M step moves the components and no object."""
        if self._step_number(step) == len(self.steps):
            return self._clusters.copy()
        done = reversed(self.steps[:step])
        latest = next((s for s in done if isinstance(s, Expectation)), None)
        if latest is None:
            return None if self.start.clusters is None else self.start.clusters.copy()
        return likeliest(expect(self.sample, self.parameters[latest.iteration])[0])

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (type(s).__name__.lower(), s.iteration, self.log_likelihoods[s.iteration])
            for s in self.steps
        ]
        return self._numbered(rows, ["kind", "iteration", "log_likelihood"])

    def resolved_start(self) -> dict[str, Any]:
        if self.start.clusters is None or "seed" not in self.start.arguments:
            return {}
        return {"partition": (self.start.clusters + 1).tolist(), "seed": None}

    def decisions(self) -> dict[str, Any]:
        """When and why EM stopped, and which component each object then went to."""
        return {
            "iterations": self.iterations,
            "converged": self.converged,
            "clusters": self._clusters.tolist(),
        }

    def figures(self) -> list[float]:
        # The likelihood per number in the table: its logarithm can lie too near 0 to compare.
        return [math.exp(self.log_likelihood / self.data.values.size)]

    def following(self, decisions: dict[str, Any]) -> "Mixture":
        most = self.arguments["max_iter"]
        iterations = whole_number("iterations", decisions["iterations"], 0, most)
        fit = Mixture(self.sample, self.start, iterations, tol=-math.inf)
        fit.arguments, fit.tol, fit.converged = (
            self.arguments,
            self.tol,
            bool(decisions["converged"]),
        )
        fit._clusters = np.array(decisions["clusters"], np.uintp).astype(np.intp)
        shares, _ = expect(self.sample, fit.parameters[-1])
        if (shares[fit._clusters, np.arange(self.sample.n)] < shares.max(axis=0) - 1e-6).any():
            fit.misstep = "an object is not in its likeliest component"
        return fit


def _numbers(chosen: Any) -> tuple[int, ...]:
    return tuple((np.flatnonzero(chosen) + 1).tolist())


def _accidents(now: Parameters, before: Parameters | None = None) -> list[tuple[Any, Any]]:
    """The components that have just emptied or collapsed."""
    empty, flat = now.weights == 0, now.gaussians.collapsed
    if before is not None:
        empty, flat = empty & (before.weights > 0), flat & ~before.gaussians.collapsed
    found = [(Emptying, empty), (Collapse, flat)]
    return [(kind, _numbers(which)) for kind, which in found if which.any()]


@documented
def mixture(
    data: Any,
    k: int | None = None,
    covariance: str = "full",
    *,
    partition: Any = None,
    means: Any = None,
    variances: Any = None,
    covariances: Any = None,
    weights: Any = None,
    seed: int | None = None,
    scale: str | None = None,
    ddof: int = 1,
    max_iter: int = 1000,
    tol: float = 1e-10,
    coordinates: bool = False,
) -> Mixture:
    """Fit a mixture of k normal distributions by expectation and maximisation (EM).

    Give at most one of `partition`, `means` and `seed`. EM's own variances divide by the
    component's size, whatever `ddof` is.

    Parameters
    ----------
    {data}
    k : int, optional
        The number of components, unless the start says how many.
    {covariance}
    partition : Series or list, optional
        Start from these clusters' sizes, means and covariances.
    means : table or list, optional
        Start from these, a row for each component, on the scale that `scale` gives.
    variances : float or array, optional
        With `means`: one variance, one for each component, or one for each component and
        variable. By default each component is as wide as all the data.
    covariances : array, optional
        Instead of `variances`: one matrix, or one for each component.
    weights : list, optional
        With `means`: shares that add up to 1. They are equal by default.
    seed : int, optional
        Start from the result of k-means with this seed. It is 0 by default.
    {scaling}
    max_iter : int, default 1000
        The most M steps to make.
    tol : float, default 1e-10
        Stop when an iteration raises the log-likelihood by at most this much per object.

    Returns
    -------
    Mixture
        Every E step and M step.

    Examples
    --------
    >>> fit = stepper.mixture([-3, -2.5, -1, 0, 2, 4, 5], means=[-4, 0, 8], variances=[1, 0.2, 3])
    >>> fit.labels.tolist(), round(fit.log_likelihood, 2)
    ([1, 1, 2, 2, 3, 3, 3], -13.97)
    """
    given = as_objects(data, 1_000_000, coordinates)
    max_iter = whole_number("max_iter", max_iter, 0, MOST_ITERATIONS)
    tol = real_number("tol", tol, 0)
    sample = Sample(scaled(given, scale, ddof), covariance)
    start = start_for(given, sample, k, partition, seed, means, variances, covariances, weights)
    k = len(start.parameters.weights)
    each = k * sample.d * (sample.d if sample.model.shape == "full" else 2)
    if max_iter * each > MOST_KEPT_NUMBERS:
        raise InputError(
            f"With k={k} and {sample.d} variables, max_iter can be at most "
            f"{MOST_KEPT_NUMBERS // each}: every iteration's parameters are kept.",
            "error.too-much",
        )
    fit = Mixture(sample, start, max_iter, tol)
    fit.arguments = {
        **{"data": given, "k": k, "covariance": covariance, **start.arguments},
        **{"scale": scale, "ddof": ddof, "max_iter": max_iter, "tol": tol},
        "coordinates": coordinates,
    }
    return fit
