"""Marking a divisive tree. A step is a split: the two parts, and the diameter of the whole."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormSection,
    Group,
    NumberField,
    OwnClusters,
    PartitionField,
    Row,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.readers.values import each_item, items_of, pair_of
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import TraceRubric, Way
from stepper.homework.tolerance import NOISE, as_typed, places_for, rounded, written
from stepper.homework.verdicts import (
    Entry,
    FollowThrough,
    Verdict,
    missing,
    on_choice_and_number,
    on_entry,
    wrong,
)
from stepper.methods.divide.reading import read_splits, retold_splits

MOST_TIES = 12  # splits that are followed from one step
Split = tuple[Group, ...]  # its two parts


def splinters(
    distances: Floats, cluster: Group, within: set[int] | None, places: int | None
) -> Iterator[tuple[Group, bool]]:
    """Each splinter group on the way, and whether it may stop there.

    Every tie is followed that stays `within` these objects; with None, only the first.
    """
    block = distances[np.ix_(cluster, cluster)]
    slack = NOISE * np.abs(block).max()
    waiting, seen = [frozenset[int]()], set[frozenset[int]]()
    while waiting and len(seen) < 5_000:
        left = waiting.pop()
        rest = [i for i in range(len(cluster)) if i not in left]
        means = [block[rest][:, side].sum(axis=1) for side in (rest, list(left))]
        means = [means[0] / max(len(rest) - 1, 1), means[1] / max(len(left), 1)]
        gains = np.subtract(*(means if places is None else rounded(np.array(means), places)))
        best = gains.max() if len(rest) > 1 else -np.inf
        if left:
            yield tuple(sorted(cluster[i] for i in left)), bool(best <= slack)
        if not left or best > (slack if within is None else -slack):
            leaders = [i for i, gain in zip(rest, gains, strict=True) if gain >= best - slack]
            leaders = (
                leaders[:1] if within is None else [i for i in leaders if cluster[i] in within]
            )
            waiting += [new for i in leaders if (new := left | {i}) not in seen]
            seen.update(waiting)


class DivideRubric(TraceRubric[Preparation]):
    slips = ("not-widest", "splinter-unfinished", "no-such-cluster", "stopped-early")

    def prepare(self) -> None:
        tree = self.trace
        self.source, self.places = (
            GivenTable(tree.arguments, self.tolerance),
            places_for(tree.heights),
        )
        self._known_splits: dict[tuple[Preparation, Group], list[Split]] = {}
        self._known_stops: dict[tuple[Preparation, Split], bool | None] = {}
        self.rules, self.out_of = self.source.recipe, len(tree.data) - 1
        self.by_values = tree.data if self.source.is_table else None

    def make_form(self) -> AnswerForm:
        parts = PartitionField("parts", of="group", clusters=2, effect="split", between=" | ")
        fields = [parts, NumberField("height", before=": ")]
        splits = FormSection("splits", fields, self.out_of, Note("form.split", n="{n}"))
        return AnswerForm(self.trace.data.names, [splits], start="together", draw="tree")

    def read_text(self, sheet: TypedSheet) -> Answer:
        return read_splits(sheet)

    def retold(self, sheet: TypedSheet) -> Answer:
        return retold_splits(Retelling(sheet), self.solution)

    def read_values(self, values: Any) -> Answer:
        steps = each_item(items_of(values)[: self.out_of], partial(pair_of, self.labels))
        rows = ({"parts": [left, right], "height": height} for left, right, height in steps)
        return {"splits": [{name: x for name, x in row.items() if x} for row in rows]}

    def facts(self) -> Iterator[Any]:
        """The distances, and each object's mean distances on the way to a splinter group."""
        yield from self.source.facts()
        yield (distances := self.source.matrices(self.rules)[0])
        for row in self.solution["splits"]:
            whole = _whole(row["parts"])
            for left in [(), *(group for group, _ in splinters(distances, whole, None, None))]:
                rest = [member for member in whole if member not in left]
                near = distances[np.ix_(rest, rest)].sum(axis=1) / max(len(rest) - 1, 1)
                far = distances[rest][:, list(left)].sum(axis=1) / max(len(left), 1)
                yield from (near, far, near - far, far - near)

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterator[Any]:
        """A diameter is the largest of the distances within a cluster."""
        distances = self.source.matrices(self.rules)[0]
        for row in [] if is_sum else self.solution["splits"]:
            whole = sum(row["parts"], ())
            if is_near(result, (within := distances[np.ix_(whole, whole)]).max()):
                yield from (within, self.trace.heights)

    def _layers(self, recipe: Preparation) -> list[tuple[Floats, int | None]]:
        """Distances, and the decimals to which their means are rounded; exact first."""
        matrices = self.source.matrices(recipe)
        kept = [*matrices, *rounded(matrices, self.places)]
        return [(matrix, places) for places in (None, self.places) for matrix in kept]

    def _line(self, parts: Split, height: str) -> str:
        shown = " | ".join(self.labels.show(part, True) for part in sorted(parts))
        return f"{shown}: {height}" if height else shown

    def _right_line(self, distances: Floats, parts: Split) -> str:
        return self._line(parts, written(_diameter(distances, _whole(parts)), self.places))

    def _right_splits(self, rules: Preparation, clusters: Iterable[Group]) -> list[Split]:
        """Of each widest cluster, through its ties; the usual one first."""
        distances = self.source.matrices(rules)[0]
        widths = {own: _diameter(distances, own) for own in clusters if len(own) > 1}
        widest = [own for own in widths if widths[own] >= max(widths.values()) * (1 - NOISE)]
        for whole in widest:
            if (rules, whole) not in self._known_splits:
                ways = chain(*(splinters(distances, whole, x, None) for x in (None, set(whole))))
                lefts = islice((left for left, stops in ways if stops), MOST_TIES)
                splits = (sorted([left, tuple(sorted({*whole} - {*left}))]) for left in lefts)
                self._known_splits[rules, whole] = list(dict.fromkeys(map(tuple, splits)))
        return [split for whole in widest for split in self._known_splits[rules, whole]][:MOST_TIES]

    def judge(self, answer: Answer, rules: Preparation, follow: FollowThrough) -> Iterator[Verdict]:
        layers, clusters = self._layers(rules), OwnClusters(len(self.labels), "together")
        exact, overlooked, astray = layers[0][0], set[Group](), False
        for number, row in follow.rows(answer.get("splits", [])):
            if len(parts := row.get("parts", [])) != 2 or len(clusters) == len(self.labels):
                continue
            whole, open_ = _whole(parts), [own for own in clusters if len(own) > 1]
            given = self._line(parts, as_typed(row.get("height"), self.places))
            rivals = [own for own in open_ if own not in overlooked or own == whole] or open_
            if whole not in clusters or not all(parts):
                hint, slip = "hint.no-such-cluster", "no-such-cluster"
            elif not any(_is_widest(distances, whole, rivals) for distances, _ in layers):
                hint, slip = "hint.widest", "not-widest"
            elif (stops := self._may_stop(rules, tuple(parts))) is not True:
                hint, slip = "hint.splinter", "splinter-unfinished" if stops is False else ""
            else:
                honest = [_diameter(distances, whole) for distances, _ in layers]
                verdict = self._on_height(honest, row, given, len(whole) > 2 and not astray)
                yield verdict.at("splits", number)
                clusters.split(parts)
                continue
            due = self._right_splits(rules, [whole] if hint == "hint.splinter" else rivals)
            verdict = wrong(given, self._right_line(exact, due[0]), Note(hint), slip or None)
            is_real = all(parts) and any(part not in clusters for part in parts)
            is_early = self.comes_later("splits", "parts", parts, len(clusters) - 1)
            if made := follow.step(parts if is_real else None, due, is_early):
                if slip == "not-widest" and made is parts:
                    overlooked.add(_whole(due[0]))
                clusters.split(made)
                astray = True
            yield replace(verdict, asked=bool(made)).at("splits", number)
        while len(clusters) < len(self.labels):
            clusters.split(parts := self._right_splits(rules, clusters)[0])
            yield missing(self._right_line(exact, parts))

    def _may_stop(self, rules: Preparation, parts: Split) -> bool | None:
        """Whether a part is a finished splinter group; None if neither is on the way to one."""
        if (rules, parts) not in self._known_stops:
            found = None
            for (distances, places), side in product(self._layers(rules), parts):
                stops = dict(splinters(distances, _whole(parts), set(side), places)).get(side)
                if found := found if stops is None else stops:
                    break
            self._known_stops[rules, parts] = found
        return self._known_stops[rules, parts]

    def _on_height(self, honest: list[float], row: Row, given: str, earned: bool) -> Verdict:
        expected, number = self._line(row["parts"], written(honest[0], self.places)), None
        if "height" in row:
            margin = self.margin if self.rules.scale else 0.0
            entry = Entry("", row["height"], honest, self.places, margin)
            number = on_entry(entry, given, expected, Note("hint.diameter"))
        return on_choice_and_number(Verdict("right", given, expected), number, earned)

    def mistakes(self, rules: Preparation) -> Iterator[Way[Preparation]]:
        return self.source.mistakes(rules)

    def has_ties(self) -> bool:
        pairs = [row["parts"] for row in self.solution["splits"]]
        wholes = list(map(_whole, pairs))
        for distances, places in self._layers(self.rules):
            if len({round(_diameter(distances, whole), 9) for whole in wholes}) < len(wholes):
                return True
            for pair, whole in zip(pairs, wholes, strict=True):
                ways = [group for group, _ in splinters(distances, whole, set(whole), places)]
                if len(whole) > 2 and (len({*map(len, ways)}) < len(ways) or ways[-1] not in pair):
                    return True
        return False

    def solutions(self, rules: Preparation, working: Collection[str]) -> Iterator[Answer]:
        distances, tree = self.source.matrices(rules)[0], self.trace
        usual = [
            tuple(sorted(tuple(sorted(map(int, tree.members_of(n)))) for n in tree.parts_of(split)))
            for split in range(1, self.out_of + 1)
        ]
        waiting = [usual if rules == self.rules else []]
        for place, begun in enumerate(waiting):
            clusters, path = OwnClusters(len(self.labels), "together"), list[Split]()
            for step in range(self.out_of):
                is_new = step >= len(begun)
                tied = self._right_splits(rules, clusters) if is_new or not place else []
                parts = tied[0] if is_new else begun[step]
                waiting += [[*path, other] for other in tied if other != parts]
                clusters.split(parts)
                path.append(parts)
            heights = (self.rounded(_diameter(distances, _whole(parts))) for parts in path)
            rows = zip(map(list, path), heights, strict=True)
            yield {"splits": [{"parts": parts, "height": height} for parts, height in rows]}

    def task(self) -> list[Note]:
        rule, hand_in = Note("rule.divide"), Note("task.hand-in.splits")
        return [Note("task.divide"), *self.source.task(), rule, Note("task.ties"), hand_in]


def _is_widest(distances: Floats, cluster: Group, rivals: list[Group]) -> bool:
    widest = max(_diameter(distances, rival) for rival in rivals)
    return _diameter(distances, cluster) >= widest * (1 - NOISE)


def _whole(parts: Sequence[Group]) -> Group:
    return tuple(sorted(sum(parts, ())))


def _diameter(distances: Floats, cluster: Group) -> float:
    return float(distances.take(cluster, 0).take(cluster, 1).max())
