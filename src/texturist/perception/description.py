"""Everything that is predicted of how an image looks, from one pass over it."""

from dataclasses import dataclass, field
from typing import Any

from texturist.core.arrays import Array
from texturist.core.files import PathLike
from texturist.images.validation import ImageLike
from texturist.perception.embedding import Aspects
from texturist.perception.features import is_blank, look_at
from texturist.perception.material import MaterialRatings
from texturist.perception.rating_model import RatingModel, load_rating_model
from texturist.perception.scales import plain_scales
from texturist.perception.texturality import texturality_of
from texturist.perception.words import WORDS, adjectives, listed

_TELLING = {"contrast": 0.6, "density": 0.7, "random": 0.6, "rough": 0.8, "directional": 1.3}
"""How much a scale tells, where that is not 1: most textures are fairly random, for one."""
_LOOKS = ("colour", "lightness", "gloss", "touch", "origin", "checks")  # what scales do not say


@dataclass(frozen=True, eq=False)
class Description:
    """What `texturality`, `rate_scales`, `rate_material` and `embed` give, and a sentence."""

    sentence: str
    texturality: float
    scales: dict[str, float]
    material: MaterialRatings
    embedding: Array = field(repr=False)
    own: dict[str, float] | None = None
    """The ratings of your own model, if one was given."""

    def to_dict(self) -> dict[str, Any]:
        """All but the embedding, as plain values."""
        return {
            "sentence": self.sentence,
            "texturality": self.texturality,
            "scales": dict(self.scales),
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
    """Predict how an image looks to people. It costs as much as any one of its parts.

    Parameters
    ----------
    specular
        A second view for the material attributes; see `rate_material`.
    mask
        True or white in a region of both views; its largest rectangle is described.
    model
        Your own, from `fit_ratings`, or its file. Its ratings are in `own`.

    Examples
    --------
    >>> import texturist as tx
    >>> found = tx.describe(tx.sample("gravel"))
    >>> found.texturality > 0.9, "texture" in found.sentence
    (True, True)
    """
    measures = look_at(image, mask)
    material = alone = MaterialRatings(measures)
    if specular is not None:
        material = MaterialRatings(measures, look_at(specular, mask))
    chance = texturality_of(measures)
    scales = plain_scales(measures)
    sentence = "A blank image, with no texture to see."
    if not is_blank(measures):
        sentence = _sentence(chance, scales, material)
    own = None
    if model is not None:
        loaded = model if isinstance(model, RatingModel) else load_rating_model(model)
        own = loaded.of_measures(measures)
    return Description(sentence, chance, scales, material, Aspects().vector(measures, alone), own)


def _sentence(chance: float, scales: dict[str, float], material: MaterialRatings) -> str:
    departures = {name: (value - 5) * _TELLING.get(name, 1) for name, value in scales.items()}
    words = adjectives(departures, 1.2, 3)
    if chance < 0.5:
        pattern = f"; as a pattern it is {listed(words)}" if words else ""
        return f"Probably a scene or an object rather than a texture{pattern}."
    subject = f"{', '.join(words) or 'middling'} texture"
    article = "An" if subject[0] in "aeiou" and not subject.startswith("uni") else "A"
    clear = {
        name: rating
        for name, rating in material.items()
        if WORDS[name].topic in _LOOKS and abs(rating) > material.errors[name]
    }
    looks = [] if material.unfamiliar else adjectives(clear, 0.5, 3)
    return f"{article} {subject}" + (f" that looks {listed(looks)}." if looks else ".")
