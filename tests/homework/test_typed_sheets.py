"""Whole sheets with headings, prose and sign-offs: right ones lose nothing, and a slip shows."""

import re
from pathlib import Path

import pandas as pd
import pytest

import stepper
from stepper import check


def table(names, *columns):
    return pd.DataFrame(dict(zip("xy", columns, strict=False)), list(names))


NINE = [2, 9, 3, 2, 10, 8, 9, 11, 13], [11, 4, 12, 0, 6, 13, 3, 9, 12]
FIVE = [6, 8, 2, 7, 9], [2, 9, 7, 7, 2]
SIX = [9, 7, 8, 7, 3, 10], [4, 10, 8, 4, 10, 1]
LINE = table("ABCDEF", [0, 2, 5, 20, 21, 24])
TASKS = {
    "nine": stepper.agglomerate(table("ABCDEFGHI", *NINE), "single"),
    "five": stepper.agglomerate(table("ABCDE", *FIVE), "average"),
    "small": stepper.agglomerate(table("abcde", *FIVE), "average"),
    "late": stepper.agglomerate(table("suvwz", *FIVE), "average"),
    "numbered": stepper.agglomerate(table("12345", *FIVE), "average"),
    "divided": stepper.divide(table("ABCDE", [1, 7, 1, 6, 8], [0, 6, 7, 2, 9])),
    "means": stepper.kmeans(table("ABCDEF", *SIX), objects=["C", "F"]),
    "means-small": stepper.kmeans(table("abcdef", *SIX), objects=["c", "f"]),
    "means-numbered": stepper.kmeans(table("123456", *SIX), objects=["3", "6"]),
    "means-nine": stepper.kmeans(
        table("ABCDEFGHI", [0, 1, 3, 4, 20, 22, 23, 27, 28]), objects=["A", "I"]
    ),
    "split": stepper.optimal_split(table("ABCDEF", [20, 11, 6, 2, 19, 7]), 3),
    "years": stepper.optimal_split(table([*map(str, range(2018, 2024))], [1, 2, 5, 7, 12, 15]), 3),
    "medoids": stepper.kmedoids(LINE, 2),
    "dense": stepper.dbscan(LINE, eps=3, min_points=3),
    "widths": stepper.silhouette(table("ABCD", [0, 2, 10, 14]), partition=[1, 1, 2, 2]),
    "mixture": stepper.mixture(
        table("ABCDE", [0, 13, 6, 4, 9]),
        means=[0, 6],
        variances=[16, 4],
        weights=[0.8, 0.2],
        max_iter=1,
    ),
}
CHOICE = re.compile("«(.*?)¦(.*?)»")
TEXT = Path(__file__).with_name("typed_sheets.txt").read_text("utf-8")
SHEETS = re.findall(r"(?ms)^=== (\S+)( hard)?\n(.*?)(?=^===|\Z)", TEXT)
IDS = [f"{task}-{number}" for number, (task, *_) in enumerate(SHEETS)]


@pytest.mark.parametrize(("task", "hard", "sheet"), SHEETS, ids=IDS)
def test_a_right_sheet_gets_full_marks_or_if_it_is_hard_is_left_unmarked(task, hard, sheet):
    feedback = check(TASKS[task], CHOICE.sub(r"\1", sheet))
    assert feedback.score == 1 or (hard and feedback.score is None and feedback.line), feedback


def test_no_slip_gets_full_marks_and_most_are_marked():
    marks = [
        (check(TASKS[task], CHOICE.sub(r"\2", text)).correct, text) for task, _, text in SHEETS
    ]
    assert [text for correct, text in marks if correct and CHOICE.search(text)] == []
    assert sum(correct is False for correct, _ in marks) > 0.7 * len(marks)


@pytest.mark.parametrize(
    ("task", "sheet"),
    [
        ("years", "(2018 2019)(2020 2021)(2022 2023) «7¦7.5»"),
        ("years", "2018-2019 | 2020-2021 | 2022-2023 («7¦9»)"),
        ("medoids", "Medoid B: A, C, cost 5\nMedoid E: D, F, cost 4\nTotal cost «9¦10»"),
        ("medoids", "medoids B, E\nlabels: [0, 0, «0¦1», 1, 1, 1]"),
        ("dense", "{A, B, C} (core «B¦A») and {D, E, F} (core E)"),
        ("dense", "labels for A to F: 1 1 1 2 2 «2¦-1»"),
        ("dense", "Clusters {A, B, C} and {D, E, F}, core «B¦A» and E."),
    ],
)
def test_a_loosely_written_result_passes_only_if_it_is_right(task, sheet):
    assert check(TASKS[task], CHOICE.sub(r"\1", sheet)).score == 1
    assert not check(TASKS[task], CHOICE.sub(r"\2", sheet)).correct


@pytest.mark.parametrize(
    ("task", "sheet"),
    [
        ("years", "Cut before 2020 and before «2022¦2023»."),
        ("medoids", "A -> B, C -> «B¦E», D -> E, F -> E"),
        ("medoids", "Medoids «B¦C» and E.\nA B 2\nC B 3\nD E 1\nF E 3"),
        ("dense", "All except A, C«, F¦» and D are core. Clusters {A, B, C} and {D, E, F}."),
        (
            "widths",
            "A 1 2 12 0.83\n"
            "B 1 2 10 «0.80¦0.60»\n"
            "C 2 4 9 0.56\n"
            "D 2 4 13 0.69\n"
            "The cluster means are 0.82 and 0.62, and the global mean is 0.72.",
        ),
    ],
)
def test_a_result_that_is_hard_to_read_is_never_misjudged(task, sheet):
    assert check(TASKS[task], CHOICE.sub(r"\1", sheet)).correct is not False
    assert not check(TASKS[task], CHOICE.sub(r"\2", sheet)).correct


@pytest.mark.parametrize("last", ["BG + E: 2.24\nThen I add H: 3.16", "A pak přidáme E: 2,24"])
def test_a_word_that_may_be_an_object_costs_no_mark(last):
    feedback = check(TASKS["nine"], f"B + G: 1\nA + C: 1.41\n{last}")
    assert (feedback.correct, feedback.line) == (None, last.count("\n") + 3)


def test_a_slip_in_a_sentence_is_found_at_its_step():
    feedback = check(TASKS["nine"], "I get BG: 1\nI get AC: 1.41\nI get BGE: 2.83")
    assert (feedback.first_error, feedback.steps[2].given) == (3, "{B, G} + E: 2.83")


def test_a_cluster_of_one_needs_no_braces():
    fit = stepper.kmeans(table("ABCD", [0, 1, 2, 9]), objects=["A", "D"])
    assert check(fit, "{A, B, C} and D").correct
    assert check(fit, "{A, B, D} and C").correct is False
    assert check(fit, "{A, B} and C, D").correct is False
    assert check(fit, "{A, B, C}\nD is alone").correct


def test_objects_may_be_called_as_steps_are():
    names = [f"Student {number}" for number in range(1, 6)]
    tree = stepper.agglomerate(table(names, *FIVE), "average")
    assert check(tree, stepper.model_answer(tree).replace("+", "and")).correct


@pytest.mark.parametrize(
    "form", ["I get {} and {}", "Question 2\nThe 2 clusters are {} {}\nI hope so", "{}\n{}\nBye"]
)
def test_a_cut_may_stand_in_a_sentence(form):
    tree = TASKS["nine"]
    assert check(tree, form.format("{A,B,C,E,F,G,H,I}", "{D}"), k=2).correct
    assert check(tree, form.format("{A,B,C,E,F,G,H,D}", "{I}"), k=2).correct is False


@pytest.mark.parametrize("method", ["agglomerate", "divide", "kmeans"])
def test_labels_may_hold_the_words_of_a_sentence(method):
    names = ["Isle of Man", "Seed bank", "Mover", "Praha 2 sever", "Frýdek a Místek", "Thanks"]
    start = {"objects": [names[2], names[5]]} if method == "kmeans" else {}
    trace = getattr(stepper, method)(table(names, *SIX), **start)
    answer = stepper.model_answer(trace)
    for text in (answer, re.sub(r" [+|] |(?<=\}) (?=\{)", " and ", answer)):
        assert check(trace, text).correct, text
