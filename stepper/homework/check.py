"""Checking an answer against a trace or a plain result, and what goes with setting one."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stepper.core.errors import InputError, at_most_one
from stepper.core.trace import Trace
from stepper.homework.exchange import Json, answer_from_json, answer_to_json, form_to_json
from stepper.homework.feedback import Feedback
from stepper.homework.form import Answer
from stepper.homework.keys import Blank, blanks_of, task_key
from stepper.homework.marking import MarkedAnswer, is_right, mark
from stepper.homework.notes import Note, Unreadable, localised
from stepper.homework.one_number import Expected
from stepper.homework.plain_result import PlainResult
from stepper.homework.printing import Printer
from stepper.homework.reading import ReadAnswer, read_text, read_values
from stepper.homework.recipes import GivenTable
from stepper.homework.results import (
    AnyPartition,
    SomeNames,
    cut_rubric,
    result_rubric,
)
from stepper.homework.rubric import MOST_OBJECTS, Rubric
from stepper.homework.tolerance import MARKING, Tolerance
from stepper.homework.units import in_given_units
from stepper.language.words import words_for
from stepper.lessons.lesson import lesson_for
from stepper.lessons.measurements import unit_of_values
from stepper.registry import METHODS

Working = Iterable[str] | None


def rubric_for(
    right: Any,
    k: int | None = None,
    height: float | None = None,
    working: Working = None,
    tolerance: Tolerance | None = None,
) -> Rubric[Any]:
    if isinstance(right, Rubric):
        return right
    method = METHODS[right.method] if isinstance(right, Trace) else None
    is_cut = at_most_one(k=k, height=height)
    if method and method.answer and not is_cut:
        return method.part(method.answer)(right, working, tolerance or MARKING)
    if working:
        raise InputError("working= applies only to a whole run whose steps are marked.")
    if is_cut:
        return cut_rubric(right, k, height)
    if method:
        return AnyPartition(right.data.names, [right.clusters_after(len(right.steps))])
    return result_rubric(right)


class FormReading(NamedTuple):
    """How a text fills the form."""

    answer: Json  # as far as it was read
    doubts: list[Json]  # each has a "line", which may be None, and a sentence as "text"
    printed: bool  # the text is in the printed notation, so nothing was interpreted


class Checker:
    """One task: its form, the reading and marking of answers to it, and its key.

    The arguments are those of `check`, but by default the method's usual working is asked for.
    Forms, answers and keys go in and out as JSON.
    """

    def __init__(
        self,
        right: Any,
        *,
        k: int | None = None,
        height: float | None = None,
        working: Working = None,
        language: str | None = None,
    ) -> None:
        self.right, self.cut, self.words = right, (k, height), words_for(language)
        if isinstance(right, Trace):
            self.words = self.words.preferring(*right.wordings)
        self.rubric = rubric_for(right, k, height, working)
        self.working = tuple(self.rubric.working)
        self._printer = Printer(self.rubric.form, self.words.separator)
        self._last_read: dict[str, ReadAnswer] = {}

    @property
    def parts(self) -> list[str]:
        """The working that this kind of task can ask for."""
        return self.rubric.form.parts

    def form(self) -> Json:
        return form_to_json(self.rubric.form, self.working, self.words)

    def write(self, answer: Json) -> str:
        """A filled form in the printed notation."""
        return self._printer.write(answer_from_json(self.rubric.form, answer, strict=False))

    def read(self, text: str) -> FormReading:
        found = self._read(text)
        doubts = [
            {"line": doubt.line and doubt.line.number, "text": doubt.say(self.words)}
            for doubt in found.doubts
        ]
        return FormReading(answer_to_json(found.answer), doubts, found.printed)

    def mark(self, answer: Json) -> Feedback:
        """Mark a filled form."""
        try:
            filled = answer_from_json(self.rubric.form, answer)
            doubts = [] if filled else [Unreadable("empty")]
        except Unreadable as fault:
            filled, doubts = {}, [fault]
        return self._feedback(ReadAnswer(self.rubric, filled, doubts))

    def check(self, answer: Any) -> Feedback:
        """Mark typed text, Python values or another trace."""
        if isinstance(answer, Trace):
            k, height = self.cut
            answer = model_answer(answer, k=k, height=height, working=self.working or None)
        return self._feedback(self._read(answer))

    def is_right(self, text: str) -> bool:
        """Quicker than `check`, as it looks for no cause."""
        found = self._read(text)
        with np.errstate(all="ignore"):
            return not found.doubts and any(
                is_right(found.rubric, answer) for answer in self._converted(found)
            )

    def _read(self, given: Any) -> ReadAnswer:
        if given is None or given is Ellipsis or (isinstance(given, str) and not given.strip()):
            return ReadAnswer(self.rubric, {}, [Unreadable("empty")])
        if isinstance(given, Iterator):  # it may be read more than once
            given = list(given)
        with np.errstate(all="ignore"):  # a student's numbers may overflow
            if not isinstance(given, str):
                return read_values(self.rubric, given)
            if given not in self._last_read:  # a text is often both read and marked
                self._last_read = {given: read_text(self.rubric, given)}
            return self._last_read[given]

    @cached_property
    def power(self) -> int:
        """Of the unit in which the task's frames are written, and an answer may be."""
        is_run = isinstance(self.right, Trace) and not isinstance(self.rubric, PlainResult)
        return lesson_for(self.right, self.words).fitting_unit().power if is_run else 0

    def _converted(self, found: ReadAnswer) -> list[Answer]:
        """In the frames' unit, or else as squares that were worked out from values in theirs."""
        if not self.power:
            return [found.answer]
        units = [[0, self.power, 2 * self.power]]
        own = unit_of_values(self.right.data.values).power if isinstance(self.right, Trace) else 0
        if own > 0:  # in the square of a small unit, any number would pass for 0
            units.append([2 * own])
        return [in_given_units(found.rubric, found.answer, powers) for powers in units]

    def _feedback(self, found: ReadAnswer) -> Feedback:
        reading = self._printer.write(found.answer)
        if found.doubts:
            return Feedback(MarkedAnswer(), self.words, found.doubts[0], reading=reading)
        with np.errstate(all="ignore"):  # and so may a mistaken rule
            tried = (mark(found.rubric, answer) for answer in self._converted(found))
            marks = max(tried, key=lambda marked: marked.score)
        typed = [reading] if isinstance(self.rubric, SomeNames) else []
        return Feedback(marks, self.words, labels=[*self._labels, *typed], reading=reading)

    @property
    def _labels(self) -> list[str]:
        """The user's own texts, which no language rewrites."""
        variables = self.right.data.variables if isinstance(self.right, Trace) else []
        return [*self.rubric.labels.names, *variables]

    def solution(self) -> Json:
        """A filled form that gets full marks."""
        return answer_to_json(self.rubric.solution)

    def model_answer(self) -> str:
        return self._in_words(self.rubric.solution)

    def _in_words(self, answer: Answer) -> str:
        return localised(Printer(self.rubric.form).write(answer), self.words, self._labels)

    def mistaken_answers(self) -> list[Json]:
        """The different wrong answers that known mistakes give, each with its id and message."""
        rubric, found = self.rubric, dict[str, Json]()
        with np.errstate(all="ignore"):
            for way in rubric.mistakes(rubric.rules):
                answer = next(rubric.solutions(way.rules, self.working), None)
                if answer and way.note and not is_right(rubric, answer):
                    text, message = self._in_words(answer), way.note.say(self.words)
                    own = {"mistake": way.mistake, "message": message, "text": text}
                    found.setdefault(text, {**own, "answer": answer_to_json(answer)})
        return list(found.values())

    def key(self) -> Json:
        with np.errstate(all="ignore"):
            if isinstance(self.rubric, PlainResult):
                return self.rubric.key(self.words)
            return task_key(self.rubric, self.words)

    @cached_property
    def _all_blanks(self) -> list[Blank]:
        with np.errstate(all="ignore"):
            rubric = rubric_for(self.right, *self.cut, self.parts)
            return blanks_of(rubric, rubric.solution)

    def expected(self, value: float) -> Expected:
        """One number of the working, with what rounding and known mistakes make of it."""
        for blank in self._all_blanks:
            if blank.entry and np.isclose(blank.entry.honest[0], value, 1e-9, 0):
                mistakes = {way: float(own) for way, own in blank.mistakes if abs(own) < 1e20}
                return Expected(float(value), list(blank.entry.honest), mistakes)
        return Expected(float(value))

    def instructions(self) -> list[str]:
        """The task without its data: what to do and how, and last what to hand in."""
        notes = self.rubric.task()
        if self.rubric.places:
            notes.append(Note("task.keep-decimals", count=self.rubric.places))
        notes.sort(key=lambda note: note.key.startswith("task.hand-in"))
        sentences = [note.say(self.words, self._labels) for note in notes]
        if self.cut != (None, None) and len(self.right.data) <= MOST_OBJECTS:
            return instructions(self.right, language=self.words.language)[:-1] + sentences
        return sentences


def check(
    trace: Any,
    answer: Any,
    *,
    k: int | None = None,
    height: float | None = None,
    working: Working = (),
    language: str | None = None,
) -> Feedback:
    """Mark an answer step by step, find the first wrong step and name the mistake.

    Parameters
    ----------
    trace : Trace, number, Expected, table, partition, set of labels or str
        The run that was asked for, or a plain right answer.
    answer : str, Python values or Trace
        What the student gave.
    k, height : optional
        For a tree, ask only for its cut into `k` clusters, or at this height.
    working : list of str or None
        The parts of the working that are asked for, such as "matrix" for a tree, or "rounds" and
        "centres" for k-means. None is the method's usual working. By default a bare result is
        enough, and any working that is given is checked too.
    language : {"en", "cs", "de", "pl", "zh"}, optional
        The language of the feedback.

    Examples
    --------
    >>> tree = stepper.agglomerate([0, 1, 5], "complete")
    >>> stepper.check(tree, "1 + 2: 1; {1, 2} + 3: 4").mistake
    'wrong-linkage'
    """
    return Checker(trace, k=k, height=height, working=working, language=language).check(answer)


def model_answer(
    trace: Any,
    *,
    k: int | None = None,
    height: float | None = None,
    working: Working = None,
    language: str = "en",
) -> str:
    """A right answer, as a student would write it.

    Parameters
    ----------
    trace : Trace or a plain right answer
        As for `check`.
    k, height : optional
        For a tree, give only its cut into `k` clusters, or at this height.
    working : list of str, optional
        The parts of the working to show. By default, the method's usual ones.
    language : {"en", "cs", "de", "pl", "zh"}
        Whose decimal mark and list separator to use.

    Examples
    --------
    >>> print(stepper.model_answer(stepper.agglomerate([0, 1, 5]), working=["matrix"]))
    1 + 2: 1
    d({1, 2}, 3) = 4.5
    {1, 2} + 3: 4.5
    """
    return Checker(trace, k=k, height=height, working=working, language=language).model_answer()


def instructions(
    trace: Any,
    *,
    k: int | None = None,
    height: float | None = None,
    working: Working = None,
    language: str | None = None,
) -> list[str]:
    """The task without its data, sentence by sentence: what to do and how, what to hand in.

    Parameters
    ----------
    trace : Trace or a plain right answer
        As for `check`.
    k, height : optional
        For a tree, ask only for its cut into `k` clusters, or at this height.
    working : list of str, optional
        The parts of the working to ask for. By default, the method's usual ones.
    language : {"en", "cs", "de", "pl", "zh"}, optional
        The language of the sentences.

    Examples
    --------
    >>> stepper.instructions(stepper.optimal_split([1, 2, 9], 2))[0]
    'Cut the series, in the order given, into k = 2 segments with the least total sum of squares.'
    """
    return Checker(trace, k=k, height=height, working=working, language=language).instructions()


def given_table(trace: Trace[Any]) -> pd.DataFrame:
    """The table or matrix that a student is handed, before any scaling."""
    given = GivenTable(trace.arguments).given
    return pd.DataFrame(given.values, given.names, given.variables, copy=True)
