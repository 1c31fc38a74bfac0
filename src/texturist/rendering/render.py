"""A lit picture of a height map."""

from collections.abc import Sequence

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import check_choice, check_number
from texturist.core.threads import shared_pool
from texturist.images.colour import from_linear, to_linear
from texturist.images.heights import as_height
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import ImageLike, as_picture
from texturist.rendering.direct import direct_light
from texturist.rendering.horizon import Horizons
from texturist.rendering.ramps import painted, ramp_table
from texturist.rendering.relief import as_relief

MODES = ("full", "direct")
_DIRECTIONS, _BOUNCES = 16, 3


def render(
    height: ImageLike,
    slant: float = 45,
    tilt: float = 135,
    *,
    albedo: float = 0.6,
    ramp: str | Sequence[str] | None = None,
    depth: float | None = None,
    mode: str = "full",
    tile: bool | None = None,
    linear: bool = False,
) -> Picture:
    """A matt (Lambertian) surface of one albedo under a distant light, seen from straight above.

    Parameters
    ----------
    slant
        The light's angle from overhead, in degrees, up to 89.
    tilt
        Its direction in the picture, anticlockwise from the right; 135 is the top left.
    albedo
        The share of light that the surface reflects.
    ramp
        Paint it by height, as `material_maps` does, and expose it to show those colours.
    depth
        From a height of 0 to one of 1, as a share of the shorter side. By default, the depth that
        gives a root mean square slope of 0.75, whatever the pattern's scale, but at most 0.25.
    mode
        "full" has cast shadows and the light that the surface reflects onto itself. "direct" has
        only the shadows, and is quicker.
    tile
        Whether the map wraps around. By default, if its opposite edges meet.
    linear
        Return light rather than sRGB values: albedo * cos(slant) where flat, and not clipped.

    Source: the stimuli of Liu et al. (2015), which had the default light.

    Examples
    --------
    >>> import texturist as tx
    >>> flat = tx.render(np.zeros((8, 8)), slant=60, albedo=0.8, linear=True)
    >>> round(float(flat[0, 0]), 4)
    0.4
    """
    slant, tilt = check_number("slant", slant, 0, 89), check_number("tilt", tilt, -360, 360)
    albedo, mode = check_number("albedo", albedo, 0, 1), check_choice("mode", mode, MODES)
    heights = as_height(given := as_picture(height, data=True))
    with shared_pool():
        relief = as_relief(heights, depth, tile)
        light = direct_light(relief, slant, tilt)
        if mode == "full":
            light += Horizons(relief, _DIRECTIONS).reflected(light, albedo, _BOUNCES)
    if ramp is None:
        light *= np.float32(albedo)
    else:
        light = coloured(light, painted(heights, ramp_table(ramp)))
    return with_alpha(light if linear else from_linear(light), alpha_of(given))


def coloured(light: Picture, albedo: Picture) -> Picture:
    """Linear light off an sRGB albedo, exposed so that the average place shows its own colour."""
    shading = light / np.float32(light.mean() or 1)
    lit: Picture = to_linear(albedo[..., :3]) * shading[..., None]
    return lit
