"""The form of every fitted perceptual function: linear models, blended by where an image lies.

Each linear model holds near one centre, which is the mean of a cluster of like images, and one more
holds everywhere. This predicts as well as a Gaussian kernel, and keeps no training image.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from texturist.core.arrays import Array
from texturist.perception.features import Measures, product, stacked
from texturist.psychometrics.kernel import Scaling

_EVERYWHERE = 0.5  # the share of the model that holds everywhere, beside 1 for the local ones
_SLOPE = 0.55  # of the scores, beside 1 for the constant term


@dataclass(frozen=True, eq=False)
class Regressor:
    names: Array
    """The measures that it reads."""
    mean: Array
    spread: Array
    gains: Array
    """How much each measure's z-score counts. Their squares sum to 1."""
    centres: Array
    """(centres, measures), as scores."""
    sharpness: Array
    """How quickly a local model fades with the squared distance from its centre."""
    weights: Array
    """(1 + measures, 1 + centres, outputs)."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Regressor":
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))

    def __call__(self, measures: Measures) -> Array:
        """The outputs along the last axis."""
        return blend(*self.terms(measures), self.weights)

    def scores(self, measures: Measures) -> Array:
        values = stacked(measures, self.names.tolist())
        return np.asarray(Scaling(self.mean, self.spread)(values) * self.gains, np.float32)

    def terms(self, measures: Measures) -> tuple[Array, Array]:
        """The inputs of the linear models, and how much each of those models counts."""
        scores = self.scores(measures)
        nearness = self.sharpness * (2 * scores @ self.centres.T - (self.centres**2).sum(1))
        shares = np.exp(nearness - nearness.max(-1, keepdims=True))
        shares /= np.linalg.norm(shares, axis=-1, keepdims=True)
        one = np.ones_like(scores[..., :1])
        inputs, shares = (
            np.concatenate(parts, -1, dtype=np.float32)
            for parts in ((one, _SLOPE * scores), (_EVERYWHERE * one, shares))
        )
        return inputs, shares


def blend(inputs: Array, shares: Array, weights: Array) -> Array:
    each = product(inputs, weights.reshape(len(weights), -1)).reshape(*shares.shape, -1)
    outputs: Array = np.einsum("...ko,...k->...o", each, shares)
    return outputs
