"""Numbers as a teacher writes them: exact where that is short, otherwise honestly rounded."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from stepper.language.maths import RAISED, Frac, Math, Root, Sup, Var, parse, plain
from stepper.language.words import Words

CLOSE = 1e-11  # a float this near to a short exact form is taken to be it
DENOMINATORS = range(1, 37)
MOST_EXTRA = 3  # decimals that a sum may gain so that it adds up
TIED = 1e-9  # relative: numbers this near to each other are equal


def bracketed(form: Math, signs: str = "−·") -> Math:
    """A number's form, in brackets if it holds a sign that its neighbours would make unclear."""
    return ("(", form, ")") if any(sign in plain(form) for sign in signs) else form


def is_whole(values: Any) -> bool:
    """Whether data are small whole numbers, whose roots and fractions are worth showing."""
    return bool((np.abs(values) < 1e4).all() and not np.mod(values, 1).any())


@dataclass(frozen=True)
class Numbers:
    """The format of one kind of quantity, such as the distances of a tree."""

    words: Words
    decimals: int = 2
    exact: bool = False  # look for roots and fractions
    fractions: bool = True  # a short fraction may stand without its decimal
    zeros: bool = False  # write every decimal, even of 49.00
    huge: float = 1e13  # from here on, a number is written with a power of ten
    power: int = 0  # the unit: with 6, 1500000 is written 1.5
    finest: int = 0  # the decimals that a small number may take, to keep three digits
    close_call: tuple[float, int] | None = None  # what rounds to this number gets these decimals

    @classmethod
    def like(cls, words: Words, values: Any, exact: bool = False, power: int = 0) -> "Numbers":
        """Enough decimals for about three digits of the typical one of `values`."""
        sizes = np.abs(np.asarray(values, float)).ravel()
        sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
        middle = len(sizes) // 2  # np.median takes ten times as long over a few numbers
        typical = (sizes[middle] + sizes[~middle]) / 2 / 10.0**power if sizes.size else 1.0
        numbers = cls.for_one(words, float(typical), exact and not power)
        return replace(numbers, power=power) if power else numbers

    @classmethod
    def for_one(cls, words: Words, value: float, exact: bool = False) -> "Numbers":
        """Enough decimals for about three digits of `value`."""
        if words.decimals is not None:
            return cls(words, words.decimals, exact)
        digits = _magnitude(value)
        return cls(words, 0 if digits > 3 else max(2, 2 - digits), exact)

    def to_four_digits(self, largest: float) -> "Numbers":
        """For a crowded table: 1180, 385 and 7.52, where `like` gives 1180.25 and 385.02."""
        magnitude = _magnitude(largest / 10.0**self.power)
        decimals = 3 if magnitude == -1 else max(3 - magnitude, 0)  # the 0 of 0.385 counts
        if self.words.decimals is not None or decimals >= self.decimals > 0:
            return self
        exact = self.exact and decimals > 0  # 296.5 is plainer than 593/2
        return replace(self, decimals=min(decimals, self.decimals), finest=3, exact=exact)

    def telling_apart(self, chosen: float, others: Any) -> "Numbers":
        """Those of `others` that only look like `chosen` get, with it, the decimals that differ."""
        gaps = np.abs(np.subtract(others, chosen))
        near = (gaps > TIED * abs(chosen)) & (gaps < 10.0 ** (self.power - self.decimals))
        if self.words.decimals is not None or not near.any():
            return self
        rivals, numbers = np.asarray(others)[near].tolist(), self
        for decimals in range(self.decimals + 1, self.decimals + 10):
            if numbers.rounded(chosen) not in map(numbers.rounded, rivals):
                break
            numbers = replace(self, close_call=(self.rounded(chosen), decimals))
        return numbers

    def rounded(self, value: float) -> float:
        """The number that a reader sees, in the data's own unit."""
        decimals = self.decimals_of(value) - self.power
        return float(_units(value, decimals) / 10**decimals)

    def decimals_of(self, value: float) -> int:
        """More than `decimals` for a small number or a close call."""
        decimals = self.decimals
        if self.finest > decimals and value:
            size = abs(value) / 10.0**self.power
            digits = 4 if abs(size % 1 - 0.5) < TIED else 3  # a half is not rounded away
            decimals = max(decimals, min(digits - 1 - _magnitude(size), self.finest))
        if self.close_call and replace(self, close_call=None).rounded(value) == self.close_call[0]:
            return max(decimals, self.close_call[1])
        return decimals

    def among(self, values: Any) -> "Numbers":
        """For numbers that are read together: if one is a decimal, none is a fraction."""
        if not (self.exact and self.fractions):
            return self
        mark = self.words.decimal_mark
        return replace(self, fractions=not any(mark in plain(self(v)) for v in np.ravel(values)))

    def column(self, values: Any) -> "Numbers":
        """For a column of a table: as `among`, and all decimals are equally long."""
        mark, numbers = self.words.decimal_mark, self.among(values)
        texts = [plain(numbers(value)) for value in np.ravel(values)]
        longest = max(len(text.partition(mark)[2]) for text in texts)
        aligned = longest and not any("·" in text for text in texts)
        return replace(numbers, decimals=longest, zeros=True) if aligned else numbers

    def adding(self, terms: Any, weights: Any = 1) -> "Numbers":
        """For the terms of a sum, each times its weight: so many decimals that it comes out."""
        if self.words.decimals is not None or len(terms) > 12:
            return self
        terms = np.fromiter(terms, float)
        if not np.isfinite(terms).all():
            return self
        total = self.rounded((terms * weights).sum())
        for decimals in range(self.decimals, self.decimals + MOST_EXTRA + 1):
            finer = replace(self, decimals=decimals)
            shown = np.array([*map(finer.rounded, terms.tolist())])
            result = (shown * weights).sum()
            # The mean of two cells of a table may end in a half, which fits either way.
            slack = TIED * abs(result) if finer == self else 0
            if total in (self.rounded(result), self.rounded(result - slack)):
                return replace(self.among(terms), decimals=decimals)
        return self

    def difference(self, a: float, b: float) -> Math:
        return self.adding([a, -b]).math("{a} − {b}", a=a, b=b)

    def sum(self, terms: Any, most: int = 5) -> Math:
        numbers = self.adding(terms) if len(terms) <= most else self
        return numbers.series(len(terms), terms.__getitem__, most=most)

    def text(self, value: float) -> str:
        """A decimal. Zeros at the end are written only if it was rounded."""
        return self._decimal(float(value))[0]

    def percent(self, share: float, decimals: int = 1) -> str:
        digits = Numbers(self.words, decimals).text(100 * share)
        return self.words("language.percent", number=digits)

    def __call__(self, value: float) -> Math:
        """√62 or 31/3 where exact forms are wanted and one exists, else a decimal."""
        text, is_exact = self._decimal(float(value))
        form = None if is_exact else self._exact(float(value))
        if ratio := form and re.fullmatch(r"−?(\d+)/(\d+)", plain(form)):
            above, below = map(int, ratio.groups())
            easy = above < below or (above < 100 and below < 10)
            form = form if easy and self.fractions else None
        return form or text

    def equals(self, value: float) -> tuple[Math, ...]:
        """The end of a formula: ` = 7`, ` ≈ 8.12` or ` = √66 ≈ 8.12`."""
        text, is_exact = self._decimal(float(value))
        form = None if is_exact else self._exact(float(value))
        return (" = ", form, " ≈ ", text) if form else (" = " if is_exact else " ≈ ", text)

    def equals_with_unit(self, value: float) -> tuple[Math, ...]:
        """` ≈ 71.2·10³`, to end a formula whose other numbers are not in the unit."""
        *start, end = self.equals(value)
        return (*start, f"{end}·{power_of_ten(self.power)}" if self.power and value else end)

    def full(self, value: float) -> Math:
        """`7`, `8.12` or `√66 ≈ 8.12`."""
        return self.equals(value)[1:]

    def say(self, value: float) -> str:
        """`full`, for a sentence."""
        return plain(self.full(value))

    def stated(self, name: str, value: float) -> str:
        """`W = 7` or `W ≈ 8.12`."""
        return name + plain(replace(self, exact=False).equals(value))

    def math(self, template: str, /, **values: Any) -> Math:
        """Fill a template (see `maths.parse`) with numbers, literal text or other formulas.

        A number gets brackets where its sign or form would be misread. An `int` is a count,
        and has no unit.
        """
        operands = [x for x in values.values() if isinstance(x, Real)] if self.exact else []
        return self.among(operands)._filled(parse(template), values)

    def series(
        self, count: int, term: Callable[[int], Any], sign: str = " + ", most: int = 5
    ) -> Math:
        """`term(0) + term(1) + … + term(count − 1)`, cut short beyond `most` terms."""
        shown: Sequence[int | None]
        shown = range(count) if count <= most else [*range(max(most - 2, 1)), None, count - 1]
        terms = {str(i): "…" if at is None else term(at) for i, at in enumerate(shown)}
        return self.math(sign.join(f"{{{name}}}" for name in terms), **terms)

    def _filled(
        self, item: Math, values: dict[str, Any], before: Any = "", after: Any = ""
    ) -> Math:
        match item:
            case tuple():
                around = ("", *item, "")
                return tuple(
                    self._filled(inner, values, around[i], around[i + 2])
                    for i, inner in enumerate(item)
                )
            case ", ":
                return self.words.separator
            case str() if item.startswith("{") and len(item) > 2:
                return self._operand(values[item[1:-1]], before, after)
            case str() | Var():
                return item
            case Frac(above, below):
                return Frac(self._filled(above, values), self._filled(below, values))
        return type(item)(self._filled(item.body, values))

    def _operand(self, value: Any, before: Any, after: Any) -> Math:
        if not isinstance(value, Real):
            return value
        signed = "−" if before in (" + ", " − ", " · ", "·", "−") else ""
        powered = "−/√·" if isinstance(after, Sup) else ""
        divisor = "/·" if before in ("/", " ") else ""
        own = replace(self, power=0) if self.power and isinstance(value, Integral) else self
        return bracketed(own(float(value)), signed + powered + divisor)

    def _decimal(self, value: float) -> tuple[str, bool]:
        """The digits, and whether they are the whole truth."""
        if value not in self._written:  # most of a frame's numbers were in the frame before
            self._written[value] = self._write(value)
        return self._written[value]

    @cached_property
    def _written(self) -> dict[float, tuple[str, bool]]:
        return {}

    def _write(self, value: float) -> tuple[str, bool]:
        if not math.isfinite(value):
            return ("–" if math.isnan(value) else "∞" if value > 0 else "−∞"), True
        decimals, value = self.decimals_of(value), value / 10.0**self.power
        size = abs(value)
        if size >= self.huge or (decimals > 6 and self.words.decimals is None and 0 < size < 1e-4):
            return self.scientific(value), False
        units, rounded = size * 10**decimals, _units(size, decimals)
        is_exact = abs(units - rounded) <= min(CLOSE * units, 1e-3) + 1e-9
        whole, part = divmod(rounded, 10**decimals)
        digits = f"{part:0{decimals}}" if decimals else ""
        digits = digits.rstrip("0") if is_exact and not self.zeros else digits
        sign = "−" if value < 0 and rounded else ""
        return f"{sign}{whole}{self.words.decimal_mark if digits else ''}{digits}", is_exact

    def scientific(self, value: float, digits: int = 3) -> str:
        """8.91·10⁻⁶."""
        mantissa, power = f"{value:.{digits - 1}e}".split("e")
        mantissa = mantissa.replace("-", "−").replace(".", self.words.decimal_mark)
        return f"{mantissa}·{power_of_ten(int(power))}"

    def _exact(self, value: float) -> "Math | None":
        if not self.exact:
            return None
        form: Math | None = _ratio(abs(value))
        if form is None and (square := _ratio(value * value)):
            form = Root(square)
        return ("−", form) if form and value < 0 else form


def power_of_ten(power: int) -> str:
    return "10" + str(power).replace("-", "−").translate(RAISED)


def _magnitude(value: float) -> int:
    """The power of ten of its first digit."""
    return math.floor(math.log10(abs(value)) + CLOSE) if 0 < abs(value) < math.inf else 0


def _units(value: float, decimals: int) -> int:
    """In units of the last decimal. A half is rounded away from zero, as at school."""
    units = abs(float(value)) * 10**decimals
    return (-1 if value < 0 else 1) * math.floor(units + 0.5 + min(CLOSE * units, 1e-3))


def _ratio(value: float) -> str | None:
    for below in DENOMINATORS:
        above = value * below
        if above >= (1e4 if below == 1 else 1e3):
            break
        if round(above) and abs(above - round(above)) <= CLOSE * above:
            return f"{round(above)}/{below}" if below > 1 else str(round(above))
    return None
