"""The Portilla-Simoncelli statistics of a batch of images, and their analytic gradient."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.fft import fast_length
from texturist.descriptors.ps.layout import COVARIANCE, MEAN, Settings, layout_of
from texturist.descriptors.ps.primitives import Primitives
from texturist.descriptors.ps.stages import (
    Autocorrelation,
    BandMoments,
    FilteredLags,
    FilteredMoments,
    Tables,
    moments_gradient,
)
from texturist.filters.masks import level_shape, steerable_masks

# Added to a variance before dividing by it. It lies above float32's rounding noise and below
# that of 16-bit quantisation, so an empty band has correlations of 0 and others are untouched.
VARIANCE_FLOOR = 1e-13


Stage = BandMoments | FilteredLags | FilteredMoments


class Model:
    """Buffers and filters for a batch of images of one shape. Not safe to share between threads.

    Write the images into `images` and call `forward`; `backward` may then be called once.

    Parameters
    ----------
    shape
        (batch, channels, rows, columns).
    basis
        (batch, channels, channels): from the images' channels to the ones that are filtered.
    """

    def __init__(
        self, ops: Primitives, shape: tuple[int, ...], settings: Settings, basis: Array
    ) -> None:
        xp = ops.xp
        self.ops = ops
        self.layout = layout = layout_of(settings, shape[1])
        self.images = ops.planes(shape)
        self.basis = xp.asarray(basis)
        self._colour = shape[1] > 1
        self._scratch, self._spectra = ops.planes_with_spectra(shape)
        self._channels = ops.planes(shape) if self._colour else self._scratch
        self._gradient = ops.planes(shape)
        self._stages: list[Stage] = []
        self._tables: Tables = {}
        self._moment, self._first, self._second, self._power = (
            xp.asarray(column)
            for column in (layout.moment, layout.first, layout.second, layout.power)
        )
        pixels = shape[2] * shape[3]
        self._pixels, self._unbiased = pixels, pixels / (pixels - 1)
        self._planes = xp.arange(shape[0])[:, None], xp.arange(shape[1])

    def forward(self, keep: bool = True) -> Array:
        """The raw moments (batch, moments) of `images`.

        Without `keep`, each stage's planes are freed as soon as it is done, and there is no
        `backward`.
        """
        ops, tables, xp = self.ops, self._tables, self.ops.xp
        tables["pixels", 0] = ops.moments(self.images)
        flat = self.images.reshape(*self.images.shape[:2], -1)
        self._extremes = flat.argmin(-1), flat.argmax(-1)
        tables["extremes", 0] = xp.stack([flat[*self._planes, at] for at in self._extremes], -1)
        # Centred first, so that the mean's rounding error does not spread over the spectrum.
        linear = xp.zeros_like(tables["pixels", 0])
        linear[..., COVARIANCE:] = self.basis
        ops.polynomial(self.images, tables["pixels", 0][..., MEAN], linear, self._channels)
        if self._colour:
            tables["opponents", 0] = ops.moments(self._channels)
        ops.forward_real(self._channels, self._spectra)
        self._spectra[..., 0, 0] = 0
        stages = self._stages or _stages(ops, self.images.shape, self.layout.settings)
        if keep:
            self._stages = stages = list(stages)
        for stage in stages:
            stage.forward(self._spectra, tables)
            del stage
        moments: Array = xp.concatenate(
            [tables[key].reshape(len(flat), -1) for key in self.layout.slots], 1
        )
        self._table(moments, ("pixels", 0))[..., COVARIANCE:] *= self._unbiased
        return moments

    @property
    def bands(self) -> list[Array]:
        """After a kept `forward`, each scale's complex bands: (batch, bands, rows, columns)."""
        return [stage.bands for stage in self._stages if isinstance(stage, BandMoments)]

    def backward(self, weights: Array) -> Array:
        """The gradient of `sum(weights * moments)` by the images, times their pixel count."""
        ops, tables, gradient = self.ops, self._tables, self._gradient
        weights = ops.xp.copy(weights)
        by = {key: self._table(weights, key) for key in self.layout.slots}
        by["pixels", 0][..., COVARIANCE:] *= self._unbiased
        self._spectra[...] = 0
        for stage in self._stages:
            stage.backward(tables, by, self._spectra)
        self._spectra[..., 0, 0] = 0
        ops.inverse_real(self._spectra, self._scratch)
        if self._colour:
            key = "opponents", 0
            moments_gradient(ops, self._channels, tables[key], by[key], gradient)
            self._scratch += gradient
        moments_gradient(ops, self.images, tables["pixels", 0], by["pixels", 0], gradient)
        ops.mix(self._scratch, self.basis.swapaxes(1, 2), gradient, add=True)
        for end, at in enumerate(self._extremes):
            place = *self._planes, at // gradient.shape[-1], at % gradient.shape[-1]
            gradient[place] += self._pixels * by["extremes", 0][..., end]
        return gradient

    def statistics(self, moments: Array, floor: Array | float = VARIANCE_FLOOR) -> Array:
        """The named statistics (batch, statistics) that raw moments stand for."""
        first, second = self._variances(moments, floor)
        values: Array = moments[:, self._moment] * (first * second) ** -self._power
        return values

    def moment_weights(self, moments: Array, weights: Array, floor: Array | float) -> Array:
        """Chain a gradient by the statistics back to the raw moments."""
        xp = self.ops.xp
        first, second = self._variances(moments, floor)
        by_moment = weights * (first * second) ** -self._power
        by_log_variance = -self._power * by_moment * moments[:, self._moment]
        shares = xp.concatenate([by_moment, by_log_variance / first, by_log_variance / second], 1)
        return self._summed(shares)

    @cached_property
    def _summed(self) -> Callable[[Array], Array]:
        layout = self.layout
        places = np.concatenate([layout.moment, layout.first, layout.second])
        return self.ops.summing(places, max(span.stop for span in layout.spans.values()))

    def divisors(self, moments: Array) -> Array:
        """The smaller of the variances that each correlation, skew or kurtosis is divided by.

        It is infinite for the other statistics.
        """
        xp = self.ops.xp
        smaller = xp.minimum(*self._variances(moments, 0))
        divisors: Array = xp.where(self._power > 0.25, smaller, xp.inf)
        return divisors

    def _variances(self, moments: Array, floor: Array | float) -> tuple[Array, Array]:
        return abs(moments[:, self._first]) + floor, abs(moments[:, self._second]) + floor

    def _table(self, vector: Array, key: tuple[str, int]) -> Array:
        return vector[:, self.layout.spans[key]].reshape(-1, *self.layout.slots[key].shape)


def _stages(ops: Primitives, shape: tuple[int, ...], settings: Settings) -> Iterator[Stage]:
    size = shape[2], shape[3]
    masks = steerable_masks(size, settings.scales, settings.orientations)
    # Each scale is four times the last in amplitude, as in Portilla and Simoncelli's pyramid.
    bands = [(ops.xp.asarray(mask), masks.phase * 4**s) for s, mask in enumerate(masks.bands)]
    yield FilteredMoments(ops, ("highpass", 0), shape, ops.xp.asarray(masks.highpass), 1)
    for scale, lowpass in enumerate(masks.lowpass):
        grid = _grid(size, scale, settings.scales)
        planes = *shape[:2], *grid
        lags = Autocorrelation(ops, size, grid, 2**scale, settings.width)
        # Rebuilding an image from this scale down passes it through the lowpass twice.
        rebuilt = ops.xp.asarray(lowpass * lowpass), 4**scale
        yield FilteredMoments(ops, ("lowpass", scale), planes, *rebuilt)
        yield FilteredLags(ops, ("lowpass_lags", scale), planes, *rebuilt, lags)
        if scale < settings.scales:
            yield BandMoments(ops, scale, planes, bands[scale : scale + 2], lags)


def _grid(shape: Shape, scale: int, scales: int) -> Shape:
    """Where a scale is sampled: halved exactly if the side allows it, else at a quick FFT size."""
    rows, columns = (
        side if whole % 2**scales == 0 else fast_length(side)
        for whole, side in zip(shape, level_shape(shape, scale), strict=True)
    )
    return rows, columns
