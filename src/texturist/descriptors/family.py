"""The descriptors by name, and the one call that runs them."""

from typing import Any

from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.descriptors.measurement import Measurement
from texturist.images.entrance import ImageLike, as_picture

DESCRIPTORS = Registry("descriptor", {"ps": "texturist.descriptors.ps.statistics:ps"})


def measure(image: ImageLike, features: str = "ps", **options: Any) -> Measurement:
    """Describe a texture by named numbers.

    Parameters
    ----------
    features
        The descriptor's name.
    **options
        The descriptor's own; docs/options.md lists them.

    Examples
    --------
    >>> import texturist as tx
    >>> len(tx.measure(tx.sample("brick"), "ps", scales=3))
    529
    """
    settings = DESCRIPTORS.settings(features, options)
    with shared_pool():
        result: Measurement = DESCRIPTORS.function(features)(as_picture(image), **settings)
    return result
