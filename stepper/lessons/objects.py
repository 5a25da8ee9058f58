"""The objects as a scatter plot, whatever the number of variables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from stepper.core.data import Data, Floats, Ints
from stepper.core.partitions import groups_of
from stepper.language.names import Names, columns_in
from stepper.language.numbers import Numbers
from stepper.language.words import Words
from stepper.lessons.swamping import swamping
from stepper.measures.balls import FROM_DATA, WITH_BALLS, unit_ball
from stepper.measures.components import flat_map, principal_axes
from stepper.measures.dissimilarity import Dissimilarity
from stepper.measures.metrics import ANGULAR
from stepper.scene.panels import Colour
from stepper.scene.plots import Area, Axis, Hull, Layer, Plot, Points

ALL_NAMED, MOST_IN_PLAY = 26, 6  # with more objects, only those in play are named
LONGEST_TITLE = 24  # characters of an axis; the key spells a longer one out
SWAMPED = 0.3  # of the wider variable's range
SAMPLE, LANDMARKS = 5_000, 100


def axis_title(names: Names, column: int) -> str:
    keyed = names.keyed_variable(column)
    return keyed if columns_in(keyed) <= LONGEST_TITLE else names.variables[column]


@dataclass(frozen=True, eq=False)
class ObjectMap:
    """One fixed view for a whole film."""

    names: Names
    words: Words
    xy: Floats
    caption: str
    titles: tuple[str, str] | None = None  # of the axes, when they are the variables themselves
    origin: Any = None
    directions: Any = None  # variables × 2
    metric: str | None = "euclidean"  # None where the table holds no measurements
    p: float | None = None

    @classmethod
    def of_data(cls, data: Data, words: Words) -> "ObjectMap":
        """The variables themselves, or the first two principal components."""
        names, values, count = Names(data), data.values, len(data.columns)
        if count <= 2:
            titles = axis_title(names, 0), axis_title(names, 1) if count == 2 else ""
            plane = np.eye(count, 2)
            return cls(names, words, values @ plane, words("objects.plain"), titles, 0, plane)
        sample = values[:: len(values) // SAMPLE + 1]
        origin = sample.mean(axis=0)
        axes, shares = principal_axes(sample - origin)
        plane = axes[:, :2] @ np.eye(min(axes.shape[1], 2), 2)
        caption = words("objects.components", share=Numbers(words).percent(shares[:2].sum()))
        return cls(names, words, (values - origin) @ plane, caption, None, origin, plane)

    @classmethod
    def of_source(cls, source: Dissimilarity, words: Words) -> "ObjectMap":
        """As `of_data`, or a map of the distances where the variables would mislead."""
        metric = source.metric if source.source == "data" else None
        if metric and metric not in (*ANGULAR, *FROM_DATA):
            return replace(cls.of_data(source.data, words), metric=metric, p=source.p)
        everyone = np.arange(len(source.data))
        landmarks = everyone[:: len(everyone) // LANDMARKS + 1]
        block = source.block(everyone, landmarks)
        xy, _ = flat_map(block if source.metric == "sqeuclidean" else block**2, landmarks)
        return cls(Names(source.data), words, xy, words("objects.map"), metric=metric)

    @property
    def data(self) -> Data:
        return self.names.short

    @cached_property
    def remark(self) -> str:
        """For a scene's footnote: which variable swamps the others, if one does."""
        return swamping(self.names.data, self.words, self.metric, self.p)

    def project(self, points: Any) -> Floats:
        """Where points with the data's variables, such as centres, fall in this view."""
        return (np.asarray(points) - self.origin) @ self.directions

    def hulls(self, clusters: Ints) -> list[Hull]:
        """An outline for each cluster position; objects at −1 get none."""
        groups = enumerate(groups_of(clusters))
        return [Hull(self.xy[rows], cluster) for cluster, rows in groups if len(rows)]

    def ball(self, row: int, radius: float, colour: Colour = "read") -> list[Layer]:
        """All the places within `radius` of an object; nothing if this view would distort it."""
        outline = self._outline(radius)
        return [] if outline is None else [Area(self.xy[row] + outline, colour, 0.12, True)]

    def reach_of_balls(self, radius: float) -> Floats | None:
        """The `reach` that holds the ball of every object.

        A variable that the other swamps keeps its own range, and a ball crosses it as a band.
        """
        if (outline := self._outline(radius)) is None:
            return None
        spans, margins = np.ptp(self._corners, axis=0), outline.max(axis=0)
        is_swamped = (spans > 0) & (spans < SWAMPED * spans.max()) & (spans < margins)
        return self._corners + np.outer([-1, 1], np.where(is_swamped, 0, margins))

    def _outline(self, radius: float) -> Floats | None:
        count = len(self.data.columns)
        if self.metric not in WITH_BALLS or count > 2:
            return None
        radius = radius**0.5 if self.metric == "sqeuclidean" else radius
        if count == 1:  # a band across the line
            return np.array([(-radius, -0.5), (radius, -0.5), (radius, 0.5), (-radius, 0.5)])
        # A map of the distances has straightened these metrics out.
        metric = "euclidean" if self.metric in FROM_DATA else str(self.metric)
        return radius * unit_ball(metric, self.p, None)

    @cached_property
    def _corners(self) -> Floats:
        return np.array([self.xy.min(axis=0), self.xy.max(axis=0)])

    @cached_property
    def _pairs(self) -> Floats:
        """Where a line between two objects could run."""
        return self.xy[np.column_stack(np.triu_indices(min(len(self.xy), ALL_NAMED), 1))]

    def plot(
        self,
        clusters: Ints | None = None,
        *,
        behind: Iterable[Layer] = (),
        in_front: Iterable[Layer] = (),
        in_play: Sequence[int] = (),
        ringed: Sequence[int] = (),
        reach: Any = None,
        equal: bool = True,
        named_below: bool = False,
        keep_clear: Any = None,
    ) -> Plot:
        """`reach` holds further places that the axes must cover, the same in every frame.

        So is `keep_clear`: the film's lines, where they do not run from object to object.
        """
        few = len(self.xy) <= ALL_NAMED
        rows = range(len(self.xy)) if few else [*in_play, *ringed][:MOST_IN_PLAY]
        labels = {row: self.names.objects[row] for row in rows}
        points = Points(self.xy, clusters, labels, ringed, named_below=named_below)
        corners = self._corners if reach is None else np.vstack([self._corners, reach])
        across, up = self.titles or ("", "")
        x, y = (
            Axis.around(
                ends, title, "numbers" if title else "none", 0.03, self.words.unit.of_values
            )
            for ends, title in zip(corners.T, (across, up), strict=True)
        )
        on_a_line = len(self.data.columns) == 1 or not np.ptp(corners[:, 1])
        stretched = self.words("objects.different-scales") if up else ""
        if keep_clear is None:
            keep_clear = self._pairs if few else ()
        return Plot(
            "objects",
            self.caption,
            x,
            y,
            [*behind, points, *in_front],
            equal and not on_a_line,
            stretched=stretched,
            margin=0.9 if few else 0.3,
            keep_clear=keep_clear,
        )
