"""One vector for an image, such that distance between vectors is dissimilarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice
from texturist.core.registry import split_names
from texturist.descriptors.appearance.descriptor import appearance_of, without_colour
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, stacked
from texturist.perception.material import ATTRIBUTES, MaterialRatings
from texturist.perception.scales import SCALES, scales_of
from texturist.psychometrics.kernel import Scaling

Names = str | Sequence[str]

SCALE_UNIT = 3  # steps on a scale that count as one unit of an attribute; then both spread alike

DIRECTIONS = [
    f"direction.{kind}.{part}"
    for kind in ("horizontal", "rising", "upright_grid", "leaning_grid")
    for part in ("overall", "cycles16", "cycles64")
]
_DIRECTION_WEIGHT = 0.5
_COLOUR_UNIT = 50  # of CIELAB


@dataclass(frozen=True)
class Aspects:
    """What counts towards a distance."""

    attributes: tuple[str, ...] = ()
    """Only these attributes and scales; if none, everything."""
    colour: bool = True
    direction: bool = True

    @classmethod
    def chosen(cls, attributes: Names | None, ignore: Names) -> "Aspects":
        spelt = ["colour" if name == "color" else name for name in split_names(ignore)]
        ignored = {check_choice("thing to ignore", name, ("colour", "direction")) for name in spelt}
        names = () if attributes is None else split_names(attributes)
        if attributes is not None and not names:
            raise TexturistError("attributes is empty. Name at least one, or leave it out.")
        names = [check_choice("attribute or scale", n, (*ATTRIBUTES, *SCALES)) for n in names]
        return cls(tuple(dict.fromkeys(names)), "colour" not in ignored, "direction" not in ignored)

    def measure(self, picture: Picture) -> dict[str, float]:
        measures = appearance_of(picture)
        return measures if self.colour else without_colour(measures)

    def vector(self, measures: Measures, ratings: Mapping[str, float]) -> Array:
        if self.attributes:
            scales = {name: value / SCALE_UNIT for name, value in scales_of(measures).items()}
            return stacked({**ratings, **scales}, self.attributes).astype(np.float32)
        return joined(measures, stacked(ratings, ATTRIBUTES), fitted("structure"), self.direction)


def embed(image: ImageLike, attributes: Names | None = None, ignore: Names = ()) -> Array:
    """A vector whose Euclidean distance to another image's is their dissimilarity.

    It describes the whole image, so another piece of one texture lies close by. Pieces of one
    texture are mostly within 1.5 of each other, and unrelated textures about 3 apart.

    Parameters
    ----------
    attributes
        Use only these material attributes and scales, such as ["shininess", "coarse"].
    ignore
        "colour", to judge the image in grey; "direction", so that turning it changes nothing.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel, brick = (tx.read(tx.sample(name)) for name in ("gravel", "brick"))
    >>> top, bottom, other = (tx.embed(part) for part in (gravel[:256], gravel[256:], brick[:256]))
    >>> bool(np.linalg.norm(top - bottom) < np.linalg.norm(top - other))
    True
    """
    aspects = Aspects.chosen(attributes, ignore)
    measures = aspects.measure(as_rectangle(image))
    return aspects.vector(measures, MaterialRatings(measures))


def joined(
    measures: Measures, ratings: Array, structure: Mapping[str, Array], direction: bool = True
) -> Array:
    """The attributes, the structure, the mean colour and the directions, end to end.

    The attributes place kinds of material as people do. The structure tells near neighbours apart.
    """
    scores = Scaling(structure["mean"], structure["spread"])(stacked(measures, structure["names"]))
    parts = (
        ratings,
        scores @ structure["axes"],
        stacked(measures, ("colour.red_green", "colour.yellow_blue")) / _COLOUR_UNIT,
        stacked(measures, DIRECTIONS) * (_DIRECTION_WEIGHT * direction),
    )
    return np.concatenate(parts, -1, dtype=np.float32)
