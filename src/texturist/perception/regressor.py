"""The form of every fitted perceptual function: ridge weights on a line and on random waves.

Together they approximate a Gaussian kernel of several widths, and hold no training image.

Source: Rahimi and Recht (2007), "Random features for large-scale kernel machines".
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from texturist.core.arrays import Array
from texturist.perception.features import Measures, stacked
from texturist.psychometrics.kernel import Scaling

WAVES = 1024
_WAVE_NUMBERS = 0.4, 2.0
_LINE = 0.5


@dataclass(frozen=True, eq=False)
class Regressor:
    names: Array
    """The measures that it reads."""
    mean: Array
    spread: Array
    gains: Array
    """How much each measure's z-score counts. Their squares sum to about 1."""
    weights: Array
    """(basis functions, outputs)."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Regressor":
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def __call__(self, measures: Measures) -> Array:
        """The outputs along the last axis."""
        outputs: Array = self.basis(measures) @ self.weights
        return outputs

    def scores(self, measures: Measures) -> Array:
        values = stacked(measures, self.names.tolist())
        return np.asarray(Scaling(self.mean, self.spread)(values) * self.gains, np.float32)

    def basis(self, measures: Measures) -> Array:
        scores = self.scores(measures)
        phases, amplitude = scores @ _wave_vectors(len(self.names)), np.float32(WAVES**-0.5)
        parts = np.cos(phases) * amplitude, np.sin(phases) * amplitude, _LINE * scores
        return np.concatenate([*parts, np.ones_like(scores[..., :1])], -1)


@lru_cache(maxsize=8)
def _wave_vectors(dimensions: int) -> Array:
    lengths = np.geomspace(*_WAVE_NUMBERS, WAVES, dtype=np.float32)
    vectors: Array = fixed_normals(dimensions, WAVES) * lengths
    return vectors
