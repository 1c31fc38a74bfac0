"""An embedding of images, in which distance means perceived dissimilarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice
from texturist.core.registry import split_names
from texturist.descriptors.appearance.descriptor import without_colour
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, measures_of, model_of, stacked
from texturist.perception.material import ATTRIBUTES, MaterialRatings
from texturist.perception.models import LIGHT, current_model
from texturist.perception.palette import palette_of
from texturist.perception.regressor import Regressor
from texturist.perception.scales import SCALES, scales_of
from texturist.psychometrics.kernel import Scaling

Names = str | Sequence[str]

SCALE_UNIT = 3  # Three steps of a scale vary about as much as one unit of a material attribute.

DIRECTIONS = [
    f"direction.{kind}.{part}"
    for kind in ("horizontal", "rising", "upright_grid", "leaning_grid")
    for part in ("overall", "cycles16", "cycles64")
]
LENGTH = 142
ATTRIBUTE_WEIGHT = 0.6
_DIRECTION_WEIGHT, _SHAPE_WEIGHT = 0.5, 0.26
_COLOUR_UNIT = 50  # of CIELAB


@dataclass(frozen=True)
class Aspects:
    """The aspects of appearance that count towards a distance."""

    attributes: tuple[str, ...] = ()
    """The only attributes and scales that count. If it is empty, everything counts."""
    colour: bool = True
    direction: bool = True

    @classmethod
    def from_options(cls, attributes: Names | None, ignore: Names) -> "Aspects":
        spelt = ["colour" if name == "color" else name for name in split_names(ignore)]
        ignored = {check_choice("thing to ignore", name, ("colour", "direction")) for name in spelt}
        names = () if attributes is None else split_names(attributes)
        if attributes is not None and not names:
            raise TexturistError("attributes is empty. Name at least one, or leave it out.")
        names = [check_choice("attribute or scale", n, (*ATTRIBUTES, *SCALES)) for n in names]
        return cls(tuple(dict.fromkeys(names)), "colour" not in ignored, "direction" not in ignored)

    def measure(self, picture: Picture) -> dict[str, float]:
        if self.colour:
            return measures_of(picture, current_model())
        return in_grey(measures_of(picture, LIGHT), picture)

    def vector(self, measures: Measures, ratings: Mapping[str, float]) -> Array:
        if self.attributes:
            scales = {name: value / SCALE_UNIT for name, value in scales_of(measures).items()}
            return stacked({**ratings, **scales}, self.attributes).astype(np.float32)
        return assemble_embedding(
            measures,
            stacked(ratings, ATTRIBUTES),
            fitted(f"{model_of(measures)}_embedding"),
            self.direction,
        )


def in_grey(measures: Measures, picture: Picture) -> dict[str, float]:
    """The light model's measures of the picture in grey. The network cannot be blind to colour."""
    ours = {name: value for name, value in measures.items() if not name.startswith("network.")}
    return without_colour(ours) | palette_of(picture, grey=True)


def embed(image: ImageLike, attributes: Names | None = None, ignore: Names = ()) -> Array:
    """Compute a vector whose Euclidean distance to another image's is their dissimilarity.

    The vector describes the texture as a whole, so another piece of the same texture lies close by.
    Pieces of one texture are mostly within 1.5 of each other, and unrelated textures are about 3
    apart. Compare only vectors that were made with the same options, model and version.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.
    attributes : str or sequence of str, optional
        Compare only these scales and material attributes, such as ``["shininess", "coarse"]``. By
        default the whole appearance counts.
    ignore : str or sequence of str, default ()
        What should not count: ``"colour"`` judges the images in grey, and ``"direction"`` leaves
        out which way the texture runs.

    Returns
    -------
    (142,) float32 array
        The 16 material attributes, 16 axes from people's judgments of likeness, 48 values for the
        structure, 48 for small shapes, 2 for the mean colour and 12 for the direction. With
        `attributes`, it has one value for each name, and scales are divided by 3.

    Examples
    --------
    >>> import texturist as tx
    >>> import numpy as np
    >>> gravel, brick = (tx.read(tx.sample(name)) for name in ("gravel", "brick"))
    >>> top, bottom, other = (tx.embed(part) for part in (gravel[:256], gravel[256:], brick[:256]))
    >>> bool(np.linalg.norm(top - bottom) < np.linalg.norm(top - other))
    True
    """
    aspects = Aspects.from_options(attributes, ignore)
    measures = aspects.measure(as_rectangle(image))
    return aspects.vector(measures, MaterialRatings(measures))


def assemble_embedding(
    measures: Measures, ratings: Array, arrays: Mapping[str, Array], direction: bool = True
) -> Array:
    """Concatenate the attributes, people's axes, the structure, shapes, colour and directions.

    The first two arrange kinds of surface as people do, and the next two tell similar textures
    apart. The shapes enter as sines and cosines, so their distance levels off: they decide between
    near neighbours, and hardly count between unlike surfaces.
    """
    scores = Scaling(arrays["mean"], arrays["spread"])(stacked(measures, arrays["names"].tolist()))
    phases = scores @ arrays["waves"]
    parts = (
        ATTRIBUTE_WEIGHT * ratings,
        Regressor.from_arrays(arrays, "people")(measures),
        scores @ arrays["axes"],
        _SHAPE_WEIGHT * np.cos(phases),
        _SHAPE_WEIGHT * np.sin(phases),
        stacked(measures, ("colour.red_green", "colour.yellow_blue")) / _COLOUR_UNIT,
        stacked(measures, DIRECTIONS) * (_DIRECTION_WEIGHT * direction),
    )
    return np.concatenate(parts, -1, dtype=np.float32)
