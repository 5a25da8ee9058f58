"""Marking: answer formats, the tolerance rule, follow-through and named mistakes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sampling import share_of

import stepper
from stepper import InputError, check
from stepper.cli.main import main
from stepper.homework.check import instructions, model_answer

FOUR = stepper.dataset("four_points")
TREE = stepper.agglomerate(FOUR, "complete")
SUNSPOTS = stepper.optimal_split(stepper.dataset("sunspots"), 3)
MEANS = stepper.kmeans(pd.Series([0, 2, 3, 10], list("ABCD")), centres=[0, 2])
EM = stepper.mixture(
    [-3, -2.5, -1, 0, 2, 4, 5], means=[-4, 0, 8], variances=[1, 0.2, 3], max_iter=1
)
DIVIDED = stepper.divide(FOUR)
REST = "\n{2,4} + 3: 5.74\n1 + {2,3,4}: 8.12"


@pytest.mark.parametrize(
    "answer",
    [
        [(["2"], ["4"], "√6"), (["3"], ["2", "4"], 5.74), ([1], [2, 3, 4], 66**0.5)],
        [(4, 2, 2.45), (3, 2, 5.74), (1, 2, "8,12")],
        ["2 + 4 at √6", "{2,4} + 3: 5,74", "1 + {2,3,4} = 8.12"],
        TREE.to_linkage(),
        TREE.to_frame(),
        TREE,
        "2 + 4 at √6\n{2,4} + 3: 5,74\n{2,3,4} + 1 at sqrt(66)",
        "2+4: 2,45; {2;4}+3: 5,74; 1+{2;3;4}: 8,12",
        "Complete linkage\n\n1) 2, 4, 2.45\n2) {2,4}, 3, 5.74\n3) 1, {2,3,4}, 8.12.",
        "1\t2\t4\t2,449\n2\t2\t3\t5,745\n3\t1\t2\t8,124",
        "2 + 4 at 2.45, {2, 4} + 3 at 5.74, 1 + {2, 3, 4} at 8.12",
        "2 4 2,45\n2 3 5,74\n1 2 8,12",
        "{2,4} at √6 ≈ 2.45\n{2,3,4} at √33 ≈ 5.74\n{1,2,3,4} at √66 ≈ 8.12",
        "(24) 2.45\n(24)+3 5.74\n(234)-1 8.12",
        "{1} {2} {3} {4}\n{1} {2,4} {3}: 2.45\n{1} {2,3,4}: 5.74\n{1,2,3,4}: 8.12",
        "Krok 1: sloučíme 2 a 4 ve výšce 2,45\nKrok 2: {2; 4} a 3, výška 5,74\nKrok 3: 1 a 2: 8,12",
        "1. Schritt: 2 und 4: 2,45\n2. Schritt: 3 mit {2;4} bei 5,74\n3. Schritt: 1 und 2 (8.12)",
        "łączymy 2 i 4, odległość 2,45\n{2,4} z 3, d = 5,74\n1 i {2,3,4}, d = 8,12",
        "第1步：在2.45处合并2和4\n第2步：｛2，4｝＋3：5.74\n第3步：合并1和{2、3、4}，距离8.12",
        "G5 = {2,4}: 2.45\nG6 = G5 + 3: 5.74\nG7 = G6 + 1: 8.12",
        "2 + 4 -> {2,4} at 2.45\n{2,4} + 3 = max(√13, √33) = √33\n1 + {2,3,4} (8,12)",
        "(2, 4, 2.45)\n([2, 4], 3, 5.74)\n(1, [2, 3, 4], 8.12)",
        "\ufeff2 + 4: 2.4\r\n{2,4} + 3: 5.7\r\n1 + 2: 8.1\r\n{1} {2,3,4}",
        "2 + 4: 2.45\nd(1, {2,4}) = 8.12\nd({2,4}, 3) = √33" + REST,
        "  1 2 3 4\n1 0\n2 √62 0\n3 √45 √13 0\n4 √66 √6 √33 0\n2 + 4: 2.45" + REST,
        "2 + 4: 2.45\n\t{2,4}\t3\n1\t8,12\t6,71\n{2,4}\t\t5,74" + REST,
        {"merges": TREE.to_frame(), "matrices": [TREE.matrix(step).round(2) for step in range(3)]},
    ],
    ids=lambda answer: ascii(answer)[:40] if isinstance(answer, str) else None,
)
def test_a_right_tree_in_any_notation(answer):
    feedback = check(TREE, answer)
    assert (feedback.correct, feedback.score, feedback.first_error) == (True, 1, None), feedback


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("2 + 9: 2.45", "“9” is not one of the objects"),
        ("2 + 4 at banana", "not a number"),
        ("2 + 4: ???", "not a number"),
        ("{2,4 + 3: 5.74", "brackets"),
        ("2 + 3 + 4", "two clusters"),
        ("no idea", "No step"),
    ],
)
def test_an_unreadable_line_is_placed_and_not_marked(line, problem):
    feedback = check(TREE, f"# my answer\n{line}" + REST * (line != "no idea"))
    assert (feedback.correct, feedback.score, feedback.first_error) == (None, None, None)
    assert feedback.line == 2 and problem in feedback.unreadable and line in feedback.unreadable


@pytest.mark.parametrize(
    ("heights", "mistake", "first", "score"),
    [
        (["√6", "√13", "√45"], "wrong-linkage", 2, 1 / 2),
        ([6, 33, 66], "root-forgotten", 1, 5 / 6),
        ([1, 2, 3], "step-as-height", 1, 1 / 3),
        ([1.22, 2.87, 4.06], "halved-heights", 1, 5 / 6),
        ([2, 6, 8], "early-rounding", 1, 2 / 3),
        ([2.45, 5.74, 8], "too-coarse", 3, 5 / 6),
        ([2.45, 3.61, 8.12], "stale-row", 2, 5 / 6),
        ([2.45, 5.47, 8.12], None, 2, 5 / 6),
        ([2.45, 5.76, 8.12], None, 2, 5 / 6),
        ([2.45, 5.74, None], "incomplete", 3, 2 / 3),
        ([2.45], "stopped-early", 2, 1 / 3),
    ],
)
def test_wrong_heights(heights, mistake, first, score):
    feedback = check(TREE, list(zip("431", "222", heights, strict=False)))
    assert (feedback.mistake, feedback.first_error) == (mistake, first)
    assert feedback.score == pytest.approx(score)


def test_levels_give_away_more_and_more():
    feedback = check(TREE, "2 + 4: 2.45\n3 + 2: 5.47\n1 + 2: 8.12")
    assert [step.status for step in feedback.steps] == ["right", "wrong", "follows"]
    assert "5.74" not in feedback.text("hint") + feedback.html("hint")
    assert "No known mistake" in feedback.hint
    assert "max(3.61, 5.74) = 5.74" in feedback.worked and "5.47" in feedback.worked


def test_several_mistakes_that_fit_are_all_named():
    tree = stepper.agglomerate([0, 1, 5], "complete")
    feedback = check(tree, "1 + 2: 1\n1 + 3: 4.5")  # the mean, whichever linkage gave it
    assert feedback.mistake == "wrong-linkage" and "More than one" in feedback.hint
    feedback = check(stepper.agglomerate([0, 2, 6], "single"), "1 + 2: 1\n1 + 3: 2")
    assert feedback.mistake is None and {*feedback.candidates} == {
        "halved-heights",
        "step-as-height",
    }


def test_both_trees_of_a_tie_are_right_by_label_or_by_value():
    tree = stepper.agglomerate([0, 5, 7, 3], "complete")
    assert check(tree, "2+3: 2\n1+4: 3\n1+2: 7") and check(tree, "5+3: 2\n5+7: 4\n0+5: 7")
    assert check(tree, "{1} {2,3,4}", k=2) and check(tree, "{1,4} {2,3}", k=2)
    assert check(tree, "{1} {4} {2,3}", k=2).mistake == "cut-off-by-one"
    assert not check(tree, "{1,2} {3,4}", k=2)


def test_a_short_number_that_hides_a_mistake_is_refused():
    tree = stepper.agglomerate([0, 0.2, 4, 12])  # average ends at 10.6, weighted at 9.95
    assert check(tree, "1+2: 0.2\n1+3: 3.9\n1+4: 10.6")
    assert not check(stepper.agglomerate([0, 1, 4, 12]), "1+2: 1\n1+3: 3.5\n1+4: 10")
    tree = stepper.agglomerate([0, 0.1, 0.25, 12.04])  # 11.923 and 11.89
    assert check(tree, "1+2: 0.1\n1+3: 0.2\n1+4: 11.92")
    assert check(tree, "1+2: 0.1\n1+3: 0.2\n1+4: 11.9").mistake == "too-coarse"


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_tolerance_follows_the_size_of_the_numbers(unit):
    tree = stepper.agglomerate(FOUR * unit, "complete")
    assert check(tree, model_answer(tree))
    assert check(tree, [(2, 4, 6**0.5 * unit), (2, 3, 5.9 * unit)]).first_error == 2
    assert check(tree, [(2, 4, 0), (2, 3, 0), (1, 2, 0)]).first_error == 1


@pytest.mark.parametrize(
    ("first", "second", "scale"), [(2, 24, "increase"), (2, 26, "total"), (4, 48, "squared")]
)
def test_another_ward_scale_is_just_that(first, second, scale):
    feedback = check(stepper.agglomerate([0, 2, 7], "ward"), [(1, 2, first), (1, 3, second)])
    assert feedback.correct and feedback.mistake is None and scale in feedback.where


def test_ward_on_unsquared_distances_is_a_mistake():
    feedback = check(stepper.agglomerate([0, 2, 7], "ward"), [(1, 2, 2), (1, 3, 7.33)])
    assert feedback.mistake == "unsquared-update"


def test_a_wrong_cell_costs_once_and_is_carried_on():
    answer = "2 + 4: 2.45\nd(1, {2,4}) = 8.5\n{2,4} + 3: 5.74\n1 + {2,3,4}: 8.5"
    assert [step.status for step in check(TREE, answer).steps] == ["wrong", "follows", "follows"]


def test_mistakes_before_the_first_matrix():
    r = stepper.dataset("six_point_correlations")
    as_distances = stepper.agglomerate(distances=(r + 1) * (1 - np.eye(6)), linkage="single")
    answer = [(step.left, step.right, step.height - 1) for step in as_distances.steps]
    tree = stepper.agglomerate(correlations=r, linkage="single")
    assert check(tree, answer).mistake == "similarity-as-distance"
    table = np.array([[1, 5, 2, 9], [4, 4, 8, 0], [7, 1, 3, 3], [0, 2, 9, 6]])
    assert (
        check(stepper.agglomerate(table), stepper.agglomerate(table.T)).mistake
        == "table-transposed"
    )


def test_a_tree_of_55_countries():
    records = stepper.dataset("track_records_1984")
    tree = stepper.agglomerate(records, "complete", scale="zscore")
    assert check(tree, model_answer(tree))
    assert (
        check(tree, stepper.agglomerate(records, "single", scale="zscore")).mistake
        == "wrong-linkage"
    )


def test_labels_stay_text():
    names = ["<img src=x onerror=alert(1)>", "=1+1", "a, b {c}", "$x^$"]
    tree = stepper.agglomerate(FOUR.set_axis(names), "complete")
    assert check(tree, model_answer(tree))
    wrong = check(tree, [(names[0], names[1], 7.87)]).html()
    assert "&lt;img" in wrong and "<img" not in wrong + check(tree, "<img src=y> + 1: 2").html()


@pytest.mark.parametrize(
    ("trace", "answer"),
    [
        (DIVIDED, "{1} | {2,3,4}: √66\n3 | 2 4: 5,74\n{2,4} -> {2} {4} at 2.45"),
        (DIVIDED, [([1], [2, 3, 4], 8.12), ([2, 4], [3], 5.74), (2, 4, 2.45)]),
        (MEANS, "{A} {B,C,D}: (0) (5)\n{A,B} {C,D}: 1; 6,5\n{A,B,C} {D}: (5/3) (10), W = 4,67"),
        (MEANS, "{0} {2, 3, 10}\n{0, 2} {3, 10}\n{0, 2, 3} {10}\n{0, 2, 3} {10}"),
        (MEANS, "centres: 0, 2\nA | B C D\nc1 = 0, c2 = 5\nAB | CD\nPass 3: (ABC)(D)"),
        (MEANS, "Cluster 1: {d}\nCluster 2: {a, b, c}\n中心：10，1.67"),
        (MEANS, MEANS.labels),
        (MEANS, [2, 2, 2, 1]),
        (MEANS, [["D"], ["A", "B", "C"]]),
        (MEANS, [[1, 2, 2, 2], [1, 1, 2, 2], [1, 1, 1, 2]]),
        (MEANS, (MEANS.labels, MEANS.centres)),
        (MEANS, {"labels": [1, 1, 1, 2], "centres": [[1.67], [10]], "within_ss": 4.67}),
        (stepper.kmeans([1, 2, 8, 9], centres=[1, 9, 50]), "{1} {2} {3,4}"),
        (stepper.kmeans([0, 2, 3, 10], centres=[0, 2], max_iter=1), "{1} {2,3,4}: 0 5"),
        (
            stepper.kmeans([0, 4, 7], variant="hartigan", partition=[1, 1, 2]),
            "{1,2} {3}: 2 7\n{1} {2,3}",
        ),
        (SUNSPOTS, "(112)(54 38)(28 10 15)"),
        (SUNSPOTS, "112 | 54, 38 | 28, 10, 15: 300,67"),
        (SUNSPOTS, "k=2: (112)(54,38,28,10,15) = 1264\nk=3: (112)(54,38)(28,10,15), L = 301"),
        (SUNSPOTS, "V(2,3) = 128; V(4,6) = 172,67\nL(2,3) = 128\n(1960) (1961-1962) (1963-1965)"),
        (SUNSPOTS, [[112], [54, 38], [28, 10, 15]]),
        (SUNSPOTS, SUNSPOTS.labels),
        (
            SUNSPOTS,
            {
                "labels": [1, 2, 2, 3, 3, 3],
                "table": SUNSPOTS.table().round(2),
                "variation_matrix": SUNSPOTS.variation_matrix(),
            },
        ),
        (stepper.optimal_split([1.5, 2.5, 9], 2), "(1,5 2,5)(9): 0,5"),
        (EM, "π = 0.29, 0.29, 0.42\nμ1 = −2.7, μ2 = −0.4, μ3 = 3.7\nσ² = (0.14, 0.44, 1.53)"),
        (EM, "váhy: 0,42 0,29 0,29\nstřední hodnoty: 3,7 -0,4 -2,7\nrozptyly:\n1,53 0,44 0,14"),
        (
            EM,
            {
                "responsibilities": EM.responsibilities(0).round(3),
                "weights": EM.weights,
                "means": EM.means,
                "variances": EM.covariances,
                "log_likelihood": -14.41,
            },
        ),
        (stepper.standardise([[1, 10], [2, 30], [6, 20]]), "x1 x2\n-0,76 -1\n-0,38 1\n1,13 0"),
        (stepper.standardise(FOUR), stepper.standardise(FOUR).table.round(2).iloc[::-1]),
        (stepper.distances(FOUR), "1 0\n2 7.87 0\n3 6.71 3.61 0\n4 8.12 2.45 5.74 0"),
        (stepper.distances(FOUR), "√62 √45 √66\n√13 √6\n√33"),
        (stepper.distances(FOUR), stepper.distances(FOUR).matrix().round(2)),
        (0.8315, "83,15 %"),
        (6**0.5, "d = √6"),
        (203, "203"),
        (8.9e-6, "0.0000089"),
        ([1.5, 7 / 3], "(1,5; 2,33)"),
        (TREE.cut(k=2), "2 3 4 | 1"),
        (TREE.cut(k=2), "1 2 2 2"),
        ([["a b"], ["c", "d"]], "{c, d} {a b}"),
        ({"DOB", "HUS"}, "hus dob"),
        ("average", " Average."),
    ],
)
def test_right_answers_to_other_tasks(trace, answer):
    feedback = check(trace, answer)
    assert feedback.correct, feedback


@pytest.mark.parametrize(
    ("trace", "answer", "mistake", "first"),
    [
        (DIVIDED, "{1} | {2,3,4}: 66\n3 | 2 4: 33\n2 | 4: 6", "root-forgotten", 1),
        (stepper.divide([0, 1, 10, 13]), "{1} | {2,3,4}: 13", None, 1),
        (stepper.divide([0, 1, 10, 13]), "{1,2,3} | {4}: 13", "splinter-unfinished", 1),
        (stepper.divide([0, 1, 10, 13]), "1 2 | 3 4: 13\n1 | 2: 1\n3 | 4: 3", "not-widest", 2),
        (MEANS, "{A} {B,C,D}", "stopped-early", 2),
        (MEANS, "{A} {B,C,D}: 0 5\n{A,B} {C,D}: 1 6.6\n{A,B,C} {D}", None, 2),
        (SUNSPOTS, "(112)(54 38 28)(10 15)", "cut-off-by-one", 1),
        (SUNSPOTS, "(112)(54 38)(28 10 15): 310", None, 1),
        (stepper.optimal_split([0, 2, 3, 5], 3), "(0 2)(3)(5): 2", "greedy-split", 1),
        (EM, "w: 0.29 0.29 0.42\nm: -2.7 -0.4 3.7\nv: 0.38 0.66 1.24", "sd-for-variance", 3),
        (EM, "w: 0.29 0.29 0.42\nm: -2.7 -0.4 3.7", "incomplete", 3),
        (stepper.standardise(FOUR), stepper.standardise(FOUR, ddof=0).table, "wrong-sd", 1),
        (stepper.distances(FOUR), stepper.distances(FOUR, "cityblock").matrix(), "wrong-metric", 1),
        (0.8312, "0.8253", None, 1),
        (203, "203.004", None, 1),
        (5.7446, "6", "too-coarse", 1),
        (TREE.cut(k=2), "{1} {2,3}", "object-missing", 1),
    ],
)
def test_wrong_answers_to_other_tasks(trace, answer, mistake, first):
    feedback = check(trace, answer)
    assert (feedback.correct, feedback.mistake, feedback.first_error) == (False, mistake, first)
    assert feedback.hint and feedback.worked and feedback.html()


TARGETS = [
    TREE,
    DIVIDED,
    MEANS,
    SUNSPOTS,
    EM,
    stepper.standardise(FOUR),
    stepper.distances(FOUR),
    TREE.cut(k=2),
    2.5,
    [1, 2],
    "yes",
]
PIECES = [
    *"1234AB{}()+|:;,=-√ \n",
    "0",
    "2.45",
    "5,74",
    "1e300",
    "d(",
    "V(",
    "w:",
    "r:",
    "at",
    "112",
]
VALUES = st.recursive(
    st.none() | st.floats() | st.integers(-1, 5) | st.sampled_from(["A", "2", "", "labels"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(
            st.sampled_from(["merges", "matrices", "labels", "centres", "means", "table", 1]), inner
        )
    ),
)


@settings(max_examples=share_of(400))
@given(st.sampled_from(TARGETS), st.data())
def test_any_answer_gets_feedback(target, data):
    model = model_answer(target)
    start = data.draw(st.integers(0, len(model)))
    typo = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
    edited = st.builds(
        lambda new, cut: model[:start] + new + model[start + cut :], typo, st.integers(0, 6)
    )
    feedback = check(target, data.draw(edited | VALUES))
    assert repr(feedback) and feedback.html()
    assert feedback.unreadable or (
        0 <= feedback.score <= 1 and feedback.correct == (feedback.score == 1)
    )


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="only to trees"):
        check(MEANS, "x", k=2)
    with pytest.raises(InputError, match="at most 200 objects"):
        check(stepper.agglomerate(range(201)), "1 + 2: 1")
    with pytest.raises(InputError, match="level"):
        check(TREE, TREE).text("all")


def test_instructions_state_the_conventions():
    text = " ".join(
        instructions(stepper.agglomerate(FOUR, "ward", scale="zscore", ward_height="total"))
    )
    assert all(words in text for words in ("Ward", "n − 1", "total ESS", "tie"))


def test_the_command(tmp_path, capsys):
    sheet, task = tmp_path / "answer.txt", ["check", "four_points"]
    sheet.write_text("2 + 4 at √6" + REST, "utf-8-sig")
    assert main([*task, str(sheet), "--linkage", "complete"]) == 0
    assert main([*task, "--linkage", "single", str(sheet), "--level", "hint"]) == 3
    assert "Complete linkage gives these numbers" in capsys.readouterr().out
    assert main([*task, "-k", "2", "{1} {2,3,4}"]) == 0
    assert main([*task, "2 + 9: 1"]) == 4
    assert main([*task, str(sheet), "--linkage", "complete", "--working", "matrix"]) == 3
    assert main([*task, str(tmp_path / "none.txt")]) == 1


def test_further_digits_that_only_a_mistake_gives_are_wrong():
    """The mean width is 0.629, and the mean of the clusters' means is within its margin."""
    widths = stepper.silhouette([2, 4, 7, 12, 15], [1, 1, 1, 2, 2])
    start = "s = 0.696, 0.737, 0.385, 0.609, 0.719\nmean = "
    assert stepper.check(widths, start + "0.635").mistake == "mean-of-means"
    assert all(stepper.check(widths, start + mean).correct for mean in ("0.629", "0.63", "0.632"))
