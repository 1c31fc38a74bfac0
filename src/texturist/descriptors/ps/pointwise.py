"""What the model takes from one complex coefficient, and the derivatives of that.

A gradient with respect to a complex number is written d/d(real) + i d/d(imaginary).
"""

import math

import numpy as np

from texturist.core.jit import inlined

_TINY = np.float32(1e-30)  # gives a zero coefficient a finite direction
_ONE = np.float32(1)
_TWO = np.float32(2)


@inlined
def magnitude(z: complex) -> float:
    return math.sqrt(z.real * z.real + z.imag * z.imag + _TINY)


@inlined
def direction(z: complex) -> complex:
    inverse = _ONE / magnitude(z)
    return complex(z.real * inverse, z.imag * inverse)


@inlined
def double_phase(z: complex) -> complex:
    """The same magnitude at twice the phase, which then turns as fast as the next finer band's."""
    return z * direction(z)


@inlined
def band_gradient(z: complex, by_magnitude: float, by_real: float) -> complex:
    """Chain the gradients of `magnitude(z)` and `z.real` back to `z`."""
    unit = direction(z)
    return complex(by_magnitude * unit.real + by_real, by_magnitude * unit.imag)


@inlined
def parent_gradient(z: complex, by_magnitude: float, by_doubled: complex) -> complex:
    """Chain the gradients of `magnitude(z)` and `double_phase(z)` back to `z`."""
    unit = direction(z)
    polar = by_doubled * (unit * unit).conjugate()  # along the radius, and across it
    return unit * complex(by_magnitude + polar.real, _TWO * polar.imag)
