"""Judging an iteration of EM. The steps are responsibilities, weights, means and variances."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from stepper.core.data import Floats
from stepper.homework.form import (
    Answer,
    Cells,
    Row,
    first_row,
)
from stepper.homework.numerals import Numeral
from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric
from stepper.homework.tolerance import Match, match, places_for, rounded
from stepper.homework.verdicts import Entry, FollowThrough, Verdict

TINY = 1e-300

SYMBOLS = {"weights": "w", "means": "m", "variances": "v"}


@dataclass(frozen=True)
class MixtureRules:
    order: tuple[int, ...]  # the student's numbering of the components
    power_in: float = 1  # of the variance, where it enters the density
    power_out: float = 1  # and where it is written down
    weighs: bool = True
    normalises: bool = True
    old_means: bool = False


class Guess(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats


def powered(covariances: Floats, power: float) -> Floats:
    return np.sign(covariances) * np.abs(covariances) ** power


def log_densities(points: Floats, model: Guess, power: float) -> Floats:
    """Objects by components."""
    spreads, axes = np.linalg.eigh(powered(model.covariances, power))
    spreads = np.maximum(spreads, 1e-18 * points.var(axis=0).max())
    turned = np.einsum("nkd,kde->nke", points[:, None] - model.means, axes)
    return np.asarray(-0.5 * (turned**2 / spreads + np.log(2 * np.pi * spreads)).sum(axis=2))


class MixtureJudge(TraceRubric[MixtureRules]):
    """Each quantity is judged from the student's own numbers before it."""

    def prepare(self) -> None:
        fit = self.fit = self.trace
        self.points, self.kind = fit.data.values, fit.sample.model
        self.rules, self.source = MixtureRules(tuple(range(fit.k))), GivenTable(fit.arguments)
        self.start = Guess(
            fit.weights_after(0).to_numpy(), fit.means_after(0).to_numpy(), fit.covariances_after(0)
        )
        spread = float(np.sqrt(self.points.var(axis=0).min()))
        self.places = places_for(spread**2 if spread < 1 else 1)
        (n, d), k = self.points.shape, fit.k
        self.usual = ("responsibilities",) if fit.iterations else ()  # else they are the result
        self.spreads = covariance_cells(d)[self.kind.shape]  # those that the form has
        self.shapes = {
            "responsibilities": (n, k),
            "weights": (k, 1),
            "means": (k, d),
            "variances": (1 if self.kind.pooled else k, len(self.spreads)),
            "log_likelihood": (2, 1),  # before the iteration and after it
        }

    def _is_start(self, name: str, cells: Cells) -> bool:
        start = dict(zip(SYMBOLS, self.start, strict=True)).get(name)
        return start is not None and all(
            match(number, [start[self._place(name, cell)]], self.places) >= Match.SHORT
            for cell, number in cells.items()
        )

    def _shares(self, model: Guess, rules: MixtureRules) -> list[Floats]:
        """Exact first, then from rounded parameters and from rounded densities."""
        rough = Guess(*(rounded(part, self.places) for part in model))
        found = []
        for used in (model, rough):
            weights = np.maximum(used.weights if rules.weighs else 1, TINY)
            logs = log_densities(self.points, used, rules.power_in) + np.log(weights)
            totals = logsumexp(logs, axis=1, keepdims=True) if rules.normalises else 0
            found.append(np.exp(logs - totals))
            products = np.exp(logs)
            for kept in (
                products.round(4),
                products.round(3),
                (products / weights).round(3) * weights,
            ):
                sums = kept.sum(axis=1, keepdims=True) if rules.normalises else np.ones(1)
                found.append(np.where(sums >= 0.02, kept / np.maximum(sums, TINY), found[0]))
        return found

    def _covariances(self, shares: Floats, means: Floats) -> Floats:
        gaps, d = self.points[:, None] - means, self.points.shape[1]
        scatter, sizes = np.einsum("nk,nkd,nke->kde", shares, gaps, gaps), shares.sum(axis=0)
        if self.kind.pooled:
            scatter[:], sizes = scatter.sum(axis=0), np.full(len(sizes), sizes.sum())
        if self.kind.shape == "spherical":
            scatter = np.trace(scatter, axis1=1, axis2=2)[:, None, None] * np.eye(d) / d
        scatter = scatter if self.kind.shape == "full" else scatter * np.eye(d)
        return np.asarray(scatter / np.maximum(sizes, TINY)[:, None, None])

    def _iterated(self, rules: MixtureRules) -> tuple[Floats, Guess]:
        """The responsibilities and the new parameters, exactly."""
        shares = self._shares(self.start, rules)[0]
        means = shares.T @ self.points / np.maximum(shares.sum(axis=0), TINY)[:, None]
        covariances = self._covariances(shares, self.start.means if rules.old_means else means)
        return shares, Guess(shares.mean(axis=0), means, covariances)

    def judge(
        self, answer: Answer, rules: MixtureRules, follow: FollowThrough
    ) -> Iterator[Verdict]:
        old, row = (
            Guess(*(part[list(rules.order)] for part in self.start)),
            first_row(answer, "iteration"),
        )
        step = partial(self._on_quantity, row, follow)
        shares = yield from step("responsibilities", self._shares(old, rules))
        shares = [*shares, *(rounded(each, places) for each in shares[:4] for places in (2, 3))]
        weights = yield from step("weights", [each.mean(axis=0) for each in shares])
        sizes = [np.maximum(each.sum(axis=0), TINY)[:, None] for each in shares]
        sums = [each.T @ self.points for each in shares]
        found = [total / size for total, size in zip(sums, sizes, strict=True)]
        found.append(rounded(sums[0], 2) / np.maximum(rounded(sizes[0], 2), 0.01))
        means = yield from step("means", found)
        centres = [means[0], means[-1], rounded(means[0], self.places)]
        found = [
            powered(self._covariances(each, centre), rules.power_out)
            for centre in ([old.means] if rules.old_means else centres)
            for each in shares
        ]
        covariances = yield from step("variances", found)
        new = Guess(weights[0], means[0], powered(covariances[0], 1 / rules.power_out))

        def level(cell: tuple[int, int], number: Numeral) -> Entry:
            model = (old, new)[cell[0]]
            rough = Guess(*(rounded(part, self.places) for part in model))
            honest = [self._level(model, rules), self._level(rough, rules)]
            return Entry("ln L", number, honest, 2, 0.005 * len(self.points))

        due = [(0, 0), (1, 0)] if self.fit.iterations else [(0, 0)]
        given = row.get("log_likelihood")
        for verdict in self.on_table("log_likelihood", given, due, level, "hint.likelihood"):
            yield verdict.at("iteration")

    def _on_quantity(
        self, row: Row, follow: FollowThrough, name: str, honest: list[Floats]
    ) -> Generator[Verdict, None, list[Floats]]:
        """Judge a quantity, if it is written or due. Returns what the student goes on with."""
        own, cells = honest[0].copy(), row.get(name, {})
        places = self.places if name in ("means", "variances") else 2
        margin = self.tolerance.carried * 10.0**-places

        def entry(cell: tuple[int, int], number: Numeral) -> Entry:
            values = [layer[self._place(name, cell)] for layer in honest]
            return Entry(self._name(name, cell), number, values, places, margin)

        part = next(field.part for field in self.form.sections[0].fields if field.name == name)
        due = set(np.ndindex(self.shapes[name]))
        for cell, number in cells.items():
            own[self._place(name, cell)] = np.clip(number.value, -1e30, 1e30)
        for verdict in self.on_table(part, cells, due, entry, f"hint.{name}"):
            if not verdict.right and cells and self._is_start(name, cells):
                verdict = replace(verdict, credit=0.0)  # however near it is, it took no work
            yield verdict.at("iteration")
            if verdict.right:
                return [*honest, own]
            is_used = name in ("responsibilities", "means") or "log_likelihood" in row
            if is_used and not (name == "responsibilities" and _is_trivial(own)):
                return self._gone_on_with(name, cells, verdict, honest, follow)
        return honest

    def _gone_on_with(
        self, name: str, cells: Cells, verdict: Verdict, honest: list[Floats], follow: FollowThrough
    ) -> list[Floats]:
        own, carried = honest[0].copy(), list(map(follow.carries_any, verdict.entries))
        for cell, entry, is_carried in zip(cells, verdict.entries, carried, strict=False):
            if is_carried or entry.fit:
                own[self._place(name, cell)] = np.clip(entry.number.value, -1e30, 1e30)
        return [own] if any(carried) else [*honest, own]

    def _level(self, model: Guess, rules: MixtureRules) -> float:
        logs = log_densities(self.points, model, rules.power_in)
        return float(logsumexp(logs + np.log(np.maximum(model.weights, TINY)), axis=1).sum())

    def _place(self, name: str, cell: tuple[int, int]) -> tuple[int, ...]:
        """Where a cell of the form is in the quantity's array."""
        if name == "variances":
            return cell[0], *self.spreads[cell[1]]
        return cell[:1] if name == "weights" else cell

    def _name(self, name: str, cell: tuple[int, int]) -> str:
        data, (i, j) = self.fit.data, cell
        if name == "responsibilities":
            return f"r({data.names[i]}, {j + 1})"
        if name == "weights" or len(data.columns) == 1:
            return {"weights": "w", "means": "μ", "variances": "σ²"}[name] + str(i + 1)
        a, b = self.spreads[j] if name == "variances" else (0, 0)
        return (
            f"μ{i + 1}({data.variables[j]})" if name == "means" else f"Σ{i + 1}({a + 1}, {b + 1})"
        )


def covariance_cells(d: int) -> dict[str, list[tuple[int, int]]]:
    """The cells of a matrix that each shape of model is free to set."""
    diagonal, full = [(a, a) for a in range(d)], list(product(range(d), range(d)))
    return {"spherical": [(0, 0)], "diagonal": diagonal, "full": full}


def _is_trivial(shares: Floats) -> bool:
    """Whether responsibilities are alike for all objects, or all or nothing: no M step is left."""
    return bool(np.ptp(shares, axis=0).max() < 0.05 or np.isin(shares, (0, 1)).all())
