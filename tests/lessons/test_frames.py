"""What a frame's numbers and names must do, whatever the method."""

import re
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from examples import EXAMPLES, LARGE, SMALL, cloud, example
from layout import texts_of
from matplotlib.path import Path as Outline
from PIL import ImageColor

import stepper
from stepper.core.method import Result
from stepper.language.maths import plain
from stepper.language.numbers import Numbers
from stepper.language.words import words_for
from stepper.registry import METHODS
from stepper.render.drawing import draw
from stepper.render.shapes import Text
from stepper.render.text import narration, scene_text
from stepper.render.themes import THEMES
from stepper.render.type import words_in
from stepper.render.typeset import broken, typeset
from stepper.scene.panels import Working
from stepper.scene.plots import Axis, Hull, Lines, Plot, Points
from stepper.scene.scene import Scene

EXACT = Numbers(words_for("en"), exact=True)
NUMBER = r"\(?−?\d+(?:\.\d+)?\)?"
SUM = re.compile(rf"= ({NUMBER}(?: [+−] {NUMBER})+) [=≈] (−?\d+\.?(\d*))$", re.MULTILINE)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in LARGE])
def test_sums_add_up_as_they_are_shown(name):
    film = stepper.film(example(name))
    for at in range(min(len(film), 60)):
        for terms, result, decimals in SUM.findall(narration(film[at])):
            signed = re.sub(r"[() ]", "", terms).replace("−", "-").replace("--", "+")
            total = sum(map(float, re.findall(r"-?[\d.]+", signed)))
            error = abs(total - float(result.replace("−", "-")))
            assert error <= 0.51 * 10 ** -len(decimals), (terms, result)


def test_terms_get_the_decimals_that_their_result_needs():
    assert plain(EXACT.difference(1.874, 1.506)) == "1.874 − 1.506"
    assert plain(EXACT.difference(1.871, 1.511)) == "1.87 − 1.51"


def test_a_fraction_stands_alone_only_if_short_and_not_beside_a_decimal():
    assert [plain(EXACT(x)) for x in (31 / 3, 148 / 15, 257 / 6)] == ["31/3", "9.87", "42.83"]
    assert plain(EXACT.sum([8 / 3, 1])) == "8/3 + 1"
    assert plain(EXACT.sum([8 / 3, 7.2])) == "2.67 + 7.2"
    column = [1, 7.2, 8 / 3]
    assert [*map(EXACT.column(column), column)] == ["1.00", "7.20", "2.67"]


def test_a_line_breaks_neither_after_one_letter_nor_before_a_count():
    assert words_in("leží v řadě, skupień: 2.") == ["leží", " v řadě,", " skupień: 2."]


def test_splits_are_compared_by_their_results():
    [scene] = stepper.compare(*(stepper.optimal_split([0, 2, 3, 5], k) for k in (2, 3)))
    assert scene.title == "Different partitions"
    assert [scene.panels[f"series-{at}"].caption for at in (1, 2)] == ["k = 2", "k = 3"]


def test_compared_runs_show_their_criterion_and_end_unmarked():
    runs = [stepper.kmeans([0, 4, 7], None, v, centres=[2, 7]) for v in ("lloyd", "hartigan")]
    last = stepper.compare(*runs)[-1]
    assert "Finished: W = 8" in scene_text(last) and "Finished: W = 4.5" in scene_text(last)
    layers = last.panels["objects-1"].layers
    assert not any(layer.ringed for layer in layers if isinstance(layer, Points))


def test_compared_mixtures_share_their_axes():
    fits = [stepper.mixture(cloud(40, 2), 2, model) for model in ("spherical", "full")]
    parts = draw(stepper.compare(*fits)[-1]).parts
    one, other = (parts[f"objects-{at}"].fit for at in (1, 2))
    assert (one.x, one.y) == (other.x, other.y)


def test_a_split_tells_its_variables_apart():
    days = pd.DataFrame({"°C": [10, 11, 18, 19], "rain": [0, 40, 41, 3]})
    legend = stepper.film(stepper.optimal_split(days, 2))[-1].panels["series"].legend
    assert [label.text for label in legend] == ["°C", "rain"]
    assert legend[0].colour != legend[1].colour


def test_names_on_a_line_lie_under_the_curves():
    part = draw(stepper.film(example("textbook EM"))[1]).parts["objects"]
    names = [shape for shape in part.shapes if isinstance(shape, Text) and shape.bold]
    assert len(names) == 7 and min(name.box.y for name in names) > part.fit.pixels((0, 0))[1]


def test_a_plane_of_many_unnamed_points_is_plain():
    part = draw(stepper.plot.plane(cloud(45, 2))).parts["objects"]
    assert not part.panel.layers[-1].labels


@pytest.mark.parametrize("name", [*SMALL, "track", "track, divide", "track, mixture", "nile"])
def test_plots_and_workings_keep_their_places(name):
    film = stepper.film(example(name))
    places = defaultdict(set)
    # An unrooted tree is drawn to scale only at the end, and then needs most of the frame.
    is_unrooted = METHODS[example(name).method].result is Result.UNROOTED_TREE
    last = len(film) - (2 if is_unrooted else 1)
    for scene in [*film[: last : len(film) // 20 + 1], film[last]]:
        for panel, part in draw(scene).parts.items():
            if isinstance(part.panel, Plot | Working):
                places[panel].add(part.box)
            if panel == "tree":
                places["axes"].add(part.fit.box)
    assert {panel: found for panel, found in places.items() if len(found) > 1} == {}


@pytest.mark.parametrize("name", ["track", "track, ward", "track, divide"])
def test_every_country_is_named_in_full(name):
    tree = example(name)
    film = stepper.film(tree)
    for scene in [*film[::23], film[-1], stepper.Cutter(tree, 6).scene]:
        parts = draw(scene).parts
        leaves = [text for text in texts_of(parts["tree"].shapes) if text.upright]
        assert {text.text.partition(" · ")[0] for text in leaves} == set(tree.data.names)
        assert min(text.size for text in leaves) >= 14
        assert not re.search(r"\w…", " ".join(t.text for t in texts_of(draw(scene).shapes)))


@pytest.mark.parametrize("name", ["track", "track, ward", "track, divide"])
def test_the_newest_branch_among_55_countries_stands_well_above_the_leaves(name):
    for scene in stepper.film(example(name))[::7]:
        part = draw(scene).parts["tree"]
        for layer in part.panel.layers:
            if isinstance(layer, Lines) and layer.grows:
                assert part.fit.box.bottom - part.fit.pixels(layer.xy)[:, 1].min() > 40


@pytest.mark.parametrize(
    "data",
    [cloud(11), cloud(12), cloud(13), stepper.dataset("track_records_1984").iloc[:12, :3]],
    ids=["11", "12", "13", "12 names"],
)
def test_a_whole_matrix_is_set_in_12_points(data):
    for scene in stepper.film(stepper.agglomerate(data, "ward", scale="zscore"))[:-1]:
        grid = draw(scene).parts["matrix"].fit
        assert grid.size >= 16 and None not in grid.rows + grid.columns


@pytest.mark.parametrize("options", [{"linkage": "within"}, {"linkage": "ward"}])
def test_a_long_root_or_fraction_is_broken_before_it_shrinks(options):
    tree = stepper.agglomerate(stepper.dataset("track_records_1984"), scale="zscore", **options)
    film = stepper.film(tree, lance_williams=options["linkage"] == "ward")
    assert min(draw(scene).parts["working"].fit.size for scene in film[120::6]) >= 16


def test_an_opened_formula_keeps_its_meaning():
    formula = EXACT.math("x = √[frac[100·200 + 300·400 + 500·600][1 + 2]]")
    lines = broken(formula, 9)
    assert "".join(map(plain, lines)) == "x = √((100·200 + 300·400 + 500·600) / (1 + 2))"
    assert max(typeset(line).width for line in lines) <= 9


@pytest.mark.parametrize("n", [1, 2, 3, 20, 2000])
def test_a_hull_goes_round_all_its_points(n):
    points = cloud(n, 2) * (1, 0.2)
    x, y = (Axis.around(side) for side in points.T)
    plot = Plot("objects", "", x, y, [Hull(points)])
    part = draw(Scene(words_for("en"), "", "", plot)).parts["objects"]
    outline = Outline(part.shapes[-1].lines[0])
    for nudge in [(4, 0), (-4, 0), (0, 4), (0, -4)]:
        assert outline.contains_points(part.fit.pixels(points) + nudge).all()


def test_the_rows_in_play_keep_their_type_size():
    film = stepper.film(example("track"))
    sizes = {draw(film[at]).parts["matrix"].fit.size for at in range(0, len(film) - 1, 11)}
    assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_two_clusters_look_alike(theme):
    colours = np.array([ImageColor.getrgb(colour) for colour in THEMES[theme].clusters])
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 55


def test_a_swamped_variable_keeps_its_range_among_the_balls_of_dbscan():
    regions = [(1384732, 2.8), (1455940, 3.2), (654505, 3.3), (295077, 4.4), (811169, 5.7)]
    plot = stepper.film(stepper.dbscan(regions, eps=2e5, min_points=2))[1].panels["objects"]
    assert 2.5 < plot.y.low < plot.y.high < 6
    assert plot.x.high > 1455940 + 2e5


def test_a_series_shows_the_variables_that_decide_its_cuts():
    table = {"a": [1, 2, 1, 2], "b": [0, 0, 90, 90], "c": [5, 5, 5, 6], "d": [0, 0, 0, 50]}
    plot = stepper.film(stepper.optimal_split(pd.DataFrame(table), 2))[0].panels["series"]
    assert [label.text for label in plot.legend] == ["a", "b", "d"]
