"""The mean, standard deviation, skew and kurtosis of a 1-D array."""

from typing import NamedTuple

from texturist.core.arrays import Array
from texturist.core.jit import kernel

_FLAT = 1e-13  # a variance below this is float32 rounding


class Moments(NamedTuple):
    """Skew and kurtosis (3 for a Gaussian) are 0 where the values do not vary."""

    mean: float
    std: float
    skew: float
    kurtosis: float


def moments_of(values: Array) -> Moments:
    mean, second, third, fourth = _central_moments(values)
    if second < _FLAT:
        return Moments(mean, 0.0, 0.0, 0.0)
    return Moments(mean, second**0.5, third / second**1.5, fourth / second**2)


@kernel
def _central_moments(values: Array) -> tuple[float, float, float, float]:
    count, total = len(values), 0.0
    for i in range(count):
        total += values[i]
    mean, second, third, fourth = total / count, 0.0, 0.0, 0.0
    for i in range(count):
        d = values[i] - mean
        second, third, fourth = second + d * d, third + d * d * d, fourth + d * d * d * d
    return mean, second / count, third / count, fourth / count
