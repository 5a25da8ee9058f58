"""Answers as students tell them. «right¦wrong» marks a place where a slip must not pass."""

import re

import pandas as pd
import pytest

import stepper

CITIES = pd.Series({"Oslo": 5, "Berlin": 10, "Paris": 12, "Madrid": 17, "Rome": 16, "Cairo": 25})
LINE = pd.Series([1, 3, 8, 11, 18], list("ABCDE"))
PATHS = [[0, 5, 11, 9, 14], [5, 0, 12, 10, 15], [11, 12, 0, 8, 13], [9, 10, 8, 0, 7]]
PATHS = pd.DataFrame([*PATHS, [14, 15, 13, 7, 0]], list("ABCDE"), list("ABCDE"))
TASKS = {
    "cities": stepper.agglomerate(CITIES, "average"),
    "line": stepper.agglomerate(LINE, "single"),
    "divided": stepper.divide(LINE),
    "joined": stepper.neighbour_joining(distances=PATHS),
    "distances": stepper.distances(CITIES[:3]),
    "scaled": stepper.standardise(pd.DataFrame([[0, 8], [1, 0], [4, 2]], list("ABC")), "range"),
    "widths": stepper.silhouette(LINE[:4], [1, 1, 2, 2]),
    "medoids": stepper.kmedoids(LINE, 2, objects=["A", "B"]),
    "dense": stepper.dbscan([1, 2, 3, 9, 20], eps=1, min_points=3),
}
TEXTS = [
    ("cities", "Madrid and rome at 1, Berlin and «paris¦oslo» at 2, these at 5.5, Oslo at 8.75\n"
     "The rest joins at «13¦31». That gap is the widest."),
    ("line", "A+B 2\nC+D 3\nboth pairs 5\n+ E 7\nCutting at «6¦4» gives {A,B,C,D} and {E}."),
    ("line", "A + B -> U (2)\nC + D -> V (3)\nU + V -> W (5)\nW + E -> root («7¦49»)"),
    ("divided", "«E¦A» leaves the rest at 17. Then «C and D¦D» split off at 10. "
     "C and «D¦B» part at 3, and the last pair at 2."),
    ("joined", "((A,B),C,(D,E))\nBranches: A 2, B 3, C 5, D 1, E 6\n"
     "Inner branches: 4 above «AB¦DE» and 2 above DE"),
    ("distances", "Oslo is 5 from berlin and «7¦2» from paris. Berlin to paris is 2."),
    ("scaled", "order «A, B¦B, A», C\ncolumn 1: 0, 0.25, 1\ncolumn 2: «1, 0¦0, 1», 0.25"),
    ("widths", "«A¦B» gets 0.76, B gets 0.69, C gets «0.5¦0.67», D 0.67, average «0.65¦0.69»"),
    ("dense", "core object «2¦1»\nonly one cluster: {1, 2, 3}\n«4, 5¦3, 4, 5» are noise"),
    ("line", "A + «B¦Q + B»: 2\nC + D: 3\nAB + CD: 5 (less than DE)\nABCD + E: 7"),
    ("divided", "ABCD | E, diameter = d(A, E) = «17¦10»\nAB | CD: 10\nC | D: 3\nA | B: 2"),
    ("medoids", "Medoids B, D: {A, B} {C, D, E}, cost «12¦14»\n"
     "No other swap helps (next best is A, D with 12)."),
]  # fmt: skip
HARD = [  # these may be left unmarked
    ("cities", "Mad+Rom 1\nBer+Par 2\nthe two pairs 5.5\n+ «Oslo¦Cairo» 8.75\n+ Cairo «13¦8»"),
    ("line", "Order: A+B, C+«D¦E», AB+CD, ABCD+E; heights 2, 3, «5¦10», 7"),
    ("joined", "A-X: 2\nB-X: 3\nC-Y: 5\nD-Z: 1\nE-Z: 6\nX-Y: «4¦2»\nY-Z: 2"),
    ("distances", "Order: Oslo, «Berlin, Paris¦Paris, Berlin»\nD = [0 5 7; 5 0 «2¦7»; 7 2 0]"),
    ("cities", "M = Madrid, R = «Rome¦Oslo», B = Berlin, P = Paris\n"
     "M+R 1\nB+P 2\nMR+BP 5.5\nMRBP+Oslo 8.75\nMRBP+Oslo and Cairo 13"),
]  # fmt: skip
CHOICE = re.compile("«(.*?)¦(.*?)»")


@pytest.mark.parametrize(("task", "text"), TEXTS + HARD)
def test_a_right_text_passes_and_no_slip_in_it_does(task, text):
    correct = stepper.check(TASKS[task], CHOICE.sub(r"\1", text)).correct
    assert correct or (correct is None and (task, text) in HARD)
    for slip in CHOICE.finditer(text):
        wrong = CHOICE.sub(r"\1", text[: slip.start()] + slip[2] + text[slip.end() :])
        assert not stepper.check(TASKS[task], wrong).correct, wrong


@pytest.mark.parametrize("mark", ", .'")
def test_thousands_may_be_grouped(mark):
    tree = stepper.agglomerate(pd.Series([0, 13_656_500, 50_000_000], list("ABC")), "single")
    text = "A + B: 13_656_500\nAB + C: 36_343_500".replace("_", mark)
    assert stepper.check(tree, text).correct
    assert stepper.check(tree, text.replace("13", "14")).correct is False


def test_the_size_of_the_task_settles_what_one_comma_means():
    for scale in (1, 0.001):
        points = pd.Series([0, 13_656, 50_000], list("ABC")) * scale
        tree = stepper.agglomerate(points, "single")
        assert stepper.check(tree, "A + B: 13,656\nAB + C: 36,344").correct


def test_a_height_that_is_not_read_costs_no_mark():
    text = "A + B: 2,0,0\nC + D: 3\nAB + CD: 5\nABCD + E: 7"
    assert stepper.check(TASKS["line"], text).correct is None
