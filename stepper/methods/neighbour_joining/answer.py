"""The answer to a neighbour-joining task: its fields, its solutions and its known mistakes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from stepper.homework.form import (
    Answer,
    AnswerForm,
    Cells,
    FormSection,
    ObjectsField,
    Row,
    TableField,
)
from stepper.homework.notes import Note
from stepper.homework.readers.retelling import Retelling
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.rubric import Way, mistaken, rare
from stepper.methods.neighbour_joining.judging import JoiningJudge
from stepper.methods.neighbour_joining.reading import SPELLINGS, JoinReader, retold_joins
from stepper.methods.neighbour_joining.star import JoiningRules, Pair, Star


class JoiningRubric(JoiningJudge):
    spellings = SPELLINGS
    slips = ("stopped-early",)

    def make_form(self) -> AnswerForm:
        one, two = "({column}) = {value}", "({row}, {column}) = {value}"
        sums = Note("form.row-sums")
        join = [
            TableField("sums", part="sums", label=sums, columns="groups", cell="r" + one),
            TableField(
                "q", part="q", rows="groups", columns="groups", shape="upper", cell="Q" + two
            ),
            ObjectsField(
                "pair", label=Note("form.joined-nodes"),
                of="groups", count=2, effect="join", between=" + ",
            ),
            TableField("branches", before=": ", columns="picked", cell="ℓ" + one),
            TableField("matrix", part="matrix", rows="newest", columns="others", cell="d" + two),
        ]  # fmt: skip
        last = TableField("branches", columns="groups", cell="ℓ" + one)
        names = self.trace.data.names
        sections = [
            FormSection("joins", join, len(names) - 3, Note("form.join", n="{n}")),
            FormSection("last", [last], title=Note("form.last-three")),
        ]
        return AnswerForm(names, sections, draw="unrooted")

    def read_text(self, sheet: TypedSheet) -> Answer:
        return self._reader(sheet).read()

    def retold(self, sheet: TypedSheet) -> Answer:
        return retold_joins(Retelling(sheet), self.solution)

    def read_values(self, values: Any) -> Answer:
        return self._reader(TypedSheet("", self.labels)).read_values(values)

    def _reader(self, sheet: TypedSheet) -> JoinReader:
        return JoinReader(sheet, Star(self.source, self.rules))

    def facts(self) -> Iterator[Any]:
        yield from self.source.facts()
        star = Star(self.source, self.rules)
        while True:
            yield from (x[0] / by for x in (star.d, star.sums, star.q) for by in (1, star.factor))
            if len(star.nodes) == 3:
                break
            star = star.joined(*star.best()[0])
        yield from (self.trace.branch_lengths, self.trace.branch_lengths.sum())

    def mistakes(self, rules: JoiningRules) -> Iterator[Way[JoiningRules]]:
        for way in self.source.mistakes(rules.recipe):
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        yield mistaken(replace(rules, choice="closest"), "closest-for-q")
        yield mistaken(replace(rules, choice="largest"), "largest-q")
        yield mistaken(replace(rules, less=0), "wrong-factor", used="n")
        yield rare(mistaken(replace(rules, less=1), "wrong-factor", used="n − 1"))
        yield mistaken(replace(rules, first_n=True), "first-n")
        yield mistaken(replace(rules, branches="equal"), "equal-branches")
        yield mistaken(replace(rules, branches="swapped"), "swapped-branches")
        yield mistaken(replace(rules, branches="zeroed"), "negative-zeroed")
        yield mistaken(replace(rules, update="mean"), "mean-update")
        yield mistaken(replace(rules, update="unhalved"), "unhalved-update")

    def has_ties(self) -> bool:
        """Of four nodes, a pair always ties with the other two. That is no choice."""
        star = Star(self.source, self.rules)
        while len(star.nodes) > 3:
            if len(star.best(rounding=True)) > (2 if len(star.nodes) == 4 else 1):
                return True
            star = star.joined(*star.best()[0])
        return False

    def solutions(self, rules: JoiningRules, working: Collection[str]) -> Iterator[Answer]:
        def going_on(star: Star, rows: list[Row]) -> Iterator[Answer]:
            if len(star.nodes) == 3:
                last = [{"branches": self._lengths(star, *star.nodes)}]
                yield {"joins": rows, "last": last} if rows else {"last": last}
                return
            for pair in star.best():
                after = star.joined(*pair)
                yield from going_on(after, [*rows, self._row(star, pair, after, working)])

        return going_on(Star(self.source, rules), [])

    def restated(self, solution: Answer) -> Iterator[Answer]:
        """With r and Q divided by n − 2."""
        joins = [dict(row) for row in solution.get("joins", [])]
        for done, row in enumerate(joins):
            for name in row.keys() & {"sums", "q"}:
                factor = len(self.labels) - done - 2
                row[name] = {at: self.rounded(x.value / factor) for at, x in row[name].items()}
        yield solution | {"joins": joins}

    def _lengths(self, star: Star, *joined: int) -> Cells:
        return {(0, node): self.rounded(x[0]) for node, x in star.branches(*joined).items()}

    def _row(self, star: Star, pair: Pair, after: Star, working: Collection[str]) -> Row:
        row: Row = {}
        if "sums" in working:
            row["sums"] = {(0, node): self.rounded(star.sums[0, node]) for node in star.nodes}
        if "q" in working:
            row["q"] = {(a, b): self.rounded(star.q[0, a, b]) for a, b in star.pairs}
        row |= {"pair": [star.nodes[node] for node in pair], "branches": self._lengths(star, *pair)}
        if "matrix" in working:
            new, others = pair[0], after.nodes.keys() - pair
            row["matrix"] = {(new, at): self.rounded(after.d[0, new, at]) for at in sorted(others)}
        return row

    def task(self) -> list[Note]:
        rules = (
            Note(f"rule.{rule}") for rule in ("least-q", "neighbour-branches", "neighbour-update")
        )
        closing = [Note("task.ties"), Note("task.hand-in.joins"), *self.working_to_show()]
        return [Note("task.neighbour_joining"), *self.source.task(), *rules, *closing]
