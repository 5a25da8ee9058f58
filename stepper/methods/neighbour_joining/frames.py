"""A join in four beats: add up the rows, find the least Q, measure two branches, update."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepper.core.trace import Lazy
from stepper.language.numbers import Numbers
from stepper.lessons.context import context
from stepper.lessons.distances import DistanceLesson
from stepper.lessons.lesson import Beat
from stepper.lessons.newick import newick_in_brief, newick_lines
from stepper.methods.neighbour_joining.picture import TreePicture
from stepper.methods.neighbour_joining.rounds import MOST_STEADY, JoiningRound
from stepper.methods.neighbour_joining.trace import UnrootedTree, q_of
from stepper.scene.panels import MOST_KEYED, Cell, Formula, Key, Label, Role, Table, Working
from stepper.scene.plots import Plot
from stepper.scene.questions import AskNumber, AskObjects, Question
from stepper.scene.scene import FIT, Layout, Scene, beside, stacked

KINDS = "sums", "find", "join", "update"
MOST_FORMULAS = 3
MOST_WHOLE = 10  # objects whose whole matrix is given room
Roles = Mapping[tuple[int, int], Role]  # by row and column
Content = tuple[str, Table, Working, Question | None]


class Joining(DistanceLesson[UnrootedTree]):
    portrait = "tree"
    _latest: JoiningRound | None = None

    @cached_property
    def beats(self) -> Lazy[Beat]:
        last = len(self.trace.steps)
        ends = {0: Beat(0, "start"), 4 * last - 3: Beat(last, "last")}
        ends[4 * last - 2] = Beat(last, "end")
        return Lazy(4 * last - 1, lambda at: ends.get(at, Beat((at + 3) // 4, KINDS[(at - 1) % 4])))

    @property
    def typical_beats(self) -> list[Beat]:
        return [*self.beats[:9], *self.beats[-2:]]

    @cached_property
    def context(self) -> str:
        return context(self.words, self.trace, self.words("joining.name"))

    @cached_property
    def numbers(self) -> Numbers:
        """A wide matrix has room for four digits of Q."""
        distances = self.some_distances
        numbers = Numbers.like(self.words, distances, power=self.words.unit.power)
        largest = np.abs(np.triu(q_of(distances), 1)).max()
        return numbers.to_four_digits(largest) if len(distances) > MOST_STEADY else numbers

    @cached_property
    def picture(self) -> TreePicture:
        return TreePicture(self.trace, self.numbers, self.name)

    def name(self, node: int) -> str:
        n = len(self.trace.data)
        return self.names.objects[node] if node < n else self.names.cluster(node - n + 1)

    def round(self, step: int) -> JoiningRound:
        """The frames of one step share it."""
        if self._latest is None or self._latest.step != step:
            self._latest = JoiningRound(self.trace, step, self.numbers, self.name)
        return self._latest

    def scene(self, beat: Beat) -> Scene:
        tree, words, (step, kind, _) = self.trace, self.words, beat
        now = self.round(max(step, 1))
        contents: dict[str, Callable[[JoiningRound], Content]] = {
            "start": self._start, "sums": self._sums, "find": self._find, "join": self._join,
            "update": self._update, "last": self._last, "end": self._end,
        }  # fmt: skip
        idea, table, working, question = contents[kind](now)
        chosen = [] if kind in ("start", "sums", "end") else tree.children[step - 1]
        read = [now.nodes[now.others[0]]] if kind == "update" else []
        made = step - 1 if kind in ("sums", "find") else step
        plot = self.picture.finished() if kind == "end" else self.picture.star(made, chosen, read)
        layout, n = self._arranged(table, working, plot, kind), len(tree.data)
        stage = "" if kind in ("start", "end") else words("joining.stage", number=step, count=n - 2)
        in_play = [node for node in [*chosen, *read] if node < n]
        key = Key.of(self.names, in_play, variables=False)
        return Scene(words, self.context, idea, layout, stage, self.size, question, key=key)

    def _arranged(self, table: Table, working: Working, tree: Plot, kind: str) -> Layout:
        """A wide matrix may not squeeze the tree, and the finished tree has most of the frame."""
        n = len(self.trace.data)
        if n > MOST_KEYED:
            text, share = stacked((table, 1.3), (working, 1)), 1.0
        else:
            text, share = stacked((table, FIT), (working, FIT)), FIT if n <= MOST_WHOLE else 1.7
        return beside((text, 0.75 if kind == "end" else share), (tree, 1))

    def _start(self, now: JoiningRound) -> Content:
        table = self._matrix(now, {}, None)
        return self.words("joining.start"), table, Working(self.words("joining.why.start")), None

    def _sums(self, now: JoiningRound) -> Content:
        words, roles = self.words, dict[tuple[int, int], Role]()
        roles[0, now.n] = "written"
        roles |= {(0, column): "read" for column in range(1, now.n)}
        working = Working(words("joining.why.sums"), _some(now.row_sum, range(now.n)))
        question = AskNumber(words("joining.ask.sum", node=self.name(now.nodes[0])), now.sums[0])
        return words("joining.sums"), self._matrix(now, roles, "new"), working, question

    def _find(self, now: JoiningRound) -> Content:
        words, (a, b) = self.words, now.joined
        roles: dict[tuple[int, int], Role] = {(a, b): "written"}
        roles |= {(b, a): "read", (a, now.n): "read", (b, now.n): "read"}
        roles |= dict.fromkeys(now.rivals, "rival")
        table = self._matrix(now, roles, "plain", with_q=True)
        why = (
            "find" if not now.rivals else "four" if now.n == 4 == 2 * len(now.rivals) + 2 else "tie"
        )
        pairs = [now.joined, *now.rivals]
        rule = self.numbers.math("Q(i, j) = (n − 2) · d(i, j) − r(i) − r(j)")
        formulas = [
            Formula("", rule),
            *_some(lambda at: now.criterion(*pairs[at]), range(len(pairs))),
        ]
        right = tuple(
            frozenset(name for at in pair for name in self.trace.names_of(now.nodes[at]))
            for pair in pairs
        )
        working = Working(words(f"joining.why.{why}", n=now.n), formulas[:MOST_FORMULAS])
        return words("joining.find"), table, working, AskObjects(words("joining.ask.pair"), right)

    def _join(self, now: JoiningRound) -> Content:
        words, (a, b) = self.words, now.joined
        left, right, new = map(self.name, (now.nodes[a], now.nodes[b], now.new))
        roles: Roles = {(a, b): "read", (a, now.n): "read", (b, now.n): "read"}
        idea = words("joining.join", left=left, right=right, new=new)
        question = AskNumber(words("joining.ask.branch", node=left), now.length(a))
        return idea, self._matrix(now, roles, "plain"), self._branches(now, "join"), question

    def _last(self, now: JoiningRound) -> Content:
        roles: Roles = {(0, 1): "read", (0, 2): "read", (1, 2): "read"}
        prompt = self.words("joining.ask.branch", node=self.name(now.nodes[0]))
        table, question = self._matrix(now, roles, None), AskNumber(prompt, now.length(0))
        return self.words("joining.last"), table, self._branches(now, "last"), question

    def _branches(self, now: JoiningRound, why: str) -> Working:
        why = "negative" if min(map(now.length, now.joined)) < 0 else why
        return Working(self.words(f"joining.why.{why}"), now.branches())

    def _update(self, now: JoiningRound) -> Content:
        words, (a, b), other, new = self.words, now.joined, now.others[0], self.name(now.new)
        roles: Roles = {(other, a): "read", (other, b): "read", (a, b): "read"}
        table = self._matrix(now, roles, None)

        def cell(row: int, column: int) -> Cell | None:
            if column < now.n:
                return table.cell(row, column)
            role: Role = "written" if row == other else "new"
            return None if row in now.joined else Cell(self.numbers(now.to_new[row]), role)

        def explain(row: int, column: int) -> Working | None:
            if column < now.n:
                return self._origin(now.nodes[row], now.nodes[column])
            return None if row in now.joined else self._origin(now.nodes[row], now.new)

        heads, focus = [*table.columns, Label(new, 0, True)], [now.n, a, b]
        wider = replace(table, columns=heads, cell=cell, explain=explain, focus_columns=focus)
        prompt = words("tree.ask.update", other=self.name(now.nodes[other]), new=new)
        working = Working(words("joining.why.update"), _some(now.update, now.others))
        return words("tree.update", new=new), wider, working, AskNumber(prompt, now.to_new[other])

    def _end(self, _: JoiningRound) -> Content:
        tree = self.trace
        working = Working(self._fit, newick_lines(tree, self.names, self.numbers))
        return self.words("tree.end"), self._joins(self.name), working, None

    @cached_property
    def _fit(self) -> str:
        """How well the paths agree with the distances."""
        tree, words = self.trace, self.words
        paths, d = tree.path_lengths().to_numpy(), tree.source.block(slice(None), slice(None))
        a, b = divmod(int(np.abs(paths - d).argmax()), len(d))
        if abs(paths[a, b] - d[a, b]) <= len(d) * tree.noise:
            return words("joining.why.exact")
        path, distance = self.numbers.text(paths[a, b]), self.numbers.text(d[a, b])
        left, right = map(self.name if len(d) <= MOST_KEYED else self.names.keyed, (a, b))
        return words("joining.why.misfit", left=left, right=right, path=path, distance=distance)

    def _matrix(
        self, now: JoiningRound, roles: Roles, sums: Role | None, with_q: bool = False
    ) -> Table:
        """The whole square, since rows are added up. Q takes the place of its upper half."""
        n, numbers, words = now.n, self.numbers, self.words
        compared = now.q_numbers if with_q else numbers

        def cell(row: int, column: int) -> Cell | None:
            if column == n:
                return Cell(numbers(now.sums[row]), roles.get((row, n), sums or "plain"))
            if row == column:
                return Cell("–", "spent")
            if with_q and row < column:
                return Cell(compared(now.q[row, column]), roles.get((row, column), "new"))
            return Cell(numbers(now.d[row, column]), roles.get((row, column), "plain"))

        def explain(row: int, column: int) -> Working | None:
            if column == n:
                return Working(words("joining.why.sums"), [now.row_sum(row)])
            if with_q and row < column:
                return Working(words("joining.why.find", n=n), [now.criterion(row, column)])
            return self._origin(now.nodes[row], now.nodes[column])

        rows = [Label(self.name(node)) for node in now.nodes]
        columns = [*rows, Label(numbers.math("r"))] if sums else rows
        caption = words("joining.with-q" if with_q else "tree.matrix.distance")
        focus_rows = list(dict.fromkeys(row for row, _ in roles))[:4]
        focus_columns = list(dict.fromkeys(column for _, column in roles))[:4]
        room = (len(self.trace.data), len(self.trace.data) + 1)
        table = Table("matrix", caption, rows, columns, cell, explain, focus_rows, focus_columns)
        return replace(table, room=room, widest=now.widest)

    def _origin(self, a: int, b: int) -> Working | None:
        """Where the distance between two nodes came from."""
        tree, (older, newer) = self.trace, sorted((a, b))
        if a == b:
            return None
        if newer < len(tree.data):
            return self.distance(older, newer)
        then = JoiningRound(tree, newer - len(tree.data) + 1, self.numbers, self.name)
        return Working(self.words("joining.why.update"), [then.update(then.nodes.index(older))])

    def _joins(self, name: Callable[[int], str]) -> Table:
        """Each inner node, with the branches that its step drew."""
        tree, words, n = self.trace, self.words, len(self.trace.data)
        rows = [(new, nodes[:2]) for new, nodes in enumerate(tree.children, n)]
        rows.append((2 * n - 3, tree.children[-1][2:]))

        def cell(row: int, column: int) -> Cell | None:
            nodes, (side, is_length) = rows[row][1], divmod(column, 2)
            if side >= len(nodes):
                return None
            node = nodes[side]
            return Cell(self.numbers(tree.branch_lengths[node]) if is_length else name(node))

        def explain(row: int, column: int) -> Working:
            then = JoiningRound(tree, rows[row][0] - n + 1, self.numbers, self.name)
            return self._branches(then, "last" if then.n == 3 else "join")

        heads = [Label(words("joining.to")), Label(self.numbers.math("ℓ"))] * 2
        labels = [Label(self.name(new)) for new, _ in rows]
        return Table("branches", words("joining.branches"), labels, heads, cell, explain)

    def summary(self) -> Scene:
        tree, n = self.trace, len(self.trace.data)
        table = self._joins(lambda node: tree.data.names[node] if node < n else self.name(node))
        idea = newick_in_brief(tree, self.numbers)
        return Scene(self.words, self.context, idea, replace(table, caption=""))


def _some(formula: Callable[[int], Formula], places: Sequence[int]) -> list[Formula]:
    """One worked in full view, and a few more like it."""
    return [formula(at)._replace(quiet=at != places[0]) for at in places[:MOST_FORMULAS]]
