"""A tree as a plot, whole or in part. Leaves keep their places from the first frame on."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from stepper.core.data import Ints
from stepper.language.maths import Math
from stepper.language.names import Names, columns_in
from stepper.language.numbers import Numbers, is_whole
from stepper.language.words import Words
from stepper.lessons.distances import ROOMY
from stepper.results.hierarchy import Hierarchy
from stepper.scene.panels import Label, tone
from stepper.scene.plots import Axis, Callout, Layer, Lines, Plot, Points

# The most objects whose tree has all its heights written, has discs for leaves, can lie on its
# side on a slide, and has names at its leaves.
ALL_LABELLED, MOST_DISCS, MOST_SIDEWAYS, MOST_NAMED = 7, 8, 30, 100
MOST_ZOOM = 8  # halvings of the axis


def tree_numbers(tree: Hierarchy[Any], words: Words, largest: float | None = None) -> Numbers:
    """The format of a tree's heights, and of a matrix up to `largest` beside it.

    It is exact for a small table of whole numbers.
    """
    n, heights = len(tree.data), tree.source.shown(tree.levels)
    numbers = Numbers.like(words, heights, n <= 8 and is_whole(tree.data.values), words.unit.power)
    if tree.source.top is not None:  # similarities that are all near the greatest need more digits
        gaps = Numbers.like(words, [tree.levels.max()], numbers.exact)
        return max(numbers, gaps, key=lambda own: own.decimals)
    if n <= ROOMY or (largest is None and numbers.decimals > 2):
        return numbers
    return numbers.to_four_digits(max(largest or 0, heights.max()))


class Dendrogram:
    """`sideways` has the leaves one under another; by default it does where names are long.

    A leaf has its object's short name, its label, or both, which makes the tree the key.
    """

    def __init__(
        self,
        tree: Hierarchy[Any],
        numbers: Numbers,
        names: Names,
        *,
        sideways: bool | None = None,
        leaves: Literal["short", "label", "both"] | None = None,
    ) -> None:
        self.tree, self.numbers, self.names, self.n = tree, numbers, names, len(tree.data)
        self.leaves = leaves or ("both" if self._has_room_for_labels() else "short")
        self.is_key = self.leaves == "both"
        self.sideways = self._is_too_wide() if sideways is None else sideways
        places = tree.starts[: self.n].astype(float).tolist()
        for left, right in tree.joins.tolist():
            places.append((places[left] + places[right]) / 2)
        self.tops = np.column_stack([places, np.concatenate([np.zeros(self.n), tree.levels])])
        feet = self.tops[tree.joins]
        self.links = feet[:, [0, 0, 1, 1]]
        self.links[:, 1:3, 1] = tree.levels[:, None]
        self.ceiling = float(tree.levels.max() or 1) * (1.26 if self.n <= 14 else 1.13)

    def _has_room_for_labels(self) -> bool:
        if self.n > MOST_NAMED or not self.names.renames_objects:
            return False
        return self.names.longest_label <= (23 if self.n <= 10 else 26)

    def _is_too_wide(self) -> bool:
        """For its leaves to stand side by side."""
        long_key = self.names.renames_objects and not self.is_key  # at the foot, in many lines
        if self.n > MOST_SIDEWAYS or (long_key and self.n > 20):
            return False
        return self.is_key or self.n * (max(map(columns_in, self.names.objects)) + 1) > 24

    def ceiling_over(self, level: float) -> float:
        """The end of an axis on which `level` is seen well. It opens in steps as the tree grows."""
        steps = [2**times for times in range(MOST_ZOOM, 0, -1)] if self.n > 13 else [3]
        lower = [self.ceiling / step for step in steps if self.n > ALL_LABELLED or self.is_key]
        return next((top for top in lower if 1.2 * level <= top), self.ceiling)

    def plot(
        self,
        colours: Ints,
        coloured: Any,
        grey: Any = False,
        *,
        stressed: int | None = None,
        named: Mapping[int, str] | None = None,
        ceiling: float | None = None,
        behind: Iterable[Layer] = (),
        in_front: Iterable[Layer] = (),
    ) -> Plot:
        """`colours` has one cluster position per object, or −1. The two masks pick joins to draw.

        A `stressed` join is drawn thick and labelled with its height; in a small finished tree, all
        are labelled. `named` has the names to write at some nodes. Further layers are given as for
        an upright tree.
        """
        tree, n, ceiling = self.tree, self.n, ceiling or self.ceiling
        width, own = 3 if n <= 14 else 2 if n <= MOST_NAMED else 1, colours[tree.firsts[n:]]
        thin = np.arange(n - 1) != stressed
        layers = [*behind, *self._branches(grey & thin, ceiling, Lines((), "muted", 0.7 * width))]
        for colour in np.unique(own[coloured]).tolist():
            joins = coloured & thin & (own == colour)
            layers += self._branches(joins, ceiling, Lines((), tone(colour), width))
        notes: list[Layer] = []
        named, strong = dict(named or {}), range(0)
        if stressed is not None:
            node, colour = n + stressed, tone(own[stressed]) if coloured[stressed] else "ink"
            height: Math = self.numbers.full(tree.source.shown(tree.levels[stressed]))
            height = (named.pop(node), ": ", height) if node in named else height
            layers.append(Lines(self.links[stressed], colour, width + 2, grows=True))
            notes.append(Callout(self.tops[node], height, colour))
            strong = range(tree.starts[node], tree.starts[node] + tree.sizes[node])
            if tree.halved and n <= ALL_LABELLED:
                notes += self._lengths([stressed])
        elif n <= ALL_LABELLED and (coloured | grey).all() and not named:
            notes += self._lengths(range(n - 1)) if tree.halved else self._heights()
        notes += [
            Callout(self.tops[node], name, tone(own[node - n]), optional=n > 14)
            for node, name in named.items()
        ]
        layers += [*self._markers(colours), *in_front, *notes]
        return self._turned(self._leaf_axis(colours, strong), ceiling, layers)

    def _heights(self) -> Iterator[Callout]:
        for top, level in zip(self.tops[self.n :], self.tree.levels, strict=True):
            yield Callout(top, self.numbers(self.tree.source.shown(level)), "muted", optional=True)

    def _lengths(self, joins: Iterable[int]) -> Iterator[Callout]:
        """Halfway along the two branches of each join."""
        for node in self.tree.joins[list(joins)].flat:
            length = self.tree.branch_lengths[node]
            middle = self.tops[node] + (0, length / 2)
            yield Callout(middle, self.numbers(length), "muted", optional=True)

    def _branches(self, joins: Any, ceiling: float, style: Lines) -> Iterator[Layer]:
        """Of a join above the ceiling, only the stems show."""
        above = self.tree.levels > ceiling
        if (whole := joins & ~above).any():
            yield replace(style, xy=self.links[whole])
        if (cut_off := joins & above).any():
            stems = self.links[cut_off][:, [0, 1, 3, 2]].reshape(-1, 2, 2)
            yield replace(style, xy=stems[stems[:, 0, 1] < ceiling])

    @cached_property
    def _widest_tick(self) -> str:
        """At any ceiling, so that the leaves stay put as the axis opens."""
        lowest = self.ceiling_over(float(self.tree.levels.min()))
        if lowest == self.ceiling:
            return ""
        lowest, ceiling = (x / 10.0**self.numbers.power for x in (lowest, self.ceiling))
        decimals = max(-math.floor(math.log10(lowest / 5)), 0)
        lowest = self.tree.source.top or lowest
        return max(f"{lowest:.{decimals}f}", f"{ceiling:.0f}", key=len)[:7]

    @cached_property
    def _has_discs(self) -> bool:
        lettered = self.is_key and max(map(len, self.names.objects)) == 1
        return self.sideways and lettered and self.n <= MOST_DISCS

    def _markers(self, colours: Ints) -> Iterator[Layer]:
        if self._has_discs:
            letters = dict(enumerate(self.names.objects))
            yield Points(self.tops[: self.n], colours, letters, pinned=True)
        elif self.n <= MOST_NAMED:
            yield Points(self.tops[: self.n], colours, kind="small")

    def _leaf_axis(self, colours: Ints, strong: range) -> Axis:
        n, labels, short = self.n, self.tree.data.names, self.names.objects
        if n > MOST_NAMED:
            return Axis(-0.5 - n / 200, n - 0.5 + n / 200, ticks="none")

        def text(row: int) -> str:
            if self._has_discs or self.leaves == "label":
                return labels[row]
            return self.names.spelled(row) if self.is_key else short[row]

        leaves, tones = enumerate(self.tree.leaves.tolist()), colours.tolist()
        axis = Axis.named([Label(text(row), tone(tones[row]), at in strong) for at, row in leaves])
        return replace(axis, low=0, high=n - 1) if self._has_discs else axis

    def _turned(self, leaves: Axis, ceiling: float, layers: list[Layer]) -> Plot:
        words, lowest = self.numbers.words, min(0, float(self.tree.levels.min()))
        heights = Axis(lowest, ceiling, power=self.numbers.power)
        if (top := self.tree.source.top) is not None:
            least = 0 if self.tree.levels.max() <= top else -np.inf  # none is negative
            heights = replace(heights, falls_from=top, least_tick=least)
        if not self.sideways:
            heights = replace(heights, widest=self._widest_tick)
            caption = words("tree.branch-lengths" if self.tree.halved else "tree.dendrogram")
            return Plot("tree", caption, leaves, heights, layers)
        crowded = MOST_DISCS < self.n <= 13  # and under a map, with no line to spare
        heights = replace(heights, title="" if crowded else words("tree.axis"))
        layers = [layer for layer in layers if np.size(layer.xy)]
        margin = 0.72 if self._has_discs else 0
        return Plot("tree", "", leaves, heights, layers, margin=margin).sideways()
