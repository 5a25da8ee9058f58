"""Trying a student's own function on many tables, and finding the smallest on which it fails."""

import inspect
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stepper.core.data import Floats
from stepper.core.errors import InputError, one_of
from stepper.core.method import Method
from stepper.core.trace import Trace
from stepper.homework.check import check, given_table
from stepper.homework.exercises import Dice, Options
from stepper.homework.feedback import Feedback
from stepper.language.words import Words, words_for
from stepper.lessons.story import film
from stepper.measures.metrics import ANGULAR, BINARY
from stepper.registry import METHODS
from stepper.scene.scene import Film

SIZES, TABLES_PER_SIZE = range(2, 11), 12
RANGES = (4, 10, 100)  # of the whole numbers in a table; the narrow ones make ties
MOST_FAILURES = 8  # that are compared to tell one mistake from another


class Trial(NamedTuple):
    """How a method's function is called and understood. It is modelled on the `plain.py`."""

    start: Callable[[Floats, Options], Options] = lambda *_: {}  # the method's further options
    offered: Callable[[Any], Options] = lambda _: {}  # what the function may ask for by name
    answer: Callable[[Any, Any], Any] = lambda returned, _: returned  # as `check` takes it
    step: Callable[[Any, int], int] = lambda trace, _: len(trace.steps)  # of a marked step
    variables: int = 2
    argument: Callable[[Any], Floats] = lambda trace: given_table(trace).to_numpy()  # the first


def distance_matrix(trace: Any) -> Floats:
    """The first argument of a function that works on distances."""
    return trace.source.block(slice(None), slice(None))


@dataclass(frozen=True, eq=False, repr=False)
class FunctionFeedback:
    """What `check_function` found. It is true if the function is right, so it suits `assert`.

    Attributes
    ----------
    correct : bool
        Whether the function was right on every table.
    mistake : str or None
        The id of the known mistake that explains its results, if exactly one does.
    data : array or None
        The smallest table found on which it fails.
    arguments : dict
        What else it was given there.
    error : Exception or None
        What it raised there.
    trace : Trace or None
        The right run on that table, with the objects numbered as the function numbers them.

    Examples
    --------
    >>> found = stepper.check_function(lambda X: X - X.mean(axis=0), "standardise")
    >>> bool(found), found.data.shape
    (False, (2, 2))
    """

    words: Words
    tried: int = 0
    data: Floats | None = None
    arguments: Options = field(default_factory=dict)
    trace: Any = None
    feedback: Feedback | None = None
    error: Exception | None = None
    last_step: int = 0

    @property
    def correct(self) -> bool:
        return self.data is None

    def __bool__(self) -> bool:
        return self.correct

    @property
    def mistake(self) -> str | None:
        return self.feedback.mistake if self.feedback is not None else None

    @property
    def replay(self) -> Film | None:
        """The right run, up to the step at which the function first goes wrong."""
        return None if self.correct else _up_to(self.trace, self.last_step, self.words)

    def __repr__(self) -> str:
        if self.data is None:
            return self.words("function.right", count=self.tried)
        given = [f"{name} = {value!r}" for name, value in self.arguments.items()]
        lines = [self.words("function.wrong"), f"X = np.array({self.data.tolist()})", *given]
        if self.error:
            own_frames = self.error.__traceback__ and self.error.__traceback__.tb_next
            report = traceback.format_exception(type(self.error), self.error, own_frames)
            lines += [self.words("function.raised"), "".join(report).rstrip()]
        elif self.feedback is not None:
            lines.append(self.feedback.text())
        return "\n".join(lines)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        print(self)
        if not self.correct:
            display(self.replay)


def _up_to(trace: Trace[Any], step: int, words: Words) -> Film:
    whole = film(trace, language=words.language)
    steps = [own for own in whole.steps if own <= step]
    return Film(words, steps, whole.__getitem__, whole.summary, lambda w: _up_to(trace, step, w))


@dataclass(frozen=True)
class FunctionCheck:
    function: Callable[..., Any]
    method: Method
    trial: Trial
    options: Options
    words: Words

    def tables(self) -> Iterator[Floats]:
        """The same tables every time, the smallest first."""
        dice, metric = Dice(f"function {self.method.name}"), self.options.get("metric")
        width = 5 if metric in (*ANGULAR, *BINARY) else self.trial.variables
        for size in SIZES:
            for number in range(TABLES_PER_SIZE):
                limit = 2 if metric in BINARY else RANGES[number % len(RANGES)]
                values = [dice.below(limit) for _ in range(size * width)]
                yield np.reshape(values, (size, width)).astype(float)

    def right_run(self, table: Floats, first_label: int) -> Any:
        frame = pd.DataFrame(table, np.arange(len(table)) + first_label)
        options = self.options | self.trial.start(table, self.options)
        if "coordinates" in self.method.options_for():
            options["coordinates"] = True
        return self.method.run(frame, **options)

    def suits(self, table: Floats) -> bool:
        try:
            self.trial.offered(self.right_run(table, 0))
        except InputError:  # too few objects, say, or a variable that does not vary
            return False
        return True

    def arguments(self, trace: Any) -> Options:
        """The options and parts of the start that the function has a parameter for."""
        offered = self.options | self.trial.offered(trace)
        _, *parameters = inspect.signature(self.function).parameters.values()
        for each in parameters:
            is_needed = each.default is each.empty and "VAR" not in each.kind.name
            if is_needed and each.name not in offered:
                names = ", ".join(offered) or "nothing"
                raise InputError(
                    f"The function needs {each.name}, but besides the table it can have: {names}."
                )
        return {each.name: offered[each.name] for each in parameters if each.name in offered}

    def failure(self, table: Floats) -> FunctionFeedback | None:
        trace = self.right_run(table, 0)
        data, arguments = self.trial.argument(trace), self.arguments(trace)
        failed = FunctionFeedback(self.words, 0, data, arguments, trace, last_step=len(trace.steps))
        try:
            returned = self.function(data.copy(), **deepcopy(arguments))
        except Exception as error:
            return replace(failed, error=error)
        except KeyboardInterrupt as stop:
            stop.add_note(f"The function was still working on X = np.array({data.tolist()})")
            raise
        marked = []
        for run in (trace, self.right_run(table, 1)):  # rows may be counted from 0 or from 1
            feedback = check(run, self._answer(returned, run), language=self.words.language)
            if feedback.correct:
                return None
            marked.append((run, feedback))
        run, feedback = max(marked, key=lambda each: (each[1].correct is False, each[1].score or 0))
        step = (
            self.trial.step(run, feedback.first_error) if feedback.first_error else len(run.steps)
        )
        return replace(failed, trace=run, feedback=feedback, last_step=step)

    def _answer(self, returned: Any, trace: Any) -> Any:
        try:
            return self.trial.answer(returned, trace)
        except (TypeError, ValueError, IndexError):  # it is not shaped like plain.py's result
            return returned

    def smallest(self, table: Floats, found: FunctionFeedback) -> FunctionFeedback:
        """Leave out one object after another, while the function still fails in that way."""
        for row in range(len(table)):
            smaller = np.delete(table, row, axis=0)
            failure = self.failure(smaller) if len(smaller) > 1 and self.suits(smaller) else None
            if failure is not None and _status(failure) == _status(found):
                return self.smallest(smaller, failure)
        return found


def _status(found: FunctionFeedback) -> str | None:
    """Of the first step that is not right. A wrong number may pass for a coarse one by chance."""
    steps = () if found.feedback is None else found.feedback.steps
    return next((step.status for step in steps if not step.right), None)


def _narrowed(found: FunctionFeedback, failures: list[FunctionFeedback]) -> FunctionFeedback:
    """On a small table several mistakes may fit. Keep those that explain the most failures."""
    if found.feedback is None:
        return found
    marked = [each.feedback.marks for each in failures if each.feedback is not None]
    votes = Counter(repr(way.note) for marks in marked for way in marks.causes)
    marks = found.feedback.marks
    needed = max([len(failures) / 2, *(votes[repr(way.note)] for way in marks.causes)])
    causes = tuple(way for way in marks.causes if votes[repr(way.note)] >= needed)
    return replace(found, feedback=replace(found.feedback, marks=replace(marks, causes=causes)))


def check_function(
    function: Callable[..., Any], method: str, *, language: str | None = None, **options: Any
) -> FunctionFeedback:
    """Try your own version of a method on about a hundred small tables, ties included.

    Parameters
    ----------
    function : callable
        It gets a NumPy array. It returns what the method's `plain.py` returns, or anything that
        `check` accepts. Its further parameters are filled by name, from `options` and the start.
    method : str
        The method that it should carry out, such as "agglomerate" or "kmeans".
    language : {"en", "cs", "de", "pl", "zh"}, optional
        The language of the feedback.
    **options
        These go to the method, such as `linkage="average"` or `k=3`.

    Examples
    --------
    >>> from scipy.cluster.hierarchy import linkage
    >>> assert stepper.check_function(lambda X: linkage(X, "average"), "agglomerate")
    >>> found = stepper.check_function(lambda X: linkage(X, "weighted"), "agglomerate")
    >>> found.mistake, len(found.data)
    ('sizes-ignored', 4)
    """
    if not callable(function):
        raise InputError(f"function must be your function itself, not a {type(function).__name__}.")
    record = METHODS[one_of("method", method, [name for name, m in METHODS.items() if m.trial])]
    for name in options:
        one_of("An option", name, [option.name for option in record.options])
    trial = FunctionCheck(
        function, record, record.part(record.trial or ""), options, words_for(language)
    )
    tables = [table for table in trial.tables() if trial.suits(table)]
    if not tables:  # it is the options, so let the method say what is wrong with them
        trial.right_run([*trial.tables()][-1], 0)
    failures = ((table, found) for table in tables if (found := trial.failure(table)) is not None)
    if not (some := list(islice(failures, MOST_FAILURES))):
        return FunctionFeedback(trial.words, len(tables))
    usual = mode(_status(found) for _, found in some)
    typical = next(failure for failure in some if _status(failure[1]) == usual)
    return _narrowed(trial.smallest(*typical), [found for _, found in some])
