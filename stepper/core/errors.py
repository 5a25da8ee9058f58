"""The one error that bad input raises, and the argument checks that raise it."""

import ast
import math
import re
import sys
from collections.abc import Callable, Collection
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
VALUE = rf"{QUOTED}|\[(?:{QUOTED}|[\d, ])*\]|True|False|\d+(?:\.\d+)?"
# Quoted text, which is the user's; `name=` with or without a value; a name that leads a clause.
ARGUMENT = re.compile(rf"(?<!\w)(?:{QUOTED})|\b(\w+)=({VALUE})?|(?:^|(?<=, but )|(?<=^In ))(\w+)\b")

Renaming = Callable[[str, Any], str | None]

# Other programs' names. They are suggested and not accepted, so that a trace has one spelling.
ALSO_CALLED = {
    "manhattan": "cityblock",
    "maximum": "chebyshev",
    "upgma": "average",
    "wpgma": "weighted",
    "mcquitty": "weighted",
    "ward.d2": "ward",
    "forgy": "lloyd",
}


class InputError(ValueError):
    """Input that cannot be used. The message names the object, cell or argument.

    The message speaks of Python's arguments. Where a form can meet the error, `key` and `facts`
    say the same as a sentence of the catalogues, which speaks of the form's fields.

    Examples
    --------
    >>> try:
    ...     stepper.agglomerate([0, 1, 5], "avrage")
    ... except stepper.InputError as error:
    ...     print(error)
    linkage='avrage' is not one of 'single', ..., 'flexible'. Did you mean 'average'?
    """

    def __init__(self, message: str = "", key: str = "", /, **facts: Any) -> None:
        super().__init__(message)
        self.sentences = [(key, facts) if key else ("error.as-is", {"text": message})]

    def reworded(self, term: Renaming) -> str:
        """The message with Python's arguments as a command calls them."""
        return reworded(str(self), term)


def reworded(message: str, term: Renaming) -> str:
    """`term` gets an argument's name and any value. It returns None to leave them."""

    def replaced(found: re.Match[str]) -> str:
        value = ast.literal_eval(found[2]) if found[2] else None
        return term(found[1] or found[3] or "", value) or found[0]

    try:
        return ARGUMENT.sub(replaced, message)
    except (ValueError, SyntaxError):  # a label was cut short inside its quotes
        return message


def one_of(name: str, value: Any, options: Collection[Any]) -> Any:
    """Return `value` if it is among `options`."""
    if isinstance(value, str | None) and value in options:
        return value
    meant = ALSO_CALLED.get(str(value).lower(), str(value).lower())
    close = get_close_matches(meant, [o for o in options if o], n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    message = f"{name}={value!r} is not one of {', '.join(map(repr, options))}.{guess}"
    raise InputError(message, "error.not-offered", name=name, value=value, choices=list(options))


def whole_number(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return `value` if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    span = f"from {low} to {high}" if high < math.inf else f"of at least {low}"
    raise _out_of_range("whole", f"a whole number {span}", name, value, low, high)


def real_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` if it is a finite number from `low` to `high`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and abs(value) <= sys.float_info.max and low <= value <= high:
        return float(value)
    span = f" of at least {low:g}" if low > -math.inf else ""
    span = f" from {low:g} to {high:g}" if high < math.inf else span
    raise _out_of_range("real", f"a finite number{span}", name, value, low, high)


def _out_of_range(kind: str, wanted: str, name: str, value: Any, low: Any, high: Any) -> InputError:
    span = "between" if high < math.inf else "from" if low > -math.inf else "any"
    message = f"{name} must be {wanted}, not {value!r}."
    return InputError(message, f"error.{kind}-{span}", name=name, value=value, low=low, high=high)


def yes_or_no(name: str, value: Any) -> bool:
    """Return `value` if it is True or False; the text "no" would otherwise count as yes."""
    if value is True or value is False:
        return value
    raise InputError(f"{name} must be True or False, not {value!r}.")


def at_most_one(**arguments: Any) -> str | None:
    """The name of the one argument that was given, if any."""
    given = [name for name, value in arguments.items() if value is not None]
    if len(given) > 1:
        message = f"Give only one of {' and '.join(f'{name}=' for name in given)}."
        raise InputError(message, "error.only-one", name=given[0], other=given[1])
    return given[0] if given else None


def only_for(name: str, value: Any, applies: bool, where: str) -> None:
    """Refuse an argument that would otherwise be ignored."""
    if value is not None and value is not False and not applies:
        raise InputError(f"{name}= applies only to {where}.", "error.not-here", name=name)
