"""The marking that all methods share: judge an answer, then replay mistaken rules to explain it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from math import inf
from typing import Any, NamedTuple

from stepper.homework.form import Answer, NumberField, TableField
from stepper.homework.notes import Note
from stepper.homework.rubric import Rubric, Way, mistaken
from stepper.homework.tolerance import NOISE
from stepper.homework.verdicts import FollowThrough, Verdict, score_of, too_coarse

WHOLE = inf  # the reach of an explanation that covers all that was written
MOST_RETRIES = 32  # a sheet with a few slips needs far fewer
MOST_STEPS = 1_200  # that all retries together may judge, which only a very long task reaches

Decisions = tuple[int, ...]  # what `FollowThrough` does at each slip
Judged = tuple[Way[Any], list[Verdict]]


@dataclass(frozen=True)
class MarkedAnswer:
    verdicts: tuple[Verdict, ...] = ()
    score: float = 0.0
    causes: tuple[Way[Any], ...] = ()  # the mistakes that reproduce the first wrong step
    remark: Note | None = None
    replayed: bool = False  # mistaken rules were tried on it


class _Retry(NamedTuple):
    """A run that goes on from one more slip in another way."""

    lost: float  # the marks that it loses in any case
    decisions: Decisions


class _Run(NamedTuple):
    way: Way[Any]
    decisions: Decisions
    verdicts: list[Verdict]
    merit: tuple[float, int]
    retries: list[_Retry]


def mark(rubric: Rubric[Any], answer: Answer) -> MarkedAnswer:
    way, verdicts = best_way(rubric, answer)
    causes: list[Way[Any]] = []
    if _reach(verdicts) < len(verdicts):
        causes, verdicts = _diagnosed(rubric, answer, way.rules, verdicts)
    elif any(v.short for v in verdicts) and _hides_mistake(rubric, answer, way.rules):
        verdicts = [too_coarse(v, rubric.places) if v.short else v for v in verdicts]
        causes = [mistaken(way.rules, "too-coarse")]
    elif any(map(_is_off, verdicts)) and (causes := _exact_mistakes(rubric, answer, way.rules)):
        wrongly: dict[str, Any] = {"status": "wrong", "credit": 0.0, "hint": causes[0].note}
        verdicts = [replace(v, **wrongly) if _is_off(v) else v for v in verdicts]
    reach = _reach(verdicts)
    numbered = tuple(
        replace(v, number=i + 1, status="follows" if v.right and i > reach else v.status)
        for i, v in enumerate(verdicts)
    )
    replayed = reach < len(verdicts) and any(rubric.mistakes(way.rules))
    score = score_of(verdicts, rubric.out_of)
    return MarkedAnswer(numbered, score, tuple(causes), way.note, replayed)


def best_way(rubric: Rubric[Any], answer: Answer) -> Judged:
    """Of the right ways, the one by which the answer does best."""
    return _best(rubric, answer, _right_ways(rubric, answer))


def is_right(rubric: Rubric[Any], answer: Answer) -> bool:
    """By any of the right ways. Each is given up at its first slip."""
    ways = _right_ways(rubric, answer)
    runs = (rubric.judge(answer, way.rules, FollowThrough(shown=False)) for way in ways)
    return any(all(verdict.right for verdict in run) for run in runs)


def _right_ways(rubric: Rubric[Any], answer: Answer) -> Iterable[Way[Any]]:
    return chain([Way(rubric.rules)], rubric.other_ways(answer))


def merit(rubric: Rubric[Any], verdicts: list[Verdict]) -> tuple[float, int]:
    return round(score_of(verdicts, rubric.out_of), 9), _reach(verdicts)


def _best(rubric: Rubric[Any], answer: Answer, ways: Iterable[Way[Any]]) -> Judged:
    """Judge by each way, following every slip. Then take slips as miscopied, where that may help.

    There may be too many runs to try, so the best way is first, and in it those that lost least.
    """
    runs = []
    for way in ways:
        runs.append(run := _judged(rubric, answer, way, (), inf))
        if all(verdict.right for verdict in run.verdicts):
            return way, run.verdicts
    runs.sort(key=lambda run: run.merit, reverse=True)
    best = runs[0]
    marks = max(rubric.out_of, sum(verdict.asked for verdict in best.verdicts))
    tries = min(MOST_RETRIES, MOST_STEPS // marks)
    for way, _, _, _, waiting in runs:
        while waiting and tries > 0:
            waiting.remove(retry := min(waiting, key=lambda retry: retry.lost))
            limit = (1 - best.merit[0] - NOISE) * marks  # a better run loses less than this
            if retry.lost >= limit:
                break
            run, tries = _judged(rubric, answer, way, retry.decisions, limit), tries - 1
            waiting += run.retries
            best = max(best, run, key=lambda run: run.merit[0])
    if best.decisions:  # again, with the working that the student will see
        return best.way, list(rubric.judge(answer, best.way.rules, FollowThrough(best.decisions)))
    return best.way, best.verdicts


def _judged(
    rubric: Rubric[Any], answer: Answer, way: Way[Any], decisions: Decisions, limit: float
) -> _Run:
    """One run of the judge. It is given up once it has lost too much."""
    follow, verdicts, retries = FollowThrough(decisions, shown=not decisions), [], []
    lost, known = 0.0, len(decisions)
    for verdict in rubric.judge(answer, way.rules, follow):
        verdicts.append(verdict)
        own = 1 - verdict.credit if verdict.asked else 0.0
        for slip, (ways, is_lost) in list(enumerate(follow.forks))[known:]:
            before, known = (*decisions, *[0] * (slip - len(decisions))), slip + 1
            at_least = lost + own if is_lost else lost
            retries += [_Retry(at_least, (*before, other)) for other in range(1, ways)]
        if (lost := lost + own) >= limit:
            return _Run(way, decisions, verdicts, (0.0, 0), retries)
    return _Run(way, decisions, verdicts, merit(rubric, verdicts), retries)


def _reach(verdicts: Iterable[Verdict]) -> int:
    """How many steps are right before the first that is not."""
    return sum(1 for _ in takewhile(lambda verdict: verdict.right, verdicts))


def _explained(verdicts: Iterable[Verdict]) -> float:
    """How many steps a replay reproduces."""
    return next((step for step, verdict in enumerate(verdicts) if _is_faulty(verdict)), WHOLE)


def _is_faulty(verdict: Verdict) -> bool:
    return verdict.status in ("wrong", "coarse")


def _replay(rubric: Rubric[Any], answer: Answer, way: Way[Any]) -> Judged:
    """As far as the first step that these rules do not reproduce."""
    verdicts = []
    for verdict in rubric.judge(answer, way.rules, FollowThrough(shown=False)):
        verdicts.append(verdict)
        if _is_faulty(verdict):
            break
    return way, verdicts


def _furthest(replays: list[Judged]) -> tuple[float, list[Way[Any]]]:
    most = max((_explained(verdicts) for _, verdicts in replays), default=0)
    return most, [way for way, verdicts in replays if _explained(verdicts) == most]


def _diagnosed(
    rubric: Rubric[Any], answer: Answer, rules: Any, verdicts: list[Verdict]
) -> tuple[list[Way[Any]], list[Verdict]]:
    """The mistakes that reproduce the most of the answer, the first wrong step included.

    Also the verdicts, after a mistake at the outset has been charged only once.
    """
    first = _reach(verdicts)
    slip = verdicts[first].slip
    own = [mistaken(rules, slip)] if slip else []
    if not _is_faulty(verdicts[first]):
        return own, verdicts
    # A mistake at the outset costs only once, so it must show in a number if the form has any.
    fields = (field for section in rubric.form.sections for field in section.fields)
    has_numbers = any(isinstance(field, NumberField | TableField) for field in fields)
    shows = verdicts[first].entries or not has_numbers
    ways = [way for way in rubric.mistakes(rules) if shows or not way.once]
    replays = [_replay(rubric, answer, way) for way in ways if not way.rare]
    reach, found = _furthest(replays)
    # One slip, with right work after it, explains the answer as far as that work goes.
    as_slip = first + 1 + _explained(verdicts[first + 1 :])
    if reach < as_slip or (own and reach == as_slip < WHOLE):
        reach, found = as_slip if own else as_slip - 0.5, own
    if reach < WHOLE or not found:
        further, others = _furthest([_replay(rubric, answer, way) for way in ways if way.rare])
        found = others if further > reach or (further == WHOLE and not found) else found
    for way, replay in replays:
        fit = replay[first].credit if first < len(replay) else 0.0
        if (
            way.once
            and verdicts[first].status == "wrong"
            and fit > max(verdicts[first].credit, 0.5)
        ):  # it explains most of that step
            charged = verdicts[: first + 1] + _best(rubric, answer, [way])[1][first + 1 :]
            if merit(rubric, charged) > merit(rubric, verdicts):
                found, verdicts = found or [way], charged
    return found, verdicts


def _is_off(verdict: Verdict) -> bool:
    return any(entry.is_off for entry in verdict.entries)


def _is_exact(verdict: Verdict) -> bool:
    return verdict.right and not any(entry.has_wrong_digits for entry in verdict.entries)


def _exact_mistakes(rubric: Rubric[Any], answer: Answer, rules: Any) -> list[Way[Any]]:
    """Those that give every digit of an answer which is right only within the margins."""
    replays = (_replay(rubric, answer, way) for way in rubric.mistakes(rules) if not way.rare)
    return [way for way, own in replays if all(map(_is_exact, own))]


def _hides_mistake(rubric: Rubric[Any], answer: Answer, rules: Any) -> bool:
    return any(
        not way.rare
        and all(verdict.right for verdict in _replay(rubric, answer, way)[1])
        and rubric.changes_answer(way)
        for way in rubric.mistakes(rules)
    )
