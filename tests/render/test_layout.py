"""Room goes to what a frame is about, on a slide and on a phone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from layout import faults

import stepper
from stepper.render.drawing import draw
from stepper.render.phone import stacked_drawing
from stepper.scene.panels import Working


def stations(n, variables=2, name="Station {}"):
    values = np.random.default_rng(n).normal(50, 10, (n, variables)).round(1)
    return pd.DataFrame(values, [name.format(101 + row) for row in range(n)])


def filled(part):
    """The shares of its place's width and height that a table takes."""
    return np.divide(part.fit.box[2:], part.box[2:])


FILM = stepper.film(stepper.agglomerate(stations(8)))


def test_a_matrix_grows_as_it_loses_rows():
    matrices = [draw(scene).parts["matrix"] for scene in FILM[3:-1:3]]
    sizes = [matrix.fit.size for matrix in matrices]
    assert sizes == sorted(sizes) and sizes[-1] >= 1.4 * sizes[0]
    assert min(filled(matrix).prod() for matrix in matrices) > 0.5


@pytest.mark.parametrize(("height", "is_stacked"), [(720, False), (960, True)])
def test_chosen_panels_stand_as_gives_the_larger_type(height, is_stacked):
    parts = draw(replace(FILM[3].only(["matrix", "tree"]), height=height)).parts
    assert (parts["matrix"].box.bottom < parts["tree"].box.y) == is_stacked
    assert filled(parts["matrix"]).min() > 0.75


def test_the_table_of_swaps_fills_its_place():
    swaps = draw(stepper.film(stepper.kmedoids(stations(8), 2))[-2]).parts["costs"]
    assert filled(swaps).min() > 0.75


def test_a_working_longer_than_any_typical_one_keeps_its_size_and_moves_nothing():
    usual = draw(FILM[1]).parts
    lines = int(usual["working"].box.height / (1.25 * 22)) + 1
    word = "n" * int(usual["working"].box.width / 22)  # two of them fit on no line
    long = Working(" ".join([word] * lines))
    scene = FILM[1].changed(lambda panel: long if panel.name == "working" else panel)
    assert faults(scene, 22) == []
    assert [part.box for part in draw(scene).parts.values()] == [p.box for p in usual.values()]


@pytest.mark.parametrize(("n", "variables"), [(10, 4), (12, 3), (20, 2), (25, 4)])
def test_long_names_hide_no_row_of_the_opening(n, variables):
    table = stations(n, variables, "Regional water board, station {}")
    grid = draw(stepper.film(stepper.kmeans(table, 2, seed=1), opening=True)[0]).parts["data"].fit
    assert (grid.rows, grid.columns) == ([*range(n)], [*range(variables)])


def test_a_still_for_a_phone_has_every_panel_and_the_words_first():
    for scene in (FILM[3], stepper.plot.dendrogram(stepper.agglomerate(stations(40)), k=3)):
        drawing = stacked_drawing(scene)
        assert faults(scene, 16, drawing) == [] and drawing.box.width < 460
        order = sorted(scene.panels, key=lambda name: drawing.parts[name].box.y)
        assert order == sorted(scene.panels, key=lambda name: name != "working")


def test_a_partition_gives_way_to_a_whole_matrix_and_can_still_be_chosen():
    table = stations(10, 2, "Regional water board, station {}") * [1, 30]
    scene = stepper.film(stepper.agglomerate(table))[3]
    assert "partition" not in draw(scene).parts
    assert "partition" in draw(scene.only(["partition", "tree"])).parts
