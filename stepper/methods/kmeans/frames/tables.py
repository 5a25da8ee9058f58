"""The tables of k-means: the data, the centres, each object's choice, and the clusters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from stepper.core.partitions import groups_of
from stepper.core.trace import Lazy
from stepper.language.numbers import Numbers, is_whole
from stepper.methods.kmeans.frames.arithmetic import KMeansArithmetic, centre_name
from stepper.methods.kmeans.frames.moment import Moment
from stepper.scene.panels import MOST_KEYED, Cell, Groups, Label, Role, Table, Working, tone


@dataclass(frozen=True)
class KMeansTables:
    """Of one frame. `now` is the state that it shows, and `focus` the objects in play."""

    sums: KMeansArithmetic
    now: Moment
    focus: Sequence[int] = ()

    def _objects(self) -> Sequence[Label]:
        clusters = self.now.clusters
        name = self.sums.name if len(clusters) <= MOST_KEYED else self.sums.names.keyed
        return Lazy(len(clusters), lambda row: Label(name(row), tone(clusters[row])))

    def _variables(self) -> list[Label]:
        return [Label(name) for name in self.sums.names.variables]

    def _centres(self) -> list[Label]:
        return [Label(centre_name(self.sums.numbers, c), c) for c in range(self.now.fit.k)]

    def data(self, read: Collection[int] = (), variable: int | None = None) -> Table:
        sums = self.sums

        @cache
        def numbers(column: int) -> Numbers:
            own = sums.coordinates(column)
            return own.column(sums.values[:, column]) if len(sums.values) <= MOST_KEYED else own

        def cell(row: int, column: int) -> Cell:
            role: Role = "read" if row in read and variable in (None, column) else "plain"
            return Cell(numbers(column)(sums.values[row, column]), role)

        caption, heads = sums.words("kmeans.panel.data"), (self._objects(), self._variables())
        return Table("table", caption, *heads, cell, sums.value_origin, self.focus, [variable or 0])

    def centres(self, role: Role, clusters: Sequence[int], variable: int | None = None) -> Table:
        """A column for each centre. The first of `clusters` is the one worked out."""
        sums, now = self.sums, self.now
        fractions = sums.numbers.among(now.places).fractions

        def cell(row: int, column: int) -> Cell | None:
            if np.isnan(value := now.places[column, row]):
                return None
            own: Role = role if column in clusters else "plain"
            aside = own == "written" and (column != clusters[0] or variable not in (None, row))
            numbers = replace(sums.coordinates(row), fractions=fractions)
            return Cell(numbers(value), "new" if aside else own, column)

        def explain(row: int, column: int) -> Working | None:
            return sums.centre_origin(now, column, row) if cell(row, column) else None

        caption, heads = sums.words("kmeans.panel.centres"), (self._variables(), self._centres())
        return Table("centres", caption, *heads, cell, explain, [variable or 0], clusters[:2])

    def choices(
        self, before: Moment, after: Moment | None, everyone: bool = False, only: int | None = None
    ) -> Table:
        """What each object compares. With `after`, the choice of the first in focus, or of all."""
        sums, words, k = self.sums, self.sums.words, before.fit.k
        numbers = sums.squared if before.exchange else sums.numbers
        # A mix of roots and decimals would hide the smallest in a row.
        numbers = replace(numbers, exact=numbers.exact and is_whole(before.places))
        scores = cache(lambda row: before.scores([row])[:, 0])

        def role(row: int, cluster: int) -> Role:
            if after is None:
                return "read" if row == self.focus[0] and only in (None, cluster) else "plain"
            if row != self.focus[0] and not everyone:
                return "plain"
            old, new = before.clusters[row], after.clusters[row]
            if cluster == new:
                return "written" if row == self.focus[0] or 0 <= old != new else "new"
            if cluster in before.tied(scores(row)):
                return "rival"
            return "read" if cluster == old else "plain"

        def verdict(row: int) -> Cell:
            if before.exchange:
                return Cell(numbers(before.gains([row])[0]) if k > 1 else "")
            old, new = before.clusters[row] + 1, self.now.clusters[row] + 1
            return Cell(f"{old} → {new}" if 0 < old != new else str(new or ""))

        def cell(row: int, column: int) -> Cell:
            if column == k:
                return verdict(row)
            return Cell(numbers(scores(row)[column]), role(row, column), column)

        def explain(row: int, column: int) -> Working:
            if column < k:
                return sums.score_origin(before, row, column)
            if before.exchange and k > 1:
                return Working(words("kmeans.say.gain"), sums.gain(before, row, before.rival(row)))
            formula = sums.nearest(before, row, before.best(row)[0])
            return Working(words("kmeans.say.nearest"), [formula])

        caption, last = ("costs", "gain") if before.exchange else ("distances", "cluster")
        heads = [*self._centres(), Label(words(f"kmeans.head.{last}"))]
        columns = [before.best(self.focus[0])[0], before.clusters[self.focus[0]], k]
        caption = words(f"kmeans.panel.{caption}")
        return Table("table", caption, self._objects(), heads, cell, explain, self.focus, columns)

    def clusters(self, room: int) -> Table:
        """With `room` characters, if any, for a column of the members' own labels."""
        sums, now, words = self.sums, self.now, self.sums.words
        squares = np.bincount(now.clusters, now.own_costs(), now.fit.k)
        numbers = sums.squared.column(squares)

        def cell(row: int, column: int) -> Cell:
            if column == 1:
                return Cell(numbers(squares[row]))
            return Cell(
                words.members(now.fit.data, now.members(row), room, True)
                if column
                else str(now.sizes[row])
            )

        def explain(row: int, column: int) -> Working:
            if column == 1:
                return Working(words("kmeans.say.squares"), [sums.total(now, row)])
            members = words.members(sums.names.short, now.members(row), 220, True)
            return Working(words("kmeans.say.members", members=members))

        rows = [Label(str(c + 1), c) for c in range(now.fit.k)]
        heads = [Label(words(f"kmeans.head.{head}")) for head in ("size", "squares", "members")]
        return Table(
            "table", words("kmeans.panel.clusters"), rows, heads[: 3 if room else 2], cell, explain
        )

    def partition(self, changed: Collection[int]) -> Groups:
        if not self.now.sizes.any():
            return Groups("", ())  # it keeps its place
        groups = [
            Label(
                self.sums.words.members(self.sums.names.short, rows, braces=True), c, c in changed
            )
            for c, rows in enumerate(groups_of(self.now.clusters, self.now.fit.k))
        ]
        return Groups(self.sums.words("kmeans.panel.partition"), groups)
