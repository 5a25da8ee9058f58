"""The answer to a k-means task: its fields, its solutions and its known mistakes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from stepper.core.data import Floats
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
from stepper.homework.notes import Note, Term
from stepper.homework.numerals import Numeral
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.rubric import Way, mistaken, rare
from stepper.methods.kmeans.judging import (
    KMeansJudge,
    groups_in,
)
from stepper.methods.kmeans.passes import Passes, PassRules, RoundState
from stepper.methods.kmeans.reading import (
    SPELLINGS,
    RoundReader,
    check_working,
    retold_rounds,
    rounds_of,
)


class KMeansRubric(KMeansJudge):
    spellings = SPELLINGS
    slips = ("object-twice", "object-missing", "stopped-early")
    usual = ("rounds", "centres")

    def make_form(self) -> AnswerForm:
        data, centres = self.fit.data, numbered(self.fit.k, "c")
        points = TableField(
            "centres",
            ": ",
            part="centres",
            rows=centres,
            columns=data.variables,
            line="({cells})",
            between=" ",
        )
        fields: list[FormField] = [
            PartitionField("clusters", clusters=self.fit.k),
            points,
            NumberField("within_ss", "\nW = ", part="within_ss"),
        ]
        if self.fit.variant == "lloyd":  # otherwise the centres move within a round
            cell, label = "d({row}, {column}) = {value}", Note("form.to-centres")
            fields.insert(
                0,
                TableField(
                    "distances",
                    part="distances",
                    label=label,
                    rows=data.names,
                    columns=centres,
                    cell=cell,
                ),
            )
        start = FormSection(
            "start", [replace(points, before="\nstart: ", part="")], title=Note("form.start")
        )
        rounds = FormSection("rounds", fields, None, Note("form.round", n="{n}"), part="rounds")
        drawn = data if not self.rules.recipe.scale else data.with_values(self.fit.points.copy())
        return AnswerForm(data.names, [start, rounds], draw="partition", data=drawn)

    @cached_property
    def _states(self) -> list[RoundState]:
        """The start, and how things stand after each move."""
        return [self._start(self.rules)[1], *next(self._paths(replace(self.rules, line="move")))]

    def _checked(self, sheet: TypedSheet) -> Floats:
        """The right centres after each move, once the working that has no field is checked."""
        history = np.array([state.centres for state in self._states])
        clusters = np.array([state.clusters for state in self._states])
        placed = clusters[(clusters >= 0).all(axis=1)]
        movers = np.ptp(placed, axis=0) if len(placed) > 1 else np.ones(len(self.labels))
        check_working(sheet, self._start(self.rules)[0].points, history, {*np.flatnonzero(movers)})
        return history

    def read_text(self, sheet: TypedSheet) -> Answer:
        points, history = self._start(self.rules)[0].points, self._checked(sheet)
        return RoundReader(sheet, points, history, self.fit.variant == "lloyd").read()

    def retold(self, sheet: TypedSheet) -> Answer:
        """A text with any numbers must have the centres."""
        history = self._checked(sheet)
        text, working = Retelling(sheet), {*self.working}
        if "distances" in working:
            return {}
        working |= {"within_ss" if x.statement.key == "within_ss" else "centres" for x in text.said}
        earlier = [own for state in self._states[1:] for own in groups_in(state.clusters)]
        rounds = next(self.solutions(self.rules, working))["rounds"]
        text.clusters(rounds[-1]["clusters"], earlier)
        return retold_rounds(text, rounds, history)

    def read_values(self, values: Any) -> Answer:
        return rounds_of(self.labels, values, self.fit.k, len(self.fit.data.columns))

    def facts(self) -> Iterator[Any]:
        """The centres after every move, with each object's distance to them, and their sums."""
        yield from self.source.facts()
        points = self._start(self.rules)[0].points
        for state in next(self._paths(replace(self.rules, line="move"))):
            squares = cdist(points, state.centres, "sqeuclidean")
            own = squares * (state.clusters[:, None] == np.arange(self.fit.k))
            if not self.fit.criterion.squared:
                gaps = np.abs(points[:, None] - state.centres)
                squares = gaps.sum(axis=2) ** 2
                own = np.sqrt(squares) * (own > 0)
                yield gaps
            yield from (state.centres, squares, np.sqrt(squares), own.sum(axis=0))
            yield (state.centres + state.centres[:, None]) / 2  # where two clusters meet
        yield own.sum()

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterator[Any]:
        """The criterion is added up by cluster, object or variable."""
        points = self._start(self.rules)[0].points
        for state in next(self._paths(replace(self.rules, line="move"))) if is_sum else ():
            gaps = np.abs(points - state.centres[state.clusters])
            gaps = gaps**2 if self.fit.criterion.squared else gaps
            parts = [gaps[state.clusters == cluster] for cluster in range(self.fit.k)]
            if is_near(result, gaps.sum()):
                yield [part.sum() for part in parts]
                yield from (gaps, gaps.sum(axis=0), gaps.sum(axis=1))

    def other_ways(self, answer: Answer) -> Iterator[Way[PassRules]]:
        rows = answer.get("rounds", [])
        partitions = {tuple(sorted(row["clusters"])) for row in rows if "clusters" in row}
        if len(partitions) == 1 and not {"rounds", "distances"} & {*self.working}:
            yield Way(replace(self.rules, line="result"))
        if self.fit.variant in ("macqueen", "hartigan") and not self.options["max_iter"]:
            yield Way(replace(self.rules, line="move"))

    def mistakes(self, rules: PassRules) -> Iterator[Way[PassRules]]:
        for way in self.source.scaling_mistakes(rules.recipe):
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        if len(self.fit.data.columns) > 1:
            power, metric = (1, "cityblock") if rules.power == 2 else (2, "euclidean")
            yield mistaken(
                replace(rules, power=power), "wrong-metric", used=Term(f"metric.{metric}")
            )
        others = [("lloyd", False), ("macqueen", False), ("macqueen", True)]
        if self.fit.criterion.squared:
            others.append(("hartigan", False))
        for variant, running in others:
            if (variant, running) != (rules.variant, rules.running_means):
                timing = {variant, rules.variant} <= {"lloyd", "macqueen"}
                other = replace(rules, variant=variant, running_means=running)
                mix_up = mistaken(
                    other, "centres-wrong-time" if timing else "wrong-variant", rule=self._rule()
                )
                yield rare(mix_up) if variant == "hartigan" else mix_up
        yield from self._wrong_centres(rules)
        for places in (self.places - 1, self.places - 2):
            yield rare(mistaken(replace(rules, places=places, rounds=True), "early-rounding"))

    def _wrong_centres(self, rules: PassRules) -> Iterator[Way[PassRules]]:
        if self.fit.medians:
            yield mistaken(replace(rules, median=None), "mean-for-median")
            yield mistaken(replace(rules, median="unsorted"), "median-unsorted")
            for side in ("lower", "upper"):
                yield mistaken(replace(rules, median=side), "median-of-even")
            return
        if not self.fit.criterion.squared:
            yield mistaken(replace(rules, median="middle"), "median-for-mean")
        for divisor in ("n", "k", "size − 1", "size + 1", "old size"):
            yield mistaken(replace(rules, mean=divisor), "wrong-divisor")
        yield mistaken(replace(rules, mean="with old centre"), "old-centre-counted")

    def solutions(self, rules: PassRules, working: Collection[str]) -> Iterator[Answer]:
        passes = self._start(rules)[0]
        for path in self._paths(rules):
            rows = [self._row(passes, old, new, working) for old, new in pairwise(path)]
            yield {"rounds": rows if {"rounds", "distances"} & {*working} else rows[-1:]}

    def _row(
        self, passes: Passes, old: RoundState, new: RoundState, working: Collection[str]
    ) -> Row:
        members = (np.flatnonzero(new.clusters == c) for c in range(self.fit.k))
        row: Row = {"clusters": [tuple(rows.tolist()) for rows in members]}
        if "distances" in working:
            lengths = np.sqrt(passes.costs(old, slice(None), False)[0].T)
            row["distances"] = {cell: self.rounded(x) for cell, x in np.ndenumerate(lengths)}
        if "centres" in working:
            row["centres"] = {cell: self.rounded(x) for cell, x in np.ndenumerate(new.centres)}
        if "within_ss" in working:
            entry = self._criterion(passes, self.rounded(0), new, new)
            row["within_ss"] = self.rounded(entry.honest[0], entry.places - self.places)
        return row

    def task(self) -> list[Note]:
        start, options = self.fit.start, self.options
        if start.clusters is not None:
            begin = Note(
                "task.start-partition", groups=self.labels.show_all(groups_in(start.clusters))
            )
        elif start.rows:
            begin = Note(
                "task.start-objects", names=", ".join(self.labels.names[row] for row in start.rows)
            )
        else:
            begin = Note(
                "task.start-centres",
                centres=", ".join(map(self._point, self._start(self.rules)[1].centres)),
            )
        method = "task.kmeans" if self.fit.criterion.squared else "task.kmeans-measured"
        notes = [Note(method, k=self.fit.k), *self.source.task(), begin]
        if start.rows and all(map(str.isdigit, self.labels.names)):  # labels may pass for values
            points = map(self._point, self.fit.points[list(start.rows)])
            notes.append(Note("task.start-values", centres=", ".join(points)))
        if self.fit.variant != "lloyd" and start.clusters is None:
            notes.append(
                Note("task.running-means" if options["running_means"] else "task.first-pass")
            )
        notes.append(self._rule())
        if "update" in options and not options["classify_only"]:
            notes.append(Note(f"rule.update-{options['update']}"))
        if self.fit.stopped == "cycle":
            notes.append(Note("task.cycle"))
        if options["max_iter"]:
            notes.append(Note("task.max-iter", count=options["max_iter"]))
        if options["tol"]:
            notes.append(Note("task.tol", share=f"{options['tol']:g}"))
        example = " ".join(self._point(np.arange(len(self.fit.data.columns)) + x) for x in (1.5, 6))
        notes.append(Note("task.ties"))
        if {*self.usual} <= {*self.working}:
            hand_in = Note("task.hand-in.passes", centres=example)
            return [*notes, hand_in, *self.working_to_show(*self.usual)]
        return [*notes, Note("task.hand-in.partition"), *self.working_to_show()]
