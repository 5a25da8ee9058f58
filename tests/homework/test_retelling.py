"""A text passes for one right answer, and loses marks only for what it surely says."""

import pandas as pd
import pytest

import stepper

PLANE = pd.DataFrame({"x": [1, 2, 4, 5, 8], "y": [1, 1, 3, 5, 4]}, list("ABCDE"))
LINE = pd.Series([1, 2, 4, 10, 11, 15], list("ABCDEF"))
TASKS = {
    "tree": stepper.agglomerate(PLANE, "single"),
    "divided": stepper.divide(pd.Series([1, 2, 5, 11, 18], list("ABCDE"))),
    "means": stepper.kmeans(PLANE, objects=["A", "B"]),
    "medoids": stepper.kmedoids(LINE, objects=["A", "B"]),
    "dense": stepper.dbscan(pd.Series([1, 2, 3, 7, 20], list("ABCDE")), eps=1, min_points=2),
    "split": stepper.optimal_split(stepper.dataset("sunspots"), 3),
    "matrix": stepper.distances(PLANE[:4].reset_index(drop=True)),
    "widths": stepper.silhouette(LINE, [1, 1, 1, 2, 2, 2]),
    "scaled": stepper.standardise(PLANE),
    "mixture": stepper.mixture([1, 2, 4, 6, 7], means=[2, 5], variances=[4, 4], max_iter=1),
    "numbered": stepper.agglomerate([1, 3, 8, 11, 18], "single"),
    "rounds": stepper.kmeans([[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]], objects=[1, 2]),
    "symbols": stepper.kmeans(PLANE.set_axis(list("WXSLJ")), objects=["W", "X"]),
    "decimals": stepper.optimal_split([0.1, -0.1, 1.2, 1.0, -0.6], 3),
    "halved": stepper.agglomerate(
        distances=stepper.read_matrix("a 0\nb 4 0\nc 10 10 0"), linkage="average", halve=True
    ),
    "joined": stepper.neighbour_joining(
        distances=stepper.read_matrix("A 0\nB .3 0\nC .5 .6 0\nD .7 .8 .6 0")
    ),
}
MERGES = "A+B: 1\nC+D: 2.24\nAB+CD: 2.83\nABCD+E: 3.16"
X, Y = "-1.10 -0.73 0 0.37 1.46", "-1.01 -1.01 0.11 1.23 0.67"
SHARES = "r1: .87 .75 .41 .13 .07", "r2: .13 .25 .59 .87 .93"
ROUNDS = "{A} {B,C,D,E}: (1, 1) (4.75, 3.25)\n{A,B} {C,D,E}: (1.5, 1) (5.67, 4)\n"
OLD_CENTRES = "c1=(1,1), c2=(4.75,3.25) -> {A,B} {C,D,E}\nc1=(1.5,1), c2=(#,4) -> {A,B} {C,D,E}"
CUTS = "I tried:\n(112)(54)(38 28 10 15): 482.75\n(112)(54 38)(28 10 15): 300.67\n"
WIDTHS = "A: 0.82\nB: 0.85\nC: 0.69\nD: 0.61\nE: 0.71\nF: 0.64\nmean = 0.72\n"
ESTIMATES = "w: .45 .55\nm: 2.37 5.31\nv: 2.70 3.34"


@pytest.mark.parametrize(
    ("task", "text", "rival"),
    [
        ("tree", MERGES.replace("2.83", "2.83{}"), " or 3.61"),
        ("tree", MERGES.replace("2.83", "2.83{}"), " 3.61 5.66"),
        ("tree", MERGES.replace("2.83", "2.83{}"), " (or 5.66)"),
        ("tree", MERGES.replace("2.83", "2.83{}"), ",4,5"),
        ("tree", MERGES + "{}", "\nCorrection: the last height is 4.12"),
        ("tree", "First A and B at 1, C and D at 2.24, then these at 2.83{}. E at 3.16.", ", 5"),
        ("divided", "ABC | DE: 17{}\nD | E: 7\nAB | C: 4\nA | B: 1", " or 6"),
        ("means", "{}AB | CDE", "A | BCDE or "),
        ("means", "A | BCDE\nAB | CDE{}", "\nFinal answer: A | BCDE"),
        ("means", "AB | CDE\nW = 11.17{}", " or 10.67"),
        ("medoids", "ABC | DEF, medoids B and E{}", " or D"),
        ("medoids", "ABC | DEF, medoids B, E, cost 8{}", " or 9"),
        ("split", "{}(112)(54 38)(28 10 15)", "(112)(54 38 28)(10 15)\n"),
        ("matrix", "d12=1, d13=3.61, d14=5.66, d23=2.83, d24=5, d34=2.24{}", ", d43=5"),
        ("mixture", ESTIMATES + "{}", " or 1.64 1.83"),
    ],
)
def test_a_second_answer_does_not_pass(task, text, rival):
    assert stepper.check(TASKS[task], text.format("")).correct
    assert not stepper.check(TASKS[task], text.format(rival)).correct


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ("tree", MERGES + "\n{A,B} {C,D} {E}", MERGES + "\n{A,B} {C,D}"),
        ("tree", MERGES + "\nSo we keep ABCD and E.", MERGES + "\nSo we keep AB and CDE."),
        ("tree", "unimos A con B altura 1" + MERGES[6:], "unimos A con B altura 1.5" + MERGES[6:]),
        ("means", "{{A, B}, {C, D, E}}", "{{A, B, C}, {D, E}}"),
        ("means", "{A} {B,C,D,E} W = 27.5\n{A,B} {C,D,E}", "{A} {B,C,D,E} W = 72.5\n{A,B} {C,D,E}"),
        ("means", "A, B\n{A} {B,C,D,E}\n{A,B} {C,D,E}", "A, B\n{A} {B,C,D,E}\n{A,B,C} {D,E}"),
        ("split", "1960, 1961-1962, 1963-1965", "1960, 1961-1963, 1964-1965"),
        ("matrix", "1\n3.61 2.83\n5.66 5 2.24", "1\n3.61 2.83\n5.66 6 2.24"),
        ("medoids", "{A,B*,C} {D,E*,F}", "{A*,B,C} {D*,E,F}"),
        ("medoids", "{A, **B**, C} {D, **E**, F}", "{A, **B**, C} {**D**, E, F}"),
        ("scaled", f"y: {Y}\nx: {X}", f"x: {Y}\ny: {X}"),
    ],
)
def test_a_plain_text_is_marked_either_way(task, right, wrong):
    assert [stepper.check(TASKS[task], text).correct for text in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("tree", MERGES.replace("C+D", "C+C")),
        ("tree", MERGES.replace("+E", "+C")),
        ("tree", MERGES.replace("ABCD+E", "{A,B,C,D,E} + {E}")),
        (
            "means",
            "From (1, 1), (4.75, 3.25): {A,B} {C,D,E}\nFrom (1.5, 1), (5.67, 4): {B} {C,D,E}",
        ),
        ("tree", MERGES + "\n2 clusters: {A,B} {C,D} {E}"),
        *(("means", f"AB | CDE: ({x}, 1) (5.67, 4)") for x in ["2½", "2 1/2", "1⅓", "1.(6)"]),
        ("means", "{A,B} {C,D,E}: (1.5,1) (5.67,4) (3,3)"),
        ("medoids", "{A,B,C} {D,E,F}; medoids 4 and 10"),
        ("split", CUTS + "so the best is 1960, 1961-1962, 1963-1965 with 482.75"),
        ("tree", "A+B: 1\nC+D: 2.24\nA and D merge at 5.66\nThese two at 2.83\nE joins at 3.16"),
        ("widths", WIDTHS.replace("A: 0.82", "A: 9.3/11.5 = 0.818")),
        ("matrix", "0 1 3.61 5.66\n1 0 2.83 5\n3.61 2.83 0 2.24\n5.66 2.24 5 0"),
        ("matrix", "1 1 3.61 5.66\n1 1 2.83 5\n3.61 2.83 1 2.24\n5.66 5 2.24 1"),
    ],
)
def test_the_right_numbers_do_not_cover_for_a_wrong_statement(task, text):
    assert not stepper.check(TASKS[task], text).correct


@pytest.mark.parametrize("start", ["Start: {A} {B}", "C1 = {A}, C2 = {B}", "{A} {B}: (1,1) (2,1)"])
def test_a_table_below_the_starting_objects_is_of_the_first_round(start):
    text = f"{start}\nA 0 1\nB 1 0\nC 3.61 2.83\nD 5.66 #\nE 7.62 6.71\n{ROUNDS}"
    marked = [stepper.check(TASKS["means"], text.replace("#", x)).correct for x in ("5", "5.5")]
    assert marked == [True, False]


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("means", "{A,B}: W = 0.5\n{C,D,E}: W = 10.67"),
        ("means", "{A,B} {C,D,E}: x = 1.5, 5.67; y = 1, 4"),
        ("means", "Final: {A,B} {C,D,E}\n(first round was {A} {B,C,D,E})"),
        ("tree", MERGES.replace("+", "-") + "\n{A, B, C, D} ✓"),
        ("means", "{A,B} and the rest"),
        *(("means", ROUNDS + x) for x in ["{A,B} is compact.", "C2 = {C,D,E}", "{E} is far away"]),
        ("means", "The larger group is {C,D,E}.\n" + ROUNDS),
        *(("means", f"AB | CDE: (1.5, 1) ({x}, 4)") for x in ["5 2/3", "5⅔", "5.(6)", "5.6\u0305"]),
        ("means", "{A,B} {C,D,E}: (1.5,1) (5 2/3,4)"),
        ("divided", "A | B: 1\nAB | C: 4\nD | E: 7\nABC | DE: 17"),
        *(
            ("medoids", x)
            for x in ["A B C, D E F", "A B C   D E F", "A B C • D E F", "A-B-C D-E-F"]
        ),
        *(("medoids", x) for x in ["A-B-C | D-E-F", "A/B/C, D/E/F", "**A, B, C**, **D, E, F**"]),
        ("dense", "{A,B,C}\n{D,E} belong to no cluster"),
        ("mixture", "\n".join([*SHARES[::-1], ESTIMATES])),
        ("mixture", ESTIMATES.replace("2.70 3.34", "1.642^2 1.827^2")),
    ],
)
def test_a_right_answer_in_an_unusual_form_costs_no_mark(task, text):
    assert stepper.check(TASKS[task], text).correct is not False


@pytest.mark.parametrize(
    ("task", "text", "right", "other"),
    [
        ("means", "A 1\nB 1\nC 2\nD 2\nE 2\ncentre x y\n1 1.50 1.00\n2 # 4.00", "5.67", "4.75"),
        ("means", "A: 1, B: 1, C: 2, D: 2, E: 2\nx = 1.5, y = 1\nx = 5.67, y = #", "4", "1.5"),
        ("means", ROUNDS + "So {C,D,E} has the centre (#, 4).", "5.67", "4.75"),
        ("split", CUTS + "so the best is (112)(54 38)(28 10 15) with #", "300.67", "482.75"),
        ("widths", WIDTHS + "So the average silhouette is #.", "0.72", "0.61"),
    ],
)
def test_a_result_is_not_right_because_the_working_has_its_number(task, text, right, other):
    assert stepper.check(TASKS[task], text.replace("#", right)).correct
    assert not stepper.check(TASKS[task], text.replace("#", other)).correct


@pytest.mark.parametrize(
    ("task", "text", "right", "wrong"),
    [
        ("tree", "A+B -> I: 1\nC+D -> II: 2.24\nI+# -> III: 2.83\nIII+E: 3.16", "II", "E"),
        ("tree", "Exercise 3.2\n" + MERGES.replace("2.83", "#"), "2.83", "3.61"),
        ("numbered", "1+2 = 2\n3+4 = 3\n12+34 = #\n1234+5 = 7", "5", "6"),
        ("rounds", "1 {1,3} {2,4,5,6}\n2 {1,2,3} {4,5,6}#", "", " {9}"),
        ("symbols", "{W} {X,S,L,J}\n{W,X} {S,L,J}\nW is #", "11.17", "10.67"),
        ("means", OLD_CENTRES, "5.67", "5"),
        ("tree", MERGES[:-13] + "\nd(AB,E) = 6.71\nd(ABCD,E) = #", "3.16", "6.71"),
        ("symbols", "W: 1, X: 1, S: #, L: 2, J: 2", "2", "1"),
        ("decimals", "0.1, -0.1 | 1.2# -0.6", ", 1.0 |", " | 1.0,"),
        ("medoids", "#: {A,B,C}  E: {D,E,F}", "B", "A"),
        ("medoids", "#: {D,E,F}", "B: {A,B,C}  E", "E: {A,B,C}  B"),
        ("medoids", "#: {A,B,C}  E: {D,E,F}\nmedoids B and E", "B", "A"),
        ("split", CUTS + "so (112)(54 38)(28 10 15) with the sum #", "300.67", "482.75"),
        ("tree", "h=1: {A,B}\nh=2.24: {C,D}\nh=2.83: {#,B,C,D}\nh=3.16: {A,B,C,D,E}", "A", "C"),
        ("divided", "ABC and # part at 17. Then D, E at 7; AB, C at 4; the last at 1.", "DE", "E"),
        ("halved", "1 a b 2\n2 a b c #", "5", "10"),
        ("joined", "A with B, C with D: A 0.1; B 0.2; C 0.2; D 0.4; inner edge #", "0.2", "0.1"),
    ],
)
def test_names_and_numbers_are_told_from_what_looks_like_them(task, text, right, wrong):
    assert stepper.check(TASKS[task], text.replace("#", right)).correct
    assert not stepper.check(TASKS[task], text.replace("#", wrong)).correct


def test_a_numbered_centre_belongs_to_the_cluster_of_its_number():
    text = "C1 = {%s}, C2 = {%s}\nm1 = (1.5, 1), m2 = (5.67, 4), not moving"
    assert stepper.check(TASKS["means"], text % ("A,B", "C,D,E")).correct
    assert not stepper.check(TASKS["means"], text % ("C,D,E", "A,B")).correct


def test_a_row_of_the_first_matrix_is_not_taken_for_the_merges():
    text = "d(1, 2) = 2\nd(1, 3) = 7\nd(1, 4) = 10\nd(1, 5) = 17"
    assert stepper.check(TASKS["numbered"], text).correct is None


def test_branches_that_are_asked_for_may_be_told_in_sentences():
    text = "First a and b join at 2, with branches of 2. Then c joins at 5, on a branch of 5. "
    text += "The inner branch is {}."
    assert stepper.check(TASKS["halved"], text.format(3), working=None).correct
    assert not stepper.check(TASKS["halved"], text.format(5), working=None).correct


def test_centres_that_cannot_be_placed_leave_the_clusters_in_the_form():
    feedback = stepper.check(TASKS["means"], "A: 1, B: 1, C: 2, D: 2, E: 2\nx = 5.67, y = 1.5")
    assert (feedback.correct, feedback.reading) == (None, "{A, B} {C, D, E}")


def test_digits_that_are_run_together_are_objects_and_not_starting_centres():
    assert stepper.check(stepper.kmeans([0, 2, 9, 10], centres=[0, 9]), "(12) (34)").correct


def test_the_last_criterion_alone_is_about_the_final_centres():
    text = "{A} {B,C,D,E}%s\n{A,B} {C,D,E}: W = %s"  # about (1, 1) and (4.75, 3.25), W is 15.88
    assert stepper.check(TASKS["means"], text % ("", "11.17")).correct
    assert stepper.check(TASKS["means"], text % (": W = 78", "15.88")).correct
    assert stepper.check(TASKS["means"], text % ("", "15.88")).correct is False
    one_round = stepper.kmeans([0, 2, 10], centres=[0, 10], max_iter=1)
    assert stepper.check(one_round, "{1, 2} {3}: W = 4").correct
    assert not stepper.check(
        stepper.kmeans([0, 2, 10], centres=[0, 10]), "{1, 2} {3}: W = 4"
    ).correct


@pytest.mark.parametrize("text", ["h = 3: {A,B,C,D}, {E}", "Cut at height 3: {A,...,D} {E}"])
def test_a_cut_may_name_its_height(text):
    assert stepper.check(TASKS["tree"], text, height=3).correct


def test_a_total_that_is_asked_for_must_stand_alone():
    text = "(112)(54 38)(28 10 15): 128 / 172.67 / 300.67 / 356.5"
    assert not stepper.check(TASKS["split"], text, working=None).correct


def test_a_cut_by_points_may_have_decimal_commas_and_loses_no_cluster():
    tree = stepper.agglomerate([[0, 0], [1, 0.5], [7, 7]], "single")
    assert stepper.check(tree, "{(0; 0); (1; 0,5)} {(7; 7)}", k=2).correct
    assert stepper.check(tree, "{(0; 0); (1; 5)} {(7; 7)}", k=2).correct is None
