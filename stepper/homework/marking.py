"""The marking that all methods share: judge a sheet, then replay mistaken rules to explain it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, takewhile
from typing import Any, Generic, TypeVar

from stepper.core.errors import InputError
from stepper.core.trace import Trace
from stepper.homework.notes import Note
from stepper.homework.readers.text import Unreadable
from stepper.homework.verdicts import Verdict, too_coarse

MOST_OBJECTS = 200
WHOLE = float("inf")  # the reach of an explanation that covers all that was written

S = TypeVar("S")  # a sheet: what was read from an answer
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


def require_hand_size(trace: Trace[Any]) -> None:
    if len(trace.data) > MOST_OBJECTS:
        raise InputError(
            f"Steps are marked for at most {MOST_OBJECTS} objects, not {len(trace.data):,}. "
            "Check against a plain result instead, such as the labels."
        )


class Rubric(ABC, Generic[S, R]):
    """All that the checker knows about one method."""

    rules: R  # the right ones
    places: int  # the decimals that are asked for
    slips: tuple[str, ...] = ()  # mistakes that `judge` names itself, without a replay

    @abstractmethod
    def read(self, answer: Any) -> S:
        """Text or Python values as a sheet. Raises `Unreadable`."""

    @abstractmethod
    def judge(self, sheet: S, rules: R) -> Iterator[Verdict]:
        """A verdict for each step that was written or should have been."""

    @abstractmethod
    def mistakes(self, rules: R) -> Iterable[Way[R]]:
        """The mistaken variants of `rules`."""

    @abstractmethod
    def model_answer(self) -> str:
        """A right answer, as a student would type it."""

    @abstractmethod
    def task(self) -> list[Note]:
        """What to do, by which conventions, and what to hand in."""

    def other_ways(self, sheet: S) -> Iterable[Way[R]]:
        """Rules that are just as right."""
        return ()

    def likeliest(self, readings: list[S]) -> S:
        """Of the sheets that one answer may be read as, the one that does best."""
        if len(readings) == 1:
            return readings[0]
        return max(readings, key=lambda sheet: _merit(_kindest(self, sheet)[1]))

    def confirmed(self, sheet: S, doubts: list[Unreadable | None]) -> S:
        """A step that may have been misread counts if it is right, and is never marked wrong."""
        verdicts = _kindest(self, sheet)[1] if any(doubts) else []
        for doubt, verdict in zip(doubts, verdicts, strict=False):
            if doubt and (not verdict.right or verdicts[-1].status == "missing"):
                raise doubt
        return sheet

    def has_ties(self) -> bool:
        """Whether a student meets a choice between equals, at the decimals asked for."""
        return False

    @cached_property
    def _model_sheet(self) -> S:
        return self.read(self.model_answer())

    def changes_answer(self, way: Way[R]) -> bool:
        """Whether the right answer is wrong by these rules."""
        return not all(verdict.right for verdict in self.judge(self._model_sheet, way.rules))


@dataclass(frozen=True)
class Marks:
    """A marked sheet."""

    verdicts: tuple[Verdict, ...]
    causes: tuple[Way[Any], ...] = ()  # the mistakes that reproduce the first wrong step
    remark: Note | None = None
    replayed: bool = False  # mistaken rules were tried on it


def mark(rubric: Rubric[Any, Any], sheet: Any) -> Marks:
    way, verdicts = _kindest(rubric, sheet)
    causes: list[Way[Any]] = []
    if _reach(verdicts) < len(verdicts):
        causes = _causes(rubric, sheet, way.rules, verdicts)
        if outset := next((cause for cause in causes if cause.once), None):
            verdicts = _charged_once(verdicts, list(rubric.judge(sheet, outset.rules)))
    elif any(v.short for v in verdicts) and _hides_mistake(rubric, sheet, way.rules):
        verdicts = [too_coarse(v, rubric.places) if v.short else v for v in verdicts]
        causes = [mistaken(way.rules, "too-coarse")]
    reach = _reach(verdicts)
    numbered = (
        replace(v, number=i + 1, status="follows" if v.right and i > reach else v.status)
        for i, v in enumerate(verdicts)
    )
    replayed = reach < len(verdicts) and any(rubric.mistakes(way.rules))
    return Marks(tuple(numbered), tuple(causes), way.note, replayed)


def is_right(rubric: Rubric[Any, Any], sheet: Any) -> bool:
    """Whether every step is right. It stops at the first that is not, and asks for no cause."""
    ways = chain([Way(rubric.rules)], rubric.other_ways(sheet))
    return any(all(verdict.right for verdict in rubric.judge(sheet, way.rules)) for way in ways)


def _reach(verdicts: Iterable[Verdict]) -> int:
    """How many steps are right before the first that is not."""
    return sum(1 for _ in takewhile(lambda verdict: verdict.right, verdicts))


def _merit(verdicts: list[Verdict]) -> tuple[int, float]:
    return _reach(verdicts), sum(verdict.credit for verdict in verdicts) / len(verdicts)


def _kindest(rubric: Rubric[Any, Any], sheet: Any) -> tuple[Way[Any], list[Verdict]]:
    """Of the right ways, the one by which the sheet does best."""
    best, verdicts = Way(rubric.rules), list(rubric.judge(sheet, rubric.rules))
    for way in rubric.other_ways(sheet):
        if _reach(verdicts) == len(verdicts):
            break
        other = list(rubric.judge(sheet, way.rules))
        if _reach(other) == len(other) or _merit(other) > _merit(verdicts):
            best, verdicts = way, other
    return best, verdicts


def _explained(verdicts: Iterable[Verdict]) -> float:
    """How many steps a replay reproduces."""
    for count, verdict in enumerate(verdicts):
        if verdict.status == "missing":
            break
        if not verdict.right and verdict.status != "partial":
            return count
    return WHOLE


def _causes(
    rubric: Rubric[Any, Any], sheet: Any, rules: Any, verdicts: list[Verdict]
) -> list[Way[Any]]:
    """The mistakes that reproduce the most of the sheet, the first wrong step included."""
    first = _reach(verdicts)
    slip = verdicts[first].slip
    own = [mistaken(rules, slip)] if slip else []
    if verdicts[first].status in ("missing", "partial"):
        return own
    # One slip, with right work after it, explains the sheet as far as that work goes.
    as_slip = first + 1 + _explained(verdicts[first + 1 :])
    ways = list(rubric.mistakes(rules))
    reach, found = _best_replays(rubric, sheet, [way for way in ways if not way.rare])
    if reach < as_slip or (own and reach == as_slip < WHOLE):
        reach, found = as_slip if own else as_slip - 0.5, own
    if reach < WHOLE or not found:
        further, others = _best_replays(rubric, sheet, [way for way in ways if way.rare])
        return others if further > reach or (further == WHOLE and not found) else found
    return found


def _best_replays(
    rubric: Rubric[Any, Any], sheet: Any, ways: list[Way[Any]]
) -> tuple[float, list[Way[Any]]]:
    counts = [_explained(rubric.judge(sheet, way.rules)) for way in ways]
    most = max(counts, default=0)
    return most, [way for way, count in zip(ways, counts, strict=True) if count == most]


def _charged_once(verdicts: list[Verdict], replay: list[Verdict]) -> list[Verdict]:
    after = _reach(verdicts) + 1
    return verdicts[:after] + replay[after:]


def _hides_mistake(rubric: Rubric[Any, Any], sheet: Any, rules: Any) -> bool:
    return any(
        not way.rare
        and all(verdict.right for verdict in rubric.judge(sheet, way.rules))
        and rubric.changes_answer(way)
        for way in rubric.mistakes(rules)
    )
