"""The steps from a photo to a material."""

import math
from dataclasses import dataclass, field, replace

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
from texturist.workflows.material.shading import Light, light_in, relief_from

_LEAST_SIDE = 96
_UNSHADED = 0.5  # the share of side light's log contrast that is taken out of the albedo


@dataclass(frozen=True, eq=False)
class Material:
    """A material, and what was decided on the way to it."""

    maps: MaterialMaps
    sample: Picture = field(repr=False)
    """The part of the photo that was used, frontal and evenly lit."""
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
    """A seamless albedo from a photo, with estimated height, normal, roughness and occlusion maps.

    Parameters
    ----------
    shape
        By default 2048 square; without `grow`, the sample's own.
    pick, rectify, even_light, grow
        The steps: find the textured part, undo its slant, even its light, and grow it to a tile.
    coverage
        The tile shows at least this many times the sample's area; a larger sample is reduced.
    light
        Where the light came from, in degrees anticlockwise from the right. By default it is
        guessed.
    slant, tilt
        The surface's, if you know them; see `rectify`.
    depth, roughness
        As for `material_maps`. By default the depth follows from the strength of the shading.

    Examples
    --------
    >>> import texturist as tx
    >>> made = tx.make_material(tx.sample("gravel"), (256, 256))
    >>> made.maps.albedo.shape, made.slant
    ((256, 256, 3), 0.0)
    """
    size, progress = None if shape is None else check_shape(shape), progress or silent
    check_pixels("The material", *(size or (1, 1)), MAX_PIXELS)
    coverage = check_number("coverage", coverage, 0.1, 1000)
    light = None if light is None else check_number("light", light, -360, 360)
    material_maps(np.eye(4), depth=depth, roughness=roughness)  # checks them now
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
    source = light_in(to_grey(as_filled(sample))) if light is None else Light(light, 1)
    maps = _maps_of(tile, grow or as_relief(tile, 0, None).tiles, source, depth, roughness)
    progress(1)
    return Material(maps, sample, box, found, source)


def _textured_part(photo: Picture, box: Box) -> Box:
    """Lenient to the whole box, as its slant and uneven light are yet to be undone."""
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
    heights = relief_from(to_linear(grey if wraps else periodic_component(grey).clip(0, 1)), source)
    low, high = np.quantile(heights[::3, ::3], [0.0005, 0.9995])
    height = normalise(heights.clip(low, high).astype(np.float32, copy=False))
    if depth is None:  # as the shading says, but no steeper than a render's usual
        depth = min(
            float(high - low) / reference_length(height.shape), as_relief(height, None, wraps).depth
        )
    maps = material_maps(height, depth=depth, roughness=roughness, tile=wraps)
    gain = ((grey.mean() + 0.05) / (grey + 0.05)) ** np.float32(_UNSHADED * source.directness)
    albedo = as_rgb(colours) * gain[..., None]
    return replace(maps, albedo=with_alpha(albedo.clip(0, 1, out=albedo), alpha_of(tile)))
