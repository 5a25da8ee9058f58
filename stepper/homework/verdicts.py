"""What marking finds, as data: the words come from the catalogue when feedback is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from stepper.core.data import Floats
from stepper.homework.form import Group, Row, misplaced
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.labels import Labels
from stepper.homework.tolerance import Match, as_typed, match, written

T = TypeVar("T")
MOST_DUE = 6  # tied steps that a miscopied one is tried as


@dataclass(frozen=True)
class Entry:
    """One number that a student wrote, and the values it may honestly have, exact first."""

    name: str
    number: Numeral
    honest: Sequence[float] | Floats
    places: int
    margin: float = 0.0

    @cached_property
    def fit(self) -> Match:
        return match(self.number, self.honest, self.places, self.margin)

    @property
    def has_wrong_digits(self) -> bool:
        """Whether it has more decimals than were asked for, and these are wrong."""
        decimals = self.number.decimals or 0
        return decimals > self.places and not match(self.number, self.honest, decimals)

    @property
    def is_off(self) -> bool:
        """Whether its wrong digits would show in the decimals that were asked for."""
        return self.has_wrong_digits and not match(self.number, self.honest[:1], self.places)


@dataclass(frozen=True)
class Verdict:
    """The mark for one step, judged from the student's own state before it."""

    status: str  # right, follows (right after an earlier slip), wrong, coarse, partial, missing
    given: str  # the student's step, in the notation of a model answer
    expected: str
    credit: float = 1.0
    hint: Note | None = None
    working: tuple[str, ...] = ()  # the arithmetic behind `expected`
    slip: str | None = None  # a mistake that shows in this step alone
    short: bool = False  # accepted on a number with fewer decimals than asked for
    asked: bool = True  # what was not asked for earns nothing, and costs if it is wrong
    entries: tuple[Entry, ...] = ()
    place: tuple[str, int] | None = None  # the form's section and row
    number: int = 0

    @property
    def right(self) -> bool:
        return self.status in ("right", "follows")

    def at(self, section: str, row: int = 0) -> "Verdict":
        return replace(self, place=(section, row))


class FollowThrough:
    """Decides at each slip whether the later steps are judged from it, or from what was right.

    A slip that is not followed leaves no trace, just like a blank. The marker tries it both ways
    and keeps the better, so leaving something out cannot beat getting it wrong.
    """

    def __init__(
        self, decisions: Sequence[int] = (), allowed: bool = True, shown: bool = True
    ) -> None:
        self.decisions = decisions  # for the first slips; 0 follows one, as the later ones are
        self.allowed = allowed  # whether wrong numbers are followed at all
        self.shown = shown  # whether the student will see these verdicts, and so their working
        self.forks: list[tuple[int, bool]] = []  # each slip's ways on; whether its mark is lost
        self._balance = 0  # the right numbers so far, less the wrong and the blank ones
        self.is_early = False  # the row in hand belongs to a later step
        self._said: list[Row] = []  # the rows so far, but for those that were passed over
        self._has_table = False  # so it may earn something even with a wrong choice

    def choice(self, *ways: T, is_lost: bool = False) -> T:
        """One of the ways to go on from a slip. To follow it comes first."""
        slip = len(self.forks)
        self.forks.append((len(ways), is_lost))
        return ways[self.decisions[slip] if slip < len(self.decisions) else 0]

    def rows(self, rows: Sequence[Row]) -> Iterator[tuple[int, Row]]:
        """The rows to judge, with their numbers. One that is written twice counts once."""
        for number, row in enumerate(rows):
            self.is_early = row not in self._said
            self._said.append(row)
            self._has_table = any(isinstance(value, dict) for value in row.values())
            while self.is_early:
                self.is_early = False
                yield number, row

    def step(self, own: T | None, due: Sequence[T], comes_later: bool = False) -> T | None:
        """What is made of a wrong row: its own step if that can be made, a due one, or None.

        If it `comes_later` in the solution, a row may be missing, and `rows` then gives it again.
        """
        others = [*due[:MOST_DUE], None]
        steps = others if own is None else [own, *others]
        ways = [(step, False) for step in steps]
        if comes_later and due:
            ways.append((due[0], True))
        step, self.is_early = self.choice(*ways, is_lost=not self._has_table)
        if step is None:
            self._said.pop()
        return step

    def carries_any(self, entry: Entry) -> bool:
        """For a number from which the next step is real work, however wrong it is."""
        return self.allowed and not entry.fit and self.choice(True, False)

    def carries(self, entries: Sequence[Entry], due: int = 0) -> list[bool]:
        """Which wrong numbers the work goes on from, if half of those `due` so far were right.

        Invented numbers would otherwise make the rest of the task as easy as the student likes.
        """
        self._balance += 2 * sum(bool(entry.fit) for entry in entries) - max(due, len(entries))
        carried, values = [], set[float]()  # one of each, as equal numbers would make ties
        for entry in entries:
            is_new = entry.number.value not in values
            carried.append(self.is_mostly_right and is_new and self.carries_any(entry))
            if carried[-1]:
                values.add(entry.number.value)
        return carried

    @property
    def is_mostly_right(self) -> bool:
        return self._balance >= 0


def score_of(verdicts: Sequence[Verdict], out_of: int = 1) -> float:
    """The share of the marks. The task fixes how many there are, so more writing adds none.

    What is wrong and was not asked for takes the place of marks that are lost anyway, or adds to
    the total.
    """
    if all(verdict.right for verdict in verdicts):
        return 1.0
    asked = [verdict.credit for verdict in verdicts if verdict.asked]
    lost = sum(1 - verdict.credit for verdict in verdicts if not verdict.asked)
    return sum(asked) / max(out_of, len(asked), sum(asked) + lost)


def spare(verdict: Verdict) -> Verdict:
    """On a step that only an earlier slip made necessary. It neither earns nor costs."""
    return replace(verdict, asked=False, credit=1.0)


def right(given: str) -> Verdict:
    return Verdict("right", given, given)


def wrong(given: str, expected: str, hint: Note, slip: str | None = None) -> Verdict:
    return Verdict("wrong", given, expected, 0.0, hint, slip=slip)


def missing(expected: str, slip: str | None = "stopped-early") -> Verdict:
    return Verdict("missing", "", expected, 0.0, Note("hint.missing"), slip=slip)


def too_coarse(verdict: Verdict, places: int) -> Verdict:
    hint = Note("hint.keep-decimals", count=places)
    return replace(verdict, status="coarse", credit=0.5, hint=hint, slip="too-coarse")


def on_entry(entry: Entry, given: str, expected: str, hint: Note) -> Verdict:
    """The verdict on one number."""
    verdict = Verdict("right", given, expected, short=entry.fit == Match.SHORT, entries=(entry,))
    if entry.fit == Match.COARSE:
        return too_coarse(verdict, entry.places)
    return verdict if entry.fit else replace(verdict, status="wrong", credit=0.0, hint=hint)


def on_entries(entries: Sequence[Entry], hint: str, out_of: int = 0) -> Verdict:
    """The verdict on a table, with credit by the cell. It shows the first cells that are wrong."""
    shown = [entry for entry in entries if entry.fit < Match.SHORT] or entries
    given = [f"{e.name} = {as_typed(e.number, e.places)}" for e in shown[:3]]
    expected = [f"{e.name} = {written(e.honest[0], e.places)}" for e in shown[:3]]
    more = "; …" if len(shown) > 3 else ""
    worst = min(entries, key=lambda entry: entry.fit)
    note = Note(hint, cell=shown[0].name)
    verdict = on_entry(worst, "; ".join(given) + more, "; ".join(expected) + more, note)
    if verdict.right and len(entries) < out_of:
        note = Note("hint.cells-missing", count=out_of - len(entries))
        verdict = replace(verdict, status="partial", hint=note, slip="incomplete")
    cells, fits = max(out_of, len(entries)), [entry.fit for entry in entries if entry.fit]
    credit: float = sum(fit >= Match.SHORT for fit in fits)
    if 2 * len(fits) >= cells:  # among wrong numbers, a coarse one is only luck
        credit += fits.count(Match.COARSE) / 2
    return replace(verdict, credit=credit / cells, entries=tuple(entries))


def on_choice_and_number(choice: Verdict, number: Verdict | None, earned: bool) -> Verdict:
    """A right choice and its number share a mark, if the choice alone has `earned` a half.

    It has not if it was forced, or if it may be luck after a wrong choice.
    """
    share = 0.5 if earned else 0.0
    if number is None:
        hint = Note("hint.no-height")
        return replace(choice, status="partial", credit=share, hint=hint, slip="incomplete")
    return number if number.right else replace(number, credit=share + (1 - share) * number.credit)


def together(*parts: Verdict) -> Verdict:
    """One verdict on a step with several parts, which share its mark."""
    if len(parts) == 1:
        return parts[0]
    asked = [part for part in parts if part.asked]
    shown = next((part for part in parts if not part.right), (asked or parts)[0])
    return replace(
        shown,
        status="partial" if shown.status == "missing" else shown.status,
        credit=score_of(parts) if asked else min(part.credit for part in parts),
        short=any(part.short for part in parts),
        asked=bool(asked),
        entries=tuple(entry for part in parts for entry in part.entries),
    )


def on_strays(labels: Labels, groups: list[Group], given: str, expected: str) -> Verdict | None:
    """The verdict on groups that hold an object twice or not at all."""
    for row in misplaced(groups, len(labels)):
        slip = "object-twice" if any(row in group for group in groups) else "object-missing"
        return wrong(given, expected, Note(f"hint.{slip}", name=labels.names[row]), slip)
    return None
