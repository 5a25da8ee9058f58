"""What a method declares about itself, so that no shared code has to know its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pkgutil import resolve_name
from typing import Any

from stepper.core.options import CUT, Option


class Result(Enum):
    """What a method ends with. Menus list the methods in this order."""

    ROOTED_TREE = "rooted tree"  # the trace is a `Hierarchy`, which can be cut
    UNROOTED_TREE = "unrooted tree"
    PARTITION = "partition"  # `labels` count from 1
    PARTITION_WITH_NOISE = "partition with noise"  # as a partition, and the label 0 is noise
    MEMBERSHIPS = "memberships"  # `labels` name each object's likeliest cluster
    TABLE = "table"
    SCORE = "score"  # numbers that judge a partition or a tree

    @property
    def has_labels(self) -> bool:
        return self in (Result.PARTITION, Result.PARTITION_WITH_NOISE, Result.MEMBERSHIPS)


@dataclass(frozen=True)
class Method:
    """The record that `stepper/methods/<name>/__init__.py` holds as `METHOD`.

    Its parts are written "module:name", within that folder, and are imported when first used.
    So a list of the methods costs nothing, and `stepper --help` starts without NumPy.
    """

    name: str  # of the folder, of the function in its trace.py, and of the trace's `method`
    inputs: tuple[str, ...]  # "data" is the first argument; a matrix goes by its own keyword
    result: Result
    options: tuple[Option, ...]
    frames: str  # a `Lesson`
    answer: str | None = None  # a `Rubric`; without one, only the final result is marked
    exercise: str | None = None  # a `Design` for fresh tasks
    lineup: str | None = None  # a `Lineup` for multiple choice, if not among its own answers
    trial: str | None = None  # a `Trial` of a student's own function
    code: str | None = None  # a `Translation` into other programs
    pseudocode: str | None = None  # a function from a trace to its `Line`s
    builds_on: tuple[str, ...] = ()  # the methods whose first steps open this one's deck
    preface: str | None = None  # a function from a later method's lesson to those scenes
    starts: tuple[str, ...] = ()  # the ways to begin, of which a form offers one at a time
    implied_by: tuple[str, ...] = ()  # options that choose this method on the command line
    by_hand: Mapping[str, Any] = field(default_factory=dict)  # options that homework always has
    reading: Mapping[str, Any] = field(default_factory=dict)  # how its table is read from a file

    def part(self, reference: str) -> Any:
        return resolve_name(f"stepper.methods.{self.name}.{reference}")

    @property
    def function(self) -> Any:
        return self.part(f"trace:{self.name}")

    def run(self, table: Any, kind: str = "data", /, **options: Any) -> Any:
        """The trace for a table of one of the kinds in `inputs`."""
        if kind == "data":
            return self.function(table, **options)
        return self.function(**{kind: table}, **options)

    def options_for(self, kind: str = "data") -> dict[str, Option]:
        """The function's options for this kind of table, and for a tree the two ways to cut it."""
        own = [option for option in self.options if option.applies_to(kind)]
        cuts = CUT if self.result is Result.ROOTED_TREE else ()
        return {option.name: option for option in (*own, *cuts)}
