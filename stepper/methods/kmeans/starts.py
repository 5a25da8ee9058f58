"""Where k-means starts: from centres, from a partition, or from objects picked by a rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Floats, Ints, as_data, is_default
from stepper.core.errors import InputError, at_most_one, one_of, only_for, whole_number
from stepper.core.partitions import as_partition
from stepper.measures.noise import extent_of, first_least, tie_limit
from stepper.methods.kmeans.state import Criterion, squares_between
from stepper.results.hierarchy import Hierarchy

RANDOM_RULES = ("random", "k-means++", "random-partition")
MOST_CLUSTERS, MOST_SEED = 1_000, 2**32 - 1


@dataclass(frozen=True, eq=False)
class Start:
    """Exactly one of `centres`, `clusters` and `rows` is set."""

    rule: str  # "centres", "partition", "objects", "spss" or a random rule
    k: int
    arguments: dict[str, Any]
    centres: Floats | None = None
    clusters: Ints | None = None
    rows: tuple[int, ...] = ()


def read_start(
    given: Data,
    data: Data,
    points: Floats,
    k: Any,
    criterion: Criterion,
    *,
    centres: Any,
    partition: Any,
    objects: Any,
    start: Any,
    seed: Any,
) -> Start:
    """`given` is the caller's table, `data` the scaled one, `points` the numbers worked on."""
    named = at_most_one(centres=centres, partition=partition, objects=objects, start=start)
    if named in (None, "start"):
        rule = one_of("start", "random" if start is None else start, (*RANDOM_RULES, "spss"))
    else:
        rule = named
    only_for("seed", seed, rule in RANDOM_RULES, "a random start")
    if centres is not None:
        values = read_centres(centres, given, data)
        return Start(rule, _agreed(k, len(values), rule), {rule: values.tolist()}, centres=values)
    if objects is not None:
        rows = data.distinct_rows_of(objects, rule)
        names = [data.names[row] for row in rows]
        return Start(rule, _agreed(k, len(rows), rule), {rule: names}, rows=tuple(rows))
    if partition is not None and not isinstance(partition, Hierarchy):
        return _from_partition(as_partition(partition, data), k)
    if k is None:
        raise InputError("Say how many clusters to make: k=.", "error.needed", name="k")
    k = whole_number("k", k, 1, min(len(data), MOST_CLUSTERS))
    if partition is not None:
        return _from_partition(as_partition(partition.cut(k), data), k)
    require_distinct(points, k)
    if rule == "spss":
        return Start(rule, k, {"start": rule}, rows=spss_rows(points, k))
    seed = whole_number("seed", 0 if seed is None else seed, 0, MOST_SEED)
    chance = np.random.RandomState(seed)  # its stream is the same in every NumPy version
    arguments = {"start": rule, "seed": seed}
    if rule == "k-means++":
        return Start(rule, k, arguments, rows=_spread_rows(points, k, chance, criterion))
    order = chance.permutation(len(points))
    if rule == "random":
        return Start(rule, k, arguments, rows=_distinct_rows(points, order, k))
    return Start(rule, k, arguments, clusters=(order % k).astype(np.intp))


def _agreed(k: Any, count: int, argument: str) -> int:
    if not 1 <= count <= MOST_CLUSTERS:
        raise InputError(
            f"{argument} must give from 1 to {MOST_CLUSTERS:,} clusters, not {count}.",
            "error.cluster-count",
            name=argument,
            found=count,
            most=MOST_CLUSTERS,
        )
    if k is not None and whole_number("k", k, 1) != count:
        raise InputError(f"k is {k}, but {argument} gives {count}.")
    return count


def _from_partition(clusters: Ints, k: Any) -> Start:
    k = _agreed(k, int(clusters.max()) + 1, "partition")
    return Start("partition", k, {"partition": clusters + 1}, clusters=clusters)


def read_centres(centres: Any, given: Data, data: Data, argument: str = "centres") -> Floats:
    """A row per cluster, in the columns and on the scale of `data`."""
    table = as_data(centres, argument, MOST_CLUSTERS)
    values, wanted = table.values, len(data.columns)
    if values.shape[1] != wanted:
        raise InputError(
            f"{argument} needs a row per cluster and a column per variable ({wanted}), "
            f"not {values.shape[0]} by {values.shape[1]}.",
            "error.point-size",
            name=argument,
        )
    labelled = not (is_default(table.columns) or is_default(data.columns))
    if isinstance(centres, pd.DataFrame) and labelled and wanted > 1:
        for name in data.variables:
            if name not in table.variables:
                raise InputError(f"{argument} has no column {name!r}.")
        values = values[:, [table.variables.index(name) for name in data.variables]]
    if given is not data and _among(values, given).all() and _among(values, data).mean() <= 0.5:
        raise InputError(
            f"{argument} look like original units, but with scale= they are read on the new scale. "
            "Scale them too, or start from partition=.",
            "error.unscaled",
            name=argument,
        )
    return values


def _among(centres: Floats, data: Data) -> Any:
    """Which centres lie in or near the box around the objects."""
    low, high = data.values.min(axis=0), data.values.max(axis=0)
    return (np.abs(centres - (low + high) / 2) <= 0.75 * (high - low)).all(axis=1)


def _distinct_rows(points: Floats, order: Iterable[int], k: int) -> tuple[int, ...]:
    """The first k rows in this order that differ from each other."""
    found: dict[tuple[float, ...], int] = {}
    for row in order:
        found.setdefault(tuple(points[row].tolist()), int(row))
        if len(found) == k:
            break
    return tuple(found.values())


def require_distinct(points: Floats, k: int) -> None:
    count = len(_distinct_rows(points, range(len(points)), k))
    if count < k:
        raise InputError(
            f"k is {k}, but the number of different objects in data is {count}.",
            "error.few-distinct",
            k=k,
            found=count,
        )


def _spread_rows(
    points: Floats, k: int, chance: np.random.RandomState, criterion: Criterion
) -> tuple[int, ...]:
    """k-means++: an object's chance grows with its squared distance to the nearest pick."""
    rows, squares = [int(chance.randint(len(points)))], np.full(len(points), np.inf)
    while len(rows) < k:
        costs = criterion.between(points[rows[-1:]], points)[0]
        np.minimum(squares, costs if criterion.squared else costs**2, out=squares)
        shares = squares.cumsum()
        rows.append(int(shares[:-1].searchsorted(chance.random_sample() * shares[-1], "right")))
    return tuple(rows)


def spss_rows(points: Floats, k: int) -> tuple[int, ...]:
    """QUICK CLUSTER's rule: the first k objects, each replaced by any that spreads them more."""
    rows, at, size, extent = list(range(k)), k, 16, extent_of(points)
    while k > 1 and at < len(points):
        apart = squares_between(points[rows], points[rows]) + np.diag([np.inf] * k)
        room = tie_limit(apart.min(axis=1), extent, squared=True)
        squares = squares_between(points[at : at + size], points[rows])
        closest = first_least(squares, extent, squared=True)
        first, second = np.partition(squares, 1)[:, :2].T
        beats_pair, beats_closest = first > room.min(), second > room[closest]
        hits = np.flatnonzero(beats_pair | beats_closest)
        if not len(hits):
            at, size = at + size, min(2 * size, 4096)
            continue
        hit, pair = hits[0], list(divmod(int(first_least(apart.ravel(), extent, True)), k))
        of_pair = pair[first_least(squares[hit, pair], extent, squared=True)]
        rows[of_pair if beats_pair[hit] else closest[hit]] = int(at + hit)
        at, size = at + hit + 1, 16
    return tuple(rows)
