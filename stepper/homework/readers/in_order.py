"""Tables of numbers that are told in any layout or wording.

Such a text is laid against the right tables. Each must be there whole, by rows or by columns, with
each object beside its own numbers. The text is never marked wrong.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, permutations, product
from typing import Any, NamedTuple

from stepper.homework.form import Answer, AnswerForm, FormField, FormSection, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet, agree
from stepper.homework.readers.tokens import Token, Tokens

Place = tuple[int, Any]  # the row of the form, and the cell if the field is a table


class ToldNumber(NamedTuple):
    number: Numeral
    token: Token
    sentence: int
    names: set[str]  # the fields that are named just before it


def read_in_order(sheet: TypedSheet, form: AnswerForm, worked: Answer) -> Answer:
    """Each field of the `worked` solution that the text tells, with the text's own numbers."""
    answer = {name: [Row() for _ in rows] for name, rows in worked.items()}
    fields = [(section, field) for section in form.sections for field in section.fields]
    for section, field in fields:
        right = _numbers_of(worked.get(section.name, []), field)
        told = list(_told(sheet, [own.name for _, own in fields]))
        named = [each for each in told if each.names == {field.name}]
        own = (each for each in told if field.name in each.names or not each.names)
        alike = [each for each in own if _is_like(each.number, right.values())]
        if field.part is not None and not named and len(alike) < max(len(right) / 2, 3):
            continue  # this working is left out
        places, run = _run_in(alike, right, _orders(list(right), field))
        if any(owners := [_objects_at(place, section, field, form) for place in places]):
            _check_objects(sheet, run, owners)
        for each in named:  # a remark may repeat a number of a whole table
            if each not in (alike if len(run) >= len(right) else run):
                raise Unreadable("meaning", text=each.number.text)
        for (row, cell), each in zip(places, run, strict=True):
            sheet.take([each.token], numbers=True)
            values = answer[section.name][row]
            cells = values.get(field.name, {}) | {cell: each.number}
            values[field.name] = each.number if cell is None else cells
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
                yield ToldNumber(number, run[-1], at, names)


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
) -> tuple[list[Place], list[ToldNumber]]:
    """The last run of these numbers that has one of the orders, with that order."""
    for order in filter(None, orders):
        for start in range(len(told) - len(order), -1, -1):
            run = told[start : start + len(order)]
            if all(_is_like(x.number, [right[at]]) for at, x in zip(order, run, strict=True)):
                return order, run
    raise Unreadable("how-many", found=len(told), count=len(right))


def _objects_at(place: Place, section: FormSection, field: FormField, form: AnswerForm) -> set[int]:
    """The objects that a number of the form is about."""
    (row, cell), heads = place, getattr(field, "rows", section.heads)
    if heads == "groups":
        return {*cell}
    head = heads[cell[0] if cell else row] if heads else None
    return {at for at, name in enumerate(form.objects) if name == head}


def _check_objects(sheet: TypedSheet, run: list[ToldNumber], owners: list[set[int]]) -> None:
    """Objects stand before their own numbers, or after them, or all in a header."""
    first, last = run[0].sentence, run[-1].sentence
    first -= first > 0 and not sheet.sentences[first - 1][1].flat.has("n")
    ids, gaps = {each.token.id for each in run}, [list[int]()]
    for token in sum((tokens.flat for _, tokens in sheet.sentences[first : last + 1]), Tokens()):
        if token.id in ids:
            gaps.append([])
        elif not token.doubtful:
            gaps[-1] += token.members
    everyone = list(range(len(sheet.labels)))
    for gap, header in product(gaps, (everyone, everyone[1:], everyone[:-1])):
        gap[: len(header)] = [] if gap[: len(header)] == header else gap[: len(header)]
    ways = [[*owners, {*gaps[-1]}], [set(), *owners]]
    if not any(all(map(_lists_some, gaps, way)) for way in ways):
        raise Unreadable("rows")


def _lists_some(listed: list[int], objects: set[int]) -> bool:
    return objects.issuperset(listed) and all(a != b for a, b in pairwise(listed))
