"""Reading an iteration of EM: named lists of numbers."""

from collections.abc import Mapping
from typing import Any

from stepper.core.data import Data
from stepper.homework.form import Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.phrases import Statement, statements
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import numbers_of, table_of
from stepper.homework.readers.wording import any_of

Estimates = dict[str, list[list[Numeral]]]  # for each quantity, every list that was written
SHARES = "responsibilities"
KEYS = (SHARES, "weights", "means", "variances", "log_likelihood")
SPELLINGS = {
    "log_likelihood": any_of(r"ln\s?l? log[-\s]?l* log ll ℓ likelihood 似然"),
    SHARES: any_of("r γ gamma τ resp* z?odpov* verantw* zugeh* a?poster* příslu* przynale* memb*")
    + f"|[Pp](?=[(])|{any_of('odpowiedz* 责任 后验 响应 隶属')}",
    "weights": any_of(
        r"w π pi p(?=\d) α alpha weights? váh* gewicht* wag* mixing prior* proport* 权重 系数"
    ),
    "means": any_of(r"m(?![-\s]step) μ mu means? střed* prům* mittel* średn* 均值"),
    "variances": any_of("v (?:σ|s|sigma)² (?-i:Σ) (?:[ck]o)?(?:var|warian)* rozptyl* 方差"),
    "working": any_of(
        r"n_?k?(?!\() σ s sd std sigma f(?=[\d(_]) dens* devia* odch* standardab* sums? 标准差"
    ),
}


class EstimateReader:
    """`counts` says how many numbers each quantity may have."""

    def __init__(self, sheet: TypedSheet, k: int, counts: Mapping[str, list[int]]):
        self.sheet, self.n, self.k, self.counts = sheet, len(sheet.labels), k, counts
        self.shares: dict[Any, list[Numeral]] = {}  # by object
        self.lists = {SHARES: [self.shares]}  # each one whole, or by component
        self.heading = ""  # the quantity of numbers that have no name

    def read(self) -> Estimates:
        self.sheet.read_each(self._sentence)
        found = Estimates()
        for key, own in ((name, own) for name in self.lists for own in self.lists[name] if own):
            texts = [number.text for place in sorted(own) for number in own[place]]
            found.setdefault(key, []).append(numbers_of(texts, *self.counts[key]))
        return found

    def _sentence(self, tokens: Tokens) -> None:
        names = {token.key for token in tokens.only("q")}
        lead = len(tokens[0].members) == 1  # an object that heads its row
        if not (tokens := tokens[:lead] + tokens[lead:].as_numbers()).has("[np]"):
            self.heading = names.pop() if len(names) == 1 else ""
        for said in statements(tokens):
            self.heading = said.key or ("" if tokens.has("^[^qno]*w[^q]*$") else self.heading)
            if self.heading == SHARES or (not names and tokens.has("^o[^o]+$")):
                self._add_shares(said)
            elif self.heading in KEYS:
                component = tokens[0].ordinal if said.cluster is None else said.cluster
                self._add(self.heading, component, said.values)

    def _add_shares(self, said: Statement) -> None:
        """An object's, a component's for all objects, or the next object's."""
        rows: Group = said.objects.members if len(said.objects.members) == 1 else ()
        numbers = self.sheet.numbers(said.values, self.k, 1 if rows else self.n)
        is_column = not rows and len(numbers) == self.n
        if is_column and said.cluster not in (None, len(self.shares.get(0, []))):
            raise Unreadable("rows")
        rows = tuple(range(self.n)) if is_column else (rows or (len(self.shares),)) * self.k
        for row, number in zip(rows, numbers, strict=False):
            self.shares.setdefault(row, []).append(number)
        self.sheet.take(said.objects if numbers else ())

    def _add(self, key: str, component: int | None, tokens: Tokens) -> None:
        counts, lists = self.counts[key], self.lists.setdefault(key, [])
        if component is None and (numbers := self.sheet.numbers(tokens, *counts)):
            lists.append({j: numbers if j == 0 else [] for j in range(self.k)})
        elif numbers := self.sheet.numbers(tokens, *(count // self.k or 1 for count in counts)):
            lists += [{}] if not lists or component in lists[-1] or len(lists[-1]) == self.k else []
            lists[-1][len(lists[-1]) if component is None else component] = numbers


def retold_estimates(text: Retelling, right: Row) -> Row:
    """Only responsibilities are of objects. No number may have another quantity's name."""
    told, said = Row(), text.said
    for name, cells in right.items():
        text.said = [own for own in said if own.statement.key in ("", name)]
        about = [[row] if name == SHARES else text.everyone for row in range(len(cells))]
        told[name] = text.table([Due(at, x, about[at[0]]) for at, x in cells.items()])
    return told


def estimates_of(data: Data, given: Any, k: int, counts: Mapping[str, list[int]]) -> Estimates:
    """Quantities by name. Their order alone would not tell the means from the variances."""
    if not hasattr(given, "items") or set(given.keys()) - set(KEYS):
        raise Unreadable("keys", keys=", ".join(KEYS))
    found: Estimates = {}
    for name, value in given.items():
        if name == SHARES:
            widths = [count // len(data) for count in counts[name]]
            cells = table_of(value, data.names, [str(j + 1) for j in range(k)], *widths)
            value = [cells[cell].text for cell in sorted(cells)]
        found[name] = [numbers_of(value, *counts[name])]
    return found
