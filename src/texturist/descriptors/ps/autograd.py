"""The model as one step of PyTorch's automatic differentiation."""

from typing import Any

import numpy as np
import torch

from texturist.core.arrays import Array
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.model import Model
from texturist.descriptors.ps.primitives import Primitives
from texturist.descriptors.ps.tensors import TensorPrimitives


class Statistics(torch.autograd.Function):
    """From images to (batch, statistics). On the CPU, it runs on our own kernels."""

    @staticmethod
    def forward(context: Any, images: Any, settings: Settings, basis: Array, floor: float) -> Any:
        ops = Primitives() if images.device.type == "cpu" else TensorPrimitives(images.device)
        model = Model(ops, tuple(images.shape), settings, np.tile(basis, (len(images), 1, 1)))
        model.images[:] = ops.xp.asarray(images.detach().float())
        with torch.autocast(images.device.type, enabled=False):
            moments = model.forward()
        context.state, context.spent = (model, moments, floor), False
        return torch.as_tensor(model.statistics(moments, floor))

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, weights: Any) -> Any:
        model, moments, floor = context.state
        if context.spent:  # an earlier backward pass overwrote its planes
            model.forward()
        context.spent = True
        by_moment = model.moment_weights(moments, model.ops.xp.asarray(weights), floor)
        gradient = model.backward(by_moment) / (model.images.shape[2] * model.images.shape[3])
        return torch.as_tensor(gradient), None, None, None
