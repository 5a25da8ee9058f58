"""DBSCAN in beats: count each neighbourhood, grow the clusters, and see what another ε does."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Ints
from stepper.core.partitions import groups_of
from stepper.language.numbers import is_whole
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat, spread
from stepper.lessons.measurements import TO_COME, as_typed, labels_of
from stepper.methods.dbscan.trace import DensityClusters
from stepper.scene.panels import Cell, Formula, Label, Role, Table, Working
from stepper.scene.plots import Axis, Callout, Layer, Lines, Plot, Points
from stepper.scene.questions import AskNumber, AskObjects, ChoiceHint, Question
from stepper.scene.scene import Layout, Scene, beside, stacked, type_size

MOST_COUNTS, MOST_EXPANSIONS, UNBROKEN = 60, 300, 12  # the frames of a large run
MOST_LINES, ROOM = 25, 16
COLUMNS = DISTANCE, NEIGHBOURS, KIND, CLUSTER = "distance", "neighbours", "kind", "cluster"


class Growing(DistanceLesson[DensityClusters]):
    """A beat's part is the row of the object that it is about."""

    @cached_property
    def beats(self) -> list[Beat]:
        fit, n, last = self.trace, len(self.trace.data), len(self.trace.steps)
        counts = [Beat(step, "count", step - 1) for step in spread(1, n, MOST_COUNTS, UNBROKEN)]
        growth = [
            Beat(n + at, "seed" if self._is_seed(at) else "expand", int(fit.expanded[at - 1]))
            for at in spread(1, len(fit.expanded), MOST_EXPANSIONS, UNBROKEN)
        ]
        if MOST_LINES < n <= MOST_EXPANSIONS:  # most of these would show nothing new
            growth = [b for b in growth if b.kind == "seed" or len(fit.reached_by(b.step - n))]
        return [Beat(0, "start"), *counts, *growth, Beat(last, "noise"), Beat(last, "end")]

    def _is_seed(self, expansion: int) -> bool:
        clusters = self.trace.numbers[self.trace.expanded[max(expansion - 2, 0) : expansion]]
        return expansion == 1 or clusters[0] != clusters[1]

    @property
    def exact(self) -> bool:
        return len(self.trace.data) <= 10 and is_whole(self.trace.data.values)

    @cached_property
    def eps(self) -> str:
        typed = as_typed(self.words, np.array([self.trace.eps]), self.numbers.power)
        return replace(typed, exact=not typed.power).say(self.trace.eps)

    @cached_property
    def context(self) -> str:
        name = self.words("dbscan.name", eps=self.eps, least=self.trace.min_points)
        return context(self.words, self.trace, name)

    def scene(self, beat: Beat) -> Scene:
        fit, words, n = self.trace, self.words, len(self.trace.data)
        if beat.kind == "end":
            return self.result()
        stage, question = "", None
        if beat.kind == "count":
            stage = words("dbscan.stage", number=beat.step, count=n)
            idea, working, question = self._counting(beat.part)
        elif beat.kind in ("seed", "expand"):
            stage = words("dbscan.growing")
            idea, working, question = self._growing(beat)
        elif beat.kind == "noise":
            idea, working = self._noise()
        else:
            rule = "dbscan.rule" if fit.counts_itself else "dbscan.rule-others"
            idea, working = words("dbscan.start"), Working(words(rule, count=fit.min_points))
        layout = self._layout(self._table(beat), working, self._objects(beat))
        return self._scene(idea, layout, stage, question, beat.part)

    def _scene(
        self, idea: str, layout: Layout, stage: str, question: Question | None, row: int = 0
    ) -> Scene:
        size, key = type_size(*self.trace.data.values.shape), self.key([row])
        scene = Scene(self.words, self.context, idea, layout, stage, size, question)
        return replace(scene, key=key, footnote=self.map.remark)

    def _listed(self, rows: Ints, room: int = 30) -> str:
        return self.words.members(self.brief, rows, room, braces=True) if len(rows) else "∅"

    def _counting(self, row: int) -> tuple[str, Working, Question]:
        fit, words, name = self.trace, self.words, self.names.objects[row]
        verdict = "core" if fit.is_core[row] else "not-core"
        counted = "dbscan.counted" if fit.counts_itself else "dbscan.counted-others"
        count = int(fit.counts[row])
        sign = "≥" if fit.is_core[row] else "<"
        compared = Formula(f"{count} {sign} minPts = {fit.min_points}")
        working = Working(words(counted, count=count, name=name), [*self._edge(row), compared])
        ask = "dbscan.ask.count" if fit.counts_itself else "dbscan.ask.count-others"
        question = AskNumber(words(ask, name=name), count)
        return words(f"dbscan.{verdict}", name=name), working, question

    def _edge(self, row: int) -> list[Formula]:
        """The farthest object within ε, and the nearest beyond it."""
        distances, near = self.trace.source.block([row], slice(None))[0], self.trace.around(row)
        far = np.setdiff1d(np.arange(len(distances)), [row, *near])
        edges = [
            (rows[pick(distances[rows])], sign)
            for rows, pick, sign in [(near, np.argmax, " ≤ ε"), (far, np.argmin, " > ε")]
            if len(rows)
        ]
        names, numbers = self.names.objects, self.numbers.telling_apart(self.trace.eps, distances)
        return [
            Formula(
                numbers.math("d({a}, {b})", a=names[row], b=names[other]),
                result=(numbers.equals(distances[other]), sign),
            )
            for other, sign in edges
        ]

    def _growing(self, beat: Beat) -> tuple[str, Working, Question | None]:
        fit, words, name = self.trace, self.words, self.names.objects[beat.part]
        reached = fit.reached_by(beat.step - len(fit.data))
        cluster, borders = int(fit.numbers[beat.part]), reached[~fit.is_core[reached]]
        others = fit.around(beat.part)
        contested = others[fit.numbers[others] != cluster]
        key = "seed" if beat.kind == "seed" else "brings" if len(reached) else "nothing-new"
        idea = words(f"dbscan.{key}", name=name, number=cluster, group=self._listed(reached))
        if len(contested):
            sentence = words("dbscan.why.contested", group=self._listed(contested))
        elif len(borders):
            sentence = words("dbscan.why.border", group=self._listed(borders))
        else:
            sentence = words(f"dbscan.why.{key}")
        around = Formula(self.numbers.math("N({a})", a=name), self._listed(others))
        right = (frozenset(fit.data.names[row] for row in reached),)
        can_ask = beat.kind == "expand" and 0 < len(reached) <= MOST_LINES
        hint = ChoiceHint(words("homework.practice.hint.reached"))
        question = (
            AskObjects(words("dbscan.ask.reached", name=name), right, hint) if can_ask else None
        )
        return idea, Working(sentence, [around]), question

    def _noise(self) -> tuple[str, Working]:
        noise = np.flatnonzero(self.trace.numbers == 0)
        idea = self.words("dbscan.noise", count=len(noise)) if len(noise) else ""
        return idea or self.words("dbscan.no-noise"), Working(self.words("dbscan.why.noise"))

    def _clusters(self, step: int) -> Ints:
        clusters = self.trace.clusters_after(step)
        return np.full(len(self.trace.data), -1) if clusters is None else clusters

    def _table(self, beat: Beat) -> Table:
        fit, words, own = self.trace, self.words, beat.part
        clusters, has_focus = self._clusters(beat.step), beat.kind not in ("start", "noise")
        distances = fit.source.block([own], slice(None))[0]
        is_new = clusters != self._clusters(max(beat.step - 1, 0))
        # No object has a cluster yet, so that column shows what the next count is made from.
        looks_ahead = beat.step < len(fit.data) <= MOST_LINES
        ahead = fit.source.block([beat.step], slice(None))[0] if looks_ahead else None

        numbers = self.numbers.telling_apart(
            fit.eps, distances if ahead is None else [distances, ahead]
        )

        def cell(row: int, column: int) -> Cell | None:
            what, cluster = COLUMNS[column], int(clusters[row])
            if what == DISTANCE:
                inside: Role = "read" if distances[row] <= fit.search.limit else "plain"
                shown = has_focus and row != own
                return Cell(numbers(distances[row]), inside) if shown else None
            if what == CLUSTER and ahead is not None:
                return Cell(numbers(ahead[row])) if row != beat.step else None
            if row >= beat.step:
                return TO_COME
            role: Role = "written" if beat.kind == "count" and row == own else "plain"
            if what == NEIGHBOURS:
                return Cell(self._listed(fit.around(row), ROOM), role)
            if what == CLUSTER:
                role = "new" if is_new[row] else "plain"
                return Cell(str(cluster + 1), role, cluster) if cluster >= 0 else TO_COME
            if fit.is_core[row] or cluster >= 0:
                return Cell(words(f"dbscan.kind.{'core' if fit.is_core[row] else 'border'}"), role)
            if beat.kind == "noise":
                return Cell(words("dbscan.kind.noise"), "written", "ink")
            return Cell("?", role)

        def explain(row: int, column: int) -> Working | None:
            if COLUMNS[column] == CLUSTER and looks_ahead and row != beat.step:
                return self.distance(beat.step, row)
            if COLUMNS[column] != DISTANCE:
                return self._counting(row)[1] if row < beat.step else None
            if has_focus and row != own:
                return self.distance(own, row)
            return None

        heads = [self.numbers.math("d({a}, ·)", a=self.names.objects[own]) if has_focus else ""]
        heads += [words(f"dbscan.head.{what}") for what in COLUMNS[1:]]
        if looks_ahead:
            coming = self.numbers.math("d({a}, ·)", a=self.names.objects[beat.step])
            heads[-1] = words("dbscan.head.next"), " ", coming
        nearest = np.argsort(distances, kind="stable")[:MOST_LINES].tolist()
        rows, columns = labels_of(self.names.objects), [*map(Label, heads)]
        return Table("neighbourhoods", "", rows, columns, cell, explain, [own, *nearest])

    def _objects(self, beat: Beat) -> Plot:
        fit, view, row = self.trace, self.map, beat.part
        clusters, reach = self._clusters(beat.step), view.reach_of_balls(fit.eps)
        if beat.kind in ("start", "noise"):
            return view.plot(clusters, behind=self._links(clusters), reach=reach)
        near = fit.around(row)
        ends = view.xy[near[:: len(near) // MOST_LINES + 1]]
        spokes = np.stack([np.broadcast_to(view.xy[row], ends.shape), ends], axis=1)
        behind = [*view.ball(row, fit.eps), *self._links(clusters), Lines(spokes, "read", 2, True)]
        return view.plot(clusters, behind=behind, ringed=[row], reach=reach)

    def _links(self, clusters: Ints) -> list[Layer]:
        """The chains: lines from each core object to its neighbours in the same cluster."""
        fit, xy = self.trace, self.map.xy
        if len(xy) > 2 * MOST_LINES:
            return []
        near = fit.source.block(slice(None), slice(None)) <= fit.search.limit
        linked = np.triu(near & (fit.is_core | fit.is_core[:, None]), 1)
        pairs = np.argwhere(linked & (clusters == clusters[:, None]) & (clusters >= 0))
        own = clusters[pairs[:, 0]]
        return [Lines(xy[pairs[own == cluster]], cluster, 3) for cluster in np.unique(own).tolist()]

    def result(self, highest: float = 0.0) -> Scene:
        """The clusters beside the k-distance plot, whose axis reaches at least to `highest`."""
        fit, clusters = self.trace, self.trace.numbers - 1
        chart = self._k_distances(highest) if fit.can_have_cores else None
        reach = self.map.reach_of_balls(0 if highest else fit.eps)
        objects = self.map.plot(clusters, behind=self._links(clusters), reach=reach)
        layout = self._layout(chart, Working(self.words("dbscan.why.radius")), objects)
        return self._scene(self._outcome, layout, "", None)

    def _layout(self, main: Table | Plot | None, working: Working, objects: Plot) -> Layout:
        return beside((stacked((main, 6.9), (working, 3.1)), 6.8), (objects, 5.2))

    @property
    def _outcome(self) -> str:
        noise = int((self.trace.numbers == 0).sum())
        clusters = self.words("dbscan.clusters", count=self.trace.k)
        return self.words("dbscan.outcome", clusters=clusters, count=noise)

    def _k_distances(self, highest: float) -> Plot:
        fit, words = self.trace, self.words
        radii = fit.k_distances().to_numpy()
        places = np.column_stack([np.arange(1, len(radii) + 1), radii])
        places = places[np.array(spread(0, len(radii) - 1, 400, 100))]
        ends = 0.5, len(radii) + 0.5
        layers: list[Layer] = [
            Lines(places, "muted"),
            Points(places, kind="small"),
            Lines([(end, fit.eps) for end in ends], "read", 3, dashed=True),
            Callout((ends[1], fit.eps), f"ε = {self.eps}"),
        ]
        x = Axis(*ends, words("dbscan.ranked"), "whole")
        y = Axis(0, 1.1 * max(radii[0], fit.eps, highest) or 1, power=self.numbers.power)
        return Plot("k-distances", words("dbscan.k-distances"), x, y, layers)

    def summary(self) -> Scene:
        fit, words = self.trace, self.words
        noise, *clusters = groups_of(fit.numbers)
        groups = [*clusters, noise] if len(noise) else clusters
        rows = labels_of(
            [*map(str, range(1, fit.k + 1)), words("dbscan.kind.noise")][: len(groups)]
        )

        def cell(row: int, column: int) -> Cell:
            members = words.members(fit.data, groups[row], 70, braces=True)
            return Cell(members if column else str(len(groups[row])))

        heads = labels_of([words("cut.size"), words("cut.members")])
        table = Table("members", "", rows, heads, cell, focus_rows=[0, fit.k])
        return Scene(words, self.context, self._outcome, table)
