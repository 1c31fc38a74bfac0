"""The vision network, DINOv2-small: a vector for each patch of a picture, and one for all of it.

Source: Oquab et al. (2024), "DINOv2: learning robust visual features without supervision".
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.core.files import replacing
from texturist.images.pixels import with_channels
from texturist.networks.runtime import Runtime
from texturist.networks.weights import HubFile

PATCH = 14
"""A patch's side in pixels."""

WEIGHTS = HubFile(
    "facebook/dinov2-small",
    "model.safetensors",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
_MOST_PATCHES = 74**2  # attention needs memory by the square of their number
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)  # ImageNet's
_loading = Lock()


class Tokens(NamedTuple):
    """The network's state after its layers 3, 6, 9 and 12."""

    whole: Array
    """(4, 384): the class token, which sums the picture up."""
    patches: Array
    """(4, rows, columns, 384)."""


class VisionNetwork:
    def __init__(self) -> None:
        from safetensors.numpy import load

        weights = load(WEIGHTS.read())
        self._runtime = Runtime(_graph_of(weights))
        self._bias = weights["embeddings.patch_embeddings.projection.bias"]
        self._stored_positions = weights["embeddings.position_embeddings"][0]
        self._class_token = weights["embeddings.cls_token"][0] + self._stored_positions[:1]
        self._positions = lru_cache(8)(self._positions_for)

    def __call__(self, picture: Picture) -> Tokens:
        """Of a grey or RGB picture of any size. Pixels past the last whole patch are not seen."""
        grid = rows, columns = len(picture) // PATCH, picture.shape[1] // PATCH
        if not 0 < rows * columns <= _MOST_PATCHES:
            raise TexturistError(
                f"The network takes from {PATCH} pixels a side to one megapixel at a time, not "
                f"{picture.shape[1]}x{len(picture)}."
            )
        pixels = (with_channels(picture[: rows * PATCH, : columns * PATCH], 3) - _MEAN) / _SPREAD
        patches = (
            pixels.reshape(rows, PATCH, columns, -1).swapaxes(1, 2).reshape(rows * columns, -1)
        )
        patches = np.pad(patches, ((1, 0), (0, 0)))  # the class token has no pixels
        inputs = {"pixels": patches[None], "positions": self._positions(grid)[None]}
        states = np.concatenate(self._runtime(inputs))
        return Tokens(states[:, 0], states[:, 1:].reshape(len(states), *grid, -1))

    def _positions_for(self, grid: Shape) -> Array:
        """The class token, then the learnt positions resampled as the reference does."""
        side = round((len(self._stored_positions) - 1) ** 0.5)
        stored = self._stored_positions[1:].reshape(side, side, -1)
        parts = [
            cv2.resize(np.ascontiguousarray(part), grid[::-1], interpolation=cv2.INTER_CUBIC)
            for part in np.split(stored, 4, 2)  # OpenCV takes only so many channels
        ]
        positions = np.dstack(parts).reshape(-1, stored.shape[2]) + self._bias
        return np.vstack([self._class_token, positions])


def _graph_of(weights: Mapping[str, Array]) -> bytes:
    """Building it takes a second, so it is kept beside the hub's cache where that can be done."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    source = WEIGHTS.sha256.encode() + Path(__file__).with_name("graph.py").read_bytes()
    path = Path(HF_ASSETS_CACHE, "texturist", f"{hashlib.sha256(source).hexdigest()[:16]}.onnx")
    with suppress(OSError):
        return path.read_bytes()
    from texturist.networks.graph import transformer_graph

    graph = transformer_graph(weights)
    with suppress(OSError, TexturistError), replacing(path) as temporary:
        temporary.write_bytes(graph)
    return graph


def vision_network() -> VisionNetwork:
    """The one instance. The first call may download its weights."""
    with _loading:
        return _loaded()


_loaded = cache(VisionNetwork)
