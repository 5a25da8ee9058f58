"""Unit balls: all the places within distance 1 of a centre."""

from typing import Any

import numpy as np

from stepper.core.data import Data, Floats, as_data, is_list
from stepper.core.errors import InputError, only_for
from stepper.language.numbers import Numbers
from stepper.language.words import clipped, words_for
from stepper.measures.metrics import EUCLIDEAN, check_metric, coordinates_for, crosswise
from stepper.measures.noise import rebased
from stepper.plot.parts import at_most, multiples, outer_names, still
from stepper.scene.plots import Area, Axis, Layer, Plot, Points
from stepper.scene.scene import Scene

WITH_BALLS = (*EUCLIDEAN, "cityblock", "chebyshev", "minkowski")
FROM_DATA = ("seuclidean", "mahalanobis")
MOST_BALLS = 9
ANGLES = np.linspace(0, 2 * np.pi, 240, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).round(15)


def unit_balls(
    metrics: Any = ("cityblock", "euclidean", "chebyshev"),
    *,
    p: Any = None,
    data: Any = None,
    language: str | None = None,
) -> Scene:
    """A panel per metric, and for "minkowski" one per power in `p`.

    With `data` of two variables, which two metrics need, the balls lie round its mean.
    """
    words, wanted = words_for(language), list(metrics) if is_list(metrics) else [metrics]
    only_for("p", p, "minkowski" in wanted, "metric='minkowski'")
    table = None if data is None else as_data(data)
    if table is not None and len(table.columns) != 2:
        raise InputError(f"data has {len(table.columns)} variables; a ball is drawn for two.")
    powers = list(p) if is_list(p) else [p]
    asked = [
        (m, check_metric(m, q)) for m in wanted for q in (powers if m == "minkowski" else [None])
    ]
    if not asked:
        raise InputError("metrics is empty.")
    at_most(len(asked), MOST_BALLS, "balls")
    points = np.zeros((1, 2)) if table is None else table.values
    centre = points.mean(axis=0)
    balls = [centre + unit_ball(metric, power, table) for metric, power in asked]
    titles = ["", ""] if table is None else map(clipped, table.variables)
    x, y = (
        Axis.around(side, title, pad=0.12)
        for side, title in zip(np.vstack([points, *balls]).T, titles, strict=True)
    )
    names = {} if table is None else outer_names(table, points, equal=True)
    dots: list[Layer] = [] if table is None else [Points(points, labels=names, kind="small")]
    plots = [
        Plot(
            f"ball-{k + 1}",
            words(f"metric.{metric}", p=Numbers(words).text(power or 0)),
            x,
            y,
            [Area(ball, k, 0.18, True), *dots, Points([centre], np.array([k]), kind="centre")],
            equal=True,
        )
        for k, ((metric, power), ball) in enumerate(zip(asked, balls, strict=True))
    ]
    layout, rows = multiples(plots, 4 if len(plots) == 4 else 3)
    return still(words, "", words("chart.balls"), layout, 180 + 320 * rows)


def unit_ball(metric: str, p: float | None, data: Data | None) -> Floats:
    """The outline round the origin, found by measuring one step in each direction."""
    if metric not in WITH_BALLS:
        raise InputError(
            f"metric={metric!r} does not grow with the differences, so it has no ball."
        )
    steps, units = DIRECTIONS / (2**0.5 if metric == "rms" else 1), np.ones(2)
    if metric in FROM_DATA:
        if data is None:
            raise InputError(f"The ball of metric={metric!r} depends on the data; pass data=.")
        own, values = coordinates_for(data, metric), rebased(data.values)
        units = values.std(axis=0)
        steps = DIRECTIONS @ np.linalg.lstsq((values - values.mean(axis=0)) / units, own)[0]
    lengths = crosswise(steps, np.zeros((1, 2)), metric, p)
    return units * DIRECTIONS / (np.sqrt(lengths) if metric == "sqeuclidean" else lengths)
