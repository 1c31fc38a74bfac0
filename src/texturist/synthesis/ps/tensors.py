"""The optimiser's primitives on PyTorch's tensors, and its steps as a CUDA graph."""

from collections.abc import Callable
from typing import Any

import torch

from texturist.descriptors.ps.tensors import TensorPrimitives
from texturist.synthesis.ps.primitives import SolverPrimitives

# Twice the peak of a batch of these tensors on the CPU, which leaves room for the FFT's plans and a
# graph.
_BYTES_A_VALUE = 1500
_MOST_AT_ONCE = 512


class TensorSolverPrimitives(TensorPrimitives, SolverPrimitives):
    def batch_size(self, values: int) -> int:
        if self.device.type != "cuda":
            return _MOST_AT_ONCE
        torch.cuda.empty_cache()
        free = torch.cuda.mem_get_info()[0]
        return int(max(1, min(_MOST_AT_ONCE, free // (_BYTES_A_VALUE * values))))

    def repeat(
        self, step: Callable[[], None], count: int, period: int, tick: Callable[[], object]
    ) -> None:
        """At least one step is run as it is, so that plans and workspaces exist before capture."""
        rounds = (count - 1) // period if self.device.type == "cuda" and count > 2 * period else 0
        super().repeat(step, count - rounds * period, period, tick)
        if rounds:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, capture_error_mode="thread_local"):
                super().repeat(step, period, period, lambda: None)  # recorded, and not run
            for _ in range(rounds):
                graph.replay()
                for _ in range(period):
                    tick()
            torch.cuda.synchronize()  # before the graph's memory is given back

    def dot(self, a: Any, b: Any) -> Any:
        return (a * b).sum(1, dtype=torch.float64)

    def add_scaled(self, out: Any, factors: Any, b: Any) -> None:
        out.addcmul_(factors.float()[:, None], b)

    def clip(self, field: Any, bounds: Any, leak: float, out: Any) -> Any:
        clipped = field.clamp(*bounds[..., None, None].unbind(2))
        excess = field - clipped
        torch.add(clipped, excess, alpha=leak, out=out)
        return excess.square_().mean((2, 3), dtype=torch.float64).sum(1)

    def unclip(self, field: Any, bounds: Any, leak: float, pull: Any, gradient: Any) -> None:
        excess = field - field.clamp(*bounds[..., None, None].unbind(2))
        outside = leak * gradient + pull.float()[:, None, None, None] * excess
        gradient.copy_(torch.where(excess == 0, gradient, outside))
