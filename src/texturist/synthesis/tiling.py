"""Making a photo tile at its own size."""

import math

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import check_integer, check_number
from texturist.core.progress import Progress, silent
from texturist.core.threads import shared_pool
from texturist.filters.lighting import evened
from texturist.filters.periodic import edges_match
from texturist.images.region import Region
from texturist.images.transparency import flattened
from texturist.images.validation import ImageLike, as_picture
from texturist.synthesis.copying.filling import fill
from texturist.synthesis.copying.seam_repair import CopyMap
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import UNFILLED
from texturist.synthesis.result import Synthesis, copied
from texturist.synthesis.samples import Samples

DEFAULT_BAND = 0.08
_LEAST_BAND = 6  # pixels
_REACH = 4  # the rows at each edge whose steps a seam is compared with


def make_tileable(
    image: ImageLike,
    seed: int = 0,
    *,
    band: float = DEFAULT_BAND,
    even_light: bool = False,
    progress: Progress | None = None,
) -> Synthesis:
    """Make a photo tile seamlessly at its own size, by covering its seams with pieces of itself.

    Opposite edges that already match are left as they are.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.
    band : float, default 0.08
        How far from an edge pixels may change, as a fraction of ``sqrt(H * W)``, from 0.005 to
        0.25. Make it about the size of one element of the texture. The band is at least 6 pixels
        wide, and at most a quarter of the shorter side.
    even_light : bool, default False
        Apply `even_lighting` first, which changes every pixel a little.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Synthesis
        The tile as its `image`. Its `replay` tiles other maps of the same material in the same way.

    See Also
    --------
    synthesize : Make a tile of any size, with ``tile=True``.

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("gravel"))
    >>> bool((tx.make_tileable(image).image == image)[50:-50, 50:-50].all())
    True
    """
    seed, band = check_integer("seed", seed, 0), check_number("band", band, 0.005, 0.25)
    picture, advance = as_picture(image), progress or silent
    Region(picture).check_size(4 * _LEAST_BAND, "tiling")
    samples = Samples([Region(evened(picture, None) if even_light else picture)])
    indices = samples.montage.identity_indices()
    width = max(_LEAST_BAND, min(int(band * math.sqrt(indices.size)), min(indices.shape) // 4))
    free = np.zeros(indices.shape, bool)
    for axis in (0, 1):
        if _needs_repair(flattened(samples.pictures[0]).swapaxes(0, axis)):
            indices.swapaxes(0, axis)[[0, -1]] = UNFILLED
            free.swapaxes(0, axis)[:width] = free.swapaxes(0, axis)[-width:] = True
    if free.any():
        with shared_pool():
            fill(
                Source(samples),
                CopyMap(indices, free, True),
                2 * width,
                np.random.default_rng(seed),
                advance,
            )
    advance(1)
    return copied(samples, indices, "tile", seed)


def _needs_repair(picture: Picture) -> bool:
    """Whether the last row and the first leave a visible seam, in fine detail or broad tone."""
    ends = np.concatenate([picture[:_REACH], picture[-_REACH:]])
    blurred: Array = cv2.blur(ends, (15, 1))
    return not all(edges_match(each, 1.2, 1e-4, _REACH) for each in (ends, blurred))
