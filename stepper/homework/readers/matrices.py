"""Typed tables: a row for each object, or distances as cells, a square or a triangle."""

from collections.abc import Collection
from contextlib import suppress
from itertools import chain

from stepper.homework.form import Cells, Group, as_cells
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Named, Tokens
from stepper.homework.readers.values import Between, by_shape


def sides_of(tokens: Tokens) -> list[Group]:
    """The two clusters in `(1, {2, 4})`, `(35)1` or `AB`."""
    items = tokens.only("obc")
    while len(items) == 1 and items[0].inner:
        items = items[0].inner
    sides = [tuple(sorted(group)) for t in items for group in t.groups or [t.members] if group]
    return [(row,) for row in sides[0]] if len(sides) == 1 else sides


def typed_matrix(sheet: TypedSheet, clusters: Collection[Group], named: Named) -> list[Between]:
    """Take the matrix that starts at the line which is being read, if one does."""
    lines = [tokens for _, tokens in sheet.sentences[sheet.place : sheet.place + len(clusters) + 1]]
    header = [] if lines[0].has(r"\+") else lines[0].spelt_out(named).groups
    is_header = len(header) == len(set(header) & set(clusters)) >= max(len(clusters) - 1, 1)
    for skip in (1, 0) if is_header else (0,):
        rows: dict[Group, list[Numeral]] = {}
        for line in lines[skip : skip + len(clusters)]:
            head, cells = line[:1].spelt_out(named).groups, line[1:].as_numbers()
            if len(head) != 1 or head[0] not in clusters or cells.has("[^-n|:;,]"):
                break
            rows.setdefault(head[0], min(sheet.readings(cells), key=len, default=[]))
        has_zeros = all(0 in [number.value for number in numbers] for numbers in rows.values())
        if len(rows) >= len(clusters) - skip and any(rows.values()) and (skip or has_zeros):
            with suppress(Unreadable):
                found = by_shape(header if skip else list(rows), rows)
                sheet.take(chain(*lines[: len(rows) + skip]))
                return found
    return []


def object_row(tokens: Tokens) -> tuple[int | None, Tokens]:
    """A line that begins with one object and names no other: the object, and what follows."""
    for lead in tokens.runs("^[wqc]?[ob]"):
        rest = tokens[lead.stop :].as_numbers()
        if len(rows := tokens[lead][-1].members) == 1 and not rest.has("[ob]"):
            return rows[0], rest
    return None, tokens


def typed_table(sheet: TypedSheet, width: int) -> Cells:
    """A row of numbers for each object, with or without its label."""
    n, rows, bare = len(sheet.labels), dict[int, list[Numeral]](), list[Tokens]()
    for _, tokens in sheet.sentences:
        row, rest = object_row(sheet.rest(tokens))
        if row is not None and row not in rows and (numbers := sheet.numbers(rest, width)):
            rows[row] = numbers
            sheet.take(tokens)
        elif rest.as_numbers().has("[np]") and not rest.has("[wt]{2}"):
            bare.append(sheet.rest(tokens).as_numbers())
    if len(rows) == n:
        return as_cells(chain(*(rows[row] for row in range(n))), width)
    loose = sum(bare, Tokens())
    is_plain = not (rows or loose.has("o")) and (width == 1 or len(bare) == n)
    if is_plain and (numbers := sheet.numbers(loose, n * width)):
        return as_cells(numbers, width)
    found = len(rows) * width + len(loose.flat.only("n"))
    raise Unreadable("rows" if found == n * width else "how-many", found=found, count=n * width)
