"""The Portilla-Simoncelli statistics as a differentiable loss for PyTorch."""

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
    """Make a PyTorch loss that measures how far images are from a sample's texture statistics.

    It needs PyTorch, which the ``[gpu]`` extra installs.

    Parameters
    ----------
    sample : path, Pillow image or array
        The target texture, in grey or colour.
    scales : int, default 4
        The number of scales of the steerable pyramid, from 1 to 8.
    orientations : int, default 4
        The number of orientations at each scale, from 2 to 16.
    width : int, default 7
        The side of the autocorrelation window, an odd number from 3 to 31.

    Returns
    -------
    callable
        A function from a (batch, channels, rows, columns) tensor to a (batch,) tensor of losses.
        The tensor holds values from 0 to 1, on the CPU or a GPU, and has one channel if the sample
        is grey or three if it is colour. The function can be differentiated once.

    Notes
    -----
    The loss is the mean squared error of each group of Portilla-Simoncelli statistics, averaged
    over the groups. It is about the square of `Synthesis.error`.

    References
    ----------
    Portilla and Simoncelli (2000), "A parametric texture model based on joint statistics of complex
    wavelet coefficients".

    Examples
    --------
    >>> import texturist as tx
    >>> import torch  # doctest: +SKIP
    >>> loss = tx.ps_loss(tx.sample("gravel"))  # doctest: +SKIP
    >>> images = torch.rand(2, 1, 64, 64, requires_grad=True)  # doctest: +SKIP
    >>> loss(images).mean().backward()  # doctest: +SKIP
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
