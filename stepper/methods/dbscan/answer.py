"""Marking DBSCAN. The steps are the neighbourhoods, the kinds of object, and the clusters."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from stepper.core.data import Ints
from stepper.core.partitions import by_first_appearance, groups_of
from stepper.homework.form import (
    Answer,
    AnswerForm,
    ChoiceField,
    FormSection,
    Group,
    ObjectsField,
    PartitionField,
    Row,
    first_row,
)
from stepper.homework.notes import Note
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import TraceRubric, Way, mistaken
from stepper.homework.tolerance import NOISE, places_for, rounded, written
from stepper.homework.verdicts import FollowThrough, Verdict, missing, on_strays, right, wrong
from stepper.methods.dbscan.fast import Flags, clusters_near
from stepper.methods.dbscan.reading import KINDS, SPELLINGS, DensityReader, clusters_of

MOST_CARRIED = 2


@dataclass(frozen=True)
class DensityRules:
    recipe: Preparation
    enough: int  # the size of a core object's neighbourhood, the object included
    rounding: int = 0  # which of the student's possible matrices; 0 is the exact one
    strict: bool = False  # a distance equal to ε is outside
    borders: str = "join"  # or they "expand" like core objects, or are "noise"


class DensityRubric(TraceRubric[DensityRules]):
    spellings = SPELLINGS
    slips = ("object-twice", "object-missing")
    usual = ("neighbourhoods", "kinds")

    def prepare(self) -> None:
        self.source = GivenTable(self.trace.arguments, self.tolerance)
        self.rules = DensityRules(self.source.recipe, self.trace.enough)
        self.places = places_for(self.trace.eps)

    def make_form(self) -> AnswerForm:
        data, names = self.trace.data, self.trace.data.names
        near = ObjectsField("neighbours", "", part="neighbourhoods")
        options = [(kind, Note(f"form.{kind}")) for kind in KINDS]
        kind = ChoiceField("kind", "", part="kinds", options=options)
        sections = [
            FormSection("neighbourhoods", [near], len(names), heads=names, before="\nN({head}) = "),
            FormSection("kinds", [kind], len(names), heads=names, before="\n{head}: "),
            FormSection("result", [PartitionField("clusters", noise=Note("form.noise"))]),
        ]
        drawn = data if self.source.is_table else None
        return AnswerForm(names, sections, draw="partition", data=drawn)

    def read_text(self, sheet: TypedSheet) -> Answer:
        return DensityReader(sheet, self._near(self.rules).sum(axis=1), self.rules.enough).read()

    def read_values(self, values: Any) -> Answer:
        return {"result": [{"clusters": clusters_of(self.labels, values)}]}

    def facts(self) -> Iterator[Any]:
        yield from self.source.facts()
        yield from (self._matrices(self.rules)[0], [self.trace.eps, *range(len(self.labels) + 1)])

    def _matrices(self, rules: DensityRules) -> list[Any]:
        """The distances: exact, and as honest rounding may leave them."""
        matrices = self.source.matrices(rules.recipe)
        return [*matrices, *rounded(matrices, self.places)]

    def _near(self, rules: DensityRules) -> Flags:
        matrices = self._matrices(rules)
        limit = self.trace.eps * (1 - NOISE if rules.strict else 1 + NOISE)
        near = matrices[min(rules.rounding, len(matrices) - 1)] <= limit
        return near | np.eye(len(near), dtype=bool)

    def judge(
        self, answer: Answer, rules: DensityRules, follow: FollowThrough
    ) -> Iterator[Verdict]:
        """Each step goes on from the student's own one before."""
        near, names = self._near(rules), self.labels.names
        given = [
            tuple(sorted({row, *sum(own["neighbours"], ())})) if own else None
            for row, own in enumerate(self._rows(answer, "neighbourhoods"))
        ]
        due = [_group(flags) for flags in near]
        show = [f"N({name}) = " for name in names]
        texts = [[g and self.labels.show(g, True) for g in groups] for groups in (given, due)]
        yield from self._on_objects("neighbourhoods", show, *texts)
        for row in self._carried("neighbourhoods", given, due, follow):
            near[row] = np.isin(range(len(near)), given[row] or ())

        is_core = near.sum(axis=1) >= rules.enough
        stated = [own.get("kind") for own in self._rows(answer, "kinds")]
        kinds = _kinds(near, is_core, rules)
        yield from self._on_objects("kinds", [f"{name}: " for name in names], stated, kinds)
        for row in self._carried("kinds", stated, kinds, follow):
            is_core[row] = stated[row] == "core"

        groups = first_row(answer, "result").get("clusters")
        yield self._on_clusters(groups, _open_clusters(near, is_core, rules)).at("result")

    def _carried(
        self, part: str, given: Sequence[Any], due: Sequence[Any], follow: FollowThrough
    ) -> list[int]:
        """The wrong lines that the work goes on from. With many, any clusters might be right."""
        faults = [
            i for i, own in enumerate(given) if own != due[i] and (own or part in self.working)
        ]
        if not follow.allowed or len(faults) > MOST_CARRIED:
            return []
        return [row for row in faults if given[row] and follow.choice(True, False)]

    def _rows(self, answer: Answer, section: str) -> list[Row]:
        return [*answer.get(section, []), *({} for _ in self.labels.names)][: len(self.labels)]

    def _on_objects(
        self, part: str, lines: list[str], given: Sequence[Any], due: Sequence[Any]
    ) -> Iterator[Verdict]:
        """One step with a line for each object. Each slip halves its mark, so luck earns little."""
        asked = part in self.working
        slips = [row for row, own in enumerate(given) if own and own != due[row]]
        blanks = [row for row, own in enumerate(given) if asked and not own]
        if not (asked or any(given)):
            return
        row = (slips or blanks or [next(row for row, own in enumerate(given) if own)])[0]
        before = lines[row]
        hint = Note(f"hint.{part}", name=self.labels.names[row])
        verdict = wrong(before + given[row] if given[row] else "", before + due[row], hint)
        if not slips:
            partial = replace(verdict, status="partial", slip="incomplete")
            verdict = partial if blanks else right(verdict.given)
        credit = 0.5 ** len(slips + blanks) if any(given) else 0.0
        yield replace(verdict, credit=credit, asked=asked).at(part, row)

    def _on_clusters(self, groups: list[Group] | None, choices: list[set[int]]) -> Verdict:
        usual = np.array([min(own) for own in choices])
        expected = self._shown(_with_noise_last(usual))
        if groups is None:
            return missing(expected)
        given = self._shown(groups)
        if strays := on_strays(self.labels, groups, given, expected):
            return strays
        misplaced, taken = [row for row in groups[-1] if choices[row] != {0}], {0}
        for group in sorted(filter(None, groups[:-1]), key=len, reverse=True):
            claims = [number for row in group for number in sorted(choices[row] - taken)]
            taken.add(own := max(claims, key=claims.count, default=-1))
            misplaced += [row for row in group if own not in choices[row]]
        if not misplaced:
            return right(given)
        return wrong(given, expected, Note("hint.look-at", name=self.labels.names[min(misplaced)]))

    def _shown(self, groups: list[Group]) -> str:
        *clusters, noise = (self.labels.show(group, True) for group in groups)
        return " ".join([*clusters, "noise", noise])

    def other_ways(self, answer: Answer) -> Iterator[Way[DensityRules]]:
        ways = (replace(self.rules, rounding=i) for i in range(len(self._matrices(self.rules))))
        return (Way(way) for way in ways if (self._near(way) != self._near(self.rules)).any())

    def mistakes(self, rules: DensityRules) -> Iterator[Way[DensityRules]]:
        yield mistaken(replace(rules, strict=True), "eps-excluded", True)
        if self.trace.counts_itself:
            yield mistaken(replace(rules, enough=rules.enough + 1), "self-not-counted", True)
        else:
            yield mistaken(replace(rules, enough=rules.enough - 1), "self-counted", True)
        yield mistaken(replace(rules, borders="expand"), "border-expanded")
        yield mistaken(replace(rules, borders="noise"), "border-as-noise", True)
        for way in self.source.mistakes(rules.recipe):
            if not way.rules.transposed:  # it lacks most objects, so any lone one would fit
                yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)

    def has_ties(self) -> bool:
        return self.trace.has_shared_border or any(self.other_ways({}))

    def solutions(self, rules: DensityRules, working: Collection[str]) -> Iterator[Answer]:
        near, answer = self._near(rules), Answer()
        is_core = near.sum(axis=1) >= rules.enough
        if "neighbourhoods" in working:
            answer["neighbourhoods"] = [{"neighbours": [(j,) for j in _group(own)]} for own in near]
        if "kinds" in working:
            answer["kinds"] = [{"kind": kind} for kind in _kinds(near, is_core, rules)]
        for numbers in product(*map(sorted, _open_clusters(near, is_core, rules))):
            yield answer | {"result": [{"clusters": _with_noise_last(np.array(numbers))}]}

    def restated(self, solution: Answer) -> Iterator[Answer]:
        """With each object left out of its own neighbourhood, unless it is alone there."""
        if rows := solution.get("neighbourhoods"):
            others = [
                [own for own in row["neighbours"] if own != (i,)] for i, row in enumerate(rows)
            ]
            lists = [{"neighbours": own or [(i,)]} for i, own in enumerate(others)]
            yield solution | {"neighbourhoods": lists}

    def task(self) -> list[Note]:
        fit = self.trace
        counting = "task.counts-itself" if fit.counts_itself else "task.counts-others"
        return [
            Note("task.dbscan", eps=written(fit.eps, 6), least=fit.min_points),
            *self.source.task(),
            Note(counting),
            *self.working_to_show(),
            Note("task.hand-in.noise"),
        ]


def _group(flags: Flags) -> Group:
    return tuple(np.flatnonzero(flags).tolist())


def _kinds(near: Flags, is_core: Flags, rules: DensityRules) -> list[str]:
    is_border = near[is_core].any(axis=0) & (rules.borders != "noise")
    return np.select([is_core, is_border], KINDS[:2], KINDS[2]).tolist()


def _open_clusters(near: Flags, is_core: Flags, rules: DensityRules) -> list[set[int]]:
    """The clusters that each object may be in; {0} for noise."""
    links = np.asarray(near[is_core].any(axis=0)) if rules.borders == "expand" else is_core
    numbers = np.zeros(len(near), np.intp)
    components = connected_components(near[np.ix_(links, links)], directed=False)[1]
    numbers[links] = by_first_appearance(components) + 1
    return [
        {int(numbers[row])}
        if links[row] or rules.borders == "noise"
        else clusters_near(np.flatnonzero(near[:, row]), links, numbers) or {0}
        for row in range(len(near))
    ]


def _with_noise_last(numbers: Ints) -> list[Group]:
    noise, *clusters = (tuple(group.tolist()) for group in groups_of(numbers))
    return [*clusters, noise]
