"""How high one more good sample may come, given a few."""

import math

from scipy.special import stdtrit

from texturist.core.arrays import Array


def upper_limit(values: Array, rate: float) -> float:
    """What another draw exceeds at this rate, if all are normal: Student's prediction bound."""
    reach = stdtrit(len(values) - 1, 1 - rate) * math.sqrt(1 + 1 / len(values))
    return float(values.mean() + reach * values.std(ddof=1))
