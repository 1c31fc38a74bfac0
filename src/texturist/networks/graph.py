"""DINOv2's vision transformer as an ONNX graph, built from its published weights.

The matrix products are done in 8-bit integers, which takes less than half of the time.

Source: Oquab et al. (2024), "DINOv2: learning robust visual features without supervision".
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from texturist.core.arrays import Array

_LAYERS, _OUTPUT_LAYERS = 12, (3, 6, 9, 12)
_HEAD_WIDTH, _EPSILON = 64, 1e-6
_TOP_LEVEL = 63  # with 127, sums of products overflow on processors without VNNI
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own fused operators


class _Graph:
    """Collects nodes. Each method adds some, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, values: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def norm(self, tokens: str, name: str) -> str:
        own = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", tokens, *own, epsilon=_EPSILON)

    def linear(self, tokens: str, name: str, gain: Array | None = None) -> str:
        matrix, bias = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        if gain is not None:
            matrix, bias = matrix * gain[:, None], bias * gain
        steps = abs(matrix).max(1) / _TOP_LEVEL
        levels = np.rint(matrix.T / steps).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", tokens, levels, steps, "", bias, domain=_RUNTIME)

    def block(self, tokens: str, name: str, heads: int) -> str:
        normed = self.norm(tokens, f"{name}.norm1")
        parts = (
            self.linear(normed, f"{name}.attention.attention.{p}")
            for p in ("query", "key", "value")
        )
        mixed = self.add("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        first, second = (self.weights[f"{name}.layer_scale{n}.lambda1"] for n in (1, 2))
        tokens = self.add(
            "Add", tokens, self.linear(mixed, f"{name}.attention.output.dense", first)
        )
        hidden = self.linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        hidden = self.add("Gelu", hidden, domain=_RUNTIME)
        return self.add("Add", tokens, self.linear(hidden, f"{name}.mlp.fc2", second))


def transformer_graph(weights: Mapping[str, Array]) -> bytes:
    """From each token's pixels and its position's vector, to the tokens after every third layer."""
    graph, width = _Graph(weights), len(weights["layernorm.bias"])
    filters = weights["embeddings.patch_embeddings.projection.weight"]
    embedded = graph.add("MatMul", "pixels", filters.transpose(2, 3, 1, 0).reshape(-1, width))
    tokens, outputs = graph.add("Add", embedded, "positions"), []
    for layer in range(_LAYERS):
        tokens = graph.block(tokens, f"encoder.layer.{layer}", width // _HEAD_WIDTH)
        if layer + 1 in _OUTPUT_LAYERS:
            outputs.append(graph.norm(tokens, "layernorm"))
    widths = {"pixels": filters[0].size} | dict.fromkeys(("positions", *outputs), width)
    declared = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "count", own])
        for name, own in widths.items()
    ]
    whole = helper.make_graph(graph.nodes, "dinov2", declared[:2], declared[2:], graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString())
