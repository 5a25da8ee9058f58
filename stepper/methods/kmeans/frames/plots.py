"""The pictures of k-means: objects with the trails of their centres, and the falling criterion."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.language.maths import Math
from stepper.lessons.cells import cells_of
from stepper.lessons.objects import ALL_NAMED, ObjectMap
from stepper.methods.kmeans.frames.arithmetic import KMeansArithmetic, centre_name
from stepper.methods.kmeans.frames.moment import Moment
from stepper.scene.panels import Colour
from stepper.scene.plots import Axis, Callout, Layer, Lines, Plot, Points

OUTLINED, NAMED_CENTRES, MOST_TRAILS, MOST_RINGS = 300, 12, 30, 20
FAR = 0.6  # of the objects' span; a centre farther out is drawn there, and labelled so
ON_A_LINE = np.array([[0, -1.3], [0, 0.25]])  # room for names under objects and over centres


def _dots(xy: Floats, colour: Colour, width: float) -> Lines:
    return Lines(np.stack([xy, xy], axis=1), colour, width)


class KMeansPlots:
    """`steps` are those that the film shows, from 0. `cells` are drawn in place of outlines."""

    def __init__(self, sums: KMeansArithmetic, steps: Ints, cells: bool = False) -> None:
        self.sums, self.fit, self.steps = sums, sums.fit, steps
        self.cells = cells
        self.map = ObjectMap.of_data(self.fit.data, sums.words)
        if not self.fit.criterion.squared:
            self.map = replace(self.map, metric="cityblock")
        low, high = self.map.xy.min(axis=0), self.map.xy.max(axis=0)
        room = FAR * (high - low).max() or np.inf
        self.bounds = low - room, high + room
        self.trails = np.array([self.places(Moment(self.fit, step)) for step in steps.tolist()])
        self.reach = np.array([f(self.trails, axis=(0, 1)) for f in (np.nanmin, np.nanmax)])

    def places(self, at: Moment, inside: Any = None) -> Floats:
        """Where the centres are drawn. With one variable they float above the line of objects."""
        places = np.clip(self.map.project(at.places), *(self.bounds if inside is None else inside))
        return places + np.array([0, self.sums.width == 1])

    def links(self, at: Moment, rows: Any, clusters: Any, colour: Colour, width: float) -> Lines:
        """From objects to centres. What is read is dashed."""
        ends = list(np.broadcast_arrays(self.map.xy[rows], self.places(at)[clusters]))
        if np.ndim(rows) == 0 and self.sums.width == 2 and not self.fit.criterion.squared:
            ends.insert(1, np.where([True, False], ends[1], ends[0]))  # across, and then up
        return Lines(np.stack(ends, axis=-2), colour, width, dashed=colour == "read")

    def spokes(self, at: Moment) -> list[Layer]:
        """The distances that W adds up."""
        if len(at.clusters) > OUTLINED:
            return []
        return [self.links(at, at.members(c), c, c, 1) for c in np.flatnonzero(at.sizes).tolist()]

    def _trails(self, step: int) -> list[Layer]:
        layers: list[Layer] = []
        past = self.trails[self.steps <= step]
        for cluster in range(min(self.fit.k, MOST_TRAILS)):
            trail = past[~np.isnan(past[:, cluster, 0]), cluster]
            trail = trail[np.diff(trail, axis=0, prepend=np.inf).any(axis=1)]
            if len(trail) > 1:
                colour: Colour = cluster if len(self.fit.data) <= OUTLINED else "ink"
                layers += [Lines(trail, colour, 2.5), _dots(trail[:1], colour, 8)]
        return layers

    def centres(self, at: Moment, inside: Any = None) -> list[Layer]:
        places = self.places(at, inside)
        gaps = np.abs(places - self.map.project(at.places))[:, : self.sums.width]
        present = np.flatnonzero(~np.isnan(places[:, 0]))
        labels: dict[int, Math] = {}
        for i, cluster in enumerate(present.tolist() if self.fit.k <= NAMED_CENTRES else []):
            labels[i] = centre_name(self.sums.numbers, cluster)
            if gaps[cluster].max() > 1e-3 * np.ptp(self.reach, axis=0)[0]:
                labels[i] = labels[i], " ", self.sums.words("kmeans.far")
        crowded = len(at.clusters) > OUTLINED
        if self.sums.width > 1 and not crowded:
            return [Points(places[present], present, labels, kind="centre")]
        return [
            *([_dots(places[present], "paper", 26)] if crowded else []),
            Points(places[present], present, kind="centre"),
            *(Callout(places[present[i]], text, int(present[i])) for i, text in labels.items()),
        ]

    def objects(self, at: Moment, lines: Sequence[Layer] = (), focus: Sequence[int] = ()) -> Plot:
        crowded = len(at.clusters) > OUTLINED
        centres = [*self._trails(at.step), *self.centres(at)]
        regions: Sequence[Layer] = [] if crowded else self.map.hulls(at.clusters)
        if self.cells:
            regions = cells_of(at.places, self.map.xy)
        return self.map.plot(
            at.clusters,
            behind=regions if crowded else [*regions, *lines],
            in_front=[*lines, *centres] if crowded else centres,
            ringed=list(focus[: 1 if crowded else MOST_RINGS]),
            reach=self.reach if self.sums.width > 1 else self.reach + ON_A_LINE,
            equal=self.sums.width > 1,
            named_below=self.sums.width == 1,
            keep_clear=self._ways,
        )

    @cached_property
    def _ways(self) -> Floats:
        """Where the centres travel, and the last frame's spokes: no place for a name."""
        if len(self.map.xy) > ALL_NAMED:
            return np.empty((0, 2, 2))
        end = Moment(self.fit, len(self.fit.steps))
        spokes = np.stack([self.map.xy, self.trails[-1, end.clusters]], axis=1)
        moves = np.stack([self.trails[:-1], self.trails[1:]], axis=2).reshape(-1, 2, 2)
        return np.concatenate([spokes, moves[~np.isnan(moves).any(axis=(1, 2))]])

    def criterion(self, step: int) -> Plot:
        steps = self.steps[self.steps >= self.fit.first_whole]
        curve = np.column_stack([steps, self.fit.log.criterion[steps]])
        past, layers = curve[steps <= step], list[Layer]()
        if len(past):
            numbers = replace(self.sums.squared, exact=False)
            layers = [
                Lines(past, "ink", 2.5),
                Points(past if len(curve) <= 30 else past[-1:], kind="small"),
                Callout(past[-1], numbers.text(past[-1, 1])),
            ]
        # No ticks: the frames count rounds, and a round has any number of steps.
        x, y = Axis.around(steps, ticks="none"), Axis.around(curve[:, 1], pad=0.2)
        y = Axis(max(y.low, -0.05 * y.high), y.high, power=self.sums.squared.power)
        if not layers:
            middle = (x.low + x.high) / 2, y.low + y.span / 2
            layers = [Callout(middle, self.sums.words("kmeans.panel.no-criterion"), "muted")]
            y = replace(y, ticks="none")
        return Plot("criterion", self.sums.words("kmeans.panel.criterion"), x, y, layers)
