"""Where a first distance matrix comes from: measurements, or a matrix that was given."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial.distance import squareform

from stepper.core.data import Data, Floats, Ints
from stepper.core.errors import InputError, at_most_one, one_of, only_for, yes_or_no
from stepper.core.matrices import as_correlations, as_distances, as_objects, as_similarities
from stepper.core.trace import Trace
from stepper.measures.metrics import check_metric, coordinates_for, crosswise, pairwise
from stepper.measures.noise import extent_of
from stepper.measures.scaling import scaled

MOST_OBJECTS = 10_000
ONE_MINUS = ("matching", "jaccard", "correlation", "cosine")  # each is 1 − a similarity


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    """Checked input for any method that starts from distances."""

    source: str  # "data", "distances", "similarities" or "correlations"
    data: Data  # the scaled measurements, or the matrix that was given
    metric: str | None  # None for given distances of unknown kind
    p: float | None
    points: Floats | None  # the measurements in the metric's own axes
    arguments: dict[str, Any]
    # Where the reader works with similarities, the greatest one. A distance is then top − s.
    top: float | None = None

    @property
    def symbol(self) -> str:
        return "d" if self.top is None else "s"

    def shown(self, distances: Any) -> Any:
        """Distances on the reader's scale. It is its own inverse."""
        return distances if self.top is None else self.top - distances

    def entries(self, rows: Any, columns: Any) -> Floats:
        """A `block` on the reader's scale. Given similarities keep every digit."""
        block = self.negated().block(rows, columns)
        return block if self.top is None else np.subtract(0, block, out=block)

    def negated(self) -> "Dissimilarity":
        """Similarities as −s: in the order of the distances, and with no rounding against `top`."""
        return self if self.top is None else replace(self, top=0.0)

    @property
    def extent(self) -> float:
        return 0.0 if self.points is None else extent_of(self.points)

    def condensed(self) -> Floats:
        """The upper triangle, row by row."""
        if self.points is not None:
            return self._from_top(pairwise(self.points, str(self.metric), self.p))
        return self._converted(squareform(self.data.values, checks=False))

    def block(self, rows: Any, columns: Any) -> Floats:
        """A rectangle of the matrix; each side is a slice or a list of positions."""
        if self.points is not None:
            sides = self.points[rows], self.points[columns]
            return self._from_top(crosswise(*sides, str(self.metric), self.p))
        return self._converted(self.data.values[rows][:, columns].copy())

    def _from_top(self, measured: Floats) -> Floats:
        if self.top is None:
            return measured
        similarities = np.subtract(1, measured, out=measured).round(15, out=measured)  # 1 − 0.7
        return np.subtract(self.top, similarities, out=measured)

    def _converted(self, given: Floats) -> Floats:
        """Distances from a copy of the given numbers, which is overwritten."""
        if self.source == "distances":
            return np.maximum(given, 0, out=given)
        if self.top is not None:
            return np.subtract(self.top, given, out=given)
        given = np.clip(given, -1, 1, out=given)
        if self.metric == "correlation":
            return np.subtract(1, given, out=given)
        return np.arccos(given, out=given)


def row_starts(n: int) -> Ints:
    """For i < j, the condensed position of cell (i, j) is `row_starts(n)[i] + j`."""
    rows = np.arange(n)
    return rows * (2 * n - rows - 3) // 2 - 1


def dissimilarity(
    data: Any = None,
    distances: Any = None,
    correlations: Any = None,
    *,
    similarities: Any = None,
    as_similarity: bool = False,
    metric: str | None = None,
    p: float | None = None,
    scale: str | None = None,
    ddof: int = 1,
    of: str = "objects",
    coordinates: bool = False,
    most: int = MOST_OBJECTS,
) -> Dissimilarity:
    source = at_most_one(
        data=data, distances=distances, similarities=similarities, correlations=correlations
    )
    if source is None:
        raise InputError("Give a table of data, or distances=, or correlations=.")
    variables = one_of("of", of, ("objects", "variables")) == "variables"
    for name, value in [("scale", scale), ("ddof", ddof != 1), ("of", variables), ("p", p)]:
        only_for(name, value, source == "data", f"a table of data, not to {source}=")
    only_for("coordinates", coordinates, source == "data", f"a table of data, not to {source}=")
    only_for(
        "as_similarity",
        yes_or_no("as_similarity", as_similarity),
        source == "data" and metric in ONE_MINUS,
        "a table of data with the metric 'matching', 'jaccard', 'correlation' or 'cosine'",
    )
    if isinstance(earlier := distances if similarities is None else similarities, Trace):
        return _measured_before(earlier, source, metric, most)
    points, top = None, 1.0 if as_similarity else None
    if source == "data":
        metric = "euclidean" if metric is None else metric
        p = check_metric(metric, p)
        given = as_objects(data, 1_000_000 if variables else most, coordinates)
        if variables and len(given.columns) > most:
            raise InputError(f"data has {len(given.columns):,} variables; the limit is {most:,}.")
        seen = scaled(given, scale, ddof)
        seen = seen.transposed() if variables else seen
    elif source == "distances":
        one_of("With distances=, metric", metric, (None, "euclidean", "sqeuclidean"))
        given = seen = as_distances(distances, most)
    elif source == "similarities":
        only_for("metric", metric, False, "a table of data, not to similarities=")
        given = as_similarities(similarities, most)
        values, top = given.values.copy(), float(given.values.max())
        np.fill_diagonal(values, top)  # whatever stood there, nothing is more like an object
        seen = given.with_values(values)
    else:
        metric = "correlation-angle" if metric is None else metric
        one_of("With correlations=, metric", metric, ("correlation-angle", "correlation"))
        given = seen = as_correlations(correlations, most)
    if len(seen) < 2:
        raise InputError(
            f"{source} has only one {of[:-1]}; at least two are needed.",
            "error.few-objects",
            found=1,
            least=2,
        )
    if source == "data":
        points = coordinates_for(seen, str(metric))
    options = {"metric": metric, "p": p, "scale": scale, "ddof": ddof, "of": of}
    arguments = {source: given, **options, "coordinates": coordinates}
    if as_similarity:
        arguments["as_similarity"] = True
    return Dissimilarity(source, seen, metric, p, points, arguments, top)


def _measured_before(trace: Any, argument: str, metric: str | None, most: int) -> Dissimilarity:
    """The source of a `distances` trace, whose metric says whether it is already squared."""
    if not hasattr(trace, "as_distances"):
        raise InputError(f"{argument}= takes a matrix, not the result of {trace.method}.")
    source: Dissimilarity = trace.as_distances()
    if (kind := "distances" if source.top is None else "similarities") != argument:
        raise InputError(f"This matrix holds {kind}, so it cannot be passed as {argument}=.")
    one_of(f"With these {kind}, metric", metric, (None, source.metric))
    if len(trace.data) > most:
        raise InputError(f"{kind} has {len(trace.data):,} objects; the limit here is {most:,}.")
    return source
