"""The other route to texturality: a texture is what its statistics are enough to rebuild."""

import numpy as np

from texturist.descriptors.appearance.view import view_of
from texturist.images.pixels import to_grey
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.perception.embedding import embed
from texturist.synthesis.family import synthesize

_HALFWAY = 1  # the distance at which resemblance is a half; set by eye


def resemblance(image: ImageLike, seed: int = 0) -> float:
    """How like an image its Portilla-Simoncelli synthesis is, from 0 to 1, in grey at 256 pixels.

    It follows from the distance between their embeddings, and takes about a second.

    Source: Kurosawa, Orima, Okada and Motoyoshi (2021), where people judged the resemblance.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.resemblance(tx.sample("grass")) > 0.5
    True
    """
    view = to_grey(view_of(as_rectangle(image)))
    made = synthesize(view, "ps", seed=seed, periodic=True).image
    return 1 / (1 + (float(np.linalg.norm(embed(view) - embed(made))) / _HALFWAY) ** 4)
