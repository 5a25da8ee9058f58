"""A silhouette in beats: for each object its own cluster, the nearest other, and the width."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.data import Ints
from stepper.core.partitions import groups_of
from stepper.core.trace import Lazy
from stepper.language.maths import Math
from stepper.language.names import indexed
from stepper.language.numbers import Numbers
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat, of_each_kind
from stepper.lessons.measurements import TO_COME, labels_of, steps_shown
from stepper.lessons.widths import width_bars
from stepper.methods.silhouette.trace import Silhouette
from stepper.scene.panels import MOST_KEYED, Cell, Formula, Key, Label, Role, Table, Working
from stepper.scene.plots import Layer, Lines, Plot
from stepper.scene.questions import AskNumber
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked, type_size

MOST_TERMS, MOST_RIVALS, MOST_SPOKES, FEWEST_BARS = 5, 3, 200, 4
MOST_COLUMNS = 12  # of the distances in the first frame
COLUMNS = ("cluster", "a", "b", "s")


class Judging(DistanceLesson[Silhouette]):
    gradual = False

    @cached_property
    def beats(self) -> list[Beat]:
        count = len(self.trace.rows)
        beats = [Beat(step, kind) for step in steps_shown(count) for kind in "abs"]
        return [Beat(0, "start"), *beats, Beat(count, "end")]

    @property
    def typical_beats(self) -> list[Beat]:
        """Any object's sums may be the longest, since some take more decimals."""
        if len(self.trace.data) > MOST_KEYED:
            return of_each_kind(self.beats)
        return [beat for beat in self.beats if beat.kind != "s" or beat.step == 1]

    def texts(self, beat: Beat) -> list[Layout]:
        return [self._working(beat.step - 1, beat.kind)]

    @cached_property
    def numbers(self) -> Numbers:
        return replace(super().numbers, fractions=False)

    @cached_property
    def shares(self) -> Numbers:
        return Numbers.like(self.words, 1)

    @cached_property
    def groups(self) -> list[Ints]:
        return groups_of(self.trace.clusters)

    @cached_property
    def context(self) -> str:
        parts = [self.words("silhouette.name")]
        if count := int((self.trace.clusters < 0).sum()):
            parts.append(self.words("agreement.noise", count=count))
        return context(self.words, self.trace, *parts)

    def score(self, step: int) -> str:
        return self.shares.stated("s", self.trace.mean)

    def scene(self, beat: Beat) -> Scene:
        found, words, (step, kind, _) = self.trace, self.words, beat
        at, stage, question = max(step - 1, 0), "", None
        name = self.names.objects[found.rows[at]]
        if kind == "start":
            idea, working = words("silhouette.start"), Working(words("silhouette.why.start"))
        elif kind == "end":
            idea, working = self._result(), self._means()
        else:
            stage = words("silhouette.stage", number=step, total=len(found.rows))
            stage = stage if len(found.rows) > 1 else kind
            idea, working = words(f"silhouette.{kind}", name=name), self._working(at, kind)
            value = float(getattr(found, kind)[at])
            question = AskNumber(words(f"silhouette.ask.{kind}", name=name), value)
        shows_distances = kind == "start" and len(found.data) <= MOST_COLUMNS
        table = self._distances() if shows_distances else self._table(beat)
        text = stacked((table, FIT), (working, FIT))
        pictures: Layout = self._objects(beat)
        if len(found.rows) >= FEWEST_BARS:
            pictures = stacked((pictures, 3), (self._bars(beat), 2))
        layout = beside((text, FIT), (pictures, 1))
        size = type_size(*found.data.values.shape)
        scene = Scene(words, self.context, idea, layout, stage, size, question)
        return replace(scene, key=self._key(at), footnote=self.map.remark)

    def _key(self, at: int) -> Key:
        """It also gives the clusters' own names, where these are not their numbers."""
        key, names = self.key([self.trace.rows[at]]), self.trace.cluster_names
        own = [(self._cluster(k), name) for k, name in enumerate(names) if name != str(k + 1)]
        return replace(key, variables=[*own[:MOST_KEYED], *key.variables])

    def _cluster(self, cluster: int) -> str:
        return indexed(self.names.cluster(1)[:-1], cluster + 1)

    def _result(self) -> str:
        found, mean = self.trace, self.shares.text(self.trace.mean)
        if len(found.rows) > 1:
            return self.words("chart.silhouette", mean=mean)
        return self.words("silhouette.width", name=self.names.objects[found.rows[0]], width=mean)

    def _done(self, beat: Beat, at: int, column: str) -> bool:
        if beat.kind == "end" or at < beat.step - 1:
            return True
        return at == beat.step - 1 and "abs".index(column) <= "abs".index(beat.kind)

    def _table(self, beat: Beat) -> Table:
        found, now = self.trace, beat.step - 1

        def cell(at: int, column: int) -> Cell:
            name, own = COLUMNS[column], int(found.clusters[found.rows[at]])
            if name == "cluster":
                return Cell(self._cluster(own), "new", own)
            if not self._done(beat, at, name):
                return TO_COME
            role: Role = "plain"
            if at == now and name == beat.kind:
                role = "written"
            elif (at == now and beat.kind == "s") or (name, beat.kind) == ("s", "end"):
                role = "read"
            text = (self.shares if name == "s" else self.numbers).text(getattr(found, name)[at])
            return Cell(text, role, int(found.neighbours[at]) if name == "b" else own)

        def explain(at: int, column: int) -> Working | None:
            is_known = column and self._done(beat, at, COLUMNS[column])
            return self._working(at, COLUMNS[column]) if is_known else None

        rows = Lazy(len(found.rows), lambda at: Label(self.names.objects[found.rows[at]]))
        heads = [Label(self.words("kmeans.head.cluster"))]
        heads += [Label(self.numbers.math(name)) for name in "abs"]
        widest = max("−0.00", replace(self.numbers, zeros=True).text(found.b.max()), key=len)
        return Table("widths", "", rows, heads, cell, explain, [now], widest=widest, fills_up=True)

    def _distances(self) -> Table:
        """From the objects that are asked about to all that are in a cluster."""
        found, members = self.trace, np.concatenate(self.groups)

        def heads(rows: Ints) -> Lazy[Label]:
            names, clusters = self.names.objects, found.clusters
            return Lazy(len(rows), lambda at: Label(names[rows[at]], int(clusters[rows[at]])))

        def cell(at: int, column: int) -> Cell:
            distance = found.source.block([found.rows[at]], [members[column]]).item()
            return Cell(self.numbers.text(distance))

        def explain(at: int, column: int) -> Working | None:
            a, b = found.rows[at], members[column]
            return None if a == b else self.distance(a, b)

        listed = self.words.listed(
            f"{self._cluster(k)} = {self.words.members(self.brief, rows, braces=True)}"
            for k, rows in enumerate(self.groups)
        )
        caption = self.words("silhouette.distances-to", clusters=listed)
        return Table("widths", caption, heads(found.rows), heads(members), cell, explain)

    def _mean_distance(self, name: Math, row: int, cluster: int, mean: float) -> Formula:
        others = self.groups[cluster][self.groups[cluster] != row]
        terms = self.numbers.sum(self.trace.source.block([row], others)[0], MOST_TERMS)
        working = self.numbers.math("({sum}) / {n}", sum=terms, n=len(others))
        if len(others) == 1:
            a, b = (self.names.objects[each] for each in (row, others[0]))
            working = self.numbers.math("d({a}, {b})", a=a, b=b)
        return Formula(name, working, self.numbers.equals(mean))

    def _working(self, at: int, kind: str) -> Working:
        found, words, numbers = self.trace, self.words, self.numbers
        row, a, b = found.rows[at], found.a[at], found.b[at]
        own, name = int(found.clusters[row]), self.names.objects[row]
        head = numbers.math(kind + "({name})", name=name)
        if kind != "b" and found.sizes[own] == 1:
            return Working(words("silhouette.why.alone", name=name), [Formula(head, "0")])
        if kind == "a":
            why = words("silhouette.why.a", name=name, cluster=self._cluster(own))
            return Working(why, [self._mean_distance(head, row, own, a)])
        nearest = int(found.neighbours[at])
        if kind == "s":
            template = "frac[b − a][max(a, b)] = frac[{b} − {a}][{larger}]"
            working = (
                numbers.telling_apart(a, [b]).math(template, a=a, b=b, larger=max(a, b))
                if a or b
                else ""
            )
            side = "between" if abs(found.s[at]) < 0.1 else "inside" if a < b else "outside"
            why = words(f"silhouette.why.{side}", name=name, cluster=self._cluster(nearest))
            return Working(why, [Formula(head, working, self.shares.equals(found.s[at]))])
        means = found.mean_distances(found.rows[at : at + 1])[0]
        if len(means) == 2:
            why = words("silhouette.why.only-other", name=name, cluster=self._cluster(nearest))
            return Working(why, [self._mean_distance(head, row, nearest, b)])
        others = [k for k in np.argsort(means, kind="stable").tolist() if k != own]
        lines = [
            self._mean_distance(
                numbers.math("bar[d]({x}, {k})", x=name, k=self._cluster(k)), row, k, means[k]
            )._replace(quiet=k != nearest)
            for k in sorted(others[:MOST_RIVALS])
        ]
        listed = means[sorted(others)]
        numbers = numbers.telling_apart(b, listed)
        least = numbers.series(len(listed), listed.__getitem__, ", ", MOST_TERMS)
        lines.append(Formula(head, ("min(", least, ")"), numbers.equals(b)))
        return Working(words("silhouette.why.b", name=name, cluster=self._cluster(nearest)), lines)

    def _means(self) -> Working:
        found, shares = self.trace, self.shares
        if len(found.rows) == 1:
            return self._working(0, "s")

        def mean(name: Math, widths: np.ndarray) -> Formula:
            terms = shares.math("({sum}) / {n}", sum=shares.sum(widths, 4), n=len(widths))
            return Formula(name, terms if len(widths) > 1 else "", shares.equals(widths.mean()))

        clusters = found.clusters[found.rows]
        whole = np.flatnonzero(np.bincount(clusters, minlength=len(found.sizes)) == found.sizes)
        lines = [
            mean(shares.math("bar[s]({k})", k=self._cluster(k)), found.s[clusters == k])
            for k in whole[:MOST_RIVALS].tolist()
        ]
        if len(whole) != 1 or found.sizes[whole[0]] < len(found.rows):
            lines = [line._replace(quiet=True) for line in lines]
            lines.insert(0, mean(shares.math("bar[s]"), found.s))
        return Working(self.words("silhouette.why.end"), lines)

    def _objects(self, beat: Beat) -> Plot:
        """Solid lines lead to the object's own cluster, and dashed ones to the nearest other."""
        found, xy = self.trace, self.map.xy
        if beat.kind in ("start", "end"):
            return self.map.plot(found.clusters)
        row = int(found.rows[beat.step - 1])
        sides = {"a": found.clusters[row], "b": found.neighbours[beat.step - 1]}
        lines: list[Layer] = []
        for kind, cluster in sides.items():
            ends = self.groups[cluster][:: len(self.groups[cluster]) // MOST_SPOKES + 1]
            if beat.kind in (kind, "s") and len(ends := ends[ends != row]):
                spokes = xy[np.column_stack([np.full(len(ends), row), ends])]
                width = 2.5 if len(ends) < MOST_KEYED else 1
                lines.append(Lines(spokes, int(cluster), width, dashed=kind == "b"))
        return self.map.plot(found.clusters, behind=lines, ringed=[row])

    def _bars(self, beat: Beat) -> Plot:
        found = self.trace
        known = beat.step if beat.kind in ("s", "end") else max(beat.step - 1, 0)
        names = [self.names.objects[row] for row in found.rows[: MOST_KEYED + 1]]
        bars, _ = width_bars(self.words, found, names if len(names) <= MOST_KEYED else [], known)
        return replace(bars, y=replace(bars.y, title="s"))

    def summary(self) -> Scene:
        found, words = self.trace, self.words
        if len(found.rows) < found.sizes.sum():
            table = self._table(self.beats[-1])
            return Scene(words, self.context, self._result(), table, key=self._key(0))
        cells = [
            (str(n), self.shares(s)) for n, s in zip(found.sizes, found.by_cluster, strict=True)
        ]
        rows, heads = labels_of(found.cluster_names), [words("cut.size"), words("chart.width")]
        table = Table("means", "", rows, labels_of(heads), lambda i, j: Cell(cells[i][j]))
        return Scene(words, self.context, self._result(), table)
