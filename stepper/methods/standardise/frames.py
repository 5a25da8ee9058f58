"""Standardising, column by column: its offset, its unit, then each cell."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from stepper.core.data import Data
from stepper.core.trace import Lazy
from stepper.language.maths import Math
from stepper.language.names import columns_in
from stepper.language.numbers import Numbers
from stepper.language.units import Unit
from stepper.lessons.context import context
from stepper.lessons.lesson import Beat, Lesson
from stepper.lessons.measurements import (
    TO_COME,
    as_typed,
    column_numbers,
    labels_of,
    steps_shown,
    unit_of_values,
    widest_of,
)
from stepper.lessons.objects import axis_title
from stepper.measures.noise import rebased
from stepper.methods.standardise.trace import Standardised
from stepper.scene.panels import Cell, Formula, Key, Label, Role, Table, Working
from stepper.scene.plots import Area, Axis, Layer, Lines, Plot, Points
from stepper.scene.questions import AskNumber
from stepper.scene.scene import FIT, Scene, beside, stacked, type_size

LONGEST_LABEL, ACROSS = 26, 100  # characters: of a row head, and of all heads together
MOST_DOTS, MOST_STRIPS, MOST_FITTED = 500, 8, 16
MOST_WHOLE, PAGE = 6, 4  # of more variables, a page at a time is worked on


class Standardising(Lesson[Standardised]):
    """Rows n and n + 1, below the objects, hold the offsets and the units."""

    portrait = "table"

    @cached_property
    def beats(self) -> list[Beat]:
        last = len(self.trace.steps)
        beats = [
            Beat(step, kind)
            for step in steps_shown(last)
            for kind in (("offset", "unit") if self.trace.place_of(step)[0] < 0 else ("cell",))
        ]
        return [Beat(0, "start"), *beats, Beat(last, "end")]

    @cached_property
    def typed(self) -> Callable[[int], Numbers]:
        return column_numbers(self.words, self.trace.given.values)

    @cached_property
    def results(self) -> Numbers:
        return Numbers.like(self.words, 1)

    @cached_property
    def widest(self) -> Math:
        trace, columns = self.trace, range(min(len(self.trace.units), MOST_STRIPS))
        below = [self._statistics(c)(v[c]) for c in columns for v in (trace.offsets, trace.units)]
        return widest_of([self.results(-4 / 3), *below])

    def fitting_unit(self) -> Unit:
        return unit_of_values(self.trace.given.values)

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace)

    @cached_property
    def spelled(self) -> tuple[bool, bool]:
        """Whether the table has room for the whole labels of its rows, and of its columns."""
        variables = self.trace.data.variables
        rows = self.names.longest_label <= (
            12 if PAGE < len(variables) <= MOST_WHOLE else LONGEST_LABEL
        )
        across = sum(columns_in(head) + 11 for head in variables)
        return rows, across + (self.names.longest_label if rows else 0) <= ACROSS

    def _statistics(self, column: int) -> Numbers:
        """The format of an offset and a unit: three digits of the unit, at least."""
        own = Numbers.like(self.words, self.trace.units[column], power=self.words.unit.power)
        return max(own, self.typed(column), key=lambda numbers: numbers.decimals)

    def _say(self, key: str, **values: object) -> str:
        return self.words(f"standardise.{self.trace.scale}.{key}", **values)

    def scene(self, beat: Beat) -> Scene:
        trace, words, n = self.trace, self.words, len(self.trace.data)
        row, column = trace.place_of(max(beat.step, 1))
        stage, question = "", None
        if beat.kind in ("start", "end"):
            idea, working = self._say(beat.kind), self._shares(beat.kind)
            plot = self._strips(trace.given if beat.kind == "start" else trace.data)
        else:
            row = {"offset": n, "unit": n + 1}.get(beat.kind, row)
            names = {"variable": self.names.variables[column]}
            names["name"] = self._called(row) if row < n else ""
            key = "standardise.stage" if len(trace.units) > 1 else "opening.standardise"
            stage = words(key, number=column + 1, count=len(trace.units))
            idea, working = self._say(beat.kind, **names), self._origin(row, column)
            question = AskNumber(self._say(f"ask-{beat.kind}", **names), self._result(row, column))
            plot = self._strip(row, column)
        table = self._table(beat, row if stage else None, column)
        below = beside((working, 8), (plot, 4))
        layout = stacked((table, FIT if n <= MOST_FITTED else 2.8), (below, 1))
        if n > MOST_FITTED and len(trace.units) <= 2:  # the table is long and narrow
            layout = beside((table, 1), (stacked((plot, 1), (working, 1)), 1))
        now, (rows, heads) = row if 0 <= row < n else 0, self.spelled
        unless = "table" if rows else ""
        known = Key.of(self.names, [now, (now + 1) % n], variables=not heads, unless=unless)
        size = type_size(*trace.data.values.shape)
        return Scene(words, self.context, idea, layout, stage, size, question, key=known)

    def _called(self, row: int) -> str:
        """With its label, since "the z-score of 11" would seem to speak of a value."""
        name, label = self.names.objects[row], self.trace.data.names[row]
        return f"{name} ({label})" if name != label and self.spelled[0] else name

    def _result(self, row: int, column: int) -> float:
        trace, n = self.trace, len(self.trace.data)
        values = trace.data.values[row] if row < n else (trace.offsets, trace.units)[row - n]
        return float(values[column])

    def _origin(self, row: int, column: int) -> Working:
        """The arithmetic of a standardised cell, an offset or a unit."""
        trace, n, numbers = self.trace, len(self.trace.data), self._statistics(column)
        x, offset, unit = trace.given.values[:, column], trace.offsets[column], trace.units[column]
        result, zscore = self._result(row, column), trace.scale == "zscore"
        if row < n:
            rule = "z = frac[x − bar[x]]s" if zscore else "u = frac[x − min][max − min]"
            working = numbers.math("frac[{x} − {offset}]{unit}", x=x[row], offset=offset, unit=unit)
            line = Formula(numbers.math(rule), working, self.results.equals(result))
            return Working(self._say("cell-rule"), [line])
        lines = []
        if row == n and zscore:
            name, working = "bar[x]", numbers.math("frac{x}{n}", x=numbers.series(n, x.item), n=n)
        elif row == n:
            name, working = "min", numbers.math("min({x})", x=numbers.series(n, x.item, ", "))
        elif zscore:
            total = unit**2 * (n - trace.ddof)
            squares = numbers.series(
                n, lambda i: numbers.math("({x} − {mean})^2", x=x[i], mean=offset), most=4
            )
            sums = as_typed(self.words, np.array([total]), 2 * numbers.power)
            lines.append(Formula(numbers.math("Σ(x − bar[x])^2"), squares, sums.equals(total)))
            divisor = "{n} − 1" if trace.ddof else "{n}"
            name, working = "s", sums.math(f"√[frac{{total}}[{divisor}]]", total=total, n=n)
        else:
            name, working = "max − min", numbers.math("{high} − {low}", high=x.max(), low=offset)
        lines.append(Formula(numbers.math(name), working, numbers.equals(result)))
        return Working(self._say("offset-rule" if row == n else "unit-rule"), lines)

    def _table(self, beat: Beat, row: int | None, column: int) -> Table:
        """Each variable beside its results, as far as they are known; `row` is being written."""
        trace, n = self.trace, len(self.trace.data)

        def worked_out(r: int, place: int) -> bool | None:
            """Whether a cell is known by now; None for one that is never worked out."""
            c, is_result = divmod(place, 2)
            if is_result != (r < n):
                return None
            step = c * (n + 1) + (r + 2 if r < n else 1)
            return step <= beat.step and (r, c, beat.kind) != (n + 1, column, "offset")

        def role(r: int, place: int) -> Role:
            if row is None or place // 2 != column:
                return "plain"
            if (r, place % 2) == (row, row < n):
                return "written"
            read = r < row if row >= n else r == row or r >= n
            return "read" if read and place % 2 == 0 else "plain"

        def cell(r: int, place: int) -> Cell | None:
            c, known = place // 2, worked_out(r, place)
            if known is None:
                return (
                    Cell(self.typed(c)(trace.given.values[r, c]), role(r, place)) if r < n else None
                )
            numbers = self.results if r < n else self._statistics(c)
            return Cell(numbers(self._result(r, c)), role(r, place)) if known else TO_COME

        rows, heads = self.spelled
        name = self.names.spelled if rows else self.names.objects.__getitem__
        head = self.names.keyed_variable if heads else self.names.variables.__getitem__
        variables = Lazy(len(trace.units), lambda c: Label(head(c)))
        below = [Label(self._say(key), "muted") for key in ("offsets", "units")]
        letter = Label(self.results.math("z" if trace.scale == "zscore" else "u"), 0)
        # The next cell stays in view, since it is asked for while this frame shows.
        now = row if row is not None and row < n else 0
        places = range(2 * len(variables))
        if len(variables) > MOST_WHOLE and beat.kind != "end":
            ahead = column + (row == n - 1)  # turn early, with the finished variable still in view
            start = min(ahead - ahead % PAGE, column, len(variables) - PAGE)
            places = places[2 * start : 2 * (start + PAGE)]

        def explain(r: int, at: int) -> Working | None:
            return self._origin(r, places[at] // 2) if worked_out(r, places[at]) else None

        return Table(
            "table",
            "",
            Lazy(n + 2, lambda r: Label(name(r)) if r < n else below[r - n]),
            Lazy(len(places), lambda at: letter if at % 2 else variables[places[at] // 2]),
            lambda r, at: cell(r, places[at]),
            explain,
            [now, n, n + 1, (now + 1) % n],
            [2 * column - places.start + at for at in range(3)],
            widest=self.widest,
        )

    def _shares(self, kind: str) -> Working:
        """Why it matters: how much of the squared distances the widest variable makes up."""
        data = self.trace.given if kind == "start" else self.trace.data
        if len(data.columns) == 1:
            return Working(self.words("standardise.alone"))
        widest = int(rebased(self.trace.given.values).var(axis=0).argmax())
        variances = rebased(data.values).var(axis=0)
        share = Numbers(self.words).percent(variances[widest] / variances.sum())
        variable = data.variables[widest]
        return Working(self.words(f"standardise.share-{kind}", variable=variable, share=share))

    def _strips(self, data: Data) -> Plot:
        """The first variables on one axis."""
        values = data.values[:: len(data) // MOST_DOTS + 1, :MOST_STRIPS]
        places = np.broadcast_to(np.arange(values.shape[1]), values.shape)
        dots = Points(np.stack([places, values], axis=-1).reshape(-1, 2))
        names = Axis.named(labels_of(self.names.variables[:MOST_STRIPS]))
        power = self.words.unit.power if data is self.trace.given else 0
        return Plot("strip", "", names, Axis.around(values, power=power), [dots]).sideways()

    def _strip(self, row: int, column: int) -> Plot:
        """One variable on its own axis, with the offset as a line and the unit as a band."""
        trace, n = self.trace, len(self.trace.data)
        x, offset, unit = trace.given.values[:, column], trace.offsets[column], trace.units[column]
        low, high = offset - unit if trace.scale == "zscore" else offset, offset + unit
        layers: list[Layer] = []
        if row != n:
            layers.append(Area([(low, -1), (high, -1), (high, 1), (low, 1)], "read"))
        layers.append(Lines([(offset, -1), (offset, 1)], "read", dashed=True))
        rows = np.setdiff1d(np.arange(0, n, n // MOST_DOTS + 1), row)
        layers.append(Points(np.column_stack([x[rows], 0 * rows])))
        if row < n:
            layers.append(Lines([(offset, -0.8), (x[row], -0.8)], 0, 3, arrow=True))
            name = self.names.objects[row]
            layers.append(Points([(x[row], 0)], np.zeros(1, int), {0: name}, [0]))
        across = Axis.around(
            [x.min(), x.max(), low, high],
            axis_title(self.names, column),
            power=self.words.unit.power,
        )
        return Plot("strip", "", across, Axis(-1, 1, ticks="none"), layers)

    def summary(self) -> Scene:
        trace, words, n = self.trace, self.words, len(self.trace.data)
        table = Table(
            "table",
            "",
            labels_of(trace.data.names),
            labels_of(trace.data.variables),
            lambda r, c: Cell(self.results(trace.data.values[r, c])),
        )
        return Scene(words, self.context, words("frame.objects", count=n), table)
