"""Exercises, practice and fresh tasks as the data from which tasks.js sets them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import pairwise
from typing import Any

from stepper.core.errors import InputError
from stepper.core.method import Method
from stepper.core.options import MEASURING
from stepper.core.trace import Trace
from stepper.exports.asking import is_open
from stepper.exports.deck import deck_of
from stepper.exports.web import reel_of
from stepper.homework.exchange import Json
from stepper.homework.exercises import exercise
from stepper.homework.predictions import Examiner
from stepper.language.words import Words, catalogue
from stepper.scene.scene import Film
from stepper.site.keys import form_key, prediction_key
from stepper.widgets.exercise import Exercise
from stepper.widgets.fresh import can_vary, task_like
from stepper.widgets.practice import Practice
from stepper.widgets.saved import fingerprint

IN_A_LESSON, PRACTICE_RUNS = 4, 2  # fresh tasks behind the "New numbers" of each
IN_A_POOL, OF_A_KIND = 20, 4  # the fewest for a method, and for each of its variants


def exercise_data(own: Exercise) -> Json:
    """The lesson's task, and fresh ones of its kind."""
    checker, tasks = own._checker, [_task(own)]
    prompt = checker.words("answer-box.fresh-task")
    for fresh in _fresh(checker.right, IN_A_LESSON if own._is_run else 0):
        tasks.append(_task(Exercise(prompt, fresh, working=checker.working or None)))
    return {"kind": "exercise", "tasks": tasks, "ticks": [tasks[0]["id"]]}


def _fresh(right: Any, count: int) -> Iterator[Trace[Any]]:
    with suppress(InputError):  # no task suits these options
        yield from (task_like(right, seed) for seed in range(count) if can_vary(right))


def pools(method: Method, words: Words) -> Iterator[tuple[str, Json]]:
    """Fresh tasks for each variant of a method, with the variant's name."""
    variants = _variants(method, words)
    count = max(IN_A_POOL // len(variants), OF_A_KIND)
    for name, options in variants:
        with suppress(InputError):
            seeds = (f"site {options} {n}" for n in range(count))  # no two variants share a table
            traces = [exercise(method.name, seed=seed, **options) for seed in seeds]
            tasks = [_task(Exercise("", trace, language=words.language)) for trace in traces]
            yield name, {"kind": "pool", "tasks": tasks, "ticks": [task["id"] for task in tasks]}


def _variants(method: Method, words: Words) -> list[tuple[str, dict[str, Any]]]:
    """The choices of the method's first option that is its own and has names in the workbench."""
    known = catalogue(words.language)
    for option in method.options_for().values():
        if option.type == "choice" and "desk" in option.forms and option not in MEASURING:
            table = option.words or f"workbench.{option.name}"
            names = {choice: known.get(f"{table}.{choice}", "{") for choice in option.choices}
            # A name with a placeholder is that of a choice that needs a number too.
            return [(name, {option.name: c}) for c, name in names.items() if "{" not in name]
    return [("", {})]


def _task(own: Exercise) -> Json:
    checker, view = own._checker, own.view
    run = fingerprint(checker.right) if isinstance(checker.right, Trace) else None
    return {
        "id": _digest(own.prompt, run, checker.solution()),
        "question": view["question"],
        "extras": view["extras"],
        "form": _as_asked(view["form"]),
        "key": form_key(checker, view["form"]),
    }


def _as_asked(form: Json) -> Json:
    """Without the optional working, for which the key has no entries."""
    sections = [
        section | {"fields": [field for field in section["fields"] if field["asked"]]}
        for section in form["sections"]
    ]
    return form | {"sections": [section for section in sections if section["fields"]]}


def practice_data(practice: Practice) -> Json:
    """The lesson's run, and fresh ones of its kind."""
    trace, words = practice._examiner.trace, practice._words
    options: Json = {"language": words.language, "decimals": words.decimals}
    fresh = (Practice(task, **options) for task in _fresh(trace, PRACTICE_RUNS))
    runs = [_run(own) for own in (practice, *fresh)]
    return {"kind": "practice", "tasks": runs, "ticks": [runs[0]["id"]]}


def _run(practice: Practice) -> Json:
    """Every frame, and for each the question that stands between it and the next."""
    film, examiner = practice._film, practice._examiner
    questions = [
        _prediction(examiner, after.question, step) if is_open(after, before) else None
        for (before, after), step in zip(pairwise(film), film.steps[1:], strict=True)
    ]
    shown = Film(film.words, film.steps, practice._frame, film.summary, film.reworded)
    name = _digest(fingerprint(examiner.trace), film.steps)
    return {"id": name, "reel": reel_of(deck_of(shown, "all")), "questions": questions}


def _prediction(examiner: Examiner, question: Any, step: int) -> Json:
    form, answer = examiner.form(question, step), examiner.right_answer(question, step)
    return {
        "prompt": question.prompt,
        "form": form,
        "key": prediction_key(examiner, question, step, form),
        "shown": examiner.words("homework.practice.shown", answer=answer),
    }


def _digest(*task: object) -> str:
    """The name under which a browser keeps a task's answer. It lasts as long as the task does."""
    return sha256(json.dumps(task, default=str).encode()).hexdigest()[:8]
