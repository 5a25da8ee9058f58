"""Reading an optimal split: its segments with their sums, and the tables V and L."""

import re
from typing import Any

from stepper.homework.form import Answer, Group, Row, numbered
from stepper.homework.notes import Unreadable
from stepper.homework.readers import values
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.partitions import PartitionReader
from stepper.homework.readers.phrases import Statement, statements, with_lists
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import CENTRE, CRITERION, any_of

KEYS = ("labels", "within_ss", "variation_matrix", "table")
AFTER = r"(?i)\b(?:after|between|za|po|nach)(?: the| de[mr]| [a-z]{5,})* (\w+?)(?:st|nd|rd|th)?\b"
SPELLINGS = {
    "cell": r"[VDL](?=\(\d+[,;] ?\d+\) ?=)",
    "total": any_of("total* together minim* error celk* razem gesamt* 总"),
    "sum": rf"{CRITERION}|[VD](?=\d| ?=)",
    "mean": rf"{CENTRE}|[mμ]|x(?= ?=)",
}


class SplitReader(PartitionReader):
    def __init__(self, sheet: TypedSheet, k: int) -> None:
        super().__init__(sheet, k)
        self.tables = Row()

    def read(self) -> Answer:
        self.sheet.read_each(self._sentence)
        chosen: dict[int, Row] = {}  # by the number of segments
        for split in self.rows:
            split["segments"] = split.pop("clusters")
            first = chosen.setdefault(len(split["segments"]), split)
            is_other = any(first.setdefault(name, own) != own for name, own in split.items())
            if is_other or (self.rows[1:] and not 1 < len(split["segments"]) <= self.k):
                raise Unreadable("one-each", self.sheet.line)
        final = chosen.pop(min(chosen) if len(chosen) == 1 else self.k, {})
        smaller = [chosen.get(count, {}) for count in range(2, self.k)]
        return {"tables": [self.tables], "smaller": smaller, "split": [final]}

    def _add_cell(self, name: str, i: int, j: int, given: Any) -> None:
        number = values.number_of(given)
        is_spread = i < j or not number.value  # one value has none
        if not (1 <= i <= j <= self.n and is_spread) or (name == "L" and i > self.k):
            raise Unreadable("no-such-cell", cell=f"{name}({i}, {j})")
        if i < j:
            table = self.tables.setdefault("table" if name == "L" else "variation_matrix", {})
            put(table, (i - 1, j - 1), number)

    def _sentence(self, tokens: Tokens) -> None:
        for name, place, _, number in tokens.find("qb=n"):  # V(2, 3) = 128, L(k, m) or L(m, k)
            if name.key == "cell":
                i, j = sorted(int(x) for x in re.findall(r"\d{1,9}", place.text)[:2])
                self._add_cell(name.text, i, j, number.text)
                self.sheet.take([name, place, number])
        self.add(segments := self.clusters_in(self.sheet.rest(tokens)).groups)
        for said in statements(with_lists(tokens)) if self.rows else ():
            is_free = self.sheet.rest(said.values) and not said.values[1:]
            if is_free and (said.key or said.before.has("b[:=>;w]?$")):
                self._number(said, self.rows[-1], segments)

    def _number(self, said: Statement, split: Row, segments: list[Group]) -> None:
        """A segment's mean or sum. One sum after several segments is the total."""
        beside, name = said.objects.groups, "segment_means" if said.key == "mean" else "segment_ss"
        is_total = said.key == "total" or (segments[1:] and beside == segments[-1:])
        is_own = said.key == "mean" or (name in split and said.key != "total") or not is_total
        if len(beside) == 1 and beside[0] in segments and is_own:
            place = len(split["clusters"]) - len(segments) + segments.index(beside[0])
            put(split.setdefault(name, {}), (place, 0), self.sheet.number(said.values))
        elif said.key != "mean" and said.cluster is None:
            put(split, "within_ss", self.sheet.number(said.values))
        if said.head.has("w.*w" if said.key else "w.*w|w$"):
            self.sheet.guess("meaning", text=said.values[0].text)

    def read_values(self, given: Any) -> Answer:
        """Segments or labels; or those, their sum and the tables by name."""
        fields = values.fields_of(given, self.n, *KEYS)
        for name, key in [("V", "variation_matrix"), ("L", "table")]:
            for i, cells in enumerate(values.items_of(fields.get(key, [])), 1):
                for j, value in enumerate(values.items_of(cells), 1):
                    if j >= i and not values.is_blank(value):
                        self._add_cell(name, i, j, value)
        row: Row = {x: values.number_of(fields[x]) for x in fields.keys() & {"within_ss"}}
        row["segments"] = values.partition_of(self.sheet.labels, fields.get("labels"))
        return {"tables": [self.tables], "split": [row]}


def retold_split(text: Retelling, right: Row, others: list[Group]) -> Answer:
    """The segments are listed, or told by their ends. Others may be tried, with their sums."""
    rows = Labels(numbered(len(text.everyone))).rows | text.sheet.labels.rows
    ends = [rows.get(name) for name in re.findall(AFTER, text.sheet.text)]
    if ends != [own[-1] for own in right["segments"][:-1]] or len(text.lists) > len(ends) * 2:
        text.clusters(right["segments"], others)
    if not text.said and {x for x in Tokens(text.lists).groups if x[1:]} - {*right["segments"]}:
        raise Unreadable("one-each")
    total = {"within_ss": text.total(right["within_ss"], "total")} if text.said else {}
    for last in [own for own in text.sentences if own.has("n")][-1:]:
        is_closing = len(with_lists(last).only("b").members) >= len(text.everyone)
        if is_closing and text.sheet.rest(last.only("n")) == last.only("n"):
            raise Unreadable("one-each")  # the last word on all objects is another total
    return {"split": [{"segments": right["segments"], **total}]}
