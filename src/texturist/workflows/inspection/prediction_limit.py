"""An upper prediction limit for the next good sample, given a few."""

import math

from scipy.special import stdtrit

from texturist.core.arrays import Array


def upper_limit(values: Array, rate: float) -> float:
    """Return the value that a new normal draw exceeds with probability `rate` (Student's t)."""
    reach = stdtrit(len(values) - 1, 1 - rate) * math.sqrt(1 + 1 / len(values))
    return float(values.mean() + reach * values.std(ddof=1))
