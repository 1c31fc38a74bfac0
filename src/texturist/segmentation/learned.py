"""The default boundary detector, which runs the network tile by tile on an image of any size."""

from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from texturist.core.arrays import Array, Picture
from texturist.core.layers import NumpyOperations
from texturist.core.progress import Progress, silent
from texturist.segmentation.network import (
    FEATURE_COUNT,
    FEATURE_STEP,
    MEAN,
    SPREAD,
    STRIDE,
    WEIGHTS,
    forward,
)
from texturist.segmentation.thinning import ridges

_TILE, _HALO = 1024, 96  # in pixels; what lies beyond the halo has almost no effect on a tile
_MIRRORED = 16  # pixels around the image, so that its own edge is no boundary


def learned(picture: Picture, progress: Progress) -> Picture:
    """The probability of a boundary, predicted by a small convolutional network.

    The network combines brightness, colour and texture at five scales. It was trained on boundaries
    that people drew in photos, and on mosaics of textures.

    Source: texturist's own network, which begins with the first stages of a ResNet-18.
    """
    return ridges(probabilities_and_features(picture, progress)[0])


def probabilities_and_features(
    picture: Picture, progress: Progress = silent
) -> tuple[Picture, Array]:
    """Boundary probabilities before suppression, and the network's features every eight pixels."""
    probabilities = np.empty(picture.shape[:2], np.float32)
    features = np.empty(
        (*(-(-side // FEATURE_STEP) for side in picture.shape[:2]), FEATURE_COUNT), np.float32
    )
    tiles = list(product(*map(_spans, picture.shape[:2])))
    with threadpool_limits(1, "blas"):  # our own threads share out the rows
        for number, ((rows, down), (columns, across)) in enumerate(tiles, 1):
            tile = np.atleast_3d(picture).take(down, 0).take(across, 1)
            odds, own_features = forward(NumpyOperations(WEIGHTS), (tile - MEAN) / SPREAD)
            top, left = (_HALO if part.start else _MIRRORED for part in (rows, columns))
            for out, found, step in (
                (probabilities, odds, 1),
                (features, own_features, FEATURE_STEP),
            ):
                place = out[
                    rows.start // step : -(-rows.stop // step),
                    columns.start // step : -(-columns.stop // step),
                ]
                place[:] = found[top // step :, left // step :][: len(place), : len(place[0])]
            probabilities[rows, columns] = 0.5 + 0.5 * np.tanh(probabilities[rows, columns] / 2)
            progress(number / len(tiles))
    return probabilities, features


def _spans(length: int) -> list[tuple[slice, Array]]:
    """Along one axis, each tile's own pixels and its input pixels, mirrored at the ends."""
    spans = []
    for start in range(0, length, _TILE):
        stop = min(start + _TILE, length)
        first = start - (_HALO if start else _MIRRORED)
        count = stop + (_HALO if stop < length else _MIRRORED) - first
        wanted = (first + np.arange(count + -count % STRIDE)) % (2 * length)
        spans.append((slice(start, stop), np.minimum(wanted, 2 * length - 1 - wanted)))
    return spans
