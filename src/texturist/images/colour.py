"""Between sRGB values, linear light and CIELAB."""

import cmath
import math
from collections.abc import Callable

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.threads import run_strips

# From linear sRGB to CIE XYZ (IEC 61966-2-1), with each row divided by the D65 white's value.
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_RELATIVE_XYZ = (_XYZ / _XYZ.sum(1, keepdims=True)).astype(np.float32)


def to_linear(picture: Array) -> Array:
    """Convert sRGB values to linear light."""
    return _by_strips(
        picture, lambda v: np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
    )


def from_linear(light: Array) -> Picture:
    """Convert linear light to sRGB values, clipping it to [0, 1]."""

    def curve(own: Array) -> Array:
        own = own.clip(0, 1)
        return np.where(own <= 0.0031308, 12.92 * own, 1.055 * own ** (1 / 2.4) - 0.055).clip(0, 1)

    return _by_strips(light, curve)


def _by_strips(values: Array, curve: Callable[[Array], Array]) -> Array:
    """Apply a curve strip by strip, so that its temporary arrays stay in the cache."""
    rows = np.atleast_2d(values)
    out = np.empty(rows.shape, np.result_type(rows, np.float32))
    run_strips(rows.shape, lambda part: np.copyto(out[part], curve(rows[part])), 2**15)
    return out.reshape(np.shape(values))


def to_lab(picture: Picture) -> tuple[Array, Array, Array]:
    """CIELAB under D65: L* from 0 to 100, a* and b*.

    OpenCV's conversion interpolates in a coarse table, which adds chroma to greys.
    """
    linear = to_linear(picture)
    xyz = linear[None] if picture.ndim == 2 else np.einsum("ij,yxj->iyx", _RELATIVE_XYZ, linear)
    curved = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29)
    x, y, z = np.broadcast_to(curved, (3, *picture.shape[:2]))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def ciede2000(first: Array, second: Array) -> float:
    """The difference between two CIELAB colours. Source: Sharma, Wu and Dalal (2005)."""

    def vividness(chroma: float) -> float:
        return math.sqrt(chroma**7 / (chroma**7 + 25**7))

    stretch = 1.5 - vividness((math.hypot(*first[1:]) + math.hypot(*second[1:])) / 2) / 2
    p, q = (complex(stretch * lab[1], lab[2]) for lab in (first, second))
    hues = [math.degrees(cmath.phase(z)) % 360 for z in (p, q)]
    turn, hue = hues[1] - hues[0], sum(hues) / 2
    if abs(turn) > 180:
        turn, hue = turn - math.copysign(360, turn), (hue + 180) % 360
    chroma, from_middle = (abs(p) + abs(q)) / 2, ((first[0] + second[0]) / 2 - 50) ** 2
    waves = (-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.2, 4, -63)
    tolerance = 1 + sum(size * math.cos(math.radians(n * hue + shift)) for size, n, shift in waves)
    by_lightness = (second[0] - first[0]) / (1 + 0.015 * from_middle / math.sqrt(20 + from_middle))
    by_chroma = (abs(q) - abs(p)) / (1 + 0.045 * chroma)
    by_hue = (
        2
        * math.sqrt(abs(p * q))
        * math.sin(math.radians(turn / 2))
        / (1 + 0.015 * chroma * tolerance)
    )
    blue = (
        -2 * vividness(chroma) * math.sin(math.radians(60 * math.exp(-(((hue - 275) / 25) ** 2))))
    )
    return math.sqrt(by_lightness**2 + by_chroma**2 + by_hue**2 + blue * by_chroma * by_hue)
