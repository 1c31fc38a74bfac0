"""The "de-bonet" method."""

from typing import Annotated

import cv2
import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.filters.laplacian import LaplacianPyramid, laplacian_pyramid
from texturist.filters.masks import level_shape
from texturist.images.pixels import to_grey
from texturist.images.region import Region
from texturist.synthesis.copying.cuts import wrapped
from texturist.synthesis.copying.source import Source
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples

_TILE_OVERLAP = 24  # pixels by which a tile overlaps itself
_MOST_ALIKE = 16  # the number of similar positions that are kept for each position


def de_bonet(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    threshold: Annotated[
        float,
        Option("How much parents may differ, in standard deviations. Higher is more random.", 0, 5),
    ] = 0.7,
) -> Synthesis:
    """Samples a Laplacian pyramid from coarse to fine, among coefficients with similar parents.

    Two positions are similar if their Laplacians and gradients differ by less than the threshold at
    every coarser level. The coarsest level is the sample's own, tiled, so its large-scale layout
    repeats.

    Source: De Bonet (1997), "Multiresolution sampling procedure for analysis and synthesis of
    texture images".
    """
    sample = samples.single("de-bonet", 8)
    height, width = shape or sample.shape[:2]
    shape, generator = (
        (height + tile * _TILE_OVERLAP, width + tile * _TILE_OVERLAP),
        np.random.default_rng(seed),
    )
    pyramid = laplacian_pyramid(sample)
    top, count = pyramid.lowpass, len(pyramid.bands)
    rows, columns = (
        (np.arange(ours) + int(generator.random() * own)) % own
        for ours, own in zip(level_shape(shape, count), top.shape, strict=False)
    )
    places, image = rows[:, None] * top.shape[1] + columns, top[np.ix_(rows, columns)]
    features = _features(top, top)
    candidates = np.tile(np.arange(len(features), dtype=np.int32), (len(features), 1))
    alike = _alike(features, candidates, threshold, generator.random(len(candidates)))
    above: Array = top
    for level in reversed(range(count)):
        band, size = pyramid.bands[level], level_shape(shape, level)
        places = _draw(
            places, alike, above.shape[1], band.shape[:2], generator.random(size, np.float32)
        )
        image = LaplacianPyramid([band.reshape(-1, *band.shape[2:])[places]], image).reconstruct()
        if level:
            candidates = _children(alike, above.shape[1], band.shape[:2])
            above = LaplacianPyramid([band], above).reconstruct()
            alike = _alike(
                _features(above, band), candidates, threshold, generator.random(len(candidates))
            )
    image = image.clip(0, 1)
    if tile:
        made = Samples([Region(image)])
        image = made.montage.copy(
            [image], wrapped(Source(made).packed, made.montage.identity_indices(), _TILE_OVERLAP)
        )
    return Synthesis(image, "de-bonet", seed)


def _features(blurred: Array, band: Array) -> Array:
    """(pixels, 3): the Laplacian and the two gradients, each divided by its standard deviation."""
    grey = to_grey(blurred)
    slopes = (cv2.Sobel(grey, cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))
    features = np.dstack([np.atleast_3d(band).mean(2), *slopes]).reshape(-1, 3)
    scaled: Array = features / (features.std(0) + np.float32(1e-9))
    return scaled


@kernel
def _alike(features: Array, candidates: Array, threshold: float, uniforms: Array) -> Array:
    """For each position, itself and then the candidates that are similar, padded with -1."""
    alike = np.full((len(features), _MOST_ALIKE), -1, np.int32)
    for place in range(len(features)):
        alike[place, 0], count = place, 1
        for n in range(candidates.shape[1]):
            other = candidates[
                place, (n + int(uniforms[place] * candidates.shape[1])) % candidates.shape[1]
            ]
            if other >= 0 and other != place and count < _MOST_ALIKE:
                gap = 0.0
                for f in range(features.shape[1]):
                    gap = max(gap, abs(features[place, f] - features[other, f]))
                if gap <= threshold:
                    alike[place, count], count = other, count + 1
    return alike


@kernel
def _children(alike: Array, parents_width: int, size: Shape) -> Array:
    """For each position in a level, the children of the positions similar to its parent."""
    candidates = np.full((size[0] * size[1], 4 * _MOST_ALIKE), -1, np.int32)
    for place in range(len(candidates)):
        y, x = divmod(place, size[1])
        for n, parent in enumerate(alike[y // 2 * parents_width + x // 2]):
            for quarter in range(4 if parent >= 0 else 0):
                candidates[place, 4 * n + quarter] = _child(
                    parent, parents_width, quarter // 2, quarter % 2, size
                )
    return candidates


@kernel
def _child(parent: int, parents_width: int, down: int, across: int, size: Shape) -> int:
    y, x = divmod(parent, parents_width)
    return min(2 * y + down, size[0] - 1) * size[1] + min(2 * x + across, size[1] - 1)


@kernel
def _draw(parents: Array, alike: Array, parents_width: int, size: Shape, uniforms: Array) -> Array:
    """For each output pixel, the matching child of a position similar to its parent's source."""
    places = np.empty(uniforms.shape, np.int64)
    for y in range(len(places)):
        for x in range(uniforms.shape[1]):
            options, count = alike[parents[y // 2, x // 2]], 1
            while count < _MOST_ALIKE and options[count] >= 0:
                count += 1
            places[y, x] = _child(
                options[int(uniforms[y, x] * count)], parents_width, y % 2, x % 2, size
            )
    return places
