"""A text that cannot be read alone is laid against the right answer, which it must retell.

Each right number must stand beside its own objects and no others, and each cluster must be
listed. The form is filled with the text's own numbers. Such a text is never marked wrong.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from stepper.homework.form import Group
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.phrases import Statement, statements, with_lists
from stepper.homework.readers.sheet import TypedSheet, agree
from stepper.homework.readers.tokens import Token, Tokens
from stepper.homework.readers.wording import HEDGE


class Said(NamedTuple):
    """A number of the text."""

    number: Numeral
    token: Token
    statement: Statement
    beside: Group  # the objects that it is said of
    around: list[Group]  # the lists of its whole sentence


class Due(NamedTuple):
    """A number of the right answer."""

    place: Any  # a cell of a table; or an int, for a number that must stand alone
    number: Numeral
    about: Collection[int]  # the objects that may stand beside it
    naming: Collection[int] = ()  # those that its sentence must name
    is_evident: bool = False  # it may be told with no objects at all, as a tree's last merge is


class Retelling:
    def __init__(self, sheet: TypedSheet) -> None:
        self.sheet, self.everyone = sheet, range(len(sheet.labels))
        self.sentences = [sheet.rest(tokens) for _, tokens in sheet.sentences]
        self.lists = [own for tokens in self.sentences for own in with_lists(tokens).only("b")]
        self.said = self.rest = list(self._numbers())  # the rest is not accounted for yet

    def _numbers(self) -> Iterator[Said]:
        """Numbers with no objects are of those above them, or of the cluster that they name."""
        above, numbered = Tokens(), dict[int | None, Tokens]()
        for tokens in (with_lists(own, ranges=False) for own in self.sentences):
            count = len((above := tokens.only("b") or above).members)
            around = above.groups + [token.members for token in tokens.only("w&")]
            numbered |= {run[0].ordinal: run[-1:] for run in tokens.find("c[:=]b")}
            for own in statements(tokens):
                values, objects = own.values.only("np"), own.objects
                if own.key and own.cluster is not None:
                    objects = numbered.get(own.cluster, objects if len(above) == 1 else Tokens())
                elif len(values) in (1, count) and (own.key or not tokens.has("b")):
                    objects = objects or above
                for token, beside in zip(values, _shared(objects, values), strict=True):
                    ways = self.sheet.readings(Tokens([token])) or [[]]
                    is_terse = len(token.inner or ()) == 1  # a comma parts (1,2), but not (1,5; 2)
                    numbers = max(ways, key=len) if is_terse else ways[0]
                    yield from (Said(number, token, own, beside, around) for number in numbers)

    def told(self, *ways: Sequence[Sequence[Due]]) -> dict[Any, Said]:
        """The text's numbers, by the first way that fits. Each run of a way must come in order."""
        tries = ([pair for run in way for pair in self._in_order(run)] for way in ways)
        if not (found := next((own for own in tries if all(said for _, said in own)), [])):
            raise Unreadable("rows")
        for due, said in found:  # a number may be said again, but not of other objects
            rest = self.rest
            self.rest = [x for x in rest if not (agree(x.number, said.number) and _fits(x, due))]
        exact = {said.number.value for _, said in found if said.number.value % 1}
        alone = {(id(x.statement), x.beside) for due, x in found if isinstance(due.place, int)}
        for own in self.rest:
            is_misplaced = own.statement.objects and own.number.value in exact
            if is_misplaced or (id(own.statement), own.beside) in alone:
                raise Unreadable("rows")
        loose = {own.token.id for own in self.rest}
        self.sheet.take(own.token for own in self.said if own.token.id not in loose)
        return {due.place: said for due, said in found}

    def _in_order(self, dues: Sequence[Due]) -> Iterator[tuple[Due, Any]]:
        """The latest that fit, since the start of a text may only repeat the task."""
        backwards = reversed(self.said)
        return ((x, next((y for y in backwards if _fits(y, x)), None)) for x in dues[::-1])

    def total(self, right: Numeral, *keys: str) -> Numeral:
        """A number that is of no objects in particular. It must be the last one of its name."""
        number = self.told([[Due(0, right, self.everyone)]])[0].number
        named = [own for own in self.said if own.statement.key in keys]
        if named and named[-1] in self.rest:
            raise Unreadable("twice", first=number.text, second=named[-1].number.text)
        return number

    def table(self, dues: Sequence[Due], *orders: Sequence[Due]) -> dict[Any, Numeral]:
        """Each row beside its objects; or else all cells by rows, by columns or in these orders."""
        rows = [[*row] for _, row in groupby(dues, lambda due: due.about)]
        lists = (*orders, dues, sorted(dues, key=lambda due: due.place[::-1]))
        told = self.told(rows, *([[due._replace(naming=()) for due in own]] for own in lists))
        return {place: said.number for place, said in told.items()}

    def clusters(self, final: Collection[Group], earlier: Iterable[Group] = ()) -> None:
        """The text must list the `final` clusters, and no `earlier` one after them."""
        names = self.sheet.labels.names  # objects with equal values may have one name
        listed = [sorted(names[row] for row in own.members) for own in self.lists]
        spelt = {own: sorted(names[row] for row in own) for own in (*earlier, *final)}
        places = {own: [at for at, x in enumerate(listed) if x == spelt[own]] for own in spelt}
        last = min(max(places[own], default=-1) for own in final)
        others = (own for own in places if not any({*own} <= {*each} for each in final))
        if last < 0 or any(at > last for own in others for at in places[own]):
            raise Unreadable("partition")
        self.sheet.take(self.lists[at] for at in chain(*places.values()))


def _fits(said: Said, due: Due) -> bool:
    """The number need only be roughly right, since the judge has the last word."""
    if not (agree(said.number, due.number, share=0.016) and {*said.beside} <= {*due.about}):
        return False
    named = {*chain(*said.around)} if said.beside else set()
    is_named = named >= {*due.naming} or (due.is_evident and not said.statement.objects)
    return is_named and not said.statement.clause.says(HEDGE)


def _shared(objects: Tokens, values: Tokens) -> list[Group]:
    """The values are shared out in order among the lists, or else among their members."""
    count, members = len(values), objects.members
    for owners in (objects.groups, [*zip(members)] if values.has("^n") else []):
        if owners[1:] and not count % len(owners):
            return [own for own in owners for _ in range(count // len(owners))]
    is_of_others = values.has("pp") or (count > 2 and members[1:])
    return [() if is_of_others else members] * count
