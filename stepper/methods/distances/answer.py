"""Marking a first distance matrix. A step is a cell, in reading order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from stepper.homework.form import Answer, AnswerForm, FormSection, TableField, first_row
from stepper.homework.notes import Note, Unreadable
from stepper.homework.readers.matrices import cells_in, typed_matrix
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.statements import labelled
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import Between, Cells, matrix_of
from stepper.homework.readers.wording import DISTANCE
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import Reader, TraceRubric, Way
from stepper.homework.tolerance import places_for, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict, missing, on_entries

SPELLINGS = {"d": DISTANCE}
PAIR_AND_NUMBER = "(?:o[-,;w]?o|[ob])w{0,2}[:=;]?n(?:;?n$)?"  # over kinds of token: A-B: 3.61


class DistancesRubric(TraceRubric[Preparation]):
    spellings = SPELLINGS

    def prepare(self) -> None:
        self.source = GivenTable(self.trace.arguments, self.tolerance)
        self.rules = self.source.recipe
        self.exact = self.source.matrices(self.rules)[0]
        self.places = max(places_for(self.exact), places_for(self.trace.source.shown(self.exact)))
        self.objects = [(row,) for row in range(len(self.labels))]

    def make_form(self) -> AnswerForm:
        cell = self.source.symbol + "({row}, {column}) = {value}"
        table = TableField(
            "distances", rows="groups", columns="groups", shape="upper", cell=cell, separator="\n"
        )
        return AnswerForm(self.labels.names, [FormSection("matrix", [table])])

    def readers(self) -> Sequence[Reader]:
        return [self._typed, self.in_order]

    def _typed(self, sheet: TypedSheet) -> Answer:
        cells = Cells()

        def read(tokens: Tokens) -> None:
            found = typed_matrix(sheet, self.objects) or cells_in(sheet, tokens)
            lead, row = labelled(rest := sheet.rest(tokens))
            if lead and rest.has("o.*n.*o"):  # from A it is 5 to B
                found.append(Between(lead, row[0][0], sheet.number(rest)))
                sheet.take(rest.only("o"))
            for run in sheet.rest(rest).find(PAIR_AND_NUMBER):
                rows = run[:-1].only("ob").members
                found.append(Between(rows[:1], rows[1:], sheet.number(run[-1:])))
                sheet.take(run)
            _fill(cells, found, self.exact[0, 0])

        sheet.read_each(read)
        return {"matrix": [{"distances": cells} if cells else {}]}

    def read_values(self, values: Any) -> Answer:
        cells = _fill({}, matrix_of(self.labels, values, self.objects), self.exact[0, 0])
        return {"matrix": [{"distances": cells} if cells else {}]}

    def facts(self) -> list[Any]:
        return [*self.source.facts(), self.exact, self.exact**2]

    def judge(self, answer: Answer, rules: Preparation, follow: FollowThrough) -> Iterator[Verdict]:
        matrices, margin = self.source.matrices(rules), self.margin if rules.scale else 0.0
        cells, names = first_row(answer, "matrix")["distances"], self.labels.names
        for a, b in combinations(range(len(names)), 2):
            name, honest = f"{self.source.symbol}({names[a]}, {names[b]})", matrices[:, a, b]
            if (a, b) in cells:
                entry = Entry(name, cells[a, b], honest, self.places, margin)
                yield on_entries([entry], "hint.distance").at("matrix")
            else:
                yield missing(f"{name} = {written(honest[0], self.places)}", "incomplete")

    def mistakes(self, rules: Preparation) -> Iterator[Way[Preparation]]:
        # Here the metric is the whole task, so getting it wrong costs in every cell.
        return (replace(way, once=way.mistake == "wrong-sd") for way in self.source.mistakes(rules))

    def solutions(self, rules: Preparation, working: Collection[str]) -> Iterator[Answer]:
        exact, pairs = self.source.matrices(rules)[0], combinations(range(len(self.labels)), 2)
        yield {"matrix": [{"distances": {pair: self.rounded(exact[pair]) for pair in pairs}}]}

    def task(self) -> list[Note]:
        return [Note("task.distances"), *self.source.task(), Note("task.hand-in.cells")]


def _fill(cells: Cells, found: Sequence[Between], diagonal: float) -> Cells:
    for left, right, number in found:
        if len(left) != 1 or len(right) != 1 or (left == right and number.value != round(diagonal)):
            raise Unreadable("cell")
        if left != right:
            put(cells, tuple(sorted(left + right)), number)
    return cells
