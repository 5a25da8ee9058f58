"""An answer that was worked in the frames' unit, such as millions, is taken in the table's own."""

import math
from typing import Any

from stepper.homework.form import Answer
from stepper.homework.numerals import Numeral
from stepper.homework.rubric import Rubric
from stepper.homework.verdicts import Entry, FollowThrough


def in_given_units(rubric: Rubric[Any], answer: Answer, power: int) -> Answer:
    """Each number may be in the unit 10 ** `power`, in its square, or in neither."""
    verdicts = rubric.judge(answer, rubric.rules, FollowThrough(allowed=False))
    entries = {id(entry.number): entry for verdict in verdicts for entry in verdict.entries}

    def converted(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: converted(inner) for key, inner in value.items()}
        return _converted(entries[id(value)], power) if id(value) in entries else value

    return {section: [*map(converted, rows)] for section, rows in answer.items()}


def _converted(entry: Entry, power: int) -> Numeral:
    """Its size tells its unit. Three digits in that unit are enough, as on a frame."""
    (text, value, decimals), exact = entry.number, float(entry.honest[0])
    if not (value and exact):
        return entry.number
    gap = math.log10(abs(exact)) - math.log10(abs(value))
    if not (shift := min(0, power, 2 * power, key=lambda own: abs(gap - own))):
        return entry.number
    value *= 10.0**shift
    if decimals is None:
        return Numeral(text, value, None)
    last_digit = 10.0 ** (shift - decimals)
    if abs(value - exact) < last_digit < abs(value) / 99.5:
        value = exact
    return Numeral(text, value, max(decimals - shift, entry.places))
