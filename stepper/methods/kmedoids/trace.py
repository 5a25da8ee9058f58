"""The steps of k-medoids: choose k objects, then exchange them for as long as the cost falls."""

from copy import copy
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, one_of, whole_number
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity
from stepper.measures.noise import tie_limit
from stepper.methods.kmedoids.fast import (
    VARIANTS,
    Medoids,
    adding_costs,
    build,
    cost_of,
    improvements,
    nearest_medoid,
    swap_costs,
)

MOST_OBJECTS, MOST_CLUSTERS = 5_000, 50


@dataclass(frozen=True)
class MedoidStep:
    """The medoids after a step, and their cost."""

    number: int
    kind: str  # "build", "start" (they were given), "swap", "update", or "stop" (nothing helps)
    medoids: tuple[str, ...]
    cost: float


class KMedoids(Trace[MedoidStep]):
    """The trace of `kmedoids`.

    Attributes
    ----------
    labels : Series
        Each object's cluster. Cluster 1 is that of the first of `medoids`.
    medoids : list
        The medoids' labels.
    cost : float
        The sum of each object's distance to its medoid.

    Examples
    --------
    >>> stepper.kmedoids([0, 1, 2, 10, 11, 30], objects=[1, 2]).steps[1]
    MedoidStep(number=2, kind='swap', medoids=('6', '2'), cost=21.0)
    """

    method = "kmedoids"

    def __init__(
        self, source: Dissimilarity, k: int, variant: str, start: Medoids, max_iter: int | None
    ) -> None:
        self.source, self.data, self.k, self.variant = source, source.data, k, variant
        objects = [self.data.names[row] for row in start] or None
        own = {"k": k, "variant": variant, "objects": objects, "max_iter": max_iter}
        self.arguments = source.arguments | own
        self.distances = source.block(slice(None), slice(None))
        self.distances.flags.writeable = False
        first = [start] if start else list(build(self.distances, k))
        rounds = list(islice(improvements(self.distances, first[-1], variant), max_iter))
        self.history = [*first, *rounds]  # the medoids after each step
        self.set_up = len(first)  # the steps before the first round
        if len(rounds) != max_iter:  # a last round finds that nothing helps
            self.history.append(self.history[-1])

    @property
    def labels(self) -> pd.Series:
        return self.data.numbered(nearest_medoid(self.distances, self.history[-1]))

    @property
    def medoids(self) -> list[Any]:
        return list(self.labels.index[list(self.history[-1])])

    @property
    def cost(self) -> float:
        return cost_of(self.distances, self.history[-1])

    def medoids_after(self, step: int) -> Medoids:
        return self.history[step - 1] if self._step_number(step) else ()

    def has_ties(self) -> bool:
        """Whether a round had two best choices, or an object two nearest medoids."""
        for before, after in pairwise(self.history[self.set_up - 1 :]):
            if before != after and self.variant == "pam":
                costs = swap_costs(self.distances, before)
                if (costs <= tie_limit(costs.min())).sum() > 1:
                    return True
        to_medoids = self.distances[list(self.history[-1])]
        return self.variant != "pam" or (
            to_medoids <= tie_limit(to_medoids.min(axis=0))
        ).sum() > len(self.data)

    def kind(self, step: int) -> str:
        if step <= self.set_up:
            return "start" if self.arguments["objects"] else "build"
        if self.history[step - 1] == self.history[step - 2]:
            return "stop"
        return "swap" if self.variant == "pam" else "update"

    @property
    def steps(self) -> Lazy[MedoidStep]:
        return Lazy(len(self.history), self._step)

    def _step(self, i: int) -> MedoidStep:
        names = tuple(self.data.names[row] for row in self.history[i])
        return MedoidStep(i + 1, self.kind(i + 1), names, cost_of(self.distances, self.history[i]))

    def clusters_after(self, step: int) -> Ints | None:
        if self._step_number(step) == 0:
            return None
        return nearest_medoid(self.distances, self.history[step - 1])

    def to_frame(self) -> pd.DataFrame:
        rows = [(step.kind, ", ".join(step.medoids), step.cost) for step in self.steps]
        return self._numbered(rows, ["kind", "medoids", "cost"])

    def decisions(self) -> Any:
        return [list(medoids) for medoids in self.history]

    def figures(self) -> Any:
        return [step.cost for step in self.steps]

    def following(self, decisions: Any) -> "KMedoids":
        fit, last = copy(self), len(self.data) - 1
        fit.history = [tuple(whole_number("A medoid", m, 0, last) for m in ms) for ms in decisions]
        sizes = [len(set(medoids)) for medoids in fit.history]
        first = [len(medoids) for medoids in self.history[: self.set_up]]
        if sizes != first + [self.k] * (len(sizes) - self.set_up):
            raise ValueError("A step has the wrong number of medoids.")
        for step, medoids in enumerate(fit.history, 1):
            before, distances = fit.medoids_after(step - 1), self.distances
            if step > self.set_up:
                best = cost_of(distances, VARIANTS[self.variant](distances, before))
                best = min(best, cost_of(distances, before))
            elif self.kind(step) == "build":
                best = adding_costs(distances, before).min()
            else:
                best = cost_of(distances, self.history[0])
            if not np.isclose(cost_of(distances, medoids), best, 1e-9, 0):
                fit.misstep = f"the medoids of step {step} are not the best"
        return fit


@documented
def kmedoids(
    data: Any = None,
    k: int | None = None,
    variant: str = "pam",
    *,
    objects: Any = None,
    max_iter: int | None = None,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> KMedoids:
    """Choose k objects, the medoids, so that the sum of all distances to the nearest is small.

    Parameters
    ----------
    {data}
        At most 5,000 objects.
    k : int
        The number of clusters, up to 50. BUILD then picks the first medoids one by one.
    variant : {"pam", "alternate"}, default "pam"
        In each round, make the best swap of a medoid for another object, as R's `pam` does; or
        assign the objects and make each cluster's most central member its medoid.
    objects : list of labels, optional
        The first medoids, instead of BUILD.
    max_iter : int, optional
        Stop after so many rounds. With 0, the first medoids are kept.
    {matrices}
    {measuring}

    Returns
    -------
    KMedoids
        The trace, with `labels`, `medoids` and `cost`.

    Examples
    --------
    >>> fit = stepper.kmedoids([0, 1, 2, 10, 11, 30], k=2)
    >>> fit.labels.tolist(), fit.medoids, fit.cost
    ([2, 2, 2, 2, 2, 1], [6, 3], 20.0)
    """
    one_of("variant", variant, VARIANTS)
    max_iter = None if max_iter is None else whole_number("max_iter", max_iter, 0)
    source = dissimilarity(
        data, distances, correlations,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
        most=MOST_OBJECTS,
    )  # fmt: skip
    start = () if objects is None else tuple(source.data.distinct_rows_of(objects, "objects"))
    if start and k not in (None, len(start)):
        raise InputError(f"objects names {len(start)} medoids, but k={k!r}.")
    if k is None and not start:
        raise InputError(
            "Say how many clusters with k=, or give the first medoids as objects=.",
            "error.needed",
            name="k",
        )
    k = whole_number("k", len(start) or k, 1, min(len(source.data), MOST_CLUSTERS))
    return KMedoids(source, k, variant, start, max_iter)
