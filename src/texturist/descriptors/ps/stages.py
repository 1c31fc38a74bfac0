"""The parts of the model that turn planes into raw moments, each with its adjoint.

A stage's `forward` writes its tables of moments and keeps the planes they came from. Its
`backward` takes a weight for each moment and adds the weighted sum's gradient to the image's
spectrum, overwriting those planes. Gradients are per unit area: a change `dx` in a plane changes
the sum by `mean(gradient * dx)`, whatever grid the plane is sampled on.
"""

from functools import cached_property, lru_cache

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.descriptors.lags import lags
from texturist.descriptors.ps.layout import COVARIANCE, FOURTH, MEAN, THIRD, Key
from texturist.descriptors.ps.primitives import Primitives

Tables = dict[Key, Array]


def moments_gradient(
    ops: Primitives, field: Array, moments: Array, weights: Array, out: Array
) -> None:
    """Write the gradient of `sum(weights * ops.moments(field))` into `out`."""
    variance = moments[..., COVARIANCE:].diagonal(0, 1, 2)
    terms = ops.xp.empty_like(weights)
    terms[..., 1], terms[..., 2] = 3 * weights[..., THIRD], 4 * weights[..., FOURTH]
    # The constant takes out what a change of the mean does to the central moments.
    terms[..., 0] = (
        weights[..., MEAN] - terms[..., 1] * variance - terms[..., 2] * moments[..., THIRD]
    )
    terms[..., COVARIANCE:] = weights[..., COVARIANCE:] + weights[..., COVARIANCE:].swapaxes(1, 2)
    ops.polynomial(field, moments[..., MEAN], terms, out)


class Autocorrelation:
    """The central lags of a circular autocorrelation, from the power spectrum.

    A lag is `step` pixels of the image. Since it is evaluated as a sum of cosines, it need not be
    a whole pixel of the planes' own grid, and so means the same distance at every image size.
    """

    def __init__(self, ops: Primitives, shape: Shape, grid: Shape, step: int, width: int) -> None:
        self._ops = ops
        tables = _lag_tables(shape, grid, step, width)
        self._rows, self._columns, self._undoubled, self._pairs = map(ops.xp.asarray, tables)

    def forward(self, spectra: Array) -> Array:
        products = self._ops.project_power(spectra, self._rows) @ self._columns.T
        moments: Array = products.reshape(*spectra.shape[:2], -1) @ self._pairs
        return moments

    def backward(self, spectra: Array, weights: Array) -> None:
        """Turn `spectra` into the gradient's."""
        width = len(self._rows)
        products = (2 * weights @ self._pairs.T).reshape(*spectra.shape[:2], width, width)
        self._ops.weigh_spectra(spectra, self._rows, products @ self._undoubled)


@lru_cache(maxsize=32)
def _lag_tables(shape: Shape, grid: Shape, step: int, width: int) -> tuple[Array, ...]:
    """The tables that turn a half power spectrum into autocorrelations.

    They are the sinusoids along the rows, those along the columns with and without the factor of 2
    for mirrored frequencies, and the matrix that combines their products into each lag.
    """
    reach = width // 2
    rows = _waves(np.fft.fftfreq(grid[0], 1 / grid[0]), grid[0], step / shape[0], reach)
    columns = _waves(np.arange(grid[1] // 2 + 1), grid[1], step / shape[1], reach)
    doubled = columns.copy()
    doubled[:, 1 : (grid[1] + 1) // 2] *= 2  # these stand for their mirror images too
    pairs = np.zeros((width, width, len(lags(width))))
    for lag, (r, c) in enumerate(lags(width)):  # cos(a + b) = cos a cos b - sin a sin b
        pairs[abs(r), abs(c), lag] = 1
        pairs[reach + abs(r), reach + abs(c), lag] -= np.sign(r * c)
    return rows.astype(np.float32), doubled, columns, pairs.reshape(width * width, -1)


def _waves(cycles: Array, length: int, lag: float, reach: int) -> Array:
    """Cosines at 0 to `reach` lags, then sines at 1 to `reach`, of each frequency."""
    angles = 2 * np.pi * lag * np.arange(reach + 1)[:, None] * cycles
    sines = np.sin(angles[1:]) * (2 * np.abs(cycles) != length)  # Nyquist has no sign
    return np.concatenate([np.cos(angles), sines])


class FilteredMoments:
    """Covariance, third and fourth moments of the channels after one real filter."""

    def __init__(
        self, ops: Primitives, key: Key, shape: tuple[int, ...], mask: Array, gain: float
    ) -> None:
        self._ops, self._key, self._mask, self._gain = ops, key, mask, gain
        self._field, self._spectra = ops.planes_with_spectra(shape)

    @cached_property
    def _gradient(self) -> Array:
        return self._ops.planes(self._field.shape)

    def forward(self, image: Array, tables: Tables) -> None:
        self._ops.select(image, self._mask, self._gain, self._spectra)
        self._ops.inverse_real(self._spectra, self._field)
        tables[self._key] = self._ops.moments(self._field)

    def backward(self, tables: Tables, weights: Tables, image: Array) -> None:
        ops, key = self._ops, self._key
        moments_gradient(ops, self._field, tables[key], weights[key], self._gradient)
        ops.forward_real(self._gradient, self._spectra)
        ops.add_selected(self._spectra, self._mask, self._gain, image)


class FilteredLags:
    """The autocorrelation of each channel after one real filter."""

    def __init__(
        self,
        ops: Primitives,
        key: Key,
        shape: tuple[int, ...],
        mask: Array,
        gain: float,
        autocorrelation: Autocorrelation,
    ) -> None:
        self._ops, self._key, self._mask, self._gain = ops, key, mask, gain
        self._autocorrelation = autocorrelation
        self._spectra = ops.half_spectra(shape)

    def forward(self, image: Array, tables: Tables) -> None:
        self._ops.select(image, self._mask, self._gain, self._spectra)
        tables[self._key] = self._autocorrelation.forward(self._spectra)

    def backward(self, tables: Tables, weights: Tables, image: Array) -> None:
        self._autocorrelation.backward(self._spectra, weights[self._key])
        self._ops.add_selected(self._spectra, self._mask, self._gain, image)


class BandMoments:
    """The moments of one scale's complex bands.

    They are the autocorrelations of the magnitudes, and the bands' products with each other and
    with their parents. The parents are the next coarser bands, sampled on the same grid.
    """

    def __init__(
        self,
        ops: Primitives,
        scale: int,
        shape: tuple[int, ...],
        filters: list[tuple[Array, complex]],
        autocorrelation: Autocorrelation,
    ) -> None:
        """`filters` has the masks and gain of the bands, then of their parents if any."""
        self._ops, self._scale, self._autocorrelation = ops, scale, autocorrelation
        batch, channels, *grid = shape
        self._own = own = channels * len(filters[0][0])
        self._bands = ops.planes((batch, own * len(filters), *grid), ops.xp.complex64)
        self.bands = self._bands[:, :own]
        self._filters = [
            (masks, gain, self._bands[:, i * own : (i + 1) * own])
            for i, (masks, gain) in enumerate(filters)
        ]
        self._magnitudes, self._spectra = ops.planes_with_spectra((batch, own, *grid))
        self._means = ops.xp.zeros(self._bands.shape[:2], ops.xp.float32)

    def forward(self, image: Array, tables: Tables) -> None:
        ops, own, scale = self._ops, self._own, self._scale
        for masks, gain, bands in self._filters:
            ops.complex_bands(image, masks, gain, bands)
        ops.magnitudes(self.bands, self._magnitudes)
        ops.forward_real(self._magnitudes, self._spectra)
        # The zero frequency is the mean: read it off, then clear it to centre the magnitudes.
        self._means[:, :own] = self._spectra[..., 0, 0].real
        self._spectra[..., 0, 0] = 0
        for _, _, parents in self._filters[1:]:
            self._means[:, own:] = ops.mean_magnitudes(parents)
        tables["magnitude_lags", scale] = self._autocorrelation.forward(self._spectra)
        products = ops.band_products(self._bands, own, self._means)
        tables["magnitudes", scale], tables["phases", scale] = products

    def backward(self, tables: Tables, weights: Tables, image: Array) -> None:
        ops, scale = self._ops, self._scale
        self._autocorrelation.backward(self._spectra, weights["magnitude_lags", scale])
        ops.inverse_real(self._spectra, self._magnitudes)
        by_products = weights["magnitudes", scale], weights["phases", scale]
        ops.spread_band_products(self._bands, self._own, self._means, by_products, self._magnitudes)
        for masks, gain, bands in self._filters:
            ops.add_complex_bands(bands, masks, gain, image)
