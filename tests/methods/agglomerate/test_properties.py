"""`agglomerate` against plain.py and SciPy, on tied and untied data."""

from itertools import combinations
from math import isclose
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sampling import share_of
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy_distances import first_matrix

import stepper
from stepper.measures.linkages import GEOMETRIC, LINKAGES, WARD_HEIGHTS
from stepper.measures.metrics import ANGULAR, BINARY, EUCLIDEAN, METRICS
from stepper.methods.agglomerate import plain
from stepper.methods.agglomerate.fast import ActiveClusters

IN_SCIPY = [name for name in LINKAGES if name not in ("within", "flexible")]
seeded = settings(derandomize=True, deadline=None, max_examples=share_of(20), database=None)


def grids(most):
    return st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=most)


def names(cluster):
    return tuple(str(row + 1) for row in cluster)


def plain_run(matrix, linkage, pick=lambda tied: tied[0], beta=-0.25):
    """Watch plain.py merge: each step's clusters, distances, tied pairs and the pair picked."""
    steps, textbook = [], plain.distance_to_union

    def closest(clusters, d):
        pairs = list(combinations(clusters, 2))
        least = min(d[pair] for pair in pairs)
        tied = [pair for pair in pairs if isclose(d[pair], least)]
        steps.append((clusters, d, tied, pick(tied)))
        return steps[-1][-1]

    def distance_to_union(A, B, C, d, linkage):
        if linkage == "within":
            return np.mean([matrix[pair] for pair in combinations(A + B + C, 2)])
        if linkage == "flexible":
            return (1 - beta) * textbook(A, B, C, d, "weighted") + beta * d[A, B]
        return textbook(A, B, C, d, linkage)

    changes = {"closest": closest, "distance_to_union": distance_to_union}
    with patch.multiple(plain, dist=lambda i, j: matrix[i, j], **changes):
        plain.agglomerate(np.arange(len(matrix)), linkage)
    return steps


def assert_plain(points, matrix, linkage, height="distance", rng=None, **options):
    """Every merge, tie and matrix is that of plain.py. With `rng`, ties are broken at random."""
    steps = plain_run(
        matrix,
        linkage,
        lambda tied: tied[rng.integers(len(tied)) if rng else 0],
        options.get("beta", -0.25),
    )
    forced = {
        number: (names(pair[1])[-1], names(pair[0]))
        for number, (*_, tied, pair) in enumerate(steps, 1)
        if pair != tied[0]
    }
    tree = stepper.agglomerate(points, linkage, ties=forced, coordinates=True, **options)
    power, factor = 1 if height == "distance" else 2, 0.5 if height in ("increase", "total") else 1
    total = 0
    for merge, (clusters, d, tied, pair) in zip(tree.steps, steps, strict=True):
        level = factor * d[pair] ** power
        total += level
        assert (merge.left, merge.right) == tuple(map(names, pair))
        assert merge.height == pytest.approx(total if height == "total" else level, abs=1e-7)
        assert merge.ties == [tuple(map(names, other)) for other in tied if other != pair]
        assert (merge.number in tree.first_rival) == (len(tied) > 1)
        if len(tied) > 1:
            rival = tuple(sorted(map(tree.names_of, tree.first_rival[merge.number]), key=first))
            assert rival in merge.ties
        cells = np.array([[d.get((a, b), 0) for b in clusters] for a in clusters])
        assert np.allclose(tree.matrix(merge.number - 1), factor * cells**power, atol=1e-7)


def every_tree(matrix, linkage, begun=()):
    """Each tree that some way of breaking the later ties gives, as a set of (members, height)."""
    picks = iter(begun)
    steps = plain_run(matrix, linkage, lambda tied: next(picks, tied[0]))
    made = [pair for *_, pair in steps]
    trees = {
        frozenset((tuple(sorted(a + b)), round(d[a, b] + 1e-8, 6)) for _, d, _, (a, b) in steps)
    }
    for at in range(len(begun), len(steps)):
        for other in steps[at][2][1:]:
            trees |= every_tree(matrix, linkage, (*made[:at], other))
    return trees


def first(cluster):
    return int(cluster[0])


@pytest.mark.parametrize("linkage", LINKAGES)
@seeded
@given(points=grids(9))
def test_tied_data_give_the_plain_tree(linkage, points):
    assert_plain(points, first_matrix(points, "euclidean"), linkage)


@pytest.mark.parametrize("linkage", IN_SCIPY)
@seeded
@given(points=grids(12))
def test_the_plain_algorithm_makes_the_same_merges(linkage, points):
    merges = plain.agglomerate(np.array(points) / 10, linkage)
    tree = stepper.agglomerate(np.array(points) / 10, linkage)
    assert [(names(a), names(b)) for a, b, _ in merges] == [(m.left, m.right) for m in tree.steps]
    assert [height for *_, height in merges] == pytest.approx(tree.heights)


@pytest.mark.parametrize("large", [2, 4, 100])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_any_tie_can_be_forced(linkage, large, monkeypatch):
    monkeypatch.setattr("stepper.methods.agglomerate.fast.LARGE", large)
    rng = np.random.default_rng(1)
    for n in (5, 8, 8, 12, 12, 25):
        points = rng.integers(0, 4, (n, 2))
        assert_plain(points, first_matrix(points, "euclidean"), linkage, rng=rng)


def tied_points(rng, metric):
    points = rng.integers(0, 2 if metric in BINARY else 4, (30, 3))
    return points[np.ptp(points, axis=1) > 0][:10] if metric in ANGULAR else points[:10]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("linkage", LINKAGES)
def test_every_metric_gives_the_plain_tree(linkage, metric):
    if linkage in GEOMETRIC and metric not in EUCLIDEAN:
        with pytest.raises(stepper.InputError, match=metric):
            stepper.agglomerate([[0, 1], [1, 0]], linkage, metric=metric)
        return
    rng, p = np.random.default_rng(2), 3 if metric == "minkowski" else None
    squared = linkage in GEOMETRIC and metric == "sqeuclidean"
    for _ in range(3):
        points = tied_points(rng, metric)
        d = first_matrix(points, "euclidean" if squared else metric, p)
        assert_plain(points, d, linkage, "squared" if squared else "distance", metric=metric, p=p)


@pytest.mark.parametrize("height", WARD_HEIGHTS)
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
@seeded
@given(points=grids(7))
def test_every_ward_scale_gives_the_plain_tree(height, metric, points):
    d = first_matrix(points, "euclidean")
    if height == "ward.D":  # which takes the distances that it is given for squares
        d = first_matrix(points, metric) ** 0.5
    assert_plain(points, d, "ward", height, ward_height=height, metric=metric)


@pytest.mark.parametrize("beta", [-1, -0.5, 0, 0.5])
def test_flexible_linkage_follows_beta(beta):
    points = np.random.default_rng(3).integers(0, 5, (12, 2))
    assert_plain(points, first_matrix(points, "euclidean"), "flexible", beta=beta)


@pytest.mark.parametrize("linkage", IN_SCIPY)
@pytest.mark.parametrize("shape", [(2, 1), (17, 2), (400, 2), (300, 30)])
def test_untied_data_give_scipys_tree(linkage, shape):
    points = np.random.default_rng(4).normal(size=shape)
    tree, z = stepper.agglomerate(points, linkage), hierarchy.linkage(points, linkage)
    assert np.allclose(tree.to_linkage(), z)
    assert np.allclose(tree.cophenetic_matrix(), squareform(hierarchy.cophenet(z)))
    assert not tree.first_rival
    if len(points) > 2:
        expected = hierarchy.cophenet(z, pdist(points))[0]
        assert tree.cophenetic_correlation() == pytest.approx(expected)
    for height in np.quantile(z[:, 2], [0.31, 0.83]):
        expected = hierarchy.fcluster(z, height, "distance")
        assert stepper.adjusted_rand(tree.cut(height=height), expected) == 1


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("levels", [2, 6, 40])
def test_a_large_tied_tree_always_takes_the_first_minimum(linkage, levels):
    points = np.random.default_rng(5).integers(0, levels, (200, 3))
    assert_first_minimum(stepper.agglomerate(points, linkage))


def assert_first_minimum(tree):
    for step, pair in enumerate(tree.joins.tolist(), 1):
        nodes = tree.nodes_after(step - 1)
        left, right = (nodes[side] for side in np.triu_indices(len(nodes), 1))
        cells = tree.distance(left, right)
        tied = np.flatnonzero(cells <= cells.min() * (1 + 1e-12))
        assert pair == [left[tied[0]], right[tied[0]]]
        assert (step in tree.first_rival) == (len(tied) > 1)


@pytest.mark.parametrize("linkage", LINKAGES)
@settings(seeded, max_examples=share_of(12))
@given(points=grids(6))
def test_all_trees_are_those_of_an_exhaustive_search(linkage, points):
    tree = stepper.agglomerate(points, linkage)
    found = [
        frozenset(
            (tuple(other.members_of(node).tolist()), round(height + 1e-8, 6))
            for node, height in enumerate(other.heights.tolist(), len(points))
        )
        for other in tree.all_trees()
    ]
    assert tree.all_trees()[0] is tree
    assert len(found) == len(set(found))
    assert set(found) == every_tree(first_matrix(points, "euclidean"), linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("scale", [None, "zscore", "range"])
def test_origin_and_unit_change_no_tree(linkage, scale):
    rng = np.random.default_rng(6)
    for points in [rng.integers(0, 6, (40, 2)) / unit for unit in (1, 10, 4, 1000)]:
        tree = stepper.agglomerate(points, linkage, scale=scale)
        for moved, factor in [(points + 1e9, 1), (points * 1e-9, 1e-9), (points - 77.7, 1)]:
            other = stepper.agglomerate(moved, linkage, scale=scale)
            assert np.array_equal(other.joins, tree.joins)
            assert other.first_rival.keys() == tree.first_rival.keys()
            assert np.allclose(other.heights / (1 if scale else factor), tree.heights)


@pytest.mark.parametrize("linkage", LINKAGES)
@settings(seeded, max_examples=share_of(8))
@given(points=grids(9))
def test_cuts_are_nested_and_have_exactly_k_clusters(linkage, points):
    tree = stepper.agglomerate(points, linkage)
    cuts = [tree.cut(k=k) for k in range(1, len(points) + 1)]
    for k, cut in enumerate(cuts, 1):
        assert cut.unique().tolist() == list(range(1, k + 1))
        low, high = tree.cut_range(k)
        if high - low > 1e-9:
            assert tree.cut(height=low).equals(cut)
    for coarse, fine in combinations(cuts, 2):
        assert len(set(zip(coarse, fine, strict=True))) == fine.max()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_every_update_follows_from_the_cells_it_read(linkage):
    points = np.random.default_rng(7).integers(0, 9, (8, 2))
    tree = stepper.agglomerate(points, linkage)
    power = 2 if linkage in GEOMETRIC else 1

    def label(cluster):
        return cluster[0] if len(cluster) == 1 else "{" + ", ".join(cluster) + "}"

    for merge in tree.steps:
        before, after = tree.matrix(merge.number - 1), tree.matrix(merge.number)
        assert len(merge.updates) == len(after) - 1
        for cell in merge.updates:
            assert cell.to_left == before.loc[label(merge.left), label(cell.other)]
            assert cell.to_right == before.loc[label(merge.right), label(cell.other)]
            assert cell.between == merge.height
            assert (
                cell.result == after.loc[label(sorted(merge.left + merge.right))][label(cell.other)]
            )
            if linkage != "within":
                ac, bc, ab = np.array([cell.to_left, cell.to_right, cell.between]) ** power
                form = np.dot(tree.linkage.lance_williams(*cell.sizes), [ac, bc, ab, abs(ac - bc)])
                assert form == pytest.approx(cell.result**power)


def ranked_counts(n):
    """The emptiest rows come last, and grow into one cluster that is the nearest to all others."""
    rng = np.random.default_rng(8)
    counts = rng.poisson(rng.gamma(0.5, 2, (n, 1)), (n, 30))
    return counts[np.argsort(-counts.sum(axis=1))]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_one_late_large_cluster_costs_a_few_looks_a_merge(linkage, monkeypatch):
    looks, scan = [], ActiveClusters._covered
    monkeypatch.setattr(
        ActiveClusters, "_covered", lambda active, i: looks.append(i) or scan(active, i)
    )
    stepper.agglomerate(ranked_counts(800), linkage)
    assert 800 <= len(looks) < 8 * 800


@pytest.mark.parametrize("linkage", LINKAGES)
def test_one_late_large_cluster_changes_no_choice(linkage):
    assert_first_minimum(stepper.agglomerate(ranked_counts(150), linkage))


def test_distances_a_hair_off_symmetry_are_read_above_the_diagonal():
    rng = np.random.default_rng(9)
    given = squareform(pdist(rng.normal(size=(150, 2)))) * (1 + 1e-10 * rng.random((150, 150)))
    upper = np.triu(given)
    assert np.array_equal(stepper.agglomerate(distances=given).matrix(0), upper + upper.T)
