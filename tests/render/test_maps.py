"""Maps that cannot mislead: labels, ticks, scales, balls and cells."""

import numpy as np
import pandas as pd
import pytest
from layout import faults, texts_of
from maps import misleading
from matplotlib.path import Path as Outline
from scipy.spatial.distance import cdist, pdist

import stepper
from stepper.core.data import as_data
from stepper.language.words import Words
from stepper.lessons.objects import ObjectMap
from stepper.lessons.story import film
from stepper.lessons.swamping import swamping, variable_shares
from stepper.measures.dissimilarity import dissimilarity
from stepper.measures.polygons import voronoi
from stepper.render.drawing import draw
from stepper.render.ticks import ticks_across, ticks_up
from stepper.scene.plots import Area, Axis, Lines
from stepper.scene.scene import Scene, beside, stacked, type_size

ENGLISH = Words("en")
SHOPS = pd.DataFrame({"Age": [25, 31, 45, 52], "Income": [28_000, 35_000, 61_000, 72_000]})


def in_a_corner(plot, n):
    """As small as a frame has it."""
    layout = beside((None, 2), (stacked((plot, 1), (None, 1)), 1))
    return Scene(ENGLISH, "", "Map", layout, size=type_size(n))


@pytest.mark.parametrize("seed", range(40))
def test_every_label_is_in_its_marker_or_tied_to_it(seed):
    random = np.random.default_rng(seed)
    n, d = random.integers(3, 26), random.integers(1, 4)
    values = random.normal(size=(n, d)) ** 3 * 10.0 ** random.integers(-3, 7, d)
    values[1 : random.integers(1, 4)] = values[0]
    names = [f"{['', 'St', '北京', 'Sampling site '][seed % 4]}{row}" for row in range(n)]
    view = ObjectMap.of_data(as_data(pd.DataFrame(values, names)), ENGLISH)
    spokes = Lines(np.stack(np.broadcast_arrays(view.xy, view.xy[-1]), axis=1))
    scene = in_a_corner(view.plot(behind=[spokes]), n)
    assert misleading(draw(scene).parts["objects"]) == []
    assert faults(scene, 22 if n <= 10 else 16) == []


def test_names_stay_put_while_lines_and_centres_move():
    table = pd.DataFrame(
        [[1, 1], [1, 1], [5, 2], [5.1, 2], [9, 7]], ["Ann", "Bo", "Cy", "Di", "Ed"]
    )
    frames = [draw(scene).parts["objects"] for scene in stepper.film(stepper.kmeans(table, 2))]
    places = {
        (t.text, t.x, t.y) for f in frames for t in texts_of(f.shapes) if t.text in table.index
    }
    assert len(places) == len(table)


@pytest.mark.parametrize("ticks_of", [ticks_across, ticks_up])
def test_ticks_lie_in_the_range_and_differ(ticks_of):
    random = np.random.default_rng(0)
    for _ in range(300):
        span = 10 ** random.uniform(-4, 8)
        low = span * random.choice([0, -0.4, 0.7, 300])
        marks = ticks_of(Axis(low, low + span), 300 / span, 300, 22, ENGLISH).marks
        assert len({mark.lines[0] for mark in marks}) == len(marks) >= 2
        assert low - span * 1e-9 <= marks[0].at < marks[-1].at <= low + span * (1 + 1e-9)


def test_long_ticks_get_a_power_of_ten():
    marks = ticks_up(Axis(0, 2.6e7), 200 / 2.6e7, 300, 22, ENGLISH).marks
    assert [mark.lines[0] for mark in marks] == [
        "0",
        "5·10⁶",
        "1·10⁷",
        "1.5·10⁷",
        "2·10⁷",
        "2.5·10⁷",
    ]


def test_unequal_ranges_fill_the_panel_and_say_so():
    view = ObjectMap.of_data(as_data(SHOPS), ENGLISH)
    part = draw(in_a_corner(view.plot(), 4)).parts["objects"]
    assert part.panel.caption == "Objects (axes on different scales)"
    assert (np.ptp(part.fit.pixels(view.xy), axis=0) > 0.7 * np.array(part.fit.box[2:])).all()
    assert view.remark == "Income decides over 99% of these distances."


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({}, "Income decides over 99% of these distances."),
        ({"scale": "zscore"}, ""),
        ({"metric": "mahalanobis"}, ""),
    ],
)
def test_the_opening_remarks_only_on_the_distances_that_are_used(options, remark):
    assert film(stepper.agglomerate(SHOPS, **options), opening=True)[0].footnote == remark


def test_like_ranges_keep_equal_scales():
    view = ObjectMap.of_data(as_data([[0, 0], [3, 4], [5, 1]]), ENGLISH)
    part = draw(in_a_corner(view.plot(), 3)).parts["objects"]
    stretch = pdist(part.fit.pixels(view.xy)) / pdist(view.xy)
    assert np.allclose(stretch, stretch[0])
    assert (part.panel.caption, view.remark) == ("Objects", "")


@pytest.mark.parametrize("p", [1, 2, 3])
def test_a_variables_share_is_its_part_of_all_the_distances(p):
    values = np.random.default_rng(0).normal(size=(9, 3)) * (1, 5, 2)
    parts = [(pdist(values[:, [v]]) ** p).sum() for v in range(3)]
    assert variable_shares(values, p) == pytest.approx(parts / sum(parts))


def test_no_variable_swamps_a_metric_that_has_its_own_scale():
    assert swamping(as_data(SHOPS), ENGLISH, "mahalanobis") == ""
    assert swamping(as_data([[0, 0], [4, 1]]), ENGLISH, "euclidean").endswith(
        "decides 94% of these distances."
    )


@pytest.mark.parametrize(
    "metric", ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "rms", "mahalanobis"]
)
def test_a_ball_holds_exactly_the_objects_within_its_radius(metric):
    source = dissimilarity(np.random.default_rng(1).normal(size=(60, 2)) * (1, 3), metric=metric)
    view, distances = ObjectMap.of_source(source, ENGLISH), source.block([0], slice(None))[0]
    radius = np.median(distances)
    (ball,) = view.ball(0, radius)
    assert np.array_equal(Outline(ball.xy).contains_points(view.xy), distances < radius)


def test_no_ball_is_drawn_where_the_view_would_distort_it():
    assert ObjectMap.of_data(as_data(np.eye(4, 3)), ENGLISH).ball(0, 1) == []


def test_a_cell_holds_the_places_nearest_to_its_centre():
    random = np.random.default_rng(0)
    centres, places = random.random((7, 2)), random.random((500, 2))
    nearest = cdist(places, centres).argmin(axis=1)
    for at, cell in enumerate(voronoi(centres, np.zeros(2), np.ones(2))):
        assert np.array_equal(Outline(cell).contains_points(places), nearest == at)


def test_cells_are_drawn_on_request_for_two_variables():
    fit = stepper.kmeans(SHOPS, 2)
    for scene in (
        stepper.film(fit, cells=True)[-1],
        stepper.plot.plane(SHOPS, fit.labels, cells=True),
    ):
        assert sum(isinstance(layer, Area) for layer in scene.panels["objects"].layers) == 2
    with pytest.raises(stepper.InputError, match="two variables"):
        stepper.film(stepper.kmeans([1, 2, 9], 2), cells=True)
