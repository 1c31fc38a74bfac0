"""Recipes, which store everything that is needed to make a procedural texture again."""

import json
import math
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from texturist.core.arrays import Picture, Shape
from texturist.core.errors import TexturistError, check_choice, check_integer, check_number
from texturist.core.files import PathLike, check_input, replacing
from texturist.core.limits import check_shape
from texturist.core.threads import shared_pool
from texturist.images.heights import reference_length
from texturist.procedural.canvas import Canvas
from texturist.procedural.family import MODELS, Model, generate
from texturist.procedural.layers import Layers, add_layers, checked_layers, weather
from texturist.procedural.materials import FAMILIES, Family
from texturist.procedural.surface import check_size
from texturist.rendering.export import check_normals
from texturist.rendering.maps import MaterialMaps, material_maps
from texturist.rendering.ramps import ramp_colours
from texturist.rendering.render import render

FORMAT = 2
MAKERS = FAMILIES.joined(MODELS, "family or model")

_LEAST_DRAWN = 256  # a smaller material is averaged down from one of at least this side
_MOST_BYTES = 2**16
_LIMITS = {
    "depth": (0, 1),
    "roughness": (0, 1),
    "slant": (0, 89),
    "tilt": (-360, 360),
    "sky": (0, 1),
}


@dataclass(frozen=True)
class Recipe:
    """A procedural texture that can be saved and made again.

    It is a material family or a height model, with its parameters, a seed and any layers.

    Parameters
    ----------
    model : str
        The name of a family, as listed by `materials`, or of a model, as listed by `models`.
    parameters : dict, optional
        Its parameters. Those that are left out are filled in with their defaults, so a saved recipe
        is not affected if a default changes.
    seed : int, default 0
        The seed of the random numbers.
    transposed : bool, default False
        Swap the rows and columns, so that a horizontal grain becomes vertical.
    depth : float, optional
        The distance from a height of 0 to a height of 1, as a fraction of the shorter side. By
        default a family has its own, and a model's is chosen as for `render`.
    ramp : str, optional
        A model's colours from the lowest height to the highest, as for `material_maps`. A family
        has its own colour parameters instead.
    roughness : float, optional
        The typical roughness of its maps, from 0 to 1, as for `material_maps`.
    slant, tilt : float, optional
        The direction of the light that it is rendered under, in degrees, as for `render`.
    sky : float, optional
        The sky's share of that light, from 0 to 1. It needs a family or a layer.
    layers : str or list, optional
        Moss, rust, dirt and so on, as for `add_layers`, such as ``["moss", "dirt:0.3"]``. As an
        attribute, it has a dictionary for each layer, with its "name" and all of its options.

    Examples
    --------
    >>> import texturist as tx
    >>> wall = tx.Recipe("bricks", {"base_colour": "yellow"}, seed=1, layers=["moss:0.3"])
    >>> wall.maps((64, 64)).roughness.shape, wall.layers[0]["amount"]
    ((64, 64), 0.3)
    >>> recipe = tx.Recipe("cellular", {"feature": "cobbles"}, seed=3, ramp="clay")
    >>> recipe.save("cobbles.json")
    >>> tx.load_recipe("cobbles.json").generate(shape=(64, 64)).shape
    (64, 64)
    >>> recipe.render((64, 64), slant=60).shape, recipe.maps((64, 64)).normal.shape
    ((64, 64, 3), (64, 64, 3))
    >>> tx.Recipe.random("islamic", seed=4).to_dict()["seed"]
    4
    """

    model: str
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    transposed: bool = False
    depth: float | None = None
    ramp: str | None = None
    roughness: float | None = None
    slant: float | None = None
    tilt: float | None = None
    sky: float | None = field(default=None, kw_only=True)
    layers: Layers = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", MAKERS.settings(self.model, self.parameters))
        object.__setattr__(self, "layers", checked_layers(self.layers))
        object.__setattr__(self, "seed", check_integer("seed", self.seed, 0))
        if not isinstance(self.transposed, bool):
            raise TexturistError(f"transposed must be true or false, not {self.transposed!r}.")
        for name, limits in _LIMITS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check_number(name, value, *limits))
        if self.ramp is not None:
            ramp_colours(self.ramp)
            if self.model in FAMILIES:
                raise TexturistError(f"{self.model} takes no ramp. Set its base_colour instead.")
        if self.sky is not None and not self.is_material:
            raise TexturistError(f"{self.model} is rendered with no sky. Leave sky out.")

    @property
    def is_material(self) -> bool:
        """Whether it is a family or has layers, and so is more than a model's heights."""
        return self.model in FAMILIES or bool(self.layers)

    @classmethod
    def random(cls, model: str, seed: int = 0) -> "Recipe":
        """Make a recipe with random parameters, from the ranges that give good pictures.

        Parameters
        ----------
        model : str
            The name of a family or a model.
        seed : int, default 0
            The seed that chooses the parameters. It is also the recipe's own seed.

        Returns
        -------
        Recipe
            The new recipe.
        """
        return cls(model, described(model).sample(seed), seed)

    @property
    def light(self) -> dict[str, Any]:
        """Whichever of `slant`, `tilt` and `sky` are set, as keywords for `render`."""
        angles = {"slant": self.slant, "tilt": self.tilt, "sky": self.sky}
        return {name: angle for name, angle in angles.items() if angle is not None}

    def generate(self, shape: Shape = (512, 512)) -> Picture:
        """Generate the recipe's height map, which tiles.

        Parameters
        ----------
        shape : (int, int), default (512, 512)
            The rows and columns of the result.

        Returns
        -------
        (H, W) float32 array
            The heights, from 0 to 1.
        """
        return self.maps(shape).height if self.is_material else self._heights(shape)

    def _heights(self, shape: Shape) -> Picture:
        if not self.transposed:
            return generate(self.model, shape, self.seed, **self.parameters)
        return generate(self.model, check_shape(shape)[::-1], self.seed, **self.parameters).T.copy()

    def render(self, shape: Shape = (512, 512), **light: Any) -> Picture:
        """Render the texture with the recipe's depth, colours and light.

        A family, or anything with layers, is lit by `MaterialMaps.lit`, with gloss and a sky. A
        bare model is lit by `texturist.render`, as a matt surface.

        Parameters
        ----------
        shape : (int, int), default (512, 512)
            The rows and columns of the result.
        **light : dict
            Keywords of that function, such as ``slant=60``, which override the recipe's.

        Returns
        -------
        (H, W), (H, W, 3) or (H, W, 4) float32 array
            The lit image, which tiles. It is grey for a bare model with no ramp, and has alpha for
            a family with holes.
        """
        if self.is_material:
            for key in light:
                check_choice("setting of the light", key, ("slant", "tilt", "sky", "linear"))
            maps = self.maps(shape)
            return maps.lit(pixels=maps.height.size, **(self.light | light))
        own: dict[str, Any] = {"depth": self.depth, "ramp": self.ramp, "tile": True}
        return render(self.generate(shape), **(own | self.light | light))

    def maps(self, shape: Shape = (512, 512), normals: str = "opengl") -> MaterialMaps:
        """Make the material maps, with the recipe's depth, colours and roughness.

        Parameters
        ----------
        shape : (int, int), default (512, 512)
            The rows and columns of the result.
        normals : {"opengl", "directx"}, default "opengl"
            Whether green points up or down in the normal map, as for `material_maps`.

        Returns
        -------
        MaterialMaps
            The maps, which tile.
        """
        if self.model in FAMILIES:
            return self._family_maps(check_size(shape), check_normals(normals))
        own: dict[str, Any] = {"depth": self.depth, "ramp": self.ramp, "roughness": self.roughness}
        heights = self._heights(check_size(shape) if self.layers else shape)
        maps = material_maps(heights, **own, normals=normals, tile=True)
        return add_layers(maps, self.layers, self.seed) if self.layers else maps

    def _family_maps(self, shape: Shape, normals: str) -> MaterialMaps:
        factor = math.ceil(_LEAST_DRAWN / reference_length(shape))
        rows, columns = shape[0] * factor, shape[1] * factor
        drawn = (columns, rows) if self.transposed else (rows, columns)
        canvas = Canvas(drawn, np.random.default_rng(self.seed))
        with shared_pool():
            surface = FAMILIES.function(self.model)(canvas, **self.parameters)
            if self.transposed:
                surface = surface.transposed()
            if self.roughness is not None:
                surface.roughness += self.roughness - float(np.mean(surface.roughness))
            weather(surface, (rows, columns), self.layers, self.seed)
            maps: MaterialMaps = surface.maps(shape, normals=normals)
        return maps if self.depth is None else maps.replace(depth=self.depth)

    def to_dict(self) -> dict[str, Any]:
        """Convert the recipe to the dictionary that `save` writes.

        Returns
        -------
        dict
            The version of the file format under "format", and each attribute that is set. A
            bare model is written as version 1, which earlier releases can read.
        """
        entries = {each.name: getattr(self, each.name) for each in fields(Recipe)}
        given = {name: v for name, v in entries.items() if v is not None and v is not False}
        given["parameters"] = dict(self.parameters)
        if layers := given.pop("layers"):
            given["layers"] = [dict(layer) for layer in layers]
        return {"format": FORMAT if self.is_material else 1, **given}

    def save(self, path: PathLike) -> None:
        """Save the recipe as JSON, for `load_recipe`.

        Parameters
        ----------
        path : path
            The file to write.
        """
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(self.to_dict(), indent=2) + "\n")


def described(name: str) -> Model:
    """The family or the model of this name."""
    return Family(name) if check_choice(MAKERS.kind, name, MAKERS) in FAMILIES else Model(name)


def load_recipe(path: PathLike) -> Recipe:
    """Load a recipe from a JSON file.

    Parameters
    ----------
    path : path
        A file that `Recipe.save` or the command wrote. It may have been edited by hand.

    Returns
    -------
    Recipe
        The recipe.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.Recipe("perlin", seed=3).save("clouds.json")
    >>> tx.load_recipe("clouds.json").seed
    3
    """
    check_input(path)
    if Path(path).stat().st_size > _MOST_BYTES:
        raise TexturistError(f"{path} is over 64 KB, far too large for a recipe.")
    try:
        return recipe_from(Path(path).read_bytes(), path)
    except OSError as error:
        raise TexturistError(f"Cannot read {path}: {error.strerror}.") from error


def recipe_from(text: str | bytes, source: PathLike = "The recipe") -> Recipe:
    try:
        stored = json.loads(text, object_pairs_hook=_as_typed)
        if check_integer("format", stored["format"], 1) > FORMAT:
            raise TexturistError("It is from a newer texturist. Upgrade to read it.")
        for key in stored:
            check_choice("entry", key, ("format", *(each.name for each in fields(Recipe))))
        _, model, parameters, seed = map(stored.pop, ("format", "model", "parameters", "seed"))
        return Recipe(model, dict(parameters), seed, **stored)
    except TexturistError as error:
        raise TexturistError(f"{source}: {error}") from error
    except KeyError as error:
        raise TexturistError(f"{source} is not a recipe: it has no {error} entry.") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise TexturistError(
            f"{source} is not a recipe: JSON with format, model, parameters and seed ({error})."
        ) from error


def _as_typed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An edited recipe may have capitals, stray spaces, or 4.0 for 4."""

    def plain(value: Any) -> Any:
        if isinstance(value, str):
            return value.strip().lower()
        is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
        return int(value) if is_whole else value

    return {plain(key): plain(value) for key, value in pairs}
