"""The maps of a material, from its heights."""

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
    """Float32 maps from 0 to 1. The albedo is sRGB; the others are data."""

    albedo: Picture = field(repr=False)
    height: Picture = field(repr=False)
    normal: Picture = field(repr=False)
    ao: Picture = field(repr=False)
    roughness: Picture = field(repr=False)
    depth: float
    """The displacement that goes with the normals, as a share of the shorter side."""
    normals: str = "opengl"

    def save(self, folder: PathLike, name: str, inputs: Sequence[PathLike] = ()) -> list[Path]:
        """Write NAME_albedo.png and so on, with the endings that Blender and Godot look for.

        Height and normal have 16 bits. None of `inputs` is ever replaced.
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
        """Write the maps, and beside them NAME.gltf and a lit NAME_preview.jpg of 2 by 2 tiles.

        `light` is the preview's `slant` and `tilt`, in degrees.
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
        """The albedo on the relief under one light, reduced to at most so many pixels."""
        height, albedo = (shrink_to(each, pixels) for each in (self.height, self.albedo))
        light = coloured(render(height, slant, tilt, depth=self.depth, linear=True), albedo)
        return with_alpha(from_linear(light), alpha_of(albedo))


def map_paths(folder: PathLike, name: str, gltf: bool = False) -> list[Path]:
    """The files that `MaterialMaps.save` writes, or with `gltf` those of `save_gltf`."""
    endings = [f"_{kind}.png" for kind in KINDS] + [".gltf", "_preview.jpg"] * gltf
    return [Path(folder, name + ending) for ending in endings]


def making_maps(paths: Sequence[Path], inputs: Sequence[PathLike]) -> AbstractContextManager[None]:
    """Maps replace only those that were made from the same input files."""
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
    """Albedo, height, normal, ambient occlusion and roughness maps, which tile if the heights do.

    Parameters
    ----------
    depth, tile
        As for `render`.
    ramp
        The albedo from low to high: a name in `RAMPS`, or colours such as "#402818,#d0b080".
        By default "stone".
    roughness
        The typical roughness; by default 0.7. Hollows are made rougher and tops smoother, as by
        dust and wear.
    normals
        "opengl" has green up, for Blender and Godot; "directx" has green down, for Unreal.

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
