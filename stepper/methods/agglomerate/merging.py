"""The distance matrix of a student who merges what they like, by right or mistaken rules."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Group
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.tolerance import NOISE, NUDGE, is_least, rounded
from stepper.measures.linkages import Inputs, Linkage


@dataclass(frozen=True)
class MergingRules:
    recipe: Preparation
    linkage: Linkage
    places: int  # the decimals carried from step to step
    choice: str = "closest"  # or "exact": no near ties; "rounded": no exact values; "newest"
    heights: str = "level"  # or "halved", or "counted"
    branches: str = "between"  # two nodes; or "from-zero"
    falling: bool = False  # the matrix holds similarities, and the largest goes first
    stale: tuple[int, int] = (0, 0)  # this merge's cluster keeps the row of this one of its halves


@cache
def _layers(habits: tuple[Any, ...], starts: int, always_rounds: bool) -> tuple[Any, ...]:
    """A column for each part of a habit of rounding, with a row for each layer."""
    table = np.array([own for own in habits if all(own[:2]) or not always_rounds])
    first, later, halves, squares = np.tile(table, (starts, 1)).T[..., None]
    return first, later, 1 + NUDGE * halves, squares


class Matrix:
    """One layer for each honest habit of rounding; layer 0 is exact.

    A cluster's slot is its first member.
    """

    def __init__(self, source: GivenTable, rules: MergingRules) -> None:
        self.source, self.rules, self.linkage = source, rules, rules.linkage
        starts = source.matrices(rules.recipe)
        if self.linkage.squared and rules.recipe.metric != "sqeuclidean":
            starts = starts**2
        if rules.falling:  # negated, they behave as distances do
            starts = -starts
        layers = _layers(tuple(source.tolerance.habits), len(starts), rules.choice == "rounded")
        first, self._later, self._nudge, self._squares = layers
        n = starts.shape[1]
        flat = starts.repeat(len(first) // len(starts), axis=0).reshape(-1, n * n)
        self.cells = self._carried(flat, first).reshape(-1, n, n)
        self.clusters: dict[int, Group] = {row: (row,) for row in range(n)}
        self.slot_of = list(range(n))
        self.open = np.arange(n)[:, None] < np.arange(n)  # the pairs that can be chosen
        self.sizes, self.levels = np.ones(n), np.zeros((len(flat), n))
        self.shares = np.eye(n)  # each object's weight in each cluster's centre
        self.newest: int | None = None
        self.made_from = dict[int, Inputs]()  # what each cluster's row was read from, oldest first
        self._closest: list[tuple[int, int]] | None = None  # until the matrix changes
        self.untouched = True  # no wrong number has been adopted

    def shown(self, working: Any) -> Any:
        if self.rules.falling:
            return 0 - working
        return self.linkage.shown(np.maximum(working, 0) if self.linkage.squared else working)

    def working(self, shown: Any) -> Any:
        if self.rules.falling:
            return -shown
        height = self.linkage.height
        return shown**2 if height == "distance" else shown / self.linkage.shown(1.0)

    def _carried(self, working: Floats, rounds: Any) -> Floats:
        kept = (self.shown(working) * self._nudge).round(self.rules.places)
        if self.rules.falling:
            kept = self.working(kept)
        if self.linkage.squared:
            squares = rounded(working, self.rules.places)
            kept = np.where(self._squares, squares, self.working(kept))
        return np.where(rounds, kept, working)

    def slot(self, group: Group) -> int | None:
        """The cluster that is named in full, or by one member."""
        slot = self.slot_of[group[0]]
        return slot if len(group) == 1 or self.clusters[slot] == group else None

    def honest(self, a: int, b: int) -> list[float]:
        """What a student may find in a cell, as the matrix shows it."""
        values = self.cells[:, a, b]
        metric = self.rules.recipe.metric
        if self.linkage.squared and self.source.is_table and metric in ("euclidean", "sqeuclidean"):
            values = np.append(values, self._between_centres(a, b))
        return list(self.shown(values).tolist())

    def _between_centres(self, a: int, b: int) -> list[float]:
        """The same cell from rounded centres, the other way to do it by hand."""
        if self.rules.recipe.transposed or not self.untouched:
            return []
        na, nb = self.sizes[a], self.sizes[b]
        factor = 2 * na * nb / (na + nb) if self.linkage.name == "ward" else 1
        centres = self.shares[[a, b]] @ np.array(self.source.tables(self.rules.recipe))
        kept = np.concatenate([rounded(centres, self.rules.places + more) for more in (0, 1)])
        squares = factor * ((kept[:, 0] - kept[:, 1]) ** 2).sum(axis=1)
        return list(squares.tolist())

    def closest(self) -> list[tuple[int, int]]:
        """The pairs at the exact minimum, in reading order."""
        if self._closest is None:
            rows, columns = self._candidates().nonzero()
            least = is_least(self.cells[0][rows, columns])
            self._closest = list(zip(rows[least].tolist(), columns[least].tolist(), strict=True))
        return self._closest

    def runners_up(self, chosen: tuple[int, int]) -> set[tuple[int, int]]:
        """The closest of the other pairs, by each way of rounding."""
        others = self.open.copy()
        others[chosen] = False
        pairs = np.argwhere(others).tolist()
        return {tuple(pairs[at]) for at in self.cells[:, others].argmin(axis=1)} if pairs else set()

    def _candidates(self) -> Any:
        if self.rules.choice != "newest" or self.newest is None:
            return self.open
        own = np.arange(len(self.open)) == self.newest
        return self.open & (own | own[:, None])

    def may_choose(self, a: int, b: int, exactly: bool) -> bool:
        """Whether no other pair is closer, at least to one who rounds."""
        if self.rules.choice == "newest" and self.newest not in (None, a, b):
            return False
        if not self.closest() or (min(a, b), max(a, b)) in self.closest():
            return True
        rivals = self._candidates()
        layers = self.cells[:1] if exactly or self.rules.choice == "exact" else self.cells
        own, least = layers[:, a, b], layers[:, rivals].min(axis=1)
        if (own <= least + NOISE * np.abs(least)).any():
            return True
        own, least = (rounded(self.shown(x), self.rules.places) for x in (own, least))
        return len(layers) > 1 and bool(
            (least <= own if self.rules.falling else own <= least).any()
        )

    def overlook(self) -> None:
        """Forgive the closest pairs from now on: missing them costs once."""
        for pair in self.closest():
            self.open[pair] = False
        self._closest = None

    def adopt(self, a: int, b: int, value: float) -> None:
        self.untouched, self._closest = False, None
        value = np.clip(value if self.rules.falling else abs(value), -1e100, 1e100)
        self.cells[:, a, b] = self.cells[:, b, a] = self.working(value)

    def merge(self, a: int, b: int) -> None:
        a, b = sorted((a, b))
        level, sizes = self.cells[:, a, b].copy(), self.sizes
        if len(self.clusters) > 2:  # the last merge leaves nothing to measure
            self._update_row(a, b)
        weight = 0.5 if self.linkage.name == "median" else sizes[a] / (sizes[a] + sizes[b])
        self.shares[a] = weight * self.shares[a] + (1 - weight) * self.shares[b]
        self.levels[:, a], sizes[a] = level, sizes[a] + sizes[b]
        self.clusters[a] = tuple(sorted(self.clusters[a] + self.clusters.pop(b)))
        self.open[b] = self.open[:, b] = False
        for row in self.clusters[a]:
            self.slot_of[row] = a
        for other in self.clusters.keys() - {a}:
            self.open[min(a, other), max(a, other)] = True
        self.newest, self._closest = a, None

    def _update_row(self, a: int, b: int) -> None:
        cells, sizes, levels = self.cells, self.sizes.copy(), self.levels.copy()
        inputs = Inputs(
            cells[:, a].copy(), cells[:, b].copy(), cells[:, a, b, None].copy(),
            sizes[a], sizes[b], sizes,
            levels[:, a, None], levels[:, b, None], levels,
        )  # fmt: skip
        step, half = self.rules.stale
        row = (
            inputs[half]
            if step == len(sizes) + 1 - len(self.clusters)
            else self.linkage.update(inputs)
        )
        cells[:, a] = cells[:, :, a] = self._carried(row, self._later)
        self.made_from.pop(a, None)
        self.made_from[a] = inputs

    def inputs(self, a: int, b: int) -> Inputs | None:
        """What the rule read for a cell, on the working scale; None in the first matrix."""
        younger = next((slot for slot in reversed(self.made_from) if slot in (a, b)), None)
        if younger is None:
            return None
        x, other = self.made_from[younger], a + b - younger
        return Inputs(
            x.ac[0, other], x.bc[0, other], x.ab[0, 0], int(x.na), int(x.nb), int(x.nc[other]),
            x.ha[0, 0], x.hb[0, 0], x.hc[0, other],
        )  # fmt: skip
