"""Reading a merging tree: its merges, and any matrices and cuts written between them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import is_list
from stepper.homework.readers.labels import MASK, Group, Labels, is_prose
from stepper.homework.readers.matrices import CELL, Cell, python_matrix, typed_cell, typed_matrix
from stepper.homework.readers.pairs import (
    TRAILING_WORDS,
    Pair,
    parts_of,
    python_pair,
    readings_of,
    tree_lines,
    typed_pair,
    whole_partition,
)
from stepper.homework.readers.prose import JOINING, is_aside, words_in
from stepper.homework.readers.sentences import as_meant
from stepper.homework.readers.text import (
    LETTER,
    TITLE,
    Line,
    Unreadable,
    at,
    items_of,
    number_of,
    number_or_none,
    outline,
    without_counter,
)
from stepper.tables.cells import Number

CONCLUSION = re.compile(r"->|=>|[→⇒]|,? so ")  # d(2, 4) = 2.45 → merge 2 and 4
REASONED = re.compile(
    rf"(?P<lead>[^=(){{}}]*?)\b"
    rf"(?P<premise>[dD]\([^=≈]*\) ?[=≈].*?(?:{CONCLUSION.pattern}))(?P<conclusion>.*)"
)
LISTED = re.compile(rf"(?:{LETTER}|\s)*(?:{MASK}|\(\))[,;]\D*")  # merge a, b and c
NAMING = re.compile(r"([^\W\d_]\w{0,9})\s*=\s*(?=[({\[]|\S+\s*[+∪])")  # G7 = {2, 4}


@dataclass
class Merges:
    """A sheet as far as it has been read, with the clusters that the student has made."""

    labels: Labels
    pairs: list[Pair] = field(default_factory=list)
    cells: dict[int, list[Cell]] = field(default_factory=dict)  # by the merges made before them
    cuts: list[list[Group]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.cluster_of: list[Group] = [(row,) for row in range(len(self.labels))]
        self.levels = [set(self.cluster_of)]  # the clusters after each merge
        self.names: dict[str, Group] = {}

    def add(self, pair: Pair) -> Group:
        if len(self.pairs) > 2 * len(self.labels):
            raise Unreadable("too-long")
        union = tuple(sorted({r for row in pair.left + pair.right for r in self.cluster_of[row]}))
        if pair.height is None:  # it may stand in a cell written before
            cells = (cell for cells in self.cells.values() for cell in cells)
            own = [c.number for c in cells if {c.left, c.right} == {pair.left, pair.right}]
            pair = pair._replace(height=own[-1] if own else None)
        for row in union:
            self.cluster_of[row] = union
        self.pairs.append(pair)
        self.levels.append(set(self.cluster_of))
        return union

    def add_several(self, groups: list[Group], height: Number, joined: bool) -> bool:
        """Tied merges on one line: `{a, b} + c + e` if `joined`, or else `{a, b} {c, d}`."""
        new = [group for group in groups if len(group) > 1 and group not in self.levels[-1]]
        rows = sum(groups, ())
        if joined:
            unions = [] if new else [sum(dict.fromkeys(self.cluster_of[row] for row in rows), ())]
        else:
            unions = new if new == groups or len(rows) == len(self.labels) else []
        parts = [list(dict.fromkeys(self.cluster_of[row] for row in union)) for union in unions]
        fits = all(len(u) == sum(map(len, own)) for u, own in zip(unions, parts, strict=True))
        if not (parts and min(map(len, parts)) > 1 and fits and len(set(rows)) == len(rows)):
            return False
        for union, (first, *others) in zip(unions, parts, strict=True):
            for other in others:
                first = self.add(Pair(first, other, height, union if len(others) > 1 else ()))
        return True

    def add_cells(self, cells: list[Cell]) -> None:
        self.cells.setdefault(len(self.pairs), []).extend(cells)

    def fit(self, groups: list[Group]) -> tuple[Group, Group] | None:
        """The two clusters meant by two sides, by their union, or by the next partition."""
        named = list(dict.fromkeys(self.cluster_of[row] for group in groups for row in group))
        count = sum(map(len, groups))
        if len(groups) == 2 and all(len(g) == 1 or g in self.levels[-1] for g in groups):
            return (named[0], named[1]) if len(named) == 2 else None
        if len(named) == 2 and count == len(named[0] + named[1]) and len(groups) in (1, count):
            return named[0], named[1]
        new = [group for group in groups if group not in self.levels[-1]]
        if len(groups) > 1 and len(new) == 1 and count == len(self.labels):
            return self.fit(new)
        return None


def read_merges(labels: Labels, answer: Any) -> Merges:
    sheet = Merges(labels)
    matrices: Any = {}
    if isinstance(answer, Mapping) and not all(map(number_or_none, answer.values())):
        if not {"merges"} <= set(answer) <= {"merges", "matrices"}:
            raise Unreadable("keys", keys="merges, matrices")
        answer, matrices = answer["merges"], answer.get("matrices", {})
    if isinstance(answer, str):
        _read_text(sheet, tree_lines(labels, answer))
    else:
        for number, item in enumerate(_python_steps(labels, answer), 1):
            with at(Line(number, str(item))):
                _read_item(sheet, item, number)
    if not sheet.pairs and any(len(c.left + c.right) > 2 for c in sheet.cells.get(0, [])):
        for cell in sheet.cells.pop(0):  # each merge is written as its cell
            sheet.add(Pair(*cell))
    if not sheet.pairs:
        raise Unreadable("no-steps")
    for step, matrix in (
        matrices.items() if isinstance(matrices, dict) else enumerate(items_of(matrices))
    ):
        if step not in range(len(sheet.levels)):
            raise Unreadable("matrix")
        sheet.cells[step] = python_matrix(labels, matrix, sheet.levels[step])
    return sheet


def _python_steps(labels: Labels, answer: Any) -> list[Any]:
    """A list of steps, heights by their merges, the table of `tree.to_frame()`, or SciPy's Z."""
    if isinstance(answer, Mapping):
        return list(answer.items())
    if isinstance(answer, pd.DataFrame) and {"left", "right", "height"} <= set(answer.columns):
        answer = answer[["left", "right", "height"]]
    items = items_of(answer)
    if not all(_is_linkage_row(item) for item in items):
        return items
    nodes: dict[float, list[str]] = {row: [name] for row, name in enumerate(labels.names)}
    steps = []
    for left, right, height, _ in items:
        if left not in nodes or right not in nodes:
            raise Unreadable("shape")
        steps.append((nodes[left], nodes[right], height))
        nodes[len(nodes)] = nodes[left] + nodes[right]
    return steps


def _is_linkage_row(item: Any) -> bool:
    is_row = isinstance(item, list | tuple | np.ndarray) and is_list(item) and len(item) == 4
    return is_row and all(isinstance(cell, Real) for cell in item)


def _read_item(sheet: Merges, item: Any, number: int) -> None:
    """A line of text, `(left, right, height)`, `(union, height)`, or more sides than two."""
    labels = sheet.labels
    if isinstance(item, str):
        return _read_text(sheet, [Line(number, ln.text) for ln in tree_lines(labels, item)], True)
    *sides, last = (parts := parts_of(item)) or [None]
    if (len(sides) == 1 or len(sides) > 2) and number_or_none(last):
        groups = [tuple(sorted(labels.group(side))) for side in sides]
        if all(groups) and sheet.add_several(groups, number_of(last), len(sides) > 1):
            return None
    sheet.add(python_pair(labels, parts))
    return None


def _read_text(sheet: Merges, lines: list[Line], strict: bool = False) -> None:
    labels, skipped = sheet.labels, list[Line]()
    while lines:
        cells, taken = typed_matrix(labels, lines, sheet.levels[-1])
        line, lines = lines[0], lines[taken or 1 :]
        if taken:
            sheet.add_cells(cells)
            continue
        with at(line):
            made = len(sheet.pairs)
            text, doubt = _wording(sheet, line)
            masked = labels.masked(text)
            if strict or not is_prose(masked):
                if not sheet.pairs:  # words alone above the first merge are a heading
                    skipped = [above for above in skipped if re.search(r"\d", above.text)]
                _read_line(sheet, text, is_last=not (lines or strict))
                for step, pair in enumerate(sheet.pairs[made:], made):
                    if words_in(masked) > 1 and not _is_sure(sheet, step, masked):
                        doubt = doubt or Unreadable("pair", line)
                    sheet.pairs[step] = pair._replace(doubt=doubt)
            elif not TITLE.fullmatch(labels.masked(line.text)):
                skipped.append(line)
    if skipped and len(sheet.levels[-1]) > 1:  # it may have been meant as the missing step
        raise Unreadable("pair", skipped[0])


def _is_sure(sheet: Merges, step: int, masked: str) -> bool:
    """Whether a sentence is a merge, and not "Variant B, group C" or a look back at the tree."""
    is_joining = sheet.pairs[step].height or re.search(rf"[+{{]|\b{JOINING}", masked)
    return bool(is_joining) and len(sheet.levels[step]) > 1


def _wording(sheet: Merges, line: Line) -> tuple[str, Unreadable | None]:
    """A line without the sentence round its step, and any doubt that this leaves."""
    labels, text, premise = sheet.labels, _spelt_out(sheet, line.text), ""
    if (found := REASONED.fullmatch(text)) and is_aside(labels, without_counter(found["lead"])):
        premise, text = found["premise"], found["conclusion"]
    elif CELL.fullmatch(text):
        return text, None
    text, doubt = as_meant(labels, line._replace(text=text), sheet.fit, len(sheet.pairs) + 1)
    return premise + text, doubt


def _spelt_out(sheet: Merges, text: str) -> str:
    """With the members in place of the student's own names for clusters."""
    for name, group in sheet.names.items():
        text = sheet.labels.show(group).join(re.split(rf"\b{name}\b", text))
    if len(sheet.levels[-1]) == 2 and re.fullmatch(r"(?i)all\W+\S+", text):
        return sheet.labels.show(range(len(sheet.labels))) + text[3:]
    return text


def _read_line(sheet: Merges, text: str, is_last: bool) -> None:
    labels = sheet.labels
    premise, *conclusion = CONCLUSION.split(text, 1) if CELL.fullmatch(text) else [text]
    if cell := typed_cell(labels, premise):
        if not conclusion:
            return sheet.add_cells([cell])
        merge = TRAILING_WORDS.sub("", labels.masked(conclusion[0]))
        if is_prose(merge):
            pair = Pair(*cell)
        else:
            pair = typed_pair(labels, merge, sheet.fit, len(sheet.pairs) + 1)
        sheet.add(pair._replace(height=pair.height or cell.number))
        return None
    masked = labels.masked(text)
    finished = len(sheet.levels[-1]) == 1
    if finished and "{" in text:  # "So the 2 clusters are {1} and {2, 3, 4}"
        text = text[text.index("{") :]
    if "+" not in masked and (groups := whole_partition(labels, text)):
        if finished:
            return sheet.cuts.append(groups)
        is_merge = len(groups) == 2 and (is_last or "|" in masked)
        if set(groups) == sheet.levels[-1] and not is_merge:
            return None  # the present clusters, written out
    naming = NAMING.match(without_counter(masked))
    rest = without_counter(masked)[naming.end() :] if naming else masked
    _read_merge(sheet, rest)
    if naming:
        sheet.names[naming[1]] = sheet.cluster_of[sheet.pairs[-1].left[0]]
    return None


def _read_merge(sheet: Merges, masked: str) -> None:
    """One merge that fits the student's clusters, or else several that do, or else any one."""
    step = len(sheet.pairs) + 1
    with suppress(Unreadable):
        pair = typed_pair(sheet.labels, masked, sheet.fit, step)
        if sheet.fit([pair.left, pair.right]):
            sheet.add(pair)
            return
    for head, height in readings_of(sheet.labels, masked, step):
        with suppress(Unreadable):
            groups = sheet.labels.sides(head)
            is_listed = len(groups) > 2 and bool(LISTED.fullmatch(outline(head)))
            ways = [True] if "+" in head else [False, *[True] * is_listed]
            if height and all(groups) and any(sheet.add_several(groups, height, w) for w in ways):
                return
    sheet.add(typed_pair(sheet.labels, masked, sheet.fit, step))
