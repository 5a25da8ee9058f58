"""Marking a plain result: a table, a partition, some labels or a word."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, as_data, is_list
from stepper.core.errors import InputError
from stepper.homework.exchange import Json
from stepper.homework.form import (
    Answer,
    AnswerForm,
    FormField,
    FormSection,
    Group,
    PartitionField,
    TableField,
    TextField,
)
from stepper.homework.keys import choice_key
from stepper.homework.notes import Note, Unreadable, localised
from stepper.homework.numerals import Numeral
from stepper.homework.one_number import Expected, OneNumber
from stepper.homework.plain_result import PlainResult
from stepper.homework.readers.labels import Labels
from stepper.homework.readers.matrices import typed_table
from stepper.homework.readers.partitions import typed_partition
from stepper.homework.readers.sheet import TypedSheet
from stepper.homework.readers.values import partition_of, table_of
from stepper.homework.readers.wording import JOINING, PUNCTUATION
from stepper.homework.tolerance import NOISE, places_for
from stepper.homework.verdicts import (
    Entry,
    Verdict,
    on_strays,
    right,
    wrong,
)
from stepper.language.words import Words
from stepper.registry import METHODS
from stepper.results.hierarchy import Hierarchy
from stepper.scene.questions import AskChoice, AskNumber, Question


class NumberTable(PlainResult):
    def __init__(self, table: Data) -> None:
        self.table, self.places, self.labels = table, places_for(table.values), Labels.of(table)
        self.width = len(table.columns)
        self.hand_in = "rows" if self.width > 1 else "numbers"

    def field(self) -> FormField:
        columns, between = (self.table.variables, "\n") if self.width > 1 else ([""], ", ")
        return TableField("result", rows=self.table.names, columns=columns, between=between)

    def typed(self, sheet: TypedSheet) -> Any:
        return typed_table(sheet, self.width)

    def given(self, values: Any) -> Any:
        return table_of(values, self.table.names, self.table.variables, self.width)

    def verdict(self, value: Any, rules: None) -> Verdict:
        table, margin = self.table, 0.5 * 10.0**-self.places

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            column = f", {table.variables[cell[1]]}" if self.width > 1 else ""
            name = f"[{table.names[cell[0]]}{column}]"
            return Entry(name, number, [table.values[cell]], self.places, margin)

        cells = set(np.ndindex(table.values.shape))
        return self.on_table(None, value, cells, entry, "hint.entry")[0]

    def right_value(self) -> Any:
        return {cell: self.rounded(value) for cell, value in np.ndenumerate(self.table.values)}


class AnyPartition(PlainResult):
    """Any of the `right` partitions, in any order and under any numbering."""

    hand_in = "partition"

    def __init__(
        self, names: Sequence[str], right: Sequence[Any], data: Data | None = None
    ) -> None:
        self.labels, self.by_values = Labels(names) if data is None else Labels.of(data), data
        self.right = [sorted(partition_of(self.labels, partition)) for partition in right]

    def field(self) -> FormField:
        return PartitionField("result", label=Note("form.clusters"))

    def make_form(self) -> AnswerForm:
        sections = [FormSection("result", [self.field()])]
        return AnswerForm(self.labels.names, sections, draw="partition")

    def typed(self, sheet: TypedSheet) -> list[Group]:
        return typed_partition(sheet)

    def given(self, values: Any) -> list[Group]:
        return partition_of(self.labels, values)

    def verdict(self, value: list[Group], rules: None) -> Verdict:
        groups = [group for group in value if group]
        given, expected = self.labels.show_all(groups), self.labels.show_all(self.right[0])
        if sorted(groups) in self.right:
            return right(given)
        if strays := on_strays(self.labels, groups, given, expected):
            return strays
        if len(groups) == len(self.right[0]):
            row = min((_out_of_place(groups, own) for own in self.right), key=len)[0]
            return wrong(given, expected, Note("hint.look-at", name=self.labels.names[row]))
        # One level up or down a tree, one cluster gives way to two and the others stay.
        near = any(len(set(groups) ^ set(own)) == 3 for own in self.right)
        hint = Note("hint.clusters-asked", count=len(self.right[0]))
        return wrong(given, expected, hint, "cut-off-by-one" if near else None)

    def right_value(self) -> list[Group]:
        return self.right[0]

    def solutions(self, rules: None, working: Collection[str]) -> Iterator[Answer]:
        return ({"result": [{"result": partition}]} for partition in self.right)

    def key(self, words: Words) -> Json:
        names, values = list(self.labels.names), [list(map(list, own)) for own in self.right]
        shown = localised(self.labels.show_all(self.right[0]), words, names)
        return choice_key("partition", values, shown, words, objects=names)


def _out_of_place(groups: list[Group], model: list[Group]) -> list[int]:
    """The objects that must move, once each group is paired with the model's likest."""
    from scipy.optimize import linear_sum_assignment

    shared = np.array([[len(set(own) & set(other)) for other in model] for own in groups])
    pairs = zip(*linear_sum_assignment(-shared), strict=True)
    return sorted(row for i, j in pairs for row in groups[i] if row not in model[j]) or [0]


class SomeNames(PlainResult):
    """One word or label, or several in any order. Case and spacing do not count."""

    def __init__(self, names: Any) -> None:
        self.labels = Labels(sorted(map(str, names)))
        self.hand_in = "names" if len(self.labels) > 1 else "name"

    def field(self) -> FormField:
        return TextField("result")

    def make_form(self) -> AnswerForm:
        return AnswerForm([], [FormSection("result", [self.field()])])

    def typed(self, sheet: TypedSheet) -> str:
        sheet.read_each(sheet.take)
        return self.given(sheet.text)

    def given(self, values: Any) -> str:
        text = ", ".join(map(str, values)) if is_list(values) else str(values)
        if not text.strip(" .,"):
            raise Unreadable("no-steps")
        return " ".join(text.split())

    def _names(self, text: str) -> set[str]:
        text = text.translate(PUNCTUATION).casefold().strip(" .")
        text = re.sub(r"^[({\[]([^(){}\[\]]*)[)}\]]$", r"\1", text)
        known = [name.casefold() for name in self.labels.names]
        if len(known) == 1:
            return {re.sub(r"^(?:the |(?:cluster|object|group) (?=\w+$))", "", text.strip())}
        spaced = any(" " in name for name in known)
        names = re.split(r"[,;+&]| and " if spaced else r"[,;+&\s]", text)
        names = [name.strip().removeprefix("the ") for name in names]
        return {n for n in names if n and (n in known or not re.fullmatch(JOINING, n))}

    def verdict(self, value: str, rules: None) -> Verdict:
        if self._names(value) == self._names(expected := self.right_value()):
            return right(value)
        return wrong(value, expected, Note("hint.names"))

    def right_value(self) -> str:
        return ", ".join(self.labels.names)

    def key(self, words: Words) -> Json:
        names = list(self.labels.names)
        if len(names) == 1:
            return choice_key("choice", names, names[0], words)
        rows = [list(range(len(names)))]
        return choice_key("objects", rows, words.listed(names), words, objects=names)


def question_key(question: Question, names: Sequence[str], words: Words) -> Json:
    """The key to a frame's question."""
    if isinstance(question, AskNumber):
        return OneNumber(float(question.value)).key(words)
    if isinstance(question, AskChoice):
        return choice_key("choice", question.right, question.right[0], words)
    sets = [[row for row, name in enumerate(names) if name in own] for own in question.right]
    shown = words.listed(names[row] for row in sets[0])
    return choice_key("objects", sets, shown, words, objects=list(names))


def result_rubric(result: Any) -> PlainResult:
    """The rubric for a right answer that is not a trace."""
    if isinstance(result, bool | np.bool_):
        raise InputError("Give the right answer as a word, such as 'yes', not as True or False.")
    if isinstance(result, Real | Expected):
        return OneNumber(result)
    if isinstance(result, str):
        return SomeNames([result])
    if isinstance(result, pd.Series) and result.name == "cluster":
        data = as_data(result)
        return AnyPartition(data.names, [result.to_numpy()])
    if isinstance(result, set | frozenset):
        return SomeNames(result)
    if isinstance(result, list | tuple | pd.Index) and len(result):
        if all(isinstance(item, str) for item in result):
            return SomeNames(result)
        if all(is_list(group) and all(isinstance(name, str) for name in group) for group in result):
            return AnyPartition([name for group in result for name in group], [result])
    return NumberTable(as_data(result, "The right answer", 1_000))


def cut_rubric(tree: Any, k: int | None, height: float | None) -> AnyPartition:
    """The cut of a tree, or of any other tree that its ties allow."""
    if not isinstance(tree, Hierarchy):
        raise InputError("k= and height= say where to cut a tree, and apply only to trees.")
    method = METHODS[tree.method]
    trees = method.part(method.answer).tied_traces(tree) if method.answer else [tree]
    cuts = [each.cut(k, height).to_numpy() for each in trees]
    if k is not None:  # merges at one height may be made in any order
        cuts += [cut for each in trees for cut in _level_cuts(each, k)]
    rubric = AnyPartition(tree.data.names, cuts, tree.data)
    rubric.lead = [
        Note("task.cut-k", k=k) if height is None else Note("task.cut-height", height=f"{height:g}")
    ]
    return rubric


def _level_cuts(tree: Hierarchy[Any], k: int) -> Iterator[Any]:
    """The partitions into k clusters that other orders of equally high joins give."""
    n = len(tree.data)
    if not 1 < k < n:
        return
    level = np.flatnonzero(np.isclose(tree.levels, tree.levels[n - k], NOISE, 0)).tolist()
    done = [join for join in range(n - k) if join not in level]
    for more in islice(combinations(level, n - k - len(done)), 500):
        made = sorted([*done, *more])
        if all(child < n or child - n in made for join in made for child in tree.joins[join]):
            clusters = np.arange(n)
            for join in made:
                clusters[tree.members_of(n + join)] = n + join
            yield clusters
