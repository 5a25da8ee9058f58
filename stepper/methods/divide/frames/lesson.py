"""A division in beats: find the widest cluster, seed a splinter group, move, split."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Ints
from stepper.lessons.context import context
from stepper.lessons.dendrogram import Dendrogram
from stepper.lessons.lesson import Beat, of_each_kind
from stepper.lessons.trees import (
    IN_TITLE,
    MOST_HULLS,
    ROWS_IN_PLAY,
    NodeNames,
    TreeLesson,
    beside_heat,
)
from stepper.methods.divide.frames.tables import WHOLE_MATRIX, DivideTables
from stepper.methods.divide.frames.words import DivideWords
from stepper.methods.divide.trace import Division, DivisiveTree, Standing
from stepper.scene.panels import COLOURS, Table, Working, tone
from stepper.scene.plots import Area, Hull, Layer, Lines, Plot
from stepper.scene.questions import AskChoice, AskNumber, AskObjects, ChoiceHint, Question
from stepper.scene.scene import Layout, Scene

MOST_LINES, MOST_RIVALS, MOST_NOTES, OPTIONS = 12, 100, 12, 6


class Dividing(TreeLesson[DivisiveTree]):
    whole_matrix, more_columns = WHOLE_MATRIX, 3

    @cached_property
    def beats(self) -> list[Beat]:
        """A beat's part is the number of its split."""
        beats, step = [Beat(0, "start", 1)], 1
        for split, movers in enumerate(self.trace.movers, 1):
            beats.append(Beat(step, "pick", split))
            beats += [Beat(step + moved, "leave", split) for moved in range(len(movers))]
            beats.append(Beat(step + len(movers), "split", split))
            step += len(movers) + 1
        return [*beats, beats[-1]._replace(kind="end")]

    @property
    def typical_beats(self) -> list[Beat]:
        """Those in the middle have the longest names and the most clusters."""
        return [
            *of_each_kind(self.beats[:-1], 2),
            *of_each_kind(self.beats[len(self.beats) // 2 :]),
        ]

    @cached_property
    def name(self) -> NodeNames:
        """Clusters are numbered as they come about, which does not tell which will split next."""
        tree, n = self.trace, len(self.trace.data)
        parts = (part for split in range(1, n) for part in tree.parts_of(split) if part >= n)
        numbers = {node: number for number, node in enumerate([tree.node_of(1), *parts], 1)}
        return NodeNames(tree, self.names, self.words, numbers.__getitem__)

    @cached_property
    def say(self) -> DivideWords:
        return DivideWords(self.trace, self.numbers, self.name)

    @cached_property
    def colours(self) -> Ints:
        """Of each node. The rest keeps its colour, and a splinter group takes the least used."""
        tree = self.trace
        colours, used = np.zeros(len(tree.sizes), np.intp), [1] + [0] * (COLOURS - 1)
        for split in range(1, len(tree.data)):
            splinter, rest = tree.parts_of(split)
            colours[rest] = kept = int(colours[tree.node_of(split)])
            colours[splinter] = new = min({*range(COLOURS)} - {kept}, key=lambda c: (used[c], c))
            used[new] += int(tree.sizes[splinter] > 1)
            used[kept] -= int(tree.sizes[rest] == 1)
        return colours

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace, self.words("divide.name"))

    def _state(self, beat: Beat) -> tuple[int, Ints, Ints]:
        """The number of splits done, the clusters, and each object's colour."""
        tree, (_, kind, split) = self.trace, beat
        done = split - (kind not in ("split", "end"))
        nodes = tree.nodes_after_splits(done)
        # An object that is left alone turns grey once its split is over.
        just_parted = np.isin(nodes, tree.parts_of(split) if kind == "split" else ())
        coloured = (tree.sizes[nodes] > 1) | just_parted
        colours = np.where(coloured, self.colours[nodes], -1)
        colours = colours[tree.partition_after(len(tree.joins) - done)]
        if kind == "leave":
            gone = tree.movers[split - 1][: beat.step - tree.steps_before[split - 1]]
            colours[gone] = self.colours[tree.parts_of(split)[0]]
        return done, nodes, colours

    def scene(self, beat: Beat) -> Scene:
        tree, words, (_, kind, split) = self.trace, self.words, beat
        done, nodes, colours = self._state(beat)
        dendrogram = self._tree(self.picture(kind), colours, nodes, done, kind)
        if kind == "end":
            idea, working, question = words("tree.end"), self.say.reading(), None
            table, objects = (
                DivideTables(self.say, colours).splits(self.name, self._split),
                self.map.plot(),
            )
        elif kind in ("start", "pick"):
            idea, working, table, objects, question = self._pick(beat, nodes, colours)
        else:
            idea, working, table, objects, question = self._compare(beat, nodes, colours)
        stage = words("divide.stage", number=split, count=len(tree.joins))
        return Scene(
            words,
            self.context,
            idea,
            self._layout(beat, nodes, colours, table, working, objects, dendrogram),
            "" if kind in ("start", "end") else stage,
            self.size,
            question,
            on_paper=words("divide.ask.height") if kind == "split" and not question else "",
            footnote=self.map.remark,
            key=self.key_beside(self.picture(kind), self._in_play(beat)),
        )

    def _split(self, split: int) -> str:
        """A split goes by its number, or by the K that it splits."""
        return str(split) if self.names.in_braces else self.name(self.trace.node_of(split))

    def _in_play(self, beat: Beat) -> list[int]:
        """The objects that a frame of a large table names."""
        if beat.kind in ("start", "end"):
            return [0, 1]
        ends = [*self.trace.farthest[beat.part - 1]]
        if beat.kind == "pick":
            return ends
        standing = self.trace.steps[beat.step - 1].standing
        claims = standing.rest[np.argsort(-standing.differences, kind="stable")[:ROWS_IN_PLAY]]
        return [*ends, *claims] if beat.kind == "split" else [*claims]

    def _pick(
        self, beat: Beat, nodes: Ints, colours: Ints
    ) -> tuple[str, Working, Table, Plot, Question | None]:
        tree, words, split = self.trace, self.words, beat.part
        numbers = self.numbers.telling_apart(tree.heights[split - 1], tree.heights[split:])
        say = replace(self.say, numbers=numbers)
        waiting = np.sort(nodes[tree.sizes[nodes] > 1])[::-1].tolist()  # in the order they split
        rivals = tree.rivals(split)[:MOST_RIVALS].tolist()
        tables = DivideTables(say, colours)
        if beat.kind == "start":
            table = tables.within(waiting, {(0, 1): "written"})
            objects = self._objects(colours, nodes, [Lines(self.map.xy[:2], 0, 3)], [0, 1])
            return words("divide.start"), say.distance(0, 1), table, objects, None
        table = tables.widest(waiting, rivals)
        ends = [*tree.farthest[split - 1]]
        line = Lines(self.map.xy[ends], int(colours[ends[0]]), 3)
        prompt = words("divide.ask.diameter", cluster=self.name(waiting[0]))
        question: Question = AskNumber(prompt, float(tree.heights[split - 1]))
        if len(waiting) > 1:
            right = (frozenset(tree.names_of(node)) for node in [waiting[0], *rivals])
            hint = ChoiceHint(words("homework.hint.widest"))
            question = AskObjects(words("divide.ask.pick"), tuple(right), hint)
        objects = self._objects(colours, nodes, [line], ends)
        return words("divide.pick"), say.widest(split, waiting), table, objects, question

    def _compare(
        self, beat: Beat, nodes: Ints, colours: Ints
    ) -> tuple[str, Working, Table, Plot, Question | None]:
        """The rest weigh up their mean distances: one of them leaves, or the cluster splits."""
        tree, words, say, split = self.trace, self.words, self.say, beat.part
        step = tree.steps[beat.step - 1]
        standing, parts = step.standing, tree.parts_of(split)
        leaves, colour = not isinstance(step, Division), int(self.colours[parts[0]])
        leader = tree.movers[split - 1][step.splinter_size] if leaves else int(standing.leaders[0])
        order = np.lexsort([-standing.differences, standing.rest != leader])
        ranked = standing.rest[order].tolist()
        table = DivideTables(say, colours).standing(standing, ranked, colour, leaves)
        if leaves:
            key = "divide.move" if step.splinter_size else "divide.seed"
            idea = words(key, name=self.name(leader))
            working = say.departure(standing, ranked)
            lines = [
                self._spokes(leader, standing.rest, "read"),
                self._spokes(leader, standing.splinter, colour),
            ]
            objects = self._objects(colours, nodes, [*lines], [leader], [leader])
        else:
            splinter, rest = (self.name.defined(part, IN_TITLE // 2) for part in parts)
            idea = words("divide.split", splinter=splinter, rest=rest)
            working = say.division(split, standing, ranked)
            objects = self._objects(colours, nodes, [], tree.firsts[[*parts]].tolist())
        return idea, working, table, objects, self._question(standing, ranked, leaves)

    def _question(self, standing: Standing, ranked: list[int], leaves: bool) -> Question | None:
        words, names = self.words, self.trace.data.names
        if len(standing.rest) == 1:
            return None
        differences = dict(zip(standing.rest.tolist(), standing.differences.tolist(), strict=True))
        if not len(standing.splinter):
            right = tuple(frozenset([names[row]]) for row in standing.leaders[:MOST_RIVALS])
            hint = ChoiceHint(words("homework.practice.hint.seed"), differences.get)
            return AskObjects(words("divide.ask.seed"), right, hint)
        # Moves and the stop are asked alike, so that the question gives nothing away.
        rows, nobody = sorted(ranked[:: (len(ranked) - 1) // OPTIONS + 1]), words("divide.nobody")
        good = [self.name(row) for row in rows if row in standing.leaders] if leaves else [nobody]
        values = [*map(differences.get, rows), None]
        hint = ChoiceHint(words("homework.practice.hint.move"), values.__getitem__)
        return AskChoice(words("divide.ask.move"), (*map(self.name, rows), nobody), (*good,), hint)

    def _spokes(self, row: int, others: Ints, colour: int | str) -> Lines:
        """Lines from an object to a group, or to some of a large one."""
        ends = self.map.xy[others[:: len(others) // MOST_LINES + 1]]
        lines = np.stack([np.broadcast_to(self.map.xy[row], ends.shape), ends], axis=1)
        width = 1 if self.large else 2
        if isinstance(colour, int):
            return Lines(lines, colour, 1.5 * width)
        return Lines(lines, "read", width, dashed=True)

    def _objects(
        self,
        colours: Ints,
        nodes: Ints,
        lines: list[Layer],
        named: list[int],
        ringed: list[int] | None = None,
    ) -> Plot:
        tree, hulls = self.trace, []
        for node in np.sort(nodes[tree.sizes[nodes] > 1])[-MOST_HULLS:]:
            members = tree.members_of(node)
            for colour in np.unique(colours[members]).tolist():  # two, while it is splitting
                hulls.append(Hull(self.map.xy[members[colours[members] == colour]], colour))
        return self.map.plot(colours, behind=[*hulls, *lines], in_play=named, ringed=ringed or ())

    def _tree(self, picture: Dendrogram, colours: Ints, nodes: Ints, done: int, kind: str) -> Plot:
        """Grown from the top. A cluster that has yet to split hangs from it as a triangle."""
        tree, waiting = self.trace, nodes[self.trace.sizes[nodes] > 1]
        corners = self.dendrogram.tops[waiting][:, None].repeat(3, axis=1)
        corners[:, 1:, 0] = tree.starts[waiting, None] + [0, 1] * (tree.sizes[waiting, None] - 1)
        corners[:, 1:, 1] = 0
        own = self.colours[waiting]
        tents = [Area(corners[own == colour], colour, 0.25) for colour in np.unique(own).tolist()]
        newest = len(tree.joins) - done
        made = np.arange(len(tree.joins)) >= newest
        finished = np.full_like(made, kind == "end")  # then drawn in ink
        stressed = newest if kind == "split" else None
        if picture is self.upright:  # in a comparison, whose trees have different Ks
            return picture.plot(colours, finished, made, stressed=stressed, behind=tents)
        parted = [tree.node_of(done)] if kind == "split" else []
        widest = np.sort(waiting)[::-1][:MOST_NOTES].tolist()
        level = tree.levels[newest if kind == "split" else newest - 1]
        return picture.plot(
            colours,
            finished,
            made,
            stressed=stressed,
            named=self.name.notes([*parted, *widest]),
            ceiling=picture.ceiling_over(level) if self.large and kind != "end" else None,
            behind=tents,
        )

    def _layout(
        self,
        beat: Beat,
        nodes: Ints,
        colours: Ints,
        table: Table,
        working: Working,
        objects: Plot,
        dendrogram: Plot,
    ) -> Layout:
        tree = self.trace
        matrix: Layout = table
        if self.large and beat.kind != "end":
            heat = DivideTables(self.say, colours).heat(beat.part, beat.kind == "pick")
            matrix = beside_heat(heat, table)
        new = tree.parts_of(beat.part) if beat.kind == "split" else ()
        shown = [] if self.large else nodes.tolist()
        tones = [tone(-1 if colours[tree.firsts[n]] < 0 else self.colours[n]) for n in shown]
        clusters = [(n, own, n in new) for n, own in zip(shown, tones, strict=True)]
        partition = self.partition(self.name, clusters)
        return self.arranged(matrix, working, partition, objects, dendrogram)

    def glance(self, step: int) -> tuple[Plot, str]:
        beat = self.beat_at(step)
        done, nodes, colours = self._state(beat)
        idea = self.scene(beat).idea
        if beat.kind == "split":
            splinter, rest = map(self.compared, self.trace.parts_of(beat.part))
            idea = self.words("divide.split", splinter=splinter, rest=rest)
        return self._tree(self.upright, colours, nodes, done, beat.kind), idea

    def summary(self) -> Scene:
        def head(split: int) -> str:
            return self.name.row_in_full(self.trace.node_of(split), split)

        table = DivideTables(self.say, self.colours).splits(self.name.in_full, head)
        title = self.words("frame.objects", count=len(self.trace.data))
        return Scene(self.words, self.context, title, replace(table, caption=""))
