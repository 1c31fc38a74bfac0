"""Inter-reflections on a height map, by horizon mapping.

Rays are marched outwards from each pixel in evenly spaced directions. Wherever the surface rises
above the highest horizon so far, it is visible, and the slice of sky that it hides has an exact
form factor. Distant light is read from a blurred copy, because the steps and the gaps between rays
grow with distance.

Source: horizon mapping, Max (1988), with the cosine-weighted slices of Jimenez et al. (2016).
"""

import math
from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel, row
from texturist.core.threads import run_strips
from texturist.images.heights import reference_length
from texturist.rendering.relief import Relief
from texturist.rendering.steps import bilinear_taps, sample_row, steps_out

_MOST_PIXELS = 1024**2  # indirect light varies slowly, so a larger surface is reduced first
_GROWTH = 1.15
_REACH = 6  # rays end at this many times the relief's height; the rest is hardly visible
_BLURRED_FROM = 4  # pixels away


def reduced(relief: Relief) -> Relief:
    return relief.scaled(min(1, math.sqrt(_MOST_PIXELS / relief.heights.size)))


def reach_of(relief: Relief) -> float:
    """The length of a ray, in pixels."""
    heights = relief.heights
    return max(2, min(_REACH * float(np.ptp(heights)), reference_length(heights.shape)))


def compass(count: int) -> Array:
    """Evenly spaced unit vectors, as (row, column)."""
    angles = 2 * np.pi * (np.arange(count) + 0.5) / count
    return np.stack([np.sin(angles), np.cos(angles)], 1).astype(np.float32)


class Horizons:
    """A surface that is prepared for ray marching in the given number of directions."""

    def __init__(self, relief: Relief, directions: int) -> None:
        self._whole = relief
        self._relief = small = reduced(relief)
        distances = steps_out(reach_of(small), _GROWTH)
        self._directions = compass(directions)
        self._taps = bilinear_taps(self._directions[:, None] * distances[:, None])
        self._inverses = (1 / distances).astype(np.float32)
        self._margin = math.ceil(distances[-1]) + 2
        self._heights = small.padded_heights(self._margin)
        self._slopes = small.slopes()

    def reflected(self, direct: Array, albedo: float, bounces: int) -> Array:
        """The irradiance that reaches each pixel after one reflection or more."""
        light = self._whole.resampled(direct, self._relief.heights.shape)
        total, ratio = np.zeros_like(light), 0.0
        for _ in range(bounces):
            before, light = light.mean(), albedo * self._gather(light)
            total += light
            ratio = min(0.9, float(light.mean() / max(before, 1e-12)))
        total += light * (ratio / (1 - ratio))  # later bounces are fainter copies of the last
        return self._enlarged(total).clip(0)

    def _enlarged(self, plane: Array) -> Array:
        return self._whole.resampled(plane, self._whole.heights.shape)

    def _gather(self, light: Array) -> Array:
        sharp, out = self._relief.padded(light, self._margin), np.zeros_like(light)
        lights = sharp, cv2.GaussianBlur(sharp, (0, 0), _BLURRED_FROM / 4)

        def work(part: slice) -> None:
            planes = (plane[part.start :] for plane in (self._heights, *lights))
            slopes = (each[part] for each in self._slopes)
            rays = self._directions, *self._taps, self._inverses
            _gather(*planes, self._margin, *slopes, *rays, out[part])  # type: ignore[call-arg, arg-type]

        run_strips(out.shape, work, 2**14)
        return out


@inlined
def form_factor(tangent: Any, slope: Any) -> Any:
    """The form factor of a slice of sky, before it is divided by the normal's length.

    It is twice the integral of (sin e - slope cos e) cos e, from 0 to the elevation e with this
    tangent.
    """
    one = np.float32(1)
    square = tangent * tangent
    # A rational arctangent, good to 0.003 at every angle.
    size = abs(tangent)
    scaled = np.float32(0.596227) * size + square
    divisor = one + np.float32(0.596227) * size + scaled
    inverse = one / ((one + square) * divisor)
    angle = math.copysign(np.float32(math.pi / 2) * scaled * (one + square) * inverse, tangent)
    return (square - slope * tangent) * divisor * inverse - slope * angle


@kernel
def _gather(
    heights: Array,
    sharp: Array,
    blurred: Array,
    margin: int,
    down: Array,
    right: Array,
    directions: Array,
    corners: Array,
    weights: Array,
    inverses: Array,
    out: Array,
) -> None:
    width, one, half = out.shape[1], np.float32(1), np.float32(0.5)
    slopes, horizons = np.empty(width, np.float32), np.empty(width, np.float32)
    hidden, behind = np.empty(width, np.float32), np.empty(width, np.float32)
    tangents, lights = np.empty(width, np.float32), np.empty(width, np.float32)
    for y in range(out.shape[0]):
        here, own, total = row(heights, (y + margin,)), row(sharp, (y + margin,)), row(out, (y,))
        for direction in range(len(directions)):
            for x in range(width):
                slopes[x] = horizons[x] = (
                    directions[direction, 0] * down[y, x] + directions[direction, 1] * right[y, x]
                )
            for x in range(width):
                hidden[x], behind[x] = form_factor(slopes[x], slopes[x]), own[x + margin]
            for k in range(len(inverses)):
                v, u = y + margin + corners[direction, k, 0], margin + corners[direction, k, 1]
                inverse = inverses[k]
                sample_row(heights, v, u, weights[direction, k], tangents)
                sample_row(
                    sharp if inverse * _BLURRED_FROM > 1 else blurred,
                    v,
                    u,
                    weights[direction, k],
                    lights,
                )
                for x in range(width):
                    tangents[x] = max(horizons[x], (tangents[x] - here[x + margin]) * inverse)
                    horizons[x] = tangents[x]
                for x in range(width):
                    now = form_factor(tangents[x], slopes[x])
                    # What comes into view lies between the last step and this one.
                    total[x] += (now - hidden[x]) * half * (lights[x] + behind[x])
                    hidden[x], behind[x] = now, lights[x]
        for x in range(width):
            length = math.sqrt(one + down[y, x] * down[y, x] + right[y, x] * right[y, x])
            total[x] /= length * np.float32(len(directions))
