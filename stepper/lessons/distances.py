"""What the lessons share whose methods start from a matrix of distances."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from stepper.core.data import Floats
from stepper.core.trace import Trace
from stepper.language.numbers import Numbers, is_whole
from stepper.language.units import Unit
from stepper.lessons.distance_working import LENGTHS, distance_working
from stepper.lessons.lesson import Lesson, spread
from stepper.lessons.objects import ObjectMap
from stepper.measures.dissimilarity import Dissimilarity
from stepper.scene.panels import Key, Working

T = TypeVar("T", bound=Trace[Any])
SAMPLE, ROOMY = 30, 5  # objects whose distances stand for all; whose matrix has room to spare


class DistanceLesson(Lesson[T]):
    """Its trace keeps a `Dissimilarity` as `source`."""

    @property
    def source(self) -> Dissimilarity:
        return self.trace.source  # type: ignore[attr-defined,no-any-return]

    @cached_property
    def some_distances(self) -> Floats:
        rows = spread(0, len(self.trace.data) - 1, SAMPLE)
        return self.source.block(rows, rows)

    def fitting_unit(self) -> Unit:
        source = self.source
        if source.top is not None:  # similarities
            return Unit()
        unit = Unit.fitting(self.some_distances, "distances")
        are_lengths = source.source == "data" and source.metric in LENGTHS
        if unit.power and are_lengths and unit.suits(source.data.values):
            return Unit(unit.power, "values")
        return unit

    @property
    def exact(self) -> bool:
        """Whether roots and fractions are worth showing."""
        return is_whole(self.some_distances)

    @cached_property
    def numbers(self) -> Numbers:
        """The format of the distances."""
        distances = self.some_distances
        numbers = Numbers.like(self.words, distances, self.exact, self.words.unit.power)
        return numbers.to_four_digits(distances.max()) if len(distances) > ROOMY else numbers

    @property
    def first_numbers(self) -> Numbers:
        """Of the distances between objects, should the method's matrix hold something else."""
        return self.numbers

    @cached_property
    def map(self) -> ObjectMap:
        return ObjectMap.of_source(self.source, self.words)

    def key(self, in_play: Iterable[int] = (), unless: str = "") -> Key:
        """No variable is named, except on the axes of the map."""
        symbols = bool({*self.names.variables[:2]} & {*(self.map.titles or ())})
        return Key.of(self.names, in_play, variables=symbols, unless=unless)

    def distance(self, a: int, b: int) -> Working:
        """Where the distance between two objects comes from."""
        return distance_working(self.source, self.numbers, self.names, a, b)
