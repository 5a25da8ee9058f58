"""Reading DBSCAN: neighbourhoods, lists of core, border and noise objects, and the clusters."""

import re
from typing import Any

from stepper.core.data import Floats
from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.matrices import check_given
from stepper.homework.readers.partitions import Listed, assignments, lists_in
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.statements import labelled, object_row
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import by_cluster, items_of, partition_of
from stepper.homework.readers.wording import DISTANCE, PART, any_of
from stepper.methods.dbscan.fast import Flags

KINDS = ("core", "border", "noise")
DENIAL = any_of(r"not? non neither nor \w+n't není nejsou nicht kein* nie")
SPELLINGS = {
    "not": rf"{DENIAL}[- ](?:(?:an?|reachable from|any|near) ){{0,3}}[a-z]+|{any_of('不是')}",
    "core": any_of("cores? jádr* kern* rdze* 核心"),
    "border": any_of("borders? boundary edge hranič* rand* brzeg* 边界"),
    "noise": any_of("noise outliers? unassigned unclustered šum(?:ov*)? rausch* szum* 噪声"),
    "near": r"N(?:_?(?:ε|eps))?(?=\(|_)|" + any_of("neighbou?r* okolí nachbar* sąsie*"),
    "d": DISTANCE,
}
# Over kinds of token. Here k is the name of a kind, and L with its underscores a list.
KIND_AND_LIST = "kw{0,3}[:=]?L_*+(?!w{0,2}k$)|L_*[:=>-]?w{0,3}k(?!w?[:=])"
SAID_LATER = "(?<!f)L(?:[^LkK]|(?<=f)L)*k(?![:=])"


class DensityReader:
    """`is_near` tells the right neighbours, by which a count of them is checked."""

    def __init__(self, sheet: TypedSheet, is_near: Flags) -> None:
        self.sheet, self.counts, self.n = sheet, is_near.sum(axis=1), len(is_near)
        self.near, self.kinds = [Row() for _ in is_near], [Row() for _ in is_near]
        self.clusters, self.placed = list[Group](), dict[int, str]()
        self.likely: list[Group] = []  # bare lists, which are clusters unless others hold them

    def read(self, distances: Floats) -> Answer:
        check_given(self.sheet, None, distances)
        self.sheet.read_each(self._sentence)
        mark = "-1" if "-1" in self.placed.values() else "0"
        self._state(tuple(row for row, own in self.placed.items() if own == mark), "noise")
        noise = tuple(row for row, own in enumerate(self.kinds) if own.get("kind") == "noise")
        clusters = self.clusters + [own for own in by_cluster(self.placed) if own != noise]
        clusters += [own for own in self.likely if {*own}.isdisjoint(sum(clusters, noise))]
        if clusters and not noise:  # what is in no cluster is noise
            noise = tuple(sorted(set(range(self.n)) - set(sum(clusters, ()))))
        if not clusters and any(tokens.has("c") for _, tokens in self.sheet.sentences):
            self.sheet.guess("partition")  # clusters are named, but their members were not found
        has_kinds = any(own.get("kind", "noise") != "noise" for own in self.kinds)
        result = [{"clusters": [*dict.fromkeys(clusters), noise]}] if clusters or noise else []
        kinds = self.kinds if has_kinds else []
        return {"neighbourhoods": self.near, "kinds": kinds, "result": result}

    def _state(self, rows: Group, kind: str) -> None:
        for row in rows:
            if self.kinds[row].setdefault("kind", kind) != kind:
                raise Unreadable("twice", first=self.kinds[row]["kind"], second=kind)

    def _sentence(self, tokens: Tokens) -> None:
        sheet, keys = self.sheet, [token.key for token in tokens if token.key in KINDS]
        whole, lists = sheet.sentences[sheet.place][1], list(lists_in(sheet, sheet.place, False))
        lead = tokens[1].inner if tokens[0].key == "near" and tokens.has("^wb") else tokens[:1]
        own = [each for each in lists if each.run.start > (tokens[0].kind == "w")]
        runs = [run for run in tokens.find("(?:wb=)+b") if run[0].key == "near"]
        if tokens.shape.count("wb=") > 1 and runs:  # N(A) = N(B) = {A, B}, N(C) = {C}
            for run in runs:
                for member in run[:-1].only("b").members:
                    self._add_neighbours(member, run[-1].members)
                sheet.take(run)
            return None
        if len(lead.members) == 1 and own and tokens.has("^(wb|o)[=:>;][bo]|^ob"):  # N(A) = {A, B}
            self._add_neighbours(lead.members[0], own[0].members)
            sheet.take(lead + whole[own[0].run])
            return self._about_one(lead.members[0], sheet.rest(tokens))
        (row, rest), counts = object_row(tokens), labelled(tokens)[1]
        if tokens.says("are"):  # "5, 6 are noise" is no object with its count
            row = None
        is_near = any(token.key == "near" for token in tokens)
        if len(counts) == self.n and is_near:
            for (row, *_), pair in counts:
                self._about_one(row, pair)
        elif row is not None and len(keys) == 1 and rest.shape.count("w") < 5:
            self._about_one(row, tokens[:1].only("o") + rest)
        elif not (keys or is_near) and (listed := assignments(sheet, tokens, self.n)):
            self.placed |= listed
            sheet.guess("partition")
        else:
            self._about_lists(whole, lists)
        return None

    def _add_neighbours(self, row: int, others: Group) -> None:
        rows = [(own,) for own in sorted({row, *others})]
        if self.near[row].setdefault("neighbours", rows) != rows:
            raise Unreadable("one-each")

    def _about_one(self, row: int, tokens: Tokens) -> None:
        """`A, 3 neighbours, core, cluster 1`: the count is before the kind, the cluster after."""
        at = next((at for at, token in enumerate(tokens) if token.key in KINDS), len(tokens))
        if count := tokens[:at].only("n")[:1]:
            self.sheet.verify(count, [self.counts[row], self.counts[row] - 1])
        for token in tokens[at : at + 1]:
            self._state((row,), token.key)
        for name in (tokens[at:].only("n") + tokens.only("c"))[-1:]:
            self.placed[row] = re.sub(r"^[^-\d]+(?=\d)", "", name.text)
            self.sheet.take([name], numbers=True)
        self.sheet.take(tokens[:1])

    def _about_lists(self, tokens: Tokens, lists: list[Listed]) -> None:
        """A list is of the kind that is named just before or after it; or else it is a cluster."""
        marked = tokens.marked("c", rf"{PART}\d*|contains|consists|includes")
        marked = marked.marked("f", "of|to|from|with")
        signs = ["k" if t.key in KINDS else "x" if t.key else t.kind for t in marked]
        for own in lists:
            signs[own.run] = ["L", *"_" * (len(signs[own.run]) - 1)]
        for run in tokens.runs("b(?=w[on])"):
            if re.search(rf"}} ?\({tokens[run.stop].text}", self.sheet.line.text):
                signs[run.start] = "B"  # as in {A, B} (core A), where the kind is not the cluster's
        shape, kinds = "".join(signs), dict[int, str]()
        for found in re.finditer(KIND_AND_LIST, shape):
            kinds[shape.index("L", found.start())] = tokens[shape.index("k", found.start())].key
            shape = f"{shape[: found.start()]}{found[0].replace('k', 'K')}{shape[found.end() :]}"
        for found in re.finditer(SAID_LATER, shape):  # "H is far from G, so it is noise"
            kinds[found.start()] = tokens[found.end() - 1].key
            self.sheet.guess("remark")
        for own in lists:
            before, kind = shape[: own.run.start], kinds.get(own.run.start, "")
            is_excepted = kind == "core" and tokens[: own.run.start][-1:].says("except")
            stated = {*range(self.n)} - {*own.members} if is_excepted else own.members
            self._state(tuple(stated) if kind else (), kind)
            is_bare = own.members[1:] and "x" not in shape and ("c" in shape or "w" not in shape)
            if (re.search("c[:=]?$", before) and own.is_sure) or (
                not kind and (own.is_sure or is_bare)
            ):
                (self.clusters if own.is_sure else self.likely).append(tuple(sorted(own.members)))
                if not own.is_sure or (re.search("w[:=]?$", before) and "c" not in shape):
                    self.sheet.guess("partition")  # the word may be another name for the noise
            self.sheet.take(tokens[own.run] if kind or own.is_sure or is_bare else ())
        whole = [own for own in lists if own.is_sure and own.run.start not in kinds]
        is_one = lists[1:] and not whole[1:] and re.fullmatch("[^Lk]{0,3}c[^c]*", shape)
        if kinds and is_one:  # one cluster, told by its kinds
            rows = {x for own in lists if kinds.get(own.run.start) != "noise" for x in own.members}
            others = [own for own in self.clusters if not rows.issuperset(own)]
            self.clusters = [*others, tuple(sorted(rows))]
            self.sheet.guess("partition")


def clusters_of(labels: Labels, given: Any) -> list[Group]:
    """Groups of labels, or a number for each object. Noise is −1 if that occurs, and else 0."""
    groups, marks = partition_of(labels, given), set(map(str, items_of(given)))
    noise = next((mark for mark in ("-1", "noise", "0") if mark in marks), None)
    if noise is None:
        return [*groups, tuple(sorted(set(range(len(labels))) - set(sum(groups, ()))))]
    place = sorted(marks, key=lambda mark: (len(mark), mark)).index(noise)
    return [*groups[:place], *groups[place + 1 :], groups[place]]
