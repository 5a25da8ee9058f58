"""How `check_function` tries a student's own three-point or four-point test."""

from stepper.homework.functions import Trial, distance_matrix

TRIAL = Trial(
    # Euclidean distances in a plane almost never pass. These do in some of the small tables.
    start=lambda _, options: {"metric": options.get("metric", "chebyshev")},
    answer=lambda failing, _: True if failing is None else failing,
    argument=distance_matrix,
)
