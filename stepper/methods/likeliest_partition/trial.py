"""How `check_function` tries a student's own search through every partition."""

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.homework.exercises import Options
from stepper.homework.functions import Trial
from stepper.methods.likeliest_partition.likelihood import TIE
from stepper.methods.likeliest_partition.trace import likeliest_partition

MOST_OBJECTS = 9


def _start(table: Floats, options: Options) -> Options:
    """Only the winner is marked, so it must have no equal."""
    start = {"k": options.get("k", 2), "search": "exhaustive"}
    if len(table) <= MOST_OBJECTS:
        *others, best = likeliest_partition(table, **options | start).steps
        if all(other.log_likelihood < best.log_likelihood - TIE for other in others):
            return start
    raise InputError("This table has too many partitions, or two that are equally likely.")


TRIAL = Trial(_start, lambda fit: {"k": len(fit.means)}, variables=1)
