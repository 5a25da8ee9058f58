"""The tables of a division, in the form that their size allows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stepper.core.data import Ints
from stepper.core.trace import Lazy
from stepper.lessons.measurements import closeness
from stepper.lessons.trees import ROWS_IN_PLAY
from stepper.methods.divide.frames.words import DivideWords
from stepper.methods.divide.trace import Standing
from stepper.scene.panels import HEAT_CELLS, Cell, Colour, Heat, Label, Role, Table, Working, tone

WHOLE_MATRIX = 10  # the most objects for which every distance is shown


@dataclass(frozen=True)
class DivideTables:
    say: DivideWords
    colours: Ints  # of each object in this frame

    def _label(self, row: int) -> Label:
        return Label(self.say.name(row), self._tone(row))

    def _tone(self, row: int) -> Colour:
        return tone(self.colours[row])

    def _heads(self, *keys: str) -> list[Label]:
        return [Label(self.say.numbers.words(f"divide.head.{key}")) for key in keys]

    def within(self, nodes: Sequence[int], roles: Mapping[tuple[int, int], Role]) -> Table:
        """Every distance, cluster by cluster, round the first cell that has a role."""
        say, tree = self.say, self.say.tree
        home = {row: node for node in nodes for row in tree.members_of(node).tolist()}
        rows = sorted(home, key=lambda row: (tree.firsts[home[row]], row))

        def cell(i: int, j: int) -> Cell | None:
            a, b = rows[i], rows[j]
            if a == b or home[a] != home[b]:
                return None
            return Cell(
                say.numbers(tree.distances[a, b]), roles.get((a, b), "plain"), self._tone(a)
            )

        labels = Lazy(len(rows), lambda at: self._label(rows[at]))
        a, b = map(rows.index, next(iter(roles)))
        return Table(
            "matrix",
            say.numbers.words("divide.within"),
            labels,
            labels,
            cell,
            lambda i, j: cell(i, j) and say.distance(rows[i], rows[j]),
            [a],
            [b],
            (len(rows), len(rows)),
            grows=True,
        )

    def widest(self, nodes: Sequence[int], rivals: Sequence[int]) -> Table:
        """The diameters, widest first: marked in the matrix, or of many objects as a list."""
        say, tree, words = self.say, self.say.tree, self.say.numbers.words
        roles: dict[int, Role] = {nodes[0]: "written", **dict.fromkeys(rivals, "rival")}
        if len(tree.data) <= WHOLE_MATRIX:
            ends = {tree.farthest[tree.split_of(n) - 1]: roles.get(n, "read") for n in nodes}
            return self.within(nodes, ends)

        def cell(row: int, column: int) -> Cell:
            node = nodes[row]
            if not column:
                return Cell(str(tree.sizes[node]))
            height = say.numbers(tree.heights[tree.split_of(node) - 1])
            return Cell(height, roles.get(node, "plain"), self._tone(tree.firsts[node]))

        return Table(
            "matrix",
            words("divide.widest"),
            Lazy(
                len(nodes),
                lambda row: Label(say.name(nodes[row]), self._tone(tree.firsts[nodes[row]])),
            ),
            self._heads("size", "diameter"),
            cell,
            lambda row, _: Working(words("divide.why.diameter"), [say.diameter(nodes[row])]),
            room=(ROWS_IN_PLAY, 2),
        )

    def standing(self, standing: Standing, ranked: list[int], colour: int, leaves: bool) -> Table:
        """A row for each of the rest: its distances if they fit, then its means."""
        say, tree, words = self.say, self.say.tree, self.say.numbers.words
        splinter, rest, n = standing.splinter, standing.rest, len(tree.data)
        whole, leader = n <= WHOLE_MATRIX, ranked[0]
        rows = rest.tolist() if whole else ranked
        others = [*rest.tolist(), *splinter.tolist()] if whole else []
        means = {"mean": standing.to_rest}
        if len(splinter):
            means = {"rest": standing.to_rest, "splinter": standing.to_splinter}
            means |= {"difference": standing.differences}
        keys = [] if len(rest) == 1 and whole else [*means]
        compared = say.compared(standing)

        def cell(i: int, j: int) -> Cell | None:
            row = rows[i]
            role: Role = "plain"
            if j < len(others):
                role = "new" if others[j] in splinter else "read"
                value = say.numbers(tree.distances[row, others[j]])
                role = role if row == leader and keys else "plain"
                return None if row == others[j] else Cell(value, role, colour)
            key = keys[j - len(others)]
            if len(rest) == 1 and key != "splinter":
                return None
            if key == keys[-1] and leaves and row in standing.leaders:
                role = "written" if row == leader else "rival"
            elif key != keys[-1] and row == leader:
                role = "read" if key == "rest" else "new"
            numbers = compared if key == keys[-1] else say.numbers
            return Cell(numbers.text(means[key][rest.searchsorted(row)]), role, colour)

        def explain(i: int, j: int) -> Working | None:
            if cell(i, j) is None:
                return None
            if j < len(others):
                return say.distance(rows[i], others[j])
            if (key := keys[j - len(others)]) == "difference":
                return Working(words("divide.why.gain"), [say.claim(standing, rows[i])])
            group, side = (splinter, key) if key == "splinter" else (rest, "rest")
            mean = say.mean(rows[i], group, side, means[key][rest.searchsorted(rows[i])])
            return Working(words("divide.why.mean"), [mean])

        width = len(others) + len(keys)
        return Table(
            "matrix",
            words("divide.standing" if whole else "divide.in-play"),
            Lazy(len(rows), lambda at: self._label(rows[at])),
            [*map(self._label, others), *self._heads(*keys)],
            cell,
            explain,
            [rows.index(leader)],
            [width - 1],
            (len(others), len(others) + 3) if whole else (ROWS_IN_PLAY, 3),
            grows=whole,
        )

    def heat(self, split: int, marked: bool) -> Heat:
        """The cluster that splits, in the dendrogram's order."""
        tree = self.say.tree
        members, ends = tree.members_of(tree.node_of(split)), tree.farthest[split - 1]
        sample = np.union1d(members[:: len(members) // HEAT_CELLS + 1], ends)
        sample = sample[np.argsort(tree.starts[sample])]
        row, column = map(sample.tolist().index, ends)
        values = tree.distances[np.ix_(sample, sample)]
        return Heat(
            "heat",
            self.say.numbers.words("tree.heat"),
            closeness(values),
            [(row, column, "read")] if marked else [],
            lambda r, c: None if r == c else self.say.distance(int(sample[r]), int(sample[c])),
        )

    def splits(self, name: Callable[[int], str], head: Callable[[int], str]) -> Table:
        say, tree, words = self.say, self.say.tree, self.say.numbers.words

        def cell(row: int, column: int) -> Cell:
            if column == 2:
                return Cell(say.numbers.full(tree.heights[row]))
            return Cell(name(tree.parts_of(row + 1)[column]))

        return Table(
            "matrix",
            words("divide.splits"),
            Lazy(len(tree.joins), lambda row: Label(head(row + 1))),
            [*self._heads("leaves", "stays"), Label(words("tree.height"))],
            cell,
            lambda row, _: Working(
                words("divide.why.diameter"), [say.diameter(tree.node_of(row + 1))]
            ),
        )
