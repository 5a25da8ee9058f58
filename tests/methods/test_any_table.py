"""Every method's frames, in every language, on tables that nobody designed them for."""

import os
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from layout import faults, texts_of
from maps import misleading
from sampling import share_of

import stepper
from stepper.core.errors import InputError
from stepper.core.method import Result
from stepper.language.names import Names
from stepper.language.words import LANGUAGES
from stepper.registry import METHODS
from stepper.render.drawing import draw
from stepper.scene.panels import Table

TABLES = int(os.environ.get("STEPPER_TABLES", share_of(2)))  # for each method and language
FRAMES = 3  # of each film, besides its opening, its start and its result
PLACES = "Salt Lake City|Ústí nad Labem|Rio de Janeiro|Brno|Frankfurt am Main|Łódź|Thessaloniki"
LABELS = {
    "numbers": lambda i: str(i + 1),
    "codes": lambda i: chr(65 + i) + "WM",
    "towns": lambda i: PLACES.split("|")[i % 7] + ["", " East", " Zoo", " II"][i // 7],
    "alike": lambda i: f"Sampling site {['north', 'south'][i % 2]} {chr(65 + i // 2)}",
    "long": lambda i: f"Regional water board, station {101 + i}",
    "Chinese": lambda i: (
        "北京上海广州深圳成都武汉西安南京杭州天津重庆长沙沈阳"[i:][:2] + "市第一观测站"
    ),
}
HEADS = [
    lambda j: "abcdefgh"[j],
    lambda j: ["Age", "Income", "Rain", "Temp.", "pH", "Höhe", "Area", "Cost"][j],
    lambda j: f"Dissolved oxygen, day {j + 1} (mg/l)",
    lambda j: "人均国内生产总值"[j:] + "（元）",
]


def generated(random):
    n = random.choice([3, 4, 6, 7, 8, 9, 10, 10, 12, 14, 19, 25])
    width = random.choice([1, 2, 2, 3, 4, 4, 6, 8])
    powers = random.integers(-3, 7, size=width if random.random() < 0.6 else 1)
    values = random.normal(size=(n, width)) + 3 * random.integers(-1, 3, size=(n, 1))
    values = values.round(random.integers(1, 3)) * 10.0**powers
    if n > 4 and random.random() < 0.4:
        values[-1] = values[0]
    label, head = LABELS[random.choice([*LABELS])], random.choice(HEADS)
    return pd.DataFrame(values, [*map(label, range(n))], [*map(head, range(width))])


def run(method, random):
    """With the options that a form suggests and some random choices, on a table that it takes."""
    for _ in range(50):
        table, own = generated(random), {o.name: o for o in method.options if o.applies_to("data")}
        options = {
            name: {"whole": int, "real": float}[option.type](option.suggested)
            for name, option in own.items()
            if (option.required or name in ("k", "seed")) and option.suggested
        }
        for name in sorted(own.keys() & {"scale", "linkage", "variant", "covariance"}):
            options[name] = own[name].choices[random.integers(len(own[name].choices))]
        if method.name == "agreement":
            table[:] = random.integers(10 ** random.integers(1, 4), size=table.shape)
        if method.name == "silhouette":
            options["partition"] = random.integers(random.integers(2, 6), size=len(table)) + 1
        try:
            return method.run(table, **options)
        except InputError:  # such as too few objects for a full covariance matrix
            continue
    raise AssertionError(f"{method.name} took none of 50 tables.")


def unexplained(drawing, names):
    """The objects that a frame calls by a letter or number, without giving their labels."""
    runs = texts_of(drawing.shapes)
    text = " ".join(run.text for run in runs)
    called = {run.text for run in runs if run.bold or run.text.isalpha()}
    called |= {*re.findall(r"\b[A-Z]\b(?! \w)", text)}  # and no Slavic word of one letter
    pairs = zip(names.objects, names.data.names, strict=True) if names.renames_objects else []
    labels, written = [label for short, label in pairs if short in called], text.replace(" ", "")
    return [f"no key to {label!r}" for label in labels if label.replace(" ", "") not in written]


def flaws(drawing, data):
    (n, width), scene = data.values.shape, drawing.scene
    found = faults(scene, 21.3 if n <= 10 and width <= 4 else 16, drawing)  # 16 pt, or 12 pt
    found += [
        f"cut: {run.text!r}" for run in texts_of(drawing.shapes) if re.search(r"\w…|…\+", run.text)
    ]
    found += [fault for part in drawing.parts.values() for fault in misleading(part)]
    return found + unexplained(drawing, Names(data))


def moved(drawings):
    """The panels that are not in the same place in all of them. A table may share its place."""
    places = defaultdict(set)
    for drawing in drawings:
        for name, part in drawing.parts.items():
            is_table = isinstance(part.panel, Table)
            places[name].add(tuple(map(round, part.box[:2] if is_table else part.box)))
    return {name: found for name, found in places.items() if len(found) > 1}


def wishes(method, random):
    """What a lecturer may ask of a deck."""
    cut = {"k": 2} if method.result is Result.ROOTED_TREE else {}
    return {"opening": True, "pseudocode": random.random() < 0.25, **cut}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("method", METHODS)
def test_no_text_is_cut_overlapping_or_small_and_no_panel_moves(method, language):
    for seed in range(TABLES):
        random = np.random.default_rng([seed, *f"{method} {language}".encode()])
        trace = run(METHODS[method], random)
        film = stepper.film(trace, language=language, **wishes(METHODS[method], random))
        names, height = Names(trace.data), random.choice([720, 720, 720, 960]).item()
        assert len({*names.objects}) == len(trace.data)
        assert len({*names.variables}) == len(trace.data.columns)
        where, steps = f"table {seed}, {trace.data.values.shape}, {trace.data.names[0]}", []
        end = len(film) - 1 - (METHODS[method].result is Result.ROOTED_TREE)
        start = end + 1 - len(stepper.film(trace))
        for at in {0, start, end, *random.integers(len(film), size=FRAMES).tolist()}:
            drawing = draw(replace(film[at], height=height))
            assert flaws(drawing, trace.data) == [], f"{where}, frame {at}"
            steps += [drawing] if start <= at < end else []  # the result may be arranged anew
        assert moved(steps) == {}, where
