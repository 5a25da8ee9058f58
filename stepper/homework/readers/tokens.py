"""A sentence as tokens. Each has a kind, so a regular expression over the kinds finds a phrase.

    o objects    n a number              q a quantity's name, such as "mean"    w any other word
    b a group    p numbers in brackets   k what objects are, such as "core"     & "and"
    x an axis    c a name such as C1     a "at", which announces a number       t "then"

A sign is its own kind, and so is r, a word such as "or" that offers a second answer.
"""

import re
from collections import UserList
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from stepper.homework.form import Group
from stepper.homework.numerals import numeral
from stepper.homework.readers.wording import JOINING

Named = Mapping[str, Group]  # clusters by the names that a text gives them
WORDY = "w.*w.*w"


class Token(NamedTuple):
    kind: str
    text: str
    id: int = -1  # copies keep it, so it is ticked off once
    groups: tuple[Group, ...] = ()  # the objects that it may name; even a word may, as I does
    inner: "Tokens | None" = None  # what its brackets hold
    key: str = ""  # the quantity that it names

    def says(self, words: str) -> bool:
        return self.kind in "wcaqktr&x" and bool(re.fullmatch(words, self.text))

    @property
    def members(self) -> Group:
        return sum(self.groups, ()) or (self.inner.members if self.inner else ())

    @property
    def ids(self) -> list[int]:
        return [t.id for t in self.inner.flat if t.kind.isalpha()] if self.inner else [self.id]

    @property
    def ordinal(self) -> int | None:
        """The number in a name, counted from 0."""
        digits = re.search(r"\d{1,3}", self.text) if self.kind == "c" else None
        return int(digits[0]) - 1 if digits else None


class Tokens(UserList[Token]):
    def __iter__(self) -> Iterator[Token]:
        return iter(self.data)  # much quicker than UserList's own

    @property
    def shape(self) -> str:
        return "".join([token.kind for token in self.data])

    @property
    def flat(self) -> "Tokens":
        return Tokens([x for t in self.data for x in (t.inner.flat.data if t.inner else [t])])

    @property
    def members(self) -> Group:
        """The objects that these tokens list, or none if they hold anything else."""
        rows = [t.members for t in self.data if t.kind not in ",;+-/" and not t.says(JOINING)]
        return sum(rows, ()) if all(rows) else ()

    @property
    def groups(self) -> list[Group]:
        """A group for each token that names objects."""
        found = (group for t in self.only("ob") for group in t.groups or [t.members])
        return [tuple(sorted(group)) for group in found if group]

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.shape))

    def says(self, words: str) -> bool:
        return any(token.says(words) for token in self.data)

    def runs(self, pattern: str) -> list[slice]:
        return [slice(*found.span()) for found in re.finditer(pattern, self.shape)]

    def find(self, pattern: str) -> list["Tokens"]:
        return [self[run] for run in self.runs(pattern)]

    def split(self, pattern: str) -> list["Tokens"]:
        gaps = [slice(0, 0), *self.runs(pattern), slice(len(self), None)]
        return [self[one.stop : other.start] for one, other in pairwise(gaps)]

    def only(self, kinds: str) -> "Tokens":
        return Tokens([token for token in self.data if token.kind in kinds])

    def as_numbers(self) -> "Tokens":
        """With every label that is written as a number taken for one."""
        return Tokens(
            t._replace(kind="n") if t.kind == "o" and numeral(t.text) else t for t in self
        )

    def spelt_out(self, named: Named) -> "Tokens":
        """With its members in the place of each cluster's name."""
        return Tokens(
            Token("o", t.text, t.id, (named[t.text],))
            if t.text in named
            else t._replace(inner=t.inner and t.inner.spelt_out(named))
            for t in self.data
        )
