"""Finding where a table starts: its title, its header and its first row."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from stepper.core.errors import InputError
from stepper.tables.grid import (
    SAMPLE,
    Grid,
    Unsettled,
    has_number,
    is_half,
    is_missing,
    is_number,
    is_word,
    shown,
)
from stepper.tables.naming import KEY, THING, are_years, count_up, rise, whole_numbers

SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # such as #DIV/0!


@dataclass(frozen=True)
class Pattern:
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


def find_header(grid: Grid, header: bool | None) -> tuple[list[str] | None, int]:
    """The column names, if there are any, and the position of the first row below them."""
    pattern = _pattern(grid)
    rows = [row if any(row[pattern.width :]) else row[: pattern.width] for row in grid.top]
    first = next((i for i, row in enumerate(rows) if pattern.matches(row)), len(rows))
    named = [i for i in range(first) if pattern.is_named_by(rows[i]) and header is not False]
    exact = [i for i in named if len(rows[i]) == pattern.width]
    shorter = [i for i in named if len(rows[i]) < pattern.width]
    if grid.spaced:  # a title may have any number of words, so only the last heading counts
        named = [i for i in exact + shorter if i == first - 1] or exact or shorter
    else:
        named = exact or named
    if named:
        at = named[0]
        for above, below in pairwise(named):  # an empty line parts a title from the header
            if grid.lines[below] > grid.lines[above] + 1 and above == at:
                at = below
        _check_title(grid, at, header)
        if header is None:
            _check_is_no_row(grid, at, pattern)
    else:
        at = _past_title(grid, first, pattern)
        _check_title(grid, at, header)
        if not (_numbers_are_names(grid, at, pattern) if header is None else header):
            return None, at
    if at + 1 == len(grid.rows):
        raise InputError(f"Line {grid.lines[at]} is a header with no rows below it.")
    names = pattern.aligned(rows[at])
    while len(names) > pattern.width and not names[-1]:
        names = names[:-1]
    return names, at + 1


def _pattern(grid: Grid) -> Pattern:
    rows = grid.top
    body = [row for row in rows if has_number(row[:SAMPLE])]
    if not body:
        raise InputError(
            f"The table has no numbers: in line {grid.lines[len(rows) - 1]}, for one, "
            f"column {len(rows[-1])} is {shown(rows[-1][-1])}."
        )
    widths = Counter(map(len, body))
    width = max(widths, key=lambda width: (widths[width], width))
    body = [row for row in body if len(row) == width][-max(2, 20_000 // width) :]
    columns = enumerate(zip(*body, strict=True))
    return Pattern(width, [j for j, column in columns if is_half(is_number, column)])


def _check_is_no_row(grid: Grid, at: int, pattern: Pattern) -> None:
    """Refuse to take for the header what may be a first row with a mistyped number."""
    names = pattern.aligned(grid.top[at])
    cells = [names[j] for j in pattern.numeric]
    numbers = [cell for cell in cells if is_number(cell)]
    years = len(numbers) > 1 and are_years(whole_numbers(numbers))
    counted = pattern.numeric[:1] == [0] and is_word(cells[0]) and count_up(whole_numbers(numbers))
    alone = len(cells) == 1 and re.fullmatch(r"[-−(<>]?\d[\d.,]*\S{0,2}", cells[0])
    spoilt = alone or all(map(SHEET_ERROR.fullmatch, cells))
    if (spoilt and not _heads_labels(names[0])) or (numbers and not (years or counted)):
        word = next(filter(is_word, cells))
        raise Unsettled(
            f"Line {grid.lines[at]} may be the header, or a row in which {shown(word)} is not a "
            "number.",
            {"header": True},
            {"header": False},
            grid.without(grid.lines[at]),
        )


def _heads_labels(corner: str) -> bool:
    return bool(not corner or KEY.fullmatch(corner) or THING.fullmatch(corner))


def _check_title(grid: Grid, at: int, header: bool | None) -> None:
    """Refuse to pass over a line of numbers, or to take a title for the first row."""
    for row, line in zip(grid.top[:at], grid.lines, strict=False):
        words = " ".join(row).split()[:SAMPLE]
        if sum(map(is_number, words)) >= max(2, len(words) / 2):
            doubt = f"Line {line} ({shown(' '.join(row))}) does not fit the rows below it."
            raise Unsettled(f"{doubt} Correct it, unless it is a title.", grid.without(line))
    row, lines = grid.rows[at], grid.lines[at : at + 3]
    apart = len(lines) == 3 and lines[1] - lines[0] > lines[2] - lines[1]
    if header is None and grid.spaced and apart and len(row) == 2 and is_number(row[1]):
        doubt = f"Line {lines[0]} ({shown(' '.join(row))}) may be a title or the first row."
        if " " in row[0]:
            raise Unsettled(doubt, grid.without(lines[0]), {"header": False})


def _past_title(grid: Grid, first: int, pattern: Pattern) -> int:
    """With no header in words, the first line that is not plainly a title."""
    for at, row in enumerate(grid.top[:first]):
        if row[0].startswith("# "):
            continue
        gaps = any(map(is_missing, row[1:])) or (is_missing(row[0]) and bool(row[0]))
        sentence = grid.spaced and (is_word(row[-1]) or len(row[0].split()) > 2)
        in_cells = len(row) >= pattern.width and not grid.spaced
        if in_cells or ((gaps or has_number(row)) and not sentence):
            return at
        is_label = len(row) == 1 and " " not in row[0] and 0 not in pattern.numeric
        if (
            is_label
            and at + 1 == first < len(grid.rows)
            and grid.lines[first] == grid.lines[at] + 1
        ):
            return at if not _numbers_are_names(grid, first, pattern) else first
    return min(first, len(grid.rows) - 1)


def _numbers_are_names(grid: Grid, at: int, pattern: Pattern) -> bool:
    """Whether a first row of numbers, such as `station 1993 1994`, names the columns."""
    row, below = grid.rows[at], list(grid.rows.only(slice(at + 1, at + SAMPLE)))
    names = pattern.aligned(row) if 0 not in pattern.numeric and is_number(row[0]) else row
    if not below or len(names) != pattern.width:
        return False
    labelled = not is_number(names[0])
    numbers, body = whole_numbers(names[labelled:]), [row[labelled:] for row in below]
    years = are_years(numbers) and not any(are_years(whole_numbers(row)) for row in body)
    counted, corner = count_up(numbers) and numbers[0] <= 1, _heads_labels(names[0])
    if (years and count_up(numbers)) or (corner and rise(numbers) and (years or counted)):
        return True
    unlike = labelled and re.sub(r"\d", "", names[0]) != re.sub(r"\d", "", below[0][0])
    if pattern.width == 1:
        likely = numbers == [0] and _have_decimals(body)  # pandas numbers its columns from 0
    elif not (numbers and rise(numbers)):
        newest_first = years and rise(numbers[::-1]) and (labelled or count_up(numbers[::-1]))
        likely = newest_first or (corner and unlike and all(map(is_number, names[1:])))
    elif years or corner or (len(numbers) > 1 and _have_decimals(body)):
        likely = True
    elif labelled:
        likely = counted and unlike and len(names[0]) > 2
    else:
        likely = counted and len(numbers) > 2 and not whole_numbers(body[0])
        likely = likely or numbers[:4] == [0, 1, 2, 3]
    if likely:
        raise Unsettled(
            f"Line {grid.lines[at]} ({shown(' '.join(row))}) may name the columns or be a row.",
            {"header": True},
            {"header": False},
        )
    return False


def _have_decimals(rows: list[list[str]]) -> bool:
    """Whether so many cells all have decimals that a row of whole numbers is not one of them."""
    return sum(map(len, rows)) >= 10 and not any(cell.isdigit() for row in rows for cell in row)
