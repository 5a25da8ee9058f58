"""Marking a first distance matrix. A step is a cell, in reading order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from stepper.homework.form import Answer, AnswerForm, Cells, FormSection, TableField, first_row
from stepper.homework.notes import Note, Unreadable
from stepper.homework.readers.matrices import sides_of, typed_matrix
from stepper.homework.readers.phrases import statements
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import Between, matrix_of, number_of
from stepper.homework.readers.wording import DISTANCE
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import TraceRubric, Way
from stepper.homework.tolerance import places_for, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict, missing, on_entries

SPELLINGS = {"d": DISTANCE}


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

    def read_text(self, sheet: TypedSheet) -> Answer:
        cells = Cells()

        def read(tokens: Tokens) -> None:
            found = typed_matrix(sheet, self.objects, {})
            for said in statements(sheet.rest(tokens)):
                if len(sides := sides_of(said.objects or said.subject)) == 2:
                    found.append(Between(sides[0], sides[1], sheet.number(said.values)))
                    sheet.take(said.objects or said.subject)
            _fill(cells, found, self.exact[0, 0])

        _fill(cells, self._bare_matrix(sheet), self.exact[0, 0])
        sheet.read_each(read)
        return {"matrix": [{"distances": cells} if cells else {}]}

    def _bare_matrix(self, sheet: TypedSheet) -> list[Between]:
        """Take a square or a triangle that has no heads."""
        lines = [own.as_numbers() for _, own in sheet.sentences if own.as_numbers().has("n")]
        if any(line.has("[^n,;]") for line in lines):
            return []
        rows = [[x.text for x in min(sheet.readings(line), key=len, default=[])] for line in lines]
        try:
            cells = matrix_of(self.labels, rows, self.objects)
        except Unreadable:
            return []
        sheet.take(token for line in lines for token in line)
        is_square = {*map(len, rows)} == {len(self.objects)}
        diagonal = ((own, rows[own[0]][own[0]]) for own in self.objects if is_square)
        return cells + [Between(own, own, number_of(text)) for own, text in diagonal]

    def retold(self, sheet: TypedSheet) -> Answer:
        """A matrix or a named cell can be read alone, so neither is retold."""
        self._bare_matrix(sheet)
        sheet.read_each(lambda _: typed_matrix(sheet, self.objects, {}))
        sheet.read_each(lambda tokens: sheet.take(sum(tokens.find("q[bc]=n"), Tokens())))
        right = self.solution["matrix"][0]["distances"]
        dues = {at: Due(at, number, at, at) for at, number in right.items()}
        square = [dues[min(at), max(at)] for at in permutations(range(len(self.labels)), 2)]
        cells = (text := Retelling(sheet)).table([*dues.values()], square)
        for said in text.rest:  # a second value for a cell
            is_cell = len(said.beside) == 2 or said.statement.values.has("^n.*n")
            if is_cell and said.number.value != round(self.exact[0, 0]):
                raise Unreadable("cell")
        return {"matrix": [{"distances": cells}]}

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
