"""Reading k-means: for each round its clusters, with distances, centres and criterion if given."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from stepper.core.data import Floats, is_list
from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.readers import values
from stepper.homework.readers.labels import Labels, misplaced
from stepper.homework.readers.matrices import check_given, is_at
from stepper.homework.readers.partitions import assignments, find_clusters, pieces
from stepper.homework.readers.sheet import TypedSheet, is_near, put
from stepper.homework.readers.statements import Statement, object_row, statements
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.wording import CENTRE, CRITERION, any_of

SPELLINGS = {
    "d": r"[dD]²?(?=[(\d])|" + any_of("dist* vzdál* abstand odleg* 距离"),
    "within_ss": CRITERION,
    "centres": rf"{CENTRE}|[mμ](?=\d)|(?:[cCMzZ]|mu)(?=\d'? ?(?:= ?-?\d[^,]|[=:] ?[(\[]|= ?\d$))",
}
STARTING = any_of("start* initial* seed* počáte* anfang* począt* 初始")
FINAL = any_of("final* result* výsled* konečn* end* końc* 最终")
MOVING = any_of("mov* goes switch* changes přesu* pře[jc]* wechs* prze[nc]* 移")
STAYING = any_of(
    r"no not none nothing nobody \w+n't ne* nie nicht kein* stay* 不 没".replace("ne*", "ne[^wax]*")
)
ORDINALS = ("first", "second", "third")
KEYS = {"clusters": "labels partition clusters groups", "within_ss": "within_ss inertia cost"}
KEYS["centres"] = "centres centers centroids means medians"
FIELDS = {key: field for field, keys in KEYS.items() for key in keys.split()}


class RoundReader:
    """`history` has the right run's centres, the start first. They tell old centres from new."""

    def __init__(
        self, sheet: TypedSheet, points: Floats, history: Floats, middle: Any, tables: bool
    ) -> None:
        self.sheet, self.labels, self.points, self.history = sheet, sheet.labels, points, history
        (self.k, self.width), self.middle = history[0].shape, middle  # the mean, or the median
        self.tables = tables  # whether distances go into the form, or are only working
        # Each has what was written from one partition to the next; the first, what is above any.
        self.rounds: list[Row] = [{"clusters": {}, "centres": []}]
        self.distances: values.Cells = {}  # for the round to come
        self.placed: dict[int, str] = {}  # its objects, where they are assigned one by one

    def read(self) -> Answer:
        check_given(self.sheet, self.points, None)
        find_clusters(self.sheet, self.k)
        self.sheet.read_each(self._sentence)
        is_lone_table = len(self.rounds) == 2 and self.rounds[1]["distances"]
        has_more_rounds = len(np.unique(self.history, axis=0)) > 2  # which it may have skipped
        if self.distances or self.placed or (is_lone_table and has_more_rounds):
            self.sheet.guess("partition")
        return self._answer() if self.rounds[1:] else {}

    def _sentence(self, tokens: Tokens) -> None:
        groups, n = tokens.only("g").groups, len(self.labels)
        is_start = not self.rounds[1:] and (tokens.says(STARTING) or len(groups) == self.k)
        if tokens.says(MOVING) and misplaced(groups, n) and tokens.flat.has("o"):
            self._move(tokens)
        elif not groups and (
            self._table_row(tokens) or self._place(assignments(self.sheet, tokens, self.k))
        ):
            tokens = self.sheet.rest(tokens)
        elif len(groups) >= 2 * self.k:
            raise Unreadable("one-each")
        elif is_start and len(sum(groups, ())) == self.k < n - 1:
            self.sheet.take(tokens.only("g"))  # the starting objects
        elif groups:
            own, tokens = None, tokens.without(tokens.runs("^n(?=[:;|]?g)"))  # the round's number
            for group, piece in pieces(tokens):
                own = self._add_cluster(group.members, piece[0].index) if group else own
                self.sheet.take(piece.only("g"))
                self._numbers(
                    piece, own, len(groups) > 1 and piece.has("g") and group is tokens.only("g")[-1]
                )
            return
        self._numbers(tokens, None, False)

    def _move(self, tokens: Tokens) -> None:
        """An object that is said to move must be one that changes its nearest centre."""
        self.sheet.take(tokens.only("g"))
        verb = tokens.marked("v", MOVING).shape.index("v")
        rows = tokens[:verb].flat.only("o")[-1:].members
        if not rows or tokens.says(STAYING):
            return
        moves = len({*self._gaps(rows[0]).argmin(axis=1)}) > 1 or len(self.history) < 3
        is_placed = tokens[verb].says("goes") and not self.rounds[1:]  # for the first time
        doubts = self.sheet.guesses if moves or is_placed else self.sheet.faults
        doubts.append(Unreadable("move", self.sheet.line))
        clusters, to = self.rounds[-1]["clusters"], _destination(tokens[verb:])
        below = sum((own for _, own in self.sheet.sentences[self.sheet.place :]), Tokens())
        is_last = len(below.flat.only("o")) == 1 and not below.has("g")
        if is_last and to in clusters and rows[0] not in clusters[to]:  # no partition will show it
            self.rounds[-1]["line"] = None
            for number, group in clusters.items():
                members = {*group, *rows} if number == to else {*group} - {*rows}
                if members:
                    self._add_cluster(tuple(members), number)

    def _table_row(self, tokens: Tokens) -> bool:
        """An object, perhaps its coordinates, its distance to each centre, perhaps its cluster."""
        row, rest = object_row(tokens)
        if (
            row is None
            or rest.shape.count("w") > 4
            or rest.has("b$")
            or (rest.says(CENTRE + "$") and not rest.has("c$"))
            or tokens.has(r"^n+\|n+$")
        ):
            return False
        for numbers in self.sheet.readings(rest):
            if len(numbers) >= self.width + self.k and is_at(
                numbers[: self.width], self.points, (row,)
            ):
                numbers = numbers[self.width :]
            cluster = [x.text for x in numbers[self.k :]] or [x.text for x in rest[-1:].only("c")]
            cluster = [re.sub(r"^\D+(?=\d)", "", name) for name in cluster]
            if len(numbers) >= self.k and cluster in [[], *([str(c)] for c in range(self.k + 1))]:
                if self.tables:
                    for column, number in enumerate(numbers[: self.k]):
                        put(self.distances, (row, column), number)
                elif not any(all(map(is_near, numbers, own)) for own in self._gaps(row)):
                    raise Unreadable("meaning", text=numbers[0].text)
                self.sheet.take(tokens, numbers=True)
                self._place(dict(zip([row], cluster, strict=False)))
                return True
        return False

    def _gaps(self, row: int) -> Floats:
        """An object's distances to the centres of each round: squared, plain and city-block."""
        gaps = np.abs(self.history - self.points[row])
        return np.vstack([(gaps**2).sum(axis=2), np.hypot.reduce(gaps, axis=2), gaps.sum(axis=2)])

    def _place(self, listed: dict[int, str]) -> bool:
        if any(self.placed.get(row, own) != own for row, own in listed.items()):
            raise Unreadable("one-each")
        self.placed |= listed
        if len(self.placed) == len(self.labels):
            for number, group in enumerate(values.by_cluster(self.placed)):
                self._add_cluster(group, number)
        return bool(listed)

    def _add_cluster(self, group: Group, number: int | None) -> int:
        """Into the round that is open, or a new one. Returns its place there."""
        last = self.rounds[-1]["clusters"]
        is_full = len(last) >= self.k or len(sum(last.values(), ())) >= len(self.labels)
        if is_full and self.rounds[-1]["line"] == self.sheet.place:
            self.sheet.guess("partition")
            if group in last.values() or len(group) == 1:  # a remark on this round
                return min(last)
        if is_full or not last:
            self.rounds.append({"clusters": (last := {}), "centres": [], "named": True})
            self.rounds[-1]["distances"], self.distances, self.placed = self.distances, {}, {}
        if number not in range(self.k) or number in last:
            number, self.rounds[-1]["named"] = min({*range(self.k)} - last.keys()), False
        last[number], self.rounds[-1]["line"] = group, self.sheet.place
        return number or 0

    def _numbers(self, tokens: Tokens, own: int | None, is_last: bool) -> None:
        """Centres and the criterion. They follow the cluster `own`, or stand by themselves."""
        sheet, is_total = self.sheet, own is None or is_last
        for said in statements(sheet, tokens, headings=True):
            is_bare = said.values.has("^b|^w=") or said.before.has("g[:=>;]?$")
            if said.key == "within_ss":
                summed = self.rounds[-1].setdefault("summed", [])  # clusters with their own sum
                if own is not None and (not is_last or len(summed) == self.k - 1):
                    summed.append(own)
                    members = self.points[list(self.rounds[-1]["clusters"][own])]
                    gaps = np.abs(members - self.middle(members, axis=0))
                    sheet.verify(
                        said.values[:1], (gaps ** (2 if self.middle is np.mean else 1)).sum()
                    )
                elif is_total and said.cluster is None and len(said.values.only("n")) != self.k:
                    put(self.rounds[-1], "within_ss", sheet.number(said.values))
            elif said.key == "d":
                for row in said.subject.flat.only("o").members[:1]:
                    sheet.verify(said.values[:1], self._gaps(row))
            elif said.before[:1].says("from"):  # "2 from the first mean, but 3 from the second"
                continue
            elif (said.key or is_bare) and (self.width == 1 or said.values.shape != "n"):
                is_ahead = tokens.has("[nb]w$") and tokens[-1].says("for|of|with")  # of the next
                self._centres(said, None if is_ahead else own, is_total)

    def _centres(self, said: Statement, own: int | None, is_total: bool) -> None:
        """Note each point with the cluster that its name or its place ties it to, if any."""
        last, width = self.rounds[-1], self.width
        points = [self.sheet.numbers(x, width) for x in said.values.find("b") if width > 1]
        counts = (width, self.k * width)[:: -1 if is_total and said.cluster is None else 1]
        fits = (self.sheet.numbers(said.values, count) for count in counts)
        numbers = [*chain(*points)] or next(filter(None, fits), [])
        places = [own if said.cluster is None else said.cluster if last.get("named") else None]
        places = places if len(numbers) == width else [*last["clusters"]] if own is not None else []
        for at in range(0, len(numbers), width):
            last["centres"].append((places.pop(0) if places else None, numbers[at : at + width]))
        if numbers and said.head.says(FINAL):
            self.sheet.verify(said.values, self.history[-1])

    def _answer(self) -> Answer:
        first, *rounds = self.rounds
        if not all(self._is_old(point) for _, point in first["centres"]):
            raise Unreadable("old-centres", self.sheet.sentences[0][0])
        rows: list[Row] = []
        for own, after in zip(rounds, [*rounds[1:], first], strict=True):
            row = {name: own[name] for name in ("distances", "within_ss") if own.get(name)}
            row["clusters"] = self.labels.sorted_groups(
                g for _, g in sorted(own["clusters"].items())
            )
            row |= self._new_centres(own, after)
            last = rows[-1] if rows else {}
            if last.get("clusters") == row["clusters"] and len({"distances", *last} & {*row}) == 1:
                last |= row  # a table, and then its clusters
            else:
                rows.append(row)
        return {"rounds": rows}

    def _new_centres(self, own: Row, after: Row) -> Row:
        """A round may name the centres that it starts from. Its own are then in the next."""
        groups = (group for _, group in sorted(own["clusters"].items()))
        means = np.array([self.middle(self.points[list(group)], axis=0) for group in groups])
        late = [(None, point) for _, point in after["centres"] if _is_one_of(point, means)]
        is_odd, order = (
            misplaced(own["clusters"].values(), len(self.points)),
            sorted(own["clusters"]),
        )
        fresh = [
            x for x in own["centres"] if is_odd or _is_one_of(x[1], means) or not self._is_old(x[1])
        ]
        if stale := len(fresh) < len(own["centres"]):
            self.sheet.guess("old-centres")
        cells, late = values.Cells(), late if len(fresh) < self.k else []
        for some in (x[at : at + self.k] for x in (fresh, late) for at in range(0, len(x), self.k)):
            gaps = cdist(
                np.clip([[x.value for x in point] for _, point in some], -1e99, 1e99), means
            )
            for at, place in zip(*linear_sum_assignment(gaps), strict=True):
                place = gaps[at].argmin() if gaps[at].min() < 0.051 else place
                place = order.index(some[at][0]) if some[at][0] in order else int(place)
                for column, number in enumerate(some[at][1]):
                    put(cells, (place, column), number)
        opening = [point for _, point in self.rounds[1]["centres"][:1] if self.rounds[2:]]
        is_shifted = any(_is_one_of(point, self.history[0]) for point in opening)
        if (
            (stale or cells)
            and own is self.rounds[-1]
            and len(cells) < means.size
            and not is_shifted
        ):
            raise Unreadable("old-centres", self.sheet.line)
        return {"centres": cells} if cells else {}

    def _is_old(self, point: list[Numeral]) -> bool:
        return _is_one_of(point, self.history.reshape(-1, self.width))


def _destination(tokens: Tokens) -> int | None:
    """The cluster in "to C1" or "to the first cluster"."""
    for *_, name in tokens.marked("t", "to").marked("c", "|".join(ORDINALS)).find("tw?c"):
        return ORDINALS.index(name.text) if name.text in ORDINALS else name.index
    return None


def _is_one_of(point: list[Numeral], centres: Floats) -> bool:
    return bool((np.abs(centres - [number.value for number in point]).max(axis=1) < 0.051).any())


def rounds_of(labels: Labels, given: Any, k: int, width: int) -> Answer:
    """A partition, perhaps with centres and criterion; or a list of those."""

    def read(item: Any) -> Row:
        row = {"clusters": item}
        if isinstance(item, Mapping) and item.keys() & FIELDS:
            if item.keys() - FIELDS:
                raise Unreadable("keys", keys="labels, centres, within_ss")
            row = {FIELDS[key]: value for key, value in item.items()}
        elif isinstance(item, list | tuple) and len(item) in (2, 3) and is_whole(item[0]):
            row = dict(zip(("clusters", "centres", "within_ss"), item, strict=False))
        row["clusters"] = values.partition_of(labels, row.get("clusters"))
        if "within_ss" in row:
            row["within_ss"] = values.number_of(row["within_ss"])
        if "centres" in row:
            row["centres"] = values.as_cells(values.numbers_of(row["centres"], k * width), width)
        return row

    def is_whole(item: Any) -> bool:
        with suppress(Unreadable):
            return not misplaced(values.partition_of(labels, item), len(labels))
        return False

    with suppress(Unreadable):
        if not (isinstance(given, list | tuple) and all(map(is_whole, given))):
            row = read(given)
            if len(sum(row["clusters"], ())) < 2 * len(labels) - 1:
                return {"rounds": [row]}
    is_many = isinstance(given, list | tuple) and any(map(is_list, given))
    return {"rounds": values.each_item(given, read) if is_many else [read(given)]}
