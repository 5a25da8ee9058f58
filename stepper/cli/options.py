"""Options that several commands share: the language, and the table and method of a run."""

import io
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepper.core.errors import InputError
from stepper.core.options import COMPONENTS, CUT, Option
from stepper.registry import DEFAULT, METHODS, method_named

if TYPE_CHECKING:
    from stepper.core.trace import Trace
    from stepper.runs.recipe import Recipe

SWITCH: dict[str, Any] = {"action": "store_const", "const": True}
EITHER: dict[str, Any] = {"action": BooleanOptionalAction}
WHOLE: dict[str, Any] = {"type": int, "metavar": "N"}
REAL: dict[str, Any] = {"type": float, "metavar": "X"}
NAME: dict[str, Any] = {"metavar": "NAME"}
TEXT: dict[str, Any] = {"metavar": "TEXT"}
FORM_OF = {"switch": SWITCH, "whole": WHOLE, "real": REAL, "choice": NAME}


def _flag(option: Option) -> tuple[dict[str, Any], str]:
    """An option's form for argparse, and its help."""
    form = WHOLE if isinstance(option.default, int) and option.choices else FORM_OF.get(option.type)
    choices = [
        f"{choice} (default)" if choice == option.default else str(choice)
        for choice in option.choices
        if choice is not None
    ]
    return form or TEXT, f"{option.help}: {', '.join(choices)}" if choices else option.help


def _method_flags() -> dict[str, tuple[dict[str, Any], str]]:
    """Where methods share an option, the first one describes it."""
    choose = Option("method", "choice", "what to run", DEFAULT, tuple(METHODS))
    declared = [option for method in METHODS.values() for option in method.options]
    flags: dict[str, tuple[dict[str, Any], str]] = {}
    for option in [choose, *CUT, COMPONENTS, *declared]:
        if option.type != "python":
            flags.setdefault(option.name, _flag(option))
    return flags


# Each option is the Python argument of the same name.
METHOD = _method_flags()
READING = {
    "columns": ({"nargs": "+", **NAME}, "use only these variables"),
    "labels": ({"nargs": "?", "const": True, "metavar": "COLUMN"}, "the column of labels"),
    "header": (EITHER, "whether the first row names the columns"),
    "classes": ({"metavar": "COLUMN"}, "known classes, to set aside and compare with the result"),
    "skip": ({"nargs": "+", "type": int, "metavar": "LINE"}, "leave out these lines"),
    "totals": (EITHER, "whether what looks like totals is, and is left out"),
    "missing": (NAME, "drop leaves out the objects with a missing value"),
    "kind": (NAME, "data, distances, similarities or correlations"),
    "triangle": (NAME, "lower or upper, of a matrix that is not symmetric"),
    "separator": ({"metavar": "MARK"}, "',', ';', '|', tab, ' ' or '  ' (two spaces or more)"),
    "decimal": ({"metavar": "MARK"}, "'.' or ','"),
    "sheet": (NAME, "the sheet of a workbook"),
    "encoding": (NAME, "such as cp1250, cp1252 or gbk; UTF-8 by default"),
}


def add_language(parser: ArgumentParser) -> None:
    """`main` makes it the default language before the command runs."""
    parser.add_argument("--language", metavar="CODE", help="the language to write in, such as cs")


def add_recipe(parser: ArgumentParser) -> None:
    """FILE, and the options that say how to read it and what to run."""
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a table as text, a workbook or an SPSS file, a bundled table's name, "
        "a saved trace (.json), or - for standard input",
    )
    for title, options in [("the method", METHOD), ("reading the table", READING)]:
        group = parser.add_argument_group(title)
        for name, (form, words) in options.items():
            flags = ["-k", "--k"] if name == "k" else [f"--{name.replace('_', '-')}"]
            group.add_argument(*flags, help=words, **form)
    group.add_argument("--no-labels", dest="labels", action="store_false", help="there are none")
    group.add_argument("--no-classes", dest="classes", action="store_false", help="there are none")
    group.add_argument("--transpose", help="the objects are in the columns", **SWITCH)
    parser.set_defaults(labels=None, classes=None)


def trace_from(args: Namespace) -> tuple["Trace[Any]", dict[str, Any]]:
    """The trace that the options of `add_recipe` ask for, and where to cut it if it is a tree.

    What was read becomes `args.remark`, which `main` prints once the command has succeeded.
    """
    trace, cut, recipe = run_from(args)
    args.remark = what_was_read(recipe) if recipe else ""
    return trace, cut


def run_from(args: Namespace) -> tuple["Trace[Any]", dict[str, Any], "Recipe | None"]:
    """Likewise, with the recipe, of which a saved trace has none."""
    from stepper.runs.loading import load_trace

    if Path(args.file).suffix.lower() != ".json":
        recipe = recipe_from(args)
        return recipe.run(), recipe.cut, recipe
    given = _given(args, [*METHOD, *READING, "transpose"])
    for name in given.keys() - {way.name for way in CUT}:
        raise InputError(f"{name}= does not apply to a saved trace, which has its own options.")
    return load_trace(args.file), given, None


def what_was_read(recipe: "Recipe") -> str:
    from stepper.language.words import paragraph_of, words_for
    from stepper.render.text import harmless
    from stepper.runs import report

    sentences = report.what_was_read(
        recipe.source.reading, recipe.transpose, recipe.method, words_for()
    )
    return harmless(paragraph_of(*sentences))


def recipe_from(args: Namespace) -> "Recipe":
    from stepper.runs import recipe
    from stepper.runs.typed import typed
    from stepper.tables.bundled import about

    reading, options = _given(args, READING), _given(args, METHOD)
    implied = next((m.name for m in METHODS.values() if options.keys() & m.implied_by), DEFAULT)
    method = _spelled(options.pop("method", implied))
    usual = dict(method_named(method).reading)
    if reading.get("separator") in ("tab", r"\t"):
        reading["separator"] = "\t"
    if args.file == "-":
        piped = io.BytesIO(sys.stdin.buffer.read())
        piped.name = "standard input"
        source = recipe.Source(piped, usual | reading)
    elif args.file in about() and not Path(args.file).is_file():
        source = recipe.Source(args.file, reading, bundled=True)
    else:
        source = recipe.Source(Path(args.file), usual | reading)
    return recipe.Recipe(source, method, typed(method, options), bool(args.transpose))


def _spelled(method: str) -> str:
    """A method's name, also from `k-means` or `optimal-split`."""
    names = {name.replace("_", ""): name for name in METHODS}
    return names.get(method.replace("-", ""), method)


def _given(args: Namespace, names: Any) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}
