"""The numbers of one round, each with the arithmetic that gives it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepper.core.data import Floats
from stepper.language.maths import Math
from stepper.language.numbers import Numbers
from stepper.methods.neighbour_joining.trace import UnrootedTree, q_of
from stepper.scene.panels import Formula

MOST_TERMS, MOST_RIVALS, MOST_STEADY = 7, 100, 6
EACH_OF_THREE = (0, 1, 2), (1, 0, 2), (2, 0, 1)


@dataclass
class JoiningRound:
    """The matrix before a step. Its methods take places in that matrix, not nodes."""

    tree: UnrootedTree
    step: int
    numbers: Numbers
    name: Callable[[int], str]

    def __post_init__(self) -> None:
        self.nodes: list[int] = self.tree.nodes_after(self.step - 1).tolist()
        self.new, self.n = len(self.tree.data) + self.step - 1, len(self.nodes)
        self.d = self.tree.distances_among(self.nodes)
        self.sums = self.d.sum(axis=1)
        self.joined = [self.nodes.index(node) for node in self.tree.children[self.step - 1]]
        self.others = [at for at in range(self.n) if at not in self.joined]

    @cached_property
    def q(self) -> Floats:
        return q_of(self.d)

    @cached_property
    def rivals(self) -> list[tuple[int, int]]:
        """The other pairs with the least Q."""
        if self.step not in self.tree.tied and self.n > 4:
            return []
        least = np.triu(self.q <= self.q.min() + self.n * self.tree.noise)
        return [
            (a, b) for a, b in np.argwhere(least)[:MOST_RIVALS].tolist() if [a, b] != self.joined
        ]

    @cached_property
    def q_numbers(self) -> Numbers:
        return self.numbers.telling_apart(self.q[*self.joined], self.q[np.triu_indices(self.n, 1)])

    @cached_property
    def widest(self) -> str:
        """Of a small matrix, so that its columns stay in place throughout the round."""
        if self.n > MOST_STEADY:
            return ""
        return max(map(self.numbers.text, self.q[np.triu_indices(self.n, 1)]), key=len)

    @cached_property
    def to_new(self) -> Floats:
        a, b = self.joined
        return (self.d[a] + self.d[b] - self.d[a, b]) / 2

    def _called(self, symbol: str, *places: int) -> Math:
        names = [self.name(self.nodes[at]) if at < self.n else self.name(self.new) for at in places]
        inside = self.numbers.series(len(names), names.__getitem__, ", ")
        return self.numbers.math(symbol + "({inside})", inside=inside)

    def row_sum(self, a: int) -> Formula:
        terms = self.numbers.sum(np.delete(self.d[a], a), MOST_TERMS)
        return Formula(self._called("r", a), terms, self.numbers.equals(self.sums[a]))

    def criterion(self, a: int, b: int) -> Formula:
        values = {"m": str(self.n - 2), "d": self.d[a, b], "ra": self.sums[a], "rb": self.sums[b]}
        numbers = self.q_numbers.adding([self.d[a, b], *self.sums[[a, b]]], [self.n - 2, -1, -1])
        working = numbers.math("{m} · {d} − {ra} − {rb}", **values)
        return Formula(self._called("Q", a, b), working, self.q_numbers.equals(self.q[a, b]))

    def length(self, a: int) -> float:
        return float(self.tree.branch_lengths[self.nodes[a]])

    def branches(self) -> list[Formula]:
        """Of a pair, the second gets what the first leaves."""
        numbers, d = self.numbers, self.d
        if self.n == 3:
            workings = [self._shared(d[a, b], d[a, c], d[b, c]) for a, b, c in EACH_OF_THREE]
        else:
            a, b = self.joined
            values = {"d": d[a, b], "ra": self.sums[a], "rb": self.sums[b], "m": str(self.n - 2)}
            weights = np.array([self.n - 2, 1, -1]) / (2 * (self.n - 2))
            finer = numbers.adding([d[a, b], *self.sums[[a, b]]], weights)
            first = finer.math("{d} / 2 + ({ra} − {rb}) / (2 · {m})", **values)
            workings = [first, numbers.difference(d[a, b], self.length(a))]
        return [
            Formula(self._called("ℓ", at), working, numbers.equals(self.length(at)))
            for at, working in zip(self.joined, workings, strict=True)
        ]

    def update(self, other: int) -> Formula:
        a, b = self.joined
        working = self._shared(self.d[a, other], self.d[b, other], self.d[a, b])
        result = self.numbers.equals(self.to_new[other])
        return Formula(self._called("d", other, self.n), working, result)

    def _shared(self, one: float, other: float, between: float) -> Math:
        """The stretch that the paths from a node to two others have in common."""
        numbers = self.numbers.adding([one, other, between], [0.5, 0.5, -0.5])
        return numbers.math("({x} + {y} − {z}) / 2", x=one, y=other, z=between)
