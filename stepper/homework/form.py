"""What an answer consists of. A task declares its fields, and an answer gives their values.

A form knows nothing of clustering, so one browser component can draw any form.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from stepper.core.data import Data
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral

Group = tuple[int, ...]  # rows of the data, in order
Cells = dict[tuple[int, int], Numeral]  # of a table, by row and column
Row = dict[str, Any]  # each field's value by its name; a blank field is left out
Answer = dict[str, list[Row]]  # each section's rows by its name
Heads = Sequence[str] | str  # texts, or the student's "groups", "newest", "others" or "picked"


@dataclass(frozen=True)
class FormField:
    """`before` and `after` stand round the value in the printed notation."""

    kind: ClassVar[str]
    name: str
    before: str = "\n"
    after: str = ""
    part: str | None = None  # the working that it is; None is always asked for, and "" never
    label: Note | None = None  # by default the sentence `form.<name>`


@dataclass(frozen=True)
class ObjectsField(FormField):
    """Some objects, or some of the student's current groups. The value is a list of groups."""

    kind = "objects"
    of: str = "objects"
    count: int | None = None
    effect: str | None = None  # "join" makes them one group from here on
    between: str = ", "


@dataclass(frozen=True)
class PartitionField(FormField):
    """Clusters of all objects, or `of` one current "group". The value is a list of groups."""

    kind = "partition"
    of: str = "objects"
    clusters: int | None = None
    ordered: bool = False  # each cluster is a run of neighbours
    noise: Note | None = None  # if given, the label of one more group, which comes last
    effect: str | None = None  # "split" makes each cluster a group from here on
    group: str = "{{members}}"
    separator: str = ", "
    between: str = " "
    names: Sequence[str] | None = None  # to print in place of the form's


@dataclass(frozen=True)
class NumberField(FormField):
    """The value is a `Numeral`."""

    kind = "number"


@dataclass(frozen=True)
class TableField(FormField):
    """The value is `Cells`. A group goes by its first object."""

    kind = "table"
    rows: Heads = ("",)
    columns: Heads = ("",)
    shape: str = "full"  # or "upper", or "upper-diagonal"
    cell: str = "{value}"
    separator: str = ", "
    line: str = "{cells}"
    between: str = "\n"

    def has_cell(self, row: int, column: int) -> bool:
        return self.shape == "full" or row < column + (self.shape == "upper-diagonal")


@dataclass(frozen=True)
class ChoiceField(FormField):
    """The value is the id of one of the `options`."""

    kind = "choice"
    options: Sequence[tuple[str, Note | str]] = ()


@dataclass(frozen=True)
class TextField(FormField):
    """The value is a word or a name."""

    kind = "text"


@dataclass(frozen=True)
class FormSection:
    """Fields that are filled `repeat` times, or with None as often as the student likes."""

    name: str
    fields: Sequence[FormField]
    repeat: int | None = 1
    title: Note | None = None
    heads: Sequence[str] | None = None  # a title for each row
    before: str = ""
    part: str | None = None  # the working that all rows but the last belong to


@dataclass(frozen=True)
class AnswerForm:
    objects: Sequence[str]
    sections: Sequence[FormSection]
    start: str = "apart"  # the current groups at first; or "together"
    draw: str | None = None  # "tree", "unrooted" or "partition"
    falling: bool = False  # a tree's heights are similarities
    data: Data | None = None  # to draw the objects where they lie

    @property
    def parts(self) -> list[str]:
        """The working that a task may ask for."""
        parts = [section.part for section in self.sections]
        parts += [field.part for section in self.sections for field in section.fields]
        return list(dict.fromkeys(filter(None, parts)))


class OwnClusters:
    """The student's own clusters, as the rows so far have left them."""

    def __init__(self, count: int, start: str = "apart") -> None:
        everything = tuple(range(count))
        self.of: list[Group] = [(i,) if start == "apart" else everything for i in everything]
        self.picked: list[Group] = []
        self.newest: Group = ()

    def __iter__(self) -> Iterator[Group]:
        return (group for row, group in enumerate(self.of) if group[0] == row)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, group: Group) -> bool:
        return bool(group) and self.of[group[0]] == group

    def holding(self, rows: Iterable[int]) -> list[Group]:
        """The clusters that these objects are in."""
        return list(dict.fromkeys(self.of[row] for row in rows))

    def join(self, picked: Sequence[Group]) -> None:
        self.picked = self.holding(sum(picked, ()))
        self.newest = tuple(sorted(sum(self.picked, ())))
        for row in self.newest:
            self.of[row] = self.newest

    def split(self, parts: Sequence[Group]) -> None:
        for part in parts:
            for whole in self.holding(part):
                for leaves in (True, False):
                    piece = tuple(row for row in whole if (row in part) == leaves)
                    for row in piece:
                        self.of[row] = piece

    def follow(self, field: FormField, value: Any) -> None:
        """Apply the effect of a filled field."""
        effect = getattr(field, "effect", None)
        if value and effect:
            (self.join if effect == "join" else self.split)(value)

    def called(self, heads: str) -> list[Group]:
        """The groups that head a table."""
        if heads == "newest":
            return [self.newest] if self.newest else []
        if heads == "picked":
            return self.picked
        return [group for group in self if heads == "groups" or group != self.newest]


def numbered(count: int, prefix: str = "") -> list[str]:
    """Heads such as c1, c2, c3."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def as_cells(numbers: Iterable[Numeral], width: int) -> Cells:
    """A table from its numbers, row after row."""
    return {divmod(place, width): number for place, number in enumerate(numbers)}


def misplaced(groups: Iterable[Iterable[int]], n: int) -> list[int]:
    """The objects that are in no group, or in several."""
    counts = Counter(row for group in groups for row in group)
    return [row for row in range(n) if counts[row] != 1]


def first_row(answer: Answer, section: str) -> Row:
    """The values of a section that does not repeat."""
    return next(iter(answer.get(section, [])), {})
