"""Partitions as users write them, and as positions 0 … k − 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Ints, is_default, is_list
from stepper.core.errors import InputError


def as_partition(partition: Any, data: Data, argument: str = "partition") -> Ints:
    """Read one cluster name per object, or a list of groups of labels.

    Names are numbered in sorted order, so 1 … k keep their numbers.
    """
    if isinstance(partition, Mapping):
        partition = pd.Series(partition)
    if isinstance(partition, pd.DataFrame) and partition.shape[1] == 1:
        partition = partition.iloc[:, 0]
    if not is_list(partition) or isinstance(partition, pd.DataFrame):
        raise InputError(f"{argument} must give a cluster for each object, or list the groups.")
    if isinstance(partition, pd.Series):
        items = _aligned(partition, data, argument)
    else:
        items = partition if isinstance(partition, np.ndarray) else list(partition)
        if len(items) and is_list(items[0]):
            return _from_groups(items, data, argument)
    if len(items) != len(data):
        raise InputError(
            f"{argument} has {len(items)} entries for {len(data)} objects.",
            "error.entries",
            name=argument,
            found=len(items),
            wanted=len(data),
        )
    try:
        clusters = pd.factorize(pd.Series(items), sort=True)[0]
    except TypeError as error:
        raise InputError(f"{argument} mixes cluster names with lists.") from error
    return _complete(clusters.astype(np.intp), data, argument)


def _aligned(series: pd.Series, data: Data, argument: str) -> Any:
    if series.index.equals(data.index) or is_default(series.index):
        return series.to_numpy()
    names = Data(np.empty(0), series.index, data.columns).names
    return series.to_numpy()[_from_groups([[name] for name in names], data, argument)]


def _from_groups(groups: Any, data: Data, argument: str) -> Ints:
    clusters = np.full(len(data), -1)
    for number, group in enumerate(groups):
        rows = data.rows_of(group, argument)
        if not rows:
            raise InputError(
                f"Group {number + 1} of {argument} is empty.",
                "error.empty-group",
                name=argument,
                number=number + 1,
            )
        for row in rows:
            if clusters[row] >= 0:
                raise InputError(
                    f"{argument} lists {data.names[row]!r} twice.",
                    "error.twice",
                    name=argument,
                    label=data.names[row],
                )
            clusters[row] = number
    return _complete(clusters, data, argument)


def _complete(clusters: Ints, data: Data, argument: str) -> Ints:
    if clusters.min() < 0:
        raise InputError(
            f"{argument} puts {data.names[clusters.argmin()]!r} in no cluster.",
            "error.no-cluster",
            name=argument,
            label=data.names[clusters.argmin()],
        )
    return clusters


def by_first_appearance(clusters: Any) -> Ints:
    """Renumber, so that equal partitions are equal arrays."""
    return pd.factorize(np.asarray(clusters))[0].astype(np.intp)


def groups_of(clusters: Ints, k: int = 0) -> list[Ints]:
    """The rows of each cluster, in order. Rows marked −1 are in none."""
    order = np.argsort(clusters, kind="stable")
    return np.split(order, np.cumsum(np.bincount(clusters + 1, minlength=k + 1))[:-1])[1:]
