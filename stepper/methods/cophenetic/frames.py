"""Cophenetic distances in beats: the tree fills half a matrix, to compare with the other."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.language.maths import Math
from stepper.language.numbers import Numbers
from stepper.lessons.context import context
from stepper.lessons.dendrogram import Dendrogram, tree_numbers
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat
from stepper.lessons.measurements import TO_COME, as_typed, labels_of, steps_shown
from stepper.methods.cophenetic.trace import Cophenetic
from stepper.scene.panels import MOST_KEYED, Cell, Formula, Key, Role, Table, Working
from stepper.scene.plots import Axis, Layer, Lines, Plot, Points
from stepper.scene.questions import AskNumber
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked, type_size

MOST_PAIRS, MOST_LARGE = 1_000, 45  # in the scatter plot; with full-size markers
MOST_NARROW, MOST_WHOLE = 6, 14  # objects whose whole matrix has room: beside two pictures, or one
CLOSING = ("means", "squares", "products", "end")


class Correlating(DistanceLesson[Cophenetic]):
    portrait, gradual = "pairs", False

    @cached_property
    def beats(self) -> list[Beat]:
        last = len(self.trace.steps)
        joins = [Beat(step, "join") for step in steps_shown(last)]
        return [Beat(0, "start"), *joins, *(Beat(last, kind) for kind in CLOSING)]

    @cached_property
    def numbers(self) -> Numbers:
        return replace(
            tree_numbers(self.trace.tree, self.words, self.some_distances.max()), exact=False
        )

    @cached_property
    def _widest(self) -> Math:
        return replace(self.numbers, zeros=True).text(self.trace.tree.levels.max())

    @cached_property
    def shares(self) -> Numbers:
        return Numbers.like(self.words, 0.5)

    @cached_property
    def dendrogram(self) -> Dendrogram:
        return Dendrogram(self.trace.tree, self.numbers, self.names, sideways=False, leaves="short")

    @cached_property
    def context(self) -> str:
        words, found = self.words, self.trace
        beta = Numbers(words).text(found.arguments.get("beta") or 0)
        linkage = words(f"linkage.{found.rule}", beta=beta) if found.rule else ""
        return context(words, found, words("cophenetic.name"), linkage)

    def score(self, step: int) -> str:
        return self.shares.stated("r", self.trace.correlation)

    @cached_property
    def _gaps(self) -> Ints:
        """The join that closes the gap after each leaf."""
        tree = self.trace.tree
        return np.argsort(tree.starts[tree.joins[:, 1]])

    def _join_of(self, a: int, b: int) -> int:
        """Two objects meet at the last of the joins that lie between their leaves."""
        return int(self._gaps[slice(*sorted(self.trace.tree.starts[[a, b]]))].max())

    @cached_property
    def _pairs(self) -> tuple[Floats, Floats, Ints]:
        """d, c and the join for each pair; of very many, for a sample with both ends."""
        n = len(self.trace.data)
        if n * (n - 1) // 2 <= MOST_PAIRS:
            pairs = np.column_stack(np.triu_indices(n, 1))
        else:
            drawn = np.random.default_rng(0).integers(n, size=(MOST_PAIRS, 2))
            ends = [(0, 1), (0, 2), (0, 3)], [(n - 2, n - 1)]
            pairs = np.vstack([ends[0], drawn[drawn[:, 0] != drawn[:, 1]], ends[1]])
        joins = np.array([self._join_of(a, b) for a, b in pairs])
        distances = [self.trace.source.block([a], [b]).item() for a, b in pairs]
        return np.array(distances), self.trace.tree.levels[joins], joins

    def scene(self, beat: Beat) -> Scene:
        found, words, (step, kind, _) = self.trace, self.words, beat
        n, tree, stage, question = len(found.data), found.tree, "", None
        rows = tree.firsts[tree.joins[step - 1]].tolist() if kind == "join" else []
        if kind == "join":
            a, b = (self.names.objects[row] for row in rows)
            stage = words("cophenetic.stage", number=step, total=n - 1)
            idea = words("cophenetic.join", count=found.steps[step - 1].pairs)
            working = self._height(*rows)
            question = AskNumber(words("cophenetic.ask.join", a=a, b=b), tree.levels[step - 1])
        else:
            idea = words(f"cophenetic.{kind}", r=self.shares.text(found.correlation))
            working = Working(words(f"cophenetic.why.{kind}"), self._formulas(kind))
            if kind == "end":
                question = AskNumber(words("cophenetic.ask.end"), found.correlation)
        layout = self._layout(
            self._matrix(beat, rows), self._tree(beat), self._scatter(beat), working
        )
        key = Key.of(self.names, rows, variables=False)
        scene = Scene(words, self.context, idea, layout, stage, type_size(n), question, key=key)
        if found.top is None:
            return scene
        top = as_typed(words, np.array([found.top]), self.numbers.power).text(found.top)
        return replace(scene, footnote=words("cophenetic.converted", top=top))

    def _layout(self, matrix: Table, tree: Plot, pairs: Plot, working: Working) -> Layout:
        """A wide matrix leaves room for the two pictures only one above the other."""
        n = len(self.trace.data)
        if MOST_NARROW < n <= MOST_KEYED:
            text, pictures = stacked((matrix, FIT), (working, FIT)), stacked((tree, 1), (pairs, 1))
            return beside((text, FIT if n <= MOST_WHOLE else 0.8), (pictures, 1))
        left, middle, right = (max(0.9 * n, 5), 4, 3.3) if n <= MOST_NARROW else (4, 5.5, 3)
        return stacked((beside((matrix, left), (tree, middle), (pairs, right)), 1), (working, FIT))

    def _height(self, a: int, b: int) -> Working:
        tree, join, names = self.trace.tree, self._join_of(a, b), self.names.objects
        left, right = (
            self.words.members(self.brief, tree.members_of(node), 24) for node in tree.joins[join]
        )
        name = self.numbers.math("c({a}, {b})", a=names[a], b=names[b])
        line = Formula(name, "", self.numbers.equals(tree.levels[join]))
        return Working(self.words("cophenetic.why.join", left=left, right=right), [line])

    def _matrix(self, beat: Beat, rows: list[int]) -> Table:
        """The distances stand above the diagonal, and the heights below."""
        found, (step, kind, _) = self.trace, beat

        def cell(row: int, column: int) -> Cell | None:
            if row == column:
                return None
            join = self._join_of(row, column)
            is_now = kind == "join" and join == step - 1
            if row < column:
                distance = found.source.block([row], [column]).item()
                return Cell(self.numbers(distance), "read" if is_now else "plain")
            role: Role = "written" if is_now else "new"
            return Cell(self.numbers(found.tree.levels[join]), role) if join < step else TO_COME

        def explain(row: int, column: int) -> Working | None:
            if row < column:
                return self.distance(row, column)
            is_known = row > column and self._join_of(row, column) < step
            return self._height(column, row) if is_known else None

        heads, caption = labels_of(self.names.objects), self.words("cophenetic.matrix")
        return Table(
            "matrix",
            caption,
            heads,
            heads,
            cell,
            explain,
            rows,
            rows,
            widest=self._widest,
            fills_up=True,
        )

    def _formulas(self, kind: str) -> list[Formula]:
        if kind == "start":
            return []
        found, (d, c, _), math = self.trace, self._pairs, self.numbers.math
        sums, count = found.sums, len(found.data) * (len(found.data) - 1) // 2
        squares = Numbers.like(self.words, [sums.dd, sums.cc], power=2 * self.numbers.power)

        def summed(template: str, most: int) -> Math:
            def term(at: int) -> Math:
                at = -1 if at == count - 1 else at
                return math(template, d=d[at], c=c[at], x=sums.mean_d, y=sums.mean_c)

            return self.numbers.series(count, term, most=most)

        def line(name: str, template: str, value: float) -> Formula:
            most = 4 if kind == "squares" and len(found.data) <= MOST_NARROW else 3
            return Formula(math(name), summed(template, most), squares.equals(value))

        if kind == "means":
            return [
                Formula(
                    math(f"bar[{x}]"),
                    math(
                        "({sum}) / {count}",
                        sum=summed(f"{{{x}}}", 6 if count <= 6 else 5),
                        count=count,
                    ),
                    self.numbers.equals(mean),
                )
                for x, mean in zip("dc", sums[:2], strict=True)
            ]
        if kind == "squares":
            return [
                line("S_[dd]", "({d} − {x})^2", sums.dd),
                line("S_[cc]", "({c} − {y})^2", sums.cc),
            ]
        if kind == "products":
            return [line("S_[dc]", "({d} − {x})({c} − {y})", sums.dc)]
        template = "frac[S_[dc]][√[S_[dd] · S_[cc]]] = frac[{dc}][√[{dd} · {cc}]]"
        working = squares.math(template, **sums._asdict())
        return [Formula(math("r"), working, self.shares.equals(found.correlation))]

    def _tree(self, beat: Beat) -> Plot:
        n, stressed = len(self.trace.data), beat.step - 1 if beat.kind == "join" else None
        colours, everything = np.full(n, -1), np.ones(n - 1, bool)
        if stressed is not None:
            colours[self.trace.tree.members_of(n + stressed)] = 0
        coloured = np.arange(n - 1) == stressed
        plot = self.dendrogram.plot(colours, coloured, everything & ~coloured, stressed=stressed)
        return replace(plot, given=True)

    def _scatter(self, beat: Beat) -> Plot:
        """A pair on the diagonal is as far apart in the tree as in the data."""
        (d, c, joins), sums, words = self._pairs, self.trace.sums, self.words
        x = Axis(0, 1.08 * d.max(), words("cophenetic.d"), power=self.numbers.power)
        y = Axis(
            0, 1.08 * self.trace.tree.levels.max(), words("cophenetic.c"), power=self.numbers.power
        )
        layers: list[Layer] = [Lines([(0, 0), (min(x.high, y.high),) * 2], "muted", dashed=True)]
        if beat.kind in CLOSING:
            cross = (
                [(sums.mean_d, 0), (sums.mean_d, y.high)],
                [(0, sums.mean_c), (x.high, sums.mean_c)],
            )
            layers.append(Lines(cross, "read", 1.5))
        if (known := joins < beat.step).any():
            size: Any = "small" if len(d) > MOST_LARGE else "object"
            is_old = joins[known] < (beat.step - 1 if beat.kind == "join" else 0)
            layers.append(
                Points(np.column_stack([d, c])[known], np.where(is_old, -1, 0), kind=size)
            )
        caption = "cophenetic.sample" if len(d) > 0.8 * MOST_PAIRS else "cophenetic.pairs"
        return Plot("pairs", words(caption), x, y, layers)

    def summary(self) -> Scene:
        title = self.words("cophenetic.end", r=self.shares.text(self.trace.correlation))
        return Scene(self.words, self.context, title, Working("", self._formulas("end")))
