"""A cost that guides the choice of blocks towards a picture or a random low-frequency field."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from texturist.core.arrays import Array, Box, Picture, Shape
from texturist.images.pixels import to_grey
from texturist.synthesis.copying.search import Blocks
from texturist.synthesis.statistical.random_phase import randomise_phases

_DRIFT = 0.04  # the random field's weight; much more would misalign neighbouring blocks
_SLIGHT = 0.01  # variation below this fraction of the sample's variance is given little weight
_GRADIENT_WEIGHT = 0.7  # the weight of gradient magnitude, relative to luma
_BLUR = 0.14  # the sigma of the low-pass filter, as a fraction of a block's side


@dataclass(frozen=True, eq=False)
class Guidance:
    """Features of each block of the samples, and the features wanted at each output position."""

    own: Array
    """(features, rows, columns), indexed by the cell of the block's top left corner."""
    wanted: Callable[[int, int], Array]

    def gap(self, top: int, left: int, part: Box) -> Array:
        """The squared distance of each block in `part` from the features wanted at (top, left)."""
        gaps: Array = np.square(
            self.own[:, *part] - self.wanted(top, left).astype(np.float32)[:, None, None]
        ).sum(0)
        return gaps


def _used_cells(blocks: Blocks) -> Array:
    """The cells that lie in some block."""
    cells = blocks.side // blocks.factor
    used: Array = cv2.dilate(blocks.allowed, np.ones((cells, cells)), anchor=(cells - 1,) * 2) > 0
    return used


def centred_planes(blocks: Blocks) -> tuple[Array, Array]:
    """Each cell's luma and gradient magnitude minus their means, and the mask of used cells."""
    used = _used_cells(blocks)
    return np.stack([(plane - plane[used].mean()) * used for plane in blocks.planes[:2]]), used


def transfer_guidance(picture: Picture, weight: float, blocks: Blocks, shape: Shape) -> Guidance:
    """Guide blocks towards a picture's lightness, mapped onto the samples' range of lightness.

    Source: texture transfer, Efros and Freeman (2001).
    """
    used = _used_cells(blocks)
    own = _lowpass(blocks.planes[0], blocks, used)
    levels = np.percentile(own[used], (3, 50, 97))
    size = _cells_of(shape, blocks)[::-1]
    method = cv2.INTER_AREA if size[1] < len(picture) else cv2.INTER_LINEAR
    grey = _lowpass(cv2.resize(to_grey(picture), size, interpolation=method), blocks)
    low, high = np.percentile(grey, (1, 99))
    target = np.interp(grey, np.linspace(low, high + 1e-6, 3), levels)
    unit = 4 * np.sqrt(weight) / (levels[2] - levels[0] + 1e-6)
    return _by_parts(unit * own[None], unit * target[None], blocks)


def drift_guidance(
    blocks: Blocks, shape: Shape, weight: float, generator: np.random.Generator
) -> Guidance:
    """Guide blocks towards a random field that has the sample's large-scale variation."""
    planes, used = centred_planes(blocks)
    left, top, width, height = cv2.boundingRect(used.view(np.uint8))
    field = randomise_phases(
        planes[:, top : top + height, left : left + width], _cells_of(shape, blocks), generator
    )
    own = np.stack([_lowpass(plane, blocks, used) for plane in planes])
    target = np.stack(
        [_lowpass(np.pad(plane, 20, "wrap"), blocks)[20:-20, 20:-20] for plane in field]
    )
    # Large-scale variation that is slight beside the texture's contrast gets little weight.
    unit = np.sqrt(
        weight * _DRIFT / (own[:, used].var(1) + _SLIGHT * planes[:, used].var(1) + 0.1)
    )[:, None, None]
    unit[1] *= _GRADIENT_WEIGHT
    return _by_parts(unit * own, unit * target, blocks)


def _cells_of(shape: Shape, blocks: Blocks) -> Shape:
    return -(-shape[0] // blocks.factor), -(-shape[1] // blocks.factor)


def _lowpass(plane: Array, blocks: Blocks, used: Array | None = None) -> Array:
    """Blur away detail finer than about a third of a block, ignoring unused cells."""
    sigma = _BLUR * blocks.side / blocks.factor
    weights = np.ones_like(plane) if used is None else used.astype(np.float32)
    total, weight = (cv2.GaussianBlur(each, (0, 0), sigma) for each in (plane * weights, weights))
    broad: Array = total / (weight + 1e-9)
    return broad


def _by_parts(own: Array, target: Array, blocks: Blocks) -> Guidance:
    """Guidance that compares the samples' planes with the target at nine points of a block."""
    cells = blocks.side // blocks.factor
    steps = (np.indices((3, 3)).reshape(2, -1).T * 2 + 1) * cells // 6

    def wanted(top: int, left: int) -> Array:
        rows, columns = ((np.array((top, left)) // blocks.factor + steps) % target.shape[1:]).T
        values: Array = target[:, rows, columns].T.ravel()
        return values

    return Guidance(
        np.concatenate([np.roll(own, -step, (1, 2)) for step in steps], dtype=np.float32), wanted
    )
