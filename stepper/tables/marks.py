"""Finding a table's one decimal mark: 6.828 may be nearly seven, or nearly seven thousand."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stepper.tables.cells import SPELLINGS
from stepper.tables.grid import Unsettled, shown, value_under
from stepper.tables.packed import Cells, split

MARK = re.compile("[.,．，]")
EITHER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")  # 1.234 or 1,234
DOTTED_DATE = re.compile(r"\d\d?\. ?\d\d?\. ?\d{4}\b")
# Only 0 and 1 matter as digits, so that even a long column has few forms.
FORM = bytes.maketrans(b"3456789", b"2222222")


def decimal_mark(
    columns: Sequence[Cells],
    separator: str | None,
    unused: Iterable[Cells] = (),
    first_row: Iterable[str] = (),
) -> str:
    """The mark that some cell proves, or else the one that nothing in the file speaks against.

    `unused` are the table's other columns of numbers.
    """
    proven, doubtful = _evidence(columns)
    marks = sorted({mark for cell in doubtful for mark in EITHER.findall(cell)})
    if proven or not marks:
        return proven or "."
    beside, _ = _evidence(unused)
    if marks == [beside]:
        return marks[0]
    forms = [set(_forms(column)) for column in columns]
    dated = any(map(DOTTED_DATE.match, first_row))
    if len(marks) == 1 and not beside and _is_decimal(marks[0], forms, separator, dated):
        return marks[0]
    typed = (cell for column in columns for cell in column[~column.stored])
    example = next(filter(_fitting_marks, typed)).translate(SPELLINGS)
    raise Unsettled(
        f"In {shown(example)}, the mark may be a decimal mark or may separate thousands.",
        *({"decimal": mark} for mark in (marks[0], ".,".replace(marks[0], ""))),
    )


def _is_decimal(mark: str, forms: list[set[str]], separator: str | None, dated: bool) -> bool:
    """Whether to trust a mark that has three digits after it wherever it stands."""
    marked = [set(filter(_fitting_marks, column)) for column in forms]
    whole = [{cell for cell in column if not MARK.search(cell)} - {"0", "1"} for column in forms]
    if (mark, separator) == (".", ","):  # unless a column runs from 963 to 1.120
        return not any(
            {"###", "#.###"} <= {re.sub(r"\d", "#", cell) for cell in column} for column in forms
        )
    # Thousands give themselves away by round endings, or by smaller whole numbers beside them.
    if all(cell.endswith("0") for column in marked for cell in column):
        return False
    if mark == ",":
        return separator == ";" and not any(map(all, zip(marked, whole, strict=True)))
    # Semicolons and dates such as 31.12.2024 go with decimal commas.
    return not (any(whole) or separator == ";" or dated)


def _evidence(columns: Iterable[Cells]) -> tuple[str | None, list[str]]:
    """The mark of the first cell that allows only one, and the cells before it that allow both."""
    doubtful: list[str] = []
    for column in columns:
        for batch in column[~column.stored].joined():
            may_be_marked = b"." in batch or b"," in batch or not batch.isascii()
            for cell in _distinct(batch) if may_be_marked else ():
                if len(marks := _fitting_marks(cell)) == 1:
                    return marks[0], doubtful
                if marks:
                    doubtful.append(cell.translate(SPELLINGS))
    return None, doubtful


def _forms(column: Cells) -> Iterator[str]:
    """Each way in which the cells are written. A stored number shows no mark."""
    for batch in column[~column.stored].joined():
        yield from _distinct(batch)
    for batch in column[column.stored].joined():
        yield from _distinct(batch.replace(b".", b""))


def _distinct(batch: bytes) -> Iterable[str]:
    return dict.fromkeys(split(batch.translate(FORM)))


def _fitting_marks(cell: str) -> list[str]:
    """The decimal marks under which a cell with a point or a comma is a number."""
    return [mark for mark in ".," if MARK.search(cell) and value_under(cell, mark) is not None]
