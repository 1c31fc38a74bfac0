"""The "random-phase" method."""

import cv2
import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Shape
from texturist.core.progress import Progress
from texturist.core.threads import run_each
from texturist.filters.periodic import periodic_component
from texturist.filters.windows import sine_taper
from texturist.images.pixels import as_planes
from texturist.synthesis.result import Synthesis
from texturist.synthesis.samples import Samples

_TAPERED = 0.1  # the fraction of each side that is faded at each end


def random_phase(
    samples: Samples, shape: Shape | None, seed: int, tile: bool, progress: Progress
) -> Synthesis:
    """Keeps the amplitude spectrum of the sample's periodic component, and randomises its phases.

    All channels get the same phase shifts, which preserves the colours. Values are clipped to [0,
    1]. The result always tiles.

    Source: Galerne, Gousseau and Morel (2011), "Random phase textures: theory and synthesis".
    """
    sample = samples.single("random-phase", 2)
    planes = as_planes(periodic_component(sample))
    made = randomise_phases(planes, shape or sample.shape[:2], np.random.default_rng(seed))
    image: Array = cv2.merge(list(made))
    return Synthesis(image.clip(0, 1, out=image), "random-phase", seed)


def randomise_phases(planes: Array, shape: Shape, generator: np.random.Generator) -> Array:
    """New planes of the given shape, with the means and cross-spectra of these (C, H, W) planes."""
    means = planes.mean((1, 2), keepdims=True)
    spot = _fitted(planes - means, shape)
    spectra = fft.half_spectra((len(planes) + 1, *shape))
    made = fft.real_planes(spectra, shape[1])
    made[:-1, : spot.shape[1], : spot.shape[2]] = spot
    made[-1] = generator.random(shape, np.float32) - 0.5  # its phases have the right symmetry
    parts = [slice(p, p + 1) for p in range(len(spectra))]
    run_each(lambda part: fft.forward_real(made[part], spectra[part]), parts)
    phases = spectra[-1] * (1 / (abs(spectra[-1]) + 1e-30))

    def scramble(part: slice) -> None:
        spectra[part] *= phases
        spectra[part, 0, 0] = means[part].item()
        fft.inverse_real(spectra[part], made[part])

    run_each(scramble, parts[:-1])
    return made[:-1]


def _fitted(spot: Array, shape: Shape) -> Array:
    """Taper zero-mean planes and wrap them to fit into `shape`, keeping their variance."""
    variance = np.mean(spot**2)
    for axis, length in enumerate(shape, 1):
        spot = np.moveaxis(spot, axis, -1)
        if (own := spot.shape[-1]) != length:
            spot = spot * sine_taper(own, _TAPERED, np.float32) ** 2
        if own > length:
            padded = np.pad(spot, ((0, 0), (0, 0), (0, -own % length)))
            spot = padded.reshape(*spot.shape[:2], -1, length).sum(2)
        spot = np.moveaxis(spot, -1, axis)
    power = np.sum(spot**2) / (len(spot) * shape[0] * shape[1])
    fitted: Array = spot * np.sqrt(variance / (power + 1e-30))
    return fitted
