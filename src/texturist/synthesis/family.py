"""The synthesis methods by name, and the one call that runs them."""

from typing import Any

from texturist.core.arrays import Shape
from texturist.core.errors import check_integer
from texturist.core.limits import check_shape
from texturist.core.progress import Progress, silent
from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.images.entrance import ImageLike, as_opaque
from texturist.synthesis.result import Synthesis

METHODS = Registry("method", {"ps": "texturist.synthesis.ps.method:ps"})
DEFAULT_METHOD = "ps"


def synthesize(
    image: ImageLike,
    method: str = DEFAULT_METHOD,
    shape: Shape | None = None,
    seed: int = 0,
    *,
    tile: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Synthesis:
    """Make more of a texture.

    Parameters
    ----------
    image
        The sample.
    method
        The method's name. Name it: the default may change as methods are added.
    shape
        (rows, columns) of the result; by default the sample's.
    seed
        The same seed gives the same picture, on any number of threads.
    tile
        The result must wrap around without a seam. With "ps" it always does.
    progress
        Called with the fraction done.
    **options
        The method's own; docs/options.md lists them.

    Examples
    --------
    >>> import texturist as tx
    >>> sample = tx.read(tx.sample("gravel"))[:128, :128]
    >>> result = tx.synthesize(sample, method="ps", shape=(150, 200), seed=1)
    >>> result.image.shape, result.error < 0.01
    ((150, 200), True)
    """
    settings = METHODS.settings(method, options)
    size = None if shape is None else check_shape(shape)
    seed = check_integer("seed", seed, 0)
    with shared_pool():
        run = METHODS.function(method)
        result: Synthesis = run(as_opaque(image), size, seed, tile, progress or silent, **settings)
    return result
