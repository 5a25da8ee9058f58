"""A frame for each group: its three values as sums and as bars."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from stepper.language.numbers import Numbers
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat, spread
from stepper.lessons.measurements import labels_of
from stepper.methods.tree_condition.trace import NOISE, TERMS, ConditionCheck
from stepper.scene.panels import Cell, Formula, Key, Label, Role, Table, Working
from stepper.scene.plots import Area, Axis, Layer, Lines, Plot
from stepper.scene.questions import AskChoice, ChoiceHint
from stepper.scene.scene import FIT, Scene, beside, stacked

MOST_SHOWN, UNBROKEN = 35, 20  # groups
Terms = list[list[tuple[int, int]]]  # for each of the three values, the cells that add up to it


class Testing(DistanceLesson[ConditionCheck]):
    portrait = "values"

    @cached_property
    def beats(self) -> list[Beat]:
        check, last = self.trace, len(self.trace.steps)
        steps = spread(1, last, MOST_SHOWN, UNBROKEN)
        groups = [Beat(step, "passes" if check.passes[step - 1] else "fails") for step in steps]
        return [Beat(0, "start"), *groups, Beat(last, "holds" if check.holds else "broken")]

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace, self._say("name"))

    @cached_property
    def numbers(self) -> Numbers:
        """With so many decimals that the two values which differ also look different."""
        _, middle, largest = sorted(self.trace.steps[-1].values)
        numbers = super().numbers
        needed = (
            0 if self.trace.holds else np.ceil(numbers.power - np.log10(largest - middle) - 1e-6)
        )
        return replace(numbers, decimals=max(numbers.decimals, int(needed)), exact=False)

    def _say(self, key: str, **values: str) -> str:
        return self.words(f"condition.{self.trace.condition}.{key}", **values)

    def scene(self, beat: Beat) -> Scene:
        check, words, (step, kind, _) = self.trace, self.words, beat
        group = check.groups[step - 1].tolist() if step else []
        terms = [[(group[a], group[b]) for a, b in own] for own in TERMS[check.condition] if group]
        members = words.group([self.names.objects[row] for row in group])
        idea, stage, question = words(f"condition.{kind}", group=members), "", None
        if kind in ("passes", "fails"):
            stage = words("joining.stage", number=step, count=len(check.groups))
            yes, no = options = words("homework.form.yes"), words("homework.form.no")
            answer = yes if kind == "passes" else no
            hint = ChoiceHint(words(f"homework.rule.{check.condition}"))
            question = AskChoice(words("condition.ask", group=members), options, (answer,), hint)
        working = Working(self._sentence(kind, step), [self._formula(own) for own in terms])
        text = stacked((self._matrix(terms), FIT), (working, FIT))
        layout = beside((text, FIT), (self._bars(terms), 1))
        key = Key.of(self.names, group, variables=False)
        return Scene(words, self.context, idea, layout, stage, self.size, question, key=key)

    def _sentence(self, kind: str, step: int) -> str:
        if kind in ("passes", "fails"):
            _, middle, largest = map(self.numbers.text, sorted(self.trace.values[step - 1]))
            return self.words(f"condition.why.{kind}", middle=middle, largest=largest)
        d = self.trace.distances
        if kind == "holds" and ((d[:, :, None] + d).min(axis=1) < d * (1 - NOISE)).any():
            return self.words("condition.why.negative")
        return self._say(kind)

    def _formula(self, cells: list[tuple[int, int]]) -> Formula:
        numbers, names = self.numbers, self.names.objects
        entries = [numbers.math("d({a}, {b})", a=names[a], b=names[b]) for a, b in cells]
        values = [self.trace.distances[cell] for cell in cells]
        name = numbers.series(len(cells), entries.__getitem__)
        return Formula(name, numbers.sum(values) if cells[1:] else "", numbers.equals(sum(values)))

    def _matrix(self, terms: Terms) -> Table:
        """The upper half. The cells of one value share its colour."""
        check, heads = self.trace, labels_of(self.names.objects)
        colours = {cell: at for at, cells in enumerate(terms) for cell in cells}

        def cell(row: int, column: int) -> Cell | None:
            at = row, column + 1
            role: Role = "written" if at in colours else "plain"
            value = self.numbers(check.distances[at])
            return Cell(value, role, colours.get(at, 0)) if row <= column else None

        def explain(row: int, column: int) -> Working:
            return self.distance(row, column + 1)

        rows, columns = [row for row, _ in colours], [column - 1 for _, column in colours]
        caption = self.words("tree.matrix.distance")
        return Table("matrix", caption, heads[:-1], heads[1:], cell, explain, rows, columns)

    def _bars(self, terms: Terms) -> Plot:
        """A bar for each value and a block for each term, under a line at the largest."""
        d, names, labels = self.trace.distances, self.names.objects, list[Label]()
        layers: list[Layer] = []
        for at, cells in enumerate(terms):
            tops = np.cumsum([0, *(d[cell] for cell in cells)])
            across = at + 0.3 * np.array([-1, 1, 1, -1])
            for low, high in pairwise(tops):
                layers.append(
                    Area(np.column_stack([across, [low, low, high, high]]), at, 0.3, True)
                )
            labels.append(Label(" + ".join(f"{names[a]}–{names[b]}" for a, b in cells), at))
        if terms:
            largest = max(sum(d[cell] for cell in cells) for cells in terms)
            layers.append(Lines([(-0.5, largest), (2.5, largest)], "ink", dashed=True))
        x = Axis.named(labels or [Label("")] * 3)
        return Plot(
            "values",
            self._say("values"),
            x,
            Axis(0, self._ceiling, power=self.numbers.power),
            layers,
        )

    @cached_property
    def _ceiling(self) -> float:
        return 1.1 * float(self.trace.values[: len(self.trace.steps)].max()) or 1.0

    def summary(self) -> Scene:
        check = self.trace
        if check.holds:
            return Scene(self.words, self.context, self.words("condition.holds"), None)
        last = check.steps[-1]
        idea = self.words("condition.broken", group=self.words.group(last.objects))
        return Scene(self.words, self.context, idea, Working(self._sentence("fails", last.number)))
