"""Agglomerative clustering: join the closest two clusters until one is left."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Ints, is_list
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, one_of, only_for, real_number, whole_number, yes_or_no
from stepper.core.trace import Lazy
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity
from stepper.measures.linkages import FOR_SIMILARITIES, Inputs, Linkage, linkage_for
from stepper.measures.noise import tie_limit
from stepper.methods.agglomerate.fast import Pair
from stepper.methods.agglomerate.run import Forced, merge_all
from stepper.results.hierarchy import Hierarchy

Names = tuple[str, ...]
MOST_FOR_ALL_TREES, MOST_PARTIAL_TREES = 15, 5_000


@dataclass(frozen=True)
class Update:
    """One new cell of the matrix: what was read, the rule, and what was written."""

    other: Names
    to_left: float
    to_right: float
    between: float
    sizes: tuple[int, int, int]  # left, right, other
    rule: str
    result: float


@dataclass(frozen=True)
class Merge:
    """One join. Its ties and updates are read from the tree when asked for."""

    number: int
    left: Names
    right: Names
    height: float
    tree: "Tree" = field(repr=False, compare=False)

    @property
    def branches(self) -> tuple[float, float]:
        """The lengths of the branches down to `left` and to `right`."""
        left, right = self.tree.branch_lengths[self.tree.joins[self.number - 1]].tolist()
        return left, right

    @property
    def ties(self) -> list[tuple[Names, Names]]:
        """The other pairs that were just as close."""
        names_of = self.tree.names_of
        return [(names_of(a), names_of(b)) for a, b in self.tree.rivals(self.number)]

    @property
    def updates(self) -> list[Update]:
        """The new cluster's distance to each of the others."""
        tree = self.tree
        node = len(tree.data) + self.number - 1
        others = [other for other in tree.nodes_after(self.number).tolist() if other != node]
        return [
            Update(
                tree.names_of(other),
                to_left=float(x.ac),
                to_right=float(x.bc),
                between=float(x.ab),
                sizes=(int(x.na), int(x.nb), int(x.nc)),
                rule=tree.linkage.name,
                result=float(tree.distance(node, other)),
            )
            for other in others
            for x in [tree.inputs(node, other)]
        ]


class Tree(Hierarchy[Merge]):
    """The trace of `agglomerate`.

    Attributes
    ----------
    steps : sequence of Merge
        Each has `left`, `right`, `height`, `branches`, `ties`, and `updates` with each new cell's
        inputs.
    heights : array
        One for each merge. Of a tree from similarities, they are similarities and fall.

    Examples
    --------
    >>> tree = stepper.agglomerate([0, 1, 5], "average")
    >>> cell = tree.steps[0].updates[0]
    >>> cell.to_left, cell.to_right, cell.result
    (5.0, 4.0, 4.5)
    """

    method = "agglomerate"
    linkage: Linkage

    def __init__(
        self,
        source: Dissimilarity,
        linkage: Linkage,
        forced: Forced,
        *,
        halve: bool = False,
        saved: bool = False,
    ) -> None:
        run = merge_all(source, linkage, forced, saved)
        self.linkage, self._history, self.misstep = linkage, run.history, run.misstep
        # One rival for each tied merge: listing them all costs O(n²) a merge.
        self.first_rival, self._ceilings = run.rivals, run.ceilings
        self._formed = np.concatenate([np.zeros(len(source.data)), linkage.shown(run.levels)])
        levels = self._formed[len(source.data) :]
        if linkage.height == "total":
            levels = levels.cumsum()
        self.halved = halve
        self.heights = levels = levels / 2 if halve else levels
        if source.top is not None:
            self.heights, levels = 0 - levels, source.top + levels
            self.heights.flags.writeable = False
            self.wordings = ("similar",)
        super().__init__(source, run.joins, levels)
        overruled = [self.steps[step - 1] for step in run.overruled]
        self.arguments = {
            **source.arguments,
            "linkage": linkage.name,
            "beta": linkage.beta,
            "ward_height": linkage.height if linkage.name == "ward" else None,
            "halve": halve,
            "ties": [[merge.number, [merge.left, merge.right]] for merge in overruled] or None,
        }

    @property
    def steps(self) -> Lazy[Merge]:
        return Lazy(len(self.joins), self._merge)

    def _merge(self, i: int) -> Merge:
        left, right = map(self.names_of, self.joins[i])
        return Merge(i + 1, left, right, float(self.heights[i]), self)

    def distance(self, a: Any, b: Any) -> Any:
        """The matrix entry for two nodes that existed at the same time. Arrays broadcast."""
        if self.source.top is not None:
            return np.where(a == b, self.source.top, 0 - self._working(a, b))
        return self.linkage.shown(self._working(a, b))

    def _working(self, a: Any, b: Any) -> Any:
        earlier = self._joined_at[a] < self._joined_at[b]
        kept = self._history.read(np.where(earlier, a, b), self.firsts[np.where(earlier, b, a)])
        return np.where(a == b, 0.0, kept)

    def _made_at(self, height: Any) -> Any:
        if self.source.top is None:
            return super()._made_at(height)
        return -self.heights <= tie_limit(-real_number("height", height), self.source.extent)

    def inputs(self, node: int, other: int) -> Inputs:
        """What the rule read to get from a new cluster to another, as the matrix shows it."""
        a, b = self.joins[node - len(self.data)]
        read = self.distance(np.array([a, b, a]), np.array([other, other, b]))
        return Inputs._make([*read, *self.sizes[[a, b, other]], *self._formed[[a, b, other]]])

    def rivals(self, step: int) -> Iterator[Pair]:
        """The pairs of nodes that tied with a merge, in reading order."""
        if step not in self.first_rival:
            return
        chosen = tuple(self.joins[step - 1].tolist())
        limit = self._ceilings[step]
        nodes = self.nodes_after(step - 1)
        for place, node in enumerate(nodes.tolist(), 1):
            near = nodes[place:][self._working(node, nodes[place:]) <= limit]
            yield from ((node, other) for other in near.tolist() if (node, other) != chosen)

    def is_inversion(self, step: int) -> bool:
        """Whether a merge lies lower than one inside it.

        Parameters
        ----------
        step : int
            The number of the merge, from 1.

        Examples
        --------
        >>> stepper.agglomerate([[0, 0], [2, 0], [1, 1.8]], "centroid").is_inversion(2)
        True
        """
        join = self._step_number(step, 1) - 1
        return bool(tie_limit(self.levels[join], self.source.extent) < self.peaks[join])

    def matrix(self, step: int = 0) -> pd.DataFrame:
        """The distances, or similarities, between clusters after so many merges.

        Parameters
        ----------
        step : int, default 0
            The number of merges made.

        Examples
        --------
        >>> stepper.agglomerate([0, 1, 5], "single").matrix(1)
                {1, 2}    3
        {1, 2}     0.0  4.0
        3          4.0  0.0
        """
        nodes = self.nodes_after(self._step_number(step))
        labels = [self.label_of(node) for node in nodes]
        values = np.empty((len(nodes), len(nodes)))
        for row, node in zip(values, nodes, strict=True):
            row[:] = self.distance(node, nodes)
        return pd.DataFrame(values, labels, labels, copy=False)

    def agglomerative_coefficient(self) -> float:
        """How clear the structure is, as in R's `agnes`. Values near 1 mean tight clusters.

        It is the mean of 1 − h / H, where an object is first merged at height h, and H is the
        greatest height.

        Examples
        --------
        >>> tree = stepper.agglomerate([[3, 1], [5, 8], [6, 2], [14, 4], [17, 9]], "average")
        >>> round(tree.agglomerative_coefficient(), 4)
        0.5813
        """
        return self._coefficient("agglomerative")

    def all_trees(self) -> list["Tree"]:
        """Every different tree that breaking the ties in other ways gives, this one first.

        Examples
        --------
        >>> trees = stepper.agglomerate([0, 5, 7, 3], "complete").all_trees()
        >>> [tree.heights.tolist() for tree in trees]
        [[2.0, 3.0, 7.0], [2.0, 4.0, 7.0]]
        """
        if len(self.data) > MOST_FOR_ALL_TREES:
            raise InputError(f"Trees are listed for at most {MOST_FOR_ALL_TREES} objects.")
        found: dict[Any, Tree] = {}
        seen: set[Any] = set()
        waiting: deque[dict[int, Any]] = deque([{}])  # the first merges of trees yet to be built
        while waiting:
            forced = waiting.popleft()
            tree = Tree(self.source, self.linkage, forced, halve=self.halved) if forced else self
            merges = [frozenset(m.left + m.right) for m in tree.steps]
            levels = (f"{level:.10g}" for level in tree._formed[len(self.data) :])
            made = list(zip(merges, levels, strict=True))
            found.setdefault(frozenset(made), tree)
            for step in range(len(forced) + 1, len(made) + 1):
                # Orders that reach the same clusters at the same heights go on alike.
                if (state := frozenset(made[: step - 1])) in seen:
                    break
                seen.add(state)
                before = {s: tree._pair(tree.joins[s - 1]) for s in range(1, step)}
                waiting += ({**before, step: tree._pair(rival)} for rival in tree.rivals(step))
            if len(seen) + len(waiting) > MOST_PARTIAL_TREES:
                raise InputError("These data have too many ties to list every tree.")
        return list(found.values())

    def _pair(self, nodes: Any) -> list[list[int]]:
        return [self.members_of(node).tolist() for node in nodes]

    def clusters_after(self, step: int) -> Ints:
        return self.partition_after(step)

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (*map(self.label_of, pair), height, size, step in self.first_rival)
            for step, (pair, height, size) in enumerate(
                zip(self.joins, self.heights, self.sizes[len(self.data) :], strict=True), 1
            )
        ]
        frame = self._numbered(rows, ["left", "right", "height", "size", "tied"])
        if self.halved:
            frame[["left branch", "right branch"]] = self.branch_lengths[self.joins]
        return frame

    def decisions(self) -> list[list[int]]:
        """The two nodes of each merge, as in SciPy's Z."""
        return np.sort(self.joins).tolist()

    def figures(self) -> list[float]:
        return self.heights.tolist()

    def following(self, decisions: list[list[int]]) -> "Tree":
        member_of = list(range(len(self.data)))  # any one member stands for a node
        forced = {}
        for step, (a, b) in enumerate(decisions, 1):
            forced[step] = [[member_of[a]], [member_of[b]]]
            member_of.append(member_of[a])
        return Tree(self.source, self.linkage, forced, halve=self.halved, saved=True)

    def from_version_1(self, rows: list[list[Any]]) -> tuple[list[list[int]], list[float]]:
        return [[int(a), int(b)] for a, b, _ in rows], [height for *_, height in rows]


@documented
def agglomerate(
    data: Any = None,
    linkage: str = "average",
    *,
    distances: Any = None,
    similarities: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    as_similarity: bool = False,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
    beta: float | None = None,
    ward_height: str | None = None,
    halve: bool = False,
    ties: Any = None,
) -> Tree:
    """Build a tree by joining the closest two clusters until one is left.

    Parameters
    ----------
    {data}
    linkage : str, default "average"
        The distance between two clusters.

        - "single", "complete": that of their nearest members, or of their farthest.
        - "average": the mean over pairs with one member in each (UPGMA).
        - "weighted": the mean of the distances to the two parts, whatever their sizes (WPGMA).
        - "within": the mean over all pairs in their union.
        - "centroid": the distance between their means.
        - "median": the same, with each centre halfway between those of its two parts.
        - "ward": it grows with the rise in the sum of squares that joining them causes.
        - "flexible": (1 − beta) × "weighted" + beta × the distance between the two parts.
    {matrices}
    similarities : DataFrame, array or the result of `stepper.distances`, optional
        Instead of `data`: a symmetric matrix on any scale, in which alike objects have large
        numbers. The most similar clusters are joined first, and heights and cuts are
        similarities. The linkage is "single", "complete", "average" or "weighted".
    {measuring}
    {as_similarity}
    beta : float, optional
        For "flexible", from −1 to 0.99. It is −0.25 by default.
    ward_height : {"distance", "squared", "increase", "total", "ward.D"}, optional
        For "ward": √(2 × rise) as in SciPy (the default), 2 × rise, the rise, the sum of squares
        after the merge, or R's old rule, which does not square the distances.
    halve : bool, default False
        Put each node at half the distance, as a phylogeny by UPGMA or WPGMA does. The path
        between two leaves is then as long as their distance. Heights and cuts are on the halved
        scale, and the matrices keep the whole distances.
    ties : dict, optional
        Of tied pairs the first is joined. `{2: ("5", "7")}` makes merge 2 join the clusters of
        objects 5 and 7 instead, if they are among the closest.

    Returns
    -------
    Tree
        Every merge, and the matrix before and after it.

    Examples
    --------
    >>> tree = stepper.agglomerate([0, 5, 7, 3], "complete")
    >>> tree.steps[0]
    Merge(number=1, left=('2',), right=('3',), height=2.0)
    >>> tree.cut(k=2).tolist()
    [1, 2, 2, 1]
    >>> stepper.agglomerate(distances=[[0, 2, 6], [2, 0, 5], [6, 5, 0]]).heights.tolist()
    [2.0, 5.5]
    >>> upgma = stepper.agglomerate(distances=[[0, 2, 6], [2, 0, 5], [6, 5, 0]], halve=True)
    >>> upgma.heights.tolist(), upgma.steps[1].branches
    ([1.0, 2.75], (1.75, 2.75))
    >>> alike = [[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]]
    >>> stepper.agglomerate(similarities=alike, linkage="single").heights.tolist()
    [0.9, 0.4]
    """
    source = dissimilarity(
        data, distances, correlations, similarities=similarities, as_similarity=as_similarity,
        metric=metric, p=p, scale=scale, ddof=ddof, of=of, coordinates=coordinates,
    )  # fmt: skip
    if source.top is not None:
        one_of("With similarities, linkage", linkage, FOR_SIMILARITIES)
        only_for("halve", halve, False, "distances, not to similarities")
    rule = linkage_for(linkage, source.metric, beta, ward_height)
    if yes_or_no("halve", halve) and rule.height not in (None, "distance"):
        raise InputError(
            "halve= is for heights that are distances, and these are sums of squares.",
            "error.not-here",
            name="halve",
        )
    return Tree(source, rule, _forced_pairs(ties, source), halve=bool(halve))


def _forced_pairs(ties: Any, source: Dissimilarity) -> Forced:
    wrong = InputError("ties must map merge numbers to pairs, as in ties={2: ('a', 'b')}.")
    try:
        pairs = dict({} if ties is None else ties)
    except (TypeError, ValueError):
        raise wrong from None
    forced = {}
    for step, pair in pairs.items():
        sides = [source.data.rows_of(side, "ties") for side in pair] if is_list(pair) else []
        if len(sides) != 2 or not all(sides):
            raise wrong
        forced[whole_number("A merge number in ties", step, 1, len(source.data) - 1)] = sides
    return forced
