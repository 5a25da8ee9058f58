"""The objects as a scatter plot, whatever the number of variables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stepper.core.data import Data, Floats, Ints
from stepper.core.partitions import groups_of
from stepper.language.names import briefly
from stepper.language.numbers import Numbers
from stepper.language.words import Words, clipped
from stepper.measures.components import flat_map, principal_axes
from stepper.measures.dissimilarity import Dissimilarity
from stepper.measures.metrics import ANGULAR
from stepper.scene.plots import Axis, Hull, Layer, Plot, Points

ALL_NAMED = 15  # with more objects, only those in play are named
SAMPLE, LANDMARKS = 5_000, 100


@dataclass(frozen=True, eq=False)
class ObjectMap:
    """One fixed view for a whole film."""

    data: Data
    xy: Floats
    caption: str
    titles: tuple[str, str] | None = None  # of the axes, when they are the variables themselves
    origin: Any = None
    directions: Any = None  # variables × 2

    @classmethod
    def of_data(cls, data: Data, words: Words) -> "ObjectMap":
        """The variables themselves, or the first two principal components."""
        values, count = data.values, len(data.columns)
        if count <= 2:
            first, second = [*map(clipped, data.variables), ""][:2]
            plane = np.eye(count, 2)
            return cls(
                briefly(data), values @ plane, words("objects.plain"), (first, second), 0, plane
            )
        sample = values[:: len(values) // SAMPLE + 1]
        origin = sample.mean(axis=0)
        axes, shares = principal_axes(sample - origin)
        plane = axes[:, :2] @ np.eye(min(axes.shape[1], 2), 2)
        caption = words("objects.components", share=Numbers(words).percent(shares[:2].sum()))
        return cls(briefly(data), (values - origin) @ plane, caption, None, origin, plane)

    @classmethod
    def of_source(cls, source: Dissimilarity, words: Words) -> "ObjectMap":
        """As `of_data`, or a map of the distances where the variables would mislead."""
        if source.source == "data" and source.metric not in (*ANGULAR, "seuclidean", "mahalanobis"):
            return cls.of_data(source.data, words)
        everyone = np.arange(len(source.data))
        landmarks = everyone[:: len(everyone) // LANDMARKS + 1]
        block = source.block(everyone, landmarks)
        xy, _ = flat_map(block if source.metric == "sqeuclidean" else block**2, landmarks)
        return cls(briefly(source.data), xy, words("objects.map"))

    def project(self, points: Any) -> Floats:
        """Where points with the data's variables, such as centres, fall in this view."""
        return (np.asarray(points) - self.origin) @ self.directions

    def hulls(self, clusters: Ints) -> list[Hull]:
        """An outline for each cluster position; objects at −1 get none."""
        groups = enumerate(groups_of(clusters))
        return [Hull(self.xy[rows], cluster) for cluster, rows in groups if len(rows)]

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
    ) -> Plot:
        """`reach` holds further places that the axes must cover, the same in every frame."""
        xy = self.xy
        rows = range(len(xy)) if len(xy) <= ALL_NAMED else [*in_play, *ringed][:6]
        names = {row: clipped(self.data.names[row], 18) for row in rows}
        points = Points(xy, clusters, names, ringed, named_below=named_below)
        corners = np.vstack([xy.min(axis=0), xy.max(axis=0), *([] if reach is None else [reach])])
        across, up = self.titles or ("", "")
        pad = 0.09 if across or len(xy) <= ALL_NAMED else 0.02  # for the names, or the ticks
        x = Axis.around(corners[:, 0], across, "numbers" if across else "none", pad)
        y = Axis.around(corners[:, 1], up, "numbers" if up else "none", pad + 0.03)
        on_a_line = not np.ptp(corners[:, 1])
        return Plot(
            "objects", self.caption, x, y, [*behind, points, *in_front], equal and not on_a_line
        )
