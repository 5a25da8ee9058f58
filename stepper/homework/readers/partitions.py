"""Clusters as they are typed: in brackets, between bars, under names, or object by object."""

import re
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from stepper.homework.form import Group, Row, misplaced
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.phrases import statements, with_lists
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import WORDY, Token, Tokens
from stepper.homework.readers.values import by_cluster

ALONE_OR_NAMED = "^b(?![w=+]|:b)|(?<=c[:=;])w?b(?![w=])|(?<=^b)b"
ASSIGNED = "(?:o,?)+w*[:=>;-]?w*[cn][,;]?"


class PartitionReader:
    """Clusters pile up into partitions, each of which ends with k clusters or with all objects."""

    def __init__(self, sheet: TypedSheet, k: int) -> None:
        self.sheet, self.n, self.k = sheet, len(sheet.labels), k
        self.rows: list[Row] = []  # one for each partition
        self.placed: dict[int, str] = {}  # the objects so far, where they are assigned one by one

    def add(self, groups: list[Group]) -> None:
        for group in groups:
            last = self.rows[-1]["clusters"] if self.rows else []
            is_first = group is groups[0] and (groups[1:] or len(last) >= self.k)
            if not last or is_first or len(sum(last, ())) >= self.n:
                self.rows.append({"clusters": (last := [])})
            last[:] = self.sheet.labels.sorted_groups([*last, group])

    def place(self, listed: dict[int, str]) -> None:
        if any(self.placed.setdefault(row, own) != own for row, own in listed.items()):
            raise Unreadable("one-each")
        if len(self.placed) == self.n:
            self.add(by_cluster(self.placed))
            self.placed = {}

    def clusters_in(self, tokens: Tokens) -> Tokens:
        """Take what are surely clusters: in braces, under a name, alone, or in a partition."""
        self.place(assignments(self.sheet, tokens, self.k))
        lists = (tokens := with_lists(self.sheet.rest(tokens))).only("b")
        if lists and lists[0].text[0] != "{" and not misplaced(lists[1:].groups, self.n):
            del lists[0]  # it is the round's number
        is_bare = tokens.has(r"^\(") or any(token.text[0] not in "{([" for token in lists)
        if not misplaced(lists.groups, self.n) and not _is_parted(tokens, self.k):
            self.sheet.guess("partition")
        if not lists[1:] or misplaced(self.sheet.labels.sorted_groups(lists.groups), self.n):
            named = [run[-1].inner for run in tokens.find(ALONE_OR_NAMED)]
            lists = Tokens(t for t in lists if t.groups and (t.text[0] == "{" or t.inner in named))
        elif is_bare and tokens.has(WORDY):
            self.sheet.guess("partition")
        self.sheet.take(token for token in lists if token.members)
        return lists


def _is_parted(tokens: Tokens, k: int) -> bool:
    """Whether there are names or brackets, or one sign between all lists that is inside none."""
    lists = tokens.only("b")
    signs = set("|;/," if len(lists) == k else "|;") - set(lists.flat.shape)
    counts = (tokens.shape.count(f"b{sign}") for sign in signs)
    is_marked = tokens.has("c[:=]b") or any(token.text[0] in "{([" for token in lists)
    return is_marked or max(counts, default=0) >= len(lists) - 1 > 0


def check_sums(sheet: TypedSheet, rights: Mapping[str, Callable[[list[int]], Any]]) -> None:
    """Tick off what is said of each cluster alone, such as its mean. `rights` are by key."""

    def check(tokens: Tokens) -> None:
        lists = with_lists(tokens).only("b")
        said = [own for own in statements(with_lists(tokens)) if own.key in rights]
        for own in said if len(said) >= len([x for x in lists.groups if x[1:]]) else ():
            *others, rows = sorted((own.objects or lists).groups or [()], key=len)
            if rows[not said[1:] :] and not own.values[1:] and {*chain(*others)} <= {*rows}:
                sheet.verify(own.values, rights[own.key](list(rows)))

    sheet.read_each(check)


def assignments(sheet: TypedSheet, tokens: Tokens, k: int) -> dict[int, str]:
    """Take the clusters in `A: 1, B: 1`, `A, F → C1` or `[1, 1, 2]`."""
    n, names = len(sheet.labels), [*map(str, range(-1, k + 1))]
    for run in tokens.as_numbers().find("[pb]|(?<![n,])n(?:,?n)*$"):
        numbers = ",".join(token.text for token in run.flat.only("n")).split(",")
        if len(numbers) == n > len({*numbers}) and {*numbers} <= {*names}:
            sheet.take(run)
            return dict(enumerate(numbers))
    runs = tokens.find(ASSIGNED) if tokens.has(f"^[^ob]*(?:{ASSIGNED})+$") else []
    found = {row: cluster_name(run.only("cn")[-1]) for run in runs for row in run.only("o").members}
    is_assignment = all(name.isalpha() or name in names for name in found.values())
    sheet.take(chain(*runs) if is_assignment else ())
    return found if is_assignment else {}


def cluster_name(token: Token | Numeral) -> str:
    """C2 and "cluster 2" are both 2."""
    return re.sub(r"^[^-\d]+(?=\d)", "", token.text)


def typed_partition(sheet: TypedSheet) -> list[Group]:
    """The partition that a text ends in. What stands above it or on its line is working."""
    reader = PartitionReader(sheet, len(sheet.labels))
    sheet.read_each(lambda x: reader.add([] if x.has(r"\+") else reader.clusters_in(x).groups))
    read = [at for at, (_, own) in enumerate(sheet.sentences, 1) if sheet.rest(own) != own]
    above = (token for _, own in sheet.sentences[: max(read, default=0)] for token in own)
    sheet.take(token for token in above if token.members or token.text[:1] != "{")
    found = [row["clusters"] for row in reader.rows] or [by_cluster(reader.placed)]
    if not found[-1] or any(sorted(own) != sorted(found[-1]) for own in found):
        raise Unreadable("one-each" if found[-1] else "partition", sheet.line)
    return found[-1]
