"""A line as tokens, among which runs are found by a regular expression over their kinds."""

import re
from collections import UserList
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count

from stepper.homework.form import Group
from stepper.homework.readers.wording import JOINING


@dataclass(frozen=True)
class Token:
    """Its kind is a sign, or: o objects, n number, w word, c a name such as C1, b brackets."""

    kind: str
    text: str
    groups: tuple[Group, ...] = ()  # the objects that it may name; "2,4" may be a list of two
    inner: "Tokens" = field(default_factory=lambda: Tokens(), repr=False)
    doubtful: bool = False  # it may be a word, as I is in "Then I add H"
    key: str = ""  # the quantity that a word names
    id: int = field(default_factory=count().__next__)  # copies keep it, so it is ticked off once

    def says(self, words: str) -> bool:
        return self.kind in "wc" and _is_one_of(words, self.text)

    @property
    def members(self) -> Group:
        return sum(self.groups, ()) or self.inner.members

    @property
    def flat(self) -> "Tokens":
        return self.inner.flat if self.inner else Tokens([self])

    @property
    def index(self) -> int | None:
        """The number in a name, counted from 0."""
        digits = re.search(r"\d{1,3}", self.text) if self.kind == "c" else None
        return int(digits[0]) - 1 if digits else None


class Tokens(UserList[Token]):
    def __iter__(self) -> Iterator[Token]:
        return iter(self.data)  # much quicker than UserList's own

    @property
    def shape(self) -> str:
        return "".join(token.kind for token in self.data)

    @property
    def flat(self) -> "Tokens":
        return Tokens(
            x for each in self.data for x in (each.inner.flat.data if each.inner else [each])
        )

    @property
    def members(self) -> Group:
        """The objects that these tokens list, or none if they hold anything else."""
        rows = [t.members for t in self.data if t.kind not in ",;+-" and not t.says(JOINING)]
        return sum(rows, ()) if all(rows) else ()

    @property
    def groups(self) -> list[Group]:
        """A group for each token that names objects."""
        found = (group for token in self.data for group in token.groups or [token.members])
        return [tuple(sorted(group)) for group in found if group]

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.shape))

    def says(self, words: str) -> bool:
        return any(token.says(words) for token in self.data)

    def runs(self, pattern: str) -> list[slice]:
        return [slice(*found.span()) for found in re.finditer(pattern, self.shape)]

    def find(self, pattern: str) -> list["Tokens"]:
        return [self[run] for run in self.runs(pattern)]

    def only(self, kinds: str) -> "Tokens":
        return Tokens(token for token in self.data if token.kind in kinds and not token.doubtful)

    def without(self, runs: Iterable[slice]) -> "Tokens":
        dropped = {place for run in runs for place in range(run.start, run.stop)}
        return Tokens(token for place, token in enumerate(self.data) if place not in dropped)

    def marked(self, kind: str, words: str) -> "Tokens":
        """With these words as tokens of their own kind."""
        return Tokens(replace(t, kind=kind) if t.says(words) else t for t in self.data)

    def clauses(self) -> list["Tokens"]:
        """The parts between which a comma and a conjunction stand."""
        return [self[run] for run in self.marked("t", "and|so|then").runs("(?:(?!,t).)+")]

    def opened(self) -> "Tokens":
        """Without the brackets round a remark, as in `{A, B} (mean 3)`."""
        found = Tokens()
        for token in self.data:
            is_remark = token.text[:1] == "(" and token.inner.has("[w=]") and not token.members
            is_subject = found and found[-1].key and token.inner.has("^[^=n]*$|^[^=]*,")
            found += token.inner.opened() if is_remark and not is_subject else [token]
        return found

    def spelt_out(self, named: Mapping[str, Group]) -> "Tokens":
        """With its members in the place of each cluster's name."""
        if named.keys().isdisjoint(token.text for token in self.flat.data):
            return self
        return Tokens(
            replace(t, kind="o", groups=(named[t.text],), doubtful=False, key="")
            if t.text in named
            else replace(t, inner=t.inner.spelt_out(named) if t.inner else t.inner)
            for t in self.data
        )


@lru_cache(maxsize=4096)
def _is_one_of(words: str, text: str) -> bool:
    return bool(re.fullmatch(words, text))
