"""The distribution of grey levels."""

from typing import Annotated

import numpy as np

from texturist.core.registry import Option
from texturist.descriptors.levels import quantise, shares
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.moments import moments_of
from texturist.images.region import Region


def histogram(
    region: Region, *, bins: Annotated[int, Option("Equal bins from 0 to 1.", 2, 256)] = 32
) -> Measurement:
    """The share p of the pixels in each bin of luma; its mean, standard deviation, skew and
    kurtosis; and the entropy, -sum(p log2 p).

    Source: the first-order statistics of Julesz (1962).
    """
    p = shares(quantise(region, bins, "full"), bins)
    values = {f"bin.{index}": share for index, share in enumerate(p)}
    values |= moments_of(region.values)._asdict()
    return named("histogram", values | {"entropy": abs(p @ np.log2(p + (p == 0)))})
