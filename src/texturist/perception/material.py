"""Sixteen attributes of a material, as people rated them."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import check_choice, check_integer
from texturist.descriptors.appearance.glossary import meaning_of
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, look_at, stacked
from texturist.perception.texturality import texturality_of
from texturist.psychometrics.kernel import KernelModel

ATTRIBUTES = (
    *("color_vibrancy", "surface_roughness", "pattern_complexity", "striped_pattern"),
    *("checkered_pattern", "brightness", "shininess", "sparkle", "hardness", "movement_effect"),
    *("scale_of_pattern", "naturalness", "thickness", "multicolored", "value", "warmth"),
)

_VIEWS = {"": "", "specular": ", in the specular view", "change": ", from one view to the other"}


class MaterialRatings(dict[str, float]):
    """Each attribute's predicted mean rating. The average material has 0, and most within 1.5."""

    errors: dict[str, float]
    """For each attribute, the expected root mean square error."""
    unfamiliar: bool
    """The image is no texture, or unlike the rated materials: trust neither ratings nor errors."""

    def __init__(self, measures: Measures, specular: Measures | None = None) -> None:
        self._model_name = "material" if specular is None else "material_pair"
        arrays = fitted(self._model_name)
        model = KernelModel.from_arrays(arrays)
        both = measures if specular is None else paired(measures, specular)
        self._features = stacked(both, arrays["names"])
        super().__init__(zip(ATTRIBUTES, model(self._features).tolist(), strict=True))
        distance = float(strangeness(model.scores(self._features), arrays["centres"]))
        errors = arrays["errors"] * np.polyval(arrays["growth"], distance)
        self.errors = dict(zip(ATTRIBUTES, errors.tolist(), strict=True))
        self.unfamiliar = distance > arrays["limit"].item() or texturality_of(measures) < 0.5

    def contributions(self, attribute: str) -> dict[str, float]:
        """What each statistic adds to a rating, against a material with average statistics."""
        column = ATTRIBUTES.index(check_choice("attribute", attribute, ATTRIBUTES))
        arrays = fitted(self._model_name)
        shares = KernelModel.from_arrays(arrays).contributions(self._features)[:, column]
        return dict(zip(arrays["names"].tolist(), shares.tolist(), strict=True))

    def drivers(self, attribute: str, count: int = 5) -> dict[str, float]:
        """The largest `contributions`, with like statistics summed under a name in plain words."""
        totals: Counter[str] = Counter()
        for name, share in self.contributions(attribute).items():
            view, _, measure = name.rpartition(":")
            totals.update({meaning_of(measure) + _VIEWS[view]: share})
        ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
        return dict(ranked[: check_integer("count", count, 1)])


def rate_material(image: ImageLike, specular: ImageLike | None = None) -> MaterialRatings:
    """Predict people's mean ratings of sixteen attributes, from a close-up of a flat sample.

    The result is a dict, which also has `errors`, `unfamiliar` and `drivers`.

    Parameters
    ----------
    image
        A view in which the light is not mirrored towards the camera.
    specular
        One in which it is. It helps most with shininess, brightness and movement.

    Source: fitted on the ratings of Filip et al. (2025).

    Examples
    --------
    >>> import texturist as tx
    >>> ratings = tx.rate_material(tx.sample("wood"))
    >>> len(ratings), ratings.errors["warmth"] < 1, len(ratings.drivers("shininess"))
    (16, True, 5)
    """
    return MaterialRatings(look_at(image), None if specular is None else look_at(specular))


def paired(measures: Measures, specular: Measures) -> Mapping[str, object]:
    """The measures of both views, and how each changes between them."""
    return {
        **measures,
        **{f"specular:{name}": specular[name] for name in measures},
        **{f"change:{name}": specular[name] - measures[name] for name in measures},
    }


def strangeness(scores: Array, centres: Array) -> Array:
    """The root mean square gap between z-scores and the nearest centre of a group of materials."""
    nearest: Array = np.sqrt(np.square(scores[..., None, :] - centres).mean(-1).min(-1))
    return nearest
