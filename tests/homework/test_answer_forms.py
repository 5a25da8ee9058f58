"""Textbook homework, written the many ways in which students write it."""

import numpy as np
import pandas as pd
import pytest

import stepper
from stepper import check

FOUR = stepper.agglomerate(stepper.dataset("four_points"), "complete")
# Johnson and Wichern's five objects; the 5S rRNA of five bacteria; ISLR's exercise 10.3.
FIVE = stepper.agglomerate(
    distances=stepper.read_matrix("0\n9 0\n3 7 0\n6 5 9 0\n11 10 2 8 0"), linkage="single"
)
RNA = stepper.read_matrix("a 0\nb 17 0\nc 21 30 0\nd 31 34 28 0\ne 23 21 39 43 0")
TIED, UPGMA = (stepper.agglomerate(distances=RNA, linkage=name) for name in ("single", "average"))
SIX = stepper.kmeans([[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]], partition=[1, 1, 2, 2, 1, 2])
LINE = stepper.agglomerate([1, 2, 4, 5, 12], "complete")
SPLIT = stepper.optimal_split([2, 3, 7, 8, 12], 3)
# Deisenroth, Faisal and Ong, chapter 11.
VALUES = [-3, -2.5, -1, 0, 2, 4, 5]
EM = stepper.mixture(VALUES, means=[-4, 0, 8], variances=[1, 0.2, 3], max_iter=1)
SHARES = np.array([[1, 1, 0.06, 0, 0, 0, 0], [0, 0, 0.94, 1, 0.07, 0, 0], [0, 0, 0, 0, 0.93, 1, 1]])
W, M, V = [0.29, 0.29, 0.42], [-2.7, -0.4, 3.7], [0.14, 0.44, 1.53]
ESTIMATES = "w: .29 .29 .42\nm: -2.7 -0.4 3.7\nv: .14 .44 1.53"
LAST = "\n{2,4} + 3: 5.74\n1 + {2,3,4}: 8.12"


def spaced(numbers):
    return " ".join(map(str, numbers))


RIGHT = {
    "four": (
        FOUR,
        [(2, 4, 2.45), ("24", "3", 5.74), (1, [2, 3, 4], "√66")],
        FOUR.to_linkage().tolist(),
        pd.DataFrame(FOUR.to_linkage()),
        FOUR.steps,
        repr(FOUR),
        "2+4 2.45\n24+3 5.74\n234+1 8.12",
        "d(2,4) = 2.45 -> merge 2 and 4\nd(24,3) = 5.74 → merge\nd(1,234) = 8.12, so 1 + 234",
        "h=2,45: {2,4}\nh=5,74: {2,3,4}\nall: 8,12",
        "Step 1 - 2 and 4 - 2.45" + LAST,
        "| step | clusters | height |\n|---|---|---|\n| 1 | 2, 4 | 2.45 |" + LAST,
        "step | clusters | height\n1 | {2}, {4} | 2.45\n2 | {2,4}, {3} | 5.74\n3 | 1 + 234 | 8.12",
        "Exercise 3\nStep 1\nx2 + x4 at 2.45 (smallest)" + LAST + " # the last",
        "2 + 4 at root 6" + LAST + "\nSo the 2 clusters are {1} and {2,3,4}",
        r"2 + 4 at $\sqrt{6}$" + "\nd({2,4},1) = 8.12, d({2,4},3) = 5.74" + LAST,
    ),
    "five": (
        FIVE,
        "d35 = 2\nd(35)1 = 3\nd24 = 5\nd(135)(24) = 6",
        "2: 3+5\n3: 1+{3,5}\n5: 2+4\n6: {1,3,5}+{2,4}",
        "at 2 merge 3 and 5\nat 3 merge 1 and 35\n2 and 4 (5)\nat 6 merge {1,3,5} and {2,4}",
    ),
    "tied": (
        TIED,
        "a+b: 17\nc + e + {a,b}: 21\n{a,b,c,e}+d: 28",
        "ab 17\nabce 21\nabcde 28",
        "A+B 17\nA+B+C+E 21\nABCE+D 28\nThere is a tie to be broken",
    ),
    "upgma": (
        UPGMA,
        "d=17: (a,b), c, d, e\nd=22: (a,b,e), c, d\nd=28: (a,b,e), (c,d)\nd=33: (a,b,c,d,e)",
        "Merge a and b at a distance of 17\nab+e 22\nc+d 28\nd(abe,cd) = 33\nmerge (abe) and (cd)",
    ),
    "line": (LINE, "{1,2} {4,5}: 1\n{1,2} + {4,5}: 4\n{1,2,4,5} + 12: 11"),
    "six": (
        SIX,
        {0: [1, 2, 3], 1: [4, 5, 6]},
        (SIX.labels, SIX.centres, SIX.within_ss),
        SIX.labels.to_frame(),
        {"labels": [[1, 2, 3], [4, 5, 6]], "centres": {1: (0.67, 3.67), 2: (5, 1)}},
        "[1,1,1,2,2,2]",
        "(1,2,3) (4,5,6): (0.67,3.67) (5,1)",
        "Cluster 1: 1, 2, 3\nCluster 2: 4, 5, 6\n(0.67, 3.67) (5, 1)",
        "Iteration 1\n1: {1,2,3}, 2: {4,5,6}\nconverged after 2 iterations",
        "1 -> 1\n2 -> 1\n3 -> 1\n4 -> 2\n5 -> 2\n6 -> 2",
        "{(1,4),(1,3),(0,4)} {(5,1),(6,2),(4,0)}",
        "123 | 456\nc1: (0.67, 3.67)\nc2 = ((5+6+4)/3, (1+2+0)/3) = (5, 1)\nTotal 5.33",
    ),
    "twins": (stepper.kmeans([1, 1, 2, 8, 9, 9], centres=[1, 2]), "{1,1,2} {8,9,9}"),
    "split": (
        SPLIT,
        "2,3 / 7,8 / 12",
        "2, 3; 7, 8; 12\nSS = 1",
        "1-2, 3-4, 5",
        "G1={x1,x2}, G2={x3,x4}, G3={x5}: 1 (minimum)",
        "(2 3): 0.5\n(7 8): 0.5\n(12): 0",
        "(2 3)(7 8) 12",
        ((2, 3), (7, 8), 12),
        (SPLIT.labels, 1.0),
        {1: [2, 3], 2: [7, 8], 3: [12]},
    ),
    "em": (
        EM,
        {"responsibilities": SHARES, "weights": W, "means": M, "variances": V},
        pd.DataFrame({"weights": W, "means": M, "variances": V}),
        "π₂ = .29, μ₂ = −0.4, σ₂² = .44\nπ₁ = .29, μ₁ = −2.7, σ₁² = .14\n"
        "π₃ = 2.93/7 = .42, μ₃ = 3.7, σ₃² = 1.53",
        "\n".join(f"Component {j + 1}: w={W[j]}, m={M[j]}, v={V[j]}" for j in range(3)),
        f"weights {spaced(W)}\nmeans {spaced(M)}\nvariances {spaced(V)}\nDone",
        "".join(f"r{j}: {spaced(row)}\n" for j, row in enumerate(SHARES, 1)) + ESTIMATES,
        "r:\n"
        + "".join(f"{x}: {spaced(row)}\n" for x, row in zip(VALUES, SHARES.T, strict=True))
        + f"N: 2.06 2.01 2.93\n{ESTIMATES}",
    ),
}


@pytest.mark.parametrize(
    ("task", "form"), [(task, i) for task, forms in RIGHT.items() for i in range(1, len(forms))]
)
def test_a_right_answer_is_right_in_any_form(task, form):
    feedback = check(RIGHT[task][0], RIGHT[task][form])
    assert feedback.correct, feedback


@pytest.mark.parametrize(
    ("trace", "answer", "step", "mistake"),
    [
        (FOUR, "2 + 3 + 4: 2.45\n1 + 2: 8.12", 2, None),
        (FOUR, "Complete linkage\n2 + 4: 2.45", 2, "stopped-early"),
        (FOUR, "2+4\n2+3\n1+2", 1, "incomplete"),
        (TIED, "a+b: 17\n{a,b}+c+d+e: 21", 4, None),
        (UPGMA, "ab 17\nabe 22\ncd 28\nabcde 35", 4, "sizes-ignored"),
        (LINE, "{1,2} {4,5}: 1\n{1,2} + {4,5}: 2\n{1,2,4,5} + 12: 7", 3, "wrong-linkage"),
        (SIX, "{1,2,3} {4,5,6}\nobjective = 99", 1, None),
        (SIX, "{1,2,3} {4,5,6}: (0.66, 3.67) (5, 1)", 1, None),
        (SPLIT, "(2 3): 0.25\n(7 8): 0.25\n(12): 0", 1, "variance-for-ss"),
        (EM, {"weights": W, "means": M, "variances": [0.38, 0.66, 1.24]}, 3, "sd-for-variance"),
    ],
)
def test_a_wrong_answer_stays_wrong_in_those_forms(trace, answer, step, mistake):
    feedback = check(trace, answer)
    assert (feedback.correct, feedback.first_error, feedback.mistake) == (False, step, mistake)


@pytest.mark.parametrize(
    ("trace", "answer"),
    [
        (SIX, "{1,2,3} {4,5,6}\nerror = 99"),
        (SPLIT, "(2 3)(7 8)(12)\nTSS = 56.2"),
        (EM, "w: .29 .29 .42\nsd: 17"),
    ],
)
def test_a_number_of_unknown_meaning_is_neither_marked_nor_passed_over(trace, answer):
    assert check(trace, answer).line == 2


@pytest.mark.parametrize(
    ("trace", "answer"),
    [
        (FOUR, [({2, 4}, 2.45), ({2, 3, 4}, 5.74), ({1, 2, 3, 4}, 8.12)]),
        (FOUR, {(2, 4): 2.45, (2, 3, 4): 5.74, (1, 2, 3, 4): 8.12}),
        (SIX, {"clusters": [[1, 2, 3], [4, 5, 6]]}),
        (SIX, [SIX.labels, [[1, 4], [5, 1]]]),
        (SIX, ([[1, 4], [5, 1]], SIX.labels)),
        (SPLIT, [SPLIT.labels, 1.0]),
        (SPLIT, ([[2, 3], [7, 8], [12]], 2)),
        (EM, (M, V, W)),
        (EM, {"pi": W, "mu": M, "sigma": V}),
    ],
)
def test_python_values_of_another_shape_are_not_marked(trace, answer):
    assert check(trace, answer).correct is None


def test_a_value_may_stand_in_a_cluster_as_often_as_objects_have_it():
    twins = RIGHT["twins"][0]
    assert check(twins, [[1, 1, 2], [8, 9, 9]]).correct
    assert check(twins, [[1, 1, 2], [8, 8, 9, 9]]).correct is None


@pytest.mark.parametrize(
    "remark",
    [
        "Summe, rund #",
        "Summe im letzten Schritt: #",
        "SS of the task: #",
        "WSS after the 2nd iteration: #",
        "SS # at iteration 2",
        "Thanks, the error is #",
        "The sum of squares is # within segments",
    ],
)
def test_a_result_is_not_taken_for_a_counter_or_a_count(remark):
    answer = f"Student ID: 4455\nTask: 3\n(2 3)(7 8)(12)\n{remark}"
    assert check(SPLIT, answer.replace("#", "1")).correct
    assert not check(SPLIT, answer.replace("#", "77")).correct


@pytest.mark.parametrize("remark", ["WSS in the last round 7", "SS v posledním kroku 77."])
def test_a_number_that_may_be_a_counter_or_a_sum_is_not_passed_over(remark):
    assert check(SPLIT, f"(2 3)(7 8)(12)\n{remark}").line == 2


def test_distances_that_may_be_cells_or_merges_are_not_marked_if_one_is_wrong():
    assert check(FOUR, "d(2,4) = 2.45\nd(24,3) = 3.61\nd(1,234) = 6.71").correct is None


def test_a_diameter_may_be_named_in_german():
    tree = stepper.divide(pd.Series({"Kiel": 0, "Bonn": 400, "Ulm": 650}))
    answer = "1. Teilung: {Kiel} | {Bonn, Ulm}, Durchmesser 650 km\nBonn | Ulm, Durchmesser # km"
    assert [check(tree, answer.replace("#", x)).correct for x in ("250", "400")] == [True, False]


def test_points_with_decimal_commas_may_share_a_line():
    scaled = stepper.standardise(pd.DataFrame([[1, 10], [2, 40], [6, 25]], list("ABC")))
    assert check(scaled, "A(−0,76; −1), B(−0,38; 1), C(1,13; 0)").correct
    assert not check(scaled, "A(−0,76; −1), B(1,13; 1), C(−0,38; 0)").correct


def test_a_cut_may_name_points_by_their_values():
    assert check(LINE, "{1, 2, 4, 5} {12}", k=2).correct


def test_an_answer_may_be_an_iterator():
    assert check(LINE, zip([1, 4, 1, 1], [2, 5, 4, 12], [1, 1, 4, 11], strict=True)).correct
