"""Marking silhouettes: a, b and s for each object, and then the means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from stepper.core.data import Floats, is_default, is_list
from stepper.core.partitions import groups_of
from stepper.homework.form import Answer, AnswerForm, FormSection, NumberField, TableField
from stepper.homework.notes import Note, Unreadable
from stepper.homework.numerals import Numeral
from stepper.homework.quantities import NamedNumber, QuantitiesRubric, Values
from stepper.homework.readers.matrices import object_row
from stepper.homework.readers.phrases import Statement
from stepper.homework.readers.retelling import Due, Retelling
from stepper.homework.readers.sheet import TypedSheet, put
from stepper.homework.readers.tokens import Tokens
from stepper.homework.readers.values import items_of, number_of, numbers_of
from stepper.homework.readers.wording import DISTANCE, PART, any_of
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import Way, mistaken
from stepper.homework.tolerance import places_for, written
from stepper.measures.silhouette import width_of

MEAN = any_of("mean av[eg]* overall global total průměr* mitt* durchschn* średni*") + "|平均"
SPELLINGS = {
    "other": rf"(?:{MEAN})\.? ?(?i:dist|vzd|odleg|abstand|距离|to\b|d\b)",
    "d": rf"(?!s){DISTANCE}",
    "mean": rf"{MEAN}|ASW|s\u0304",
    "coefficient": "SC",  # of an object if one is named, and otherwise the mean
    "a": r"a(?=[_(\d]|[A-Z]\d*\b| ?=)",
    "b": r"b(?=[_(\d]|[A-Z]\d*\b| ?=)",
    "s": r"s(?=[_(\d]|[A-Z]\d*\b| ?=)|S(?=[_(]| ?=)|(?i:silh?o?u?et\w*|sil|sylwet\w+|widths?)|轮廓"
    r"|giv(?:ing|es)(?= -?0[.,]\d)",
}
MISTAKES = (
    *("itself-counted", "sum-for-mean", "all-other-clusters", "farthest-cluster"),
    *("nearest-object", "a-minus-b", "not-the-larger", "alone-is-not-zero", "mean-of-means"),
)
ORDINALS = ("first", "second", "third")
MOST_TERMS = 12


@dataclass(frozen=True)
class SilhouetteRules:
    recipe: Preparation
    slip: str | None = None


class SilhouetteRubric(QuantitiesRubric[SilhouetteRules]):
    spellings, usual = SPELLINGS, ("a_and_b",)

    def prepare(self) -> None:
        found = self.trace
        self.source = GivenTable(found.arguments, self.tolerance)
        self.rules, self.places = SilhouetteRules(self.source.recipe), places_for(found.b)
        self.groups, self.rows = groups_of(found.clusters), found.rows.tolist()
        self.heads = [self.labels.names[row] for row in self.rows]
        self.is_whole = len(self.rows) == found.sizes.sum()
        self._subject: int | None = None  # the object that a typed text is speaking of

    def make_form(self) -> AnswerForm:
        fields = [
            NumberField(name, f" {name} = ", ";", "a_and_b", Note(f"form.silhouette.{name}"))
            for name in "ab"
        ]
        fields.append(NumberField("s", " s = ", label=Note("form.silhouette.s")))
        count = len(self.rows)
        sections = [FormSection("objects", fields, count, heads=self.heads, before="\n{head}:")]
        means: list[Any] = [NumberField("mean", "\nmean = ", label=Note("form.silhouette.mean"))]
        if self.is_whole:
            heads = [str(number) for number in range(1, len(self.groups) + 1)]
            label, cell = Note("form.silhouette.clusters"), "mean(cluster {row}) = {value}"
            means.insert(0, TableField("clusters", "\n", "", "clusters", label, heads, cell=cell))
        if count > 1:
            sections.append(FormSection("means", means))
        return AnswerForm(self.labels.names, sections)

    def retold(self, sheet: TypedSheet) -> Answer:
        text, told = Retelling(sheet), dict[Any, Numeral]()
        for name in self.solution["objects"][0]:
            rights = (row[name] for row in self.solution["objects"])
            rows = zip(self.heads, self.rows, rights, strict=True)
            told |= text.table([Due((name, head), x, [row], [row]) for head, row, x in rows])
        numbers = {f"{name}({head})": number for (name, head), number in told.items()}
        for row in self.solution.get("means", []):
            numbers["mean"] = text.total(row["mean"], "mean", "s")
        return self.filled(numbers)

    def typed(self, sheet: TypedSheet) -> dict[str, Numeral]:
        self._subject = self.rows[0] if len(self.rows) == 1 else None
        self._has_widths = False
        return super().typed(sheet)

    def meaning(self, statement: Statement) -> str | None:
        key, before, subject, *_ = statement
        tokens = (subject + before).flat
        clusters = [t.ordinal for t in tokens if t.says(rf"(?:{PART}|[CK]|[簇类])\d+")]
        clusters += [ORDINALS.index(t.text) for t in tokens if t.text in ORDINALS]
        if key == "d":
            return None
        if key == "coefficient" or subject.says("(?i)clustering|overall|coefficient|score|index"):
            key = "s" if _objects(tokens) or len(self.rows) == 1 else "mean"
        if key == "mean" or (key == "s" and clusters and not _objects(tokens)):
            return self._mean_of(clusters[0]) if clusters else "mean"
        named = _objects(subject) or _objects(before)
        row = self._subject = named[0] if named else self._subject
        if key == "other" or (key == "b" and _has_cluster(subject)):
            return None
        if row is None:
            if key == "s" and self._has_widths:
                return "mean"
            raise Unreadable("whose", name=key)
        if key == "s" and len(self.rows) > 1:  # this object is done
            self._subject, self._has_widths = None, True
        return f"{key}({self.labels.names[row]})"

    def _mean_of(self, cluster: Any) -> str:
        is_all = self.trace.arguments["cluster"] == cluster + 1
        return "mean" if is_all else f"mean(cluster {cluster + 1})"

    def unnamed(self, sheet: TypedSheet, line: Tokens, numbers: dict[str, Numeral]) -> bool:
        """A row of a table, a cluster's mean, or a heading."""
        row, rest = object_row(line)
        is_row = row in self.rows and not line[0].key
        if row is not None and is_row and rest.has("^[:=|;>]?(n[,;|]?n[,;|]?)?n$"):
            for key, number in zip("sba", reversed(sheet.numbers(rest, 3, 1)), strict=False):
                put(numbers, f"{key}({self.labels.names[row]})", number)
            sheet.take(line)
            self._has_widths = True
        elif line.has("^c[:=]n$") and line.says(rf"{PART}\d+"):
            put(numbers, self._mean_of(line[0].ordinal), sheet.number(line))
        elif len(_objects(line)) == 1 and line.has("^w*op?w*:?$") and len(sheet.sentences) > 1:
            self._subject = _objects(line)[0]
        else:
            return super().unnamed(sheet, line, numbers)
        return True

    def read_values(self, values: Any) -> Answer:
        """Each object's s, or its a, b and s; in order or by label. One number is the mean."""
        if not is_list(values) and len(self.rows) > 1:
            return self.filled({"mean": number_of(values)})
        if hasattr(values, "columns") and {"a", "b", "width"} <= {*values.columns}:
            values = values[["a", "b", "width"]]
        rows = items_of(values) if is_list(values) else [values]
        heads: Any = self.heads
        if isinstance(values, Mapping):
            heads = list(values)
        elif hasattr(values, "axes") and not is_default(values.index):
            heads = list(values.index)
        elif len(self.rows) == 1 and len(rows) == 3:
            rows = [rows]
        if len(rows) != len(heads):
            raise Unreadable("how-many", found=len(rows), count=len(heads))
        numbers = {
            f"{key}({self.labels.names[self.labels.group(head)[0]]})": number
            for head, row in zip(heads, rows, strict=True)
            for key, number in zip("sba", reversed(numbers_of(row, 1, 3)), strict=False)
        }
        if len(widths := [n.value for name, n in numbers.items() if name[0] == "s"]) > 1:
            numbers["mean"] = number_of(float(np.mean(widths)))  # code has no need to say it
        return self.filled(numbers)

    def facts(self) -> Iterator[Any]:
        found, distances = self.trace, self.source.matrices(self.rules.recipe)[0]
        means = found.mean_distances(np.flatnonzero(found.clusters >= 0))
        yield from (*super().facts(), *self.source.facts(), distances, distances**2, means)
        yield [distances[row, group].sum() for row in self.rows for group in self.groups]

    def _a_and_b(self, row: int, rules: SilhouetteRules) -> tuple[Floats, Floats]:
        """A value for each way of rounding the table."""
        distances, slip = self.source.matrices(rules.recipe)[:, row], rules.slip
        to = [distances[:, group] for group in self.groups]
        own = to.pop(self.trace.clusters[row])
        mates = own.shape[1] if slip == "itself-counted" else max(own.shape[1] - 1, 1)
        means = np.array([each.mean(axis=1) for each in to])
        if slip == "sum-for-mean":
            return own.sum(axis=1), np.min([each.sum(axis=1) for each in to], axis=0)
        others = {
            "all-other-clusters": np.hstack(to).mean(axis=1),
            "farthest-cluster": means.max(axis=0),
            "nearest-object": np.hstack(to).min(axis=1),
        }
        return own.sum(axis=1) / mates, others.get(str(slip), means.min(axis=0))

    def _mean_distance(self, row: int, cluster: int) -> str:
        """The right arithmetic, for feedback."""
        others = [other for other in self.groups[cluster] if other != row]
        if not 1 < len(others) <= MOST_TERMS:
            return ""
        terms = self.source.matrices(self.rules.recipe)[0, row, others]
        return f"({' + '.join(written(d, self.places) for d in terms)}) / {len(others)}"

    def quantities(self, rules: SilhouetteRules) -> Iterator[NamedNumber]:
        found, slip = self.trace, rules.slip

        def width(known: Values, name: str) -> Any:
            a, b = known[f"a({name})"], known[f"b({name})"]
            if slip == "not-the-larger":
                return (b - a) / min(a, b)
            return -width_of(a, b) if slip == "a-minus-b" else width_of(a, b)

        def mean(known: Values, rows: Any) -> Any:
            return np.mean([known[f"s({self.labels.names[row]})"] for row in rows])

        for at, (row, name) in enumerate(zip(self.rows, self.heads, strict=True)):
            own = found.clusters[row]
            sides = zip("ab", self._a_and_b(row, rules), (own, found.neighbours[at]), strict=True)
            for key, value, cluster in sides:
                place, hint = ("objects", at, key), f"hint.silhouette.{key}"
                working = self._mean_distance(row, cluster)
                yield NamedNumber(
                    f"{key}({name})", place, value, hint, self.places, working=working
                )
            s: Any = partial(width, name=name)
            hint = "hint.silhouette.s"
            if found.sizes[own] == 1 and slip != "alone-is-not-zero":
                s, hint = 0.0, "hint.silhouette.alone"
            yield NamedNumber(f"s({name})", ("objects", at, "s"), s, hint, 2)
        for at, rows in enumerate(self.groups if self.is_whole else []):
            name, place = f"mean(cluster {at + 1})", ("means", 0, "clusters")
            yield NamedNumber(
                name, place, partial(mean, rows=rows), "hint.silhouette.mean", 2, (at, 0)
            )
        if len(self.rows) > 1:
            groups = self.groups if slip == "mean-of-means" and self.is_whole else [self.rows]

            def overall(known: Values) -> Any:
                return np.mean([mean(known, rows) for rows in groups])

            yield NamedNumber("mean", ("means", 0, "mean"), overall, "hint.silhouette.mean", 2)

    def mistakes(self, rules: SilhouetteRules) -> Iterator[Way[SilhouetteRules]]:
        for way in self.source.mistakes(rules.recipe):
            if way.rules.transposed:  # such a table has other objects, so any number might fit
                continue
            yield Way(replace(rules, recipe=way.rules), way.note, way.mistake, way.once)
        yield from (mistaken(replace(rules, slip=slip), slip) for slip in MISTAKES)

    def task(self) -> list[Note]:
        found, groups = self.trace, self.labels.show_all(self.groups)
        notes = [Note("task.silhouette.clusters", groups=groups), *self.source.task()]
        if (found.clusters < 0).any():
            notes.append(Note("task.silhouette.noise"))
        if self.is_whole:
            notes.append(Note("task.silhouette.all"))
        else:
            some = "one" if len(self.rows) == 1 else "some"
            notes.append(Note(f"task.silhouette.of-{some}", names=", ".join(self.heads)))
        notes += [Note("rule.silhouette"), *self.working_to_show()]
        return [*notes, Note("task.hand-in.widths" if len(self.rows) > 1 else "task.hand-in.width")]


def _has_cluster(subject: Tokens) -> bool:
    """Whether this b is the mean distance to one of the clusters, as b(A, C2) or b2 may be."""
    numbered = subject.has("^c=$") and not subject[0].members
    return numbered or subject.flat.says(rf"(?:{PART}|[CK])\d+")


def _objects(tokens: Tokens) -> list[int]:
    """The single objects that are named. A point in brackets is none."""
    inner = tokens[0].inner if tokens.has("^b[=:]?$") else None
    named = inner if inner and len(inner) == 1 else tokens
    return [t.members[0] for t in named.only("onc") if len(t.members) == 1]
