"""Marking a divisive tree. A step is a split: the two parts, and the diameter of the whole."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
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
from stepper.homework.readers.sheet import is_among
from stepper.homework.readers.values import each_item, items_of, pair_of
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import Reader, TraceRubric, Way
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
from stepper.methods.divide.reading import read_splits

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
        self.rules, self.out_of = self.source.recipe, len(tree.data) - 1
        self.by_values = tree.data if self.source.is_table else None

    def make_form(self) -> AnswerForm:
        parts = PartitionField("parts", of="group", clusters=2, effect="split", between=" | ")
        fields = [parts, NumberField("height", before=": ")]
        splits = FormSection("splits", fields, self.out_of, Note("form.split", n="{n}"))
        return AnswerForm(self.trace.data.names, [splits], start="together", draw="tree")

    def readers(self) -> Sequence[Reader]:
        return [read_splits]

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

    def terms_of(self, result: float, is_sum: bool) -> Iterator[Any]:
        """A diameter is the largest of the distances within a cluster."""
        distances = self.source.matrices(self.rules)[0]
        for row in [] if is_sum else self.solution["splits"]:
            whole = sum(row["parts"], ())
            if is_among(result, (within := distances[np.ix_(whole, whole)]).max()):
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

    def _right_splits(self, distances: Floats, clusters: Iterable[Group]) -> list[Split]:
        """Of each widest cluster, through every tie; the usual one first."""
        widths = {own: _diameter(distances, own) for own in clusters if len(own) > 1}
        found = (
            tuple(sorted([left, tuple(row for row in whole if row not in left)]))
            for whole, width in widths.items()
            if width >= max(widths.values()) * (1 - NOISE)
            for within in (None, set(whole))
            for left, stops in splinters(distances, whole, within, None)
            if stops
        )
        return list(dict.fromkeys(islice(found, MOST_TIES)))

    def judge(self, answer: Answer, rules: Preparation, follow: FollowThrough) -> Iterator[Verdict]:
        layers, clusters = self._layers(rules), OwnClusters(len(self.labels), "together")
        exact, overlooked, astray = layers[0][0], set[Group](), False
        for number, row in follow.rows(answer.get("splits", [])):
            parts = row.get("parts", [])
            if len(parts) != 2 or len(clusters) == len(self.labels):
                continue
            whole = _whole(parts)
            given = self._line(parts, as_typed(row.get("height"), self.places))
            rivals = [c for c in clusters if len(c) > 1 and (c not in overlooked or c == whole)]
            due = self._right_splits(exact, rivals or clusters)
            expected = self._right_line(exact, due[0])
            if whole not in clusters or not all(parts):
                hint = Note("hint.no-such-cluster")
                verdict = wrong(given, expected, hint, "no-such-cluster")
            elif any(
                _diameter(d, whole) >= max(_diameter(d, c) for c in rivals) * (1 - NOISE)
                for d, _ in layers
            ):
                verdict = self._on_split(layers, row, given, len(whole) > 2 and not astray)
            else:
                verdict = wrong(given, expected, Note("hint.widest"), "not-widest")
            if verdict.status == "wrong" and not verdict.entries:
                is_real = all(parts) and any(part not in clusters for part in parts)
                is_early = self.comes_later("splits", "parts", parts, len(clusters) - 1)
                if not (parts := follow.step(parts if is_real else None, due, is_early)):
                    yield replace(verdict, asked=False).at("splits", number)
                    continue
                astray = True
                if verdict.slip == "not-widest" and _whole(parts) == whole:
                    overlooked.add(_whole(due[0]))
            clusters.split(parts)
            yield verdict.at("splits", number)
        while len(clusters) < len(self.labels):
            clusters.split(parts := self._right_splits(exact, clusters)[0])
            yield missing(self._right_line(exact, parts))

    def _on_split(self, layers: list[Any], row: Row, given: str, earned: bool) -> Verdict:
        whole, unfinished = _whole(row["parts"]), False
        for distances, places in layers:
            for side in row["parts"]:
                stops = dict(splinters(distances, whole, set(side), places)).get(side)
                unfinished |= stops is False
                if stops:
                    honest = [_diameter(d, whole) for d, _ in layers]
                    return self._on_height(honest, row, given, earned)
        exact = layers[0][0]
        expected = self._right_line(exact, self._right_splits(exact, [whole])[0])
        slip = "splinter-unfinished" if unfinished else None
        return wrong(given, expected, Note("hint.splinter"), slip)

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
                tied = self._right_splits(distances, clusters) if is_new or not place else []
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


def _whole(parts: Sequence[Group]) -> Group:
    return tuple(sorted(sum(parts, ())))


def _diameter(distances: Floats, cluster: Group) -> float:
    return float(distances[np.ix_(cluster, cluster)].max())
