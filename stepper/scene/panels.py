"""The panels that hold numbers and words. Plots are in `plots.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from stepper.core.data import Floats
from stepper.language.maths import Math
from stepper.language.names import Names

# A tone, or a cluster's position, which picks both a colour and a marker.
Colour = Literal["ink", "muted", "faint", "read", "paper"] | int
COLOURS = 8  # then they repeat
MOST_KEYED = 26  # objects that a key lists whole
HEAT_CELLS = 100  # along a side; a larger matrix is sampled

Role = Literal[
    "plain",
    "read",  # goes into the arithmetic: an amber frame
    "written",  # the result, or the choice made: a frame in the cell's colour
    "new",  # also written in this step: a tint
    "rival",  # tied with the choice: a dashed frame
    "spent",  # no longer in play: faint
]


def tone(cluster: int, in_none: Colour = "ink") -> Colour:
    """A cluster's colour, where −1 stands for no cluster."""
    return in_none if cluster < 0 else int(cluster)


class Label(NamedTuple):
    text: Math
    colour: Colour = "ink"
    strong: bool = False


class Cell(NamedTuple):
    value: Math
    role: Role = "plain"
    colour: Colour = 0


class Formula(NamedTuple):
    """`d(1, 2)`, then `max(3, 5)`, then `Numbers.equals(5)`. Empty parts are left out."""

    name: Math
    working: Math = ""
    result: Math = ""
    quiet: bool = False  # one more of the same kind: grey, and dropped when room is short

    @property
    def line(self) -> Math:
        return self.name, " = " if self.name and self.working else "", self.working, self.result


@dataclass(frozen=True)
class Working:
    """A sentence or two, and the arithmetic."""

    sentence: str
    formulas: Sequence[Formula] = ()
    name: str = "working"


Explain = Callable[[int, int], Working | None]


@dataclass(frozen=True)
class Table:
    """A table of any size. Only the cells that fit are asked for, those in focus first."""

    name: str
    caption: str
    rows: Sequence[Label]
    columns: Sequence[Label]
    cell: Callable[[int, int], Cell | None]
    explain: Explain | None = None  # where a picked cell's number came from
    focus_rows: Sequence[int] = ()
    focus_columns: Sequence[int] = ()
    room: tuple[int, int] = (0, 0)  # the most rows and columns in any frame, to keep one type size
    corner: Math = ""
    widest: Math = ""  # as wide as any cell in any frame, to keep the columns in place
    follows: bool = False  # an arrow leads here from the panel on the left
    grows: bool = False  # it fills its place, if need be in larger type than its neighbours
    fills_up: bool = False  # its spent cells are filled one by one, so a worksheet has it once


@dataclass(frozen=True, eq=False)
class Heat:
    """A matrix too large to read, perhaps sampled. Shades run from 0 (or NaN) to 1."""

    name: str
    caption: str
    shades: Floats
    marks: Sequence[tuple[int, int, Colour]] = ()  # row, column
    explain: Explain | None = None


@dataclass(frozen=True)
class Groups:
    """A partition on one line. Strong groups are the last to be left out."""

    caption: str
    groups: Sequence[Label]
    name: str = "partition"


@dataclass(frozen=True)
class Key:
    """What letters and symbols stand for, at the foot of a frame."""

    objects: Sequence[tuple[str, str]] = ()  # each short name with its label
    variables: Sequence[tuple[str, str]] = ()
    unless: str = ""  # a panel that spells the objects out, so that the key need not
    lines: int = 0  # kept free, where the entries change from frame to frame
    name: str = "key"

    @classmethod
    def of(
        cls, names: Names, in_play: Iterable[int] = (), *, variables: bool = True, unless: str = ""
    ) -> "Key":
        """All that `names` renames; of very many objects, only the rows `in_play`."""
        data, many = names.data, len(names.data) > MOST_KEYED
        rows = dict.fromkeys(map(int, in_play)) if many else range(len(data))
        objects = [(names.objects[row], data.names[row]) for row in rows if names.renames_objects]
        heads = [*zip(names.variables, data.variables, strict=True)][:MOST_KEYED]
        lines = 1 if many and names.renames_objects else 0
        return cls(objects, heads if variables and names.renames_variables else (), unless, lines)


def window(count: int, focus: Iterable[int], most: int) -> list[int | None]:
    """Which of `count` items to show in `most` places; None stands for a gap."""
    if count <= most:
        return list(range(count))
    wanted = [int(at) for at in focus if 0 <= at < count][:most] or [0]
    near = (at + way * reach for reach in range(most) for at in wanted for way in (1, -1))
    best: list[int | None] = [wanted[0]]
    chosen: set[int] = set()
    for at in near:
        if 0 <= at < count and at not in chosen:
            places = _with_gaps(sorted(chosen | {at}), count)
            if len(places) <= most:
                chosen.add(at)
                best = places
        if len(best) == most:
            break
    return best


def _with_gaps(chosen: list[int], count: int) -> list[int | None]:
    places: list[int | None] = []
    for before, at in zip([-1, *chosen], [*chosen, count], strict=True):
        gap: list[int | None] = [None] if at - before > 2 else [*range(before + 1, at)]
        places += [*gap, at]
    return places[:-1]
