"""Marking a choice among numbered options."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from stepper.homework.form import Answer, ChoiceField, FormField
from stepper.homework.notes import Note, OwnWords, Unreadable
from stepper.homework.plain_result import PlainResult
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.rubric import Way
from stepper.homework.verdicts import Verdict, right, wrong


class OneOption(PlainResult):
    """The options are numbered from 1, since letters name objects and the parts of a task.

    `mistakes` has, for the places of wrong options, the mistake's id and what to say of it.
    """

    hand_in = "option"

    def __init__(
        self, captions: Sequence[str], place: int, mistakes: Mapping[int, tuple[str, str]]
    ) -> None:
        # An option that is a number goes by that, or "3" could mean two of them.
        free = (str(at) for at in count(1) if str(at) not in captions)
        numbers = [caption if caption.isdecimal() else next(free) for caption in captions]
        self.captions, self.rules = dict(zip(numbers, captions, strict=True)), numbers[place - 1]
        self.known = {numbers[at - 1]: mistake for at, mistake in mistakes.items()}

    def field(self) -> FormField:
        return ChoiceField("result", options=list(self.captions.items()))

    def typed(self, sheet: TypedSheet) -> str:
        sheet.read_each(sheet.take)
        return self.given(sheet.text)

    def given(self, values: Any) -> str:
        """Its number or its caption, and nothing else: "not 2" names a number too."""
        for number, caption in self.captions.items():
            if _bare(str(values)) in (number, _bare(caption)):
                return number
        raise Unreadable("options", names=", ".join(self.captions))

    def verdict(self, value: str, rules: str) -> Verdict:
        given, expected = self.captions.get(value, value), self.captions[rules]
        return right(given) if value == rules else wrong(given, expected, Note("hint.option"))

    def right_value(self) -> str:
        return str(self.rules)

    def solutions(self, rules: str, working: Collection[str]) -> Iterator[Answer]:
        yield {"result": [{"result": rules}]}

    def mistakes(self, rules: str) -> Iterator[Way[str]]:
        for number, (mistake, message) in self.known.items():
            yield Way(number, OwnWords(message), mistake)


def _bare(text: str) -> str:
    return re.sub(r"^[(\[（]|[)\]）.。]+$", "", " ".join(text.split())).casefold()
