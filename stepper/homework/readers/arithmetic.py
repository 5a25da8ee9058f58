"""Arithmetic inside a line, as in `(3 + 4) / 2 = 3.5`: taking it out, and checking it."""

import ast
import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from stepper.homework.numerals import Numeral, numeral

BRACKETS = r"[({\[](?:[^(){}\[\]]|[({\[](?:[^(){}\[\]]|[({\[][^(){}\[\]]*+[)}\]])*+[)}\]])*+[)}\]]"
CALLS = "min|max|mean|avg|ln|log2|exp"
CALLED = rf"(?:√|\b(?:{CALLS}|[dDVL])²? ?|\bC(?=\(\d+, ?2\)))?{BRACKETS}"
TERM = rf"(?:{CALLED}|\|[^|=]+\||√?\d[\d.,]*+)²?"
SUM = rf"-?{TERM}(?: ?[-+*/^x] ?{TERM}|(?<=\))(?=[(l]){TERM})*+"
LINK = rf"(= ?)?(?<![\w.√])({SUM}) ?= ?"
FORMULA = rf"=((?:{BRACKETS}|\d,\d|[^=,;:→(){{}}\[\]])++)(?==)"  # between a name and its result
SURELY_SUM = rf"[√*/^²|]|{CALLS}|\d[.,]\d+ ?[-+] ?\d+[.,]|\d\.\d+ ?[-+]|\+ ?[DVL]\("
PLAIN = r"(?:min|max) ?\W[\d.,; ]+\W|[\d.,]+(?: ?\+ ?[\d.,]+)+"
IN_PYTHON = {r"[{\[]": "(", r"[}\]]": ")", r"\|([^|]+)\|": r"abs(\1)", r"√([\d.]+)": r"√(\1)"}
IN_PYTHON |= {"√": "sqrt", "²": "^2", r"\^": "**", r"(?<![ae])x|(?<=\))(?=[(l])": "*", ";": ","}
OPERATIONS: dict[Any, Any] = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply}
OPERATIONS |= {ast.Div: np.divide, ast.Pow: np.power, "sqrt": np.sqrt, "abs": np.abs}
OPERATIONS |= {"min": np.min, "max": np.max, "mean": np.mean, "avg": np.mean, "ln": np.log}
OPERATIONS |= {"log2": np.log2, "exp": np.exp, "C": lambda pair: pair[0] * (pair[0] - 1) / 2}
MALFORMED = SyntaxError, ValueError, LookupError, TypeError, OverflowError, RecursionError


class Equation(NamedTuple):
    first: str
    second: str

    def holds(self) -> bool:
        """Whether the two sides agree, if they are numbers. A comma may part them or be a point."""
        first = re.match(rf"-?{TERM}", self.second)  # as in the running 3 + 4 = 7 / 2 = 3.5
        rights = [x for text in (self.second, first and first[0]) for _, x in _values(text or "")]
        pairs = [(x, y) for _, x in _values(self.first) for y in rights if x.shape == y.shape]
        slack = 0.051 if re.search(r"\d[.,]\d(?!\d)", self.second) else 0.021
        if re.search(r"[.,]\d{3}", self.second) and not re.search(r"[-+]", self.first):
            slack = 0.003
        return not pairs or any(np.allclose(x, y, 0.003, slack) for x, y in pairs)

    def terms(self) -> list[list[Numeral]]:
        """Each reading of a plain sum, minimum or maximum: its value, and what it is made of."""
        ways = _values(self.first) if re.fullmatch(PLAIN, self.first) else []
        texts = ([f"{x:.2f}", *re.findall(r"[\d.]+", text)] for text, x in ways if not x.shape)
        return [list(filter(None, map(numeral, own))) for own in texts]


def without_arithmetic(text: str, numbered: Collection[str]) -> tuple[str, list[Equation]]:
    """The line with results alone, and what was taken out. `numbered` are labels such as 1 or 2."""
    text, equations = re.sub(FORMULA, _without_formula, text), list[Equation]()
    while (shorter := re.sub(LINK, partial(_shortened, equations, numbered), text)) != text:
        text = shorter
    return text.strip(), equations


def _without_formula(found: re.Match[str]) -> str:
    """As the middle of `s = (b - a) / max(a, b) = 0.8`. Two operands side by side are prose."""
    outline = re.sub(BRACKETS, "()", found[1])
    is_formula = re.search(r"[*/²√Σ∑]|\) ?[-+]|(min|max) ?\(", outline)
    is_other = re.search(r"[\w)] \w", outline) or re.fullmatch(SUM, found[1].strip())
    return "" if is_formula and not is_other else found[0]


def _shortened(equations: list[Equation], numbered: Collection[str], found: re.Match[str]) -> str:
    sign, link = found[1] or "", found[2]
    is_sum: Any = re.search(SURELY_SUM, link)
    result = re.match(rf"{SUM}(?![√π(°]| ?%)", found.string[found.end() :])
    if not is_sum and re.fullmatch(r"[\d.,]+(?: ?[-+] ?[\d.,]+)+", link):  # or else a merge
        has_others = {*re.findall(r"[\d.]+", link)} - {*numbered}
        adds_up = has_others and result and Equation(link, result[0].rstrip(".,")).holds()
        is_sum = sign or not numbered or link.count("+") > 1 or adds_up
    if not is_sum or re.fullmatch(rf"[dDVL]²? ?{BRACKETS}|mean\([^,;]*\)", link):
        return found[0]
    if result and (sign or not re.search(r"[-+*/^] ?$", found.string[: found.start()])):
        equations.append(Equation(link, result[0].rstrip(".,")))
    return sign


def _values(text: str) -> list[tuple[str, Any]]:
    """The value with decimal commas, and with list commas. The text is parsed, and never run."""
    found = []
    for own in dict.fromkeys([re.sub(r"(?<=\d),(?=\d)", ".", text), text]):
        for pattern, replacement in IN_PYTHON.items():
            own = re.sub(pattern, replacement, own)
        with suppress(*MALFORMED):
            if re.fullmatch(rf"(?:[-+*/(),. \d]|sqrt|abs|C|{CALLS}){{1,400}}", own):
                found.append((own, np.asarray(_value(ast.parse(own, mode="eval").body))))
    return found


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, operation, right):
            return OPERATIONS[type(operation)](_value(left), _value(right))
        case ast.Tuple(items):
            return np.array([_value(item) for item in items])
        case ast.Call(ast.Name(name), items):
            return OPERATIONS[name](np.squeeze([_value(item) for item in items]))
    raise ValueError
