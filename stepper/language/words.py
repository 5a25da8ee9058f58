"""A language's catalogue: one TOML file of whole sentences."""

import os
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale

from stepper.core.data import Data, Ints
from stepper.core.errors import one_of, whole_number
from stepper.core.trace import Lazy
from stepper.language.units import AS_GIVEN, Unit

FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
_default = {"language": os.environ.get("STEPPER_LANGUAGE") or "en"}


def set_language(language: str) -> None:
    """Choose the language for everything that is not given `language=`.

    Parameters
    ----------
    language
        "en", "cs", "de", "pl" or "zh".

    Examples
    --------
    >>> stepper.set_language("de")
    >>> stepper.film(stepper.agglomerate([1, 2, 4]))[-1].title
    'Der fertige Baum'
    >>> stepper.set_language("en")
    """
    _default["language"] = one_of("language", language, LANGUAGES)


@cache
def catalogue(language: str) -> dict[str, str]:
    """Every template, by its dotted key."""
    return dict(_flat(tomllib.loads((FOLDER / f"{language}.toml").read_text("utf-8"))))


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def _plural_rule(language: str) -> Callable[[int], str]:
    """From a count to its form: "one", "few", "many" or "other"."""
    return Locale.parse(language).plural_form


def paragraph_of(*sentences: str) -> str:
    """Sentences in a row. Full-width punctuation brings its own space."""
    ends = ("。", "？", "：")
    return "".join(s if s.endswith(ends) else s + " " for s in sentences if s).removesuffix(" ")


@dataclass(frozen=True)
class Words:
    """`words("tree.join", left="2", right="4")` is a sentence in the reader's language."""

    language: str
    decimals: int | None = None  # None lets each quantity choose
    variants: tuple[str, ...] = ()
    unit: Unit = AS_GIVEN  # of a film whose numbers would be long

    def __call__(self, key: str, /, **values: Any) -> str:
        """Where the catalogue has a table of plural forms under `key`, `count` picks one."""
        templates = catalogue(self.language)
        for variant in self.variants:
            own = key.replace(".", f".{variant}.", 1)
            if own in templates or f"{own}.other" in templates or f"{own}.one" in templates:
                key = own
                break
        if key not in templates and "count" in values:
            key = f"{key}.{_plural_rule(self.language)(values['count'])}"
        return templates[key].format_map(values)

    def preferring(self, *variants: str) -> "Words":
        """With the variant "similar", `tree.find` is `tree.similar.find` where there is one."""
        return replace(self, variants=variants)

    @property
    def separator(self) -> str:
        """Between list items: a semicolon where the comma belongs to numbers."""
        return catalogue(self.language)["language.separator"]

    @property
    def decimal_mark(self) -> str:
        return catalogue(self.language)["language.decimal"]

    def listed(self, items: Iterable[str]) -> str:
        return self.separator.join(items)

    def group(self, names: Sequence[str], room: int | None = None, braces: bool = False) -> str:
        """A cluster by its members: 3, or {2, 4}. Beyond `room` characters, {12 objects}."""
        if len(names) == 1 and not braces:
            return names[0]
        if room is None or len(names) == 1:
            return "{" + self.listed(names) + "}"
        counted = self("frame.objects", count=len(names))
        fits = len(names) <= room and len(self.listed(names)) <= max(room, len(counted))
        return "{" + (self.listed(names) if fits else counted) + "}"

    def members(self, data: Data, rows: Ints, room: int | None = None, braces: bool = False) -> str:
        """The `group` of some of a table's objects, however many they are."""
        return self.group(Lazy(len(rows), lambda at: data.names[rows[at]]), room, braces)


def words_for(language: str | None = None, decimals: int | None = None) -> Words:
    """Check the two options that everything with words takes."""
    language = one_of("language", _default["language"] if language is None else language, LANGUAGES)
    return Words(language, None if decimals is None else whole_number("decimals", decimals, 0, 10))
