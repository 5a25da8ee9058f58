"""The answer to a merging task: its fields, its solutions and its known mistakes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np

from stepper.core.errors import InputError
from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormSection,
    NumberField,
    ObjectsField,
    PartitionField,
    Row,
    TableField,
)
from stepper.homework.notes import Note, Term
from stepper.homework.numerals import Numeral
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.rubric import Way, mistaken, rare
from stepper.measures.linkages import FOR_SIMILARITIES, GEOMETRIC, RULES, Linkage
from stepper.methods.agglomerate.judging import TreeJudge
from stepper.methods.agglomerate.merging import Matrix, MergingRules
from stepper.methods.agglomerate.reading import SPELLINGS, MergeReader

# The mistakes that have a name of their own, by the linkage asked for and the one used.
MIX_UPS = {
    ("average", "weighted"): "sizes-ignored",
    ("centroid", "median"): "sizes-ignored",
    ("average", "centroid"): "centroid-for-average",
}


def _scale(height: str | None) -> Note:
    return Note("height.ward-d" if height == "ward.D" else f"height.{height}")


class TreeRubric(TreeJudge):
    spellings = SPELLINGS
    slips = ("not-minimum", "stale-row", "no-such-cluster", "stopped-early")

    def make_form(self) -> AnswerForm:
        names, cell = self.trace.data.names, self.source.symbol + "({row}, {column}) = {value}"
        first = TableField(
            "distances", part="distances", rows="groups", columns="groups", shape="upper", cell=cell
        )
        merge = [
            ObjectsField("pair", of="groups", count=2, effect="join", between=" + "),
            NumberField("height", before=": "),
            TableField("matrix", part="matrix", rows="newest", columns="others", cell=cell),
        ]
        if self.trace.halved:
            length = "ℓ({column}) = {value}"
            merge.insert(2, TableField("branches", part="branches", columns="picked", cell=length))
        sections = [
            FormSection("start", [first]),
            FormSection("merges", merge, len(names) - 1, Note("form.merge", n="{n}")),
            FormSection("cuts", [PartitionField("clusters", part="")], None, Note("form.cut")),
        ]
        return AnswerForm(names, sections, draw="tree", falling=self.rules.falling)

    def read_text(self, sheet: TypedSheet) -> Answer:
        return MergeReader(sheet, self.trace).read()

    def retold(self, sheet: TypedSheet) -> Answer:
        return MergeReader(sheet, self.trace).retold(self.solution)

    def read_values(self, values: Any) -> Answer:
        return MergeReader(TypedSheet("", self.labels), self.trace).read_values(values)

    def facts(self) -> Iterator[Any]:
        """Every matrix on each scale of heights, the branches, and the clusters' centres."""
        yield from self.source.facts()
        matrix, heights = Matrix(self.source, self.rules), np.array([0, *self.trace.heights])
        is_ward = self.trace.linkage in ("ward", "centroid", "median")
        divisors = (1, 2) if self.trace.halved or is_ward else (1,)
        powers = (1, 2) if is_ward or not np.allclose(matrix.cells[0] % 1, 0) else (1,)
        for a, b in self._own_path:
            row = (
                matrix.cells[0]
                if len(matrix.clusters) == len(self.labels)
                else matrix.cells[0, matrix.newest]
            )
            yield from (x**p / by for x in [matrix.shown(row)] for p in powers for by in divisors)
            matrix.merge(a, b)
            if self.source.is_table:
                yield matrix.shares[a] @ self.source.tables(self.rules.recipe)[0]
        yield np.abs(heights - heights[:, None]) if self.trace.halved else np.diff(heights)
        yield from (np.cumsum(heights), np.cumsum(heights**2 / 2)) if is_ward else ()

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterator[Any]:
        """The matrix in which this is the best cell, or the pairs behind a cell of this value."""
        matrix = Matrix(self.source, self.rules)
        first = matrix.shown(matrix.cells[0].copy())
        for merge in [] if is_sum else self._own_path:
            cells, clusters = matrix.shown(matrix.cells[0]), matrix.clusters
            if is_near(result, cells[merge]):
                yield cells[matrix.open]
            for a, b in np.argwhere(matrix.open & (np.abs(cells - result.value) < 0.051)):
                yield first[np.ix_(clusters[a], clusters[b])]
            matrix.merge(*merge)

    def other_ways(self, answer: Answer) -> Iterator[Way[MergingRules]]:
        own = self.rules.linkage
        if own.name in GEOMETRIC and self.rules.recipe.metric in (None, "euclidean", "sqeuclidean"):
            scales = ["distance", "squared", *(["increase", "total"] if own.name == "ward" else [])]
            yield from [
                Way(
                    replace(self.rules, linkage=replace(own, height=scale)),
                    Note("remark.other-scale", scale=_scale(scale), asked=_scale(own.height)),
                )
                for scale in scales
                if scale != own.height
            ]
        if self.rules.falling:
            distances = replace(self.rules.recipe, similarity=False)
            converted = replace(self.rules, recipe=distances, falling=False)
            yield Way(converted, Note("remark.as-distances"))
        numbers = [row["height"] for row in answer.get("merges", []) if "height" in row]
        if {number.decimals for number in numbers} - {0} == {self.places - 1}:
            yield Way(replace(self.rules, places=self.places - 1, choice="exact"))

    def mistakes(self, rules: MergingRules) -> Iterator[Way[MergingRules]]:
        own = rules.linkage
        for way in self.source.mistakes(rules.recipe):
            if own.squared and {way.rules.metric, rules.recipe.metric} == {
                "euclidean",
                "sqeuclidean",
            }:
                continue  # that is only another scale
            if rules.falling and not way.rules.similarity:
                continue  # and so is this
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        natural = "squared" if rules.recipe.metric == "sqeuclidean" else "distance"
        if rules.falling:
            yield mistaken(replace(rules, falling=False), "least-similar-first", True)
        linkages = FOR_SIMILARITIES if self.rules.falling else RULES
        for name in [name for name in linkages if name != own.name]:
            other = replace(
                rules, linkage=Linkage(name, height=natural if name in GEOMETRIC else None)
            )
            names = {"used": Term(f"linkage.{name}"), "rule": Note(f"rule.{own.name}")}
            mix_up = mistaken(other, MIX_UPS.get((own.name, name), "wrong-linkage"), **names)
            if rules.falling and name == own.mirrored().name:
                mix_up = mistaken(other, "min-for-max", **names)
            seldom = name in ("within", "median") and (own.name, name) not in MIX_UPS
            yield rare(mix_up) if seldom else mix_up
        if own.squared and natural == "distance":
            yield mistaken(
                replace(rules, linkage=replace(own, height="ward.D")), "unsquared-update"
            )
        yield mistaken(replace(rules, choice="newest"), "newest-cluster")
        if self.trace.halved:
            yield mistaken(replace(rules, heights="level"), "whole-heights", True)
            yield mistaken(replace(rules, branches="from-zero"), "height-as-branch")
        elif not self.rules.falling:
            yield mistaken(replace(rules, heights="halved"), "halved-heights", True)
        yield mistaken(replace(rules, heights="counted"), "step-as-height")
        for places in (self.places - 1, self.places - 2):
            yield rare(mistaken(replace(rules, places=places, choice="rounded"), "early-rounding"))
        for stale in product(range(1, min(len(self.labels) - 1, 8)), (0, 1)):
            yield rare(mistaken(replace(rules, stale=stale), "stale-row"))

    def has_ties(self) -> bool:
        matrix = Matrix(self.source, self.rules)
        while len(matrix.clusters) > 1:
            chosen = matrix.closest()[0]
            if any(matrix.may_choose(a, b, exactly=False) for a, b in matrix.runners_up(chosen)):
                return True
            matrix.merge(*chosen)
        return False

    @cached_property
    def _own_path(self) -> list[tuple[int, int]]:
        """The trace's merges, with each cluster called by its first member."""
        return [(left[0], right[0]) for left, right in self._right_pairs]

    def solutions(self, rules: MergingRules, working: Collection[str]) -> Iterator[Answer]:
        waiting = [self._own_path if rules == self.rules else []]
        for place, begun in enumerate(waiting):
            matrix, total, path = Matrix(self.source, rules), np.zeros(2), list[tuple[int, int]]()
            answer: Answer = {"merges": []}
            if "distances" in working:
                answer["start"] = [
                    {"distances": self._cells(matrix, combinations(matrix.clusters, 2))}
                ]
            while len(matrix.clusters) > 1:
                tied = matrix.closest()
                a, b = begun[len(path)] if len(path) < len(begun) else tied[0]
                if not place or len(path) >= len(begun):
                    waiting += [[*path, two] for two in tied if two != (a, b)]
                height = self._heights(matrix, a, b, total)[0]
                row: Row = {
                    "pair": [matrix.clusters[a], matrix.clusters[b]],
                    "height": self.rounded(height),
                }
                if rules.linkage.height == "total":
                    total += matrix.honest(a, b)[0]
                below = matrix.levels.copy()
                matrix.merge(a, b)
                if "branches" in working:
                    row["branches"] = {
                        (0, side[0]): self.rounded(self._branch(matrix, below, side)[0])
                        for side in row["pair"]
                    }
                if "matrix" in working and len(matrix.clusters) > 1:
                    row["matrix"] = self._cells(matrix, ((a, c) for c in matrix.clusters if c != a))
                answer["merges"].append(row)
                path.append((a, b))
            yield answer

    def _cells(self, matrix: Matrix, cells: Iterator[tuple[int, int]]) -> dict[Any, Numeral]:
        return {(a, b): self.rounded(matrix.shown(matrix.cells[0, a, b])) for a, b in cells}

    @staticmethod
    def tied_traces(trace: Any) -> Sequence[Any]:
        with suppress(InputError):  # too many to list
            return trace.all_trees() if trace.first_rival else [trace]
        return [trace]

    def task(self) -> list[Note]:
        linkage = self.trace.linkage
        notes = [
            Note("task.agglomerate", linkage=Term(f"linkage.{linkage.name}", beta=linkage.beta)),
            *self.source.task(),
            Note(f"rule.{linkage.name}"),
        ]
        if self.rules.falling:
            notes.append(Note("rule.most-similar"))
        if linkage.height:
            notes.append(Note("task.height", scale=_scale(linkage.height)))
        if self.trace.halved:
            notes.append(Note("rule.halve"))
        return [*notes, Note("task.ties"), Note("task.hand-in.merges"), *self.working_to_show()]
