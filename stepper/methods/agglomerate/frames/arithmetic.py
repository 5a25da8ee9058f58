"""Each linkage rule with its numbers filled in."""

from collections.abc import Mapping
from itertools import combinations, islice
from math import comb

from stepper.core.data import Ints
from stepper.language.maths import Frac, Math, Root, items_of
from stepper.language.numbers import Numbers, bracketed
from stepper.measures.dissimilarity import Dissimilarity
from stepper.measures.linkages import Inputs, Linkage

MOST_PAIRS = 10  # that a mean spells out
RULES = {
    "single": "min({ac}, {bc})",
    "complete": "max({ac}, {bc})",
    "average": "frac[{na}·{ac} + {nb}·{bc}][{na} + {nb}]",
    "weighted": "frac[{ac} + {bc}]2",
    "centroid": "frac[{na}·{ac} + {nb}·{bc}]{n} − frac[{na}·{nb}·{ab}][{n}^2]",
    "median": "frac[{ac} + {bc}]2 − frac{ab}4",
    "ward": "frac[{wa}·{ac} + {wb}·{bc} − {nc}·{ab}]{all}",
    "flexible": "{alpha}·({ac} + {bc}) + {beta}·{ab}",
}
LANCE_WILLIAMS = "{a}·{ac} + {b}·{bc} + {beta}·{ab} + {gamma}·|{ac} − {bc}|"
GENERAL_FORM = "α_A·{d}(A, C) + α_B·{d}(B, C) + β·{d}(A, B) + γ·|{d}(A, C) − {d}(B, C)|"


def symbol(linkage: Linkage, source: Dissimilarity, numbers: Numbers) -> Math:
    """What an entry of the matrix is called."""
    names = {"squared": "d^2", "increase": "Δ", "total": "Δ"}
    return numbers.math(names.get(linkage.height or "", source.symbol))


def rule_working(linkage: Linkage, x: Inputs, numbers: Numbers) -> Math:
    beta = linkage.beta or 0
    weights = {"n": x.na + x.nb, "wa": x.na + x.nc, "wb": x.nb + x.nc, "all": x.na + x.nb + x.nc}
    coefficients = Numbers(numbers.words, 4)
    flexible = {"alpha": coefficients((1 - beta) / 2), "beta": bracketed(coefficients(beta))}
    return _filled(RULES[linkage.name], linkage, x, numbers, {**weights, **flexible})


def lance_williams_working(linkage: Linkage, x: Inputs, numbers: Numbers) -> Math:
    found = linkage.lance_williams(x.na, x.nb, x.nc)
    coefficients = Numbers(numbers.words, 3, exact=True)
    names = ("a", "b", "beta", "gamma")
    values = {
        name: bracketed(coefficients(value)) for name, value in zip(names, found, strict=True)
    }
    return _filled(LANCE_WILLIAMS, linkage, x, numbers, values)


def _filled(
    template: str, linkage: Linkage, x: Inputs, numbers: Numbers, more: Mapping[str, object]
) -> Math:
    values = {**x._asdict(), **more}
    if linkage.name in ("single", "complete"):
        numbers = numbers.telling_apart(x.ac, [x.bc])
    elif linkage.height != "distance":
        numbers = numbers.adding([x.ac, x.bc, x.ab], linkage.lance_williams(x.na, x.nb, x.nc)[:3])
    if linkage.height != "distance":
        return numbers.math(template, **values)
    # These rules hold for squares, while the matrix shows plain distances.
    squares = {name: _squared(numbers, getattr(x, name)) for name in ("ac", "bc", "ab")}
    return Root(numbers.math(template, **{**values, **squares}))


def _squared(numbers: Numbers, value: float) -> Math:
    first, *_ = items_of(numbers(value))
    return first.body if isinstance(first, Root) else numbers.math("{x}^2", x=value)


def mean_of_pairs(source: Dissimilarity, members: Ints, numbers: Numbers) -> Math:
    """Their distances from the first matrix, in reading order, over the number of pairs."""
    count = comb(len(members), 2)
    first = list(islice(combinations(members.tolist(), 2), MOST_PAIRS))

    def distance(at: int) -> float:
        a, b = first[at] if at < MOST_PAIRS else members[-2:]
        return float(source.block([a], [b]).item())

    terms = numbers.series(count, distance, most=MOST_PAIRS if count <= MOST_PAIRS else 5)
    return Frac(terms, str(count))
