"""The formulas of k-means, with their numbers filled in."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from stepper.core.data import Floats
from stepper.core.trace import Lazy
from stepper.language.maths import Math
from stepper.language.names import Names
from stepper.language.numbers import Numbers, is_whole
from stepper.language.words import Words
from stepper.measures.scaling import offset_and_unit
from stepper.methods.kmeans.frames.moment import Moment
from stepper.methods.kmeans.trace import KMeans
from stepper.scene.panels import Formula, Working

MOST_DECIMALS = 6
HUGE = 1e6  # of such a variance: squares are then written with powers of ten


def centre_name(numbers: Numbers, cluster: int) -> Math:
    return numbers.math("c_{number}", number=str(cluster + 1))


def _typed_decimals(values: Floats) -> int:
    """How many decimals the values were written with; 0 for computed ones, such as z-scores."""
    noise, places = 1e-14 * np.abs(values), range(MOST_DECIMALS + 1)
    fitting = (at for at in places if (np.abs(values.round(at) - values) <= noise).all())
    return next(fitting, 0)


class KMeansArithmetic:
    def __init__(self, fit: KMeans, words: Words) -> None:
        self.fit, self.words, self.values = fit, words, fit.data.values
        stride = len(fit.data) // 1000 + 1
        sample, exact = fit.points[::stride], is_whole(self.values[::stride])
        spread = sample.std(axis=0)
        power, typical = words.unit.power, 2 * spread.max()
        unit = 10.0**power
        self.numbers = Numbers.like(words, typical, exact, power).to_four_digits(typical)  # of d
        self.squared = Numbers.like(words, 2 * (spread**2).sum(), exact, 2 * power)
        if words.decimals is None and ((spread / unit) ** 2).sum() > HUGE:
            self.squared = replace(self.squared, huge=1e4)
        if not fit.criterion.squared:  # W then adds up plain distances
            self.squared = self.numbers
        self.names, self.width = Names(fit.data), len(fit.data.columns)
        self.least_decimals = 0  # of a coordinate
        # Long numbers leave no room for two tables, or for two coordinates on a line.
        self.long = np.abs(self.values[::stride]).max() >= 1e4 * unit or self.numbers.decimals > 4

        @cache
        def own_numbers(variable: int) -> Numbers:
            numbers = Numbers.like(words, 2 * spread[variable], exact, power)
            typed = (
                _typed_decimals(self.values[::stride, variable] / unit)
                if words.decimals is None
                else 0
            )
            return replace(numbers, decimals=max(numbers.decimals, typed))

        self._own_numbers = own_numbers

    def coordinates(self, variable: int) -> Numbers:
        """Each variable has the decimals that its own values and spread call for."""
        numbers = self._own_numbers(variable)
        is_enough = numbers.decimals >= self.least_decimals
        return numbers if is_enough else replace(numbers, decimals=self.least_decimals)

    @cached_property
    def longest(self) -> str:
        """As long as any coordinate is written, with all its decimals."""
        ends = np.array([self.values.min(axis=0), self.values.max(axis=0)]).T
        formats = (replace(self.coordinates(v), zeros=True) for v in range(min(self.width, 8)))
        return max(
            (own.text(x) for own, pair in zip(formats, ends, strict=False) for x in pair), key=len
        )

    def showing(self, gap: float, squares: bool) -> "KMeansArithmetic":
        """With enough digits to tell apart two distances, or `squares`, that differ by `gap`."""
        finer = copy(self)
        if gap > 0 and self.words.decimals is None:
            power = (self.squared if squares else self.numbers).power
            needed = min(int(np.ceil(np.log10(2 / gap))) + power, MOST_DECIMALS)
            finer.numbers, finer.squared = (
                replace(numbers, decimals=max(numbers.decimals, needed))
                for numbers in (self.numbers, self.squared)
            )
            finer.least_decimals = needed
            if squares and self.fit.total_ss > 100 * gap:  # three digits might not show it
                finer.squared = replace(finer.squared, huge=Numbers.huge)
        return finer

    def name(self, row: int) -> str:
        return self.names.objects[row]

    def called(self, row: int) -> str:
        """The name in a sentence, where a bare number could be taken for a cluster."""
        name = self.name(row)
        return self.words("kmeans.numbered", name=name) if name.isdecimal() else name

    def _d(self, row: int, cluster: int, template: str = "d({a}, {b})") -> Math:
        return self.numbers.math(template, a=self.name(row), b=centre_name(self.numbers, cluster))

    def distance(self, at: Moment, row: int, cluster: int, quiet: bool = False) -> Formula:
        point, centre = self.values[row], at.places[cluster]
        fractions = self.numbers.among(at.places).fractions

        def term(v: int, template: str = "({a} − {b})^2") -> Math:
            numbers = replace(self.coordinates(v), fractions=fractions)
            return numbers.math(template, a=point[v], b=centre[v])

        if self.width == 1 or not self.fit.criterion.squared:
            working = self.numbers.series(self.width, lambda v: term(v, "|{a} − {b}|"), most=3)
        else:
            terms = self.numbers.series(self.width, term, most=3)
            working = self.numbers.math("√{terms}", terms=terms)
        result = self.numbers.equals(at.distances(row)[cluster])
        return Formula(self._d(row, cluster), working, result, quiet)

    def nearest(self, at: Moment, row: int, target: int) -> Formula:
        distances = at.scores([row])[:, 0]
        terms = self.numbers.series(len(distances), distances.__getitem__, ", ", 6)
        result = self.numbers.equals(distances[target])
        return Formula(self._d(row, target), self.numbers.math("min({x})", x=terms), result)

    def cost(self, at: Moment, row: int, cluster: int) -> Formula:
        """What an object adds to W in its own cluster, or would add in another."""
        size, math = int(at.sizes[cluster]), self.squared.math
        result = self.squared.equals(at.scores([row])[cluster, 0])
        after = size - 1 if at.clusters[row] == cluster else size + 1
        if not after:
            return Formula(self._d(row, cluster, "d^2({a}, {b})"), "", result)
        weight = math("frac{n}{m}", n=str(size), m=str(after))
        name = math("{w} · {d}", w=weight, d=self._d(row, cluster, "d^2({a}, {b})"))
        return Formula(name, math("{w} · {d}", w=weight, d=at.costs(row)[cluster]), result)

    def gain(self, at: Moment, row: int, target: int) -> list[Formula]:
        clusters = [at.clusters[row], target]
        here, there = at.scores([row])[clusters, 0]
        working = self.squared.difference(here, there)
        gain = Formula(self.words("kmeans.head.gain"), working, self.squared.equals(here - there))
        return [*(self.cost(at, row, cluster) for cluster in clusters), gain]

    def _centre(
        self, at: Moment, cluster: int, variable: int | None, working: Callable[[int], Math] | None
    ) -> Formula:
        """One coordinate of a centre, or without `variable` all of them."""
        name, place = centre_name(self.numbers, cluster), at.places[cluster]
        if self.width > 1 and variable is None:
            loose = any(self.coordinates(v).equals(x)[0] == " ≈ " for v, x in enumerate(place[:6]))
            fractions = self.numbers.among(place[:6]).fractions
            vector = self._vector(
                lambda v: replace(self.coordinates(v), fractions=fractions)(place[v])
            )
            result = (" ≈ " if loose else " = ", vector)
            return Formula(name, self._vector(working) if working else "", result)
        variable = variable or 0
        if self.width > 1:
            name = (name, "(", self.names.variables[variable], ")")
        value = self.coordinates(variable).equals(place[variable])
        return Formula(name, working(variable) if working else "", value)

    def _vector(self, term: Callable[[int], Any]) -> Math:
        return "(", self.numbers.series(self.width, term, ", ", 6), ")"

    def position(self, at: Moment, cluster: int, variable: int | None = None) -> Formula:
        return self._centre(at, cluster, variable, None)

    def middle(self, at: Moment, cluster: int, variable: int | None) -> Formula:
        """How an update found a centre."""
        return (self._median if self.fit.medians else self._mean)(at, cluster, variable)

    def _median(self, at: Moment, cluster: int, variable: int | None) -> Formula:
        """The members' values in order. Of many, only those in the middle."""
        rows = at.members(cluster)
        cut = max(len(rows) - (5 if variable is None and self.width > 1 else 7), 0)
        cut = cut // 2 + 1 if cut else 0  # from each end

        def working(v: int) -> Math:
            numbers = self.coordinates(v)
            values = np.sort(self.values[rows, v])[cut : len(rows) - cut]
            listed = numbers.series(len(values), values.__getitem__, ", ", 7)
            return numbers.math("med(…, {x}, …)" if cut else "med({x})", x=listed)

        return self._centre(at, cluster, variable, working)

    def _mean(self, at: Moment, cluster: int, variable: int | None) -> Formula:
        rows, most = at.members(cluster), 4 if variable is None and self.width > 1 else 6

        def working(v: int) -> Math:
            numbers = self.coordinates(v)
            total = numbers.series(len(rows), lambda i: self.values[rows[i], v], most=most)
            return numbers.math("frac{total}{n}", total=total, n=str(len(rows)))

        return self._centre(at, cluster, variable, working)

    def running_mean(
        self, before: Moment, after: Moment, row: int, cluster: int, variable: int | None
    ) -> Formula:
        n, m = before.sizes[cluster], after.sizes[cluster]
        template = "frac[{n} · {c} + {x}]{m}" if m > n else "frac[{n} · {c} − {x}]{m}"

        def working(v: int) -> Math:
            centre, point = before.places[cluster, v], self.values[row, v]
            return self.coordinates(v).math(template, n=str(n), m=str(m), c=centre, x=point)

        return self._centre(after, cluster, variable, working if n else None)

    def total(self, at: Moment, cluster: int | None = None) -> Formula:
        """W as a sum over all objects, or one cluster's part of it."""
        rows = np.arange(len(at.clusters)) if cluster is None else at.members(cluster)
        terms = self.squared.sum(Lazy(len(rows), lambda i: at.own_costs(rows[i])))
        if cluster is None:
            name = self.squared.math("W = Σd^2" if self.fit.criterion.squared else "W = Σd")
            return Formula(name, terms, self.squared.equals(at.criterion))
        name = self.squared.math("W_{number}", number=str(cluster + 1))
        return Formula(name, terms, self.squared.equals(at.own_costs(rows).sum()))

    def fall(self, after: Moment) -> Formula:
        log = self.fit.log
        working = self.squared.difference(log.criterion[after.step - 1], log.falls[after.step])
        return Formula(self.squared.math("W"), working, self.squared.equals(after.criterion))

    def chance(self, before: Moment, row: int) -> tuple[float, Formula]:
        """That k-means++ drew this object."""
        squares = before.scores(slice(None))[: before.step].min(axis=0) ** 2
        working = self.squared.math(
            "frac[D^2][ΣD^2] = frac{own}{all}", own=squares[row], all=squares.sum()
        )
        share = squares[row] / squares.sum()
        name = self.squared.math("P({name})", name=self.name(row))
        return float(share), Formula(name, working, Numbers.like(self.words, [share]).equals(share))

    def explained(self) -> Formula:
        fit, math = self.fit, self.squared.math
        working = math("1 − frac{w}{t}", w=fit.within_ss, t=fit.total_ss) if fit.total_ss else ""
        return Formula(
            math("1 − frac[W][T]"), working, Numbers(self.words, 3).equals(fit.explained)
        )

    @cached_property
    def _scaling(self) -> tuple[Floats, Floats]:
        given = self.fit.arguments
        return offset_and_unit(self.fit.given.values, given["scale"], given["ddof"])

    def value_origin(self, row: int, variable: int) -> Working:
        name = f"{self.names.variables[variable]}({self.name(row)})"
        result = self.coordinates(variable).equals(self.values[row, variable])
        if not (scale := self.fit.arguments["scale"]):
            return Working(self.words("kmeans.say.given"), [Formula(name, "", result)])
        offset, unit = (part[variable] for part in self._scaling)
        working = Numbers.like(self.words, [unit]).math(
            "frac[{x} − {a}]{b}", x=self.fit.given.values[row, variable], a=offset, b=unit
        )
        return Working(self.words(f"kmeans.say.{scale}"), [Formula(name, working, result)])

    def centre_origin(self, at: Moment, cluster: int, variable: int) -> Working:
        fit, words = self.fit, self.words
        step = fit.log.written_at(at.step, cluster)
        if step and fit.kind(step) in ("update", "move"):
            formula = self.middle(Moment(fit, step), cluster, variable)
            return Working(words("kmeans.say.mean"), [formula])
        sentence = words("kmeans.say.given")
        if step:
            sentence = words("kmeans.say.on-object", name=self.called(fit.moves(step).rows[0]))
        return Working(sentence, [self.position(at, cluster, variable)])

    def score_origin(self, at: Moment, row: int, cluster: int) -> Working:
        distance = self.distance(at, row, cluster)
        if not at.exchange:
            return Working(self.words("kmeans.say.distance"), [distance])
        own = "leave" if at.sizes[cluster] > 1 else "alone"
        sentence = self.words(f"kmeans.say.{own if at.clusters[row] == cluster else 'enter'}")
        return Working(sentence, [distance, self.cost(at, row, cluster)])
