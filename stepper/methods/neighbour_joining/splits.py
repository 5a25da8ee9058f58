"""A finished tree as an answer. Each branch splits the objects in two, wherever the root is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from stepper.homework.form import Group, misplaced
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.newick import Clade
from stepper.homework.readers.values import each_item, items_of, number_of
from stepper.homework.tolerance import match
from stepper.methods.neighbour_joining.star import Pair, Star

MOST_ORDERS = 50  # that are tried among ties
ZERO = Numeral("0", 0.0, 0)


class Splits:
    """The length of each branch, by the objects on the side of it that lacks the first."""

    def __init__(self, tree: Clade) -> None:
        self.everything = frozenset(tree.members)
        self.lengths: dict[frozenset[int], Numeral | None] = {}
        for clade in tree.walk():
            if side := self._side(clade.members):
                length = clade.branch
                if side in self.lengths:  # a root lies on this branch
                    length = _added(self.lengths[side], length)
                self.lengths[side] = length

    def _side(self, group: Iterable[int]) -> frozenset[int]:
        side = frozenset(group)
        return self.everything - side if 0 in side else side

    def allows(self, group: Group) -> bool:
        """Whether the group lies beyond one branch, or could if a fork of many were resolved."""
        side = self._side(group)
        if side in self.lengths or len(self.lengths) == 2 * len(self.everything) - 3:
            return side in self.lengths
        return all(side <= other or other <= side or not side & other for other in self.lengths)

    def length(self, group: Group) -> Numeral | None:
        """A branch of no length may have been left out."""
        return self.lengths.get(self._side(group), ZERO if all(self.lengths.values()) else None)

    def joins(self, star: Star) -> list[Pair]:
        """An order of joins that makes this tree: a right one, if there is any."""
        orders = islice(self._orders(star), MOST_ORDERS)
        is_right, first = next(orders)
        return first if is_right else next((order for right, order in orders if right), first)

    def _orders(self, star: Star) -> Iterator[tuple[bool, list[Pair]]]:
        if len(star.nodes) == 3:
            yield self._fits(star, *star.nodes), []
            return
        best = [pair for pair in star.best(rounding=True) if self._has_pair(star, pair)]
        right = [pair for pair in best if self._fits(star, *pair)]
        if not best:
            own = (pair for pair in star.pairs if self._has_pair(star, pair))
            best = [min(own, key=lambda pair: star.q[0][pair])]
        for pair in right or best[:1]:
            for is_right, rest in self._orders(star.joined(*pair)):
                yield is_right and bool(right), [pair, *rest]

    def _has_pair(self, star: Star, pair: Pair) -> bool:
        return self.allows(star.nodes[pair[0]] + star.nodes[pair[1]])

    def _fits(self, star: Star, *joined: int) -> bool:
        places = star.rules.places
        return all(
            length is None or match(length, honest, places, 10.0**-places)
            for node, honest in star.branches(*joined).items()
            for length in [self.length(star.nodes[node])]
        )


def _added(one: Numeral | None, other: Numeral | None) -> Numeral | None:
    if one is None or other is None:
        return one or other
    return number_of(f"{one.value + other.value:.10g}")


def tree_of_branches(labels: Labels, branches: Any) -> Clade:
    """From (node, node, length) for each branch. Objects go by label, or by row from 0."""
    neighbours: dict[str, dict[str, Numeral]] = {}

    def add(branch: Any) -> None:
        if len(parts := items_of(branch)) != 3:
            raise Unreadable("branch-list")
        a, b = (str(node).removesuffix(".0") for node in parts[:2])
        length = number_of(parts[2])
        neighbours.setdefault(a, {})[b] = neighbours.setdefault(b, {})[a] = length

    each_item(items_of(branches), add)
    tips = {node for node, others in neighbours.items() if len(others) == 1}
    rows = labels.rows if tips <= labels.rows.keys() else {str(i): i for i in range(len(labels))}
    seen: set[str] = set()

    def clade(node: str, parent: str | None) -> Clade:
        if node in seen or (node in tips and node not in rows):
            raise Unreadable("branch-list")
        seen.add(node)
        children: Sequence[Clade] = [clade(x, node) for x in neighbours[node] if x != parent]
        members = sum((child.members for child in children), ()) or (rows[node],)
        return Clade(tuple(sorted(members)), neighbours[node].get(parent or ""), children)

    inner = next((node for node in neighbours if node not in tips), None)
    if inner is None or misplaced([(tree := clade(inner, None)).members], len(labels)):
        raise Unreadable("branch-list")
    return tree
