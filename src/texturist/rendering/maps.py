"""The maps of a material, from its heights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice, check_number
from texturist.core.files import PathLike, check_output
from texturist.core.registry import split_names
from texturist.core.threads import run_each, shared_pool
from texturist.images.colour import from_linear, to_linear
from texturist.images.entrance import ImageLike
from texturist.images.heights import as_height
from texturist.images.writing import write
from texturist.rendering.horizon import Horizons
from texturist.rendering.relief import as_relief

# sRGB colours, from the lowest ground to the highest.
RAMPS = {
    "stone": ("#4a4640", "#857f75", "#bdb7ab"),
    "sand": ("#8f7248", "#c7a976", "#e8d6ae"),
    "clay": ("#5c2f1e", "#a35a38", "#d29468"),
    "wood": ("#3b2414", "#7d5230", "#b98a55"),
    "moss": ("#26301a", "#55682f", "#9aab62"),
    "denim": ("#18243b", "#35507e", "#8aa3c7"),
    "grey": ("#404040", "#d0d0d0"),
}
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

    def save(self, folder: PathLike, name: str, inputs: Sequence[object] = ()) -> list[Path]:
        """Write NAME_albedo.png and so on, with the endings that Blender and Godot look for.

        Height and normal have 16 bits. None of `inputs` is ever replaced.
        """
        kinds = [each.name for each in fields(self) if each.name != "depth"]
        paths = {kind: Path(folder, f"{name}_{kind}.png") for kind in kinds}
        for path in paths.values():
            check_output(path, inputs)

        def work(kind: str) -> None:
            write(paths[kind], getattr(self, kind), 16 if kind in ("height", "normal") else 8)

        run_each(work, kinds)
        return list(paths.values())


def material_maps(
    height: ImageLike,
    *,
    depth: float | None = None,
    ramp: str | Sequence[str] = "stone",
    roughness: float = 0.7,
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
    roughness
        The typical roughness. Hollows are made rougher and tops smoother, as by dust and wear.
    normals
        "opengl" has green up, for Blender and Godot; "directx" has green down, for Unreal.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.material_maps(tx.generate("cellular", (64, 64)), ramp="clay")
    >>> [path.name for path in maps.save("clay", "pots")][:3]
    ['pots_albedo.png', 'pots_height.png', 'pots_normal.png']
    """
    colours, roughness = _ramp_table(ramp), check_number("roughness", roughness, 0, 1)
    green = 1 if check_choice("kind of normals", str(normals).lower(), NORMALS) == "opengl" else -1
    heights = as_height(height)
    with shared_pool():
        relief = as_relief(heights, depth, tile)
        ao = 1 - Horizons(relief, _DIRECTIONS).occlusion()
    down, right = relief.slopes()
    half = 0.5 / np.sqrt(1 + down * down + right * right)
    normal = np.stack([-right * half, green * down * half, half], -1)
    normal += 0.5
    wear = (heights.mean() - heights) / 2 + (ao.mean() - ao)
    rough = (roughness + 2 * roughness * (1 - roughness) * wear).clip(0, 1)
    albedo = colours[np.rint(heights * (len(colours) - 1)).astype(np.uint16)]
    return MaterialMaps(albedo, heights, normal, ao, rough, relief.depth)


def _ramp_table(ramp: str | Sequence[str]) -> Array:
    """Many steps of sRGB colour, blended as light between evenly spaced stops."""
    stops = split_names(ramp)
    is_colour = [re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", str(s).lower()) for s in stops]
    if len(stops) == 1 and not is_colour[0]:
        return _ramp_table(RAMPS[check_choice("ramp", str(stops[0]).lower(), RAMPS)])
    if not stops or not all(is_colour):
        raise TexturistError(f"ramp must be a name, or colours like #402818,#d0b080; not {ramp!r}.")
    digits = [m[1] if len(m[1]) == 6 else "".join(2 * d for d in m[1]) for m in is_colour if m]
    light = to_linear(np.array([list(bytes.fromhex(each)) for each in digits]) / 255)
    steps, places = np.linspace(0, 1, 4096), np.linspace(0, 1, len(light))
    table = np.stack([np.interp(steps, places, channel) for channel in light.T], 1)
    return from_linear(table).astype(np.float32)
