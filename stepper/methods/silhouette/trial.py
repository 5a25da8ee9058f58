"""How `check_function` tries a student's own silhouette."""

import numpy as np

from stepper.core.data import Floats
from stepper.homework.exercises import Options
from stepper.homework.functions import Trial, distance_matrix


def _start(table: Floats, options: Options) -> Options:
    """Up to three clusters of unequal sizes. In the smaller tables one object is alone."""
    return {"partition": np.resize([1, 1, 2, 2, 2, 3, 3], len(table)).tolist()}


TRIAL = Trial(
    start=_start,
    offered=lambda found: dict.fromkeys(["clusters", "labels"], found.clusters + 1),
    argument=distance_matrix,
)
