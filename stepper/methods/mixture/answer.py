"""The answer to an EM task: its fields, its solution and its known mistakes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations
from math import isclose
from typing import Any

import numpy as np

from stepper.homework.form import (
    Answer,
    AnswerForm,
    Cells,
    FormSection,
    Row,
    TableField,
    as_cells,
    numbered,
)
from stepper.homework.notes import Note, Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, agree, put
from stepper.homework.rubric import Way, mistaken
from stepper.homework.tolerance import written
from stepper.methods.mixture.judging import (
    SYMBOLS,
    MixtureJudge,
    MixtureRules,
    covariance_cells,
    log_densities,
    powered,
)
from stepper.methods.mixture.reading import (
    SPELLINGS,
    EstimateReader,
    Estimates,
    estimates_of,
    retold_estimates,
)


class MixtureRubric(MixtureJudge):
    spellings = SPELLINGS
    usual = ("responsibilities",)

    def make_form(self) -> AnswerForm:
        data, components = self.fit.data, numbered(self.fit.k)
        spreads = [f"{data.variables[a]}, {data.variables[b]}" for a, b in self.spreads]
        columns = {
            "weights": [""],
            "means": data.variables,
            "variances": spreads if len(spreads) > 1 else [""],
        }
        fields = [
            TableField(
                "responsibilities",
                "\nr:\n",
                part="responsibilities" if self.fit.iterations else None,
                rows=data.names,
                columns=components,
                line="{row}: {cells}",
            )
        ]
        for name, symbol in SYMBOLS.items():
            rows, line = (
                components[: self.shapes[name][0]],
                "({cells})" if len(columns[name]) > 1 else "{cells}",
            )
            part = None if self.fit.iterations else ""
            fields.append(
                TableField(
                    name,
                    f"\n{symbol}: ",
                    part=part,
                    rows=rows,
                    columns=columns[name],
                    line=line,
                    between=", ",
                )
            )
        moments = ["ln L₀", "ln L₁"]
        fields.append(
            TableField(
                "log_likelihood", part="log_likelihood", rows=moments, line="{row} = {cells}"
            )
        )
        return AnswerForm(data.names, [FormSection("iteration", fields)], data=data)

    @property
    def _counts(self) -> dict[str, list[int]]:
        """How many numbers a quantity may be written with."""
        counts = {name: [rows * columns] for name, (rows, columns) in self.shapes.items()}
        if self.fit.k == 2:  # the second responsibility is what the first leaves
            counts["responsibilities"].append(len(self.points))
        return counts | {"variances": list(self._variance_lists()), "log_likelihood": [1, 2]}

    def _variance_lists(self) -> dict[int, list[tuple[int, int, int]]]:
        """The cells that a list of each length gives. It may spell out what the model fixes."""
        shapes = covariance_cells(self.points.shape[1])
        lists = [
            [(j, *cell) for j in range(count) for cell in shapes[name]]
            for name in list(shapes)[list(shapes).index(self.kind.shape) :]
            for count in (self.shapes["variances"][0], self.fit.k)
        ]
        return {len(cells): cells for cells in lists}

    def read_text(self, sheet: TypedSheet) -> Answer:
        return self._answer(EstimateReader(sheet, self.fit.k, self._counts).read())

    def retold(self, sheet: TypedSheet) -> Answer:
        text = Retelling(sheet)
        working = [*self.working, *(said.statement.key for said in text.said)]
        return {"iteration": [retold_estimates(text, self._row(self.rules, working))]}

    def read_values(self, values: Any) -> Answer:
        return self._answer(estimates_of(self.fit.data, values, self.fit.k, self._counts))

    def _answer(self, found: Estimates) -> Answer:
        row: Row = {}
        for name, lists in found.items():
            tables = [self._cells(name, numbers) for numbers in lists]
            # Students copy the start out, above their answer or below it.
            for table in [table for table in tables if not self._is_start(name, table)] or tables:
                for cell, number in table.items():
                    put(row.setdefault(name, {}), cell, number)
        return {"iteration": [row]}

    def _cells(self, name: str, numbers: list[Numeral]) -> Cells:
        rows, columns = self.shapes[name]
        if name in ("weights", "responsibilities"):
            for number in numbers:
                if number.value < 0 or (name == "weights" and number.value > 1):
                    raise Unreadable("share", text=number.text)
        if name == "log_likelihood" and len(numbers) == 1:  # whichever of the two was meant
            levels = [x.value for x in self._row(self.rules, [name])[name].values()]
            return {(int(np.abs(np.subtract(levels, numbers[0].value)).argmin()), 0): numbers[0]}
        if name == "responsibilities" and len(numbers) < rows * columns:
            numbers = [x for one in numbers for x in (one, self.rounded(1 - one.value, 1))]
        if name != "variances":
            return as_cells(numbers, columns)
        cells: Cells = {}
        for (j, a, b), number in zip(self._variance_lists()[len(numbers)], numbers, strict=True):
            own = (0, 0) if a == b and len(self.spreads) == 1 else (a, b)
            if own in self.spreads:
                put(cells, (j % rows, self.spreads.index(own)), number)
            elif not agree(number, self.rounded(0)):
                raise Unreadable("meaning", text=number.text)
        return cells

    def facts(self) -> Iterator[Any]:
        """Densities and their weighted sums, the sums of the M step, and standard deviations."""
        densities = np.exp(log_densities(self.points, self.start, 1))
        shares, new = self._shares(self.start, self.rules)[0], self._iterated(self.rules)[1]
        yield from (self.points, *self.start, *new, densities, densities * self.start.weights)
        yield from (
            densities @ self.start.weights,
            shares,
            shares.sum(axis=0),
            shares.T @ self.points,
        )
        yield from (np.sqrt(np.abs(each.covariances)) for each in (self.start, new))
        yield new.covariances * shares.sum(axis=0)[:, None, None]

    def other_ways(self, answer: Answer) -> Iterator[Way[MixtureRules]]:
        for order in islice(permutations(self.rules.order), 1, 24):
            yield Way(replace(self.rules, order=order))

    def mistakes(self, rules: MixtureRules) -> Iterator[Way[MixtureRules]]:
        # Wrong numbers do not show how the student numbered the components.
        for order in dict.fromkeys([rules.order, self.rules.order, self.rules.order[::-1]]):
            own = replace(rules, order=order)
            for into, out in [(2, 1), (0.5, 1), (1, 0.5), (2, 0.5)]:
                yield mistaken(replace(own, power_in=into, power_out=out), "sd-for-variance")
            yield mistaken(replace(own, weighs=False), "weights-left-out")
            yield mistaken(replace(own, normalises=False), "not-normalised")
            yield mistaken(replace(own, old_means=True), "old-mean-in-variance")

    def solutions(self, rules: MixtureRules, working: Collection[str]) -> Iterator[Answer]:
        yield {"iteration": [self._row(rules, working)]}

    def _row(self, rules: MixtureRules, working: Collection[str]) -> Row:
        (shares, new), row = self._iterated(rules), Row()
        if "responsibilities" in working or not self.fit.iterations:
            row["responsibilities"] = {c: self.rounded(x, 1) for c, x in np.ndenumerate(shares)}
        shown = new._replace(covariances=powered(new.covariances, rules.power_out))
        for name, values in zip(SYMBOLS, shown, strict=True) if self.fit.iterations else ():
            cells = np.ndindex(self.shapes[name])
            row[name] = {cell: self.rounded(values[self._place(name, cell)]) for cell in cells}
        if "log_likelihood" in working:
            models = [self.start, new] if self.fit.iterations else [self.start]
            levels = (self.rounded(self._level(model, rules)) for model in models)
            row["log_likelihood"] = as_cells(levels, 1)
        return row

    def task(self) -> list[Note]:
        start = {
            name: "; ".join(
                _stated(part[self._place(name, cell)], self.places)
                for cell in np.ndindex(self.shapes[name])
            )
            for name, part in zip(SYMBOLS, self.start, strict=True)
        }
        notes = [
            Note("task.mixture" if self.fit.iterations else "task.e-step", k=self.fit.k),
            *self.source.task(),
        ]
        if self.points.shape[1] > 1 or self.kind.pooled:
            notes.append(Note(f"task.covariance.{self.kind.name}"))
        notes.append(Note("task.start-mixture", **start))
        if "responsibilities" in self.working or not self.fit.iterations:
            notes.append(Note("task.hand-in.responsibilities"))
        if self.fit.iterations:
            notes.append(Note("task.hand-in.estimates"))
        return notes + self.working_to_show("responsibilities")


def _stated(value: float, places: int) -> str:
    """A starting value, as a fraction where decimals would change it: thirds must add up to 1."""
    text, fraction = written(value, places), Fraction(value).limit_denominator(100)
    return str(fraction) if not isclose(float(text), value) and isclose(fraction, value) else text
