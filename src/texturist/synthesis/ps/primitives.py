"""The operations that the optimiser adds to the model's, on the CPU.

Vectors are (batch, length) float32, and each image of a batch has its own scalars.
"""

from collections.abc import Callable

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, kernel, row
from texturist.descriptors.ps.primitives import Primitives

_RUN = 4096  # values summed in float32 before the sum moves to float64


class SolverPrimitives(Primitives):
    def batch_size(self, values: int) -> int:
        """How many images of this size to fit at once: one, which stays in the cache."""
        return 1

    def repeat(
        self, step: Callable[[], None], count: int, period: int, tick: Callable[[], object]
    ) -> None:
        """Take steps, which use the same arrays in the same way again after `period` of them."""
        for _ in range(count):
            step()
            tick()

    def dot(self, a: Array, b: Array) -> Array:
        """Ours, as a threaded BLAS sums in an order that depends on the thread count."""
        out = np.zeros(len(a))
        _dot(a, b, out)
        return out

    def add_scaled(self, out: Array, factors: Array, b: Array) -> None:
        """`out += factors * b`."""
        _add_scaled(out, factors, b)

    def clip(self, field: Array, bounds: Array, leak: float, out: Array) -> Array:
        """Keep only `leak` of each pixel's excess over its channel's (low, high).

        Returns the mean square of the excess, summed over the channels.
        """
        pairs = zip(field, bounds, out, strict=True)
        return np.array([_clip(*each, np.float32(leak)) for each in pairs])

    def unclip(
        self, field: Array, bounds: Array, leak: float, pull: Array, gradient: Array
    ) -> None:
        """Chain `gradient` back through `clip`, and add `pull` times the excess."""
        for each in zip(field, bounds, gradient, pull.astype(np.float32), strict=True):
            _unclip(*each, np.float32(leak))


@kernel
def _dot(a: Array, b: Array, out: Array) -> None:
    for image in range(len(a)):
        for start in range(0, a.shape[1], _RUN):
            left, right, partial = a[image, start:], b[image, start:], ZERO
            for i in range(min(_RUN, len(left))):
                partial += left[i] * right[i]
            out[image] += partial


@kernel
def _add_scaled(out: Array, factors: Array, b: Array) -> None:
    for image in range(len(out)):
        factor = np.float32(factors[image])
        for i in range(out.shape[1]):
            out[image, i] += factor * b[image, i]


@kernel
def _clip(field: Array, bounds: Array, out: Array, leak: np.float32) -> float:
    channels, height, width = field.shape
    total = 0.0
    for c in range(channels):
        low, high = bounds[c, 0], bounds[c, 1]
        for y in range(height):
            source, target, partial = row(field, (c, y)), row(out, (c, y)), ZERO
            for x in range(width):
                value = source[x]
                clipped = min(max(value, low), high)
                target[x] = clipped + leak * (value - clipped)
                partial += (value - clipped) * (value - clipped)
            total += partial
    return float(total / (height * width))


@kernel
def _unclip(
    field: Array, bounds: Array, gradient: Array, pull: np.float32, leak: np.float32
) -> None:
    channels, height, width = field.shape
    for c in range(channels):
        low, high = bounds[c, 0], bounds[c, 1]
        for y in range(height):
            source, target = row(field, (c, y)), row(gradient, (c, y))
            for x in range(width):
                excess = source[x] - min(max(source[x], low), high)
                target[x] = leak * target[x] + pull * excess if excess else target[x]
