"""Installed fonts for the characters that DejaVu Sans lacks."""

import unicodedata
from collections.abc import Iterator
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from stepper.core.errors import InputError

MAIN = "DejaVu Sans"
CHINESE = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "Noto Sans CJK JP",
    "SimHei",
)


def families_for(text: str) -> tuple[str, ...]:
    """DejaVu Sans, and after it the fonts that the rest of the text needs."""
    return tuple(dict.fromkeys([MAIN, *map(family_of, sorted(set(text)))]))


@cache
def family_of(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cf"):
        return MAIN
    for family in _families():
        if _face(family).get_char_index(ord(character)):
            return family
    raise InputError(
        f"No installed font has the character {character!r}. For Chinese, install Noto Sans CJK "
        "(on Debian or Ubuntu: apt install fonts-noto-cjk); for other scripts, their Noto font. "
        "The .html, .svg and .pptx formats need no font here.",
        "error.no-font",
        text=character,
    )


def _families() -> Iterator[str]:
    yield MAIN
    installed = _installed()
    yield from (family for family in CHINESE if family in installed)
    yield from sorted(family for family in installed if not family.startswith(("Last", "cm")))


@cache
def _installed() -> set[str]:
    """matplotlib keeps its list on disk, and so misses a font that was installed since."""
    fonts = font_manager.fontManager
    known = {font.fname for font in fonts.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        try:
            fonts.addfont(path)
        except (OSError, RuntimeError):  # such as a font of bitmaps
            continue
    return {font.name for font in fonts.ttflist}


@cache
def _face(family: str) -> FT2Font:
    return font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties(family=[family]))
    )
