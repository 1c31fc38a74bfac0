"""A small convolutional network that predicts how likely each pixel is to lie on a boundary.

The first stages of a ResNet-18 give features at strides of 2, 4 and 8 pixels. Two more stages widen
the receptive field to cover a texture's elements, and a U-Net decoder combines them all.
"""

from pathlib import Path
from typing import Any

import numpy as np

from texturist.core.layers import Operations

MEAN, SPREAD = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32)
STRIDE = 32
"""An input's sides must be multiples of this."""

WEIGHTS = Path(__file__).with_name("network.npz")

FEATURE_STEP, FEATURE_COUNT = 8, 128
"""The stride of the returned features in pixels, and their number of channels."""


def forward(ops: Operations, picture: Any) -> tuple[Any, Any]:
    """The log odds of a boundary at each pixel of a standardised RGB picture, and its features."""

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
