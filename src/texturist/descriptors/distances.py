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
    """How far apart two histograms p and q are, once each is scaled to sum to one.

    chi-square          sum((p - q)² / (p + q)) / 2
    ssd                 sum((p - q)²)
    intersection        1 - sum(min(p, q))
    hellinger           sqrt(1 - sum(sqrt(p q)))
    jensen-shannon      the mean divergence of p and q from their mean, in bits
    earth-mover         how far mass must move, as a share of the whole range of bins
    kolmogorov-smirnov  the largest gap between the cumulative sums

    All are 0 for equal histograms, and at most 1 (ssd, 2). The last two need bins that have an
    order, as grey levels do and textons do not. Of a "histogram" measurement, the bins are used.

    Source: Puzicha, Buhmann, Rubner and Tomasi (1999) compare these for textures.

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
