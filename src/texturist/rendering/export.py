"""Writing a material's maps with the names, packing and normals that an engine expects."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import PathLike, check_output
from texturist.core.provenance import Origin, is_made_by, making
from texturist.core.threads import run_each
from texturist.images.colour import to_linear
from texturist.images.pixels import as_rgb
from texturist.images.transparency import with_alpha
from texturist.images.writing import write_picture
from texturist.rendering.gltf import write_gltf
from texturist.rendering.materialx import write_materialx

if TYPE_CHECKING:
    from texturist.rendering.maps import MaterialMaps

NORMALS = ("opengl", "directx")
FORMATS = ("png", "tif", "exr")


class _Target(NamedTuple):
    names: Mapping[str, str]
    """Each map's file name, without its ending. {} stands for the material's name."""
    optional: Sequence[str] = ()
    """The maps that are left out if the material has no metal, or no holes."""
    normals: str = "opengl"
    scene: str = ""
    formats: Sequence[str] = FORMATS


def _plain(*kinds: str) -> dict[str, str]:
    return {kind: "{}_" + kind for kind in kinds}


_FIVE = "albedo", "height", "normal", "ao", "roughness"
_SEPARATE = _Target(_plain(*_FIVE, "metalness", "opacity"), ("metalness", "opacity"))
TARGETS = {
    "blender": _SEPARATE,
    "godot": _Target(_plain("albedo", "height", "normal", "orm"), formats=("png", "exr")),
    "unity": _Target(
        {"albedo": "{}_BaseMap", "height": "{}_Height", "normal": "{}_Normal", "mask": "{}_MaskMap"}
    ),
    "unreal": _Target(
        {"albedo": "T_{}_BC", "height": "T_{}_H", "normal": "T_{}_N", "orm": "T_{}_ORM"},
        normals="directx",
    ),
    "gltf": _Target(_plain(*_FIVE, "orm"), ("orm",), scene=".gltf", formats=("png",)),
    "materialx": _SEPARATE._replace(scene=".mtlx"),
}


class Export:
    """A choice of target, normals and file format, which is checked before any work is done."""

    def __init__(
        self, target: str | None = None, normals: str | None = None, format: str = "png"
    ) -> None:
        self.is_default = (target, normals, format) == (None, None, "png")
        self._format = check_choice("format", str(format).lower(), FORMATS)
        self._name = (
            None if target is None else check_choice("target", str(target).lower(), TARGETS)
        )
        self._target = TARGETS[self._name] if self._name else _SEPARATE
        self._normals = self._target.normals if self._name else None
        if normals is not None:
            self._normals = check_normals(normals)
        if self._target.scene and self._normals != "opengl":
            raise TexturistError(
                f"A {self._target.scene} file needs OpenGL's normals. Leave normals as they are."
            )
        if self._format not in self._target.formats:
            allowed = " or ".join(self._target.formats)
            raise TexturistError(f"Maps for {self._name} must be {allowed}, not {self._format}.")

    def paths(self, folder: PathLike, name: str) -> list[Path]:
        """The files that `write` writes for every material."""
        maps = self._maps(folder, name)
        always = [path for kind, path in maps.items() if kind not in self._target.optional]
        return always + self._extras(folder, name)

    def write(
        self,
        maps: "MaterialMaps",
        folder: PathLike,
        name: str,
        inputs: Sequence[PathLike] = (),
        **light: Any,
    ) -> list[Path]:
        """Write the maps, and then the target's scene with a preview under this light."""
        has_metal = bool(maps.metalness.any())
        needed = {"metalness": has_metal, "orm": has_metal, "opacity": maps.opacity is not None}
        # An earlier run's optional map is written again, or it would pass for this material's.
        files = {
            kind: path
            for kind, path in self._maps(folder, name).items()
            if kind not in self._target.optional
            or needed[kind]
            or is_made_by(path, _origin(inputs))
        }
        extras = self._extras(folder, name)

        def work(kind: str) -> None:
            pixels, is_fine = _pixels(maps, kind), kind in ("height", "normal")
            if kind == "albedo" and self._format == "exr":
                # OpenEXR's usual premultiplied alpha would darken the rim of each hole.
                alpha = None if "opacity" in files else maps.opacity
                pixels = with_alpha(to_linear(pixels[..., :3]), alpha)
            if self._format == "exr":
                pixels = np.ascontiguousarray(pixels, np.float32 if is_fine else np.float16)
            write_picture(files[kind], pixels, 16 if is_fine else 8, data=True)

        with making_maps([*files.values(), *extras], inputs):
            maps.ao  # noqa: B018  (derived once, on all threads, before several maps ask for it)
            maps = maps.replace(normals=self._normals or maps.normals)
            run_each(work, list(files))
            if self._name == "gltf":
                write_gltf(extras[0], files, maps.albedo, maps.depth)
            elif self._name == "materialx":
                write_materialx(extras[0], files, maps.depth)
            if extras:
                write_picture(extras[1], as_rgb(np.tile(maps.lit(**light), (2, 2, 1))), 8)
        return [*files.values(), *extras]

    def _maps(self, folder: PathLike, name: str) -> dict[str, Path]:
        names = self._target.names.items()
        return {kind: Path(folder, f"{each.format(name)}.{self._format}") for kind, each in names}

    def _extras(self, folder: PathLike, name: str) -> list[Path]:
        endings = (self._target.scene, "_preview.jpg") if self._target.scene else ()
        return [Path(folder, name + ending) for ending in endings]


def check_normals(normals: str) -> str:
    return check_choice("kind of normals", str(normals).lower(), NORMALS)


def making_maps(paths: Sequence[Path], inputs: Sequence[PathLike]) -> AbstractContextManager[None]:
    """Record the maps that a block writes, and refuse to replace those made from other inputs."""
    for path in paths:
        check_output(path, inputs)
    return making(paths, _origin(inputs))


def _origin(inputs: Sequence[PathLike]) -> Origin:
    return Origin("maps", [Path(each) for each in inputs])


def _pixels(maps: "MaterialMaps", kind: str) -> Picture:
    if kind == "orm":
        return np.dstack([maps.ao, maps.roughness, maps.metalness])
    if kind == "mask":  # blue is where HDRP's detail map applies
        return np.dstack([maps.metalness, maps.ao, np.ones_like(maps.ao), 1 - maps.roughness])
    if kind == "opacity" and maps.opacity is None:
        return np.ones_like(maps.height)
    pixels: Picture = getattr(maps, kind)
    return pixels
