"""Marking a standardised table. A step is a column."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Answer, AnswerForm, Cells, FormSection, TableField, first_row
from stepper.homework.notes import Note, Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.matrices import typed_table
from stepper.homework.readers.phrases import statements
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import table_of
from stepper.homework.readers.wording import CENTRE, any_of
from stepper.homework.recipes import GivenTable, Preparation, scaled_tables
from stepper.homework.rubric import TraceRubric, Way, mistaken
from stepper.homework.tolerance import written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict

SPELLINGS = {  # the names of a column's mean, ends and spread
    "mean": f"{CENTRE}|μ",
    "end": any_of("min* max*"),
    "spread": any_of(
        r"s²? sd std σ²? ranges?(?!s?\sfrom) devia* var(?:ian*)?"
        " odch* abw* standardab* směr* 标准差"
    ),
    "working": any_of("z sums? squares? total"),
}
AFTERWARDS = any_of("new now check")  # then the mean is 0 and the spread 1


class StandardiseRubric(TraceRubric[Preparation]):
    places, spellings = 2, SPELLINGS

    def prepare(self) -> None:
        self.data, self.source = self.trace.data, GivenTable(self.trace.arguments, self.tolerance)
        self.rules = self.source.recipe

    def make_form(self) -> AnswerForm:
        names, variables = self.data.names, self.data.variables
        table = TableField("scaled", rows=names, columns=variables, line="{row}: {cells}")
        return AnswerForm(names, [FormSection("table", [table])])

    def read_text(self, sheet: TypedSheet) -> Answer:
        self._check_summaries(sheet)
        cells = self._by_variable(sheet) or typed_table(sheet, len(self.data.columns))
        return {"table": [{"scaled": cells}]}

    def _by_variable(self, sheet: TypedSheet) -> Cells:
        """A line for each variable, which begins with its name. A header keeps their order."""
        names, lines = [*self.data.variables], dict[int, Tokens]()
        for line, tokens in sheet.sentences:
            head, colon, _ = line.text.partition(":")
            if colon and head in names and len(tokens[1:].as_numbers().only("n")) == len(self.data):
                lines[names.index(head)] = tokens
            if sorted(heads := line.text.split()) == sorted(names) and heads != names:
                raise Unreadable("rows", line)
        if len(lines) < len(names):
            return {}
        sheet.take(token for tokens in lines.values() for token in tokens)
        columns = {
            j: sheet.numbers(own[1:].as_numbers(), len(self.data)) for j, own in lines.items()
        }
        return {(i, j): number for j, own in columns.items() for i, number in enumerate(own)}

    def retold(self, sheet: TypedSheet) -> Answer:
        self._check_summaries(sheet)
        if self._by_variable(sheet):  # it can be read alone
            return {}
        right = self.solution["table"][0]["scaled"]
        cells = Retelling(sheet).table([Due(at, x, at[:1], at[:1]) for at, x in right.items()])
        return {"table": [{"scaled": cells}]}

    def _check_summaries(self, sheet: TypedSheet) -> None:
        given, _, means, *spreads = self.source.facts()
        ends = [given.min(axis=0), given.max(axis=0)]
        rights: dict[str, Any] = {"mean": means, "spread": spreads, "end": ends}

        def check_summary(tokens: Tokens) -> None:
            numbers = [token.text for token in tokens.flat.only("n")]
            if numbers in (["0", "1"], ["0,1"]) and tokens.has("^[^o]*w.*w.*w[^o]*$"):
                return sheet.take(tokens)  # the new mean and spread, or the new ends
            for own in () if tokens.says(AFTERWARDS) else statements(tokens):
                is_working = own.head.has("o.?$") or own.head.says("(?i)sums?|squared")
                is_summary = own.key in rights and not is_working
                if is_summary and len(own.values.only("n")) <= len(self.data.columns):
                    sheet.verify(own.values, np.ravel(rights[own.key]))

        sheet.read_each(check_summary)

    def read_values(self, values: Any) -> Answer:
        table = table_of(values, self.data.names, self.data.variables, len(self.data.columns))
        return {"table": [{"scaled": table}]}

    def facts(self) -> list[Any]:
        given = self.source.given.values
        gaps = given - given.mean(axis=0)
        sums = [given.sum(axis=0), (gaps**2).sum(axis=0)]
        return [*self.source.facts(), gaps, gaps**2, given - given.min(axis=0), *sums, 1]

    def _tables(self, rules: Preparation) -> Floats:
        given = self.source.given.values
        given = given.T if rules.transposed else given
        tables = np.array(scaled_tables(given, rules.scale, rules.ddof, self.tolerance))
        return tables.transpose(0, 2, 1) if rules.transposed else tables

    def judge(self, answer: Answer, rules: Preparation, follow: FollowThrough) -> Iterator[Verdict]:
        tables, cells = self._tables(rules), first_row(answer, "table")["scaled"]

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            name = f"z({self.data.names[cell[0]]}, {self.data.variables[cell[1]]})"
            return Entry(name, number, tables[:, *cell], self.places)

        for column, scale in enumerate(zip(self.trace.offsets, self.trace.units, strict=True)):
            due = [(row, column) for row in range(len(self.data))]
            own = {cell: cells[cell] for cell in due if cell in cells}
            (verdict,) = self.on_table(None, own, due, entry, f"hint.{self.rules.scale}")
            offset, unit = (written(x, self.places + 1) for x in scale)
            yield replace(verdict, working=(f"z = (x − {offset}) / {unit}",)).at("table")

    def mistakes(self, rules: Preparation) -> Iterator[Way[Preparation]]:
        for way in self.source.scaling_mistakes(rules):
            yield replace(way, once=way.mistake == "wrong-sd")
        if len(self.data.columns) > 1:
            yield mistaken(replace(rules, transposed=True), "table-transposed")

    def solutions(self, rules: Preparation, working: Collection[str]) -> Iterator[Answer]:
        cells = {cell: self.rounded(z) for cell, z in np.ndenumerate(self._tables(rules)[0])}
        yield {"table": [{"scaled": cells}]}

    def task(self) -> list[Note]:
        return [*self.source.task(), Note("task.hand-in.table")]
