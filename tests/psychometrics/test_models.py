import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import texturist as tx
from texturist.psychometrics import classification
from texturist.psychometrics.kernel import _basis, fit_kernel
from texturist.psychometrics.regression import fit_linear
from texturist.psychometrics.scores import calibration_error, pearson, spearman
from texturist.psychometrics.validation import cross_validate, random_folds


@pytest.fixture
def random():
    return np.random.default_rng(0)


@given(st.lists(st.integers(0, 9), min_size=8).filter(lambda g: len(set(g)) > 3), st.integers(0, 9))
def test_no_row_is_predicted_by_a_model_that_saw_its_group(groups, seed):
    groups = np.array(groups)

    def fit(rows):
        return lambda held: np.column_stack([held, np.isin(held, groups[rows])])

    found = cross_validate(fit, groups, random_folds(groups, 3, seed))
    np.testing.assert_array_equal(found, np.column_stack([groups, 0 * groups]))


def test_too_few_groups_are_refused():
    with pytest.raises(tx.TexturistError, match="10 folds"):
        random_folds([1, 1, 2])


def test_partial_spearman_follows_the_textbook_formula(random):
    z = random.normal(size=80)
    x, y = z + random.normal(size=(2, 80))
    xy, xz, yz = (stats.spearmanr(*pair)[0] for pair in ((x, y), (x, z), (y, z)))
    assert spearman(x, y) == pytest.approx(xy)
    assert spearman(x, y, z) == pytest.approx((xy - xz * yz) / ((1 - xz**2) * (1 - yz**2)) ** 0.5)


def test_regression_recovers_a_line_and_ridge_resists_noise(random):
    x = np.column_stack([random.normal(size=(300, 25)), np.ones(300)])
    y = np.column_stack([3 * x[:, 0] + 1, -x[:, 1]])
    np.testing.assert_allclose(fit_linear(x[:30], y[:30])(x), y, atol=1e-9)
    noisy = y + 2 * random.normal(size=y.shape)
    plain, ridge = (abs(fit_linear(x[:30], noisy[:30], r)(x) - y).mean() for r in (False, True))
    assert ridge < 0.7 * plain


def test_the_random_waves_add_up_to_the_kernel(random):
    places = random.normal(size=(40, 30)) / 30**0.5
    basis, pairs = _basis(places, 8192), np.triu_indices(40, 1)
    gaps = np.linalg.norm(places[:, None] - places, axis=2)[pairs]
    in_basis = np.linalg.norm(basis[:, None] - basis, axis=2)[pairs] ** 2 / 2
    np.testing.assert_allclose(in_basis, 1 - np.exp(-0.2 * gaps), atol=0.08)
    assert pearson(in_basis, gaps) > 0.95


@pytest.mark.parametrize("waves", [64, 2048])
def test_a_kernel_model_learns_a_curve_and_explains_itself(random, waves):
    x = random.normal(size=(700, 6))
    y = np.column_stack([np.sin(2 * x[:, 0]) + x[:, 1] ** 2, x[:, 2]])
    model = fit_kernel(x[:500], y[:500], penalty=0.01, waves=waves)
    assert pearson(model(x[500:]), y[500:]) > 0.85
    row = np.array([0.8, 1.5, -1, 1, 1, 1])
    shares = model.contributions(row)
    np.testing.assert_allclose(shares.sum(0), model(row) - model(model.mean), atol=0.02)
    assert abs(shares).argmax(0).tolist() == [1, 2]


def test_scores_become_calibrated_probabilities(random):
    labels = random.random(4000) < 0.5
    x = random.normal(size=(4000, 2)) + labels[:, None]
    scores = classification.fit_svm(x[:500], labels[:500])(x[500:])
    slope, offset = classification.fit_odds(scores[:1500], labels[500:2000])
    chances = 1 / (1 + np.exp(-slope * scores[1500:] - offset))
    assert calibration_error(chances, labels[2000:], np.ones(2000)) < 0.05
    assert calibration_error(chances**3, labels[2000:], np.ones(2000)) > 0.15
    assert classification.balanced_accuracy(chances > 0.5, labels[2000:]) > 0.72


def test_classes_and_sources_count_equally():
    labels, sources = np.array([1, 1, 1, 1, 0]) > 0, np.array([*"aaab", "c"])
    found = np.array([1, 1, 1, 0, 0]) > 0
    assert classification.balanced_accuracy(found, labels, sources) == pytest.approx(0.75)
    assert classification.balanced_accuracy(found, labels) == pytest.approx(0.875)
