"""Parts, matrices, multiple choice, tasks in the tutor's own words, and LaTeX."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from classes import enrolled, kinds, page, put, recorded, serving, totals
from consumers import compiled
from playwright.sync_api import expect
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

import stepper
from stepper import InputError, assign, grade
from stepper.classroom.assignment import read_assignment
from stepper.classroom.variants import drawn_items
from stepper.homework.check import Checker, given_table
from stepper.homework.choices.answers import lineup_for
from stepper.homework.exercises import Dice

HEAD = 'version = 1\ntitle = "Exam"\nseed = "s"\n'
MANUAL = (Path(__file__).parents[2] / "docs/papers.md").read_text("utf-8")
EXAM = re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1]
TREE = '[[task]]\nmethod = "agglomerate"\n'
PART = "[[task.part]]\n"


def items(tasks, student="1"):
    return drawn_items(read_assignment(put("hw.toml", HEAD + tasks)), student)


def test_parts_share_a_matrix_and_are_marked_apart():
    record = enrolled("id\n1\n", EXAM)
    plan, variant = read_assignment("hw.toml"), recorded().variants["1"]
    assert plan.labels == ["1a", "1b", "1c", "1d", "2", "3"]
    parts = [variant.item(task, plan) for task in plan.questions[0]]
    assert all(part.statement.table == parts[0].statement.table for part in parts)
    matrix = squareform(given_table(parts[0].trace))
    for part, rule in zip(parts, ["single", "complete"], strict=False):
        assert part.trace.heights == pytest.approx(linkage(matrix, rule)[:, 2])
    a, _, c, _, choice, _ = record.variants["1"].expected
    wrong = int(choice) % 4 + 1
    put("1.txt", f"Task 1\na) {a}\nb) ?\nc) {c}\nd) It chains.\nTask 2\n{wrong}\nTask 3\nfalse.")
    graded = grade("hw.toml", "1.txt")
    assert [task.points for task in graded.results[0].tasks] == [3, 0, 1, None, 0, 1]
    assert kinds(graded) == [("1", 2, "blank"), ("1", 4, "words")]
    mistake = variant.item(plan.tasks[4], plan).options[wrong - 1].mistake
    assert graded.results[0].tasks[4].feedback.mistake == mistake


def test_parts_on_one_method_have_one_start():
    mean, median = items(
        f'[[task]]\nmethod="kmeans"\nmetric="cityblock"\n{PART * 2}update="median"'
    )
    assert mean.trace.arguments["objects"] == median.trace.arguments["objects"]


@pytest.mark.parametrize("method", ["divide", "dbscan", "kmedoids", "silhouette"])
def test_a_fresh_matrix_keeps_the_triangle_inequality(method):
    d = given_table(stepper.exercise(method, seed=1, given="distances")).to_numpy()
    assert (d == d.T).all() and (d[:, None] <= d[:, :, None] + d).all() and not (d % 1).any()


@pytest.mark.slow
def test_one_dendrogram_is_right_and_its_place_tells_nothing():
    places = Counter()
    for student in range(12):
        [item] = items(TREE + 'given = "distances"\nobjects = 5\nchoices = 3', str(student))
        right = squareform(cophenet(linkage(squareform(given_table(item.trace)), "average")))
        trees = [np.zeros((5, 5)) for _ in item.options]
        for tree, option in zip(trees, item.options, strict=True):
            for left, other, height in option.value:
                tree[np.ix_(left, other)] = tree[np.ix_(other, left)] = height
        [found] = [at for at, tree in enumerate(trees, 1) if np.allclose(tree, right, atol=0.01)]
        assert item.expected == str(found)
        assert all(abs(a / a.max() - b / b.max()).max() > 0.149 for a, b in combinations(trees, 2))
        places[found] += 1
    assert len(places) == 3


@pytest.mark.parametrize("method", ["kmeans", "optimal_split"])
def test_the_right_partition_may_have_any_rank_in_likeness(method):
    ranks = set()
    for seed in range(24):
        lineup = lineup_for(Checker(stepper.exercise(method, seed=seed % 4), working=()))
        options = lineup.options(4, Dice(f"{seed}"))
        if options is None:  # no known mistake changes this table's clusters
            continue
        totals = [sum(lineup.difference(a.value, b.value) for b in options) for a in options]
        [own] = [total for total, each in zip(totals, options, strict=True) if not each.mistake]
        ranks.add(sum(total < own for total in totals))
    assert ranks == {0, 1, 2, 3}


def test_no_tree_that_a_tie_allows_is_a_wrong_option():
    put("t.csv", "name,x\nA,0\nB,2\nC,4\nD,11\nE,16\n")
    [item] = items(TREE + 'data = "t.csv"\nlinkage = "complete"\nchoices = 3')
    heights = [[height for *_, height in option.value] for option in item.options]
    assert heights.count([2, 4, 5, 16]) == 1


@pytest.mark.parametrize("task", ['"mixture"', '"mixture"\nvariables = 2', '"dbscan"'])
def test_the_sheet_is_the_same_whichever_option_is_right(task):
    [item] = items(f"[[task]]\nchoices = 3\nmethod = {task}")
    marks = [option[1:] for option in item.options]
    others = [o._make([o.value, *marks[at - 1]]) for at, o in enumerate(item.options)]
    other = type(item)(item.task, item.trace, item.words, others, item.source)
    assert other.expected != item.expected
    assert (other.statement.html(), other.statement.form) == (
        item.statement.html(),
        item.statement.form,
    )


def test_own_choices_that_are_numbers_and_a_corrected_answer():
    task = HEAD + '[[task]]\ntext = "How many?"\nchoices = ["2", "3", "more"]\nanswer = "{}"'
    enrolled("id\n1\n2\n3\n", task.format("3"))
    for student, answer in enumerate(["2", "More", "not 2"], 1):
        put(f"in/{student}.txt", answer)
    assert totals(grade("hw.toml", "in"))[::2] == [0, None]
    put("hw.toml", task.format("2"))
    assert totals(grade("hw.toml", "in"))[::2] == [1, None]
    put("hw.toml", task.format("more"))
    assert totals(grade("hw.toml", "in")) == [0, 1, None]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ('[[task]]\ntext = "Why?"', "Name a method"),
        ('[[task]]\nanswer = "So."', "needs a text"),
        ('[[task]]\ntext = "?"\nchoices = ["a", "b"]\nanswer = "c"', "answer"),
        ('[[task]]\ntext = "?"\nchoices = ["a", "A"]\nanswer = "a"', "each of them once"),
        (f"{TREE}points = 4\n{PART}", "its own points"),
        (f"{TREE}{PART}objects = 4", "Part a: All parts share one table"),
        (f'{TREE}linkge = "single"\n{PART}', "'linkge'"),
        (f'{TREE}given = "distances"\n{PART}{PART}method = "kmeans"', "For kmeans, given"),
        ('[[task]]\nmethod = "agreement"\nchoices = 4', "not for agreement"),
        (f'{TREE}data = "four_points"\nk = 3\nchoices = 6', "fewer choices"),
    ],
)
def test_what_cannot_be_set_is_refused(task, message):
    with pytest.raises(InputError, match=message):
        items(task)


@pytest.mark.slow
def test_a_paper_from_the_offline_form_through_the_review(browser):
    assign(put("hw.toml", EXAM), put("roster.csv", "id\n1\n"))
    words = "b) it chains\n# 1 <b>reason</b>\nTask 2"
    with browser.new_context(offline=True) as home:
        form = home.new_page()
        form.goto(Path("hw/hand-out/1/1.html").resolve().as_uri())
        assert form.locator(".given").count() == 5
        assert (
            form.locator("img").evaluate_all("all => all.filter(i => i.naturalWidth).length") == 4
        )
        form.get_by_role("textbox", name="Your answer").fill(words)
        form.reload()
        form.get_by_role("radio", name=f"Option {recorded().variants['1'].expected[4]}").check()
        form.get_by_role("radio", name="False").check()
        text = form.locator("#text").input_value()
    assert grade("hw.toml", put("1.txt", text)).results[0].tasks[4].points == 1
    grade("hw.toml", put("1.txt", text.replace("[Task 2]\n", "[Task 2]\nI would say ")))
    with serving() as server, browser.new_page() as tutor:
        tutor.goto(server.url)
        expect(tutor.locator("h2")).to_have_text("1 · Task 1d")
        expect(tutor.locator(".work")).to_contain_text("one near pair is enough")
        tutor.keyboard.type("1.5\n")
        expect(tutor.locator("h2")).to_have_text("1 · Task 2")
        tutor.get_by_role("button", name="Start from the key").click()
        expect(tutor.locator(".points")).to_have_value("1")
        tutor.keyboard.press("Enter")
        expect(tutor.locator("h2")).to_have_text("Nothing is waiting.")
    assert totals(grade("hw.toml")) == [3.5] and "# 1 &lt;b&gt;reason" in page("1")


@pytest.mark.slow
def test_the_latex_compiles_prints_every_name_and_keeps_the_tutors_edits():
    names = ["北京", "Žďár", "&%_$#", r"\input{x}"]
    rows = (f"{name},{x}\n" for name, x in zip(names, (0, 2, 5, 13), strict=True))
    put("t.csv", "name,x\n" + "".join(rows))
    parts = f'{PART}working = ["matrix"]\n{PART}choices = 2\n{PART}text = "[?]"\nanswer = "Tak."'
    put("hw.toml", f'{HEAD}language = "cs"\n{TREE}data = "t.csv"\n{parts}')
    folder = assign("hw.toml", put("roster.csv", "id\nA\n"), latex=True).folder / "tutor/latex"
    paper, solutions = (
        "".join(compiled(folder / kind / "A.tex")[1]) for kind in ("papers", "solutions")
    )
    assert all(name in paper.replace(" ", "") for name in names) and "Možnost 2" in paper
    assert all(text in solutions and text not in paper for text in ("10,67", "Tak."))
    edited = put(folder / "papers/A.tex", "my own")
    assign("hw.toml", "roster.csv", latex=True)
    assert edited.read_text() == "my own"
