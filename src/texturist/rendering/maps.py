"""Deriving the maps of a physically based material from a height map."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError, check_choice, check_number
from texturist.core.files import PathLike, check_output
from texturist.core.provenance import Origin, making
from texturist.core.threads import run_each, shared_pool
from texturist.images.colour import from_linear
from texturist.images.heights import as_height
from texturist.images.pixels import as_rgb
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import ImageLike, as_picture, shrink_to
from texturist.images.writing import write
from texturist.rendering.gltf import write_gltf
from texturist.rendering.horizon import Horizons
from texturist.rendering.ramps import painted, ramp_table
from texturist.rendering.relief import as_relief
from texturist.rendering.render import coloured, render

KINDS = ("albedo", "height", "normal", "ao", "roughness")
NORMALS = ("opengl", "directx")

_DIRECTIONS = 32


@dataclass(frozen=True, eq=False)
class MaterialMaps:
    """The texture maps of a physically based material.

    All maps are float32 in [0, 1]. The albedo is in sRGB, and the others are non-colour data.

    Attributes
    ----------
    albedo : (H, W, 3) or (H, W, 4) array
        The base colour, with alpha if the material has transparent gaps.
    height : (H, W) array
        The height map.
    normal : (H, W, 3) array
        The tangent-space unit normals n, stored as (n + 1) / 2.
    ao : (H, W) array
        The ambient occlusion: 1 where a point sees the whole sky, and less where it is hidden.
    roughness : (H, W) array
        The roughness, from 0 for a mirror to 1 for a matt surface.
    depth : float
        The displacement from a height of 0 to a height of 1 that matches the normals, as a fraction
        of the shorter side.
    normals : {"opengl", "directx"}
        The convention of the normal map. Green points up for "opengl", and down for "directx".

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.material_maps(tx.generate("cellular", (64, 64)))
    >>> maps.lit(slant=60).shape
    (64, 64, 3)
    >>> maps.save("stone", "wall")[0].name
    'wall_albedo.png'
    >>> [path.name for path in maps.save_gltf("stone", "wall")[-2:]]
    ['wall.gltf', 'wall_preview.jpg']
    """

    albedo: Picture = field(repr=False)
    height: Picture = field(repr=False)
    normal: Picture = field(repr=False)
    ao: Picture = field(repr=False)
    roughness: Picture = field(repr=False)
    depth: float
    normals: str = "opengl"

    def save(self, folder: PathLike, name: str, inputs: Sequence[PathLike] = ()) -> list[Path]:
        """Write the maps as PNG files, with names that Blender and Godot recognise.

        The height and normal maps have 16 bits, and the others 8.

        Parameters
        ----------
        folder : path
            The folder to write into. It is made if necessary.
        name : str
            The start of each file's name, as in ``NAME_albedo.png``.
        inputs : list of paths, optional
            The files that the maps were made from. They are never replaced, and existing maps are
            replaced only if they were made from the same files.

        Returns
        -------
        list of pathlib.Path
            The albedo, height, normal, ambient occlusion and roughness files.
        """
        paths = dict(zip(KINDS, map_paths(folder, name), strict=True))

        def work(kind: str) -> None:
            write(paths[kind], getattr(self, kind), 16 if kind in ("height", "normal") else 8)

        with making_maps([*paths.values()], inputs):
            run_each(work, KINDS)
        return list(paths.values())

    def save_gltf(
        self, folder: PathLike, name: str, inputs: Sequence[PathLike] = (), **light: Any
    ) -> list[Path]:
        """Write the maps as `save` does, together with a glTF scene and a lit preview.

        The normals must follow the "opengl" convention.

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
            The five maps, ``NAME.gltf``, and ``NAME_preview.jpg``, which shows 2 by 2 tiles.
        """
        if self.normals != "opengl":
            raise TexturistError("A glTF file needs OpenGL's normals. Leave normals as they are.")
        *maps, scene, preview = paths = map_paths(folder, name, gltf=True)
        with making_maps(paths, inputs):
            self.save(folder, name, inputs)
            write_gltf(scene, dict(zip(KINDS, maps, strict=True)), self.albedo.shape)
            write(preview, as_rgb(np.tile(self.lit(**light), (2, 2, 1))))
        return paths

    def lit(self, slant: float = 45, tilt: float = 135, pixels: int = 768**2) -> Picture:
        """Render a preview of the material under one distant light.

        Parameters
        ----------
        slant : float, default 45
            The light's angle from overhead, in degrees, from 0 to 89.
        tilt : float, default 135
            The direction that the light comes from, in degrees anticlockwise from the right.
        pixels : int, default 768**2
            The most pixels that the preview may have. Larger maps are reduced.

        Returns
        -------
        (h, w, 3) or (h, w, 4) float32 array
            The preview, in sRGB.
        """
        height, albedo = (shrink_to(each, pixels) for each in (self.height, self.albedo))
        light = coloured(render(height, slant, tilt, depth=self.depth, linear=True), albedo)
        return with_alpha(from_linear(light), alpha_of(albedo))


def map_paths(folder: PathLike, name: str, gltf: bool = False) -> list[Path]:
    """The files that `MaterialMaps.save` writes, or with `gltf` those of `save_gltf`."""
    endings = [f"_{kind}.png" for kind in KINDS] + [".gltf", "_preview.jpg"] * gltf
    return [Path(folder, name + ending) for ending in endings]


def making_maps(paths: Sequence[Path], inputs: Sequence[PathLike]) -> AbstractContextManager[None]:
    """Record the maps that a block writes, and refuse to replace those made from other inputs."""
    for path in paths:
        check_output(path, inputs)
    return making(paths, Origin("maps", [Path(each) for each in inputs]))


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
    green = 1 if check_choice("kind of normals", str(normals).lower(), NORMALS) == "opengl" else -1
    heights = as_height(given := as_picture(height, data=True))
    with shared_pool():
        relief = as_relief(heights, depth, tile)
        ao = 1 - Horizons(relief, _DIRECTIONS).occlusion()
    down, right = relief.slopes()
    half = 0.5 / np.sqrt(1 + down * down + right * right)
    normal = np.stack([-right * half, green * down * half, half], -1)
    normal += 0.5
    wear = (heights.mean() - heights) / 2 + (ao.mean() - ao)
    rough = (roughness + 2 * roughness * (1 - roughness) * wear).clip(0, 1)
    albedo = with_alpha(painted(heights, colours), alpha_of(given))
    return MaterialMaps(albedo, heights, normal, ao, rough, relief.depth, str(normals).lower())
