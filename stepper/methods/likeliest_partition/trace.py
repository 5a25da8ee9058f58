"""The likelihood of a hard partition: each object's density under its own cluster, multiplied."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stepper.core.data import Floats, Ints, is_list
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, at_most_one, one_of, only_for, whole_number
from stepper.core.matrices import as_objects
from stepper.core.partitions import as_partition, groups_of
from stepper.core.trace import Trace
from stepper.measures.gaussians import Sample
from stepper.measures.partition_search import (
    all_partitions,
    log_likelihoods,
    small_enough,
)
from stepper.measures.scaling import scaled
from stepper.methods.likeliest_partition.likelihood import TIE, Likelihood, best_first
from stepper.methods.mixture.starts import checked_k, seeded_clusters

MOST_OBJECTS, MOST_CANDIDATES = 10_000, 1_000
FINALISTS = 5  # how many of an exhaustive search's partitions become steps


@dataclass(frozen=True)
class ScoredPartition:
    """One partition is scored. `leader` is the step of the likeliest so far."""

    number: int
    log_likelihood: float
    leader: int


@dataclass(frozen=True)
class Transfer:
    """The one change of cluster that raises the likelihood most."""

    number: int
    name: str
    source: int
    target: int
    log_likelihood: float


class Likeliest(Trace[ScoredPartition | Transfer]):
    """The trace of `likeliest_partition`. It opens with at least one `ScoredPartition`.

    Attributes
    ----------
    labels : Series
        The likeliest partition that was found.
    likelihood, log_likelihood, means, covariances
        As `partition_likelihood` gives them for that partition.
    examined : int
        How many partitions were scored before any move.

    Examples
    --------
    >>> fit = stepper.likeliest_partition([0, 1, 2, 8, 9, 10], partition=[1, 1, 2, 2, 2, 2])
    >>> fit.steps[1].name, fit.labels.tolist()
    ('3', [1, 1, 1, 2, 2, 2])
    """

    method = "likeliest_partition"

    def __init__(
        self,
        search: str,
        candidates: list[Likelihood],
        examined: int,
        saved: dict[str, Any] | None = None,
    ) -> None:
        self.search, self.examined = search, examined
        first = candidates[0]
        self.sample, self.data, self.ddof = first.sample, first.sample.data, first.ddof
        self.covariance = self.sample.model.name
        self._candidates = [candidate.clusters for candidate in candidates]
        self._leaders = _leaders(candidates, search) if saved is None else saved["leaders"]
        steps: list[ScoredPartition | Transfer] = []
        for number, (candidate, leader) in enumerate(
            zip(candidates, self._leaders, strict=True), 1
        ):
            steps.append(ScoredPartition(number, candidate.log_likelihood, leader))
            best = candidates[whole_number("A leader", leader, 1, number) - 1]
        self.moves: list[tuple[int, int]] = []
        if search == "moves":
            for row, target, outcome in _climb(best) if saved is None else _retrace(best, saved):
                change = self.data.names[row], int(best.clusters[row]) + 1, target + 1
                steps.append(Transfer(len(steps) + 1, *change, outcome.log_likelihood))
                self.moves.append((row, target))
                best = outcome
        self._steps, self.best = tuple(steps), best
        self.log_likelihood, self.likelihood = best.log_likelihood, best.likelihood

    @property
    def steps(self) -> tuple[ScoredPartition | Transfer, ...]:
        return self._steps

    @property
    def labels(self) -> pd.Series:
        return self.data.numbered(self.best.clusters)

    @property
    def means(self) -> pd.DataFrame:
        return self.best.means

    @property
    def covariances(self) -> Floats:
        return self.best.covariances

    def scored(self, step: int) -> Likelihood:
        """The partition that a step looked at, with its likelihood.

        Parameters
        ----------
        step : int
            From 1.

        Examples
        --------
        >>> fit = stepper.likeliest_partition([0, 1, 2, 8, 9, 10], partition=[1, 1, 2, 2, 2, 2])
        >>> fit.scored(1).means["x"].tolist()
        [0.5, 7.25]
        """
        if self._step_number(step, 1) <= len(self._candidates):
            return Likelihood(self.sample, self._candidates[step - 1].copy(), self.ddof)
        clusters = self._candidates[0].copy()
        latest = dict(self.moves[: step - 1])
        clusters[list(latest)] = list(latest.values())
        return Likelihood(self.sample, clusters, self.ddof)

    def clusters_after(self, step: int) -> Ints | None:
        """The likeliest partition so far."""
        if self._step_number(step) == 0:
            return None
        record = self.steps[step - 1]
        return self.scored(record.leader if isinstance(record, ScoredPartition) else step).clusters

    def to_frame(self) -> pd.DataFrame:
        if self.search == "moves":
            rows: list[Any] = [("", 0, 0, self.steps[0].log_likelihood)]
            moves = [s for s in self.steps if isinstance(s, Transfer)]
            rows += [(s.name, s.source, s.target, s.log_likelihood) for s in moves]
            frame = self._numbered(rows, ["moved", "from", "to", "log_likelihood"])
            return frame.astype({"from": "Int64", "to": "Int64"}).replace(
                {"from": {0: pd.NA}, "to": {0: pd.NA}}
            )
        names = np.array(self.data.names)
        rows = [
            (" ".join(f"{{{', '.join(names[g])}}}" for g in groups_of(c)), s.log_likelihood)
            for c, s in zip(self._candidates, self.steps, strict=True)
        ]
        return self._numbered(rows, ["partition", "log_likelihood"])

    def resolved_start(self) -> dict[str, Any]:
        if "seed" not in self.arguments:
            return {}
        return {"partition": (self._candidates[0] + 1).tolist(), "seed": None}

    def decisions(self) -> dict[str, Any]:
        """The partitions scored, the leader after each, and each move as [row, target]."""
        return {
            "candidates": [clusters.tolist() for clusters in self._candidates],
            "leaders": list(self._leaders),
            "moves": [list(move) for move in self.moves],
        }

    def figures(self) -> list[float]:
        # The likelihood per number in the table: its logarithm can lie too near 0 to compare.
        return [float(np.exp(self.log_likelihood / self.data.values.size))]

    def following(self, decisions: dict[str, Any]) -> "Likeliest":
        # Only an exhaustive search chooses its candidates.
        listed = decisions["candidates"] if self.search == "exhaustive" else self._candidates
        scored = [_read(self.sample, clusters, self.ddof, "a candidate") for clusters in listed]
        fit = Likeliest(self.search, scored, self.examined, decisions)
        fit.arguments = self.arguments
        if self.search == "moves":
            better = next((outcome for *_, outcome in _climb(fit.best)), fit.best)
        else:
            better = self.best
        if better.log_likelihood > fit.log_likelihood + 2 * TIE:
            fit.misstep = "a likelier partition is passed over"
        return fit

    def from_version_1(self, rows: list[list[Any]]) -> tuple[dict[str, Any], list[float]]:
        figures, labels = rows  # it kept no moves, so they are found again
        if labels != self.labels.tolist():
            raise ValueError("its clusters do not follow from its data.")
        return self.decisions(), figures


def _leaders(candidates: list[Likelihood], search: str) -> list[int]:
    """After each candidate, the number of the likeliest so far."""
    leaders, best = [], 0
    for i, candidate in enumerate(candidates):
        is_likelier = candidate.log_likelihood > candidates[best].log_likelihood + TIE
        if is_likelier or search == "exhaustive":  # which ends on its winner, also among equals
            best = i
        leaders.append(best + 1)
    return leaders


def _climb(now: Likelihood) -> Iterator[tuple[int, int, Likelihood]]:
    """Make the best move for as long as it raises the likelihood."""
    while move := next(now.moves(), None):
        *_, outcome = move
        if outcome.log_likelihood <= now.log_likelihood + TIE:
            return
        yield move
        now = outcome


def _retrace(now: Likelihood, saved: dict[str, Any]) -> Iterator[tuple[int, int, Likelihood]]:
    """Make the moves of a saved run."""
    for row, target in saved["moves"]:
        whole_number("A moved row", row, 0, now.sample.n - 1)
        whole_number("A move's target", target, 0, len(now.sizes) - 1)
        if now.sizes[now.clusters[row]] == 1:
            raise ValueError("a move empties a cluster.")
        now = now.moved(row, target).required("a move")
        yield row, target, now


def _read(sample: Sample, partition: Any, ddof: int, argument: str, k: Any = None) -> Likelihood:
    clusters = as_partition(partition, sample.data, argument)
    checked_k(sample, k, int(clusters.max()) + 1, argument)
    return Likelihood(sample, clusters, ddof).required(argument)


def _finalists(sample: Sample, k: int | None, ddof: int) -> tuple[list[Likelihood], int]:
    """The likeliest few of all partitions, the winner last; and how many there are in all."""
    partitions = all_partitions(sample.n, k)
    found = []
    for place in best_first(log_likelihoods(sample, partitions, ddof)):
        if (scored := Likelihood(sample, partitions[place].astype(np.intp), ddof)).bounded:
            found.append(scored)
        if len(found) == FINALISTS:
            break
    if not found:
        raise InputError(
            f"Under covariance={sample.model.name!r}, every partition has a cluster with no "
            "spread in some direction. Use a smaller k or a simpler covariance=.",
            "error.no-spread",
        )
    return found[::-1], len(partitions)


@documented
def partition_likelihood(
    data: Any,
    partition: Any,
    covariance: str = "full",
    *,
    ddof: int = 1,
    scale: str | None = None,
    coordinates: bool = False,
) -> Likelihood:
    """Fit a normal distribution to each cluster, and multiply the objects' densities.

    Parameters
    ----------
    {data}
    {partition}
    {covariance}
    ddof : {1, 0}, default 1
        A cluster's variance divides by its size less ddof, and a shared one by n − k × ddof.
    {scale}
    {coordinates}

    Returns
    -------
    Likelihood
        The product, its factors and the fitted distributions.

    Examples
    --------
    >>> points = stepper.dataset("seven_points")
    >>> round(stepper.partition_likelihood(points, [[1, 2], [3, 4, 5], [6, 7]]).likelihood, 3)
    0.029
    """
    sample = Sample(scaled(as_objects(data, 1_000_000, coordinates), scale), covariance)
    return _read(sample, partition, whole_number("ddof", ddof, 0, 1), "partition")


@documented
def likeliest_partition(
    data: Any,
    k: int | None = None,
    covariance: str = "full",
    *,
    candidates: Any = None,
    partition: Any = None,
    search: str | None = None,
    seed: int | None = None,
    ddof: int = 1,
    scale: str | None = None,
    coordinates: bool = False,
) -> Likeliest:
    """Find the partition under which the data are likeliest, if each cluster is normal.

    Give at most one of `candidates`, `partition` and `seed`. With none, it tries every partition
    when there are at most 150,000, and otherwise improves the result of k-means.

    Parameters
    ----------
    {data}
    k : int, optional
        The number of clusters. Without it, an exhaustive search tries every number.
    {covariance}
    candidates : list of partitions, optional
        Compare only these.
    partition : Series or list, optional
        Start here, and make the best single move until none helps.
    search : {None, "exhaustive", "moves"}, default None
        Insist on trying every partition, or on single moves.
    seed : int, optional
        Make single moves from the result of k-means with this seed.
    ddof : {1, 0}, default 1
        A cluster's variance divides by its size less ddof, and a shared one by n − k × ddof.
    {scale}
    {coordinates}

    Returns
    -------
    Likeliest
        The partitions that were compared, or the moves that were made.

    Examples
    --------
    >>> best = stepper.likeliest_partition(stepper.dataset("seven_points"))
    >>> best.examined, best.labels.tolist()
    (877, [1, 1, 2, 2, 2, 3, 3])
    """
    given = as_objects(data, MOST_OBJECTS, coordinates)
    sample, ddof = Sample(scaled(given, scale), covariance), whole_number("ddof", ddof, 0, 1)
    source = at_most_one(candidates=candidates, partition=partition, seed=seed)
    one_of("search", search, (None, "exhaustive", "moves"))
    only_for("search", search, source != "candidates", "a search, not to candidates=")
    only_for(str(source), source, search != "exhaustive", "search='moves'")
    k = None if k is None else checked_k(sample, k)
    arguments: dict[str, Any]
    if source == "candidates":
        several = is_list(candidates) and not hasattr(candidates, "keys")
        listed = list(candidates) if several else []
        if not 0 < len(listed) <= MOST_CANDIDATES:
            raise InputError(f"candidates must be a list of 1 to {MOST_CANDIDATES:,} partitions.")
        scored = [_read(sample, p, ddof, f"candidate {i}", k) for i, p in enumerate(listed, 1)]
        fit = Likeliest("candidates", scored, len(scored))
        arguments = {"candidates": [each.clusters + 1 for each in scored]}
    elif source == "partition":
        start = _read(sample, partition, ddof, "partition", k)
        fit, arguments = Likeliest("moves", [start], 1), {"partition": start.clusters + 1}
    elif source is None and search != "moves" and small_enough(sample.n, k):
        fit = Likeliest("exhaustive", *_finalists(sample, k, ddof))
        arguments = {"search": "exhaustive"}
    elif search == "exhaustive" or (k is None and search is None and seed is None):
        raise InputError(
            f"{sample.n} objects have too many partitions to try them all. "
            "Give candidates=, or search by moves from partition= or from k=.",
            "error.many-partitions",
        )
    else:
        arguments = {"seed": whole_number("seed", 0 if seed is None else seed, 0)}
        clusters = seeded_clusters(sample, checked_k(sample, k), arguments["seed"])
        start = Likelihood(sample, clusters, ddof).required(f"the start for k={k}")
        fit = Likeliest("moves", [start], 1)
    options = {"ddof": ddof, "scale": scale, "coordinates": coordinates}
    fit.arguments = {"data": given, "k": k, "covariance": covariance, **arguments, **options}
    return fit
