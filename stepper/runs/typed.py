"""Options that are typed as one line of text, such as the first centres `0 0; 5 2.5`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from stepper.core.errors import InputError
from stepper.registry import method_named
from stepper.tables.cells import parse_number
from stepper.tables.listings import cells_of, coordinates_of


def _labels(text: str) -> list[str]:
    """Labels parted by commas or semicolons, or by spaces where there are neither."""
    text = text.replace(";", ",").strip(" {}")
    return [label.strip() for label in text.split("," if "," in text else None) if label.strip()]


def _partition(text: str) -> list[Any]:
    """Groups of labels, `A B; C D` or `{A, B} {C, D}`, or each object's cluster, `1 1 2 2`."""
    if len(groups := re.findall(r"\{([^{}]*)\}", text)) > 1:
        return [_labels(group) for group in groups]
    if ";" in text:
        return [_labels(group) for group in text.split(";") if group.strip()]
    return [int(name) if re.fullmatch("[0-9]{1,9}", name) else name for name in _labels(text)]


def _points(text: str) -> list[list[float]]:
    """Points in brackets, `(1, 2) (3.5, 4)`, or parted by semicolons, `1 2; 3,5 4`."""
    text = re.sub(r"\w+ ?= ?", "", text)  # c1 = …
    points = re.findall(r"\(([^()]*)\)", text) if text.strip().startswith("(") else []
    if points:
        return [_numbers(" ".join(coordinates_of(point))) for point in points]
    return [_numbers(point) for point in text.split(";") if point.strip()]


def _numbers(text: str) -> list[float]:
    return [parse_number(cell).value for cell in cells_of(text.strip(" ()"))]


READERS: dict[str, Callable[[str], Any]] = {
    "labels": _labels,
    "partition": _partition,
    "points": _points,
    "numbers": _numbers,
}


def typed(method: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with each line of text read as the type that the method declares for it."""
    types = {option.name: option.type for option in method_named(method).options}
    return {name: _read(name, value, types.get(name, "")) for name, value in options.items()}


def _read(name: str, value: Any, type: str) -> Any:
    try:
        return READERS[type](value) if type in READERS else value
    except InputError as error:
        raise InputError(
            f"In {name}, {error}", "error.not-numbers", name=name, value=value
        ) from None
