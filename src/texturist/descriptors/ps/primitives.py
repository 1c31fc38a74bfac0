"""The few operations on whole planes that the model and its synthesis are built from.

Those use only this class and `xp`, its array module, so supporting another device takes only
another version of these methods. Stacks have the shape (batch, planes, rows, columns).
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array
from texturist.core.threads import run_each
from texturist.descriptors.ps import kernels, products
from texturist.filters import spectral

# From this many pixels, a plane is worked on alone, so that it stays in the core's cache.
_LARGE_PLANE = 2**15
# From this many values, a stack is worth sharing among threads.
_THREADED_VALUES = 3 * 2**18


class Primitives:
    """Transforms, pointwise steps and matrix products on the CPU."""

    xp: Any = np

    def planes(self, shape: tuple[int, ...], dtype: Any = np.float32) -> Array:
        return fft.planes(shape, dtype)

    def half_spectra(self, shape: tuple[int, ...]) -> Array:
        return fft.half_spectra(shape)

    def planes_with_spectra(self, shape: tuple[int, ...]) -> tuple[Array, Array]:
        """Real planes and their half spectra. Writing to either may overwrite the other."""
        spectra = fft.half_spectra(shape)
        return fft.real_planes(spectra, shape[-1]), spectra

    def to_host(self, array: Array) -> Array:
        return array

    def summing(self, places: Array, length: int) -> Callable[[Array], Array]:
        """A function that sums (batch, places) into (batch, length), by these places."""
        return lambda values: np.array([np.bincount(places, row, length) for row in values])

    def forward_real(self, stack: Array, spectra: Array) -> None:
        _by_planes(stack, lambda part: fft.forward_real(stack[part], spectra[part]))

    def inverse_real(self, spectra: Array, stack: Array) -> None:
        """Overwrites `spectra`."""
        _by_planes(stack, lambda part: fft.inverse_real(spectra[part], stack[part]))

    def select(self, spectra: Array, mask: Array, gain: float, out: Array) -> None:
        """Each channel's half spectrum through one mask, on `out`'s grid."""
        for image, channel in _pairs(*spectra.shape[:2]):
            part = image, slice(channel, channel + 1)
            spectral.select(spectra[image, channel], mask, np.complex64(gain), out[part])

    def add_selected(self, gradient: Array, mask: Array, gain: float, spectra: Array) -> None:
        """The adjoint of `select`, added to `spectra`."""
        for image, channel in _pairs(*spectra.shape[:2]):
            part = image, slice(channel, channel + 1)
            spectral.add_selected(gradient[part], mask, np.complex64(gain), spectra[image, channel])

    def complex_bands(self, spectra: Array, masks: Array, gain: complex, out: Array) -> None:
        """Each channel's complex band for each mask, as planes on `out`'s grid."""
        factor, count = np.complex64(gain), len(masks)

        def work(part: tuple[int, slice]) -> None:
            channel, first = divmod(part[1].start, count)
            bands = out[part]
            chosen = masks[first : first + len(bands)]
            spectral.select_analytic(spectra[part[0], channel], chosen, factor, bands)
            fft.inverse(bands)

        _by_planes(out, work, count)

    def add_complex_bands(self, bands: Array, masks: Array, gain: complex, spectra: Array) -> None:
        """The adjoint of `complex_bands`, added to `spectra`. Overwrites `bands`."""
        factor, count = np.complex64(gain), len(masks)
        _by_planes(bands, lambda part: fft.forward(bands[part]))

        def work(index: tuple[int, int]) -> None:
            image, channel = index
            own = bands[image, channel * count : (channel + 1) * count]
            spectral.add_analytic(own, masks, factor, spectra[image, channel])

        run_each(work, _pairs(*spectra.shape[:2]), _is_large(bands))

    def magnitudes(self, bands: Array, out: Array) -> None:
        _by_planes(bands, lambda part: kernels.magnitudes(bands[part], out[part]))

    def mean_magnitudes(self, bands: Array) -> Array:
        means = np.empty(bands.shape[:2], np.float32)
        _by_planes(bands, lambda part: kernels.mean_magnitudes(bands[part], means[part]))
        return means

    def band_products(self, bands: Array, own: int, means: Array) -> tuple[Array, Array]:
        """Mean products of the magnitudes and of the phases, as laid out in `products`."""
        batch, count, height, width = bands.shape
        strips = _strips(*bands.shape[2:])
        magnitudes = np.zeros((len(strips), batch, count, own + 1))
        phases = np.zeros((len(strips), batch, 2 * count - own, own + 1))

        def work(index: tuple[int, int]) -> None:
            image, rows = index[1], strips[index[0]]
            part = bands[image, :, rows]
            products.sum_products(part, own, means[image], magnitudes[index], phases[index])

        run_each(work, _pairs(len(strips), batch), _is_large(bands))
        return magnitudes.sum(0) / (height * width), phases.sum(0) / (height * width)

    def spread_band_products(
        self, bands: Array, own: int, means: Array, weights: tuple[Array, Array], extra: Array
    ) -> None:
        """The adjoint of `band_products`, in place, with `extra` added on the own magnitudes."""
        strips = _strips(*bands.shape[2:])
        magnitudes, phases = (table.astype(np.float32) for table in weights)

        def work(index: tuple[int, int]) -> None:
            image, part = index[1], (index[1], slice(None), strips[index[0]])
            products.spread_products(
                bands[part], own, means[image], magnitudes[image], phases[image], extra[part]
            )

        run_each(work, _pairs(len(strips), len(bands)), _is_large(bands))

    def moments(self, field: Array) -> Array:
        """(batch, C, 3 + C): mean, third and fourth central moment, lower covariance matrix."""
        batch, channels = field.shape[:2]
        out = np.zeros((batch, channels, 3 + channels))
        for image in range(batch):
            kernels.moments(field[image], out[image])
        return out

    def polynomial(self, field: Array, means: Array, terms: Array, out: Array) -> None:
        """With d = field - means, `out[c] = t0 + t1 d[c]² + t2 d[c]³ + t[3:] @ d`."""
        means, terms = means.astype(np.float32), terms.astype(np.float32)
        for image in range(len(field)):
            kernels.polynomial(field[image], means[image], terms[image], out[image])

    def mix(self, field: Array, matrices: Array, out: Array, add: bool = False) -> None:
        """Each image's channels through its matrix, written or added to `out`."""
        matrices = np.ascontiguousarray(matrices, np.float32)
        for image in range(len(field)):
            kernels.add_mixed(field[image], matrices[image], np.float32(add), out[image])

    def project_power(self, spectra: Array, basis: Array) -> Array:
        """`basis @ |spectra|²` for every plane."""
        out = np.zeros((*spectra.shape[:2], len(basis), spectra.shape[-1]), np.float32)
        _by_planes(spectra, lambda part: kernels.project_power(spectra[part], basis, out[part]))
        return out

    def weigh_spectra(self, spectra: Array, basis: Array, columns: Array) -> None:
        """`spectra *= basis.T @ columns` for every plane."""
        columns = columns.astype(np.float32)
        _by_planes(spectra, lambda part: kernels.weigh_spectra(spectra[part], basis, columns[part]))


def _is_large(stack: Array) -> bool:
    return stack.size >= _THREADED_VALUES


def _by_planes(
    stack: Array, work: Callable[[tuple[int, slice]], None], group: int | None = None
) -> None:
    """Run `work` on (image, planes): large planes singly, small ones a `group` at a time."""
    run_each(work, _plane_runs(stack.shape, group), _is_large(stack))


# These depend on shapes alone, and are asked for a hundred times a step.


@lru_cache(maxsize=256)
def _plane_runs(shape: tuple[int, ...], group: int | None) -> list[tuple[int, slice]]:
    batch, count, height, width = shape
    step = 1 if height * width >= _LARGE_PLANE else group or count
    return [(image, slice(p, p + step)) for image in range(batch) for p in range(0, count, step)]


@lru_cache(maxsize=256)
def _strips(height: int, width: int) -> list[slice]:
    count = max(1, min(height // 8, height * width // _LARGE_PLANE))
    return [slice(height * i // count, height * (i + 1) // count) for i in range(count)]


@lru_cache(maxsize=256)
def _pairs(first: int, second: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(first) for j in range(second)]
