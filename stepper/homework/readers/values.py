"""Answers that are given as Python values."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from stepper.core.data import is_default, is_list
from stepper.homework.form import Cells, Group, as_cells
from stepper.homework.notes import SheetLine, Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers.labels import Labels

T = TypeVar("T")


class Between(NamedTuple):  # the distance between two clusters
    left: Group
    right: Group
    number: Numeral


def items_of(given: Any) -> list[Any]:
    if not is_list(given):
        raise Unreadable("shape")
    given = given.values() if isinstance(given, Mapping) else given
    return list(given.to_numpy() if hasattr(given, "to_numpy") else given)


def fields_of(given: Any, n: int, *keys: str) -> dict[str, Any]:
    """By their keys; in order, in a tuple that begins with n labels; or the first alone."""
    if isinstance(given, tuple) and given and is_list(given[0]) and len(items_of(given[0])) == n:
        return dict(zip(keys, given, strict=False))
    if not (isinstance(given, Mapping) and given.keys() & keys):
        return {keys[0]: given}
    if given.keys() - keys:
        raise Unreadable("keys", keys=", ".join(keys))
    return dict(given)


def each_item(items: Iterable[Any], read: Callable[[Any], T]) -> list[T]:
    """Read the items of a list, and give whatever cannot be read its place."""
    found: list[T] = []
    for number, item in enumerate(items, 1):
        try:
            found.append(read(item))
        except Unreadable as fault:
            fault.line = SheetLine(number, str(item))
            raise
    return found


def is_blank(cell: Any) -> bool:
    return str(cell).strip() in ("", "-", ".", "x", "*", "None", "nan")


def number_of(given: Any) -> Numeral:
    if (number := numeral(given)) is None:
        raise Unreadable("number", text=str(given).strip()[:40])
    return number


def numbers_of(given: Any, *counts: int) -> list[Numeral]:
    """The numbers of a nested list, of which there must be one of `counts`."""
    found = [x for i in items_of(given) for x in numbers_of(i)] if is_list(given) else None
    numbers = [number_of(given)] if found is None else found
    if counts and len(numbers) not in counts:
        raise Unreadable("how-many", found=len(numbers), count=counts[0])
    return numbers


def table_of(given: Any, names: Sequence[str], columns: Sequence[str], *widths: int) -> Cells:
    """A row for each name, as wide as one of `widths`. It may be given column by column."""
    for axis, heads in enumerate((names, columns)[: len(getattr(given, "axes", ()))]):
        if sorted(map(str, own := given.axes[axis])) == sorted(heads) and not is_default(own):
            given = given.set_axis(own.astype(str), axis=axis).reindex(heads, axis=axis)
    numbers, n = numbers_of(given, *(len(names) * width for width in widths)), len(names)
    rows = items_of(given) if is_list(given) else []
    if len(rows) != n and rows and all(is_list(row) and len(items_of(row)) == n for row in rows):
        return {(i, j): number for (j, i), number in as_cells(numbers, n).items()}
    return as_cells(numbers, len(numbers) // n)


def by_shape(header: Sequence[Group], rows: dict[Group, list[Numeral]]) -> list[Between]:
    """Whichever shape has rows of these lengths: square, or a triangle with or without diagonal."""
    order = list(dict.fromkeys([*(set(list(rows)[:1]) - set(header)), *header, *rows])).index
    for sides in ([-1, 0, 1], [-1, 1], [-1, 0], [-1], [0, 1], [1]):  # of the diagonal
        columns = {r: [c for c in header if np.sign(order(c) - order(r)) in sides] for r in rows}
        if all(len(columns[row]) == len(rows[row]) for row in rows):
            cells = [Between(r, *x) for r in rows for x in zip(columns[r], rows[r], strict=True)]
            if len({cell.number.value for cell in cells if cell.left == cell.right}) < 2:
                return [cell for cell in cells if cell.left != cell.right]
    raise Unreadable("matrix")


def matrix_of(labels: Labels, matrix: Any, clusters: Collection[Group]) -> list[Between]:
    """A labelled DataFrame, a mapping from pairs, or rows in the order of first members."""
    if isinstance(matrix, pd.DataFrame) and not is_default(matrix.index):
        matrix = {(a, b): value for a, row in matrix.iterrows() for b, value in row.items()}
    if isinstance(matrix, dict):
        cells = (pair_of(labels, [*items_of(pair), value]) for pair, value in matrix.items())
        return [Between(a, b, number) for a, b, number in cells if number and a != b]
    rows = [[number_of(x) for x in items_of(row) if not is_blank(x)] for row in items_of(matrix)]
    if rows and len(rows) == len(clusters) - 1:  # a triangle without its empty row
        rows = [[], *rows] if len(rows[0]) == 1 else [*rows, []]
    if len(rows) != len(clusters):
        raise Unreadable("matrix")
    if all(len(row) == len(rows) for row in rows):  # its shape is sure, whatever its diagonal
        rows = [row[:i] + row[i + 1 :] for i, row in enumerate(rows)]
    return by_shape(sorted(clusters), dict(zip(sorted(clusters), rows, strict=True)))


def by_cluster(clusters: Mapping[int, Any]) -> list[Group]:
    """The groups, in the order of their clusters' numbers or names."""
    names = sorted({str(name) for name in clusters.values()}, key=lambda name: (len(name), name))
    return [tuple(row for row in clusters if str(clusters[row]) == name) for name in names]


def partition_of(labels: Labels, given: Any) -> list[Group]:
    """Groups of labels, or a cluster for each object. Objects may be missing or repeated."""
    given = given.squeeze(axis=1) if isinstance(given, pd.DataFrame) else given
    if any(map(is_list, items := items_of(given))):
        groups = [tuple(labels.group(item)) for item in items]
        is_nested = any(is_list(x) for item in filter(is_list, items) for x in items_of(item))
        if is_nested or any(map(labels.has_repeat, groups)):  # such as (labels, centres)
            raise Unreadable("partition")
    elif isinstance(given, Mapping | pd.Series) and not is_default(pd.Series(given).index):
        groups = by_cluster({labels.group(name)[0]: own for name, own in given.items()})
    elif len(items) == len(labels):
        groups = by_cluster(dict(enumerate(items)))
    else:
        raise Unreadable("how-many", found=len(items), count=len(labels))
    if not any(groups):
        raise Unreadable("partition")
    return labels.sorted_groups(groups)


def pair_of(labels: Labels, step: Any) -> tuple[Group, Group, Numeral | None]:
    """`(left, right)`, `(left, right, height)`, or a step of a trace."""
    parts = [step.left, step.right, step.height] if hasattr(step, "left") else items_of(step)
    sides = [tuple(sorted(labels.group(side))) for side in parts[:2]]
    if len(parts) not in (2, 3) or not all(sides):
        raise Unreadable("pair")
    return sides[0], sides[1], None if len(parts) < 3 or is_blank(parts[2]) else number_of(parts[2])
