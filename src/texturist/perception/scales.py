"""The twelve scales, from 1 to 9."""

from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, look_at
from texturist.perception.scale_measures import FORMULAS

SCALES = tuple(FORMULAS)


def rate_scales(image: ImageLike) -> dict[str, float]:
    """Twelve scales from 1 to 9, on each of which more means more of the named quality.

    They are computed measures, spread over a broad mix of textures, and not people's ratings.
    Sizes are judged against the image's shorter side.

    Examples
    --------
    >>> import texturist as tx
    >>> brick, gravel = (tx.rate_scales(tx.sample(name)) for name in ("brick", "gravel"))
    >>> brick["directional"] > 5 > gravel["directional"]
    True
    """
    return plain_scales(look_at(image))


def plain_scales(measures: Measures) -> dict[str, float]:
    """One image's scales, as Python's own floats."""
    return {name: float(value) for name, value in scales_of(measures).items()}


def scales_of(measures: Measures) -> dict[str, Any]:
    ends = fitted("scales")
    return {name: _on_scale(formula(measures), ends[name]) for name, formula in FORMULAS.items()}


def deviation_for(contrast: float) -> float:
    """The standard deviation of luma that is rated as this contrast."""
    roots = np.linspace(0.05, 0.7, 256)
    return float(np.interp(contrast, _on_scale(roots, fitted("scales")["contrast"]), roots) ** 2)


def _on_scale(value: Any, ends: Array) -> Any:
    """Linear between the ends of the usual range. Beyond them it flattens, but keeps the order."""
    low, high = ends.tolist()
    place = 2 * (value - low) / (high - low) - 1
    return 5 + 4 * place / (1 + place**8) ** (1 / 8)
