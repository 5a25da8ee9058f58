"""Fresh exercises with numbers that suit a pencil, the same for the same seed everywhere."""

import random
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stepper.algorithms.methods import METHODS
from stepper.core.errors import InputError, one_of, only_for, whole_number, yes_or_no
from stepper.core.trace import Trace
from stepper.homework.check import RUBRICS
from stepper.measures.metrics import BINARY

ATTEMPTS = 1_500
Options = dict[str, Any]


class Dice:
    """Python promises that `random()` never changes its sequence, so nothing else is used."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def some(self, count: int, limit: int) -> list[int]:
        """Different whole numbers from 0 up to `limit`."""
        return sorted(range(limit), key=lambda _: self._random())[:count]


def _table(dice: Dice, objects: int, variables: int, options: Options) -> pd.DataFrame:
    binary = options.get("metric") in BINARY
    limit = 2 if binary else 4 * objects if variables == 1 else max(10, objects + 5)
    values = [[dice.below(limit) for _ in range(variables)] for _ in range(objects)]
    table = pd.DataFrame(values, list(ascii_uppercase[:objects]))
    table.columns = (
        list("xyz"[:variables]) if variables < 4 else [f"x{j + 1}" for j in range(variables)]
    )
    if options.get("scale") and not binary:
        table["y" if "y" in table else table.columns[-1]] *= 10  # so that scaling matters
    return table


def _kmeans(dice: Dice, table: pd.DataFrame, options: Options) -> Options:
    if options.keys() & {"centres", "partition", "start"}:
        return {}
    k = whole_number("k", options.get("k", 2), 2, len(table) - 1)
    return {"k": k, "objects": list(table.index[sorted(dice.some(k, len(table)))])}


def _split(dice: Dice, table: pd.DataFrame, options: Options) -> Options:
    return {"k": 3 if len(table) > 3 else 2}


def _mixture(dice: Dice, table: pd.DataFrame, options: Options) -> Options:
    """Components that overlap, with unequal weights and variances that are not their own roots."""
    k = whole_number("k", options.get("k", 2), 2, min(len(table) - 1, 4))
    if options.keys() & {"means", "partition"}:
        return {"max_iter": 1}
    if options.get("scale"):  # given means would not be whole numbers on that scale
        return {
            "max_iter": 1,
            "partition": [row % k + 1 for row in dice.some(len(table), len(table))],
        }
    tenths = np.diff([0, *sorted(cut + 1 for cut in dice.some(k - 1, 9)), 10])
    means = table.iloc[dice.some(k, len(table))].sort_values(list(table.columns))
    shared = options.get("covariance") in ("equal-spherical", "tied")
    variances = [(4, 9, 16)[dice.below(3)] for _ in range(k)]
    start = {
        "means": means.to_numpy(),
        "variances": variances[0] if shared else variances,
        "weights": tenths / 10,
    }
    return {"k": k, "max_iter": 1, **start}


def _moves_again(fit: Any) -> bool:
    """No empty cluster, and some work to do after the first pass."""
    again = any(step.objects and all(step.sources) for step in fit.steps)
    return all(step.kind != "reseed" for step in fit.steps) and (again or fit.stopped != "stable")


def _overlaps(fit: Any) -> bool:
    """No collapsed component, and an object that they share."""
    shares = fit.responsibilities(0).to_numpy()
    return not fit.collapsed and (shares.max(axis=1) < 0.9).any() and shares.sum(axis=0).min() > 1


class Design(NamedTuple):
    """What a method's exercises need besides a table."""

    start: Callable[[Dice, pd.DataFrame, Options], Options] = lambda *_: {}
    is_instructive: Callable[[Any], bool] = lambda _: True
    variables: int | None = None  # otherwise as many as suit the metric
    may_tie: bool = False


DESIGNS = {
    "agglomerate": Design(may_tie=True),
    "divide": Design(may_tie=True),
    "kmeans": Design(_kmeans, _moves_again, may_tie=True),
    "optimal_split": Design(_split, variables=1, may_tie=True),
    "mixture": Design(_mixture, _overlaps, variables=1),
}


def exercise(
    method: str,
    *,
    seed: int | str,
    objects: int = 6,
    ties: bool = False,
    mistake: str | None = None,
    variables: int | None = None,
    **options: Any,
) -> Trace[Any]:
    """The trace of `method` on fresh small whole numbers. `options` go to the method.

    It has no tie, nor a near one, or with `ties=True` at least one. On it, the `mistake` with that
    id gives a wrong answer. The seed may be text, such as a student's id.
    """
    design = DESIGNS.get(one_of("method", method, RUBRICS), Design())
    seed = seed if isinstance(seed, str) else whole_number("seed", seed, 0)
    objects = whole_number("objects", objects, 3, 15)
    only_for("ties", yes_or_no("ties", ties), design.may_tie, "trees, k-means and splits")
    if variables is None:
        metric = str(options.get("metric"))
        many = 8 if metric in BINARY else 4 if metric.startswith(("corr", "cos", "hamm")) else 2
        variables = design.variables or many
    variables = whole_number("variables", variables, 1, 12)
    dice, refusals, tried = Dice(f"{method} {seed}"), 0, 0
    for _ in range(ATTEMPTS):
        table = _table(dice, objects, variables, options)
        if table.duplicated().any():
            continue
        start, tried = design.start(dice, table, options), tried + 1
        try:
            trace = METHODS[method](table, **{**start, **options})
        except TypeError as error:
            raise InputError(f"These options do not suit {method}: {error}.") from None
        except InputError:
            if (refusals := refusals + 1) == tried == 20:  # it is the options, not the numbers
                raise
            continue
        rubric = RUBRICS[method](trace)
        ways = [way for way in rubric.mistakes(rubric.rules) if way.mistake == mistake]
        if mistake is not None and not ways:
            known = [way.mistake for way in rubric.mistakes(rubric.rules)]
            one_of("For this task, mistake", mistake, dict.fromkeys([*known, *rubric.slips]))
        if design.is_instructive(trace) and rubric.has_ties() == ties and _shows(rubric, ways):
            return trace
    raise InputError(
        f"No such {method} exercise turned up in {ATTEMPTS:,} tries. "
        "Change objects=, variables=, ties= or mistake=."
    )


def _shows(rubric: Any, ways: list[Any]) -> bool:
    """Whether a mistake changes the answer in its usual form, and in most of its others."""
    changed = [rubric.changes_answer(way) for way in ways]
    return not ways or (changed[0] and 2 * sum(changed) > len(changed))
