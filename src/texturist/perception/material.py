"""Sixteen attributes of a material, predicted from people's ratings."""

from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, measure_appearance
from texturist.perception.ratings import Ratings
from texturist.perception.regressor import Regressor
from texturist.perception.texturality import texturality_of

ATTRIBUTES = (
    *("color_vibrancy", "surface_roughness", "pattern_complexity", "striped_pattern"),
    *("checkered_pattern", "brightness", "shininess", "sparkle", "hardness", "movement_effect"),
    *("scale_of_pattern", "naturalness", "thickness", "multicolored", "value", "warmth"),
)


class MaterialRatings(Ratings):
    """The result of `rate_material`: a dict from each attribute to its predicted mean rating.

    The average material is rated 0, and most ratings lie between -1.5 and 1.5.

    Parameters
    ----------
    measures : dict of str to float
        The image's measures of appearance. `rate_material` computes them from an image.
    specular : dict of str to float, optional
        The same measures of a specular view.

    Attributes
    ----------
    errors : dict of str to float
        The expected root mean square error of each rating. It grows with the image's distance from
        the materials that people rated.
    model : str
        The perceptual model that made the ratings: "dinov2" or "light".
    unfamiliar : bool
        True if the image is not a texture, or is unlike the rated materials. Neither the ratings
        nor their errors can then be trusted.

    Examples
    --------
    >>> import texturist as tx
    >>> ratings = tx.rate_material(tx.sample("wood"))
    >>> len(ratings), ratings.errors["warmth"] < 1
    (16, True)
    """

    unfamiliar: bool

    def __init__(self, measures: Measures, specular: Measures | None = None) -> None:
        self._views = "one" if specular is None else "two"
        both = measures if specular is None else paired(measures, specular)
        super().__init__(both)
        arrays = fitted(f"{self.model}_material")
        centres, errors, growth, limit = (
            arrays[f"{self._views}.{name}"] for name in ("familiar", "errors", "growth", "limit")
        )
        distance = float(novelty(self._regressor().scores(both), centres))
        self.errors = dict(zip(self, (errors * np.polyval(growth, distance)).tolist(), strict=True))
        self.unfamiliar = distance > limit.item() or texturality_of(measures) < 0.5

    def _regressor(self) -> Regressor:
        return Regressor.from_arrays(fitted(f"{self.model}_material"), self._views)

    def _predict(self, measures: Measures) -> Mapping[str, Array]:
        return dict(zip(ATTRIBUTES, self._regressor()(measures).T, strict=True))


def rate_material(image: ImageLike, specular: ImageLike | None = None) -> MaterialRatings:
    """Predict people's mean ratings of sixteen attributes of a material.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        A close-up of a flat sample, at least 32 pixels on each side. The surface should not reflect
        the light towards the camera.
    specular : path, PIL.Image.Image or array, optional
        A second view, in which it does. This helps most with ``shininess``, ``brightness`` and
        ``movement_effect``.

    Returns
    -------
    MaterialRatings
        A dict of ratings, on which the average material has 0. It also gives their expected errors
        and explains them. The keys are ``color_vibrancy``, ``surface_roughness``,
        ``pattern_complexity``, ``striped_pattern``, ``checkered_pattern``, ``brightness``,
        ``shininess``, ``sparkle``, ``hardness``, ``movement_effect``, ``scale_of_pattern``,
        ``naturalness``, ``thickness``, ``multicolored``, ``value`` and ``warmth``.

    Notes
    -----
    The model is a kernel regression, fitted on the photos and ratings of [1]_.

    References
    ----------
    .. [1] J. Filip et al. (2025). Royal Society Open Science. https://doi.org/10.1098/rsos.250513

    Examples
    --------
    >>> import texturist as tx
    >>> ratings = tx.rate_material(tx.sample("wood"))
    >>> len(ratings), ratings.errors["warmth"] < 1, len(ratings.drivers("shininess"))
    (16, True, 5)
    """
    return MaterialRatings(
        measure_appearance(image), None if specular is None else measure_appearance(specular)
    )


def paired(measures: Measures, specular: Measures) -> Measures:
    """The measures of both views, and how each changes between them."""
    return {
        **measures,
        **{f"specular:{name}": specular[name] for name in measures},
        **{f"change:{name}": specular[name] - measures[name] for name in measures},
    }


def novelty(scores: Array, centres: Array) -> Array:
    """Return the distance from scores to the nearest cluster of rated materials."""
    nearest: Array = np.sqrt(np.square(scores[..., None, :] - centres).sum(-1).min(-1))
    return nearest
