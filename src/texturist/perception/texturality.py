"""Whether an image is a texture, rather than a scene or an object."""

import math

from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, is_blank, look_at, stacked
from texturist.psychometrics.kernel import KernelModel


def texturality(image: ImageLike) -> float:
    """The probability that an image is a texture, if textures and other images are equally likely.

    A blank image gets 0. The model was fitted on sets of textures against sets of scenes and
    objects, which is a proxy for what people would say.

    Source: Kurosawa, Orima, Okada and Motoyoshi (2021), with more measures than their 34.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.texturality(tx.sample("gravel")) > 0.9
    True
    """
    return texturality_of(look_at(image))


def texturality_of(measures: Measures) -> float:
    if is_blank(measures):
        return 0.0
    arrays = fitted("texturality")
    score = KernelModel.from_arrays(arrays)(stacked(measures, arrays["names"]))[0]
    slope, offset = arrays["odds"]
    return 1 / (1 + math.exp(-slope * score - offset))
