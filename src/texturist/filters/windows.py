"""Window functions, which fade an image towards its edges before a Fourier transform."""

import numpy as np
from numpy.typing import DTypeLike

from texturist.core.arrays import Array


def sine_taper(length: int, fraction: float, dtype: DTypeLike = np.float64) -> Array:
    """A window of 1 that falls to 0 as a quarter sine over `fraction` of its length at each end.

    Its square is the Tukey window.
    """
    position = (np.arange(length, dtype=dtype) + 0.5) / length
    taper: Array = np.sin(np.pi / 2 * (np.minimum(position, 1 - position) / fraction).clip(0, 1))
    return taper
