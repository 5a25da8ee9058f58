"""The steps of neighbour joining, and the unrooted tree that they make."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, whole_number
from stepper.core.partitions import by_first_appearance
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity
from stepper.methods.neighbour_joining.fast import TIE, joins

MOST_OBJECTS = 2_000


@dataclass(frozen=True)
class NeighbourJoin:
    """Two nodes, or at last three, get a common neighbour. A node goes by the objects beyond it."""

    number: int
    nodes: tuple[tuple[str, ...], ...]
    branches: tuple[float, ...]


class UnrootedTree(Trace[NeighbourJoin]):
    """The trace of `neighbour_joining`. Objects are nodes 0 … n − 1, and each step adds a node.

    Attributes
    ----------
    steps : sequence of NeighbourJoin
        Each has the `nodes` that it joins and the lengths of their `branches`.

    Examples
    --------
    >>> stepper.neighbour_joining(distances=[3, 4, 5]).steps[0]
    NeighbourJoin(number=1, nodes=(('1',), ('2',), ('3',)), branches=(1.0, 2.0, 3.0))
    """

    method = "neighbour_joining"

    def __init__(self, source: Dissimilarity, forced: list[tuple[int, int]] | None = None) -> None:
        self.source, self.data, self.arguments = source, source.data, source.arguments
        n, distances = len(source.data), source.block(slice(None), slice(None))
        self.noise = TIE * float(distances.max())
        self.children: list[list[int]] = []
        self.tied: list[int] = []  # the steps at which another pair would have done as well
        self.branch_lengths = np.zeros(2 * n - 3)  # from each node towards the last one
        self._rows = np.empty((n - 3, n))  # each new node's distances, by the others' first objects
        firsts, node_at = list(range(n)), dict(enumerate(range(n)))
        for step, joined in enumerate(joins(distances, forced)):
            pair = [node_at[joined.left], node_at.pop(joined.right)]
            self.children.append(pair)
            self.branch_lengths[pair], self._rows[step] = joined.lengths, joined.row
            node_at[joined.left] = n + step
            firsts.append(joined.left)
            if joined.tied:
                self.tied.append(step + 1)
        self.firsts = np.array([*firsts, 0])

        last = list(node_at.values())
        d = self.distances_among(last)
        self.children.append(last)
        self.branch_lengths[last] = d.sum(axis=1) - d.sum() / 4
        self.branch_lengths[np.abs(self.branch_lengths) <= self.noise] = 0
        self.branch_lengths.flags.writeable = False

    @cached_property
    def parents(self) -> Ints:
        """Of each node but the last."""
        parents = np.empty(len(self.branch_lengths), int)
        for node, children in enumerate(self.children, len(self.data)):
            parents[children] = node
        return parents

    @cached_property
    def _beyond(self) -> list[Ints]:
        beyond = list(np.arange(len(self.data))[:, None])
        for children in self.children:
            beyond.append(np.concatenate([beyond[child] for child in children]))
        return beyond

    def objects_of(self, node: int) -> Ints:
        """The objects beyond a node, in an order in which no branches cross."""
        return self._beyond[node]

    def names_of(self, node: int) -> tuple[str, ...]:
        return tuple(self.data.names[row] for row in np.sort(self.objects_of(node)))

    def nodes_after(self, step: int) -> Ints:
        """The nodes that are still on the star, ordered by first object."""
        made = len(self.data) + step
        nodes = np.flatnonzero(np.append(self.parents, made)[:made] >= made)
        return nodes[np.argsort(self.firsts[nodes])]

    def distances_among(self, nodes: Any) -> Floats:
        """The matrix of nodes that were on the star at the same time."""
        nodes, n = np.asarray(nodes), len(self.data)
        firsts = self.firsts[nodes]
        d = self.source.block(firsts, firsts)
        for at in np.argsort(nodes)[(nodes < n).sum() :]:  # a newer node's row counts
            d[at] = d[:, at] = self._rows[nodes[at] - n, firsts]
        np.fill_diagonal(d, 0)
        return d

    @property
    def steps(self) -> Lazy[NeighbourJoin]:
        return Lazy(len(self.children), self._step)

    def _step(self, i: int) -> NeighbourJoin:
        lengths = self.branch_lengths[self.children[i]].tolist()
        return NeighbourJoin(i + 1, tuple(map(self.names_of, self.children[i])), tuple(lengths))

    def _label(self, node: int) -> str:
        names = self.names_of(node)
        return names[0] if len(names) == 1 else "{" + ", ".join(names) + "}"

    def matrix(self, step: int = 0) -> pd.DataFrame:
        """The distances between the nodes on the star. Its row sums are the r of the next step.

        Parameters
        ----------
        step : int, default 0
            The number of joins made, up to n − 3.

        Examples
        --------
        >>> stepper.neighbour_joining(distances=[3, 8, 9, 9, 10, 9]).matrix(1)
                {1, 2}    3    4
        {1, 2}     0.0  7.0  8.0
        3          7.0  0.0  9.0
        4          8.0  9.0  0.0
        """
        nodes = self.nodes_after(whole_number("step", step, 0, len(self.data) - 3))
        labels = [self._label(node) for node in nodes]
        return pd.DataFrame(self.distances_among(nodes), labels, labels)

    def q_matrix(self, step: int = 0) -> pd.DataFrame:
        """Q = (n − 2) d − rᵢ − rⱼ, whose least entry picks the next pair.

        Parameters
        ----------
        step : int, default 0
            The number of joins made, up to n − 3.

        Examples
        --------
        >>> stepper.neighbour_joining(distances=[3, 8, 9, 9, 10, 9]).q_matrix().loc["1"].tolist()
        [nan, -36.0, -30.0, -30.0]
        """
        d = self.matrix(step)
        return pd.DataFrame(q_of(d.to_numpy()), d.index, d.columns).replace(np.inf, np.nan)

    def path_lengths(self) -> pd.DataFrame:
        """For each pair of objects, the sum of the branches between them.

        If the distances fit any tree exactly, these are the distances.

        Examples
        --------
        >>> stepper.neighbour_joining(distances=[3, 8, 9, 9, 10, 9]).path_lengths().loc["1", "4"]
        np.float64(9.0)
        """
        n = len(self.data)
        paths, climbed = np.zeros((n, n)), np.zeros(n)
        for children in self.children:
            sides = [self.objects_of(child) for child in children]
            for at, (child, side) in enumerate(zip(children, sides, strict=True)):
                climbed[side] += self.branch_lengths[child]
                for other in sides[:at]:
                    paths[np.ix_(side, other)] = climbed[side, None] + climbed[other]
        return pd.DataFrame(paths + paths.T, self.data.names, self.data.names)

    def clusters_after(self, step: int) -> Ints:
        clusters = np.empty(len(self.data), int)
        for node in self.nodes_after(self._step_number(step)):
            clusters[self.objects_of(node)] = node
        return by_first_appearance(clusters)

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (*map(self._label, pair[:2]), *self.branch_lengths[pair[:2]], step in self.tied)
            for step, pair in enumerate(self.children, 1)
        ]
        frame = self._numbered(rows, ["left", "right", "left branch", "right branch", "tied"])
        third = self.children[-1][2]
        frame.insert(2, "third", [""] * (len(rows) - 1) + [self._label(third)])
        frame.insert(5, "third branch", [np.nan] * (len(rows) - 1) + [self.branch_lengths[third]])
        return frame

    def decisions(self) -> list[list[int]]:
        """For each pair, the first object beyond each of its nodes."""
        return [self.firsts[pair].tolist() for pair in self.children[:-1]]

    def figures(self) -> list[float]:
        return self.branch_lengths.tolist()

    def following(self, decisions: list[list[int]]) -> "UnrootedTree":
        left = set(range(len(self.data)))
        for a, b in decisions:
            if not ({a, b} <= left and a < b):
                raise ValueError("A step joins nodes that are not on the star.")
            left.remove(b)
        if len(left) != 3:
            raise ValueError("The steps do not leave three nodes.")
        tree = UnrootedTree(self.source, [(a, b) for a, b in decisions])
        for step, pair in enumerate(tree.children[:-1]):
            nodes = tree.nodes_after(step)
            q, is_joined = q_of(tree.distances_among(nodes)), np.isin(nodes, pair)
            if q[is_joined][:, is_joined].min() > q.min() + 2 * len(nodes) * tree.noise:
                tree.misstep = f"the pair of step {step + 1} does not have the least Q"
                break
        return tree


def q_of(d: Floats) -> Floats:
    """Infinite on the diagonal, since no node is its own neighbour."""
    sums = d.sum(axis=1)
    q = (len(d) - 2) * d - sums[:, None] - sums
    np.fill_diagonal(q, np.inf)
    return q


@documented
def neighbour_joining(
    data: Any = None,
    *,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> UnrootedTree:
    """Build an unrooted tree whose branches add up to the distances as nearly as they can.

    Each step joins the pair with the least Q = (n − 2) d − rᵢ − rⱼ, where r is a row's sum. Of
    tied pairs the first is joined. A branch that comes out negative is kept.

    Parameters
    ----------
    {data}
        From 3 to 2,000 objects.
    {matrices}
    {measuring}

    Returns
    -------
    UnrootedTree
        Every join with its branches, and the matrices before it.

    Examples
    --------
    >>> tree = stepper.neighbour_joining(distances=[5, 9, 9, 8, 10, 10, 9, 8, 7, 3])
    >>> stepper.dialects.newick(tree)
    '(((1:2,2:3):3,3:4):2,4:2,5:1);'
    """
    source = dissimilarity(
        data, distances, correlations,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
        most=MOST_OBJECTS,
    )  # fmt: skip
    if len(source.data) < 3:
        raise InputError(
            "Neighbour joining needs at least three objects, and there are two.",
            "error.few-objects",
            found=2,
            least=3,
        )
    return UnrootedTree(source)
