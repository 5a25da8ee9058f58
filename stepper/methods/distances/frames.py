"""The first distance matrix, one pair of objects a frame."""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.trace import Lazy
from stepper.language.maths import Math
from stepper.language.numbers import is_whole
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat
from stepper.lessons.measurements import (
    TO_COME,
    closeness,
    column_numbers,
    labels_of,
    steps_shown,
    widest_of,
)
from stepper.methods.distances.trace import Distances
from stepper.scene.panels import HEAT_CELLS, Cell, Formula, Heat, Key, Label, Role, Table, Working
from stepper.scene.plots import Layer, Lines, Plot
from stepper.scene.questions import AskNumber, Question
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked, type_size

WHOLE_MATRIX = 13
NARROW = 8  # the most objects plus variables that leave the scatter a column of its own


class Measuring(DistanceLesson[Distances]):
    portrait = "matrix"

    @cached_property
    def beats(self) -> list[Beat]:
        last = len(self.trace.steps)
        return [Beat(0, "start"), *(Beat(s, "pair") for s in steps_shown(last)), Beat(last, "end")]

    @cached_property
    def sample(self) -> Ints:
        """The objects of the heat map: all, unless they are many."""
        n = len(self.trace.data)
        return np.arange(0, n, (n - 1) // HEAT_CELLS + 1)

    @cached_property
    def sampled(self) -> Floats:
        return self.trace.source.entries(self.sample, self.sample)

    @property
    def exact(self) -> bool:
        return len(self.trace.data) <= 8 and is_whole(self.trace.data.values)

    @cached_property
    def widest(self) -> Math:
        return widest_of(map(self.numbers, np.unique(self.sampled)[-(WHOLE_MATRIX**2) :]))

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace)

    @cached_property
    def spelled(self) -> bool:
        """Whether the table of measurements has room to be the key."""
        n, variables = self.trace.data.values.shape
        if n > WHOLE_MATRIX:
            return self.names.longest_label + 6 * variables <= 48
        return n + variables > NARROW and self.names.longest_label + 7 * (n + variables) <= 88

    def scene(self, beat: Beat) -> Scene:
        trace, words, (step, kind, _) = self.trace, self.words, beat
        count, stage = len(trace.steps), ""
        question: Question | None = None
        pair: tuple[int, ...] = ()
        if kind == "pair":
            pair = trace.pair_of(step)
            left, right = (self.names.objects[row] for row in pair)
            stage = words("distances.stage", number=step, count=count)
            idea = words("distances.pair", left=left, right=right)
            working = self.distance(*pair)
            prompt = words("distances.ask", left=left, right=right)
            question = AskNumber(prompt, trace.steps[step - 1].result)
        elif kind == "start":
            idea, n = words("distances.start"), len(trace.data)
            pairs = self.numbers.math(
                "frac[n(n − 1)]2 = frac[{n} · {m}]2 = {count}", n=n, m=n - 1, count=str(count)
            )
            working = Working(words("distances.half"), [Formula(pairs)])
        else:
            idea, working = words("distances.end"), Working(words("distances.finished"))
        # The next pair stays in view, since it is asked for while this frame shows.
        later = min(bisect_right(self.beats, step, key=lambda b: b.step), len(self.beats) - 1)
        focus = (*pair, *trace.pair_of(self.beats[later].step))
        layout = self._layout(step, pair, focus, working)
        key, remark = (
            Key.of(self.names, focus, unless="data" if self.spelled else ""),
            self.map.remark,
        )
        size = type_size(*trace.data.values.shape)
        return Scene(
            words, self.context, idea, layout, stage, size, question, footnote=remark, key=key
        )

    def _layout(
        self, step: int, pair: tuple[int, ...], focus: tuple[int, ...], working: Working
    ) -> Layout:
        n, variables = self.trace.data.values.shape
        data, matrix = self._data(pair, focus), self._matrix(step, pair, focus)
        if n > WHOLE_MATRIX:
            distances = beside((matrix, 6.6), (self._heat(step, pair), 3.4))
            share = min(1.5 + 0.7 * variables + (2 if self.spelled else 0), 5.8)
            return beside((data, share), (stacked((distances, 1), (working, 1)), 12 - share))
        objects = self._objects(pair)
        tables = beside((data, FIT), (matrix, FIT))
        if n + variables <= NARROW:
            return beside((stacked((tables, FIT), (working, FIT)), 8.5), (objects, 3.5))
        return stacked((tables, FIT), (beside((working, 7.4), (objects, 4.6)), 1))

    def _data(self, pair: tuple[int, ...], focus: tuple[int, ...]) -> Table:
        data, formats = self.trace.data, column_numbers(self.words, self.trace.data.values)
        name = self.names.spelled if self.spelled else self.names.objects.__getitem__
        scaled = self.trace.arguments["scale"] is not None
        return Table(
            "data",
            self.words("distances.scaled" if scaled else "distances.data"),
            Lazy(len(data), lambda row: Label(name(row))),
            labels_of(self.names.variables),
            lambda r, c: Cell(formats(c)(data.values[r, c]), "read" if r in pair else "plain"),
            focus_rows=focus,
            focus_columns=[0, len(data.columns) - 1],
        )

    def _origin(self, step: int, a: int, b: int) -> Working | None:
        if a == b or self.trace.step_of(a, b) > step:
            return None
        return self.distance(min(a, b), max(a, b))

    def _matrix(self, step: int, pair: tuple[int, ...], focus: tuple[int, ...]) -> Table:
        """The upper half: its column c is object c + 1."""
        trace, names = self.trace, self.brief.names

        def cell(row: int, column: int) -> Cell | None:
            if row > column:
                return None
            if (own := trace.step_of(row, column + 1)) > step:
                return TO_COME
            role: Role = "written" if pair and own == step else "plain"
            return Cell(self.numbers(trace.steps[own - 1].result), role)

        return Table(
            "matrix",
            self.words("tree.matrix.distance"),
            labels_of(names[:-1]),
            labels_of(names[1:]),
            cell,
            lambda row, column: self._origin(step, row, column + 1) if row <= column else None,
            focus[:1],
            [row - 1 for row in focus[1:2]],
            widest=self.widest,
        )

    def _heat(self, step: int, pair: tuple[int, ...]) -> Heat:
        rows = self.sample
        shades = closeness(self.trace.source.shown(self.sampled))
        shades[self.trace.step_of(rows[:, None], rows) > step] = np.nan
        np.fill_diagonal(shades, 1)
        places = (rows.searchsorted(pair, "right") - 1).tolist()
        return Heat(
            "heat",
            self.words("tree.heat"),
            shades,
            [(places[0], places[1], "read")] if pair else [],
            lambda row, column: self._origin(step, int(rows[row]), int(rows[column])),
        )

    def _objects(self, pair: tuple[int, ...]) -> Plot:
        """In a plane, the differences are the two legs under the straight line."""
        lines: list[Layer] = []
        if pair:
            a, b = self.map.xy[list(pair)]
            legs, metric = np.array([a, (b[0], a[1]), b]), self.trace.source.metric
            path = np.array([a, b])
            if self.map.titles:
                lines.append(Lines(legs, "read", dashed=True))
                longer = int(np.abs(a - b).argmax())
                path = {"cityblock": legs, "chebyshev": legs[longer:][:2]}.get(str(metric), path)
            lines.append(Lines(path, 0, 3))
        return self.map.plot(behind=lines, ringed=pair)

    def summary(self) -> Scene:
        title = self.words("frame.objects", count=len(self.trace.data))
        names, matrix = self.trace.data.names, self._matrix(len(self.trace.steps), (), (0, 1))
        matrix = replace(
            matrix, caption="", rows=labels_of(names[:-1]), columns=labels_of(names[1:])
        )
        return Scene(self.words, self.context, title, matrix)
