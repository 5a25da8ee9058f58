"""The arguments that say how to read a table: checked once, and tried before they are advised."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from stepper.core.data import is_list
from stepper.core.errors import InputError, one_of, whole_number, yes_or_no
from stepper.tables.grid import Choice, Unsettled

MATRICES = ("distances", "similarities", "correlations")
CHOICES = {
    "kind": ("data", *MATRICES),
    "separator": (",", ";", "\t", "|", "，", " ", "  "),  # the last is two spaces or more
    "decimal": (".", ","),
    "missing": ("refuse", "drop"),
    "triangle": ("lower", "upper"),
}
MOST_QUESTIONS, MOST_TRIALS = 5, 80  # in a row, and in all


@dataclass(frozen=True)
class ReadingOptions:
    """`read_table` describes them. None leaves a matter to the reader."""

    kind: str | None = None
    labels: Any = None
    header: bool | None = None
    columns: Any = None
    classes: Any = None
    skip: Any = None
    totals: bool | None = None
    missing: str | None = None
    triangle: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in CHOICES:
                one_of(name, value, (None, *CHOICES[name]))
            elif name in ("header", "totals") and value is not None:
                yes_or_no(name, value)

    @property
    def skipped(self) -> tuple[int, ...]:
        return tuple(whole_number("A line in skip", line, 1) for line in as_list(self.skip))


def as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if is_list(value) else [value]


def tried(question: Unsettled, read: Callable[[Choice], object]) -> InputError:
    """One error that has this question, those that follow it, and the answers that work.

    If none works, it is no question, and goes on to the fault that the first answer ran into.
    """
    doubts, answers, dead_ends, trials = [question.doubt], [], [], 0
    waiting: list[tuple[Choice, list[InputError]]] = [(way, []) for way in question.choices]
    while waiting and (trials := trials + 1) <= MOST_TRIALS:
        answer, asked = waiting.pop(0)
        try:
            read(answer)
        except Unsettled as following:
            further = [answer | way for way in following.choices if answer | way != answer]
            if len(asked) < MOST_QUESTIONS:
                waiting[:0] = [(way, [*asked, following.doubt]) for way in further]
        except InputError as error:
            dead_ends.append(error)
        else:
            known = {key for doubt in doubts[1:] for key, _ in doubt.sentences}
            doubts += [doubt for doubt in asked if doubt.sentences[0][0] not in known]
            if answer not in answers:
                answers.append(answer)
    idle = [own | {"missing": "drop"} for own in answers if "missing" not in own]  # nothing to drop
    answers = [answer for answer in answers if answer not in idle]
    said = {str(error): error.sentences for error in doubts + ([] if answers else dead_ends[:1])}
    doubt = InputError(" ".join(said))
    doubt.sentences = list(chain(*said.values()))
    return Unsettled(doubt, *answers) if answers else doubt
