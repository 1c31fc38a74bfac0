"""CPU kernels over planes: magnitudes, moments, channel mixing and power spectra.

Sums run along a row in float32, which vectorises, and across rows in float64.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, kernel, row
from texturist.descriptors.ps.pointwise import magnitude


@kernel
def magnitudes(bands: Array, out: Array) -> None:
    count, height, width = bands.shape
    for p in range(count):
        for y in range(height):
            z, target = row(bands, (p, y)), row(out, (p, y))
            for x in range(width):
                target[x] = magnitude(z[x])


@kernel
def mean_magnitudes(bands: Array, out: Array) -> None:
    count, height, width = bands.shape
    for p in range(count):
        total = 0.0
        for y in range(height):
            z, partial = row(bands, (p, y)), ZERO
            for x in range(width):
                partial += magnitude(z[x])
            total += partial
        out[p] = total / (height * width)


@kernel
def moments(field: Array, out: Array) -> None:
    """Fill `out` (C, 3 + C): mean, third and fourth central moment, lower covariance matrix."""
    channels, height, width = field.shape
    share = 1 / (height * width)
    for c in range(channels):
        # Summing differences from one pixel keeps the mean of a flat image exact.
        origin, total = field[c, 0, 0], 0.0
        for y in range(height):
            values, partial = row(field, (c, y)), ZERO
            for x in range(width):
                partial += values[x] - origin
            total += partial
        out[c, 0] = origin + total * share
    for y in range(height):
        for c in range(channels):
            values, mean = row(field, (c, y)), np.float32(out[c, 0])
            second = third = fourth = ZERO
            for x in range(width):
                d = values[x] - mean
                second, third, fourth = second + d * d, third + d * d * d, fourth + d * d * d * d
            out[c, 1] += third * share
            out[c, 2] += fourth * share
            out[c, 3 + c] += second * share
            for k in range(c):
                others, other_mean, product = row(field, (k, y)), np.float32(out[k, 0]), ZERO
                for x in range(width):
                    product += (values[x] - mean) * (others[x] - other_mean)
                out[c, 3 + k] += product * share


@kernel
def polynomial(field: Array, means: Array, terms: Array, out: Array) -> None:
    """With d = field - means, `out[c] = t0 + t1 d[c]² + t2 d[c]³ + t[3:] @ d`, t = `terms[c]`."""
    channels, height, width = field.shape
    for y in range(height):
        for c in range(channels):
            values, target, mean = row(field, (c, y)), row(out, (c, y)), means[c]
            t0, t1, t2, linear = terms[c, 0], terms[c, 1], terms[c, 2], terms[c, 3 + c]
            for x in range(width):
                d = values[x] - mean
                target[x] = t0 + d * (linear + d * (t1 + d * t2))
            for k in range(channels):
                if k != c:
                    others, other_mean, factor = row(field, (k, y)), means[k], terms[c, 3 + k]
                    for x in range(width):
                        target[x] += factor * (others[x] - other_mean)


@kernel
def add_mixed(field: Array, matrix: Array, keep: np.float32, out: Array) -> None:
    """`out = keep * out + matrix @ field`, at every pixel."""
    channels, height, width = field.shape
    for y in range(height):
        for c in range(channels):
            target = row(out, (c, y))
            for k in range(channels):
                values, factor, kept = (
                    row(field, (k, y)),
                    matrix[c, k],
                    np.float32(1) if k else keep,
                )
                for x in range(width):
                    target[x] = kept * target[x] + factor * values[x]


@kernel
def project_power(spectra: Array, basis: Array, out: Array) -> None:
    """`out[p] += basis @ |spectra[p]|²`."""
    count, height, width = spectra.shape
    power = np.empty(width, np.float32)
    for p in range(count):
        for y in range(height):
            z = row(spectra, (p, y))
            for x in range(width):
                power[x] = z[x].real * z[x].real + z[x].imag * z[x].imag
            for d in range(len(basis)):
                target, factor = row(out, (p, d)), basis[d, y]
                for x in range(width):
                    target[x] += factor * power[x]


@kernel
def weigh_spectra(spectra: Array, basis: Array, columns: Array) -> None:
    """`spectra[p] *= basis.T @ columns[p]`."""
    count, height, width = spectra.shape
    weight = np.empty(width, np.float32)
    for p in range(count):
        for y in range(height):
            for x in range(width):
                weight[x] = 0
            for d in range(len(basis)):
                source, factor = row(columns, (p, d)), basis[d, y]
                for x in range(width):
                    weight[x] += factor * source[x]
            z = row(spectra, (p, y))
            for x in range(width):
                z[x] = complex(z[x].real * weight[x], z[x].imag * weight[x])
