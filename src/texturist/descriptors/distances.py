"""Distances between two histograms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError, check_choice
from texturist.descriptors.measurement import Measurement


def _chi_square(p: Array, q: Array) -> float:
    return float(np.sum((p - q) ** 2 / (p + q + (p + q == 0))) / 2)


def _jensen_shannon(p: Array, q: Array) -> float:
    def divergence(each: Array) -> float:
        present = each > 0
        return float(each[present] @ np.log2(2 * each[present] / (p + q)[present]))

    return max(0, (divergence(p) + divergence(q)) / 2)


METRICS: dict[str, Callable[[Array, Array], float]] = {
    "chi-square": _chi_square,
    "ssd": lambda p, q: np.sum((p - q) ** 2),
    "intersection": lambda p, q: np.sum(abs(p - q)) / 2,
    "hellinger": lambda p, q: np.sqrt(np.sum((p**0.5 - q**0.5) ** 2) / 2),
    "jensen-shannon": _jensen_shannon,
    "earth-mover": lambda p, q: np.sum(abs(np.cumsum(p - q))) / len(p),
    "kolmogorov-smirnov": lambda p, q: np.max(abs(np.cumsum(p - q))),
}
ORDERED = ("earth-mover", "kolmogorov-smirnov")


def histogram_distance(
    first: Measurement | ArrayLike, second: Measurement | ArrayLike, metric: str = "chi-square"
) -> float:
    """Compute a distance between two histograms, after scaling each to sum to one.

    Parameters
    ----------
    first, second : array_like or Measurement
        Counts or frequencies, with the same number of bins. Each may also be what `measure` returns
        for one of "histogram", "lbp" and "textons". Of "histogram", only the bins are used.
    metric : str, default "chi-square"
        One of the distances that the notes define.

    Returns
    -------
    float
        The distance. It is 0 for equal histograms, and at most 1, or 2 for "ssd".

    Notes
    -----
    For histograms p and q, the distances are::

        chi-square          sum((p - q)² / (p + q)) / 2
        ssd                 sum((p - q)²)
        intersection        1 - sum(min(p, q))
        hellinger           sqrt(1 - sum(sqrt(p q)))
        jensen-shannon      the mean divergence of p and q from (p + q) / 2, in bits
        earth-mover         how far mass must move, as a fraction of the range of bins
        kolmogorov-smirnov  the largest difference between the cumulative sums

    The last two need bins that have an order, as grey levels do and textons do not.

    References
    ----------
    Puzicha, Buhmann, Rubner and Tomasi (1999), "Empirical evaluation of dissimilarity measures for
    color and texture".

    Examples
    --------
    >>> import texturist as tx
    >>> tx.histogram_distance([2, 2, 0], [0, 1, 1]), tx.histogram_distance([1, 0], [0, 1], "ssd")
    (0.5, 2.0)
    """
    formula = METRICS[check_choice("histogram distance", metric, METRICS)]
    p, q = _normalised(first), _normalised(second)
    if p.shape != q.shape:
        raise TexturistError(f"The histograms have {len(p)} and {len(q)} bins. Make them equal.")
    return float(formula(p, q))


def _normalised(histogram: Measurement | ArrayLike) -> Array:
    if isinstance(histogram, Measurement):
        if histogram.groups not in (("histogram",), ("lbp",), ("textons",)):
            raise TexturistError("Give a measurement of just one of histogram, lbp or textons.")
        is_grey = histogram.groups == ("histogram",)
        histogram = (histogram.select("histogram.bin") if is_grey else histogram).values
    counts = np.asarray(histogram, np.float64).ravel()
    if not np.isfinite(counts).all() or (counts < 0).any() or not counts.any():
        raise TexturistError("A histogram holds counts or shares: none negative, and not all zero.")
    normalised: Array = counts / counts.sum()
    return normalised
