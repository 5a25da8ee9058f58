"""A series as a plot: its values in order, and its segments with their means."""

from collections.abc import Mapping
from functools import cached_property
from math import ceil

import numpy as np

from stepper.core.data import Data, Floats, Ints
from stepper.language.words import Words
from stepper.scene.panels import COLOURS, Label
from stepper.scene.plots import Area, Axis, Layer, Lines, Plot, Points

MOST_NAMED, MOST_LETTERS, NAMES_WRITTEN = 12, 26, 5
MOST_MARKED, MOST_VARIABLES, STRIPS = 120, 3, 400
VARIABLES = (5, 4, 7)  # the colours and markers of several variables: those that segments get last


class SeriesView:
    """One pair of axes for a whole film. `data` has the labels that are to be written."""

    def __init__(self, data: Data, words: Words) -> None:
        self.data, self.words = data, words
        # The variables that vary most decide the cuts.
        self.columns = np.sort(np.argsort(-data.values.var(axis=0), kind="stable")[:MOST_VARIABLES])
        self.n, self.values = len(data), data.values[:, self.columns]
        self.y = Axis.around(self.values, pad=0.12, power=words.unit.power)
        names = data.names
        # Years get round ticks.
        self.numbered = sum(map(len, names)) > 20 and _count_up(names)
        all_written = self.n <= (MOST_LETTERS if max(map(len, names)) == 1 else MOST_NAMED)
        # Of many other labels only every so-many is written, and one unit runs to the next.
        self.stride = 1 if self.numbered or all_written else ceil(self.n / NAMES_WRITTEN)
        self.half = 0.5 / self.stride
        first = int(names[0]) if self.numbered else 0
        self.places: Floats = np.arange(self.n, dtype=float) / self.stride + first

    @cached_property
    def x(self) -> Axis:
        ends = self.places[0] - self.half, self.places[-1] + self.half
        if self.numbered:
            return Axis(*ends, ticks="whole")
        labels = [Label(name) for name in self.data.names[:: self.stride]]
        return Axis(*ends, ticks="none", names=labels)

    def plot(self, segments: Mapping[int, tuple[int, int]], cut: int = 0) -> Plot:
        """Each segment is tinted in its own colour and has a line at its mean."""
        x, low, high = self.places, self.y.low, self.y.high
        clusters, means = np.full(self.n, -1), self.values.copy()
        areas: dict[int, list[Floats]] = {}
        levels: dict[int, list[Floats]] = {}
        for at, (start, end) in segments.items():
            clusters[start - 1 : end] = at
            means[start - 1 : end] = mean = self.values[start - 1 : end].mean(axis=0)
            left, right = x[start - 1] - self.half, x[end - 1] + self.half
            corners = [(left, low), (right, low), (right, high), (left, high)]
            areas.setdefault(at % COLOURS, []).append(np.array(corners))
            levels.setdefault(at % COLOURS, []).extend(
                np.array([(left, level), (right, level)]) for level in mean
            )
        layers: list[Layer] = [Area(np.array(found), at, 0.12) for at, found in areas.items()]
        legend = self._legend()
        for at, column in enumerate(self.values.T):
            layers.append(Lines(thinned(x, column), legend[at].colour if legend else "muted", 1.2))
        if self.n <= MOST_NAMED:  # the deviations whose squares are added
            for at, (start, end) in segments.items():
                ends = np.stack([self.values, means], axis=-1)[start - 1 : end]
                across = np.broadcast_to(x[start - 1 : end, None, None], ends.shape)
                layers.append(Lines(np.stack([across, ends], axis=-1).reshape(-1, 2, 2), at, 1.5))
        layers += [Lines(np.array(found), at, 3) for at, found in levels.items()]
        if cut:
            layers.append(
                Lines([(x[cut] - self.half, y) for y in (low, high)], "read", 3, dashed=True)
            )
        layers += self._marks(clusters)
        count, shown = len(self.data.columns), self.values.shape[1]
        caption = ""
        if count > shown:
            caption = self.words("split.widest-variables", shown=shown, count=count)
        return Plot("series", caption, self.x, self.y, layers, legend=legend)

    def _legend(self) -> list[Label]:
        shown = zip(self.columns, VARIABLES, strict=False)
        legend = [Label(self.data.variables[column], colour) for column, colour in shown]
        return legend if len(legend) > 1 else []

    def _marks(self, clusters: Ints) -> list[Layer]:
        """One variable's points show their segment; those of several show their variable."""
        several = self.values.shape[1] > 1
        return [
            Points(
                np.column_stack([self.places, column]),
                np.full(self.n, VARIABLES[at]) if several else clusters,
                kind="object" if self.n <= MOST_NAMED else "small",
            )
            for at, column in enumerate(self.values.T if self.n <= MOST_MARKED else [])
        ]


def _count_up(names: list[str]) -> bool:
    """Whether the labels are whole numbers, one after another."""
    if not names[0].removeprefix("-").isdecimal():
        return False
    return all(name == str(number) for number, name in enumerate(names, int(names[0])))


def thinned(x: Floats, y: Floats) -> Floats:
    """A line, thinned to the lowest and highest point of each narrow strip."""
    if len(x) > 2 * STRIPS:
        strips = np.pad(y, (0, -len(y) % STRIPS), "edge").reshape(STRIPS, -1)
        peaks = np.stack([strips.argmin(axis=1), strips.argmax(axis=1)])
        kept = np.unique(np.minimum(peaks + np.arange(STRIPS) * strips.shape[1], len(y) - 1))
        x, y = x[kept], y[kept]
    return np.column_stack([x, y])
