"""A statistical model of a good surface's responses, and anomaly scores against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.workflows.inspection.responses import NETWORK_CHANNELS, Responses

# The local statistics are many and long-tailed. At full weight they would drown out the network.
_STATISTICS_WEIGHT, _STATISTICS_OFFSET = 0.5, 1.0
_MIN_ODDS_STD, _MIN_LOG_STD, _MIN_MEDIAN_STD = 1.2, 0.02, 0.04
# With few tiles, some local statistic has a small variance by accident, which would raise the
# threshold above clear flaws. So their floors rise by this amount divided by the number of tiles.
_SMALL_SAMPLE_FLOOR = 0.4
_GOOD_SCORE = 3  # the mean score of a good tile's worst cell; it keeps scores above zero


class TileSummary(NamedTuple):
    """One tile's maximum response in each channel, and its median of each local statistic."""

    peaks: Array
    medians: Array

    @classmethod
    def of(cls, responses: Responses) -> "TileSummary":
        return cls(responses.maps.max((1, 2)), responses.medians)

    def as_responses(self) -> Responses:
        """Return a single cell with the tile's maximum responses."""
        return Responses(self.peaks[:, None, None], self.medians)


@dataclass(frozen=True, eq=False)
class SurfaceModel:
    """The means and standard deviations of good tiles' summaries."""

    means: TileSummary
    spreads: TileSummary

    @classmethod
    def fit(cls, tiles: Sequence[TileSummary]) -> "SurfaceModel":
        peaks, medians = map(np.array, zip(*tiles, strict=True))
        extra = _SMALL_SAMPLE_FLOOR / len(tiles)
        floors = np.where(
            np.arange(peaks.shape[1]) < NETWORK_CHANNELS, _MIN_ODDS_STD, _MIN_LOG_STD + extra
        )
        spreads = np.hypot(peaks.std(0), floors), np.hypot(medians.std(0), _MIN_MEDIAN_STD + extra)
        return cls(TileSummary(peaks.mean(0), medians.mean(0)), TileSummary(*spreads))

    def anomaly_scores(self, tile: Responses) -> Array:
        """Score each cell, in standard deviations of a good tile's maximum response."""
        means, spread = (
            each.peaks.astype(np.float32)[:, None, None] for each in (self.means, self.spreads)
        )
        scores = (tile.maps - means) / spread
        # A flaw that covers the whole tile shows only in the tile's medians.
        overall = abs((tile.medians - self.means.medians) / self.spreads.medians).max()
        statistical = np.maximum(
            scores[NETWORK_CHANNELS:].max(0), float(overall) if overall > 3 else -np.inf
        )
        combined: Array = np.maximum(
            scores[:NETWORK_CHANNELS].max(0), _STATISTICS_WEIGHT * statistical - _STATISTICS_OFFSET
        )
        return (combined + _GOOD_SCORE).clip(0)
