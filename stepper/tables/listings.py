"""Data as books list them in running text: points, values, or distances pair by pair."""

import re
from itertools import combinations

from stepper.tables.grid import Rows, fault, is_number, is_word

LONGEST = 100_000  # characters; running text is typed, not exported
BETWEEN = r"[\s,;]*(?:and )?"
NAME = r"[^\s,;:=(){}\[\]]"
POINT = re.compile(rf"{BETWEEN}({NAME}*) ?[:=]? ?[(\[]([^()\[\]\n,;]+[,;][^()\[\]\n]+)[)\]]")
VALUE = rf"({NAME}+?(?:,\d+)?)(?=\.?(?:[\s,;]|$))"
PAIR = re.compile(
    rf"{BETWEEN}(?:[dD]\(({NAME}+) ?[,;] ?({NAME}+)\)|d?([A-Z])([A-Z])|d(\d)(\d)) ?= ?{VALUE}"
)
NAMED_VALUE = re.compile(rf"{BETWEEN}({NAME}+) ?= ?{VALUE}")
NAMED_ROW = re.compile(rf"({NAME}+) ?(?:=|:\s)\s*(.+)")  # not a time of day
ENCLOSED = re.compile(r"(?:\w+ ?= ?)?([({\[])([^(){}\[\]\n]+)[)}\]]\.?")


def listed(text: str, separator: str | None, decimal: str | None) -> Rows:
    """The rows of a text that is nothing but such a list; otherwise none."""
    if separator not in (None, ",", ";"):
        return []
    if len(points := _all(POINT, text)) > 1:  # A = (2, 10), B = (2, 5)
        return [[name, *coordinates_of(cells)] for name, cells in points]
    if len(text) > LONGEST:
        return []
    if vector := _r_vector(text):
        return [[value] for value in vector]
    if found := ENCLOSED.fullmatch(text.strip()):
        if found[1] == "[" and ";" in found[2]:  # MATLAB's [1 2; 3 4]
            return _if_numbers([cells_of(row) for row in found[2].split(";")], 0)
        return _if_numbers([[cell] for cell in cells_of(found[2])], 0)  # {2, 4, 10}
    if (pairs := _all(PAIR, text)) and (square := _square(pairs)):  # d(A, B) = 2, AC = 5
        return square
    lines = [NAMED_ROW.fullmatch(line.strip()) for line in text.strip().splitlines()]
    named = [(line[1], line[2]) for line in lines if line] if all(lines) else []
    if len(dict(named)) < len(named):  # labels such as k=1 and k=2
        return []
    if named and all(re.fullmatch(r"-?\d+,\d+", cells) for _, cells in named):
        if separator != "," and decimal is None:
            raise fault("comma", {"separator": ","}, {"decimal": ","}, text=named[0][1])
        return [[name, *([cells] if decimal == "," else cells.split(","))] for name, cells in named]
    if len(values := _all(NAMED_VALUE, text)) > 1:  # A = 1, B = 4
        return values
    if len(named) == 1:  # x = 1, 2, 5
        return _if_numbers([[cell] for cell in cells_of(named[0][1])], 0)
    return _if_numbers([[name, *cells_of(cells)] for name, cells in named], 1)  # A: 1, 1


def coordinates_of(text: str) -> list[str]:
    return [cell.strip() for cell in text.split(";" if ";" in text else ",")]


def _r_vector(text: str) -> list[str]:
    """R prints a vector on lines that each start with the position of their first value."""
    values: list[str] = []
    for position, *cells in filter(None, map(str.split, text.splitlines())):
        if position != f"[{len(values) + 1}]" or not cells or any(map(is_word, cells)):
            return []
        values += cells
    return values


def _all(pattern: re.Pattern[str], text: str) -> Rows:
    """What each match holds, if the matches make up the whole text."""
    rows, end = [], 0
    while found := pattern.match(text, end):
        rows.append([part for part in found.groups() if part is not None])
        end = found.end()
    return [] if not rows or text[end:].strip(" \r\n.,;") else rows


def cells_of(text: str) -> list[str]:
    """Commas part the cells only where neither semicolons nor spaces do."""
    text = text.strip().rstrip(".")
    return re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", text) else ",", text)


def _if_numbers(rows: Rows, start: int) -> Rows:
    return rows if all(is_number(cell) for row in rows for cell in row[start:]) else []


def _square(pairs: Rows) -> Rows:
    """The labelled matrix; none for labels that only look like pairs, such as NY and CA."""
    names = list(dict.fromkeys(name for *two, _ in pairs for name in two))
    cells = {frozenset((a, b)): value for a, b, value in pairs if a != b}
    if len(cells) < len(pairs) or len(pairs) < len(names):
        return []
    if absent := [pair for pair in combinations(names, 2) if frozenset(pair) not in cells]:
        raise fault("pair-missing", a=absent[0][0], b=absent[0][1])
    rows = ([a, *(cells.get(frozenset((a, b)), "0") for b in names)] for a in names)
    return [["", *names], *rows]
