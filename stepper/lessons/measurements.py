"""A table of measurements on a frame, for the lessons that read it cell by cell."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from stepper.core.data import Floats
from stepper.core.trace import Lazy
from stepper.language.maths import Math, plain
from stepper.language.numbers import CLOSE, Numbers
from stepper.language.units import Unit
from stepper.language.words import Words
from stepper.lessons.lesson import spread
from stepper.scene.panels import Cell, Label

TO_COME = Cell("·", "spent")
MOST_TYPED_DECIMALS = 4
MOST_STEPS, FIRST_STEPS = 2_000, 100  # that a film shows, and of these without a break


def as_typed(words: Words, values: Floats, power: int = 0) -> Numbers:
    """Measurements keep the decimals they were typed with, so that the arithmetic adds up."""
    sample = np.ravel(values[:: len(values) // 200 + 1])
    numbers = Numbers.like(words, sample, power=power)
    if words.decimals is not None:
        return numbers
    shown = (sample / 10.0**power).tolist()
    for decimals in range(numbers.decimals, MOST_TYPED_DECIMALS + 1):
        if all(abs(x - round(x, decimals)) <= CLOSE / 1e3 * abs(x) for x in shown):
            return Numbers(words, decimals, power=power)
    return numbers


def unit_of_values(values: Floats) -> Unit:
    """For a method that computes with the measurements: one that suits them all, or none."""
    sample = values[:: len(values) // 200 + 1]
    unit = Unit.fitting(sample - sample[0], "values")
    return unit if unit.power and unit.suits(values) else Unit()


def column_numbers(words: Words, values: Floats) -> Callable[[int], Numbers]:
    """Each column's own format, with 21.0 under 22.3."""

    @cache
    def of(column: int) -> Numbers:
        numbers = as_typed(words, values[:, column], words.unit.of_values)
        return numbers.column(values[:, column]) if len(values) <= 200 else numbers

    return of


def labels_of(names: Sequence[str]) -> Sequence[Label]:
    return Lazy(len(names), lambda at: Label(names[at]))


def widest_of(values: Iterable[Math]) -> Math:
    """A root sign is wider than a digit, and a point narrower."""
    return max(values, key=lambda v: len(text := plain(v)) + 0.5 * (("√" in text) - ("." in text)))


def closeness(distances: Floats) -> Floats:
    """As the shades of a heat map. The farthest tenth are alike, so no outlier rules."""
    rank = int(0.9 * distances.size)
    far = np.partition(distances, rank, axis=None)[rank]
    return np.clip(1 - distances / (far or 1), 0.1, 1) ** 1.5


def steps_shown(count: int) -> list[int]:
    """Every step; of very many the first, and then evenly spaced ones up to the last."""
    return spread(1, count, MOST_STEPS, FIRST_STEPS)
