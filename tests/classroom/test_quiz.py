"""The quiz that Moodle marks."""

import base64
import re
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from classes import enrolled, put
from moodle import cloze_questions, score

import stepper
from stepper.classroom.assignment import read_assignment
from stepper.classroom.lms.quiz import cloze_bank
from stepper.registry import marked_methods

HEAD = 'version = 1\ntitle = "Quiz"\nseed = "s"\n'
TREE = '[[task]]\nmethod = "agglomerate"\nlinkage = "complete"\ndata = "t.csv"\n'
POINTS = "name,x,y\nA,0,0\nB,1,2\nC,5,0\nD,9,4\n"
LINE = "name,x\nA,0\nB,2\nC,4\nD,11\n"  # B is as near to A as to C


def bank(tasks, table=POINTS, head="", roster="id\n1\n"):
    put("t.csv", table)
    record = enrolled(roster, HEAD + head + tasks)
    return cloze_bank(read_assignment("hw.toml"), record.variants.values())


def question(*arguments, **keywords):
    return next(cloze_questions(bank(*arguments, **keywords).xml()))


def test_a_tree_is_marked_gap_by_gap():
    text, gaps = question(TREE + "points = 3")
    assert score(gaps, ["A + B", "2,24", "B + C", 5, "A + D", 9.8489]) == 1
    assert score(gaps, ["A + B", 2.24, "C + D", 5.66, "A + D", 9.85]) == pytest.approx(2 / 3)
    assert [gaps[1].credit(x) for x in (2.2, 2.23, 2.236, 2, 2.26)] == [1, 0, 1, 0, 0]
    assert sum(gap.weight for gap in gaps) == 300 and "no follow-through" in text


def test_the_value_of_a_known_mistake_has_its_feedback():
    gaps = question(TREE)[1]
    assert "root" in gaps[1].matching(5).feedback
    assert "Single linkage" in gaps[3].matching(4.47).feedback
    assert gaps[3].matching(4.47).credit == 0
    silent = question(TREE, head='feedback = "where"\n')[1]
    assert not any(each.feedback for gap in silent for each in gap.alternatives)


def test_either_way_through_a_tie_is_right():
    tree = question(TREE + 'working = ["matrix"]', LINE)[1]
    assert score(tree, ["A + B", 2, 4, 11, "A + C", 4, 11, "A + D", 11]) == 1
    assert score(tree, ["B + C", 2, 4, 9, "A + B", 4, 11, "C + D", 11]) == 1
    assert tree[0].credit("A + C") == 0


def test_either_cut_that_a_tie_allows_is_right():
    gaps = question(TREE + "k = 3", LINE)[1]
    assert score(gaps, "ACD") == score(gaps, "BBD") == 1 > score(gaps, "BCC")


@pytest.mark.parametrize("exact_tie", ["", "E,30\nF,31\nG,32\n"])
def test_a_tie_that_shows_only_after_rounding_is_left_to_a_person(exact_tie):
    made = bank(TREE, "name,x\nA,0\nB,2.001\nC,4.003\nD,11\n" + exact_tie)
    assert list(made.essays) == ["1"] and not list(cloze_questions(made.xml()))


@pytest.mark.slow
@pytest.mark.parametrize("method", marked_methods())
def test_the_blank_form_is_the_same_whatever_the_answer(method):
    made = bank(f'[[task]]\nmethod = "{method}"\npoints = 2', roster="id\n1\n3\n")
    blanks = set()
    for text, gaps in cloze_questions(made.xml()):
        menus = [[each.text for each in g.alternatives] for g in gaps if g.kind != "NUMERICAL"]
        blanks.add((text.partition("</ul>")[2], str(menus), *(gap.weight for gap in gaps)))
        assert sum(gap.weight for gap in gaps) == 200
    assert len(blanks) == 1 and not made.essays


def test_k_means_asks_for_the_first_round_and_the_last():
    task = '[[task]]\nmethod = "kmeans"\ndata = "t.csv"\nobjects = ["B", "A"]\n'
    gaps = question(task, LINE)[1]
    assert score(gaps, ["B", "B", "B", 5.67, 0, "A", "A", "D", 11, 2]) == 1


def test_q_may_be_divided_as_the_task_allows():
    matrix = ",A,B,C,D\nA,0,5,9,9\nB,5,0,10,10\nC,9,10,0,8\nD,9,10,8,0\n"
    task = '[[task]]\nmethod = "neighbour_joining"\ndistances = "t.csv"\nworking = ["sums"]'
    gaps = question(task, matrix)[1]
    assert score(gaps, [23, 25, 27, 27, "A + B", 2, 3, 3, 4, 4]) == 1
    assert score(gaps, [11.5, 12.5, 13.5, 13.5, "C + D", 4, 4, 2, 3, 3]) == 1


def test_ticking_everything_earns_nothing():
    task = '[[task]]\nmethod = "dbscan"\ndata = "t.csv"\neps = 2\nmin_points = 3\n'
    gaps = question(task + 'working = ["neighbourhoods", "kinds"]', LINE)[1]
    kinds = ["Border", "Core", "Border", "Noise"]
    assert score(gaps, ["AB", "ABC", "BC", "D", *kinds, "A", "A", "A", "Noise"]) == 1
    assert gaps[0].credit("ABCD") == 0


def test_no_text_of_the_tutor_becomes_a_gap_or_markup():
    names = ["=a}~b#c", "%50%<b>\\", "{1:NM:=3} &", "$$x$$ &#125; 它'"]
    table = "name,x\n" + "".join(f"{n},{x}\n" for n, x in zip(names, (0, 1, 4, 11), strict=True))
    text, gaps = question(TREE + 'text = "{#1} {1:SA:=a} @@PLUGINFILE@@"', table)
    assert len(gaps) == 6 and not re.search(r"[{}$@\\]", text)
    assert all(name in unescape(text) for name in names)
    pairs = [f"{names[0]} + {name}" for name in names[1:]]
    assert score(gaps, [pairs[0], 1, pairs[1], 4, pairs[2], 11]) == 1


def test_parts_are_one_question_and_pictures_are_its_files():
    parts = ["points = 2", "choices = 3\nlinkage = 'single'", "text = 'Why?'\nanswer = 'So.'"]
    task = '[[task]]\nmethod = "agglomerate"\n' + "".join(f"[[task.part]]\n{p}\n" for p in parts)
    put("hw.toml", HEAD + task)
    said = stepper.assign("hw.toml", put("roster.csv", "id\n1\n"), quiz=True)
    xml = (said.folder / "tutor/moodle-quiz.xml").read_bytes()
    [(text, gaps)] = cloze_questions(xml)
    assert text.count("<table>") == 1 and gaps[-1].weight == 100 and "for: 1c." in repr(said)
    assert sorted(bool(each.feedback) for each in gaps[-1].alternatives) == [False, True, True]
    files = fromstring(xml).findall("question/questiontext/file")
    assert re.findall('"@@PLUGINFILE@@/(.*?)"', text) == [file.get("name") for file in files]
    assert [fromstring(base64.b64decode(file.text)).tag[-3:] for file in files] == ["svg"] * 3


def test_a_number_in_millions_may_be_rounded_as_the_checker_allows():
    table = "name,x,y\nA,831400000,61200000\nB,825900000,48700000\nC,196300000,22100000\n"
    gaps = question(TREE, table)[1]
    tree = stepper.agglomerate(stepper.read_table("t.csv"), "complete")
    right = [636302459.53, 636302460, 636302000, 636300000, 636000000]
    for height in [*right, 636302100, 638000000, 640000000]:
        is_correct = stepper.check(tree, f"A + B: 13660000\n{{A, B}} + C: {height}").correct
        assert gaps[3].credit(height) == is_correct == (height in right)
    assert gaps[1].credit(13660000) == 1
