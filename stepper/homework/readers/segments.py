"""Reading an optimal split: segments of values or labels, and cells of the tables V and L."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise, product
from typing import Any

from stepper.core.data import Data, is_list
from stepper.homework.readers.labels import (
    CLUSTER_NAME,
    Group,
    Labels,
    is_by_object,
    misplaced,
    unwrapped,
)
from stepper.homework.readers.prose import (
    SECTIONS,
    is_aside,
    without_counts,
    without_sentence,
    words_in,
)
from stepper.homework.readers.text import (
    CRITERION,
    LETTER,
    Line,
    Unreadable,
    at,
    is_blank,
    items_of,
    lines_of,
    number_lists,
    number_of,
    without_counter,
    without_ending,
    without_remarks,
)
from stepper.tables.cells import Number

CELL = re.compile(
    r"([VDL])\s*\(\s*(\d{1,9})\s*[,;]\s*(\d{1,9})\s*\)\s*[=≈]([^;]*?)"
    r"(?=[,;]?\s*(?:[VDL]\s*\(\d+, ?\d+\)\s*=|;|$))"
)
BRACKETED = re.compile(r"[({\[]([^(){}\[\]]*)[)}\]]")
SEGMENT = re.compile(rf"({BRACKETED.pattern})(?:(?:{LETTER}|[\s,:=≈])+([^()]+))?")  # (2 3): 0.5
PART = re.compile(rf"^{SECTIONS} ?\d+ ?[:=] ?([^(){{}}\[\]:=|]+)$")  # Segment 1: 2, 3
RANGES = re.compile(r"(?=.*-)\w+(?:-\w+)?(?:, *\w+(?:-\w+)?)+")
KEYS = ("labels", "segments", "within_ss", "variation_matrix", "table")


@dataclass
class Segments:
    groups: list[Group]
    loss: Number | None
    alone: bool = False  # the only split on the sheet, and so the one that was asked for
    doubt: Unreadable | None = None  # what to report if the split, as it was read, is not right


@dataclass
class Splits:
    variations: dict[tuple[int, int], Number] = field(default_factory=dict)
    losses: dict[tuple[int, int], Number] = field(default_factory=dict)
    splits: list[Segments] = field(default_factory=list)


def read_splits(series: Data, answer: Any, k: int) -> Splits:
    sheet = Splits()
    if isinstance(answer, str):
        labels = Labels(series.names)
        lines = [line for line in lines_of(answer) if not _is_passed_over(labels, line.text)]
        for line in _joined(lines, k):
            with at(line):
                _read_line(sheet, series, labels, line, k)
                if any(_is_rival(split, sheet.splits[-1]) for split in sheet.splits):
                    raise Unreadable("one-each")
    else:
        _read_python(sheet, series, answer, k)
    if not (sheet.splits or sheet.variations or sheet.losses):
        raise Unreadable("no-steps")
    if len(sheet.splits) == 1:
        sheet.splits[0].alone = True
    return sheet


def _is_passed_over(labels: Labels, text: str) -> bool:
    return not PART.fullmatch(text) and is_aside(labels, text)


def _is_rival(one: Segments, other: Segments) -> bool:
    """Whether these are different answers for one k, of which either may be meant."""
    losses = {split.loss for split in (one, other)} - {None}
    return len(one.groups) == len(other.groups) and (one.groups != other.groups or len(losses) > 1)


def _joined(lines: list[Line], k: int) -> list[Line]:
    """Where each of the k segments has a line, those lines as one."""
    texts = [PART.sub(r"(\1)", line.text) for line in lines]
    texts = [CLUSTER_NAME.sub("", without_counter(text)).strip(" ,;") for text in texts]
    own = {i: found for i, text in enumerate(texts) if (found := SEGMENT.fullmatch(text))}
    if len(own) != k or max(own) - min(own) != k - 1 or k == 1:
        return lines
    with at(lines[min(own)]):
        losses = [number_of(found[3]).value for found in own.values() if found[3]]
    total = f": {sum(losses):.10g}" * (len(losses) == k)
    split = Line(lines[min(own)].number, "".join(found[1] for found in own.values()) + total)
    return [*lines[: min(own)], split, *lines[max(own) + 1 :]]


def _add_cell(sheet: Splits, name: str, i: int, j: int, value: Any, n: int, k: int) -> None:
    if not 1 <= i <= j <= n or (name == "L" and i > k):
        raise Unreadable("no-such-cell", cell=f"{name}({i}, {j})")
    (sheet.losses if name == "L" else sheet.variations)[i, j] = number_of(value)


def _read_line(sheet: Splits, series: Data, labels: Labels, line: Line, k: int) -> None:
    if CELL.match(line.text):
        for name, i, j, value in CELL.findall(line.text):
            _add_cell(sheet, name, int(i), int(j), value, len(series), k)
        return
    total = CRITERION.search(line.text)
    if sheet.splits and total and is_aside(labels, CRITERION.sub("", line.text)):
        split, stated = sheet.splits[-1], number_of(without_ending(total[1]))
        if split.loss and abs(split.loss.value - stated.value) > 0.05:  # either may be meant
            raise Unreadable("one-each")
        split.loss = stated
        if words_in(CRITERION.sub("", line.text)) > 2:  # it may be one segment's
            split.doubt = Unreadable("meaning", line, text=without_ending(total[1]))
        return
    text = without_counter(re.sub(r"^k\s*=\s*\d+\s*[:,;]?", "", line.text).strip())
    text = without_ending(CLUSTER_NAME.sub(" ", without_remarks(without_counts(labels, text))))
    if not BRACKETED.search(text) and "|" not in text:
        for mark in ["," if RANGES.fullmatch(text) else " / ", "/", ";"]:
            if text.partition(":")[0].count(mark) == k - 1:
                text = text.replace(mark, "|", k - 1)
                break
    if "|" in text and not BRACKETED.search(text):
        text, _, tail = re.sub(rf"[=≈]|,?\s{LETTER}+\s*[=:]", ":", text, count=1).partition(":")
        pieces = without_sentence(labels, text).split("|")
    elif found := list(
        BRACKETED.finditer(text := re.sub(r"\bL\s*\([^()]*\)", "", unwrapped(text)))
    ):
        pieces, tail = [piece[1] for piece in found], text[found[-1].end() :]
        if re.search(r"\d", BRACKETED.sub("", text[: found[-1].end()])):
            raise Unreadable("partition")
        if len(pieces) == k + 1 and text.startswith("(1) "):
            with suppress(Unreadable):  # a counter, if the rest holds every value
                if not misplaced(_groups(series, pieces[1:]), len(series)):
                    pieces = pieces[1:]
        if len(pieces) == k - 1 and (last := re.fullmatch(r"[\s,]*([\w.]+)(:.*)?", tail)):
            with suppress(Unreadable):  # a last segment of one value, without its brackets
                if not misplaced(_groups(series, [*pieces, last[1]]), len(series)):
                    pieces, tail = [*pieces, last[1]], last[2] or ""
    elif re.search(r"\d", text):
        sheet.splits.append(Segments(labels.partition(text), None))
        return
    else:
        return
    loss = re.sub(rf"^(?:(?!sqrt){LETTER}|->|=>|[\s,;:=≈~→_.!])*", "", tail)
    sheet.splits.append(Segments(_groups(series, pieces), number_of(loss) if loss else None))
    if loss.isdigit() and not total and words_in(tail) > 2:
        sheet.splits[-1].doubt = Unreadable("meaning", line, text=loss)  # "the best of 10"


def _read_python(sheet: Splits, series: Data, answer: Any, k: int) -> None:
    fields = {"labels": answer}
    if isinstance(answer, Mapping) and set(answer) & set(KEYS):
        if not set(answer) <= set(KEYS):
            raise Unreadable("keys", keys=", ".join(KEYS))
        fields = dict(answer)
    elif (
        isinstance(answer, tuple | list)
        and len(answer) == 2
        and not is_list(answer[1])
        and is_list(answer[0])
        and (len(first := items_of(answer[0])) == len(series) or any(map(is_list, first)))
    ):
        fields = {"labels": answer[0], "within_ss": answer[1]}
    for name, key in [("V", "variation_matrix"), ("L", "table")]:
        for i, row in enumerate(items_of(fields.get(key, [])), 1):
            for j, value in enumerate(items_of(row), 1):
                if j >= i and not is_blank(value):
                    _add_cell(sheet, name, i, j, value, len(series), k)
    given = fields.get("labels", fields.get("segments"))
    if given is None:
        return
    if isinstance(given, str):
        groups = read_splits(series, given, k).splits[-1].groups
    elif is_by_object(given) or not any(map(is_list, items_of(given))):
        groups = Labels(series.names).partition(given)
    else:
        segments = [items_of(item) if is_list(item) else [item] for item in items_of(given)]
        groups = _groups(series, [" ; ".join(map(str, segment)) for segment in segments])
    sheet.splits.append(
        Segments(groups, number_of(fields["within_ss"]) if "within_ss" in fields else None)
    )


def _groups(series: Data, pieces: list[str]) -> list[Group]:
    """Segments by their values or by their labels, whichever keeps to the series best."""
    readings = list(_by_values(series, pieces))
    try:
        readings.append([_by_labels(Labels(series.names), piece) for piece in pieces])
    except Unreadable:
        if not readings:
            raise
    n = len(series)
    best = min(
        readings, key=lambda groups: (len(misplaced(groups, n)), sum(groups, ()) != tuple(range(n)))
    )
    if not all(best):
        raise Unreadable("partition")
    return best


def _by_labels(labels: Labels, piece: str) -> Group:
    """A list of labels, or a range such as 1871-1898."""
    ends = [end.strip() for end in re.split(r"-|\.{2,3}|…", piece)]
    if len(ends) == 2 and all(end in labels.rows for end in ends):
        return tuple(range(labels.rows[ends[0]], labels.rows[ends[1]] + 1))
    return tuple(sorted(labels.group(piece)))


def _by_values(series: Data, pieces: list[str]) -> Iterator[list[Group]]:
    if len(series.columns) > 1:
        return
    values = [float(f"{value:.12g}") for value in series.values[:, 0]]
    readings = [
        [
            typed
            for numbers in number_lists(piece)
            if set(typed := [float(f"{x.value:.12g}") for x in numbers]) <= set(values)
        ]
        for piece in pieces
    ]
    for segments in islice(product(*readings), 64):
        rows: list[int] = []
        for value in (value for segment in segments for value in segment):
            equal = [row for row, other in enumerate(values) if other == value]
            rows.append(next((row for row in equal if row not in rows), equal[0]))
        cuts = (0, *accumulate(map(len, segments)))
        yield [tuple(sorted(rows[i:j])) for i, j in pairwise(cuts)]
