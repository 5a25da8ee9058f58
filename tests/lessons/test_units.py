"""Long and tiny numbers: the film's unit, the digits that matter, and answers in that unit."""

import io

import matplotlib
import numpy as np
import pandas as pd
import pytest

import stepper
from stepper.exports.deck import deck_of
from stepper.exports.solution import passages
from stepper.homework.check import Checker
from stepper.homework.predictions import Examiner
from stepper.language.maths import plain
from stepper.language.numbers import Numbers
from stepper.language.words import Words
from stepper.render.drawing import draw
from stepper.render.text import scene_text
from stepper.scene.questions import AskNumber

CLUBS = pd.DataFrame(
    {
        "Revenue": [831.4, 825.9, 801.8, 800.1, 744.0, 682.9, 432.4, 420.0, 267.7, 196.3],
        "Wages": [452.7, 486.1, 617.2, 639.4, 416.3, 428.8, 282.3, 236.2, 111.2, 108.9],
    },
    index=[
        *("Real Madrid", "Manchester City", "Paris Saint-Germain", "Barcelona", "Bayern Munich"),
        *("Liverpool", "Juventus", "Borussia Dortmund", "Napoli", "Ajax"),
    ],
)
RUNS = {
    "distances": stepper.distances,
    "standardise": stepper.standardise,
    "average": lambda table: stepper.agglomerate(table, "average"),
    "ward": lambda table: stepper.agglomerate(table, "ward"),
    "divide": stepper.divide,
    "kmeans": lambda table: stepper.kmeans(table, 2, variant="hartigan"),
    "kmedoids": lambda table: stepper.kmedoids(table, 2),
    "dbscan": lambda table: stepper.dbscan(table, eps=table.iloc[0, 0] / 5, min_points=2),
    "joining": stepper.neighbour_joining,
    "split": lambda table: stepper.optimal_split(table, 2),
    "silhouette": lambda table: stepper.silhouette(table, np.arange(len(table)) // 2),
    "cophenetic": stepper.cophenetic,
    "condition": stepper.tree_condition,
}


def lines(scene):
    return [plain(formula.line) for formula in scene.panels["working"].formulas]


def cells(table):
    found = (table.cell(r, c) for r in range(len(table.rows)) for c in range(len(table.columns)))
    return [plain(cell.value) for cell in found if cell]


@pytest.mark.parametrize("method", RUNS)
def test_a_film_in_its_unit_reads_as_the_film_of_the_short_numbers(method):
    short = CLUBS.iloc[[0, 2, 4, 6, 8]] + 0.03  # no result is then a half, to round either way
    usual = stepper.film(RUNS[method](short))
    for factor, unit in [(1e6, "millions"), (1e-6, "millionths")]:
        film = stepper.film(RUNS[method](short * factor))
        assert film[0].context == f"{usual[0].context} · values in {unit}"
        assert [*map(scene_text, film)] == [*map(scene_text, usual)]


def test_a_percentage_keeps_its_own_unit_beside_a_population():
    table = pd.DataFrame({"People": [1384732, 1455940, 654505], "Jobless": [2.8, 3.2, 3.3]})
    first = stepper.film(stepper.agglomerate(table))[0]
    assert first.context.endswith("distances in thousands")
    assert "(2.8 − 3.2)²" in lines(first)[0]
    assert lines(first)[1].endswith("≈ 71.21·10³")
    assert cells(first.panels["matrix"])[0] == "71.21"


def test_the_data_the_summary_and_chosen_decimals_have_no_unit():
    tree = stepper.agglomerate(CLUBS * 1e6)
    data = stepper.film(tree, opening=True)[0]
    assert "millions" not in data.context
    assert cells(data.panels["data"])[0] == "831400000"
    assert "22264995" in repr(tree)
    assert "millions" not in stepper.film(tree, decimals=0)[0].context
    assert stepper.film(tree, k=2)[-1].context.endswith("values in millions")


@pytest.mark.parametrize("factor", [1e-5, 1e-3, 1, 30, 1e7])
@pytest.mark.parametrize("method", ["average", "divide", "joining", "silhouette", "cophenetic"])
def test_ten_objects_show_their_whole_matrix_at_16_pt(method, factor):
    film = stepper.film(RUNS[method](CLUBS * factor), opening=True)
    first = film[[scene.typical is film[-1].typical for scene in film[:4]].index(True)]
    grid = draw(first).parts["widths" if method == "silhouette" else "matrix"].fit
    assert None not in [*grid.rows, *grid.columns]
    assert grid.size >= 22


def test_a_deck_works_its_first_distance_once():
    _, worked, start = stepper.film(stepper.agglomerate(CLUBS), opening=True)[:3]
    assert lines(worked)[-1].endswith("≈ 33.8")
    assert cells(start.panels["matrix"])[0] == "33.8"
    assert not lines(start)


def test_a_close_call_gets_the_decimals_in_which_it_differs():
    points = [0, 10.004, 30, 40.001]
    for scene in stepper.film(stepper.agglomerate(points))[:2]:  # the question, and its answer
        assert cells(scene.panels["matrix"]) == [
            "10.004",
            "30",
            "40.00",
            "20.00",
            "30.00",
            "10.001",
        ]
    count = stepper.film(stepper.dbscan(points, eps=10, min_points=2))[1]
    assert lines(count)[0] == "d(1, 2) = 10.004 > ε"
    numbers = Numbers(Words("en")).telling_apart(1 / 3, [1 / 3 + 1e-16])  # a tie
    assert numbers.text(1 / 3) == "0.33"


def test_a_small_entry_among_large_ones_keeps_three_digits():
    numbers = Numbers(Words("en")).to_four_digits(1180)
    assert [numbers.text(x) for x in (1180.25, 385.02, 37.24, 0.8512)] == [
        *("1180", "385", "37.2", "0.851")
    ]


@pytest.mark.parametrize("factor", [1e6, 1e-5])
def test_heights_copied_from_the_frames_are_right(factor):
    tree = stepper.agglomerate(CLUBS * factor, "average")
    merges, checker = stepper.film(tree)[-1].panels["matrix"], Checker(tree)
    answer = checker.solution()
    [rows] = answer.values()
    for at, row in enumerate(rows):
        row["height"] = plain(merges.cell(at, 2).value)
    assert checker.mark(answer).correct
    rows[0]["height"] = str(float(rows[0]["height"]) * 1.3)
    assert not checker.mark(answer).correct


@pytest.mark.parametrize("factor", [1e6, 1e-5])
def test_a_mistake_is_named_in_the_frames_unit_too(factor):
    checker = Checker(stepper.agglomerate(CLUBS[:5] * factor, "average"))
    single = stepper.agglomerate(CLUBS[:5] * factor / 10.0**checker.power, "single")
    assert "Single linkage gives" in checker.check(stepper.model_answer(single)).hint


@pytest.mark.parametrize("asked", ["distance", "increase"])
def test_wards_squares_may_be_worked_out_in_millions(asked):
    own = stepper.model_answer(stepper.agglomerate(CLUBS[:5], "ward", ward_height="increase"))
    tree = stepper.agglomerate(CLUBS[:5] * 1e6, "ward", ward_height=asked)
    assert stepper.check(tree, own).correct


def test_a_small_height_needs_only_two_decimals_of_the_unit():
    tree = stepper.agglomerate([100e6, 100.093e6, 900e6], "single")
    marks = [stepper.check(tree, f"1 + 2: {x}\n{{1, 2}} + 3: 800") for x in (0.093, 0.09, 0.08)]
    assert [feedback.correct for feedback in marks] == [True, True, False]


def test_a_large_number_in_a_key_has_no_false_cents():
    split = stepper.optimal_split([12_400_000, 13_150_000, 8_700_000, 9_250_000], 2)
    assert stepper.model_answer(split).endswith(": 432500000000")
    tree = stepper.agglomerate([[0, 0], [5.5e6, 12.5e6]], "ward", ward_height="increase")
    assert stepper.model_answer(tree).endswith(": 93250000000000")


@pytest.mark.parametrize("method", ["average", "kmeans", "split", "kmedoids"])
def test_a_prediction_may_be_in_either_unit(method):
    trace = RUNS[method](CLUBS * 1e6)
    film, examiner = stepper.film(trace), Examiner(trace, Words("en"))
    at = next(at for at, scene in enumerate(film) if isinstance(scene.question, AskNumber))
    question, step = film[at].question, film.steps[at]
    results = [line.split()[-1] for line in lines(film[at])]
    shown = min(results, key=lambda text: abs(float(text) * 1e6 - question.value))
    assert examiner.judge(question, step, shown).right
    assert examiner.judge(question, step, f"{question.value:.2f}").right
    assert not examiner.judge(question, step, f"{float(shown) * 10:.2f}").right


def test_the_cophenetic_frames_of_similarities_say_that_they_show_distances():
    similarities = [[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]]
    film = stepper.film(stepper.cophenetic(stepper.agglomerate(similarities=similarities)))
    assert all("d = 1 − s" in scene.footnote for scene in film)


def test_a_half_is_not_rounded_away():
    numbers = Numbers(Words("en"), exact=True).to_four_digits(1511)
    assert numbers.say(296.5) == "296.5"


@pytest.mark.parametrize("value", [115414250.3, 1.6512e-12, -2.6634e-27])
@pytest.mark.parametrize("language", ["en", "de"])
def test_a_power_of_ten_is_read_as_a_frame_writes_it(value, language):
    numbers, checker = Numbers(Words(language)), Checker(value, language=language)
    text = numbers.scientific(value)
    assert checker.check(text).correct
    assert checker.check(checker.write({"result": [{"result": text}]})).correct
    assert checker.check(numbers.scientific(1.2 * value)).correct is False


def test_a_prediction_needs_no_more_digits_than_its_frame_has():
    tree = stepper.agglomerate(CLUBS, "average")
    question, examiner = stepper.film(tree)[3].question, Examiner(tree, Words("en"))
    assert examiner.judge(question, 1, "178.2").right  # a known mistake gives it too


def test_a_handout_and_a_lone_panel_state_their_unit():
    tree = stepper.agglomerate(CLUBS[:3] * 1e6)
    ideas = [p.scene.idea for p in passages(deck_of(stepper.film(tree, opening=True)))]
    assert ideas[:2] == ["3 objects and 2 variables", "from A to B · values in millions"]
    drawn = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        stepper.figure(tree, "tree").savefig(drawn, format="svg")
    assert "values in millions" in drawn.getvalue()
