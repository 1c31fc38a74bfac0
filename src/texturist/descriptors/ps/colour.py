"""The decorrelated channels in which colour images are filtered.

Portilla and Simoncelli's colour model filters the principal components of the pixels. Their order
and signs jump between nearly identical images, so measurements could not be compared. We
decorrelate in a fixed order instead. The first channel is luma. The second is yellow-blue minus the
part that luma predicts, and the third is red-green minus the part that both predict.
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
