"""A lesson's exercise, in Python and across a restart of JupyterLab."""

import re

import nbformat
import pytest
from jupyterlab_driver import Lab, serving
from playwright.sync_api import expect

import stepper
from stepper.homework.check import Checker

TREE = stepper.agglomerate(stepper.dataset("four_points"), "complete")
SLOW = {"timeout": 30_000}


def still(exercise):
    return exercise._repr_mimebundle_()[0]["text/html"]


def test_an_exercise_reads_without_a_kernel_and_keeps_text_as_text():
    exercise = stepper.Exercise("Is <b> bold?", TREE, hint="Take the <i>larger.")
    shown, _, folded = still(exercise).partition("<details")
    assert "&lt;b&gt;" in shown and "5.74" not in shown and "<i>" not in still(exercise)
    assert "larger." in folded and "{2, 4} + 3: 5.74" in folded
    assert exercise.check("2 + 4: 6\n2 + 3: 33\n1 + 2: 66").mistake == "root-forgotten"


def test_a_wrong_number_is_named_but_not_corrected():
    exercise = stepper.Exercise("How high is the last merge?", TREE.heights[-1])
    assert not exercise.check("66") and "root" in exercise.view["reply"]
    assert "8.12" not in exercise.view["reply"] and exercise.check("√66")


def test_choices(press):
    exercise = stepper.Exercise("Which chains?", "single", choices=["single", "complete"])
    for choice, correct in [("single", True), ("complete", False), ("", None)]:
        press(exercise, "check", {"answer": [{"answer": choice}]} if choice else {})
        assert exercise.feedback.correct is correct
    with pytest.raises(stepper.InputError, match="choices"):
        stepper.Exercise("Which chains?", "ward", choices=["single", "complete"])


def test_an_exercise_turns_only_a_single_variable_and_names_each_fold_once():
    exercise = stepper.Exercise("Merge them.", TREE, hint="Take the larger.")
    assert exercise.view["question"].count("<tr>") == 5
    exercise.check("2 + 4: 2.45\n2 + 3: 3.61")
    folds = re.findall("<summary[^>]*>([^<]*)", exercise.view["reply"] + exercise.view["extras"])
    assert folds == ["Worked step", "Hint", "Solution"]
    line = stepper.Exercise("Merge them.", stepper.agglomerate([0, 3, 7]))
    assert line.view["question"].count("<tr>") == 2


def test_new_numbers_keep_the_first_answer_and_never_reach_the_notebook(
    open_notebook, press, tmp_path
):
    open_notebook("lesson")
    first, solution = stepper.Exercise("Merge.", TREE, "Mind 2 and 4."), Checker(TREE).solution()
    press(first, "check", solution)
    press(first, "fresh")
    again = stepper.Exercise("Merge.", TREE, "Mind 2 and 4.")
    assert again.view["form"] == first.view["form"] != Checker(TREE).form()
    assert again.answer == {} and "Mind" not in again.view["extras"]
    assert "larger" in again.view["question"] and "Mind" in still(again)
    press(again, "back")
    assert again.answer == solution and again.feedback.correct
    assert stepper.saved_work(tmp_path).exercises_solved.tolist() == [1]


def test_a_folder_that_cannot_hold_the_work_is_told(open_notebook, press, tmp_path):
    open_notebook("lesson")
    (tmp_path / ".stepper").write_text("a file in the folder's place")
    exercise = stepper.Exercise("Merge.", TREE)
    press(exercise, "check", Checker(TREE).solution())
    assert exercise.feedback.correct and "not being saved" in exercise._not_saved


@pytest.mark.slow
def test_a_filled_form_outlives_the_server(browser, tmp_path):
    cells = [
        "import stepper\ntree = stepper.agglomerate([0, 3, 7], 'complete')",
        "stepper.Exercise('Merge them.', tree)",
        "stepper.Exercise('How high is the first merge?', tree.heights[0])",
        "stepper.Practice(tree)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    with serving(tmp_path) as server, Lab(browser, server) as lab:
        lab.open(notebook, "lesson")
        page = lab.run_all()
        tree, number, practice = (page.locator(".stepper-answer").nth(at) for at in range(3))
        number.locator("input").fill("2,9")  # and never checked
        page.keyboard.press("Shift+Enter")
        page.wait_for_function("jupyterapp.shell.currentWidget.content.activeCellIndex == 3")
        expect(page.locator(".jp-InputPrompt").nth(2)).to_have_text("[5]:", **SLOW)
        expect(number.locator("input")).to_have_value("2,9", **SLOW)
        tree.locator("select").first.focus()
        page.keyboard.type("1\n2\n3\n1\n3\n√49\n")
        expect(tree).to_contain_text("Correct.", **SLOW)
        for name in ("1", "2"):
            practice.get_by_role("checkbox", name=name).click()
        page.keyboard.press("Enter")
        expect(practice).to_contain_text("1 of 1", **SLOW)
        page.keyboard.press("Control+s")
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        assert not lab.errors
    saved = lab.path
    assert "√49" not in saved.read_text("utf-8")
    with serving(tmp_path) as server, Lab(browser, server) as lab:
        lab.open(saved, "lesson")
        page = lab.run_all()
        tree, number, practice = (page.locator(".stepper-answer").nth(at) for at in range(3))
        expect(tree.locator(".form-number").last).to_have_value("√49", **SLOW)
        expect(tree.locator("[data-status=right]")).to_have_count(2)
        expect(number.locator("input")).to_have_value("2,9", **SLOW)
        expect(practice).to_contain_text("1 of 1", **SLOW)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(page.locator(".stepper-notice:visible")).to_have_count(3, **SLOW)
        expect(page.locator(".answer-work[inert]")).to_have_count(3)


def test_the_table_has_every_digit_that_the_answer_needs():
    tree = stepper.agglomerate([831_412_345, 1_234_567.5, 7])
    assert ">831412345<" in (html := still(stepper.Exercise("Solve it.", tree)))
    assert ">1234567.5<" in html
