"""k-medoids in beats: a table of costs chooses the medoids, and the objects go to the nearest."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stepper.core.data import Floats
from stepper.core.partitions import groups_of
from stepper.language.numbers import Numbers
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat
from stepper.lessons.measurements import TO_COME, labels_of
from stepper.measures.noise import tie_limit
from stepper.methods.kmedoids.fast import (
    Medoids,
    adding_costs,
    cost_of,
    nearest_medoid,
    swap_costs,
    with_medoid,
)
from stepper.methods.kmedoids.trace import KMedoids
from stepper.scene.panels import Cell, Formula, Label, Role, Table, Working
from stepper.scene.plots import Layer, Lines, Plot
from stepper.scene.questions import AskNumber, AskObjects, ChoiceHint, Question
from stepper.scene.scene import FIT, Scene, beside, stacked, type_size

MOST_TERMS, MOST_SPOKES, MOST_RIVALS = 10, 300, 100


class MedoidFrame(NamedTuple):
    idea: str
    table: Table
    working: Working
    question: Question | None = None


class Swapping(DistanceLesson[KMedoids]):
    @cached_property
    def beats(self) -> list[Beat]:
        fit, beats = self.trace, [Beat(0, "start")]
        for step in range(1, len(fit.steps) + 1):
            kind = fit.kind(step)
            if kind != "start":
                beats.append(Beat(step, kind))
            if step >= fit.set_up and kind != "stop":
                beats.append(Beat(step, "assign"))
        return [*beats, Beat(len(fit.steps), "end")]

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace, self.words(f"kmedoids.{self.trace.variant}"))

    def score(self, step: int) -> str:
        return self.numbers.stated("E", self.trace.steps[step - 1].cost) if step else ""

    def scene(self, beat: Beat) -> Scene:
        fit, words, (step, kind, _) = self.trace, self.words, beat
        medoids = fit.medoids_after(step)
        if kind == "start":
            frame = self._starting()
        elif kind in ("assign", "end"):
            frame = self._assigning(medoids, kind)
        elif kind == "build":
            frame = self._building(step)
        else:
            frame = self._swapping(step) if fit.variant == "pam" else self._updating(step)
        if kind in ("start", "end"):
            stage = ""
        elif step > fit.set_up:
            stage = words("kmeans.stage", number=step - fit.set_up)
        else:
            stage = "BUILD" if fit.kind(step) == "build" else words("kmeans.stage-start")
        rest = stacked((self._objects(beat), 1), (frame.working, FIT))
        layout = beside((frame.table, FIT), (rest, 1))  # the table is long and narrow
        size = type_size(*fit.data.values.shape)
        scene = Scene(words, self.context, frame.idea, layout, stage, size, frame.question)
        key = self.key(medoids)
        return replace(scene, key=key, footnote=self.map.remark)

    def _group(self, rows: Sequence[int]) -> str:
        return self.words.members(self.brief, np.array(rows), 30, braces=True)

    def _cost(self, medoids: Medoids, numbers: Numbers | None = None) -> Formula:
        """Each object's distance to its nearest medoid, added up in the table's order."""
        terms, numbers = self.trace.distances[list(medoids)].min(axis=0), numbers or self.numbers
        name = numbers.math("E({set})", set=self._group(medoids))
        return Formula(name, numbers.sum(terms, MOST_TERMS), numbers.equals(terms.sum()))

    def _heads(self, template: str, medoids: Medoids) -> list[Label]:
        names = self.names.objects
        return [Label(self.words(template, name=names[m]), at) for at, m in enumerate(medoids)]

    def _places(self, count: int) -> list[Label]:
        return [Label(self.words("kmedoids.as", number=at + 1), at) for at in range(count)]

    def _starting(self) -> MedoidFrame:
        fit, words, rows = self.trace, self.words, labels_of(self.names.objects)
        heads = self._places(fit.k)
        table = Table("costs", words("kmedoids.distances"), rows, heads, lambda *_: TO_COME)
        idea = words("kmedoids.start", count=fit.k)
        return MedoidFrame(idea, table, Working(words("kmedoids.why.start")))

    def _assigning(self, medoids: Medoids, kind: str) -> MedoidFrame:
        fit, words, rows = self.trace, self.words, labels_of(self.names.objects)
        clusters = nearest_medoid(fit.distances, medoids)

        def cell(row: int, column: int) -> Cell:
            if column == len(medoids):
                return Cell(str(clusters[row] + 1), "new", int(clusters[row]))
            role: Role = "read" if column == clusters[row] else "plain"
            return Cell(self.numbers(fit.distances[row, medoids[column]]), role)

        def explain(row: int, column: int) -> Working:
            medoid = medoids[column if column < len(medoids) else clusters[row]]
            return self.distance(row, medoid)

        heads = [*self._heads("kmedoids.to", medoids), Label(words("kmeans.head.cluster"))]
        table = Table("costs", words("kmedoids.distances"), rows, heads, cell, explain, medoids)
        working = Working(words(f"kmedoids.why.{kind}"), [self._cost(medoids)])
        idea = words(f"kmedoids.{kind}", group=self._group(medoids))
        return MedoidFrame(idea, table, working)

    def _costs(
        self,
        caption: str,
        heads: list[Label],
        costs: Floats,
        chosen: list[tuple[int, int]],
        numbers: Numbers | None = None,
    ) -> Table:
        """Candidates in rows. An infinite cost is a choice that is not open."""
        numbers = numbers or self.numbers

        def cell(row: int, column: int) -> Cell | None:
            cost = costs[row, column]
            role: Role = "plain"
            if (row, column) in chosen:
                role = "written"
            elif len(chosen) == 1 and cost <= tie_limit(costs[chosen[0]]):
                role = "rival"
            return Cell(numbers(cost), role, column) if np.isfinite(cost) else Cell("–", "spent")

        cheapest = np.argsort(costs.min(axis=1), kind="stable")[:MOST_TERMS].tolist()
        focus = [row for row, _ in chosen] + cheapest
        rows = labels_of(self.names.objects)
        return Table("costs", self.words(caption), rows, heads, cell, focus_rows=focus)

    def _explained(self, table: Table, kept: Callable[[int], Medoids]) -> Table:
        """A cell is the cost of its column's medoids, with its row's object in that place."""

        def explain(row: int, column: int) -> Working | None:
            trial = with_medoid(kept(column), column, row)
            working = Working(self.words("kmedoids.why.assign"), [self._cost(trial)])
            return None if row in kept(column) else working

        return replace(table, explain=explain)

    @cached_property
    def _adding_costs(self) -> Floats:
        """A column for each step of BUILD."""
        fit = self.trace
        return np.column_stack(
            [adding_costs(fit.distances, fit.medoids_after(at)) for at in range(fit.k)]
        )

    def _building(self, step: int) -> MedoidFrame:
        fit, words = self.trace, self.words
        before, after = fit.medoids_after(step - 1), fit.medoids_after(step)
        heads = self._places(step)
        so_far, costs = self._adding_costs[:, :step], self._adding_costs[:, step - 1]
        numbers = self.numbers.telling_apart(costs.min(), costs)
        table = self._costs("kmedoids.building", heads, so_far, [(after[-1], step - 1)], numbers)
        idea = words("kmedoids.build", name=self.names.objects[after[-1]], number=step)
        why = words("kmedoids.why.build" if before else "kmedoids.why.first")
        best = np.flatnonzero(costs <= tie_limit(costs.min()))[::-1][:MOST_RIVALS]
        right = tuple(frozenset([fit.data.names[row]]) for row in best)
        hint = ChoiceHint(words("homework.practice.hint.build"), costs.item)
        question = AskObjects(words("kmedoids.ask.build", number=step), right, hint)
        table = replace(self._explained(table, fit.medoids_after), focus_columns=[step - 1])
        return MedoidFrame(idea, table, Working(why, [self._cost(after, numbers)]), question)

    def _swapping(self, step: int) -> MedoidFrame:
        fit, words, names = self.trace, self.words, self.names.objects
        before, after = fit.medoids_after(step - 1), fit.medoids_after(step)
        costs, now = swap_costs(fit.distances, before), cost_of(fit.distances, before)
        chosen = [(new, at) for at, new in enumerate(after) if new != before[at]]
        numbers = self.numbers.telling_apart(costs.min() if chosen else now, np.append(costs, now))
        table = self._costs(
            "kmedoids.swapping", self._heads("kmedoids.for", before), costs, chosen, numbers
        )
        new, at = chosen[0] if chosen else map(int, np.unravel_index(costs.argmin(), costs.shape))
        old, key = names[before[at]], "swap" if chosen else "stop"
        idea = words(f"kmedoids.{key}", new=names[new], old=old)
        working, question = Working(words(f"kmedoids.why.{key}", cost=numbers.say(now))), None
        if new not in before:  # unless every object is a medoid
            working = replace(working, formulas=[self._cost(with_medoid(before, at, new), numbers)])
            prompt = words("kmedoids.ask.swap", new=names[new], old=old)
            question = AskNumber(prompt, float(costs[new, at]))
        return MedoidFrame(idea, self._explained(table, lambda _: before), working, question)

    def _updating(self, step: int) -> MedoidFrame:
        """In the alternating variant, each cluster's most central member becomes its medoid."""
        fit, words, names = self.trace, self.words, self.names.objects
        before, after = fit.medoids_after(step - 1), fit.medoids_after(step)
        clusters = nearest_medoid(fit.distances, before)
        member_of = np.eye(fit.k, dtype=bool)[clusters]
        sums = np.where(member_of, fit.distances @ member_of, np.inf)

        def summed(row: int, column: int = 0) -> Working:
            terms = fit.distances[row, clusters == clusters[row]]
            line = self.numbers.sum(terms, MOST_TERMS), self.numbers.equals(terms.sum())
            name = self.numbers.math("S({a})", a=names[row])
            return Working(words("kmedoids.why.update"), [Formula(name, *line)])

        heads = [Label(words("kmeans.cluster", number=at + 1), at) for at in range(fit.k)]
        table = self._costs("kmedoids.sums", heads, sums, [(m, at) for at, m in enumerate(after)])
        shown = next((new for new in after if new not in before), after[0])
        idea = words("kmedoids.update" if after != before else "kmedoids.settled")
        prompt = words("kmedoids.ask.sum", name=names[shown])
        question = AskNumber(prompt, float(sums[shown].min()))
        return MedoidFrame(idea, replace(table, explain=summed), summed(shown), question)

    def _objects(self, beat: Beat) -> Plot:
        """The cost is the length of all the lines. They follow a new medoid a frame later."""
        fit, xy = self.trace, self.map.xy
        now = fit.medoids_after(beat.step)
        linked = fit.medoids_after(beat.step - 1) if beat.kind in ("swap", "update") else now
        if not now:
            return self.map.plot()
        clusters = nearest_medoid(fit.distances, linked)
        lines: list[Layer] = []
        for at, rows in enumerate(groups_of(clusters) if len(xy) <= MOST_SPOKES else []):
            spokes = np.column_stack([rows, np.full(len(rows), linked[at])])
            lines.append(Lines(xy[spokes], at, 2))
        moves = [pair for pair in zip(linked, now, strict=True) if pair[0] != pair[1]]
        lines += [Lines(xy[list(pair)], "read", 3, dashed=True) for pair in moves]
        return self.map.plot(clusters, behind=lines, ringed=now)

    def summary(self) -> Scene:
        fit, words = self.trace, self.words
        medoids = fit.history[-1]
        groups = groups_of(nearest_medoid(fit.distances, medoids))
        cells = [
            (fit.data.names[medoid], str(len(rows)), words.members(fit.data, rows, 60, braces=True))
            for medoid, rows in zip(medoids, groups, strict=True)
        ]
        heads = labels_of([words("kmedoids.medoid"), words("cut.size"), words("cut.members")])
        rows = labels_of([str(at + 1) for at in range(fit.k)])
        table = Table("members", "", rows, heads, lambda row, column: Cell(cells[row][column]))
        return Scene(
            words, self.context, words("kmedoids.total", cost=self.numbers.say(fit.cost)), table
        )
