"""Putting variables on a common scale."""

import numpy as np

from stepper.core.data import Data, Floats
from stepper.core.errors import InputError, one_of, only_for, whole_number
from stepper.measures.noise import EPSILON, rebased

SCALES = (None, "zscore", "range")


def offset_and_unit(values: Floats, scale: str, ddof: int) -> tuple[Floats, Floats]:
    """What is subtracted from each column, and what it is then divided by."""
    if scale == "range":
        return values.min(axis=0), np.ptp(values, axis=0)
    return values.mean(axis=0), values.std(axis=0, ddof=ddof)


def is_constant(values: Floats, axis: int = 0) -> np.ndarray:
    """Which columns (or rows) vary by no more than rounding."""
    return np.ptp(values, axis=axis) <= 4 * EPSILON * np.abs(values).max(axis=axis)


def require_spread(data: Data, purpose: str) -> None:
    for j in np.flatnonzero(is_constant(data.values))[:1]:
        message = f"Column {data.variables[j]!r} is constant, so {purpose}. Leave it out."
        raise InputError(message, "error.constant", column=data.variables[j])
    for j in np.flatnonzero(np.ptp(data.values, axis=0) ** 2 < np.finfo(float).tiny)[:1]:
        message = f"Column {data.variables[j]!r} is too small to square; use larger units."
        raise InputError(message, "error.too-small")


def scaled(data: Data, scale: str | None, ddof: int = 1) -> Data:
    """Z-scores, the range 0 to 1, or the data as they are."""
    ddof = whole_number("ddof", ddof, 0, 1)
    only_for("ddof", ddof != 1, one_of("scale", scale, SCALES) == "zscore", "scale='zscore'")
    if scale is None:
        return data
    require_spread(data, "it cannot be scaled")
    values = rebased(data.values)
    offset, unit = offset_and_unit(values, scale, ddof)
    return data.with_values((values - offset) / unit)
