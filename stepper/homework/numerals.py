"""A number as a student wrote it."""

import math
import re
from contextlib import suppress
from typing import Any, NamedTuple
from unicodedata import normalize

from stepper.core.errors import InputError
from stepper.tables.cells import parse_number

PI = re.compile(r"(?i)(?P<factor>(?<=[\d)]) ?)?(?:π|\bpi\b|(?<=\d)pi\b)")
# As a frame writes it, 1.15·10⁸, or as it is typed: 1.15*10^8, 1.15e8.
SCIENTIFIC = re.compile(
    r"([-−]?\d[.,](\d+)) ?(?:[·×*x] ?10(?:\^|(?=[⁻⁰¹²³⁴-⁹]))|e)([-−+⁻]?[\d⁰¹²³⁴-⁹]{1,2})"
)


class Numeral(NamedTuple):
    text: str
    value: float
    decimals: int | None  # 2 for 5.70, 0 for 6, −6 for 1.15·10⁸, None for √33 or 7/2


def numeral(written: Any) -> Numeral | None:
    """A decimal, fraction, root, multiple of π or percentage; None for anything else."""
    text = " ".join(str(written).split())
    if isinstance(written, str):
        if text.endswith("%") and (share := numeral(text.rstrip("% "))):
            return Numeral(text, share.value / 100, (share.decimals or 0) + 2)
        if found := SCIENTIFIC.fullmatch(text):
            mantissa, decimals, power = (
                normalize("NFKC", " ".join(found.groups())).replace("−", "-").split()
            )
            value = float(f"{mantissa.replace(',', '.')}e{power}")
            return Numeral(text, value, len(decimals) - int(power))
        written = PI.sub(lambda m: f"{'' if m['factor'] is None else '*'}({math.pi}*1)", text)
    with suppress(InputError):
        number = parse_number(written)
        return Numeral(text, number.value, number.decimals)
    return None
