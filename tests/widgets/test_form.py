"""The form component on a bare page, with no kernel."""

import json
import math

import pandas as pd
import pytest
from playwright.sync_api import expect

import stepper
from stepper.homework.check import Checker
from stepper.language.words import words_for
from stepper.registry import marked_methods
from stepper.render.form import SCRIPT, STYLE, labels

PAGE = (
    """<meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">"""
    f"<style>{STYLE}</style><body><script>{SCRIPT}</script>"
)
MOUNT = """([form, options]) => {
    document.body.replaceChildren();
    window.submitted = 0;
    options.onSubmit = () => submitted++;
    window.view = StepperForm.mount(document.body, form, options);
}"""
LINE = {"A": [0], "B": [2], "C": [3], "D": [10]}


@pytest.fixture(scope="module")
def phone(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_content(PAGE)
    yield page
    page.close()
    assert not errors


def mount(page, checker, **options):
    page.evaluate(MOUNT, [checker.form(), {"words": labels(words_for()), **options}])


def value(page):
    return page.evaluate("view.value")


def named(table):
    return pd.DataFrame.from_dict(table, orient="index", columns=["x"])


@pytest.mark.parametrize("method", marked_methods())
def test_a_solution_stays_whole_prints_as_in_python_and_fits_a_phone(phone, method):
    task = stepper.exercise(method, seed=3)
    checker = Checker(task, working=Checker(task).parts, language="cs")
    solution = json.loads(json.dumps(checker.solution()))
    mount(phone, checker, value=solution)
    assert checker.mark(value(phone)).score == 1
    assert phone.evaluate("view.text") == checker.write(solution)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert "NaN" not in phone.locator(".stepper-form").inner_html()
    for box in phone.locator(".form-number").all()[:3]:
        box.fill("")
    assert phone.evaluate("view.text") == checker.write(value(phone))


def test_a_tree_by_keyboard_alone_builds_on_the_students_own_rows(phone):
    checker = Checker(stepper.agglomerate(named(LINE), "complete"))
    mount(phone, checker)
    phone.evaluate("view.focus()")
    phone.keyboard.type("A\nD\n10\n")
    lists = phone.locator("select")
    assert lists.nth(2).locator("option").all_inner_texts() == ["–", "A, D", "B", "C"]
    expect(phone.locator(".form-branch")).to_have_count(1)
    phone.keyboard.type("B\nC\n1\nA\nB\n2√4\n")
    assert phone.evaluate("view.text") == "A + D: 10\nB + C: 1\n{A, D} + {B, C}: 2√4"
    assert phone.evaluate("submitted") == 1
    lists.nth(1).select_option(label="B")  # the later rows stay, and say that they no longer fit
    expect(phone.locator("[aria-invalid]")).to_have_count(3)


def test_joins_resolve_a_star_and_put_their_lengths_on_it(phone):
    mount(phone, Checker(stepper.neighbour_joining(named(LINE))))
    spokes = phone.locator(".form-branch[stroke-dasharray]")
    expect(spokes).to_have_count(4)
    phone.evaluate("view.focus()")
    phone.keyboard.type("A\nD\n7\n3\n1\n")
    expect(spokes).to_have_count(0)
    assert sorted(phone.locator(".form-height").all_text_contents()) == ["1", "3", "7"]


def test_rounds_are_added_one_by_one_and_filled_by_typing_digits(phone):
    checker = Checker(stepper.kmeans(named(LINE), centres=[0, 2]), working=["rounds"])
    mount(phone, checker)
    expect(phone.locator(".form-row:has([type=radio])")).to_have_count(1)
    phone.evaluate("view.focus()")
    for at, digits in enumerate(["1222", "1122", "1112"]):
        if at:
            phone.locator("[data-adds]").press("Enter")
        phone.keyboard.type(digits)
    assert checker.mark(value(phone)).correct
    expect(phone.locator(".form-hull")).to_have_count(2)
    phone.get_by_role("button", name="Remove this row").last.tap()
    assert checker.mark(value(phone)).mistake == "stopped-early"


def test_a_split_by_touch_with_the_keys_that_a_phone_lacks(phone):
    checker = Checker(stepper.optimal_split([1, 2, 9], 2))
    mount(phone, checker)
    phone.get_by_label("Cut after place 2").tap()
    phone.locator(".form-number").first.tap()
    phone.keyboard.type("1")
    phone.get_by_role("button", name="/").tap()
    phone.keyboard.type("2")
    assert checker.mark(value(phone)).correct


def test_a_block_of_cells_can_be_pasted(phone):
    checker = Checker(stepper.standardise([[1, 10], [2, 30], [3, 20]]))
    mount(phone, checker)
    phone.locator("table").last.locator("input").first.evaluate(
        """box => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", "-1\\t-1\\r\\n0\\t1\\r\\n1\\t0\\r\\n");
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }"""
    )
    assert checker.mark(value(phone)).correct


def test_names_stay_text_and_a_review_cannot_be_edited(phone):
    names = ["<img src=x>", "{members} $& b", "Salt Lake City, Utah"]
    checker = Checker(stepper.agglomerate(named(dict(zip(names, [[0], [1], [5]], strict=True)))))
    mount(phone, checker, value=checker.solution(), readOnly=True)
    assert phone.evaluate("view.text") == checker.write(checker.solution())
    assert phone.locator("svg text").all_text_contents()[:3] == names
    assert not phone.locator("img, button, input:enabled, select:enabled").count()


def test_numbers_are_read_as_typed(phone):
    numbers = {"5,74": 5.74, "−7/2": -3.5, "2√3": 2 * 3**0.5, "(sqrt(9) + 1)/2": 2, "1e-3": 0.001}
    numbers |= {"3pi/4": 0.75 * math.pi, "½": 0.5, "1 200": 1200}
    read = phone.evaluate("texts => texts.map(StepperForm.number)", [*numbers, "", "2 3", "1/0"])
    assert read == pytest.approx([*numbers.values(), *[math.nan] * 3], nan_ok=True)


def test_a_large_height_stays_inside_the_students_tree(phone):
    firms = {"Nordic Shipping": [0], "Baltic Timber Exports": [2e7], "Thames Water": [1.3e9]}
    checker = Checker(stepper.agglomerate(named(firms)))
    mount(phone, checker, value=json.loads(json.dumps(checker.solution())))
    root = phone.locator(".form-height").last
    assert root.evaluate(
        "e => e.getBoundingClientRect().right <= e.ownerSVGElement.getBoundingClientRect().right"
    )


COVERED = """svg => {
    const boxes = [...svg.querySelectorAll("text")].map((text) => [text, text.getBBox()]);
    const points = [...svg.querySelectorAll("path")].flatMap((path) =>
        Array.from({length: path.getTotalLength()}, (_, at) => path.getPointAtLength(at)));
    const covers = (box, {x, y}) =>
        x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
    return boxes.filter(([text, box]) => points.some((point) => covers(box, point))
        || boxes.some(([other, own]) => other !== text && covers(box, own))
    ).map(([text]) => text.textContent);
}"""


@pytest.mark.parametrize("name", ["{}", "Herd number {}"], ids=["upright", "sideways"])
@pytest.mark.parametrize("method", [stepper.agglomerate, stepper.divide])
def test_no_height_covers_a_branch_of_the_students_tree(phone, method, name):
    values = [4.1, 16.2, 31.5, 36.9, 190.3, 215.7, 420.1]
    checker = Checker(method(named({name.format(i): [x] for i, x in enumerate(values)})))
    mount(phone, checker, value=json.loads(json.dumps(checker.solution())))
    assert phone.locator(".form-height").count() >= 3
    assert phone.locator("svg:has(.form-branch)").evaluate(COVERED) == []
