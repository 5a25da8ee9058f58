"""An answer that was worked in the frames' unit, such as millions, is taken in the table's own."""

import math
from collections.abc import Sequence
from typing import Any

from stepper.homework.form import Answer
from stepper.homework.numerals import Numeral
from stepper.homework.rubric import Rubric
from stepper.homework.tolerance import NOISE
from stepper.homework.verdicts import Entry, FollowThrough

FEWEST_DIGITS = 3


def in_given_units(rubric: Rubric[Any], answer: Answer, powers: Sequence[int]) -> Answer:
    """Each number is in the unit 10 ** power, for one of these powers."""
    verdicts = rubric.judge(answer, rubric.rules, FollowThrough(allowed=False))
    entries = {id(entry.number): entry for verdict in verdicts for entry in verdict.entries}

    def converted(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: converted(inner) for key, inner in value.items()}
        return _converted(entries[id(value)], powers) if id(value) in entries else value

    return {section: [*map(converted, rows)] for section, rows in answer.items()}


def _converted(entry: Entry, powers: Sequence[int]) -> Numeral:
    """Its size tells its unit. Three digits or two decimals in that unit are enough."""
    (text, value, decimals), exact = entry.number, float(entry.honest[0])
    if not (value and exact):
        return entry.number
    gap = math.log10(abs(exact)) - math.log10(abs(value))
    shift = min(powers, key=lambda own: abs(gap - own))
    value *= 10.0**shift
    if decimals is None:
        return Numeral(text, value, None)
    if shift:
        decimals -= shift
    elif max(powers) > 0 and entry.places and not decimals:  # 13.66 millions as 13660000
        digits = f"{abs(value):.0f}"[FEWEST_DIGITS:]
        decimals = len(digits.rstrip("0")) - len(digits)
    else:
        return entry.number
    last_digit = 10.0**-decimals
    if last_digit < abs(value) / 99.5:
        reach = last_digit * (1 - NOISE)  # the last of three digits may be off by one
    else:
        reach = last_digit / 2 if decimals + shift >= 2 else 0.0
    if abs(value - exact) < reach:
        return Numeral(text, exact, max(decimals, entry.places))
    return Numeral(text, value, decimals)


def written_out(exact: float) -> list[float]:
    """The round numbers that are taken for a large one: 13660000 for 13656500.28, and so on."""
    spare = len(f"{abs(exact):.0f}") - FEWEST_DIGITS
    units = [10.0**zeros for zeros in range(spare + 1)]
    return sorted({to(exact / unit) * unit for unit in units for to in (math.floor, math.ceil)})
