"""The maps of a physically based material, and deriving them from a height map."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_integer, check_number
from texturist.core.files import PathLike
from texturist.core.threads import run_strips, shared_pool
from texturist.images.colour import from_linear
from texturist.images.heights import as_height, reference_length
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import ImageLike, as_picture, shrink_to
from texturist.rendering.export import Export, check_normals
from texturist.rendering.glossy import rolled_off, shade
from texturist.rendering.occlusion import occlusion
from texturist.rendering.ramps import painted, ramp_table
from texturist.rendering.relief import Relief, as_relief

_DIRECTIONS = 16
_PARAMETERS = "albedo", "height", "depth", "roughness", "metalness", "opacity", "normals", "tile"


class MaterialMaps:
    """The texture maps of a physically based material.

    All maps are float32 in [0, 1]. The albedo is in sRGB, and the others are non-colour data. Each
    parameter is also an attribute. `normal` and `ao` are derived from the height when first used.

    Parameters
    ----------
    albedo : (H, W, 3) or (H, W, 4) array
        The base colour. As an attribute, it has alpha if the material has an opacity map.
    height : (H, W) array
        The height map.
    depth : float
        The displacement from a height of 0 to a height of 1, as a fraction of the shorter side.
    roughness : float or (H, W) array, default 0.7
        The roughness, from 0 for a mirror to 1 for a matt surface.
    metalness : float or (H, W) array, default 0
        It is 1 on bare metal, and 0 on anything else.
    opacity : float or (H, W) array, optional
        It is 0 in holes, and 1 on the surface. By default it is the albedo's alpha, or else None.
    normals : {"opengl", "directx"}, default "opengl"
        The convention of the normal map. Green points up for "opengl", and down for "directx".
    tile : bool, default True
        Whether the maps wrap around.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.material_maps(tx.generate("cellular", (64, 64)))
    >>> maps.replace(metalness=1, roughness=0.3).lit(slant=60).shape
    (64, 64, 3)
    >>> maps.save("stone", "wall")[0].name
    'wall_albedo.png'
    >>> [path.name for path in maps.save_gltf("stone", "wall")[-2:]]
    ['wall.gltf', 'wall_preview.jpg']
    """

    def __init__(
        self,
        albedo: Array,
        height: Array,
        *,
        depth: float,
        roughness: Array | float = 0.7,
        metalness: Array | float = 0,
        opacity: Array | float | None = None,
        normals: str = "opengl",
        tile: bool = True,
    ) -> None:
        if len(shape := np.shape(height)) != 2:
            raise TexturistError(f"height must be an (H, W) array, not one of shape {shape}.")
        self.height = _as_map("height", height, shape)
        self.albedo = _as_map("albedo", albedo, (*shape, 4 if np.shape(albedo)[2:] == (4,) else 3))
        if opacity is not None:
            self.albedo = with_alpha(self.albedo[..., :3], _as_map("opacity", opacity, shape))
        self.opacity = alpha_of(self.albedo)
        self.roughness = _as_map("roughness", roughness, shape)
        self.metalness = _as_map("metalness", metalness, shape)
        self.depth = check_number("depth", depth, 0, 1)
        self.normals, self.tile = check_normals(normals), bool(tile)
        self._derived: dict[str, Picture] = {}  # shared by the copies that have the same relief

    def __repr__(self) -> str:
        return f"MaterialMaps(depth={self.depth!r}, normals={self.normals!r})"

    @property
    def normal(self) -> Picture:
        """The (H, W, 3) tangent-space unit normals n, stored as (n + 1) / 2."""
        if self.normals not in self._derived:
            green = 1 if self.normals == "opengl" else -1
            self._derived[self.normals] = _normal_map(self._relief(self.height), green)
        return self._derived[self.normals]

    @property
    def ao(self) -> Picture:
        """The (H, W) ambient occlusion: 1 where a point sees the whole sky, and less elsewhere."""
        if "ao" not in self._derived:
            with shared_pool():
                hidden = occlusion(self._relief(self.height), _DIRECTIONS)
            self._derived["ao"] = np.subtract(1, hidden, out=hidden)
        return self._derived["ao"]

    def replace(self, **changes: Any) -> "MaterialMaps":
        """Make a copy in which some maps or settings are changed.

        Parameters
        ----------
        **changes : dict
            Any of the class's parameters, such as ``metalness=1``. ``opacity=None`` closes holes.

        Returns
        -------
        MaterialMaps
            The copy. It shares the arrays that did not change.
        """
        for name in changes:
            check_choice("map or setting", name, _PARAMETERS)
        given = {name: getattr(self, name) for name in _PARAMETERS} | changes
        has_alpha = np.shape(given["albedo"])[2:] == (4,)
        if has_alpha and "opacity" in changes:
            given["albedo"] = np.asarray(given["albedo"])[..., :3]
        elif has_alpha:
            given["opacity"] = None
        copy = MaterialMaps(**given)
        if not changes.keys() & {"height", "depth", "tile"}:
            copy._derived = self._derived
        return copy

    def save(
        self,
        folder: PathLike,
        name: str,
        inputs: Sequence[PathLike] = (),
        *,
        target: str | None = None,
        format: str = "png",
    ) -> list[Path]:
        """Write the maps as image files.

        Parameters
        ----------
        folder : path
            The folder to write into. It is made if necessary.
        name : str
            The material's name, as in ``NAME_albedo.png``.
        inputs : list of paths, optional
            The files that the maps were made from. They are never replaced, and existing maps are
            replaced only if they were made from the same files.
        target : {"blender", "godot", "unity", "unreal", "gltf", "materialx"}, optional
            Use this engine's or format's names, packing and normals.
        format : {"png", "tif", "exr"}, default "png"
            In PNG and TIFF, the height and normal maps have 16 bits, and the others 8. OpenEXR
            holds floats of 32 and 16 bits, and its albedo is linear.

        Returns
        -------
        list of pathlib.Path
            The files. Without a target, they are the albedo, height, normal, ambient occlusion and
            roughness, followed by the metalness and opacity if the material has metal or holes.
        """
        return Export(target, None, format).write(self, folder, name, inputs)

    def save_gltf(
        self, folder: PathLike, name: str, inputs: Sequence[PathLike] = (), **light: Any
    ) -> list[Path]:
        """Write the maps as `save` does, together with a glTF scene and a lit preview.

        Its normal map follows the "opengl" convention, as glTF requires.

        Parameters
        ----------
        folder : path
            The folder to write into. It is made if necessary.
        name : str
            The start of each file's name.
        inputs : list of paths, optional
            The files that the maps were made from, as for `save`.
        **light : dict
            The ``slant`` and ``tilt`` of the preview's light, in degrees, as for `lit`.

        Returns
        -------
        list of pathlib.Path
            The maps, ``NAME.gltf``, and ``NAME_preview.jpg``, which shows 2 by 2 tiles.
        """
        return Export("gltf").write(self, folder, name, inputs, **light)

    def lit(
        self,
        slant: float = 45,
        tilt: float = 135,
        pixels: int = 768**2,
        *,
        sky: float = 0.35,
        linear: bool = False,
    ) -> Picture:
        """Render a preview with gloss and shadows, under a distant light and a sky.

        The view is from above, and a flat, matt surface shows its own albedo.

        Parameters
        ----------
        slant : float, default 45
            The light's angle from overhead, in degrees, from 0 to 89.
        tilt : float, default 135
            The direction that the light comes from, in degrees anticlockwise from the right.
        pixels : int, default 768**2
            The most pixels that the preview may have. Larger maps are reduced.
        sky : float, default 0.35
            The share of the light that comes from the sky, from 0 to 1.
        linear : bool, default False
            Return linear light, with highlights above 1, instead of sRGB values.

        Returns
        -------
        (h, w, 3) or (h, w, 4) float32 array
            The preview. It tiles if the maps do.
        """
        slant, tilt = check_number("slant", slant, 0, 89), check_number("tilt", tilt, -360, 360)
        sky, pixels = check_number("sky", sky, 0, 1), check_integer("pixels", pixels, 1)
        whole = self.height, self.albedo, self.roughness, self.metalness
        height, albedo, roughness, metalness = (shrink_to(each, pixels) for each in whole)
        with shared_pool():
            light = shade(self._relief(height), albedo, roughness, metalness, slant, tilt, sky)
            return with_alpha(light if linear else from_linear(rolled_off(light)), alpha_of(albedo))

    def _relief(self, height: Picture) -> Relief:
        scale = np.float32(self.depth * reference_length(height.shape))
        return Relief(height * scale, self.tile, self.depth)


def _as_map(name: str, values: Array | float, shape: tuple[int, ...]) -> Picture:
    """Float32 values in [0, 1], copied only if need be. A number is spread without memory."""
    if np.ndim(values) == 0:
        return np.broadcast_to(np.float32(check_number(name, values, 0, 1)), shape)
    plane = np.asarray(values)
    if plane.shape != shape or not plane.size or plane.dtype.kind not in "fb":
        raise TexturistError(
            f"{name} must be floats of shape {shape}, not {plane.dtype} of shape {plane.shape}."
        )
    plane = plane.astype(np.float32, copy=False)
    distinct = plane if any(plane.strides) else plane.flat[:1]
    low, high = distinct.min(), distinct.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        raise TexturistError(f"{name} has NaN or infinite values. Replace them.")
    return plane if low >= 0 and high <= 1 else plane.clip(0, 1)


def _normal_map(relief: Relief, green: int) -> Picture:
    down, right = relief.slopes()
    normal = np.empty((*down.shape, 3), np.float32)

    def work(part: slice) -> None:
        half = 0.5 / np.sqrt(1 + down[part] ** 2 + right[part] ** 2)
        for channel, values in enumerate((-right[part] * half, green * down[part] * half, half)):
            np.add(values, 0.5, out=normal[part, :, channel])

    run_strips(down.shape, work, 2**15)
    return normal


def material_maps(
    height: ImageLike,
    *,
    depth: float | None = None,
    ramp: str | Sequence[str] | None = None,
    roughness: float | None = None,
    normals: str = "opengl",
    tile: bool | None = None,
) -> MaterialMaps:
    """Make the albedo, normal, ambient occlusion and roughness maps of a height map.

    The maps tile if the height map does.

    Parameters
    ----------
    height : path, Pillow image or array
        An (H, W) height map, from 0 (black) for the lowest to 1 (white) for the highest.
    depth : float, optional
        The distance from a height of 0 to a height of 1, as a fraction of the shorter side. By
        default it is chosen as for `render`.
    ramp : str or list of str, default "stone"
        The colours from the lowest height to the highest. Give colours such as
        ``"#402818,#d0b080"``, or one of "stone", "sand", "clay", "wood", "moss", "denim" and
        "grey".
    roughness : float, default 0.7
        The typical roughness, from 0 to 1. Hollows are made rougher and peaks smoother, as they are
        by dust and wear.
    normals : {"opengl", "directx"}, default "opengl"
        Green points up with "opengl", for Blender and Godot, and down with "directx", for Unreal.
    tile : bool, optional
        Whether the height map wraps around. By default it does if its opposite edges match.

    Returns
    -------
    MaterialMaps
        The maps, which can be saved or previewed.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.material_maps(tx.generate("cellular", (64, 64)), ramp="clay")
    >>> [path.name for path in maps.save("clay", "pots")][:3]
    ['pots_albedo.png', 'pots_height.png', 'pots_normal.png']
    """
    colours = ramp_table("stone" if ramp is None else ramp)
    roughness = check_number("roughness", 0.7 if roughness is None else roughness, 0, 1)
    heights = as_height(given := as_picture(height, data=True))
    relief = as_relief(heights, depth, tile)
    albedo = with_alpha(painted(heights, colours), alpha_of(given))
    maps = MaterialMaps(albedo, heights, depth=relief.depth, normals=normals, tile=relief.tiles)
    wear = (heights.mean() - heights) / 2 + (maps.ao.mean() - maps.ao)
    return maps.replace(roughness=roughness + 2 * roughness * (1 - roughness) * wear)
