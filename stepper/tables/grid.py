"""A file's cells as text, before anything is known about what they mean."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress, count
from pathlib import Path
from typing import Any

from stepper.core.errors import InputError, Renaming, reworded
from stepper.language.words import Words
from stepper.tables.cells import parse_number

Rows = list[list[str]]
Choice = dict[str, Any]  # arguments of `read_table`

MOST_ROWS, MOST_CELLS = 1_000_000, 13_000_000  # a triangle of 5,000 objects fits
SAMPLE = 200  # rows looked at to find the layout; every cell is checked later
MOST_LISTED = 50  # names in advice, which can be copied only if it is whole
ORDINARY = re.compile(r"-?[0-9]{1,20}+(?:[.,][0-9]{1,30}+)?+")
TRUTHS = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}  # as R, Excel and pandas save them
MISSING = {
    *["", "-", "–", "—", ".", "..", "...", "…", ":", "?", "*", "na", "<na>", "n/a", "n.a.", "nan"],
    *["null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?"],
}


class Unsettled(InputError):
    """Input that can be read in more than one way. Each choice is the arguments for one way."""

    def __init__(self, doubt: InputError, *choices: Choice) -> None:
        self.doubt, self.choices = doubt, choices
        super().__init__(self._message(", "))
        self.sentences = doubt.sentences

    def reworded(self, term: Renaming) -> str:
        """The options of one choice go together, as they are typed."""
        return reworded(self._message(" "), term)

    def _message(self, between: str) -> str:
        ways = (between.join(f"{key}={briefly(way[key])}" for key in way) for way in self.choices)
        return f"{self.doubt} Pass {' or '.join(ways)}."


def fault(key: str, *choices: Choice, **facts: Any) -> InputError:
    """The error that the catalogue words as `read.<key>`; with choices, it is a question."""
    listed = len(facts.get("lines") or facts.get("columns", ()))
    values = {"count": listed} | {name: _shown(name, fact) for name, fact in facts.items()}
    error = InputError(Words("en")(f"read.{key}", **values), f"read.{key}", **values)
    return Unsettled(error, *choices) if choices else error


def briefly(value: Any) -> str:
    is_long = isinstance(value, list) and len(value) > MOST_LISTED
    return f"{value[:5]!r} and {len(value) - 5:,} more" if is_long else repr(value)


def _shown(name: str, fact: Any) -> Any:
    """A line's `text` and the user's other words go in quotes. Long ones and lists are cut."""
    if name == "text" and isinstance(fact, list):
        fact = " ".join(fact).strip()
    if isinstance(fact, list):
        more = [f"… (+{len(fact) - 12})"] if len(fact) > 12 else []
        return ", ".join([*(str(_shown(name, item)) for item in fact[:12]), *more])
    if isinstance(fact, str) and name in ("text", "cell", "column", "columns", "a", "b"):
        return repr(fact if len(fact) <= 40 else fact[:39] + "…")
    return fact


class Stored(str):
    """A number that the file held as a number, so that its decimal mark is in no doubt."""


@dataclass(frozen=True)
class CellGrid:
    """Rows of stripped cells, each with the line or sheet row that it came from."""

    rows: Rows
    lines: Sequence[int] = range(1, sys.maxsize)
    separator: str | None = None  # None unless the cells were cut from text
    skipped: tuple[int, ...] = ()
    content: bytes = b""  # all of a long file, of which `rows` are only the first
    unread: int = 0  # the lines of it that follow them
    path: Path | None = None  # where just these bytes are stored, if anywhere
    # What some formats declare:
    kind: str | None = None  # "data" also says that the first row is the header
    nominal: Sequence[str] = ()  # the columns that are no measurements, even if numbers
    classes: str | None = None

    @property
    def spaced(self) -> bool:
        """Whether an empty cell leaves no trace, and a title falls apart into words."""
        return self.separator in (" ", "  ")

    def without(self, *lines: int) -> Choice:
        """The choice that leaves these lines out too."""
        return {"skip": sorted({*self.skipped, *lines})}

    def tidied(self, skipped: tuple[int, ...]) -> "CellGrid":
        """Without those lines, the empty rows and columns, and the empty cells that end a row."""
        unwanted = set(skipped)
        kept = [any(r) and n not in unwanted for r, n in zip(self.rows, self.lines, strict=False)]
        rows, lines = list(compress(self.rows, kept)), list(compress(self.lines, kept))
        if not rows:
            raise fault("empty")
        width = max(map(len, rows))
        if not any(len(row) == width and all(row) for row in rows):
            filled = {j for row in rows for j in compress(range(width), row)}
            rows = [[cell for j, cell in enumerate(row) if j in filled] for row in rows]
        if not all(map(TRUTHS.keys().isdisjoint, rows[1:SAMPLE])):
            rows = _with_truths_as_numbers(rows, width)
        for i, row in enumerate(rows):
            # A heading that ends in an empty cell is not one that lacks its corner.
            if not row[-1] and (i >= SAMPLE or not any(row[1:]) or has_number(row)):
                rows[i] = trimmed(row)
        return replace(self, rows=rows, lines=lines, skipped=skipped)


def _with_truths_as_numbers(rows: Rows, width: int) -> Rows:
    """Only in columns that are mostly such, since True may also be a name."""
    samples = (column_of(rows[1:SAMPLE], j) for j in range(width))
    flags = {j for j, own in enumerate(samples) if 2 * sum(c in TRUTHS for c in own) > len(own)}
    return [[TRUTHS.get(c, c) if j in flags else c for j, c in enumerate(row)] for row in rows]


def trimmed(row: list[str]) -> list[str]:
    return row[: max(compress(count(1), row), default=0)]


def column_of(rows: Rows, j: int) -> list[str]:
    """Past the end of its row, a cell is empty."""
    return [row[j] if j < len(row) else "" for row in rows]


def as_cell(value: Any) -> str:
    """A value from a format that has types."""
    if value is None or value != value:
        return ""
    is_text = isinstance(value, str | bool) or not is_number(str(value))
    return str(value).strip() if is_text else Stored(str(value).removesuffix(".0"))


def check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS + SAMPLE or cells > MOST_CELLS:  # with room for a title and a header
        raise fault("too-many", rows=f"{MOST_ROWS:,}", cells=f"{MOST_CELLS:,}")


@lru_cache(maxsize=4096)
def value_of(cell: str) -> float | None:
    """A cell's value under whichever decimal mark fits. Good enough to find the layout."""
    value = value_under(cell, ".")
    return value_under(cell, ",") if value is None else value


def value_under(cell: str, decimal: str) -> float | None:
    try:
        return parse_number(cell, decimal).value
    except InputError:
        return None


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    if cell[:1].isalpha() and cell[0] not in "sSｓＳ":  # sqrt(2)
        return False
    return bool(ORDINARY.fullmatch(cell)) or value_of(cell.removesuffix("%")) is not None


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_number, cells))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell))
