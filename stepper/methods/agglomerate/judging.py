"""Judging a merging tree. A step is a merge, with the matrix written after it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, compress
from typing import Any

import numpy as np

from stepper.homework.form import (
    Answer,
    Group,
    Row,
    first_row,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric
from stepper.homework.tolerance import Match, as_typed, match, places_for, written
from stepper.homework.verdicts import (
    Entry,
    FollowThrough,
    Verdict,
    missing,
    on_choice_and_number,
    on_entry,
    right,
    together,
    wrong,
)
from stepper.measures.linkages import pairs
from stepper.methods.agglomerate.merging import Matrix, MergingRules

Entries = dict[tuple[int, int], Entry]  # by cell
IGNORE_HEIGHTS = ("single", "complete", "average", "weighted")  # in working out the new row
FORMULAS = {
    "single": "min({ac}, {bc})",
    "complete": "max({ac}, {bc})",
    "average": "({na}·{ac} + {nb}·{bc}) / {nab}",
    "weighted": "({ac} + {bc}) / 2",
    "centroid": "({na}·{ac} + {nb}·{bc}) / {nab} − {na}·{nb}·{ab} / {nab}²",
    "median": "({ac} + {bc}) / 2 − {ab} / 4",
    "ward": "({nac}·{ac} + {nbc}·{bc} − {nc}·{ab}) / {n}",
    "flexible": "(1 − β)·({ac} + {bc}) / 2 + β·{ab}",
    "within": "{sum} / {pairs}",
}


def _carry(matrix: Matrix, entries: Entries, due: int, follow: FollowThrough) -> None:
    """Put the wrong cells that the student goes on with into the matrix."""
    carried = follow.carries(list(entries.values()), due) if entries or due else []
    for cell in compress(entries, carried):
        matrix.adopt(*cell, entries[cell].number.value)


def _due(matrix: Matrix) -> list[tuple[int, int]]:
    """The closest pairs; or any, once all have been overlooked."""
    return matrix.closest() or list(combinations(matrix.clusters, 2))[:1]


class TreeJudge(TraceRubric[MergingRules]):
    """Each merge is judged in the student's own matrix."""

    def prepare(self) -> None:
        tree = self.trace
        self.source, self.places = (
            GivenTable(tree.arguments, self.tolerance),
            max(places_for(tree.heights), places_for(tree.levels)),
        )
        heights = "halved" if tree.halved else "level"
        self.rules = MergingRules(self.source.recipe, tree.linkage, self.places, heights=heights)
        self.rules = replace(self.rules, falling=tree.source.top is not None)
        self.usual = ("branches",) if tree.halved else ()
        self.by_values = tree.data if self.source.is_table else None

    @cached_property
    def out_of(self) -> int:  # type: ignore[override]
        return len(self.labels) - (0 if "distances" in self.working else 1)

    def judge(
        self, answer: Answer, rules: MergingRules, follow: FollowThrough
    ) -> Iterator[Verdict]:
        matrix, total = Matrix(self.source, rules), [0.0, 0.0]
        first = first_row(answer, "start").get("distances")
        due = set(combinations(matrix.clusters, 2)) if "distances" in self.working else ()
        before, entries = self._on_cells(matrix, "distances", first, due)
        if "distances" in self.working:
            yield together(*before).at("start")
            before = []
        _carry(matrix, entries, len(due), follow)
        levels, astray = [sorted(matrix.clusters.values())], False
        for number, row in follow.rows(answer.get("merges", [])):
            if "pair" not in row or len(matrix.clusters) == 1:
                continue
            below, left = matrix.levels.copy(), len(matrix.clusters)
            merge, is_wrong = self._on_merge(matrix, row, total, follow, astray)
            if len(matrix.clusters) == left:
                yield replace(merge, asked=False).at("merges", number)
                continue
            astray |= is_wrong
            if follow.is_early:
                row = {"pair": row["pair"]}
            others = matrix.clusters.keys() - {matrix.newest} if "matrix" in self.working else ()
            due = {(matrix.newest or 0, other) for other in others}
            after, entries = self._on_cells(matrix, "matrix", row.get("matrix"), due)
            branches = self._on_branches(matrix, below, row) if self.trace.halved else []
            verdict = together(*before, merge, *branches, *after)
            yield verdict.at("merges", number) if follow.shown else verdict
            before = []
            _carry(matrix, entries, len(due), follow)
            levels.append(sorted(matrix.clusters.values()))
        while len(matrix.clusters) > 1:
            a, b = _due(matrix)[0]
            yield missing(self._right_line(matrix, a, b, total) if follow.shown else "")
            self._merge(matrix, a, b, total)
        for number, row in enumerate(answer.get("cuts", [])):
            if "clusters" in row:
                verdict = self._on_cut(levels, row["clusters"])
                yield replace(verdict, asked=False).at("cuts", number)

    def _line(self, left: Group, right: Group, height: str) -> str:
        pair = f"{self.labels.show(left)} + {self.labels.show(right)}"
        return f"{pair}: {height}" if height else pair

    def _right_line(self, matrix: Matrix, a: int, b: int, total: Any) -> str:
        level = matrix.shown(matrix.cells[0, a, b]) + sum(total) / 2
        height = written(level / 2 if self.trace.halved else level, self.places)
        return self._line(matrix.clusters[a], matrix.clusters[b], height)

    def _branch(self, matrix: Matrix, below: Any, lower: Group) -> Any:
        """From the newest node down to a cluster, whose level was `below` before the merge."""
        length = matrix.shown(matrix.levels[:, matrix.newest])
        if matrix.rules.branches == "between":
            length = length - matrix.shown(below[:, lower[0]])
        return length / 2 if matrix.rules.heights == "halved" else length

    def _on_branches(self, matrix: Matrix, below: Any, row: Row) -> list[Verdict]:
        sides = {(0, side[0]): side for side in row["pair"]}

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            name, honest = self.labels.show(sides[cell]), self._branch(matrix, below, sides[cell])
            return Entry(f"ℓ({name})", number, honest, self.places, 2 * self.margin)

        given = {cell: x for cell, x in row.get("branches", {}).items() if cell in sides}
        return self.on_table("branches", given, sides, entry, "hint.branch")

    def _heights(self, matrix: Matrix, a: int, b: int, total: Any) -> list[float]:
        """What a student may write for a merge. Where heights add up, `total` bounds their sum."""
        if matrix.rules.heights == "counted":
            return [len(self.labels) + 1 - len(matrix.clusters)]
        cell = matrix.honest(a, b)
        honest = [cell[0] + sum(total) / 2, min(cell) + total[0], max(cell) + total[1]]
        return [h / 2 for h in honest] if matrix.rules.heights == "halved" else honest

    def _on_merge(
        self, matrix: Matrix, row: Row, total: Any, follow: FollowThrough, astray: bool
    ) -> tuple[Verdict, bool]:
        """Judge a merge, then make it. Also tells whether its pair was wrong."""
        left, other = row["pair"]
        height: Any = row.get("height")
        given = self._line(left, other, as_typed(height, self.places)) if follow.shown else ""
        a, b = matrix.slot(left), matrix.slot(other)
        if a is None or b is None or a == b:
            expected = self._right_line(matrix, *_due(matrix)[0], total) if follow.shown else ""
            slots = sorted({matrix.slot_of[member] for member in left + other})
            joined: Any = self._gone_on_with(matrix, row, slots, follow) or ()
            for slot in joined[1:]:
                self._merge(matrix, joined[0], slot, total)
            return wrong(given, expected, Note("hint.no-such-cluster"), "no-such-cluster"), True
        honest, margin = self._heights(matrix, a, b, total), self._margin(matrix, a, b)
        entry = Entry("", height, honest, self.places, margin) if height else None
        fit = entry.fit if entry else Match.RIGHT
        is_stale = not fit and follow.shown and self._is_stale(matrix, a, b, height)
        slip = "stale-row" if is_stale else None
        if matrix.may_choose(a, b, exactly=self._is_sharp(height, honest[0])):
            expected = self._right_line(matrix, a, b, total) if follow.shown else ""
            shown, made = [(a, b)], (a, b)
            number = (
                on_entry(entry, given, expected, self._height_hint(matrix, a, b)) if entry else None
            )
            earned = len(matrix.clusters) > 2 and not astray
            verdict = on_choice_and_number(Verdict("right", given, expected), number, earned)
            verdict = replace(verdict, slip=slip) if slip else verdict
        else:
            shown = [*matrix.closest()[:1], (a, b)]
            if fit == Match.SHORT and match(height, matrix.honest(*shown[0]), self.places):
                slip = "early-rounding"
            elif fit:
                slip = "not-minimum"
            expected = self._right_line(matrix, *shown[0], total) if follow.shown else ""
            verdict = wrong(given, expected, Note("hint.closest"), slip)
            verdict = replace(verdict, entries=(entry,) if entry else ())
            made = self._gone_on_with(matrix, row, (a, b), follow)
            if fit and made == (a, b):
                matrix.overlook()
        if not verdict.right and follow.shown:
            verdict = replace(verdict, working=tuple(self._working(matrix, *two) for two in shown))
        if made == (a, b) and self._is_carried(entry, matrix, follow):
            times = 2 if matrix.rules.heights == "halved" else 1
            matrix.adopt(a, b, times * height.value - sum(total) / 2)
        if made:
            self._merge(matrix, *made, total)
        if matrix.rules.places < self.places:
            verdict = replace(verdict, short=True)
        return verdict, shown != [(a, b)]

    def _is_carried(self, entry: Entry | None, matrix: Matrix, follow: FollowThrough) -> bool:
        """Whether later numbers are worked out from this wrong height."""
        is_used = self.trace.halved or matrix.linkage.name not in IGNORE_HEIGHTS
        return any(follow.carries([entry] if entry and (is_used or entry.fit) else [], due=1))

    @cached_property
    def _right_pairs(self) -> list[list[Group]]:
        sides = ([self.trace.members_of(node) for node in two] for two in self.trace.joins)
        return [sorted(tuple(sorted(map(int, side))) for side in two) for two in sides]

    def _gone_on_with(self, matrix: Matrix, row: Row, slots: Any, follow: FollowThrough) -> Any:
        """The clusters that merge after a wrong pair."""
        done = len(self.labels) - len(matrix.clusters)
        is_early = sorted(row["pair"]) in self._right_pairs[done + 1 :]
        return follow.step(slots if len(slots) > 1 else None, _due(matrix), is_early)

    def _merge(self, matrix: Matrix, a: int, b: int, total: Any) -> None:
        if matrix.linkage.height == "total":
            total[0] += min(matrix.honest(a, b)) - self._margin(matrix, a, b)
            total[1] += max(matrix.honest(a, b)) + self._margin(matrix, a, b)
        matrix.merge(a, b)

    def _margin(self, matrix: Matrix, a: int, b: int) -> float:
        """Half a unit more for a number that is worked out from rounded ones."""
        are_objects = len(matrix.clusters[a]) == len(matrix.clusters[b]) == 1
        copied = are_objects or matrix.linkage.name in ("single", "complete")
        plain = not matrix.rules.recipe.scale and matrix.rules.heights == self.rules.heights
        return 0.0 if copied and plain else self.margin

    def _is_sharp(self, height: Numeral | None, exact: float) -> bool:
        """Whether a height shows that the student had the digits to tell near ties apart."""
        if height is None or (height.decimals is not None and height.decimals <= self.places):
            return False
        return match(height, [exact], self.places + 2) == Match.RIGHT

    def _is_stale(self, matrix: Matrix, a: int, b: int, height: Numeral) -> bool:
        x = matrix.inputs(a, b)
        olds = matrix.shown(np.array([x.ac, x.bc])) if x else []
        margin = self._margin(matrix, a, b)
        return any(match(height, [old], self.places, margin) == Match.RIGHT for old in olds)

    def _height_hint(self, matrix: Matrix, a: int, b: int) -> Note:
        if len(matrix.clusters[a]) == len(matrix.clusters[b]) == 1:
            return Note("hint.first-distance")
        return Note("hint.height", rule=Note(f"rule.{matrix.linkage.name}"))

    def _cell_name(self, matrix: Matrix, a: int, b: int) -> str:
        left, other = (self.labels.show(matrix.clusters[slot]) for slot in (a, b))
        return f"{'s' if matrix.rules.falling else 'd'}({left}, {other})"

    def _working(self, matrix: Matrix, a: int, b: int) -> str:
        name, value = self._cell_name(matrix, a, b), matrix.shown(matrix.cells[0, a, b])
        if (x := matrix.inputs(a, b)) is None:
            return f"{name} = {written(value, self.places)}"
        rooted, n = matrix.linkage.height == "distance", x.na + x.nb + x.nc
        read = {"ac": x.ac, "bc": x.bc, "ab": x.ab, "sum": value * pairs(n)}
        rule = matrix.linkage.mirrored() if matrix.rules.falling else matrix.linkage
        formula = FORMULAS[rule.name].format(
            **{k: written(v if rooted else matrix.shown(v), self.places) for k, v in read.items()},
            na=x.na, nb=x.nb, nc=x.nc, n=n, pairs=int(pairs(n)),
            nab=x.na + x.nb, nac=x.na + x.nc, nbc=x.nb + x.nc,
        )  # fmt: skip
        return f"{name} = {f'√({formula})' if rooted else formula} = {written(value, self.places)}"

    def _on_cells(
        self, matrix: Matrix, part: str, cells: Any, due: Collection[Any]
    ) -> tuple[list[Verdict], Entries]:
        """Judge a written matrix."""
        if not (cells or due):
            return [], {}
        slots = matrix.clusters.keys()
        cells = {(a, b): x for (a, b), x in (cells or {}).items() if a != b and {a, b} <= slots}
        entries = {cell: self._entry(matrix, cell, number) for cell, number in cells.items()}
        verdicts = self.on_table(
            part, cells, due, lambda c, x: entries.get(c) or self._entry(matrix, c, x), "hint.cell"
        )
        faulty = [cell for cell, entry in entries.items() if not entry.fit]
        if faulty:
            working = tuple(self._working(matrix, *cell) for cell in faulty[:3])
            is_stale = all(self._is_stale(matrix, a, b, cells[a, b]) for a, b in faulty)
            slip = "stale-row" if is_stale else None
            verdicts = [
                replace(v, working=working, slip=slip) if v.status == "wrong" else v
                for v in verdicts
            ]
        return verdicts, entries

    def _entry(self, matrix: Matrix, cell: tuple[int, int], number: Numeral) -> Entry:
        name, margin = self._cell_name(matrix, *cell), self._margin(matrix, *cell)
        return Entry(name, number, matrix.honest(*cell), self.places, margin)

    def _on_cut(self, levels: list[list[Group]], groups: list[Group]) -> Verdict:
        groups = sorted(filter(None, groups))
        level = min(levels, key=lambda clusters: abs(len(clusters) - len(groups)))
        given, expected = self.labels.show_all(groups), self.labels.show_all(level)
        return right(given) if groups == level else wrong(given, expected, Note("hint.cut"))
