"""CPU kernels for the products between bands, and their adjoint.

Two families of features are taken at every pixel, from P bands and their Q parents (Q is P, or
0 at the coarsest scale):

    magnitudes   P of the bands, Q of the parents, each minus its mean
    phases       P real parts of the bands, then Q real and Q imaginary parts of the parents
                 with doubled phase

A family's products are a (features, P + 1) table: each feature with each of the first P, then
with itself. Features are made a strip at a time and multiplied while they are still in the
cache; whole planes of them would double both the memory and the time.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, inlined, kernel, row
from texturist.descriptors.ps.pointwise import (
    band_gradient,
    double_phase,
    magnitude,
    parent_gradient,
)

_STRIP_PIXELS = 1024

Four = tuple[float, float, float, float]


@kernel
def sum_products(
    bands: Array, own: int, means: Array, magnitude_sums: Array, phase_sums: Array
) -> None:
    """Add both families' products over `bands`: `own` bands, then their parents."""
    height, width = bands.shape[1:]
    strip = max(1, _STRIP_PIXELS // width)
    magnitudes = _scratch(len(magnitude_sums), strip * width)
    phases = _scratch(len(phase_sums), strip * width)
    for top in range(0, height, strip):
        rows = min(strip, height - top)
        _fill_features(bands, own, means, top, rows, magnitudes, phases)
        _add_products(magnitudes, rows * width, magnitude_sums)
        _add_products(phases, rows * width, phase_sums)


@kernel
def spread_products(
    bands: Array,
    own: int,
    means: Array,
    magnitude_weights: Array,
    phase_weights: Array,
    extra: Array,
) -> None:
    """Replace `bands` by the gradient of their weighted products.

    `extra` is a further gradient on the magnitudes of the `own` bands.
    """
    count, height, width = bands.shape
    strip = max(1, _STRIP_PIXELS // width)
    magnitudes = _scratch(len(magnitude_weights), strip * width)
    phases = _scratch(len(phase_weights), strip * width)
    magnitude_matrix, phase_matrix = _symmetric(magnitude_weights), _symmetric(phase_weights)
    by_magnitude = _scratch(len(magnitude_weights), strip * width)
    by_phase = _scratch(len(phase_weights), strip * width)
    for top in range(0, height, strip):
        rows = min(strip, height - top)
        _fill_features(bands, own, means, top, rows, magnitudes, phases)
        _combine(magnitude_matrix, own, magnitudes, rows * width, by_magnitude)
        _combine(phase_matrix, own, phases, rows * width, by_phase)
        for p in range(count):
            for y in range(rows):
                z, at = row(bands, (p, top + y)), y * width
                radial, real = row(by_magnitude, (p,)), row(by_phase, (p,))
                if p < own:
                    more = row(extra, (p, top + y))
                    for x in range(width):
                        z[x] = band_gradient(z[x], radial[at + x] + more[x], real[at + x])
                else:
                    imaginary = row(by_phase, (p + own,))
                    for x in range(width):
                        doubled = complex(real[at + x], imaginary[at + x])
                        z[x] = parent_gradient(z[x], radial[at + x], doubled)


@kernel
def _scratch(features: int, pixels: int) -> Array:
    """Aligned rows that do not share cache sets, made up with zeros to a multiple of four."""
    count, stride = (features + 3) // 4 * 4, (pixels // 16 + 1 | 1) * 16
    memory = np.empty(count * stride + 16, np.float32)
    start = -np.intp(memory.ctypes.data) % 64 // 4
    for x in range(features * stride, count * stride):
        memory[start + x] = 0
    return memory[start : start + count * stride].reshape(count, stride)


@kernel
def _fill_features(
    bands: Array, own: int, means: Array, top: int, rows: int, magnitudes: Array, phases: Array
) -> None:
    count, _, width = bands.shape
    for p in range(count):
        centred, real, mean = row(magnitudes, (p,)), row(phases, (p,)), means[p]
        for y in range(rows):
            z, at = row(bands, (p, top + y)), y * width
            if p < own:
                for x in range(width):
                    value = z[x]
                    centred[at + x], real[at + x] = magnitude(value) - mean, value.real
            else:
                imaginary = row(phases, (p + own,))
                for x in range(width):
                    value = z[x]
                    doubled = double_phase(value)
                    centred[at + x] = magnitude(value) - mean
                    real[at + x], imaginary[at + x] = doubled.real, doubled.imag


# The two matrix products work on four rows against four, so that a load feeds four
# multiplications. BLAS would spend longer packing such thin matrices than multiplying them.


@inlined
def _four(matrix: Array, first: int, x: int) -> Four:
    return matrix[first, x], matrix[first + 1, x], matrix[first + 2, x], matrix[first + 3, x]


@inlined
def _plus_scaled(sums: Four, factor: float, values: Four) -> Four:
    a, b, c, d = values
    return sums[0] + factor * a, sums[1] + factor * b, sums[2] + factor * c, sums[3] + factor * d


@kernel
def _add_products(features: Array, pixels: int, sums: Array) -> None:
    count, own = sums.shape[0], sums.shape[1] - 1
    for i in range(0, count, 4):
        for j in range(0, min(own, i + 4), 4):  # the table's upper triangle is not needed
            s0 = s1 = s2 = s3 = (ZERO, ZERO, ZERO, ZERO)
            for x in range(pixels):
                a, b = _four(features, i, x), _four(features, j, x)
                s0, s1 = _plus_scaled(s0, a[0], b), _plus_scaled(s1, a[1], b)
                s2, s3 = _plus_scaled(s2, a[2], b), _plus_scaled(s3, a[3], b)
            block = (s0, s1, s2, s3)
            for m in range(min(4, count - i)):
                for n in range(min(4, own - j)):
                    sums[i + m, j + n] += block[m][n]
    for i in range(count):
        square = ZERO
        for x in range(pixels):
            square += features[i, x] * features[i, x]
        sums[i, own] += square


@kernel
def _symmetric(weights: Array) -> Array:
    """The matrix that takes features to the gradient of their weighted products."""
    count, own = weights.shape[0], weights.shape[1] - 1
    matrix = np.zeros((count + 3, count + 3), np.float32)
    for i in range(count):
        for j in range(min(i, own)):
            matrix[i, j] = matrix[j, i] = weights[i, j]
        matrix[i, i] = 2 * weights[i, own]
    return matrix


@kernel
def _combine(matrix: Array, own: int, features: Array, pixels: int, out: Array) -> None:
    """`out = matrix @ features`, skipping the zeros between one parent and another."""
    for i in range(0, len(out), 4):
        for j in range(0, len(out), 4):
            if i == j or min(i, j) < own:
                c0, c1 = _four(matrix, i, j), _four(matrix, i, j + 1)
                c2, c3 = _four(matrix, i, j + 2), _four(matrix, i, j + 3)
                for x in range(pixels):
                    a, b, c, d = _four(features, j, x)
                    sums = _four(out, i, x) if j else (ZERO, ZERO, ZERO, ZERO)
                    sums = _plus_scaled(_plus_scaled(sums, a, c0), b, c1)
                    sums = _plus_scaled(_plus_scaled(sums, c, c2), d, c3)
                    out[i, x], out[i + 1, x], out[i + 2, x], out[i + 3, x] = sums
