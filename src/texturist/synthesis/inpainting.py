"""Filling holes in a picture with texture from around them."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_integer
from texturist.core.progress import Progress, silent
from texturist.core.threads import shared_pool
from texturist.images.region import Region, mask_for
from texturist.images.transparency import alpha_of, is_pattern
from texturist.images.validation import ImageLike, as_picture
from texturist.synthesis.copying.filling import depths_of, fill
from texturist.synthesis.copying.seam_repair import CopyMap
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import OUTSIDE, UNFILLED
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Montage, Samples

# In pixels: the least margin that is searched around a hole, and the grid that groups holes.
_MARGIN, _CELL = 96, 16
_CONTEXT = 24  # pixels by which a block is wider than the hole is thick


def inpaint(
    image: ImageLike,
    mask: ImageLike,
    seed: int = 0,
    *,
    tile: bool = False,
    progress: Progress | None = None,
) -> Synthesis:
    """Fill holes in an image with pieces of the texture around them.

    No pixel outside the holes changes, and the pixels inside them have no effect on the result.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.
    mask : path, Pillow image or array
        An (H, W) mask that is true or white in the holes.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.
    tile : bool, default False
        The image wraps around, so a hole at one edge must also match the opposite edge.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Synthesis
        The filled image as its `image`. Its `replay` fills other maps of the same material in the
        same way.

    Notes
    -----
    Blocks are pasted from the edge of each hole inwards, and the seams are then repaired as in the
    "patches" method of `synthesize`. The seam cost is that of Kwatra et al. (2003).

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("gravel"))
    >>> hole = np.zeros(image.shape, bool)
    >>> hole[200:260, 200:300] = True
    >>> filled = tx.inpaint(image, hole).image
    >>> bool((filled == image)[~hole].all()), bool((filled == image)[hole].all())
    (True, False)
    """
    picture, seed = as_picture(image), check_integer("seed", seed, 0)
    holes, advance = mask_for(picture, mask), progress or silent
    usable = _usable(picture, holes)
    if holes.any() and not usable.any():
        raise TexturistError(
            "The mask leaves nothing to copy from. Make it white only in the hole."
        )
    montage = Montage((picture.shape[:2],))
    indices, filled = montage.identity_indices(), picture.copy()
    groups = (
        [((slice(0, None),) * 2, holes)] if tile and holes.any() else list(_groups(holes, usable))
    )
    generator = np.random.default_rng(seed)
    with shared_pool():
        for number, (box, own) in enumerate(groups):
            report = partial(lambda n, part: advance((n + part) / len(groups)), number)
            sources = _sources(picture[box], usable[box], own, tile, generator, report)
            filled[box][own], indices[box][own] = picture[box][sources], indices[box][sources]
    advance(1)
    # drops alpha if the result is opaque
    filled = as_picture(filled) if filled.shape[2:] == (4,) else filled
    return Synthesis(filled, "inpaint", seed, None, (montage, indices))


def _usable(picture: Picture, holes: Array) -> Array:
    """The pixels that may be copied: not holes, nor transparent ones that are not pattern."""
    if (alpha := alpha_of(picture)) is None:
        return ~holes
    surface = (alpha >= 0.5) & ~holes
    return ~holes if surface.any() and is_pattern(surface | holes) else surface


def _groups(holes: Array, usable: Array) -> Iterator[tuple[tuple[slice, ...], Array]]:
    """Yield each group of nearby holes, as a box with enough texture to copy and a mask."""
    if not holes.any():
        return
    cells = np.zeros([-(-side // _CELL) for side in holes.shape], np.uint8)
    cells[*(at // _CELL for at in np.nonzero(holes))] = 1
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(cells, np.ones((5, 5))))
    for label in range(1, count):
        left, top, width, height = (_CELL * boxes[label, :4]).tolist()
        margin = max(_MARGIN, min(width, height))
        while True:
            down = slice(max(0, top - margin), top + height + margin)
            across = slice(max(0, left - margin), left + width + margin)
            if usable[down, across].mean() > 0.5 or margin > max(holes.shape):
                break
            margin *= 2
        rows, columns = (
            np.arange(len(holes))[down] // _CELL,
            np.arange(len(holes[0]))[across] // _CELL,
        )
        yield (down, across), holes[down, across] & (labels[np.ix_(rows, columns)] == label)


def _sources(
    picture: Picture,
    usable: Array,
    holes: Array,
    tile: bool,
    generator: np.random.Generator,
    progress: Progress,
) -> tuple[Array, Array]:
    """The row and the column that each pixel of the holes is to be copied from."""
    samples = Samples([Region(picture, usable)])
    indices = np.where(
        usable, samples.montage.identity_indices(), np.where(holes, UNFILLED, OUTSIDE)
    )
    copy = CopyMap(indices.astype(np.int32), np.ascontiguousarray(holes), tile)
    fill(Source(samples), copy, int(2 * depths_of(holes).max()) + _CONTEXT, generator, progress)
    return samples.montage.coordinates(copy.indices[holes])[1:]
