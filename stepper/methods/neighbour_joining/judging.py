"""Judging neighbour joining. A step is a join, with the working before and after it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.homework.form import Answer, Cells, Row, first_row
from stepper.homework.notes import Note
from stepper.homework.numerals import Numeral
from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric
from stepper.homework.tolerance import places_for, written
from stepper.homework.verdicts import Entry, FollowThrough, Verdict, missing, right, together, wrong
from stepper.methods.neighbour_joining.star import JoiningRules, Pair, Star

MakeEntry = Callable[[Pair, Numeral], Entry]


class JoiningJudge(TraceRubric[JoiningRules]):
    """Each join is judged in the student's own matrix."""

    def prepare(self) -> None:
        self.source = GivenTable(self.trace.arguments, self.tolerance)
        self.places = places_for(np.median(self.trace.branch_lengths[: len(self.trace.data)]))
        self.rules = JoiningRules(self.source.recipe, self.places)
        self.out_of = len(self.trace.data) - 2

    def judge(
        self, answer: Answer, rules: JoiningRules, follow: FollowThrough
    ) -> Iterator[Verdict]:
        star, is_whole, astray = Star(self.source, rules), True, False
        for number, row in follow.rows(answer.get("joins", [])):
            if not row or len(star.nodes) == 3:
                continue
            parts = [*self._on_sums(star, row, follow), *self._on_q(star, row, follow)]
            verdict, pair = self._on_pair(star, row.get("pair", ()), follow)
            if pair is None:
                yield replace(verdict, asked=False).at("joins", number)
                continue
            row = {} if follow.is_early else row
            (branches,) = self._on_branches(star, row, *pair)
            if astray and verdict.right:  # it may be luck, unless its branches bear it out
                verdict = replace(verdict, credit=branches.credit)
            parts, astray = [*parts, verdict, branches], astray or not verdict.right
            star = star.joined(*pair)
            yield together(*parts, *self._on_matrix(star, row, pair[0], follow)).at("joins", number)
        while len(star.nodes) > 3:
            yield missing(self._line(star, *star.best()[0]))
            star, is_whole = star.joined(*star.best()[0]), False
        last = first_row(answer, "last")
        if is_whole and last.get("branches"):
            yield together(*self._on_branches(star, last, *star.nodes)).at("last")
        else:
            lengths = star.branches(*star.nodes).items()
            name = self._namer(star, "ℓ")
            yield missing("; ".join(f"{name(at)} = {self._text(x)}" for at, x in lengths))

    def _text(self, layers: Floats) -> str:
        return written(layers[0], self.places)

    def _namer(self, star: Star, symbol: str) -> Callable[..., str]:
        return lambda *at: f"{symbol}({', '.join(self.labels.show(star.nodes[i]) for i in at)})"

    def _line(self, star: Star, a: int, b: int) -> str:
        return " + ".join(self.labels.show(star.nodes[node]) for node in (a, b))

    def _on_pair(self, star: Star, pair: Any, follow: FollowThrough) -> tuple[Verdict, Pair | None]:
        """The verdict, and the pair from which the work goes on."""
        best, done = star.best(), len(self.labels) - len(star.nodes)
        is_early = self.comes_later("joins", "pair", pair, done)
        if len(set(pair)) != 2 or any(star.nodes.get(node[0]) != node for node in pair):
            return missing(self._line(star, *best[0])), follow.step(None, best, is_early)
        a, b = sorted(node[0] for node in pair)
        if (a, b) in star.best(rounding=True):
            return right(self._line(star, a, b)), (a, b)
        name, both = self._namer(star, "Q"), (best[0], (a, b))
        working = tuple(f"{name(i, j)} = {self._text(star.q[:, i, j])}" for i, j in both)
        verdict = wrong(self._line(star, a, b), self._line(star, *best[0]), Note("hint.least-q"))
        return replace(verdict, working=working), follow.step((a, b), best, is_early)

    def _on_branches(self, star: Star, row: Row, *joined: int) -> list[Verdict]:
        lengths, name = star.branches(*joined), self._namer(star, "ℓ")

        def entry(cell: Pair, number: Numeral) -> Entry:
            return Entry(name(cell[1]), number, lengths[cell[1]], self.places, self.margin)

        due = [(0, node) for node in joined]
        given = _among(row.get("branches"), due)
        return self.on_table(None, given, due, entry, "hint.neighbour-branch")

    def _on_sums(self, star: Star, row: Row, follow: FollowThrough) -> list[Verdict]:
        due = [(0, node) for node in star.nodes]
        given, name = _among(row.get("sums"), due), self._namer(star, "r")
        scale, entry = self._scaled(star, given, lambda at: (name(at[1]), star.sums[:, at[1]]))
        verdicts = self.on_table("sums", given, due, entry, "hint.cell")
        for (_, node), number in self._carried("sums", given, due, entry, follow):
            star.sums[:, node] = scale * number.value
            star.work_out_q()
        return verdicts

    def _on_q(self, star: Star, row: Row, follow: FollowThrough) -> list[Verdict]:
        if "q" not in row and "q" not in self.working:
            return []
        given, name = _among(row.get("q"), star.pairs), self._namer(star, "Q")
        scale, entry = self._scaled(star, given, lambda at: (name(*at), star.q[:, at[0], at[1]]))
        verdicts = self.on_table("q", given, star.pairs, entry, "hint.cell")
        for (a, b), number in self._carried("q", given, star.pairs, entry, follow):
            star.q[:, a, b] = scale * number.value
        return verdicts

    def _scaled(
        self, star: Star, given: Cells, cell: Callable[[Pair], tuple[str, Floats]]
    ) -> tuple[int, MakeEntry]:
        """Many books divide r and Q by n − 2. A table is judged on the scale that it fits."""

        def on(scale: int) -> MakeEntry:
            margin = self.margin * max(len(star.nodes) / scale, 2)  # each is a sum of several
            return lambda at, x: Entry(cell(at)[0], x, cell(at)[1] / scale, self.places, margin)

        def fit(scale: int) -> int:
            return sum(bool(on(scale)(*each).fit) for each in given.items())

        scale = max((1, star.factor), key=fit)
        return scale, on(scale)

    def _on_matrix(self, star: Star, row: Row, new: int, follow: FollowThrough) -> list[Verdict]:
        due, name = [(new, node) for node in star.nodes if node != new], self._namer(star, "d")

        def entry(at: Pair, number: Numeral) -> Entry:
            return Entry(name(*at), number, star.d[:, new, at[1]].copy(), self.places, self.margin)

        given = _among(row.get("matrix"), due)
        verdicts = self.on_table("matrix", given, due, entry, "hint.cell")
        for (a, b), number in self._carried("matrix", given, due, entry, follow):
            star.d[:, a, b] = star.d[:, b, a] = number.value
            star.add_up()
        return verdicts

    def _carried(
        self, part: str, given: Cells, due: list[Pair], entry: MakeEntry, follow: FollowThrough
    ) -> Iterator[tuple[Pair, Numeral]]:
        """The wrong numbers from which the work goes on."""
        entries, count = [entry(*x) for x in given.items()], len(due) if part in self.working else 0
        return compress(given.items(), follow.carries(entries, count))


def _among(cells: Mapping[Pair, Numeral] | None, due: Collection[Pair]) -> Cells:
    """A form may still hold the cells of a pair that the student has since changed."""
    return {at: cells[at] for at in due if at in cells} if cells else {}
