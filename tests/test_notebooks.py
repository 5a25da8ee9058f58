"""What nbval lets through: cells never run, saved widgets, dead links, missing parts."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from rebuild import NOTEBOOKS

from stepper import InputError, course
from stepper.core.stills import WIDGET_VIEW
from stepper.course.exercises import exercises_of
from stepper.registry import METHODS

INDEX, FIRST_LESSON = NOTEBOOKS[:2]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
LESSONS = [path for path in NOTEBOOKS if "01" <= path.name < "90"]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
CLOSING = [
    "## The algorithm in Python",
    "**Cost.**",
    "## Summary",
    "## Exercises",
    "**Explain.**",
    "<summary>Model answer</summary>",
    "## Write it yourself",
    "## Further reading",
]


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose_of(path):
    return "\n".join(cell.source for cell in cells(path, "markdown"))


@each_notebook
def test_every_cell_was_run_in_order_and_none_is_exempt(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any("nbval" in (cell.source + str(cell.metadata)).lower() for cell in code)


@each_notebook
def test_outputs_read_without_a_kernel_or_trust(path):
    for output in (output for cell in cells(path, "code") for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        data = output.get("data", {})
        assert WIDGET_VIEW not in data and "image/svg+xml" not in data
        assert not re.search("<svg|<script", data.get("text/html", ""))


@each_notebook
def test_links_lead_somewhere_and_the_index_leads_here(path):
    for target in re.findall(r"\]\(([^)#:]+\.\w+)[)#]", prose_of(path)):
        assert (path.parent / target).exists() and not target.startswith("../docs"), target
    assert path == INDEX or f"({path.name})" in INDEX.read_text("utf-8")


@each_lesson
def test_a_lesson_has_every_closing_part_in_order(path):
    prose = prose_of(path)
    places = [prose.index(part) for part in CLOSING]
    assert places == sorted(places)
    code = "\n".join(cell.source for cell in cells(path, "code"))
    assert "course.algorithm(" in code and "stepper.check_function(" in code


def test_each_method_is_shown_and_then_set_as_a_task_in_one_lesson():
    codes = ["\n".join(cell.source for cell in cells(path, "code")) for path in LESSONS]
    for name in METHODS:
        shown_and_set = rf'(?s)course\.algorithm\("{name}".*check_function\(\w+, "{name}"'
        assert any(re.search(shown_and_set, code) for code in codes), name


@each_lesson
def test_a_lesson_asks_all_its_exercises_and_holds_no_solution(path):
    lesson = int(path.name[:2])
    asked = [cell.source for cell in cells(path, "code") if "xercise(" in cell.source]
    assert asked == [f"course.exercise(lesson={lesson}, number={n})" for n in exercises_of(lesson)]
    assert len(asked) >= 3


@pytest.mark.parametrize("path", [INDEX, *LESSONS], ids=lambda path: path.stem)
def test_prose_for_both_places_speaks_of_no_cell_to_run(path):
    shared = [c for c in cells(path, "markdown") if "lab-only" not in c.metadata.get("tags", [])]
    for cell in shared:
        assert not re.search(r"(?i)shift \+ enter|(run|next|grey) (the |each )?cell", cell.source)


def test_each_lesson_on_a_path_comes_after_those_that_it_needs():
    def linked(text):
        return [int(number) for number in re.findall(r"\]\((\d\d)-", text)]

    needs = {
        int(path.name[:2]): linked(re.search(r"Before this: (.*?[^\d]\.) ", prose_of(path))[1])
        for path in LESSONS
    }
    listed = re.findall(r"^\| (\d+) \|.*\| ([\d, –]+) \| \d+ \|$", prose_of(INDEX), re.MULTILINE)
    assert {int(n): [*map(int, re.findall(r"\d+", after))] for n, after in listed} == needs
    paths = [
        linked(row.split("This path")[0]) for row in prose_of(INDEX).splitlines() if "→" in row
    ]
    assert len(paths) == 3
    for lessons in paths:
        assert all(set(needs[n]) <= set(lessons[:at]) for at, n in enumerate(lessons))


def test_a_missing_exercise_or_function_is_named():
    with pytest.raises(InputError, match="no lesson 77"):
        course.exercise(77, 1)
    with pytest.raises(InputError, match="exercises 1 to 4, not 9"):
        course.exercise(1, 9)
    with pytest.raises(InputError, match="Did you mean 'closest'"):
        course.algorithm("agglomerate", "closet")


def test_nbval_fails_on_a_changed_number(tmp_path, pytestconfig):
    changed = tmp_path / "changed.ipynb"
    changed.write_text(FIRST_LESSON.read_text("utf-8").replace("5.74", "5.75"), "utf-8")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        "pyproject.toml",
        "-p",
        "no:cacheprovider",
        changed,
    ]
    run = subprocess.run(
        command, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert run.returncode == 1 and "mismatch" in run.stdout


def test_a_lesson_reads_untrusted_then_runs_and_saves_stills(lab):
    page = lab.open(FIRST_LESSON)
    expect(page.locator("img.stepper-still").first).to_be_visible()
    assert "model not found" not in page.content()
    lab.run_all()
    player = page.locator(".stepper-player").first
    player.get_by_role("button", name="Next").click()
    player.press("ArrowRight")
    expect(player).to_have_attribute("data-frame", "2")
    lab.command("docmanager:save")
    saved = lab.path.read_text("utf-8")
    assert saved != FIRST_LESSON.read_text("utf-8") and "stepper-still" in saved
    assert WIDGET_VIEW not in saved


def test_the_index_counts_an_exercise_that_was_solved_in_a_lesson(lab):
    exercise = "from stepper import course; course.exercise(lesson=18, number=3)"
    page = lab.open(new_notebook(cells=[new_code_cell(exercise)]), "18-dbscan")
    lab.run_all()
    page.locator(".jp-OutputArea input").first.fill("5")
    assert "both at distance 5" not in page.locator(".jp-Cell").first.inner_text()
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.get_by_text("Correct")).to_be_visible()
    lab.open(INDEX)
    lab.run_all()
    expect(page.get_by_role("row", name="18 ●○○○ 1 of 4")).to_be_visible()
