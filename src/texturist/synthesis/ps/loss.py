"""The statistics as a loss for PyTorch, through our own gradient."""

from collections.abc import Callable
from typing import Any

import numpy as np

from texturist.core.errors import TexturistError
from texturist.descriptors.ps.devices import check_torch
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.statistics import check_size, prepare
from texturist.images.pixels import as_planes
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike
from texturist.synthesis.family import METHODS
from texturist.synthesis.ps.target import target_of


def ps_loss(
    sample: ImageLike, *, scales: int = 4, orientations: int = 4, width: int = 7
) -> Callable[[Any], Any]:
    """A differentiable function from tensors (batch, channels, rows, columns) to their losses.

    A loss is the mean over the groups of statistics of their mean squared error, so it is about the
    square of a synthesis's `error`. Tensors hold values from 0 to 1, on the CPU or a GPU, and have
    the sample's channels: one or three. It has no second derivative.
    """
    check_torch("ps_loss")
    from texturist.descriptors.ps.autograd import Statistics

    METHODS.settings("ps", {"scales": scales, "orientations": orientations, "width": width})
    settings = Settings(scales, orientations, width)
    planes = as_planes(prepare(as_rectangle(sample), settings, False, 2048))
    target = target_of([planes], [1], settings, ())
    _, groups = np.unique(target.layout.groups, return_inverse=True)
    counts = np.bincount(groups, target.wanted)
    weights = (
        target.wanted / np.maximum(counts, 1)[groups] / np.count_nonzero(counts) / target.units**2
    )

    def loss(images: Any) -> Any:
        if (
            getattr(images, "ndim", 0) != 4
            or images.shape[1] != len(planes)
            or not hasattr(images, "requires_grad")
        ):
            raise TexturistError(
                f"The loss takes a tensor of shape (batch, {len(planes)}, rows, columns)."
            )
        check_size("The tensor", images.shape[2:], settings)
        values = Statistics.apply(images, settings, target.basis, target.floor)
        errors = values - values.new_tensor(target.softened)
        return (errors.square() @ values.new_tensor(weights)).float()

    return loss
