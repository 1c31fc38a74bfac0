"""The autocovariance of an image at small offsets."""

from typing import Annotated

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.jit import ZERO, kernel, row
from texturist.core.registry import Option
from texturist.descriptors.lags import lags
from texturist.descriptors.measurement import Measurement, named
from texturist.images.region import Region


def covariance(
    region: Region,
    *,
    radius: Annotated[int, Option("The largest offset, in pixels along each axis.", 1, 15)] = 3,
) -> Measurement:
    """The autocovariance of the luma at each offset within the radius.

    It is mean((I[y, x] - m) * (I[y + row, x + col] - m)), where I is the luma and m is its mean.
    Only pairs with both pixels in the mask count, and the image does not wrap around. An offset and
    its opposite have the same value, so only one is given. `row0.col0` is the variance.

    Source: Haralick (1979), "Statistical and structural approaches to texture".
    """
    region.check_size(radius + 1, f"covariance to a radius of {radius}")
    offsets = np.array(lags(2 * radius + 1))
    sums = _lagged_sums(region.centred(), offsets)
    if region.mask is None:
        pairs = (region.grey.shape - abs(offsets)).prod(1)
    else:
        pairs = _lagged_sums(region.mask.astype(np.float32), offsets)
    if not pairs.all():
        raise TexturistError(f"The region is too thin for a radius of {radius}. Use a larger one.")
    means = zip(offsets.tolist(), sums / pairs, strict=True)
    return named("covariance", {f"row{r}.col{c}": value for (r, c), value in means})


@kernel
def _lagged_sums(plane: Array, offsets: Array) -> Array:
    height, width = plane.shape
    sums = np.zeros(len(offsets))
    for y in range(height):  # rows outermost, so that each is read from memory once
        for k in range(len(offsets)):
            down, right = offsets[k, 0], offsets[k, 1]
            if 0 <= y + down < height:
                here, there, partial = row(plane, (y,)), row(plane, (y + down,)), ZERO
                for x in range(max(0, -right), min(width, width - right)):
                    partial += here[x] * there[x + right]
                sums[k] += partial
    return sums
