"""Marking one number, and naming the slip that gives another."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from stepper.core.data import as_data
from stepper.homework.exchange import Json
from stepper.homework.form import (
    FormField,
    NumberField,
)
from stepper.homework.keys import number_key
from stepper.homework.notes import Note, OwnWords, Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.plain_result import PlainResult
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import number_of
from stepper.homework.readers.wording import PUNCTUATION
from stepper.homework.rubric import Way, mistaken
from stepper.homework.tolerance import NOISE, as_typed, places_for
from stepper.homework.verdicts import (
    Entry,
    Verdict,
    on_entry,
    wrong,
)
from stepper.language.words import Words, catalogue

CHANGING = r"(?i)[π²*^]|\b(?:pi|ln|log|exp|not|or|minus|half|twice)\b"  # the number beside it


@dataclass(frozen=True)
class Expected:
    """A right number, with the other numbers that students are known to reach.

    Parameters
    ----------
    value : float
        The exact answer.
    rounded : list of float
        What right work gives when it goes on from rounded numbers.
    mistakes : dict
        From a mistake's id, or a sentence of your own, to the number or numbers it gives.

    Examples
    --------
    >>> right = stepper.Expected(8.0, mistakes={"variance-for-ss": 4.0})
    >>> stepper.check(right, "4").mistake
    'variance-for-ss'
    """

    value: float
    rounded: Sequence[float] = ()
    mistakes: Mapping[Any, Any] = field(default_factory=dict)


class OneNumber(PlainResult):
    """Its rules are the values that one way of working gives."""

    hand_in = "number"

    def __init__(self, expected: Any) -> None:
        self.expected = expected if isinstance(expected, Expected) else Expected(expected)
        numbers = [self.expected.value, *self.expected.rounded]
        self.rules = as_data(numbers, "The right answer").values[:, 0].tolist()
        self.value, self.counts = self.rules[0], isinstance(numbers[0], Integral)
        self.places = 0 if self.counts else places_for(self.value)

    def field(self) -> FormField:
        return NumberField("result")

    def typed(self, sheet: TypedSheet) -> Numeral:
        """Alone, or with words round it: `0.64 rad`, `cluster 3`, `d = √6`."""
        sheet.read_each(sheet.take)
        if number := numeral(re.split("[=≈]", sheet.text.translate(PUNCTUATION))[-1].strip(" .\n")):
            return number
        tokens = sum((line for _, line in sheet.sentences), Tokens())
        tokens = tokens[tokens.shape.rfind("=") + 1 :]
        names = [str(token.ordinal + 1) for token in tokens if token.ordinal is not None]
        numbers = [token.text for token in tokens.flat.only("n")] or (names if self.counts else [])
        is_changed = re.search(CHANGING, sheet.text.rpartition("=")[2]) or tokens.has("[-+/<]")
        if len(numbers) != 1 or is_changed:
            raise Unreadable("number", text=sheet.text.strip()[:40])
        return number_of(numbers[0])

    def given(self, values: Any) -> Numeral:
        return number_of(values)

    def _entry(self, number: Numeral, rules: list[float]) -> Entry:
        if self.counts:
            return Entry("", number, rules, 0)
        # Two decimals say little about a correlation, so a third is taken at its word.
        places = self.places + (abs(self.value) < 1 and (number.decimals or 0) > self.places)
        return Entry("", number, rules, places, 0.5 * 10.0**-places)

    def verdict(self, value: Numeral, rules: list[float]) -> Verdict:
        given, expected = as_typed(value, max(self.places, 2)), self.right_value().text
        hint = Note("hint.names" if self.counts else "hint.number")  # a count may need no sums
        if self.counts and not np.isclose(value.value, rules, NOISE, 0).any():
            return wrong(given, expected, hint)
        return on_entry(self._entry(value, rules), given, expected, hint)

    def right_value(self) -> Numeral:
        return self.rounded(self.value)

    def mistakes(self, rules: list[float]) -> Iterator[Way[list[float]]]:
        for name, given in self.expected.mistakes.items():
            way = name if isinstance(name, Way) else _foreseen(name)
            yield from (Way([float(value)], way.note, way.mistake) for value in np.ravel(given))
        x = self.value
        slips = {"root-forgotten": x * x, "wrong-sign": -x}
        if x > 0:
            slips["root-taken"] = math.sqrt(x)
        if 0 < x <= math.pi * (1 + NOISE):
            slips["degrees-for-radians"] = math.degrees(x)
        if 10 < x <= 180:
            slips["radians-for-degrees"] = math.radians(x)
        if 0 < x < 1:
            slips["percent-for-share"] = 100 * x
        for name, value in slips.items() if not self.counts else ():
            if abs(value) >= 10.0 ** (1 - self.places):  # a smaller one would fit by chance
                yield Way([value], Note(f"slip.{name}"), name, rare=True)

    def key(self, words: Words) -> Json:
        mistakes = [(way, way.rules[0]) for way in self.mistakes(self.rules)]
        typed = (Numeral("", self.value, self.places + more) for more in (0, 1))
        usual, finer = (self._entry(number, self.rules) for number in typed)
        key = number_key(usual, mistakes, words)
        if finer.places > usual.places:
            key["entries"][0]["decimals"] = self.places
            key["entries"].insert(1, number_key(finer, [], words)["entries"][0])
        return key


def _foreseen(name: str) -> Way[None]:
    """A mistake by its id, if the catalogue's sentence needs no values; or else a sentence."""
    is_id = "{" not in catalogue("en").get(f"homework.mistake.{name}", "{")
    return mistaken(None, name) if is_id else Way(None, OwnWords(name), "foreseen")
