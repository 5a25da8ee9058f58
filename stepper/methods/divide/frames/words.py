"""What each beat of a division says, and the arithmetic behind any cell."""

from dataclasses import dataclass

import numpy as np

from stepper.core.data import Ints
from stepper.language.maths import Frac, Math
from stepper.language.numbers import Numbers
from stepper.lessons.distance_working import distance_working
from stepper.lessons.trees import IN_TITLE, NodeNames
from stepper.methods.divide.trace import DivisiveTree, Standing
from stepper.scene.panels import Formula, Working

MOST_FORMULAS = 4


@dataclass(frozen=True)
class DivideWords:
    tree: DivisiveTree
    numbers: Numbers
    name: NodeNames

    def group(self, rows: Ints, otherwise: str) -> str:
        """By its members where clusters are, or else in a word."""
        if len(rows) > 1 and not self.name.names.in_braces:
            return otherwise
        return self.numbers.words.members(self.name.names.short, np.sort(rows))

    def distance(self, a: int, b: int) -> Working:
        source, names = self.tree.source, self.name.names
        return distance_working(source, self.numbers, names, min(a, b), max(a, b))

    def diameter(self, node: int, quiet: bool = False) -> Formula:
        split, math = self.tree.split_of(node), self.numbers.math
        a, b = map(self.name, self.tree.farthest[split - 1])
        return Formula(
            math("diam({cluster})", cluster=self.name(node)),
            math("d({a}, {b})", a=a, b=b),
            self.numbers.equals(self.tree.heights[split - 1]),
            quiet,
        )

    def widest(self, split: int, nodes: list[int]) -> Working:
        """The diameters of the waiting clusters, widest first."""
        key = "pick-tie" if len(self.tree.rivals(split)) else "pick"
        formulas = [self.diameter(node, at > 0) for at, node in enumerate(nodes[:MOST_FORMULAS])]
        return Working(self.numbers.words(f"divide.why.{key}"), formulas)

    def _mean(self, row: int, others: Ints, most: int) -> Math:
        distances = self.tree.distances[row, np.sort(others[others != row])]
        count, most = len(distances), 6 if len(self.tree.data) <= 7 else most
        terms = self.numbers.series(count, distances.__getitem__, most=most)
        return Frac(terms, str(count)) if count > 1 else terms

    def mean(self, row: int, others: Ints, side: str, value: float, quiet: bool = False) -> Formula:
        """An object's mean distance to the others of a `side`: "rest" or "splinter"."""
        others = others[others != row]
        group = self.group(others, self.numbers.words(f"divide.the-{side}"))
        name = self.numbers.math("bar[d]({a}, {b})", a=self.name(row), b=group)
        working = self._mean(row, others, 4) if len(others) > 1 else ""
        return Formula(name, working, self.numbers.equals(value), quiet)

    def compared(self, standing: Standing) -> Numbers:
        """With the digits that set the greatest claim apart from the others, and from zero."""
        claims = standing.differences
        return self.numbers.telling_apart(claims.max(), np.append(claims, 0))

    def claim(self, standing: Standing, row: int, quiet: bool = False) -> Formula:
        """What speaks for an object's leaving: its mean distance as a seed, later its gain."""
        value = standing.differences[standing.rest.searchsorted(row)]
        result = self.compared(standing).equals(value)
        if not len(standing.splinter):
            return self.mean(row, standing.rest, "rest", value, quiet)._replace(result=result)
        rest, splinter = (self._mean(row, side, 3) for side in (standing.rest, standing.splinter))
        working: Math = rest, " − ", splinter
        if len(standing.rest) == 2 and len(standing.splinter) == 1:  # no means to take
            at = standing.rest.searchsorted(row)
            working = self.numbers.difference(standing.to_rest[at], standing.to_splinter[at])
        name = self.numbers.words("divide.gain", name=self.name(row))
        return Formula(name, working, result, quiet)

    def departure(self, standing: Standing, ranked: list[int]) -> Working:
        """Why the first of `ranked` leaves."""
        key = "move" if len(standing.splinter) else "seed"
        if len(standing.leaders) > 1:
            key = "seed-pair" if key == "seed" and len(standing.rest) == 2 else f"{key}-tie"
        words = self.numbers.words
        tied = words.members(self.name.names.short, np.sort(standing.leaders), IN_TITLE)
        sentence = words(f"divide.why.{key}", name=self.name(ranked[0]), names=tied)
        shown = ranked[: 3 if len(self.tree.data) <= 14 else 1]  # a long sum needs the room
        return Working(sentence, [self.claim(standing, row, row != ranked[0]) for row in shown])

    def reading(self) -> Working:
        tree, numbers, words = self.tree, self.numbers, self.numbers.words
        if not tree.heights[0]:
            return Working(words("tree.no-gap"))
        n = len(tree.data)
        heights = numbers.series(n, tree.alone_at.__getitem__, most=4)
        working = numbers.math(
            "1 − frac{heights}[{n}·{top}]", heights=heights, n=str(n), top=tree.heights[0]
        )
        result = Numbers(words).equals(tree.divisive_coefficient())
        return Working(
            words("divide.why.end"), [Formula(words("divide.coefficient"), working, result)]
        )

    def division(self, split: int, standing: Standing, ranked: list[int]) -> Working:
        height = self.diameter(self.tree.node_of(split))
        if len(standing.rest) == 1:
            return Working(self.numbers.words("divide.why.alone"), [height])
        return Working(
            self.numbers.words("divide.why.stop"), [self.claim(standing, ranked[0]), height]
        )
