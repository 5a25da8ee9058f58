"""Marking k-medoids. A step is a set of medoids with its cost, and the last is the clusters."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormSection,
    Group,
    NumberField,
    ObjectsField,
    PartitionField,
    Row,
    first_row,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.partitions import check_sums
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet, is_near
from stepper.homework.readers.values import partition_of
from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric, Way, mistaken
from stepper.homework.tolerance import as_typed, places_for, rounded, written
from stepper.homework.verdicts import (
    Entry,
    FollowThrough,
    Verdict,
    missing,
    on_choice_and_number,
    on_entry,
    on_strays,
    right,
    spare,
    wrong,
)
from stepper.methods.kmedoids.choices import Choices, MedoidRules
from stepper.methods.kmedoids.reading import SPELLINGS, read_rounds, retold_rounds


class MedoidsRubric(TraceRubric[MedoidRules]):
    spellings = SPELLINGS
    slips = ("object-twice", "object-missing", "stopped-early")
    usual = ("rounds",)

    def prepare(self) -> None:
        self.source = GivenTable(self.trace.arguments, self.tolerance)
        self.places = places_for(self.trace.distances)
        self.rules = MedoidRules(self.source.recipe, self.trace.variant)
        self.by_values = self.trace.data if self.source.is_table else None
        self._rounds = len(next(self._choices(self.rules).runs()))

    @cached_property
    def out_of(self) -> int:  # type: ignore[override]
        return self._rounds + 1 if "rounds" in self.working else 1

    def _choices(self, rules: MedoidRules) -> Choices:
        distances = self.source.matrices(rules.recipe)[0]
        is_exact = not rules.recipe.scale and np.allclose(
            distances, rounded(distances, self.places)
        )
        unit = 0.0 if is_exact else self.tolerance.blur * 10.0**-self.places
        return Choices(self.trace, distances, rules, unit)

    def make_form(self) -> AnswerForm:
        data, k = self.trace.data, self.trace.k
        medoids = ObjectsField("medoids", "\nmedoids ", part="rounds", count=k)
        fields = [medoids, NumberField("cost", ": E = ", part="rounds")]
        sections = [
            FormSection("rounds", fields, None, Note("form.medoids-row", n="{n}")),
            FormSection("result", [PartitionField("clusters", clusters=k)]),
        ]
        drawn = data if self.source.is_table else None
        return AnswerForm(data.names, sections, draw="partition", data=drawn)

    def read_text(self, sheet: TypedSheet) -> Answer:
        return read_rounds(sheet, self.trace.k)

    def retold(self, sheet: TypedSheet) -> Answer:
        solution, choices = next(self.solutions(self.rules, ["rounds"])), self._choices(self.rules)
        sets = [tuple(sum(row["medoids"], ())) for row in solution["rounds"]]
        earlier = [own for medoids in sets for own in next(iter(choices.partitions(medoids)))]
        check_sums(sheet, {"cost": self._costs_of})
        solution["rounds"] = solution["rounds"][0 if self.working else -1 :]
        return retold_rounds(Retelling(sheet), solution, earlier + sets[:-1])

    def _costs_of(self, rows: list[int]) -> list[float]:
        """With these objects as a cluster, or as the medoids."""
        near = self.trace.distances[rows]
        return [
            near[:, rows].sum(axis=1).min(),
            near.min(axis=0).sum() * (len(rows) == self.trace.k),
        ]

    def read_values(self, values: Any) -> Answer:
        return {"result": [{"clusters": partition_of(self.labels, values)}]}

    def facts(self) -> Iterator[Any]:
        yield from self.source.facts()
        yield from self._choices(self.rules).costs_met()
        near = self.trace.distances[list(self.trace.history[-1])]
        yield from (near.min(axis=0).mean(), np.bincount(near.argmin(axis=0), near.min(axis=0)))

    def terms_of(self, result: Numeral, is_sum: bool) -> Iterator[Any]:
        """A cost is added up by object or by cluster."""
        for medoids in self.trace.history if is_sum else ():
            near = self.trace.distances[list(medoids)]
            if is_near(result, (terms := near.min(axis=0)).sum()):
                yield from ([0, *terms], np.bincount(near.argmin(axis=0), terms))

    def _line(self, medoids: Group, cost: str) -> str:
        return f"{self.labels.show(medoids, True)}: {cost}".removesuffix(": ")

    def judge(self, answer: Answer, rules: MedoidRules, follow: FollowThrough) -> Iterator[Verdict]:
        choices, asked = self._choices(rules), "rounds" in self.working
        path, is_astray = list[Group](), False
        for number, row in follow.rows(answer.get("rounds", [])):
            medoids = tuple(sorted(sum(row.get("medoids", []), ())))
            if len(set(medoids)) != self.trace.k:
                continue
            runs, done = list(choices.runs(path)), len(path)
            due = list(dict.fromkeys(run[done] for run in runs if len(run) > done))
            if medoids in path:  # said again, perhaps to show that nothing helps
                if "cost" not in row:
                    continue
                verdict = replace(self._on_cost(choices, medoids, row, False), asked=False)
                if verdict.right or not due or follow.choice(True, False):
                    yield (spare(verdict) if is_astray else verdict).at("rounds", number)
                    continue
            # Medoids that were left out are passed over, if a right run leads on to these.
            leading = (run[done : run.index(medoids) + 1] for run in runs if medoids in run[done:])
            run, is_spare = min(leading, key=len, default=[]), is_astray and done >= self._rounds
            if len(run) == 1 or (run and follow.choice(True, False)):
                if asked:
                    yield from (self._missing(choices, skipped) for skipped in run[:-1])
                is_choice = bool(path or run[1:]) or not choices.is_start_given
                verdict = self._on_cost(choices, medoids, row, is_choice and asked)
                path += run
            else:
                verdict = self._wrong_medoids(choices, path, medoids, row)
                if not (made := follow.step(None if medoids in path else medoids, due)):
                    yield replace(verdict, asked=False).at("rounds", number)
                    continue
                path, is_astray = [*path, made], True
            verdict = replace(verdict, asked=asked and len(path) <= self._rounds)
            yield (spare(verdict) if is_spare else verdict).at("rounds", number)
        runs = list(choices.runs(path))
        if asked and path not in runs:
            rest = runs[0][len(path) : self._rounds if is_astray else None]  # a slip adds no rounds
            yield from (self._missing(choices, medoids) for medoids in rest)
        elif path and path not in runs:  # working need not be given, but must not end on the way
            yield replace(self._missing(choices, runs[0][-1]), asked=False)
        ends = [run[-1] for run in [*runs, *choices.runs()]]
        groups = first_row(answer, "result").get("clusters")
        yield self._on_clusters(choices, groups, ends).at("result")

    def _missing(self, choices: Choices, medoids: Group) -> Verdict:
        return missing(self._line(medoids, written(choices.cost(medoids), self.places)))

    def _wrong_medoids(
        self, choices: Choices, path: list[Group], medoids: Group, row: Row
    ) -> Verdict:
        due = next(choices.runs(path))[: len(path) + 1][-1]
        hint = Note(f"rule.{self.trace.variant}" if path else "hint.first-medoids")
        given = self._line(medoids, as_typed(row.get("cost"), self.places))
        return wrong(given, self._missing(choices, due).expected, hint)

    def _on_cost(self, choices: Choices, medoids: Group, row: Row, earned: bool) -> Verdict:
        given = self._line(medoids, as_typed(row.get("cost"), self.places))
        expected, terms = self._missing(choices, medoids).expected, choices.terms(medoids)
        if "cost" not in row:
            if "rounds" not in self.working:
                return right(given)
            blank = on_choice_and_number(Verdict("right", given, expected), None, earned)
            return replace(blank, hint=Note("hint.left-out", cell="E"))
        honest = [terms.sum(), rounded(terms, self.places).sum()]
        margin = len(terms) * self.margin if self.rules.recipe.scale else 0.0
        entry = Entry("E", row["cost"], honest, self.places, margin)
        number = on_entry(entry, given, expected, Note("hint.cost"))
        working = " + ".join(written(term, self.places) for term in terms[:30])
        number = replace(number, working=(working,) if len(terms) <= 30 else ())
        return on_choice_and_number(right(given), number, earned)

    def _on_clusters(
        self, choices: Choices, groups: list[Group] | None, ends: list[Group]
    ) -> Verdict:
        expected = self.labels.show_all(next(choices.partitions(ends[0])))
        if groups is None:
            return missing(expected)
        given = self.labels.show_all(groups)
        if strays := on_strays(self.labels, groups, given, expected):
            return strays
        misplaced = [choices.misplaced(groups, medoids) for medoids in ends]
        if not all(misplaced):
            return right(given)
        return wrong(given, expected, Note("hint.look-at", name=self.labels.names[misplaced[0][0]]))

    def mistakes(self, rules: MedoidRules) -> Iterator[Way[MedoidRules]]:
        for way in self.source.mistakes(rules.recipe):
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        rule = Note(f"rule.{rules.variant}")
        if rules.variant == "pam":
            yield mistaken(replace(rules, variant="any gain"), "not-best-swap")
        other = "alternate" if rules.variant == "pam" else "pam"
        yield mistaken(replace(rules, variant=other), "other-medoid-rule", rule=rule)

    def has_ties(self) -> bool:
        choices = self._choices(self.rules)
        first, *others = islice(choices.runs(), 2)
        return bool(others) or len(list(islice(choices.partitions(first[-1]), 2))) > 1

    def solutions(self, rules: MedoidRules, working: Collection[str]) -> Iterator[Answer]:
        choices = self._choices(rules)
        for run in choices.runs():
            rows = [
                {
                    "medoids": [(row,) for row in medoids],
                    "cost": self.rounded(choices.cost(medoids)),
                }
                for medoids in run
            ]
            for groups in choices.partitions(run[-1]):
                result = {"result": [{"clusters": groups}]}
                yield {"rounds": rows, **result} if "rounds" in working else result

    def task(self) -> list[Note]:
        fit, start = self.trace, self.trace.arguments["objects"]
        notes = [Note("task.kmedoids", k=fit.k), *self.source.task()]
        notes.append(
            Note("task.start-medoids", names=", ".join(start)) if start else Note("task.build")
        )
        if (rounds := fit.arguments["max_iter"]) != 0:
            notes.append(Note(f"rule.{fit.variant}"))
        if rounds:
            notes.append(Note("task.most-rounds", count=rounds))
        return [*notes, Note("task.ties"), *self.working_to_show(), Note("task.hand-in.partition")]
