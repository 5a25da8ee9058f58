"""The course site in Chromium, with the network off."""

import re

import nbformat
import pytest
from examples import example
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from offline_pages import PHONE, at_frame, opened, point_of
from playwright.sync_api import expect
from site_pages import index_of, page_with

import stepper
from stepper import InputError
from stepper.language.words import words_for
from stepper.site import build, tasks
from stepper.site.folder import publish
from stepper.site.pages import body_of, site_page


def test_the_site(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "DECKS", {"four-points": build.DECKS["four-points"]})
    monkeypatch.setattr(build, "marked_methods", lambda: ["optimal_split"])
    monkeypatch.setattr(tasks, "IN_A_POOL", 4)
    answer = "<details><summary>Answer</summary> $a<b$ </details>"
    prose = "# 1. Trees\n\nSo $d = \\sqrt{6}$, not `$x$`.\n\n" + answer
    lesson = [
        new_markdown_cell(prose),
        new_code_cell("import stepper\ntree = stepper.agglomerate([0, 1, 5, 19])\ntree"),
        new_code_cell("stepper.Cutter(tree)"),
        new_code_cell("stepper.compare(tree, tree)"),
        new_code_cell("stepper.Practice(tree)"),
        new_code_cell(
            "stepper.Exercise('How high?', 6 * 7, hint='Add.')",
            metadata={"tags": ["output-only"]},
        ),
        new_code_cell("stepper.Workbench()"),
        new_markdown_cell("Run it. <!-- site: Read it. -->", metadata={"tags": ["lab-only"]}),
    ]
    index = [new_markdown_cell("# Start\n\n[First lesson](01-trees.ipynb)")]
    for name, cells in [("00-start", index), ("01-trees", lesson)]:
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    with opened(browser, build.build_site(tmp_path / "out", words_for("en"), tmp_path)) as page:
        page.get_by_text("First lesson").click()
        expect(page.locator(".stepper-player")).to_have_count(4)
        assert page.locator("math").count() == 2 and page.locator("math msqrt").count() == 1
        assert page.locator(".needs-kernel").count() == 1 and "6 * 7" not in page.inner_text("main")
        assert "Read it." in page.inner_text("main")
        assert not re.search("Run it|cell is run", page.inner_text("main"))
        expect(page.get_by_text("Add.")).to_be_hidden()
        page.get_by_label("Next", exact=True).first.click()
        at_frame(page, 1)
        at_frame(page, 1, player=1)
        page.locator(".stepper-screen").nth(1).scroll_into_view_if_needed()
        axes = stepper.Cutter(stepper.agglomerate([0, 1, 5, 19])).drawing(0).parts["tree"].fit
        point = point_of(page, *axes.pixels((1.5, 3)), picture=1)
        page.mouse.click(point["x"], point["y"])
        at_frame(page, 2, player=1)
        page.get_by_role("link", name="More tasks").click()
        page.get_by_text("Optimal split").click()
        page.get_by_role("button", name="New numbers").click()
        expect(page.get_by_text("Task 2 of 4")).to_be_visible()
        page.get_by_role("link", name="Slides").click()
        page.get_by_text("Four points").click()
        at_frame(page, 0)


def test_a_long_formula_and_a_wide_table_fit_a_phone(browser, tmp_path):
    formula = (
        r"$$d = \sqrt{(8-6)^2 + (9-2)^2 + (6-3)^2} = \sqrt{4 + 49 + 9} \approx 7.87 \qquad x$$"
    )
    table = nbformat.v4.new_output(
        "display_data", {"text/html": stepper.dataset("swimmers").to_html()}
    )
    cells = [new_markdown_cell(formula), new_code_cell("table", outputs=[table])]
    body = body_of(new_notebook(cells=cells), words_for("en"))
    (tmp_path / "a.html").write_text(site_page("A", body), "utf-8")
    with opened(browser, tmp_path / "a.html", **PHONE) as page:
        assert page.locator("msqrt").count() == 2
        for part in (".formula", "table"):
            assert page.locator(part).evaluate("own => own.scrollWidth <= own.clientWidth"), part


def test_a_site_replaces_only_its_own_files(tmp_path):
    def contents():
        return {path.name: path.read_text() for path in tmp_path.glob("*.html")}

    (tmp_path / "mine.html").write_text("mine")
    publish(tmp_path, {"a.html": "1", "b.html": "1", "c.html": "1"})
    (tmp_path / "c.html").write_text("edited")
    publish(tmp_path, {"a.html": "2"})
    expected = {"mine.html": "mine", "a.html": "2", "c.html": "edited"}
    assert contents() == expected
    for name in ("mine.html", "c.html"):
        with pytest.raises(InputError, match=f"{name} was not written by stepper"):
            publish(tmp_path, {"a.html": "3", name: "3"})
    assert contents() == expected


@pytest.mark.parametrize("device", [{"viewport": {"width": 1366, "height": 510}}, PHONE])
def test_a_drag_reaches_every_k(browser, tmp_path, device):
    """510 pixels give the picture the size that it has in a JupyterLab window of 650."""
    path = page_with(tmp_path / "a.html", stepper.Cutter(example("track")))
    with opened(browser, path, **device) as page:
        page.wait_for_selector("[data-busy=false]")
        page.locator(".part").evaluate("part => part.scrollIntoView()")
        knife = page.locator("path[stroke-dasharray]").first.bounding_box()
        page.mouse.move(knife["x"] + knife["width"] / 2, knife["y"] + 5 * (knife["height"] > 50))
        page.mouse.down()
        reached = page.evaluate("""() => Array.from({ length: 700 }, (_, at) => {
            const place = { clientX: 2 * at, clientY: 2 * at, pointerId: 1 };
            const screen = document.querySelector(".stepper-screen");
            screen.onpointermove(new PointerEvent("pointermove", place));
            return Number(document.querySelector("input").value) + 1;
        })""")
        assert set(reached) == set(range(1, 56))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_answers_are_marked_and_kept_and_counted_on_the_index(browser, tmp_path):
    root = stepper.Exercise("How far?", 29**0.5)
    word = stepper.Exercise("Which </script>?", "single", choices=["single", "<b>ward"])
    page_with(tmp_path / "lesson.html", root, word)
    with opened(browser, index_of(tmp_path, "lesson.html", root, word), **PHONE) as page:
        page.get_by_text("Lesson").click()
        first, second = page.locator(".part").all()
        for typed, reply in [
            ("", "no answer yet"),
            ("29", "forget a square root"),
            ("5", "rounded too far"),
            ("<i>", "“<i>” is not a number"),
            ("√29", "✓ Correct"),
        ]:
            first.locator("input").fill(typed)
            press(first, "Check")
            expect(first.locator(".reply")).to_contain_text(reply)
        second.get_by_label("<b>ward").click()
        expect(second.locator(".reply")).to_contain_text("Not correct")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.reload()
        expect(first.locator("input")).to_have_value("√29")
        expect(first).to_contain_text("Exercise 1 · ✓ Solved")
        page.go_back()
        expect(page.locator(".progress")).to_have_text("1/2")
        page.on("dialog", lambda dialog: dialog.accept())
        press(page, "Forget my work")
        expect(page.locator(".progress")).to_have_count(0)
        page.get_by_text("Lesson").click()
        expect(first.locator("input")).to_have_value("")


def test_new_numbers_leave_the_first_answer_alone(browser, tmp_path):
    task = stepper.Exercise("Merge.", stepper.agglomerate([0, 1, 5], "complete"))
    with opened(browser, page_with(tmp_path / "a.html", task)) as page:
        height = page.locator(".form-number").first
        height.fill("1")
        press(page, "Check")
        expect(page.locator(".reply")).to_contain_text("in 1 of 4 fields")
        press(page, "New numbers")
        expect(page.locator(".answer-question")).to_contain_text("Complete linkage")
        expect(height).to_have_value("")
        press(page, "Back to the first task")
        expect(height).to_have_value("1")


def test_practice_holds_each_frame_back(browser, tmp_path):
    practice = stepper.Practice(stepper.agglomerate([0, 2, 4, 9]))
    with opened(browser, page_with(tmp_path / "a.html", practice), **PHONE) as page:
        expect(page.locator(".stepper-counter")).to_have_text("1 / 1")
        expect(page.get_by_text("Which objects form")).to_be_in_viewport()
        for picks, reply in [("14", "It is not 1 + 4"), ("1423", "It is a tie")]:
            for pick in picks:
                page.locator(".form-pill", has_text=pick).click()
            press(page, "Check")
            expect(page.locator(".reply")).to_contain_text(reply)
        page.reload()
        at_frame(page, 1)
        expect(page.get_by_text("Right at the first try: 0 of 1.")).to_be_visible()
        lesson = page.locator(".stepper-screen").inner_text()
        press(page, "New numbers")
        expect(page.locator(".stepper-counter")).to_have_text("1 / 1")
        expect(page.locator(".form-pill")).to_have_count(5)
        press(page, "Back to the first task")
        expect(page.locator(".stepper-screen")).to_have_text(lesson, use_inner_text=True)


def test_a_browser_that_keeps_nothing_says_so(browser, tmp_path):
    with opened(browser, page_with(tmp_path / "a.html", stepper.Exercise("?", 2))) as page:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
        page.locator("input").fill("2")
        press(page, "Check")
        expect(page.locator("main")).to_contain_text("Correct")
        expect(page.locator("main")).to_contain_text("does not keep your work")
