"""Between sRGB values, linear light and CIELAB."""

import numpy as np

from texturist.core.arrays import Array, Picture

# From linear sRGB to CIE XYZ (IEC 61966-2-1), each row over that of the D65 white.
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_RELATIVE_XYZ = (_XYZ / _XYZ.sum(1, keepdims=True)).astype(np.float32)


def to_linear(picture: Array) -> Array:
    """Light, from sRGB values."""
    return np.where(picture <= 0.04045, picture / 12.92, ((picture + 0.055) / 1.055) ** 2.4)


def from_linear(light: Array) -> Picture:
    """sRGB values, from light; anything over 1 is white."""
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055).clip(
        0, 1
    )


def to_lab(picture: Picture) -> tuple[Array, Array, Array]:
    """CIELAB under D65: L* from 0 to 100, a* and b*.

    OpenCV's conversion interpolates in a coarse table, which adds chroma to greys.
    """
    linear = to_linear(picture)
    xyz = linear[None] if picture.ndim == 2 else np.einsum("ij,yxj->iyx", _RELATIVE_XYZ, linear)
    curved = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29)
    x, y, z = np.broadcast_to(curved, (3, *picture.shape[:2]))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)
