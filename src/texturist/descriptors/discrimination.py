"""A permutation test of whether two images are samples of the same texture.

Neighbouring pixels are dependent, so a test that treats each pixel as an observation rejects nearly
every pair. Here the observations are nine blocks of each image, with gaps between them. If both
images come from one stationary process whose correlations die out within a gap, the eighteen blocks
are exchangeable. The statistic is the largest standardised difference between the two groups over
all measurements. The p-value is the fraction of all splits into nine and nine for which it is at
least as large as for the true split.

Source: the permutation test on the maximum statistic, Westfall and Young (1993).
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.descriptors.distances import METRICS, ORDERED, histogram_distance
from texturist.descriptors.family import DESCRIPTORS, measure_region
from texturist.descriptors.measurement import Measurement
from texturist.images.region import Region

DEFAULT_FEATURES = "histogram,lbp,gabor"

_GRID = 3
_BLOCK_SHARE = 0.22  # of the smaller image's sides, which leaves gaps about half a block wide
# In a regular grid, the blocks of one row or column would sample a weave at the same phase. So each
# block is shifted by a random amount, up to this fraction of the image.
_STAGGER = 0.12
_SHIFTS = np.random.default_rng(0).random((_GRID**2, 2))
_LARGEST_BLOCK = 512
_LEAST_SIDE = 64


def same_process(
    pictures: Sequence[Picture], settings: dict[str, dict[str, Any]]
) -> tuple[float, tuple[str, float, float]]:
    """The test's p-value, and the measurement that separates the two pictures best."""
    for picture in pictures:
        Region(picture).check_size(_LEAST_SIDE, "the same-texture test")
    rows, columns = (
        min(_LARGEST_BLOCK, int(_BLOCK_SHARE * min(picture.shape[axis] for picture in pictures)))
        for axis in (0, 1)
    )
    blocks = [block for picture in pictures for block in _blocks(picture, (rows, columns))]
    try:
        measured = [_measure_block(block, settings) for block in blocks]
    except TexturistError as error:
        raise TexturistError(
            f"The test measures blocks about a fifth as wide and high as the image. {error}"
        ) from error
    if any(each.names != measured[0].names for each in measured):
        raise TexturistError("One image is grey and the other colour. Set grey to compare them.")
    table = np.array([each.values for each in measured])
    centred = table - table.mean(0)
    # The floor stops rounding error in a constant measurement from separating the groups.
    scores = centred / (centred.std(0) + 1e-6 * abs(table).max(0) + 1e-7) * (centred.std(0) > 1e-7)
    best = np.concatenate([abs(part @ scores).max(1) for part in np.array_split(_splits(), 32)])
    index = int(abs(_splits()[0] @ scores).argmax())
    first, second = table[:, index].reshape(2, -1).mean(1).tolist()
    return float(np.mean(best >= best[0] - 1e-9)), (measured[0].names[index], first, second)


def _blocks(picture: Picture, shape: Shape) -> list[Picture]:
    room = np.subtract(picture.shape[:2], shape)
    places = np.indices((_GRID, _GRID)).reshape(2, -1).T / (_GRID - 1)
    corners = (room * ((1 - _STAGGER) * places + _STAGGER * _SHIFTS)).astype(int)
    return [np.ascontiguousarray(picture[y : y + shape[0], x : x + shape[1]]) for y, x in corners]


def _measure_block(block: Picture, settings: dict[str, dict[str, Any]]) -> Measurement:
    found = measure_region(Region(block), settings)
    red, green, blue = np.broadcast_to(block.mean((0, 1), np.float64), 3)
    names = *found.names, "colour.red_green", "colour.yellow_blue"
    return Measurement(names, np.append(found.values, [red - green, (red + green) / 2 - blue]))


@cache
def _splits() -> Array:
    """A row of ones and zeros for each way to halve the blocks; the true one is first."""
    half = _GRID**2
    others = np.array(list(combinations(range(1, 2 * half), half - 1)))
    splits = np.zeros((len(others), 2 * half))
    splits[:, 0] = splits[np.arange(len(others))[:, None], others] = 1
    return splits


def histogram_distances(regions: Sequence[Region]) -> dict[str, dict[str, float]]:
    """For grey levels, local binary patterns and textons, each distance between two regions."""
    distances = {}
    for name in ("histogram", "lbp", "textons"):
        a, b = (measure_region(r, DESCRIPTORS.settings_of_each(name, {})) for r in regions)
        metrics = [each for each in METRICS if name == "histogram" or each not in ORDERED]
        distances[name] = {metric: histogram_distance(a, b, metric) for metric in metrics}
    return distances
