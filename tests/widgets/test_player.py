"""The player and the cutter, in real JupyterLab."""

import io

from PIL import Image
from playwright.sync_api import expect

import stepper
from stepper.core.stills import WIDGET_VIEW, keep_stills
from stepper.widgets.display import bundle

expect.set_options(timeout=30_000)
TREE = "import stepper; tree = stepper.agglomerate(stepper.dataset('four_points'), 'complete')"
SAME_PICTURE = """(screen, svg) => {
  const fresh = Object.assign(document.createElement("div"), { innerHTML: svg });
  const shown = screen.cloneNode(true);
  for (const shape of shown.querySelectorAll("[fill=inherit]")) shape.removeAttribute("fill");
  return shown.firstChild.isEqualNode(fresh.firstChild);
}"""


def settled(lab, code, expected):
    """Python hears of a move a moment after it is painted."""
    for _ in range(100):
        if lab.evaluate(f"print({code})") == expected:
            return True
        lab.page.wait_for_timeout(100)
    return False


def click_on(page, locator):
    box = locator.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_buttons_keys_slider_and_python_all_step(lab):
    page = lab.run(TREE, "player = stepper.Player(tree); player")
    player, voice = page.locator(".stepper-player"), page.locator(".stepper-voice")
    expect(voice).to_contain_text("Every object starts")
    player.get_by_role("button", name="Next").click()
    expect(voice).to_contain_text("Merge 1 of 3: find the smallest entry")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(voice).to_contain_text("d(1, {2, 4}) = max(√62, √66) = √66 ≈ 8.12")
    assert settled(lab, "player.index", "3")
    for key, frame in [("End", "9"), ("ArrowLeft", "8"), ("Home", "0")]:
        page.keyboard.press(key)
        expect(player).to_have_attribute("data-frame", frame)
    for name, frame in [("Last frame", "9"), ("Back", "8"), ("First frame", "0")]:
        player.get_by_role("button", name=name).click()
        expect(player).to_have_attribute("data-frame", frame)
    player.get_by_role("slider").fill("5")
    expect(voice).to_contain_text("join {2, 4} and 3")
    assert settled(lab, "player.index", "5")
    lab.evaluate("player.index = 7")
    expect(player).to_have_attribute("data-frame", "7")
    # The shapes that were kept from other frames make the same picture as new ones.
    fresh = lab.evaluate("print(stepper.Player(tree, 7)._reel['frame']['svg'])")
    assert page.locator(".stepper-screen").evaluate(SAME_PICTURE, fresh)
    player.get_by_role("button", name="Play").click()
    expect(voice).to_contain_text("The finished tree")
    expect(player.get_by_role("button", name="Play")).to_be_visible()


def test_a_picked_cell_shows_its_origin(lab):
    page = lab.run(TREE, "stepper.Player(tree, 4)")
    voice = page.locator(".stepper-voice")
    expect(voice).to_contain_text("Merge 2 of 3")
    click_on(page, page.locator(".stepper-screen text", has_text="66").first)
    expect(voice).to_contain_text("Written in merge 1.")
    expect(voice).to_contain_text("max(√62, √66)")
    page.keyboard.press("Escape")
    expect(voice).to_contain_text("No two clusters are closer")


def test_a_bare_trace_plays_and_follows_the_theme(lab):
    page = lab.run(TREE, "tree")
    paper = page.locator(".stepper-screen > svg > rect").first
    expect(paper).to_have_css("fill", "rgb(255, 255, 255)")
    lab.theme("Dark")
    expect(paper).to_have_css("fill", "rgb(20, 24, 29)")
    lab.theme("Light")


def test_dragging_the_cut(lab):
    page = lab.run(TREE, "cutter = stepper.Cutter(tree); cutter")
    expect(page.locator(".stepper-voice")).to_contain_text("2 clusters")
    knife = page.locator(".stepper-screen path[stroke-dasharray]").bounding_box()
    zero = page.locator(".stepper-screen text").filter(has_text="0").first.bounding_box()
    page.mouse.move(knife["x"] + 50, knife["y"])
    page.mouse.down()
    page.mouse.move(knife["x"] + 50, zero["y"], steps=5)
    page.mouse.up()
    expect(page.locator(".stepper-voice")).to_contain_text("4 clusters")
    assert settled(lab, "cutter.k, cutter.labels.tolist()", "4 [1, 2, 3, 4]")


def test_labels_stay_text(lab):
    label = "<img src=x onerror=window.hit=1>"
    page = lab.run(
        "import stepper, pandas",
        f"stepper.agglomerate(pandas.Series([1, 2, 5], [{label!r}, 'b', 'c']))",
    )
    expect(page.locator(".stepper-screen")).to_contain_text("<img src=x")
    assert page.locator(".stepper-player img").count() == 0
    assert page.evaluate("window.hit") is None


def test_a_still_follows_the_theme_and_restacks_on_a_phone(lab):
    still = lab.run(TREE, "stepper.plot.dendrogram(tree)").locator("img.stepper-still")
    for theme, paper in [("Dark", (20, 24, 29)), ("Light", (255, 255, 255))]:
        lab.theme(theme)
        assert Image.open(io.BytesIO(still.screenshot())).convert("RGB").getpixel((5, 5)) == paper
    assert still.evaluate("img => img.width > 1.5 * img.height")
    lab.page.set_viewport_size({"width": 390, "height": 800})
    lab.page.wait_for_function("img => img.width < 1.5 * img.height", arg=still.element_handle())


def test_the_save_hook_leaves_other_widgets_alone():
    ours = bundle(stepper.plot.dendrogram(stepper.agglomerate([0, 1, 5])))["text/html"]
    pages = [ours, '<div class="stepper">Step 1</div>', f"<section>{ours}</section>"]
    outputs = [{"data": {"text/html": html, WIDGET_VIEW: {}}} for html in pages]
    keep_stills({"cells": [{"outputs": outputs}]})
    assert [WIDGET_VIEW in output["data"] for output in outputs] == [False, True, True]


def test_a_player_that_is_closed_asks_for_no_more_frames(lab):
    page = lab.run(TREE)
    page.evaluate("""() => {
        const [held, own] = [[], requestAnimationFrame];
        const isOurs = () => new Error().stack.includes("blob:");
        window.requestAnimationFrame = (then) => (isOurs() ? held.push(then) : own(then));
        window.release = () => {
            window.requestAnimationFrame = own;
            held.forEach((then) => then());
            return new Promise((done) => setTimeout(done, 50, held.length));
        };
    }""")
    lab.run(TREE, "tree").wait_for_selector(".stepper-screen svg")
    lab.close_notebooks()
    assert page.evaluate("release()") and not lab.errors
