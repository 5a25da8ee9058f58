"""Marking k-medoids. The typed answers are model-written."""

import numpy as np
import pandas as pd
import pytest

import stepper

TEN = pd.DataFrame(
    [(2, 6), (3, 4), (3, 8), (4, 7), (6, 2), (6, 4), (7, 3), (7, 4), (8, 5), (7, 6)],
    [f"X{number}" for number in range(1, 11)],
)
FIT = stepper.kmedoids(TEN, objects=["X2", "X8"], metric="cityblock")
CLUSTERS = "\n{X1, X2, X3, X4} {X5, X6, X7, X8, X9, X10}"


def marked(answer):
    return stepper.check(FIT, answer, working=["rounds"])


@pytest.mark.parametrize(
    "rounds",
    [
        "medoids X2, X8: E = 20\nmedoids X1, X8: E = 18",
        "{X2, X8}: 20\n{X4, X8}: 18",
        "Initial medoids: X2 and X8\nCost = 3+4+4+3+1+1+2+2 = 20\nNew medoids: X3 and X8, cost 18",
        "Medoidy X2; X8, cena 20\nMedoidy X8; X1, cena 18",
    ],
)
def test_right_answers(rounds):
    assert marked(rounds + CLUSTERS).correct


@pytest.mark.parametrize(("heads", "correct"), [("25", True), ("15", None), ("52", None)])
def test_a_cluster_may_stand_behind_its_medoid(heads, correct):
    fit = stepper.kmedoids([0, 1, 2, 10, 11, 13], objects=[1, 2])
    text = "{}: {{1, 2, 3}}\n{}: {{4, 5, 6}}".format(*heads)
    assert stepper.check(fit, text).correct is correct


def test_a_wrong_cost_loses_only_its_own_mark():
    feedback = marked("medoids X2, X8: E = 21\nmedoids X1, X8: E = 18" + CLUSTERS)
    assert feedback.score == pytest.approx(2 / 3)


def test_the_tutorials_answer_stops_too_early():
    assert marked("medoids X2, X8: E = 20" + CLUSTERS).mistake == "stopped-early"


def test_another_metric_is_named():
    euclidean = stepper.kmedoids(TEN, objects=["X2", "X8"])
    assert marked(stepper.model_answer(euclidean, working=["rounds"])).mistake == "wrong-metric"


def test_a_swap_that_is_not_the_best_is_named():
    fit = stepper.kmedoids([0, 1, 2, 10, 11, 13], objects=[1, 2])
    answer = "medoids 1, 2: E = 32\nmedoids 2, 4: E = 6\nmedoids 2, 5: E = 5\n{1, 2, 3} {4, 5, 6}"
    assert stepper.check(fit, answer).mistake == "not-best-swap"


@pytest.mark.parametrize("variant", ["pam", "alternate"])
def test_the_run_on_shuffled_rows_takes_other_ties_and_is_right(variant):
    random, options = np.random.default_rng(0), {"variant": variant, "metric": "cityblock"}
    for _ in range(60):
        table = pd.DataFrame(random.integers(0, 6, (8, 2)), list("ABCDEFGH"))
        fit, other = (stepper.kmedoids(t, 3, **options) for t in (table, table.iloc[::-1]))
        answer = stepper.model_answer(other, working=["rounds"])
        assert stepper.check(fit, answer, working=["rounds"]).correct, answer
        assert stepper.check(fit, other.labels).correct
