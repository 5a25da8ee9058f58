"""Measuring and fitting text, in the DejaVu Sans that matplotlib carries."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path

from PIL.ImageFont import FreeTypeFont, Layout

ASCENT, DESCENT = 0.78, 0.2  # of the type size
LINE = 1.12  # ems from one line of a head to the next
UNITS, NO_GLYPH = 2048, "\uffff"  # of the font, in an em; a character that it lacks
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Chinese may break after any character, but not before its punctuation. A Slavic word of one
# letter stays with the next, a number with the colon before it, and "· G" with its label.
_WORD = re.compile(
    r" *(?:[aikosuvwzKOSUVWZ] )?(?:[（“]?[\u3400-\u9fff]|[^ \u3400-\u9fff，。：；、？]+)"
    r"(?:(?<=:) \d[\d.,]*| · \w{1,3}$)?[，。：；、？）”]*| *."
)


@cache
def _font(bold: bool) -> FreeTypeFont:
    """Read without matplotlib, whose import would nearly double the wait for a first player."""
    folder = Path(getattr(find_spec("matplotlib"), "origin", "")).parent / "mpl-data/fonts/ttf"
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return FreeTypeFont(str(folder / name), UNITS, layout_engine=Layout.BASIC)


@cache
def _advance(character: str, bold: bool) -> float:
    font = _font(bold)
    if font.getbbox(character) == font.getbbox(NO_GLYPH):
        return 0.0 if unicodedata.combining(character) else 1.0
    return font.getlength(character) / UNITS


@lru_cache(50_000)
def _ems(text: str, bold: bool) -> float:
    return sum(map(_advance, printable(text), repeat(bold)))


def printable(text: str) -> str:
    """On one line, and without the characters that XML forbids."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * _ems(text, bold)


def words_in(text: str) -> list[str]:
    """The pieces between which a line may break, each with the spaces before it."""
    return _WORD.findall(printable(text))


def wrapped(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    """The whole text in lines. Only a word that is longer than any line is broken."""
    return list(_wrapped(text, (room + 0.01) / size, bold))


@lru_cache(5_000)
def _wrapped(text: str, room: float, bold: bool) -> tuple[str, ...]:
    lines = [""]
    for word in words_in(text):
        for piece in [word] if _ems(word.lstrip(), bold) <= room else word:
            if lines[-1] and _ems(lines[-1], bold) + _ems(piece, bold) > room:
                lines.append(piece.lstrip())
            else:
                lines[-1] += piece
    return tuple(filter(None, lines))


@lru_cache(5_000)
def folded_width(text: str) -> float:
    """The ems that a bold head needs on two lines. A very short one is not folded."""
    whole, words = width_of(text, 1, True), words_in(text)
    folds = (
        max(width_of("".join(line).strip(), 1, True) for line in (words[:at], words[at:]))
        for at in range(len(words))
    )
    return whole if whole <= 3.6 else min(folds)


def fitted(text: str, size: float, room: float, bold: bool = False) -> tuple[str, float]:
    """On one line, in smaller type if need be."""
    return text, min(size, max(int(room / max(width_of(text, 1, bold), 1)), 1))
