"""The registry of layers, and putting them on a material."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np

from texturist.core.errors import TexturistError, check_integer
from texturist.core.member_help import documents_members
from texturist.core.registry import Registry
from texturist.core.seeds import derive_seed
from texturist.core.threads import shared_pool
from texturist.procedural.canvas import Canvas
from texturist.procedural.materials import Family
from texturist.procedural.surface import Surface, check_size
from texturist.rendering.maps import MaterialMaps

_NAMES = "moss", "rust", "paint", "dirt", "wear", "scratches", "cracks", "streaks", "water", "snow"
_MOST_LAYERS = 16

# Each takes a `Canvas`, a `Surface` and its options, and changes the surface.
LAYERS = Registry("layer", {name: f"texturist.procedural.weathering:add_{name}" for name in _NAMES})

Layers: TypeAlias = str | Sequence[str | Mapping[str, Any]]


@dataclass(frozen=True)
class Layer(Family):
    """A layer's summary, options and words."""

    _registry: ClassVar[Registry] = LAYERS


def checked_layers(layers: Layers) -> tuple[dict[str, Any], ...]:
    """Each layer as a dictionary of its "name" and all of its options."""
    given = [layers] if isinstance(layers, str | Mapping) else layers
    if not isinstance(given, list | tuple):
        raise TexturistError(
            f"layers must be a list, such as ['moss', 'dirt:0.3'], not {layers!r}."
        )
    found = [
        each for entry in given for each in (_parsed(entry) if isinstance(entry, str) else [entry])
    ]
    if len(found) > _MOST_LAYERS:
        raise TexturistError(f"A material takes up to {_MOST_LAYERS} layers, not {len(found)}.")
    checked = []
    for layer in found:
        if not isinstance(layer, Mapping) or "name" not in layer:
            raise TexturistError(
                f"A layer is a name, or like {{'name': 'moss', 'amount': 0.3}}; not {layer!r}."
            )
        options = dict(layer)
        name = options.pop("name")
        checked.append({"name": name, **LAYERS.settings(name, options)})
    return tuple(checked)


def _parsed(text: str) -> list[dict[str, Any]]:
    """Layers from text such as "paint:0.8:red,dirt": each name, with an amount or a colour."""
    layers = []
    for entry in filter(str.strip, text.lower().split(",")):
        name, *values = (part.strip() for part in entry.split(":"))
        layer: dict[str, Any] = {"name": name}
        for value in values:
            key, given = "colour", value
            if "." in value or len(value) not in (3, 6):  # 333 and 102030 are colours
                with suppress(ValueError):
                    key, given = "amount", float(value)  # type: ignore[assignment]
            if key in layer:
                raise TexturistError(
                    f"{entry!r} gives its {key} twice. Write it as moss:0.3:green."
                )
            layer[key] = given
        layers.append(layer)
    return layers


def weather(surface: Surface, shape: tuple[int, int], layers: Layers, seed: int) -> None:
    """Put layers on a surface. Each has its own random numbers, so adding one moves no other."""
    names: list[str] = []
    for options in checked_layers(layers):
        names.append(name := options.pop("name"))
        generator = np.random.default_rng(derive_seed(seed, name, names.count(name)))
        if options["amount"]:
            LAYERS.function(name)(Canvas(shape, generator), surface, **options)


@documents_members(LAYERS)
def add_layers(maps: MaterialMaps, layers: Layers, seed: int = 0) -> MaterialMaps:
    """Put moss, rust, paint, dirt or other layers on any material.

    A layer reads the material's relief, so that moss grows in its joints and wear shows on its
    edges. The result tiles if the material does.

    Parameters
    ----------
    maps : MaterialMaps
        The material, such as the `maps` of `make_material`. It is not changed.
    layers : str or list
        The layers, from the first to be applied to the last. Each is a name such as "moss", a name
        with an amount or a colour such as "paint:0.8:red", or a dictionary such as
        ``{"name": "paint", "amount": 0.8}``.
    seed : int, default 0
        The seed of the random numbers. The same seed gives the same result.

    Returns
    -------
    MaterialMaps
        The new maps. Their `depth` changes with the relief.

    See Also
    --------
    Recipe : A procedural material, which can store its layers.

    Examples
    --------
    >>> import texturist as tx
    >>> maps = tx.material_maps(tx.generate("cellular", (64, 64), feature="cobbles"))
    >>> tx.add_layers(maps, ["moss:0.3", "water"]).albedo.shape
    (64, 64, 3)
    """
    if not isinstance(maps, MaterialMaps):
        raise TexturistError(
            f"maps must be a MaterialMaps, such as make_material(photo).maps, not "
            f"{type(maps).__name__}."
        )
    seed, shape = check_integer("seed", seed, 0), check_size(maps.height.shape)
    if not (layers := checked_layers(layers)):
        return maps
    with shared_pool():
        surface = Surface.of(maps)
        weather(surface, shape, layers, seed)
        return surface.maps(shape, normals=maps.normals, tile=maps.tile)
