"""Putting each label of a plot in the first free place round its point, or leaving it out."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import Floats
from stepper.render.shapes import Box, Path, Rect, Shape
from stepper.render.typeset import typeset
from stepper.scene.panels import Label

Way = tuple[int, int]
ABOVE_FIRST = ((0, -1), (1, -1), (-1, -1), (0, 1), (1, 0), (-1, 0), (1, 1), (-1, 1))
BELOW = ((0, 1), (1, 1), (-1, 1))
MOST_AVOIDED = 300  # points, or the corners of a set of lines


class Try(NamedTuple):
    farther: float = 0  # in ems; such a label gets a leader line
    over_lines: bool = False
    over_points: bool = False


class Labeller:
    def __init__(self, box: Box) -> None:
        self.box = box
        self.labels: list[Box] = []
        self.crowded = False  # with too many points to avoid, a name stands on a ground
        self.points = np.empty((0, 3))  # x, y, radius
        self.lines: list[Floats] = []  # each lines × points × 2

    def avoid(self, xy: Floats, radius: float) -> None:
        self.crowded |= len(xy) > MOST_AVOIDED
        if len(xy) <= MOST_AVOIDED:
            self.points = np.vstack([self.points, np.column_stack([xy, np.full(len(xy), radius)])])

    def avoid_lines(self, xy: Floats) -> None:
        if xy.size <= 2 * MOST_AVOIDED:
            self.lines.append(xy)

    @cached_property
    def _dots(self) -> Floats:
        """The lines as dots a few pixels apart. All are known before the first label comes."""
        dots = [np.empty((0, 2))]
        for xy in self.lines:
            starts, ends = xy[:, :-1].reshape(-1, 2), xy[:, 1:].reshape(-1, 2)
            count = int(np.abs(ends - starts).max(initial=0) / 8) + 2
            dots.append(np.linspace(starts, ends, count).reshape(-1, 2))
        return np.vstack(dots)

    def below(self, label: Label, at: Any, gap: float, size: float) -> list[Shape]:
        """The name of a point in a row: straight under it, or one line lower."""
        tries = [Try(0, True), Try(1.25, True)]
        straight, aside = product(tries, BELOW[:1]), product(tries, BELOW[1:])
        return self._place(label, at, gap, size, [*straight, *aside])

    def name(self, label: Label, at: Any, gap: float, size: float, moving: bool) -> list[Shape]:
        """A point's name. Lines come and go, so a point that stays put takes no notice of them."""
        across, up = (np.asarray(at) - self.box.middle) / self.box[2:]
        # Away from the middle, where the lines between points run.
        ways = sorted(ABOVE_FIRST, key=lambda w: (abs(w[0] * w[1]), -2 * w[0] * across - w[1] * up))
        on_a_line = len(self.points) > 1 and not np.ptp(self.points[:, 1])
        tries = [Try()] * moving + [*(Try(ems, True) for ems in range(5)), Try(0, True, True)]
        places = product(tries, ABOVE_FIRST if on_a_line else ways)
        return self._place(label, at, gap, size, places, backed=self.crowded)

    def note(self, label: Label, at: Any, size: float, optional: bool) -> list[Shape]:
        worse = [] if optional else [Try(0, True), Try(1, True), Try(0, True, True)]
        # Beyond a marker, if it stands on one.
        under = self.points[np.abs(self.points[:, :2] - at).max(axis=1) < 1, 2]
        gap = 6 + 1.5 * under.max(initial=0)
        tries = product([Try(), *[Try(0.8)] * (not optional), *worse], ABOVE_FIRST)
        return self._place(label, at, gap, size, tries, backed=True)

    def _place(
        self,
        label: Label,
        at: Any,
        gap: float,
        size: float,
        tries: Iterable[tuple[Try, Way]],
        backed: bool = False,
    ) -> list[Shape]:
        setting = typeset(label.text, label.strong)
        x, y = map(float, at)
        width, height = setting.width * size, setting.height * size
        for attempt, (dx, dy) in tries:
            slant = 0.7 if dx and dy else 1
            away = (gap + attempt.farther * size) * slant
            left, top = x + dx * away + (dx - 1) * width / 2, y + dy * away + (dy - 1) * height / 2
            left = left if dx else min(max(left, self.box.x), self.box.right - width - 0.01)
            place = Box(left, top, width, height)
            if not self._free(place, attempt):
                continue
            self.labels.append(place.padded(1.5))
            shapes: list[Shape] = []
            if backed and not attempt.over_points:  # a ground must hide no object
                shapes.append(Rect(place, "paper", 0.85, radius=3))
            if attempt.farther:
                ends = [(x + dx * r, y + dy * r) for r in (0.6 * gap * slant, away - 2)]
                shapes.append(Path([ends], "muted", 1))
            return shapes + setting.at(left, top + setting.above * size, size, label.colour)
        return []

    def _free(self, place: Box, attempt: Try) -> bool:
        if not self.box.holds(place) or any(place.meets(other) for other in self.labels):
            return False
        if not attempt.over_points and _covers(place, self.points[:, :2], self.points[:, 2]):
            return False
        return attempt.over_lines or not _covers(place, self._dots, 1)


def _covers(place: Box, xy: Floats, radius: Any) -> bool:
    x, y = place.middle
    across = np.abs(xy[:, 0] - x) - radius < place.width / 2
    return bool((across & (np.abs(xy[:, 1] - y) - radius < place.height / 2)).any())
