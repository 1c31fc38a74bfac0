"""Choosing the optimiser's primitives for a device."""

from texturist.descriptors.ps import devices
from texturist.synthesis.ps.primitives import SolverPrimitives


def solver_primitives(device: str) -> SolverPrimitives:
    if name := devices.tensor_device(device):
        from texturist.synthesis.ps.tensors import TensorSolverPrimitives  # PyTorch is optional

        return TensorSolverPrimitives(name)
    return SolverPrimitives()
