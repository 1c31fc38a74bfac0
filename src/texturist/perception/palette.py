"""The shares of a picture that each basic colour covers."""

from functools import cache

import numpy as np
from scipy.special import softmax

from texturist.core.arrays import Array, Picture
from texturist.images.colour import to_lab
from texturist.images.pixels import to_grey
from texturist.images.validation import covering

_COLOURS = {
    "black": (15, 15, 15),
    "charcoal": (70, 70, 70),
    "grey": (130, 130, 130),
    "silver": (190, 190, 190),
    "white": (245, 245, 245),
    "red": (200, 25, 30),
    "maroon": (110, 25, 35),
    "orange": (235, 125, 30),
    "yellow": (240, 215, 45),
    "gold": (185, 145, 55),
    "cream": (235, 220, 180),
    "tan": (185, 150, 115),
    "brown": (125, 80, 45),
    "umber": (65, 45, 30),
    "olive": (110, 115, 50),
    "green": (55, 160, 60),
    "forest": (25, 75, 40),
    "lime": (170, 210, 110),
    "teal": (40, 160, 160),
    "sky": (150, 195, 230),
    "blue": (40, 90, 200),
    "slate": (85, 110, 145),
    "navy": (25, 35, 85),
    "purple": (110, 50, 150),
    "lilac": (185, 160, 215),
    "magenta": (215, 50, 140),
    "pink": (240, 165, 185),
}
NAMES = tuple(f"palette.{name}" for name in _COLOURS)
_SOFTNESS = 10  # in CIELAB
_WEIGHTS = np.array([0.7, 1, 1], np.float32)  # shading changes lightness more than hue


def _lab(picture: Picture) -> Array:
    weighted: Array = np.dstack(to_lab(picture)).reshape(-1, 3) * _WEIGHTS
    return weighted


@cache
def _basic_colours() -> Array:
    return _lab((np.array([list(_COLOURS.values())]) / 255).astype(np.float32))


def palette_of(picture: Picture, grey: bool = False) -> dict[str, float]:
    """The square root of each share, so that a small patch of a colour still counts."""
    step = max(1, min(picture.shape[:2]) // 160)
    small = np.ascontiguousarray(covering(picture[::step, ::step], (80, 80))[::2, ::2])
    pixels = _lab(to_grey(small) if grey else small)
    colours = _basic_colours()
    nearness = np.einsum("pc,kc->pk", pixels, colours) - (colours**2).sum(1) / 2
    shares = softmax(nearness / _SOFTNESS**2, 1).mean(0)
    return dict(zip(NAMES, np.sqrt(shares).tolist(), strict=True))
