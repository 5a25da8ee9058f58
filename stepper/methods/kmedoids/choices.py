"""Every run of k-medoids that a student may make, through ties and by mistaken rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, product

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Group
from stepper.homework.recipes import Preparation
from stepper.homework.tolerance import NOISE
from stepper.methods.kmedoids.fast import adding_costs, cost_of, swap_costs, with_medoid
from stepper.methods.kmedoids.trace import KMedoids

MOST_WAYS = 500  # through the ties of one task


@dataclass(frozen=True)
class MedoidRules:
    recipe: Preparation
    variant: str  # the trace's, or "any gain": a swap need only lower the cost


@dataclass(frozen=True, eq=False)
class Choices:
    """Medoids are sorted rows here. Costs within `blur` of each other tie, as rounding allows."""

    fit: KMedoids
    distances: Floats
    rules: MedoidRules
    blur: float

    @property
    def is_start_given(self) -> bool:
        return self.fit.kind(1) == "start"

    def terms(self, medoids: Group) -> Floats:
        return self.distances[list(medoids)].min(axis=0)

    def cost(self, medoids: Group) -> float:
        return cost_of(self.distances, medoids)

    def _least(self, costs: Floats) -> list[int]:
        return np.flatnonzero(costs <= costs.min() * (1 + NOISE) + self.blur).tolist()

    def _usual_first(self, found: set[Group]) -> list[Group]:
        usual = [tuple(sorted(medoids)) for medoids in self.fit.history]
        return sorted(found, key=lambda own: (own not in usual, self.cost(own), own))[:MOST_WAYS]

    @cached_property
    def starts(self) -> list[Group]:
        if self.is_start_given:
            return [tuple(sorted(self.fit.history[0]))]
        found: list[Group] = [()]
        for _ in range(self.fit.k):
            best = ((m, new) for m in found for new in self._least(adding_costs(self.distances, m)))
            found = self._usual_first({tuple(sorted((*m, new))) for m, new in best})
        return found

    def after(self, medoids: Group) -> list[Group]:
        """The medoids that one round can lead to. The same ones mean that the run may end."""
        if self.rules.variant == "alternate":
            found = {
                central
                for groups in self.partitions(medoids)
                for central in islice(product(*map(self._central, groups)), MOST_WAYS)
            }
        else:
            costs = swap_costs(self.distances, medoids).ravel()
            places = self._least(costs) if self.rules.variant == "pam" else range(len(costs))
            swaps = (divmod(place, len(medoids)) for place in places if np.isfinite(costs[place]))
            found = {with_medoid(medoids, old, new) for new, old in swaps}
        limit = self.cost(medoids) * (1 - NOISE)
        better = {tuple(sorted(own)) for own in found if self.cost(own) < limit}
        is_open = self.rules.variant != "any gain" and any(self.cost(own) >= limit for own in found)
        may_end = is_open or not better
        return self._usual_first(better | {medoids} if may_end else better)

    def _central(self, group: Group) -> list[int]:
        sums = self.distances[np.ix_(group, group)].sum(axis=1)
        return [group[place] for place in self._least(sums)]

    def runs(self, begun: Sequence[Group] = ()) -> Iterator[list[Group]]:
        """The ways to go on from these medoids to the end, the usual one first."""
        paths = [list(begun)] if begun else [[start] for start in self.starts]
        return islice(chain.from_iterable(map(self._runs, paths)), MOST_WAYS)

    def _runs(self, path: list[Group]) -> Iterator[list[Group]]:
        most = self.fit.arguments["max_iter"]
        for medoids in (
            [path[-1]] if most is not None and len(path) > most else self.after(path[-1])
        ):
            yield from [path] if medoids == path[-1] else self._runs([*path, medoids])

    def _open_to(self, medoids: Group) -> list[list[int]]:
        """For each object, the medoids that it may go to."""
        return [
            [row] if row in medoids else [medoids[place] for place in self._least(own)]
            for row, own in enumerate(self.distances[list(medoids)].T)
        ]

    def partitions(self, medoids: Group) -> Iterator[list[Group]]:
        for chosen in islice(product(*self._open_to(medoids)), MOST_WAYS):
            yield [tuple(np.flatnonzero(np.equal(chosen, m)).tolist()) for m in medoids]

    def misplaced(self, groups: list[Group], medoids: Group) -> list[int]:
        """The objects whose group does not hold just one medoid, their nearest."""
        open_to = self._open_to(medoids)
        return sorted(
            row
            for group in groups
            for own in [{*group} & {*medoids}]
            for row in group
            if len(own) != 1 or own.isdisjoint(open_to[row])
        )

    def costs_met(self) -> Iterator[Floats]:
        """The distances, and the costs that a student compares on the usual way."""
        yield self.distances
        for medoids in [(), *self.fit.history]:
            costs = (swap_costs if len(medoids) == self.fit.k else adding_costs)(
                self.distances, medoids
            )
            yield from (costs, np.abs(costs - self.cost(medoids or (0,))))
