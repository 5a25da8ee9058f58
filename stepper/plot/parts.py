"""What the charts share: reading their input, legends, names and small multiples."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from stepper.core.data import SMALLEST, Data, Floats, Ints
from stepper.core.errors import InputError
from stepper.core.partitions import as_partition, groups_of
from stepper.language.words import Words, clipped
from stepper.lessons.objects import ALL_NAMED
from stepper.scene.panels import Label
from stepper.scene.plots import Plot
from stepper.scene.scene import Layout, Scene, grid

MOST_CLUSTERS = 56  # that colour and marker together tell apart
MOST_LISTED = 12
MOST_NAMED, ALWAYS_NAMED, MOST_NUMBERED = 100, 6, 20
ELBOW_ROOM = 0.055  # of the width of the plot: what a point needs round it to be named


def still(words: Words, context: str, title: str, layout: Layout, height: int = 620) -> Scene:
    return Scene(words, context, title, layout, size=20, height=height)


def clusters_of(partition: Any, data: Data) -> Ints:
    clusters = as_partition(partition, data)
    at_most(clusters.max() + 1, MOST_CLUSTERS, "clusters in partition")
    return clusters


def at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"This chart shows at most {most} {what}, not {count:,}.")


def scale_line(words: Words, scale: str | None) -> str:
    return words(f"scale.{scale}") if scale else ""


def legend_of(words: Words, clusters: Ints) -> list[Label]:
    """Each cluster's number and size."""
    sizes = enumerate(np.bincount(clusters).tolist())
    return [Label(words("chart.legend", number=k + 1, size=size), k) for k, size in sizes]


def outer_names(table: Data, xy: Floats, equal: bool) -> dict[int, str]:
    """The outermost objects first. In a crowd, names would hide the points."""
    if len(xy) > MOST_NUMBERED and table.names == [str(row + 1) for row in range(len(xy))]:
        return {}  # row numbers say nothing about so many
    room = np.maximum(np.ptp(xy, axis=0) * (1, 2), SMALLEST)  # it is about twice as wide as high
    spread = (xy - xy.mean(axis=0)) / (room.max() if equal else room)
    rows = np.argsort(-np.hypot(*spread.T), kind="stable")
    if len(xy) > ALL_NAMED:
        named = np.arange(len(xy)) < ALWAYS_NAMED
        if len(xy) <= MOST_NAMED:
            named |= (cdist(spread[rows], spread) < ELBOW_ROOM).sum(axis=1) <= 4
        rows = rows[named]
    return {row: clipped(table.names[row], 18) for row in rows.tolist()}


def multiples(plots: Sequence[Plot], most_across: int = 4) -> tuple[Layout, int]:
    """Small multiples in even rows, and the number of rows."""
    rows = math.ceil(len(plots) / most_across)
    return grid(plots, rows), rows


def with_members(scene: Scene, table: Data, clusters: Ints) -> Scene:
    """With the clusters spelled out in the picture's text."""
    groups = groups_of(clusters)[:MOST_LISTED]
    listed = " ".join(scene.words.members(table, rows, 80, braces=True) for rows in groups)
    return replace(scene, description=listed + " …" * bool(clusters.max() >= MOST_LISTED))
