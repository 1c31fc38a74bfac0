"""The feature vector that matches recipes to an example, and networks that predict it.

A photo has paint, stains, grain and its own light, and a render has none. So their measures differ
greatly even when their patterns are alike. Two networks were trained on renders that were altered
to look like photos. They predict the plain render's features, and which model made it.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.special import softmax

from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.perception.embedding import DIRECTIONS
from texturist.perception.features import Measures, stacked
from texturist.perception.scales import SCALES, formula_scales
from texturist.psychometrics.kernel import Scaling

FILE = Path(__file__).with_name("atlas.npz")
DIRECTION_WEIGHT = 2.5
_SCALE_WEIGHT, _SHAPE_WEIGHT = 0.5, 0.5


def transposition_signs(names: list[str]) -> Array:
    """The sign that each measure gets when rows and columns change places."""
    return np.array([-1 if ".horizontal." in n or ".leaning_grid." in n else 1 for n in names])


def transposed(features: Array) -> Array:
    """Transpose features. Only directions change, as the default light is on the diagonal."""
    signs = np.r_[np.ones(features.shape[-1] - len(DIRECTIONS)), transposition_signs(DIRECTIONS)]
    flipped: Array = features * signs.astype(np.float32)
    return flipped


def direction_strength(features: Array, kind: str) -> Array:
    """Return a value from -1 to 1: "horizontal" against vertical, or "rising" against falling."""
    return (
        features[..., DIRECTIONS.index(f"direction.{kind}.overall") - len(DIRECTIONS)]
        / DIRECTION_WEIGHT
    )


def render_features(measures: Measures, arrays: Mapping[str, Array] | None = None) -> Array:
    """Return a render's features: its scales except contrast, element shape, and directions."""
    arrays = arrays or load_fitted(FILE)
    scales = stacked(formula_scales(measures), [name for name in SCALES if name != "contrast"])
    shape = _scores(measures, arrays, "shape.") @ arrays["shape.axes"]
    directions = stacked(measures, DIRECTIONS)
    parts = _SCALE_WEIGHT * (scales - 5), _SHAPE_WEIGHT * shape, DIRECTION_WEIGHT * directions
    return np.concatenate(parts, -1, dtype=np.float32)


def predict_from_photo(measures: Measures) -> tuple[Array, Array]:
    """Predict the features of a grey photo's surface, and each model's probability."""
    arrays = load_fitted(FILE)
    scores = _scores(measures, arrays, "photo.")

    def network(name: str) -> Array:
        hidden = np.maximum(scores @ arrays[f"{name}.weights0"] + arrays[f"{name}.biases0"], 0)
        output: Array = hidden @ arrays[f"{name}.weights1"] + arrays[f"{name}.biases1"]
        return output

    return network("look").astype(np.float32), softmax(network("model"), -1)


def _scores(measures: Measures, arrays: Mapping[str, Array], prefix: str) -> Array:
    scaling = Scaling(arrays[f"{prefix}mean"], arrays[f"{prefix}spread"])
    return scaling(stacked(measures, arrays[f"{prefix}names"]))
