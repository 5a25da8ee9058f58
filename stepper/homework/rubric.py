"""What the checker must know about one kind of task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from stepper.core.data import Data
from stepper.core.errors import InputError, one_of
from stepper.homework.form import Answer, AnswerForm, Group
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.tolerance import Tolerance, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict, on_entries

MOST_OBJECTS = 200

R = TypeVar("R")  # rules: one way of carrying the method out, right or mistaken


@dataclass(frozen=True)
class Way(Generic[R]):
    """Rules that a student may have followed, and what to tell one who did."""

    rules: R
    note: Note | None = None
    mistake: str | None = None
    once: bool = False  # made at the outset, so the later steps are judged by these rules
    rare: bool = False  # named only where nothing commoner explains as much


def mistaken(rules: R, mistake: str, once: bool = False, /, **values: Any) -> Way[R]:
    return Way(rules, Note(f"mistake.{mistake}", **values), mistake, once)


def rare(way: Way[R]) -> Way[R]:
    return replace(way, rare=True)


class Rubric(ABC, Generic[R]):
    """A task's form, how answers are read into it, and how they are judged."""

    labels: Labels
    rules: R  # the right ones
    places: int = 0  # the decimals that are asked for
    out_of: int = 1  # the steps that carry marks
    working: Collection[str] = ()  # the parts of the form that are asked for
    slips: tuple[str, ...] = ()  # mistakes that `judge` names itself, without a replay
    spellings: Mapping[str, str] = MappingProxyType({})  # a pattern for each quantity's name
    by_values: Data | None = None  # the points, if a text may call objects by their values
    by_position: bool = False  # whether it may call them 1, 2, 3, whatever their labels

    @cached_property
    def form(self) -> AnswerForm:
        return self.make_form()

    @abstractmethod
    def make_form(self) -> AnswerForm: ...

    @abstractmethod
    def read_text(self, sheet: TypedSheet) -> Answer:
        """The form as a typed text fills it."""

    def retold(self, sheet: TypedSheet) -> Answer:
        """The right answer with the text's own numbers, if the text retells it."""
        return {}

    @abstractmethod
    def read_values(self, values: Any) -> Answer:
        """Python values as an answer. Raises `Unreadable`."""

    @abstractmethod
    def judge(self, answer: Answer, rules: R, follow: FollowThrough) -> Iterator[Verdict]:
        """A verdict for each step that was written or should have been."""

    @abstractmethod
    def solutions(self, rules: R, working: Collection[str]) -> Iterator[Answer]:
        """The answers that these rules give: the usual one, then those that ties allow."""

    @abstractmethod
    def task(self) -> list[Note]:
        """What to do, by which conventions, and what to hand in."""

    def mistakes(self, rules: R) -> Iterable[Way[R]]:
        """The mistaken variants of `rules`."""
        return ()

    def other_ways(self, answer: Answer) -> Iterable[Way[R]]:
        """Rules that are just as right."""
        return ()

    def restated(self, solution: Answer) -> Iterable[Answer]:
        """The same solution in the other forms that the task's own words allow."""
        return ()

    def facts(self) -> Iterable[Any]:
        """Arrays of the numbers that right working may mention outside the form's fields."""
        return ()

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterable[Any]:
        """Each set of numbers from which right working gets this sum, or minimum or maximum."""
        return ()

    def has_ties(self) -> bool:
        """Whether a student meets a choice between equals, at the decimals asked for."""
        return False

    @cached_property
    def solution(self) -> Answer:
        return next(self.solutions(self.rules, self.working))

    def comes_later(self, section: str, field: str, groups: Iterable[Group], done: int) -> bool:
        """Whether the solution makes this choice after the step that follows those `done`."""
        rows = self.solution.get(section, [])[done + 1 :]
        return any(sorted(row[field]) == sorted(groups) for row in rows)

    def changes_answer(self, way: Way[R]) -> bool:
        """Whether the right answer is wrong by these rules."""
        return not all(v.right for v in self.judge(self.solution, way.rules, FollowThrough()))

    def rounded(self, value: float, more: int = 0) -> Numeral:
        """A number as a model answer gives it."""
        text = written(value, self.places + more)
        return Numeral(text, float(text), len(text.partition(".")[2]))

    def on_table(
        self,
        part: str | None,
        given: Mapping[Any, Numeral] | None,
        due: Collection[Any],
        entry: Callable[[Any, Numeral], Entry],
        hint: str,
    ) -> list[Verdict]:
        """The verdict on the numbers of a `part`, if it is given or asked for.

        If it is asked for, the cells that are `due` share its mark; other cells can only cost.
        """
        given, asked = given or {}, bool(due) and (part is None or part in self.working)
        own = [entry(key, number) for key, number in given.items() if asked and key in due]
        other = [entry(key, number) for key, number in given.items() if not (asked and key in due)]
        verdicts = []
        if own:
            verdicts.append(on_entries(own, hint, len(due)))
        elif asked:
            blank = on_entries([entry(key, self.rounded(0)) for key in list(due)[:1]], hint)
            note = Note("hint.left-out", cell=blank.entries[0].name)
            verdicts.append(Verdict("missing", "", blank.expected, 0.0, note, slip="incomplete"))
        if other:
            verdicts.append(replace(on_entries(other, hint), asked=False))
        return verdicts


class TraceRubric(Rubric[R]):
    """The base of each method's rubric, which sets its `rules` and `places` in `prepare`."""

    usual: tuple[str, ...] = ()  # the working that a task asks for unless it says otherwise

    def __init__(self, trace: Any, working: Iterable[str] | None, tolerance: Tolerance) -> None:
        if len(trace.data) > MOST_OBJECTS:
            raise InputError(
                f"Steps are marked for at most {MOST_OBJECTS} objects, not {len(trace.data):,}. "
                "Check against a plain result instead, such as the labels."
            )
        self.trace, self.tolerance, self.labels = trace, tolerance, Labels.of(trace.data)
        self.prepare()
        self.margin = tolerance.carried * 10.0**-self.places
        if working is None:
            self.working = self.usual
        else:
            names = [working] if isinstance(working, str) else list(working)
            if names and not self.form.parts:
                raise InputError(f"A task on {trace.method} has no working to ask for.")
            self.working = [one_of("working", name, self.form.parts) for name in names]

    @abstractmethod
    def prepare(self) -> None: ...

    def working_to_show(self, *stated: str) -> list[Note]:
        """A sentence for each part that is asked for, but for those already `stated`."""
        return [
            Note(f"task.hand-in.working.{self.trace.method}.{part}")
            for part in self.working
            if part not in stated
        ]

    @staticmethod
    def tied_traces(trace: Any) -> Sequence[Any]:
        """The runs that other choices in a tie would give, the trace's own among them."""
        return [trace]
