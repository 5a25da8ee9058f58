"""Answers that are named numbers: agreement, silhouettes and the cophenetic correlation."""

import numpy as np
import pandas as pd
import pytest
from examples import DOCUMENTS
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import stepper
from stepper import check
from stepper.homework.check import Checker

POINTS = pd.DataFrame([[1, 1], [2, 1], [1, 3], [6, 5], [7, 7], [9, 1]], [*"ABCDEF"], ["x", "y"])
PLACES = ["Salt Lake City", "Brno", "Ústí nad Labem", "Rio", "Łódź", "New York"]
DISTANCES = pd.DataFrame(
    squareform([0.1, 0.65, 0.55, 0.7, 0.6, 0.3]), *[["P1", "P2", "P3", "P4"]] * 2
)


def indices(*asked):
    return stepper.agreement(DOCUMENTS, indices=asked)


def widths(points=POINTS, **asked):
    return stepper.silhouette(points, [1, 1, 1, 2, 2, 3], metric="cityblock", **asked)


MATRIX = stepper.silhouette(distances=DISTANCES, partition=[1, 1, 2, 2])
LINE = stepper.silhouette([0, 2, 10, 12], [1, 1, 2, 2])
TOWNS = widths(POINTS.set_axis(PLACES), only=PLACES[:2])
TREE = stepper.cophenetic(POINTS[:4], "complete", metric="cityblock")
# Model-written answers, each with the mistake in it.
ANSWERS = [
    (indices("rand"), "RI = (20+72)/136 = 0.68", None),
    (indices("rand"), "The Rand index is 0.676.", None),
    (indices("rand"), "0.676", None),
    (indices("rand"), "92/136", None),
    (indices("rand"), "- TP = 20 - FP = 20 - RI = 0.676", None),
    (
        indices("rand"),
        "TP + FP = C(6,2)+C(6,2)+C(5,2) = 40\nTP = 10+6+3+1 = 20, so FP = 20\nFN = 24, TN = 72\n"
        "RI = (TP+TN)/(TP+FP+FN+TN) = 92/136 ≈ 0.68",
        None,
    ),
    (indices("rand"), "a) TP=20 FP=20 FN=24 TN=72\nb) Rand index: 67.6%", None),
    (indices("rand"), "Randův index je 0,676", None),
    (indices("rand"), "Der Rand-Index beträgt 0,68.", None),
    (indices("rand"), "兰德指数为0.676", None),
    (indices("rand"), "a = 20, b = 72, R = (20+72)/136 = 0.676", None),
    (indices("rand"), "f11 = 20, f00 = 72, f01 = 20, f10 = 24\nRand statistic = 0.676", None),
    (indices("rand"), "RI = 20/64 = 0.3125", "only-pairs-together"),
    (indices("rand"), "TP = 20; FP = 24; FN = 20; TN = 72; RI = 0.676", "fp-fn-swapped"),
    (indices("rand"), "TP=40, FP=40, FN=48, TN=144, RI=0.676", "pairs-twice"),
    (indices("purity"), "Purity = (5+4+3)/17 = 12/17 ≈ 0.71", None),
    (
        indices("purity"),
        "purity of cluster 1 = 5/6\npurity of cluster 2 = 4/6\npurity of cluster 3 = 3/5\n"
        "overall purity = 0.706",
        None,
    ),
    (indices("purity"), "purity 0.71", None),
    (
        indices("purity"),
        "Cluster 1: purity = 0.83\nCluster 2: purity = 0.67\nCluster 3: purity = 0.6\n"
        "Total purity = 0.700",
        "not-weighted",
    ),
    (
        indices("entropy"),
        "H1 = 0.65, H2 = 1.25, H3 = 0.97\nH = 6/17*0.65 + 6/17*1.25 + 5/17*0.97 = 0.956 bits",
        None,
    ),
    (
        indices("entropy"),
        "e1 = -(5/6)log2(5/6) - (1/6)log2(1/6) = 0.650\ne2 = 1.252\ne3 = 0.971\n"
        "Total entropy: 0.957",
        None,
    ),
    (indices("entropy"), "entropy = 0.663", "natural-log"),
    (indices("entropy"), "Entropy = 0.288", "log-10"),
    (indices("entropy"), "E = -0.957", "minus-forgotten"),
    (
        indices("nmi"),
        "H(Y) = 1.522\nH(C) = 1.580\nH(Y|C) = 0.957\nI(Y;C) = 0.565\n"
        "NMI = 2*0.565/(1.522+1.580) = 0.364",
        None,
    ),
    (indices("nmi"), "NMI ≈ 0.36", None),
    (indices("nmi"), "NMI = 0.182", "entropies-summed"),
    (
        indices("adjusted_rand"),
        "Expected index = 40*44/136 = 12.94\nMax index = 42\n"
        "Adjusted Rand index = (20-12.94)/(42-12.94) = 0.243",
        None,
    ),
    (indices("adjusted_rand"), "ARI = 0.676", "not-adjusted"),
    (indices(), "Rand 0.68, adjusted Rand 0.24, purity 0.71, entropy 0.96, NMI 0.36", None),
    (
        indices(),
        "| Rand | 0.676 |\n| ARI | 0.243 |\n| Purity | 0.706 |\n| Entropy | 0.957 |\n"
        "| NMI | 0.365 |",
        None,
    ),
    (indices("purity", "entropy"), "Čistota: 0,71; entropie: 0,96\nDěkuji, Jan Novák", None),
    (indices("purity", "rand"), "I get a purity of 0.71 and a Rand index of 0.68", None),
    (widths(only="A"), "a = 1.5, b = 8, s = 0.81", None),
    (
        widths(only="A"),
        "a(A) = (1+2)/2 = 1.5\nb(A) = min(10.5, 8) = 8\ns(A) = (8-1.5)/8 = 0.8125",
        None,
    ),
    (widths(only="A"), "0.81", None),
    (
        widths(only="A"),
        "d(A,B) = 1, d(A,C) = 2, so a = 1.5\nmean distance to cluster 2 = 10.5\n"
        "mean distance to cluster 3 = 8\nb = 8\ns = (b-a)/max(a,b) = 0.81",
        None,
    ),
    (widths(only="A"), "The silhouette coefficient of A is 0.81.", None),
    (widths(only="A"), "a_A=1,5; b_A=8; s_A=0,81", None),
    (widths(only="A"), "s = 1 - a/b = 1 - 1.5/8 = 0.8125", None),
    (widths(only="A"), "a = 1, b = 8, s = 0.875", "itself-counted"),
    (widths(only="A"), "a=1.5 b=9.67 s=0.84", "all-other-clusters"),
    (widths(only="A"), "s = -0.81", "a-minus-b"),
    (widths(only="A"), "s(A) = 0.86", "farthest-cluster"),
    (widths(only="F"), "s = 1", "alone-is-not-zero"),
    (
        widths(cluster=2),
        "Point D:\na = 3\nb = 7\ns = 0.57\nPoint E:\na = 3\nb = 8\ns = 0.625\n"
        "Silhouette of cluster 2 = 0.60",
        None,
    ),
    (widths(cluster=2), "  a b s\nD 3 7 0.57\nE 3 8 0.63\naverage: 0.6", None),
    (widths(cluster=2), "s(D) = 0.57, s(E) = 0.63, s(C2) = 0.60", None),
    (widths(cluster=2), "D: 0.57\nE: 0.63\nmean 0.60", None),
    (
        MATRIX,
        "Point P1: SC = 1 - a/b = 1 - 0.1/((0.65+0.55)/2) = 5/6 = 0.833\n"
        "Point P2: SC = 1 - a/b = 1 - 0.1/((0.7+0.6)/2) = 0.846\nPoint P3: SC = 0.556\n"
        "Point P4: SC = 0.478\nCluster 1 Average SC = (0.833+0.846)/2 = 0.84\n"
        "Cluster 2 Average SC = 0.52\nOverall Average SC = 0.68",
        None,
    ),
    (LINE, "s1 = 0.82, s2 = 0.78, s3 = 0.78, s4 = 0.82, mean = 0.80", None),
    (
        LINE,
        "1: a=2 b=11 s=0.82\n2: a=2 b=9 s=0.78\n3: a=2 b=9 s=0.78\n4: a=2 b=11 s=0.82\n"
        "Mean silhouette width: 0.8",
        None,
    ),
    (
        TOWNS,
        "Salt Lake City: a = 1.5, b = 8, s = 0.81\nBrno: a = 2, b = 7, s = 0.71\nprůměr = 0.76",
        None,
    ),
    (TOWNS, "s(A) = 0.81; s(B) = 0.71; mean = 0.76", None),
    (TREE, "r = 0.978", None),
    (TREE, "The cophenetic correlation coefficient is 0.98", None),
    (TREE, "  A B C D\nA 0 1 3 9\nB 1 0 3 9\nC 3 3 0 9\nD 9 9 9 0\nCPCC = 0.978", None),
    (TREE, "c(A,B) = 1, c(A,C) = c(B,C) = 3, c(A,D) = c(B,D) = c(C,D) = 9\nr = 0.978", None),
    (TREE, "r = 0.956", "r-squared"),
    (TREE, "pair d c\nAB 1 1\nAC 2 3\nAD 9 9\nBC 3 3\nBD 8 9\nCD 7 9\nr = 0.978", None),
    (TREE, "cAB = 1\ncAC = 3\nSdc = 62\nc = 0.978", None),
]


@pytest.mark.parametrize(("trace", "text", "mistake"), ANSWERS, ids=range(len(ANSWERS)))
def test_a_typed_answer_is_read_and_its_mistake_is_named(trace, text, mistake):
    feedback = check(trace, text)
    assert (feedback.correct, feedback.mistake) == (mistake is None, mistake)


def test_a_slip_is_charged_once():
    feedback = check(widths(only="A"), "a = 3, b = 8, s = 0.625", working=["a_and_b"])
    assert feedback.score == pytest.approx(2 / 3)
    counts = "TP = 19\nFP = 21\nFN = 25\nTN = 71\nRI = 0.662"
    assert check(indices("rand"), counts, working=["pairs"]).score == pytest.approx(4 / 5)


def test_a_number_between_the_right_one_and_that_from_a_slip_is_wrong():
    feedback = check(widths(only="A"), "a = 3, b = 8, s = 0.7", working=["a_and_b"])
    assert feedback.score == pytest.approx(1 / 3)


def test_what_is_left_out_or_cannot_be_placed_is_said():
    assert check(indices("rand", "purity"), "RI = 0.676").score == 0.5
    assert "which object" in check(widths(cluster=2), "a = 3, b = 7, s = 0.57").unreadable


def test_python_values_are_answers():
    assert check(indices("rand", "purity"), {"purity": 12 / 17, "rand": 92 / 136}).correct
    assert check(indices("purity"), 12 / 17).correct
    assert all(check(LINE, own).correct for own in (LINE.table, LINE.widths, list(LINE.widths)))
    assert check(widths(only="A"), (1, 8, 0.875)).mistake == "itself-counted"
    z, distances = TREE.tree.to_linkage(), TREE.source.condensed()
    assert check(TREE, cophenet(z, distances), working=["matrix"]).correct
    whole = np.corrcoef(squareform(distances).flat, TREE.matrix.to_numpy().flat)[0, 1]
    assert check(TREE, whole).mistake == "whole-matrix"


@pytest.mark.parametrize("method", ["agreement", "silhouette", "cophenetic"])
def test_all_working_reads_back_and_each_mistake_is_found_again(method):
    trace = stepper.exercise(method, seed=2)
    checker = Checker(trace, working=Checker(trace).parts)
    assert checker.check(checker.model_answer()).correct
    assert checker.check(checker.model_answer() + "\nThank you").correct  # not the printed notation
    wrong = checker.mistaken_answers()
    assert len(wrong) > 4
    for answer in wrong:
        assert answer["message"] in checker.check(answer["text"]).text()


@pytest.mark.parametrize("seed", range(8))
def test_work_that_rounds_at_every_turn_is_right(seed):
    points = np.random.default_rng(seed).integers(10, size=(6, 2))
    found = stepper.cophenetic(points)
    x, y = (own.round(2) - own.round(2).mean().round(2) for own in found.tree.cophenetic_pairs())
    dd, cc, dc = (own.round(2).sum().round(2) for own in (x * x, y * y, x * y))
    text = f"Sdd = {dd}, Scc = {cc}, Sdc = {dc}, r = {dc / np.sqrt(dd * cc):.3f}"
    assert check(found, text).correct

    found = stepper.exercise("agreement", seed=seed, indices="entropy")
    shares = [(row[row > 0] / row.sum()).round(3) for row in found.counts]
    entropies = [-(p * np.log2(p).round(3)).round(3).sum() for p in shares]
    assert check(found, f"{(found.cluster_sizes / found.total).round(3) @ entropies:.3f}").correct


def test_work_with_too_few_decimals_gets_half_the_mark():
    feedback = check(indices("entropy"), "entropy = 0.94")
    assert (feedback.mistake, feedback.score) == ("too-coarse", 0.5)
