"""The twelve scales, from 1 to 9."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, is_blank, measure_appearance, model_of
from texturist.perception.ratings import Ratings
from texturist.perception.regressor import Regressor
from texturist.perception.scale_measures import FORMULAS

SCALES = tuple(FORMULAS)
FITTED = {
    **dict.fromkeys(("repetitive", "granular", "density", "regular", "uniform"), 0.8),
    **{"random": 0.1, "rough": 0.15, "complexity": 0.15, "coarse": 0.25},
}
"""The scales that are fitted, and how much each keeps of its formula."""


class ScaleRatings(Ratings):
    """The result of `rate_scales`: a dict from each scale to its value, from 1 to 9.

    Parameters
    ----------
    measures : dict of str to float
        The image's measures of appearance. `rate_scales` computes them from an image.

    Attributes
    ----------
    errors : dict of str to float
        The expected root mean square error of each value. Where people have rated a scale, it is
        against their ratings. Otherwise it is how much pieces of one texture differ.
    model : str
        The perceptual model that made the ratings: "dinov2" or "light".

    Examples
    --------
    >>> import texturist as tx
    >>> scales = tx.rate_scales(tx.sample("gravel"))
    >>> scales.errors["coarse"] < 1.5, list(scales.drivers("contrast", count=1))
    (True, ['contrast'])
    """

    def __init__(self, measures: Measures) -> None:
        super().__init__(measures)
        errors = fitted(f"{self.model}_scales")["errors"]
        self.errors = dict(zip(SCALES, errors.tolist(), strict=True))

    def _regressor(self) -> Regressor:
        return Regressor.from_arrays(fitted(f"{self.model}_scales"), "scales")

    def _predict(self, measures: Measures) -> Mapping[str, Array]:
        return scales_of(measures)


def rate_scales(image: ImageLike) -> ScaleRatings:
    """Rate an image on twelve perceptual scales, each from 1 to 9.

    A higher value always means more of the named quality. Sizes are judged relative to the image's
    shorter side.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.

    Returns
    -------
    ScaleRatings
        A dict, which also gives each value's expected error and explains it.
        The keys are ``contrast``, ``repetitive``, ``granular``, ``random``, ``rough``, ``density``,
        ``directional`` (one direction dominates), ``complexity``, ``coarse``, ``regular``,
        ``oriented`` (elongated structure, in any direction) and ``uniform``.

    Notes
    -----
    The scales are those that people rated in [1]_. ``coarse``, ``rough``, ``complexity`` and
    ``random`` are fitted to people's ratings of rocks, materials and patterns. ``repetitive``,
    ``granular``, ``density``, ``regular`` and ``uniform`` are formulas of image statistics,
    corrected by people's words and by model-labelled laboratory pictures. The other three are
    formulas.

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
    return ScaleRatings(measure_appearance(image))


def formula_scales(measures: Measures) -> dict[str, Any]:
    """The formulas alone, which are the same whatever the model."""
    return {name: on_scale(formula_place(name, measures)) for name in SCALES}


def scales_of(measures: Measures) -> dict[str, Any]:
    """Each formula, plus the model's fitted correction for the scales that have one."""
    places = {name: formula_place(name, measures) for name in SCALES}
    corrections = Regressor.from_arrays(fitted(f"{model_of(measures)}_scales"), "scales")(measures)
    blank = is_blank(measures).T
    for name, correction in zip(FITTED, corrections.T, strict=True):
        # In a blank image the measures of shape are noise, which the formulas allow for.
        places[name] = np.where(blank, places[name], prior_of(name, places[name]) + correction)
    return {name: on_scale(place) for name, place in places.items()}


def formula_place(name: str, measures: Measures) -> Any:
    """A formula's value, from -1 to 1 over its usual range."""
    low, high = fitted("formula_ranges")[name].tolist()
    return 2 * (FORMULAS[name](measures) - low) / (high - low) - 1


def prior_of(name: str, place: Any) -> Any:
    """The part of a fitted scale that comes from its formula."""
    return FITTED[name] * 1.3 * _saturated(place / 1.3)


def on_scale(place: Any) -> Any:
    """From 1 to 9: linear within the usual range, and saturating outside it."""
    return 5 + 4 * _saturated(place)


def deviation_for(contrast: float) -> float:
    """The standard deviation of luma that is rated as this contrast."""
    deviations = np.linspace(0.05, 0.7, 256) ** 2
    rated = on_scale(formula_place("contrast", {"tone.contrast": np.log10(deviations)}))
    return float(np.interp(contrast, rated, deviations))


def _saturated(place: Any) -> Any:
    return place / (1 + place**8) ** (1 / 8)
