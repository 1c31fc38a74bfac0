"""The vector by which recipes are matched to an example, and the networks that find it in a photo.

A photo has paint, stains, grain and its own light, and a render has none, so their measures lie far
apart even when their patterns are alike. The networks have learnt, from renders disguised as
photos, what the plain render's look would be and which model made it.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.special import softmax

from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.perception.embedding import DIRECTIONS
from texturist.perception.features import Measures, stacked
from texturist.perception.scales import SCALES, scales_of
from texturist.psychometrics.kernel import Scaling

FILE = Path(__file__).with_name("atlas.npz")
DIRECTION_WEIGHT = 2.5
_SCALE_WEIGHT, _SHAPE_WEIGHT = 0.5, 0.5


def transposing(names: list[str]) -> Array:
    """The sign that each measure gets when rows and columns change places."""
    return np.array([-1 if ".horizontal." in n or ".leaning_grid." in n else 1 for n in names])


def transposed(looks: Array) -> Array:
    """The default light lies on the diagonal, so nothing but the directions changes."""
    signs = np.r_[np.ones(looks.shape[-1] - len(DIRECTIONS)), transposing(DIRECTIONS)]
    flipped: Array = looks * signs.astype(np.float32)
    return flipped


def heading(looks: Array, kind: str) -> Array:
    """From -1 to 1: "horizontal" against vertical, or "rising" against falling."""
    return (
        looks[..., DIRECTIONS.index(f"direction.{kind}.overall") - len(DIRECTIONS)]
        / DIRECTION_WEIGHT
    )


def look_of(measures: Measures, arrays: Mapping[str, Array] | None = None) -> Array:
    """Of a render: its scales but for contrast, the shape of its elements, and its directions."""
    arrays = arrays or load_fitted(FILE)
    scales = stacked(scales_of(measures), [name for name in SCALES if name != "contrast"])
    shape = _scores(measures, arrays, "shape.") @ arrays["shape.axes"]
    directions = stacked(measures, DIRECTIONS)
    parts = _SCALE_WEIGHT * (scales - 5), _SHAPE_WEIGHT * shape, DIRECTION_WEIGHT * directions
    return np.concatenate(parts, -1, dtype=np.float32)


def seen_through(measures: Measures) -> tuple[Array, Array]:
    """Of a grey photo: the look of the surface that it shows, and each model's probability."""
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
