import json
from itertools import groupby
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sampling import share_of
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

import stepper
from stepper import InputError, kmeans, random_starts
from stepper.methods.kmeans import plain

VARIANTS = ["lloyd", "macqueen", "hartigan", "best-move"]
STARTS = ["random", "k-means++", "random-partition", "spss"]
R_POINTS = np.array(
    [
        [1.3708, -1.9065, 1.3714], [-1.8935, -4.7986, -0.4999], [0.4416, 1.7132, 0.6334],
        [0.5992, 0.1312, 0.6543], [-0.7416, -5.4031, 1.1623], [1.024, 1.2804, 0.1602],
        [3.2854, -1.439, 0.7225], [-1.2951, -4.8268, 0.9684], [1.9124, 1.4935, 1.5517],
        [0.9577, -0.404, 3.138], [-2.7485, -4.7377, -0.1277], [1.6098, 1.9433, 1.39],
        [0.4235, -0.9441, -0.044], [-2.1756, -5.5766, 0.5041],
    ]
)  # fmt: skip
quick = settings(derandomize=True, deadline=None, max_examples=share_of(60))
cell = st.tuples(st.integers(0, 5), st.integers(0, 3))
tied_points = st.lists(cell, min_size=3, max_size=14)


def groups(fit):
    return sorted(sorted(group.index) for _, group in fit.labels.groupby(fit.labels))


def story(fit):
    return [(step.kind, step.objects, step.targets) for step in fit.steps]


def plain_history(points, centres, variant, running=False):
    """Watch plain.py run, and list each partition whose means it takes."""
    X, centres, seen, update = np.array(points, float), np.array(centres, float), [], plain.update
    with patch.object(plain, "update", lambda X, c: seen.append(c.tolist()) or update(X, c)):
        if variant == "lloyd":
            plain.kmeans(X, centres)
        elif running:
            plain.one_at_a_time(X, running_pass(X, centres))
        elif variant == "best-move":
            best_moves(X, plain.assign(X, centres, np.full(len(X), -1)))
        else:
            first = plain.assign(X, centres, np.full(len(X), -1))
            plain.one_at_a_time(X, first, hartigan=variant == "hartigan")
    return [partition for partition, _ in groupby(seen)]


def running_pass(X, centres):
    labels = np.full(len(X), -1)
    for i, x in enumerate(X):
        labels[i] = cluster = plain.cheapest(plain.squares(centres, x))
        centres[cluster] = X[labels == cluster].mean(axis=0)
    return plain.refill(X, centres, labels)


def best_moves(X, labels):
    while True:
        centres, sizes = plain.update(X, labels), np.bincount(labels)
        costs = [
            plain.squares(centres, x) * plain.exchange_weights(sizes, own)
            for x, own in zip(X, labels, strict=True)
        ]
        targets = [plain.cheapest(cost, own) for cost, own in zip(costs, labels, strict=True)]
        if targets == labels.tolist():
            return
        changes = [
            cost[to] - cost[own] for cost, own, to in zip(costs, labels, targets, strict=True)
        ]
        mover = plain.cheapest(np.array(changes))
        labels[mover] = targets[mover]


def history(fit):
    """Each partition without an empty cluster that the run passes through."""
    whole = (fit.clusters_after(step) for step in range(fit.first_whole, len(fit.steps) + 1))
    return [p for p, _ in groupby(p.tolist() for p in whole if len(set(p)) == fit.k)]


def test_one_round_has_no_extra_assignment():
    fit = kmeans([0, 2, 3, 10], centres=[0, 2], max_iter=1)
    assert fit.labels.tolist() == [1, 2, 2, 2]
    assert fit.centres.x.tolist() == [0, 5]
    assert (fit.converged, fit.stopped, fit.rounds) == (False, "max_iter", 1)


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_empty_cluster_is_a_step(variant):
    fit = kmeans([1, 2, 8, 9], variant=variant, centres=[1, 9, 50])
    assert story(fit)[1] == ("reseed", ("2",), (3,))
    assert fit.centres.x.tolist() == [1, 8.5, 2]
    assert [step.within_ss for step in fit.steps[:3]] == [2, 1, 0.5]


def test_hartigan_improves_on_lloyd():
    lloyd, hartigan = (kmeans([0, 4, 7], 2, v, centres=[2, 7]) for v in ["lloyd", "hartigan"])
    assert (lloyd.labels.tolist(), lloyd.within_ss) == ([1, 1, 2], 8)
    assert (hartigan.labels.tolist(), hartigan.within_ss) == ([1, 2, 2], 4.5)
    assert hartigan.members().distance.tolist() == [0, 1.5, 1.5]


@pytest.mark.parametrize(
    ("variant", "labels", "within"),
    [
        ("lloyd", [3, 1, 2, 2, 1, 2, 3, 1, 2, 2, 1, 2, 2, 1], 24.011943600286),
        ("macqueen", [3, 1, 2, 2, 1, 2, 3, 1, 2, 2, 1, 2, 2, 1], 24.011943600286),
        ("hartigan", [3, 1, 2, 2, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1], 21.4043843095),
    ],
)
def test_agrees_with_r(variant, labels, within):
    fit = kmeans(R_POINTS, variant=variant, centres=R_POINTS[[0, 3, 6]])
    assert fit.labels.tolist() == labels
    assert fit.within_ss == pytest.approx(within, 1e-11)


def test_islr_exercise_from_a_partition():
    fit = kmeans([[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]], partition=[1, 1, 2, 2, 1, 2])
    assert np.allclose(fit.initial_centres, [[2.667, 3], [3, 1.667]], atol=1e-3)
    assert fit.labels.tolist() == [1, 1, 1, 2, 2, 2]
    assert np.allclose(fit.centres, [[2 / 3, 11 / 3], [5, 1]])


def test_seven_individuals_with_running_means():
    points = [[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]]
    fit = kmeans(points, variant="macqueen", objects=[1, 4], running_means=True)
    first_pass = [step for step in fit.steps if step.round == 1]
    assert [step.objects[0] for step in first_pass] == list("23567")
    printed = [(1.2, 1.5, 5, 7), (1.8, 2.3, 5, 7), (1.8, 2.3, 4.2, 6), (1.8, 2.3, 4.3, 5.7)]
    printed.append((1.8, 2.3, 4.1, 5.4))
    assert np.allclose([np.ravel(step.centres) for step in first_pass], printed, atol=0.0501)
    assert fit.clusters_after(6) is None
    assert fit.clusters_after(7).tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert groups(fit) == [[1, 2], [3, 4, 5, 6, 7]]


def test_brno():
    table = stepper.dataset("brno_so2")
    tree = stepper.agglomerate(table, linkage="average", scale="zscore")
    for fit in [kmeans(table, 2, scale="zscore", **s) for s in ({"partition": tree}, {})]:
        assert ["DOB", "HUS", "KRA", "SKA"] in groups(fit)
        assert round(fit.explained, 2) == 0.67
        assert fit.anova().F.idxmax() == "r93"
        assert np.allclose(fit.profiles(), table.groupby(fit.labels).mean())


def test_track_records():
    table = stepper.dataset("track_records_1984")
    printed = stepper.dataset("track_records_1984_printed_clusters").cluster
    scores = stepper.principal_components(table, 2, scale="zscore").scores
    tree = stepper.agglomerate(scores, linkage="complete")
    for variant in ["hartigan", "best-move"]:
        fit = kmeans(scores, 6, variant, partition=tree)
        assert stepper.adjusted_rand(fit.labels, printed) == 1
        assert round(fit.within_ss, 3) == 41.697
    lloyd = kmeans(scores, 6, partition=tree)
    assert round(lloyd.within_ss, 3) == 42.298
    assert set(table.index[lloyd.labels != fit.labels]) == {"Japan", "Indonesia", "Philippines"}
    commonest = random_starts(scores, 6, "hartigan", starts=30).commonest
    assert round(commonest.within_ss, 2) == 41.20
    assert sorted(table.index[fit.sizes[fit.labels].to_numpy() == 1]) in groups(commonest)


@pytest.mark.parametrize(("n", "p", "k"), [(200, 2, 5), (20_000, 8, 6), (500, 50, 9)])
def test_agrees_with_scikit_learn(n, p, k):
    points = np.random.RandomState(n).rand(n, p)
    peer = KMeans(k, init=points[:k], n_init=1, tol=0, max_iter=2000).fit(points)
    fit = kmeans(points, centres=points[:k])
    assert np.array_equal(fit.labels - 1, peer.labels_)
    assert fit.within_ss == pytest.approx(peer.inertia_)
    assert fit.rounds == peer.n_iter_


@pytest.mark.parametrize(
    ("variant", "running"), [*((variant, False) for variant in VARIANTS), ("macqueen", True)]
)
@quick
@given(tied_points, st.lists(cell, min_size=1, max_size=4))
def test_every_change_agrees_with_the_plain_algorithm(variant, running, points, centres):
    assume(len(set(points)) >= len(centres))
    expected = plain_history(points, centres, variant, running)
    for shift, unit in [(0, 1), (0, 0.1), (1e9, 0.1), (0, 1e-9)]:
        data, start = (np.array(rows) * unit + shift for rows in (points, centres))
        assert (
            history(kmeans(data, None, variant, centres=start, running_means=running)) == expected
        )


@pytest.mark.parametrize(("variant", "running"), [("macqueen", True), ("hartigan", False)])
def test_long_passes_agree_with_the_plain_algorithm(variant, running):
    points = np.random.RandomState(1).randint(0, 9, (90, 2)).tolist()
    centres = [(0, 0), (0, 1), (1, 0)]
    fit = kmeans(points, None, variant, centres=centres, running_means=running)
    assert history(fit) == plain_history(points, centres, variant, running)


@pytest.mark.parametrize("variant", ["macqueen", "hartigan"])
def test_ruling_objects_out_changes_no_move(variant, monkeypatch):
    points = np.random.RandomState(2).randint(0, 30, (3000, 3))
    screened = kmeans(points, 7, variant).to_frame()
    monkeypatch.setattr("stepper.methods.kmeans.variants.FEW", 3000)
    pd.testing.assert_frame_equal(kmeans(points, 7, variant).to_frame(), screened)


@quick
@given(tied_points, st.integers(1, 4), st.sampled_from(VARIANTS), st.sampled_from(STARTS))
def test_the_criterion_is_true_and_never_rises(points, k, variant, start):
    assume(len(set(points)) >= k)
    fit = kmeans(points, k, variant, start=start)
    steps = [step for step in fit.steps if step.within_ss is not None]
    recorded = [step.within_ss for step in steps]
    gaps = [points - np.array(s.centres)[fit.clusters_after(s.number)] for s in steps]
    assert recorded == pytest.approx([(gap**2).sum() for gap in gaps])
    assert recorded == sorted(recorded, reverse=True)
    assert fit.converged and fit.sizes.min() > 0
    for moved in (np.array(points) + 1e9, np.array(points) * 1e-9):
        assert story(kmeans(moved, k, variant, start=start)) == story(fit)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_wild_outlier_leaves_no_trace_in_a_mean(variant):
    values = np.append(1e15, np.random.RandomState(0).rand(40))
    fit = kmeans(values, variant=variant, partition=[1] * 40 + [2])
    assert sorted(fit.sizes) == [1, 40]
    assert fit.centres.x.min() == pytest.approx(values[1:].mean(), 1e-12)
    assert fit.within_ss == pytest.approx(40 * values[1:].var(), 1e-12)


def test_spss_rule():
    # 10 is farther from 1 than 0 is, so it replaces 1; then 11 is farther from 0 than 10 is.
    assert kmeans([0, 1, 10, 5, 11], 2, start="spss").initial_centres.x.tolist() == [0, 11]
    fit = kmeans(load_iris().data, 3, start="spss")
    assert (fit.start.rows, fit.sizes.tolist()) == ((117, 15, 106), [38, 50, 62])


def test_k_means_plus_plus_draws_by_squared_distance():
    picks = [kmeans([0, 1, 3], 2, start="k-means++", seed=s).start.rows for s in range(900)]
    assert np.mean([b == 2 for a, b in picks if a == 0]) == pytest.approx(0.9, abs=0.05)
    assert all(a != b for a, b in picks)


def test_a_seed_means_the_same_everywhere():
    assert kmeans(range(10), 3).start.rows == (2, 8, 4)
    assert kmeans(range(10), 3).arguments["seed"] == 0


def test_classify_only_keeps_the_centres():
    fit = kmeans([1, 3], centres=[50, 0, 9], classify_only=True)
    assert fit.centres.x.tolist() == [50, 0, 9]
    assert fit.members().to_numpy().tolist() == [[2, 1], [2, 3]]
    assert fit.profiles().x.to_dict() == {2: 2}
    assert (fit.within_ss, fit.steps[0].within_ss) == (2, 10)


def test_tol_is_a_share_of_the_least_distance_between_initial_centres():
    # The centres start 2 apart. Round 1 moves one by 3, round 2 by 1.5.
    data, centres = [0, 2, 3, 10], [0, 2]
    assert kmeans(data, centres=centres, tol=0.75).rounds == 2
    assert kmeans(data, centres=centres, tol=0.75).stopped == "tol"
    assert kmeans(data, centres=centres, tol=0.74).stopped == "stable"


def test_centres_are_matched_by_column_name():
    table = pd.DataFrame({"a": [0, 1, 9], "b": [9, 8, 0]})
    fit = kmeans(table, centres=table.iloc[[0, 2], ::-1])
    assert fit.initial_centres.to_numpy().tolist() == [[0, 9], [9, 0]]
    with pytest.raises(InputError, match="no column 'b'"):
        kmeans(table, centres=table.rename(columns={"b": "c"}))


def test_centres_in_original_units_are_refused_under_scaling():
    table = stepper.dataset("brno_so2")
    with pytest.raises(InputError, match="original units"):
        kmeans(table, centres=table[:2], scale="zscore")
    fit = kmeans(table, 2, scale="zscore")
    assert kmeans(table, centres=fit.centres, scale="zscore").labels.equals(fit.labels)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "k="),
        ({"k": 0}, "k must"),
        ({"k": 5}, "from 1 to 4"),
        ({"k": 4}, "different objects in data is 3"),
        ({"k": 2, "variant": "loyd"}, "lloyd"),
        ({"k": 3, "centres": [1, 2]}, "centres gives 2"),
        ({"centres": [[1, 2]]}, "column per variable"),
        ({"centres": [1, np.nan]}, "missing"),
        ({"centres": [1, 2], "seed": 0}, "seed="),
        ({"k": 2, "start": "spss", "seed": 1}, "seed="),
        ({"k": 2, "seed": -1}, "seed must"),
        ({"centres": [1, 2], "objects": [1, 2]}, "only one"),
        ({"objects": [1, 1]}, "'1' twice"),
        ({"objects": [1, 7]}, "'7'"),
        ({"objects": []}, "not 0"),
        ({"partition": [1, 2]}, "2 entries"),
        ({"k": 2, "running_means": True}, "macqueen"),
        ({"k": 2, "classify_only": True, "max_iter": 3}, "max_iter="),
        ({"partition": [1, 1, 2, 2], "classify_only": True}, "not from a partition"),
        ({"k": 2, "max_iter": 0}, "max_iter must"),
        ({"k": 2, "tol": -1}, "tol must"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        kmeans([1, 1, 2, 9], **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"k": 3, "variant": "macqueen", "running_means": True, "start": "k-means++", "seed": 4},
        {"objects": ["DOB", "POL"], "scale": "range", "tol": 0.1},
        {"centres": np.eye(2, 6), "classify_only": True, "scale": "zscore"},
        {"partition": list("ababababab"), "variant": "best-move", "max_iter": 2},
    ],
)
def test_save_and_load(arguments, tmp_path):
    fit, path = kmeans(stepper.dataset("brno_so2"), **arguments), tmp_path / "run.json"
    fit.save(path)
    assert stepper.load_trace(path).steps == fit.steps
    record = json.loads(path.read_text())
    record["figures"][0] += 1e3
    path.write_text(json.dumps(record))
    with pytest.raises(InputError, match="damaged"):
        stepper.load_trace(path)


def test_random_starts_tally():
    found = random_starts([0, 4, 7], 2, starts=60)
    assert found.tally.within_ss.tolist() == [4.5, 8]
    assert found.tally["count"].sum() == 60
    assert found.tally.share[2] == pytest.approx(1 / 3, abs=0.15)  # only 4 and 7 lead there
    assert (found.best.within_ss, found.fit(2).within_ss) == (4.5, 8)
    assert found.tally.equals(random_starts([0, 4, 7], 2, starts=60).tally)
    assert random_starts([0, 4, 7], 2, "hartigan", starts=20).tally.within_ss.tolist() == [4.5]
