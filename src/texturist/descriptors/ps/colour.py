"""The decorrelated channels in which colour images are filtered.

Portilla and Simoncelli's colour model filters the principal components of the pixels. Their
order and signs jump between near-identical images, which would make measurements incomparable.
Our reading keeps the decorrelation and fixes the rest: luma, then yellow-blue less what luma
predicts of it, then red-green less what both predict.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.images.pixels import LUMA

# The two differences are zero for a grey pixel.
_OPPONENTS = np.array([LUMA, [0.5, 0.5, -1.0], [1.0, -1.0, 0.0]])

# Far below the variance of 8-bit rounding. It stops an empty channel from predicting others.
_RIDGE = 1e-10


def decorrelating_basis(covariance: Array) -> Array:
    """The matrix from an image's channels to its decorrelated ones, given their covariance."""
    if len(covariance) == 1:
        return np.eye(1)
    opponents = _OPPONENTS @ covariance @ _OPPONENTS.T
    # Float32 sums can leave an empty direction slightly negative.
    ridge = _RIDGE + 2 * max(0, -np.linalg.eigvalsh(opponents)[0])
    root = np.linalg.cholesky(opponents + ridge * np.eye(3))
    basis: Array = np.linalg.solve(root / np.diag(root), _OPPONENTS)
    return basis
