"""One frame's question: the form to answer it in, and the reply to an answer."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stepper.core.method import Result
from stepper.core.trace import Trace
from stepper.homework.check import Checker
from stepper.homework.exchange import Json, form_to_json
from stepper.homework.form import (
    AnswerForm,
    ChoiceField,
    FormField,
    FormSection,
    NumberField,
    ObjectsField,
)
from stepper.homework.notes import Note, Unreadable, localised
from stepper.homework.readers.labels import Labels
from stepper.homework.tolerance import places_for, written
from stepper.language.names import Names
from stepper.language.words import Words, paragraph_of
from stepper.lessons.lesson import lesson_for
from stepper.registry import METHODS
from stepper.scene.questions import AskChoice, AskNumber, AskObjects, ChoiceHint, Question

MOST_BUTTONS = 30  # more clusters or objects than this are picked from lists
MOST_REPLAYED = 15  # objects for which known mistakes are worked out
LABEL = Note("box.answer")


class Reply(NamedTuple):
    right: bool | None  # None for an answer that was not understood
    text: str


def _form_of(field: FormField, words: Words, objects: Sequence[str] = ()) -> Json:
    return form_to_json(AnswerForm(objects, [FormSection("answer", [field])]), (), words)


def choice_form(options: Sequence[str], words: Words) -> Json:
    """A form whose one field, like its one section, is called "answer"."""
    return _form_of(ChoiceField("answer", label=LABEL, options=[(o, o) for o in options]), words)


class Examiner:
    """Sets and marks the questions of one trace's film. `step` is the step that one is about."""

    def __init__(self, trace: Trace[Any], words: Words) -> None:
        self.trace, self.words, self.names = trace, words, Names(trace.data)
        self.is_tree = METHODS[trace.method].result in (Result.ROOTED_TREE, Result.UNROOTED_TREE)

    def form(self, question: Question, step: int) -> Json:
        if isinstance(question, AskNumber):
            return _form_of(NumberField("answer", label=LABEL), self.words)
        if isinstance(question, AskChoice):
            return choice_form(question.options, self.words)
        offered = self._offered(question, step)
        count = self._count(question, step) if len(offered) > MOST_BUTTONS else None
        texts = [self._name(group) for group in offered]
        field = ObjectsField("answer", label=LABEL, count=count, between=" + ")
        return _form_of(field, self.words, texts)

    def filled_in(self, question: Question, step: int, answer: Json) -> Any:
        """What a filled form says, as `judge` takes it."""
        value = answer.get("answer", [{}])[0].get("answer", "")
        if not isinstance(question, AskObjects):
            return value
        offered = self._offered(question, step)
        return frozenset().union(*(self._labels(offered[at]) for (at,) in value))

    def _offered(self, question: AskObjects, step: int) -> list[list[int]]:
        """In a tree, a question about several objects is one about the clusters as they stand."""
        if self.is_tree and len(question.right[0]) > 1:
            labels = np.asarray(self.trace.clusters_after(step - 1))
            return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels)]
        return [[row] for row in range(len(self.trace.data))]

    def _labels(self, rows: Sequence[int]) -> frozenset[str]:
        return frozenset(self.trace.data.names[row] for row in rows)

    def _name(self, rows: Sequence[int]) -> str:
        if len(rows) == 1:
            return self.names.keyed(rows[0])
        return self.words.group([self.names.objects[row] for row in rows])

    def judge(self, question: Question, step: int, answer: Any) -> Reply:
        if isinstance(answer, str | frozenset) and not answer:
            return Reply(None, self.words("homework.unreadable.empty"))
        if isinstance(question, AskNumber):
            return self._judge_number(question, answer)
        if isinstance(question, AskObjects):
            return self._judge_objects(question, step, answer)
        if answer not in question.right:
            places = [at for at, option in enumerate(question.options) if option == answer]
            return self._wrong(str(answer), self._reason(question.hint, places))
        return self._right(answer == question.right[0])

    def _right(self, is_first: bool = True) -> Reply:
        return Reply(True, self.words(f"homework.practice.{'right' if is_first else 'tie'}"))

    def _wrong(self, given: str, why: str = "") -> Reply:
        denial = self.words("homework.practice.not", answer=given)
        return Reply(False, paragraph_of(denial, why or self.words("homework.practice.retry")))

    def checker_of(self, question: AskNumber) -> Checker:
        expected = self._checker.expected(question.value) if self._checker else question.value
        checker = Checker(expected, language=self.words.language)
        checker.power = self._power
        return checker

    @cached_property
    def _power(self) -> int:
        return lesson_for(self.trace, self.words).fitting_unit().power

    def _judge_number(self, question: AskNumber, answer: Any) -> Reply:
        feedback = self.checker_of(question).check(answer)
        if feedback.correct is None:
            return Reply(None, feedback.unreadable or "")
        if feedback.correct:
            return self._right()
        if feedback.steps[0].status == "coarse":
            # A crowded frame has no more than three or four digits to work from.
            is_enough = len(re.sub(r"\D", "", str(answer)).lstrip("0")) >= 3
            return self._right() if is_enough else Reply(None, feedback.hint)
        return self._wrong(str(answer).strip(), feedback.hint if feedback.candidates else "")

    @cached_property
    def _checker(self) -> Checker | None:
        """It knows what carried rounding and the usual mistakes make of the task's numbers."""
        if len(self.trace.data) > MOST_REPLAYED:
            return None
        return Checker(self.trace, language=self.words.language)

    def _judge_objects(self, question: AskObjects, step: int, answer: Any) -> Reply:
        if not isinstance(answer, frozenset):
            try:
                answer = self._labels(Labels.of(self.trace.data).group(answer))
            except Unreadable as fault:
                return Reply(None, fault.note.say(self.words))
        # A cluster may go by any of its members.
        picked = [group for group in self._offered(question, step) if self._labels(group) & answer]
        labels = frozenset().union(*map(self._labels, picked))
        if labels in question.right:
            return self._right(labels == question.right[0])
        if (wanted := self._count(question, step)) not in (None, len(picked)):
            return Reply(None, self.words("homework.practice.pick", count=wanted))
        why = self._reason(question.hint, [row for group in picked for row in group])
        why = why or self._hint_on(picked, self._holding(question, step))
        return self._wrong(" + ".join(map(self._name, picked)), why)

    def _reason(self, hint: ChoiceHint | None, picks: list[int]) -> str:
        """The rule, and what it gives for a single pick."""
        if hint is None:
            return ""
        value = hint.value_of(picks[0]) if len(picks) == 1 else None
        if value is None or not np.isfinite(value):
            return hint.rule
        shown = localised(written(value, places_for(value)), self.words)
        return paragraph_of(hint.rule, self.words("homework.practice.comes-to", value=shown))

    def _hint_on(self, picked: list[list[int]], right: list[list[int]]) -> str:
        """The desk's hint for the right solution up to these picks, if its form asks for them."""
        if checker := self._checker:
            for section, rows in checker.solution().items():
                for at, row in enumerate(rows):
                    for field, value in row.items():
                        if isinstance(value, list) and sorted(value) == right:
                            return checker.mark({section: [*rows[:at], {field: picked}]}).hint
        return ""

    def _count(self, question: AskObjects, step: int) -> int | None:
        """How many to pick, unless that is a part of the answer."""
        count = len(self._holding(question, step))
        return count if self.is_tree or count == 1 else None

    def _holding(self, question: AskObjects, step: int) -> list[list[int]]:
        """The clusters or objects that make the right answer."""
        return [g for g in self._offered(question, step) if self._labels(g) <= question.right[0]]

    def right_answer(self, question: Question, step: int) -> str:
        if isinstance(question, AskNumber):
            return localised(written(question.value, places_for(question.value)), self.words)
        if isinstance(question, AskChoice):
            return question.right[0]
        return " + ".join(map(self._name, self._holding(question, step)))
