"""The arithmetic behind any number of an optimal split."""

from dataclasses import replace
from math import comb, log10

from stepper.core.data import Floats
from stepper.core.trace import Lazy
from stepper.language.maths import Math
from stepper.language.names import Names
from stepper.language.numbers import Numbers, is_whole, power_of_ten
from stepper.language.words import Words
from stepper.methods.optimal_split.trace import OptimalSplit
from stepper.scene.panels import Formula, Working


class SplitWords:
    def __init__(self, split: OptimalSplit, words: Words) -> None:
        self.split, self.words, n = split, words, len(split.data)
        self.names = Names(split.data)
        # Totals are compared, so they are all decimals.
        power = words.unit.power
        self.losses = Numbers.like(words, split.losses[:, -1] / max(1, n / 10), power=2 * power)
        total, is_plain = split.total_ss / 100.0**power, not power and is_whole(split.data.values)
        if words.decimals is None and total >= 1e8:
            self.losses = replace(self.losses, huge=1e4)
        elif words.decimals is None and total >= 1e3 and not is_plain:
            # Five digits matter, and more would leave no room for the matrix.
            self.losses = self.losses.to_four_digits(split.total_ss / 10)
        self.values = Numbers.like(words, split.points, power=power)

    def name(self, position: int) -> str:
        return self.names.objects[position - 1]

    def v(self, start: int, end: int) -> Math:
        return self.losses.math("V({i}, {j})", i=self.name(start), j=self.name(end))

    def loss(self, k: int, end: int) -> Math:
        return self.losses.math("L({k}, {m})", k=str(k), m=self.name(end))

    def deviations(self, start: int, end: int) -> Floats:
        points = self.split.points[start - 1 : end]
        return points - points.mean(axis=0)

    def mean(self, start: int, end: int) -> Floats:
        return self.split.data.values[start - 1] - self.deviations(start, end)[0]

    def variation(self, start: int, end: int) -> Working:
        """Where V(start, end) comes from."""
        values, losses = self.split.data.values[start - 1 : end], self.losses
        mean, *others = self.mean(start, end)
        terms: Math
        if start == end:
            key, terms = "single", ""
        elif others:
            squares = (self.deviations(start, end) ** 2).sum(axis=1)
            key, terms = "distances", losses.sum(squares, most=6)
        else:
            key = "variation"
            terms = self.values.series(
                len(values),
                lambda i: self.values.math("({x} − {mean})^2", x=values[i, 0], mean=mean),
                most=4,
            )
        formula = Formula(
            self.v(start, end), terms, losses.equals(self.split.variation(start, end))
        )
        return Working(self.words(f"split.why.{key}", mean=self.values.say(mean)), [formula])

    def candidate(self, k: int, end: int, cut: int, name: Math = "") -> Formula:
        before, last = self.split.losses[k - 2, cut - 1], self.split.variation(cut + 1, end)
        names = self.loss(k - 1, cut), " + ", self.v(cut + 1, end)
        working = names, " = ", self.losses.sum([before, last])
        return Formula(name, working, self.losses.equals(before + last))

    def cell(self, k: int, end: int, back: bool = False) -> Working:
        """Where L(k, end) comes from; on the way `back`, where it leads."""
        name = self.loss(k, end)
        if k == 1:
            result = self.losses.equals(self.split.losses[0, end - 1])
            return Working(
                self.words("split.why.first-row"), [Formula(name, self.v(1, end), result)]
            )
        cuts = self.split.best_cuts(k, end)
        if back:
            key = "back-tie" if cuts[1:] else "back"
        elif len(self.split.cuts_for(k, end)) == 1:
            key = "only" if k == end else "shortest"
        else:
            key = "tie" if cuts[1:] else "least"
        tied = self.words.group([*map(self.name, cuts)], 24)
        sentence = self.words(f"split.why.{key}", cut=self.name(cuts[0]), cuts=tied)
        return Working(sentence, [self.candidate(k, end, cuts[0], name)])

    def task(self) -> Working:
        k = self.split.k
        count = comb(len(self.split.ends_for(k)) + k - 2, k - 1)
        if count < 1e9:
            sentence = self.words("split.possible", count=count)
        else:  # it can pass the largest float
            power = power_of_ten(round(log10(count)))
            sentence = self.words("split.countless", power=power)
        rule = self.losses.math("V(i, j) = (x_i − bar[x])^2 + … + (x_j − bar[x])^2")
        return Working(sentence, [Formula("", rule)])

    def total(self) -> Formula:
        """The loss as the sum of the segments' variations."""
        split, losses = self.split, self.losses
        terms = losses.sum(Lazy(split.k, lambda at: split.variation(*split.bounds[at])), most=6)
        name = self.loss(split.k, len(split.data))
        return Formula(name, terms if split.k > 1 else "", losses.equals(split.within_ss))

    def verdict(self) -> Working:
        split, k = self.split, self.split.k
        if k == 1 or not split.within_ss:
            return Working(
                self.words(f"split.why.{'perfect' if k > 1 else 'whole'}"), [self.total()]
            )
        working = self.losses.math(
            "(({total} − {within}) / ({k} − 1)) / ({within} / ({n} − {k}))",
            total=split.total_ss, within=split.within_ss, k=str(k), n=str(len(split.data)),
        )  # fmt: skip
        ratios = Numbers.like(self.words, 1)
        share = ratios.percent(1 - split.within_ss / split.total_ss)
        if split.sort:  # then F cannot be tested, and the share is the usual measure of fit
            return Working(self.words("split.why.breaks", share=share), [self.total()])
        formula = Formula(ratios.math("F"), working, ratios.equals(split.f_ratio()))
        return Working(self.words("split.why.explained", share=share), [formula])
