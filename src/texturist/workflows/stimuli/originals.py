"""Preparing a photo as the original of a set of stimuli, and making its noise control."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.statistics import check_size
from texturist.filters.lighting import evened
from texturist.filters.periodic import periodic_component
from texturist.images.colour import from_linear, to_linear
from texturist.images.pixels import as_planes
from texturist.images.reading import read
from texturist.images.region import Region, as_region
from texturist.images.transparency import alpha_of, is_pattern, surface_of, with_alpha
from texturist.images.validation import for_screen
from texturist.synthesis.inpainting import inpaint
from texturist.synthesis.statistical.random_phase import randomise_phases
from texturist.workflows.stimuli.equating import luminance


@dataclass(frozen=True, eq=False)
class Original:
    light: Array
    """Linear light, grey or RGB. Transparent parts are filled with texture."""
    periodic_light: Array
    """The same without a jump between opposite edges, which would show in a control as a bar."""
    alpha: Array | None
    surface: Array | None
    """Where it is at least half opaque, if not everywhere."""

    def noise(self, seed: int) -> Array:
        """Return noise with the original's amplitude spectrum and random phases."""
        planes = as_planes(self.periodic_light).astype(np.float32)
        made = randomise_phases(planes, self.light.shape[:2], np.random.default_rng(seed))
        return np.moveaxis(made, 0, 2).reshape(self.light.shape).astype(float)


def original_of(source: Path, shape: Shape | None, colour: bool, even_light: bool) -> Original:
    """Read a photo and prepare it as an original.

    `even_light` removes gradients of light and the jump between opposite edges. Both would count
    towards the original's contrast and spectrum, and no control could reproduce them.
    """
    picture = read(source)
    linear = with_alpha(to_linear(as_region(picture).picture), alpha_of(picture))
    region = as_region(shown := for_screen(linear, shape)).patched()
    check_size("The image", shown.shape[:2], Settings())
    light = region.picture
    if even_light:
        light = to_linear(evened(from_linear(light), region.mask))
    if region.mask is not None:
        # Mirroring would turn stripes at an aperture's rim; copied pieces keep their direction.
        filled = Region(light, region.mask).filled()
        light = filled if is_pattern(region.mask) else inpaint(filled, ~region.mask).image
    light = light.astype(float) if colour else luminance(light.astype(float))
    periodic_light = periodic(light)
    return Original(
        periodic_light if even_light else light, periodic_light, alpha_of(shown), surface_of(shown)
    )


def periodic(light: Array) -> Array:
    """The periodic component of light, kept within the light's own range."""
    low, span = light.min(), np.ptp(light) or 1
    component = periodic_component(((light - low) / span).astype(np.float32))
    planes = np.atleast_3d(component) * span + low
    within: Array = planes.clip(light.min((0, 1)), light.max((0, 1))).reshape(light.shape)
    return within
