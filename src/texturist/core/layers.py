"""The layers of a small convolutional network, implemented with NumPy."""

from functools import cache
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.core.threads import run_strips

_STRIP = 2**19  # values of unfolded input at a time, so that they stay in the cache


class Operations(Protocol):
    """The operations that a network needs. NumPy provides them here, and PyTorch in training."""

    def convolve(self, planes: Any, name: str, stride: int = 1) -> Any: ...
    def pool(self, planes: Any) -> Any: ...
    def double(self, planes: Any) -> Any: ...
    def rectify(self, planes: Any) -> Any: ...
    def standardise(self, planes: Any, count: int, floor: float) -> Any: ...


class NumpyOperations:
    """The operations on (rows, columns, channels), with the weights in a file."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    def convolve(self, planes: Array, name: str, stride: int = 1) -> Array:
        matrix, bias, side = _layer(self._weights, name)
        half = side // 2
        framed = np.pad(planes, ((half, half), (half, half), (0, 0))) if half else planes
        windows = sliding_window_view(framed, (side, side), (0, 1))[::stride, ::stride]
        out = np.empty((*windows.shape[:2], len(bias)), np.float32)

        def work(part: slice) -> None:
            unfolded = windows[part].transpose(0, 1, 3, 4, 2).reshape(-1, len(matrix))
            np.matmul(unfolded, matrix, out=out[part].reshape(-1, len(bias)))
            out[part] += bias

        run_strips(out.shape, work, _STRIP // len(matrix))
        return out

    def pool(self, planes: Array) -> Array:
        for _ in range(2):
            pooled = np.maximum(planes[::2], planes[1::2])
            np.maximum(pooled[1:], planes[1:-1:2], out=pooled[1:])
            planes = pooled.swapaxes(0, 1)
        return planes

    def double(self, planes: Array) -> Array:
        return cv2.resize(planes, None, fx=2, fy=2)

    def rectify(self, planes: Array) -> Array:
        rectified: Array = np.maximum(planes, 0, out=planes)
        return rectified

    def standardise(self, planes: Array, count: int, floor: float) -> Array:
        """Centre the first `count` channels, and divide each by its mean deviation plus `floor`."""
        flat = planes.reshape(-1, planes.shape[2])
        chosen = (np.arange(flat.shape[1]) < count).astype(np.float32)
        shares = np.full(len(flat), 1 / len(flat), np.float32)  # a product is the quickest mean
        scores: Array = flat - shares @ flat * chosen
        scores /= (shares @ abs(scores) + floor) ** chosen
        return scores.reshape(planes.shape)


@cache
def _layer(file: Path, name: str) -> tuple[Array, Array, int]:
    """A layer's weights as a matrix for unfolded windows, its bias, and its kernel size."""
    arrays = load_fitted(file)
    weights = arrays[f"{name}.weight"].astype(np.float32).transpose(2, 3, 1, 0)
    matrix = np.ascontiguousarray(weights).reshape(-1, weights.shape[3])
    return matrix, arrays[f"{name}.bias"].astype(np.float32), len(weights)
