"""Reading DBSCAN: neighbourhoods, lists of core, border and noise objects, and the clusters."""

from typing import Any

from stepper.homework.form import Answer, Group, Row
from stepper.homework.notes import Unreadable
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.partitions import assignments, cluster_name
from stepper.homework.readers.phrases import with_lists
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import by_cluster, items_of, partition_of
from stepper.homework.readers.wording import PART, any_of

KINDS = ("core", "border", "noise")
DENIAL = any_of(r"not? non neither nor \w+n't není nejsou nicht kein* nie")
SPELLINGS = {
    "is_not": rf"{DENIAL}[- ](?:(?:an?|reachable from|any|near) ){{0,3}}[a-z]+|{any_of('不是')}",
    "is_core": any_of("cores? jádr* kern* rdze* 核心"),
    "is_border": any_of("borders? boundary edge hranič* rand* brzeg* 边界"),
    "is_noise": any_of("noise outliers? unassigned unclustered šum(?:ov*)? rausch* szum* 噪声"),
    "is_near": r"N(?:_?(?:ε|eps))?(?=\(|_)|" + any_of("neighbou?r* okolí nachbar* sąsie*"),
}
PAUSE = r"[;t]|(?<!b)[,(]|[,(](?!k[,(]|k$)|(?<=[bk])&|(?<=b)(?=[kc][:=])"  # "B (core)" has none


class DensityReader:
    """`counts` are the right sizes of the neighbourhoods, of which a core object has `enough`."""

    def __init__(self, sheet: TypedSheet, counts: Any, enough: int) -> None:
        self.sheet, self.n, self.counts, self.enough = sheet, len(counts), counts, enough
        self.near, self.kinds = [Row() for _ in counts], [Row() for _ in counts]
        self.clusters, self.placed = list[Group](), dict[int, str]()
        self.likely: list[Group] = []  # bare lists, which are clusters unless others hold them

    def read(self) -> Answer:
        self.sheet.read_each(self._sentence)
        mark = "-1" if "-1" in self.placed.values() else "0"
        self._state(tuple(row for row, own in self.placed.items() if own == mark), "noise")
        noise = tuple(row for row, own in enumerate(self.kinds) if own.get("kind") == "noise")
        clusters = self.clusters + [own for own in by_cluster(self.placed) if own != noise]
        for own in sorted(self.likely, key=len, reverse=True):
            clusters += [own] if {*own}.isdisjoint(sum(clusters, noise)) else []
        if clusters and not noise:  # what is in no cluster is noise
            noise = tuple(sorted(set(range(self.n)) - set(sum(clusters, ()))))
        if not clusters:  # they may have been told in words
            self.sheet.skipped += [
                Unreadable("partition", x) for x, own in self.sheet.sentences if own.has("c")
            ]
        if not all(self.counts[list(own)].max() >= self.enough for own in clusters):
            self.sheet.guess("partition")  # a group with no core object may be meant as the noise
        if self.placed and self.clusters:  # the numbers may be counts of neighbours
            self.sheet.guess("partition")
        has_kinds = any(own.get("kind", "noise") != "noise" for own in self.kinds)
        result = [{"clusters": [*dict.fromkeys(clusters), noise]}] if clusters or noise else []
        return {"neighbourhoods": self.near, "kinds": self.kinds * has_kinds, "result": result}

    def _state(self, rows: Group, kind: str) -> None:
        for row in rows:
            if self.kinds[row].setdefault("kind", kind) != kind:
                raise Unreadable("twice", first=self.kinds[row]["kind"], second=kind)

    def _sentence(self, tokens: Tokens) -> None:
        sheet = self.sheet
        self.placed |= {} if tokens.has("k") else assignments(sheet, tokens, self.n)
        tokens = with_lists(sheet.rest(tokens))
        subject = tokens.only("b")[:1].members
        for run in tokens.find("(?:kb=)+b|^b[:>;]b"):  # N(A) = N(B) = {A, B}
            if run[0].key == "near" or len(run[0].members) == 1:
                for row in (subject := run[:-1].only("b").members):
                    self.near[row]["neighbours"] = [(x,) for x in sorted({row, *run[-1].members})]
                sheet.take(run)
        for run in tokens.find("b[:;]?n") if tokens.has("k") else ():
            count = self.counts[list(run[0].members)]
            sheet.verify(run[-1:], [count, count - 1])
        for run in tokens.find("k[,;]?[cn]$") if len(subject) == 1 and tokens.has("^b") else ():
            self.placed[subject[0]] = cluster_name(run[-1])
            sheet.take(run[-1:])
        for clause in sheet.rest(tokens).split(PAUSE):
            self._clause(clause, subject)
        names = [token for token in tokens if token.says(rf"{PART}\d*")]
        rows = {x for x in tokens.only("b").members if self.kinds[x].get("kind") != "noise"}
        if len(names) == 1 and not names[0].says("(?i)clusters") and len(rows) > 1:
            self.likely.append(tuple(sorted(rows)))  # one cluster, told by its kinds

    def _clause(self, clause: Tokens, subject: Group) -> None:
        """A list is of the kind that stands next to it, or else it may be a cluster."""
        for run in clause.find("k[w=:]{0,3}b(?!=?w?k$)|b[w=:>,n(-]{0,4}k|^[^b]*k[^b]*$"):
            kinds = [token.key for token in run if token.key in KINDS]
            if kinds and not run.says("of|from|to|with|no|none|keine?|žádn[éýá]|brak"):
                self._state(run.only("b").members or subject, kinds[0])
                self.sheet.take(run.only("bk"))
                self.sheet.guesses += (
                    [Unreadable("remark", self.sheet.line)] if run.has("w.*w") else []
                )
        for run in self.sheet.rest(clause).find("[^b]*b"):
            is_sure = run.has("c[:=]?b") or run[-1].text[0] == "{"
            if run[-1].members[not is_sure :]:
                (self.clusters if is_sure else self.likely).append(run.groups[0])
                self.sheet.take(run[-1:])
                if not is_sure or (run.has("w[:=]?b") and not run.says(PART)):
                    self.sheet.guess("partition")  # the word may be another name for the noise


def clusters_of(labels: Labels, given: Any) -> list[Group]:
    """Groups of labels, or a number for each object. Noise is −1 if that occurs, and else 0."""
    groups, marks = partition_of(labels, given), set(map(str, items_of(given)))
    noise = next((mark for mark in ("-1", "noise", "0") if mark in marks), None)
    if noise is None:
        return [*groups, tuple(sorted(set(range(len(labels))) - set(sum(groups, ()))))]
    place = sorted(marks, key=lambda mark: (len(mark), mark)).index(noise)
    return [*groups[:place], *groups[place + 1 :], groups[place]]
