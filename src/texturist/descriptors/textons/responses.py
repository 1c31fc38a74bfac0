"""A bank's responses in the form in which they are clustered and labelled.

Source: Varma and Zisserman (2005). The image is brought to zero mean and unit variance, and the
length L of each pixel's vector of responses is compressed to log(1 + L / 0.03).
"""

from collections.abc import Callable

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, inlined, kernel, row
from texturist.descriptors.moments import moments_of
from texturist.filters.banks import FilterBank
from texturist.filters.convolution import Tile
from texturist.images.region import Region

_KNEE = np.float32(0.03)


def each_tile(region: Region, bank: FilterBank, consume: Callable[[Tile, Array], object]) -> None:
    """Call `consume`, from several threads, with each tile and its (responses, h, w)."""
    image, std = region.centred(), moments_of(region.values).std
    image *= 1 / std if std else 0

    def compress(tile: Tile) -> None:
        responses = bank.responses(tile)
        length = np.sqrt(np.einsum("ryx,ryx->yx", responses, responses)) + np.float32(1e-12)
        responses *= np.log1p(length / _KNEE) / length
        consume(tile, responses)

    bank.convolver.each_tile(image, compress)


@kernel
def label_nearest(responses: Array, centres: Array, out: Array) -> None:
    """Each pixel's nearest centre: the one with the least |c|² / 2 - c·r.

    Rows are scored whole, four responses at a time, so that the sums vectorise over pixels.
    """
    count, height, width = responses.shape
    score, best = np.empty(width, np.float32), np.empty(width, np.float32)
    labels, last = np.empty(width, np.int32), count - 1
    for y in range(height):
        for k in range(len(centres)):
            half_square = np.float32(0)
            for i in range(count):
                half_square += np.float32(0.5) * centres[k, i] * centres[k, i]
            for i in range(0, count, 4):
                a, b = row(responses, (i, y)), row(responses, (min(i + 1, last), y))
                c, d = row(responses, (min(i + 2, last), y)), row(responses, (min(i + 3, last), y))
                wa, wb, wc, wd = (
                    centres[k, i],
                    _at(centres, k, i + 1),
                    _at(centres, k, i + 2),
                    _at(centres, k, i + 3),
                )
                for x in range(width):
                    start = score[x] if i else half_square
                    score[x] = start - (wa * a[x] + wb * b[x] + wc * c[x] + wd * d[x])
            for x in range(width):
                nearer = k == 0 or score[x] < best[x]
                best[x] = score[x] if nearer else best[x]
                labels[x] = np.int32(k) if nearer else labels[x]
        for x in range(width):
            out[y, x] = labels[x]


@inlined
def _at(centres: Array, k: int, i: int) -> float:
    return centres[k, i] if i < centres.shape[1] else ZERO
