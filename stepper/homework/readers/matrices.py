"""Typed tables: a row for each object, or distances as cells, a square or a triangle."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain

from stepper.core.data import Floats
from stepper.homework.form import Group
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.readers.statements import labelled, object_row, statements
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import Between, Cells, as_cells, by_shape
from stepper.homework.readers.wording import MERGING


def sides_of(subject: Tokens) -> list[Group]:
    """The two clusters in `(1, {2, 4})`, `(35)1` or `AB`."""
    subject = subject[0].inner if subject.has("^b[=:]") else subject[:-1]
    sides = subject.groups if subject.members else []
    return [(row,) for row in sides[0]] if len(sides) == 1 else sides


def cells_in(sheet: TypedSheet, tokens: Tokens, newest: Group = ()) -> list[Between]:
    """Cells such as `d(1, {2, 4}) = 8.12`, or a row such as `from A: 5 to B, 7 to C`."""
    cells: list[Between] = []
    if not (any(token.key for token in tokens) or tokens.flat.has("n.*n")):
        return cells
    for key, _, subject, values in statements(sheet, tokens):
        if key == "d" and subject.has("[=:]$") and len(sides := sides_of(subject)) == 2:
            cells.append(Between(sides[0], sides[1], sheet.number(values)))
            sheet.take(subject[:-1])
    lead, row = labelled(sheet.rest(tokens))
    lead = lead or (newest if all(len(other) == 1 for other, _ in row) else ())
    is_step = tokens.has(r"\+") or tokens.says(MERGING)
    if lead and len(row) > 1 and not is_step and len({lead, *dict(row)}) > len(row):
        sheet.guess("cell")
        cells += [Between(lead, other, sheet.number(pair[1:])) for other, pair in row]
        sheet.take(tokens.only("onb"))
    return cells


def named_cells(sheet: TypedSheet, tokens: Tokens) -> list[Between]:
    """Only the cells that are written as `d(A, B) = 2`."""
    runs = tokens.find("w(?:b|[oc])=n")
    return cells_in(sheet, Tokens(token for run in runs if run[0].key for token in run))


def typed_matrix(
    sheet: TypedSheet, clusters: Collection[Group], named: Mapping[str, Group] | None = None
) -> list[Between]:
    """The matrix that starts at the line which is being read, if one does."""
    ahead = sheet.sentences[sheet.place : sheet.place + len(clusters) + 1]
    lines = [tokens.spelt_out(named) if named else tokens for _, tokens in ahead]
    header = [] if lines[0].has(r"\+") else lines[0].only("onb").groups
    is_header = len(header) == len(set(header) & set(clusters)) >= max(len(clusters) - 1, 1)
    for skip in (1, 0) if is_header else (0,):
        rows: dict[Group, list[Numeral]] = {}
        for line in lines[skip : skip + len(clusters)]:
            head = line[:1].groups
            if len(head) != 1 or head[0] not in clusters or line[1:].has("[^-n|:;,]"):
                break
            rows.setdefault(head[0], min(sheet.readings(line[1:]), key=len, default=[]))
        has_zeros = all(0 in [number.value for number in numbers] for numbers in rows.values())
        if len(rows) >= len(clusters) - skip and (skip or has_zeros):
            with suppress(Unreadable):
                cells = by_shape(header if skip else list(rows), rows)
                sheet.take(sum(lines[: len(rows) + skip], Tokens()), numbers=True)
                return cells
    return []


def check_given(sheet: TypedSheet, points: Floats | None, distances: Floats | None) -> None:
    """Tick off what only repeats the task: `A(1, 3)`, and distances between objects."""

    def check(tokens: Tokens) -> None:
        for run in tokens.find("(?:o|^n)=?b") if points is not None else ():
            if any(is_at(x, points, run[0].members) for x in sheet.readings(run[1:])):
                sheet.take(run[1:], numbers=True)
        if distances is not None:
            objects = [(row,) for row in range(len(distances))]
            if tokens.has("[=:]w[boc]=n"):  # the distance may be a step's own number, too
                sheet.skipped.append(Unreadable("remark", sheet.line))
            for left, right, number in typed_matrix(sheet, objects) or named_cells(sheet, tokens):
                block = distances[list(left)][:, list(right)]
                if not is_near(number, [block.mean(), block.min()]):
                    sheet.objections.append(Unreadable("term", sheet.line, text=number.text))

    sheet.read_each(check)


def is_at(numbers: list[Numeral], points: Floats | None, rows: Group) -> bool:
    """Whether the numbers are the coordinates of this one object."""
    point = points[rows[0]] if points is not None and len(rows) == 1 else ()
    return len(numbers) == len(point) > 0 and all(map(is_near, numbers, point))


def typed_table(sheet: TypedSheet, width: int) -> Cells:
    """A row of numbers for each object, with or without its label; or the same by columns."""
    n = len(sheet.labels)
    named, bare = [list[Numeral]() for _ in range(n)], list[Tokens]()

    def read(tokens: Tokens) -> None:
        row, rest = object_row(tokens)
        parts = [(x[0].members, x) for x in tokens.find("o[^o]+") if x.flat.has("n")]
        parts = labelled(tokens)[1] or parts if row is None else [((row,), tokens[:1] + rest)]
        count = len(tokens.only("n"))
        is_list = count in (width, n, n * width) if tokens.has("^n") else False
        is_list = is_list or (tokens.has("(?:n[,;w]?){3}") and count == n > width)
        if is_list or not parts or tokens.has("ow?o"):
            is_remark = tokens.has("w{3}") and len(tokens.flat.only("n")) == 1
            bare.extend([tokens] if tokens.flat.only("n") and not is_remark else [])
            return
        for rows, part in parts if sum(map(len, named)) < n * width else ():
            numbers = part[1:].flat.only("n")  # the row may begin with its data and working
            own = sheet.numbers(numbers, width) or sheet.numbers(numbers[-width:], width, 1)
            named[rows[0]] += own
            if sheet.labels.are_numbers and tokens.has("w"):
                sheet.guess("rows")
            sheet.take(part[:1])

    sheet.read_each(read)
    if all(len(own) == width for own in named):
        return as_cells(chain(*named), width)
    bare = bare[-1:] if width == 1 and all(len(line.only("n")) == n for line in bare) else bare
    is_plain = not any(named) and (width == 1 or len(bare) == n)  # there is one way to read it
    if is_plain and (numbers := sheet.numbers(sum(bare, Tokens()), n * width)):
        return as_cells(numbers, width)
    found = sum(map(len, named)) + len(sum(bare, Tokens()).flat.only("n"))
    raise Unreadable("rows" if found == n * width else "how-many", found=found, count=n * width)
