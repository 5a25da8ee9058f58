"""The slide that asks a hall to predict the next frame."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from unicodedata import normalize

from stepper.exports.blanks import is_triangle, unmarked
from stepper.language.maths import plain
from stepper.scene.panels import Cell, Formula, Label, Table, Working
from stepper.scene.questions import AskChoice, AskNumber
from stepper.scene.scene import Panel, Scene

MOST_CELLS = 400  # no slide shows a larger table whole
NUMBER = re.compile(r"(√?)(-?\d+(?:\.(\d+))?)(?:[·×]10(-?\d+))?")  # √6, 2.45 or 2.45·10⁻⁹


def prompt_of(scene: Scene) -> str:
    question = scene.question
    assert question
    options = question.options if isinstance(question, AskChoice) else ()
    return " ".join(filter(None, [question.prompt, " / ".join(options[:12])]))


def is_open(reveal: Scene, before: Scene) -> bool:
    """Whether `reveal` has a question, and the frame before has not pointed its answer out."""
    question = reveal.question
    if not isinstance(question, AskNumber):
        return question is not None
    point = before.words("language.decimal")
    # The answer may be a plain number, one in the frames' unit, or one in its square.
    values = {question.value / 10.0 ** (times * before.words.unit.power) for times in range(3)}
    return not any(_reads_as(text, x, point) for text in _results(before) for x in values)


def _results(scene: Scene) -> Iterator[str]:
    """What a frame's formulas come to, and what its marked cells hold."""
    for panel in scene.panels.values():
        if isinstance(panel, Working):
            yield from (plain(formula.result) for formula in panel.formulas)
        elif isinstance(panel, Table) and len(panel.rows) * len(panel.columns) <= MOST_CELLS:
            yield from (plain(cell.value) for cell in _cells(panel) if cell.role == "written")


def _reads_as(text: str, value: float, point: str) -> bool:
    """Whether the text ends in the value, rounded to however many places it has."""
    last = re.sub(r".*[=≈]|\s", "", text).replace(point, ".")
    if not (number := NUMBER.fullmatch(normalize("NFKC", last).replace("−", "-"))):
        return False
    root, digits, decimals, power = number.groups("")
    slack = 0.5 * 10.0 ** -len(decimals) if decimals or "≈" in text else 1e-9
    return abs(float(digits) - (value**2 if root else value) / 10.0 ** int(power or 0)) <= slack


def question_before(reveal: Scene, before: Scene) -> Scene:
    """The frame before, with the question in place of its sentence."""
    prompt, goes_on = prompt_of(reveal), before.stage == reveal.stage
    working = next((p for p in before.panels.values() if isinstance(p, Working)), None)
    tables = sum(isinstance(panel, Table) for panel in before.panels.values())

    def asking(panel: Panel) -> Panel:
        if isinstance(panel, Table) and not before.stage:
            return unmarked(panel)  # the opening marks a mere example, which would pass for a hint
        if isinstance(panel, Table) and tables == 1 and not goes_on:
            return _tidied(panel, reveal.panels.get(panel.name))
        if working is None or panel is not working:
            return panel
        # Arithmetic from earlier in the same step may be what the question builds on.
        known = working.formulas if goes_on else ()
        return Working(prompt, [Formula(*formula[:3], True) for formula in known], working.name)

    key = "slides.question" if reveal.stage else "slides.opening-question"
    idea = reveal.words(key) if working else prompt
    return replace(before.changed(asking), stage=reveal.stage, idea=idea, question=reveal.question)


def with_only(scene: Scene, names: Collection[str]) -> Scene:
    """The named panels. A question that loses its panel moves into the title."""
    kept = scene.only(names)
    asks = scene.idea in map(scene.words, ("slides.question", "slides.opening-question"))
    if asks and not any(isinstance(panel, Working) for panel in kept.panels.values()):
        return replace(kept, idea=prompt_of(scene))
    return kept


def _tidied(table: Table, then: Panel | None) -> Table:
    """Without the entries that the last stage spent: the next triangle, if it has none new."""
    if not isinstance(then, Table) or len(table.rows) * len(table.columns) > MOST_CELLS:
        return table
    if not (is_triangle(then) and _values(then) <= _values(table)):
        return table
    rows, columns = ([Label(head.text) for head in heads] for heads in (then.rows, then.columns))
    return replace(unmarked(then), rows=rows, columns=columns, focus_rows=(), focus_columns=())


def _values(table: Table) -> set[str]:
    return {plain(cell.value) for cell in _cells(table)}


def _cells(table: Table) -> Iterator[Cell]:
    places = product(range(len(table.rows)), range(len(table.columns)))
    return filter(None, (table.cell(*place) for place in places))
