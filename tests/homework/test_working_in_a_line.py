"""A wrong number on the way to a right result leaves the answer unmarked, and is named."""

import re

import pandas as pd
import pytest

import stepper

LINE = pd.Series([1, 3, 8, 12], list("ABCD"))
SINGLE, AVERAGE = (stepper.agglomerate(LINE, linkage) for linkage in ("single", "average"))
TREE = "A + B: 2\nC + D: 4\nAB + CD: "
PLANE = pd.DataFrame([[1, 2], [3, 4], [7, 3]], list("ABC"))
CELLS = "d(A, B) = 2.83\nd(B, C) = 4.12\nd(A, C) = "
MEANS = stepper.kmeans(PLANE, centres=[[1, 2], [7, 3]])


@pytest.mark.parametrize(
    ("trace", "text"),
    [
        (SINGLE, TREE + "min(7, 11, 5, «9¦8») = 5"),
        (SINGLE, TREE + "min{«5¦4»; 9} = 5"),
        (SINGLE, TREE + "min(d(A, C), d(B, C)) = min(«7¦2», 5) = 5"),
        (SINGLE, "min(2, 7, 11, 5, «9¦10», 4) = 2, so A + B: 2\nC + D: 4\nAB + CD: 5"),
        (AVERAGE, TREE + "(6 + «10¦11») / 2 = 8"),
        (AVERAGE, TREE + "mean(7, 11, 5, «9¦8») = 8"),
        (stepper.distances(PLANE), CELLS + "√«37¦38» = 6,08"),
        (stepper.distances(PLANE), CELLS + "√((1-«7¦8»)² + (2-3)²) = √37 = 6.08"),
        (MEANS, "C1 = {A, B}, mean = ((1, 2) + («3¦4», 4)) / 2 = (2, 3)\nC2 = {C}, mean = (7, 3)"),
        (MEANS, "{A, B} {C}\nW = «2 + 2¦3 + 1» + 0 = 4"),
        (stepper.optimal_split(LINE, 2), "{A, B} {C, D}\ntotal = «2 + 8¦3 + 7» = 10"),
        (stepper.optimal_split([1, 3, 8, 12], 2), "{1, 2} {3, 4}\nSS = 2 + «8¦10» = 10"),
        (stepper.divide(LINE), "AB | CD: max(2, 7, 11, 5, «9¦8», 4) = 11\nC | D: 4\nA | B: 2"),
        (stepper.kmedoids(LINE, k=2), "medoids B, D: cost = «2 + 4¦3 + 3» = 6\n{A, B} {C, D}"),
        (stepper.standardise([2, 4, 6]), "mean = «4¦6», sd = 2\nz = -1, 0, 1"),
        (stepper.standardise([2, 4, 6]), "mean = 4, sd = «2¦1»\nz = -1, 0, 1"),
    ],
)
def test_right_working_passes_and_wrong_working_does_not(trace, text):
    right, wrong = (re.sub("«(.*?)¦(.*?)»", choice, text) for choice in (r"\1", r"\2"))
    assert stepper.check(trace, right).score == 1
    assert stepper.check(trace, wrong).correct is None


def test_the_first_term_of_a_sum_is_not_taken_for_its_result():
    cells = stepper.distances([[1, 5], [3, 2]], "cityblock")
    assert stepper.check(cells, "d(1, 2): 2 + 3 = 5").correct is not False


def test_medoids_that_stop_on_the_way_are_wrong_though_the_clusters_are_right():
    fit = stepper.kmedoids(pd.Series([1, 2, 4, 10, 12, 15], list("ABCDEF")), k=2)
    assert stepper.check(fit, "medoids B, D\n{A, B, C} {D, E, F}").mistake == "stopped-early"


def test_each_term_of_a_sum_is_matched_once():
    fit = stepper.kmedoids(pd.Series([1, 2, 4, 10, 12, 15], list("ABCDEF")), k=2)
    text = "medoids B, E: cost = {} = 8\n{{A, B, C}} {{D, E, F}}"
    assert stepper.check(fit, text.format("1 + 2 + 2 + 3")).correct
    assert stepper.check(fit, text.format("1 + 1 + 3 + 3")).correct is None


def test_an_earlier_partition_must_be_that_of_some_medoids():
    fit = stepper.kmedoids(pd.Series([1, 2, 4, 10, 12, 15], list("ABCDEF")), objects=["A", "B"])
    last = "\nFinal medoids: B, E\n{A, B, C} {D, E, F}"
    assert stepper.check(fit, "Medoids: A, B\n{A} {B, C, D, E, F}" + last).correct
    assert stepper.check(fit, "Medoids: A, B\n{A, F} {B, C, D, E}" + last).correct is None


def test_a_tree_in_newick_may_be_longer_than_a_line():
    names = [f"Taxon number {row}" for row in range(200)]
    tree = stepper.agglomerate(pd.Series([row**2 for row in range(200)], names), "single")
    assert len(text := stepper.dialects.newick(tree)) > 3000
    assert stepper.check(tree, text).correct
