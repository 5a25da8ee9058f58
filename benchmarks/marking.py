"""Setting a class its sheets, and marking them from text files on disk to the report."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from reportlab.pdfgen.canvas import Canvas
from scipy.cluster.hierarchy import linkage

import stepper
from benchmarks.timing import Row, race, table
from stepper.classroom.assign import assign
from stepper.classroom.assignment import read_assignment
from stepper.classroom.folder import Folder
from stepper.classroom.grade import grade
from stepper.classroom.record import open_record
from stepper.classroom.students import Student
from stepper.homework.check import given_table
from stepper.tables.bundled import course_folder

ASSIGNMENT = """version = 1
title = "Benchmark"
seed = 2027
[[task]]
method = "agglomerate"
linkage = "average"
objects = 6
"""
USED = ("average", "weighted", "average", "single")  # half the class uses another linkage


def seconds_for(count: int, turns: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        path, sheets = Path(name, "homework.toml"), Path(name, "sheets")
        path.write_text(ASSIGNMENT)
        sheets.mkdir()
        plan, folder = read_assignment(path), Folder(path)
        record = open_record(plan, folder)  # as `assign` makes it, without the PDFs
        record.enrol(plan, "id", [Student(f"{n:05}", f"Student {n}") for n in range(count)])
        for n, (id_, variant) in enumerate(record.variants.items()):
            tree = stepper.agglomerate(given_table(variant.items[1].trace), USED[n % len(USED)])
            (sheets / f"{id_}.txt").write_text(stepper.model_answer(tree), "utf-8")
        times = []
        for _ in range(turns):
            record.save(folder)
            start = time.perf_counter()
            graded = grade(path, sheets)
            times.append(time.perf_counter() - start)
            assert not graded.problems and 0.5 < graded.marks["Total"].mean() < 1
            shutil.rmtree(folder.root)
        return min(times)


def seconds_for_a_script(count: int) -> float:
    """The least that a tutor's own script does: a tree and a page each, and a table of marks."""
    with tempfile.TemporaryDirectory() as name:
        start = time.perf_counter()
        for n, points in enumerate(np.split(table("uniform", 6 * count, 2), count)):
            pd.DataFrame(linkage(points, "average")).to_html(Path(name, f"{n}.html"))
        pd.DataFrame({"Total": range(count)}).to_excel(Path(name, "marks.xlsx"))
        return time.perf_counter() - start


def setting(count: int) -> Row:
    """The example class's three tasks."""
    with tempfile.TemporaryDirectory() as name:
        path = shutil.copy(course_folder("datasets") / "example-class/homework.toml", name)
        roster = Path(name, "roster.csv")
        roster.write_text("id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(count)))

        def bare_pages() -> None:
            for n in range(count):
                canvas = Canvas(str(Path(name, f"{n}.pdf")))
                for _ in range(2):
                    for line in range(40):
                        canvas.drawString(50, 800 - 18 * line, f"Student {n}, line {line}")
                    canvas.showPage()
                canvas.save()

        work, peer = f"Set {count} students three tasks", "ReportLab, two pages of text each"
        return race(work, peer, lambda: assign(path, roster), bare_pages, 1)


def rows() -> Iterator[Row]:
    yield setting(200)
    small, large = seconds_for(200, 3), seconds_for(2000, 1)
    work, script = "Mark 200 six-object sheets, half by a wrong linkage", seconds_for_a_script(200)
    yield work, "SciPy and pandas, a tree and a page each", small, script, "s"
    yield "Mark 2,000 such sheets", "ten times 200", large, 10 * small, "s"
