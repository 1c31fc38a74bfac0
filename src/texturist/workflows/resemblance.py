"""Texturality by synthesis: an image is a texture if its statistics are enough to rebuild it."""

import numpy as np

from texturist.descriptors.appearance.view import view_of
from texturist.images.pixels import to_grey
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.embedding import embed
from texturist.synthesis.family import synthesize

_HALFWAY = 1  # the distance at which resemblance is a half; set by eye


def resemblance(image: ImageLike, seed: int = 0) -> float:
    """Measure how much an image resembles its own Portilla-Simoncelli synthesis.

    A texture resembles its synthesis, and a scene or an object does not. The image is converted to
    grey and resized to 256 pixels on its shorter side. It takes about a second.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.
    seed : int, default 0
        The seed of the synthesis.

    Returns
    -------
    float
        From 0 to 1. It is ``1 / (1 + d**4)``, where d is the distance between the `embed` vectors
        of the image and the synthesis.

    Notes
    -----
    In [1]_, people judged this resemblance, and it predicted whether they saw a texture.

    References
    ----------
    .. [1] F. Kurosawa, T. Orima, K. Okada and I. Motoyoshi (2021). "Textures vs non-textures: a
       simple computational method for classifying perceived 'texturality' in natural images."
       i-Perception. https://doi.org/10.1177/20416695211054540

    Examples
    --------
    >>> import texturist as tx
    >>> tx.resemblance(tx.sample("grass")) > 0.5
    True
    """
    view = to_grey(view_of(as_rectangle(image)))
    made = synthesize(view, "ps", seed=seed, periodic=True).image
    return 1 / (1 + (float(np.linalg.norm(embed(view) - embed(made))) / _HALFWAY) ** 4)
