"""The "heeger-bergen" method."""

from typing import Annotated

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.filters.bank_kernels import Orientations, Scales
from texturist.filters.periodic import periodic_component
from texturist.filters.steerable import SteerablePyramid, check_scales, steerable_pyramid
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples

_LEAST_SIDE = 8
_BINS = 4096


def heeger_bergen(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    scales: Scales = 4,
    orientations: Orientations = 4,
    iterations: Annotated[int, Option("Rounds of histogram matching.", 1, 100)] = 5,
) -> Synthesis:
    """Matches noise to the sample's histograms of pixels and of steerable pyramid bands.

    The two are matched alternately. Each principal component of colour is synthesised separately.
    Small images get fewer scales. The result always tiles.

    Source: Heeger and Bergen (1995), "Pyramid-based texture analysis/synthesis".
    """
    sample = samples.single("heeger-bergen", _LEAST_SIDE)
    rows, columns = shape or sample.shape[:2]
    size = max(rows, _LEAST_SIDE), max(columns, _LEAST_SIDE)
    scales = min(scales, check_scales(size, None), check_scales(sample.shape[:2], None))
    colours = np.atleast_3d(sample)
    flat = colours.reshape(-1, colours.shape[2])
    axes = np.linalg.eigh(np.atleast_2d(np.cov(flat.T)))[1].astype(np.float32)
    generator, made = np.random.default_rng(seed), []
    for number, component in enumerate(np.moveaxis(colours @ axes, 2, 0)):
        # Into the middle of [0, 1], which leaves room for the periodic component's overshoot.
        low, span = component.min(), 2 * np.ptp(component) + np.float32(1e-12)
        plane = 0.25 + (component - low) / span
        pixels = _quantiles(plane)
        wanted = list(
            map(
                _quantiles,
                _parts(steerable_pyramid(periodic_component(plane), scales, orientations)),
            )
        )
        noise = generator.random(size, np.float32)
        _match(noise, pixels)
        for turn in range(iterations):
            pyramid = steerable_pyramid(noise, scales, orientations)
            for part, quantiles in zip(_parts(pyramid), wanted, strict=True):
                _match(part, quantiles)
            noise = pyramid.reconstruct()
            _match(noise, pixels)
            progress((number + turn / iterations) / len(axes))
        made.append((noise[:rows, :columns] - 0.25) * span + low)
    image = (np.dstack(made) @ axes.T).reshape(rows, columns, *sample.shape[2:])
    return Synthesis(image.clip(0, 1), "heeger-bergen", seed)


def _parts(pyramid: SteerablePyramid) -> list[Array]:
    return [pyramid.highpass, *(band for scale in pyramid.bands for band in scale), pyramid.lowpass]


def _quantiles(plane: Array) -> Array:
    return np.sort(plane, None).take(np.linspace(0, plane.size - 1, _BINS).round().astype(int))


@kernel
def _match(plane: Array, quantiles: Array) -> None:
    """Match a plane's histogram to these quantiles, in place. Fine bins avoid a sort."""
    low = plane.min()
    scale = (_BINS - 1) / (plane.max() - low + 1e-30)
    below = np.zeros(_BINS + 1)
    for value in plane.flat:
        below[int((value - low) * scale) + 1] += 1
    edges = np.interp(np.cumsum(below), np.linspace(0, plane.size, len(quantiles)), quantiles)
    for y in range(plane.shape[0]):
        for x in range(plane.shape[1]):
            place = (plane[y, x] - low) * scale
            at = int(place)
            plane[y, x] = edges[at] + (place - at) * (edges[at + 1] - edges[at])
