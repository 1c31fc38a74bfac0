"""The perceptual space of Liu et al. (2015): Isomap's axes, each predicted from its own scales."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from texturist.core.arrays import Array
from texturist.psychometrics.manifolds import isomap
from texturist.psychometrics.scores import column_correlations, pearson
from texturist.psychometrics.validation import Predictor, random_folds


def axis_signs(coordinates: Array, ratings: Array) -> Array:
    """Return the sign that makes each axis's strongest correlations with the scales positive."""
    direction = np.nansum(column_correlations(coordinates, ratings) ** 3, 1)
    return np.where(direction < 0, -1, 1)


def scales_for_axes(coordinates: Array, ratings: Array) -> Array:
    """Choose the scales that predict each axis, as a boolean array of shape (axes, scales).

    An axis gets the scales that correlate with it at about p < 0.01, and at least its best one. The
    paper chose from the same table by eye; this rule is ours.
    """
    strength = np.nan_to_num(abs(column_correlations(coordinates, ratings)))
    chosen: Array = strength >= np.minimum(2.58 / len(ratings) ** 0.5, strength.max(1)[:, None])
    return chosen


@dataclass(frozen=True, eq=False)
class AxisModel:
    """From (stimuli, scales) to (stimuli, axes)."""

    chosen: Array
    machines: list[Predictor]
    spreads: Array

    def __call__(self, ratings: Array) -> Array:
        axes = [f(ratings[:, own]) for f, own in zip(self.machines, self.chosen, strict=True)]
        coordinates: Array = np.column_stack(axes) * self.spreads
        return coordinates


def fit_axes(coordinates: Array, ratings: Array) -> AxisModel:
    """One Gaussian support vector regression for each axis, on that axis's scales."""
    chosen, spreads = scales_for_axes(coordinates, ratings), coordinates.std(0) + 1e-12
    machines = [
        make_pipeline(StandardScaler(), SVR(gamma=0.5 / own.sum())).fit(ratings[:, own], axis)
        for axis, own in zip((coordinates / spreads).T, chosen, strict=True)
    ]
    return AxisModel(chosen, [machine.predict for machine in machines], spreads)


def distance_correlation(points: Array, distances: Array) -> float:
    """The correlation of the points' distances with judged ones, over the pairs seen."""
    return _over_seen(pdist(points), squareform(distances, checks=False))


def held_out_correlation(
    distances: Array,
    ratings: Array,
    neighbours: int | None = None,
    fit: Callable[[Array, Array], Predictor] = fit_axes,
) -> tuple[float, float]:
    """How well the raw scales, and the three axes predicted from them, give judged distances.

    In each of five folds, Isomap, the choice of scales and the regressions see none of the fold's
    stimuli, and only pairs within the fold are scored.
    """
    folds, pairs = random_folds(np.arange(len(ratings)), 5), []
    for fold in range(5):
        held, rest = folds == fold, folds != fold
        space = isomap(distances[np.ix_(rest, rest)], 3, neighbours).coordinates
        predicted = fit(space, ratings[rest])(ratings[held])
        judged = squareform(distances[np.ix_(held, held)], checks=False)
        pairs.append([pdist(ratings[held]), pdist(predicted), judged])
    raw, learned, judged = np.concatenate(pairs, 1)
    return _over_seen(raw, judged), _over_seen(learned, judged)


def _over_seen(found: Array, judged: Array) -> float:
    return pearson(found[~np.isnan(judged)], judged[~np.isnan(judged)])


def joint_components(means: Array) -> tuple[Array, Array, Array]:
    """The singular values of (models, scales) mean ratings, and where both lie on the components.

    The first component is the general level, so components two and three are the ones to plot.
    Standardised ratings have no such level, and are first moved to run from 1 to 9.
    """
    if means.min() < 0:
        means = 1 + 8 * (means - means.min()) / np.ptp(means)
    models, sizes, scales = np.linalg.svd(means, full_matrices=False)
    signs = np.sign(scales[np.arange(len(sizes)), abs(scales).argmax(1)])
    return sizes, models * signs, scales.T * signs
