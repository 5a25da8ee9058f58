"""Fisher's optimal split: the cuts of an ordered series that leave the least variation.

V(i, j) is the variation of values i … j, and L(k, m) the least loss of the first m values in k
segments: L(1, m) = V(1, m) and L(k, m) = min over j of L(k − 1, j) + V(j + 1, m).
Positions count from 1, and "cut j" falls after value j.
"""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Data, Floats, Ints, as_data
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, whole_number, yes_or_no
from stepper.core.matrices import as_objects
from stepper.core.trace import Lazy, Trace
from stepper.measures.noise import first_least, rebased, tie_limit
from stepper.measures.readable import ReadableFrame, ReadableSeries, labels_in
from stepper.measures.scaling import scaled
from stepper.measures.variance import f_ratio, means_of
from stepper.measures.variation import BAND, bands, variations
from stepper.methods.optimal_split.fast import allowed_bands, least_losses
from stepper.methods.optimal_split.steps import LossCell, PermutationTest, Segment

MOST_VALUES, MOST_FOR_MATRIX, MOST_PERMUTATIONS = 100_000, 5_000, 100_000
MOST_WORK = 50_000_000_000  # (k + variables) · n², summed over the runs of one call


class OptimalSplit(Trace[LossCell | Segment]):
    """The trace of `optimal_split`: the cells row by row, then the segments from last to first.

    Attributes
    ----------
    labels : Series
        Each object's segment number.
    segments : DataFrame
        Each segment's first and last object, size, means and variation.
    bounds : list
        Each segment's first and last position, counted from 1.
    breaks : list
        With `sort=True`: the least value, and then the greatest in each segment.
    within_ss, total_ss : float
        L(k, n) and L(1, n).

    Examples
    --------
    >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).bounds
    [(1, 2), (3, 4), (5, 5)]
    """

    method = "optimal_split"

    def __init__(self, data: Data, arguments: dict[str, Any]) -> None:
        self.arguments, self.given = arguments, arguments["series"]
        self.k, self.min_size, self.sort = (arguments[name] for name in ("k", "min_size", "sort"))
        self.order = np.arange(len(data))  # the given row at each position
        if self.sort:
            self.order = np.argsort(self.given.values[:, 0], kind="stable")
            data = Data(data.values[self.order], labels_in(data)[self.order], data.columns)
        self.data, self.points = data, rebased(data.values)
        # The size of a typical value, so that one outlier does not widen every tie.
        self._extent = float(np.median(np.linalg.norm(self.points, axis=1)))
        # L(k, m) is losses[k - 1, m - 1].
        self.losses = least_losses(self.points, self.k, self.min_size)
        self.losses.flags.writeable = False
        self.within_ss, self.total_ss = self.losses[[-1, 0], -1].tolist()
        self._cells_before = np.cumsum([0, *(len(self.ends_for(k)) for k in range(2, self.k + 1))])
        self._saved_cuts: dict[tuple[int, int], int] = {}  # by k and end, when following a file

    def ends_for(self, k: int) -> range:
        """The numbers of values that k segments can hold: the cells in row k of L."""
        return range(k * self.min_size, len(self.data) + 1)

    def cuts_for(self, k: int, end: int) -> range:
        """The places for the last cut that leave room for every segment."""
        k = whole_number("k", k, 2, self.k)
        end = whole_number("end", end, k * self.min_size, len(self.data))
        return range((k - 1) * self.min_size, end - self.min_size + 1)

    @property
    def steps(self) -> Lazy[LossCell | Segment]:
        return Lazy(int(self._cells_before[-1]) + self.k, self._step)

    def _step(self, i: int) -> LossCell | Segment:
        if i < self._cells_before[-1]:
            row = int(self._cells_before.searchsorted(i, "right")) - 1
            return self.cell(row + 2, self.ends_for(row + 2)[i - int(self._cells_before[row])])
        k = len(self.steps) - i
        start, end = self.bounds[k - 1]
        return Segment(i + 1, k, start, end, self.variation(start, end))

    def variation(self, start: int, end: int) -> float:
        """V(start, end): a segment's sum of squares about its mean.

        Parameters
        ----------
        start, end : int
            Its first and last position, counted from 1.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).variation(1, 3)
        14.0
        """
        return float(self.variations_to(end, start)[0])

    def variations_to(self, end: int, start: int = 1) -> Floats:
        """V(i, end) for each i from `start` to `end`.

        Parameters
        ----------
        end : int
            The last position of every segment, counted from 1.
        start : int, default 1
            The first position of the longest.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).variations_to(3).tolist()
        [14.0, 8.0, 0.0]
        """
        end = whole_number("end", end, 1, len(self.data))
        start = whole_number("start", start, 1, end)
        return variations(self.points[start - 1 : end], np.array([end - start]))[0]

    def variation_matrix(self) -> pd.DataFrame:
        """V, with a segment's first object in the rows and its last in the columns.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).variation_matrix().loc[1].tolist()
        [0.0, 0.5, 14.0, 26.0, 65.2]
        """
        n = len(self.data)
        if n > MOST_FOR_MATRIX:
            raise InputError(
                f"The variation matrix is listed for at most {MOST_FOR_MATRIX:,} values, "
                f"not {n:,}. Ask for one cell with variation(start, end)."
            )
        matrix = np.full((n, n), np.inf)
        for start, band in bands(self.points):
            matrix[: band.shape[1], start : band.shape[1]] = band.T
        matrix[np.isinf(matrix)] = np.nan
        return ReadableFrame(matrix, labels_in(self.data), labels_in(self.data), copy=False)

    def terms(self, k: int, end: int) -> tuple[Floats, Floats]:
        """L(k − 1, j) and V(j + 1, end) for each place j of the last cut."""
        cuts = self.cuts_for(k, end)
        before = self.losses[k - 2, cuts.start - 1 : cuts.stop - 1]
        return before, self.variations_to(end, cuts.start + 1)[: len(cuts)]

    def best_cuts(self, k: int, end: int) -> list[int]:
        """Every last cut that reaches L(k, end). The first is the one taken.

        Parameters
        ----------
        k : int
            The number of segments, at least 2.
        end : int
            How many values they hold.

        Examples
        --------
        >>> stepper.optimal_split([1, 2, 3, 4, 5], 2).best_cuts(2, 5)
        [2, 3]
        """
        totals = np.add(*self.terms(k, end))
        tied = np.flatnonzero(totals <= self._limit(totals.min()))
        cuts = (tied + self.cuts_for(k, end).start).tolist()
        taken = self._saved_cuts.get((k, end), cuts[0])
        return [taken, *(cut for cut in cuts if cut != taken)]

    def _limit(self, loss: float) -> float:
        return float(tie_limit(float(loss), self._extent, squared=True))

    def cell(self, k: int, end: int) -> LossCell:
        """The step that finds L(k, end).

        Parameters
        ----------
        k : int
            The number of segments, at least 2.
        end : int
            How many values they hold.

        Examples
        --------
        >>> cell = stepper.optimal_split([2, 3, 7, 8, 12], 3).cell(2, 4)
        >>> cell.cut, [candidate.total for candidate in cell.candidates]
        (2, [14.0, 1.0, 14.0])
        """
        cut = self.best_cuts(k, end)[0]
        return LossCell(self.step_of(k, end), k, end, cut, float(self.losses[k - 1, end - 1]), self)

    def step_of(self, k: int, end: int) -> int:
        """The number of that step."""
        return int(self._cells_before[k - 2]) + self.ends_for(k).index(end) + 1

    def table(self) -> pd.DataFrame:
        """The recursion table L, with k in the rows and the last object in the columns.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).table()[5].tolist()
        [65.2, 14.5, 1.0]
        """
        losses = np.where(np.isinf(self.losses), np.nan, self.losses)
        return ReadableFrame(losses, pd.RangeIndex(1, self.k + 1, name="k"), labels_in(self.data))

    def loss_curve(self) -> pd.Series:
        """The least within sum of squares for 1 … k segments.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).loss_curve().to_dict()
        {1: 65.2, 2: 14.5, 3: 1.0}
        """
        return ReadableSeries(self.table().iloc[:, -1], name="within_ss")

    def bounds_of(self, k: int, end: int) -> list[tuple[int, int]]:
        """The first and last position of each segment in the split that reaches L(k, end)."""
        edges = [end]
        for level in range(k, 1, -1):
            edges.insert(0, self.best_cuts(level, edges[0])[0])
        return [(cut + 1, last) for cut, last in zip([0, *edges], edges, strict=False)]

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """The first and last position of each segment."""
        return self.bounds_of(self.k, len(self.data))

    @property
    def labels(self) -> pd.Series:
        """Each object's segment number, in the order in which the objects were given."""
        return self._labelled(self.bounds)

    def _labelled(self, bounds: list[tuple[int, int]]) -> pd.Series:
        return self.given.numbered(_clusters(bounds)[np.argsort(self.order)])

    @property
    def breaks(self) -> list[float]:
        """Of sorted values: the least, then the greatest in each segment, in their own units."""
        if not self.sort:
            raise InputError("Only sorted values have breaks; split them with sort=True.")
        rows = self.order[[0, *(end - 1 for _, end in self.bounds)]]
        return self.given.values[rows, 0].tolist()

    @property
    def segments(self) -> pd.DataFrame:
        """One row per segment: its first and last object, size, means and variation."""
        names, rows = labels_in(self.data), []
        means = means_of(self.data.values, _clusters(self.bounds))
        for (i, j), mean in zip(self.bounds, means, strict=True):
            rows.append((names[i - 1], names[j - 1], j - i + 1, *mean, self.variation(i, j)))
        several = [f"mean {name}" for name in self.data.variables]
        columns = ["first", "last", "size", *(several if several[1:] else ["mean"]), "variation"]
        return ReadableFrame(rows, pd.RangeIndex(1, self.k + 1, name="cluster"), columns)

    def cut(self, k: int) -> pd.Series:
        """The labels of the best split into k segments.

        Parameters
        ----------
        k : int
            Any number up to the one that was asked for.

        Examples
        --------
        >>> stepper.optimal_split([2, 3, 7, 8, 12], 3).cut(2).tolist()
        [1, 1, 2, 2, 2]
        """
        k = whole_number("k", k, 1, self.k)
        return self._labelled(self.bounds_of(k, len(self.data)))

    def f_ratio(self, k: int | None = None) -> float:
        """The classic F of the best split. It describes; `permutation_test` tests.

        Parameters
        ----------
        k : int, optional
            The number of segments, by default the one that was asked for.

        Examples
        --------
        >>> round(stepper.optimal_split([2, 3, 7, 8, 12], 3).f_ratio(), 1)
        64.2
        """
        k = self.k if k is None else whole_number("k", k, 1, self.k)
        return float(self._f(self.losses[k - 1, -1], k))

    def _f(self, within: Any, k: int) -> Any:
        return f_ratio(self.total_ss - within, within, len(self.data), k)

    def permutation_test(self, permutations: int = 999, *, seed: int = 0) -> PermutationTest:
        """Split shuffled copies of the series, to see whether its order matters at all.

        Parameters
        ----------
        permutations : int, default 999
            The number of shuffles.
        seed : int, default 0
            It fixes them.

        Examples
        --------
        >>> split = stepper.optimal_split(stepper.dataset("nile"), 2)
        >>> split.permutation_test(99).p_value
        0.01
        """
        if self.sort:
            raise InputError("Sorted values have no order of their own for shuffling to test.")
        permutations = whole_number("permutations", permutations, 1, MOST_PERMUTATIONS)
        seed, observed = whole_number("seed", seed, 0), self.f_ratio()
        n, variables = self.points.shape
        if permutations > (most := MOST_WORK // _work(self.data, self.k)):
            raise InputError(
                f"With {n:,} values and k={self.k}, permutations can be at most {most:,}."
            )
        random, found = np.random.default_rng(seed), []
        at_once = max(1, 2**17 // (BAND * n * variables))
        for done in range(0, permutations, at_once):
            orders = [random.permutation(n) for _ in range(min(at_once, permutations - done))]
            tables = least_losses(self.points[np.array(orders)], self.k, self.min_size)
            found.append(tables[:, -1, -1].copy())
        losses = np.concatenate(found)
        as_good = int((losses <= self._limit(self.within_ss)).sum())
        p_value = (as_good + 1) / (permutations + 1)
        shuffled = self._f(losses, self.k)
        return PermutationTest(p_value, observed, as_good, permutations, seed, shuffled)

    def clusters_after(self, step: int) -> Ints | None:
        return _clusters(self.bounds) if self._step_number(step) == len(self.steps) else None

    def to_frame(self) -> pd.DataFrame:
        cuts = np.zeros(self.losses.shape, np.intp)
        for start, band in allowed_bands(self.points, self.min_size):
            stop = band.shape[1]
            for row in range(1, min(self.k, stop)):
                totals = self.losses[row - 1, : stop - 1] + band[:, 1:]
                with np.errstate(invalid="ignore"):  # ends that the segments do not fit have no cut
                    cuts[row, start:stop] = first_least(totals, self._extent, squared=True) + 1
        for (k, end), cut in self._saved_cuts.items():
            cuts[k - 1, end - 1] = cut
        cells = np.nonzero((cuts > 0) & np.isfinite(self.losses))
        back = np.arange(self.k)[::-1], np.array(self.bounds)[::-1, 1] - 1
        rows, ends = np.concatenate([cells, back], axis=1)
        stages = np.repeat(["recursion", "backtracking"], [len(cells[0]), self.k])
        where = {"stage": stages, "k": rows + 1, "end": ends + 1}
        return self._numbered({**where, "cut": cuts[rows, ends], "loss": self.losses[rows, ends]})

    def decisions(self) -> list[int]:
        """The cuts."""
        return [end for _, end in self.bounds[:-1]]

    def figures(self) -> list[float]:
        return [self.total_ss, *(self.variation(start, end) for start, end in self.bounds)]

    def following(self, decisions: list[int]) -> "OptimalSplit":
        split, n = copy(self), len(self.data)
        split._saved_cuts = {}
        for k, cut, end in zip(range(2, self.k + 1), decisions, [*decisions[1:], n], strict=True):
            allowed = self.cuts_for(k, end)
            split._saved_cuts[k, end] = whole_number("A cut", cut, allowed[0], allowed[-1])
            if cut not in self.best_cuts(k, end):
                split.misstep = f"the cut after value {cut} is not the best"
        split.bounds = split.bounds_of(self.k, n)
        return split

    def from_version_1(self, rows: list[list[Any]]) -> tuple[list[int], list[float]]:
        _, ends, sums = zip(*rows, strict=True)
        return list(ends[:-1]), [self.total_ss, *sums]


@documented
def optimal_split(
    series: Any,
    k: int,
    *,
    min_size: int = 1,
    sort: bool = False,
    scale: str | None = None,
    ddof: int = 1,
    coordinates: bool = False,
) -> OptimalSplit:
    """Cut a series, or the rows of a table, into the k runs with the least sum of squares.

    Of equally good last cuts, the earliest is taken.

    Parameters
    ----------
    series : list, Series or table
        The values in their order. Several columns are all cut at the same places.
    k : int
        The number of segments.
    min_size : int, default 1
        The fewest values that a segment may hold.
    sort : bool, default False
        Sort the values of one variable first, which gives Jenks's natural breaks. Otherwise
        their order is kept.
    {scaling}

    Returns
    -------
    OptimalSplit
        Every cell of the recursion, and the way back through them.

    Examples
    --------
    >>> split = stepper.optimal_split([2, 3, 7, 8, 12], 3)
    >>> split.labels.tolist(), split.within_ss
    ([1, 1, 2, 2, 3], 1.0)
    >>> stepper.optimal_split([8, 2, 12, 7, 3], 3, sort=True).breaks
    [2.0, 3.0, 8.0, 12.0]
    """
    given = as_data(series, "series", MOST_VALUES)
    if coordinates is not False or len(given) == len(given.columns):
        as_objects(given, MOST_VALUES, coordinates)  # refuses a distance matrix
    k = whole_number("k", k, 1, len(given))
    min_size = whole_number("min_size", min_size, 1)
    if k * min_size > len(given):
        raise InputError(
            f"k={k} with min_size={min_size} needs at least {k * min_size:,} values, "
            f"but series has {len(given):,}.",
            "error.few-objects",
            found=len(given),
            least=k * min_size,
        )
    if yes_or_no("sort", sort) and len(given.columns) > 1:
        raise InputError(
            f"sort=True needs one variable, but series has {len(given.columns)}.",
            "error.one-variable",
            name="sort",
        )
    if (work := _work(given, k)) > MOST_WORK:
        raise InputError(
            f"k={k} is too much work for a series of {len(given):,} values: (k + variables) · n² "
            f"is {work:,}, and the limit is {MOST_WORK:,}.",
            "error.too-much",
        )
    arguments = {"series": given, "k": k, "min_size": min_size, "sort": sort}
    arguments |= {"scale": scale, "ddof": ddof, "coordinates": coordinates}
    return OptimalSplit(scaled(given, scale, ddof), arguments)


def _work(data: Data, k: int) -> int:
    return (k + len(data.columns)) * len(data) ** 2


def _clusters(bounds: list[tuple[int, int]]) -> Ints:
    return np.repeat(np.arange(len(bounds)), [end - start + 1 for start, end in bounds])
