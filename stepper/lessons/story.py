"""From a trace to its film, with what comes before the first step and after the last."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stepper.core.errors import InputError, only_for, yes_or_no
from stepper.core.method import Result
from stepper.core.trace import Lazy
from stepper.language.words import words_for
from stepper.lessons.cutting import Cutting
from stepper.lessons.lesson import Lesson, lesson_for, with_unit
from stepper.lessons.opening import not_repeating, opening_of
from stepper.registry import METHODS
from stepper.scene.scene import Film, Scene


def film(
    trace: Any,
    *,
    k: int | None = None,
    height: float | None = None,
    opening: bool = False,
    pseudocode: bool = False,
    language: str | None = None,
    decimals: int | None = None,
    **switches: bool,
) -> Film:
    """The frames of a trace, each built when it is asked for.

    Parameters
    ----------
    trace
        What a method returned, or a comparison from `stepper.compare`.
    k, height
        End on the tree cut into `k` clusters, or cut at this height.
    opening
        Begin with the data, their scaling and the first distance.
    pseudocode
        Show the method's pseudocode, with the current line lit.
    language
        "en", "cs", "de", "pl" or "zh".
    decimals
        How many decimal places to show. By default each quantity has as many as it needs.
    **switches
        A method's own ways of showing its work, such as `lance_williams=True`.

    Examples
    --------
    >>> tree = stepper.agglomerate(stepper.dataset("four_points"), "complete")
    >>> stepper.film(tree)[2].title
    'Merge 1 of 3: join 2 and 4'
    >>> len(stepper.film(tree)), len(stepper.film(tree, k=2, opening=True))
    (10, 13)
    """
    cut = {name: value for name, value in {"k": k, "height": height}.items() if value is not None}
    wishes = {"opening": opening, "pseudocode": pseudocode}
    wishes = {name: True for name, wish in wishes.items() if yes_or_no(name, wish)}
    if isinstance(trace, Film) and not switches:
        for name in cut | wishes:
            raise InputError(f"{name}= applies only to the trace of one run.")
        own = trace.words
        words = words_for(language or own.language, own.decimals if decimals is None else decimals)
        return trace if words == own.preferring() else trace.reworded(words)
    lesson = lesson_for(trace, words_for(language, decimals), **switches)
    return _story(lesson, cut, opening, pseudocode) if cut or wishes else lesson.film()


def _story(lesson: Lesson[Any], cut: Mapping[str, Any], opening: bool, pseudocode: bool) -> Film:
    """The opening belongs to step 0, and the cut to the last step."""
    body, trace = lesson.film(), lesson.trace
    before = opening_of(lesson) if opening else []
    after = []
    if cut:
        is_tree = METHODS[trace.method].result is Result.ROOTED_TREE
        only_for(next(iter(cut)), True, is_tree, "a tree")
        count = trace.cut(**cut).nunique()
        after.append(Cutting(trace, lesson.in_unit.words).scene(count, cut.get("height")))

    unlit = lesson.listing("")

    def scene(at: int) -> Scene:
        at -= len(before)
        if 0 <= at < len(body):
            own = not_repeating(body[0], before[-1]) if before and at == 0 else body[at]
            return replace(own, shows_listing=pseudocode)
        added = before[at] if at < 0 else after[at - len(body)]
        context = with_unit(lesson.context, added.words)
        return replace(added, context=context, listing=unlit, shows_listing=pseudocode)

    def step(at: int) -> int:
        return body.steps[min(max(at - len(before), 0), len(body) - 1)]

    return Film(
        lesson.words,
        Lazy(len(before) + len(body) + len(after), step),
        scene,
        body.summary,
        lambda words: _story(
            type(lesson)(trace, words, lesson.switched_on), cut, opening, pseudocode
        ),
    )
