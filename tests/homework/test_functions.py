"""`check_function` passes right functions, and finds and names the faults of wrong ones."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN

import stepper
from stepper import check_function
from stepper.methods.kmeans.plain import assign, update
from stepper.registry import METHODS


@pytest.mark.parametrize("name", METHODS)
def test_the_plain_version_of_each_method_passes(name):
    found = check_function(METHODS[name].part(f"plain:{name}"), name)
    assert found and found.tried > 50 and found.data is None, found


def test_scipy_and_scikit_learn_pass_with_their_own_ties():
    assert check_function(lambda X: linkage(X, "complete"), "agglomerate", linkage="complete")

    def theirs(X, eps, min_points):
        return DBSCAN(eps + 1e-9, min_samples=min_points).fit_predict(X)

    assert check_function(theirs, "dbscan")


def one_round(X, centres):
    return assign(X, centres, np.full(len(X), -1))


@pytest.mark.parametrize(
    ("function", "method", "mistake", "objects"),
    [
        (lambda X: linkage(X, "single"), "agglomerate", "wrong-linkage", 3),
        (lambda X: linkage(X, "weighted"), "agglomerate", "sizes-ignored", 4),
        (lambda X: squareform(pdist(X) ** 2), "distances", "root-forgotten", 2),
        (lambda X: (X - X.mean(axis=0)) / X.std(axis=0), "standardise", "wrong-sd", 2),
        (one_round, "kmeans", "stopped-early", 3),
        (lambda X, merges: cophenet(merges, squareform(X))[0] ** 2, "cophenetic", "r-squared", 3),
        (lambda X: (0, 1, 2, 3), "tree_condition", "all-three-equal", 4),
    ],
)
def test_a_mistake_is_named_on_the_smallest_table(function, method, mistake, objects):
    found = check_function(function, method)
    assert (found.correct, found.mistake) == (False, mistake)
    assert len(found.data) <= objects + 1 and str(found.data.tolist()) in repr(found)


@pytest.mark.parametrize("width", [0.0, 0.5, 1.0])
def test_constant_widths_are_just_wrong(width):
    found = check_function(lambda distances: np.full(len(distances), width), "silhouette")
    first = found.feedback.steps[found.feedback.first_error - 1]
    assert (first.status, found.feedback.candidates) == ("wrong", ())


def test_a_fault_that_shows_only_in_a_tie_is_found():
    def afraid_of_ties(X):
        merges = linkage(X, "average")
        return merges if len(set(pdist(X))) == len(pdist(X)) else merges * [1, 1, 2, 1]

    found = check_function(afraid_of_ties, "agglomerate")
    assert len(found.data) == 3 and len(set(pdist(found.data))) < 3


def test_the_replay_ends_at_the_first_wrong_step():
    def second_is_wrong(X):
        merges = linkage(X, "average")
        merges[1:, 2] += len(X) > 3
        return merges

    found = check_function(second_is_wrong, "agglomerate")
    assert len(found.data) == 4 and found.replay.steps[-1] == 2


def test_an_exception_is_reported_with_its_table_and_line():
    def fragile(X, centres):
        labels = assign(X, centres, np.full(len(X), -1))
        return update(X, labels)[len(X)]

    found = check_function(fragile, "kmeans")
    assert isinstance(found.error, IndexError) and not found
    assert all(text in repr(found) for text in ["X = np.array([[", "centres = ", "[len(X)]"])


def test_a_function_may_overwrite_its_table_and_one_that_returns_nothing_fails():
    def in_place(X):
        X -= X.mean(axis=0)
        X /= X.std(axis=0, ddof=1)
        return X

    assert check_function(in_place, "standardise")
    assert not check_function(lambda X: None, "agglomerate")


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ([1, 2], {}, "your function itself"),
        (lambda X, start: X, {}, "needs start"),
        (one_round, {"linkage": "single"}, "'linkage' is not one of"),
        (one_round, {"variant": "loyd"}, "Did you mean 'lloyd'"),
    ],
)
def test_a_call_that_cannot_be_tried_is_refused(function, options, message):
    with pytest.raises(stepper.InputError, match=message):
        check_function(function, "kmeans", **options)


def test_a_matrix_need_be_symmetric_only_up_to_rounding():
    def angles(X):
        return np.arccos(np.clip(np.corrcoef(X), -1, 1))

    found = check_function(angles, "distances", metric="correlation-angle")
    assert found, found


def test_a_square_with_any_diagonal_is_marked_by_its_pairs():
    feedback = stepper.check_function(lambda X: X @ X.T, "distances")
    assert feedback.correct is False and "Should be: d(0, 1)" in repr(feedback)
