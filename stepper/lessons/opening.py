"""What comes before a method's first step: the data, and how they were prepared."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from stepper.core.data import Data
from stepper.core.trace import Lazy, Trace
from stepper.language.maths import plain
from stepper.language.names import Names, columns_in
from stepper.language.words import Words
from stepper.lessons.lesson import Lesson
from stepper.lessons.measurements import column_numbers
from stepper.lessons.objects import ObjectMap
from stepper.registry import METHODS
from stepper.scene.panels import MOST_KEYED, Cell, Key, Label, Table, Working
from stepper.scene.scene import FIT, Layout, Panel, Scene, beside, smallest, type_size

MOST_HEADS, MOST_COLUMNS, LONGEST = 4, 16, 24  # that are spelled out; that show; letters in a label
LETTERS = 1750  # across a frame, times their type size
BESIDE_MAP = 0.72  # of that, for a table that leaves room for the map


def given_table(trace: Trace[Any]) -> Data:
    """The measurements or the matrix, as they were before any scaling."""
    return next(value for value in trace.arguments.values() if isinstance(value, Data))


def opening_of(lesson: Lesson[Any]) -> list[Scene]:
    """The data, then a few frames of each method that this one builds on."""
    trace, words = lesson.trace, lesson.words
    method, given = METHODS[trace.method], given_table(trace)
    is_measured = "scale" in method.options_for()  # a matrix or counts are the first frame anyway
    scenes = []
    if "correlations" in trace.arguments:
        scenes.append(_correlations(given, words))
    elif is_measured and not trace.arguments.keys() & set(method.inputs) - {"data"}:
        by_rows = trace.arguments.get("of") != "variables"
        scene = _measurements(given if by_rows else given.transposed(), words)
        is_prepared = trace.arguments.get("scale") or trace.arguments.get("components")
        remark = "" if is_prepared else lesson.in_unit.frames()(0).footnote
        scenes.append(replace(scene, footnote=remark))
    for earlier in (METHODS[name] for name in method.builds_on):
        if earlier.preface:
            scenes += earlier.part(earlier.preface)(lesson)
    return scenes


def not_repeating(first: Scene, before: Scene) -> Scene:
    """A method's first frame, without the arithmetic that the opening has just shown."""
    shown = before.panels.get("working")
    names = [line.name for line in shown.formulas] if isinstance(shown, Working) else []

    def shortened(panel: Panel) -> Panel:
        if not isinstance(panel, Working) or not any(f.name in names for f in panel.formulas):
            return panel
        new = [line for line in panel.formulas if line.name not in names]
        return Working(panel.sentence if new else first.words("opening.likewise"), new)

    return first.changed(shortened)


def _measurements(data: Data, words: Words) -> Scene:
    (n, p), names = data.values.shape, Names(data)
    objects, variables = words("opening.objects", count=n), words("opening.variables", count=p)
    title = words("opening.size", objects=objects, variables=variables)
    size, formats = type_size(n, p), column_numbers(words, data.values)
    across, spelled = LETTERS / smallest(size), min(p, MOST_HEADS + 1)
    cells = sum(len(formats(v).text(data.values[0, v])) + 2 for v in range(min(p, MOST_COLUMNS)))
    heads = [names.keyed_variable(column) for column in range(spelled)]
    is_spelled = p <= MOST_HEADS and max(map(columns_in, heads)) <= LONGEST
    table, key = _table(names, heads if is_spelled else names.variables, words, across - cells)
    if is_spelled:
        key, cells = replace(key, variables=()), max(cells, sum(map(columns_in, heads)))
    row_heads = max(columns_in(plain(head.text)) for head in islice(table.rows, MOST_KEYED))
    layout: Layout = beside((table, FIT), (ObjectMap.of_data(data, words).plot(), 1))
    if p > 2 and n <= MOST_KEYED and row_heads + cells > BESIDE_MAP * across:
        layout = table  # all of the data matter more than a projection of them
    return Scene(words, "", title, layout, words("opening.data"), size, key=key)


def _correlations(data: Data, words: Words) -> Scene:
    names = Names(data)
    table, key = _table(names, names.objects, words)
    title, size = words("opening.correlations"), type_size(len(data))
    return Scene(
        words, "", title, table, words("opening.data"), size, key=replace(key, variables=())
    )


def _table(names: Names, heads: Sequence[str], words: Words, room: float = 0) -> tuple[Table, Key]:
    """The rows are their own key, where each label is short or has so many letters of `room`."""
    values, n = names.data.values, len(names.data)
    formats = column_numbers(words, values)
    is_key = max(map(columns_in, names.data.names[:1000])) + 4 <= max(room, LONGEST + 4)
    table = Table(
        "data",
        "",
        Lazy(n, lambda row: Label(names.spelled(row) if is_key else names.objects[row])),
        Lazy(len(heads), lambda column: Label(heads[column])),
        lambda row, column: Cell(formats(column)(values[row, column])),
        focus_rows=[0, n - 1],
        grows=True,
    )
    return table, Key.of(names, unless="data" if is_key else "")
