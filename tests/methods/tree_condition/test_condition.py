"""The three-point and four-point tests, against the trees that they speak of."""

import numpy as np
import pytest
from taxa import FIVE_TAXA, RNA

import stepper
from stepper.homework.exercises import Dice
from stepper.homework.tree_distances import additive_distances, clocklike_distances
from stepper.methods.tree_condition import plain

ADDITIVE = stepper.tree_condition(distances=FIVE_TAXA)
NO_CLOCK = stepper.tree_condition(distances=FIVE_TAXA, condition="three-point")


def matrices():
    for seed in range(40):
        dice = Dice(f"{seed}")
        d = (additive_distances, clocklike_distances)[seed % 2](dice, 4 + seed % 5)
        a, b = dice.some(2, len(d))
        d[a, b] = d[b, a] = d[a, b] + dice.below(2)
        yield d / 10


@pytest.mark.parametrize("condition", ["three-point", "four-point"])
def test_it_holds_exactly_when_the_tree_gives_the_distances_back(condition):
    outcomes = set()
    for d in matrices():
        found = stepper.tree_condition(distances=d, condition=condition)
        if condition == "three-point":
            paths = stepper.agglomerate(distances=d, halve=True).cophenetic_matrix()
        else:
            paths = stepper.neighbour_joining(distances=d).path_lengths()
        assert found.holds == np.allclose(paths, d)
        first = plain.tree_condition(d, condition)
        assert found.failures[:1] == ([tuple(str(row + 1) for row in first)] if first else [])
        outcomes.add(found.holds)
    assert outcomes == {True, False}


def test_the_steps_end_at_the_first_failure():
    last = stepper.tree_condition(distances=RNA).steps[-1]
    assert (last.number, last.objects, last.values) == (1, tuple("abcd"), (45, 55, 61))


def test_values_that_differ_look_different():
    found = stepper.tree_condition(distances=[1, 2, 2.0001], condition="three-point")
    assert "2.0001 and 2" in repr(found)


@pytest.mark.parametrize(
    ("found", "answer", "correct", "mistake"),
    [
        (NO_CLOCK, "Not ultrametric, because d(a,c)=9, d(b,c)=10 and d(a,b)=5", True, None),
        (NO_CLOCK, "Ne, neplatí pro a, b, d.", True, None),
        (NO_CLOCK, ("c", "d", "e"), True, None),
        (NO_CLOCK, "no", False, "incomplete"),
        (NO_CLOCK, "yes", False, None),
        (NO_CLOCK, "No. {a, c, d}", False, "all-three-equal"),
        (NO_CLOCK, "No, a and b", None, None),
        (ADDITIVE, "Yes, no quadruple fails.", True, None),
        (ADDITIVE, "The matrix is additive.", True, None),
        (ADDITIVE, "No violation found", None, None),
        (ADDITIVE, "No: a, b, c, d", False, "all-three-equal"),
    ],
)
def test_answers(found, answer, correct, mistake):
    feedback = stepper.check(found, answer)
    assert (feedback.correct, feedback.mistake) == (correct, mistake)


def test_where_values_are_asked_for_they_earn_the_mark():
    answers = {
        "No, a, b, c: d(a,b) = 5, d(a,c) = 9, d(b,c) = 10": 1,
        "no\na, b, c\nd = 10, 5, 9": 1,
        "no\na, b, c\nd = 10, 5, 8": 2 / 3,
        "yes\na, b, c\nd = 10, 5, 9": 0,
        "No: a, b, c": 0,
    }
    for answer, score in answers.items():
        assert stepper.check(NO_CLOCK, answer, working=None).score == pytest.approx(score)
    assert stepper.check(ADDITIVE, "yes", working=None).mistake == "incomplete"


def test_the_limits():
    with pytest.raises(stepper.InputError, match="needs 4 objects"):
        stepper.tree_condition([1, 2, 4])
    with pytest.raises(stepper.InputError, match="60"):
        stepper.tree_condition(np.arange(61))
