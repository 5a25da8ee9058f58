"""One line of a tree: two groups and a height, however they are written."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from stepper.homework.readers.labels import MASK, Group, Labels, unwrapped
from stepper.homework.readers.matrices import CELL, cells_apart
from stepper.homework.readers.text import (
    LETTER,
    Line,
    Unreadable,
    is_blank,
    is_working,
    items_of,
    lines_of,
    number_of,
    number_or_none,
    outline,
    without_counter,
    without_remarks,
)
from stepper.tables.cells import LONGEST, Number

# Given the groups on a line, the two that the step is about, if they fit the student's clusters.
Fit = Callable[[list[Group]], tuple[Group, Group] | None]

LINK = re.compile(r"(->|=>|[:=≈~@→⇒])")
NAMED = re.compile(rf"{MASK}|\d+(?:[.,]\d+)?")  # an object or a number
NUMBER_START = re.compile(r"(?<![0-9A-Za-z.√/*^+-])(?:[\d√(]|sqrt|(?<= )-(?=\d)|\.(?=\d))")
LOOSE_NUMBER = re.compile(r"(?:√|sqrt)\(?[\d.]+\)?|\d+\.\d+")
LEADING_HEIGHT = re.compile(
    rf"(?i)(?:at(?: {LETTER}+)? (?P<at>[\d√][\d.,/]*)[:\s]"
    rf"|(?P<named>(?:{LETTER}+|{MASK}) ?= ?)?(?P<height>[\d√][\d.,/]*) ?:)(?P<groups>[^:=]*)"
)
# Letters that are labels elsewhere: the h of "a + b, h = 3" and the a of "at a height of 3".
NO_LABEL = re.compile(rf"(\+.*[,;]\s*){MASK}\s*(?==)|(?<=\bat ){MASK}(?= {LETTER})")
# "(height 3)" at the end of a line.
NAMED_HEIGHT = re.compile(rf"\((?:{LETTER}{{4,}}[ :=]+|[dh] ?= ?)([\d√][\d.,/]*)\)\.?$")
TRAILING_WORDS = re.compile(rf"(?:{LETTER}|[\s.,;'\"])*$")


class Pair(NamedTuple):
    left: Group
    right: Group
    height: Number | None
    within: Group = ()  # where one line merges several clusters in no stated order, their union
    doubt: Unreadable | None = None  # what to report if the step, as it was read, is not right


def tree_lines(labels: Labels, text: str) -> list[Line]:
    """The lines of an answer, with steps that share a line set apart."""
    return [
        Line(line.number, step) for line in lines_of(text) for step in _steps(labels, line.text)
    ]


def _steps(labels: Labels, text: str) -> list[str]:
    if text.startswith("|") and text.endswith("|"):  # a row of a ruled table
        return [text.replace("|", " ").strip()]
    if CELL.fullmatch(text):
        return cells_apart(text)
    for mark, is_step in [
        (";", rf"(?:(?:{MASK}|\d+(?:\.\d+)?+).*?){{3}}"),
        (", ", r"[+|].*[\s:=].*\d"),
    ]:
        pieces = [
            piece.strip()
            for piece in re.split(rf"{mark}(?![^({{\[]*[)}}\]])", text)
            if piece.strip()
        ]
        if len(pieces) > 1 and all(re.search(is_step, labels.masked(p)) for p in pieces):
            return pieces
    return [text]


def readings_of(labels: Labels, masked: str, step: int) -> Iterator[tuple[str, Number | None]]:
    """Ways to part a line into its groups and its height, the likeliest first."""
    text = NAMED_HEIGHT.sub(r": \1", without_remarks(NO_LABEL.sub(r"\1", masked)))
    # A counter without its punctuation is known by its value.
    uncounted = re.sub(rf"^(?:{LETTER}+ ?)?\(?{step}\)?[\s;]+", "", text)
    versions = [without_counter(text), text, unwrapped(text.rstrip(",; ")), uncounted]
    readings = chain.from_iterable(_readings(labels, each) for each in dict.fromkeys(versions))
    if first := LEADING_HEIGHT.fullmatch(text):
        is_counter = first["height"] == str(step) and not first["named"]
        if not is_counter and (height := number_or_none(first["at"] or first["height"])):
            readings = chain([(first["groups"], height)], readings)
    for head, height in readings:
        yield from ((form, height) for form in dict.fromkeys([unwrapped(head), head]))


def typed_pair(labels: Labels, masked: str, fit: Fit, step: int) -> Pair:
    """The reading that fits the student's clusters, or else any that names two groups."""
    loose: list[Pair] = []
    fault = head = None
    for head, height in readings_of(labels, masked, step):
        try:
            groups = labels.sides(head)
        except Unreadable as error:
            fault = fault or error
            continue
        if not all(groups):
            continue
        if sides := fit(groups):
            return Pair(*sides, height)
        is_caption = re.search(LETTER, head) and re.search(r"[{|+]", masked.replace(head, ""))
        if len(groups) == 2 and _is_plain(labels, head, groups) and not is_caption:
            loose.append(Pair(groups[0], groups[1], height))
    if loose:
        return loose[0]
    raise fault or Unreadable(
        "pair" if head is not None or number_or_none(LINK.split(masked)[-1]) else "height"
    )


def _is_plain(labels: Labels, head: str, groups: list[Group]) -> bool:
    """Whether two groups are surely as meant, with no word such as `a` or `I` taken into one."""
    if any(len(set(group)) < len(group) for group in groups):
        return False
    outside = outline(head)
    return not re.search(rf"{LETTER}|(?:{MASK}|\))\s+{MASK}", outside) or (
        len(labels.sides(re.sub(r"[+|∪&/-]", " ", head))) == 2
    )


def _readings(labels: Labels, text: str) -> Iterator[tuple[str, Number | None]]:
    *parts, last = LINK.split(text)
    pieces, links = parts[::2], parts[1::2]

    def leaves_nothing(head: str, place: int, others: list[str]) -> bool:
        """Whether all else on the line is a caption, the same objects again, or working."""
        return all(
            i == place
            or (len(NAMED.findall(other)) < 2 and (i < place or is_working(other)))
            or _objects(labels, other) in (_objects(labels, head) or None, set(range(len(labels))))
            or (place < i and link in "=≈~" and is_working(other))
            for i, (other, link) in enumerate(zip(others, [*links, "="], strict=False))
        )

    ending = TRAILING_WORDS.sub("", last)
    if pieces and (height := number_or_none(unwrapped(ending)) or number_or_none(ending)):
        for place, piece in enumerate(pieces):
            heads = [*(head for head, _ in _endings(piece) if "√" in piece), piece]
            yield from ((head, height) for head in heads if leaves_nothing(head, place, pieces))
    for before, height in _endings(ending):
        for place, head in [(len(pieces), before), *enumerate(pieces)]:
            if leaves_nothing(head, place, [*pieces, before]):
                yield head, height
    if len(loose := LOOSE_NUMBER.findall(text)) == 1 and (height := number_or_none(loose[0])):
        yield LINK.sub(" ", text.replace(loose[0], " ")), height
    if ending.strip() == last.strip(" .;") and ending.strip() and (not pieces or "{" in last):
        # The line may end in the clusters that it makes: `2 + 4: 2.45 → {2, 4}`.
        for place, head in [(len(pieces), last), *enumerate(pieces)]:
            if leaves_nothing(head, place, [*pieces, last]):
                yield head, number_or_none(pieces[-1]) if len(pieces) > 1 else None


def _objects(labels: Labels, masked: str) -> set[int]:
    with suppress(Unreadable):
        rows = sum(labels.sides(without_counter(masked)), ())
        return set(rows) if len(set(rows)) == len(rows) else set()
    return set()


def _endings(text: str) -> Iterator[tuple[str, Number]]:
    """The numbers that a text could end in, longest first, each with what comes before it."""
    for start in NUMBER_START.finditer(text, max(len(text) - LONGEST, 1)):
        head, tail = text[: start.start()], text[start.start() :].strip()
        if re.search(r"\d\s+[\d√]", tail) or re.search(r"[+|∪&/√]\s*$", head):
            continue
        if head.endswith(" ") and (re.search(rf"\+|{LETTER}", head) or re.search("[.√]", tail)):
            tail = unwrapped(tail) if tail.startswith("(") else tail
        if number := number_or_none(tail):
            yield re.sub(r"\s-\s*$", "", head), number


def parts_of(item: Any) -> list[Any]:
    """The sides and the height of a step, given in order or by name."""
    fields = item if isinstance(item, Mapping) else getattr(item, "__dict__", {})
    if "left" in fields and "right" in fields:
        return [fields["left"], fields["right"], fields.get("height")]
    return items_of(item)


def python_pair(labels: Labels, item: Any) -> Pair:
    """`(left, right)` or `(left, right, height)`."""
    parts = parts_of(item)
    if len(parts) not in (2, 3):
        raise Unreadable("pair")
    left, right = (tuple(sorted(labels.group(side))) for side in parts[:2])
    if not (left and right):
        raise Unreadable("pair")
    return Pair(left, right, None if len(parts) < 3 or is_blank(parts[2]) else number_of(parts[2]))


def whole_partition(labels: Labels, text: str) -> list[Group] | None:
    """The groups on a line, if they hold every object once and there is nothing else."""
    with suppress(Unreadable):
        groups = labels.partition(text.rpartition(":")[2])
        if sorted(row for group in groups for row in group) == list(range(len(labels))):
            return groups
    return None
