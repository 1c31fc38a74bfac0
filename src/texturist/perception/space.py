"""A texture's position in the perceptual space that was derived from people's groupings."""

from collections.abc import Mapping

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.images.validation import ImageLike
from texturist.perception.features import fitted
from texturist.perception.query import parse_query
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
    """Find where an image or a description lies in the perceptual texture space.

    Two textures that nobody would group together are about 1 apart. Scales that a description does
    not mention get the values that usually go with those that it does.

    Parameters
    ----------
    image : path, PIL.Image.Image or array, optional
        The image to locate. If scales or words are also given, they modify its scales.
    scales : dict of str to float, optional
        Target values from 1 to 9 for any of the scales of `rate_scales`, such as ``{"regular":
        8}``. A number overrules a word for the same scale.
    words : str, optional
        A description, such as ``"very regular, woven"``, in the vocabulary of `design`.

    Returns
    -------
    (3,) float array
        X runs from coarse and sparse to fine and dense, Y from random to regular and directional,
        and Z from plain to contrasty and repetitive.

    Notes
    -----
    The map from scales to axes was fitted on the groupings and ratings of [1]_.

    References
    ----------
    .. [1] J. Liu, J. Dong, X. Cai, L. Qi and M. Chantler (2015). "Visual perception of procedural
       textures: identifying perceptual dimensions and predicting generation models." PLoS ONE
       10(6).

    Examples
    --------
    >>> import texturist as tx
    >>> bool(tx.locate(words="regular")[1] > 0 > tx.locate(tx.sample("gravel"))[1])
    True
    """
    query = parse_query(scales, words)
    own = None if image is None else rate_scales(image)
    asked = {name: level.value for name, level in query.levels_from(own).items()}
    known = {n: v for n, v in (query.implied_scales() | asked).items() if n in SCALES}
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
    """Map scales of shape (textures, 12) to coordinates of shape (textures, 3)."""
    arrays = fitted("space")
    rated = (scales - arrays["usual"]) * arrays["to_people"]
    axes = [
        KernelModel.from_arrays(arrays, axis)(rated[:, arrays[f"{axis}scales"]]) for axis in AXES
    ]
    return np.hstack(axes)
