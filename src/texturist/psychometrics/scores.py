"""How well predictions agree with what was observed."""

import numpy as np
from scipy.stats import rankdata

from texturist.core.arrays import Array


def pearson(first: Array, second: Array) -> float:
    """The correlation of all values pooled, whatever the arrays' shape."""
    return float(np.corrcoef(np.ravel(first), np.ravel(second))[0, 1])


def spearman(first: Array, second: Array, given: Array | None = None) -> float:
    """The rank correlation; with `given`, the partial one, with its ranks regressed out of both."""
    ranks = np.column_stack([rankdata(first), rankdata(second)])
    if given is not None:
        design = np.column_stack([np.ones(len(given)), rankdata(given)])
        ranks = ranks - design @ np.linalg.lstsq(design, ranks)[0]
    return pearson(*ranks.T)


def calibration_error(probabilities: Array, labels: Array, weights: Array, bins: int = 10) -> float:
    """The mean gap between stated probability and observed frequency, over equal-width bins."""
    place = np.minimum(probabilities * bins, bins - 1).astype(int)
    return float(abs(np.bincount(place, weights * (probabilities - labels))).sum() / weights.sum())
