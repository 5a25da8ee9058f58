"""Lines and numbers as students type them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import is_list
from stepper.core.errors import InputError
from stepper.homework.notes import Note
from stepper.tables.cells import SPELLINGS, Number, parse_number

MOST_CHARACTERS, LONGEST_LINE = 200_000, 5_000
PUNCTUATION = SPELLINGS | str.maketrans(
    {"、": ",", "。": " ", "【": "[", "】": "]", "—": "-", "\ufeff": "", "\u200b": ""}
    | {chr(0x2080 + digit): str(digit) for digit in range(10)}  # subscripts
)
LETTER = r"[^\W\d_]"
# "1.", "2)", "Step 3:", "Krok 3", "3. Schritt:", "第3步"
COUNTER = re.compile(
    rf"(?:[-*•]\s+)?(?:第\d+{LETTER}{{1,3}}:?|\d+\.\s*{LETTER}{{4,}}:|\d+[.)](?=\s)|\d+:"
    rf"|{LETTER}{{2,}}\.?\s*\d+\s*(?:[:)]|\.(?!\d)|(?<= )-(?= )))?\s*"
)
HEADING = re.compile(rf"(?:{LETTER}|[ '-])*:|#.*|[-=_*|:\s]*")
TITLE = re.compile(rf"(?:{LETTER}{{4,}}+ ?\d++[a-z]?\b[.:]?\s*+)+")  # "Step 2", "Exercise 3b"
CRITERION = re.compile(  # a sum of squares, by any of its names
    r"(?i)(?<!\w)(?:(?:[WJL]|SS|SS[EW]|[EW]SS|WCSS|within[ _]ss)\s*[=≈:]"
    r"|(?:(?:total )?(?:sum of squares|SS)|total|loss|cost|objective|inertia|celkem|razem"
    r"|sou[čc]et(?: [čc]tverc[ůu])?|suma(?: kwadrat[óo]w)?|\w*summe|\w*平方和为?)"
    r"(?:\s*[=≈:]|(?: (?:is|of|je|ist|beträgt|wynosi))?(?: |(?<=[和为]))(?=\d)))\s*([^;{]*)"
)
# A value, and then no operator but something new; `2 d(1, 3)` and `2 x 3` are products.
RUN_ON = re.compile(r"[,;]\s|[\d)]\.?\s+(?:(?!x |sqrt|\D\()[^\s+*/:^√(-]|- .*\w\(\)\s*$)")
REMARK = re.compile(r"\s#.*|\s\((?:(?!sqrt)[a-z]{3,}[ !]?)+\)")
ROUNDED = rf"\s\((?:{LETTER}{{2,}} )*\d+ (?:{LETTER}{{4,}} ?|d\.?p\.?)+\)"  # (to 2 decimals)
DECORATION = re.compile(  # bold type, a smile, "b)" or "II."
    rf"\*\*(?![\d(-])|(?<![\w)])\*\*|\s[:;]-?\)$|^(?:[a-z]\)|[ivx]+\)|[IVX]+[.)])\s|{ROUNDED}"
)


class Unreadable(Exception):
    """An answer that cannot be read, and where. It is never marked wrong."""

    def __init__(self, key: str, line: "Line | None" = None, /, **values: Any) -> None:
        self.note = Note(f"unreadable.{key}", **values)
        self.line = line


class Line(NamedTuple):
    """A line of text, or an item of a Python list."""

    number: int
    text: str


@contextmanager
def at(line: Line) -> Iterator[None]:
    """Give whatever cannot be read its place."""
    try:
        yield
    except Unreadable as error:
        error.line = error.line or line
        raise


def lines_of(text: str, headings: bool = False) -> list[Line]:
    """The lines that say something, with plain punctuation."""
    rows = [row.translate(PUNCTUATION).strip() for row in text.splitlines()]
    if len(text) > MOST_CHARACTERS or any(len(row) > LONGEST_LINE for row in rows):
        raise Unreadable("too-long")
    lines = [Line(i, DECORATION.sub("", row).strip()) for i, row in enumerate(rows, 1)]
    return [
        line
        for line in lines
        if not HEADING.fullmatch(line.text) or (headings and line.text.endswith(":"))
    ]


def without_counter(text: str) -> str:
    return COUNTER.sub("", text, count=1)


def without_remarks(text: str) -> str:
    """Without `(smallest)` or `# why`, and with roots in words or LaTeX as `√`."""
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r"√(\1)", REMARK.sub("", text))
    text = re.sub(r"(?i)\b(?:(?:square )?root(?: of)?|sqrt) +(?=\d)", "√", text)
    return re.sub(r"\$|\\(?=[{}])", "", text)


def without_ending(text: str) -> str:
    """Without the words after the last number or bracket."""
    return re.sub(rf"(?<=[\d)\]%])[\s.,;]+{LETTER}(?:{LETTER}|[\s.,;'!])*$", "", text)


def items_of(answer: Any) -> list[Any]:
    """The items of a Python answer, or of a part of one."""
    if not is_list(answer):
        raise Unreadable("shape")
    if isinstance(answer, Mapping):
        return list(answer.values())
    return list(answer.to_numpy() if hasattr(answer, "to_numpy") else answer)


def outline(text: str) -> str:
    """With each outermost bracket emptied, as `()`."""
    while (shorter := re.sub(r"[({\[][^(){}\[\]]*[)}\]]", "\0", text)) != text:
        text = shorter
    return text.replace("\0", "()")


def is_working(link: str) -> bool:
    """Whether a link of a chain is one expression, and not a result with more after it."""
    return not (re.match(r"\s*(?:[-\d.√]|sqrt)", link) and RUN_ON.search(outline(link)))


def number_or_none(text: Any) -> Number | None:
    """A number; of a chain such as `√33 ≈ 5.74`, its last link."""
    if isinstance(text, str):
        *links, text = re.split("[=≈]", text)
        if not all(map(is_working, links)):
            return None
        text = text.strip().rstrip(".,;")
        if text.endswith("%") and (share := number_or_none(text.rstrip("% "))):
            return Number(share.value / 100, (share.decimals or 0) + 2)
    with suppress(InputError):
        return parse_number(text)
    return None


def number_of(text: Any) -> Number:
    if (number := number_or_none(text)) is None:
        raise Unreadable("number", text=str(text).strip()[:40])
    return number


def number_lists(text: str) -> Iterator[list[Number]]:
    """The ways to read a list of numbers: first with decimal commas, then with list commas."""
    text = re.sub(r"\s*/\s*", "/", re.sub(r"(√|sqrt)\s+", r"\1", text))
    for comma in (r"(?<!\d),|,(?!\d)", ","):
        if comma != "," and re.search(r"\d\.\d", text):
            continue
        pieces = (_unwrapped(piece) for piece in re.split(rf"[\s;|{{}}\[\]]|{comma}", text))
        numbers = [number_or_none(piece) for piece in pieces if piece]
        if None not in numbers:
            yield [number for number in numbers if number]


def _unwrapped(piece: str) -> str:
    """Drop the brackets of a list, and keep those of arithmetic."""
    while piece.startswith("(") and piece.count("(") > piece.count(")"):
        piece = piece[1:]
    while piece.endswith((")", ").")) and piece.count(")") > piece.count("("):
        piece = piece.rstrip(".")[:-1]
    return re.sub(r"^\(+([^()]*)\)+$", r"\1", piece)


def numbers_of(answer: Any, *counts: int) -> list[Number]:
    """So many numbers, from text or a nested list. The count settles what a comma means."""
    if isinstance(answer, str):
        readings = list(number_lists(re.sub(r"\)\s*,?\s*\(", ") (", answer)))
    else:
        readings = [[number_of(item) for item in _flat(answer)]]
    for numbers in readings:
        if len(numbers) in counts:
            return numbers
    if not readings:
        raise Unreadable("numbers", text=answer.strip()[:40])
    raise Unreadable("count", found=len(readings[0]), wanted=counts[0])


def _flat(answer: Any) -> list[Any]:
    return (
        [leaf for item in items_of(answer) for leaf in _flat(item)] if is_list(answer) else [answer]
    )


def is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell.strip() in ("", "-", ".", "x", "*")
    return cell is None or (isinstance(cell, float) and bool(np.isnan(cell)))
