"""The steps from a photo to a material."""

import math
from dataclasses import dataclass, field

import numpy as np

from texturist.core.arrays import Box, Picture, Shape
from texturist.core.errors import check_number
from texturist.core.limits import check_pixels, check_shape
from texturist.core.progress import Progress, part_of, silent
from texturist.filters.lighting import evened
from texturist.filters.periodic import periodic_component
from texturist.images.colour import to_linear
from texturist.images.heights import normalise, reference_length
from texturist.images.pixels import as_rgb, to_grey
from texturist.images.region import as_filled
from texturist.images.transparency import alpha_of, surface_of, with_alpha
from texturist.images.validation import ImageLike, covering, shrink_to
from texturist.perception.patches import best_patch
from texturist.perception.texturality import texturality
from texturist.rendering.maps import MaterialMaps, material_maps
from texturist.rendering.relief import as_relief
from texturist.segmentation import rectification
from texturist.synthesis.copying.lattice import stretched_to_fit
from texturist.synthesis.family import MAX_PIXELS, synthesize
from texturist.synthesis.samples import as_sample
from texturist.workflows.material.shading import Light, estimate_light, heights_from_shading

_LEAST_SIDE = 96
_UNSHADED = 0.5  # the share of side light's log contrast that is taken out of the albedo


@dataclass(frozen=True, eq=False)
class Material:
    """The result of `make_material`: the maps, and what was estimated from the photo.

    Attributes
    ----------
    maps : MaterialMaps
        The albedo, height, normal, roughness and occlusion maps.
    sample : float32 array
        The part of the photo that was used, after rectifying it and evening its light.
    box : (slice, slice)
        The rows and columns of the photo that the sample came from.
    slant : float
        The slant of the surface that was undone, in degrees. It is 0 if none was.
    light : Light
        The light that the heights were estimated for.

    Examples
    --------
    >>> import texturist as tx
    >>> material = tx.make_material(tx.sample("gravel"), (128, 128))
    >>> material.maps.height.shape
    (128, 128)
    """

    maps: MaterialMaps
    sample: Picture = field(repr=False)
    box: Box
    slant: float
    light: Light


def make_material(
    photo: ImageLike,
    shape: Shape | None = None,
    *,
    pick: bool = True,
    rectify: bool = True,
    even_light: bool = True,
    grow: bool = True,
    coverage: float = 3,
    light: float | None = None,
    slant: float | None = None,
    tilt: float | None = None,
    depth: float | None = None,
    roughness: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Material:
    """Turn a photo into a seamless material, with estimated height and related maps.

    It finds the textured part of the photo, undoes its slant, evens its light, and synthesises a
    tile from it. Heights are estimated from the shading, so paint may be mistaken for relief.

    Parameters
    ----------
    photo : path, PIL.Image.Image or array
        A photo of a flat surface, at least 96 pixels on each side.
    shape : (int, int), optional
        The maps' rows and columns. The default is (2048, 2048), or the sample's own shape if `grow`
        is False.
    pick : bool, default True
        Whether to use only the best patch of texture in the photo.
    rectify : bool, default True
        Whether to undo the surface's slant.
    even_light : bool, default True
        Whether to remove slow changes of light.
    grow : bool, default True
        Whether to synthesise a seamless tile. If False, the sample is only cropped and resized.
    coverage : float, default 3
        The tile's smallest area, as a multiple of the sample's. A larger sample is reduced.
    light : float, optional
        The direction that the light came from, in degrees anticlockwise from the right, so that 135
        is the top left. By default it is estimated.
    slant, tilt : float, optional
        The surface's slant and tilt in degrees, as for `rectify`. Give both or neither. By default
        they are estimated.
    depth : float, optional
        The depth of the relief, as for `material_maps`. By default it follows from the strength of
        the shading.
    roughness : float, optional
        The surface's roughness from 0 to 1, as for `material_maps`. It is not estimated.
    seed : int, default 0
        The same seed gives the same result.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Material
        Its ``maps`` can be saved as images or as glTF.

    References
    ----------
    .. [1] A. P. Pentland (1990). "Linear shape from shading." International Journal of Computer
       Vision 4.
    .. [2] M. S. Langer and S. W. Zucker (1994). "Shape-from-shading on a cloudy day." Journal of
       the Optical Society of America A 11.

    Examples
    --------
    >>> import texturist as tx
    >>> material = tx.make_material(tx.sample("gravel"), (256, 256))
    >>> material.maps.albedo.shape, material.slant
    ((256, 256, 3), 0.0)
    """
    size, progress = None if shape is None else check_shape(shape), progress or silent
    check_pixels("The material", *(size or (1, 1)), MAX_PIXELS)
    coverage = check_number("coverage", coverage, 0.1, 1000)
    light = None if light is None else check_number("light", light, -360, 360)
    material_maps(np.eye(4), depth=depth, roughness=roughness)  # fail early on a bad value
    region = as_sample(photo).patched()
    region.check_size(_LEAST_SIDE, "a material")
    picture, box = region.picture, region.largest_box()
    if pick and surface_of(picture) is None:
        box = _textured_part(picture, box)
    sample, found = picture[box], 0.0
    progress(0.1)
    can_estimate = min(sample.shape[:2]) >= rectification.least_side_for_slant(sample)
    if rectify and (slant is not None or can_estimate):
        view = rectification.view_of(photo)
        frontal = rectification.rectify(
            picture, field_of_view=view, slant=slant, tilt=tilt, box=box
        )
        sample, found = frontal.image, frontal.slant
    size = size or ((2048, 2048) if grow else sample.shape[:2])
    sample = shrink_to(sample, round(math.prod(size) / coverage)) if grow else sample
    sample = evened(sample, None) if even_light else sample
    progress(0.2)
    if grow:
        sample = stretched_to_fit(sample, size)
        tile = synthesize(
            sample, shape=size, seed=seed, tile=True, progress=part_of(progress, 0.2, 0.8)
        ).image
    else:
        tile = covering(sample, size)
    source = estimate_light(to_grey(as_filled(sample))) if light is None else Light(light, 1)
    maps = _maps_of(tile, grow or as_relief(tile, 0, None).tiles, source, depth, roughness)
    progress(1)
    return Material(maps, sample, box, found, source)


def _textured_part(photo: Picture, box: Box) -> Box:
    """Find the best patch, preferring the whole box: its slant and light are not yet corrected."""
    patch = best_patch(picture := photo[box])
    spans = min(patch.image.shape[:2]) >= 0.99 * min(picture.shape[:2])
    if spans and texturality(picture) >= min(0.9, patch.texturality):
        return box
    down, across = (
        slice(outer.start + inner.start, outer.start + inner.stop)
        for outer, inner in zip(box, patch.box, strict=True)
    )
    return down, across


def _maps_of(
    tile: Picture, wraps: bool, source: Light, depth: float | None, roughness: float | None
) -> MaterialMaps:
    grey = to_grey(colours := as_filled(tile))
    heights = heights_from_shading(
        to_linear(grey if wraps else periodic_component(grey).clip(0, 1)), source
    )
    low, high = np.quantile(heights[::3, ::3], [0.0005, 0.9995])
    height = normalise(heights.clip(low, high).astype(np.float32, copy=False))
    if depth is None:  # from the shading, but no deeper than a render's default
        depth = min(
            float(high - low) / reference_length(height.shape), as_relief(height, None, wraps).depth
        )
    maps = material_maps(height, depth=depth, roughness=roughness, tile=wraps)
    gain = ((grey.mean() + 0.05) / (grey + 0.05)) ** np.float32(_UNSHADED * source.directness)
    albedo = as_rgb(colours) * gain[..., None]
    return maps.replace(albedo=with_alpha(albedo.clip(0, 1, out=albedo), alpha_of(tile)))
