"""Haralick's features of a co-occurrence matrix. `cooccurrence` gives their formulas."""

import math

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel, signed

FEATURES = (
    "angular_second_moment",
    "contrast",
    "correlation",
    "variance",
    "homogeneity",
    "sum_average",
    "sum_variance",
    "sum_entropy",
    "entropy",
    "difference_variance",
    "difference_entropy",
    "information_1",
    "information_2",
    "dissimilarity",
)

# n log2 n for the small counts that fill most of a large matrix
_N_LOG_N = np.arange(1024) * np.log2(np.arange(1024).clip(1))


@inlined
def n_log_n(count: int) -> float:
    return float(_N_LOG_N[count]) if count < len(_N_LOG_N) else count * math.log2(count)


@inlined
def correlation(variance: float, contrast: float) -> float:
    """The correlation of a symmetric matrix, whose contrast is 2 * (variance - covariance)."""
    return 1 - contrast / (2 * variance) if variance > 1e-12 else 1.0


@kernel
def haralick_features(counts: Array, out: Array) -> None:
    """Write the features of a matrix of counts, which is made symmetric first."""
    levels = len(counts)
    margin, sums = np.zeros(levels, np.int64), np.zeros(2 * levels, np.int64)
    differences = np.zeros(levels, np.int64)
    total, squares, logs = 0, 0.0, 0.0
    for i in range(levels):
        for j in range(i + 1):  # a cell off the diagonal stands for its mirror image too
            n = signed(counts[i, j]) + signed(counts[j, i])
            if n:
                cells = 2 if j < i else 1
                total += cells * n
                squares += cells * float(n) * n
                logs += cells * n_log_n(n)
                margin[i] += n
                margin[j] += (cells - 1) * n
                sums[i + j] += cells * n
                differences[i - j] += cells * n
    _, variance, margin_entropy = _summary(margin, total)
    sum_average, sum_variance, sum_entropy = _summary(sums, total)
    dissimilarity, difference_variance, difference_entropy = _summary(differences, total)
    homogeneity = 0.0
    for k in range(levels):
        homogeneity += differences[k] / total / (1 + k * k)
    contrast = difference_variance + dissimilarity**2
    entropy = max(0.0, math.log2(total) - logs / total)
    information = max(0.0, 2 * margin_entropy - entropy) if variance else 0.0
    out[0], out[1], out[2] = squares / total / total, contrast, correlation(variance, contrast)
    out[3], out[4], out[5], out[6] = variance, homogeneity, sum_average, sum_variance
    out[7], out[8], out[9], out[10] = sum_entropy, entropy, difference_variance, difference_entropy
    out[11] = -information / margin_entropy if information else 0.0
    out[12], out[13] = math.sqrt(1 - math.exp(-2 * information)), dissimilarity


@kernel
def _summary(counts: Array, total: int) -> tuple[float, float, float]:
    """The mean, variance and entropy of a distribution over 0, 1, 2, ..."""
    weighted, variance, logs = 0, 0.0, 0.0
    for k in range(len(counts)):
        weighted += k * counts[k]
    mean = weighted / total
    for k in range(len(counts)):
        variance += (k - mean) ** 2 * counts[k]
        logs += n_log_n(counts[k])
    variance /= total
    return mean, variance if variance > 1e-12 else 0.0, max(0.0, math.log2(total) - logs / total)
