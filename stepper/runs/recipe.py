"""A table, a method and its options: run them, or write the Python that does."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from stepper.core.errors import InputError, at_most_one, one_of, only_for
from stepper.core.matrices import looks_like_matrix
from stepper.core.method import Result
from stepper.core.options import COMPONENTS, CUT, DDOF, SCALE, Option
from stepper.core.trace import Trace
from stepper.measures.components import principal_components
from stepper.registry import method_named
from stepper.tables.bundled import about, dataset
from stepper.tables.measurements import TableReading
from stepper.tables.reading import read


def options_of(method: str, kind: str = "data") -> dict[str, Option]:
    """The options of a recipe for this kind of table; none if the method cannot take it."""
    record = method_named(method)
    if kind not in record.inputs:
        return {}
    options = record.options_for(kind)
    return options | {COMPONENTS.name: COMPONENTS} if "coordinates" in options else options


@dataclass(frozen=True, eq=False)
class Source:
    """Text, a path or an upload with `read_table`'s options, or the name of a bundled table."""

    given: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    bundled: bool = False

    @cached_property
    def reading(self) -> TableReading:
        if not self.bundled:
            if hasattr(self.given, "seek"):
                self.given.seek(0)
            return read(self.given, **self.options)
        table, kind = dataset(self.given), about()[self.given]["kind"]
        for name, value in self.options.items():
            only_for(name, value, name == "columns" and kind == "data", "your own tables")
        variables = list(table.columns) if kind == "data" else []
        chosen = [one_of("columns", name, variables) for name in self.options.get("columns", [])]
        unused: Any = {"columns": [name for name in variables if chosen and name not in chosen]}
        table = table[chosen] if chosen else table
        return TableReading(table, kind, variables=variables, left_out=unused)

    def python(self) -> str:
        if self.bundled:
            columns = self.options.get("columns")
            return f"stepper.dataset({self.given!r})" + (f"[{columns!r}]" if columns else "")
        given = self.given
        given = (
            os.fspath(given) if isinstance(given, os.PathLike) else getattr(given, "name", given)
        )
        kind = {} if self.reading.kind == "data" else {"kind": self.reading.kind}
        return _call("read_table", [_literal(given)], {**self.options, **kind})


@dataclass(frozen=True, eq=False)
class Recipe:
    """`options` are the method's own, `k` or `height` to cut a tree, and `components`."""

    source: Source
    method: str
    options: Mapping[str, Any] = field(default_factory=dict)
    transpose: bool = False

    def run(self) -> Trace[Any]:
        table, (arguments, scaling) = self._table, self._arguments()
        if scaling is not None:
            table = principal_components(table, self.options["components"], **scaling).scores
        arguments |= dict.fromkeys(self._from_classes, self.source.reading.classes)
        return method_named(self.method).run(table, self.source.reading.kind, **arguments)

    def python(self) -> str:
        """A script that leaves the same run in `trace`."""
        kind = self.source.reading.kind
        arguments, scaling = self._arguments()
        table = f"{self.source.python()}.T" if self.transpose else self.source.python()
        lines = ["import stepper", "", f"table = {table}"]
        if scaling is not None:
            call = _call(
                "principal_components", ["table", f"{self.options['components']}"], scaling
            )
            lines.append(f"table = {call}.scores")
        given = "table" if kind == "data" else f"{kind}=table"
        first = [given, *(f"{name}=classes" for name in self._from_classes)]
        lines.append(f"trace = {_call(self.method, first, arguments)}")
        lines += [f"clusters = trace.cut({name}={value!r})" for name, value in self.cut.items()]
        has_clusters = self.cut or method_named(self.method).result.has_labels
        if self._has_classes and (has_clusters or self._from_classes):
            lines.insert(3, 'classes = table.attrs["classes"]')
        if self._has_classes and has_clusters:
            clusters = "clusters" if self.cut else "trace.labels"
            lines += [
                f"found = stepper.agreement({clusters}, classes)",
                "print(found.table)",
                "print(found)",
            ]
        return "\n".join([*lines, _call("Player", ["trace"], self.cut)])

    @property
    def cut(self) -> dict[str, Any]:
        """Where to cut, if the method builds a tree."""
        if method_named(self.method).result is not Result.ROOTED_TREE:
            return {}
        return {way.name: self.options[way.name] for way in CUT if way.name in self.options}

    @property
    def _has_classes(self) -> bool:
        return self.source.reading.classes is not None and not self.transpose

    @property
    def _from_classes(self) -> list[str]:
        """The arguments that the table's column of classes fills."""
        open_to_it = (o.name for o in method_named(self.method).options if o.from_classes)
        return [name for name in open_to_it if self._has_classes and name not in self.options]

    @property
    def _table(self) -> pd.DataFrame:
        table = self.source.reading.table
        return table.T if self.transpose else table

    def _arguments(self) -> tuple[dict[str, Any], dict[str, Any] | None]:
        """The method's arguments, and the scaling for principal components if they come first."""
        known = self._known_options()
        at_most_one(**self.cut)
        arguments = {name: v for name, v in self.options.items() if name not in self.cut}
        is_line = arguments.get("components", self._table.shape[1]) == 1
        for name, value in arguments.items():
            if is_line and known[name].type == "points" and len(value) == 1:
                arguments[name] = [[x] for x in value[0]]  # on a line, `2 9` is two points
        if arguments.pop("components", None) is not None:
            scaling = [option.name for option in (SCALE, DDOF) if option.name in arguments]
            return arguments, {name: arguments.pop(name) for name in scaling}
        is_settled = self.source.options.get("kind") == "data" and "coordinates" in known
        if is_settled and looks_like_matrix(self._table):
            arguments["coordinates"] = True
        return arguments, None

    def _known_options(self) -> dict[str, Option]:
        """The method's options, once those given are known to suit it."""
        kind = self.source.reading.kind
        record = method_named(self.method)
        if kind not in record.inputs:
            needs = " or ".join(record.inputs).replace("data", "measurements")
            given = "measurements" if kind == "data" else f"a matrix of {kind}"
            raise InputError(f"method={self.method!r} needs {needs}, not {given}.")
        known = options_of(self.method, kind)
        for name in self.options:
            if name not in known:
                where = f"method={self.method!r}" + (f" with {kind}" if kind != "data" else "")
                raise InputError(f"{name}= does not apply to {where}.")
        for name, option in known.items():
            if option.required and name not in self.options:
                raise InputError(
                    f"method={self.method!r} needs {name}=.", "error.needed", name=name
                )
        return known


def memberships(trace: Any, cut: Mapping[str, Any]) -> pd.Series | None:
    """Each object's cluster; None for an uncut tree, or a method that makes no clusters."""
    result = method_named(trace.method).result
    if result is Result.ROOTED_TREE:
        return trace.cut(**cut) if cut else None
    for name, value in cut.items():
        only_for(name, value, False, "a tree")
    return trace.labels if result.has_labels else None


def membership_table(clusters: pd.Series) -> pd.DataFrame:
    return clusters.rename_axis(clusters.index.name or "object").to_frame()


def _call(function: str, first: list[str], options: Mapping[str, Any]) -> str:
    named = [f"{name}={value!r}" for name, value in options.items()]
    return f"stepper.{function}({', '.join([*first, *named])})"


def _literal(text: str) -> str:
    """Pasted text line by line, where triple quotes can hold it unchanged."""
    is_plain = re.sub(r"[\t\n]", "", text).isprintable() and not re.search(r'\\|"""|"$', text)
    return f'"""\\\n{text}"""' if "\n" in text and is_plain else repr(text)
