"""The runs that a k-means task may take, from its start to its limits and through its ties."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from stepper.homework.recipes import GivenTable
from stepper.homework.rubric import TraceRubric
from stepper.homework.tolerance import NOISE, places_for
from stepper.methods.kmeans.passes import MOST_PATHS, Passes, PassRules, RoundState

MOST_MISTAKEN = 8  # rounds with wrong means, which may never come to rest
MOST_MISSING = 30  # passes that are listed as missing; mistaken rules need not come to rest


class KMeansPaths(TraceRubric[PassRules]):
    """The part of the rubric that needs no answer."""

    def prepare(self) -> None:
        fit = self.fit = self.trace
        self.source, self.options = GivenTable(fit.arguments, self.tolerance), fit.arguments
        self.places, self.by_values = places_for(fit.points), fit.data
        running = self.options["running_means"]
        self.rules = PassRules(self.source.recipe, fit.variant, running, self.places)
        if not fit.criterion.squared:
            self.rules = replace(self.rules, power=1, median="middle" if fit.medians else None)
        # Of a run that goes round in a cycle, each partition is asked for once.
        self.most_rounds = fit.rounds - 1 if fit.stopped == "cycle" else self.options["max_iter"]
        self._known_ends: dict[object, list[RoundState]] = {}
        self.rounds = len(next(self._paths(self.rules))) - 1

    @cached_property
    def out_of(self) -> int:  # type: ignore[override]
        return self.rounds if {"rounds", "distances"} & {*self.working} else 1

    def _start(self, rules: PassRules) -> tuple[Passes, RoundState]:
        points, start = self.source.tables(rules.recipe)[0], self.fit.start
        passes = Passes(points, rules, not self.options["classify_only"], self.tolerance.blur)
        clusters = np.full(len(points), -1)
        if start.clusters is not None:
            blank = RoundState(clusters, np.zeros((start.k, points.shape[1])))
            plain = Passes(points, replace(rules, mean="size"), True)
            means = plain if rules.mean == "with old centre" else passes
            return passes, RoundState(start.clusters, means.centres(blank, start.clusters))
        if rules.running_means and start.rows:
            clusters[list(start.rows)] = range(start.k)
        return passes, RoundState(
            clusters, points[list(start.rows)] if start.centres is None else start.centres
        )

    def _is_last(
        self, rules: PassRules, first: RoundState, old: RoundState, new: RoundState, made: int
    ) -> bool:
        """Whether a limit of the task ends the run after `made` passes."""
        uncounted = (
            first.clusters.min() < 0 and rules.variant != "lloyd" and not rules.running_means
        )
        if self.options["classify_only"] or made - uncounted == self.most_rounds:
            return True
        if not self.options["tol"] or made == uncounted or self.fit.k == 1:
            return False
        shift = np.linalg.norm(new.centres - old.centres, self.rules.power, axis=1).max()
        apart = pdist(first.centres, "minkowski", p=self.rules.power).min()
        return bool(shift <= self.options["tol"] * apart * (1 + NOISE))

    def _at_rest(self, passes: Passes, state: RoundState) -> bool:
        if state.clusters.min() < 0:
            return False
        return any(
            (end.clusters == state.clusters).all() for end in passes.after(state, state.clusters)
        )

    def _results(self, passes: Passes, first: RoundState) -> list[RoundState]:
        """Where the run may end, the usual end first."""
        ends, seen = [], set[bytes]()
        waiting = [(first, 0)]
        while waiting and len(seen) < MOST_PATHS:
            state, made = waiting.pop()
            for new in reversed(list(passes.after(state))):
                if (new.clusters == state.clusters).all() or self._is_last(
                    passes.rules, first, state, new, made + 1
                ):
                    ends.append(new)
                elif (key := new.clusters.tobytes()) not in seen:
                    seen.add(key)
                    waiting.append((new, made + 1))
        return ends or [first._replace(clusters=self.fit.labels.to_numpy() - 1)]

    def _ends(self, passes: Passes, state: RoundState) -> list[RoundState]:
        """`Passes.after`, remembered, since the same run is walked several times."""
        key = passes.rules, state.clusters.tobytes(), state.centres.tobytes(), state.turn
        if key not in self._known_ends:
            self._known_ends[key] = list(passes.after(state))
        return self._known_ends[key]

    def _paths(self, rules: PassRules) -> Iterator[list[RoundState]]:
        """The start and the states after it, in the usual run and then through its near ties."""
        passes, first = self._start(rules)
        waiting = [[first]]
        while waiting:
            *_, state = path = waiting.pop()
            is_over = len(path) > 1 and self._is_last(rules, first, path[-2], state, len(path) - 1)
            if (
                is_over
                or (len(path) > MOST_MISTAKEN and rules.mean != "size")
                or len(path) > 10 * MOST_MISSING
            ):
                yield path
                continue
            ends = self._ends(passes, state)
            moved = [end for end in ends if (end.clusters != state.clusters).any()]
            if not moved or moved[0] is not ends[0]:
                yield path if len(path) > 1 else [first, first]
            waiting += [[*path, end] for end in reversed(moved)]

    def has_ties(self) -> bool:
        passes, first = self._start(self.rules)
        *before, last = next(self._paths(self.rules))
        is_cut_short = self._is_last(self.rules, first, before[-1], last, len(before))
        return any(
            len(self._ends(passes, s)) > 1 for s in (before if is_cut_short else [*before, last])
        )
