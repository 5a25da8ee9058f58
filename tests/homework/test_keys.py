"""Keys agree with the checker, and one-number answers have their slips named."""

import json
import math

import pandas as pd
import pytest

import stepper
from stepper import Expected, check
from stepper.homework.check import Checker
from stepper.homework.results import question_key
from stepper.language.words import words_for
from stepper.registry import marked_methods
from stepper.scene.questions import AskNumber, AskObjects

TREE = stepper.agglomerate(stepper.dataset("four_points"), "average")


def look_up(key, given):
    """All that a page with no Python does."""
    for entry in key["entries"]:
        if entry["low"] <= given <= entry["high"] if "low" in entry else entry["value"] == given:
            return entry
    return {"right": False}


@pytest.mark.parametrize("method", marked_methods())
def test_a_key_accepts_the_solution_and_no_number_beside_it(method):
    task = Checker(stepper.exercise(method, seed=1))
    solution, (path, *_) = task.solution(), json.loads(json.dumps(task.key()))["paths"]
    assert path
    for blank in path:
        value, key = solution[blank["section"]][blank["row"]][blank["field"]], blank["key"]
        if key["kind"] == "number":
            value = float(value[blank["cell"]] if blank["cell"] else value)
            assert not look_up(key, value + 0.6)["right"]
        elif key["kind"] != "choice":
            value = (
                sorted(row for own in value for row in own)
                if key["kind"] == "objects"
                else sorted(value)
            )
        assert look_up(key, value)["right"], blank


def test_a_divisive_key_follows_every_tie():
    task = Checker(stepper.divide([0, 1, 2, 10, 11, 12]))
    paths = list(task.rubric.solutions(task.rubric.rules, ()))
    assert len(task.key()["paths"]) == len({repr(path) for path in paths}) == 16
    assert all(task.check(task._in_words(path)).correct for path in paths)


@pytest.mark.parametrize("method", marked_methods())
def test_the_answers_that_mistakes_give_are_wrong(method):
    task = Checker(stepper.exercise(method, seed=2))
    assert all(task.mark(own["answer"]).correct is False for own in task.mistaken_answers()[:4])


def test_a_key_names_mistakes_and_has_a_path_for_each_tie():
    heights = [
        blank["key"] for blank in Checker(TREE).key()["paths"][0] if blank["field"] == "height"
    ]
    assert "Complete linkage" in look_up(heights[1], 5.74)["message"]
    assert check(Checker(TREE).expected(TREE.heights[1]), "5.74").mistake == "wrong-linkage"
    assert len(Checker(stepper.agglomerate([0, 5, 7, 3], "complete")).key()["paths"]) == 2


def test_keys_to_single_questions():
    words = words_for("en")
    key = question_key(AskNumber("?", 29**0.5), [], words)
    for typed in ["5.39", "5.38", "5.4", "5.41", "29", "5", "-5.39"]:
        feedback, entry = check(29**0.5, typed), look_up(key, float(typed))
        assert entry["right"] == feedback.correct
        assert entry.get("mistake") == feedback.mistake or feedback.mistake == "too-coarse"
    key = question_key(AskObjects("?", (frozenset("AC"),)), list("ABC"), words)
    assert look_up(key, [0, 2])["right"] and not look_up(key, [0, 1])["right"]
    assert look_up(Checker(TREE, k=2).key(), [[0], [1, 2, 3]])["right"]


@pytest.mark.parametrize(
    ("right", "typed"),
    [
        (math.pi, "π"),
        (math.pi / 2, "pi/2"),
        (0.6435, "0.64 rad"),
        (3, "cluster 3"),
        ([11, 7, 6], "11, 7 and 6"),
        ({"A", "D"}, "A and D"),
        (Expected(400 + 8 * math.log(100), rounded=[400 + 8 * 4.61]), "436.88"),
    ],
)
def test_one_result_in_words(right, typed):
    assert check(right, typed).correct


@pytest.mark.parametrize("typed", ["2 or 3", "ln 2", "not 2", "2²", "> 2"])
def test_words_that_change_a_number_are_not_passed_over(typed):
    assert not check(2.0, typed).correct


@pytest.mark.parametrize(
    ("right", "typed", "mistake"),
    [
        (29**0.5, "29", "root-forgotten"),
        (0.6435, "36.87", "degrees-for-radians"),
        (Expected(26.0, mistakes={"variance-for-ss": [13, 26 / 3]}), "8.67", "variance-for-ss"),
        (Expected(26.0, mistakes={"That is the <range>.": 7}), "7", "foreseen"),
    ],
)
def test_a_foreseen_slip_is_named(right, typed, mistake):
    feedback = check(right, typed)
    assert feedback.mistake == mistake and "again" not in feedback.hint
    assert "<range>" not in feedback.html()


def test_feedback_speaks_the_students_notation():
    assert "Look at 3 again" in check(TREE.cut(k=2), "{1, 3} {2, 4}").hint
    fit = stepper.kmeans([2, 4, 10, 12, 3, 20, 30, 11, 25], objects=["2", "4"])
    assert "(4), (12)" in " ".join(stepper.instructions(fit))
    assert check(fit, "{2, 3} {4, 10, 11, 12, 20, 25, 30}").steps[0].given.startswith("{2, 3} {4")
    split = stepper.optimal_split([4, 14, 16, 15, 19, 23], 3)
    assert check(split, "(4)(14 15 16)(19 23)").steps[0].given == "(4)(14 15 16)(19 23)"


def test_long_names_may_be_given_by_their_letters():
    names = ["Salt Lake City", "Kansas City", "Los Angeles"]
    tree = stepper.agglomerate(pd.Series([0, 1, 5], names))
    assert check(tree, "A + Kansas City: 1\nK1 + C: 4.5").correct
    assert check(tree, "A + Q + B: 1\nK1 + C: 4.5").correct is None
