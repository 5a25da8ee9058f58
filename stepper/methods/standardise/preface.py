"""The scaling, in brief, for the deck of a method that was run on scaled data."""

from dataclasses import replace
from typing import Any

from stepper.lessons.lesson import Lesson
from stepper.lessons.opening import given_table
from stepper.methods.standardise.frames import Standardising
from stepper.methods.standardise.trace import Standardised
from stepper.scene.scene import Scene


def scenes(later: Lesson[Any]) -> list[Scene]:
    """The first variable's offset and unit, its first cell, and then the whole table."""
    arguments, words = later.trace.arguments, later.words
    if not arguments.get("scale"):
        return []
    trace = Standardised(given_table(later.trace), arguments["scale"], arguments["ddof"])
    film = Standardising(trace, words).film()
    stage = words("opening.standardise")
    return [*(replace(scene, stage=stage) for scene in film[1:4]), film[-1]]
