"""The text network, MiniLM: a vector for a phrase, such that like meanings lie close together.

Source: Wang et al. (2020), "MiniLM", as tuned for sentences by Reimers and Gurevych (2019).
"""

from functools import cache

import numpy as np

from texturist.core.arrays import Array
from texturist.networks.runtime import Runtime
from texturist.networks.weights import HubFile

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
GRAPH = HubFile(
    _REPOSITORY,
    "onnx/model_quantized.onnx",
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
VOCABULARY = HubFile(
    _REPOSITORY,
    "tokenizer.json",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)


class TextNetwork:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        self._runtime = Runtime(GRAPH.read())
        self._tokenizer = Tokenizer.from_str(VOCABULARY.read().decode())
        self._tokenizer.no_padding()

    def __call__(self, text: str) -> Array:
        """(384,), of length 1."""
        numbers = np.array(
            [self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64
        )
        inputs = {
            "input_ids": numbers,
            "attention_mask": np.ones_like(numbers),
            "token_type_ids": np.zeros_like(numbers),
        }
        mean = self._runtime(inputs)[0][0].mean(0)
        vector: Array = mean / np.linalg.norm(mean)
        return vector


@cache
def text_network() -> TextNetwork:
    """The one instance. The first call may download its weights."""
    return TextNetwork()
