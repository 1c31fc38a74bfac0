"""Sixteen attributes of a material, predicted from people's ratings."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import check_choice, check_integer
from texturist.descriptors.appearance.glossary import meaning_of
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, measure_appearance, stacked
from texturist.perception.texturality import texturality_of
from texturist.psychometrics.kernel import KernelModel

ATTRIBUTES = (
    *("color_vibrancy", "surface_roughness", "pattern_complexity", "striped_pattern"),
    *("checkered_pattern", "brightness", "shininess", "sparkle", "hardness", "movement_effect"),
    *("scale_of_pattern", "naturalness", "thickness", "multicolored", "value", "warmth"),
)

_VIEWS = {"": "", "specular": ", in the specular view", "change": ", from one view to the other"}


class MaterialRatings(dict[str, float]):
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

    errors: dict[str, float]
    unfamiliar: bool

    def __init__(self, measures: Measures, specular: Measures | None = None) -> None:
        self._model_name = "material" if specular is None else "material_pair"
        arrays = fitted(self._model_name)
        model = KernelModel.from_arrays(arrays)
        both = measures if specular is None else paired(measures, specular)
        self._features = stacked(both, arrays["names"])
        super().__init__(zip(ATTRIBUTES, model(self._features).tolist(), strict=True))
        distance = float(novelty(model.scores(self._features), arrays["centres"]))
        errors = arrays["errors"] * np.polyval(arrays["growth"], distance)
        self.errors = dict(zip(ATTRIBUTES, errors.tolist(), strict=True))
        self.unfamiliar = distance > arrays["limit"].item() or texturality_of(measures) < 0.5

    def contributions(self, attribute: str) -> dict[str, float]:
        """Compute how much each image statistic adds to one rating.

        This explains the model's prediction, not why people rated as they did.

        Parameters
        ----------
        attribute : str
            The attribute's name, such as ``"shininess"``.

        Returns
        -------
        dict of str to float
            Each statistic's contribution. Their sum is the rating, minus the rating of a material
            with average statistics.

        Examples
        --------
        >>> import texturist as tx
        >>> "tone.mean" in tx.rate_material(tx.sample("wood")).contributions("brightness")
        True
        """
        column = ATTRIBUTES.index(check_choice("attribute", attribute, ATTRIBUTES))
        arrays = fitted(self._model_name)
        shares = KernelModel.from_arrays(arrays).contributions(self._features)[:, column]
        return dict(zip(arrays["names"].tolist(), shares.tolist(), strict=True))

    def drivers(self, attribute: str, count: int = 5) -> dict[str, float]:
        """List, in plain words, the image properties that affect one rating most.

        It sums the `contributions` of statistics that measure the same property.

        Parameters
        ----------
        attribute : str
            The attribute's name, such as ``"shininess"``.
        count : int, default 5
            How many properties to list.

        Returns
        -------
        dict of str to float
            Each property's contribution to the rating, the largest in magnitude first.

        Examples
        --------
        >>> import texturist as tx
        >>> len(tx.rate_material(tx.sample("wood")).drivers("shininess", count=3))
        3
        """
        totals: Counter[str] = Counter()
        for name, share in self.contributions(attribute).items():
            view, _, measure = name.rpartition(":")
            totals.update({meaning_of(measure) + _VIEWS[view]: share})
        ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
        return dict(ranked[: check_integer("count", count, 1)])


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


def paired(measures: Measures, specular: Measures) -> Mapping[str, object]:
    """The measures of both views, and how each changes between them."""
    return {
        **measures,
        **{f"specular:{name}": specular[name] for name in measures},
        **{f"change:{name}": specular[name] - measures[name] for name in measures},
    }


def novelty(scores: Array, centres: Array) -> Array:
    """Return the RMS distance from z-scores to the nearest cluster of rated materials."""
    nearest: Array = np.sqrt(np.square(scores[..., None, :] - centres).mean(-1).min(-1))
    return nearest
