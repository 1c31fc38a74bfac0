"""All the predictions of how an image looks, from measuring it once."""

from dataclasses import dataclass, field
from typing import Any

from texturist.core.arrays import Array
from texturist.core.files import PathLike
from texturist.images.region import as_region
from texturist.images.validation import ImageLike
from texturist.perception.embedding import Aspects
from texturist.perception.features import is_blank, measure_appearance
from texturist.perception.language import pattern_and_material
from texturist.perception.material import MaterialRatings
from texturist.perception.rating_model import RatingModel, load_rating_model
from texturist.perception.scales import ScaleRatings
from texturist.perception.texturality import texturality_of
from texturist.perception.words import WORDS, adjectives, listed

_SCALE_WEIGHTS = {"contrast": 0.6, "density": 0.7, "random": 0.6, "rough": 0.8, "directional": 1.3}
"""How much a scale is worth mentioning; the default is 1. Most textures are fairly random."""
# The topics that the scales do not cover.
_MATERIAL_TOPICS = ("colour", "lightness", "gloss", "touch", "origin", "checks")


@dataclass(frozen=True, eq=False)
class Description:
    """The result of `describe`: how an image is predicted to look to people.

    Attributes
    ----------
    sentence : str
        A description in words.
    texturality : float
        The probability that the image is a texture, as from `texturality`.
    scales : ScaleRatings
        The twelve scales, each from 1 to 9, as from `rate_scales`.
    material : MaterialRatings
        The sixteen material attributes, as from `rate_material`.
    pattern : str
        The word that best names its pattern, such as "cracked" or "woven".
    likely_material : str
        The kind of material that it looks most like, such as "wood" or "fabric". It is "unknown"
        if no kind is likely.
    model : str
        The perceptual model that made these predictions: "dinov2" or "light".
    embedding : float32 array
        The vector that `embed` gives.
    own : dict of str to float, or None
        The ratings that your own model predicts, if you gave one.

    Examples
    --------
    >>> import texturist as tx
    >>> description = tx.describe(tx.sample("brick"))
    >>> len(description.scales), len(description.material), description.own
    (12, 16, None)
    """

    sentence: str
    texturality: float
    scales: ScaleRatings
    material: MaterialRatings
    pattern: str
    likely_material: str
    model: str
    embedding: Array = field(repr=False)
    own: dict[str, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Convert everything except the embedding to plain values, ready for JSON.

        Returns
        -------
        dict
            The keys are ``sentence``, ``model``, ``texturality``, ``pattern``,
            ``likely_material``, ``scales``, ``scale_errors``, ``material``,
            ``material_errors``, ``material_unfamiliar`` and, if you gave a model, ``own``.

        Examples
        --------
        >>> import texturist as tx
        >>> list(tx.describe(tx.sample("brick")).to_dict())[:3]
        ['sentence', 'model', 'texturality']
        """
        return {
            "sentence": self.sentence,
            "model": self.model,
            "texturality": self.texturality,
            "pattern": self.pattern,
            "likely_material": self.likely_material,
            "scales": dict(self.scales),
            "scale_errors": dict(self.scales.errors),
            "material": dict(self.material),
            "material_errors": dict(self.material.errors),
            "material_unfamiliar": self.material.unfamiliar,
            **({} if self.own is None else {"own": dict(self.own)}),
        }


def describe(
    image: ImageLike,
    specular: ImageLike | None = None,
    *,
    mask: ImageLike | None = None,
    model: RatingModel | PathLike | None = None,
) -> Description:
    """Predict how an image looks to people.

    It gives the results of `texturality`, `rate_scales`, `rate_material` and `embed` in about the
    time that one of them takes. Sizes are judged relative to the image's shorter side, so crop the
    image to the surface.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.
    specular : path, PIL.Image.Image or array, optional
        A second view, in which the surface reflects the light towards the camera. It improves the
        material attributes; see `rate_material`.
    mask : path, PIL.Image.Image or array, optional
        True or white where the surface is, in both views. The largest rectangle inside it is
        described. By default the whole image is.
    model : RatingModel or path, optional
        Your own model from `fit_ratings`, or its file. Its ratings go in the result's ``own``.

    Returns
    -------
    Description
        A sentence, the texturality, the scales, the material attributes, names for the pattern and
        the material, and the embedding.

    Examples
    --------
    >>> import texturist as tx
    >>> description = tx.describe(tx.sample("gravel"))
    >>> description.texturality > 0.9, "texture" in description.sentence
    (True, True)
    """
    measures = measure_appearance(image, mask)
    material = single_view = MaterialRatings(measures)
    if specular is not None:
        material = MaterialRatings(measures, measure_appearance(specular, mask))
    probability = texturality_of(measures)
    scales = ScaleRatings(measures)
    sentence, pattern, kind = "A blank image, with no texture to see.", "plain", "unknown"
    if not is_blank(measures):
        pattern, kind = pattern_and_material(measures)
        sentence = _sentence(probability, scales, material)
    own = None
    if model is not None:
        loaded = model if isinstance(model, RatingModel) else load_rating_model(model)
        is_measured = set(loaded.measures) <= set(measures)
        own = (
            loaded.of_measures(measures)
            if is_measured
            else loaded(as_region(image, mask).rectangle())
        )
    embedding = Aspects().vector(measures, single_view)
    return Description(
        sentence, probability, scales, material, pattern, kind, scales.model, embedding, own
    )


def _sentence(probability: float, scales: dict[str, float], material: MaterialRatings) -> str:
    departures = {name: (value - 5) * _SCALE_WEIGHTS.get(name, 1) for name, value in scales.items()}
    words = adjectives(departures, 1.2, 3)
    if probability < 0.5:
        pattern = f"; as a pattern it is {listed(words)}" if words else ""
        return f"Probably a scene or an object rather than a texture{pattern}."
    subject = f"{', '.join(words) or 'middling'} texture"
    article = "An" if subject[0] in "aeiou" and not subject.startswith("uni") else "A"
    clear = {
        name: rating
        for name, rating in material.items()
        if WORDS[name].topic in _MATERIAL_TOPICS and abs(rating) > material.errors[name]
    }
    material_words = [] if material.unfamiliar else adjectives(clear, 0.5, 3)
    return f"{article} {subject}" + (
        f" that looks {listed(material_words)}." if material_words else "."
    )
