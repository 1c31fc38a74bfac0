"""The light that comes straight from a distant source, with cast shadows."""

import math

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel, row
from texturist.core.threads import run_strips
from texturist.rendering.relief import Relief
from texturist.rendering.steps import bilinear_taps, sample_row, steps_out

# An image of up to this many pixels is supersampled 2 x 2, to give shadows smooth edges.
_SUPERSAMPLED = 2048**2


def direct_light(relief: Relief, slant: float, tilt: float) -> Array:
    """The irradiance at each pixel, as a fraction of that on a surface that faces the light."""
    fine = relief.scaled(2) if relief.heights.size <= _SUPERSAMPLED else relief
    sine, cosine = math.sin(math.radians(slant)), math.cos(math.radians(slant))
    towards = -math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    down, right = fine.slopes()
    light = cosine - sine * towards[0] * down - sine * towards[1] * right
    light /= np.sqrt(1 + down * down + right * right)
    del down, right
    np.maximum(light, 0, out=light)
    cast_shadows(fine, slant, tilt, light)
    return relief.resampled(light, relief.heights.shape)


def cast_shadows(
    relief: Relief, slant: float, tilt: float, light: Array, soft: bool = False
) -> None:
    """Darken `light` in place. A soft shadow fades in over about a pixel."""
    sine, cosine = math.sin(math.radians(slant)), math.cos(math.radians(slant))
    towards = -math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    reach = min(float(np.ptp(relief.heights)) * sine / cosine, max(light.shape) / 2)
    distances = steps_out(reach, 1.02)
    if len(distances):
        margin = math.ceil(distances[-1]) + 2
        heights = relief.padded_heights(margin)
        corners, weights = bilinear_taps(np.multiply.outer(distances, towards))
        rises = (distances * cosine / sine).astype(np.float32)

        def shade(part: slice) -> None:
            _shade(heights[part.start :], margin, corners, weights, rises, soft, light[part])

        run_strips(light.shape, shade, 2**16)


@kernel
def _shade(
    heights: Array,
    margin: int,
    corners: Array,
    weights: Array,
    rises: Array,
    soft: bool,
    light: Array,
) -> None:
    """Darken each pixel whose ray to the light passes under the surface."""
    width = light.shape[1]
    highest, ground = np.empty(width, np.float32), np.empty(width, np.float32)
    for y in range(light.shape[0]):
        here = row(heights, (y + margin,))
        for x in range(width):
            highest[x] = here[x + margin]
        for k in range(len(rises)):
            sample_row(
                heights, y + margin + corners[k, 0], margin + corners[k, 1], weights[k], ground
            )
            rise = rises[k]
            for x in range(width):
                highest[x] = max(highest[x], ground[x] - rise)
        for x in range(width):
            if soft:
                under = (highest[x] - here[x + margin]) / rises[0]
                light[y, x] *= max(np.float32(1) - under, np.float32(0))
            else:
                light[y, x] = 0 if highest[x] > here[x + margin] + np.float32(1e-3) else light[y, x]
