"""A file's cells as text, before anything is known about what they mean."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, islice
from typing import Any

import numpy as np

from stepper.core.errors import InputError
from stepper.tables.cells import parse_number
from stepper.tables.packed import Rows

MOST_ROWS, MOST_CELLS = 1_000_000, 13_000_000  # a triangle of 5,000 objects fits
SAMPLE = 200  # rows looked at to find the layout; every cell is checked later
ORDINARY = re.compile(r"-?[0-9]{1,20}+(?:[.,][0-9]{1,30}+)?+")
MISSING = {"", "-", "–", "—", ".", "..", "…", "?", "*", "na", "n/a", "n.a.", "nan", "null", "#n/a"}


class Unsettled(InputError):
    """Input that can be read in more than one way. Each choice is the arguments for one way."""

    def __init__(self, doubt: str, *choices: dict[str, Any]) -> None:
        self.doubt, self.choices = doubt, choices
        ways = (", ".join(f"{key}={value!r}" for key, value in way.items()) for way in choices)
        super().__init__(f"{doubt} Pass {' or '.join(ways)}.")


@dataclass(frozen=True)
class Grid:
    """Rows of stripped cells, each with the line or sheet row that it came from."""

    rows: Rows
    lines: list[int]
    separator: str | None = None  # None in a workbook
    skipped: tuple[int, ...] = ()

    @cached_property
    def top(self) -> list[list[str]]:
        """The rows from which the layout is found."""
        return list(self.rows.only(slice(SAMPLE)))

    @property
    def spaced(self) -> bool:
        """Whether an empty cell leaves no trace, and a title falls apart into words."""
        return self.separator in (" ", "  ")

    def without(self, *lines: int) -> dict[str, Any]:
        """The arguments that leave these lines out too."""
        return {"skip": sorted({*self.skipped, *lines})}

    def tidied(self) -> "Grid":
        """Without the empty rows, the empty columns and the empty cells that end a row."""
        kept = self.rows.counts > 0
        if not kept.any():
            raise InputError("There is no table to read: the input is empty.")
        written = self.rows.only(kept).without_empty_columns()
        rows = written.trimmed()
        widths = rows.widths.copy()
        for i in np.flatnonzero((widths < written.widths)[:SAMPLE]).tolist():
            # A heading that ends in an empty cell is not one that lacks its corner.
            if widths[i] > 1 and not has_number(rows[i]):
                widths[i] = written.widths[i]
        lines = list(compress(self.lines, kept.tolist()))
        return replace(self, rows=replace(rows, widths=widths), lines=lines)


def check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS + SAMPLE:  # with room for a title and a header
        raise InputError(f"The table has more than {MOST_ROWS:,} rows, which is the limit.")
    if cells > MOST_CELLS:
        raise InputError(f"The table has more than {MOST_CELLS:,} cells, which is the limit.")


@lru_cache(maxsize=4096)
def value_of(cell: str) -> float | None:
    """A cell's value under whichever decimal mark fits. Good enough to find the layout."""
    if ORDINARY.fullmatch(cell) and "," not in cell:
        return float(cell)
    value = value_under(cell, ".")
    return value_under(cell, ",") if value is None else value


def value_under(cell: str, decimal: str) -> float | None:
    try:
        return parse_number(cell, decimal).value
    except InputError:
        return None


def is_number(cell: str) -> bool:
    return ORDINARY.fullmatch(cell) is not None or value_of(cell) is not None


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_number, cells))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell))


def is_half(holds: Callable[[str], bool], cells: Sequence[str]) -> bool:
    """Whether something holds of at least half of the cells. It stops when that is clear."""
    half = (len(cells) + 1) // 2
    return len(list(islice(filter(holds, cells), half))) == half


def shown(cell: str) -> str:
    """A cell as messages quote it."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")
