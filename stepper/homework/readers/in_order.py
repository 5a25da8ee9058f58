"""Tables of numbers that are told in any layout or wording.

Such a text is laid against the right tables. Each must be there whole, by rows or by columns, with
its objects in the task's order. The text is never marked wrong.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import permutations
from typing import Any, NamedTuple

from stepper.homework.form import Answer, AnswerForm, FormField, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet, agree
from stepper.homework.readers.tokens import Tokens

Place = tuple[int, Any]  # the row of the form, and the cell if the field is a table


class ToldNumber(NamedTuple):
    number: Numeral
    token: Tokens
    sentence: int
    names: set[str]  # the fields that are named just before it


def read_in_order(sheet: TypedSheet, form: AnswerForm, worked: Answer) -> Answer:
    """Each field of the `worked` solution that the text tells, with the text's own numbers."""
    answer = {name: [Row() for _ in rows] for name, rows in worked.items()}
    fields = [(section.name, field) for section in form.sections for field in section.fields]
    for section, field in fields:
        right = _numbers_of(worked.get(section, []), field)
        told = list(_told(sheet, [own.name for _, own in fields]))
        named = [each for each in told if each.names == {field.name}]
        if field.part is not None and not named:  # working may be left out
            continue
        own = (each for each in told if field.name in each.names or not each.names)
        alike = [each for each in own if _is_like(each.number, right.values())]
        run = _run_in(alike, right, _orders(list(right), field))
        _check_objects(sheet, [each.sentence for each in run.values()])
        for each in named:  # a remark may repeat a number of a whole table
            if each not in (alike if len(run) == len(right) else run.values()):
                raise Unreadable("meaning", text=each.number.text)
        for (row, cell), each in run.items():
            sheet.take(each.token, numbers=True)
            cells = answer[section][row].get(field.name, {}) | {cell: each.number}
            answer[section][row][field.name] = each.number if cell is None else cells
    return answer


def _numbers_of(rows: list[Row], field: FormField) -> dict[Place, Numeral]:
    values = ((at, row[field.name]) for at, row in enumerate(rows) if field.name in row)
    tables = ((at, value if isinstance(value, dict) else {None: value}) for at, value in values)
    return {(at, cell): number for at, table in tables for cell, number in table.items()}


def _told(sheet: TypedSheet, fields: Collection[str]) -> Iterator[ToldNumber]:
    for at, (_, tokens) in enumerate(sheet.sentences):
        for run in sheet.rest(tokens.flat).find("[^n]*n"):
            names = {token.key for token in run if token.key in fields}
            for number in next(iter(sheet.readings(run)), []):
                yield ToldNumber(number, run[-1:], at, names)


def _is_like(number: Numeral, rights: Iterable[Numeral]) -> bool:
    """Roughly, since the judge has the last word."""
    return any(agree(number, x) or abs(number.value - x.value) <= abs(x.value) / 50 for x in rights)


def _orders(places: list[Place], field: FormField) -> Iterator[list[Place]]:
    if getattr(field, "shape", "") == "upper":  # as a square, in which each cell stands twice
        objects = sorted({row for _, cell in places for row in cell})
        yield [(0, tuple(sorted(pair))) for pair in permutations(objects, 2)]
    yield sorted(places)
    yield sorted(places, key=lambda place: place[1][::-1] if place[1] else place)
    for column in (0, 1):  # of two shares, one may be enough
        yield [place for place in places if place[1] and place[1][1] == column]


def _run_in(
    told: list[ToldNumber], right: dict[Place, Numeral], orders: Iterable[list[Place]]
) -> dict[Place, ToldNumber]:
    """The last run of these numbers that has one of the orders."""
    for order in filter(None, orders):
        for start in range(len(told) - len(order), -1, -1):
            run = list(zip(order, told[start:], strict=False))
            if all(_is_like(each.number, [right[place]]) for place, each in run):
                return dict(run)
    raise Unreadable("how-many", found=len(told), count=len(right))


def _check_objects(sheet: TypedSheet, sentences: list[int]) -> None:
    """Those that stand with the numbers, or just above them, must come in order."""
    passage = sheet.sentences[max(sentences[0] - 1, 0) : sentences[-1] + 1]
    named = [*dict.fromkeys(x for _, tokens in passage for x in tokens.flat.only("o").members)]
    if sentences[1:] and named != sorted(named):
        raise Unreadable("rows")
