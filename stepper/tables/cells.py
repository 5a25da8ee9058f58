"""Numbers as people type them: 5.74, 5,74, −3, 7/2, √62, 2√3, (√13 + √33)/2."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from stepper.core.errors import InputError, one_of

LONGEST = 120  # characters, which also bounds the depth of brackets

SPELLINGS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width forms
    | dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | {"’": "'", "½": "(1/2)", "¼": "(1/4)", "¾": "(3/4)"}
)


def _plain_pattern(marks: str) -> re.Pattern[str]:
    """Once the decimal mark is known, the other one may separate thousands."""
    by = " '" + ".,".strip(marks)
    grouped = rf"[1-9]\d{{0,2}}(?P<by>[{by}])\d{{3}}(?:(?P=by)\d{{3}})*"
    digits = rf"(?:{grouped}|\d+)(?:[{marks}]\d*)?|[{marks}]\d+"
    return re.compile(rf"(?P<sign>[+-]?) ?(?P<digits>{digits})(?P<power>e[+-]?\d{{1,3}})?", re.A)


PLAIN = {decimal: _plain_pattern(decimal or ".,") for decimal in (None, ".", ",")}
TOKEN = re.compile(r"[\d.,]+(?:e[+-]?\d+)?|\S")
# Arithmetic in form, but far more often a range, a date or an accountant's negative number.
LOOKALIKE = re.compile(r"[^(√]*[\d.,] *[+-][^(√]*|\([\d.,]+\)|(.*/)?0\d.*")


@dataclass(frozen=True)
class Number:
    """A value and how many decimals were written: 2 for 5.70, 0 for 6, None for √33 or 7/2."""

    value: float
    decimals: int | None


def parse_number(written: Any, decimal: str | None = None) -> Number:
    """Read a typed number, or a Python one. Without `decimal`, a point or comma is the mark."""
    one_of("decimal", decimal, PLAIN)
    if isinstance(written, bool) or not isinstance(written, str | Real | Decimal):
        raise InputError(f"{written!r:.60} is not a number.")
    if isinstance(written, int) and abs(written) > 1e308:
        raise InputError("That number is too large.")
    text = str(written).strip()
    if len(text) > LONGEST:
        raise InputError(f"{text[:20] + '…'!r} is too long to be a number.")
    try:
        number = _read(text.translate(SPELLINGS).lower().replace("sqrt", "√"), decimal)
    except (ValueError, ArithmeticError):
        raise InputError(f"{text!r} is not a number.") from None
    if not math.isfinite(number.value):
        raise InputError(f"{text!r} is too large.")
    return number


def _read(text: str, decimal: str | None) -> Number:
    if plain := _plain(text, decimal):
        return plain
    if LOOKALIKE.fullmatch(text):
        raise ValueError
    reader = _Arithmetic(text, decimal)
    value = reader.sum()
    if reader.tokens:
        raise ValueError
    return Number(value, None)


def _plain(text: str, decimal: str | None) -> Number | None:
    found = PLAIN[decimal].fullmatch(text)
    if not found:
        return None
    digits = found["digits"].replace(found["by"] or " ", "").replace(",", ".")
    power = found["power"] or "e0"
    decimals = len(digits.partition(".")[2]) - int(power[1:])
    return Number(float(found["sign"] + digits + power), max(decimals, 0))


class _Arithmetic:
    """Recursive descent in floats, so that a tower of powers overflows instead of running on."""

    def __init__(self, text: str, decimal: str | None) -> None:
        self.tokens, self.decimal = TOKEN.findall(text)[::-1], decimal

    def take(self, signs: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in signs else ""

    def sum(self) -> float:
        value = -self.product() if self.take("+-") == "-" else self.product()
        while sign := self.take("+-"):
            value += -self.product() if sign == "-" else self.product()
        return value

    def product(self) -> float:
        # A product ends at its divisor: 1/2√3 and 1/2/2024 have two readings, and are refused.
        value = self.power()
        while self.take("*") or self.tokens[-1:] == ["√"]:
            value *= self.power()
        return value / self.power() if self.take("/") else value

    def power(self) -> float:
        value = self.atom()
        if not self.take("^"):
            return value
        return math.pow(value, -self.power() if self.take("+-") == "-" else self.power())

    def atom(self) -> float:
        if self.take("√"):
            return math.sqrt(self.atom())
        if self.take("("):
            value = self.sum()
            if self.take(")"):
                return value
        elif self.tokens and (plain := _plain(self.tokens.pop(), self.decimal)):
            return plain.value
        raise ValueError
