"""Finding the lattice of a periodic texture, and keeping blocks in phase with it.

Blocks that only match their neighbours slowly drift in phase, so they are out of step where a tile
wraps around. Holding each block to a lattice that has a whole number of cycles in the tile spreads
that error over all the seams.
"""

from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Array, Box, Picture, Shape
from texturist.images.pixels import to_grey
from texturist.images.transparency import flattened
from texturist.images.validation import shrink_to
from texturist.synthesis.copying.guidance import centred_planes
from texturist.synthesis.copying.search import Blocks

_LEAST_CYCLES = 2.5  # across the sample
_LEAST_SHARE = 0.02  # the fraction of the variance that one wave must hold
_LEAST_SHARE_UNTILED = 0.15  # without tiling, only a strong lattice is worth keeping in phase
_LEAST_PROMINENCE = 25  # a peak's power divided by the power around it
_WEIGHT = 1.5
_SURVEYED, _MOST_STRETCH = 200**2, 0.12


class Lattice:
    """The one or two fundamental waves of a sample, and their phases at each block."""

    def __init__(self, blocks: Blocks, tile: Shape | None) -> None:
        self._blocks, self._tiled = blocks, tile is not None
        signal, _ = centred_planes(blocks)
        waves = _fundamentals(signal, _LEAST_SHARE if tile else _LEAST_SHARE_UNTILED)
        self._own = np.array([_phases(signal[c], wave, blocks) for c, wave in waves], np.float32)
        self._waves = np.reshape([wave for _, wave in waves], (-1, 2)) / blocks.factor
        self._wanted = self._waves if tile is None else np.round(self._waves * tile) / tile

    def gap(self, top: int, left: int, part: Box) -> Array | float:
        """The cost of each block in `part` for being out of phase at (top, left) in the output."""
        phases = (2 * np.pi * self._wanted @ (top, left)).astype(np.float32)
        gaps: Array | float = sum(
            1 - np.cos(own[part] - at) for own, at in zip(self._own, phases, strict=True)
        )
        return _WEIGHT * gaps

    def nudged(self, top: int, left: int, y: int, x: int) -> tuple[int, int]:
        """Move a block's corner slightly towards the right phase, if the output is to tile."""
        if not (self._tiled and len(self._waves)):
            return y, x
        cell, within = np.divmod((y, x), self._blocks.factor)
        own = self._own[:, *np.minimum(cell, np.subtract(self._own.shape[1:], 1))] / (2 * np.pi)
        behind = (self._wanted @ (top, left) - own - self._waves @ within + 0.5) % 1 - 0.5
        most = 1 + self._blocks.side // 100
        step = np.trunc(np.linalg.pinv(self._waves) @ behind).clip(-most, most).astype(int)
        v, u = np.clip(np.add(step, (y, x)), 0, np.subtract(self._blocks.fits.shape, 1)).tolist()
        return (v, u) if self._blocks.fits[v, u] else (y, x)


def stretched_to_fit(sample: Picture, tile: Shape) -> Picture:
    """Stretch and rotate a sample slightly, so that whole cycles of its lattice fit the tile."""
    size, small = np.array(sample.shape[:2]), to_grey(flattened(shrink_to(sample, _SURVEYED)))
    gradient = np.hypot(*np.gradient(small))  # thin lines show their period best in it
    signal = np.stack([small - small.mean(), gradient - gradient.mean()])
    found = _fundamentals(signal, _LEAST_SHARE)
    waves = np.reshape([wave for _, wave in found], (-1, 2)) * small.shape / size
    change = np.linalg.pinv(waves) @ (np.round(waves * tile) / tile - waves)
    if not 0 < abs(change).max() < _MOST_STRETCH:
        return sample
    back = np.eye(2) + change
    kept = (size / (abs(back) @ size / size).max()).astype(int)
    matrix = np.column_stack([back[::-1, ::-1], ((size - 1 - back @ (kept - 1)) / 2)[::-1]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    fitted: Array = cv2.warpAffine(sample, matrix, kept[::-1], None, flags, cv2.BORDER_REPLICATE)
    return fitted.clip(0, 1)


def regularity_of(blocks: Blocks) -> float:
    """The autocorrelation of the sample's detail at a distance of one block, from 0 to 1.

    It is high for stripes and lattices.
    """
    (luma, _), used = centred_planes(blocks)
    cells = blocks.side // blocks.factor
    detail = (luma - cv2.GaussianBlur(luma, (0, 0), max(1, cells / 4))) * used
    padded = [side + 2 * cells for side in used.shape]
    lags, pairs = (np.fft.irfft2(abs(np.fft.rfft2(p, padded)) ** 2, padded) for p in (detail, used))
    distance = np.hypot(*np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in padded), indexing="ij"))
    ring = (abs(distance / cells - 1) < 0.3) & (pairs > 0.2 * pairs[0, 0])
    best = np.max(lags[ring] / pairs[ring], initial=0)
    return float(min(1, best * pairs[0, 0] / (lags[0, 0] + 1e-9)))


def _phases(plane: Array, wave: tuple[float, float], blocks: Blocks) -> Array:
    """The phase of a wave at each block's top left corner, judged from the whole block."""
    carrier = np.exp(2j * np.pi * np.tensordot(wave, np.indices(plane.shape), 1))
    mixed, cells = plane * carrier.conj(), blocks.side // blocks.factor
    parts = cv2.GaussianBlur(np.dstack([mixed.real, mixed.imag]), (0, 0), 0.5 / np.hypot(*wave))
    near = cv2.blur(parts, (cells, cells), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    return np.angle((near[..., 0] + 1j * near[..., 1]) * carrier)


def _fundamentals(signal: Array, least_share: float) -> list[tuple[int, tuple[float, float]]]:
    """The longest strong wave and the longest one across it, as (channel, cycles per cell)."""
    shape = signal.shape[1:]
    window = np.outer(*map(np.hanning, shape)) ** 0.5
    padded = 4 * shape[0], 4 * shape[1]
    down, across = np.meshgrid(*map(np.fft.fftfreq, padded), indexing="ij")
    radius, peaks = np.hypot(down, across), []
    for channel, plane in enumerate(signal * window):
        power = (abs(np.fft.fft2(plane, padded)) ** 2).astype(np.float32) + 1e-6
        share = 2 * power / (window.sum() ** 2 * np.sum(plane**2) / np.sum(window**2) + 1e-6)
        framed = np.pad(np.log(power), 24, "wrap")
        background = np.exp(cv2.blur(framed, (33, 33)))[24:-24, 24:-24]
        highest = (framed == cv2.dilate(framed, np.ones((9, 9))))[24:-24, 24:-24]
        found = highest & (share > least_share) & (power > _LEAST_PROMINENCE * background)
        found &= (radius * min(shape) > _LEAST_CYCLES) & (radius < 0.35)
        for y, x in np.argwhere(found):
            around = framed[y + 23 : y + 26, x + 23 : x + 26]
            v, u = np.array([_peak_offset(around[:, 1]), _peak_offset(around[1])]) / padded
            peaks.append((radius[y, x], -share[y, x], channel, down[y, x] + v, across[y, x] + u))
    # Tiles with random tones add faint waves that are longer than their grid's period.
    strong = _longest_two([peak for peak in peaks if peak[1] < min(p[1] for p in peaks) / 3.5])
    return strong if len(strong) == 2 else _longest_two(peaks)


def _peak_offset(three: Array) -> float:
    """The peak of a parabola through three values, as an offset from the middle one."""
    return float((three[0] - three[2]) / (2 * (three[0] - 2 * three[1] + three[2]) - 1e-9))


def _longest_two(peaks: list[tuple[Any, ...]]) -> list[tuple[int, tuple[float, float]]]:
    waves: list[tuple[int, tuple[float, float]]] = []
    for length, _, channel, v, u in sorted(peaks):
        if len(waves) < 2 and all(
            abs(v * b - u * a) > 0.3 * length * np.hypot(a, b) for _, (a, b) in waves
        ):
            waves.append((channel, (v, u)))
    return waves
