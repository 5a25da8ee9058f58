"""When is a written number the right one? `docs/checking.md` states the rule in words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from stepper.homework.numerals import Numeral

NOISE = 1e-9  # relative; wider than a tree's own, because students reach numbers by other routes
NUDGE = 1e-13  # tips a half that floats store a little short


@dataclass(frozen=True)
class Tolerance:
    """How much rounding on the way is allowed for. A unit is one of the last decimal asked for."""

    carried: float  # units by which a number that is worked out from rounded ones may be off
    blur: float  # units by which rounded z-scores may move a distance
    scaled_places: tuple[int, ...]  # the decimals that a student may keep of scaled data
    # Habits with a matrix: whether the first is rounded, whether new cells are, which way halves
    # go, and whether it is the squares that are rounded where a rule works on squares.
    habits: tuple[tuple[int, int, int, int], ...]


MARKING = Tolerance(
    carried=0.5,
    blur=2,
    scaled_places=(2, 3),
    habits=((0, 0, 0, 0), (1, 0, 1, 0), (1, 1, 1, 0), (1, 1, -1, 0), (1, 1, 0, 0), (0, 1, 1, 1)),
)


class Match(IntEnum):
    """How well a written number fits, worst first."""

    WRONG = 0
    COARSE = 1  # it rounds the right value, but too far to show anything
    SHORT = 2  # right unless a mistaken rule gives the same short numbers
    RIGHT = 3


def places_for(values: Any) -> int:
    """The decimals that a student should keep: two, or more where all the numbers are small."""
    largest = float(np.max(np.abs(values), initial=0))
    return max(2, 1 - math.floor(math.log10(largest) + NOISE)) if largest else 2


def half_unit(places: int) -> float:
    """How far rounding to `places` moves a number. With no places it is a count, which is exact."""
    return 0.5 * 10.0**-places * (1 + NOISE) if places else 0.0


def match(number: Numeral, honest: Iterable[float], places: int, margin: float = 0.0) -> Match:
    """Compare with the `honest` values: the exact one, and those that carried rounding gives."""
    values = list(honest)
    gap = max(min(values) - number.value, number.value - max(values))
    gap -= margin + NOISE * abs(number.value)
    decimals = places if number.decimals is None else number.decimals
    if gap <= half_unit(places):  # trailing zeros may be left off
        return Match.RIGHT
    if decimals >= places or gap > 0.5 * 10.0**-decimals:
        return Match.WRONG
    first_digit = 10.0 ** np.floor(np.log10(max(*map(abs, values), 10.0**-places)))
    if gap > 0.5 * first_digit and (decimals < 2 or not number.value):  # a frame shows two
        return Match.WRONG  # not even the first digit is kept, as in 1 for 0.5
    digits = abs(number.value) * 10**decimals
    enough = digits >= 100 or (decimals == places - 1 and digits >= 10)
    return Match.SHORT if enough else Match.COARSE


def rounded(values: Any, places: int) -> Any:
    """Rounding as taught at school: halves go away from zero."""
    return np.round(values * (1 + NUDGE), places)


def rounded_squares(points: Any, centres: Any, places: int) -> int:
    """How many terms of a sum of squares need rounding. The others excuse no error."""
    both = np.hstack(np.broadcast_arrays(points, centres))
    return int((np.abs(both - both.round(places // 2)) > NOISE * np.abs(both)).any(axis=1).sum())


def is_least(values: Any, axis: int = -1) -> Any:
    """Which values tie for the minimum."""
    least = values.min(axis=axis, keepdims=True, initial=np.inf)
    return values <= least + NOISE * np.abs(least)


def written(value: float, places: int) -> str:
    """A number as a model answer gives it, without trailing zeros where it is exact.

    Unlike a frame's `Numbers`, it can always be typed on any keyboard: no − and no ·10⁻⁷.
    """
    value = float(f"{value:.14g}")  # further digits are noise
    nudge = min(NUDGE * abs(value), 0.01 * 10.0**-places)  # it must not show in a large number
    text = f"{round(value + math.copysign(nudge, value), places) + 0.0:.{places}f}"
    exact = abs(float(text) - value) <= NOISE * abs(value)
    return text.rstrip("0").rstrip(".") if exact and "." in text else text


def as_typed(number: Numeral | None, places: int) -> str:
    """A student's number, to be shown beside the right one."""
    if number is None:
        return ""
    decimals = places if number.decimals is None else min(max(number.decimals, 0), places + 2)
    return f"{number.value:.{decimals}f}"
