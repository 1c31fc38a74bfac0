"""A small convolutional network that says how likely each pixel is to lie on a boundary.

The first stages of a ResNet-18 give cues of brightness, colour and texture at 2, 4 and 8 pixels.
Two more look as far as a texture's elements reach, and the way back up joins them all.
"""

from functools import cache
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.core.threads import run_strips

MEAN, SPREAD = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32)
STRIDE = 32
"""An input's sides must be multiples of this."""

CUE_STEP, CUES = 8, 128
"""Pixels between two cues, and the values in one."""

_STRIP = 2**19  # values of unfolded input at a time, so that they stay in the cache


class Operations(Protocol):
    """What the layers are made of: NumPy's here, and PyTorch's in training."""

    def convolve(self, planes: Any, name: str, stride: int = 1) -> Any: ...
    def pool(self, planes: Any) -> Any: ...
    def double(self, planes: Any) -> Any: ...
    def rectify(self, planes: Any) -> Any: ...


def forward(ops: Operations, picture: Any) -> tuple[Any, Any]:
    """The log odds of a boundary at each pixel of a standardised RGB picture, and its cues."""

    def layer(planes: Any, name: str, stride: int = 1) -> Any:
        return ops.rectify(ops.convolve(planes, name, stride))

    def block(planes: Any, name: str, stride: int = 1) -> Any:
        change = ops.convolve(layer(planes, f"first{name}", stride), f"second{name}")
        return ops.rectify(change + (ops.convolve(planes, "skip8", 2) if stride > 1 else planes))

    at2 = layer(picture, "stem", 2)
    at4 = block(block(ops.pool(at2), "4a"), "4b")
    at8 = block(block(at4, "8a", 2), "8b")
    at16 = layer(layer(at8, "down16", 2), "at16")
    at32 = layer(layer(at16, "down32", 2), "at32")
    joined = ops.double(layer(at16 + ops.double(ops.convolve(at32, "from32")), "up16"))
    joined = ops.double(layer(ops.rectify(joined + ops.convolve(at8, "side8")), "up8"))
    joined = ops.double(layer(ops.rectify(joined + ops.convolve(at4, "side4")), "up4"))
    return ops.double(ops.convolve(ops.rectify(joined + ops.convolve(at2, "side2")), "out")), at8


class OnArrays:
    """The operations on (rows, columns, channels), with the fitted weights."""

    def convolve(self, planes: Array, name: str, stride: int = 1) -> Array:
        matrix, bias, side = _layer(name)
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


@cache
def _layer(name: str) -> tuple[Array, Array, int]:
    """The weights as a matrix from a window's (rows, columns, channels), the bias, and its side."""
    arrays = load_fitted(Path(__file__).with_name("network.npz"))
    weights = arrays[f"{name}.weight"].astype(np.float32).transpose(2, 3, 1, 0)
    matrix = np.ascontiguousarray(weights).reshape(-1, weights.shape[3])
    return matrix, arrays[f"{name}.bias"].astype(np.float32), len(weights)
