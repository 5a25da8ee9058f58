"""The arithmetic of normal distributions: densities, estimates, and the table of parameters."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stepper.core.data import Floats, Ints
from stepper.language.maths import Math, plain
from stepper.language.names import Names
from stepper.language.numbers import Numbers, bracketed
from stepper.language.words import Words, paragraph_of
from stepper.measures.gaussians import FLOOR, Gaussians, Sample
from stepper.scene.panels import Formula, Label, Working

VISIBLE = 5e-4  # a smaller share shows as 0.000
MOST_TERMS = 4


class ParameterRow(NamedTuple):
    """One row of the table of parameters."""

    kind: str  # "weight", "size", "mean" or "spread"
    a: int = 0  # variables
    b: int = 0


@dataclass(frozen=True, eq=False)
class GaussianArithmetic:
    sample: Sample
    words: Words

    @cached_property
    def shares(self) -> Numbers:
        return Numbers(self.words, 3 if self.words.decimals is None else self.words.decimals)

    @cached_property
    def logs(self) -> Numbers:
        return Numbers.like(self.words, [1])

    @cached_property
    def places(self) -> list[Numbers]:
        """For each variable, enough decimals to tell its values apart."""
        return [Numbers.like(self.words, [2 * sd]) for sd in self.sample.columns.std(axis=1)]

    @cached_property
    def naming(self) -> Names:
        return Names(self.sample.data)

    def figure(self, value: float) -> str:
        """Three or four digits of a number of any size."""
        if is_extreme(value):
            return self.logs.scientific(value)
        return self._for(value).text(value)

    def _for(self, value: float) -> Numbers:
        numbers = Numbers.for_one(self.words, value)
        return numbers.to_four_digits(abs(value)) if abs(value) >= 100 else numbers

    def power(self, log: float) -> str:
        """The number with this logarithm, even where a float cannot hold it."""
        if math.isinf(log) or abs(log) < 700:
            return self.figure(math.exp(log))
        return f"exp({self.logs.text(log) if abs(log) < 1e6 else self.figure(log)})"

    def quotient(self, above: float, below: float) -> tuple[str, str]:
        """Two numbers, from their logarithms, with enough digits to give their share as shown."""
        pair = np.exp(np.minimum([above, below], 99))
        if pair.all() and not any(map(is_extreme, pair)) and self.words.decimals is None:
            share, least = self.shares.text(pair[0] / pair[1]), Numbers.like(self.words, pair[0])
            for decimals in range(least.decimals, least.decimals + 3):
                if self.shares.text(np.divide(*pair.round(decimals))) == share:
                    numbers = Numbers(self.words, decimals)
                    return numbers.text(pair[0]), numbers.text(pair[1])
        return self.power(above), self.power(below)

    def equals(self, value: float) -> tuple[Math, ...]:
        if is_extreme(value):
            return " ≈ ", self.figure(value)
        return self._for(value).equals(value)

    def math(self, template: str, /, **values: Any) -> Math:
        return self.logs.math(template, **values)

    def name(self, row: int) -> str:
        return self.naming.objects[row]

    def point(self, row: int) -> Math:
        """An object in a formula. A bare 5 would read as a value, so it becomes x₅."""
        name = self.name(row)
        return self.math("x_{name}", name=name) if name.isdecimal() else name

    def share(self, value: float) -> Math:
        """A responsibility: 0 and 1 look the same however near they are to exact."""
        nearest = round(float(value))
        whole = abs(value - nearest) < 10**-self.shares.decimals / 2
        return self.shares(nearest if whole else value)

    def head(self, j: int) -> Label:
        return Label(self.words("model.cluster", number=j + 1), j)

    def names(self, row: int, j: int) -> dict[str, str]:
        """An object and a cluster, to fill a sentence with."""
        return {"name": plain(self.point(row)), "cluster": plain(self.head(j).text)}

    def quantities(self, first: str) -> list[ParameterRow]:
        """The parameters of one cluster that the model leaves free."""
        d, shape = self.sample.d, self.sample.model.shape
        spreads = [(a, a) for a in range(1 if shape == "spherical" else d)]
        spreads += [(a, b) for a in range(d) for b in range(a + 1, d) if shape == "full"]
        means = [ParameterRow("mean", a) for a in range(d)]
        return [ParameterRow(first), *means, *(ParameterRow("spread", *pair) for pair in spreads)]

    def symbol(self, quantity: ParameterRow, j: int | None = None) -> Math:
        """μ₂(height), or without a cluster μ(height)."""
        kind, a, b = quantity
        letter = {"weight": "w", "size": "n", "mean": "μ", "spread": "σ"}[kind]
        only_pair = kind == "spread" and a != b and self.sample.d == 2
        letter = "cov" if only_pair else letter
        shared = kind == "spread" and self.sample.model.pooled
        template = letter if j is None or shared else letter + "_{j}"
        if kind == "spread" and a == b:
            template += "^2"
        named = kind == "mean" or (kind == "spread" and self.sample.model.shape != "spherical")
        if named and self.sample.d > 1 and not only_pair:
            template += "({a})" if a == b or kind == "mean" else "({a}, {b})"
        names = [self.naming.variables[at] for at in (a, b)]
        return self.math(template, j=str((j or 0) + 1), a=names[0], b=names[1])

    def value(self, gaussians: Gaussians, quantity: ParameterRow, j: int) -> float:
        kind, a, b = quantity
        if kind == "mean":
            return float(gaussians.means[j, a] + self.sample.origin[a])
        matrix = gaussians.covariances[j]
        noise = 1e-12 * math.sqrt(matrix[a, a]) * math.sqrt(matrix[b, b])
        return float(matrix[a, b]) if abs(matrix[a, b]) > noise else 0.0

    def shown(self, gaussians: Gaussians, quantity: ParameterRow, j: int) -> Math:
        value, unit = self.value(gaussians, quantity, j), self.sample.unit
        if quantity.kind == "mean":
            return self.places[quantity.a](value)
        vanished = 0 < abs(value) < 2 * FLOOR**2 * unit[quantity.a] * unit[quantity.b]
        return "≈ 0" if vanished else self.figure(value)

    def deviation(self, gaussians: Gaussians, row: int, j: int, a: int) -> Math:
        x, mean = self.sample.data.values[row, a], self.value(gaussians, ParameterRow("mean", a), j)
        return self.places[a].math("({x} − {mean})", x=x, mean=mean)

    def density_symbol(self, row: int, j: int) -> Math:
        return self.math("f_{j}({name})", j=str(j + 1), name=self.point(row))

    def density(self, gaussians: Gaussians, row: int, j: int) -> list[Formula]:
        """How high one distribution stands at one object."""
        d, name = self.sample.d, self.density_symbol(row, j)
        squares = gaussians.squared_distances(self.sample.columns[:, [row]])
        square = float(squares[j, 0])
        result = " ≈ ", self.power(gaussians.log_densities(squares)[j, 0])
        determinant = self.power(gaussians.log_determinants[j])
        if d == 1:
            gap = self.deviation(gaussians, row, j, 0)
            template = "frac1[√[2π·{v}]] · exp(−frac[{gap}^2][2·{v}])"
            return [Formula(name, self.math(template, v=determinant, gap=gap), result)]
        template = "exp(−{q}/2) / √[(2π)^{d}·{det}]"
        height = self.math(template, q=self.figure(square), d=str(d), det=determinant)
        distance = self._distance(gaussians, row, j)
        return [
            Formula(self.math("D^2"), distance, self.equals(square)),
            Formula(name, height, result),
        ]

    def _distance(self, gaussians: Gaussians, row: int, j: int) -> Math:
        """The squared Mahalanobis distance, variable by variable or along the cluster's axes."""
        d, matrix = self.sample.d, gaussians.covariances[j]
        if self.sample.model.shape == "full" and d == 2 and not gaussians.collapsed[j]:
            gaps = self.sample.columns[:, row] - gaussians.means[j]
            a, b, u, uv, v = (bracketed(self.figure(x)) for x in (*gaps, *matrix.flat[[0, 1, 3]]))
            template = "({v}·{a}^2 − 2·{uv}·{a}·{b} + {u}·{b}^2)/({u}·{v} − {uv}^2)"
            return self.math(template, a=a, b=b, u=u, uv=uv, v=v)
        if self.sample.model.shape == "full":
            z = np.sort(np.abs(gaussians.whitened(j, self.sample.columns[:, [row]])[:, 0]))[::-1]
            return self.logs.series(d, lambda a: self.math("{z}^2", z=z[a]), most=MOST_TERMS)

        def term(a: int) -> Math:
            gap = self.deviation(gaussians, row, j, a)
            return self.math("frac[{gap}^2]{v}", gap=gap, v=self.figure(matrix[a, a]))

        return self.logs.series(d, term, most=3)

    def density_note(self, gaussians: Gaussians, j: int) -> str:
        """What the symbols in `density` mean."""
        shape = "axes" if self.sample.model.shape == "full" else "variables"
        if shape == "axes" and self.sample.d == 2 and not gaussians.collapsed[j]:
            shape = "plane"
        return self.words(f"model.density.{'line' if self.sample.d == 1 else shape}")

    def terms(self, shares: Floats) -> Ints:
        """The objects that are written out in a cluster's sums: those that count most."""
        largest = np.argsort(-shares.round(3), kind="stable")[: MOST_TERMS + 1]
        largest = largest[shares[largest] >= VISIBLE * shares.max()]
        if len(largest) <= MOST_TERMS:
            return np.sort(largest)
        halfway = np.abs(shares - 0.5).argmin()  # shows that a share can be a fraction
        third = halfway if VISIBLE < shares[halfway] < 1 - VISIBLE else largest[2]
        return np.unique([*largest[:2], third])

    def total(self, shares: Floats, term: Callable[[int], Any] | None = None) -> Math:
        """r·term + r·term + …, or the shares alone. A hard partition's r = 1 is left out."""
        rows = self.terms(shares).tolist()
        hard = bool(((shares == 0) | (shares == 1)).all())

        def weighted(at: int) -> Any:
            if at == len(rows):
                return "…"
            share = self.share(shares[rows[at]])
            if term is None:
                return share
            return term(rows[at]) if hard else (share, "·", term(rows[at]))

        count = len(rows) + (np.count_nonzero(shares) > len(rows))
        return self.logs.series(int(count), weighted, most=MOST_TERMS + 1)

    def estimate(
        self, shares: Floats, gaussians: Gaussians, quantity: ParameterRow, j: int, ddof: int = 0
    ) -> Working:
        """Where a mean, variance or covariance comes from."""
        if quantity.kind == "mean":
            return self._mean(shares[j], gaussians, quantity, j)
        (_, a, b), sample = quantity, self.sample
        round_ = sample.model.shape == "spherical" and sample.d > 1

        def products(cluster: int) -> Floats:
            gaps = sample.columns - gaussians.means[cluster, :, None]
            return np.asarray((gaps**2).sum(axis=0) if round_ else gaps[a] * gaps[b])

        def term(row: int) -> Math:
            if round_:
                return self.figure(products(j)[row])
            first, second = (self.deviation(gaussians, row, j, at) for at in (a, b))
            return self.math("{x}^2" if a == b else "{x}{y}", x=first, y=second)

        parts = range(len(gaussians)) if sample.model.pooled else [j]
        sums = {part: float(shares[part] @ products(part)) for part in parts}
        sizes = shares.sum(axis=1)
        size, lost = (sizes.sum(), len(sizes) * ddof) if sample.model.pooled else (sizes[j], ddof)
        below = "({size} − {lost})" if ddof else "{size}"
        value = sum(sums.values()) / (size - lost) / (sample.d if round_ else 1)
        # A result that is written in full needs its sum in full.
        in_full = abs(value) >= 1 and not is_extreme(value)
        ends = {at: (self._for(s) if in_full else self).equals(s) for at, s in sums.items()}
        texts = [bracketed(end[-1]) for end in ends.values()]
        above = self.logs.series(len(texts), texts.__getitem__)
        template = "({above})" if len(texts) > 1 else "{above}"
        template += f"/({{d}}·{below})" if round_ else f"/{below}"
        values = {"above": above, "size": self.figure(size), "lost": lost, "d": sample.d}
        kind = "round" if round_ else "variance" if a == b else "covariance"
        sentences = [f"model.estimate.{kind}"]
        if sample.model.pooled:
            sentences.append("model.estimate.pooled")
        own = self.math("S_{j}", j=str(j + 1))
        return Working(
            self.sentences(sentences),
            [
                Formula(own, self.total(shares[j], term), ends[j]),
                Formula(
                    self.symbol(quantity, j), self.math(template, **values), self.equals(value)
                ),
            ],
        )

    def _mean(
        self, shares: Floats, gaussians: Gaussians, quantity: ParameterRow, j: int
    ) -> Working:
        numbers, column = self.places[quantity.a], self.sample.data.values[:, quantity.a]
        above = self.total(shares, lambda row: bracketed(numbers.text(column[row])))
        values = {"above": above, "sum": shares @ column, "size": self.figure(shares.sum())}
        working = numbers.math("({above})/{size} = {sum}/{size}", **values)
        result = numbers.equals(self.value(gaussians, quantity, j))
        hard = not np.mod(shares, 1).any()
        return Working(
            self.words("model.estimate.mean" if hard else "model.estimate.weighted-mean"),
            [Formula(self.symbol(quantity, j), working, result)],
        )

    def sentences(self, keys: Sequence[str]) -> str:
        return paragraph_of(*map(self.words, keys))


def is_extreme(value: float) -> bool:
    """Whether it is written with a power of ten."""
    return bool(value) and not 1e-3 <= abs(value) < 1e6
