"""What the lessons on merging and dividing share: the views, and their places on the frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from stepper.core.data import Floats
from stepper.language.names import Names
from stepper.language.numbers import Numbers
from stepper.language.words import Words
from stepper.lessons.dendrogram import MOST_SIDEWAYS, Dendrogram, tree_numbers
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.objects import ObjectMap
from stepper.results.hierarchy import Hierarchy
from stepper.scene.panels import MOST_KEYED, Colour, Groups, Heat, Key, Label, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.scene import FIT, Layout, beside, smallest, stacked

T = TypeVar("T", bound=Hierarchy[Any])
MOST_HULLS, ROWS_IN_PLAY = 30, 6
IN_TITLE, IN_TEXT = 24, 48  # characters of a cluster's members
FRAME_DIGITS = 1850  # that fit across a frame, times their type size


def beside_heat(heat: Heat, rows: Table) -> Layout:
    return beside((rows, 6.7), (heat, 3.3))


@dataclass(frozen=True)
class NodeNames:
    """What each node of a tree is called."""

    tree: Hierarchy[Any]
    names: Names
    words: Words
    number: Callable[[int], int]  # from a node to the index of its K

    def __call__(self, node: int) -> str:
        """4, {2, 4} or K₃."""
        if node < len(self.tree.data):
            return self.names.objects[node]
        if self.names.in_braces:
            return self.members(node)
        return self.names.cluster(self.number(node))

    def members(self, node: int, room: int | None = None) -> str:
        return self.words.members(self.names.short, self.tree.members_of(node), room, braces=True)

    def defined(self, node: int, room: int | None = None) -> str:
        """K₃ = {C, E, G}, where the name does not tell the members and they fit the `room`."""
        if node < len(self.tree.data) or self.names.in_braces:
            return self(node)
        if room and (self.tree.sizes[node] > room or len(self.members(node)) > room):
            return self(node)
        return f"{self(node)} = {self.members(node)}"

    def in_full(self, node: int) -> str:
        """By the table's own labels, for a text that has no key; as a K if they are too long."""
        if self._is_listed(node):
            return self.words.members(self.tree.data, self.tree.members_of(node))
        return self.names.cluster(self.number(node))

    def row_in_full(self, node: int, step: int) -> str:
        """The head of a step's row in such a text: its K, if the text uses any."""
        return str(step) if self._all_listed else self.names.cluster(self.number(node))

    def _is_listed(self, node: int) -> bool:
        size = self.tree.sizes[node]
        return size == 1 or (size < IN_TEXT and len(self.tree.label_of(node)) <= IN_TEXT)

    @cached_property
    def _all_listed(self) -> bool:
        return all(map(self._is_listed, self.tree.joins[-1]))

    def notes(self, nodes: Iterable[int]) -> dict[int, str]:
        """The names that the dendrogram has to show."""
        clusters = (node for node in nodes if node >= len(self.tree.data))
        return {} if self.names.in_braces else {node: self(node) for node in clusters}


class TreeLesson(DistanceLesson[T]):
    portrait = "tree"
    whole_matrix = 13  # with more objects, a heat map and the rows in play stand for the matrix
    more_columns = 0  # that the matrix has, compared with the number of objects

    def __init__(self, trace: T, words: Words, switched_on: Sequence[str] = ()) -> None:
        super().__init__(trace, words, switched_on)
        self.large = len(trace.data) > self.whole_matrix
        if len(trace.data) > MOST_SIDEWAYS:
            self.size = smallest(self.size)

    @cached_property
    def numbers(self) -> Numbers:
        return tree_numbers(self.trace, self.words, None if self.large else self.some_entries.max())

    @property
    def some_entries(self) -> Floats:
        """Of the first matrix."""
        return self.some_distances

    @cached_property
    def map(self) -> ObjectMap:
        found = ObjectMap.of_source(self.trace.source, self.words)
        cramped = self.large and not self.dendrogram.sideways and found.titles and found.titles[1]
        return replace(found, titles=None) if cramped else found

    @cached_property
    def dendrogram(self) -> Dendrogram:
        return Dendrogram(self.trace, self.numbers, self.names)

    def picture(self, kind: str) -> Dendrogram:
        return self.dendrogram if kind == "end" else self._beside_matrix

    @cached_property
    def _beside_matrix(self) -> Dendrogram:
        """Its leaves have only their letters, if their labels would cost the matrix columns."""
        tree, usual = self.trace, self.dendrogram
        if self.large or not usual.is_key:
            return usual
        whole, _, decimals = self.numbers.text(tree.source.shown(tree.levels).max()).partition(
            self.words.decimal_mark
        )
        digits = len(whole + decimals) + (1.2 if decimals else 0.7)  # with the gap and the point
        matrix = (len(tree.data) + self.more_columns) * digits + 2
        labelled = 1.75 * (self.names.longest_label + 4)  # with room for the branches
        if matrix + labelled <= FRAME_DIGITS / smallest(self.size):
            return usual
        return Dendrogram(tree, self.numbers, self.names, leaves="short")

    @cached_property
    def upright(self) -> Dendrogram:
        """For a comparison, where trees stand side by side and share one key."""
        tree, numbers, names = self.trace, self.numbers, self.names
        if len(tree.data) > MOST_KEYED and self.dendrogram.is_key:
            return Dendrogram(tree, numbers, names, sideways=False, leaves="label")
        return Dendrogram(tree, numbers, names, sideways=False, leaves="short")

    def compared(self, node: int) -> str:
        """Trees that are compared have different Ks, so a cluster goes by its members."""
        data = self.trace.data if len(self.trace.data) > MOST_KEYED else self.names.short
        return self.words.members(data, self.trace.members_of(node), IN_TITLE)

    def key_beside(self, shown: Dendrogram, in_play: Iterable[int] = ()) -> Key:
        return self.key(in_play, "tree" if shown.is_key else "")

    def partition(self, name: NodeNames, clusters: Iterable[tuple[int, Colour, bool]]) -> Groups:
        """`clusters` holds each node with its colour, and whether it is new."""
        text = name.members if self.names.in_braces else name.defined
        caption = self.words("tree.partition" if self.names.in_braces else "tree.clusters")
        return Groups(caption, [Label(text(node), colour, new) for node, colour, new in clusters])

    def arranged(
        self, matrix: Layout, working: Working, partition: Groups, objects: Plot, tree: Plot
    ) -> Layout:
        """The more objects there are, the more of the frame the tree takes."""
        if not self.large:
            numbers = stacked((matrix, FIT), (working, FIT), (partition, FIT))
            return beside((numbers, FIT), (stacked((objects, 1), (tree, 1.1)), 1))
        if self.dendrogram.sideways:
            rest = stacked((matrix, 4.3), (beside((working, 1.15), (objects, 1)), 5.7))
            return beside((rest, 7.8), (tree, 4.2))
        above = beside((matrix, 5), (working, 4.1), (objects, 2.9))
        share = 3.3 if len(self.trace.data) > MOST_SIDEWAYS else 5.5
        return stacked((above, share), (replace(tree, caption=""), 10 - share))
