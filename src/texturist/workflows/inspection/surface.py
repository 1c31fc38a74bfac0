"""What a good surface's responses are like, and how strange another's are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.workflows.inspection.responses import LEARNED, Responses

# Shapeless measures are many and have long tails. At full weight they would hide the network's.
_SHAPELESS_WEIGHT, _SHAPELESS_HANDICAP = 0.5, 1.0
_LEAST_ODDS, _LEAST_LOG, _LEAST_TYPICAL = 1.2, 0.02, 0.04  # floors under the spreads
# Among few tiles, some shapeless measure looks steady by chance, and would lift the threshold above
# plain flaws. So their floors rise by this, over the count of tiles.
_DOUBT = 0.4
_USUAL = 3  # the strangeness of a good tile's oddest place, which keeps scores above zero


class Summary(NamedTuple):
    """Of one tile."""

    peaks: Array
    typical: Array

    @classmethod
    def of(cls, responses: Responses) -> "Summary":
        return cls(responses.maps.max((1, 2)), responses.typical)

    def as_responses(self) -> Responses:
        """One cell, which is as strange as the tile's strangest."""
        return Responses(self.peaks[:, None, None], self.typical)


@dataclass(frozen=True, eq=False)
class Surface:
    """The means and the spreads of good tiles' summaries."""

    usual: Summary
    spreads: Summary

    @classmethod
    def of(cls, tiles: Sequence[Summary]) -> "Surface":
        peaks, typical = map(np.array, zip(*tiles, strict=True))
        doubt = _DOUBT / len(tiles)
        floors = np.where(np.arange(peaks.shape[1]) < LEARNED, _LEAST_ODDS, _LEAST_LOG + doubt)
        spreads = np.hypot(peaks.std(0), floors), np.hypot(typical.std(0), _LEAST_TYPICAL + doubt)
        return cls(Summary(peaks.mean(0), typical.mean(0)), Summary(*spreads))

    def strangeness(self, tile: Responses) -> Array:
        """For each cell, in standard deviations of a good tile's strangest."""
        usual, spread = (
            each.peaks.astype(np.float32)[:, None, None] for each in (self.usual, self.spreads)
        )
        scores = (tile.maps - usual) / spread
        # A flaw as large as the tile shows in no comparison within it.
        overall = abs((tile.typical - self.usual.typical) / self.spreads.typical).max()
        shapeless = np.maximum(scores[LEARNED:].max(0), float(overall) if overall > 3 else -np.inf)
        strange: Array = np.maximum(
            scores[:LEARNED].max(0), _SHAPELESS_WEIGHT * shapeless - _SHAPELESS_HANDICAP
        )
        return (strange + _USUAL).clip(0)
