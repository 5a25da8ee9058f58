"""The desk where students check their own homework."""

import json
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from stepper.core.errors import InputError
from stepper.core.method import Method
from stepper.core.options import Option
from stepper.core.trace import Trace
from stepper.homework.check import Checker, given_table
from stepper.homework.feedback import Feedback
from stepper.homework.rubric import MOST_OBJECTS
from stepper.language.words import paragraph_of, words_for
from stepper.registry import METHODS, marked_methods
from stepper.runs.recipe import Recipe, Source
from stepper.widgets import workbench_view
from stepper.widgets.answer_box import (
    AnswerBox,
    Json,
    buttons,
    heading,
    paragraph,
    quiet,
    task_and_notation,
)
from stepper.widgets.fresh import FEWEST, fresh_task, matrix_in, new_seed
from stepper.widgets.player import Player
from stepper.widgets.saved import SavedWork, current_cell
from stepper.widgets.workbench import Workbench
from stepper.widgets.workbench_state import Bench


class _HomeworkBench(Bench):
    """Homework gives its start, never a seed, and asks for whole trees."""

    form = "desk"

    def methods(self) -> list[Method]:
        return [method for method in super().methods() if method.answer]

    def _recipe(self, source: Source) -> Recipe:
        recipe = super()._recipe(source)
        return replace(recipe, options={**recipe.options, **METHODS[recipe.method].by_hand})

    def lacks(self) -> str | None:
        """What must be given before there is a task."""
        if not self.reading:
            return "table"
        if self.reading.table.shape[bool(self.picks.get("transpose"))] > MOST_OBJECTS:
            return "smaller"
        starts = filter(self._is_needed, self.offered().values())
        return "start" if any(not self.value(start).strip() for start in starts) else None

    def _is_needed(self, option: Option) -> bool:
        if option.from_classes:
            return self.reading is None or self.reading.classes is None
        is_start = option.shown_with == ("begin", option.name)
        return is_start or option.type == "points"


class HomeworkDesk(Workbench):
    """Paste a task's table, pick its method, fill in your answer and have it checked.

    A typed answer can be pasted too; it fills the form. "New numbers" sets a fresh task for the
    chosen method. In a notebook the table and the answer are kept.

    Parameters
    ----------
    text : str, optional
        The task's table, as it would be pasted.
    language : {"en", "cs", "de", "pl", "zh"}, optional
        By default, the one given to `set_language`.

    Attributes
    ----------
    feedback : Feedback or None
        The marking of the last answer.

    Examples
    --------
    >>> desk = stepper.HomeworkDesk("name,x\\nA,0\\nB,1\\nC,5")
    >>> desk.trace.data.names[0], desk.feedback
    ('A', None)
    """

    _new_bench = _HomeworkBench
    _bench: _HomeworkBench

    def __init__(self, text: str = "", *, language: str | None = None) -> None:
        self.feedback: Feedback | None = None
        self._task: tuple[object, str] | None = None
        self._checker: Checker | None = None
        self._answers_work = SavedWork("desk answers", text, current_cell())
        # The `answers` by task, the last `fresh` table, and the student's `own` that it replaced.
        self._kept: Json = self._answers_work.load() or {"answers": {}}
        self._box = AnswerBox(
            words_for(language),
            {
                "edit": self._keep,
                "read": self._read,
                "check": self._check,
                "replay": self._replay_solution,
                "fresh": self._set_fresh_task,
                "back": self._set_own_task,
            },
        )
        super().__init__(text, language=language)
        self.add_class("stepper-desk")

    def _show(self) -> None:
        bench, words = self._bench, self._words
        if not (bench.lacks() or bench.run):
            bench.replay()
        form = workbench_view.form(bench, words)
        title = words("homework.desk.title")
        self._form.view = {**form, "words": {**form["words"], "title": title}}
        if self._task != (bench.run, words.language) or not bench.run:
            self._task = (bench.run, words.language)
            self._ask()

    @property
    def _is_fresh(self) -> bool:
        source = self._bench.source
        return source is not None and str(source.given).strip() == self._kept.get("fresh")

    @property
    def _answer_key(self) -> str:
        """An answer outlives a corrected cell or option, but not other objects or methods."""
        assert self.trace
        return json.dumps([self.trace.method, list(self.trace.data.names), self._is_fresh])

    def _ask(self) -> None:
        words, self._checker, self.feedback = self._words, None, None
        notes = [words(f"homework.desk.{self._bench.lacks() or 'method'}", count=MOST_OBJECTS)]
        entry: Json = {}
        notation: list[str] = []
        if self.trace:
            self._checker = Checker(self.trace, working=(), language=words.language)
            notes, notation = task_and_notation(self._checker)
            entry = self._kept["answers"].get(self._answer_key, {})
        self._box.ask(
            words,
            entry.get("answer"),
            entry.get("text", ""),
            question=heading(words("homework.desk.answer")) + quiet(*notes),
            form=self._checker and self._checker.form(),
            pastes=self._checker and paragraph_of(words("answer-box.pasting"), *notation),
            clears=bool(self._checker),
            buttons=self._buttons(),
        )
        self.children = [self._form, self._box]
        if self._checker and entry.get("checked") == self._checker.model_answer():
            self._check()

    def _buttons(self) -> list[tuple[str, str]]:
        offered = {
            "check": self._checker,
            "replay": self.feedback is not None,
            "fresh": True,
            "back": self._is_fresh and self._kept["own"],
        }
        return buttons(self._words, *(action for action, is_on in offered.items() if is_on))

    def _keep(self, checked: str = "") -> None:
        """`checked` is the solution that it was marked against, so a tick fits no other task."""
        if self.trace:
            entry = {"answer": self._box.answer, "text": self._box.text, "checked": checked}
            self._kept["answers"][self._answer_key] = entry
        self._answers_work.save(self._kept)
        self._box.report(self._answers_work, self._words)

    def _read(self) -> None:
        words, answer, text, doubts = self._words, self._box.answer, self._box.text, []
        if self._checker and text.strip():
            reading = self._checker.read(text)
            by_line = groupby(reading.doubts, lambda doubt: doubt["line"])  # its first is the cause
            answer, doubts = reading.answer, [next(own)["text"] for _, own in by_line]
        self._box.fill(answer, text)
        advice = heading(words("answer-box.doubts")) if doubts else ""
        self._box.show(doubts=advice + "".join(map(paragraph, doubts)), reply="", marks={})
        self._keep()

    def _check(self) -> None:
        if self._checker:
            self.feedback = _marked(self._checker, self._box.answer, self._box.text)
            reply, marks = self.feedback.html(folded=True), self.feedback.rows
            self._box.show(reply=reply, marks=marks, buttons=self._buttons())
            self._keep(checked=self._checker.model_answer())

    def _replay_solution(self) -> None:
        self.player = Player(self.trace, language=self._words.language)
        self.children = [self._form, self._box, self.player]

    def _set_fresh_task(self) -> None:
        bench = self._bench
        chosen = {name: bench.value(o) for name, o in bench.offered().items() if o.choices}
        arguments = self.trace.arguments if self.trace else chosen
        objects = len(self.trace.data) if self.trace else FEWEST
        try:
            task = fresh_task(
                chosen.get("method", marked_methods()[0]), arguments, new_seed(), objects
            )
        except InputError:
            return self._box.show(reply=paragraph(self._words("answer-box.no-fresh-task")))
        if not self._is_fresh:
            self._kept["own"] = bench.source and {"text": self._form.text, **bench.state()}
        table = given_table(task).to_csv(sep="\t", float_format="%g", index_label="name")
        self._kept["fresh"] = table.strip()
        answers = self._kept["answers"]
        self._kept["answers"] = {key: answers[key] for key in answers if not json.loads(key)[-1]}
        kind = matrix_in(task.arguments)
        self._set(table, _picks_for(task), {"kind": kind} if kind else {})
        self._keep()

    def _set_own_task(self) -> None:
        self._restore(self._kept["own"])
        self._save()
        self._show()

    def __repr__(self) -> str:
        return self._words("homework.desk.still")


def _marked(checker: Checker, answer: Json, text: str) -> Feedback:
    """While the form says just what the text says, the reply uses the text's names for things."""
    reading = checker.read(text)
    if not reading.doubts and checker.write(reading.answer) == checker.write(answer):
        return checker.check(text)
    return checker.mark(answer)


def _picks_for(task: Trace[Any]) -> Json:
    """The desk's fields, as they would be filled in to set this task."""
    method = METHODS[task.method]
    picks = {"method": method.name}
    for name, option in method.options_for().items():
        if "desk" in option.forms and (value := task.arguments.get(name)) is not None:
            picks[name] = _as_typed(option, value)
            if name in method.starts:
                picks["begin"] = name
    return picks


def _as_typed(option: Option, value: Any) -> Any:
    if option.type in ("choice", "switch"):
        return value
    if option.type in ("labels", "partition"):
        return ", ".join(map(str, value))
    rows = np.reshape(value, (len(np.atleast_1d(value)), -1))
    return "; ".join(" ".join(f"{number:g}" for number in row) for row in rows)
