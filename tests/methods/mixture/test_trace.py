"""EM against mclust, a textbook and scikit-learn, and its promises on awkward data."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sampling import share_of
from sklearn.mixture import GaussianMixture

import stepper
from stepper import InputError, mixture
from stepper.methods.mixture import plain
from stepper.methods.mixture.trace import Collapse, Emptying, Expectation, Maximisation

POINTS = np.array([
    [1.3708, -1.9065, 1.3714],
    [-1.8935, -4.7986, -0.4999],
    [0.4416, 1.7132, 0.6334],
    [0.5992, 0.1312, 0.6543],
    [-0.7416, -5.4031, 1.1623],
    [1.024, 1.2804, 0.1602],
    [3.2854, -1.439, 0.7225],
    [-1.2951, -4.8268, 0.9684],
    [1.9124, 1.4935, 1.5517],
    [0.9577, -0.404, 3.138],
    [-2.7485, -4.7377, -0.1277],
    [1.6098, 1.9433, 1.39],
    [0.4235, -0.9441, -0.044],
    [-2.1756, -5.5766, 0.5041],
])  # fmt: skip
ALTERNATE = [1, 2] * 7
MCLUST = {  # mclust 6.0.0, started from ALTERNATE
    "equal-spherical": (-65.404884238108, [1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2]),
    "spherical": (-62.323706840818, [1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2]),
    "diagonal": (-59.856515056556, [1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2]),
    "tied": (-67.15812562979, [2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 2]),
    "full": (-53.369268387727, [1, 2, 1, 2, 1, 2, 1, 1, 1, 2, 1, 2, 1, 1]),
}
# Deisenroth, Faisal and Ong, Mathematics for Machine Learning, chapter 11.
BOOK = [-3, -2.5, -1, 0, 2, 4, 5]
BOOK_START = {"means": [-4, 0, 8], "variances": [1, 0.2, 3], "weights": [1 / 3] * 3}
models = pytest.mark.parametrize("model", MCLUST)


def blobs(n=150, d=3, k=3, seed=1):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) + rng.normal(0, 2, (k, d))[np.arange(n) % k]


@models
def test_matches_mclust(model):
    fit = mixture(POINTS, 2, model, partition=ALTERNATE)
    assert fit.log_likelihood == pytest.approx(MCLUST[model][0], abs=1e-7)
    assert fit.labels.tolist() == MCLUST[model][1]
    assert fit.converged


def test_matches_the_textbook_iteration():
    fit = mixture(BOOK, **BOOK_START)
    assert [type(s) for s in fit.steps[:3]] == [Expectation, Maximisation, Expectation]
    shares = [[0.05707, 0.94293, 0], [0.00015, 0.99984, 1e-5], [1e-5, 0.06624, 0.93375]]
    np.testing.assert_allclose(fit.responsibilities(1)[2:5], shares, atol=1e-5)
    assert fit.steps[1].sizes == pytest.approx([2.0572, 2.009, 2.9338], abs=1e-4)
    assert fit.means_after(2)["x"].tolist() == pytest.approx([-2.7012, -0.4034, 3.7043], abs=1e-4)
    assert fit.covariances_after(2).ravel() == pytest.approx([0.144, 0.4385, 1.5266], abs=1e-4)
    assert fit.weights_after(2).round(2).tolist() == [0.29, 0.29, 0.42]
    once = mixture(BOOK, **BOOK_START, max_iter=1)
    assert once.means.equals(fit.means_after(2))
    assert not once.converged


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("model", "theirs", "precisions"),
    [
        ("spherical", "spherical", np.ones(3)),
        ("diagonal", "diag", np.ones((3, 3))),
        ("tied", "tied", np.eye(3)),
        ("full", "full", np.array([np.eye(3)] * 3)),
    ],
)
def test_matches_scikit_learn(model, theirs, precisions):
    x = blobs()
    fit = mixture(x, covariance=model, means=x[:3], variances=1, max_iter=6)
    start = {"means_init": x[:3], "weights_init": [1 / 3] * 3, "precisions_init": precisions}
    peer = GaussianMixture(3, covariance_type=theirs, max_iter=6, tol=0, reg_covar=0, **start)
    peer.fit(x)
    np.testing.assert_allclose(fit.means, peer.means_)
    np.testing.assert_allclose(fit.weights, peer.weights_)
    np.testing.assert_allclose(fit.responsibilities(), peer.predict_proba(x), atol=1e-10)
    assert fit.bic == pytest.approx(peer.bic(x))


@settings(max_examples=share_of(40))
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 3), st.booleans())
def test_agrees_with_the_plain_algorithm(seed, d, k, rounded):
    x = blobs(40, d, k, seed).round(0 if rounded else 9)
    fit = mixture(x, means=x[:k], variances=4, max_iter=4, tol=0)
    assume(not fit.collapsed)
    start = [plain.Component(1 / k, mean, 4 * np.eye(d)) for mean in x[:k]]
    found = plain.mixture(x, start, fit.iterations)
    for ours, theirs in zip(
        (fit.weights, fit.means, fit.covariances), zip(*found, strict=True), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-8)
    np.testing.assert_allclose(fit.responsibilities().T, plain.expect(x, found), atol=1e-8)
    assert fit.log_likelihood == pytest.approx(plain.log_likelihood(x, found))


@settings(derandomize=True, deadline=None, max_examples=share_of(150))
@given(st.integers(0, 10**6), st.sampled_from(list(MCLUST)), st.booleans())
def test_the_likelihood_never_falls(seed, model, tied_values):
    rng = np.random.default_rng(seed)
    n, d, k = rng.integers(4, 20), rng.integers(1, 4), rng.integers(1, 5)
    x = rng.integers(0, 3, (n, d)) if tied_values else rng.normal(size=(n, d))
    assume(np.ptp(x, axis=0).all())
    start = {"partition": np.arange(n) % k} if seed % 2 else {"means": rng.normal(0, 8, (k, d))}
    fit = mixture(x, covariance=model, max_iter=40, coordinates=True, **start)
    assert np.isfinite(fit.log_likelihoods).all()
    assert np.diff(fit.log_likelihoods).min() > -1e-8
    np.testing.assert_allclose(fit.responsibilities().sum(axis=1), 1)
    assert np.isfinite(fit.covariances).all()


@models
@pytest.mark.parametrize("start", [{"partition": ALTERNATE}, {"k": 3}])
@pytest.mark.parametrize(("shift", "factor"), [(1e9, 1), (0, 1e-9), (0, 1e90)])
def test_origin_and_unit_change_nothing(model, start, shift, factor):
    plain = mixture(POINTS, covariance=model, **start)
    moved = mixture(POINTS * factor + shift, covariance=model, **start)
    assert moved.labels.equals(plain.labels)
    assert moved.collapsed == plain.collapsed
    expected = plain.log_likelihood - POINTS.size * math.log(factor)
    assert moved.log_likelihood == pytest.approx(expected, abs=1e-6)


def test_a_collapse_is_a_step_and_never_wins_on_bic():
    fit = mixture([0, 1, 2, 3, 10], means=[1, 9], variances=4)
    assert [s.components for s in fit.steps if isinstance(s, Collapse)] == [(2,)]
    assert fit.labels.tolist() == [1, 1, 1, 1, 2]
    assert fit.covariances.ravel() == pytest.approx([1.25, 0])
    assert fit.bic == math.inf


def test_a_flat_cluster_collapses_but_a_tight_one_does_not():
    line = [[0, 0], [1, 3], [2, 6], [9, 1], [8, 3], [9, 4], [7, 2]]
    assert mixture(line, partition=[1, 1, 1, 2, 2, 2, 2]).steps[0] == Collapse(1, 0, (1,))
    tight = mixture([0, 1, 2, 1e7, 1e7 + 2], partition=[1, 1, 1, 2, 2])
    assert tight.covariances.ravel() == pytest.approx([2 / 3, 1])


@models
def test_an_empty_component_is_a_step(model):
    fit = mixture([1, 2, 8, 9], covariance=model, means=[1, 9, 500], variances=1)
    assert fit.steps[2] == Emptying(3, 1, (3,))
    assert fit.weights.tolist() == pytest.approx([0.5, 0.5, 0])
    assert fit.means["x"].tolist() == pytest.approx([1.5, 8.5, 500])


def test_a_tie_goes_to_the_first_component():
    fit = mixture([0.1, 0.2, 0.3], means=[0.1, 0.3], variances=1, max_iter=0)
    assert fit.labels.tolist() == [1, 1, 2]


def test_means_are_matched_by_column_name():
    table = pd.DataFrame(POINTS, columns=list("abc"))
    fit = mixture(table, means=table.iloc[:2, ::-1])
    np.testing.assert_array_equal(fit.means_after(0), POINTS[:2])


@pytest.mark.parametrize(
    "start",
    [
        {"k": 2, "seed": 3, "scale": "zscore"},
        {"partition": ALTERNATE},
        {"means": POINTS[:2], "variances": 2},
        {"means": POINTS[:2], "covariances": np.eye(3), "weights": [0.3, 0.7]},
    ],
)
def test_save_and_load(start, tmp_path):
    fit = mixture(POINTS, **start)
    fit.save(tmp_path / "run.json")
    assert stepper.load_trace(tmp_path / "run.json").steps == fit.steps


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "number of clusters"),
        ({"k": 8}, "k must be"),
        ({"k": 2, "covariance": "diag"}, "Did you mean 'diagonal'"),
        ({"k": 3, "means": [0, 1]}, "means gives 2"),
        ({"k": 2, "variances": 1}, "only to a start from means"),
        ({"means": [0, 1], "seed": 1}, "only one of"),
        ({"means": [[0, 1]]}, "means needs a row per cluster"),
        ({"means": [40, 70], "data": [30, 50, 80], "scale": "zscore"}, "original units"),
        ({"means": [0, 1e99]}, "Row 2 of means"),
        ({"means": [0, 1], "variances": [1, 0]}, "cluster 2 has a variance of 0"),
        ({"means": [0, 1], "variances": "wide"}, "variances must be"),
        ({"means": [0, 1], "variances": [1, 2], "covariance": "tied"}, "same spread"),
        ({"means": [0, 1], "weights": [0.5, 0.6]}, "add up to 1"),
        ({"k": 2, "tol": -1}, "tol must be"),
        ({"k": 2, "data": [1, 1, 1]}, "alike"),
        ({"k": 3, "data": [1, 1, 2]}, "different objects"),
        ({"k": 1, "data": [[1, 5], [2, 5], [4, 5]]}, "'x2' is constant"),
        ({"data": POINTS[:, :2], "means": [[0, 0]], "covariances": [[1, 2], [2, 1]]}, "definite"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        mixture(**{"data": BOOK, **arguments})
