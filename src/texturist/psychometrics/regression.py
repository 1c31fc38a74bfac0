"""Linear and ridge regression from named statistics to ratings."""

from dataclasses import astuple, dataclass

import numpy as np
from sklearn.linear_model import LinearRegression, RidgeCV

from texturist.core.arrays import Array
from texturist.psychometrics.kernel import Scaling


@dataclass(frozen=True, eq=False)
class LinearModel:
    """Ratings as weighted sums of z-scored features."""

    mean: Array
    spread: Array
    coefficients: Array
    """(features, ratings), for a standard deviation of each feature."""
    intercept: Array

    def __call__(self, features: Array) -> Array:
        ratings: Array = (features - self.mean) / self.spread @ self.coefficients + self.intercept
        return ratings


def fit_linear(features: Array, ratings: Array, ridge: bool = False) -> LinearModel:
    """Fit ratings as weighted sums of z-scored features, with an intercept.

    Parameters
    ----------
    features : (rows, features) array
        The predictors, such as image statistics.
    ratings : (rows, ratings) array
        The values to predict.
    ridge : bool, default False
        Whether to use ridge regression. Each rating's penalty is chosen by leave-one-out
        validation.

    Returns
    -------
    LinearModel
        Call it on features to predict their ratings.
    """
    mean, spread = astuple(Scaling.of(features))
    method = RidgeCV(np.logspace(-3, 4, 29), alpha_per_target=True) if ridge else LinearRegression()
    method.fit((features - mean) / spread, ratings)
    coefficients = method.coef_.T.reshape(features.shape[1], *ratings.shape[1:])
    return LinearModel(mean, spread, coefficients, method.intercept_)
