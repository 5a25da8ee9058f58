"""The answer to a splitting task: its fields, its solutions and its known mistakes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations, islice, pairwise
from typing import Any

import numpy as np

from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormField,
    FormSection,
    NumberField,
    PartitionField,
    Row,
    TableField,
    numbered,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.partitions import check_sums
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.rubric import Way, mistaken
from stepper.methods.optimal_split.judging import SplitJudge, SplitRules
from stepper.methods.optimal_split.reading import SPELLINGS, SplitReader, retold_split

MOST_TRIED = 100  # splits that a student may have added up by hand


class SplitRubric(SplitJudge):
    spellings = SPELLINGS
    slips = ("cut-off-by-one", "object-twice", "object-missing")
    usual = ("within_ss",)

    def make_form(self) -> AnswerForm:
        k, positions = self.split.k, numbered(len(self.values))
        segments = PartitionField("segments", clusters=k, ordered=not self.split.sort)
        if self.values.shape[1] == 1:
            names = [f"{value:.12g}" for value in self.values[:, 0]]
            segments = replace(
                segments, group="({members})", separator=" ", between="", names=names
            )
        loss = NumberField("within_ss", ": ", part="within_ss")

        def table(name: str, rows: list[str], symbol: str) -> FormField:
            cell = symbol + "({row}, {column}) = {value}"
            return TableField(
                name, part=name, rows=rows, columns=positions, shape="upper", cell=cell
            )

        def per_segment(name: str, part: str, symbol: str) -> FormField:
            cell = symbol + "{row} = {value}"
            return TableField(name, part=part, rows=numbered(k), cell=cell, between=", ")

        tables = [table("variation_matrix", positions, "V"), table("table", numbered(k), "L")]
        smaller = [replace(segments, before="", part="", clusters=None), replace(loss, part="")]
        heads = [f"k = {count}" for count in range(2, k)]
        final = [segments, loss, per_segment("segment_ss", "segment_ss", "SS")]
        if self.values.shape[1] == 1:
            final.append(per_segment("segment_means", "", "m"))
        sections = [
            FormSection("tables", tables),
            FormSection("smaller", smaller, len(heads), heads=heads, before="\n{head}: "),
            FormSection("split", final),
        ]
        return AnswerForm(
            self.split.given.names, sections, draw="partition", data=self.source.given
        )

    def read_text(self, sheet: TypedSheet) -> Answer:
        return SplitReader(sheet, self.split.k).read()

    def retold(self, sheet: TypedSheet) -> Answer:
        """Any run of neighbours may have been tried as a segment."""
        order = self._tables(self.rules).order.tolist()
        runs = [tuple(sorted(order[i:j])) for i, j in combinations(range(len(order) + 1), 2)]
        table = self.source.tables(self.rules.recipe)[0]
        means, sums = (
            (lambda rows: table[rows].mean(axis=0)),
            lambda rows: table[rows].var(axis=0).sum() * len(rows),
        )
        check_sums(sheet, {"mean": means, "sum": sums})
        right = next(self.solutions(self.rules, ["within_ss"]))["split"][0]
        return retold_split(Retelling(sheet), right, runs)

    def read_values(self, values: Any) -> Answer:
        return SplitReader(TypedSheet("", self.labels), self.split.k).read_values(values)

    def facts(self) -> Iterator[Any]:
        """V and L, the totals that the recursion compares, and the mean of every run."""
        tables = self._tables(self.rules)
        table = self.source.tables(self.rules.recipe)[0][tables.order]
        yield from (*self.source.facts(), tables.losses()[0, :, :, None] + tables.v[0], tables.v[0])
        yield [table[i:j].mean(axis=0) for i, j in combinations(range(tables.n + 1), 2)]
        tried = islice(combinations(range(1, tables.n), self.split.k - 1), MOST_TRIED)
        yield [tables.loss_of((0, *cuts, tables.n))[0] for cuts in tried]

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterator[Any]:
        """The least total is added up by segment, by object, or as the recursion does."""
        tables = self._tables(self.rules)
        table = self.source.tables(self.rules.recipe)[0][tables.order]
        for cuts in {*tables.best(self.split.k)} if is_sum else ():
            parts = [((x - x.mean(axis=0)) ** 2).sum(axis=1) for x in np.split(table, cuts[1:-1])]
            sums = [part.sum() for part in parts]
            if is_near(result, sum(sums)):
                yield from ([*sums, *np.cumsum(sums)], np.concatenate(parts))

    def mistakes(self, rules: SplitRules) -> Iterator[Way[SplitRules]]:
        for way in self.source.scaling_mistakes(rules.recipe):
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        if self.split.sort:
            yield mistaken(replace(rules, sorts=False), "not-sorted")
        elif self.values.shape[1] == 1:
            yield mistaken(replace(rules, sorts=True), "sorted-first")
        for ddof in (0, 1):
            yield mistaken(replace(rules, ddof=ddof), "variance-for-ss", True)
        if self.split.min_size > 1:
            yield mistaken(replace(rules, min_size=1), "segment-too-short")
        else:  # with a minimum size, cutting greedily may leave no room for a later cut
            yield mistaken(replace(rules, greedy=True), "greedy-split")

    def has_ties(self) -> bool:
        return len(set(self._tables(self.rules).best(self.split.k))) > 1

    def solutions(self, rules: SplitRules, working: Collection[str]) -> Iterator[Answer]:
        tables, k = self._tables(rules), self.split.k
        own = [(0, *(int(end) for _, end in self.split.bounds))] if rules == self.rules else []
        for cuts in dict.fromkeys([*own, *(tables.greedy(k) if rules.greedy else tables.best(k))]):
            runs, pairs = list(pairwise(cuts)), list(combinations(range(tables.n), 2))
            filled: Row = {}
            if "variation_matrix" in working:
                filled["variation_matrix"] = {
                    (i, j): self.rounded(tables.v[0, i, j + 1]) for i, j in pairs
                }
            if "table" in working:
                losses = tables.losses()[0]
                filled["table"] = {
                    (i, j): self.rounded(losses[i + 1, j + 1])
                    for i, j in pairs
                    if self._is_loss((i, j))
                }
            row: Row = {"segments": [tuple(tables.order[i:j].tolist()) for i, j in runs]}
            if "within_ss" in working:
                row["within_ss"] = self.rounded(tables.loss_of(cuts)[0])
            if "segment_ss" in working:
                row["segment_ss"] = {
                    (s, 0): self.rounded(tables.v[0, *run]) for s, run in enumerate(runs)
                }
            yield {"tables": [filled], "split": [row]} if filled else {"split": [row]}

    def task(self) -> list[Note]:
        hand_in = Note(
            "task.hand-in.segments" if self.values.shape[1] == 1 else "task.hand-in.runs"
        )
        rules = [Note("task.split-sorted" if self.split.sort else "task.split", k=self.split.k)]
        if self.split.min_size > 1:
            rules.append(self._min_size())
        return [
            *rules,
            *self.source.task(),
            Note("task.ties"),
            hand_in,
            *self.working_to_show("within_ss"),
        ]
