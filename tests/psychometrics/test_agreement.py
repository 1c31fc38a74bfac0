import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturist.psychometrics.agreement import krippendorff_alpha, repeated_measures_anova


def table(seed, missing=0.0, people=6, stimuli=9):
    generator = np.random.default_rng(seed)
    values = generator.integers(1, 4, stimuli) + generator.integers(0, 3, (people, stimuli))
    return np.where(generator.random(values.shape) < missing, np.nan, values)


@pytest.mark.parametrize("level", ["interval", "ordinal", "nominal"])
@given(seed=st.integers(0, 999))
def test_alpha_equals_the_reference_library(level, seed):
    reference = pytest.importorskip("krippendorff", reason="run 'make peers'")
    ratings = table(seed, 0.3)
    expected = reference.alpha(ratings, level_of_measurement=level)
    assert krippendorff_alpha(ratings, level) == pytest.approx(expected)


def test_alpha_is_one_for_agreement_and_undefined_for_one_value():
    assert krippendorff_alpha(np.tile([1.0, 2, 5], (3, 1))) == pytest.approx(1)
    assert np.isnan(krippendorff_alpha(np.ones((3, 4))))


@pytest.mark.parametrize("missing", [0, 0.25])
def test_the_anova_equals_a_least_squares_fit_of_both_effects(missing):
    formula = pytest.importorskip("statsmodels.formula.api", reason="run 'make peers'")
    ratings = table(3, missing)
    long = pd.DataFrame(ratings).stack().dropna().rename_axis(["who", "what"]).reset_index(name="y")
    full, null = (formula.ols(f"y ~ C(who){more}", long).fit() for more in (" + C(what)", ""))
    ratio, p, df = full.compare_f_test(null)
    assert repeated_measures_anova(ratings)[:4] == pytest.approx((ratio, df, full.df_resid, p))


def test_epsilon_is_that_of_the_double_centred_covariance():
    ratings, centring = table(1), np.eye(9) - 1 / 9
    sizes = np.linalg.eigvalsh(centring @ np.cov(ratings.T) @ centring)
    found = repeated_measures_anova(ratings)
    assert found.epsilon == pytest.approx(sizes.sum() ** 2 / 8 / (sizes**2).sum())
    assert found.p < found.p_corrected
