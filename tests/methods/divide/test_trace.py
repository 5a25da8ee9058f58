"""Divisive clustering, against plain.py and against R's diana."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sampling import share_of
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist, squareform

import stepper
from stepper import InputError, divide
from stepper.methods.divide import plain
from stepper.methods.divide.trace import Division, Move, Seed

# Kaufman and Rousseeuw's five objects.
FIVE = squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3])
POINTS = [
    [1.3708, -1.9065, 1.3714], [-1.8935, -4.7986, -0.4999], [0.4416, 1.7132, 0.6334],
    [0.5992, 0.1312, 0.6543], [-0.7416, -5.4031, 1.1623], [1.024, 1.2804, 0.1602],
    [3.2854, -1.439, 0.7225], [-1.2951, -4.8268, 0.9684], [1.9124, 1.4935, 1.5517],
    [0.9577, -0.404, 3.138], [-2.7485, -4.7377, -0.1277], [1.6098, 1.9433, 1.39],
    [0.4235, -0.9441, -0.044], [-2.1756, -5.5766, 0.5041],
]  # fmt: skip
R_HEIGHTS = [
    0.5657152021998, 0.8222415399382, 0.8662700733605, 0.9344873728414, 1.301107378351,
    1.589968103454, 1.956258727776, 2.201425279223, 2.476793243289, 3.003817549386,
    3.421825812341, 4.246351621098, 8.465398276514,
]  # fmt: skip


def plain_steps(points):
    """Watch plain.py divide: each step as (kind, the choice, its rivals)."""
    choices, greatest = [], plain.greatest

    def watched(options, score):
        best = greatest(options, score)
        top = pytest.approx(score(best), rel=1e-9, abs=0)
        choices.append([other for other in options if other != best and score(other) == top])
        return best

    def names(rows):
        return tuple(str(row + 1) for row in sorted(rows))

    with patch.object(plain, "greatest", watched):
        splits = plain.divide(np.array(points))
    rivals = iter(choices)
    for splinter, rest, _ in splits:
        wide = next(rivals)
        for row in splinter:
            yield Seed if row == splinter[0] else Move, str(row + 1), list(names(next(rivals)))
        if len(rest) > 1:
            next(rivals)  # the one who would have gained nothing
        yield Division, (names(splinter), names(rest)), [names(cluster) for cluster in wide]


def told(tree):
    return [
        (type(s), (s.splinter, s.rest) if isinstance(s, Division) else s.name, s.ties)
        for s in tree.steps
    ]


def test_five_objects_step_by_step():
    tree = divide(distances=FIVE)
    seed, move, division = tree.steps[:3]
    assert seed.standing.to_rest.tolist() == [6.75, 6, 5, 6.5, 6.25]
    assert move.standing.differences.round(2).tolist() == [5.33, -1.33, -4.67, -3.67]
    assert division.standing.differences.tolist() == [-1, -6, -4.5]
    assert (seed.name, move.name, division.rest) == ("1", "2", ("3", "4", "5"))
    assert tree.heights.tolist() == [10, 5, 3, 2]
    assert tree.divisive_coefficient() == pytest.approx(0.7)
    assert tree.cut(height=4).tolist() == tree.cut(k=3).tolist() == [1, 1, 2, 3, 3]
    assert [tree.clusters_after(step).max() + 1 for step in range(6)] == [1, 1, 1, 2, 2, 3]
    assert tree.cophenetic_matrix().loc["3"].tolist() == [10, 10, 0, 5, 5]
    assert tree.to_frame().loc[3].tolist() == [1, "split", "{1, 2}", 2, 3, 10]


def test_the_answers_of_r():
    tree = divide(POINTS)
    np.testing.assert_allclose(tree.heights[::-1], R_HEIGHTS, rtol=1e-11)
    assert tree.cut(k=3).tolist() == [1, 2, 3, 3, 2, 3, 1, 2, 3, 3, 2, 3, 1, 2]
    assert is_valid_linkage(tree.to_linkage())


@settings(derandomize=True, max_examples=share_of(80), deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=9),
    st.sampled_from([(1, 0), (0.1, 0), (0.1, 1e9), (1e-9, 0)]),
)
def test_tied_data_agree_with_the_plain_algorithm(rows, change):
    tree = divide(np.array(rows) * change[0] + change[1])
    assert told(tree) == list(plain_steps(rows))
    heights = [diameter * change[0] for *_, diameter in plain.divide(np.array(rows))]
    assert tree.heights == pytest.approx(heights, rel=1e-9, abs=0)


@pytest.mark.parametrize("kind", ["normal", "heavy tails", "outliers"])
def test_larger_data_agree_with_the_plain_algorithm(kind):
    random = np.random.default_rng(2)
    points = random.normal(size=(140, 2))
    if kind == "heavy tails":
        points = random.standard_cauchy((90, 20))
    elif kind == "outliers":
        points = points[:90]
        points[[5, 50]] = [[1e15, 0], [0, 1e9]]
    assert told(divide(distances=squareform(pdist(points)))) == list(plain_steps(points))


@pytest.mark.parametrize(("unit", "offset"), [(1, 1e9), (1e-9, 0)])
@pytest.mark.parametrize("name", ["trust", "brno_so2"])
def test_units_and_origin_change_no_step(name, unit, offset):
    table = stepper.dataset(name)
    assert told(divide(table * unit + offset)) == told(divide(table))


def test_equal_objects_still_give_k_clusters():
    tree = divide([3] * 80)
    assert tree.cut(k=3).tolist() == [1, 2] + [3] * 78
    with pytest.raises(InputError, match="All distances are 0"):
        tree.divisive_coefficient()


def test_the_matrix_lists_objects_cluster_by_cluster():
    tree = divide([0, 10, 1, 12])
    assert tree.matrix(0).loc["1"].tolist() == [0, 10, 1, 12]
    assert tree.matrix(1).loc["1"].to_dict() == {"1": 0, "3": 1, "2": 10, "4": 12}
    assert tree.matrix(1).index.tolist() == ["1", "3", "2", "4"]


def test_correlations_become_angles():
    tree = divide(correlations=stepper.dataset("six_point_correlations"))
    assert tree.heights[-1] == pytest.approx(0.142, abs=5e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: divide(FIVE), "matrix of distances"),
        (lambda: divide([1]), "only one object"),
        (lambda: divide(np.zeros(10_001)), "the limit here is 10,000"),
        (lambda: divide(distances=FIVE).matrix(5), "step must be a whole number from 0 to 4"),
        (lambda: divide(distances=FIVE).standing(1, 3), "moved must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("levels", [1, 3, 1000])
def test_the_farthest_pair_spans_each_diameter(levels):
    tree = divide(np.random.default_rng(3).integers(levels, size=(200, 2)))
    for split, (a, b) in enumerate(tree.farthest, 1):
        members = tree.members_of(tree.node_of(split))
        assert a < b and {a, b} <= {*members}
        assert tree.distances[a, b] == tree.distances[np.ix_(members, members)].max()
        assert tree.distances[a, b] == tree.heights[split - 1]
