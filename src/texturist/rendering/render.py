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
    """Render a height map as a matt (Lambertian) surface under a distant light, seen from above.

    Parameters
    ----------
    height : path, Pillow image or array
        An (H, W) height map, from 0 (black) for the lowest to 1 (white) for the highest.
    slant : float, default 45
        The light's angle from overhead, in degrees, from 0 to 89.
    tilt : float, default 135
        The direction that the light comes from, in degrees anticlockwise from the right. The
        default is the top left.
    albedo : float, default 0.6
        The fraction of the light that the surface reflects, from 0 to 1.
    ramp : str or list of str, optional
        Colour the surface by height with this ramp, as for `material_maps`. The exposure is then
        set so that an average point shows its own colour. By default the surface is grey.
    depth : float, optional
        The distance from a height of 0 to a height of 1, as a fraction of the shorter side. By
        default it is chosen to give a root mean square slope of 0.75, but is at most 0.25.
    mode : {"full", "direct"}, default "full"
        "full" has cast shadows and inter-reflections. "direct" has only the shadows, and is
        quicker.
    tile : bool, optional
        Whether the height map wraps around. By default it does if its opposite edges match.
    linear : bool, default False
        Return linear light instead of sRGB values. It is not clipped, and without a ramp a flat
        surface gives ``albedo * cos(slant)``.

    Returns
    -------
    float32 array
        The image: (H, W), or (H, W, 3) with a ramp, or (H, W, 4) if the height map has alpha.

    Notes
    -----
    The default light is that of the stimuli of Liu et al. (2015). Inter-reflections are computed by
    horizon mapping (Max, 1988).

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
    """Linear light reflected by an sRGB albedo, exposed so that mean shading shows its colour."""
    shading = light / np.float32(light.mean() or 1)
    lit: Picture = to_linear(albedo[..., :3]) * shading[..., None]
    return lit
