"""In-place 2-D Fourier transforms of stacks of float32 planes, on OpenCV.

Forward transforms divide by the pixel count, so a spectrum holds Fourier coefficients, and
cropping or padding it resamples the plane without changing its amplitude. A real plane has a
half spectrum, laid out like `numpy.fft.rfft2`'s.
"""

import math

import cv2
import numpy as np
from numpy.typing import DTypeLike

from texturist.core.arrays import Array
from texturist.core.jit import kernel

_CACHE_LINE = 64


def planes(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> Array:
    """Zeroed planes whose rows are aligned and lie an odd number of cache lines apart.

    With a power-of-two stride a whole column falls into one cache set, and an FFT takes twice
    as long. There is always some padding, so kernels see one array type and compile once.
    """
    *leading, width = shape
    stride = (width * np.dtype(dtype).itemsize // _CACHE_LINE + 1 | 1) * _CACHE_LINE
    size = math.prod(leading) * stride
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(*leading, -1)[..., :width]


def half_spectra(shape: tuple[int, ...]) -> Array:
    """Zeroed half spectra for real planes of this shape."""
    return planes((*shape[:-1], shape[-1] // 2 + 1), np.complex64)


def real_planes(spectra: Array, width: int) -> Array:
    """Real planes in the memory of these half spectra, for transforms in place."""
    return spectra.view(np.float32)[..., 1 : width + 1]


def fast_length(length: int) -> int:
    """The first even length from `length` up that has only small prime factors."""
    return 2 * cv2.getOptimalDFTSize((length + 1) // 2)


def forward(stack: Array) -> None:
    """Replace complex planes (P, H, W) by their spectra."""
    for plane in stack[..., None].view(np.float32):
        cv2.dft(plane, plane, cv2.DFT_SCALE)


def inverse(stack: Array) -> None:
    """Replace spectra (P, H, W) by their complex planes."""
    for plane in stack[..., None].view(np.float32):
        cv2.dft(plane, plane, cv2.DFT_INVERSE)


def forward_real(stack: Array, spectra: Array) -> None:
    """Write the half spectra of real planes (P, H, W) into `spectra` (P, H, W // 2 + 1)."""
    width = stack.shape[-1]
    for plane, packed in zip(stack, real_planes(spectra, width), strict=True):
        cv2.dft(plane, packed, cv2.DFT_SCALE)
    _unpack_edges(spectra.view(np.float32), width)


def inverse_real(spectra: Array, stack: Array) -> None:
    """Write the real planes of half spectra into `stack`. This overwrites `spectra`."""
    width = stack.shape[-1]
    _pack_edges(spectra.view(np.float32), width)
    for plane, packed in zip(stack, real_planes(spectra, width), strict=True):
        cv2.dft(packed, plane, cv2.DFT_INVERSE | cv2.DFT_REAL_OUTPUT)


# OpenCV's packed ("CCS") spectrum is a half spectrum shifted left by one float, except for its
# first and Nyquist columns. Those are conjugate-symmetric, and each is stored down one column of
# floats as re(0), re(1), im(1), re(2), im(2), ...


@kernel
def _unpack_edges(floats: Array, width: int) -> None:
    height = floats.shape[1]
    packed = np.zeros(height + 2, np.float32)
    for p in range(floats.shape[0]):
        for edge in range(2 - width % 2):
            real, imaginary, stored = edge * width, edge * width + 1, width if edge else 1
            for y in range(height):
                packed[y + 1 if y else 0] = floats[p, y, stored]
            for y in range(height // 2 + 1):
                floats[p, y, real] = floats[p, -y, real] = packed[2 * y]
                floats[p, y, imaginary] = packed[2 * y + 1]
                floats[p, -y, imaginary] = -packed[2 * y + 1]


@kernel
def _pack_edges(floats: Array, width: int) -> None:
    height = floats.shape[1]
    packed = np.zeros(height + 2, np.float32)
    for p in range(floats.shape[0]):
        for edge in range(2 - width % 2):
            real, imaginary, stored = edge * width, edge * width + 1, width if edge else 1
            for y in range(height // 2 + 1):
                packed[2 * y], packed[2 * y + 1] = floats[p, y, real], floats[p, y, imaginary]
            for y in range(height):
                floats[p, y, stored] = packed[y + 1 if y else 0]
