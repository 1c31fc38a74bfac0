"""Measuring one picture with the Portilla-Simoncelli model."""

import logging
import math
from typing import Annotated

import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.core.registry import Option
from texturist.descriptors.measurement import Measurement
from texturist.descriptors.ps import devices
from texturist.descriptors.ps.colour import decorrelating_basis
from texturist.descriptors.ps.devices import Device
from texturist.descriptors.ps.layout import COVARIANCE, Layout, Settings
from texturist.descriptors.ps.model import Model
from texturist.descriptors.ps.primitives import Primitives
from texturist.filters.bank_kernels import Orientations, Scales
from texturist.images.pixels import as_planes, to_grey
from texturist.images.region import Region
from texturist.images.validation import resized

Width = Annotated[
    int, Option("The autocorrelation window's side, in pixels. It must be odd.", 3, 31)
]
Grey = Annotated[bool, Option("Use only the luma of a colour image.")]
WorkingSize = Annotated[
    int,
    Option("An image with more pixels than a square of this side is reduced first.", 16, 4096),
]


def ps(
    region: Region,
    *,
    scales: Scales = 4,
    orientations: Orientations = 4,
    width: Width = 7,
    grey: Grey = False,
    working_size: WorkingSize = 2048,
    device: Device = "cpu",
) -> Measurement:
    """Portilla and Simoncelli's joint statistics of a complex steerable pyramid.

    With the default options there are 710 for a grey image and 3405 for a colour one. A grey
    image's are in the same order as plenoptic's. The image wraps around. The groups are:

    pixels
        The mean, variance, skew, kurtosis, minimum and maximum of the pixels.
    lowpass_std, lowpass_skew, lowpass_kurtosis, lowpass_autocorrelation
        These statistics of the low-pass image at each scale.
    magnitude_std, magnitude_autocorrelation
        These statistics of each band's magnitude.
    cross_orientation
        The correlations between the magnitudes of one scale's bands.
    cross_scale_magnitude
        The correlations of magnitudes with those of the next coarser scale.
    cross_scale_phase
        The correlations of real parts with the next coarser bands, whose phase is doubled.
    highpass_variance
        The variance of the high-pass residual.
    cross_channel
        For colour, the correlations between the channels' bands and residuals.

    Source: Portilla and Simoncelli (2000), "A parametric texture model based on joint statistics of
    complex wavelet coefficients". Colour uses decorrelated luma, yellow-blue and red-green channels
    instead of the principal components of their colour model.
    """
    settings = Settings(scales, orientations, width)
    picture = prepare(region.rectangle(), settings, grey, working_size)
    layout, values = statistics_of(picture, settings, device)
    return Measurement(layout.names, values)


def prepare(picture: Picture, settings: Settings, grey: bool, working_size: int) -> Picture:
    """Convert a picture to grey if asked, check its size, and reduce it to the working size."""
    picture = to_grey(picture) if grey else picture
    height, width = picture.shape[:2]
    check_size("The image", (height, width), settings)
    most = min(height, width) // (4 << settings.scales)  # a thin image must keep enough rows
    if (factor := min(most, math.ceil(math.sqrt(height * width) / working_size))) > 1:
        picture = resized(picture, 1 / factor)
        logging.getLogger("texturist").warning(
            "The %dx%d image is reduced to %dx%d for its Portilla-Simoncelli statistics.",
            *(width, height, *picture.shape[1::-1]),
        )
    return picture


def check_size(subject: str, shape: Shape, settings: Settings) -> None:
    """Refuse an even `width`, or a size whose low-pass residual has a side under four pixels."""
    if settings.width % 2 == 0:
        raise TexturistError(f"width must be odd, not {settings.width}.")
    if min(shape) < (least := 4 << settings.scales):
        most = min(shape).bit_length() - 3
        remedy = f", or set scales to {most}" if most >= 1 else ""
        raise TexturistError(
            f"{subject} is {shape[1]}x{shape[0]} pixels, and {settings.scales} scales need "
            f"{least} pixels on each side. Use a larger one{remedy}."
        )


def statistics_of(
    picture: Picture, settings: Settings, device: str = "cpu"
) -> tuple[Layout, Array]:
    model = model_of(as_planes(picture), settings, device)
    return model.layout, model.ops.to_host(model.statistics(model.forward(keep=False)))[0]


def model_of(planes: Array, settings: Settings, device: str = "cpu") -> Model:
    """A model that holds these planes, and filters them in their own decorrelated channels."""
    ops = Primitives()
    if name := devices.tensor_device(device):
        from texturist.descriptors.ps.tensors import TensorPrimitives

        ops = TensorPrimitives(name)
    model = Model(ops, (1, *planes.shape), settings, np.eye(len(planes))[None])
    model.images[0] = ops.xp.asarray(planes)
    if len(planes) > 1:
        covariance = covariance_of(ops.to_host(ops.moments(model.images))[0])
        model.basis[0] = ops.xp.asarray(decorrelating_basis(covariance))
    return model


def covariance_of(moments: Array) -> Array:
    """The whole covariance matrix in one image's table of moments."""
    lower = moments[:, COVARIANCE:]
    whole: Array = lower + np.tril(lower, -1).T
    return whole
