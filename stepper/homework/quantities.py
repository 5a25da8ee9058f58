"""Marking a task whose answer is named numbers, each worked out from the data or those before."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from stepper.homework.form import Answer
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.phrases import Statement, statements
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.rubric import R, TraceRubric
from stepper.homework.tolerance import Match, rounded, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict

Values = Mapping[str, Any]  # by the quantities' names
FEWEST_PLACES = 2  # a number with fewer is wrong, and not merely rough


@dataclass(frozen=True)
class NamedNumber:
    name: str  # as feedback prints it
    field: tuple[str, int, str]  # its place in the form: section, row and field
    value: Callable[[Values], Any] | Any  # a formula, or the values it may have, exact first
    hint: str
    places: int  # 0 for a count
    cell: tuple[int, int] | None = None  # where the field is a table
    working: str = ""
    slack: float = 0.0  # units of the last decimal by which rounding within the formula moves it

    def given(self, earlier: Values) -> list[float]:
        value = self.value(earlier) if callable(self.value) else self.value
        return [value] if isinstance(value, float) else np.ravel(value).tolist()


class RoughEntry(Entry):
    """Right work that was rounded to fewer decimals than the task asks for."""

    fit = Match.COARSE


class QuantitiesRubric(TraceRubric[R]):
    """A field is a step. A number that follows from the student's own slip still earns its mark."""

    @abstractmethod
    def quantities(self, rules: R) -> Iterator[NamedNumber]:
        """In the order of the work, with the cells of a table together."""

    @abstractmethod
    def meaning(self, statement: Statement) -> str | None:
        """The quantity that a typed statement gives; None for working that has no field."""

    @cached_property
    def _by_name(self) -> dict[str, NamedNumber]:
        return {quantity.name: quantity for quantity in self.quantities(self.rules)}

    @cached_property
    def _parts(self) -> dict[tuple[str, str], str | None]:
        return {(s.name, field.name): field.part for s in self.form.sections for field in s.fields}

    def _is_asked(self, quantity: NamedNumber, working: Collection[str]) -> bool:
        return self._parts[quantity.field[::2]] in (None, *working)

    def filled(self, numbers: Mapping[str, Numeral]) -> Answer:
        """The form with these quantities in their places."""
        answer: Answer = {}
        for name, number in numbers.items():
            if name not in self._by_name:
                raise Unreadable("meaning", text=str(name)[:40])
            (section, row, field), cell = self._by_name[name].field, self._by_name[name].cell
            rows = answer.setdefault(section, [])
            rows += [{} for _ in range(len(rows), row + 1)]
            if cell is None:
                rows[row][field] = number
            else:
                rows[row].setdefault(field, {})[cell] = number
        return answer

    def read_text(self, sheet: TypedSheet) -> Answer:
        return self.filled(self.typed(sheet))

    def typed(self, sheet: TypedSheet) -> dict[str, Numeral]:
        numbers: dict[str, Numeral] = {}

        def read(tokens: Tokens) -> None:
            if self.unnamed(sheet, tokens, numbers):
                return
            for statement in statements(tokens):
                if statement.key and (name := self.meaning(statement)) in self._by_name:
                    put(numbers, name, sheet.number(statement.values))
                    sheet.take(token for token in statement.head if token.kind not in "np")

        sheet.read_each(read)
        return numbers

    def unnamed(self, sheet: TypedSheet, line: Tokens, numbers: dict[str, Numeral]) -> bool:
        """Read a line whose numbers have no names, if it is one: a lone number is the result."""
        asked = [name for name, own in self._by_name.items() if self._is_asked(own, ())]
        if is_alone := len(asked) == len(sheet.sentences) == 1 and line.has("^=?n$"):
            put(numbers, asked[0], sheet.number(line))
        return is_alone

    def facts(self) -> Iterator[Any]:
        yield list(_worked_out(self._by_name.values()).values())

    def judge(self, answer: Answer, rules: R, follow: FollowThrough) -> Iterator[Verdict]:
        quantities = list(self.quantities(rules))
        routes = [_worked_out(quantities), _worked_out(quantities, rounding=True)]
        own: dict[str, Any] = {}  # the numbers from which the student goes on
        slips: set[float] = set()
        for (section, row, field), group in groupby(quantities, lambda quantity: quantity.field):
            rows, cells = answer.get(section, []), {each.cell: each for each in group}
            value = rows[row].get(field, {}) if row < len(rows) else {}
            given: Any = {None: value} if isinstance(value, Numeral) else value
            given = {cell: number for cell, number in given.items() if cell in cells}

            def entry(cell: Any, number: Numeral, cells: Any = cells) -> Entry:
                return self._entry(cells[cell], number, routes, own)

            first = next(iter(cells.values()))
            for verdict in self.on_table(
                self._parts[section, field], given, cells, entry, first.hint
            ):
                shown = (first.working,) if first.working else ()
                if verdict.asked and any(map(_is_guess, verdict.entries)):
                    right = sum(each.fit >= Match.SHORT for each in verdict.entries)
                    verdict = replace(verdict, credit=right / len(cells))
                yield replace(verdict, working=shown).at(section, row)
            for cell, quantity in cells.items():
                found = entry(cell, given[cell]) if cell in given else None
                is_due = self._is_asked(quantity, self.working)
                is_used = (found or is_due) and _is_used(found, follow, slips)
                own[quantity.name] = np.float64(
                    given[cell].value if is_used else quantity.given(own)[0]
                )

    def _entry(
        self, quantity: NamedNumber, number: Numeral, routes: Sequence[Values], own: Values
    ) -> Entry:
        """Against the right values, or against what the student's own numbers give."""
        places = quantity.places
        units = self.tolerance.carried + quantity.slack if places else 0.0
        margin = units * 10.0**-places
        right = [value for route in routes for value in quantity.given(route)]
        ways = (list(filter(np.isfinite, values)) for values in (right, quantity.given(own)))
        entries = [Entry(quantity.name, number, way, places, margin) for way in ways if way]
        impossible = Entry(quantity.name, number, [1e30], places)  # a mistaken rule divides by 0
        best = max(entries, key=lambda entry: entry.fit, default=impossible)
        is_short = not best.fit and FEWEST_PLACES <= (decimals := number.decimals or 0) < places
        if is_short and abs(number.value - right[0]) <= (units + 0.5) * 10.0**-decimals:
            return RoughEntry(quantity.name, number, right, places)
        return best

    def solutions(self, rules: R, working: Collection[str]) -> Iterator[Answer]:
        quantities, numbers = list(self.quantities(rules)), {}
        values = _worked_out(quantities)
        for quantity in quantities:
            if self._is_asked(quantity, working) and np.isfinite(values[quantity.name]):
                text = written(values[quantity.name], quantity.places)
                numbers[quantity.name] = Numeral(text, float(text), len(text.partition(".")[2]))
        yield self.filled(numbers)


def _is_guess(entry: Entry) -> bool:
    """A single digit is near an index, or a mean distance, too often to earn anything."""
    digits = abs(entry.number.value) * 10 ** (entry.number.decimals or 0)
    return entry.fit == Match.COARSE and digits < 10


def _is_used(entry: Entry | None, follow: FollowThrough, slips: set[float]) -> bool:
    """Once most numbers are wrong, work goes on only from one that does not look invented."""
    is_carried = any(follow.carries([entry] if entry else [], due=1))
    if entry and entry.fit:
        return True
    if entry and not follow.is_mostly_right:
        value, right = entry.number.value, entry.honest[0]
        is_near = not slips or abs(value - right) < 2 / 3 * max(abs(value), abs(right))
        is_carried = is_near and value not in {0, *slips} and follow.carries_any(entry)
    slips.add(entry.number.value if entry and is_carried else 0)
    return is_carried


def _worked_out(quantities: Iterable[NamedNumber], rounding: bool = False) -> dict[str, Any]:
    """Every value: exact, or each rounded as the task allows before the next is worked out."""
    values: dict[str, Any] = {}
    for quantity in quantities:
        value = np.float64(quantity.given(values)[0])
        values[quantity.name] = rounded(value, quantity.places) if rounding else value
    return values
