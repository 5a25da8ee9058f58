"""A finished tree, cut into 1, 2, … n clusters."""

from dataclasses import replace
from typing import Any

import numpy as np

from stepper.core.data import Ints
from stepper.core.partitions import groups_of
from stepper.core.trace import Lazy
from stepper.language.words import Words
from stepper.lessons.dendrogram import MOST_SIDEWAYS
from stepper.lessons.lesson import lesson_for
from stepper.lessons.trees import MOST_HULLS, TreeLesson
from stepper.measures.noise import tie_limit
from stepper.results.hierarchy import as_tree
from stepper.scene.panels import Groups, Label, Working
from stepper.scene.plots import Area, Layer, Lines, Plot
from stepper.scene.scene import Film, Layout, Scene, beside, stacked

LONGEST_LIST = 200  # characters of the members of one cluster


class Cutting:
    def __init__(self, tree: Any, words: Words) -> None:
        tree = as_tree(tree)
        lesson = lesson_for(tree, words)
        self.tree, self.words, self.n = tree, lesson.words, len(tree.data)
        assert isinstance(lesson, TreeLesson)
        self.context, self.numbers, self.map = lesson.context, lesson.numbers, lesson.map
        self.lesson, self.dendrogram = lesson, lesson.dendrogram

    def film(self) -> Film:
        """Frame k − 1 has k clusters."""
        return Film(
            self.words,
            range(self.n),
            lambda at: self.scene(at + 1),
            lambda: self.scene(min(2, self.n)),
            lambda words: Cutting(self.tree, words).film(),
        )

    def scene(self, k: int, height: float | None = None) -> Scene:
        """`height` is where the cut was asked for, if that is how k came about."""
        tree, words, n = self.tree, self.words, self.n
        clusters = (tree.cut(k) if height is None else tree.cut(height=height)).to_numpy() - 1
        made = np.equal(*clusters[tree.firsts[tree.joins]].T)
        low, high = tree.level_range(k)
        real = tie_limit(low) < high
        top = min(high, self.dendrogram.ceiling) if real else low
        ends = -0.5, n - 0.5
        band: list[Layer] = [
            Area([(ends[0], low), (ends[1], low), (ends[1], top), (ends[0], top)], "read")
        ]
        level = (low + top) / 2
        if height is not None:
            level = min(max(tree.source.shown(height), 0), self.dendrogram.ceiling)
        knife = Lines([(end, level) for end in ends], "read", 3, dashed=True)
        dendrogram = self.dendrogram.plot(clusters, made, ~made, behind=band, in_front=[knife])
        hulls = self.map.hulls(clusters) if k <= MOST_HULLS else ()
        key = "whole" if k == 1 else "range" if real else "no-height"
        heights = tree.cut_range(k)
        numbers = self.numbers.telling_apart(min(heights, key=abs), heights)
        lower, upper = map(numbers.text, heights)
        sentence = words(f"cut.{key}", low=lower, high=upper)
        layout = self._arranged(
            replace(dendrogram, caption=""),
            self.map.plot(clusters, behind=hulls),
            self._members(clusters),
            Working(sentence),
        )
        title, size = words("cut.title", count=k), self.lesson.size
        remark, known = self.map.remark, self.lesson.key_beside(self.dendrogram)
        return Scene(words, self.context, title, layout, "", size, footnote=remark, key=known)

    def _arranged(self, tree: Plot, objects: Plot, members: Groups, working: Working) -> Layout:
        if self.n > MOST_SIDEWAYS:
            below = beside((stacked((members, 3), (working, 1)), 8), (objects, 4))
            return stacked((tree, 7), (below, 3))
        return beside((tree, 1.2), (stacked((objects, 6), (members, 2.4), (working, 1.6)), 1))

    def _members(self, clusters: Ints) -> Groups:
        """Numbered as `cut` numbers them."""
        groups, short = groups_of(clusters), self.lesson.names.short

        def label(at: int) -> Label:
            members = self.words.members(short, groups[at], LONGEST_LIST, braces=True)
            return Label(f"{at + 1}: {members}", at)

        return Groups("", Lazy(len(groups), label), "members")
