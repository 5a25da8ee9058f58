"""What the user of the workbench has chosen, and what follows from it. No widgets here."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from stepper.core.errors import InputError
from stepper.core.method import Method
from stepper.core.options import Option
from stepper.core.trace import Trace
from stepper.registry import METHODS
from stepper.runs.recipe import Recipe, Source, memberships
from stepper.runs.typed import typed
from stepper.tables.cells import parse_number
from stepper.tables.grid import Unsettled
from stepper.tables.measurements import TableReading

# Answers that no longer hold once the table's layout is read differently.
FOLLOWING = ("columns", "classes", "totals", "missing", "triangle")


@dataclass(frozen=True, eq=False)
class BenchRun:
    recipe: Recipe
    trace: Trace[Any]
    clusters: Any  # a Series, or None


@dataclass
class Bench:
    form: ClassVar[str] = "workbench"

    source: Source | None = None
    picks: dict[str, Any] = field(default_factory=dict)  # a typed field's is its text as typed
    reading: TableReading | None = None
    run: BenchRun | None = None
    errors: dict[str, InputError] = field(default_factory=dict)  # by the part that shows them

    @contextmanager
    def reporting(self, part: str) -> Iterator[None]:
        self.errors.pop(part, None)
        try:
            yield
        except InputError as error:
            self.errors[part] = error

    def take(self, source: Source | None) -> None:
        self.source, self.reading, self.run, self.errors = source, None, None, {}
        with self.reporting("reading"):
            self.reading = self._read(source) if source else None

    def _read(self, source: Source) -> TableReading:
        """Where the table alone leaves a doubt, the chosen method may settle it."""
        method = METHODS.get(self.picks.get("method", ""))
        usual = dict(method.reading if method and not source.bundled else {})
        if usual.keys() - source.options.keys():
            with suppress(Unsettled):
                return source.reading
            self.source = source = replace(source, options=usual | dict(source.options))
        return source.reading

    def start_afresh(self, source: Source | None) -> None:
        """Another table, of which nothing said of the last one holds."""
        self.picks.pop("transpose", None)
        self.take(source)

    def paste(self, text: str) -> None:
        """Correcting a table keeps the answers given so far."""
        old, text = self.source, text + "\n"
        if old and isinstance(old.given, str) and _is_correction(old, text):
            self.take(replace(old, given=text))
        else:
            self.start_afresh(Source(text) if text.strip() else None)

    def state(self) -> dict[str, Any]:
        """What `restore` needs, apart from the paste box's text."""
        source = self.source or Source("")
        return {
            "bundled": source.given if source.bundled else None,
            "file": str(source.given) if isinstance(source.given, Path) else None,
            "options": source.options if isinstance(source.given, str | Path) else {},
            "picks": self.picks,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.picks, bundled = state.get("picks", {}), state.get("bundled")
        given = Path(state["file"]) if state.get("file") else bundled or state["text"] + "\n"
        source = Source(given, state.get("options", {}), bool(bundled))
        self.take(source if str(given).strip() else None)

    def settle(self, options: dict[str, Any]) -> None:
        """Read the same source again with these options changed. None means automatic."""
        if self.source:
            merged = {**self.source.options, **options}
            if options.keys() & {"kind", "header", "labels", "sheet", "separator"}:
                merged |= {name: options.get(name) for name in FOLLOWING}
            kept = {name: value for name, value in merged.items() if value is not None}
            self.take(replace(self.source, options=kept))

    def pick(self, name: str, value: Any) -> None:
        self.picks[name], self.run = value, None
        self.errors.pop("method", None)
        if name == "method" and not self.reading:
            self.take(self.source)

    @property
    def kind(self) -> str:
        return self.reading.kind if self.reading else "data"

    def methods(self) -> list[Method]:
        """Those that can take the table."""
        return [method for method in METHODS.values() if self.kind in method.inputs]

    @property
    def method(self) -> str:
        """The name of the one that is chosen, if any can take the table."""
        return self.value(self.offered()["method"]) if self.methods() else ""

    def options_of(self, method: Method) -> list[Option]:
        """The method's options that this form has a field for."""
        return [o for o in method.options_for(self.kind).values() if self.form in o.forms]

    def offered(self) -> dict[str, Option]:
        """The fields that apply now, in order."""
        if not self.methods():
            return {}
        choose = _choice("method", [method.name for method in self.methods()], "workbench.methods")
        method = METHODS[self.value(choose)]
        options = self.options_of(method)
        # A start that is an option needs its field here; any other is a rule with nothing to type.
        hidden = {option.name for option in method.options} - {option.name for option in options}
        begin = _choice("begin", [start for start in method.starts if start not in hidden])
        fields = {"method": choose}
        for option in options:
            if option.name in method.starts:
                fields.setdefault("begin", begin)
                option = option.but(shown_with=("begin", option.name))
            fields[option.name] = option

        def is_shown(option: Option) -> bool:
            if option.shown_with is None:
                return True
            other = fields.get(option.shown_with[0])
            return (
                other is not None and is_shown(other) and self.value(other) in option.shown_with[1:]
            )

        return {name: option for name, option in fields.items() if is_shown(option)}

    def value(self, option: Option) -> Any:
        """A field's text or choice. A choice no longer on offer gives way to the default."""
        if not (values := values_of(option)):
            return self.picks.get(option.name, option.suggested)
        picked = self.picks.get(option.name)
        return picked if picked in values else values[0]

    def replay(self) -> None:
        self.run = None
        if self.source and self.reading and self.methods():
            with self.reporting("method"):
                self._check_objects(self.reading)
                recipe = self._recipe(self.source)
                trace = recipe.run()
                self.run = BenchRun(recipe, trace, memberships(trace, recipe.cut))

    def _check_objects(self, reading: TableReading) -> None:
        """One row of numbers is far more often one variable than one object."""
        if len(reading.table) == 1 < reading.table.size and not self.picks.get("transpose"):
            doubt = InputError("The table has only one object.", "workbench.one-object")
            raise Unsettled(doubt, {"transpose": True})

    def _recipe(self, source: Source) -> Recipe:
        options = {}
        for name, option in self.offered().items():
            value = self.value(option)
            is_blank = value is None or not str(value).strip()
            if is_blank and option.shown_with == ("begin", name) and option.type != "whole":
                raise InputError(f"{name} is empty.", "error.needed", name=name)
            # The Python that repeats a run leaves out the refinements that were not asked for.
            is_unasked = option.shown_with and value == option.default
            if not (is_blank or is_unasked or name == "begin"):
                options[name] = _number(value) if option.type in ("whole", "real") else value
        method = options.pop("method")
        return Recipe(source, method, typed(method, options), bool(self.picks.get("transpose")))


def values_of(option: Option) -> list[Any]:
    """What a field's list holds, the default first; nothing if the field is typed."""
    values = (False, True) if option.type == "switch" else option.choices
    return sorted(values, key=lambda value: value != option.default)


def _choice(name: str, values: list[str], words: str = "") -> Option:
    return Option(name, "choice", choices=tuple(values), words=words)


def _number(text: str) -> Any:
    """Text that is no number goes on as it is, for the method to refuse by its name."""
    with suppress(InputError):
        number = parse_number(text)
        return int(number.value) if number.decimals == 0 else number.value
    return text


def _is_correction(old: Source, text: str) -> bool:
    """Whether most of the lines are as they were, and none that is left out can have moved."""
    before, after = old.given.splitlines(), text.splitlines()
    has_moved = "skip" in old.options and len(before) != len(after)
    if len(before) == len(after) == 1:  # a list of numbers
        before, after = old.given.split(), text.split()
    kept = {*before} & {*after} - {""}
    return not (old.bundled or has_moved) and 2 * len(kept) > max(len({*before}), len({*after})) - 1
