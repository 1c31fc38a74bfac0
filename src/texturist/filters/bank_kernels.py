"""The kernels of the published filter banks.

Unless a bank says otherwise, each kernel sums to zero and its absolute values sum to one. All the
rotations of a kernel are divided by the same number, so theirs sum to about one.
"""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.registry import Option
from texturist.filters.banks import LARGEST_RADIUS, FilterBank

Scales = Annotated[int, Option("Number of scales.", 1, 8)]
Orientations = Annotated[int, Option("Number of orientations at each scale.", 2, 16)]
Wavelength = Annotated[float, Option("The finest wavelength, in pixels.", 2, 64)]
Ratio = Annotated[
    float, Option("The ratio of each scale's wavelength to the previous one's.", 1.1, 4)
]

ROOT_TWO = math.sqrt(2)
_OXFORD_RADIUS = 24  # Leung-Malik and MR8 are defined on 49x49 pixels

# A Gabor's sigma, in wavelengths, that gives it a bandwidth of one octave at half height.
_GABOR_SIGMA = 3 * math.sqrt(math.log(2) / 2) / math.pi


def gaussian_derivatives(*, scales: Scales = 3, orientations: Orientations = 8) -> FilterBank:
    """First derivatives of a Gaussian. Sigma starts at 1 pixel and doubles with each scale."""
    radius = 4 * 2 ** (scales - 1)
    kernels = {
        f"scale{s}.deg{angle:.0f}": _oriented(radius, 2**s, 1, angle, 1)
        for s in range(scales)
        for angle in _angles(orientations)
    }
    return _bank("gaussian-derivatives", kernels)


def difference_of_gaussians(*, scales: Scales = 4) -> FilterBank:
    """A Gaussian minus one that is 1.6 times as wide. Sigma starts at 1 pixel and doubles.

    Source: Marr and Hildreth (1980).
    """
    radius = 6 * 2 ** (scales - 1)
    kernels = {f"scale{s}": _spot(radius, {2**s: 1, 1.6 * 2**s: -1}) for s in range(scales)}
    return _bank("difference-of-gaussians", kernels)


def laplacian_of_gaussians(*, scales: Scales = 4) -> FilterBank:
    """The Laplacian of a Gaussian. Sigma starts at 1 pixel and doubles with each scale."""
    radius = 5 * 2 ** (scales - 1)
    kernels = {f"scale{s}": _laplacian(radius, 2**s) for s in range(scales)}
    return _bank("laplacian-of-gaussians", kernels)


def spots_and_bars(*, scales: Scales = 3, orientations: Orientations = 6) -> FilterBank:
    """Two kinds of spot and an oriented bar at each scale, all made of weighted Gaussians.

    One spot is the sum of three concentric Gaussians, and the other of two. A bar is the sum of
    three elongated Gaussians side by side. Sizes double with each scale.

    Source: Malik and Perona (1990). The sizes are our own choice.
    """
    radius, kernels = 7 * 2 ** (scales - 1), {}
    for s in range(scales):
        size = 2**s
        kernels[f"scale{s}.ring"] = _spot(radius, {0.62 * size: 1, size: -2, 1.6 * size: 1})
        kernels[f"scale{s}.spot"] = _spot(radius, {0.71 * size: 1, 1.14 * size: -1})
        for angle in _angles(orientations):
            along, across = (axis / size for axis in _axes(radius, angle))
            profile = 2 * _bell(across) - _bell(across - 1) - _bell(across + 1)
            kernels[f"scale{s}.bar.deg{angle:.0f}"] = _balanced(_bell(along / 2) * profile)
    return _bank("spots-and-bars", kernels)


def leung_malik() -> FilterBank:
    """The 48 filters of Leung and Malik, each of 49x49 pixels.

    There are 36 edge and bar filters, three times as long as wide, at three scales and six
    orientations. The others are eight Laplacians of Gaussians and four Gaussians that sum to one.

    Source: Leung and Malik (2001), at the larger of the two usual sets of scales.
    """
    sigmas = [ROOT_TWO**power for power in range(1, 5)]
    kernels = _edges_and_bars(sigmas[:3])
    for s, sigma in enumerate([*sigmas, *(3 * sigma for sigma in sigmas)]):
        kernels[f"laplacian.scale{s}"] = _laplacian(_OXFORD_RADIUS, sigma)
    for s, sigma in enumerate(sigmas):
        kernels[f"gaussian.scale{s}"] = _gaussian(_OXFORD_RADIUS, sigma)
    return _bank("leung-malik", kernels)


def mr8() -> FilterBank:
    """The maximum-response bank, which gives eight rotation-invariant responses from 38 filters.

    Six responses are the largest absolute value over six orientations, for an edge and a bar filter
    at three scales. The other two are a Gaussian and its Laplacian, with a sigma of 10 pixels.

    Source: Varma and Zisserman (2005).
    """
    oriented = _edges_and_bars([1, 2, 4])
    round_ones = [_gaussian(_OXFORD_RADIUS, 10), _laplacian(_OXFORD_RADIUS, 10)]
    names = (
        *dict.fromkeys(name.partition(".deg")[0] for name in oriented),
        "gaussian",
        "laplacian",
    )
    pools = (*(tuple(range(first, first + 6)) for first in range(0, 36, 6)), (36,), (37,))
    return FilterBank("mr8", np.array([*oriented.values(), *round_ones]), names, pools)


def gabor(
    *,
    scales: Scales = 5,
    orientations: Orientations = 8,
    wavelength: Wavelength = 4.0,
    ratio: Ratio = ROOT_TWO,
) -> FilterBank:
    """Pairs of even (cosine) and odd (sine) Gabor filters, with a bandwidth of one octave.

    The envelope is an isotropic Gaussian that sums to one.

    Source: Daugman (1985). The kernels are those of scikit-image's `gabor_kernel`.
    """
    wavelengths = [wavelength * ratio**s for s in range(scales)]
    radius, kernels = math.ceil(4.4 * _GABOR_SIGMA * wavelengths[-1]), {}
    for s, length in enumerate(wavelengths):
        envelope = _gaussian(radius, _GABOR_SIGMA * length)
        for angle in _angles(orientations):
            phase = 2 * np.pi * _axes(radius, angle)[1] / length
            kernels[f"scale{s}.deg{angle:.0f}.even"] = np.float32(envelope * np.cos(phase))
            kernels[f"scale{s}.deg{angle:.0f}.odd"] = np.float32(envelope * np.sin(phase))
    return _bank("gabor", kernels)


def _bank(name: str, kernels: Mapping[str, object]) -> FilterBank:
    return FilterBank(name, np.array(list(kernels.values())), tuple(kernels))


def _angles(count: int) -> list[float]:
    return [180 * index / count for index in range(count)]


def _axes(radius: int, degrees: float) -> tuple[Array, Array]:
    """Each pixel's coordinate along a direction, and across it."""
    if radius > LARGEST_RADIUS:
        raise TexturistError(
            f"The kernels would be {2 * radius + 1} pixels wide, over the limit of "
            f"{2 * LARGEST_RADIUS + 1}. Use fewer scales, or reduce the image."
        )
    down, right = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return right * cosine - down * sine, right * sine + down * cosine


def _bell(x: Array) -> Array:
    bell: Array = np.exp(-x * x / 2)
    return bell


def _balanced(kernel: Array) -> Array:
    kernel = kernel - kernel.mean()
    balanced: Array = kernel / abs(kernel).sum()
    return balanced


def _gaussian(radius: int, sigma: float) -> Array:
    bell = _bell(np.hypot(*_axes(radius, 0)) / sigma)
    gaussian: Array = bell / bell.sum()
    return gaussian


def _spot(radius: int, weights: Mapping[float, int]) -> Array:
    return _balanced(np.sum([w * _gaussian(radius, sigma) for sigma, w in weights.items()], 0))


def _laplacian(radius: int, sigma: float) -> Array:
    distance = np.hypot(*_axes(radius, 0)) / sigma
    return _balanced((distance**2 - 2) * _bell(distance))


def _oriented(radius: int, sigma: float, elongation: float, degrees: float, order: int) -> Array:
    """The first or second derivative of a Gaussian, across its length."""

    def at(angle: float) -> Array:
        along, across = (axis / sigma for axis in _axes(radius, angle))
        kernel = (
            (-across if order == 1 else across**2 - 1) * _bell(across) * _bell(along / elongation)
        )
        return np.asarray(kernel - kernel.mean())

    # Every angle is divided by the norm at 25 degrees, away from the grid's axes. Dividing each by
    # its own norm would make a narrow kernel up to a sixth stronger along the axes.
    return np.asarray(at(degrees) / abs(at(25)).sum())


def _edges_and_bars(sigmas: list[float]) -> dict[str, Array]:
    return {
        f"{kind}.scale{s}.deg{angle:.0f}": _oriented(_OXFORD_RADIUS, sigma, 3, angle, order)
        for order, kind in enumerate(("edge", "bar"), 1)
        for s, sigma in enumerate(sigmas)
        for angle in _angles(6)
    }
