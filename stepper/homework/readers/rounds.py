"""Reading k-means: a partition for each pass, with centres and criterion if they are given."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stepper.core.data import is_list
from stepper.homework.readers.labels import (
    CLUSTER_NAME,
    FIRST_MASK,
    MASK,
    Group,
    Labels,
    is_prose,
    misplaced,
)
from stepper.homework.readers.prose import (
    SECTIONS,
    are_objects,
    doubts_in,
    is_aside,
    named_in,
    objects_in,
    without,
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
    items_of,
    lines_of,
    number_lists,
    number_of,
    number_or_none,
    numbers_of,
    without_counter,
    without_ending,
)
from stepper.tables.cells import Number

CENTRES = re.compile(
    r"(?i)(?<![^\W\u2e80-\u9fff])(?:[cz]ent[er]|mean|st[řr]ed|t[ěe][žz]i[šs]|schwerp|mittel|[śs]rod"
    r"|[cmzμ]_?\d*\s*=(?!\s*\{)|[cmzμ]_?\d+:\s*(?=\(.?\d))|中心|质心|均值"
)
BRACES = re.compile(r"\{[^{}]*\}")
NEXT_CLUSTER = re.compile(rf"\b{SECTIONS} ?\d+ ?[:=]")
WORDS = re.compile(
    rf"(?<!{LETTER}){LETTER}++[_ ]?\d*\s*[=:≈]|(?<![\d\w])(?!sqrt){LETTER}+|->|[=:≈→]"
)
WORKING = re.compile(r"[=≈][\d\s.,;()+*/-]*(?=[=≈])")  # the middle of `c1 = (1 + 2)/2 = 1.5`
STARTING = re.compile(r"(?i)\b(?:start|initial|seed|po[čc][áa]te|anfang|pocz[ąa]t)|初始")
MOVING = re.compile(
    r"(?i)\b(?:mov|goes|switch|closer|nearer|p[řr]esu|p[řr]e[jc]|bl[íi][žz]|wechs|n[äa]her|przen"
    r"|przech)|移"
)
FROM = re.compile(r"\b(?:from|ze?|von|aus) [{(]|从")
FIELDS = {
    **dict.fromkeys(("labels", "partition", "clusters", "groups"), "groups"),
    **dict.fromkeys(("centres", "centers", "centroids", "means"), "centres"),
    **dict.fromkeys(("within_ss", "inertia"), "within_ss"),
}


@dataclass
class Round:
    """What was written for one pass. Without groups, it gives the starting centres."""

    groups: list[Group]
    centres: list[Number] | None = None  # row after row
    within_ss: Number | None = None


def read_rounds(labels: Labels, answer: Any, k: int, variables: int) -> list[Round]:
    if isinstance(answer, str):
        rounds = _typed(labels, answer, k, variables)
    elif _is_one_round(labels, answer):
        rounds = [_python(labels, answer, k, variables)]
    else:
        rounds = []
        for number, item in enumerate(items_of(answer), 1):
            with at(Line(number, str(item))):
                rounds.append(_python(labels, item, k, variables))
    if not any(written.groups for written in rounds):
        raise Unreadable("no-steps")
    return rounds


def _is_partition(labels: Labels, given: Any) -> bool:
    with suppress(Unreadable):
        return not misplaced(labels.partition(given), len(labels))
    return False


def _is_one_round(labels: Labels, answer: Any) -> bool:
    if isinstance(answer, Mapping | pd.Series | pd.DataFrame):
        return True
    items = items_of(answer)
    if _with_centres(labels, items):
        return True
    return not any(
        isinstance(item, Mapping)
        or (is_list(item) and any(map(is_list, items_of(item))))
        or (_is_partition(labels, item) and len(set(map(str, item))) < len(item))
        for item in items
    )


def _with_centres(labels: Labels, items: list[Any]) -> bool:
    """Whether this is a partition and its centres, and perhaps the sum of squares."""
    if len(items) == 3 and number_or_none(items[2]):
        items = items[:2]
    if len(items) != 2 or not is_list(items[1]) or not _is_partition(labels, items[0]):
        return False
    if isinstance(items[1], Mapping) and set(items[1]) & set(FIELDS):
        return False
    with suppress(Unreadable):  # whole-number centres may read as labels, but as few of them
        strays = misplaced(labels.partition(items[1]), len(labels))
        return len(strays) > 1 and all(map(str.isdigit, labels.names))
    return True


def _python(labels: Labels, item: Any, k: int, variables: int) -> Round:
    if isinstance(item, str):
        return _typed(labels, item, k, variables)[-1]
    if isinstance(item, Mapping) and set(item) & set(FIELDS):
        if not set(item) <= set(FIELDS):
            raise Unreadable("keys", keys="labels, centres, within_ss")
        fields = {FIELDS[key]: value for key, value in item.items()}
    elif isinstance(item, list | tuple) and _with_centres(labels, list(item)):
        fields = dict(zip(("groups", "centres", "within_ss"), item, strict=False))
    else:
        fields = {"groups": item}
    return Round(
        labels.partition(fields["groups"]) if "groups" in fields else [],
        numbers_of(fields["centres"], k * variables) if "centres" in fields else None,
        number_of(fields["within_ss"]) if "within_ss" in fields else None,
    )


def _typed(labels: Labels, text: str, k: int, variables: int) -> list[Round]:
    if assigned := labels.assigned(text):
        return [Round(labels.sorted_groups(assigned))]
    rounds, centres = [Round([])], dict[int, list[tuple[Line, str]]]()
    bare: dict[int, Line] = {}  # the rounds with a cluster out of brackets, or in a sentence
    move = None  # one that is told in words, until clusters that show it follow

    def add_centres(line: Line, part: str) -> None:
        part = without(part, [each for each in doubts_in(labels, part) if each.kind == "number"])
        if re.search(r"\d", numbers := WORDS.sub(" ", WORKING.sub("", part))):
            centres.setdefault(len(rounds) - 1, []).append((line, numbers))

    for line in lines_of(text):
        with at(line):
            rest = without_counts(labels, _uncounted(line.text))
            if not rounds[-1].groups and _is_start(labels, line.text, rest, k):
                continue
            if _is_move(labels, rest):
                if rest != line.text:  # it has a round to itself
                    raise Unreadable("move")
                move = line
                continue
            if is_aside(labels, rest) and not (CENTRES.match(rest) and re.search(r"\d", rest)):
                if named_in(labels, rest):  # "F is alone" may be a cluster
                    bare.setdefault(len(rounds) - 1, line)
                continue
            criterion, rest = CRITERION.search(rest), CRITERION.sub("", rest)
            if _is_centres(labels, rest, k, variables):
                before, groups, after = "", list[list[int]](), rest
            else:
                before, groups, after = _parts(labels, rest)
            if _is_run_on(groups, after, k):
                raise Unreadable("one-each")
            add_centres(line, before)
            last = rounds[-1].groups
            if len(groups) == 1 and 0 < len(last) < k and not set(sum(last, ())) >= set(groups[0]):
                rounds[-1].groups = labels.sorted_groups([*last, *groups])  # one cluster to a line
            elif groups:
                rounds.append(Round(labels.sorted_groups(groups)))
            if len(groups) == 1 and (words_in(rest) > 2 or not re.search(r"[({\[]", rest)):
                bare.setdefault(len(rounds) - 1, line)
            move = None if groups else move
            add_centres(line, after)
            if criterion:
                rounds[-1].within_ss = number_of(without_ending(criterion[1]))
    if move:
        raise Unreadable("move", move)
    for number, line in bare.items():
        if len(rounds[number].groups) not in (0, k):
            raise Unreadable("partition", line)
    for number, parts in centres.items():
        with at(parts[0][0]):
            counts = [k * variables] + [2 * k * variables] * (len(parts) > 1)  # or said again
            numbers = numbers_of(" ".join(part for _, part in parts), *counts)
            rounds[number].centres = numbers[: k * variables]
    return rounds if rounds[0].centres else rounds[1:] or rounds


def _is_start(labels: Labels, line: str, rest: str, k: int) -> bool:
    """Whether a line only repeats the objects that the task starts from."""
    named = named_in(labels, rest)
    is_called_so = STARTING.search(labels.masked(line)) or len(BRACES.findall(rest)) == k
    return bool(is_called_so) and are_objects(labels, named) and len(named) == k < len(labels) - 1


def _is_move(labels: Labels, rest: str) -> bool:
    """Whether a line only tells which objects move, as in "D goes from {C, D} to {A}"."""
    if not MOVING.search(labels.masked(rest)) or re.search(r"[=≈]|\d\.\d", rest):
        return False
    has_cluster = any(len(objects_in(labels, part)) > 1 for part in BRACES.findall(rest))
    named = {name for name in objects_in(labels, rest) if are_objects(labels, [name])}
    return bool(FROM.search(rest)) or (0 < len(named) < len(labels) and not has_cluster)


def _is_run_on(groups: list[list[int]], after: str, k: int) -> bool:
    """Whether a line goes on into the next pass: it has groups to spare, or some after centres."""
    rows = [row for group in groups for row in group]
    repeats = len(rows) - len(set(rows))
    spare = repeats > 0 and (len(groups) > k or repeats >= len(set(rows)))
    return spare or len(re.findall(rf"\((?:{LETTER}|[\s,;])+\)(?!\s*=)", after)) >= max(k, 2)


def _uncounted(text: str) -> str:
    """Without "Pass 2:", but with the "c1:" or "Centre 1:" that announces centres."""
    return text if CENTRES.match(text) else without_counter(text)


def _is_centres(labels: Labels, text: str, k: int, variables: int) -> bool:
    """Whether a line is k points and nothing else, as in `(1, 4) (5, 1)`."""
    points = re.findall(r"\([^()]*\)", text)
    if len(points) != k or not re.fullmatch(r"(?:\([^()]*\)[\s,;.]*)+", text):
        return False
    fits = all(variables in map(len, number_lists(point)) for point in points)
    return fits and not _is_partition(labels, text)


def _unbraced(labels: Labels, text: str, groups: list[list[int]]) -> list[list[int]]:
    """Objects that are a cluster by themselves, as in `{A, B} C`."""
    missing = {row for row in range(len(labels)) if not any(row in group for group in groups)}
    outside = {ord(x) - FIRST_MASK for x in re.findall(MASK, labels.masked(BRACES.sub(" ", text)))}
    if not missing or not missing <= outside:
        return []
    without_sentence(labels, text)  # it may be a word
    if len(missing) > 1:
        raise Unreadable("partition")
    return [list(missing)]


def _parts(labels: Labels, text: str) -> tuple[str, list[list[int]], str]:
    """A line's groups, and the text before and after them that may hold centres."""
    if braced := BRACES.findall(text):
        before, *after = BRACES.split(re.sub(CLUSTER_NAME.pattern + r"(?=\{)", " ", text))
        before = before if CENTRES.search(before) else ""
        groups = [group for part in braced for group in labels.groups(labels.masked(part))]
        groups += _unbraced(labels, text, groups)
        return before, [group for group in groups if group], " ".join(after)
    cue = CENTRES.search(text) or re.search(r"(?<=[)\]])\s*:", text)
    head, tail = (text[: cue.start()], text[cue.start() :]) if cue else (text, "")
    if len(parts := NEXT_CLUSTER.split(head)) > 2 and not re.search(r"[(\[]", head):
        head = " | ".join(part.strip(" ,;") for part in parts[1:])
    head = without_sentence(labels, head.strip(" ,;:"))
    if is_prose(masked := labels.masked(head)) and not re.search(r"[=≈]|\d[.,]\d", masked):
        if not tail and not are_objects(labels, named := objects_in(labels, head)):
            raise Unreadable("meaning", text=named[0])
        return "", [], tail
    is_bare = not re.search(r"[(\[|;/:]", masked) and not _is_partition(labels, head)
    if is_bare and len(set(rows := labels.group(head))) == len(rows) < len(labels):
        return "", [rows], tail
    return "", [list(group) for group in labels.partition(head)], tail
