"""The twelve scales, from 1 to 9."""

from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, measure_appearance
from texturist.perception.scale_measures import FORMULAS

SCALES = tuple(FORMULAS)


def rate_scales(image: ImageLike) -> dict[str, float]:
    """Rate an image on twelve perceptual scales, each from 1 to 9.

    A higher value always means more of the named quality. Sizes are judged relative to the image's
    shorter side.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.

    Returns
    -------
    dict of str to float
        The keys are ``contrast``, ``repetitive``, ``granular``, ``random``, ``rough``, ``density``,
        ``directional`` (one direction dominates), ``complexity``, ``coarse``, ``regular``,
        ``oriented`` (elongated structure, in any direction) and ``uniform``.

    Notes
    -----
    The scales are those that people rated in [1]_. The values here are formulas of image
    statistics, calibrated to span 1 to 9 over a broad mix of textures. They were not fitted to
    people's ratings.

    References
    ----------
    .. [1] J. Liu, J. Dong, X. Cai, L. Qi and M. Chantler (2015). "Visual perception of procedural
       textures: identifying perceptual dimensions and predicting generation models." PLoS ONE
       10(6).

    Examples
    --------
    >>> import texturist as tx
    >>> brick, gravel = (tx.rate_scales(tx.sample(name)) for name in ("brick", "gravel"))
    >>> brick["directional"] > 5 > gravel["directional"]
    True
    """
    return plain_scales(measure_appearance(image))


def plain_scales(measures: Measures) -> dict[str, float]:
    """Return one image's scales as Python floats."""
    return {name: float(value) for name, value in scales_of(measures).items()}


def scales_of(measures: Measures) -> dict[str, Any]:
    ends = fitted("scales")
    return {name: _on_scale(formula(measures), ends[name]) for name, formula in FORMULAS.items()}


def deviation_for(contrast: float) -> float:
    """The standard deviation of luma that is rated as this contrast."""
    roots = np.linspace(0.05, 0.7, 256)
    return float(np.interp(contrast, _on_scale(roots, fitted("scales")["contrast"]), roots) ** 2)


def _on_scale(value: Any, ends: Array) -> Any:
    """Map a value to 1 to 9: linearly within its usual range, and saturating outside it."""
    low, high = ends.tolist()
    place = 2 * (value - low) / (high - low) - 1
    return 5 + 4 * place / (1 + place**8) ** (1 / 8)
