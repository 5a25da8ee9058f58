"""Timing ours and a peer's in turns, on seeded data."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

Row = tuple[str, str, float, float, str]  # the work, the peer, ours, theirs, the unit
SHAPES = ("clustered", "uniform", "tied")


def race(
    work: str, peer: str, ours: Callable[[], Any], theirs: Callable[[], Any], turns: int = 5
) -> Row:
    """The best of several turns each; one turn for a side that takes seconds."""
    best = [np.inf, np.inf]
    for turn in range(turns):
        for side, call in enumerate((ours, theirs)):
            if turn < 1 or best[side] < 3:
                start = time.perf_counter()
                call()
                best[side] = min(best[side], time.perf_counter() - start)
    return work, peer, 1000 * best[0], 1000 * best[1], "ms"


def table(shape: str, rows: int, variables: int, groups: int = 6) -> Any:
    random = np.random.RandomState(2027)
    if shape == "uniform":
        return random.uniform(size=(rows, variables))
    if shape == "tied":
        return random.randint(5, size=(rows, variables)).astype(float)
    if shape == "ranked":  # counts, with the emptiest rows last
        counts = random.poisson(random.gamma(0.5, 2, (rows, 1)), (rows, variables))
        return counts[np.argsort(-counts.sum(axis=1))].astype(float)
    centres = random.normal(scale=2, size=(groups, variables))
    return centres[random.randint(groups, size=rows)] + random.normal(size=(rows, variables))
