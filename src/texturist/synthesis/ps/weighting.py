"""How much each statistic's error counts.

A statistic that is easy to move would swamp the rest, so each is measured in units of how far
random steps move it. Some move largely together, such as the lags of one autocorrelation. That
would make the loss steep in one direction and flat in the others, so they are also decorrelated.
"""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.ps.layout import OPPONENTS, Layout

# There are few standard deviations, skews and kurtoses beside the correlations, so without extra
# weight they would converge last.
_MOMENT_EMPHASIS = 1.4


class Weighting:
    """A symmetric, block-diagonal matrix on the statistics.

    Parameters
    ----------
    responses
        (batch, probes, statistics): how the statistics responded to random unit steps.
    wanted
        (batch, statistics): which count at all.
    damping
        Added to the blocks' correlation matrices. Less of it decorrelates further, and needs
        more probes.
    moment_exponent
        From 0 to 1: how much extra weight goes to a moment that changes easily, such as a kurtosis
        of 60. A higher value matches such moments more closely, and slows the other statistics.
    """

    def __init__(
        self,
        xp: Any,
        layout: Layout,
        responses: Array,
        wanted: Array,
        damping: float,
        moment_exponent: float,
    ) -> None:
        members, present, is_moment = map(xp.asarray, _structure(layout))
        self._members, self._present, self._places = members, present, members.ravel()[present]
        # A statistic that nothing moves, as in an empty band, must not get an endless weight.
        spread = xp.sqrt((responses**2).mean(1)) + 1e-9
        typical = xp.nanmedian(xp.where(wanted, spread, xp.nan), 1, keepdims=True)
        emphasis = _MOMENT_EMPHASIS * (spread / typical).clip(1) ** moment_exponent
        scales = wanted * xp.where(is_moment, emphasis, 1) / spread
        self._diagonal = scales**2
        counted = members >= 0
        within = (responses * (wanted / spread)[:, None])[:, :, members] * counted
        within = within.swapaxes(1, 2)
        correlations = within.swapaxes(2, 3) @ within / responses.shape[1]
        whitening = xp.linalg.inv(correlations + damping * xp.eye(members.shape[1]))
        scales = scales[:, members] * counted
        self._blocks = (1 + damping) * whitening * scales[..., None] * scales[..., None, :]

    def apply(self, errors: Array) -> Array:
        weighted: Array = self._diagonal * errors
        blocks = self._blocks @ errors[:, self._members, None]
        weighted[:, self._places] = blocks.reshape(len(errors), -1)[:, self._present]
        return weighted


@lru_cache(maxsize=8)
def _structure(layout: Layout) -> tuple[Array, Array, Array]:
    """The padded members of each block, the entries that are not padding, and a mask of moments."""
    blocks: dict[str, list[int]] = {}
    for position, name in enumerate(layout.names):
        if key := _block_of(name):
            blocks.setdefault(key, []).append(position)
    members = np.full((len(blocks), max(map(len, blocks.values()))), -1)
    for padded, positions in zip(members, blocks.values(), strict=True):
        padded[: len(positions)] = positions
    is_moment = [bool(re.search("std|variance|skew|kurtosis", name)) for name in layout.names]
    return members, np.flatnonzero(members >= 0), np.array(is_moment)


def _block_of(name: str) -> str:
    """The name of a statistic's block, or "" if it is in none.

    Each autocorrelation is a block, which for a lowpass image includes its standard deviation. Each
    channel's skews and kurtoses are a block, and those of red, green and blue go with luma's.
    """
    if "skew" in name or "kurtosis" in name:
        return next((channel for channel in OPPONENTS if channel in name), OPPONENTS[0])
    if name.startswith("lowpass_std"):
        return name.replace("std", "autocorrelation")
    return name.partition(".row")[0] if ".row" in name else ""
