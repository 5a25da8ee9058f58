"""Marking a split that has a minimum size, or that sorts its values."""

import pytest

import stepper

LONG = stepper.optimal_split([1, 2, 30, 3, 4, 9, 8, 9], 3, min_size=2)
SORTED = stepper.optimal_split([80, 20, 120, 70, 30, 35], 3, sort=True)
WORKING = ["variation_matrix", "table", "segment_ss", "within_ss"]


@pytest.mark.parametrize("split", [LONG, SORTED])
def test_the_model_answer_is_right_with_all_its_working(split):
    assert stepper.check(split, stepper.model_answer(split)).correct
    answer = stepper.model_answer(split, working=WORKING)
    assert stepper.check(split, answer, working=WORKING).score == 1


@pytest.mark.parametrize(
    ("split", "answer", "mistake"),
    [
        (LONG, "(1 2)(30 3)(4 9 8 9): 382", None),
        (LONG, "(1 2)(30)(3 4 9 8 9): 33.7", "segment-too-short"),
        (SORTED, "(20 30 35)(70 80)(120): 166.67", None),
        (SORTED, "{120} {80, 70} {35, 20, 30}: 166.67", None),
        (SORTED, "(80 20)(120)(70 30 35): 2750", "not-sorted"),
    ],
)
def test_right_answers_and_named_mistakes(split, answer, mistake):
    feedback = stepper.check(split, answer)
    assert (feedback.correct, feedback.mistake) == (mistake is None, mistake)


def test_cluster_numbers_are_read_in_the_order_given():
    for labels in (SORTED.labels, [1, 0, 2, 1, 0, 0]):
        assert stepper.check(SORTED, labels, working=[]).correct


@pytest.mark.parametrize(
    "answer", ["(1)(2 30 3)(4 9 8 9): 521.67", "L(2, 3) = 0.5\n(1 2)(30 3)(4 9 8 9): 382"]
)
def test_a_segment_that_is_too_short_is_pointed_out(answer):
    feedback = stepper.check(LONG, answer)
    assert not feedback.correct and "at least 2 values" in repr(feedback)


def test_the_task_states_both_rules():
    task = str(stepper.instructions(stepper.optimal_split([4, 1, 9, 2], 2, min_size=2, sort=True)))
    assert "Sort the values" in task and "at least 2 values" in task


def test_a_sum_of_exact_squares_has_no_margin_for_rounding():
    values = [0.1, -0.1, 0.3, 1.2, 1.0, -0.6, -0.8]
    split, groups = stepper.optimal_split(values, 3), "(1-3)(4-5)(6-7)"
    assert stepper.check(split, f"{groups}: 0.12").correct
    assert stepper.check(split, f"{groups}: 0.08").correct is False
    fit, groups = stepper.kmeans(values, centres=[0, 1, -1]), "{1, 2, 3} {4, 5} {6, 7}"
    assert stepper.check(fit, f"{groups}\nW = 0.12").correct
    assert stepper.check(fit, f"{groups}\nW = 0.09").correct is False
