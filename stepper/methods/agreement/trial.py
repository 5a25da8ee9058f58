"""How `check_function` tries a student's own measures of agreement."""

from typing import Any

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.homework.exercises import Options
from stepper.homework.functions import Trial


def _start(counts: Floats, options: Options) -> Options:
    if not (counts.any(axis=0).all() and counts.any(axis=1).all()) or counts.sum() < 3:
        raise InputError("With an empty cluster or class, or one pair, some index divides by 0.")
    return {}


def _counts(found: Any) -> Floats:
    return found.counts.astype(float)


TRIAL = Trial(_start, argument=_counts)
