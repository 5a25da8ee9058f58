"""The clusters of `plain.py`, found for many objects at once."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stepper.core.data import Ints
from stepper.core.partitions import by_first_appearance
from stepper.methods.dbscan.plain import NOISE
from stepper.methods.dbscan.search import Search

Flags = NDArray[np.bool_]


def counts_and_labels(search: Search, enough: int) -> tuple[Ints, Ints]:
    """The size of each neighbourhood, and the clusters if `enough` makes an object a core."""
    pairs = search.pairs()
    if pairs is None:
        counts = search.counts()
        return counts, grown(search, counts >= enough)[0]
    counts = np.bincount(pairs.ravel(), minlength=len(search.everyone)) + 1
    return counts, _components(pairs, counts >= enough)


def grown(search: Search, is_core: Flags) -> tuple[Ints, Ints]:
    """Each object's cluster, and the length of the chain that leads to it from the seed."""
    labels, depths = np.full(len(is_core), NOISE), np.zeros(len(is_core), np.intp)
    free, cluster = search.everyone, 0
    for seed in np.flatnonzero(is_core):
        if labels[seed] != NOISE:
            continue
        cluster, newest, depth = cluster + 1, np.array([seed]), 0
        while len(newest):
            labels[newest], depths[newest] = cluster, depth
            free = np.delete(free, free.searchsorted(newest))
            cores, depth = newest[is_core[newest]], depth + 1
            newest = search.reached(cores, free) if len(cores) and len(free) else cores[:0]
    return labels, depths


def clusters_near(neighbours: Ints, is_core: Flags, labels: Ints) -> set[int]:
    """The clusters of the core objects among some neighbours. A border object may join any."""
    return set(labels[neighbours[is_core[neighbours]]].tolist())


def _components(pairs: Ints, is_core: Flags) -> Ints:
    """Cores that are linked by neighbouring cores form a cluster; a border takes its first."""
    n, (left, right) = len(is_core), pairs.T
    left_core, right_core = is_core[left], is_core[right]
    both = left_core & right_core
    links = coo_array((np.ones(both.sum(), bool), (left[both], right[both])), (n, n))
    labels = np.full(n, n + 1)
    labels[is_core] = by_first_appearance(connected_components(links, False)[1][is_core]) + 1
    for side, other, is_offer in [(left, right, right_core), (right, left, left_core)]:
        offers = is_offer & ~both
        np.minimum.at(labels, side[offers], labels[other[offers]])
    return np.where(labels > n, NOISE, labels)
