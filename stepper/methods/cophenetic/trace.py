"""The steps of a cophenetic correlation: each join sets its pairs' heights, and r comes last."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from stepper.core.data import as_data
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, only_for
from stepper.core.trace import Lazy, Trace
from stepper.measures.dissimilarity import Dissimilarity, dissimilarity
from stepper.measures.linkages import linkage_for
from stepper.methods.agglomerate.trace import agglomerate
from stepper.results.hierarchy import Hierarchy


@dataclass(frozen=True)
class CopheneticStep:
    """A join of the tree, whose height is the cophenetic distance of so many pairs."""

    number: int
    left: str
    right: str
    height: float
    pairs: int


class GivenTree(Hierarchy[None]):
    """A tree that was built elsewhere, from the rows of SciPy's Z."""

    steps = ()

    def __init__(self, source: Dissimilarity, linkage: Any) -> None:
        z, n = as_data(linkage, "linkage").values, len(source.data)
        if len(z) != n - 1 or z.shape[1] not in (3, 4):
            raise InputError(f"linkage must be a name, or {n - 1} rows of left, right, height.")
        joins, levels = z[:, :2], z[:, 2].copy()
        is_each_once = np.array_equal(np.sort(joins, axis=None), np.arange(2 * n - 2))
        if not is_each_once or (joins.max(axis=1) >= n + np.arange(n - 1)).any():
            raise InputError("linkage is no tree as SciPy writes it, with objects counted from 0.")
        if levels.min() < 0:
            raise InputError("linkage has a negative height.")
        firsts, ordered = list(range(n)), []
        for pair in joins.astype(int).tolist():
            ordered.append(sorted(pair, key=firsts.__getitem__))
            firsts.append(firsts[ordered[-1][0]])
        super().__init__(source, np.array(ordered), levels)

    def to_frame(self) -> pd.DataFrame:
        return self._numbered(self.to_linkage(), ["left", "right", "height", "size"])


class Cophenetic(Trace[CopheneticStep]):
    """The trace of `cophenetic`.

    Attributes
    ----------
    correlation : float
        Pearson's r between the distances and the heights, over all pairs of objects.
    matrix : DataFrame
        For each pair of objects, the height at which they first share a cluster.
    sums : named tuple
        The two means, and the sums of squares and products from which r follows.

    Examples
    --------
    >>> stepper.cophenetic([0, 1, 5], "single").steps[1]
    CopheneticStep(number=2, left='{1, 2}', right='3', height=4.0, pairs=2)
    """

    method = "cophenetic"

    def __init__(self, tree: Hierarchy[Any]) -> None:
        self.source = tree.source if tree.source.top is None else _as_distances(tree.source)
        self.data, self.top = self.source.data, tree.source.top
        self.sums = tree.cophenetic_sums()
        self.correlation = self.sums.correlation
        merges = np.column_stack([tree.joins, tree.join_distances])
        self.tree, self._merges = GivenTree(self.source, merges), merges.tolist()
        self.arguments = self.source.arguments | (_rule_of(tree) or {"linkage": self._merges})

    @property
    def rule(self) -> str | None:
        """The name of the linkage, unless the tree was given."""
        linkage = self.arguments["linkage"]
        return linkage if isinstance(linkage, str) else None

    @property
    def matrix(self) -> pd.DataFrame:
        return self.tree.cophenetic_matrix()

    @property
    def steps(self) -> Lazy[CopheneticStep]:
        return Lazy(len(self.tree.joins), self._step)

    def _step(self, i: int) -> CopheneticStep:
        tree, (left, right) = self.tree, self.tree.joins[i]
        height, pairs = float(tree.levels[i]), int(tree.sizes[left] * tree.sizes[right])
        return CopheneticStep(i + 1, tree.label_of(left), tree.label_of(right), height, pairs)

    def to_frame(self) -> pd.DataFrame:
        rows = [(step.left, step.right, step.height, step.pairs) for step in self.steps]
        return self._numbered(rows, ["left", "right", "height", "pairs"])

    def resolved_start(self) -> dict[str, Any]:
        return {"linkage": self._merges, "beta": None} if self.rule else {}

    def figures(self) -> list[float]:
        return [self.correlation]


def _as_distances(similarities: Dissimilarity) -> Dissimilarity:
    """Each is the greatest similarity less s, which leaves the correlation as it is."""
    index, square = similarities.data.index, squareform(similarities.condensed())
    return dissimilarity(distances=pd.DataFrame(square, index, index))


def _rule_of(tree: Hierarchy[Any]) -> dict[str, Any]:
    """The linkage that built the tree, if nothing else had a say."""
    if (rule := tree.linkage) is None or tree.arguments["ties"] or tree.source.top is not None:
        return {}
    is_usual = rule.height == linkage_for(rule.name, tree.source.metric, rule.beta, None).height
    return {"linkage": rule.name, "beta": rule.beta} if is_usual else {}


@documented
def cophenetic(
    data: Any = None,
    linkage: Any = "average",
    *,
    beta: float | None = None,
    distances: Any = None,
    correlations: Any = None,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
) -> Cophenetic:
    """Judge a tree: correlate each pair's distance with the height at which the tree joins it.

    Parameters
    ----------
    {data}
        At most 10,000 objects. A tree from `agglomerate` or `divide` may stand here, alone.
    linkage : str or array, default "average"
        The rule that builds the tree: "single", "complete", "average", "weighted", "within",
        "centroid", "median", "ward" or "flexible". Or a finished tree, as SciPy's Z.
    beta : float, optional
        The parameter of the flexible linkage.
    {matrices}
    {measuring}

    Returns
    -------
    Cophenetic
        The trace, with `correlation` and `matrix`.

    Examples
    --------
    >>> round(stepper.cophenetic([0, 1, 5], "single").correlation, 3)
    0.971
    >>> stepper.cophenetic(stepper.divide([0, 1, 5])).matrix.loc["1"].tolist()
    [0.0, 1.0, 5.0]
    """
    given = {"distances": distances, "correlations": correlations, "metric": metric, "p": p}
    given |= {"scale": scale, "ddof": ddof, "of": of, "coordinates": coordinates}
    if isinstance(data, Hierarchy):
        defaults = cophenetic.__kwdefaults__ or {}
        has_linkage = not isinstance(linkage, str) or linkage != "average"
        only_for("linkage", has_linkage, False, "a table, not to a finished tree")
        for name, value in (given | {"beta": beta}).items():
            is_given = value is not None and (defaults[name] is None or value != defaults[name])
            only_for(name, is_given, False, "a table, not to a finished tree")
        return Cophenetic(data)
    if isinstance(linkage, str):
        return Cophenetic(agglomerate(data, linkage, beta=beta, **given))
    only_for("beta", beta, False, "the flexible linkage")
    return Cophenetic(GivenTree(dissimilarity(data, **given), linkage))
