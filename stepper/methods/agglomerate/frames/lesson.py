"""A merge in three beats: find the minimum, join, update the matrix."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.trace import Lazy
from stepper.language.names import columns_in
from stepper.language.numbers import Numbers
from stepper.language.units import Unit
from stepper.lessons.context import context
from stepper.lessons.dendrogram import MOST_SIDEWAYS
from stepper.lessons.lesson import Beat
from stepper.lessons.newick import newick_in_brief
from stepper.lessons.trees import (
    MOST_HULLS,
    ROWS_IN_PLAY,
    NodeNames,
    TreeLesson,
    beside_heat,
)
from stepper.measures.linkages import GEOMETRIC
from stepper.methods.agglomerate.frames.tables import MatrixView
from stepper.methods.agglomerate.frames.words import MergeWords
from stepper.methods.agglomerate.trace import Tree
from stepper.scene.panels import COLOURS, Cell, Colour, Groups, Label, Role, Table, tone
from stepper.scene.plots import Hull, Layer, Lines, Plot
from stepper.scene.questions import AskNumber, AskObjects, Question
from stepper.scene.scene import Layout, Scene, beside

SIDE_BY_SIDE = 4  # the most objects whose matrices before and after both fit


class Merging(TreeLesson[Tree]):
    switches = ("lance_williams",)

    @cached_property
    def beats(self) -> Lazy[Beat]:
        ends = {0: "start", 3 * len(self.trace.steps): "end"}
        kinds = "update", "find", "join"
        return Lazy(max(ends) + 1, lambda at: Beat((at + 2) // 3, ends.get(at, kinds[at % 3])))

    @cached_property
    def name(self) -> NodeNames:
        n = len(self.trace.data)
        return NodeNames(self.trace, self.names, self.words, lambda node: node - n + 1)

    @cached_property
    def say(self) -> MergeWords:
        lance_williams = "lance_williams" in self.switched_on
        return MergeWords(self.trace, self.numbers, self.first_numbers, lance_williams, self.name)

    @property
    def _holds_squares(self) -> bool:
        """Whether the matrix has the distances squared, or Ward's increases."""
        is_squared = self.source.metric == "sqeuclidean"
        return not is_squared and self.trace.linkage.height in ("squared", "increase", "total")

    @property
    def some_entries(self) -> Floats:
        return self.some_distances**2 if self._holds_squares else self.some_distances

    def fitting_unit(self) -> Unit:
        if self._holds_squares:
            return Unit.fitting(self.some_entries, "squares")
        return super().fitting_unit()

    @cached_property
    def first_numbers(self) -> Numbers:
        if not (self._holds_squares and self.numbers.power):
            return self.numbers
        return Numbers.like(replace(self.words, unit=Unit()), self.some_distances)

    @cached_property
    def colours(self) -> Ints:
        """Of each node. A merge keeps the larger side's.

        They are dealt from the root down, so that the last and largest clusters all differ.
        """
        sides, n = np.sort(self.trace.joins), len(self.trace.data)
        sides = np.take_along_axis(sides, np.argsort(-self.trace.sizes[sides], kind="stable"), 1)
        colours, used = [-1] * (2 * n - 2) + [0], [1] + [0] * (COLOURS - 1)
        for node, (larger, smaller) in reversed(list(enumerate(sides.tolist(), n))):
            if larger < n:
                used[colours[node]] -= 1
            else:
                colours[larger] = colours[node]
            if smaller >= n:
                colours[smaller] = used.index(min(used))
                used[colours[smaller]] += 1
        return np.array(colours)

    @cached_property
    def context(self) -> str:
        linkage = self.trace.linkage
        beta = Numbers(self.words, 4).text(linkage.beta or 0)
        parts = [self.words(f"linkage.{linkage.name}", beta=beta)]
        if linkage.name == "ward" and linkage.height != "distance":
            parts.append(self.words(f"ward.{linkage.height}".replace("ward.D", "ward-d")))
        if self.trace.halved:
            parts.append(self.words("tree.halved"))
        return context(self.words, self.trace, *parts)

    def _view(self, beat: Beat) -> tuple[MatrixView, list[int], list[tuple[int, int]]]:
        """The matrix, the clusters outside the merge, and the pairs that tie with it."""
        tree, (step, kind, _) = self.trace, beat
        nodes = tree.nodes_after(max(step - 1, 0))
        pair, node = tree.joins[step - 1].tolist() if step else [], len(tree.data) + step - 1
        others = self._others(nodes, pair)
        rivals = self._rivals(step) if kind == "find" else []
        # The next pair is asked for while the start or an update shows.
        choice = step + 1 if kind in ("start", "update") else step
        view = MatrixView(
            tree,
            self.say.compared(choice),
            nodes,
            self._roles(kind, pair, node, others, rivals),
            self._tone(node) if step else 0,
            lambda at: self._label(at, node if kind == "join" and at in pair else at),
            self.say.origin,
            pair,
            node if kind == "update" else None,
        )
        return view, others, rivals

    @property
    def typical_beats(self) -> list[Beat]:
        """A tie and an inversion take the most words, and the middle has the longest names."""
        tree, last = self.trace, len(self.trace.joins)
        tie, inversion = min(tree.first_rival, default=1), (tree.levels < tree.peaks).argmax() + 1
        updates = [Beat(step, "update") for step in {1, last // 2, last - 1} if 0 < step < last]
        choices = Beat(tie, "find"), Beat(int(inversion), "join")
        return [self.beats[0], *choices, *updates, self.beats[-1]]

    def texts(self, beat: Beat) -> Iterable[Layout]:
        if beat.kind != "update":  # which has the larger matrix
            return [self.say.beat(beat, [], self._rivals(beat.step))[1]]
        view, others, _ = self._view(beat)
        working = self.say.beat(beat, others[:1], [])[1]
        return self._matrix(beat, view, others), working, self._partition(beat)

    def scene(self, beat: Beat) -> Scene:
        tree, words, (step, kind, _) = self.trace, self.words, beat
        view, others, rivals = self._view(beat)
        n, pair = len(tree.data), list(view.pair)
        idea, working = self.say.beat(beat, others, rivals)
        matrix = self._matrix(beat, view, others)
        made = step - (kind == "find")
        lines = self._lines(kind, pair, n + step - 1, others)
        colours = self._object_colours(made)
        in_play = [*pair, *others[:1]] if kind == "update" else pair
        objects = self._objects(made, colours, lines, in_play)
        in_rows = [*(pair or (0, 1)), *others[: ROWS_IN_PLAY - 2]]
        dendrogram = self._tree(made, colours, kind, in_rows if self.large else in_play)
        return Scene(
            words,
            self.context,
            idea,
            self.arranged(matrix, working, self._partition(beat), objects, dendrogram),
            words("tree.stage", number=step, count=n - 1) if kind not in ("start", "end") else "",
            self.size,
            self._question(beat, others, rivals),
            on_paper=words("tree.ask.height") if kind == "join" else "",
            footnote=self.map.remark,
            key=self.key_beside(self.picture(kind), tree.firsts[in_rows]),
        )

    def _others(self, nodes: Ints, pair: list[int]) -> list[int]:
        """The clusters outside the merge: all in order, or of many the nearest."""
        a, b = pair or nodes[:2]
        others = nodes[(nodes != a) & (nodes != b)]
        if self.large and pair:
            entries = self.trace.distance(np.array(pair)[:, None], others)
            distances = self.trace.source.shown(entries).min(axis=0)
            others = others[np.argsort(distances, kind="stable")]
        return others[: ROWS_IN_PLAY if self.large else None].tolist()

    def _rivals(self, step: int) -> list[tuple[int, int]]:
        tree = self.trace
        if len(tree.data) - step < 200:
            return list(islice(tree.rivals(step), 100))
        return [tree.first_rival[step]] if step in tree.first_rival else []

    def _roles(
        self,
        kind: str,
        pair: list[int],
        node: int,
        others: list[int],
        rivals: list[tuple[int, int]],
    ) -> dict[frozenset[int], Role]:
        if kind == "start":
            return {frozenset((0, 1)): "new"}  # only an example, and no choice yet
        if kind != "update":
            return {frozenset(pair): "written", **{frozenset(rival): "rival" for rival in rivals}}
        rule, n = self.trace.linkage.name, len(self.trace.data)
        read = [(others[0], side) for side in pair]
        if rule in (*GEOMETRIC, "within", "flexible"):
            read.append((pair[0], pair[1]))
        if rule == "within":  # it reads distances between objects, and no others
            read = [cell for cell in read if max(cell) < n]
        return {
            frozenset((others[0], node)): "written",
            frozenset(pair): "spent",
            **{frozenset(cell): "read" for cell in read},
        }

    def _tone(self, node: int) -> Colour:
        return tone(self.colours[node])

    def _label(self, node: int, coloured_as: int) -> Label:
        return Label(self.name(node), self._tone(coloured_as))

    def _matrix(self, beat: Beat, view: MatrixView, others: list[int]) -> Layout:
        words, n = self.words, len(self.trace.data)
        caption = words(f"tree.matrix.{self.say.quantity}")
        if beat.kind == "end":
            merges = self._merges(self.name, str if self.names.in_braces else self.names.cluster)
            return replace(merges, caption=words("tree.merges"), focus_rows=[n - 2])
        if self.large:
            heat, rows = view.heat(words("tree.heat")), view.in_play(words("tree.in-play"), others)
            return beside_heat(heat, rows)
        if not self._side_by_side:
            return view.triangle(caption)
        if beat.kind == "update":
            nodes = self.trace.nodes_after(beat.step).tolist()
            after = view.table(
                "after", words("tree.after"), nodes[:-1], nodes[1:], room=(n - 1, 0), follows=True
            )
            return beside((view.triangle(words("tree.before"), 0), 1), (after, 1))
        return beside((view.triangle(caption, 0), 1), (None, 1))

    def _partition(self, beat: Beat) -> Groups:
        new = len(self.trace.data) + beat.step - 1 if beat.kind in ("join", "update") else None
        made = beat.step - (beat.kind == "find")
        nodes = [] if self.large else self.trace.nodes_after(made).tolist()
        clusters = ((node, self._tone(node), node == new) for node in nodes)
        return self.partition(self.name, clusters)

    @cached_property
    def _side_by_side(self) -> bool:
        """Whether the matrices before and after a merge both fit."""
        if len(self.trace.data) > SIDE_BY_SIDE:
            return False
        number = self.numbers.text(self.trace.heights.max())
        return max(map(columns_in, self.names.objects)) == 1 and len(number) <= 5

    def _object_colours(self, made: int) -> Ints:
        return self.colours[self.trace.nodes_after(made)][self.trace.partition_after(made)]

    def _tree(self, made: int, colours: Ints, kind: str, in_play: list[int]) -> Plot:
        """The clusters of the matrix have their names on it; of very many, those in play."""
        tree, picture = self.trace, self.picture(kind)
        stressed = made - 1 if kind in ("join", "update") else None
        nodes = tree.nodes_after(made).tolist() if len(tree.data) <= MOST_SIDEWAYS else []
        newest = [] if stressed is None else [len(tree.data) + stressed]
        zoom = picture.ceiling_over(tree.levels[: made if stressed is not None else made + 1].max())
        return picture.plot(
            colours,
            np.arange(len(tree.joins)) < made,
            stressed=stressed,
            named=self.name.notes([] if kind == "end" else [*newest, *in_play, *nodes]),
            ceiling=zoom,
        )

    def _objects(self, made: int, colours: Ints, lines: list[Layer], in_play: list[int]) -> Plot:
        tree = self.trace
        nodes = tree.nodes_after(made)
        largest = nodes[np.argsort(-tree.sizes[nodes], kind="stable")[:MOST_HULLS]]
        hulls = [
            Hull(self.map.xy[tree.members_of(node)], self._tone(node))
            for node in largest[tree.sizes[largest] > 1]
        ]
        named = tree.firsts[in_play].tolist()
        return self.map.plot(colours, behind=[*hulls, *lines], in_play=named)

    def _lines(self, kind: str, pair: list[int], node: int, others: list[int]) -> list[Layer]:
        """What the matrix reads is amber and dashed; what it writes has the cluster's colour."""
        if kind == "end":
            return []
        if kind != "update":
            a, b = pair or (0, 1)
            links = self._links(a, b)
            return [Lines(links, self._tone(node) if pair else "faint", 3 / len(links) ** 0.3)]
        read = [Lines(self._links(others[0], side), "read", dashed=True) for side in pair]
        links = self._links(others[0], node)
        if len(links) > 1:  # the same lines would be drawn twice
            return [*read]
        return [*read, Lines(links, self._tone(node), 3)]

    def _links(self, a: int, b: int) -> Floats:
        """The lines that a distance between two clusters stands for."""
        tree, xy = self.trace, self.map.xy
        left, right = tree.members_of(a), tree.members_of(b)
        rule, count = tree.linkage.name, len(left) * len(right)
        if rule in ("single", "complete") and count <= 100_000:
            block = tree.source.block(left, right)
            i, j = divmod(int(block.argmin() if rule == "single" else block.argmax()), len(right))
            return np.array([[xy[left[i]], xy[right[j]]]])
        if rule in ("average", "within") and count <= 30:
            return np.array([[xy[i], xy[j]] for i in left for j in right])
        return np.array([[xy[left].mean(axis=0), xy[right].mean(axis=0)]])

    def _question(
        self, beat: Beat, others: list[int], rivals: list[tuple[int, int]]
    ) -> Question | None:
        tree, words, name = self.trace, self.words, self.name
        node = len(tree.data) + beat.step - 1
        if beat.kind == "find":
            pairs = [tree.joins[beat.step - 1], *rivals]
            right = tuple(frozenset(tree.names_of(a) + tree.names_of(b)) for a, b in pairs)
            return AskObjects(words("tree.ask.pair"), right)
        if beat.kind == "update":
            prompt = words("tree.ask.update", other=name(others[0]), new=name(node))
            return AskNumber(prompt, float(tree.distance(node, others[0])))
        return None

    def _merges(self, name: Callable[[int], str], heads: Callable[[int], str]) -> Table:
        tree, words = self.trace, self.words

        def cell(row: int, column: int) -> Cell:
            if column < 2:
                return Cell(name(int(tree.joins[row, column])))
            if column == 2:
                return Cell(self.numbers.full(tree.heights[row]))
            return Cell(words("tree.tied") if row + 1 in tree.first_rival else "")

        columns = [words("tree.left"), words("tree.right"), words("tree.height")]
        return Table(
            "matrix",
            "",
            Lazy(len(tree.joins), lambda row: Label(heads(row + 1))),
            [Label(head) for head in ([*columns, ""] if tree.first_rival else columns)],
            cell,
            lambda row, _: self.say.origin(*tree.joins[row].tolist()),
        )

    def glance(self, step: int) -> tuple[Plot, str]:
        joins, idea = self.trace.joins, self.words("tree.start")
        if step:
            left, right = map(self.compared, joins[step - 1])
            idea = self.words("tree.join", left=left, right=right)
        stressed = step - 1 if 0 < step < len(joins) else None
        made = np.arange(len(joins)) < step
        return self.upright.plot(self._object_colours(step), made, stressed=stressed), idea

    def summary(self) -> Scene:
        n, name = len(self.trace.data), self.name
        table = self._merges(name.in_full, lambda step: name.row_in_full(n + step - 1, step))
        if self.trace.halved:
            return Scene(self.words, self.context, newick_in_brief(self.trace, self.numbers), table)
        return Scene(self.words, self.context, self.words("frame.objects", count=n), table)
