"""The base of the rubrics for a result that has no steps."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from stepper.homework.exchange import Json
from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormField,
    FormSection,
    first_row,
)
from stepper.homework.keys import task_key
from stepper.homework.notes import Note
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.rubric import Rubric
from stepper.homework.verdicts import (
    FollowThrough,
    Verdict,
)
from stepper.language.words import Words


class PlainResult(Rubric[Any]):
    """One step with one field, which is called `result`."""

    rules: Any = None
    hand_in = ""
    lead: Sequence[Note] = ()  # what to do, where that is known
    labels = Labels([""])

    @abstractmethod
    def field(self) -> FormField: ...

    @abstractmethod
    def typed(self, sheet: TypedSheet) -> Any: ...

    @abstractmethod
    def given(self, values: Any) -> Any: ...

    @abstractmethod
    def verdict(self, value: Any, rules: Any) -> Verdict: ...

    @abstractmethod
    def right_value(self) -> Any: ...

    def make_form(self) -> AnswerForm:
        return AnswerForm(self.labels.names, [FormSection("result", [self.field()])])

    def read_text(self, sheet: TypedSheet) -> Answer:
        return _answer(self.typed(sheet))

    def read_values(self, values: Any) -> Answer:
        return _answer(self.given(values))

    def judge(self, answer: Answer, rules: Any, follow: FollowThrough) -> Iterator[Verdict]:
        yield self.verdict(first_row(answer, "result")["result"], rules).at("result")

    def solutions(self, rules: Any, working: Collection[str]) -> Iterator[Answer]:
        yield _answer(self.right_value())

    def task(self) -> list[Note]:
        return [*self.lead, Note(f"task.hand-in.{self.hand_in}")]

    def key(self, words: Words) -> Json:
        return task_key(self, words)


def _answer(value: Any) -> Answer:
    return {"result": [{"result": value}]}
