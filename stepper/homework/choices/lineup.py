"""The options of a multiple-choice task, and how they are picked."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from stepper.homework.check import Checker, rubric_for
from stepper.homework.exercises import Dice
from stepper.homework.notes import Note
from stepper.scene.plots import Plot

MOST_CANDIDATES = 12  # wrong options, of which every combination is looked at
NEAR_MISS = "near-miss"  # stands for the mistake of an option that no known one gives


class Candidate(NamedTuple):
    """One option. A class's record stores it, so it is plain JSON."""

    value: Any
    mistake: str | None = None  # None if it is right
    message: str = ""


class Lineup(ABC):
    """One kind of option, for the run that `checker` marks."""

    question: Note
    needs_table = True

    def __init__(self, checker: Checker) -> None:
        self.checker, self.words = checker, checker.words

    @abstractmethod
    def right(self) -> list[Any]:
        """The usual right value, then those that ties allow."""

    @abstractmethod
    def wrong(self) -> Iterable[Candidate]:
        """What known mistakes give."""

    def near_misses(self, value: Any) -> Iterable[Candidate]:
        """What one small slip makes of a value, the likeliest first."""
        return ()

    @abstractmethod
    def difference(self, one: Any, other: Any) -> float:
        """From 1 on, a reader sees it at once, and no rounding explains it."""

    @abstractmethod
    def shown(self, values: Sequence[Any]) -> Sequence[Plot | str]:
        """It is not told which is right, so nothing in their looks can say so."""

    def rules(self) -> list[str]:
        """What to work out."""
        run = rubric_for(self.checker.right)  # of a cut, that is the whole tree
        notes = [n for n in [*self.checker.rubric.task(), *run.task()] if "hand-in" in n.key]
        left_out = [
            n.say(self.words) for n in [*notes, Note("task.keep-decimals", count=run.places)]
        ]
        return [sentence for sentence in self.checker.instructions() if sentence not in left_out]

    def options(self, count: int, dice: Dice, insist: bool = False) -> list[Candidate] | None:
        """So many that differ clearly, one of them right, in random order; or None.

        Each mistake is a step away from the right answer, which would so be the one most like the
        others. Its rank in that likeness is therefore drawn too. With `insist`, no other will do.
        """
        wanted, pool = dice.below(count), self._pool(dice)
        apart = np.array([[self.difference(a.value, b.value) for b in pool] for a in pool])
        merits = {}
        for others in combinations(range(1, len(pool)), count - 1):
            known = sum(pool[at].mistake != NEAR_MISS for at in others)
            if known >= max((count - 1) // 2, 1) and all(
                apart[two] >= 1 for two in combinations(others, 2)
            ):
                totals = apart[np.ix_([0, *others], [0, *others])].sum(axis=1)
                ranks = range((totals < totals[0]).sum(), (totals <= totals[0]).sum())
                off = min(abs(rank - wanted) for rank in ranks)
                merits[(0, *others)] = -off, len(set(totals)), known  # a tie would blur the rank
        chosen = max(merits, key=merits.__getitem__, default=None)
        if chosen is None or (insist and (merits[chosen][0] or 2 * merits[chosen][2] < count - 1)):
            return None
        return _shuffled([pool[at] for at in chosen], dice)

    def _pool(self, dice: Dice) -> list[Candidate]:
        """The right option, those of known mistakes, and the near misses of both alike."""
        right = self.right()

        def is_wrong(candidate: Candidate) -> bool:
            return all(self.difference(candidate.value, value) >= 1 for value in right)

        # One mistake may be made at many places, and must not crowd the others out.
        wrong = {candidate.message: candidate for candidate in filter(is_wrong, self.wrong())}
        pool = [Candidate(right[0]), *_shuffled([*wrong.values()], dice)[:MOST_CANDIDATES]]
        for own in pool:  # it grows on the way, so a near miss gets its own
            misses = filter(is_wrong, self.near_misses(own.value))
            new = (x for x in misses if all(self.difference(x.value, y.value) for y in pool))
            pool += list(islice(new, max(0, min(2, MOST_CANDIDATES + 1 - len(pool)))))
        return pool


def _shuffled(items: list[Any], dice: Dice) -> list[Any]:
    return [items[at] for at in dice.some(len(items), len(items))]
