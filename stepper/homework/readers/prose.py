"""A tree that is told in free prose, where "these two" or "the rest" may stand for a cluster.

Such a text cannot be read alone, so it is laid against the right tree. It must fall into one
passage for each step, in order, with that step's height and objects. It is never marked wrong.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.readers.steps import AT, THEN, unwrapped
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import HEDGE, HEIGHT

LONGEST_PASSAGE = 30  # in clauses
# Over kinds of token. Here t is a conjunction, and ! a word such as "than" or "but".
CLAUSE_END = "^|;|(?<!o)[,t]+|[,t]{2,}|[,t](?!o)|(?<=o[-+t]o),(?=o[-+t]o)|(?<=n)w?(?=!)|$"


class RightStep(NamedTuple):
    number: int  # counted from 1
    members: set[int]
    height: float
    verbs: str  # the words that announce such a step
    is_named_by: Callable[[Tokens], bool]
    working: Callable[[set[int]], Any]  # the other numbers that may be said of some objects


def told_heights(sheet: TypedSheet, steps: Sequence[RightStep]) -> list[Numeral]:
    """The heights as the text gives them, each in its passage or all in one list."""
    sentences = [sheet.rest(unwrapped(tokens)) for _, tokens in sheet.sentences]
    runs = (run.only("n") for own in sentences for run in own.find("n(?:[,;/>]?w?n)+"))
    right = [step.height for step in steps]
    lists = (own for own in runs if len(own) == len(right) and all(map(_is_among, own, right)))
    listed = next(lists, Tokens())
    sheet.take(listed, numbers=True)
    starts, clauses = [], list[Tokens]()
    for sentence in sentences:
        own = list(_clauses(sheet.rest(sentence)))
        numbered = [at for at, clause in enumerate(own) if listed or _numbers(clause)] or [0]
        starts += [len(clauses) + at for at in {0, *range(numbered[0] + 1, numbered[-1] + 1)}]
        clauses += own
    reached = {0: Tokens()}  # the heights so far, by the clause at which the next passage starts
    for step in steps:
        reached = {
            end: heights + found[:1]
            for start, heights in reached.items()
            for end in (*starts, len(clauses))
            if 0 < end - start <= LONGEST_PASSAGE
            if (found := _heights_in(clauses[start:end], step)) is not None and (found or listed)
        }
    if len(clauses) not in reached:
        raise Unreadable("pair")
    sheet.take(token for own in clauses for token in own.only("o") if token.members[1:])
    return [sheet.number(Tokens([token])) for token in listed or reached[len(clauses)]]


def _clauses(sentence: Tokens) -> Iterator[Tokens]:
    """A comma or a conjunction ends a clause, unless it stands in a list of objects."""
    marked = sentence.marked("!", HEDGE).marked("t", THEN)
    kinds = (Token("b" if t.members[1:] else "o", "") if t.members else t for t in marked)
    gaps = Tokens(kinds).runs(CLAUSE_END)
    yield from filter(None, (sentence[a.stop : b.start] for a, b in pairwise(gaps)))


def _numbers(clause: Tokens) -> Tokens:
    """A number that may be an object is a number only after "at" or "height"."""
    pairs = pairwise([Token("", ""), *clause.marked("=", f"{AT}|{HEIGHT}")])
    return Tokens(b for a, b in pairs if b.kind == "n" and (a.kind in (":", "=") or not b.groups))


def _is_among(token: Token, values: Any) -> bool:
    return (number := numeral(token.text)) is not None and is_near(number, values)


def _heights_in(passage: Sequence[Tokens], step: RightStep) -> Tokens | None:
    """Where a passage gives the step's height; None if it tells anything but this step.

    Another number must be right working, and must not be given as the height.
    """
    told, heights = Tokens(), Tokens()
    for clause in reversed(passage):
        numbers = _numbers(clause)
        others = [token for token in numbers if not _is_among(token, step.height)]
        if others and clause[:2].only("n")[:1] == others[:1] and others[0].text == str(step.number):
            others.pop(0)
        is_step = clause.has(r"[+|]") or clause.says(step.verbs)
        if numbers[2:] or (len(clause.groups) == 2 and len({*clause.groups}) == 1):
            return None  # a row of a matrix, or a cluster with itself
        if clause.has(r"\+c|c\+"):
            return None  # an unknown object
        if others or clause.says(HEDGE):
            rows = {*sum(clause.groups, ())}
            is_height = clause.says(f"at|{HEIGHT}") or (rows and not heights)
            is_aside = rows - step.members or not is_height
            if is_step or not all(is_aside and _is_among(x, step.working(rows)) for x in others):
                return None
        else:
            heights += [token for token in numbers if _is_among(token, step.height)]
            told = Tokens([*(t for t in clause if t not in numbers), Token(";", ";"), *told])
    return heights if step.is_named_by(told) else None
