"""The model's primitives on PyTorch's tensors, for a GPU. `Primitives` says what each one does.

None of them reads a value back or copies one from the host, so a step can be captured as a graph.
None adds by atomics, so a run can be repeated.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from texturist.core.arrays import Array
from texturist.descriptors.ps.primitives import Primitives

_TINY = 1e-30


class Namespace:
    """As much of NumPy's module as the model and the solver use, for tensors on one device."""

    def __init__(self, device: torch.device) -> None:
        self._device = device

    def __getattr__(self, name: str) -> Any:
        return getattr(torch, {"copy": "clone", "repeat": "repeat_interleave"}.get(name, name))

    def asarray(self, values: Any, dtype: Any = None) -> Any:
        if not isinstance(values, torch.Tensor):
            values = torch.from_numpy(np.array(values))
        return values.to(self._device, dtype)

    def astype(self, values: Any, dtype: Any) -> Any:
        return values.to(dtype)

    def zeros(self, shape: Any, dtype: Any = torch.float64) -> Any:
        return torch.zeros(shape, dtype=dtype, device=self._device)

    def ones(self, shape: Any, dtype: Any = torch.float64) -> Any:
        return torch.ones(shape, dtype=dtype, device=self._device)

    def eye(self, size: int) -> Any:
        return torch.eye(size, dtype=torch.float64, device=self._device)

    def arange(self, stop: int) -> Any:
        return torch.arange(stop, device=self._device)

    def nanmedian(self, values: Any, axis: int, keepdims: bool) -> Any:
        return torch.nanquantile(values, 0.5, axis, keepdims)  # nanmedian takes the lower of two


class TensorPrimitives(Primitives):
    def __init__(self, device: str | torch.device) -> None:
        self.device = torch.device(device)
        self.xp = Namespace(self.device)

    def planes(self, shape: tuple[int, ...], dtype: Any = torch.float32) -> Any:
        return self.xp.zeros(shape, dtype)

    def half_spectra(self, shape: tuple[int, ...]) -> Any:
        return self.planes((*shape[:-1], shape[-1] // 2 + 1), torch.complex64)

    def planes_with_spectra(self, shape: tuple[int, ...]) -> tuple[Any, Any]:
        return self.planes(shape), self.half_spectra(shape)

    def to_host(self, array: Any) -> Array:
        host: Array = array.cpu().numpy()
        return host

    def summing(self, places: Array, length: int) -> Callable[[Any], Any]:
        order, counts = np.argsort(places, kind="stable"), np.bincount(places, minlength=length)
        table = np.full((length, counts.max()), len(places))  # the padding picks a zero
        table[np.arange(counts.max()) < counts[:, None]] = order
        members = self.xp.asarray(table)
        return lambda values: torch.nn.functional.pad(values, (0, 1))[:, members].sum(2)

    def forward_real(self, stack: Any, spectra: Any) -> None:
        spectra.copy_(torch.fft.rfft2(stack, norm="forward"))

    def inverse_real(self, spectra: Any, stack: Any) -> None:
        stack.copy_(torch.fft.irfft2(spectra, stack.shape[2:], norm="forward"))

    def select(self, spectra: Any, mask: Any, gain: float, out: Any) -> None:
        _add_window(out.zero_(), _window(spectra, mask) * mask, gain)

    def add_selected(self, gradient: Any, mask: Any, gain: float, spectra: Any) -> None:
        _add_window(spectra, _window(gradient, mask) * mask, gain)

    def complex_bands(self, spectra: Any, masks: Any, gain: complex, out: Any) -> None:
        near = _window(spectra, masks)[:, :, None] * (2 * gain)
        # A band's negative columns hold the mirror image of what the mask passes with a minus.
        mirrored = (near * (-masks).relu() * (gain.conjugate() / gain)).conj().flip(-2, -1)
        whole = torch.zeros_like(out)
        _add_window(whole, (near * masks.relu()).flatten(1, 2))
        _add_window(
            whole[..., out.shape[-1] + 1 - masks.shape[-1] :], mirrored[..., :-1].flatten(1, 2)
        )
        out.copy_(torch.fft.ifft2(whole, norm="forward"))

    def add_complex_bands(self, bands: Any, masks: Any, gain: complex, spectra: Any) -> None:
        whole = torch.fft.fft2(bands, norm="forward").unflatten(1, (-1, len(masks)))
        negative = torch.cat(
            [whole[..., whole.shape[-1] + 1 - masks.shape[-1] :], whole[..., :1]], -1
        )
        mirrored = _window(negative, masks).flip(-2, -1).conj()
        _add_window(spectra, (_window(whole, masks) * masks.relu()).sum(2), gain.conjugate())
        _add_window(spectra, (mirrored * (-masks).relu()).sum(2), gain)

    def magnitudes(self, bands: Any, out: Any) -> None:
        out.copy_(bands.abs())

    def mean_magnitudes(self, bands: Any) -> Any:
        return bands.abs().mean((2, 3))

    def band_products(self, bands: Any, own: int, means: Any) -> tuple[Any, Any]:
        def table(features: Any) -> Any:
            squares = (features * features).sum(2, keepdim=True)
            return (
                torch.cat([features @ features[:, :own].mT, squares], 2).double()
                / features.shape[2]
            )

        _, magnitudes, phases = _features(bands, own, means)
        return table(magnitudes), table(phases)

    def spread_band_products(
        self, bands: Any, own: int, means: Any, weights: tuple[Any, Any], extra: Any
    ) -> None:
        def gradient(features: Any, table: Any) -> Any:
            lower = torch.nn.functional.pad(table[..., :own], (0, table.shape[1] - own)).tril(-1)
            return (lower + lower.mT + torch.diag_embed(2 * table[..., own])).float() @ features

        units, magnitudes, phases = _features(bands, own, means)
        radial, by_phase = gradient(magnitudes, weights[0]), gradient(phases, weights[1])
        count = bands.shape[1]
        mine = units[:, :own] * (radial[:, :own] + extra.flatten(2)) + by_phase[:, :own]
        bands[:, :own] = mine.unflatten(2, bands.shape[2:])
        if count > own:  # see `pointwise.parent_gradient`
            units = units[:, own:]
            polar = (
                torch.complex(by_phase[:, own:count], by_phase[:, count:]) * (units * units).conj()
            )
            theirs = units * torch.complex(radial[:, own:] + polar.real, 2 * polar.imag)
            bands[:, own:] = theirs.unflatten(2, bands.shape[2:])

    def moments(self, field: Any) -> Any:
        flat = field.flatten(2)
        means = flat.mean(2, dtype=torch.float64)
        centred = flat - means.float()[..., None]
        cubes = centred * centred * centred
        higher = [each.mean(2, dtype=torch.float64) for each in (cubes, cubes * centred)]
        covariance = (centred[:, :, None] * centred[:, None]).mean(3, dtype=torch.float64)
        return torch.cat([torch.stack([means, *higher], 2), covariance.tril()], 2)

    def polynomial(self, field: Any, means: Any, terms: Any, out: Any) -> None:
        centred, terms = field - means.float()[..., None, None], terms.float()
        constant, square, cube = terms[..., :3, None, None].unbind(2)
        self.mix(centred, terms[..., 3:], out)
        out += torch.addcmul(constant, centred * centred, torch.addcmul(square, centred, cube))

    def mix(self, field: Any, matrices: Any, out: Any, add: bool = False) -> None:
        mixed = (matrices.float()[..., None, None] * field[:, None]).sum(2)
        (out.add_ if add else out.copy_)(mixed)

    def project_power(self, spectra: Any, basis: Any) -> Any:
        return (basis @ spectra.abs().square_()).double()

    def weigh_spectra(self, spectra: Any, basis: Any, columns: Any) -> None:
        spectra *= basis.T @ columns.float()


def _window(spectra: Any, mask: Any) -> Any:
    """The frequencies that a mask covers, in its order."""
    rows, columns = mask.shape[-2:]
    below = spectra[..., spectra.shape[-2] - rows // 2 :, :columns]
    return torch.cat([below, spectra[..., : rows - rows // 2, :columns]], -2)


def _add_window(spectra: Any, window: Any, gain: complex = 1) -> None:
    rows, columns = window.shape[-2:]
    spectra[..., spectra.shape[-2] - rows // 2 :, :columns].add_(
        window[..., : rows // 2, :], alpha=gain
    )
    spectra[..., : rows - rows // 2, :columns].add_(window[..., rows // 2 :, :], alpha=gain)


def _features(bands: Any, own: int, means: Any) -> tuple[Any, Any, Any]:
    """Each coefficient's direction, and the two families of features of `products`."""
    flat = bands.flatten(2)
    sizes = (flat.real.square() + flat.imag.square() + _TINY).sqrt_()
    units = flat * sizes.reciprocal()
    doubled = flat[:, own:] * units[:, own:]
    return (
        units,
        sizes - means[..., None],
        torch.cat([flat[:, :own].real, doubled.real, doubled.imag], 1),
    )
