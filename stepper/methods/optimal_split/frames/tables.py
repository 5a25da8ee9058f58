"""The tables of an optimal split. Cells are worked out only when they are shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.core.trace import Lazy
from stepper.methods.optimal_split.frames.words import SplitWords
from stepper.scene.panels import (
    HEAT_CELLS,
    Cell,
    Colour,
    Formula,
    Heat,
    Label,
    Role,
    Table,
    Working,
)

Place = tuple[int, int]  # counted from 1: (start, end) in V, (k, end) in L
Marks = Mapping[Place, tuple[Role, Colour]]  # the most important last


class SplitTables:
    def __init__(self, say: SplitWords) -> None:
        self.say, self.split, self.words, self.n = say, say.split, say.words, len(say.split.data)
        self.widest = say.losses.text(self.split.total_ss * 1.000001)  # with all its decimals
        self.positions = self._names(1, self.n)
        self.levels = Lazy(self.split.k, lambda row: Label(f"k = {row + 1}"))

    def _names(self, first: int, last: int) -> Sequence[Label]:
        return Lazy(last - first + 1, lambda at: Label(self.say.name(first + at)))

    def _heads(self, *keys: str) -> list[Label]:
        return [Label(self.words(f"split.head.{key}")) for key in keys]

    def _triangle(
        self,
        name: str,
        rows: Sequence[Label],
        known: Callable[[int, int], bool],
        text: Callable[[int, int], str],
        origin: Callable[[int, int], Working],
        marks: Marks,
    ) -> Table:
        def shown(row: int, column: int) -> bool:
            return row <= column and known(row + 1, column + 1)

        def cell(row: int, column: int) -> Cell | None:
            place = row + 1, column + 1
            return Cell(text(*place), *marks.get(place, ())) if shown(row, column) else None

        focus = [*marks][:-3:-1]
        return Table(
            name,
            self.words(f"split.{name}"),
            rows,
            self.positions,
            cell,
            lambda row, column: origin(row + 1, column + 1) if shown(row, column) else None,
            [row - 1 for row, _ in focus],
            [column - 1 for _, column in focus],
            widest=self.widest,
        )

    def matrix(self, upto: int, marks: Marks) -> Table:
        """V, filled as far as the column `upto`."""
        return self._triangle(
            "matrix",
            self.positions,
            lambda _, end: end <= upto,
            lambda start, end: self.say.losses.text(self.split.variation(start, end)),
            self.say.variation,
            marks,
        )

    def losses(self, upto: Place, marks: Marks) -> Table:
        """L, filled row by row as far as the cell `upto`."""
        return self._triangle(
            "table",
            self.levels,
            lambda k, end: (k, end) <= upto and end in self.split.ends_for(k),
            lambda k, end: self.say.losses.text(self.split.losses[k - 1, end - 1]),
            self.say.cell,
            marks,
        )

    def cuts(self, marks: Marks) -> Table:
        """The cut that each cell of L chose, with a column for each k from 2."""
        say, (k, end) = self.say, [*marks][-1]

        def exists(row: int, column: int) -> bool:
            return row + 2 in self.split.ends_for(column + 2)

        def cell(row: int, column: int) -> Cell | None:
            if not exists(row, column):
                return None
            place = column + 2, row + 2
            return Cell(say.name(self.split.best_cuts(*place)[0]), *marks.get(place, ()))

        return Table(
            "cuts",
            self.words("split.cuts"),
            self._names(2, self.n),
            self.levels[1:],
            cell,
            lambda row, column: say.cell(column + 2, row + 2) if exists(row, column) else None,
            [end - 2],
            [k - 2],
            corner=self.words("split.head.upto"),
        )

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        """Evenly spread positions, and the shades of V between them."""
        ends = np.unique(np.linspace(1, self.n, HEAT_CELLS).round().astype(np.intp))
        values = np.full((len(ends), len(ends)), np.nan)
        for column, end in enumerate(ends.tolist()):
            values[: column + 1, column] = self.split.variations_to(end)[ends[: column + 1] - 1]
        return ends, 1 - 0.92 * (values / (np.nanmax(values) or 1)) ** 0.5

    def heat(self, upto: int, marks: Marks) -> Heat:
        ends, shades = self._sample
        return Heat(
            "heat",
            self.words("split.heat"),
            np.where(ends <= upto, shades, np.nan),
            [
                (int(ends.searchsorted(start)), int(ends.searchsorted(end)), "read")
                for (start, end), (role, _) in marks.items()
                if role != "new"
            ],
            lambda row, column: (
                self.say.variation(int(ends[row]), int(ends[column]))
                if row <= column and ends[column] <= upto
                else None
            ),
        )

    def candidates(self, k: int, end: int) -> Table:
        say, (before, last) = self.say, self.split.terms(k, end)
        cuts = self.split.cuts_for(k, end)
        best, *tied = map(cuts.index, self.split.best_cuts(k, end))
        compared = say.losses.telling_apart(before[best] + last[best], before + last)

        def cell(row: int, column: int) -> Cell:
            value = (before[row], last[row], before[row] + last[row])[column]
            role: Role = "rival" if column == 2 and row in tied else "plain"
            role = role if row != best else "written" if column == 2 else "read"
            decimals = compared.decimals_of(before[row] + last[row])  # alike along the row
            numbers = replace(say.losses, decimals=decimals) if compared.close_call else say.losses
            return Cell(numbers.text(value), role, k - 1)

        def explain(row: int, column: int) -> Working:
            cut = cuts[row]
            if column < 2:
                return say.variation(cut + 1, end) if column else say.cell(k - 1, cut)
            return Working(self.words("split.why.least"), [say.candidate(k, end, cut)])

        return Table(
            "candidates",
            self.words("split.candidates"),
            self._names(cuts[0], cuts[-1]),
            [Label("L"), Label("+ V"), *self._heads("total")],
            cell,
            explain,
            [best, *tied[:1]],
            [2],
            (self.n - 1, 3),
            self.words("split.head.after"),
            widest=self.widest[1:],  # the terms are mostly smaller than the whole
        )

    def values(self, end: int) -> Table:
        """The series, with the terms of V(1, end) beside it; 0 for none yet."""
        say, data = self.say, self.split.data
        deviations = say.deviations(1, max(end, 1))[:end]
        columns = [(say.values, column) for column in data.values.T]
        heads = [*map(Label, say.names.variables), *self._heads("distance")]
        if len(columns) == 1:
            heads = [Label(say.values.math(head)) for head in ("x", "(x − bar[x])^2")]
        columns.append((say.losses, (deviations**2).sum(axis=1)))

        def cell(row: int, column: int) -> Cell | None:
            numbers, values = columns[column]
            role: Role = "new" if column == len(columns) - 1 else "plain"
            return Cell(numbers.text(values[row]), role) if row < len(values) else None

        def explain(row: int, column: int) -> Working | None:
            if column >= len(data.columns):
                return say.variation(1, end) if row < end else None
            name = say.values.math("x({at})", at=say.name(row + 1))
            value = Formula(name, "", say.values.equals(data.values[row, column]))
            return Working(self.words("split.why.value"), [value])

        return Table(
            "values",
            "",
            self.positions,
            heads,
            cell,
            explain,
            [0, max(end - 1, 0)],
            [len(columns) - 1, 0],
            widest=self.widest if len(columns) == 2 else "",
        )

    def segments(self, names: Sequence[str]) -> Table:
        say, split = self.say, self.split
        keys = ["first", "last", "size", "mean", "variation"]
        if len(split.data.columns) > 1:
            keys.remove("mean")

        def limit(position: int) -> str:
            """A class of sorted values is known by its values, a segment by its objects."""
            if split.sort:
                return say.values.text(split.data.values[position - 1, 0])
            return names[position - 1]

        def cell(row: int, column: int) -> Cell:
            start, end = split.bounds[row]
            texts = {
                "first": limit(start),
                "last": limit(end),
                "size": str(end - start + 1),
                "mean": say.values.text(say.mean(start, end)[0]),
                "variation": say.losses.text(split.variation(start, end)),
            }
            return Cell(texts[keys[column]])

        return Table(
            "segments",
            self.words("split.segments"),
            Lazy(split.k, lambda row: Label(str(row + 1), row)),
            self._heads(*keys),
            cell,
            lambda row, _: say.variation(*split.bounds[row]),
        )
