"""Reading an iteration of EM: named lists of numbers."""

import re
from collections.abc import Mapping
from typing import Any

from stepper.core.data import Data
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.statements import labelled, object_row, statements
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import Cells, items_of, numbers_of, table_of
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
        r"n_?k? σ s sd std sigma f(?=[\d(_]) dens* devia* odch* standardab* sums? 标准差"
    ),
}


class EstimateReader:
    """`counts` says how many numbers each quantity may have."""

    def __init__(self, sheet: TypedSheet, data: Data, k: int, counts: Mapping[str, list[int]]):
        self.sheet, self.data, self.k, self.counts = sheet, data, k, counts
        self.lists: dict[str, list[dict[Any, list[Numeral]]]] = {}  # whole, or by component
        self.shares: Cells = {}
        self.columns: list[str] = []  # the header of a table

    def read(self) -> Estimates:
        self.sheet.read_each(self._sentence)
        if self.shares:
            self.lists[SHARES] = [{cell: [number] for cell, number in self.shares.items()}]
        found = Estimates()
        for key, own in ((name, own) for name in self.lists for own in self.lists[name]):
            texts = [number.text for place in sorted(own) for number in own[place]]
            found.setdefault(key, []).append(numbers_of(texts, *self.counts[key]))
        return found

    def _sentence(self, tokens: Tokens) -> None:
        sheet, keys = self.sheet, [*dict.fromkeys(token.key for token in tokens if token.key)]
        if not tokens.flat.has("n") or (tokens.has("^[wc;]+n;?n$") and tokens[-2].text == "1"):
            self.columns = [SHARES] if SHARES in keys else [x for x in keys if x != "working"]
            sheet.heading = self.columns[-1] if self.columns else ""
        elif self.columns[1:] and not keys:
            for key, run in zip(self.columns[::-1], tokens.find("n")[::-1], strict=False):
                self._add(key, None, run)
        elif len(terms := [x for x in tokens.find("n?wb") if x[-2].text == "N"]) == self.k:
            sheet.guess("unnamed")  # 0.4 N(1, 2) + 0.6 N(5, 3)
            for index, term in enumerate(terms):
                for key, run in zip(KEYS[3:0:-1], term.flat.find("n")[::-1], strict=False):
                    self._add(key, index, run)
            sheet.take(sum(terms, Tokens()))
            for said in statements(sheet, sheet.rest(tokens)):
                self._add("weights", None, said.values)
        elif {*(keys or [sheet.heading])} & {*KEYS[1:]} or not self._by_object(tokens):
            lead, old = tokens[0].index, tokens.runs("n>(?=n)")  # 0.6 → 0.55 and 0.4 → 0.45
            tokens = tokens.without(old if old[1:] else [])
            for said in statements(sheet, tokens, True):
                is_old = said.key != "log_likelihood" and said.head[-1:].says("from")
                if said.key in KEYS and not is_old:
                    self._add(said.key, lead if said.cluster is None else said.cluster, said.values)

    def _add(self, key: str, index: int | None, tokens: Tokens) -> None:
        sheet, n, counts = self.sheet, len(self.data), self.counts[key]
        if key == SHARES:
            column = len(self.shares) // n if index is None else index
            for at, number in enumerate(numbers := sheet.numbers(tokens, n, n * self.k)):
                put(self.shares, (at, column) if len(numbers) == n else divmod(at, self.k), number)
        elif index is None and (numbers := sheet.numbers(tokens, *counts)):
            self.lists.setdefault(key, []).append(
                {j: numbers if j == 0 else [] for j in range(self.k)}
            )
        else:  # one component's, which a table may give after its number and its old value
            each = [count // self.k for count in counts if not count % self.k] or [1]
            is_table = tokens.has("^nnn?$") and (index is not None or tokens.has("nnn"))
            if numbers := sheet.numbers(tokens, *each) or sheet.numbers(tokens[-1:], int(is_table)):
                lists = self.lists.setdefault(key, [{}])
                lists += [{}] if index in lists[-1] or len(lists[-1]) == self.k else []
                lists[-1][len(lists[-1]) if index is None else index] = numbers

    def _by_object(self, tokens: Tokens) -> bool:
        """Responsibilities beside their objects, or one object's after its value and working."""
        sheet, n, k = self.sheet, len(self.data), self.k
        index = next((t.index for t in tokens if t.index is not None and not t.members), None)
        if len(pairs := labelled(tokens)[1]) == n:
            for (own, *_), pair in pairs:
                put(self.shares, (own, index or 0), sheet.number(pair[1:]))
            sheet.take(tokens)
            return True
        (row, rest), following = object_row(tokens), len({row for row, _ in self.shares}) % n
        is_column = tokens.has("^[n,;]+$") and len(tokens.only("n")) == n
        if is_column or (row is None and any(token.key for token in tokens)):
            return False
        if tokens.has("^n[,;]?n$") and not tokens[0].text.isdigit():
            row, rest = following, tokens
        elif tokens.has("^n.") and is_near(sheet.number(tokens), self.data.values[following, 0]):
            row, rest = following, tokens[1:]  # it goes by its value
        numbers = sheet.numbers(rest.flat.only("n")[-k:], k, k - 1)
        for column, number in enumerate(numbers, (index or 0) if len(numbers) == 1 else 0):
            put(self.shares, (following if row is None else row, column), number)
        sheet.take(tokens[:2] if numbers else ())
        return bool(numbers)


def estimates_of(data: Data, given: Any, k: int, counts: Mapping[str, list[int]]) -> Estimates:
    """Quantities by name, or (weights, means, variances) with the responsibilities before them."""
    if not hasattr(given, "items"):
        given = dict(zip(KEYS[3::-1], items_of(given)[::-1], strict=False))
    found: Estimates = {}
    for key, value in given.items():
        name = next((x for x in KEYS if re.fullmatch(SPELLINGS[x], str(key).replace("_", "-"))), "")
        if not name:
            raise Unreadable("keys", keys=", ".join(KEYS))
        if name == SHARES:
            widths = [count // len(data) for count in counts[name]]
            cells = table_of(value, data.names, [str(j + 1) for j in range(k)], *widths)
            value = [cells[cell].text for cell in sorted(cells)]
        found[name] = [numbers_of(value, *counts[name])]
    return found
