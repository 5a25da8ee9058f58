"""Finding where a table starts: its title, its header and its first row."""

import re
from itertools import pairwise
from statistics import multimode
from typing import NamedTuple

from stepper.tables.grid import SAMPLE, CellGrid, fault, has_number, is_missing, is_number, is_word
from stepper.tables.naming import are_years, count_up, heads_labels, is_numeric, rise, whole_numbers


class Header(NamedTuple):
    names: list[str] | None
    top: int  # the position of its first row; what stands above is the title
    end: int  # the position of the first row of objects
    lacks_corner: bool = False


class RowPattern(NamedTuple):
    """What a typical row looks like."""

    width: int
    numeric: list[int]  # the columns that hold numbers

    def matches(self, row: list[str]) -> bool:
        return len(row) >= self.width and all(is_number(row[j]) for j in self.numeric)

    def aligned(self, row: list[str]) -> list[str]:
        """A header with its corner, which R and pandas do not print."""
        return ["", *row] if len(row) == self.width - 1 and row[0] else row

    def is_named_by(self, row: list[str]) -> bool:
        if len(row) == 1 < self.width and (self.numeric != [1] or " " in row[0]):
            return False  # a title
        names = self.aligned(row)
        cells = [names[j] for j in self.numeric if 0 < j < len(names)] or names[:1]
        complete = len(names) >= self.width and all(cells)
        return complete and any(map(is_word, cells)) and not re.match(r"#\s", row[0])


def find_header(grid: CellGrid, header: bool | None) -> Header:
    if grid.kind == "data":
        return Header(grid.rows[0], 0, 1)
    pattern = _pattern(grid)
    rows = [r if any(r[pattern.width :]) else r[: pattern.width] for r in grid.rows[:SAMPLE]]
    first = next((i for i, row in enumerate(rows) if pattern.matches(row)), len(rows) - 1)
    years = [whole_numbers([*filter(is_number, row)]) for row in rows[first : first + 2]]
    may_head = count_up(years[0]) or (rows[first][0] and heads_labels(rows[first][0]))
    has_years = may_head and are_years(years[0]) and not are_years(years[-1])
    at = None if header is False or has_years else _row_of_words(grid, rows[:first], pattern)
    is_worded = at is not None
    if at is None:
        at = first if has_years else _past_title(grid, first, pattern)
    _check_title(grid, at, header)
    if header is None and is_worded:
        _check_is_no_row(grid, at, pattern)
    elif not (_numbers_are_names(grid, at, pattern) if header is None else header):
        return Header(None, at, at)
    names = pattern.aligned(rows[at])
    has_repeats = len({*names} - {""}) < len(names) - names.count("")
    if has_repeats and at + 2 < len(grid.rows) and (grouped := _two_rows(grid, at, pattern.width)):
        return grouped
    if header is None and at + 2 < len(grid.rows):
        _check_numbering(grid, at + 1, pattern)
    return Header(names, at, at + 1, len(grid.rows[at]) < len(names))


def _pattern(grid: CellGrid) -> RowPattern:
    rows = grid.rows[:SAMPLE]
    body = [row for row in rows if has_number(row[:SAMPLE])]
    if not body:
        raise fault("no-numbers", line=grid.lines[len(rows) - 1], text=rows[-1])
    width = max(multimode(map(len, body)))
    body = [row for row in body if len(row) == width][-40:]
    columns = enumerate(zip(*body, strict=True))
    return RowPattern(width, [j for j, column in columns if is_numeric(column)])


def _row_of_words(grid: CellGrid, above: list[list[str]], pattern: RowPattern) -> int | None:
    """Which of the rows above the numbers names their columns."""
    named = [i for i, row in enumerate(above) if pattern.is_named_by(row)]
    exact = [i for i in named if len(above[i]) == pattern.width]
    if grid.spaced:  # a title may have any number of words, so only the last heading counts
        shorter = [i for i in named if len(above[i]) < pattern.width]
        named = [i for i in exact + shorter if i == len(above) - 1] or exact or shorter
    else:
        named = exact or named
    # An empty line parts a title from the header, and none parts the header from a row of units.
    joined = [a for a, b in pairwise(named) if grid.lines[b] == grid.lines[a] + 1]
    return next(iter(joined or named[-1:]), None)


def _two_rows(grid: CellGrid, at: int, width: int) -> Header | None:
    """Names that repeat under the names of their groups: Export 2020, Export 2021, Import 2020."""
    for top in (at - 1, at) if at else (at,):
        upper, lower = [row + [""] * (width - len(row)) for row in grid.rows[top : top + 2]]
        groups = [next(filter(None, upper[j::-1]), "") for j in range(width)]  # as if merged
        names = [f"{group} {name}".strip() for group, name in zip(groups, lower, strict=False)]
        numbers = [cell for cell in lower if is_number(cell)]
        are_names = top < at or not numbers or are_years(whole_numbers(numbers))
        if are_names and len(set(names)) == len(names):
            return Header(names, top, top + 2)
    return None


def _check_numbering(grid: CellGrid, at: int, pattern: RowPattern) -> None:
    """Statistical offices number the columns below the header: a, 1, 2, 3."""
    row, below = grid.rows[at], grid.rows[at + 1 : at + SAMPLE]
    cells = [cell.strip("()") for cell in row]
    numbers = whole_numbers([cell for cell in cells if is_number(cell)])
    if not (count_up(numbers) and numbers[0] <= 1 and len(cells) == pattern.width):
        return
    line, skip = grid.lines[at], grid.without(grid.lines[at])
    if 0 not in pattern.numeric and len(cells[0]) < 2 < min(len(other[0]) for other in below):
        raise fault("numbers-columns", skip, line=line, text=row)
    if len(numbers) == len(row) > 2 and _have_decimals([other[1:] for other in below]):
        raise fault("numbering", skip, {"header": True}, line=line, text=row)


def _check_is_no_row(grid: CellGrid, at: int, pattern: RowPattern) -> None:
    """Refuse to take for the header what may be a first row with a mistyped number."""
    names = pattern.aligned(grid.rows[at])
    cells = [names[j] for j in pattern.numeric]
    numbers = [cell for cell in cells if is_number(cell)]
    years = len(numbers) > 1 and are_years(whole_numbers(numbers))
    counted = pattern.numeric[:1] == [0] and is_word(cells[0]) and count_up(whole_numbers(numbers))
    alone = len(cells) == 1 and re.fullmatch(r"[-−(<>]?\d[\d.,]*\S{0,2}", cells[0])
    if (alone and not heads_labels(names[0])) or (numbers and not (years or counted)):
        line, word = grid.lines[at], next(filter(is_word, cells))
        raise fault("header-or-slip", {"header": True}, grid.without(line), line=line, cell=word)


def _check_title(grid: CellGrid, at: int, header: bool | None) -> None:
    """Refuse to pass over a line of numbers, or to take a title for the first row."""
    for row, line in zip(grid.rows[:at], grid.lines, strict=False):
        words = " ".join(row).split()[:SAMPLE]
        names_lone_row = at == len(grid.rows) - 1  # as R prints a vector
        if names_lone_row or sum(map(is_number, words)) >= max(2, len(words) / 2):
            raise fault("misfit-title", grid.without(line), line=line, text=row)
    row, line, lines = grid.rows[at], grid.lines[at], grid.lines[at : at + 3]
    apart = len(lines) == 3 and lines[1] - lines[0] > lines[2] - lines[1]
    is_phrase = len(row) == 2 and " " in row[0] and is_number(row[1])
    if header is None and grid.spaced and apart and is_phrase:
        raise fault("title-or-row", grid.without(line), {"header": False}, line=line, text=row)


def _past_title(grid: CellGrid, first: int, pattern: RowPattern) -> int:
    """With no header in words, the first line that is not plainly a title."""
    for at, row in enumerate(grid.rows[:first]):
        is_short = 2 * sum(map(bool, row)) < pattern.width
        if row[0].startswith("# ") or (is_short and any(map(is_word, row[1:]))):
            continue
        gaps = any(map(is_missing, row[1:])) or (is_missing(row[0]) and bool(row[0]))
        sentence = grid.spaced and (is_word(row[-1]) or len(row[0].split()) > 2)
        in_cells = len(row) >= pattern.width and not grid.spaced
        if in_cells or ((gaps or has_number(row)) and not sentence):
            return at
        is_label = len(row) == 1 and " " not in row[0] and 0 not in pattern.numeric
        if is_label and grid.lines[first] == grid.lines[at] + 1:
            return first if _numbers_are_names(grid, first, pattern) else at
    return first


def _numbers_are_names(grid: CellGrid, at: int, pattern: RowPattern) -> bool:
    """Whether a first row of numbers, such as `station 1993 1994`, names the columns."""
    row, line, below = grid.rows[at], grid.lines[at], grid.rows[at + 1 : at + SAMPLE]
    names = pattern.aligned(row) if 0 not in pattern.numeric and is_number(row[0]) else row
    start = next((j for j, cell in enumerate(names) if is_number(cell)), None)
    if not below or len(names) < pattern.width or start is None:
        return False
    numbers, body = whole_numbers(names[start:]), [other[start:] for other in below]
    like_years = sum(are_years(whole_numbers(other)) for other in body) if are_years(numbers) else 0
    years = are_years(numbers) and not like_years
    counted, corner = count_up(numbers) and numbers[0] <= 1, heads_labels(names[0])
    if (years and (corner or count_up(numbers))) or (corner and counted):
        return True
    unlike = start and re.sub(r"\d", "", names[0]) != re.sub(r"\d", "", below[0][0])
    rising = bool(numbers) and rise(numbers)
    is_lone_year = len(numbers) == 1 and 1900 <= numbers[0] <= 2100
    signs = [
        years and (start or rising or count_up(numbers[::-1])) and pattern.width > 1,
        is_lone_year and 2 * like_years < len(body) and line < grid.lines[at + 1],
        corner and (rising or unlike) and all(map(is_number, names[1:])),
        rising and (len(numbers) > 1 or numbers == [0]) and _have_decimals(body),
        counted and unlike and len(names[0]) > 2,
        counted and not start and len(numbers) > 2 and not whole_numbers(body[0]),
        not start and numbers[:4] == [0, 1, 2, 3],  # as pandas numbers its columns
    ]
    if any(signs):
        raise fault("header-or-row", {"header": True}, {"header": False}, line=line, text=row)
    return False


def _have_decimals(rows: list[list[str]]) -> bool:
    """Whether so many cells all have decimals that a row of whole numbers is not one of them."""
    return sum(map(len, rows)) >= 10 and not any(cell.isdigit() for row in rows for cell in row)
