"""The first distance, for the deck of a method that starts from the matrix."""

from dataclasses import replace
from typing import Any

from stepper.lessons.distances import DistanceLesson
from stepper.methods.distances.frames import Measuring
from stepper.methods.distances.trace import Distances
from stepper.scene.scene import Scene


def scenes(later: DistanceLesson[Any]) -> list[Scene]:
    """One pair worked out, to the digits that the later frames have."""
    if "data" not in later.trace.arguments:
        return []
    numbers = later.in_unit.first_numbers
    lesson = Measuring(Distances(later.source), numbers.words)
    lesson.numbers = numbers
    return [replace(lesson.frames()(1), stage=later.words("opening.distances"))]
