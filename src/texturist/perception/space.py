"""Where a texture lies in the space that people's groupings span."""

from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.images.validation import ImageLike
from texturist.perception.features import fitted
from texturist.perception.query import wish_for
from texturist.perception.scales import SCALES, rate_scales
from texturist.psychometrics.kernel import KernelModel

AXES = {
    "X": "coarse and sparse to fine and dense",
    "Y": "random to regular and directional",
    "Z": "plain to contrasty and repetitive",
}


def locate(
    image: ImageLike | None = None,
    *,
    scales: Mapping[str, float] | None = None,
    words: str | None = None,
) -> Array:
    """(X, Y, Z) in the perceptual texture space, of an image or of a description.

    A distance of 1 is about that between two textures that nobody would group. Scales that a
    description leaves free get the values that usually go with the others.

    Source: fitted on the groupings and ratings of Liu et al. (2015).

    Examples
    --------
    >>> import texturist as tx
    >>> bool(tx.locate(words="regular")[1] > 0 > tx.locate(tx.sample("gravel"))[1])
    True
    """
    wish = wish_for(scales, words)
    own = None if image is None else rate_scales(image)
    asked = {name: level.value for name, level in wish.levels_from(own).items()}
    known = {n: v for n, v in (wish.implied() | asked).items() if n in SCALES}
    if not (known or own):
        raise TexturistError("Give an image, or scales or words that say something of its pattern.")
    arrays, places = fitted("space"), np.array([SCALES.index(name) for name in known], int)
    start, covariance = (
        np.array(list(own.values())) if own else arrays["usual"],
        arrays["covariance"],
    )
    gains = np.linalg.solve(covariance[places][:, places], list(known.values()) - start[places])
    return coordinates_of((start + covariance[:, places] @ gains).clip(1, 9)[None]).ravel()


def coordinates_of(scales: Array) -> Array:
    """From (textures, 12 scales) to (textures, 3 axes)."""
    arrays = fitted("space")
    rated = (scales - arrays["usual"]) * arrays["to_people"]
    axes = [
        KernelModel.from_arrays(arrays, axis)(rated[:, arrays[f"{axis}scales"]]) for axis in AXES
    ]
    return np.hstack(axes)
