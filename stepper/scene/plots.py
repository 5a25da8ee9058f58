"""A plot and its layers, in the data's own coordinates. Scatter, series and tree are all plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.language.maths import Math
from stepper.scene.panels import Colour, Label


@dataclass(frozen=True)
class Axis:
    """Give every frame the same range, so that nothing jumps."""

    low: float
    high: float
    title: str = ""
    ticks: Literal["none", "numbers", "whole"] = "numbers"
    names: Sequence[Label] = ()  # in place of numbers, at 0, 1, 2, …; thinned if too many
    least_tick: float = -np.inf  # what lies below is a margin, such as a strip of points
    widest: str = ""  # as wide as any tick of y in any frame, where the range has to change
    falls_from: float | None = None  # the ticks count down from this, which stands at 0
    power: int = 0  # the ticks' unit: with 6, they count millions

    def tick_at(self, place: float) -> float:
        """The number that belongs at a place. It is its own inverse."""
        return place if self.falls_from is None else self.falls_from - place

    @classmethod
    def around(
        cls, values: Any, title: str = "", ticks: Any = "numbers", pad: float = 0.06, power: int = 0
    ) -> "Axis":
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = (high - low) * pad if high > low else abs(high) * 0.1 or 1.0
        return cls(low - margin, high + margin, title, ticks, power=power)

    @property
    def span(self) -> float:
        return self.high - self.low

    @classmethod
    def named(cls, names: Sequence[Label], title: str = "") -> "Axis":
        return cls(-0.5, len(names) - 0.5, title, "none", names)


@dataclass(frozen=True, eq=False)
class Points:
    """Objects' labels of one or two characters stand in the markers, and others on leader lines."""

    xy: Any  # n × 2
    clusters: Ints | None = None  # −1 is in none, and grey
    labels: Mapping[int, Math] = field(default_factory=dict)  # by row, placed in this order
    ringed: Sequence[int] = ()  # the rows in play
    kind: Literal["object", "centre", "small"] = "object"
    named_below: bool = False  # for a row of points with something above it
    labels_inside: bool = True  # if not, even short ones leave the clusters' markers in sight
    pinned: bool = False  # no marker moves, aside or from frame to frame: a tree's leaves, say


@dataclass(frozen=True, eq=False)
class Lines:
    xy: Any  # one line (points × 2), or several of equal length (lines × points × 2)
    colour: Colour = "muted"
    width: float = 2
    dashed: bool = False
    arrow: bool = False
    grows: bool = False  # a player draws it from its ends when it first appears


@dataclass(frozen=True, eq=False)
class Area:
    xy: Any  # one polygon or several, as for Lines
    colour: Colour = 0
    opacity: float = 0.15
    outline: bool = False


@dataclass(frozen=True, eq=False)
class Hull:
    """A soft outline round a cluster's points."""

    xy: Any
    colour: Colour = 0


@dataclass(frozen=True, eq=False)
class Callout:
    """A label beside a place, moved until it covers no other."""

    xy: Any
    text: Math
    colour: Colour = "ink"
    optional: bool = False  # left out rather than laid over a line


Layer = Points | Lines | Area | Hull | Callout


def segments_of(xy: Floats, closed: bool = False) -> Floats:
    """The straight pieces of lines, or of `closed` polygons, as segments × 2 × 2."""
    corners = np.concatenate([xy, xy[..., :1, :]], axis=-2) if closed else xy
    return np.concatenate([corners[..., :-1, :], corners[..., 1:, :]], axis=-1).reshape(-1, 2, 2)


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]  # from the back to the front
    equal: bool = False  # one unit is as long across as up
    legend: Sequence[Label] = ()
    stretched: str = ""  # ends the caption if the scales differ; with it, `equal` is only a wish
    margin: float = 0  # ems kept free within the axes, for the markers at the edge
    keep_clear: Any = ()  # segments × 2 × 2: where lines run in any frame, and so no label should
    given: bool = False  # it belongs to the task, so a worksheet shows it as it is

    @property
    def bare(self) -> bool:
        """Whether it has no ticks or names at all."""
        return all(axis.ticks == "none" and not axis.names for axis in (self.x, self.y))

    def sideways(self) -> "Plot":
        """With the axes swapped; names then run from the top down."""
        layers = [replace(layer, xy=np.asarray(layer.xy)[..., ::-1]) for layer in self.layers]
        down = replace(self.x, low=self.x.high, high=self.x.low) if self.x.names else self.x
        return replace(self, x=self.y, y=down, layers=layers)
