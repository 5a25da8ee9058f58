"""How far two partitions of the same objects agree."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Ints, as_data, is_default, is_list
from stepper.core.errors import InputError
from stepper.core.partitions import as_partition
from stepper.measures.contingency import PairCounts

MOST_CELLS = 10_000_000


def cross_table(
    first: Any, second: Any, names: tuple[str, str] = ("first", "second")
) -> pd.DataFrame:
    """How many objects each cluster of `first` (rows) shares with each of `second` (columns).

    Parameters
    ----------
    first, second : Series, list or dict
        Two partitions of the same objects: a cluster for each object, or lists of groups.
    names : pair of str, default ("first", "second")
        The headings of the rows and of the columns.

    Examples
    --------
    >>> stepper.cross_table([1, 1, 2, 2], ["a", "a", "a", "b"])
    second  a  b
    first
    1       2  0
    2       1  1
    """
    if not is_list(names) or len(names) != 2:
        raise InputError("names must hold a heading for the rows and one for the columns.")
    return cross_table_of(first=first, second=second).rename_axis(
        index=[names[0]], columns=[names[1]]
    )


def cross_table_of(**partitions: Any) -> pd.DataFrame:
    """Of two partitions, which messages call by their keywords."""
    _, [(rows, row_names), (columns, column_names)] = read_partitions(**partitions)
    height, width = len(row_names), len(column_names)
    if height * width > MOST_CELLS:
        raise InputError(
            f"A table of {height:,} by {width:,} clusters is too large.", "error.too-much"
        )
    counts = np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
    return pd.DataFrame(counts, row_names, column_names)


def adjusted_rand(first: Any, second: Any) -> float:
    """Agreement on pairs of objects: 1 for the same partition, about 0 for unrelated ones.

    Parameters
    ----------
    first, second : Series, list or dict
        Two partitions of the same objects: a cluster for each object, or lists of groups.

    Examples
    --------
    >>> stepper.adjusted_rand([1, 1, 2, 2], ["b", "b", "a", "a"])
    1.0
    """
    _, [(rows, _), (columns, names)] = read_partitions(first=first, second=second)
    # Only the cells that are not empty are counted, so there may be any number of clusters.
    cells = np.unique(rows * len(names) + columns, return_counts=True)[1]
    return PairCounts.of(cells, np.bincount(rows), np.bincount(columns)).adjusted_rand


def read_partitions(**partitions: Any) -> tuple[Data, list[tuple[Ints, pd.Index]]]:
    """Without a table of data: the objects, and each partition's positions and cluster names."""
    given = {argument: _listed(partition, argument) for argument, partition in partitions.items()}
    objects = _objects(*given.values())
    return objects, [
        (as_partition(partition, objects, argument), _names(partition))
        for argument, partition in given.items()
    ]


def cluster_names(partition: Any) -> pd.Index:
    """What a partition calls its clusters, in the order in which `as_partition` numbers them."""
    return _names(_listed(partition, "partition"))


def _names(listed: Any) -> pd.Index:
    if isinstance(listed, pd.Series):
        return pd.Index(pd.factorize(listed.to_numpy(), sort=True)[1])
    return pd.RangeIndex(1, len(listed) + 1)


def is_noise(names: Any, noise: Any) -> Any:
    """Which of these clusters, if any, has the label that `noise` gives."""
    if isinstance(noise, bool) or not isinstance(noise, Integral | str | None):
        raise InputError(
            f"noise must be the label of the noise, such as 0, not {noise!r:.60}.",
            "error.noise-label",
        )
    return np.array([noise is not None and str(n).removesuffix(".0") == str(noise) for n in names])


def _listed(partition: Any, argument: str) -> Any:
    """A Series of cluster names, or a list of groups."""
    if isinstance(partition, pd.DataFrame):
        partition = partition.iloc[:, 0] if partition.shape[1] == 1 else None
    if not is_list(partition):
        raise InputError(f"{argument} must give a cluster for each object, or list the groups.")
    if isinstance(partition, pd.Series | Mapping) or getattr(partition, "ndim", 0) == 1:
        items = pd.Series(partition)
    elif not any(map(is_list, items := list(partition))):
        items = pd.Series(items)
    if not len(items):
        raise InputError(f"{argument} is empty.")
    return items


def _objects(first: Any, *others: Any) -> Data:
    """The objects, under the labels of whichever partition has them."""
    indexes = [side.index for side in (first, *others) if isinstance(side, pd.Series)]
    if indexes:
        index = min(indexes, key=is_default)
    else:
        labels = (label for group in first for label in (group if is_list(group) else [group]))
        index = pd.Index(list(dict.fromkeys(map(str, labels))))
    return as_data(pd.Series(0.0, index), "the partition")
