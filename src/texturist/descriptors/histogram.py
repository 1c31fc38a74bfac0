"""The distribution of grey levels."""

from typing import Annotated

import numpy as np

from texturist.core.registry import Option
from texturist.descriptors.levels import quantise, shares
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.moments import moments_of
from texturist.images.region import Region


def histogram(
    region: Region,
    *,
    bins: Annotated[int, Option("Number of equal bins from 0 to 1.", 2, 256)] = 32,
) -> Measurement:
    """The histogram of the luma, with its mean, standard deviation, skew, kurtosis and entropy.

    Each bin holds a fraction p of the pixels, and the entropy is -sum(p log2 p).

    Source: the first-order statistics of Julesz (1962).
    """
    p = shares(quantise(region, bins, "full"), bins)
    values = {f"bin.{index}": share for index, share in enumerate(p)}
    values |= moments_of(region.values)._asdict()
    return named("histogram", values | {"entropy": abs(p @ np.log2(p + (p == 0)))})
