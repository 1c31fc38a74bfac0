"""Drawing blocks towards something other than their neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from texturist.core.arrays import Array, Box, Picture, Shape
from texturist.images.pixels import to_grey
from texturist.synthesis.copying.search import Blocks
from texturist.synthesis.statistical.random_phase import randomise_phases

_DRIFT = 0.04  # much more would pull blocks out of line with their neighbours
_SLIGHT = 0.01  # of the variance
_GRADIENT_WEIGHT = 0.7  # its say, beside that of luma
_BLUR = 0.14  # of a block


@dataclass(frozen=True, eq=False)
class Guidance:
    """Some numbers for each block of the samples, and those wanted at each corner of the output."""

    own: Array
    """(numbers, rows, columns), by the cell of the block's top left corner."""
    wanted: Callable[[int, int], Array]

    def gap(self, top: int, left: int, part: Box) -> Array:
        """For the blocks in this part, the squared distance from the numbers wanted here."""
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
    """Luma and steepness by cell, less their means and zero where not used; and the used cells."""
    used = _used_cells(blocks)
    return np.stack([(plane - plane[used].mean()) * used for plane in blocks.planes[:2]]), used


def transfer_guidance(picture: Picture, weight: float, blocks: Blocks, shape: Shape) -> Guidance:
    """Towards a picture's lightness, in the levels that the samples have.

    Source: texture transfer, Efros and Freeman (2001).
    """
    used = _used_cells(blocks)
    own = _broad(blocks.planes[0], blocks, used)
    levels = np.percentile(own[used], (3, 50, 97))
    size = _cells_of(shape, blocks)[::-1]
    method = cv2.INTER_AREA if size[1] < len(picture) else cv2.INTER_LINEAR
    grey = _broad(cv2.resize(to_grey(picture), size, interpolation=method), blocks)
    low, high = np.percentile(grey, (1, 99))
    ours = np.interp(grey, np.linspace(low, high + 1e-6, 3), levels)
    unit = 4 * np.sqrt(weight) / (levels[2] - levels[0] + 1e-6)
    return _by_parts(unit * own[None], unit * ours[None], blocks)


def drift_guidance(
    blocks: Blocks, shape: Shape, weight: float, generator: np.random.Generator
) -> Guidance:
    """Towards a random field that varies as the sample does over distances longer than a block."""
    planes, used = centred_planes(blocks)
    left, top, width, height = cv2.boundingRect(used.view(np.uint8))
    field = randomise_phases(
        planes[:, top : top + height, left : left + width], _cells_of(shape, blocks), generator
    )
    own = np.stack([_broad(plane, blocks, used) for plane in planes])
    ours = np.stack([_broad(np.pad(plane, 20, "wrap"), blocks)[20:-20, 20:-20] for plane in field])
    # Drift that is slight against the texture's own contrast counts for little.
    unit = np.sqrt(
        weight * _DRIFT / (own[:, used].var(1) + _SLIGHT * planes[:, used].var(1) + 0.1)
    )[:, None, None]
    unit[1] *= _GRADIENT_WEIGHT
    return _by_parts(unit * own, unit * ours, blocks)


def _cells_of(shape: Shape, blocks: Blocks) -> Shape:
    return -(-shape[0] // blocks.factor), -(-shape[1] // blocks.factor)


def _broad(plane: Array, blocks: Blocks, used: Array | None = None) -> Array:
    """Without what is finer than a third of a block."""
    sigma = _BLUR * blocks.side / blocks.factor
    weights = np.ones_like(plane) if used is None else used.astype(np.float32)
    total, weight = (cv2.GaussianBlur(each, (0, 0), sigma) for each in (plane * weights, weights))
    broad: Array = total / (weight + 1e-9)
    return broad


def _by_parts(own: Array, ours: Array, blocks: Blocks) -> Guidance:
    """Compare the sheet's planes with the output's at nine points of a block."""
    cells = blocks.side // blocks.factor
    steps = (np.indices((3, 3)).reshape(2, -1).T * 2 + 1) * cells // 6

    def wanted(top: int, left: int) -> Array:
        rows, columns = ((np.array((top, left)) // blocks.factor + steps) % ours.shape[1:]).T
        values: Array = ours[:, rows, columns].T.ravel()
        return values

    return Guidance(
        np.concatenate([np.roll(own, -step, (1, 2)) for step in steps], dtype=np.float32), wanted
    )
