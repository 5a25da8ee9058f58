"""Right answers that are put together from the parts which students write, in any mix."""

import random

import pandas as pd
import pytest

import stepper
from stepper.homework.check import Checker

PLANE = pd.DataFrame({"x": [1, 2, 4, 5, 8], "y": [1, 1, 3, 5, 4]}, list("ABCDE"))
LINE = pd.Series([1, 2, 4, 10, 11, 15], list("ABCDEF"))
DATA = "A 1 1\nB 2 1\nC 4 3\nD 5 5\nE 8 4"
SCORES = "A -1.10 -1.01\nB -0.73 -1.01\nC 0 0.11\nD 0.37 1.23\nE 1.46 0.67"

# A trace, and for each part of an answer the ways to write it.
PARTS = {
    "k-means": (
        stepper.kmeans(PLANE, objects=["A", "B"]),
        ["", DATA, "Start: {A, B}", "C1 = {A}, C2 = {B}", "start: (1, 1) (2, 1)"],
        [
            "",
            "A 0 1\nB 1 0\nC 3.61 2.83\nD 5.66 5\nE 7.62 6.71",
            "point d1 d2 cluster\nA 0 1 1\nB 1 0 2\nC 3.61 2.83 2\nD 5.66 5 2\nE 7.62 6.71 2",
        ],
        ["{A} {B,C,D,E}", "{A} {B,C,D,E}: (1,1) (4.75,3.25)", "Round 1: A | BCDE, W = 27.5"],
        ["{A,B} {C,D,E}: (1.5,1) (5.67,4)", "A: 1, B: 1, C: 2, D: 2, E: 2", "Round 2: AB | CDE"],
        ["", "No change, stop.", "Round 3: {A,B} {C,D,E}", "Round 1 had {A} {B,C,D,E}"],
    ),
    "k-means result": (
        stepper.kmeans(PLANE, objects=["A", "B"]),
        ["{A,B} {C,D,E}"],
        ["", "c1 = (1.5, 1), c2 = (5.67, 4)", "overall mean (4, 2.8)"],
    ),
    "tree with cells": (
        stepper.agglomerate(PLANE[:4], "single"),
        ["d(A,B) = 1, d(C,D) = 2.24, d(B,C) = 2.83\nA+B\nC+D"],
        ["AB+CD", "AB+CD: 2.83"],
    ),
    "tree": (
        stepper.agglomerate(PLANE, "single"),
        ["", DATA, "{A} {B} {C} {D} {E}", "d²(A,C) = 13", "d(A,B) = 1, d(B,C) = 2.83"],
        ["A+B: 1", "A + B -> C1 at 1", "1. {A,B} h=1", "{A,B} {C} {D} {E}: 1"],
        ["", "d(AB,C) = min(3.61, 2.83) = 2.83\nd(AB,D) = 5\nd(AB,E) = 6.71"],
        ["C+D: 2.24", "G7 = {C,D}, √5", "2. C, D (2.24)"],
        ["AB+CD: 2.83", "{A,B,C,D} at 2.83", "B + C: 2.83"],
        ["ABCD+E: 3.16", "E joins at 3.16", "all: 3.16"],
        ["", "(((A,B),(C,D)),E)", "Cut at 3: {A,B,C,D} {E}", "At 3: {A,B,C,D} {E}"],
    ),
    "numbered tree": (
        stepper.agglomerate([1, 3, 8, 11, 18], "single"),
        ["1+2: 2", "1+2 -> 6: 2", "1+2 -> G6: 2", "{1,2} at 2", "1 | {1}, {2} | 2"],
        ["3+4: 3", "h=3: {3,4}"],
        ["{1,2}+{3,4}: 5", "(12)(34) 5"],
        ["{1,2,3,4}+5: 7", "5 joins at 7"],
    ),
    "z-scores": (
        stepper.standardise(PLANE),
        ["", DATA, "x: 1 2 4 5 8\ny: 1 1 3 5 4", "A -3 -1.8\nB -2 -1.8\nC 0 .2\nD 1 2.2\nE 4 1.2"],
        ["", "means: 4, 2.8\nsd: 2.74, 1.79"],
        [SCORES],
    ),
    "k-medoids": (
        stepper.kmedoids(LINE, objects=["A", "B"]),
        ["", "start: A, B", "medoids A, B: cost 32"],
        ["", "medoids B, E"],
        ["{A,B,C} {D,E,F}", "{A,B*,C} {D,E*,F}"],
        ["", "cost = 8"],
    ),
    "DBSCAN": (
        stepper.dbscan(pd.Series([1, 2, 3, 7, 20], list("ABCDE")), eps=1, min_points=2),
        ["", "A: 2\nB: 3\nC: 2\nD: 1\nE: 1", "N(A) = {A,B}\nN(B) = {A,B,C}"],
        ["", "core {A,B,C}, border none"],
        ["{A,B,C}", "C1 = {A,B,C}"],
        ["", "noise: D, E"],
    ),
}


@pytest.mark.parametrize("task", PARTS)
def test_no_mix_of_right_parts_is_marked_wrong(task):
    trace, *parts = PARTS[task]
    checker, rng = Checker(trace, working=()), random.Random(0)
    texts = {"\n".join(map(rng.choice, parts)) for _ in range(60)}
    marks = {text: checker.check(text).correct for text in texts}
    assert [text for text in texts if marks[text] is False] == []
    assert sum(map(bool, marks.values())) >= len(texts) / 2
