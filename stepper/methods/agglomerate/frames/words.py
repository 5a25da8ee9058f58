"""What each beat of a merge says, and the arithmetic behind any cell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from stepper.language.maths import Math
from stepper.language.numbers import Numbers
from stepper.lessons.distance_working import distance_working
from stepper.lessons.lesson import Beat
from stepper.lessons.newick import newick_lines
from stepper.lessons.trees import IN_TITLE, NodeNames
from stepper.methods.agglomerate.frames import arithmetic
from stepper.methods.agglomerate.trace import Tree
from stepper.scene.panels import Formula, Working

MOST_FORMULAS = 4
MOST_COMPARED = 13  # clusters whose whole matrix may be on show


@dataclass(frozen=True)
class MergeWords:
    tree: Tree
    numbers: Numbers
    first_numbers: Numbers  # of the distances from which the first matrix is made
    lance_williams: bool
    name: NodeNames

    def __post_init__(self) -> None:
        if self.lance_williams:
            self.tree.linkage.lance_williams(1, 1, 1)  # refuses a rule that has no such form

    @property
    def quantity(self) -> str:
        """What the matrix holds."""
        linkage = self.tree.linkage
        if linkage.name == "within":
            return "mean"
        kinds = {"squared": "squared", "increase": "increase", "total": "increase"}
        return kinds.get(linkage.height or "", "distance")

    def entry(self, a: int, b: int) -> Math:
        d = arithmetic.symbol(self.tree.linkage, self.tree.source, self.numbers)
        return self.numbers.math("{d}({a}, {b})", d=d, a=self.name(a), b=self.name(b))

    def beat(
        self, beat: Beat, others: list[int], rivals: list[tuple[int, int]]
    ) -> tuple[str, Working]:
        """The frame's idea and its working."""
        tree, words, step = self.tree, self.numbers.words, beat.step
        node = len(tree.data) + step - 1
        match beat.kind:
            case "start":
                return words("tree.start"), self.origin(0, 1)
            case "find":
                return words("tree.find"), self._minimum(step, rivals)
            case "join":
                left, right = map(self.name, tree.joins[step - 1].tolist())
                return words("tree.join", left=left, right=right), self._height(step)
            case "update":
                new = self.name.defined(node, IN_TITLE)
                return words("tree.update", new=new), self._updates(node, others)
        return words("tree.end"), self._phylogeny() if tree.halved else self._reading()

    def origin(self, a: int, b: int) -> Working:
        """Where the matrix entry of two nodes came from."""
        return self._recent_origin(min(a, b), max(a, b))

    @cached_property
    def _recent_origin(self) -> Callable[[int, int], Working]:
        return lru_cache(500)(self._origin)  # a web page explains each entry in every frame

    def _origin(self, a: int, b: int) -> Working:
        tree, numbers = self.tree, self.numbers
        if b >= len(tree.data):
            working = self._updates(b, [a])
            when = numbers.words(
                "tree.written", number=b - len(tree.data) + 1, rule=working.sentence
            )
            return Working(when, working.formulas)
        working = distance_working(tree.source, self.first_numbers, self.name.names, a, b)
        if self.quantity in ("distance", "mean", self._given):
            return working
        square = "{d}" if self._given == "squared" else "{d}^2"
        template = f"frac[{square}]2" if self.quantity == "increase" else square
        scaled = self.first_numbers.math(template, d=tree.source.block([a], [b])[0, 0])
        equals = numbers.equals if self.first_numbers.power else numbers.equals_with_unit
        last = Formula(self.entry(a, b), scaled, equals(tree.distance(a, b)))
        return Working(numbers.words(f"tree.first.{self.quantity}"), [*working.formulas, last])

    @property
    def _given(self) -> str:
        return "squared" if self.tree.source.metric == "sqeuclidean" else "distance"

    def compared(self, step: int) -> Numbers:
        """With the digits that set a merge's entry apart from the others that are on show."""
        tree, nodes = self.tree, self.tree.nodes_after(step - 1)
        pair = tree.joins[step - 1]
        rows = nodes if len(nodes) <= MOST_COMPARED else pair
        entries = tree.distance(rows[:, None], nodes)[rows[:, None] != nodes]
        return self.numbers.telling_apart(float(tree.distance(*pair)), entries)

    def _minimum(self, step: int, rivals: list[tuple[int, int]]) -> Working:
        tree, words = self.tree, self.numbers.words
        pairs = [tuple(tree.joins[step - 1].tolist()), *rivals[:MOST_FORMULAS]]
        numbers = self.compared(step)
        formulas = [
            Formula(self.entry(a, b), "", numbers.equals(tree.distance(a, b)), quiet=at > 1)
            for at, (a, b) in enumerate(pairs)
        ]
        orders = [sorted(tree.firsts[list(pair)]) for pair in pairs]
        key = "only" if step == len(tree.joins) else "least"
        key = key if not rivals else "tie" if orders[0] == min(orders) else "forced"
        left, right = map(self.name, pairs[0])
        return Working(words(f"tree.minimum.{key}", left=left, right=right), formulas)

    def _height(self, step: int) -> Working:
        tree, numbers, words = self.tree, self.numbers, self.numbers.words
        a, b = tree.joins[step - 1].tolist()
        height, working = tree.heights[step - 1], self.entry(a, b)
        sentence = words("tree.joined", count=len(tree.data) - step)
        if tree.halved:
            return self._branches(step)
        if tree.linkage.height == "total":
            before = tree.heights[step - 2] if step > 1 else 0
            working = numbers.sum([before, float(tree.distance(a, b))])
            sentence = words("tree.joined-total")
        elif tree.is_inversion(step):
            sentence = words("tree.inversion", higher=numbers.say(tree.peaks[step - 1]))
        return Working(
            sentence,
            [Formula(numbers.math("h_{step}", step=step), working, numbers.equals(height))],
        )

    def _branches(self, step: int) -> Working:
        tree, numbers = self.tree, self.numbers
        height, pair = tree.heights[step - 1], tree.joins[step - 1].tolist()
        half = numbers.math("{d} / 2 = {x} / 2", d=self.entry(*pair), x=2 * height)
        formulas = [Formula(numbers.math("h_{step}", step=step), half, numbers.equals(height))]
        for node in pair:
            length = tree.branch_lengths[node]
            formulas.append(
                Formula(
                    numbers.math("ℓ({node})", node=self.name(node)),
                    numbers.difference(height, height - length),
                    numbers.equals(length),
                )
            )
        if tree.is_inversion(step):
            higher = numbers.say(tree.peaks[step - 1])
            return Working(numbers.words("tree.inversion", higher=higher), formulas)
        return Working(numbers.words("tree.joined-halved"), formulas)

    def _updates(self, node: int, others: list[int]) -> Working:
        tree, numbers, linkage = self.tree, self.numbers, self.tree.linkage
        fill = arithmetic.lance_williams_working if self.lance_williams else arithmetic.rule_working
        if linkage.name == "within":
            return self._means_within(node, others)
        rule = linkage if tree.source.top is None else linkage.mirrored()
        formulas = [
            Formula(
                self.entry(other, node),
                fill(rule, tree.inputs(node, other), numbers),
                numbers.equals(tree.distance(node, other)),
                quiet=at > 0,
            )
            for at, other in enumerate(others[:MOST_FORMULAS])
        ]
        if not self.lance_williams:
            return Working(numbers.words(f"rule.{linkage.name}"), formulas)
        entry = numbers.math("d^2" if linkage.height == "distance" else tree.source.symbol)
        general = numbers.math(arithmetic.GENERAL_FORM, d=entry)
        return Working(numbers.words("rule.lance-williams"), [Formula("", general), *formulas])

    def _means_within(self, node: int, others: list[int]) -> Working:
        """As the rule is defined, over the pairs of objects, and not from the old entries."""
        tree, numbers, formulas = self.tree, self.numbers, list[Formula]()
        for other in others[:MOST_FORMULAS]:
            union = np.union1d(tree.members_of(node), tree.members_of(other))
            mean = arithmetic.mean_of_pairs(tree.source, union, numbers)
            result = numbers.equals(tree.distance(node, other))
            formulas.append(Formula(self.entry(other, node), mean, result, quiet=bool(formulas)))
        count = comb(int(tree.sizes[node] + tree.sizes[others[0]]), 2)
        return Working(numbers.words("tree.all-pairs", count=count), formulas)

    def _phylogeny(self) -> Working:
        tree, numbers = self.tree, self.numbers
        sentence = numbers.words("tree.end-halved", height=numbers.say(tree.heights[-1]))
        return Working(sentence, newick_lines(tree, self.name.names, numbers))

    def _reading(self) -> Working:
        """Point to the widest gap between heights, the usual first place to cut."""
        tree, words = self.tree, self.numbers.words
        gaps = np.diff(np.maximum.accumulate(tree.levels))
        if (gaps >= gaps.max(initial=0) * (1 - 1e-9)).sum() != 1 or not gaps.any():
            return Working(words("tree.no-gap"))
        k = len(gaps) - int(gaps.argmax()) + 1
        low, high = map(self.numbers.text, tree.cut_range(k))
        return Working(words("tree.gap", low=low, high=high, count=k))
