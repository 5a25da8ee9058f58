"""What every method's lesson provides."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from stepper.core.errors import InputError, one_of, yes_or_no
from stepper.core.trace import Lazy, Trace
from stepper.language.names import Names
from stepper.language.numbers import power_of_ten
from stepper.language.units import Unit
from stepper.language.words import Words
from stepper.registry import METHODS
from stepper.scene.listing import CodeLine, Pseudocode
from stepper.scene.panels import MOST_KEYED, Heat, Key, Table
from stepper.scene.plots import Plot
from stepper.scene.scene import Film, Layout, Panel, Scene, Typical, panels_of, type_size

T = TypeVar("T", bound=Trace[Any])
DOT = " · "  # between the parts of a context line
NAMED_UNITS = {3: "thousands", 6: "millions", 9: "billions", -3: "thousandths", -6: "millionths"}


class Beat(NamedTuple):
    """One frame of a step."""

    step: int  # as in the trace; 0 is the start
    kind: str
    part: int = 0


def spread(first: int, last: int, most: int, unbroken: int = 0) -> list[int]:
    """Up to `most` of the numbers `first` … `last`: the first `unbroken`, then evenly spaced."""
    if last - first < most:
        return list(range(first, last + 1))
    later = np.linspace(first + unbroken, last, most - unbroken).round().astype(int)
    return [*range(first, first + unbroken), *later.tolist()]


def of_each_kind(beats: Sequence[Beat], most: int = 1) -> list[Beat]:
    """The first few beats of every kind."""
    kinds: dict[str, list[Beat]] = {}
    for beat in beats:
        kinds.setdefault(beat.kind, []).append(beat)
    return [beat for alike in kinds.values() for beat in alike[:most]]


def with_unit(context: str, words: Words) -> str:
    """A context line that ends in "distances in millions", if the frame has such a unit."""
    power, quantity = words.unit
    if not power:
        return context
    unit = words(f"unit.{NAMED_UNITS.get(power, 'other')}", power=power_of_ten(power))
    return DOT.join(filter(None, [context, words(f"unit.{quantity}", unit=unit)]))


class Lesson(ABC, Generic[T]):
    """How one method's steps become scenes. The method's record names its subclass."""

    switches: ClassVar[tuple[str, ...]] = ()  # the yes/no options that `film` accepts for it
    portrait: ClassVar[str] = "objects"  # the panel that stands for the trace in a comparison
    gradual: ClassVar[bool] = True  # whether there is anything to compare before the last step

    def __init__(self, trace: T, words: Words, switched_on: Sequence[str] = ()) -> None:
        self.trace, self.switched_on = trace, switched_on
        self.words = words.preferring(*trace.wordings)
        self.size, self.names = type_size(len(trace.data)), Names(trace.data)
        self.brief = self.names.short

    @property
    @abstractmethod
    def beats(self) -> Sequence[Beat]:
        """The frames in order. A long run may leave steps out, but never the last."""

    @property
    @abstractmethod
    def context(self) -> str:
        """The method and its options."""

    @abstractmethod
    def scene(self, beat: Beat) -> Scene: ...

    @abstractmethod
    def summary(self) -> Scene:
        """The result as a small table and a sentence. It is only ever shown as text."""

    def fitting_unit(self) -> Unit:
        """The unit that keeps the numbers of its frames short."""
        return Unit()

    @cached_property
    def in_unit(self) -> Self:
        """The lesson whose frames the film shows. Summaries and comparisons need no unit."""
        if self.words.decimals is not None or not (unit := self.fitting_unit()).power:
            return self
        return type(self)(self.trace, replace(self.words, unit=unit), self.switched_on)

    def beat_at(self, step: int) -> Beat:
        """The last frame of a step."""
        return self.beats[max(bisect_right(self.beats, step, key=lambda beat: beat.step) - 1, 0)]

    def glance(self, step: int) -> tuple[Plot | Table | Heat, str]:
        """The main picture after a step, and what just happened."""
        scene = self.scene(self.beat_at(step))
        panel = scene.panels[self.portrait]
        assert isinstance(panel, Plot | Table | Heat)
        return panel, scene.idea

    def score(self, step: int) -> str:
        """What the method tries to improve, after a step: "W = 9.2". Empty if there is none."""
        return ""

    @cached_property
    def pseudocode(self) -> Sequence[CodeLine]:
        method = METHODS[self.trace.method]
        return method.part(method.pseudocode)(self.trace) if method.pseudocode else ()

    def listing(self, kind: str) -> Pseudocode | None:
        """The pseudocode, with the line lit that beats of this kind are on."""
        lines, table = self.pseudocode, f"pseudocode.{self.trace.method}"
        texts = [(line.depth, self.words(f"{table}.{line.key}")) for line in lines]
        lit = next((at for at, line in enumerate(lines) if kind in line.kinds), None)
        return Pseudocode(texts, lit) if lines else None

    @property
    def typical_beats(self) -> list[Beat]:
        """The frames in which text is measured. They should be few, and include the fullest."""
        return of_each_kind(self.beats)

    def texts(self, beat: Beat) -> Iterable[Layout]:
        """What is measured of a typical frame. The first frame waits for it, so a lesson may
        leave out its plots, and its tables of a fixed share."""
        return [self._recent_scene(beat).layout]

    @cached_property
    def _recent_scene(self) -> Callable[[Beat], Scene]:
        return lru_cache(16)(self.scene)

    def _typical_panels(self) -> Iterator[Panel]:
        shown = self.beats[0], self.beats[-1]  # a player needs these two whole in any case
        for beat in self.typical_beats:
            for part in [self._recent_scene(beat).layout] if beat in shown else self.texts(beat):
                yield from panels_of(part)

    def frames(self) -> Callable[[int], Scene]:
        """From a frame's place to its scene, with what all frames of the film have in common."""
        few = len(self.trace.data) <= MOST_KEYED  # then a size of type is promised
        scene, typical = self._recent_scene, Typical(self._typical_panels, always=few)

        def framed(at: int) -> Scene:
            own, listing = scene(self.beats[at]), self.listing(self.beats[at].kind)
            key, context = own.key or Key.of(self.names), with_unit(own.context, self.words)
            return replace(own, context=context, key=key, listing=listing, typical=typical)

        return framed

    def film(self) -> Film:
        beats = self.in_unit.beats
        return Film(
            self.words,
            Lazy(len(beats), lambda at: beats[at].step),
            self.in_unit.frames(),
            self.summary,
            lambda words: type(self)(self.trace, words, self.switched_on).film(),
        )


def lesson_for(trace: Any, words: Words, **switches: bool) -> Lesson[Any]:
    if not isinstance(trace, Trace):
        raise InputError(
            f"Expected a trace, such as stepper.agglomerate returns, not {type(trace).__name__}."
        )
    method = METHODS[trace.method]
    kind: type[Lesson[Any]] = method.part(method.frames)
    for name in switches:
        one_of("An option", name, ("language", "decimals", *kind.switches))
    return kind(trace, words, [name for name, on in switches.items() if yes_or_no(name, on)])
