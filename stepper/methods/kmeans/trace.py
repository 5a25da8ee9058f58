"""k-means: move objects between k clusters while the sum of squares within them falls."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from stepper.core.data import Data, Floats, Ints
from stepper.core.docstrings import documented
from stepper.core.errors import InputError, one_of, only_for, real_number, whole_number, yes_or_no
from stepper.core.matrices import as_objects
from stepper.core.trace import Lazy, Trace
from stepper.measures import variance
from stepper.measures.noise import origin_of, rebased, tie_limit
from stepper.measures.scaling import scaled
from stepper.methods.kmeans.log import KINDS, Log, Moves
from stepper.methods.kmeans.replay import replay
from stepper.methods.kmeans.starts import Start, read_start, require_distinct
from stepper.methods.kmeans.state import Criterion, KMeansState, squared_lengths
from stepper.methods.kmeans.variants import VARIANTS, classify

MOST_OBJECTS, MOST_FOR_BEST_MOVE, MOST_ROUNDS = 1_000_000, 10_000, 100_000
ENDINGS = ("stable", "tol", "max_iter", "classify_only", "cycle")  # why a run stopped


@dataclass(frozen=True)
class Step:
    """One decision. A run that settles ends with an assign or a move of no objects."""

    number: int
    kind: str  # pick, assign, update, move or reseed
    round: int  # 0 while the start is set up
    objects: tuple[str, ...]  # those that moved, or the one picked as a centre
    sources: tuple[int, ...]  # the cluster number that each left; 0 for none
    targets: tuple[int, ...]
    centres: tuple[tuple[float, ...], ...]  # afterwards; only those picked so far
    within_ss: float | None  # about those centres; None until every object has one
    cost: float | None = None  # with the city-block distance, their sum, in place of within_ss


class KMeans(Trace[Step]):
    """The trace of `kmeans`. Arrays count clusters from 0; tables and steps count from 1.

    Attributes
    ----------
    labels, sizes : Series
        Each object's cluster number, and each cluster's size.
    centres, initial_centres : DataFrame
        A row for each cluster, on the scale of the clustering.
    within_ss, total_ss, explained : float
        The sums of squares about the cluster means and about the overall mean, and the share of
        the total that lies between the clusters.
    cost : float
        What the run tries to lower: the sum of the squared Euclidean distances, or of the
        city-block distances, from the objects to their centres.
    stopped : {"stable", "tol", "max_iter", "classify_only", "cycle"}
        Why the run ended. `converged` is true for the first two. After "cycle", the last round
        has the clusters of the round `repeats`, and the run would go on for ever.
    steps : sequence of Step
        Each has `kind`, `round`, `objects`, `sources`, `targets`, `centres` and `within_ss`,
        or with the city-block distance `cost`.

    Examples
    --------
    >>> fit = stepper.kmeans([0, 2, 8, 10], centres=[0, 2])
    >>> [step.kind for step in fit.steps]
    ['assign', 'update', 'assign', 'update', 'assign']
    >>> fit.centres["x"].tolist()
    [1.0, 9.0]
    """

    method = "kmeans"

    def __init__(
        self,
        given: Data,
        data: Data,
        points: Floats,
        start: Start,
        options: dict[str, Any],
        saved: dict[str, Any] | None = None,
    ) -> None:
        self.given, self.data, self.start, self.k = given, data, start, start.k
        self.variant: str = options["variant"]
        self.criterion = Criterion(squared="metric" not in options)
        self.medians = options.get("update") == "median"
        if "metric" in options:
            self.wordings = options["update"], options["metric"]
        self._options = options
        self.arguments = {"data": given, "k": start.k, **start.arguments, **options}
        self.points, self.origin = points, origin_of(data.values)  # points + origin = data
        clusters = np.full(len(data), -1) if start.clusters is None else start.clusters
        centres = np.full((self.k, points.shape[1]), np.nan)
        if start.centres is not None:
            centres = rebased(start.centres, self.origin)
        state = KMeansState(points, clusters, centres, self.criterion, self.medians)
        self.extent = state.extent
        for cluster, row in enumerate(start.rows):
            state.pick(row, cluster, joins=options["running_means"])
        if saved is None:
            self.stopped = _run(state, start, options)
        else:
            self.stopped = one_of("stopped", saved["stopped"], ENDINGS)
            self.misstep = replay(state, saved["steps"], self.variant, self.stopped)
        self.converged, self.rounds = self.stopped in ("stable", "tol"), state.round
        self._clusters, self._costs = state.clusters, state.costs_to(state.clusters)
        self.log = Log(state.entries, clusters, centres, self._costs.sum())
        self.set_up = len(start.rows) or int(start.clusters is not None)  # steps to k centres
        placed = self.log.moved.cumsum() >= (clusters < 0).sum()
        self.first_whole = max(int(placed.argmax()), 1)  # the first step with a criterion
        self.repeats = self._repeated_round() if self.stopped == "cycle" else None

    def _repeated_round(self) -> int:
        for step in range(self.first_whole, len(self.log)):
            round_ = int(self.log.rounds[step])
            is_update = round_ < self.rounds and self.kind(step) == "update"
            if is_update and np.array_equal(self.log.clusters_after(step), self._clusters):
                return round_
        raise ValueError("its last round repeats no earlier one.")

    @property
    def steps(self) -> Lazy[Step]:
        return Lazy(len(self.log), self._step)

    def _step(self, i: int) -> Step:
        number = i + 1
        rows, sources, targets = self.moves(number)
        centres = self.log.centres_after(number) + self.origin
        value = float(self.log.criterion[number]) if number >= self.first_whole else None
        return Step(
            number,
            self.kind(number),
            int(self.log.rounds[number]),
            tuple(self.data.names[row] for row in rows.tolist()),
            tuple((sources + 1).tolist()),
            tuple((targets + 1).tolist()),
            tuple(map(tuple, centres[~np.isnan(centres[:, 0])].tolist())),
            *((value, None) if self.criterion.squared else (None, value)),
        )

    def kind(self, step: int) -> str:
        return KINDS[self.log.kinds[self._step_number(step, 1)]]

    def moves(self, step: int) -> Moves:
        """A step's objects, sources and targets as arrays of positions."""
        if self.kind(step) == "pick":
            return Moves(*np.array([[self.start.rows[step - 1]], [-1], [step - 1]]))
        return self.log.moves(step)

    def clusters_after(self, step: int) -> Ints | None:
        """Each object's cluster position; None until every object has one."""
        clusters = self.log.clusters_after(self._step_number(step))
        return clusters if clusters.min() >= 0 else None

    def centres_after(self, step: int | None = None) -> pd.DataFrame:
        """The centres that exist after a step, on the scale of the clustering.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> stepper.kmeans([0, 2, 6, 10], centres=[0, 2]).centres_after(2)["x"].tolist()
        [0.0, 6.0]
        """
        centres = self._centres_after(step) + self.origin
        return pd.DataFrame(centres, self._numbers, self.data.columns).dropna()

    def distances_after(self, step: int | None = None) -> pd.DataFrame:
        """The distance from each object to each centre after a step.

        Parameters
        ----------
        step : int, optional
            From 0, the start, to `len(steps)`. By default the end.

        Examples
        --------
        >>> stepper.kmeans([0, 2, 8, 10], centres=[0, 2]).distances_after(0).loc[3].tolist()
        [8.0, 6.0]
        """
        costs = self.criterion.between(self._centres_after(step), self.points).T
        return pd.DataFrame(self.criterion.distances(costs), self.data.index, self._numbers).dropna(
            axis=1
        )

    def _centres_after(self, step: int | None) -> Floats:
        return self.log.centres_after(len(self.steps) if step is None else self._step_number(step))

    @property
    def _numbers(self) -> pd.Index:
        return pd.RangeIndex(1, self.k + 1, name="cluster")

    @property
    def labels(self) -> pd.Series:
        return self.data.numbered(self._clusters)

    @property
    def sizes(self) -> pd.Series:
        return pd.Series(np.bincount(self._clusters, minlength=self.k), self._numbers, name="size")

    @property
    def initial_centres(self) -> pd.DataFrame:
        return self.centres_after(self.set_up)

    @property
    def centres(self) -> pd.DataFrame:
        return self.centres_after()

    @property
    def cost(self) -> float:
        return float(self.log.criterion[-1])

    @cached_property
    def within_ss(self) -> float:
        """The sum of squared distances from the objects to their cluster means."""
        if self.stopped == "classify_only" or not self.criterion.squared:
            return float(variance.squares_of(self.points, self._clusters)[1].sum())
        return self.cost

    @cached_property
    def total_ss(self) -> float:
        return float(squared_lengths(self.points - self.points.mean(axis=0)).sum())

    @property
    def explained(self) -> float:
        """The share of the total sum of squares that lies between clusters, from 0 to 1."""
        return max(1 - self.within_ss / self.total_ss, 0.0) if self.total_ss else 0.0

    def members(self) -> pd.DataFrame:
        """Each object's cluster, and its distance to that cluster's centre.

        Examples
        --------
        >>> stepper.kmeans([0, 2, 9], centres=[0, 9]).members()
           cluster  distance
        1        1       1.0
        2        1       1.0
        3        2       0.0
        """
        return self.labels.to_frame().assign(distance=self.criterion.distances(self._costs))

    def anova(self) -> pd.DataFrame:
        """Which variables tell the clusters apart; see `stepper.anova`.

        Examples
        --------
        >>> stepper.kmeans([0, 2, 8, 10], centres=[0, 9]).anova()["F"].tolist()
        [32.0]
        """
        return variance.anova(self.data, self._clusters)

    def profiles(self) -> pd.DataFrame:
        """The cluster means in the original units.

        Examples
        --------
        >>> stepper.kmeans([0, 2, 8, 10], objects=[1, 4], scale="range").profiles()["x"].tolist()
        [1.0, 9.0]
        """
        means = variance.profiles(self.given, self._clusters)
        return means.set_axis(self._numbers[self.sizes > 0])

    def to_frame(self) -> pd.DataFrame:
        log = self.log
        criterion = np.where(np.arange(len(log) + 1) < self.first_whole, np.nan, log.criterion)
        columns = {
            "kind": np.array(KINDS)[log.kinds],
            "round": log.rounds,
            "moved": log.moved,
            "within_ss" if self.criterion.squared else "cost": criterion,
        }
        return self._numbered({name: column[1:] for name, column in columns.items()})

    def resolved_start(self) -> dict[str, Any]:
        if "start" not in self.start.arguments:
            return {}
        if self.start.clusters is not None:
            return {"partition": (self.start.clusters + 1).tolist(), "start": None, "seed": None}
        names = [self.data.names[row] for row in self.start.rows]
        return {"objects": names, "start": None, "seed": None}

    def decisions(self) -> dict[str, Any]:
        """Each step after the picks as [kind, round, rows, targets], and why the run stopped."""
        steps = []
        for step in range(len(self.start.rows) + 1, len(self.log) + 1):
            rows, _, targets = self.log.moves(step)
            kind, round_ = KINDS[self.log.kinds[step]], int(self.log.rounds[step])
            steps.append([kind, round_, rows.tolist(), targets.tolist()])
        return {"steps": steps, "stopped": self.stopped}

    def figures(self) -> list[float]:
        return [self.within_ss, self.total_ss]

    def following(self, decisions: dict[str, Any]) -> "KMeans":
        return KMeans(self.given, self.data, self.points, self.start, self._options, decisions)

    def from_version_1(self, rows: list[list[Any]]) -> tuple[dict[str, Any], list[float]]:
        *_, labels, (within_ss,) = rows  # it kept no moves, so they are found again
        if labels != self.labels.tolist():
            raise ValueError("its clusters do not follow from its start.")
        return self.decisions(), [within_ss, self.total_ss]


def _run(state: KMeansState, start: Start, options: dict[str, Any]) -> str:
    """Run to the end, and say why it was the end."""
    if start.clusters is not None:
        state.update()
    if options["classify_only"]:
        state.round = 1
        classify(state)
        return "classify_only"
    tol = options["tol"]
    apart = options.get("metric", "euclidean")
    enough = tie_limit(tol * pdist(state.centres, apart).min()) if tol and state.k > 1 else -1
    if start.clusters is None and options["variant"] != "lloyd" and not options["running_means"]:
        classify(state)
        state.reseed()
        state.update()
    before = state.centres.copy()
    # A mean does not make city-block distances least, so W may rise and a partition come back.
    may_cycle = not (state.criterion.squared or state.medians)
    seen = {sha256(state.clusters.tobytes()).digest()} if may_cycle else set()
    for _ in VARIANTS[options["variant"]](state):
        if state.criterion.distances(state.criterion.of(state.centres - before).max()) <= enough:
            return "tol"
        if may_cycle:
            if (partition := sha256(state.clusters.tobytes()).digest()) in seen:
                return "cycle"
            seen.add(partition)
        if state.round == (options["max_iter"] or MOST_ROUNDS):
            return "max_iter"
        before = state.centres.copy()
    return "stable"


@documented
def kmeans(
    data: Any,
    k: int | None = None,
    variant: str = "lloyd",
    *,
    centres: Any = None,
    partition: Any = None,
    objects: Any = None,
    start: str | None = None,
    seed: int | None = None,
    metric: str | None = None,
    update: str = "mean",
    scale: str | None = None,
    ddof: int = 1,
    max_iter: int | None = None,
    tol: float | None = None,
    classify_only: bool = False,
    running_means: bool = False,
    coordinates: bool = False,
) -> KMeans:
    """Divide the objects into k clusters around their means, and record every step.

    Give at most one of `centres`, `partition`, `objects` and `start`.

    Parameters
    ----------
    {data}
    k : int, optional
        The number of clusters, unless the start says how many.
    variant : {"lloyd", "macqueen", "hartigan", "best-move"}, default "lloyd"
        All objects move at once to their nearest centres; or each does so in turn and the centres
        follow; or each in turn makes the move that lowers the sum of squares most; or only the
        best of all such moves is made in a round.
    centres : table or list, optional
        Start from these, a row for each cluster, on the scale that `scale` gives.
    partition : Series, list or tree, optional
        Start from a cluster for each object, a list of groups, or a tree cut into `k`.
    objects : list, optional
        Start with the centres on the objects that have these labels.
    start : {"random", "k-means++", "random-partition", "spss"}, optional
        Start from random objects (the default), from random objects that tend to lie far apart,
        from clusters dealt at random, or by the rule of SPSS's QUICK CLUSTER.
    seed : int, optional
        For a random start. It is 0 by default.
    metric : {"euclidean", "cityblock"}, optional
        The distance from an object to a centre, "euclidean" by default. "cityblock" adds up the
        absolute differences, and needs the variant "lloyd".
    update : {"mean", "median"}, default "mean"
        With "cityblock", where a centre moves in each variable. Medians never raise the sum of
        the distances. Means may raise it, and then the run may go round in a cycle.
    {scaling}
    max_iter : int, optional
        Stop after so many rounds.
    tol : float, optional
        Stop once no centre moves farther in a round than this share of the least distance
        between the initial centres.
    classify_only : bool, default False
        Assign each object once, and leave the centres where they are.
    running_means : bool, default False
        With "macqueen", let the centres follow during the first pass too.

    Returns
    -------
    KMeans
        Every assignment, move and update, and the clusters that they end in.

    Examples
    --------
    >>> fit = stepper.kmeans([0, 4, 7], centres=[2, 7])
    >>> fit.labels.tolist(), fit.within_ss
    ([1, 1, 2], 8.0)
    >>> stepper.kmeans([0, 4, 7], variant="hartigan", centres=[2, 7]).within_ss
    4.5
    >>> fit = stepper.kmeans([0, 1, 5, 20], centres=[0, 20], metric="cityblock", update="median")
    >>> fit.centres["x"].tolist(), fit.cost
    ([1.0, 20.0], 5.0)
    """
    one_of("variant", variant, VARIANTS)
    iterates = not yes_or_no("classify_only", classify_only)
    for name, value in [("variant", variant != "lloyd"), ("max_iter", max_iter), ("tol", tol)]:
        only_for(name, value, iterates, "a run that moves its centres, not to classify_only")
    yes_or_no("running_means", running_means)
    only_for("running_means", running_means, variant == "macqueen", "variant='macqueen'")
    options = {
        "variant": variant,
        "scale": scale,
        "ddof": ddof,
        "max_iter": None if max_iter is None else whole_number("max_iter", max_iter, 1),
        "tol": None if tol is None else real_number("tol", tol, 0, 1),
        "classify_only": classify_only,
        "running_means": running_means,
        "coordinates": coordinates,
    }
    squared = metric is None or one_of("metric", metric, ("euclidean", "cityblock")) == "euclidean"
    medians = one_of("update", update, ("mean", "median")) == "median"
    only_for("update", medians, not squared, "metric='cityblock'")
    if not squared:
        if variant != "lloyd":
            raise InputError(
                f"metric='cityblock' needs variant='lloyd', not {variant!r}.", "error.clash"
            )
        options |= {"metric": metric, "update": update}
    most = MOST_FOR_BEST_MOVE if variant == "best-move" else MOST_OBJECTS
    given = as_objects(data, most, coordinates)
    seen = scaled(given, scale, ddof)
    points = rebased(seen.values)
    choices = {"centres": centres, "partition": partition, "objects": objects, "start": start}
    begin = read_start(given, seen, points, k, Criterion(squared), **choices, seed=seed)
    if begin.clusters is not None and (running_means or classify_only):
        name = "running_means" if running_means else "classify_only"
        raise InputError(
            f"{name}= needs a start from centres or objects, not from a partition.",
            "error.not-from-groups",
            name=name,
        )
    if iterates:
        require_distinct(points, begin.k)
    return KMeans(given, seen, points, begin, options)
