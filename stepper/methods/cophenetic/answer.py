"""Marking a cophenetic correlation: the heights of the pairs, the sums, and r."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from stepper.core.data import Floats, is_list
from stepper.homework.form import Answer, AnswerForm, FormSection, NumberField, TableField
from stepper.homework.notes import Note, Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.quantities import NamedNumber, QuantitiesRubric, Values
from stepper.homework.readers.matrices import typed_matrix
from stepper.homework.readers.phrases import Statement
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.values import Between, matrix_of, number_of
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import Way, mistaken
from stepper.homework.tolerance import places_for, rounded, written
from stepper.measures.cophenetic import PairSums
from stepper.methods.cophenetic.trace import GivenTree

PRINTED = {"mean_d": "mean(d)", "mean_c": "mean(c)", "dd": "Sdd", "cc": "Scc", "dc": "Sdc"}
SPELLINGS = {
    "mean_d": r"(?i:mean)(?:\(d\)|[ _](?:of )?d\b| distance)",
    "mean_c": r"(?i:mean)(?:\(c\)|[ _](?:of )?c\b| height| cophenetic distance)",
    **{key: rf"S_?(?:{key}|{key[::-1]})" for key in ("dd", "cc", "dc")},
    "cell": r"(?:[cCth]|coph|d_?[cT])(?= ?\(|_?[A-Z\d]{2}\b)",
    "r": r"[rRc](?= ?[=:])|(?i:CP?CC|[ck]orrela\w+|korela\w+)|相关系数",
}
MISTAKES = ("half-heights", "merge-numbers", "whole-matrix", "r-squared", "covariance-for-r")


@dataclass(frozen=True)
class CopheneticRules:
    recipe: Preparation
    slip: str | None = None


class CopheneticRubric(QuantitiesRubric[CopheneticRules]):
    spellings, usual, places = SPELLINGS, ("matrix",), 3

    def prepare(self) -> None:
        self.source = GivenTable(self.trace.arguments, self.tolerance)
        self.rules, self.tree = CopheneticRules(self.source.recipe), self.trace.tree
        self.height_places = places_for(self.tree.levels)
        names = self.labels.names
        self.cells: dict[Any, str] = {
            (i, j): f"c({names[i]}, {names[j]})" for i, j in combinations(range(len(names)), 2)
        }
        self.objects = [(row,) for row in range(len(names))]

    def make_form(self) -> AnswerForm:
        matrix = TableField(
            "heights",
            part="matrix",
            label=Note("form.cophenetic.heights"),
            rows="groups",
            columns="groups",
            shape="upper",
            cell="c({row}, {column}) = {value}",
            separator="\n",
        )
        sums = [
            NumberField(key, f"\n{name} = ", part="sums", label=Note(f"form.cophenetic.{key}"))
            for key, name in PRINTED.items()
        ]
        r = NumberField("r", "\nr = ", label=Note("form.cophenetic.r"))
        sections: dict[str, Any] = {"matrix": [matrix], "sums": sums, "result": [r]}
        return AnswerForm(self.labels.names, [FormSection(*each) for each in sections.items()])

    def typed(self, sheet: TypedSheet) -> dict[str, Numeral]:
        """A matrix is taken out first. One that repeats the distances is only working."""
        found, distances = list[Between](), self.source.matrices(self.rules.recipe)[0]

        def read_matrix(_: object) -> None:
            cells = typed_matrix(sheet, self.objects, {})
            if not all(abs(distances[a[0], b[0]] - x.value) < 0.051 for a, b, x in cells):
                found.extend(cells)

        sheet.read_each(read_matrix)
        return self._with_cells(super().typed(sheet), found)

    def _with_cells(self, numbers: dict[str, Numeral], cells: list[Between]) -> dict[str, Numeral]:
        for left, right, number in cells:
            if (pair := tuple(sorted(left + right))) not in self.cells:
                raise Unreadable("cell")
            put(numbers, self.cells[pair], number)
        return numbers

    def meaning(self, statement: Statement) -> str | None:
        if statement.key == "cell":
            return self.cells.get(tuple(sorted(statement.subject[:1].members)))
        return PRINTED.get(statement.key, "r")

    def read_values(self, values: Any) -> Answer:
        """r, the matrix, or both as SciPy's `cophenet` returns them."""
        r, matrix = (None, values) if is_list(values) else (values, None)
        if isinstance(values, tuple) and len(values) == 2 and not is_list(values[0]):
            r, matrix = values
        numbers = {} if r is None else {"r": number_of(r)}
        if getattr(matrix, "shape", None) == (len(self.cells),):
            matrix = squareform(matrix)
        cells = [] if matrix is None else matrix_of(self.labels, matrix, self.objects)
        return self.filled(self._with_cells(numbers, cells))

    def facts(self) -> Iterator[Any]:
        (d, c), sums = self.tree.cophenetic_pairs(), self.trace.sums
        x, y = d - sums.mean_d, c - sums.mean_c
        yield from (*super().facts(), *self.source.facts(), d, x, y, x * x, y * y, x * y)
        yield [d.sum(), c.sum(), d @ d, c @ c, d @ c, len(d), np.sqrt(sums.dd * sums.cc)]
        for count in (1, len(d), len(d) - 1):
            yield from (np.divide(sums[2:], count), np.sqrt(np.divide(sums[2:4], count)))

    def _heights(self, slip: str | None) -> Floats:
        linkage = self.tree.to_linkage()
        if slip == "half-heights":
            linkage[:, 2] /= 2
        elif slip == "merge-numbers":
            linkage[:, 2] = np.arange(1, len(linkage) + 1)
        return GivenTree(self.trace.source, linkage).cophenetic_pairs()[1]

    def quantities(self, rules: CopheneticRules) -> Iterator[NamedNumber]:
        slip, places = rules.slip, self.height_places
        exact = [squareform(each, checks=False) for each in self.source.matrices(rules.recipe)]
        tables = [*exact, *(rounded(each, places) for each in exact)]

        def total(known: Values, key: str) -> list[float]:
            c = np.array([known[name] for name in self.cells.values()])
            if slip == "whole-matrix":
                both = ([squareform(x).ravel() for x in (d, c)] for d in tables)
                return [getattr(PairSums.of(*pair), key) for pair in both]
            return [getattr(PairSums.of(d.copy(), c.copy()), key) for d in tables]

        def correlation(known: Values) -> Any:
            sums = PairSums(*(known[name] for name in PRINTED.values()))
            if slip == "covariance-for-r":
                return sums.dc / len(self.cells)
            return sums.correlation ** (2 if slip == "r-squared" else 1)

        # Each of the terms of a sum may be rounded, and so may the distances that go into it.
        right, count = self.trace.sums, len(self.cells)
        blur = 10.0**-places * (0.0 if (tables[len(exact)] == exact[0]).all() else 1.0)
        drift = 10.0 ** -places_for(right.dd) * np.sqrt(count)
        if rules.recipe.scale:
            blur *= self.tolerance.blur
        r_slack = 1e3 * (blur / np.sqrt(right.dd) + drift / np.sqrt(right.dd * right.cc)) / 2
        for (pair, name), height in zip(self.cells.items(), self._heights(slip), strict=True):
            place = ("matrix", 0, "heights")
            yield NamedNumber(name, place, height, "hint.cophenetic.heights", places, pair)
        for key, name in PRINTED.items():
            own = places_for(getattr(self.trace.sums, key))
            slack = 0 if key.startswith("mean") else np.sqrt(count)
            value, hint = partial(total, key=key), "hint.cophenetic.sums"
            yield NamedNumber(name, ("sums", 0, key), value, hint, own, slack=slack)
        yield NamedNumber(
            "r", ("result", 0, "r"), correlation, "hint.cophenetic.r", 3, slack=r_slack
        )

    def mistakes(self, rules: CopheneticRules) -> Iterator[Way[CopheneticRules]]:
        # Other distances give much the same r, so they are named only if nothing else fits.
        for way in self.source.mistakes(rules.recipe):
            if way.rules.transposed:  # such a table has other objects, so any number might fit
                continue
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once, rare=True)
        yield from (mistaken(replace(rules, slip=slip), slip) for slip in MISTAKES)

    def task(self) -> list[Note]:
        """The tree is stated, so that no tie and no slip in building it can matter."""
        tree, notes = self.tree, [Note("task.cophenetic.r"), *self.source.task()]
        for (left, right), level in zip(tree.joins, tree.levels, strict=True):
            groups = " + ".join(self.labels.show(tree.members_of(node)) for node in (left, right))
            height = written(level, self.height_places)
            notes.append(Note("task.cophenetic.join", groups=groups, height=height))
        notes += [Note("rule.cophenetic"), *self.working_to_show()]
        return [*notes, Note("task.hand-in.named", names="r")]
