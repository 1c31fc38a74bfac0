"""A small network that detects thin flaws and patches in any texture.

It was trained on flaws painted into many textures, and knows no particular surface. Its normal
responses on a given surface are learnt afterwards, from good samples.
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.layers import Operations

WEIGHTS = Path(__file__).with_name("network.npz")
STRIDE = 16
"""An input's sides must be multiples of this."""


def inputs_of(grey: Array) -> Array:
    """Stack the image's z-scores, its logarithm, and a whitened copy without periodic peaks."""
    mean, spread = (float(each[0, 0]) for each in cv2.meanStdDev(grey))
    scores, logs = (grey - mean) / (spread + 0.01), cv2.log(grey + np.float32(0.05))
    spectrum = cv2.dft(scores, flags=cv2.DFT_COMPLEX_OUTPUT)
    power = np.pad(spectrum[..., 0] ** 2 + spectrum[..., 1] ** 2, 4, "wrap")
    power = cv2.GaussianBlur(power, (9, 9), 1.5)[4:-4, 4:-4] + np.float32(0.01 * grey.size)
    flags = cv2.DFT_INVERSE | cv2.DFT_REAL_OUTPUT
    level = cv2.dft(spectrum / np.sqrt(power * grey.size)[..., None], flags=flags)
    return cv2.merge([scores, 2 * (logs - logs.mean()), level])


def forward(ops: Operations, inputs: Any, lines: Any) -> Any:
    """For each cell of `line_evidence`, the log odds of a thin flaw and of a patch."""

    def layer(planes: Any, name: str, stride: int = 1) -> Any:
        return ops.rectify(ops.convolve(planes, name, stride))

    def standardised(planes: Any, count: int) -> Any:
        """Standardise some channels over the tile, so that common features respond weakly."""
        return ops.standardise(planes, count, 0.1)

    def level(planes: Any, name: str) -> Any:
        halved = standardised(layer(planes, f"down{name}", 2), 16)
        return halved + ops.convolve(layer(halved, f"first{name}"), f"second{name}")

    at4 = standardised(ops.convolve(layer(inputs, "stem", 2), "down4", 2), 24)
    at4 = standardised(layer(ops.rectify(at4 + ops.convolve(lines, "lines")), "at4"), 16)
    at8 = level(at4, "8")
    joined = layer(at8 + ops.double(level(at8, "16")), "up8")
    return ops.convolve(ops.rectify(at4 + ops.double(joined)), "out")
