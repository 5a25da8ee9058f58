"""Options that are a method's own answers: dendrograms, partitions, and the cuts of trees."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement, islice, permutations
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.core.errors import InputError
from stepper.core.method import Result
from stepper.homework.check import Checker
from stepper.homework.choices.lineup import NEAR_MISS, Candidate, Lineup
from stepper.homework.exchange import Json, answer_from_json, answer_to_json
from stepper.homework.form import Answer, NumberField, OwnClusters, PartitionField
from stepper.homework.notes import Note, localised
from stepper.homework.printing import NOISE_WORD
from stepper.registry import METHODS
from stepper.scene.panels import Label
from stepper.scene.plots import Axis, Lines, Plot

Join = tuple[list[int], list[int], float]  # two clusters, and the height at which they meet
CLEAR = 0.15  # the share of their height by which two trees must differ somewhere
MOST_PATHS = 200  # through the ties of a task


def lineup_for(checker: Checker) -> Lineup:
    """Not for lists of numbers: a mistake changes few, so a vote among the options would tell."""
    method = METHODS[checker.right.method]
    if method.lineup:
        lineup: Lineup = method.part(method.lineup)(checker)
        return lineup
    if method.result is Result.ROOTED_TREE:
        return Dendrograms(checker) if checker.cut == (None, None) else Cuts(checker)
    if method.result.has_labels:
        return Partitions(checker)
    raise InputError(f"choices is for dendrograms, partitions and mixtures, not for {method.name}.")


def _right_answers(checker: Checker) -> list[Json]:
    rubric = checker.rubric
    paths = islice(rubric.solutions(rubric.rules, rubric.working), MOST_PATHS)
    return [answer_to_json(path) for path in paths]


def _mistaken_answers(checker: Checker) -> Iterator[Candidate]:
    for found in checker.mistaken_answers():
        yield Candidate(found["answer"], found["mistake"], found["message"])


class Dendrograms(Lineup):
    """A value lists a tree's joins from the leaves up."""

    question = Note("task.which.tree")

    def right(self) -> list[list[Join]]:
        return [self._joins(answer) for answer in _right_answers(self.checker)]

    def wrong(self) -> Iterator[Candidate]:
        # A branch that runs downwards would be ruled out without any working.
        may_invert = self._inverts(self._joins(self.checker.solution()))
        for candidate in _mistaken_answers(self.checker):
            joins = self._joins(candidate.value)
            if self._rises(joins).max() > 0 and (may_invert or not self._inverts(joins)):
                yield candidate._replace(value=joins)

    def _joins(self, value: Json) -> list[Join]:
        form, joins = self.checker.rubric.form, []
        answer: Answer = answer_from_json(form, value)
        for section in form.sections:
            steps = [field.name for field in section.fields if getattr(field, "effect", None)]
            heights = [field.name for field in section.fields if isinstance(field, NumberField)]
            for row in answer.get(section.name, []) if steps else ():
                left, right = sorted(map(list, row[steps[0]]))
                joins.append((left, right, row[heights[0]].value))
        return joins[::-1] if form.start == "together" else joins

    def _foot(self, joins: list[Join]) -> float:
        """Where the leaves stand. Similarities fall from there."""
        if not self.checker.rubric.form.falling:
            return 0
        heights = [height for *_, height in joins]
        return 1 if max(heights) <= 1 else max(heights) + 0.2 * float(np.ptp(heights))

    def _rises(self, joins: list[Join]) -> Floats:
        sign = -1 if self.checker.rubric.form.falling else 1
        return sign * (np.array([height for *_, height in joins]) - self._foot(joins))

    def _inverts(self, joins: list[Join]) -> bool:
        return bool((np.diff(self._rises(joins), prepend=0) < 0).any())

    def _shape(self, joins: list[Join]) -> Floats:
        """The height at which each two objects meet, as a share of the whole."""
        shape, rises = np.zeros((len(joins) + 1,) * 2), self._rises(joins)
        for (left, right, _), rise in zip(joins, rises, strict=True):
            shape[np.ix_(left, right)] = rise / (rises.max() or 1)
        return shape + shape.T

    def difference(self, one: list[Join], other: list[Join]) -> float:
        return float(np.abs(self._shape(one) - self._shape(other)).max() / CLEAR)

    def shown(self, values: Sequence[list[Join]]) -> list[Plot]:
        return [self._plot(joins) for joins in values]

    def _plot(self, joins: list[Join]) -> Plot:
        names, foot = self.checker.rubric.labels.names, self._foot(joins)
        leaves = {row: [row] for row in range(len(names))}  # each cluster's, by its first object
        for left, right, _ in joins:
            leaves[left[0]] += leaves.pop(right[0])
        tops, links = {row: (float(at), foot) for at, row in enumerate(leaves[0])}, []
        for left, right, height in joins:
            a, b = tops[left[0]], tops[right[0]]
            links.append([a, (a[0], height), (b[0], height), b])
            tops[left[0]] = (a[0] + b[0]) / 2, height
        top = max((height for *_, height in joins), key=lambda height: abs(height - foot))
        across = Axis.named([Label(names[row]) for row in leaves[0]])
        up = Axis(foot, foot + 1.08 * (top - foot or 1))
        plot = Plot("tree", "", across, up, [Lines(np.array(links), "ink")])
        return plot.sideways() if len(names) * (max(map(len, names)) + 1) > 26 else plot


class Partitions(Lineup):
    """A value lists the clusters that the method ends with, and last any noise."""

    question = Note("task.which.answer")

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self.section, self.field = next(
            (section.name, field)
            for section in checker.rubric.form.sections
            for field in section.fields
            if isinstance(field, PartitionField) and field.part is None
        )

    def _clusters(self, answer: Json) -> list[list[int]]:
        clusters: list[list[int]] = answer[self.section][-1][self.field.name]
        if self.field.ordered:
            return clusters
        # In the method's own order, the first cluster might be that of the first centre.
        count = len(clusters) - bool(self.field.noise)
        return [*sorted(clusters[:count]), *clusters[count:]]

    def right(self) -> list[Any]:
        return [self._clusters(answer) for answer in _right_answers(self.checker)]

    def wrong(self) -> Iterator[Candidate]:
        for candidate in _mistaken_answers(self.checker):
            clusters = self._clusters(candidate.value)
            if all(clusters[:-1] if self.field.noise else clusters):
                yield candidate._replace(value=clusters)

    def near_misses(self, value: list[list[int]]) -> Iterator[Candidate]:
        """With one object moved. Compact clusters come first, as no glance rules them out."""
        form, message = self.checker.rubric.form, Note(f"mistake.{NEAR_MISS}").say(self.words)
        count, found = len(value) - bool(self.field.noise), []
        for source, target in permutations(range(len(value)), 2):
            for row in value[source]:
                moved = [[other for other in own if other != row] for own in value]
                moved[target] = sorted([*moved[target], row])
                is_in_order = [*chain(*moved)] == [*chain(*value)]
                if all(moved[:count]) and (is_in_order or not self.field.ordered):
                    found.append([*sorted(moved[:count]), *moved[count:]])
        if form.data is not None:
            points = form.data.values
            found.sort(key=lambda own: sum(len(c) * points[c].var(axis=0).sum() for c in own if c))
        return (Candidate(clusters, NEAR_MISS, message) for clusters in found)

    def difference(self, one: Any, other: Any) -> float:
        """The pairs that share a cluster in only one of them."""
        return len(self._pairs(one) ^ self._pairs(other))

    def _pairs(self, clusters: list[list[int]]) -> set[tuple[int, ...]]:
        clusters = clusters[:-1] if self.field.noise else clusters
        return {two for own in clusters for two in combinations_with_replacement(sorted(own), 2)}

    def shown(self, values: Sequence[Any]) -> list[str]:
        answers = ({self.section: [{self.field.name: value}]} for value in values)
        names = self.checker.rubric.labels.names
        texts = [localised(self.checker.write(answer), self.words, names) for answer in answers]
        if noise := self.field.noise:
            return [text.replace(NOISE_WORD + "{", noise.say(self.words) + " {") for text in texts]
        return texts


class Cuts(Partitions):
    """The wrong ones are the cuts of mistaken trees."""

    def wrong(self) -> Iterator[Candidate]:
        tree, k = self.checker.right, self.checker.cut[0] or 0
        for candidate in Dendrograms(Checker(tree, language=self.words.language)).wrong():
            clusters = OwnClusters(len(tree.data))
            for left, right, _ in candidate.value[: len(tree.data) - k]:
                clusters.join([tuple(left), tuple(right)])
            yield candidate._replace(value=[list(cluster) for cluster in clusters])
