"""The browser's side of an answer form, which notebooks and offline pages share.

`SCRIPT` defines `StepperForm`; form.js says how to use it. It knows the kinds of field that
homework/form.py declares, and nothing of any method.
"""

from pathlib import Path

from stepper.language.words import Words, catalogue
from stepper.render.themes import THEMES

FOLDER = Path(__file__).parent
PARTS = (
    "elements",
    "numbers",
    "answer",
    "notation",
    "fields",
    "tree",
    "unrooted",
    "partition",
    "form",
)


def _colours() -> str:
    light, dark = THEMES["light"], THEMES["dark"]
    names = [*light.tones, *range(len(light.clusters))]
    by_day, by_night = ([*theme.tones.values(), *theme.clusters] for theme in (light, dark))
    return "".join(map("--s{}:light-dark({},{});".format, names, by_day, by_night))


SCRIPT = "const StepperForm = (() => {{\n{}return {{ mount, write, number }};\n}})();\n".format(
    "".join((FOLDER / f"{part}.js").read_text("utf-8") for part in PARTS)
)
STYLE = f".stepper-form{{{_colours()}}}" + (FOLDER / "form.css").read_text("utf-8")


def labels(words: Words) -> dict[str, str]:
    """What its own buttons and captions say."""
    tables = ("answer-form.", "homework.status.")
    known = catalogue(words.language)
    return {key.rpartition(".")[2]: text for key, text in known.items() if key.startswith(tables)}
