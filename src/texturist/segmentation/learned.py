"""The default detector: the network, run over an image of any size."""

from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from texturist.core.arrays import Array, Picture
from texturist.core.layers import NumpyOperations
from texturist.core.progress import Progress, silent
from texturist.segmentation.network import CUE_STEP, CUES, MEAN, SPREAD, STRIDE, WEIGHTS, forward
from texturist.segmentation.thinning import ridges

_TILE, _HALO = 1024, 96  # pixels; beyond the halo, the network sees next to nothing
_MIRRORED = 16  # pixels round the image, so that its own edge is no boundary


def learned(picture: Picture, progress: Progress) -> Picture:
    """A small network's chances of a boundary, from brightness, colour and texture at five scales.

    It was fitted to people's boundaries in photos, and to mosaics of textures.

    Source: ours; docs/models.md has its card.
    """
    return ridges(probabilities_and_features(picture, progress)[0])


def probabilities_and_features(
    picture: Picture, progress: Progress = silent
) -> tuple[Picture, Array]:
    """The same before it is thinned, and the network's cues for each square of eight pixels."""
    chances = np.empty(picture.shape[:2], np.float32)
    cues = np.empty((*(-(-side // CUE_STEP) for side in picture.shape[:2]), CUES), np.float32)
    tiles = list(product(*map(_spans, picture.shape[:2])))
    with threadpool_limits(1, "blas"):  # our own threads share out the rows
        for number, ((rows, down), (columns, across)) in enumerate(tiles, 1):
            tile = np.atleast_3d(picture).take(down, 0).take(across, 1)
            odds, own_cues = forward(NumpyOperations(WEIGHTS), (tile - MEAN) / SPREAD)
            top, left = (_HALO if part.start else _MIRRORED for part in (rows, columns))
            for out, found, step in ((chances, odds, 1), (cues, own_cues, CUE_STEP)):
                place = out[
                    rows.start // step : -(-rows.stop // step),
                    columns.start // step : -(-columns.stop // step),
                ]
                place[:] = found[top // step :, left // step :][: len(place), : len(place[0])]
            chances[rows, columns] = 0.5 + 0.5 * np.tanh(chances[rows, columns] / 2)
            progress(number / len(tiles))
    return chances, cues


def _spans(length: int) -> list[tuple[slice, Array]]:
    """Along one axis, each tile's own pixels, and those it looks at, mirrored at the ends."""
    spans = []
    for start in range(0, length, _TILE):
        stop = min(start + _TILE, length)
        first = start - (_HALO if start else _MIRRORED)
        count = stop + (_HALO if stop < length else _MIRRORED) - first
        wanted = (first + np.arange(count + -count % STRIDE)) % (2 * length)
        spans.append((slice(start, stop), np.minimum(wanted, 2 * length - 1 - wanted)))
    return spans
