"""Judging an optimal split. The steps are the tables V and L, if given, and each split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, compress, pairwise
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import (
    Answer,
    Group,
    Row,
    first_row,
)
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.readers.labels import Labels
from stepper.homework.recipes import GivenTable, Preparation
from stepper.homework.rubric import TraceRubric
from stepper.homework.tolerance import (
    NOISE,
    as_typed,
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
    together,
    wrong,
)
from stepper.measures.noise import rebased
from stepper.measures.variation import variations

Cuts = tuple[int, ...]  # 0, the position after which each cut falls, and n


@dataclass(frozen=True)
class SplitRules:
    recipe: Preparation
    sorts: bool
    min_size: int
    ddof: int | None = None  # if set, variances stand in for sums of squares
    greedy: bool = False


class Tables:
    """V and L with a layer for each habit of rounding. V[layer, i, j] covers values i + 1 … j."""

    def __init__(self, tables: list[Floats], rules: SplitRules, k: int, places: int) -> None:
        n = len(tables[0])
        self.order = np.argsort(tables[0][:, 0], kind="stable") if rules.sorts else np.arange(n)
        exact = np.full((len(tables), n + 1, n + 1), np.inf)
        for layer, table in zip(exact, tables, strict=True):
            layer[:-1, 1:] = variations(rebased(table[self.order]), np.arange(n)).T
        if rules.ddof is not None:
            exact /= np.maximum(np.arange(n + 1) - np.arange(n + 1)[:, None] - rules.ddof, 1)
        self.v, self.n, self.k = np.concatenate([exact, rounded(exact, places)]), n, k
        sizes = np.arange(n + 1) - np.arange(n + 1)[:, None]
        self.barred = np.where(sizes < rules.min_size, np.inf, 0)  # added to V, it rules them out
        self.fixed: dict[tuple[int, int], float] = {}  # the student's wrong cells of L

    def losses(self) -> Floats:
        """L[layer, k, m]."""
        table = np.full((len(self.v), self.k + 1, self.n + 1), np.inf)
        table[:, 0, 0] = 0
        for k in range(1, self.k + 1):
            table[:, k] = (table[:, k - 1, :, None] + self.v + self.barred).min(axis=1)
            for (row, end), value in self.fixed.items():
                if row == k:
                    table[:, k, end] = value
        return table

    def loss_of(self, cuts: Cuts) -> Floats:
        return np.asarray(self.v[:, cuts[:-1], cuts[1:]].sum(axis=1))

    def best(self, k: int) -> Iterator[Cuts]:
        """Every split that backtracking can reach in some layer, the usual one first."""
        for v, losses in zip(self.v + self.barred, self.losses(), strict=True):
            waiting: list[Cuts] = [(self.n,)]
            for _ in range(2_000):
                if not waiting:
                    break
                cuts: Cuts = waiting.pop()
                if len(cuts) > k:
                    yield cuts
                    continue
                totals = losses[k - len(cuts)] + v[:, cuts[0]]
                waiting += [(cut, *cuts) for cut in np.flatnonzero(is_least(totals))[::-1].tolist()]

    def greedy(self, k: int) -> list[Cuts]:
        found: list[Cuts] = [(0, self.n)]
        for _ in range(k - 1):
            finer = sorted(
                {
                    tuple(sorted({*cuts, cut}))
                    for cuts in found[:20]
                    for cut in range(1, self.n)
                    if cut not in cuts
                }
            )
            least = is_least(np.array([self.loss_of(cuts)[0] for cuts in finer]))
            found = [cuts for cuts, is_best in zip(finer, least, strict=True) if is_best]
        return found


class SplitJudge(TraceRubric[SplitRules]):
    """A split is judged by the student's own tables, and its sums by their own segments."""

    def prepare(self) -> None:
        split = self.split = self.trace
        self.source = GivenTable(split.arguments, self.tolerance)
        self.places = places_for(split.within_ss or split.total_ss)
        self.rules = SplitRules(self.source.recipe, split.sort, split.min_size)
        self.labels, self.values = Labels.of(split.given), split.given.values  # before any sorting
        self.by_values, self.by_position = split.given, True

    def _tables(self, rules: SplitRules) -> Tables:
        return Tables(self.source.tables(rules.recipe), rules, self.split.k, self.places)

    def _margin(self, tables: Tables, runs: list[tuple[int, int]]) -> float:
        """For the sum of squares of these segments."""
        values = self.source.tables(self.rules.recipe)[0][tables.order]
        segments = [values[i:j] for i, j in runs if j - i > 1]
        return self.margin * sum(rounded_squares(x, x.mean(axis=0), self.places) for x in segments)

    def judge(self, answer: Answer, rules: SplitRules, follow: FollowThrough) -> Iterator[Verdict]:
        tables, k = self._tables(rules), self.split.k
        yield from self._on_tables(tables, first_row(answer, "tables"), follow)
        for number, row in enumerate(answer.get("smaller", [])):
            if "segments" in row:
                verdict = self._on_split(tables, row, number + 2, rules)
                yield replace(verdict, asked=False).at("smaller", number)
        if "segments" in (row := first_row(answer, "split")):
            yield self._on_split(tables, row, k, rules).at("split")
        else:
            yield missing(self._line(tables, next(tables.best(k))))

    def _on_tables(self, tables: Tables, row: Row, follow: FollowThrough) -> Iterator[Verdict]:
        def variation(cell: tuple[int, int], number: Numeral) -> Entry:
            i, j = cell
            honest, margin = tables.v[:, i, j + 1].tolist(), self._margin(tables, [(i, j + 1)])
            return Entry(f"V({i + 1}, {j + 1})", number, honest, self.places, margin)

        def loss(cell: tuple[int, int], number: Numeral) -> Entry:
            k, end = cell[0] + 1, cell[1] + 1
            honest = tables.losses()[:, k, end].tolist()
            entry = Entry(f"L({k}, {end})", number, honest, self.places, self.margin * k)
            if cell in losses and follow.carries([entry])[0]:
                tables.fixed[k, end] = number.value
            return entry

        cells, losses = row.get("variation_matrix", {}), dict(sorted(row.get("table", {}).items()))
        due = set(combinations(range(tables.n), 2)) if self.working else set()
        for verdict in self.on_table("variation_matrix", cells, due, variation, "hint.variation"):
            yield verdict.at("tables")
            carried = follow.carries(verdict.entries, len(due) if verdict.asked else 0)
            for (i, j), number in compress(cells.items(), carried):
                tables.v[:, i, j + 1] = number.value
        due = {cell for cell in due if self._is_loss(cell)}
        for k, end in [
            cell for cell in losses if np.isinf(tables.losses()[0, cell[0] + 1, cell[1] + 1])
        ]:
            given = f"L({k + 1}, {end + 1}) = {as_typed(losses.pop((k, end)), self.places)}"
            yield replace(wrong(given, "", self._min_size()), asked=False).at("tables")
        if "table" in self.working:
            follow.carries([], len(due - losses.keys()))
        for verdict in self.on_table("table", losses, due, loss, "hint.recursion"):
            yield verdict.at("tables")

    def _is_loss(self, cell: tuple[int, int]) -> bool:
        """Whether L has this cell, counted from 0: its segments must fit."""
        return cell[0] < self.split.k and cell[1] + 1 in self.split.ends_for(cell[0] + 1)

    def _min_size(self) -> Note:
        return Note("task.min-size", count=self.split.min_size)

    def _cuts_of(self, tables: Tables, groups: list[Group]) -> Cuts | None:
        """Where the groups are cut apart, if they are runs of the series."""
        place = np.argsort(tables.order)
        groups = sorted(groups, key=lambda group: place[list(group)].mean())
        cuts = (0, *accumulate(map(len, groups)))
        runs = (tables.order[i:j] for i, j in pairwise(cuts))
        held = zip(runs, groups, strict=True)
        same = all(
            sorted(self.values[run].tolist()) == sorted(self.values[list(group)].tolist())
            for run, group in held
        )
        return cuts if same else None

    def _on_split(self, tables: Tables, row: Row, k: int, rules: SplitRules) -> Verdict:
        groups, loss = [group for group in row["segments"] if group], row.get("within_ss")
        given = self._show(groups) + (f": {as_typed(loss, self.places)}" if loss else "")
        best = tables.greedy(k) if rules.greedy else list(dict.fromkeys(tables.best(k)))
        expected = self._line(tables, best[0])
        if strays := on_strays(self.labels, groups, given, expected):
            return strays
        if (cuts := self._cuts_of(tables, groups)) is None:
            return wrong(
                given, expected, Note("hint.sorted-order" if self.split.sort else "hint.order")
            )
        if len(groups) != k:
            return wrong(given, expected, Note("hint.segments-asked", count=k))
        if min(map(len, groups)) < rules.min_size:
            return wrong(given, expected, self._min_size())
        is_as_good = tables.loss_of(cuts)[0] <= tables.loss_of(best[0])[0] * (1 + NOISE)
        if cuts in best or (is_as_good and not rules.greedy):
            verdict = Verdict("right", given, self._line(tables, cuts))
        else:
            near = any(np.abs(np.subtract(cuts, other)).max() == 1 for other in best)
            verdict = wrong(
                given, expected, Note("hint.best-split"), "cut-off-by-one" if near else None
            )
            working = self._sum(tables, best[0]), self._sum(tables, cuts)
            verdict = replace(verdict, working=working)
        sums = self._on_sums(tables, row, groups, cuts, verdict)
        if any(part.status == "wrong" for part in sums):
            verdict = replace(verdict, slip=None)
        return together(verdict, *sums)

    def _on_sums(
        self, tables: Tables, row: Row, groups: list[Group], cuts: Cuts, split: Verdict
    ) -> list[Verdict]:
        """The sums and means that are stated, against the student's own segments."""
        runs = list(pairwise(cuts))
        middles = [np.argsort(tables.order)[list(group)].mean() for group in groups]
        runs = [runs[place] for place in np.argsort(np.argsort(middles))]

        def own_sum(cell: tuple[int, int], number: Numeral) -> Entry:
            i, j = runs[cell[0]]
            honest, margin = tables.v[:, i, j].tolist(), self._margin(tables, [(i, j)])
            return Entry(f"SS{cell[0] + 1}", number, honest, self.places, margin)

        def mean(cell: tuple[int, int], number: Numeral) -> Entry:
            values = self.source.tables(self.rules.recipe)[0][list(groups[cell[0]])]
            return Entry(f"m{cell[0] + 1}", number, [values.mean()], places_for(values))

        def total(_: int, number: Numeral) -> Entry:
            honest = tables.loss_of(cuts).tolist()
            if tables.fixed and split.right:
                honest.append(tables.losses()[0, len(groups), -1])
            return Entry("L", number, honest, self.places, self._margin(tables, runs))

        is_final = len(groups) == tables.k
        due = [(place, 0) for place in range(len(groups)) if is_final]
        given = {0: row["within_ss"]} if "within_ss" in row else {}
        whole = self.on_table("within_ss", given, [0] if is_final else [], total, "hint.loss")
        shown: dict[str, Any] = {
            "given": split.given,
            "expected": split.expected,
            "working": (self._sum(tables, cuts),),
        }
        return [
            *self.on_table("segment_ss", row.get("segment_ss"), due, own_sum, "hint.variation"),
            *(replace(verdict, **shown) for verdict in whole),
            *self.on_table("", row.get("segment_means"), [], mean, "hint.cell"),
        ]

    def _sum(self, tables: Tables, cuts: Cuts) -> str:
        names = " + ".join(f"V({i + 1}, {j})" for i, j in pairwise(cuts))
        terms = " + ".join(written(tables.v[0, i, j], self.places) for i, j in pairwise(cuts))
        return f"{names} = {terms} = {written(tables.loss_of(cuts)[0], self.places)}"

    def _show(self, groups: Any) -> str:
        if self.values.shape[1] > 1:
            return self.labels.show_all(groups)
        if self.split.sort:
            groups = [sorted(group, key=self.values.item) for group in groups]
        return "".join(
            f"({' '.join(f'{self.values[row, 0]:.12g}' for row in group)})" for group in groups
        )

    def _line(self, tables: Tables, cuts: Cuts) -> str:
        groups = [tables.order[i:j] for i, j in pairwise(cuts)]
        return f"{self._show(groups)}: {written(tables.loss_of(cuts)[0], self.places)}"
