"""Where one cell of the first distance matrix comes from, for every metric."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.language.maths import Math, plain
from stepper.language.names import Names
from stepper.language.numbers import Numbers
from stepper.lessons.measurements import as_typed
from stepper.measures.dissimilarity import Dissimilarity
from stepper.measures.metrics import ANGULAR, BINARY
from stepper.measures.noise import rebased
from stepper.scene.panels import Formula, Working

Derivation = tuple[list[Formula], Math]  # the lines that lead up to the distance, and its working
MOST_TERMS, MOST_VALUES = 4, 8
LENGTHS = ("euclidean", "rms", "cityblock", "chebyshev", "minkowski")  # in the data's own unit


@dataclass(frozen=True, eq=False)
class Pair:
    """Two objects' measurements, and ways to write sums over the variables."""

    source: Dissimilarity
    numbers: Numbers  # of the distances
    x: Floats
    y: Floats
    unit: float = 1  # by which both were divided

    @property
    def gaps(self) -> Floats:
        return np.subtract(*rebased(np.array([self.x, self.y])))

    def like(self, values: Any) -> Numbers:
        """The format of results on the way: one digit more, so that the next line follows."""
        numbers = as_typed(self.numbers.words, np.atleast_1d(values))
        return replace(numbers, decimals=numbers.decimals + (numbers.words.decimals is None))

    def for_sum(self, values: Floats) -> Numbers:
        """A tiny term needs no more decimals than the total."""
        return min(self.like(values), self.like(values.sum()), key=lambda own: own.decimals)

    def terms(self, template: str, sign: str = " + ", **others: Any) -> Math:
        """`template` for each variable, with its {x} and {y}, and its own entry of any array."""

        def term(v: int) -> Math:
            own = {name: self.like(o)(o[v]) if np.ndim(o) else o for name, o in others.items()}
            typed = as_typed(self.numbers.words, self.source.data.values[:, v] / self.unit)
            return typed.math(template, x=self.x[v], y=self.y[v], **own)

        return self.numbers.series(len(self.x), term, sign, MOST_TERMS)

    def listed(self, values: Floats, sign: str = " + ") -> Math:
        return self.like(values).series(len(values), values.item, sign, MOST_VALUES)

    def summed(self, terms: Math, values: Floats) -> Math:
        """The terms with their numbers filled in, then each worked out."""
        if len(values) == 1:
            return terms
        return terms, " = ", self.for_sum(values).sum(values, MOST_VALUES)

    def total(self, name: str, working: Math, values: Floats) -> tuple[Formula, Math]:
        """A sum on a line of its own, and its value."""
        numbers, total = self.for_sum(values), values.sum()
        return Formula(numbers.math(name), working, numbers.equals(total)), numbers(total)


def _squared(pair: Pair) -> Derivation:
    return [], pair.summed(pair.terms("({x} − {y})^2"), pair.gaps**2)


def _euclidean(pair: Pair) -> Derivation:
    line, total = pair.total("Σ(x − y)^2", _squared(pair)[1], pair.gaps**2)
    root = "√[frac{total}{count}]" if pair.source.metric == "rms" else "√{total}"
    return [line], pair.numbers.math(root, total=total, count=len(pair.x))


def _pearson(pair: Pair) -> Derivation:
    variances = rebased(pair.source.data.values).var(axis=0, ddof=1)
    terms = pair.terms("frac[({x} − {y})^2]{variance}", variance=variances)
    line, total = pair.total("d^2", terms, pair.gaps**2 / variances)
    return [line], pair.numbers.math("√{total}", total=total)


def _mahalanobis(pair: Pair) -> Derivation:
    values, math = rebased(pair.source.data.values), pair.numbers.math
    units = values.std(axis=0, ddof=1)  # solving in these keeps the matrix well conditioned
    correlations = np.atleast_2d(np.corrcoef(values.T))
    w = np.linalg.solve(correlations, pair.gaps / units) / units
    gaps, products = pair.listed(pair.gaps, ", "), pair.gaps * w
    line, total = pair.total("u · w", pair.listed(products), products)
    lines = [
        Formula(math("u = x − y"), ("(", gaps, ")")),
        Formula(math("w = S^[−1]u"), result=(" ≈ ", "(", pair.listed(w, ", "), ")")),
    ]
    return [*lines, line], math("√{total}", total=total)


def _cityblock(pair: Pair) -> Derivation:
    return [], pair.summed(pair.terms("|{x} − {y}|"), np.abs(pair.gaps))


def _chebyshev(pair: Pair) -> Derivation:
    terms, sizes = pair.terms("|{x} − {y}|", ", "), pair.listed(np.abs(pair.gaps), ", ")
    return [], pair.numbers.math("max({terms}) = max({sizes})", terms=terms, sizes=sizes)


def _minkowski(pair: Pair) -> Derivation:
    p = Numbers(pair.numbers.words, 4).text(pair.source.p or 2)
    terms = pair.terms("|{x} − {y}|^{p}", p=p)
    powers = pair.numbers.series(
        len(pair.x),
        lambda v: pair.like(pair.gaps).math("{gap}^{p}", gap=abs(pair.gaps[v]), p=p),
        most=MOST_VALUES,
    )
    template = "({terms})^[1/{p}] = ({powers})^[1/{p}]"
    return [], pair.numbers.math(template, terms=terms, powers=powers, p=p)


def _angular(pair: Pair) -> Derivation:
    x, y, math = pair.x, pair.y, pair.numbers.math
    lines, name, u, v = [], "cos θ", "x", "y"
    if str(pair.source.metric).startswith("correlation"):
        name, u, v = "r", "u", "v"
        for side, letter, values in [(u, "x", x), (v, "y", y)]:
            mean, rest = values.mean(), pair.listed(values - values.mean(), ", ")
            shift = pair.like(mean).math(f"{side} = {letter} − {{mean}}", mean=mean)
            lines.append(Formula(shift, ("(", rest, ")")))
        x, y = x - x.mean(), y - y.mean()
    similarity, fine = x @ y / np.linalg.norm(x) / np.linalg.norm(y), _fine(pair.numbers)
    ratio = pair.like([x @ x, y @ y]).math(
        f"frac[Σ{u}[{v}]][√[Σ{u}^2 · Σ{v}^2]] = frac{{both}}[√[{{first}} · {{second}}]]",
        both=x @ y, first=x @ x, second=y @ y,
    )  # fmt: skip
    if not lines:
        lines.append(pair.total("Σx[y]", pair.terms("{x} · {y}"), x * y)[0])
    lines.append(Formula(math(name), ratio, fine.equals(similarity)))
    return lines, _from_similarity(pair.source, fine, similarity)


def _fine(numbers: Numbers) -> Numbers:
    """An arccos near 0 needs many digits of its argument."""
    return Numbers(numbers.words, max(numbers.decimals - numbers.words.unit.power + 1, 4))


def _from_similarity(source: Dissimilarity, numbers: Numbers, similarity: float) -> Math:
    angle = str(source.metric).endswith("angle")
    if source.top is not None:
        return ""  # it is wanted as it is
    return numbers.math("arccos({r})" if angle else "1 − {r}", r=similarity)


def _counted(pair: Pair) -> Derivation:
    differ, math = int((pair.x != pair.y).sum()), pair.numbers.math
    if pair.source.metric not in BINARY:
        return [], math("frac{differ}{count}", differ=differ, count=len(pair.x))
    counts = {f"{a}{b}": int(((pair.x == a) & (pair.y == b)).sum()) for a in (1, 0) for b in (1, 0)}
    tally = math("n_11 = {11}, n_10 = {10}, n_01 = {01}, n_00 = {00}", **counts)
    if pair.source.metric == "jaccard" and counts["00"] == len(pair.x):
        return [Formula(tally)], ""
    alike = " + {00}" if pair.source.metric == "matching" else ""
    below = "{11} + {10} + {01}" + alike
    above = "{10} + {01}" if pair.source.top is None else "{11}" + alike
    return [Formula(tally)], math(f"frac[{above}][{below}]", **counts)


DERIVATIONS: dict[str | None, Callable[[Pair], Derivation]] = {
    "euclidean": _euclidean,
    "sqeuclidean": _squared,
    "rms": _euclidean,
    "seuclidean": _pearson,
    "mahalanobis": _mahalanobis,
    "cityblock": _cityblock,
    "one-variable": _cityblock,
    "chebyshev": _chebyshev,
    "minkowski": _minkowski,
    **dict.fromkeys(ANGULAR, _angular),
    **dict.fromkeys(("hamming", *BINARY), _counted),
}


def distance_working(
    source: Dissimilarity, numbers: Numbers, names: Names, i: int, j: int
) -> Working:
    """The metric's rule in a sentence, and its arithmetic for objects i and j."""
    words, values, unitless = numbers.words, source.data.values, replace(numbers, power=0)
    lines: list[Formula] = []
    working: Math = ""
    sentence = words("tree.given")
    if source.source == "data":
        unit = 10.0**words.unit.of_values
        pair = Pair(source, unitless, values[i] / unit, values[j] / unit, unit)
        rule = "one-variable" if len(pair.x) == 1 and source.metric in LENGTHS else source.metric
        lines, working = DERIVATIONS[rule](pair)
        sentence = words(f"distances.rule.{rule}")
    elif source.source == "correlations":
        working = _from_similarity(source, _fine(numbers), values[i, j])
        sentence = words(f"distances.given.{source.metric}")
    distance = source.entries([i], [j]).item()
    if plain(working).replace(" ", "") == plain(numbers(distance)):  # √62 is said once
        working = ""
    name = numbers.math(source.symbol + "({a}, {b})", a=names.objects[i], b=names.objects[j])
    equals = numbers.equals_with_unit if working and not words.unit.of_values else numbers.equals
    return Working(sentence, [*lines, Formula(name, working, equals(distance))])
