"""One line of a tree that is told in a sentence, such as "Then I add I to BG at 3.61"."""

import re
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from stepper.homework.readers.labels import Group, Labels
from stepper.homework.readers.pairs import Fit, typed_pair
from stepper.homework.readers.prose import (
    Doubt,
    doubts_in,
    is_aside,
    is_joined,
    objects_in,
    without,
)
from stepper.homework.readers.text import Line, Unreadable, outline

MOST_DOUBTS = 6  # every choice among so many is tried


class Reading(NamedTuple):
    """A choice of doubts to leave out, with which a line is a step on the student's clusters."""

    sides: frozenset[Group]
    merit: tuple[bool, bool]  # it has a height; it is no guess
    dropped: set[Doubt]


def as_meant(labels: Labels, line: Line, fit: Fit, step: int) -> tuple[str, Unreadable | None]:
    """A line without the words and numbers that only look like objects, and any doubt left."""
    if is_aside(labels, line.text):
        return "", None
    if not (doubts := doubts_in(labels, line.text)):
        return line.text, None

    def guesses(dropped: set[Doubt]) -> list[Doubt]:
        return [doubt for doubt in doubts if _is_guess(labels, line.text, doubt, dropped)]

    readings = []
    for count in range(len(doubts), -1, -1) if len(doubts) <= MOST_DOUBTS else [len(doubts)]:
        for dropped in map(set, combinations(doubts, count)):
            with suppress(Unreadable):
                pair = typed_pair(labels, labels.masked(without(line.text, dropped)), fit, step)
                if sides := fit([pair.left, pair.right]):
                    merit = pair.height is not None, not guesses(dropped)
                    readings.append(Reading(frozenset(sides), merit, dropped))
    dropped = set(doubts)
    if best := max(readings, key=lambda reading: reading.merit, default=None):
        dropped = best.dropped
        for rival in readings:
            if rival.merit == best.merit and rival.sides != best.sides:
                raise Unreadable("word", text=min(dropped ^ rival.dropped).text)
    faults = (Unreadable("word", line, text=doubt.text) for doubt in guesses(dropped))
    return without(line.text, dropped), next(faults, None)


def _is_guess(labels: Labels, text: str, doubt: Doubt, dropped: set[Doubt]) -> bool:
    """Whether a choice may be a misreading though it makes a step, as I + H in "Then I add H"."""
    before = without(text[: doubt.start], [other for other in dropped if other < doubt])
    if doubt in dropped:  # it may be the height, or the last of several tied objects
        return doubt.kind == "number" or bool(re.search(r"\w, \w+ and $", outline(before)))
    is_first = re.match(r" [aiksz] ", text[doubt.end :])
    is_second = is_joined(text[: doubt.start]) and objects_in(labels, before)
    return (doubt.kind == "word" or doubt.text in labels.rows) and not (is_first or is_second)
