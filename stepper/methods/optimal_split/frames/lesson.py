"""An optimal split in three acts: the variation matrix, the recursion, the way back."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from stepper.language.units import Unit
from stepper.lessons.context import context
from stepper.lessons.lesson import Beat, Lesson, spread
from stepper.lessons.measurements import unit_of_values
from stepper.lessons.swamping import swamping
from stepper.methods.optimal_split.frames.plots import SplitPlots
from stepper.methods.optimal_split.frames.tables import Marks, Place, SplitTables
from stepper.methods.optimal_split.frames.words import SplitWords
from stepper.methods.optimal_split.trace import LossCell, OptimalSplit, Segment
from stepper.scene.panels import Key, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.questions import AskChoice, AskNumber, ChoiceHint, Question
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked

WHOLE_MATRIX, WHOLE_ROWS = 8, 12  # the most values for which V is shown as numbers, and all of L
EVERY_CELL, MOST_ROWS, MOST_BACK, OPTIONS = 60, 12, 40, 5


@dataclass(frozen=True)
class View:
    """What one frame holds, before it is arranged."""

    idea: str
    working: Working
    series: Plot
    stage: str = ""
    detail: Table | None = None
    curve: Plot | None = None
    question: Question | None = None
    in_matrix: Marks = field(default_factory=dict)
    in_table: Marks = field(default_factory=dict)


class Splitting(Lesson[OptimalSplit]):
    portrait = "series"
    gradual = False

    @cached_property
    def beats(self) -> list[Beat]:
        split, n, last = self.trace, len(self.trace.data), len(self.trace.steps)
        ends = range(2, n + 1) if n <= WHOLE_MATRIX else (2, 4, n)
        cells = last - split.k
        return [
            Beat(0, "start"),
            *(Beat(0, "variation", end) for end in ends),
            Beat(0, "first-row"),
            *(Beat(step, "cell") for step in self._cells_shown(cells)),
            *(Beat(step, "back") for step in spread(cells + 1, last, MOST_BACK)),
            Beat(last, "end"),
        ]

    def _cells_shown(self, count: int) -> list[int]:
        """Of a long run, some cells of each row, and those that the way back will need."""
        split, n = self.trace, len(self.trace.data)
        if count <= EVERY_CELL:
            return [*range(1, count + 1)]
        rows = spread(2, split.k, MOST_ROWS)
        each = min(12, max(4, 48 // len(rows)))
        return sorted(
            split.step_of(k, end)
            for k in rows
            for end in {
                *spread(min(split.ends_for(k).start + 1, n), n, each),
                split.bounds[k - 1][1],
            }
        )

    @cached_property
    def say(self) -> SplitWords:
        return SplitWords(self.trace, self.words)

    @cached_property
    def tables(self) -> SplitTables:
        return SplitTables(self.say)

    @cached_property
    def plots(self) -> SplitPlots:
        return SplitPlots(self.say)

    def fitting_unit(self) -> Unit:
        return unit_of_values(self.trace.data.values)

    @cached_property
    def context(self) -> str:
        split, words = self.trace, self.words
        parts = [words("split.name"), f"k = {split.k}"]
        if split.sort:
            parts.append(words("split.sorted"))
        if split.min_size > 1:
            parts.append(words("split.min-size", count=split.min_size))
        return context(words, split, *parts)

    def scene(self, beat: Beat) -> Scene:
        split, n = self.trace, len(self.trace.data)
        columns, filled = n, (split.k, n)
        match beat.kind, split.steps[beat.step - 1] if beat.step else None:
            case "start", _:
                view, columns, filled = self._start(), 0, (0, 0)
            case "variation", _:
                view, columns, filled = self._variation(beat.part), beat.part, (0, 0)
            case "first-row", _:
                view, filled = self._first_row(), (1, n)
            case "cell", LossCell() as cell:
                view, filled = self._cell(cell), (cell.k, cell.end)
            case "back", Segment() as segment:
                view = self._back(segment)
            case _:
                view = self._end()
        layout = self._layout(view, columns, filled, beat.kind == "end")
        scene = Scene(self.words, self.context, view.idea, layout, view.stage, self.size)
        ends = [at for place, (role, _) in view.in_matrix.items() if role != "new" for at in place]
        key = Key.of(self.names, [at - 1 for at in ends], variables=len(split.data.columns) > 1)
        return replace(scene, question=view.question, key=key, footnote=self.remark)

    @cached_property
    def remark(self) -> str:
        return swamping(self.trace.data, self.words, "euclidean")

    def _layout(self, view: View, columns: int, filled: Place, finished: bool) -> Layout:
        tables, n = self.tables, len(self.trace.data)
        table = tables.losses(filled, view.in_table)
        if n <= WHOLE_MATRIX:
            matrix = (
                tables.segments(self.names.objects)
                if finished
                else tables.matrix(columns, view.in_matrix)
            )
            k = self.trace.k  # a few rows of L show whole, and V makes do with a window
            left = stacked((matrix, n + 2.3), (table, FIT if k <= 4 and n > 6 else k + 2.3))
            detail = view.curve if finished else view.detail
            right = stacked((view.series, 6.2), (detail, n + 1.35))
            return stacked((beside((left, 7.92), (right, 4.08)), 8.1), (view.working, 1.9))
        heat = tables.heat(columns, view.in_matrix)
        if n <= WHOLE_ROWS:  # every candidate is listed, so their curve would add nothing
            main = tables.segments(self.names.objects) if finished else table
            side = view.curve if finished else view.detail
            left = stacked((beside((view.series, 6), (heat, 1.9)), 1.2), (main, 1))
            above = beside((left, 7.9), (side, 4.1))
            return stacked((above, 7.8), (view.working, 2.2))
        top = beside((view.series, 10), (heat, 2))
        numbers = (
            tables.segments(self.names.objects)
            if finished
            else beside((table, 4.7), (view.detail, 4.6))
        )
        middle = beside((numbers, 9.35), (view.curve, 2.65))
        return stacked((top, 3.8), (middle, 4.2), (view.working, 2))

    def _start(self) -> View:
        idea = self.words("split.where", count=self.trace.k)
        return View(idea, self.say.task(), self.plots.series({}), detail=self.tables.values(0))

    def _variation(self, end: int) -> View:
        words, say = self.words, self.say
        prompt = words("split.ask.variation", start=say.name(1), end=say.name(end))
        by_hand = end <= WHOLE_MATRIX and len(self.trace.data.columns) <= 3
        column: Marks = {(start, end): ("new", 0) for start in range(2, end + 1)[-WHOLE_MATRIX:]}
        return View(
            words("split.variation", end=say.name(end)),
            say.variation(1, end),
            self.plots.series({0: (1, end)}),
            words("split.stage.variation"),
            self.tables.values(end),
            question=AskNumber(prompt, self.trace.variation(1, end)) if by_hand else None,
            in_matrix={**column, (1, end): ("written", 0)},
        )

    def _first_row(self) -> View:
        words, n = self.words, len(self.trace.data)
        row: Marks = {
            (1, end): ("new", 0) for end in self.trace.ends_for(1)[-WHOLE_MATRIX - 1 : -1]
        }
        return View(
            words("split.first-row"),
            self.say.cell(1, n),
            self.plots.series({0: (1, n)}),
            words("split.stage.first-row", count=self.trace.k),
            self.tables.values(n),
            in_matrix={**dict.fromkeys(row, ("new", "read")), (1, n): ("read", 0)},
            in_table={**row, (1, n): ("written", 0)},
        )

    def _cell(self, cell: LossCell) -> View:
        words, say, k, end, cut = self.words, self.say, cell.k, cell.end, cell.cut
        small = len(self.trace.data) <= WHOLE_MATRIX
        cuts = self.trace.cuts_for(k, end)
        tried = [j for j in cuts if j != cut] if small else []
        question: Question | None = AskNumber(
            words("split.ask.least-loss", count=k, end=say.name(end)), cell.loss
        )
        if not small and len(cuts) > 1:
            prompt = words("split.ask.last-cut", count=k, end=say.name(end))
            question = self._choice(prompt, cuts[0], cuts[-1], [cut, *cell.ties])
        return View(
            words("split.cell", cut=say.name(cut)),
            say.cell(k, end),
            self.plots.series(dict(enumerate(self.trace.bounds_of(k, end))), cut),
            words("split.stage.cell", k=k, count=self.trace.k, end=say.name(end)),
            self.tables.candidates(k, end),
            None if small else self.plots.totals(k, end),
            question,
            {**{(j + 1, end): ("new", "read") for j in tried}, (cut + 1, end): ("read", 0)},
            {
                **{(k - 1, j): ("new", "read") for j in tried},
                (k - 1, cut): ("read", 0),
                (k, end): ("written", k - 1),
            },
        )

    def _back(self, segment: Segment) -> View:
        split, words, say, k = self.trace, self.words, self.say, segment.k
        found = {at: split.bounds[at] for at in reversed(range(k - 1, split.k))}
        path: Marks = {(at + 1, end): ("written", at) for at, (_, end) in found.items()}
        onward: Marks = {(k - 1, segment.start - 1): ("read", 0)} if k > 1 else {}
        names = {"number": k, "start": say.name(segment.start), "end": say.name(segment.end)}
        working, question = Working(words("split.why.rest"), [say.total()]), None
        if k > 1:
            working = say.cell(k, segment.end, back=True)
            starts = [cut + 1 for cut in split.best_cuts(k, segment.end)]
            question = self._choice(words("split.ask.start", **names), 2, segment.end, starts)
        return View(
            words("split.back" if segment.start < segment.end else "split.back-single", **names),
            working,
            self.plots.series(found, segment.start - 1),
            words("split.stage.back", number=split.k - k + 1, count=split.k),
            self.tables.cuts(path) if split.k > 1 else None,
            None if k == 1 else self.plots.totals(k, segment.end),
            question,
            {place: ("written", at) for at, place in found.items()},
            {**path, **onward},
        )

    def _end(self) -> View:
        split, words = self.trace, self.words
        return View(
            words("split.best", count=split.k),
            self.say.verdict(),
            self.plots.series(dict(enumerate(split.bounds))),
            curve=self.plots.loss_curve(words("split.loss-curve")),
            in_matrix={place: ("written", at) for at, place in enumerate(split.bounds)},
            in_table={(at + 1, end): ("written", at) for at, (_, end) in enumerate(split.bounds)},
        )

    def _choice(self, prompt: str, first: int, last: int, right: list[int]) -> AskChoice | None:
        """A few evenly spread positions, the nearest of them moved onto the right answer."""
        options = spread(first, last, OPTIONS if last - first >= WHOLE_MATRIX else WHOLE_MATRIX)
        options[int(np.abs(np.subtract(options, right[0])).argmin())] = right[0]
        good = [option for option in options if option in right]
        shown, best = (tuple(map(self.say.name, positions)) for positions in (options, good))
        hint = ChoiceHint(self.words("homework.practice.hint.last-cut"))
        return AskChoice(prompt, shown, best, hint) if len(options) > 1 else None

    def score(self, step: int) -> str:
        return self.say.losses.stated("L", self.trace.within_ss)

    def summary(self) -> Scene:
        split, words, text = self.trace, self.words, self.say.losses.text
        result = words("split.result", within=text(split.within_ss), total=text(split.total_ss))
        layout = stacked(
            (replace(self.tables.segments(split.data.names), caption=""), 4), (Working(result), 1)
        )
        title = words("split.best", count=split.k)
        return Scene(words, self.context, title, layout)
