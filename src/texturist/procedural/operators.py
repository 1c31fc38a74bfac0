"""Folding and fusing height maps. Liu et al. (2015) name both without defining them."""

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError, check_number
from texturist.filters.blur import Blurs
from texturist.filters.splines import smoothstep
from texturist.images.heights import as_height, normalise, reference_length
from texturist.images.validation import ImageLike

_BANDS = 3


def fold(height: ImageLike, folds: float = 1, rounding: float = 0) -> Picture:
    """Fold a height map: reflect its heights at evenly spaced levels, as one pleats paper.

    Parameters
    ----------
    height : path, Pillow image or array
        An (H, W) height map, from 0 (black) for the lowest to 1 (white) for the highest.
    folds : float, default 1
        The number of levels between 0 and 1, up to 64. With one, everything above 0.5 is turned
        back down, which makes a ridge at that level.
    rounding : float, default 0
        The shape of the folds, from sharp creases at 0 to a smooth wave at 1.

    Returns
    -------
    (H, W) float32 array
        The folded heights, in [0, 1].

    Notes
    -----
    Liu et al. (2015) name folding without defining it. This triangle wave is our interpretation.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.fold(np.array([[0, 0.25, 0.5, 0.75, 1]])).tolist()
    [[0.0, 0.5, 1.0, 0.5, 0.0]]
    """
    folds, rounding = check_number("folds", folds, 0, 64), check_number("rounding", rounding, 0, 1)
    folded: Picture = 1 - abs(1 - as_height(height) * (folds + 1) % 2)
    if rounding:
        folded += rounding * (smoothstep(folded) - folded)
    return folded.clip(0, 1, out=folded)


def fuse(
    first: ImageLike,
    second: ImageLike,
    share: float = 0.5,
    patch: float = 0.1,
    overlap: float = 0.25,
) -> Picture:
    """Blend two height maps, so that each dominates in the patches where it is higher.

    Fine detail changes over quickly between the patches and coarse relief slowly, so that no join
    shows. Both maps are assumed to wrap around.

    Parameters
    ----------
    first, second : path, Pillow image or array
        Two (H, W) height maps of the same size, with values from 0 to 1.
    share : float, default 0.5
        The fraction of the surface where the second map dominates.
    patch : float, default 0.1
        The size of the patches, as a fraction of the shorter side, from 0.005 to 1.
    overlap : float, default 0.25
        How much of each map is kept where the other dominates, from 0 to 1. At 1 the two are mixed
        equally everywhere.

    Returns
    -------
    (H, W) float32 array
        The fused heights, stretched to run from 0 to 1.

    Notes
    -----
    Liu et al. (2015) name fusion without defining it. Our interpretation is the multiresolution
    spline of Burt and Adelson (1983).

    Examples
    --------
    >>> import texturist as tx
    >>> tx.fuse(tx.sample("brick"), tx.sample("gravel")).shape
    (512, 512)
    """
    share, overlap = check_number("share", share, 0, 1), check_number("overlap", overlap, 0, 1)
    a, b = as_height(first), as_height(second)
    if a.shape != b.shape:
        raise TexturistError(f"The maps have shapes {a.shape} and {b.shape}. Make them equal.")
    sigma = check_number("patch", patch, 0.005, 1) * reference_length(a.shape) / 3
    rest = b - a
    differences = Blurs(rest)
    lead = differences.at(sigma)
    step = 1 + max(a.shape) // 512
    level = np.quantile(lead[::step, ::step], 1 - share) if 0 < share < 1 else 2 - 4 * share
    # The edge is soft over about a pixel, so that it does not depend on the resolution.
    lead -= np.float32(level)
    lead *= sigma / (lead.std() + 1e-12)
    masks = Blurs(overlap / 2 + (1 - overlap) * (lead + 0.5).clip(0, 1))
    fused = a.copy()
    for band in range(_BANDS, 0, -1):
        coarser = differences.at(sigma / 2**band)
        fused += masks.at(sigma / 2**band) * (rest - coarser)
        rest = coarser
    fused += masks.at(sigma) * rest
    return normalise(fused)
