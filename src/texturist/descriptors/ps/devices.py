"""Choosing between the CPU and a GPU for the Portilla-Simoncelli model."""

from importlib.util import find_spec
from typing import Annotated, Literal

from texturist.core.errors import TexturistError
from texturist.core.registry import Option

Device = Annotated[Literal["cpu", "cuda"], Option("Where to compute. cuda needs the gpu extra.")]


def tensor_device(device: str) -> str | None:
    """PyTorch's name for the device, or None for the CPU, where our own kernels run."""
    if device == "cpu":
        return None
    check_torch("The device cuda")
    import torch

    if not torch.cuda.is_available():
        raise TexturistError("PyTorch finds no CUDA GPU on this machine. Use the device cpu.")
    return device


def check_torch(subject: str) -> None:
    if find_spec("torch") is None:
        raise TexturistError(f"{subject} needs PyTorch. Install texturist's [gpu] extra.")
