"""The answer to a test of distances: yes, or no with any group that fails."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from stepper.homework.form import (
    Answer,
    AnswerForm,
    Cells,
    ChoiceField,
    FormSection,
    Group,
    ObjectsField,
    TableField,
    as_cells,
    first_row,
)
from stepper.homework.notes import Note, Unreadable
from stepper.homework.numerals import Numeral, numeral
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.wording import DISTANCE
from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric, Way, mistaken
from stepper.homework.tolerance import NOISE, match, places_for, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict, missing, right, together, wrong
from stepper.methods.tree_condition.trace import SIZES

NO = (
    r"(?i)\b(?:no[nt]?|false|\w+n't|fail\w*|violat\w*|break\w*|ne|nen[íi]|nejsou|neplat\w*|poru[šs]\w*"
    r"|nein|nicht|verletz\w*|nie|narusz\w*)\b|[不否]"
)
YES = (
    r"(?i)\b(?:yes|true|holds?|satisf\w*|additiv\w*|ultrametr\w*|ano|plat[íi]|aditivn\w*|ja|gilt|tak"
    r"|addytywn\w*)\b|是|成立|满足"
)
SPELLINGS = {"d": DISTANCE}
OPENING = (
    r"(?i)\W*(?:(?P<yes>yes|true|ano|ja|tak|是的?)|no|false|ne|nein|nie|否|不是)\s*(?:[^\w\s]|$)"
)


class ConditionRubric(TraceRubric[int]):
    """The rules are how many of the three values must be equal."""

    spellings = SPELLINGS
    usual = ("values",)  # without them, a guess would often be right

    def prepare(self) -> None:
        self.source, self.rules = GivenTable(self.trace.arguments, self.tolerance), 2
        self.size, self.places = SIZES[self.trace.condition], places_for(self.trace.values)
        self.symbol = "d" if self.size == 3 else "Σd"

    def make_form(self) -> AnswerForm:
        options = [("no", Note("form.no")), ("yes", Note("form.yes"))]
        holds = ChoiceField("holds", label=Note("form.condition-holds"), options=options)
        group = ObjectsField("group", label=Note("form.tested-group"), count=self.size)
        values = TableField(
            "values", f"\n{self.symbol} = ", "", "values", Note("form.compared"), columns=[""] * 3
        )
        sections = [FormSection("result", [holds]), FormSection("failure", [group, values])]
        return AnswerForm(self.trace.data.names, sections)

    def read_text(self, sheet: TypedSheet) -> Answer:
        """The first line that names just enough objects gives the group."""
        groups = []
        for tokens in (own.as_numbers() for _, own in sheet.sentences):
            named = tokens.flat.only("o" if tokens.has("=") else "on")
            for own in named, [token for token in tokens.flat if token.kind == "o"]:
                if len(rows := {row for token in own for row in token.members}) == self.size:
                    groups.append(tuple(sorted(rows)))
            sheet.take(token for token in tokens.flat if token.members)
        openings = filter(None, (re.match(OPENING, line) for line in sheet.text.splitlines()))
        if len({bool(each["yes"]) for each in openings}) > 1:
            raise Unreadable("yes-or-no")
        if opening := re.match(OPENING, sheet.text):
            holds = bool(opening["yes"])
        elif re.search(YES, sheet.text) or re.search(NO, sheet.text) or groups:
            holds = bool(re.search(YES, sheet.text)) and not re.search(NO, sheet.text)
            if holds or not groups:
                sheet.guess("yes-or-no")
        else:
            raise Unreadable("yes-or-no")
        if len(set(groups)) > 1 and not holds:  # the others may be groups that passed
            raise Unreadable("one-group")
        if not (holds or groups) and any(t.members for _, own in sheet.sentences for t in own.flat):
            raise Unreadable("one-group")
        if "values" not in self.working or not groups:
            return _answer(holds, groups[0] if groups and not holds else ())
        # The three values may stand anywhere in the working, so they are looked for.
        numbers = filter(None, map(numeral, re.findall(r"\d+(?:[.,]\d+)?", sheet.text)))
        typed, found = list(numbers), []
        for value in self._values(groups[0]):
            found += [x for x in typed if match(x, [value], self.places, self._slack)][:1]
        if len(found) < 3 and typed:
            sheet.skipped.append(Unreadable("how-many", found=len(found), count=3))
        return _answer(holds, groups[0], found)

    def read_values(self, values: Any) -> Answer:
        """True or False, or the labels of a group that fails."""
        if isinstance(values, bool | np.bool_):
            return _answer(bool(values), ())
        if len(rows := set(self.labels.group(values))) != self.size:
            raise Unreadable("one-group")
        return _answer(False, tuple(sorted(rows)))

    def facts(self) -> Iterator[Any]:
        yield from (*self.source.facts(), self.trace.distances, self.trace.values)

    @cached_property
    def _sorted(self) -> Any:
        return np.sort(self.trace.values)

    def _failing(self, rules: int) -> Any:
        return self._sorted[:, -1] - self._sorted[:, -rules] > NOISE * self._sorted[:, -1]

    def _place(self, group: Sequence[int]) -> int:
        return int((self.trace.groups == group).all(axis=1).argmax())

    def _values(self, group: Sequence[int]) -> list[float]:
        return list(self._sorted[self._place(group)])

    @property
    def _slack(self) -> float:
        """A value may be the sum of two rounded distances."""
        return self.margin * (4 if self.source.recipe.scale else 2)

    def judge(self, answer: Answer, rules: int, follow: FollowThrough) -> Iterator[Verdict]:
        """The values earn the mark, and only with a right answer."""
        row = first_row(answer, "failure")
        group = sorted({*sum(row.get("group", []), ())})
        verdict = self._on_claim(first_row(answer, "result").get("holds"), group, rules)
        if verdict.right and len(group) == self.size:
            for values in self._on_values(group, row.get("values", {})):
                verdict = values if values.asked else together(verdict, values)
                verdict = verdict.at("failure")
        elif verdict.right and "values" in self.working:
            hint = Note("hint.compared")
            verdict = replace(verdict, status="partial", credit=0.0, hint=hint, slip="incomplete")
        yield verdict

    def _on_claim(self, holds: str | None, group: list[int], rules: int) -> Verdict:
        failing = self._failing(rules)
        given = "yes" if holds == "yes" else f"no: {self.labels.show(group)}" if group else "no"
        first = self.labels.show(self.trace.groups[failing.argmax()])
        expected = f"no: {first}" if failing.any() else "yes"
        if holds is None:
            return missing(expected, "incomplete").at("result")
        if holds == "yes":
            verdict = wrong(given, expected, Note("hint.group-fails"))
            return (verdict if failing.any() else right(given)).at("result")
        if len(group) != self.size:
            status, slip = ("partial", "incomplete") if failing.any() else ("wrong", None)
            hint = Note("hint.name-the-group")
            return Verdict(status, given, expected, 0.0, hint, slip=slip).at("failure")
        if failing[self._place(group)]:
            return right(given).at("failure")
        height = written(max(self._values(group)), self.places)
        return wrong(given, expected, Note("hint.group-passes", height=height)).at("failure")

    def _on_values(self, group: list[int], cells: Cells) -> list[Verdict]:
        """They may come in any order."""

        def judged(values: Sequence[float]) -> list[Verdict]:
            def entry(cell: tuple[int, int], number: Numeral) -> Entry:
                return Entry(self.symbol, number, [values[cell[1]]], self.places, self._slack)

            return self.on_table(
                "values", cells, [(0, j) for j in range(3)], entry, "hint.compared"
            )

        orders = map(judged, permutations(self._values(group)))
        return max(orders, key=lambda verdicts: sum(verdict.credit for verdict in verdicts))

    def mistakes(self, rules: int) -> Iterator[Way[int]]:
        yield mistaken(3, "all-three-equal")

    def solutions(self, rules: int, working: Collection[str]) -> Iterator[Answer]:
        failing = self._failing(rules)
        holds = not failing.any()
        if holds and "values" not in working:
            yield _answer(True, ())
            return
        for group in self.trace.groups[failing | holds].tolist():
            values = self._values(group) if "values" in working else []
            yield _answer(holds, tuple(group), list(map(self.rounded, values)))

    def task(self) -> list[Note]:
        name = self.trace.condition
        rule, closing = Note(f"rule.{name}"), Note("task.hand-in.condition")
        return [Note(f"task.{name}"), *self.source.task(), rule, closing, *self.working_to_show()]


def _answer(holds: bool, group: Group, values: Sequence[Numeral] = ()) -> Answer:
    answer: Answer = {"result": [{"holds": "yes" if holds else "no"}]}
    if group:
        answer["failure"] = [{"group": [(row,) for row in group]}]
    if values:
        answer["failure"][0]["values"] = as_cells(values, 3)
    return answer
