"""What the vision network sees of a texture, as one long vector."""

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.images.pixels import to_grey
from texturist.images.validation import covering
from texturist.networks.vision import PATCH, vision_network

SIDE = 16 * PATCH


def pooled_tokens(picture: Picture) -> Array:
    """Of the middle square: the last class token, and the means and spreads of the patch tokens."""
    whole, patches = vision_network()(_canonical(covering(picture, (SIDE, SIDE))))
    pooled: Array = np.concatenate([whole[-1:], patches.mean((1, 2)), patches[1::2].std((1, 2))])
    return pooled.ravel()


def _canonical(square: Picture) -> Picture:
    """One of its eight turns and mirror images, the same whichever of them is given.

    The network is not blind to a turn, as our measures are. This makes it so.
    """
    grey = to_grey(square).astype(float)
    if np.square(np.diff(grey, axis=0)).sum() < np.square(np.diff(grey, axis=1)).sum():
        square, grey = square.swapaxes(0, 1), grey.T
    ramp = np.linspace(-1, 1, len(grey))
    down, across = (-1 if grey.mean(axis) @ ramp > 0 else 1 for axis in (1, 0))
    return np.ascontiguousarray(square[::down, ::across])
