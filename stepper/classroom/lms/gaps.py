"""A task's form as gaps that are marked one by one, by looking each answer up in the key.

Such a form cannot follow the student's earlier steps, and it must not show the right ones. So
no head names a cluster that was made on the way, and every menu offers all that is conceivable.
"""

from collections.abc import Iterator
from itertools import combinations, islice, product
from math import comb
from typing import Any, NamedTuple

from stepper.homework.check import Checker
from stepper.homework.exchange import Json
from stepper.homework.form import (
    Answer,
    ChoiceField,
    FormField,
    FormSection,
    Heads,
    ObjectsField,
    OwnClusters,
    PartitionField,
    TableField,
)
from stepper.homework.keys import Blank, blanks_of, choice_key, number_key
from stepper.homework.rubric import Rubric
from stepper.homework.units import written_out
from stepper.homework.verdicts import FollowThrough

MOST_PATHS = 60  # through the ties of a task
LONGEST_MENU, NOBODY = 500, "–"


class GapPlace(NamedTuple):
    section: str
    title: str  # of the form's row
    label: str  # of its field
    row: str = ""
    column: str = ""


class Gap(NamedTuple):
    kind: str  # "number", "menu" or "ticks"
    options: list[str]
    entries: list[Json]  # as in a key
    shown: str = ""  # a number as the model answer gives it


def gaps_of(checker: Checker) -> dict[GapPlace, Gap] | None:
    """A gap takes whatever any way through the ties puts there. None if they cannot be listed."""
    rubric = checker.rubric
    paths = list(islice(rubric.solutions(rubric.rules, rubric.working), MOST_PATHS + 1))
    fields = (field for section in rubric.form.sections for field in section.fields)
    counts = (field.count or 0 for field in fields if isinstance(field, ObjectsField))
    if any(comb(len(rubric.form.objects), count) > LONGEST_MENU for count in counts):
        return None
    if len(paths) > MOST_PATHS or (rubric.has_ties() and _misses_a_tie(rubric, paths)):
        return None
    paths += [other for path in paths for other in rubric.restated(path)]
    usual, *others = (dict(_GapMaker(checker).along(path)) for path in paths)
    return {
        place: gap._replace(entries=[e for own in [usual, *others] for e in own[place].entries])
        for place, gap in usual.items()
        if all(place in own for own in others)
    }


def _misses_a_tie(rubric: Rubric[Any], paths: list[Answer]) -> bool:
    """The paths follow exact ties, but a student who rounds may rightly see more."""
    if len(paths) == 1:
        return True
    for section in rubric.form.sections:
        for name in (f.name for f in section.fields if getattr(f, "effect", None) == "join"):
            runs = [[sorted(row[name]) for row in path[section.name]] for path in paths]
            for path, run in zip(paths, runs, strict=True):
                groups = OwnClusters(len(rubric.form.objects))
                for at, chosen in enumerate(run):
                    listed = [other[at] for other in runs if other[:at] == run[:at]]
                    for pair in (p for p in map(list, combinations(groups, 2)) if p not in listed):
                        begun = {section.name: [*path[section.name][:at], {name: pair}]}
                        verdicts = rubric.judge(begun, rubric.rules, FollowThrough())
                        if all(verdict.status != "wrong" for verdict in verdicts):
                            return True
                    groups.join(chosen)
    return False


class _GapMaker:
    def __init__(self, checker: Checker) -> None:
        self.rubric, self.words, self.form = checker.rubric, checker.words, checker.rubric.form
        self.names, self.power = list(self.form.objects), checker.power
        self.groups = OwnClusters(len(self.names), self.form.start)

    def along(self, path: Answer) -> Iterator[tuple[GapPlace, Gap]]:
        sections = {section.name: section for section in self.form.sections}
        for blank in blanks_of(self.rubric, path):
            field = blank.field
            if field.part in (None, *self.rubric.working):
                for title in self._titles(sections[blank.section], blank, path):
                    for row, column, gap in self._gaps(blank):
                        yield GapPlace(blank.section, title, self._label(field), row, column), gap
            self.groups.follow(field, blank.value)
        # A group to name is asked for even where there is none, or the form would say so.
        for section in (section for name, section in sections.items() if name not in path):
            for field in section.fields:
                if isinstance(field, ObjectsField) and field.count and field.part is None:
                    [(_, _, gap)] = self._gaps(Blank(section.name, 0, field, None, []))
                    yield GapPlace(section.name, "", self._label(field)), gap

    def _say(self, key: str, **values: Any) -> str:
        return self.words(f"classroom.quiz.{key}", **values)

    def _titles(self, section: FormSection, blank: Blank, path: Answer) -> Iterator[str]:
        """Of a number of rounds, which is part of the answer, the first and the last are asked."""
        row = blank.row
        title = section.title.say(self.words).replace("{n}", str(row + 1)) if section.title else ""
        if section.repeat or (row == 0 and section.part in (None, *self.rubric.working)):
            yield section.heads[row] if section.heads else title
        # Working that leads up to the last round's choice might belong to either of two rounds.
        leads_up = isinstance(blank.field, TableField) and blank.field is section.fields[0]
        if not section.repeat and row == len(path[section.name]) - 1 and not leads_up:
            yield self._say("at-the-end")

    def _label(self, field: FormField) -> str:
        words = self.words
        label = field.label.say(words) if field.label else words(f"homework.form.{field.name}")
        if effect := getattr(field, "effect", None):
            return self._say(effect, label=label)
        if isinstance(field, PartitionField):
            return self._say("partition", label=label)
        if isinstance(field, TableField) and self.groups.newest:
            is_numbered = any(
                h in ("groups", "others", "picked") for h in (field.rows, field.columns)
            )
            return self._say("numbered", label=label) if is_numbered else label
        return label

    def _head(self, heads: Heads, key: int) -> str:
        if not isinstance(heads, str):
            return heads[key]
        if not self.groups.newest:
            return self.names[key]
        firsts = sorted(group[0] for group in self.groups.called(heads))
        return "" if heads == "newest" else f"{firsts.index(key) + 1}."

    def _gaps(self, blank: Blank) -> Iterator[tuple[str, str, Gap]]:
        field = blank.field
        if blank.entry:
            key = number_key(blank.entry, blank.mistakes, self.words)
            if self.power > 0:
                rounds = written_out(float(blank.entry.honest[0]))
                key["entries"] += [{"low": x, "high": x, "right": True} for x in rounds]
            row = column = ""
            if isinstance(field, TableField) and blank.cell:
                row, column = map(self._head, (field.rows, field.columns), blank.cell)
            yield row, column, Gap("number", [], key["entries"], key["answer"])
            return
        is_ticked = isinstance(field, ObjectsField) and not field.count
        mistaken = [(way, self._picks(field, value)) for way, value in blank.mistakes]
        for column, (options, right) in self._picks(field, blank.value).items():
            wrong = [(way, x) for way, own in mistaken if column in own for x in own[column][1]]
            entries = choice_key("choice", right, "", self.words, wrong)["entries"]
            yield "", column, Gap("ticks" if is_ticked else "menu", options, entries)

    def _picks(self, field: FormField, value: Any) -> dict[str, tuple[list[str], list[Any]]]:
        """By its head, each menu's options and those of them that say this value."""
        names = self.names
        if isinstance(field, ChoiceField):
            captions = {i: x if isinstance(x, str) else x.say(self.words) for i, x in field.options}
            return {"": (list(captions.values()), [captions[value]])}
        if effect := getattr(field, "effect", None):
            sign = " + " if effect == "join" else " | "
            texts = {
                two: sign.join(names[i] for i in two) for two in combinations(range(len(names)), 2)
            }
            pairs = product(*value) if effect == "join" else [[part[0] for part in value]]
            return {"": (list(texts.values()), [texts[min(two), max(two)] for two in pairs])}
        if isinstance(field, PartitionField):
            noise = [field.noise.say(self.words)] if field.noise else []
            leader = {row: names[min(group)] for group in value for row in group}
            leader |= {row: label for label in noise for row in value[-1]}
            rows = range(0 if noise else 1, len(names))  # the first object is its cluster's first
            return {names[row]: ([*names[: row + 1], *noise], [leader.get(row)]) for row in rows}
        chosen = [names[row] for row in sorted(sum(value, ()))]
        if count := getattr(field, "count", None):
            groups = map(self.words.listed, combinations(names, count))
            return {"": ([NOBODY, *groups], [self.words.listed(chosen) or NOBODY])}
        return {"": (names, [chosen])}
