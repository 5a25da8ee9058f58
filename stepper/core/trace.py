"""A trace: what a method was given, and each decision it then took."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, overload

import pandas as pd

from stepper.core.data import Data, Ints
from stepper.core.display import Shown
from stepper.core.errors import whole_number
from stepper.core.files import AnyPath
from stepper.core.storage import write_run

T = TypeVar("T")


class Lazy(Sequence[T]):
    """A sequence whose items are worked out when asked for."""

    def __init__(self, length: int, item: Callable[[int], T]) -> None:
        self._positions, self._item = range(length), item

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, position: int) -> T: ...
    @overload
    def __getitem__(self, position: slice) -> list[T]: ...
    def __getitem__(self, position: int | slice) -> T | list[T]:
        if isinstance(position, slice):
            return [self._item(i) for i in self._positions[position]]
        return self._item(self._positions[position])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{', '.join([*map(repr, self[:10]), *['...'] * (len(self) > 10)])}]"


class Trace(Shown, ABC, Generic[T]):
    """The record of one run. Step numbers count from 1, and 0 is the start."""

    method: ClassVar[str]  # the name of the public function that makes it

    data: Data  # the objects as the method saw them, after any scaling
    arguments: Mapping[str, Any]  # with these, `method` gives this trace again

    @property
    @abstractmethod
    def steps(self) -> Sequence[T]:
        """A trace keeps no `Lazy` of its own: that cycle would keep its arrays alive after it."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """One row per step."""

    @abstractmethod
    def decisions(self) -> list[list[Any]]:
        """The numbers that a saved file keeps beside the arguments, and loading checks."""

    def following(self, decisions: Any) -> "Trace[T]":
        """This run with its ties broken as in saved decisions, which rounding may have swayed."""
        return self

    def clusters_after(self, step: int) -> Ints | None:
        """Each object's cluster position after a step; None where there are no clusters yet."""
        return None

    def save(self, path: AnyPath) -> None:
        """Write the trace as JSON, for `stepper.load_trace`."""
        write_run(path, self.method, self.arguments, self.decisions())

    def _step_number(self, step: Any, low: int = 0) -> int:
        return whole_number("step", step, low, len(self.steps))

    def _numbered(self, rows: Any, columns: Sequence[str] | None = None) -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=columns)
        return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="step"))
