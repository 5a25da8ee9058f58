"""Turning cells into numbers: 6.828 may be nearly seven, or nearly seven thousand."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.tables.grid import Stored, fault, is_missing, value_under

Columns = Sequence[Sequence[str]]
MARK = re.compile("[.,．，]")


def proven_mark(columns: Columns, separator: str | None = None) -> str | None:
    """The decimal mark of the first cell that allows only one, such as 15,76 or 0.5."""
    text = " ".join(["", *chain.from_iterable(columns), ""]) if separator == "," else ""
    if "." in text and not re.search(r"[,．，]| \d{3} |\.\d+\.", text):  # nothing like 963 or "1,5"
        return "."
    fitting = map(_fitting_marks, _marked(columns))
    return next((marks[0] for marks in fitting if len(marks) == 1), None)


def decimal_mark(columns: Columns, separator: str | None, others: Columns = ()) -> str:
    """The mark that some cell proves, here or in the table's `others` columns of numbers."""
    if proven := proven_mark(columns, separator):
        return proven
    if not (doubtful := list(filter(_fitting_marks, _marked(columns)))):
        return "."
    marks = sorted({"," if "," in cell or "，" in cell else "." for cell in doubtful})
    if marks == [proven_mark(others) or _customary_mark(columns, separator, doubtful)]:
        return marks[0]
    choices = ({"decimal": mark} for mark in (marks[0], ".,".replace(marks[0], "")))
    raise fault("thousands", *choices, cell=doubtful[0])


def _customary_mark(columns: Columns, separator: str | None, doubtful: list[str]) -> str | None:
    """The mark that goes with the separator, unless the cells look like thousands."""
    forms = [{re.sub(r"\d", "#", c) for c in column if c not in ("0", "1")} for column in columns]
    if separator == ",":  # 963 beside 1.120
        return None if any({"###", "#.###"} <= column for column in forms) else "."
    is_round = all(cell.endswith("0") for cell in doubtful)
    is_mixed = any(len({"," in form for form in column if "#" in form}) > 1 for column in forms)
    return "," if separator == ";" and not (is_round or is_mixed) else None


def _marked(columns: Columns) -> Iterable[str]:
    marked = (column for column in columns if MARK.search("".join(column)))
    return (c for c in chain.from_iterable(marked) if MARK.search(c) and not isinstance(c, Stored))


def _fitting_marks(cell: str) -> list[str]:
    return [mark for mark in ".," if value_under(cell.removesuffix("%"), mark) is not None]


def numbers_in(cells: Sequence[str], decimal: str) -> Floats:
    """The cells' values, with NaN for what is missing and infinity for what is no number."""
    text = "".join(cells)
    if re.fullmatch(rf"[-+eE0-9{decimal}]*+", text):
        with suppress(ValueError):  # plain numbers need no more than Python's own reading
            pointed = [cell.replace(",", ".") for cell in cells] if "," in text else cells
            return np.fromiter(map(float, pointed), float, len(cells))
    in_percent = "%" in text
    return np.array([_value(cell, decimal, in_percent) for cell in cells], float)


def _value(cell: str, decimal: str, in_percent: bool) -> float:
    if is_missing(cell):
        return np.nan
    bare = cell.removesuffix("%")
    value = value_under(bare, "." if isinstance(cell, Stored) else decimal)
    lacks_percent = in_percent and value and bare == cell  # 0.05 beside 5% may be either
    return np.inf if value is None or lacks_percent else value


def not_a_number(cell: str, decimal: str, line: int, column: str | int) -> InputError:
    """Why `numbers_in` found no number in this cell."""
    reason = "formula" if cell.startswith("=") else "mark" if _fitting_marks(cell) else "text"
    reason = reason if value_under(cell, decimal) is None else "percent"
    return fault(f"cell-{reason}", line=line, column=column, cell=cell, mark=decimal)


def compact(values: Floats) -> np.ndarray:
    """Whole numbers as integers, so that they show as they were typed."""
    if (values.flat[:2] % 1).any() or max(values.max(), -float(values.min())) >= 2**53:
        return values.astype(float, copy=False)
    whole = values.astype(np.int64, copy=False)
    return whole if whole is values or (whole == values).all() else values
