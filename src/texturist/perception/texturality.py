"""Whether an image is a texture, rather than a scene or an object."""

from scipy.special import expit

from texturist.images.validation import ImageLike
from texturist.perception.features import Measures, fitted, is_blank, measure_appearance, model_of
from texturist.perception.regressor import Regressor


def texturality(image: ImageLike) -> float:
    """Estimate the probability that an image is a texture, rather than a scene or an object.

    Parameters
    ----------
    image : path, PIL.Image.Image or array
        The image, at least 32 pixels on each side.

    Returns
    -------
    float
        The probability, assuming that textures and other images are equally likely beforehand. A
        blank image gets 0.

    Notes
    -----
    The classifier follows [1]_, with more image statistics than their 34. It was fitted to tell
    data sets of textures from data sets of scenes and objects, which only approximates what people
    would say.

    References
    ----------
    .. [1] F. Kurosawa, T. Orima, K. Okada and I. Motoyoshi (2021). "Textures vs non-textures: a
       simple computational method for classifying perceived 'texturality' in natural images."
       i-Perception. https://doi.org/10.1177/20416695211054540

    Examples
    --------
    >>> import texturist as tx
    >>> tx.texturality(tx.sample("gravel")) > 0.9
    True
    """
    return texturality_of(measure_appearance(image))


def texturality_of(measures: Measures) -> float:
    if is_blank(measures):
        return 0.0
    regressor = Regressor.from_arrays(fitted(f"{model_of(measures)}_texturality"), "log_odds")
    return float(expit(regressor(measures)[0]))
