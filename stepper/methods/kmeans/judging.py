"""Judging k-means. A step is a round: its distances, the partition it ends in, and its centres."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from stepper.core.data import Floats, Ints
from stepper.core.partitions import groups_of
from stepper.homework.form import (
    Answer,
    Group,
    Row,
    first_row,
    misplaced,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.tolerance import (
    NOISE,
    is_least,
    places_for,
    rounded,
    rounded_squares,
    written,
)
from stepper.homework.verdicts import (
    Entry,
    FollowThrough,
    Verdict,
    missing,
    on_strays,
    right,
    spare,
    together,
    wrong,
)
from stepper.methods.kmeans.passes import Passes, PassRules, RoundState
from stepper.methods.kmeans.paths import MOST_MISSING, KMeansPaths


def groups_in(clusters: Ints) -> list[Group]:
    return [tuple(group.tolist()) for group in groups_of(clusters) if len(group)]


def _same(groups: list[Group], clusters: Ints) -> bool:
    return sorted(filter(None, groups)) == sorted(groups_in(clusters))


def _numbers_like(groups: list[Group], model: Ints, k: int) -> dict[int, int]:
    """The model's number for each of the student's clusters."""
    groups = [*groups, *[()] * (k - len(groups))]
    overlap = np.array([np.bincount(model[list(group)], minlength=k) for group in groups])
    return dict(zip(*(side.tolist() for side in linear_sum_assignment(-overlap)), strict=True))


def _numbered_like(groups: list[Group], model: Ints, k: int) -> Ints:
    """The student's groups under the model's cluster numbers; strays go with the model."""
    clusters, numbers = model.copy(), _numbers_like(groups, model, k)
    for own, group in enumerate(groups):
        clusters[list(group)] = numbers.get(own, clusters[list(group)])
    return clusters


class KMeansJudge(KMeansPaths):
    """Each round is judged from the student's own clusters and centres before it."""

    def judge(self, answer: Answer, rules: PassRules, follow: FollowThrough) -> Iterator[Verdict]:
        """Only a new partition earns a mark, and no more of them than the right run has."""
        passes, first = self._start(rules)
        state, made, over, rows = first, 0, False, answer.get("rounds", [])
        seen, is_hurt, outset = [sorted(groups_in(first.clusters + 1))], False, list[Verdict]()
        is_final = self._has_final_criterion(rows)
        if start := first_row(answer, "start"):
            outset, state = self._on_numbers(passes, start, state, state, follow, asked=False)
        for number, row in follow.rows(rows):
            groups = row.get("clusters", [])
            if number == made == 0 and state.clusters.min() >= 0 and _same(groups, state.clusters):
                if self._at_rest(passes, state):
                    seen = []
                elif follow.choice(True, False):  # the start, written out
                    parts, state = self._on_numbers(passes, row, state, state, follow, asked=False)
                    outset += parts
                    continue
            is_due = made < self.rounds and not over
            is_new = bool(groups) and sorted(filter(None, groups)) not in seen
            asked = is_new and is_due
            table, nearest = self._on_distances(passes, row, state, follow, asked)
            if not groups:
                outset += table
                continue
            ends = self._results(passes, first) if rules.line == "result" else None
            verdict, new = self._on_groups(passes, groups, state, ends, nearest)
            if not verdict.right:
                is_early = is_due and self.comes_later("rounds", "clusters", groups, made)
                if is_early and len(rows) == 1:  # the result, with no rounds
                    hint = Note("task.hand-in.working.kmeans.rounds")
                    verdict = replace(verdict, hint=hint, working=())
                due = ends or self._ends(passes, state)
                if not (end := follow.step(new, due if is_due else [], is_early)):
                    yield replace(verdict, asked=False).at("rounds", number)
                    continue
                if end is not new and is_due:
                    asked = is_new = True
                new, row = end, {} if follow.is_early else row
            elif is_hurt and len([*filter(None, groups)]) < self.fit.k:
                verdict = replace(verdict, credit=0.0)
            before = new if is_final else state
            parts, new = self._on_numbers(passes, row, before, new, follow, asked)
            verdict = together(*outset, *table, replace(verdict, asked=asked), *parts)
            yield (spare(verdict) if is_hurt and not verdict.asked else verdict).at(
                "rounds", number
            )
            made, outset, is_hurt = made + is_new, [], is_hurt or not verdict.right
            seen.append(sorted(groups_in(new.clusters)))
            over, state = ends is not None or self._is_last(rules, first, state, new, made), new
        if outset:
            yield together(*outset)
        while (
            not (over or (made and self._at_rest(passes, state)))
            and made < len(rows) + MOST_MISSING
        ):
            new, made = next(passes.after(state)), made + 1
            over, state = self._is_last(rules, first, state, new, made), new
            if made <= self.rounds or not is_hurt:  # a slip adds no rounds to the task
                yield replace(missing(self._line(state)), asked=made <= self.rounds)

    def _has_final_criterion(self, rows: list[Row]) -> bool:
        """A criterion that is given only at the end of a whole run is about the final centres."""
        is_whole = not (self.options["max_iter"] or self.options["classify_only"])
        return is_whole and all(own == rows[-1] for own in rows if "within_ss" in own)

    def _on_groups(
        self,
        passes: Passes,
        groups: list[Group],
        state: RoundState,
        ends: list[RoundState] | None,
        nearest: Any,
    ) -> tuple[Verdict, RoundState]:
        given, usual = self.labels.show_all(groups), ends[0] if ends else next(passes.after(state))
        own = _numbered_like(groups, usual.clusters, self.fit.k)
        if _same(groups, usual.clusters):
            return right(given), usual
        for end in ends or passes.after(state, own):
            if _same(groups, end.clusters):
                return right(given), end
        if (
            nearest is not None
            and not misplaced(groups, len(own))
            and nearest[range(len(own)), own].all()
        ):
            return right(given), RoundState(own, passes.centres(state, own))
        expected = self.labels.show_all(groups_in(usual.clusters))
        if strays := on_strays(self.labels, groups, given, expected):
            verdict = strays
        elif len([*filter(None, groups)]) < self.fit.k and self._leaves_empty(
            passes, groups, state
        ):
            return right(given), usual
        else:
            is_centre = cdist(passes.points, state.centres).min(axis=1) == 0  # no use in a hint
            rows = sorted(np.flatnonzero(own != usual.clusters).tolist(), key=is_centre.item)[
                :3
            ] or [0]
            hint = Note("hint.assign", name=self.labels.names[rows[0]], rule=self._rule())
            verdict = replace(
                wrong(given, expected, hint),
                working=self._distances(passes, state, rows) if not ends else (),
            )
        return verdict, RoundState(own, passes.centres(state, own))

    def _leaves_empty(self, passes: Passes, groups: list[Group], state: RoundState) -> bool:
        """Whether this is the right assignment, written down before a cluster was refilled."""
        return _same(groups, np.array([first for first, *_ in passes.choices(state, slice(None))]))

    def _distances(self, passes: Passes, state: RoundState, rows: list[int]) -> tuple[str, ...]:
        if passes.rules.variant != "lloyd" and (
            state.clusters.min() >= 0 or passes.rules.running_means
        ):
            return ()  # the centres have moved by the time that the object is visited
        symbol, costs = "d²", passes.costs(state, rows, False)[0].T
        if not self.fit.criterion.squared:
            symbol, costs = "d", np.sqrt(costs)
        return tuple(
            "; ".join(
                f"{symbol}({self.labels.names[row]}, {self._point(centre)}) = "
                + written(cost, self.places)
                for centre, cost in zip(state.centres, own, strict=True)
            )
            for row, own in zip(rows, costs, strict=True)
        )

    def _on_distances(
        self, passes: Passes, row: Row, state: RoundState, follow: FollowThrough, asked: bool
    ) -> tuple[list[Verdict], Any]:
        """Judge a table of distances, or of their squares. After a slip, its least cells count."""
        cells, shape = row.get("distances", {}), (len(passes.points), self.fit.k)
        if not cells and not (asked and "distances" in self.working):
            return [], None
        coarse = RoundState(state.clusters, rounded(state.centres, self.places - 1))
        squares = np.concatenate(
            [passes.costs(each, slice(None), False) for each in (state, coarse)]
        )[:3]
        own = np.full(shape, np.nan)
        for cell, number in cells.items():
            own[cell] = min(abs(number.value), 1e100)

        def gaps(table: Floats) -> Floats:  # the student's columns by the clusters
            return np.nansum(np.minimum(np.abs(own.T[:, None] - table[0]), 1), axis=2)

        honest = min(np.sqrt(squares), squares, key=lambda table: gaps(table).min(axis=1).sum())
        order = linear_sum_assignment(gaps(honest) - NOISE * np.eye(shape[1]))[1]
        symbol = "d²" if honest is squares else "d"

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            values = honest[:, order[cell[1]], cell[0]]
            near = values if abs(values[2] - number.value) <= 2 * self.margin else values[:2]
            name = f"{symbol}({self.labels.names[cell[0]]}, c{cell[1] + 1})"
            return Entry(name, number, near, self.places, self.margin + passes.blur)

        due = set(np.ndindex(shape)) if asked else ()
        verdicts = self.on_table("distances", cells, due, entry, "hint.cell")
        count = len(due) if "distances" in self.working else 0
        kept, carried = honest[0, order].T.copy(), False
        for verdict in verdicts:
            for cell, is_carried in zip(
                cells, follow.carries(verdict.entries, count), strict=False
            ):
                if is_carried:
                    kept[cell], carried = own[cell], True
        return verdicts, is_least(kept[:, np.argsort(order)]) if carried else None

    def _on_numbers(
        self,
        passes: Passes,
        row: Row,
        old: RoundState,
        state: RoundState,
        follow: FollowThrough,
        asked: bool,
    ) -> tuple[list[Verdict], RoundState]:
        """Judge each centre against the student's own cluster, and then the criterion."""
        k, variables, cells = self.fit.k, self.fit.data.variables, row.get("centres", {})
        order = dict(enumerate(range(k)))
        if "clusters" in row:
            order = _numbers_like(row["clusters"], state.clusters, k)
        # A running mean is made from a rounded one.
        margin = passes.blur / 2 + (0.0 if self.fit.variant == "lloyd" else self.margin)

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            name = f"c{cell[0] + 1}" + (f"({variables[cell[1]]})" if len(variables) > 1 else "")
            value = state.centres[order.get(cell[0], 0), cell[1]]
            return Entry(name, number, [value], self.places, margin)

        due = set(np.ndindex(state.centres.shape)) if asked else ()
        parts, means = self.on_table("centres", cells, due, entry, "hint.centre"), state.centres
        if parts and not parts[0].right:
            filled = [c for c in order.values() if (state.clusters == c).any()]
            working = tuple(self._mean(passes.points, state, c) for c in filled)
            parts[0] = replace(parts[0], working=working)
            means = means.copy()
            for (cluster, j), own in zip(cells, parts[0].entries, strict=False):
                if follow.carries_any(own):
                    means[order.get(cluster, 0), j] = np.clip(own.number.value, -1e100, 1e100)
            if len(np.unique(means, axis=0)) < k:  # then any assignment would be a tie
                means = state.centres
        if state.clusters.min() >= 0:
            given = {0: row["within_ss"]} if "within_ss" in row else {}
            parts += self.on_table(
                "within_ss",
                given,
                [0] if asked else [],
                lambda _, x: self._criterion(passes, x, old, state),
                "hint.criterion",
            )
        return parts, state._replace(centres=means)

    def _criterion(
        self, passes: Passes, number: Numeral, old: RoundState, state: RoundState
    ) -> Entry:
        """About the clusters' own means, or about the centres that they were assigned to."""
        means = Passes(passes.points, self.rules, True).centres(state, state.clusters)
        entries = []
        for centres in (means, old.centres):
            power = self.rules.power
            lengths = np.linalg.norm(passes.points - centres[state.clusters], power, axis=1)
            exact, rough = (float((x**power).sum()) for x in (lengths, lengths.round(self.places)))
            count = rounded_squares(passes.points, centres[state.clusters], self.places)
            margin = count * self.margin + passes.blur * lengths.sum()
            entries.append(Entry("W", number, [exact, rough], places_for(exact), margin))
        return max(entries, key=lambda entry: entry.fit)

    def _mean(self, points: Floats, state: RoundState, cluster: int) -> str:
        members = points[state.clusters == cluster]
        if self.fit.medians:
            lists = ", ".join(f"med{self._point(values)}" for values in np.sort(members, axis=0).T)
            return f"({lists}) = {self._point(np.median(members, axis=0))}"
        terms = " + ".join([*map(self._point, members[:8]), *(["…"] if len(members) > 8 else [])])
        return f"({terms}) / {len(members)} = {self._point(members.mean(axis=0))}"

    def _point(self, values: Iterable[float]) -> str:
        return "(" + ", ".join(written(value, self.places) for value in values) + ")"

    def _line(self, state: RoundState) -> str:
        groups = self.labels.show_all(groups_in(state.clusters))
        return f"{groups}: {' '.join(map(self._point, state.centres))}"

    def _rule(self) -> Note:
        return Note(f"rule.{'classify' if self.options['classify_only'] else self.fit.variant}")
