"""The steps from a cross-table of clusters and classes to the indices of their agreement."""

import re
from dataclasses import dataclass
from operator import attrgetter
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, as_data, is_default, is_list
from stepper.core.errors import InputError, one_of
from stepper.core.trace import Trace
from stepper.measures.agreement import MOST_CELLS, cross_table_of, is_noise
from stepper.measures.contingency import Contingency
from stepper.methods.agreement import INDICES

MOST_OBJECTS = 1_000_000_000  # so that their pairs fit a 64-bit integer
PAIRS = ("tp", "fp", "fn", "tn")
NEEDS = {
    "rand": PAIRS,
    "adjusted_rand": PAIRS,
    "nmi": ("entropy", "class_entropy", "cluster_entropy", "information"),
}
MARGIN = re.compile(r"(?i)all|sum|totals?|Σ")  # as pandas, R and people head their totals
HEADING = re.compile(r"(?i)clusters?|shluky?|skupieni[ea]|簇|聚类")


@dataclass(frozen=True)
class AgreementStep:
    """One quantity on the way, or one of the indices."""

    number: int
    name: str
    value: float


class Agreement(Trace[AgreementStep], Contingency):
    """The trace of `agreement`.

    Attributes
    ----------
    table : DataFrame
        The cross-table, with the clusters in its rows.
    pairs : named tuple
        The pairs of objects that share both cluster and class (`tp`), only a cluster (`fp`),
        only a class (`fn`), or neither (`tn`).
    rand, adjusted_rand : float
        The share of pairs on which both agree, and that share corrected for chance.
    purity : float
        The share of objects that are in their cluster's largest class.
    entropy : float
        Of the classes within a cluster, in bits, weighted by the clusters' sizes. 0 is best.
    nmi : float
        The mutual `information`, divided by the mean of `cluster_entropy` and `class_entropy`.

    Examples
    --------
    >>> stepper.agreement([[5, 1, 0], [1, 4, 1], [2, 0, 3]]).pairs
    PairCounts(tp=20, fp=20, fn=24, tn=72)
    """

    method = "agreement"

    def __init__(self, given: Data, indices: list[str] | None, noise: Any) -> None:
        self.arguments = {"data": given, "indices": indices, "noise": noise}
        kept = ~is_noise(given.names, noise)
        self.data = Data(given.values[kept], given.index[kept], given.columns)
        self.left_out = int(given.values[~kept].sum())
        Contingency.__init__(self, self.data.values.astype(np.int64))
        if self.total < 2:
            raise InputError(
                "The cross-table counts fewer than two objects, so it has no pairs.",
                "error.few-objects",
                found=int(self.total),
                least=2,
            )
        self.indices = indices or list(INDICES)
        needed = (name for index in self.indices for name in (*NEEDS.get(index, ()), index))
        self.quantities = list(dict.fromkeys(needed))  # the steps' names

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.counts, self.data.index, self.data.columns, copy=True)

    def value_of(self, name: str) -> float:
        return attrgetter(f"pairs.{name}" if name in PAIRS else name)(self)

    @property
    def steps(self) -> list[AgreementStep]:
        numbered = enumerate(self.quantities, 1)
        return [AgreementStep(number, name, self.value_of(name)) for number, name in numbered]

    def to_frame(self) -> pd.DataFrame:
        return self._numbered([(step.name, step.value) for step in self.steps], ["name", "value"])

    def figures(self) -> list[float]:
        return [self.value_of(name) for name in INDICES]


def agreement(
    data: Any, classes: Any = None, *, indices: Any = None, noise: int | str | None = None
) -> Agreement:
    """Compare clusters with known classes, or with another partition of the same objects.

    Parameters
    ----------
    data : Series, list, dict or table
        With `classes`: a cluster for each object, or a list of groups of labels. Alone: a
        cross-table of counts, with a row for each cluster and a column for each class.
        That table has at most ten million cells.
    classes : Series, list or dict, optional
        The known class of each object, or a list of groups.
    indices : str or list of str, optional
        Replay and ask for only some of "rand", "adjusted_rand", "purity", "entropy" and "nmi".
    noise : int or str, optional
        Leave out the objects with this label, which is 0 after `dbscan`. By default every label
        is a cluster, so all the noise counts as one more.

    Returns
    -------
    Agreement
        The trace, with `rand`, `adjusted_rand`, `purity`, `entropy` and `nmi`.

    Examples
    --------
    >>> found = stepper.agreement([1, 1, 1, 2, 2], ["oak", "oak", "elm", "elm", "elm"])
    >>> found.rand, found.purity
    (0.6, 0.8)
    >>> round(stepper.agreement([[5, 1, 0], [1, 4, 1], [2, 0, 3]]).nmi, 2)
    0.36
    """
    if indices is not None:
        asked = [
            one_of("indices", x, INDICES) for x in (indices if is_list(indices) else [indices])
        ]
        indices = [name for name in INDICES if name in asked] or None
    table = _counts(data) if classes is None else _counted(data, classes)
    return Agreement(table, indices, noise)


def _counted(clusters: Any, classes: Any) -> Data:
    if isinstance(clusters, pd.DataFrame) and clusters.shape[1] > 1:
        raise InputError(
            "With known classes, the table must have one other column, each object's cluster; "
            f"this one has {clusters.shape[1]}. A cross-table needs no classes.",
            "error.one-column",
        )
    table = cross_table_of(clusters=clusters, classes=classes)
    if table.index.dtype.kind == "f" and not (table.index % 1).any():  # as read from a file
        table.index = table.index.astype(int)
    return as_data(table.rename_axis(index="cluster", columns="class"), "The cross-table")


def _counts(table: Any) -> Data:
    is_nested = isinstance(table, list | tuple | np.ndarray) and any(map(is_list, table))
    if not (is_nested or isinstance(table, pd.DataFrame | Data)):
        raise InputError("Give each object's cluster and its class, or a cross-table.")
    given = _without_totals(_headed(as_data(table, "the cross-table")))
    if given.values.size > MOST_CELLS or given.values.sum() > MOST_OBJECTS:
        raise InputError(
            f"A cross-table has at most {MOST_CELLS:,} cells and {MOST_OBJECTS:,} objects.",
            "error.too-much",
        )
    for row, column in np.argwhere((given.values < 0) | (given.values % 1 != 0))[:1]:
        raise InputError(
            f"A cross-table counts objects, but {given.cell(row, column)} is "
            f"{given.values[row, column]:g}. To compare two partitions, give classes= as well.",
            "error.no-count",
            **given.place(row, column),
        )
    index, columns = given.index, given.columns
    if is_default(index):
        index = pd.RangeIndex(1, len(index) + 1)
    if is_default(columns):
        letters = list(ascii_uppercase[: len(columns)])
        columns = pd.Index(letters if len(letters) == len(columns) else given.variables)
    return Data(given.values, index, columns)


def _headed(table: Data) -> Data:
    """A first column that is called "cluster" numbers the rows, and counts nothing."""
    numbers, name = table.values[:, 0], table.variables[0]
    if len(table.columns) == 1 or not HEADING.fullmatch(name):
        return table
    if len(set(numbers)) < len(numbers) or (numbers % 1).any():
        raise InputError(
            f"Column {name!r} gives a cluster for each object, so this is no cross-table. "
            "Name the known classes with classes=.",
            "error.no-cross-table",
            column=name,
        )
    return Data(table.values[:, 1:], pd.Index(numbers.astype(int), name=name), table.columns[1:])


def _without_totals(table: Data) -> Data:
    """A last row or column that is called a total, and is one."""
    for _ in range(2):
        *others, last = table.values
        if MARGIN.fullmatch(table.names[-1]) and np.array_equal(np.sum(others, axis=0), last):
            table = Data(table.values[:-1], table.index[:-1], table.columns)
        table = Data(table.values.T, table.columns, table.index)
    return table
