"""The workbench's state as plain data for workbench.js, in the reader's language."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stepper.core.errors import InputError
from stepper.core.options import Option
from stepper.language.words import LANGUAGES, Words, catalogue, paragraph_of
from stepper.registry import METHODS
from stepper.runs.report import against_classes, cluster_lines, listed_briefly, what_was_read
from stepper.tables.bundled import about
from stepper.tables.grid import Unsettled
from stepper.tables.measurements import TableReading
from stepper.tables.options import CHOICES
from stepper.tables.sources import ENCODINGS, MOST_BYTES
from stepper.widgets.workbench_state import Bench, BenchRun, values_of

View = dict[str, Any]
MOST_ROWS, MOST_COLUMNS, MOST_TICKS, MOST_CLUSTERS, MOST_MEMBERS = 60, 30, 100, 12, 40
MARKS = {".": "point", ",": "comma", "，": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
MARKS |= {" ": "space", "  ": "spaces"}
# An option with no values listed appears only once a doubt has been settled with it.
READING: dict[str, tuple[Any, ...]] = {
    "kind": CHOICES["kind"],
    "header": (True, False),
    "labels": (True, False),
    "separator": (",", ";", "\t", " ", "  "),
    "decimal": (".", ","),
    "classes": (),  # any of the table's columns
    **dict.fromkeys(("encoding", "sheet", "skip", "totals", "missing", "triangle", "columns"), ()),
}
TRANSLATED = ("kind", "separator", "decimal", "missing", "triangle")  # whose values are no names


def form(bench: Bench, words: Words) -> View:
    source = bench.source
    bundled = source.given if source and source.bundled else None
    languages = [(code, catalogue(code)["language.name"]) for code in LANGUAGES]
    tables = [(None, words("workbench.bundled")), *((name, name) for name in about())]
    return {
        "words": _own_words(words),
        "mostBytes": MOST_BYTES,
        "language": [_field("language", words("workbench.language"), languages, words.language)],
        "bundled": [_field("bundled", "", tables, bundled)],
        "file": getattr(source and source.given, "name", ""),
        "pasted": not source or (isinstance(source.given, str) and not bundled),
        "status": about()[bundled]["status"] if bundled else "",
        "preview": bench.reading and _preview(bench, bench.reading, words),
        "reading": _reading_fields(bench, words),
        "method": _method_fields(bench, words),
        "errors": _errors(bench, words),
    }


def result(bench: Bench, run: BenchRun, files: list[str], words: Words) -> View:
    classes = run.recipe.source.reading.classes
    agreement, cross_table = against_classes(run.trace, run.clusters, classes, words) or ("", None)
    error = bench.errors.get("download")
    return {
        "words": _own_words(words),
        "clusters": [] if run.clusters is None else _clusters(run.clusters, words),
        "agreement": agreement,
        "crossTable": cross_table,
        "files": [
            (name, f"{words(f'workbench.file.{stem}')} (.{suffix})")
            for name in files
            for stem, suffix in [name.split(".")]
        ],
        "python": run.recipe.python(),
        "error": error and _error(error, bench, words),
    }


def _clusters(clusters: pd.Series, words: Words) -> list[str]:
    shown = clusters[clusters <= MOST_CLUSTERS]
    lines = list(cluster_lines(shown, words, MOST_MEMBERS))
    if count := clusters.nunique() - shown.nunique():
        lines.append(words("workbench.more-clusters", count=count))
    return lines


def _own_words(words: Words) -> dict[str, str]:
    keys = [key.split(".") for key in catalogue(words.language)]
    own = [key[1] for key in keys if key[0] == "workbench" and len(key) == 2]
    return {key: catalogue(words.language)[f"workbench.{key}"] for key in own}


def _field(name: str, label: str, options: list[tuple[Any, str]], value: Any) -> View:
    return {"name": name, "label": label, "options": options, "value": value}


def _reading_fields(bench: Bench, words: Words) -> list[View]:
    if not bench.source:
        return []
    sides = [(side, _reading_value("transpose", side, words)) for side in (False, True)]
    label = words("workbench.field.transpose")
    fields = [_field("transpose", label, sides, bool(bench.picks.get("transpose")))]
    for name, usual in {}.items() if bench.source.bundled else READING.items():
        value = bench.source.options.get(name)
        if name == "classes" and bench.reading and 1 < len(bench.reading.variables) <= MOST_TICKS:
            usual = (False, *bench.reading.variables)
        is_usual = value is None or any(value is v or repr(value) == repr(v) for v in usual)
        values = [None, *usual] if is_usual else [None, *usual, value]
        if len(values) > 1:
            options = [(v, _reading_value(name, v, words)) for v in values]
            fields.append(_field(name, words(f"workbench.field.{name}"), options, value))
    return fields


def _reading_value(name: str, value: Any, words: Words) -> str:
    if isinstance(value, bool):
        pairs = {"labels": "none first", "classes": "none first", "transpose": "rows columns"}
        key = pairs.get(name, "no yes").split()[value]
    elif value is None or name in TRANSLATED or (name == "encoding" and value in ENCODINGS):
        key = MARKS.get(value or "", value or "automatic")
    else:
        return listed_briefly(value if isinstance(value, list) else [value], words, 8)
    return words(f"workbench.value.{key}")


def _method_fields(bench: Bench, words: Words) -> list[View]:
    if not (offered := bench.offered()):
        return []
    texts = _typed_texts(bench, words)
    return [
        _field(
            name,
            words(f"workbench.field.{name}"),
            [(value, _method_value(option, value, texts, words)) for value in values_of(option)],
            _shown(option, bench, words),
        )
        for name, option in offered.items()
    ]


def _typed_texts(bench: Bench, words: Words) -> dict[str, Any]:
    declared = METHODS[bench.method].options
    return {option.name: _shown(option, bench, words) for option in declared}


def _method_value(option: Option, value: Any, texts: dict[str, Any], words: Words) -> str:
    """A choice's name, which may quote a typed field, as in "Minkowski distance, p = 3"."""
    if value is None:
        return words("workbench.value.none" if option.name == "scale" else "workbench.value.given")
    if option.name == "ddof":
        return ("n", "n − 1")[value]
    if option.type == "switch":
        return _reading_value(option.name, value, words)
    return words(f"{option.words or f'workbench.{option.name}'}.{value}", **texts)


def _shown(option: Option, bench: Bench, words: Words) -> Any:
    """A field's value. What the reader typed stays; a suggestion gets their decimal mark."""
    value = bench.value(option)
    return value.replace(".", words("language.decimal")) if value == option.suggested else value


def _errors(bench: Bench, words: Words) -> dict[str, View]:
    errors = {part: _error(error, bench, words) for part, error in bench.errors.items()}
    if not bench.methods():
        errors["method"] = {"text": words("workbench.no-method"), "choices": []}
    return errors


def _error(error: InputError, bench: Bench, words: Words) -> View:
    terms = FormTerms(bench, words)
    ways = error.choices if isinstance(error, Unsettled) else ()
    return {
        "text": paragraph_of(*(terms.sentence(key, facts) for key, facts in error.sentences)),
        "choices": [(way, " · ".join(map(terms.setting, way, way.values()))) for way in ways],
    }


@dataclass(frozen=True)
class FormTerms:
    """Python's arguments and their values, as the form shows them to its reader."""

    bench: Bench
    words: Words

    def sentence(self, key: str, facts: dict[str, Any]) -> str:
        """An error may quote a field, `{field[k]}`, or a field with its value, `{chosen[k]}`."""
        if not key.startswith("error."):
            return self.words(key, **facts)
        offered, value_of = self.bench.offered(), self.bench.value
        field = {name: self.quoted(self.field(name)) for name in (*READING, *offered, "k")}
        chosen = {name: self.quoted(self.setting(name, value_of(o))) for name, o in offered.items()}
        name = facts.get("name", "").rpartition(" ")[2]  # as in "With similarities, linkage"
        shown = {fact: self.value(name, value) for fact, value in facts.items()}
        shown |= {"name": field.get(name, name), "other": field.get(facts.get("other", ""), "")}
        return self.words(key, field=field, chosen=chosen, **shown)

    def quoted(self, text: str) -> str:
        return self.words("workbench.named", field=text)

    def field(self, name: str) -> str:
        """A field's name, without the example or remark that follows it."""
        return re.split("[,，(（]", self.words(f"workbench.field.{name}"))[0].strip()

    def setting(self, name: str, value: Any) -> str:
        is_reading = name in (*READING, "transpose")
        text = _reading_value(name, value, self.words) if is_reading else self.value(name, value)
        return self.words("workbench.choice", field=self.field(name), value=text)

    def value(self, name: str, value: Any) -> str:
        option, words = self.bench.offered().get(name), self.words
        if isinstance(value, list):
            return listed_briefly([self.value(name, item) for item in value], words)
        if option and value in values_of(option):
            return _method_value(option, value, _typed_texts(self.bench, words), words)
        if isinstance(value, int | float):
            return f"{value:.12g}".replace(".", words.decimal_mark)
        return str(value)


def _preview(bench: Bench, reading: TableReading, words: Words) -> View:
    transpose = bool(bench.picks.get("transpose"))
    table = reading.table.T if transpose else reading.table
    facts = what_was_read(reading, transpose, bench.method, words)
    for name, mark in [("separator", reading.separator), ("decimal", reading.decimal)]:
        if reading.separator and mark in MARKS:
            facts.append(words(f"workbench.{name}", mark=words(f"workbench.value.{MARKS[mark]}")))
    can_tick = 1 < len(reading.variables) <= MOST_TICKS
    return {
        "facts": paragraph_of(*facts),
        "rows": _cells(table, words("language.decimal")),
        "variables": [(v, v in reading.table.columns) for v in reading.variables if can_tick],
    }


def _cells(table: pd.DataFrame, mark: str) -> list[list[str]]:
    part = table.iloc[:MOST_ROWS, :MOST_COLUMNS]
    wider = ["…"] if part.shape[1] < table.shape[1] else []
    head = [str(name) for name in (table.index.name or "", *part.columns)]
    body = [
        [str(label), *(f"{value:.12g}".replace(".", mark) for value in values), *wider]
        for label, *values in part.itertuples(name=None)
    ]
    longer = [["…"]] if len(part) < len(table) else []
    return [head + wider, *body, *longer]
