"""How `check_function` tries a student's own iteration of EM."""

from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.core.errors import InputError, whole_number
from stepper.homework.exercises import Options
from stepper.homework.functions import Trial


def _start(table: Floats, options: Options) -> Options:
    """Wide components of unequal weight, on the first k rows."""
    k = whole_number("k", options.get("k", 2), 2, len(table) - 1)
    if len(np.unique(table)) <= k + 1:
        raise InputError("With so few different values, a component would collapse.")
    sizes, spread = np.arange(1, k + 1), np.ceil(table.var())
    weights, variances = sizes / sizes.sum(), spread * (sizes + 1)
    return {"means": table[:k], "variances": variances, "weights": weights, "max_iter": 1}


def _offered(fit: Any) -> Options:
    weights, means = fit.weights_after(0).to_numpy(), fit.means_after(0).to_numpy()
    covariances = fit.covariances_after(0)
    return {
        "components": list(zip(weights, means, covariances, strict=True)),
        "iterations": 1,
        "weights": weights,
        "means": means.ravel(),
        "variances": covariances.ravel(),
    }


def _by_quantity(returned: Any, fit: Any) -> Any:
    """From a (weight, mean, variance) for each component, or from three such lists."""
    if hasattr(returned, "items"):
        return returned
    is_by_component = len(returned) == fit.k and not np.isclose(sum(map(np.sum, returned[0])), 1)
    weights, means, variances = zip(*returned, strict=True) if is_by_component else returned
    return {"weights": weights, "means": means, "variances": variances}


TRIAL = Trial(_start, _offered, _by_quantity, variables=1)
