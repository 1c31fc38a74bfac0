"""The lattice of a regular texture, bent just enough to fit a tile.

Blocks that each match their neighbours drift in phase, and meet themselves out of step where the
output wraps. Holding each to a lattice with whole cycles to the tile spreads that over all seams.
"""

import cv2
import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.synthesis.copying.search import Blocks
from texturist.synthesis.copying.steering import centred_planes

_LEAST_CYCLES = 2.5  # across the sample
_LEAST_SHARE = 0.02  # of the variance, in one wave
_LEAST_SHARE_UNTILED = 0.15  # with no seam to meet, only a strong lattice is worth holding to
_LEAST_PROMINENCE = 25  # over the power around it
_WEIGHT = 1.5


class Lattice:
    """Holds each block to the phases that one or two waves have at its place in the output."""

    def __init__(self, blocks: Blocks, tile: Shape | None) -> None:
        self._blocks, self._tiled = blocks, tile is not None
        signal, _ = centred_planes(blocks)
        waves = _fundamentals(signal, _LEAST_SHARE if tile else _LEAST_SHARE_UNTILED)
        self._own = np.array([_phases(signal[c], wave, blocks) for c, wave in waves], np.float32)
        self._waves = np.reshape([wave for _, wave in waves], (-1, 2)) / blocks.factor
        self._wanted = self._waves if tile is None else np.round(self._waves * tile) / tile

    def gap(self, top: int, left: int) -> Array | float:
        phases = (2 * np.pi * self._wanted @ (top, left)).astype(np.float32)
        gaps: Array | float = sum(
            1 - np.cos(own - at) for own, at in zip(self._own, phases, strict=True)
        )
        return _WEIGHT * gaps

    def nudged(self, top: int, left: int, y: int, x: int) -> tuple[int, int]:
        """A block's corner, moved a little towards its phases if the output is to tile."""
        if not (self._tiled and len(self._waves)):
            return y, x
        cell, within = np.divmod((y, x), self._blocks.factor)
        own = self._own[:, *np.minimum(cell, np.subtract(self._own.shape[1:], 1))] / (2 * np.pi)
        behind = (self._wanted @ (top, left) - own - self._waves @ within + 0.5) % 1 - 0.5
        most = 1 + self._blocks.side // 100
        step = np.trunc(np.linalg.pinv(self._waves) @ behind).clip(-most, most).astype(int)
        v, u = np.clip(np.add(step, (y, x)), 0, np.subtract(self._blocks.fits.shape, 1)).tolist()
        return (v, u) if self._blocks.fits[v, u] else (y, x)


def order_of(blocks: Blocks) -> float:
    """From 0 to 1, how well the sample's detail matches itself a block away: stripes do, and so do
    lattices."""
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
    """The channel and cycles a cell of the longest strong wave, and of the longest across it."""
    shape = signal.shape[1:]
    window = np.outer(*map(np.hanning, shape)) ** 0.5
    padded = 4 * shape[0], 4 * shape[1]
    down, across = np.meshgrid(*map(np.fft.fftfreq, padded), indexing="ij")
    radius, peaks = np.hypot(down, across), []
    for channel, plane in enumerate(signal * window):
        power = (abs(np.fft.fft2(plane, padded)) ** 2).astype(np.float32) + 1e-6
        share = 2 * power / (window.sum() ** 2 * np.sum(plane**2) / np.sum(window**2) + 1e-6)
        framed = np.pad(np.log(power), 24, "wrap")
        ground = np.exp(cv2.blur(framed, (33, 33)))[24:-24, 24:-24]
        highest = (framed == cv2.dilate(framed, np.ones((9, 9))))[24:-24, 24:-24]
        found = highest & (share > least_share) & (power > _LEAST_PROMINENCE * ground)
        found &= (radius * min(shape) > _LEAST_CYCLES) & (radius < 0.35)
        peaks += [
            (radius[at], -share[at], channel, down[at], across[at])
            for at in zip(*np.nonzero(found), strict=True)
        ]
    waves: list[tuple[int, tuple[float, float]]] = []
    for length, _, channel, v, u in sorted(peaks):
        if len(waves) < 2 and all(
            abs(v * b - u * a) > 0.3 * length * np.hypot(a, b) for _, (a, b) in waves
        ):
            waves.append((channel, (v, u)))
    return waves
