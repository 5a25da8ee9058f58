"""Marking DBSCAN. The typed answers are model-written."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import stepper
from stepper.homework.check import Checker
from stepper.site.answers import right_answers

LINE = pd.Series([0, 1, 2, 3, 6, 9, 10, 11, 12, 15, 18], list("ABCDEFGHJKL"))
FIT = stepper.dbscan(LINE, eps=3, min_points=4)  # E borders on both clusters, K on one
WORKING = {"working": ["neighbourhoods", "kinds"]}


@pytest.mark.parametrize(
    "answer",
    [
        "{A, B, C, D, E} {F, G, H, J, K} noise {L}",
        "{F, G, H, J, K, E} {A, B, C, D}",
        "Cluster 1: A, B, C, D, E\nCluster 2: F, G, H, J, K\nOutliers: L",
        "Core points: A, B, C, D, F, G, H, J\nBorder points: E, K\nNoise: L\n"
        "C1 = {A,B,C,D,E}, C2 = {F,G,H,J,K}",
        "N(E) = {D, F} -> border\nN(L) = {K}\nL is noise.\n{A B C D E} {F G H J K}",
        "Shluk 1: A; B; C; D\nShluk 2: E; F; G; H; J; K\nšum: L",
        "\n".join(f"{name}: {number}" for name, number in FIT.labels.items()),
        "cluster I (A, B, C, D, E)\ncluster II (F, G, H, J, K)\nunassigned (L)",
        FIT.labels,
        DBSCAN(3, min_samples=4).fit_predict(LINE.to_frame()),
        [list("ABCD"), list("EFGHJK")],
    ],
)
def test_right_answers(answer):
    assert stepper.check(FIT, answer).correct


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("{A, B, C, D, E, F, G, H, J, K, L}", "border-expanded"),
        ("{A, B, C, D} {F, G, H, J} noise {E, K, L}", "border-as-noise"),
        ("{A, B, C, D, E} {E, F, G, H, J, K} noise {L}", "object-twice"),
        ("{A, B, C, D, E} {F, G, H, J, K} {L} noise {}", None),
    ],
)
def test_wrong_answers(answer, mistake):
    feedback = stepper.check(FIT, answer)
    assert feedback.correct is False and mistake in [*feedback.candidates, None]


@pytest.mark.parametrize(
    ("other", "mistake"),
    [({"eps": 2.999}, "eps-excluded"), ({"counts_itself": False}, "self-not-counted")],
)
def test_working_by_another_convention_is_named(other, mistake):
    theirs = stepper.dbscan(LINE, **{"eps": 3, "min_points": 4} | other)
    assert stepper.check(FIT, stepper.model_answer(theirs, **WORKING), **WORKING).mistake == mistake


def test_a_slip_in_a_neighbourhood_is_followed_through():
    answer = stepper.model_answer(FIT, **WORKING)
    for old, new in [
        ("N(J) = F, G, H, J, K", "N(J) = F, G, H, J"),
        ("K: border", "K: noise"),
        (", K} noise {L}", "} noise {K, L}"),
    ]:
        assert old in answer
        answer = answer.replace(old, new)
    assert stepper.check(FIT, answer, **WORKING).score == pytest.approx(2.5 / 3)


def test_any_visiting_order_is_right():
    random = np.random.default_rng(0)
    for _ in range(100):
        points, order = random.integers(0, 9, (14, 2)), random.permutation(14)
        labels = DBSCAN(2, min_samples=4).fit_predict(points[order])[np.argsort(order)]
        assert stepper.check(stepper.dbscan(points, eps=2, min_points=4), labels + 1).correct


def test_the_site_accepts_a_neighbourhood_with_or_without_its_own_object():
    answers = right_answers(Checker(FIT).rubric)
    first = (sum(answer["neighbourhoods"][0]["neighbours"], ()) for answer, _ in answers)
    assert {tuple(sorted(rows)) for rows in first} == {(0, 1, 2, 3), (1, 2, 3)}


def test_clusters_that_are_named_but_not_found_cost_no_mark():
    rows = (f"{name}: core, cluster {FIT.labels[name]}" for name in "ABCDFGHJ")
    rest = "; E: border, cluster 1; K: border, cluster 2; L: noise"
    assert stepper.check(FIT, "; ".join(rows) + rest).correct is not False


def test_a_lone_object_is_not_blamed_on_a_transposed_table():
    fit = stepper.dbscan(stepper.dataset("four_points"), eps=6, min_points=2)
    feedback = stepper.check(fit, "N(2) = 2", **WORKING)
    assert feedback.correct is False and "swapped" not in feedback.hint
