"""How well predictions agree with what was observed."""

import numpy as np

from texturist.core.arrays import Array


def pearson(first: Array, second: Array) -> float:
    """Correlate all values of two arrays of any shape. It is NaN if either is constant."""
    return float(column_correlations(np.reshape(first, (-1, 1)), np.reshape(second, (-1, 1)))[0, 0])


def column_correlations(first: Array, second: Array) -> Array:
    """Correlate each column of `first` (the result's rows) with each column of `second`."""
    if len(first) < 2:
        return np.full((first.shape[1], second.shape[1]), np.nan)

    def units(columns: Array) -> Array:
        centred = columns - columns.mean(0, dtype=np.float64)
        lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
        centred /= np.where(columns.max(0) > columns.min(0), lengths, np.nan)
        return centred  # type: ignore[no-any-return]

    correlations: Array = (units(first).T @ units(second)).clip(-1, 1)
    return correlations


def spearman(first: Array, second: Array, given: Array | None = None) -> float:
    """The rank correlation; with `given`, the partial one, with its ranks regressed out of both."""
    from scipy.stats import rankdata  # slow to import, and `describe` does not need it

    ranks = np.column_stack([rankdata(first), rankdata(second)])
    if given is not None:
        design = np.column_stack([np.ones(len(given)), rankdata(given)])
        ranks = ranks - design @ np.linalg.lstsq(design, ranks)[0]
    return pearson(*ranks.T)


def calibration_error(probabilities: Array, labels: Array, weights: Array, bins: int = 10) -> float:
    """The mean gap between stated probability and observed frequency, over equal-width bins."""
    place = np.minimum(probabilities * bins, bins - 1).astype(int)
    return float(abs(np.bincount(place, weights * (probabilities - labels))).sum() / weights.sum())
