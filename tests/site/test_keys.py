"""What a page finds in its key agrees with the checker, on right answers and on slips."""

import copy
import json
import math
import random
from contextlib import suppress
from itertools import combinations, islice

import pytest

import stepper
from stepper.core.trace import Trace
from stepper.course.exercises import exercises_of, lessons
from stepper.homework.check import Checker
from stepper.homework.exchange import answer_to_json
from stepper.homework.predictions import Examiner
from stepper.language.words import words_for
from stepper.registry import METHODS, marked_methods
from stepper.render import form
from stepper.scene.questions import AskObjects
from stepper.site import parts, tasks
from stepper.site.keys import form_key

SPELLINGS = [
    lambda x: str(x).replace(".", ",").replace("-", "−"),
    lambda x: f"{round(x * 1000)}/1000",
    lambda x: f"{'-' if x < 0 else ''}sqrt({x * x:.8f})",
    lambda x: f"{x / math.pi:.7f}π" if x % 1 else f"{x:.0f}",
    lambda x: f"{100 * x:.1f} %",
]


@pytest.fixture(scope="module")
def look_up(browser):
    page = browser.new_page()
    page.add_script_tag(content=form.SCRIPT + (parts.HERE / "lookup.js").read_text("utf-8"))
    script = """text => {
        const [form, key, answers] = JSON.parse(text);
        return answers.map(answer => lookUp(form, key, answer))
            .map(({ outcome, mistake, message }) => ({ outcome, mistake, message }));
    }"""
    yield lambda *given: page.evaluate(script, json.dumps(given))
    page.close()


def numbers_in(answer):
    """Each number as the dictionary that holds it, and its key there."""
    rows = [row for rows in answer.values() for row in rows]
    holders = rows + [value for row in rows for value in row.values() if isinstance(value, dict)]
    return [
        (holder, key)
        for holder in holders
        for key, value in holder.items()
        if isinstance(value, str) and value.lstrip("-")[:1].isdigit()
    ]


def varied(answer, dice):
    """With other spellings, a slip in a number, groups in another order, or rows moved about."""
    answer = copy.deepcopy(answer)
    rows, numbers = dice.choice([*answer.values()]), numbers_in(answer)
    at, change = dice.randrange(len(rows)), dice.randrange(6)
    groups = next((value for value in rows[at].values() if isinstance(value, list)), [])
    if change == 0:
        for holder, key in numbers:
            holder[key] = dice.choice(SPELLINGS)(float(holder[key]))
    elif change == 1 and numbers:
        holder, key = dice.choice(numbers)
        slip = dice.choice([-0.01, 0.01, 0.03, 1]) if "." in holder[key] else 1
        holder[key] = f"{float(holder[key]) + slip:.2f}"
    elif change == 2:
        groups.reverse()
    elif change == 3 and len(groups) > 1 and len(groups[0]) > 1:
        groups[1] = sorted([*groups[1], groups[0].pop()])
    elif change == 4 and len(rows) > 1:
        rows.pop(at)
    elif change == 5:
        rows[at - 1], rows[at] = rows[at], rows[at - 1]
    return answer


def assert_agrees(look_up, checker, tries):
    rubric, dice = checker.rubric, random.Random(1)
    conventions = [rubric.rules, *(way.rules for way in rubric.other_ways(rubric.solution))]
    solutions = [
        answer_to_json(answer)
        for rules in conventions
        for answer in islice(rubric.solutions(rules, rubric.working), 8)
    ]
    solutions += map(answer_to_json, rubric.restated(rubric.solution))
    answers = solutions + [varied(dice.choice(solutions), dice) for _ in range(tries)]
    found = look_up(checker.form(), form_key(checker, checker.form()), answers)
    for answer, own in zip(answers, found, strict=True):
        is_right = bool(checker.mark(answer).correct)
        assert (own["outcome"] == "right") == is_right, (checker.write(answer), own)


@pytest.mark.parametrize("method", marked_methods())
def test_a_fresh_task_and_one_with_a_tie(look_up, monkeypatch, method):
    traces = [stepper.exercise(method, seed=1, objects=5)]
    monkeypatch.setattr("stepper.homework.exercises.ATTEMPTS", 60)
    with suppress(stepper.InputError):  # some methods have no ties, or seldom one
        traces.append(stepper.exercise(method, seed=1, objects=6, ties=True))
    for trace in traces:
        assert_agrees(look_up, Checker(trace), 12)


@pytest.mark.slow
def test_the_exercises_of_the_course(look_up):
    for exercise in (make() for lesson in lessons() for make in exercises_of(lesson).values()):
        if not exercise._choices:
            assert_agrees(look_up, exercise._checker, 4)


def outcomes(look_up, right, answers, **options):
    checker = Checker(right, **options)
    answers = [
        checker.read(text).answer if isinstance(right, Trace) else {"result": [{"result": text}]}
        for text in answers
    ]
    found = look_up(checker.form(), form_key(checker, checker.form()), answers)
    return [own.get("mistake") or own["outcome"] for own in found]


def test_numbers(look_up):
    typed = ["5,74", "√33", "5.7", "5.70", "6", "33", "2²"]
    expected = ["right", "right", "right", "wrong", "too-coarse", "root-forgotten", "unreadable"]
    assert outcomes(look_up, 33**0.5, typed) == expected
    assert outcomes(look_up, 300.667, ["301", "300"]) == ["right", "wrong"]
    assert outcomes(look_up, 0.6435, ["0.65", "0.644", "0.650"]) == ["right", "right", "wrong"]


def test_a_count_is_exact_in_both_places(look_up):
    typed = ["2", "2.0", "√2·√2", "2.01", "1.6"]
    assert outcomes(look_up, 2, typed) == ["right"] * 3 + ["wrong"] * 2
    assert [stepper.check(2, text).correct for text in typed] == [True] * 3 + [False] * 2
    pairs = stepper.agreement([[2, 0], [1, 2]], indices="rand")
    typed = [f"TP = {tp}\nFP = 2\nFN = 2\nTN = 4\nRand = 0.6" for tp in ("2", "2.3")]
    assert outcomes(look_up, pairs, typed) == ["right", "wrong"]
    assert [stepper.check(pairs, text).correct for text in typed] == [True, False]


def test_names(look_up):
    typed = ["c and A", "{A, C}", "A", "A, B, C"]
    assert outcomes(look_up, {"A", "C"}, typed) == ["right", "right", "wrong", "wrong"]


def test_clusters_may_be_numbered_anew_in_each_round(look_up):
    fit = stepper.kmeans([0, 2, 3, 10], objects=[1, 2])
    last = "{1, 2} {3, 4}: (1) (6.5)\n{4} {1, 2, 3}: (10) (5/3)"
    typed = [
        f"{{2, 3, 4}} {{1}}: (5) (0)\n{last}",
        f"{{2, 3, 4}} {{1}}: (5) (0)\n{last}\n{{1, 2, 3}} {{4}}: (1.67) (10)",
        "{2, 3, 4} {1}: (5) (0)",
    ]
    assert outcomes(look_up, fit, typed) == ["right", "right", "missing"]


def test_mistakes_are_named(look_up):
    tree = stepper.agglomerate(stepper.dataset("four_points"), "average")
    assert outcomes(look_up, tree, ["2 + 4: √6\n{2, 4} + 3: 5.74"]) == ["wrong-linkage"]


def test_a_tie_that_the_key_lacks_is_not_called_wrong(look_up):
    tree = stepper.divide([0, 1, 2, 3, 4])
    typed = ["{1, 2} | {3, 4, 5}: 4", "{1, 2, 3} | {4, 5}: 4"]
    assert not any(Checker(tree).check(text).steps[0].status == "wrong" for text in typed)
    assert set(outcomes(look_up, tree, typed)) <= {"missing", "unknown"}


@pytest.mark.parametrize("method", marked_methods())
def test_every_method_has_a_pool(monkeypatch, method):
    monkeypatch.setattr(tasks, "IN_A_POOL", 0)
    monkeypatch.setattr(tasks, "OF_A_KIND", 2)
    _, pool = next(tasks.pools(METHODS[method], words_for("en")))
    assert len(set(pool["ticks"])) == 2
    assert all(task["key"]["complete"] for task in pool["tasks"])


@pytest.mark.parametrize("method", marked_methods())
def test_practice_takes_each_right_prediction(look_up, method):
    trace = stepper.exercise(method, seed=1, objects=5)
    film, examiner = stepper.film(trace), Examiner(trace, words_for("en"))
    kinds = {type(scene.question): (scene, at) for scene, at in zip(film, film.steps, strict=True)}
    kinds.pop(type(None), None)
    for scene, step in kinds.values():
        asked = tasks._prediction(examiner, scene.question, step)
        value = examiner.right_answer(scene.question, step)
        if isinstance(scene.question, AskObjects):
            value = [[asked["form"]["objects"].index(name)] for name in value.split(" + ")]
        (found,) = look_up(asked["form"], asked["key"], [{"answer": [{"answer": value}]}])
        assert found["outcome"] == "right" and found["message"].startswith("Right")


def test_any_objects_that_show_a_failed_condition_are_right(look_up):
    traces = (stepper.exercise("tree_condition", seed=seed) for seed in range(9))
    checker = next(
        own for own in (Checker(t, working=()) for t in traces) if len(own.solution()) > 1
    )
    verdict, (section, (row,)) = checker.solution().items()
    ((field, picks),) = row.items()
    answers = [
        dict([verdict, (section, [{field: [[at] for at in some]}])])
        for some in combinations(range(6), len(picks))
    ]
    found = look_up(checker.form(), form_key(checker, checker.form()), answers)
    expected = ["right" if checker.mark(own).correct else "wrong" for own in answers]
    assert [own["outcome"] for own in found] == expected and len(set(expected)) == 2


def test_working_that_is_asked_for(look_up):
    for method in marked_methods():
        trace = stepper.exercise(method, seed=2, objects=5)
        if working := Checker(trace).parts:
            assert_agrees(look_up, Checker(trace, working=working), 0)
