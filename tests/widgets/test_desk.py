"""The homework desk, in Python and in JupyterLab."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import stepper
from stepper.registry import marked_methods

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "91-check-my-homework.ipynb"
TABLE = "   x  y\nA  1  1\nB  2  3\nC  6  3\nD 10  6"
LINE = "name,x\nA,0\nB,2\nC,3\nD,10"
SLOW = {"timeout": 60_000}


def fill(desk, **fields):
    for name, value in fields.items():
        desk._receive(desk._form, {"name": name, "value": value}, [])


@pytest.fixture
def check(press):
    def pasted(desk, text):
        press(desk._box, "read", text=text)
        press(desk._box, "check")
        return desk.feedback

    return pasted


def test_the_desk_waits_for_a_start_and_then_checks_kmeans_and_em(check):
    desk = stepper.HomeworkDesk(LINE)
    fill(desk, method="kmeans")
    assert desk.trace is None and "start" in desk._box.view["question"]
    fill(desk, centres="0; 2")
    assert check(desk, "{A} {B,C,D}").mistake == "stopped-early"
    fill(desk, method="mixture", means="1; 6", variances="4; 9", weights="0,4; 0,6")
    assert desk.feedback is None and desk.trace.weights_after(0).tolist() == [0.4, 0.6]


def test_the_desk_offers_the_conventions_on_which_books_differ(check):
    desk = stepper.HomeworkDesk(LINE)
    fill(desk, method="kmeans", centres="0, 2", max_iter="1")
    assert check(desk, "{A} {B,C,D}: 0, 5").correct
    fill(desk, variant="macqueen", running_means=True, scale="zscore", ddof=0)
    assert (desk.trace.arguments["running_means"], desk.trace.arguments["ddof"]) == (True, 0)


def test_a_line_that_is_not_understood_is_named_and_the_rest_fills_the_form(press):
    desk = stepper.HomeworkDesk(LINE)
    press(desk._box, "read", text="B + C: 1\nA + <Z>: 2.5")
    assert "Line 2" in desk._box.view["doubts"] and "<Z>" not in desk._box.view["doubts"]
    assert desk._box.answer["merges"][0]["height"] == "1"
    press(desk._box, "read", text="B + C: 8 8/9\nA + <Z>: 2.5")
    assert [desk._box.view["doubts"].count(f"Line {number}") for number in (1, 2)] == [1, 1]


def test_objects_called_by_their_values_keep_those_names_in_the_reply(check):
    desk = stepper.HomeworkDesk("2, 4, 10, 12, 3, 20, 30, 11, 25")
    fill(desk, method="kmeans", begin="objects", objects="2 4")
    assert "their values are (4), (12)" in desk._box.view["question"]
    fill(desk, begin="centres", centres="2; 4")
    assert "20, 30, 11, 25}" in check(desk, "{2,3} {4,10,12,20,30,11,25}: 2.5, 16").worked


def test_a_paste_that_may_hold_labels_or_values_fills_the_form_only_where_that_is_clear(press):
    desk = stepper.HomeworkDesk("2, 4, 10, 12, 3, 20, 30, 11, 25")
    fill(desk, method="kmeans", begin="centres", centres="2; 4")
    press(desk._box, "read", text="{2, 3, 4}")
    assert not desk._box.answer and "labels or their values" in desk._box.view["doubts"]
    press(desk._box, "read", text="{2, 4, 3} {10, 12, 20, 30, 11, 26}")
    assert desk._box.answer["rounds"][0]["clusters"] == [[0, 1, 4]]


def test_too_many_segments_are_told_and_the_answer_outlives_the_correction(check, press):
    desk = stepper.HomeworkDesk("x\n112\n54\n38\n28\n10\n15")
    fill(desk, method="optimal_split")
    hint = check(desk, "(112)(54 38)(28 10 15)").hint
    assert "asks for 2" in hint and "place off" not in hint
    fill(desk, k="3")
    press(desk._box, "check")
    assert desk.feedback.correct


@pytest.mark.parametrize("method", marked_methods())
def test_new_numbers_set_a_whole_task_and_the_students_own_comes_back(method, press, check):
    desk = stepper.HomeworkDesk(TABLE)
    fill(desk, method=method)
    press(desk._box, "fresh")
    assert desk.trace.method == method and len(desk.table) == (2 if method == "agreement" else 5)
    assert check(desk, stepper.model_answer(desk.trace)).correct
    press(desk._box, "fresh")
    assert desk._box.answer == {}
    press(desk._box, "back")
    assert desk.table.loc["D", "x"] == 10 and len(desk.table) == 4


def test_table_options_answer_and_tick_are_kept(open_notebook, check):
    open_notebook("homework")
    desk = stepper.HomeworkDesk()
    fill(desk, text=LINE, linkage="single")
    assert check(desk, "B + C: 1\nA + B: 2\nA + D: 7").correct
    again = stepper.HomeworkDesk()
    assert again.feedback.correct and again._box.text == desk._box.text


def test_homework_is_checked_in_jupyterlab(lab):
    lab.open(NOTEBOOK)
    page = lab.run_all()
    form, box = page.locator(".stepper-workbench"), page.locator(".stepper-answer")
    form.locator("textarea").fill(TABLE)
    form.get_by_label("Linkage").select_option(label="Complete linkage")
    expect(box).to_contain_text("takes the larger", **SLOW)
    box.locator("textarea").fill("A + B at √5\n{A, B} + C at 4\n{A, B, C} + D at 5")
    box.get_by_role("button", name="Check").click()
    expect(box).to_contain_text("Step 2 is the first wrong step", **SLOW)
    expect(box.locator("[data-status=wrong] .form-number").first).to_have_value("4")
    expect(box.get_by_text("Single linkage gives")).to_be_hidden()
    box.get_by_text("Hint").click()
    expect(box.get_by_text("Single linkage gives")).to_be_visible()
    box.get_by_role("button", name="Clear").click()
    expect(box.locator(".form-number").first).to_have_value("")
    box.get_by_role("button", name="Undo clearing").click()
    expect(box.locator(".form-number").first).to_have_value("√5")
    box.get_by_role("button", name="Replay the solution").click()
    expect(page.locator(".stepper-player")).to_be_visible(**SLOW)
    box.get_by_role("button", name="New numbers").click()
    expect(box.locator(".form-row")).to_have_count(4, **SLOW)
    expect(form.locator("textarea")).not_to_have_value(TABLE)
