import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import Isomap
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from texturist.psychometrics.classification import fit_selected_svm, leave_one_out_classes
from texturist.psychometrics.clustering import Tree
from texturist.psychometrics.manifolds import isomap, mds, pca
from texturist.psychometrics.similarity import (
    between_groups,
    correlation_similarity,
    difference_correlations,
    pool_similarity,
)
from texturist.psychometrics.space import held_out_correlation, scales_for_axes
from texturist.psychometrics.validation import cross_validate, random_folds


def points(count=60, dimensions=3, seed=0):
    return np.random.default_rng(seed).normal(size=(count, dimensions))


@given(st.integers(0, 99))
def test_isomap_equals_scikit_learns(seed):
    cloud = points(80, 4, seed)
    ours = isomap(squareform(pdist(cloud)), 3, neighbours=10).coordinates
    theirs = Isomap(n_neighbors=10, n_components=3, eigen_solver="dense").fit_transform(cloud)
    np.testing.assert_allclose(abs(ours), abs(theirs), atol=1e-6)


def test_mds_recovers_a_euclidean_cloud_and_pca_equals_scikit_learns():
    distances = squareform(pdist(points()))
    np.testing.assert_allclose(pdist(mds(distances).coordinates), pdist(points()), atol=1e-9)
    assert mds(distances).residual_variances()[2] == pytest.approx(0, abs=1e-9)
    expected = PCA(3).fit_transform(distances)
    np.testing.assert_allclose(abs(pca(distances).coordinates), abs(expected), atol=1e-5)


def test_isomap_bridges_unseen_pairs_separate_parts_and_twins():
    cloud = np.vstack([points(40, 2), points(40, 2) + 30, points(40, 2)[:1]])
    distances = squareform(pdist(cloud))
    unseen = np.triu(np.random.default_rng(0).random(distances.shape) < 0.4, 1)
    unseen[0, 80] = False
    found = isomap(np.where(unseen | unseen.T, np.nan, distances), 2, neighbours=5).coordinates
    assert np.corrcoef(pdist(found), pdist(cloud))[0, 1] > 0.98
    np.testing.assert_allclose(found[0], found[80], atol=1e-4)


def test_a_pair_that_nobody_saw_is_missing_and_a_merge_counts_a_half():
    rows = [("A", "x", 1, 1), ("A", "y", 2, 1), ("B", "y", 1, ""), ("B", "z", 2, "")]
    pooled = pool_similarity(
        pd.DataFrame(rows, columns=["participant", "stimulus", "group", "merged"])
    )
    np.testing.assert_equal(pooled.values, [[1, 0.5, np.nan], [0.5, 1, 0], [np.nan, 0, 1]])
    assert pooled.counts.tolist() == [[1, 1, 0], [1, 2, 1], [0, 1, 1]]
    np.testing.assert_allclose(pooled.distances()[1], [0.625, 0, 0.875])


def test_the_matrix_of_groups_leaves_out_each_stimulus_with_itself():
    similarity = np.array([[1, 0.8, 0.2], [0.8, 1, np.nan], [0.2, np.nan, 1]])
    np.testing.assert_allclose(
        between_groups(similarity, np.array([0, 0, 1])), [[0.8, 0.2], [0.2, 1]]
    )


@given(st.integers(0, 99))
def test_correlations_of_rows_and_of_differences_equal_their_formulas(seed):
    values = points(12, 4, seed)
    np.testing.assert_allclose(correlation_similarity(values), np.corrcoef(values), atol=1e-12)
    naive = np.corrcoef([pdist(column[:, None]) for column in values.T])
    np.testing.assert_allclose(difference_correlations(values), naive, atol=1e-12)


@given(st.integers(0, 99), st.integers(1, 12))
def test_a_tree_is_cut_into_runs_of_its_leaves(seed, count):
    tree = Tree.of_points(points(12, 2, seed))
    in_order = tree.clusters(count)[tree.order]
    assert in_order[-1] == count - 1
    assert set(np.diff(in_order)) <= {0, 1}


def test_leave_one_out_equals_refitting_and_is_about_as_good_as_libsvm():
    classes = np.arange(90) % 3
    features = points(90) + 1.6 * np.eye(3)[classes]
    kernel = np.exp(-cdist(features, features, "sqeuclidean") / features.var(0).sum())
    refitted = []
    for rest in ~np.eye(90, dtype=bool):
        system = np.pad(kernel[np.ix_(rest, rest)] + 0.1 * np.eye(89), (0, 1), constant_values=1)
        system[-1, -1] = 0
        weights = np.linalg.solve(system, np.vstack([2 * np.eye(3)[classes[rest]] - 1, [0, 0, 0]]))
        refitted.append((np.r_[kernel[~rest][0, rest], 1] @ weights).argmax())
    found = leave_one_out_classes(features, classes)
    assert found.tolist() == refitted
    usual = cross_val_predict(SVC(), features, classes, cv=LeaveOneOut())
    assert np.mean(found == classes) == pytest.approx(np.mean(usual == classes), abs=0.06)


def test_selection_inside_the_folds_finds_nothing_in_noise():
    features, judged = points(100, 500), np.random.default_rng(1).random(100)

    def fit(rows):
        return fit_selected_svm(features[rows], judged[rows], 0.5, 6)

    scores = cross_validate(fit, features, random_folds(np.arange(100)))
    assert np.mean((scores > 0) == (judged > 0.5)) < 0.62


def test_held_out_axes_ignore_scales_that_do_not_matter_and_learn_nothing_from_noise():
    hidden = points(150) * [3, 2, 1]
    distances, ratings = squareform(pdist(hidden)), np.hstack([points(150), points(150, 3, 1)])
    assert scales_for_axes(hidden, ratings).diagonal().all()
    assert scales_for_axes(hidden, ratings).sum() <= 4
    raw, learned = held_out_correlation(distances, ratings)
    assert raw < 0.7 < 0.85 < learned
    assert abs(held_out_correlation(distances, ratings[:, 3:])[1]) < 0.2
