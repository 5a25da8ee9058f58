"""Reading k-means: for each round its clusters, with distances, centres and criterion if given."""

from contextlib import suppress
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Answer, Cells, Group, Row, as_cells, misplaced
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers import matrices, values
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.partitions import PartitionReader, check_sums, cluster_name
from stepper.homework.readers.phrases import Statement, statements, with_lists
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import CENTRE, CRITERION, HEDGE, any_of

SPELLINGS = {
    "d": r"[dD]²?(?=[(\d])|" + any_of("dist* vzdál* abstand odleg* 距离"),
    "within_ss": CRITERION,
    "centres": rf"{CENTRE}|[mμ](?=\d)|(?:[cCMzZ]|mu)(?=\d'? ?(?:= ?-?\d[^,]|[=:] ?[(\[]|= ?\d$))",
}
MOVING = any_of("moves? moved switch* changes přesu* pře[jc]* wechs* prze[nc]* 移")
CLOSE = 0.051  # a centre that is typed with one decimal is this near


class RoundReader(PartitionReader):
    """`history` has the right run's centres, the start first. They tell old centres from new."""

    def __init__(self, sheet: TypedSheet, points: Floats, history: Floats, tables: bool) -> None:
        super().__init__(sheet, len(history[0]))
        self.points, self.history, self.width = points, history, points.shape[1]
        self.tables = dict[int, Cells]() if tables else None  # of distances, by round

    def read(self) -> Answer:
        self.sheet.read_each(self._sentence)
        for at, row in enumerate(self.rows):
            row |= {"distances": self.tables.pop(at)} if self.tables and at in self.tables else {}
        first = self.rows[0] if self.rows[1:] else {"clusters": []}
        if len(sum(first["clusters"], ())) == self.k < self.n - 1 and "distances" not in first:
            del self.rows[0]  # it only lists the starting objects
        is_short = len(self.rows) == 1 and len(np.unique(self.history, axis=0)) > 2
        if self.placed or self.tables or (is_short and "distances" in self.rows[0]):
            self.sheet.guess("partition")  # a table may be of a round that is not shown
        ends = [sorted(row["clusters"]) for row in self.rows]
        if ends[1:] and any(len(own) < self.k and misplaced(own, self.n) for own in ends):
            self.sheet.guess("partition")  # a remark on one cluster is no round
        if any(ends.count(own) > 1 and ends[-2:] != [own, own] for own in ends):
            self.sheet.faults.append(Unreadable("one-each", self.sheet.line))  # nor is a summary
        if self.rows and len(self.rows[-1].get("centres", ())) < self.k * self.width:
            self._loose_centres(self.rows[-1], Retelling(self.sheet))
        return {"rounds": self.rows}

    def _loose_centres(self, row: Row, text: Retelling) -> None:
        """Centres in a layout of their own must be the means of the clusters, in their order."""
        means, given = self._means(row["clusters"]), row.get("centres", {})
        if given:  # a lone centre may be the mean of all objects
            self.sheet.guess("old-centres")
        if any(given or (x.number.value % 1 and is_near(x.number, means)) for x in text.said):
            dues = [Due(at, values.number_of(x), text.everyone) for at, x in np.ndenumerate(means)]
            try:
                row["centres"] = given | text.table([x for x in dues if x.place not in given])
            except Unreadable:
                self.sheet.faults.append(Unreadable("old-centres", self.sheet.line))

    def _means(self, groups: list[Group]) -> Any:
        return [self.points[list(own)].mean(axis=0) for own in groups] or self.history[0]

    def _sentence(self, tokens: Tokens) -> None:
        if self.tables is not None and self._table_row(tokens, self.tables):
            return
        clusters, tokens = self.clusters_in(tokens), with_lists(tokens)
        self.add(clusters.groups)
        for said in statements(tokens) if self.sheet.rest(tokens).has("[np]") else ():
            beside = [own for own in said.objects.groups if own in clusters.groups]
            is_bare = said.values.has("p") or said.before.has("b[:=>;]?$")
            if said.key == "within_ss" and self.rows and said.cluster is None:
                put(self.rows[-1], "within_ss", self.sheet.number(said.values))
            elif said.key == "centres" if said.key else is_bare and (beside or not said.objects):
                self._centres(said, beside)

    def _table_row(self, tokens: Tokens, tables: dict[int, Cells]) -> bool:
        """An object, perhaps its coordinates, its distance to each centre, perhaps its cluster."""
        row, rest = matrices.object_row(tokens)
        if row is None or rest.has("(?:w.*){4}|[pb]$"):
            return False
        for numbers in self.sheet.readings(rest):
            has_room = len(numbers) == self.width or len(numbers) >= self.width + self.k
            if has_room and all(map(is_near, numbers, self.points[row])):
                numbers = numbers[self.width :]
            cluster = [*map(cluster_name, numbers[self.k :] or rest[-1:].only("c"))]
            if len(numbers) >= self.k and cluster in [[], *([str(c)] for c in range(self.k + 1))]:
                for column, number in enumerate(numbers[: self.k]):
                    put(tables.setdefault(len(self.rows), {}), (row, column), number)
                self.sheet.take(tokens)
                self.place(dict(zip([row], cluster, strict=False)))
                return True
        return False

    def _centres(self, said: Statement, beside: list[Group]) -> None:
        """A centre goes with the cluster that it names or follows, or else with the nearest."""
        width, groups = self.width, self.rows[-1]["clusters"] if self.rows else []
        counts = (width,) if len(beside) == 1 else (width * self.k, width)
        numbers = [x for own in said.values.find("p") for x in self.sheet.numbers(own, width)]
        numbers = numbers or self.sheet.numbers(said.values, *counts)
        means = self._means(groups)
        named = [said.cluster] if said.key and said.cluster is not None else []
        places = named or [groups.index(x) for x in beside if x in groups] or [*range(self.k)]
        is_odd = len(groups) == self.k and misplaced(groups, self.n)
        for at in range(len(numbers) // width):
            point = numbers[at * width : (at + 1) * width]
            gaps, is_tied = _gaps(point, means), len(places) * width == len(numbers)
            place = places[at] if is_tied and places[at] < len(gaps) else int(gaps.argmin())
            if not groups and gaps.min() > CLOSE:  # above the first round, only the start may be
                raise Unreadable("old-centres")
            is_old = _gaps(point, self.history.reshape(-1, width)).min() < CLOSE < gaps[place]
            is_unsure = is_old and not is_odd and (named or not beside or gaps.min() > CLOSE)
            if is_unsure or (said.values.has("x=n,n") and width > 1):
                self.sheet.guess("old-centres")
            for column, number in enumerate(point if groups else []):
                put(self.rows[-1].setdefault("centres", {}), (place, column), number)


def check_working(sheet: TypedSheet, points: Floats, history: Floats, movers: set[int]) -> None:
    """A move, a distance to a centre, and one cluster's own sum of squares have no field."""

    def check(tokens: Tokens) -> None:
        for run in tokens.find("ow{1,2}") if not tokens.says(f"{HEDGE}|(?i:no|nie|kein)") else ():
            if run.says(MOVING) and movers.isdisjoint(run[0].members):
                raise Unreadable("move")
        for key, _, subject, numbers, _ in statements(tokens):
            for row in subject.flat.only("o").members[:1] if key == "d" else ():
                gaps = np.abs(history - points[row])
                squares = (gaps**2).sum(axis=2)
                sheet.verify(numbers[:1], [squares, squares**0.5, gaps.sum(axis=2)])

    sheet.read_each(check)
    check_sums(sheet, {"within_ss": lambda rows: points[rows].var(axis=0).sum() * len(rows)})


def _gaps(point: list[Numeral], centres: Any) -> Floats:
    return np.abs(np.asarray(centres) - [number.value for number in point]).max(axis=1)


def retold_rounds(text: Retelling, rounds: list[Row], history: Floats) -> Answer:
    """Only the last round's centres must stand beside their own clusters."""
    for row in rounds:
        text.clusters(row["clusters"])
        about = row["clusters"] if row is rounds[-1] else [text.everyone] * len(row["clusters"])
        if dues := [Due(at, x, about[at[0]]) for at, x in row.get("centres", {}).items()]:
            row["centres"] = text.table(dues)
        if "within_ss" in row:
            row["within_ss"] = text.total(row["within_ss"], "within_ss")
    for said in text.rest:
        right = history[-1] if said in text.said[-history[0].size :] else history  # the last word
        is_centre = said.statement.key == "centres" or said.statement.values.has("pp")
        if is_centre and not is_near(said.number, right):
            raise Unreadable("old-centres")
    return {"rounds": rounds}


def rounds_of(labels: Labels, given: Any, k: int, width: int) -> Answer:
    """A partition, perhaps with centres and criterion; or a list of those."""

    def read(item: Any) -> Row:
        row = values.fields_of(item, len(labels), "labels", "centres", "within_ss")
        row["clusters"] = values.partition_of(labels, row.pop("labels", None))
        if "within_ss" in row:
            row["within_ss"] = values.number_of(row["within_ss"])
        if "centres" in row:
            row["centres"] = as_cells(values.numbers_of(row["centres"], k * width), width)
        return row

    with suppress(Unreadable):  # a cluster, or a table of centres, is no round
        rounds = [read(item) for item in given] if isinstance(given, list | tuple) else []
        if rounds and all(len(sum(row["clusters"], ())) >= len(labels) - 1 for row in rounds):
            return {"rounds": rounds}
    return {"rounds": [read(given)]}
