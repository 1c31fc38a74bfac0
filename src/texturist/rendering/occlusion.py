"""Ambient occlusion on a height map, by horizon mapping.

Only the highest horizon in each direction matters. The rays stop on whole pixels, where nothing
needs to be interpolated.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel, row
from texturist.core.threads import run_strips
from texturist.rendering.horizon import compass, form_factor, reach_of, reduced
from texturist.rendering.relief import Relief
from texturist.rendering.steps import steps_out

_STEP = 2.4  # over the number of rays, so that a step is 0.4 of the gap between two rays


def occlusion(relief: Relief, directions: int) -> Array:
    """The cosine-weighted fraction of each pixel's hemisphere that the surface blocks."""
    small, units = reduced(relief), compass(directions)
    distances = steps_out(reach_of(small), 1 + _STEP / directions)
    offsets = np.rint(units[:, None] * distances[:, None]).astype(int)
    inverses = (1 / np.einsum("dki,di->dk", offsets, units)).astype(np.float32)
    # A pixel lies beside the ray, by this multiple of its distance along it.
    asides = np.einsum("dki,di->dk", offsets, units[:, ::-1] * (1, -1)) * inverses
    rays = units, offsets, inverses, asides.astype(np.float32)
    margin = int(abs(offsets).max())
    heights, (down, right) = small.padded_heights(margin), small.slopes()
    out = np.zeros_like(down)

    def work(part: slice) -> None:
        _occlude(heights[part.start :], margin, down[part], right[part], *rays, out[part])

    run_strips(out.shape, work, 2**15)
    out /= directions * np.sqrt(1 + down * down + right * right)
    return relief.resampled(out, relief.heights.shape).clip(0, 1)


@kernel
def _occlude(
    heights: Array,
    margin: int,
    down: Array,
    right: Array,
    units: Array,
    offsets: Array,
    inverses: Array,
    asides: Array,
    out: Array,
) -> None:
    """Sum the hidden slices of sky. The slope across a ray carries each pixel's height onto it."""
    width = out.shape[1]
    along, across = np.empty(width, np.float32), np.empty(width, np.float32)
    horizons = np.empty(width, np.float32)
    for y in range(out.shape[0]):
        here, total = row(heights, (y + margin,)), row(out, (y,))
        for ray in range(len(units)):
            sine, cosine = units[ray, 0], units[ray, 1]
            for x in range(width):
                along[x] = horizons[x] = sine * down[y, x] + cosine * right[y, x]
            for x in range(width):
                across[x] = cosine * down[y, x] - sine * right[y, x]
            for k in range(offsets.shape[1]):
                there = row(heights, (y + margin + offsets[ray, k, 0],))
                u, inverse, aside = margin + offsets[ray, k, 1], inverses[ray, k], asides[ray, k]
                for x in range(width):
                    tangent = (there[u + x] - here[margin + x]) * inverse - aside * across[x]
                    # A plain maximum compiles to a masked store, which is several times slower.
                    horizons[x] += max(tangent - horizons[x], np.float32(0))
            for x in range(width):
                total[x] += form_factor(horizons[x], along[x]) - form_factor(along[x], along[x])
