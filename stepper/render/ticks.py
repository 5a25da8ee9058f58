"""What is written along an axis: round numbers within its range, or whole names."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from stepper.language.maths import plain
from stepper.language.numbers import Numbers
from stepper.language.words import Words
from stepper.render.type import LINE, width_of, words_in, wrapped
from stepper.scene.panels import Colour
from stepper.scene.plots import Axis

MOST_NUMBERS, LONGEST_NUMBER = 8, 7  # along an axis; in characters, without a power of ten
PITCH = 1.04  # the least distance between names side by side, in ems
MOST_DEPTH = 0.6  # of the plot's box: what names may take from it


class TickMark(NamedTuple):
    at: float
    lines: Sequence[str]
    colour: Colour = "muted"
    bold: bool = False


class Ticks(NamedTuple):
    marks: Sequence[TickMark]
    size: float
    depth: float  # the room that they need, at right angles to the axis
    upright: bool = False


def ticks_up(axis: Axis, unit: float, room: float, size: float, words: Words) -> Ticks:
    """For y. One `unit` of the axis is so many pixels long, and the plot has `room` across."""
    if axis.names:
        return _named(axis, _listed(_texts(axis), unit, MOST_DEPTH * room, size))
    marks = _numbered(axis, unit, words, lambda _: 1.6 * size)
    texts = [axis.widest, *(mark.lines[0] for mark in marks)]
    return Ticks(marks, size, max(width_of(text, size) for text in texts))


def ticks_across(axis: Axis, unit: float, room: float, size: float, words: Words) -> Ticks:
    """For x. Names lie level if they can, and otherwise stand upright."""
    if axis.names:
        texts, depth = _texts(axis), MOST_DEPTH * room
        level = _level(texts, unit, depth, size)
        return _named(axis, level or _listed(texts, unit, depth, size)._replace(upright=True))
    marks = _numbered(axis, unit, words, lambda text: width_of(text, size) + 0.9 * size)
    return Ticks(marks, size, size if marks else 0)


def _numbered(
    axis: Axis, unit: float, words: Words, needs: Callable[[str], float]
) -> list[TickMark]:
    """The closest round numbers that leave each the pixels it `needs`; two, if at all possible."""
    low, high = sorted(map(axis.tick_at, (axis.low, axis.high)))
    low = max(low, axis.least_tick)
    if axis.ticks == "none" or not high - low > 1e-14 * max(-low, high):
        return []
    closer: list[TickMark] = []
    for step in _round_steps(max((high - low) / MOST_NUMBERS, axis.ticks == "whole")):
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        values = [multiple * step for multiple in multiples]
        texts = _figures([x / 10.0**axis.power for x in values], step / 10.0**axis.power, words)
        marks = [TickMark(axis.tick_at(x), [text]) for x, text in zip(values, texts, strict=True)]
        marks.sort(key=lambda mark: mark.at)
        if len(marks) < 2:
            break
        if max(map(needs, texts)) <= step * abs(unit):
            return marks
        closer = marks
    if not closer:
        return marks
    first, last = closer[0], closer[-1]
    apart = 0.7 * max(needs(first.lines[0]), needs(last.lines[0])) <= (last.at - first.at) * unit
    return [first, last] if apart else [first]


def _round_steps(least: float) -> Iterator[float]:
    """…, 1, 2, 5, 10, 20, …, from `least` upwards."""
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in (1, 2, 5) if (step := digit * 10.0**power) >= least)


def _figures(values: list[float], step: float, words: Words) -> list[str]:
    """Written out, unless they are long and a power of ten shortens them."""
    last = math.floor(math.log10(step) + 1e-9)  # the place of the last digit that differs
    numbers = Numbers(Words(words.language), max(0, -last))
    full = [numbers.text(value) for value in values]
    if max(map(len, full), default=0) <= LONGEST_NUMBER:
        return full
    digits = (len(str(abs(round(value / 10**last))).rstrip("0")) for value in values)
    short = [numbers.scientific(x, n) if n else "0" for x, n in zip(values, digits, strict=True)]
    return min(full, short, key=lambda texts: (len(set(texts)) < len(texts), max(map(len, texts))))


def _texts(axis: Axis) -> tuple[str, ...]:
    return tuple(plain(name.text) for name in axis.names)


def _named(axis: Axis, ticks: Ticks) -> Ticks:
    """With each name's colour and weight. All were measured bold, so stress moves nothing."""
    styles = (axis.names[int(mark.at)][1:] for mark in ticks.marks)
    marks = [TickMark(*mark[:2], *style) for mark, style in zip(ticks.marks, styles, strict=True)]
    return ticks._replace(marks=marks)


def _least_size(names: int, size: float) -> int:
    """What a hall can read: 16 pt for a few names, and 12 pt for up to 25."""
    return int(min(size, 22 if names <= 10 else 16))


def _folded(texts: Sequence[str], size: float, width: float) -> list[list[str]] | None:
    """Each name in lines of at most `width`, if that breaks no word."""
    if any(width_of(word.strip(), size, True) > width for text in texts for word in words_in(text)):
        return None
    return [wrapped(text, size, width, True) for text in texts]


@lru_cache(100)
def _level(texts: tuple[str, ...], pitch: float, depth: float, size: float) -> Ticks | None:
    """Names side by side, each on up to three lines."""
    least = _least_size(len(texts), size) if len(texts) <= 25 else min(int(size), 14)
    for most in (1, 2, 3):
        for own in range(int(size), least - 1, -1):
            names = _folded(texts, own, pitch - 0.3 * own)
            if (
                names
                and max(map(len, names)) <= most
                and most * LINE * own <= max(depth, LINE * own)
            ):
                marks = [TickMark(at, lines) for at, lines in enumerate(names)]
                return Ticks(marks, own, own + (most - 1) * LINE * own)
    return None


@lru_cache(100)
def _listed(texts: tuple[str, ...], pitch: float, depth: float, size: float) -> Ticks:
    """Names one under another: smaller, then folded, and of too many only every so-many."""
    fits = int(pitch / PITCH)
    largest = int(min(size, fits if fits >= 11 else 15))
    stride = math.ceil(PITCH * largest / pitch - 1e-9)
    shown, least = texts[::stride], min(_least_size(len(texts), size), largest)
    widest = max(width_of(text, 1, True) for text in shown)
    for own in range(largest, 0, -1):
        if own > least and widest * own > 0.8 * depth and widest * least <= depth:
            continue  # folded names are harder to match with their rows
        # Down to the least size they may take most of the depth, and then all of it.
        names = _folded(shown, own, depth * (0.8 if own > least else 1))
        if names and (max(map(len, names)) - 1) * LINE + PITCH <= stride * pitch / own + 1e-9:
            marks = [TickMark(at * stride, lines) for at, lines in enumerate(names)]
            widths = (width_of(line, own, True) for lines in names for line in lines)
            return Ticks(marks, own, max(widths, default=0))
    return Ticks([], size, 0)
